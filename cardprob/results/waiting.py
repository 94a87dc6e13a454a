"""The length of play with replacement, which has too many values to hold: each is computed when asked for."""

from collections.abc import Iterator
from fractions import Fraction
from functools import cached_property
from itertools import count, islice
from math import isqrt
from numbers import Number
from typing import Any

from cardprob.display.numbers import grouped
from cardprob.display.table import Table
from cardprob.maths.rationals import ratio
from cardprob.problems.problem import Outcome
from cardprob.support.errors import BadValue, TooLarge

from .arrival import Arrival
from .distribution import Distribution, mixture, whole_weights

LENGTH = "deciding card"
LONGEST_LISTED = 20_000
ROWS = 20
TOO_MANY = (
    "There are too many lengths to list. Ask for mean(), variance(), one length [n], "
    "probability(range(n)) for under n cards, or one minus that for n or more."
)


Component = tuple[int, Arrival | Distribution]


class Waiting(Distribution):
    """A mixture of arrivals and ordinary lengths. It is listed in full only on demand, and if it can be."""

    def __init__(self, parts: list[Component]) -> None:
        self.parts = parts
        self._name, self._declared, self._fractions = LENGTH, {}, {}
        self._moments: dict[int, Fraction] = {}
        self.longest = max(part.longest if isinstance(part, Arrival) else max(part) for _, part in parts)

    def _blend(self, values: list[Fraction]) -> Fraction:
        if len(values) == 1:
            return values[0]
        top, bottom = 0, 1
        for (weight, _), value in zip(self.parts, values, strict=True):
            top, bottom = (
                top * value.denominator + weight * value.numerator * bottom,
                bottom * value.denominator,
            )
        return ratio(top, bottom * sum(weight for weight, _ in self.parts))

    def __getitem__(self, n: Any) -> Fraction:
        if not isinstance(n, Number):
            raise BadValue(f"A length is a number, not {n!r}.")
        number: Any = n
        return (
            self._blend([part[int(number)] for _, part in self.parts])
            if number >= 0 == number % 1
            else Fraction(0)
        )

    def __contains__(self, n: object) -> bool:
        return isinstance(n, Number) and self[n] != 0

    def __eq__(self, other: object) -> bool:
        if isinstance(other, Waiting) and self.parts == other.parts:
            return True
        return self.longest <= LONGEST_LISTED and super().__eq__(other)

    def __bool__(self) -> bool:
        return True

    def in_turn(self) -> Iterator[Fraction]:
        """The probabilities of 0, 1, 2, ... cards."""
        columns = [
            p.in_turn() if isinstance(p, Arrival) else map(p.__getitem__, count()) for _, p in self.parts
        ]
        return (self._blend(list(values)) for values in zip(*columns, strict=True))

    def _moment(self, power: int) -> Fraction:
        if power not in self._moments:
            self._moments[power] = self._blend([part._moment(power) for _, part in self.parts])
        return self._moments[power]

    def _up_to(self, n: int) -> Fraction:
        return self._blend(
            [p.up_to(n) if isinstance(p, Arrival) else p.probability(lambda m: m <= n) for _, p in self.parts]
        )

    def _listed(self, event: Any) -> dict[int, Fraction]:
        if not isinstance(event, range):
            return {n: self[n] for n in (event if isinstance(event, set | frozenset | list) else [event])}
        last = int(min(max([0, *event[:1], *event[-1:]]), self.longest))
        if last > LONGEST_LISTED:
            raise TooLarge(TOO_MANY)
        return {n: p for n, p in enumerate(islice(self.in_turn(), last + 1)) if n in event}

    def probability(self, event: Any) -> Fraction:
        if isinstance(event, range) and event and event.step == 1:
            return self._up_to(event[-1]) - self._up_to(event[0] - 1)
        return (
            super().probability(event) if callable(event) else sum(self._listed(event).values(), Fraction(0))
        )

    def _select(self, event: Any) -> dict[Outcome, int]:
        if callable(event):
            return super()._select(event)
        listed = self._listed(event)
        return whole_weights(listed) if any(listed.values()) else {}

    def given(self, event: Any) -> Distribution:
        return Distribution(self._possible(event), name=LENGTH)

    @cached_property
    def _values(self) -> dict[Outcome, int]:  # type: ignore[override]
        if self.longest > LONGEST_LISTED:
            raise TooLarge(TOO_MANY)
        return whole_weights(dict(enumerate(islice(self.in_turn(), int(self.longest) + 1))))

    @cached_property
    def _total(self) -> int:  # type: ignore[override]
        return sum(self._values.values())

    def head(self, rows: int) -> dict[int, Fraction]:
        """The first so many lengths that can happen, looking no further than the chains could hide one."""
        states = max(len(part.chain.moves) for _, part in self.parts if isinstance(part, Arrival))
        lengths = enumerate(islice(self.in_turn(), int(min(self.longest + 1, states * (rows + 1)))))
        return dict(islice(((n, p) for n, p in lengths if p), rows))

    def _plotted(self) -> dict[int, Fraction]:
        """The lengths up to well past the mean, thinned to at most a few hundred."""
        last = int(min(self.longest, self.mean() + 4 * isqrt(int(self.variance())) + 10))
        if last <= 400:
            return {n: p for n, p in self._listed(range(last + 1)).items() if p}
        return {n: p for n in range(last, 0, -(last // 40 | 1))[::-1] if (p := self[n])}

    def _table(self) -> Table:
        rows: dict[Any, Any] = self.head(ROWS)
        if rows and (rest := 1 - sum(rows.values())):
            rows[f"over {max(rows)}"] = rest
        mean = self.mean()
        title = f"The mean is {grouped(mean.numerator, mean.denominator, 6)} cards."
        return self._table_of(rows, title)


def mixed_lengths(parts: list[tuple[Any, Distribution]]) -> Distribution:
    """One of the lengths, picked in proportion to its weight."""
    if len(parts) == 1 or not any(isinstance(length, Waiting) for _, length in parts):
        return mixture(parts)
    flat = []
    for weight, length in parts:
        inner: list[Component] = length.parts if isinstance(length, Waiting) else [(1, length)]
        flat += [(weight * ratio(w, sum(w for w, _ in inner)), part) for w, part in inner]
    weights = whole_weights({i: weight for i, (weight, _) in enumerate(flat)})
    return Waiting([(weight, flat[i][1]) for i, weight in weights.items()])
