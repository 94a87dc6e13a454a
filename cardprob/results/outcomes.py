"""Mappings keyed by outcome, which tell an outcome that cannot happen from a slip of the pen."""

from collections.abc import Hashable, Iterable, Iterator, Mapping
from decimal import Decimal
from enum import Enum
from functools import cached_property
from itertools import chain
from numbers import Number, Real
from typing import Any, TypeVar

from cardprob.display.numbers import in_order
from cardprob.problems.problem import Outcome
from cardprob.support.errors import unknown
from cardprob.support.exactness import FirstSpellings, holds_float, stands_for, warn_of
from cardprob.support.inputs import hashable

from .saved.members import MemberNames, has_saved_members

PerOutcome = TypeVar("PerOutcome")


class ByOutcome(Mapping[Outcome, PerOutcome]):
    """An absent outcome is `zero` if it is a number, an enum's or declared. Declared ones come first."""

    zero: Any

    def __init__(self, values: Mapping[Outcome, Any], outcomes: Iterable[Outcome] = ()) -> None:
        self.declared = dict.fromkeys(outcomes)
        self._has_floats = holds_float(chain(values, self.declared))
        if self._has_floats:
            values = _merged(values, self.declared)
        self._values = {outcome: values[outcome] for outcome in in_order(values, self.declared)}

    @cached_property
    def _by_meaning(self) -> dict[Any, Outcome]:
        return {stands_for(outcome): outcome for outcome in self.known()}

    @cached_property
    def _by_name(self) -> MemberNames | None:
        return MemberNames(self.known()) if has_saved_members(chain(self._values, self.declared)) else None

    def own(self, outcome: Outcome) -> Outcome:
        """The outcome as it is written here. 0.1 is Fraction(1, 10), and a name is its saved member."""
        if hashable("An outcome", outcome) in self._values:
            return outcome
        if self._by_name:
            outcome = self._by_name.own(outcome)
        if not (self._has_floats or holds_float([outcome])):
            return outcome
        doubtful: list[Any] = []
        meaning = stands_for(outcome, doubtful)
        warn_of(doubtful)
        return self._by_meaning.get(meaning, outcome)

    def __getitem__(self, outcome: Outcome) -> PerOutcome:
        if (own := self.own(outcome)) in self._values:
            return self._values[own]
        self.recognise(outcome)
        return self.zero

    def __contains__(self, outcome: object) -> bool:
        return self.own(outcome) in self._values

    def __iter__(self) -> Iterator[Outcome]:
        return iter(self._values)

    def __len__(self) -> int:
        return len(self._values)

    def knows(self, outcome: Any) -> bool:
        return isinstance(outcome, Hashable) and (outcome in self or self.own(outcome) in self.declared)

    def known(self) -> list[Outcome]:
        """The declared outcomes, and the others that can happen."""
        return list(self.declared | self._values)

    def members(self, event: Any) -> set[Outcome]:
        """The outcomes that can happen in an event: an outcome, a set or range of them, or a predicate."""
        if self.knows(event):
            return {self.own(event)} & self._values.keys()
        if callable(event):
            return set(filter(event, self))
        if isinstance(event, range):  # which may be far longer than the list of outcomes
            return {outcome for outcome in self if _is_whole(outcome) and int(outcome) in event}
        listed = event if isinstance(event, set | frozenset | list) else [event]
        for outcome in listed:
            self.recognise(outcome)
        return set(map(self.own, listed)) & self._values.keys()

    def recognise(self, outcome: Outcome) -> None:
        """Refuse an outcome that is probably misspelt."""
        is_a_member = isinstance(outcome, Enum) and type(outcome) in map(type, self._values)
        if not (isinstance(outcome, Number) or is_a_member or self.knows(outcome)):
            raise unknown("outcome", outcome, self._values | self.declared)


def _is_whole(outcome: Outcome) -> bool:
    return isinstance(outcome, Real | Decimal) and outcome % 1 == 0


def _merged(values: Mapping[Outcome, Any], declared: Iterable[Outcome]) -> dict[Outcome, Any]:
    """The values, with those of outcomes that stand for the same number added together."""
    spellings = FirstSpellings(declared)
    merged: dict[Outcome, Any] = {}
    for outcome, value in values.items():
        first = spellings[outcome]
        merged[first] = merged[first] + value if first in merged else value
    warn_of(spellings.doubtful)
    return merged
