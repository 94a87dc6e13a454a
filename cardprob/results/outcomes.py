"""Mappings keyed by outcome, which tell an outcome that cannot happen from a slip of the pen."""

from collections.abc import Hashable, Iterable, Iterator, Mapping
from numbers import Number
from typing import Any, TypeVar

from cardprob.display.numbers import in_order
from cardprob.problems.problem import Outcome
from cardprob.support.errors import unknown
from cardprob.support.inputs import hashable

Value = TypeVar("Value")


class ByOutcome(Mapping[Outcome, Value]):
    """An absent outcome is `zero` if it is a number or is declared. Declared ones come first, in order."""

    zero: Any

    def __init__(self, values: Mapping[Outcome, Any], outcomes: Iterable[Outcome] = ()) -> None:
        self.declared = dict.fromkeys(outcomes)
        self._values = {outcome: values[outcome] for outcome in in_order(values, self.declared)}

    def __getitem__(self, outcome: Outcome) -> Value:
        if outcome in self:
            return self._values[outcome]
        self.recognise(outcome)
        return self.zero

    def __contains__(self, outcome: object) -> bool:
        return hashable("An outcome", outcome) in self._values

    def __iter__(self) -> Iterator[Outcome]:
        return iter(self._values)

    def __len__(self) -> int:
        return len(self._values)

    def knows(self, outcome: Any) -> bool:
        return isinstance(outcome, Hashable) and (outcome in self or outcome in self.declared)

    def known(self) -> list[Outcome]:
        """The declared outcomes, and the others that can happen."""
        return list(self.declared | self._values)

    def recognise(self, outcome: Outcome) -> None:
        """Refuse an outcome that is probably misspelt."""
        if not (isinstance(outcome, Number) or self.knows(outcome)):
            raise unknown("outcome", outcome, self._values | self.declared)
