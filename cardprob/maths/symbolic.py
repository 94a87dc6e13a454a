"""Ratios of polynomials in a user's symbols. flint does the arithmetic, and sympy only holds the results."""

from collections.abc import Iterable
from functools import reduce
from math import prod
from operator import add, mul
from typing import Any

import sympy
from flint import fmpz_mpoly_ctx

from cardprob.support.errors import TooLarge
from cardprob.support.exactness import exact

MOST_TERMS = 3000  # of one formula, multiplied out
MOST_WORK = 3 * 10**7  # products of two terms, in all
MOST_EXPANDED = 1000  # cards in a binomial


def too_large() -> TooLarge:
    return TooLarge(
        "The formula is too large to find. Try fewer symbols, fewer draws or shorter patterns, "
        "or solve it for the numbers that you need."
    )


class Field:
    """The ratios in the symbols of some expressions. Any other part, such as a root, counts as a symbol."""

    def __init__(self, expressions: Iterable[Any]) -> None:
        atoms = sorted(
            {atom for each in expressions for atom in _atoms(sympy.S(each))}, key=sympy.default_sort_key
        )
        self.context = fmpz_mpoly_ctx.get(("x", max(len(atoms), 1)), "deglex")
        self.atoms = dict(zip(atoms, self.context.gens(), strict=False))
        self.work = 0

    def of(self, value: Any) -> "Ratio":
        """A number, or an expression in this field's symbols."""
        if isinstance(value, Ratio):
            return value
        if not isinstance(value, sympy.Expr) or value.is_Rational or value.is_Float:
            number = exact("A weight", float(value) if isinstance(value, sympy.Float) else value)
            return Ratio(
                self.context.constant(number.numerator), self.context.constant(number.denominator), self
            )
        if value in self.atoms:
            return Ratio(self.atoms[value], self.context.constant(1), self)
        if value.is_Add or value.is_Mul:
            return reduce(add if value.is_Add else mul, map(self.of, value.args))
        base, n = self.of(value.args[0]), int(value.args[1])
        return base**n if value.is_Pow else prod(((base - i) / (i + 1) for i in range(n)), start=self.of(1))

    def charge(self, work: int) -> None:
        self.work += work
        if self.work > MOST_WORK:
            raise too_large()


def _atoms(expression: Any) -> set[Any]:
    if expression.is_Rational or expression.is_Float:
        return set()
    if expression.is_Add or expression.is_Mul:
        return set().union(*map(_atoms, expression.args))
    is_power = expression.is_Pow or (
        isinstance(expression, sympy.binomial) and expression.args[1].is_positive
    )
    if is_power and expression.args[1].is_Integer and abs(expression.args[1]) <= MOST_EXPANDED:
        return _atoms(expression.args[0])
    return {expression}


class Ratio:
    """In lowest terms."""

    __slots__ = ("bottom", "field", "top")

    def __init__(self, top: Any, bottom: Any, field: Field) -> None:
        if len(top) + len(bottom) > 20 * MOST_TERMS:
            raise too_large()
        if not bottom.is_one():
            common = top.gcd(bottom)
            top, bottom = top / common, bottom / common
        if len(top) + len(bottom) > MOST_TERMS:
            raise too_large()
        self.top, self.bottom, self.field = top, bottom, field

    def _times(self, a: Any, b: Any) -> Any:
        self.field.charge(len(a) * len(b) + 50)
        return a * b

    def __add__(self, other: Any) -> "Ratio":
        other, times = self.field.of(other), self._times
        if self.bottom == other.bottom:
            return Ratio(self.top + other.top, self.bottom, self.field)
        top = times(self.top, other.bottom) + times(other.top, self.bottom)
        return Ratio(top, times(self.bottom, other.bottom), self.field)

    def __mul__(self, other: Any) -> "Ratio":
        other = self.field.of(other)
        return Ratio(self._times(self.top, other.top), self._times(self.bottom, other.bottom), self.field)

    __radd__, __rmul__ = __add__, __mul__

    def __sub__(self, other: Any) -> "Ratio":
        return self + -1 * other

    def __rsub__(self, other: Any) -> "Ratio":
        return -1 * self + other

    def __truediv__(self, other: Any) -> "Ratio":
        return self * self.field.of(other) ** -1

    def __rtruediv__(self, other: Any) -> "Ratio":
        return self**-1 * other

    def __pow__(self, n: int) -> "Ratio":
        if n < 0 and not self:
            raise ZeroDivisionError
        top, bottom = (self.top, self.bottom) if n >= 0 else (self.bottom, self.top)
        if len(bottom) + len(top) > 2 and abs(n) > 1:  # a step at a time, to stop in time
            return prod([Ratio(top, bottom, self.field)] * abs(n), start=self.field.of(1))
        return Ratio(top ** abs(n), bottom ** abs(n), self.field)

    def __bool__(self) -> bool:
        return not self.top.is_zero()

    def _place(self, symbol: Any) -> int:
        return list(self.field.atoms).index(symbol)

    def derivative(self, symbol: Any) -> "Ratio":
        top, bottom, place, times = self.top, self.bottom, self._place(symbol), self._times
        rising = times(top.derivative(place), bottom) - times(top, bottom.derivative(place))
        return Ratio(rising, times(bottom, bottom), self.field)

    def at(self, symbol: Any, value: int) -> "Ratio":
        """With a whole number in place of one symbol."""
        top, bottom = (part.subs({self._place(symbol): value}) for part in (self.top, self.bottom))
        return Ratio(top, bottom, self.field)

    def factored(self, lowest_first: bool) -> Any:
        """As sympy's. A factor's lowest term is positive, as in 1 - p, or else its highest, as in n - 1."""
        if not self:
            return sympy.Integer(0)
        number, factors = sympy.Integer(1), []
        for polynomial, direction in (self.top, 1), (self.bottom, -1):
            constant, parts = polynomial.factor()
            number *= sympy.Integer(int(constant)) ** direction
            for part, power in parts:
                sign = -1 if part.coeffs()[-1 if lowest_first else 0] < 0 else 1
                number *= sign**power
                factors.append(self._expression(part * sign) ** (direction * power))
        return sympy.Mul(number, *factors)

    def _expression(self, polynomial: Any) -> Any:
        atoms = list(self.field.atoms)
        return sympy.Add(
            *(sympy.Mul(int(n), *map(pow, atoms, map(int, powers))) for powers, n in polynomial.terms())
        )
