"""The value of `random()`, which is known only as far as the trial has compared it with numbers."""

import math
import operator
from decimal import Decimal
from fractions import Fraction
from itertools import pairwise
from numbers import Real
from typing import Any, NoReturn

from cardprob.maths.diagrams.diagram import Condition, Diagram, apply, leaves_of, negated
from cardprob.maths.rationals import in_whole_numbers
from cardprob.program.flow import fail_if, is_possible
from cardprob.program.state import ShownValue, now, refuse

from .base import Value, is_plain
from .dice import check_options, exact, pick
from .text import UNSAID, Text


class Extent(tuple[Any, Any]):
    def __repr__(self) -> str:
        return f"a number from {self[0]} to {self[1]}"


class Point:
    """A random number from 0 to 1. Each comparison cuts the stretch in which it is known to lie."""

    def __init__(self) -> None:
        self.stretch: Any = Extent((0, 1))
        self.is_spent = False  # on a shuffle
        self._shown = len(now.shown)
        now.shown.append(ShownValue(now.guard, self.stretch))

    def cut(self, points: Any) -> None:
        """At each of a tuple of rising points, which may be random."""
        if self.is_spent:
            refuse("a second use of a value of random() that a sort has used")
        ends = apply(
            lambda at, cuts: (at[0], *(c for c in cuts if at[0] < c < at[1]), at[1]), self.stretch, points
        )
        zone, now.zone = now.zone, None  # the call of `random` was the roll, and this only looks at it
        try:
            part = pick(
                apply(lambda row: in_whole_numbers([high - low for low, high in pairwise(row)]), ends)
            )
        finally:
            now.zone = zone
        self.stretch = apply(lambda row, i: Extent(row[i : i + 2]), ends, part)
        now.shown[self._shown] = now.shown[self._shown]._replace(value=self.stretch)


class Continuous(Value):
    """`offset + scale * point`. It can be shifted, scaled, compared and rounded."""

    kind = float

    def __init__(self, point: Point, offset: Any = 0, scale: Any = 1) -> None:
        self.point, self.offset, self.scale = point, offset, scale

    def refuse(self, what: str) -> NoReturn:
        refuse("a use of the value of random() itself")

    def _cut(self, values: Any) -> Any:
        """Cut at these values, and give one that it can then still take."""
        points = apply(
            lambda row, offset, scale: tuple(sorted({Fraction(v - offset) / scale for v in row})),
            values, self.offset, self.scale,
        )  # fmt: skip
        self.point.cut(points)
        middle = apply(lambda at: Fraction(at[0] + at[1], 2), self.point.stretch)
        return apply(lambda offset, scale, at: offset + scale * at, self.offset, self.scale, middle)

    def _number(self, value: Any) -> Any:
        if not is_plain(value) or not all(
            isinstance(leaf, Real | Decimal) and math.isfinite(leaf) for leaf in leaves_of(value)
        ):
            self.refuse("")
        return apply(exact, value)

    def _moved(self, offset: Any = 0, factor: Any = 1) -> "Continuous":
        if 0 in leaves_of(factor):
            if is_possible(apply(operator.eq, factor, 0)):
                self.refuse("")
            factor = apply(lambda leaf: leaf or 1, factor)
        start = apply(lambda own, more, times: own * times + more, self.offset, offset, factor)
        return Continuous(self.point, start, apply(operator.mul, self.scale, factor))

    def _is_below(self, other: Any) -> Condition:
        bound = self._number(other)
        return apply(operator.lt, self._cut(apply(lambda leaf: (leaf,), bound)), bound)

    def _floor(self) -> Any:
        def whole_numbers(offset: Any, scale: Any) -> range:
            low, high = sorted([offset, offset + scale])
            check_options(math.ceil(high) - math.floor(low))
            return range(math.floor(low) + 1, math.ceil(high))

        return apply(math.floor, self._cut(apply(whole_numbers, self.offset, self.scale)))

    def operate(self, name: str, *others: Any) -> Any:
        match name, others:
            case (("lt" | "le"), [other]):  # it equals any one number with probability 0
                return self._is_below(other)
            case (("gt" | "ge"), [other]):
                return negated(self._is_below(other))
            case (("add" | "radd"), [other]):
                return self._moved(self._number(other))
            case "sub", [other]:
                return self._moved(apply(operator.neg, self._number(other)))
            case "rsub", [other]:
                return self._moved(self._number(other), -1)
            case (("mul" | "rmul"), [other]):
                return self._moved(0, self._number(other))
            case (("truediv" | "floordiv"), [other]):
                divisor = self._number(other)
                fail_if(apply(operator.eq, divisor, 0), ZeroDivisionError("float division by zero"))
                quotient = self._moved(0, apply(lambda leaf: 1 / Fraction(leaf or 1), divisor))
                return quotient if name == "truediv" else apply(float, quotient.operate("floor"))
            case "neg", []:
                return self._moved(0, -1)
            case (("floor" | "ceil" | "int" | "trunc"), []):
                return apply(
                    lambda floor: floor + (name == "ceil" or (name != "floor" and floor < 0)), self._floor()
                )
            case "round", []:
                return self._moved(Fraction(1, 2)).operate("floor")
            case "format", _:
                return Text([UNSAID])
        return NotImplemented if name.startswith("i") and others else self.refuse("")

    def collapsed(self) -> Any:
        self.refuse("")

    def text(self, method: str) -> Any:
        return Text([UNSAID])


def are_interchangeable(values: list[Any]) -> bool:
    """Are they independent, alike and unread, so that their order is a fair shuffle? They are then spent."""
    if not all(
        type(value) is Continuous and Diagram not in (type(value.offset), type(value.scale))
        for value in values
    ):
        return False
    points = {value.point for value in values if value.point.stretch == (0, 1) and not value.point.is_spent}
    for point in points:
        point.is_spent = True
    return len(points) == len(values) and len({(value.offset, value.scale) for value in values}) == 1
