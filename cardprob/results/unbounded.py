"""A distribution with endlessly many values, such as the number of rolls until two sixes."""

from collections.abc import Hashable, Iterable, Iterator, Mapping
from decimal import Decimal
from fractions import Fraction
from itertools import chain, islice
from numbers import Number, Real
from typing import Any, NoReturn

from cardprob.display.numbers import grouped, in_order
from cardprob.maths.rationals import in_full
from cardprob.maths.tallied import MOST_TERMS, Total
from cardprob.problems.problem import Outcome
from cardprob.support.errors import BadType, TooLarge, unknown
from cardprob.support.exactness import exact

from .laws import Law, Listed, OnDemand, whole_weights

HEAD = 20  # values that a table shows
NO_LAST_VALUE = (
    "This distribution has no last value, so it cannot be listed, mapped or given a predicate. Ask for "
    "mean(), variance(), one value [n], cdf(n), quantile(q), or probability of a set or a range."
)

Ingredient = tuple[Fraction, Total | Listed]  # with its share


class Unbounded(OnDemand):
    """A mixture of totals and listed outcomes. Each value's chance is worked out when it is asked for."""

    def __init__(self, ingredients: Iterable[tuple[Any, Any]], outcomes: Iterable[Outcome] = ()) -> None:
        flat: list[Ingredient] = []
        for weight, law in ingredients:
            inner = law.ingredients if isinstance(law, Unbounded) else [(Fraction(1), law)]
            flat += [(weight * share, part) for share, part in inner if weight]
        whole = sum(share for share, _ in flat)
        self.ingredients: list[Ingredient] = [(share / whole, part) for share, part in flat]
        self.declared = dict.fromkeys(outcomes)
        self._totals = [(share, part) for share, part in self.ingredients if isinstance(part, Total)]
        self._listed = [(share, part) for share, part in self.ingredients if isinstance(part, Listed)]

    def __getitem__(self, outcome: Outcome) -> Fraction:
        if not self.knows(outcome):
            raise unknown("outcome", outcome, self.known())
        chance = sum((share * law[outcome] for share, law in self._listed if outcome in law), Fraction(0))
        if isinstance(outcome, Real | Decimal):
            value = exact("An outcome", outcome)
            chance += self._summed(value, value)
        return chance

    def _summed(self, low: Any, high: Any, step: int | None = None) -> Fraction:
        """The chance that a total is from `low` to `high`, and a whole number of any `step` from `low`."""
        chance = Fraction(0)
        for share, total in self._totals:
            for value, p in total.terms():
                if low <= value <= high and (step is None or (value - low) % step == 0):
                    chance += share * p
                if value >= high if total.direction > 0 else value <= low:
                    break
        return chance

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Unbounded) and self.ingredients == other.ingredients

    @property
    def weights(self) -> NoReturn:
        raise TooLarge(NO_LAST_VALUE)

    def known(self) -> list[Outcome]:
        return list(dict.fromkeys(chain(self.declared, *(law for _, law in self._listed))))

    def knows(self, outcome: Any) -> bool:
        return isinstance(outcome, Number) or (isinstance(outcome, Hashable) and outcome in self.known())

    def _members(self, event: Any) -> Iterable[Outcome]:
        if callable(event):
            raise TooLarge(NO_LAST_VALUE)
        if isinstance(event, range) and event and event[-1] - event[0] > 1000 * MOST_TERMS:
            raise TooLarge("That range is too long to sum. For n or more, take 1 - cdf(n - 1).")
        return event if isinstance(event, set | frozenset | list | range) else [event]

    def select(self, event: Any) -> dict[Outcome, int]:
        chances = {outcome: self[outcome] for outcome in self._members(event)}
        return whole_weights(chances) if any(chances.values()) else {}

    def probability(self, event: Any) -> Fraction:
        members = self._members(event)
        if not (isinstance(members, range) and members):
            return sum((self[outcome] for outcome in set(members)), Fraction(0))
        low, high = sorted([members[0], members[-1]])
        listed = sum(share * law.probability(members) for share, law in self._listed)
        return listed + self._summed(low, high, abs(members.step))

    def moment(self, power: int) -> Fraction:
        return sum((share * part.moment(power) for share, part in self.ingredients), Fraction(0))

    @property
    def direction(self) -> int:
        """1 if its values go on upwards, and -1 if downwards."""
        return self._totals[0][1].direction

    def head(self, most: int, leaving: Fraction = Fraction(0)) -> dict[Outcome, Fraction]:
        """The listed outcomes, and up to `most` first values of the totals, until only `leaving` is left."""
        values = {value for _, total in self._totals for value, _ in _first_terms(total, most, leaving)}
        first = sorted(values, key=lambda value: self.direction * value)[:most]
        outcomes = dict.fromkeys(chain(first, *(law for _, law in self._listed)))
        return {outcome: self[outcome] for outcome in in_order(outcomes, self.declared)}

    def rows(self) -> tuple[Mapping[Any, Fraction], str]:
        try:
            rows = self.head(HEAD)
        except TooLarge:  # it has a mean and a variance, but no first value
            rows = {}
        if rest := 1 - sum(rows.values()):
            rows["any other" if rows else "any value"] = Fraction(rest)
        try:
            mean, variance = self.moment(1), self.moment(2) - self.moment(1) ** 2
        except BadType:  # some outcomes are not numbers
            return rows, ""
        shown = [
            in_full(n) if n.denominator == 1 else grouped(n.numerator, n.denominator, 6)
            for n in (mean, variance)
        ]
        return rows, "The mean is {}, and the variance {}.".format(*shown)

    def plotted(self) -> dict[Outcome, Fraction]:
        return self.head(1000, leaving=Fraction(1, 200))


def _first_terms(total: Total, most: int, leaving: Fraction) -> Iterator[tuple[Any, Fraction]]:
    left = 1.0  # only to know where to stop
    for value, chance in islice(total.terms(), most):
        yield value, chance
        if leaving and (left := left - float(chance)) <= leaving:
            return


def law_of(total: Total) -> Law:
    return Listed(dict(total.terms())) if total.is_bounded else Unbounded([(1, total)])
