"""The value of `random()`, which is known only as far as the trial has compared it with numbers."""

import math
from collections.abc import Iterable
from decimal import Decimal
from fractions import Fraction
from itertools import pairwise
from numbers import Real
from typing import Any, NoReturn

from cardprob.cards.chance import CURRENT
from cardprob.support.errors import BadValue
from cardprob.support.exactness import Exact


class Span:
    """Where a random number from 0 to 1 is known to lie. Each comparison narrows it."""

    __slots__ = ("high", "low")

    def __init__(self) -> None:
        self.low: Exact = 0
        self.high: Exact = 1

    def is_below(self, cut: Exact) -> bool:
        if (self.low, self.high) == (
            0,
            1,
        ) and 0 < cut.numerator < cut.denominator:  # the usual case, made quick
            below = exact_chance().choose((cut.numerator, cut.denominator - cut.numerator)) == 0
            self.low, self.high = (0, cut) if below else (cut, 1)
            return below
        self.narrow([cut])
        return self.high <= cut

    def narrow(self, cuts: Iterable[Exact]) -> None:
        """Ask between which two of these rising points it lies."""
        bounds = [self.low, *(cut for cut in cuts if self.low < cut < self.high), self.high]
        if len(bounds) > 2:
            part = exact_chance().pick_weighted([high - low for low, high in pairwise(bounds)])
            self.low, self.high = bounds[part : part + 2]


class Uniform:
    """`offset + scale * u`, for a random u. It can be shifted, scaled, compared and rounded."""

    __slots__ = ("offset", "scale", "span")
    __array_ufunc__ = None  # so that numpy's numbers leave comparisons to this class

    def __init__(self, span: Span, offset: Exact = 0, scale: Exact = 1) -> None:
        self.span, self.offset, self.scale = span, offset, scale

    def _inside(self) -> Fraction:
        """One value that it can still take."""
        return self.offset + self.scale * Fraction(self.span.low + self.span.high, 2)

    def _cut(self, values: Iterable[Exact]) -> None:
        self.span.narrow(sorted(Fraction(value - self.offset) / self.scale for value in values))

    def __lt__(self, other: Any) -> bool:
        if isinstance(other, float) and not math.isfinite(other):
            return other > 0
        bound = _number(other)
        if (self.offset, self.scale) == (0, 1):
            return self.span.is_below(bound)
        return self.span.is_below(Fraction(bound - self.offset) / self.scale) == (self.scale > 0)

    def __gt__(self, other: Any) -> bool:
        return other == other and not self < other  # nothing is greater than NaN

    __le__, __ge__ = __lt__, __gt__  # it equals any one number with probability 0

    def __eq__(self, other: object) -> bool:
        return self is other or (
            isinstance(other, Uniform) and refuse_continuous("compares two random() values")
        )

    def __floor__(self) -> int:
        low, high = sorted(self.offset + self.scale * end for end in (self.span.low, self.span.high))
        exact_chance().check_options(math.ceil(high) - math.floor(low))
        self._cut(range(math.floor(low) + 1, math.ceil(high)))
        return math.floor(self._inside())

    def __ceil__(self) -> int:
        return math.floor(self) + 1

    def __int__(self) -> int:
        floor = math.floor(self)
        return floor + 1 if floor < 0 else floor

    __trunc__ = __int__

    def __round__(self, digits: int | None = None) -> Any:
        if digits is None:
            return math.floor(self + Fraction(1, 2))
        return float(round(self * Fraction(10) ** digits) / Fraction(10) ** digits)

    def __floordiv__(self, other: Any) -> float:
        return float(math.floor(self / other))

    def __add__(self, other: Any) -> "Uniform":
        return Uniform(self.span, self.offset + _number(other), self.scale)

    def __mul__(self, other: Any) -> Any:
        factor = _number(other)
        return Uniform(self.span, self.offset * factor, self.scale * factor) if factor else 0.0

    __radd__, __rmul__ = __add__, __mul__

    def __neg__(self) -> "Uniform":
        return self * -1

    def __abs__(self) -> "Uniform":
        return -self if self < 0 else self

    def __sub__(self, other: Any) -> "Uniform":
        return self + -_number(other)

    def __rsub__(self, other: Any) -> "Uniform":
        return -self + other

    def __truediv__(self, other: Any) -> Any:
        return self * (1 / Fraction(_number(other)))

    def _as_a_value(self, *_: Any) -> NoReturn:
        refuse_continuous("uses the value of random() or uniform() itself")

    __float__ = __hash__ = __str__ = __format__ = __mod__ = __pow__ = __rpow__ = __rtruediv__ = _as_a_value

    def __repr__(self) -> str:
        low, high = sorted(self.offset + self.scale * end for end in (self.span.low, self.span.high))
        return f"a number from {low} to {high}"


def _number(value: Any) -> Exact:
    if isinstance(value, Uniform):
        refuse_continuous("combines two random() values")
    if type(value) is not float and not isinstance(value, Real | Decimal):
        raise TypeError(f"A random float cannot be combined or compared with {value!r}.")
    return exact_chance().exact(value)


def exact_chance() -> Any:
    return CURRENT.get()


def refuse_continuous(what: str) -> NoReturn:
    CURRENT.get().halt(
        BadValue(
            f"The trial {what}, and continuous randomness has no exact count. random() may be compared with "
            "a number, as in random() < p, or rounded, as in int(random() * n). Or use cardprob.simulate."
        )
    )
