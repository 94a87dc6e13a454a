"""The length of play with replacement, which has too many values to hold: each is computed when asked for."""

from collections.abc import Iterator, Mapping, Sequence
from fractions import Fraction
from functools import cached_property
from itertools import count, islice
from math import isqrt
from numbers import Number
from typing import Any

from cardprob.display.numbers import grouped
from cardprob.maths.rationals import ratio
from cardprob.problems.problem import Outcome
from cardprob.support.errors import BadValue, TooLarge

from .arrival import Arrival
from .law import Listed, OnDemand, whole_weights

LONGEST_LISTED = 20_000
ROWS = 20
TOO_MANY = (
    "There are too many lengths to list. Ask for mean(), variance(), one length [n], "
    "cdf(n), quantile(q), or probability of a set or a range."
)

Component = tuple[int, Arrival | Listed]  # with its weight


class Unlisted(OnDemand):
    """A mixture of arrivals and listed lengths. It is listed in full only on demand, and if it can be."""

    def __init__(self, components: list[Component]) -> None:
        self.components, self.declared = components, {}
        self.longest = max(part.longest if isinstance(part, Arrival) else max(part) for _, part in components)

    @classmethod
    def mixing(cls, laws: list[tuple[Any, Any]]) -> "Unlisted":
        """One of the laws, picked in proportion to its weight."""
        flat = []
        for weight, law in laws:
            inner = law.components if isinstance(law, Unlisted) else [(1, law)]
            total = sum(share for share, _ in inner)
            flat += [(weight * ratio(share, total), part) for share, part in inner]
        weights = whole_weights({i: weight for i, (weight, _) in enumerate(flat)})
        return cls([(weight, flat[i][1]) for i, weight in weights.items()])

    def _blend(self, values: Sequence[Fraction]) -> Fraction:
        """The weighted mean of a value for each component, reduced only once."""
        if len(values) == 1:
            return values[0]
        top, bottom = 0, 1
        for (weight, _), value in zip(self.components, values, strict=True):
            top = top * value.denominator + weight * value.numerator * bottom
            bottom *= value.denominator
        return ratio(top, bottom * sum(weight for weight, _ in self.components))

    def __getitem__(self, n: Any) -> Fraction:
        if not self.knows(n):
            raise BadValue(f"A length is a number, not {n!r}.")
        if n < 0 or n % 1 != 0:
            return Fraction(0)
        return self._blend([part[int(n)] for _, part in self.components])

    def __eq__(self, other: object) -> bool:
        if isinstance(other, Unlisted) and self.components == other.components:
            return True
        return self.longest <= LONGEST_LISTED and super().__eq__(other)

    def known(self) -> list[Outcome]:
        return []

    def knows(self, outcome: Any) -> bool:
        return isinstance(outcome, Number)

    @cached_property
    def weights(self) -> dict[Outcome, int]:
        if self.longest > LONGEST_LISTED:
            raise TooLarge(TOO_MANY)
        return whole_weights(dict(enumerate(islice(self._in_turn(), int(self.longest) + 1))))

    def _in_turn(self) -> Iterator[Fraction]:
        """The probabilities of 0, 1, 2, ... cards."""
        columns = [
            part.in_turn() if isinstance(part, Arrival) else map(part.__getitem__, count())
            for _, part in self.components
        ]
        return map(self._blend, zip(*columns, strict=True))

    @cached_property
    def _moments(self) -> dict[int, Fraction]:
        return {}

    def moment(self, power: int) -> Fraction:
        if power not in self._moments:
            self._moments[power] = self._blend([part.moment(power) for _, part in self.components])
        return self._moments[power]

    def up_to(self, n: int) -> Fraction:
        shares = [
            part.up_to(n) if isinstance(part, Arrival) else part.probability(lambda length: length <= n)
            for _, part in self.components
        ]
        return self._blend(shares)

    def _chances(self, event: Any) -> dict[int, Fraction]:
        """The probability of each length of an event that is not a predicate."""
        if not isinstance(event, range):
            lengths = event if isinstance(event, set | frozenset | list) else [event]
            return {n: self[n] for n in lengths}
        last = int(min(max(0, event[0], event[-1]), self.longest)) if event else 0
        if last > LONGEST_LISTED:
            raise TooLarge(TOO_MANY)
        return {n: p for n, p in enumerate(islice(self._in_turn(), last + 1)) if n in event}

    def probability(self, event: Any) -> Fraction:
        if isinstance(event, range) and event and event.step == 1:
            return self.up_to(event[-1]) - self.up_to(event[0] - 1)
        if callable(event):
            return ratio(sum(self.select(event).values()), sum(self.weights.values()))
        return sum(self._chances(event).values(), Fraction(0))

    def select(self, event: Any) -> dict[Outcome, int]:
        if callable(event):
            return {n: weight for n, weight in self.weights.items() if event(n)}
        chances = self._chances(event)
        return whole_weights(chances) if any(chances.values()) else {}

    def rows(self) -> tuple[Mapping[Any, Fraction], str]:
        """The first lengths that can happen, looking no further than the chains could hide one."""
        states = max(len(part.chain.moves) for _, part in self.components if isinstance(part, Arrival))
        lengths = enumerate(islice(self._in_turn(), int(min(self.longest + 1, states * (ROWS + 1)))))
        rows: dict[Any, Any] = dict(islice(((n, p) for n, p in lengths if p), ROWS))
        if rows and (rest := 1 - sum(rows.values())):
            rows[f"over {max(rows)}"] = rest
        mean = self.moment(1)
        return rows, f"The mean is {grouped(mean.numerator, mean.denominator, 6)} cards."

    def plotted(self) -> dict[int, Fraction]:
        """The lengths up to well past the mean, thinned to about forty if there are hundreds."""
        mean = self.moment(1)
        last = int(min(self.longest, mean + 4 * isqrt(int(self.moment(2) - mean**2)) + 10))
        if last <= 400:
            return {n: p for n, p in self._chances(range(last + 1)).items() if p}
        stride = last // 40 | 1  # odd, so that play which ends only on even cards still shows
        return {n: p for n in reversed(range(last, 0, -stride)) if (p := self[n])}
