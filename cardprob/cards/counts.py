"""How many cards bear each label, and what may stand for such a number."""

from collections.abc import Hashable, ItemsView, Iterator, Mapping, ValuesView
from numbers import Rational
from typing import Any

from cardprob.support.errors import BadType, BadValue, unknown
from cardprob.support.exactness import exact, has_symbols, is_float
from cardprob.support.inputs import whole
from cardprob.support.limits import MOST_CARDS

from .spelling import Spelling

Label = Any


class Counts(Mapping[Label, int]):
    """A deck's counts, read-only. A label that the deck lacks is an error that suggests the nearest."""

    def __init__(self, counts: Mapping[Label, Any]) -> None:
        self._counts = {label: _count(label, count) for label, count in counts.items()}

    def __getitem__(self, label: Label) -> int:
        if label in self:
            return self._counts[label]
        for spelled in Spelling(list(self), {}).label(label):
            return self._counts[spelled]
        raise unknown("label", label, self)

    def __contains__(self, label: object) -> bool:
        return isinstance(label, Hashable) and label in self._counts

    def __iter__(self) -> Iterator[Label]:
        return iter(self._counts)

    def __len__(self) -> int:
        return len(self._counts)

    def items(self) -> ItemsView[Label, int]:
        return self._counts.items()

    def values(self) -> ValuesView[int]:
        return self._counts.values()

    def __repr__(self) -> str:
        return repr(self._counts)


def _count(label: Label, count: Any) -> Any:
    if type(count) is int and 0 <= count <= MOST_CARDS:
        return count
    if has_symbols(count):
        return count
    if isinstance(count, Rational) and count.denominator != 1:
        if int(count.numerator) < 0:
            raise BadValue(f"The weight of {label!r} must be at least 0, not {count}.")
        return exact("A weight", count)
    if is_float(count) and 0 < count < MOST_CARDS and count % 1:
        raise BadType(
            f"The count of {label!r} must be a whole number, not {count!r}. For a weight, write a Fraction."
        )
    return whole(f"The count of {label!r}", count)
