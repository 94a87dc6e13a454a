"""A distribution with endlessly many values, such as the number of rolls until two sixes."""

from collections import Counter
from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping
from decimal import Decimal
from fractions import Fraction
from functools import cached_property
from itertools import chain, islice
from numbers import Number, Real
from typing import Any, NoReturn

from cardprob.display.numbers import grouped, in_order
from cardprob.maths.rationals import in_full
from cardprob.maths.tallied import MOST_TERMS, Total
from cardprob.problems.problem import Outcome
from cardprob.results.saved.members import MemberNames, has_saved_members
from cardprob.support.errors import BadType, BadValue, TooLarge, unknown
from cardprob.support.exactness import exact, stands_for
from cardprob.support.inputs import hashable

from .law import Law, Listed, OnDemand, whole_weights
from .tuples import InTuple

HEAD = 20  # values that a table shows
NO_LAST_VALUE = (
    "This distribution has no last value, so it cannot be listed, mapped or given a predicate. Ask for "
    "mean(), variance(), one value [n], cdf(n), quantile(q), or probability of a set or a range."
)

Ingredient = tuple[Fraction, Total | InTuple | Listed]  # with its share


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
        self.tuples = [(share, part) for share, part in self.ingredients if isinstance(part, InTuple)]
        self._listed = [(share, part) for share, part in self.ingredients if isinstance(part, Listed)]

    def __getitem__(self, outcome: Outcome) -> Fraction:
        outcome = self.own(outcome)
        if not self.knows(outcome):
            raise unknown("outcome", outcome, self.known())
        chance = sum(
            (share * law[outcome] for share, law in self._listed if _holds(law, outcome)), Fraction(0)
        )
        if isinstance(outcome, Real | Decimal):
            value = exact("An outcome", outcome)
            chance += self._summed(value, value)
        for share, part in self.tuples:
            if (count := part.count_in(outcome)) is not None:
                chance += share * Unbounded([(1, part.total)])[count]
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

    @cached_property
    def _has_saved_members(self) -> bool:
        return has_saved_members([*self.known(), *(part.holding(0) for _, part in self.tuples)])

    def own(self, outcome: Outcome) -> Outcome:
        if not (self._has_saved_members and isinstance(outcome, Hashable)):
            return outcome
        counts = [n for n in outcome if isinstance(n, Number)] if isinstance(outcome, tuple) else []
        return MemberNames(
            [*self.known(), *(part.holding(n) for _, part in self.tuples for n in counts)]
        ).own(outcome)

    def knows(self, outcome: Any) -> bool:
        outcome = self.own(outcome)
        is_known = isinstance(outcome, Hashable) and outcome in self.known()
        return is_known or self.count_in(outcome) is not None

    def count_in(self, outcome: Any) -> Any:
        """The number that has no last value, if the outcome is one or holds one. Otherwise None."""
        counts = (part.count_in(outcome) for _, part in self.tuples)
        return outcome if isinstance(outcome, Number) else next((n for n in counts if n is not None), None)

    def mapped(self, f: Callable[[Outcome], Any]) -> list[tuple[Fraction, Any, Any]]:
        """Each part of a law of tuples, with its share and what `f` makes of it."""
        if self._totals:
            raise TooLarge(NO_LAST_VALUE)
        listed = [(share * p, Listed({o: 1}), f(o)) for share, law in self._listed for o, p in law.items()]
        return listed + [(share, part, part.image(f)) for share, part in self.tuples]

    def where(self, event: Callable[[Outcome], Any]) -> list[tuple[Fraction, Any]]:
        return [(share, part) for share, part, holds in self.mapped(lambda o: bool(event(o))) if holds]

    def _members(self, event: Any) -> Iterable[Outcome]:
        if callable(event):
            raise TooLarge(NO_LAST_VALUE)
        if isinstance(event, range) and event and event[-1] - event[0] > 1000 * MOST_TERMS:
            raise TooLarge("That range is too long to sum. For n or more, take 1 - cdf(n - 1).")
        return event if isinstance(event, set | frozenset | list | range) else [event]

    def select(self, event: Any) -> dict[Outcome, int]:
        chances = {outcome: self[outcome] for outcome in map(self.own, self._members(event))}
        return whole_weights(chances) if any(chances.values()) else {}

    def probability(self, event: Any) -> Fraction:
        if callable(event):
            return sum((share for share, _ in self.where(event)), Fraction(0))
        members = self._members(event)
        if not (isinstance(members, range) and members):
            return sum((self[outcome] for outcome in set(map(self.own, members))), Fraction(0))
        low, high = sorted([members[0], members[-1]])
        listed = sum(share * law.probability(members) for share, law in self._listed)
        return listed + self._summed(low, high, abs(members.step))

    def moment(self, power: int) -> Fraction:
        return sum((share * part.moment(power) for share, part in self.ingredients), Fraction(0))

    def covariance(self) -> Fraction:
        """One number of each pair is fixed in each part, so their product's mean is the means' product."""
        firsts, seconds = self.mapped(lambda o: _of_pair(o)[0]), self.mapped(lambda o: _of_pair(o)[1])
        means = [
            (share, _as_law(first).moment(1), _as_law(second).moment(1))
            for (share, _, first), (_, _, second) in zip(firsts, seconds, strict=True)
        ]
        product = sum((share * x * y for share, x, y in means), Fraction(0))
        return product - sum(share * x for share, x, _ in means) * sum(share * y for share, _, y in means)

    @property
    def direction(self) -> int:
        """1 if its values go on upwards, and -1 if downwards."""
        return self._every_total()[0].direction

    def _every_total(self) -> list[Total]:
        return [total for _, total in self._totals] + [part.total for _, part in self.tuples]

    def head(self, most: int, leaving: Fraction = Fraction(0)) -> dict[Outcome, Fraction]:
        """The listed outcomes, and up to `most` first values of the totals, until only `leaving` is left."""
        sign, totals = self.direction, self._every_total()
        far = max(sign * value for total in totals for value, _ in _first_terms(total, most, leaving))
        first: dict[Outcome, Any] = {}
        for _, part in self._totals + self.tuples:
            for value, _ in islice(part.total.terms() if isinstance(part, InTuple) else part.terms(), most):
                if sign * value > far:
                    break
                first[part.holding(value) if isinstance(part, InTuple) else value] = sign * value
        last = sorted(first.values())[:most][-1]
        kept = [outcome for outcome, place in first.items() if place <= last]
        outcomes = dict.fromkeys(chain(kept, *(law for _, law in self._listed)))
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


def _holds(law: Listed, outcome: Outcome) -> bool:
    """Not by a member's name, which may be an outcome in its own right in another part."""
    return outcome in law and stands_for(law.own(outcome)) == stands_for(outcome)


def _of_pair(outcome: Any) -> Any:
    if not (isinstance(outcome, tuple) and len(outcome) == 2):
        raise BadValue("covariance needs outcomes that are pairs of numbers, such as (aces, kings).")
    return outcome


def _first_terms(total: Total, most: int, leaving: Fraction) -> Iterator[tuple[Any, Fraction]]:
    left = 1.0  # only to know where to stop
    for value, chance in islice(total.terms(), most):
        yield value, chance
        if leaving and (left := left - float(chance)) <= leaving:
            return


def law_of(total: Total) -> Law:
    return Listed(dict(total.terms())) if total.is_bounded else Unbounded([(1, total)])


def blended(parts: Iterable[tuple[Any, Any]]) -> Law:
    """Each part has its weight, and is a law, a total, a total in a tuple, or one outcome."""
    laws = [(weight, _as_law(part)) for weight, part in parts]
    if any(isinstance(law, Unbounded) for _, law in laws):
        return Unbounded(laws)
    chances: Counter[Outcome] = Counter()
    for weight, law in laws:
        chances.update({outcome: weight * p for outcome, p in law.items()})
    return Listed(chances)


def _as_law(part: Any) -> Law:
    if isinstance(part, InTuple):
        is_bounded = part.total.is_bounded
        return (
            Listed({part.holding(n): p for n, p in part.total.terms()})
            if is_bounded
            else Unbounded([(1, part)])
        )
    if isinstance(part, Total):
        return law_of(part)
    return part if isinstance(part, Law) else Listed({hashable("An outcome", part): 1})
