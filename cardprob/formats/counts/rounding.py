"""Matching names whose numbers were rounded when they were written, as pandas writes 0.333333 for 1/3."""

from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Iterable
from decimal import Decimal
from fractions import Fraction

from cardprob.formats.text.numbers import DECIMAL, ROUNDING_DIGITS, number_in
from cardprob.problems.problem import Outcome

FEWEST_DIGITS = 3  # that are significant, in a small number with six decimal places

NumberShape = tuple[str | None, ...]  # the parts of a name, with None for each number


def margin_of(part: str) -> Fraction:
    """How far rounding may have moved a number. One with few digits, such as 0.33, means what it says."""
    if not DECIMAL.fullmatch(part) or number_in(part) is None:
        return Fraction(0)
    _, digits, exponent = Decimal(part).as_tuple()
    places = -int(exponent)
    if places <= 0 or len(digits) < FEWEST_DIGITS or max(len(digits), places) < ROUNDING_DIGITS:
        return Fraction(0)
    return Fraction(1, 2 * 10**places)


def _shape_and_numbers(parts: list[str]) -> tuple[NumberShape, list[Fraction]]:
    numbers = [number_in(part) for part in parts]
    shape = tuple(part if number is None else None for part, number in zip(parts, numbers, strict=True))
    return shape, [number for number in numbers if number is not None]


class RoundedNames:
    """Outcomes by the parts of their names, in order of their first numbers."""

    def __init__(self, outcomes: Iterable[tuple[list[str], Outcome]]) -> None:
        self._by_shape: dict[NumberShape, list[tuple[list[Fraction], Outcome]]] = defaultdict(list)
        for parts, outcome in outcomes:
            shape, numbers = _shape_and_numbers(parts)
            self._by_shape[shape].append((numbers, outcome))
        for entries in self._by_shape.values():
            entries.sort(key=lambda entry: entry[0])

    def meanings(self, parts: list[str]) -> list[Outcome]:
        """Every outcome that rounds to this name, which must hold a number."""
        shape, written = _shape_and_numbers(parts)
        margins = [margin_of(part) for part, word in zip(parts, shape, strict=True) if word is None]
        entries = self._by_shape.get(shape, [])
        start = bisect_left(entries, written[0] - margins[0], key=lambda entry: entry[0][0])
        end = bisect_right(entries, written[0] + margins[0], key=lambda entry: entry[0][0])
        return [
            outcome
            for numbers, outcome in entries[start:end]
            if all(abs(a - b) <= margin for a, b, margin in zip(numbers, written, margins, strict=True))
        ]
