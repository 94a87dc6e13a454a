"""Probability generating functions. Importing this module loads sympy."""

from collections.abc import Iterable
from fractions import Fraction
from math import lcm
from typing import Any

import sympy

from cardprob.maths.linear import Flow
from cardprob.maths.symbolic import Field, Ratio
from cardprob.maths.tallied import Total
from cardprob.support.errors import BadType, BadValue, TooLarge
from cardprob.support.exactness import exact, exact_numbers

from .arithmetic import as_total, is_endless, scaled
from .law import Law

Z = sympy.Dummy("z")


def variable(z: Any) -> Any:
    """A sympy expression, or an exact number. Text is refused, since sympy would run it."""
    return z if isinstance(z, sympy.Expr) else exact("z, unless it is a sympy symbol,", z)


def whole_powers(outcomes: Iterable[Any]) -> list[int]:
    numbers = exact_numbers("For a generating function, an outcome", outcomes)
    if any(number.denominator != 1 for number in numbers):
        raise BadType("A generating function needs whole numbers for outcomes. Use map or * to make them so.")
    return list(map(int, numbers))


def generating_function(law: Law, z: Any) -> Any:
    """A Fraction if `z` is a plain number, and otherwise a sympy expression."""
    z = variable(z)
    is_symbolic = isinstance(z, sympy.Expr)
    if not is_endless(law):
        powers = whole_powers(law.weights)
        if z == 0 and min(powers) < 0:
            raise _diverges(z)
        terms = [
            p * (z if is_symbolic else Fraction(z)) ** n for n, p in zip(powers, law.values(), strict=True)
        ]
        return sympy.Add(*terms) if is_symbolic else sum(terms)
    formula = _of_total(as_total(law), Field([Z])).factored(lowest_first=True)
    refuse_divergence(formula, z)
    value = formula.subs(Z, z)
    return value if is_symbolic else Fraction(int(value.p), int(value.q))


def _of_total(total: Total, field: Field) -> Ratio:
    live = total.chain.leading_to([total.end])
    whole_powers([total.shift, *(gain for moves in live.values() for _, _, gain in moves)])
    z, moves = field.of(Z), {state: dict[int, Any]() for state in live}
    for state, leaving in live.items():
        for target, chance, gain in leaving:
            moves[state][target] = moves[state].get(target, 0) + z ** int(gain) * chance
    arriving = Flow(moves, field.of(1)).solve({0: z ** int(total.shift)})[total.end]
    return arriving / arriving.at(Z, 1)


def refuse_divergence(formula: Any, z: Any) -> None:
    """A series of chances converges from 1 out to its nearest poles, which are real (Pringsheim).

    If `z` or the poles have symbols, nothing can be said.
    """
    bottom, number = sympy.denom(formula), sympy.S(z)
    if number.is_Float:
        number = sympy.Rational(exact("z", float(number)))
    is_known = number.is_Rational and bottom.free_symbols == {Z}
    if is_known and sympy.Poly(bottom, Z).count_roots(*sorted([1, abs(number)])):
        raise _diverges(z)


def are_alike(first: Law, second: Law) -> bool:
    """Do two endless laws of numbers give every value the same chance?"""
    totals = as_total(first), as_total(second)
    if any(totals[0].moment(power) != totals[1].moment(power) for power in range(1, 5)):
        return False
    gains = [gain for total in totals for moves in total.chain.moves for _, _, gain in moves]
    unit = lcm(*(number.denominator for number in [*gains, *(total.shift for total in totals)]))
    field = Field([Z])
    try:
        one, other = (_of_total(as_total(scaled(law, unit)), field) for law in (first, second))
    except TooLarge:
        raise TooLarge("The two distributions have no last value, and are too large to compare.") from None
    return one.top * other.bottom == other.top * one.bottom


def _diverges(z: Any) -> BadValue:
    return BadValue(f"The generating function has no value at {z}, since its sum does not converge there.")
