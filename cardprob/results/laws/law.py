"""How a distribution holds its chances. Most list them; `unlisted` has those that are too many."""

from abc import abstractmethod
from collections.abc import Iterable, Iterator, Mapping
from fractions import Fraction
from functools import cached_property, reduce
from math import gcd
from typing import Any

from cardprob.maths.rationals import LONG, common_multiple, ratio
from cardprob.problems.problem import Outcome
from cardprob.results.memos import WithMemos
from cardprob.results.outcomes import ByOutcome
from cardprob.support.errors import BadType
from cardprob.support.exactness import exact_numbers, exact_weights


class Law(WithMemos, Mapping[Outcome, Fraction]):
    """The probability of each outcome that can happen."""

    declared: dict[Outcome, None]

    @property
    @abstractmethod
    def weights(self) -> dict[Outcome, int]:
        """Every outcome's probability, as integers over one total."""

    @abstractmethod
    def known(self) -> list[Outcome]:
        """The outcomes that count as 0 once an event has ruled them out."""

    @abstractmethod
    def knows(self, outcome: Any) -> bool:
        """Can this happen, or was it declared?"""

    def own(self, outcome: Outcome) -> Outcome:
        """The outcome as it is written here."""
        return outcome

    @abstractmethod
    def select(self, event: Any) -> dict[Outcome, int]:
        """The weights of an event's outcomes, in proportion to one another."""

    @abstractmethod
    def probability(self, event: Any) -> Fraction: ...

    @abstractmethod
    def moment(self, power: int) -> Fraction:
        """The mean of the outcome to this power."""

    @abstractmethod
    def rows(self) -> tuple[Mapping[Any, Fraction], str]:
        """What a table shows, and its title."""

    @abstractmethod
    def plotted(self) -> Mapping[Outcome, Fraction]:
        """What a plot shows."""


class OnDemand(Law):
    """A law that works out each chance when it is asked for."""

    def __contains__(self, outcome: object) -> bool:
        return self.knows(outcome) and self[outcome] != 0

    def __iter__(self) -> Iterator[Outcome]:
        return iter(self.weights)

    def __len__(self) -> int:
        return len(self.weights)


class Listed(ByOutcome[Fraction], Law):
    """Integer weights over one total. A fraction is reduced only when it is asked for."""

    zero = 0

    def __init__(self, weights: Mapping[Outcome, Any], outcomes: Iterable[Outcome] = ()) -> None:
        super().__init__(whole_weights(weights), outcomes)
        self.total = sum(self._values.values())

    @cached_property
    def _fractions(self) -> dict[Outcome, Fraction]:
        return {}

    def __getitem__(self, outcome: Outcome) -> Fraction:
        weight: Any = super().__getitem__(outcome)
        if outcome not in self._fractions:
            self._fractions[outcome] = ratio(weight, self.total)
        return self._fractions[outcome]

    @property
    def weights(self) -> dict[Outcome, int]:
        return self._values

    def select(self, event: Any) -> dict[Outcome, int]:
        members = self.members(event)
        return {outcome: weight for outcome, weight in self._values.items() if outcome in members}

    def probability(self, event: Any) -> Fraction:
        return ratio(sum(self.select(event).values()), self.total)

    def moment(self, power: int) -> Fraction:
        try:
            numbers = exact_numbers("An outcome", self)
        except BadType as error:
            raise BadType(f"{error} Use map or given first, to get a mean or variance.") from None
        total = sum(
            number**power * weight for number, weight in zip(numbers, self._values.values(), strict=True)
        )
        return ratio(total.numerator, total.denominator * self.total)

    def rows(self) -> tuple[Mapping[Any, Fraction], str]:
        return self, ""

    def plotted(self) -> Mapping[Outcome, Fraction]:
        return dict(self)


def whole_weights(weights: Mapping[Outcome, Any]) -> dict[Outcome, int]:
    """The positive weights, scaled to integers."""
    if not isinstance(weights, Mapping):
        raise BadType(f"Give a dict of outcomes and weights, not {weights!r}.")
    numbers = dict(zip(weights, exact_weights(weights.values()), strict=True))
    scale = common_multiple({number.denominator for number in numbers.values()})
    return {outcome: n.numerator * (scale // n.denominator) for outcome, n in numbers.items() if n}


def in_lowest_terms(weights: dict[Outcome, int]) -> dict[Outcome, int]:
    """The same for equal laws, whichever engine or file they came from."""
    if max(weights.values()).bit_length() < LONG:
        common = gcd(*weights.values())
    else:
        from flint import fmpz

        common = reduce(fmpz.gcd, map(fmpz, weights.values()))
    return weights if common == 1 else {outcome: int(weight // common) for outcome, weight in weights.items()}
