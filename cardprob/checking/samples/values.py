"""The values in a sample that is held in memory, set against the expected outcomes."""

import sys
from collections.abc import Hashable, Iterable, Mapping
from enum import Enum
from functools import cached_property
from typing import Any

from cardprob.display.numbers import printed
from cardprob.formats.counts.names import OutcomeNames
from cardprob.problems.problem import Outcome
from cardprob.results.distribution import Distribution


def plain(value: Any) -> Any:
    """numpy's scalars and rows, as Python's."""
    value = value.tolist() if hasattr(value, "tolist") else value
    return tuple(value) if isinstance(value, list) else value


def is_missing(value: Any) -> bool:
    """Is it NaN, or pandas' NA or NaT?"""
    if isinstance(value, float):
        return value != value
    pandas = sys.modules.get("pandas")
    return pandas is not None and (value is pandas.NA or value is pandas.NaT)


def is_count(value: Any) -> bool:
    return isinstance(value, int | float) and not isinstance(value, bool) and value >= 0 and value % 1 == 0


class ExpectedOutcomes:
    def __init__(self, exact_values: Distribution) -> None:
        self._exact_values = exact_values
        self._outcomes = dict.fromkeys(exact_values.law.known() or exact_values)

    def __len__(self) -> int:
        return len(self._outcomes)

    @cached_property
    def _names(self) -> OutcomeNames:
        return OutcomeNames(self._outcomes)

    def has(self, value: Any) -> bool:
        """Is it an outcome, or another way to write one?"""
        if not isinstance(value, Hashable):
            return False
        if isinstance(value, float) and not value.is_integer():
            return self._names.knows(printed(value))
        return self.meant(value) in self._outcomes

    def has_most(self, values: Iterable[Any]) -> bool:
        found = [self.has(value) for value in values]
        return 2 * sum(found) > len(found)

    def meant(self, value: Any) -> Outcome:
        """The outcome that a name, an enum's member or a row of one cell stands for, or else the value."""
        if value in self._outcomes:
            return value
        if is_missing(value):
            return None if None in self._outcomes else value
        if isinstance(value, tuple) and any(map(is_missing, value)):
            filled = tuple(None if is_missing(item) else item for item in value)
            if self.has(filled):
                return self.meant(filled)
        elif isinstance(value, Enum):
            for spelling in value.name, value.value:
                if self.has(spelling):
                    return self.meant(spelling)
        elif isinstance(value, str) and self._names.knows(value):
            return self._names.outcome(value, "The sample")
        elif isinstance(value, tuple) and len(value) == 1 and self.has(value[0]):
            return self.meant(value[0])
        return value

    def overlap(self, counts: Mapping[Any, Any]) -> float:
        """How much of the expected distribution these counts cover: 1 if they match it, and 0 at worst."""
        total, exact_values = sum(counts.values()), self._exact_values
        return sum(
            min(n / total, float(exact_values[o])) for o, n in counts.items() if n and o in exact_values
        )
