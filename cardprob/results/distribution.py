"""An exact distribution: integer weights over one total."""

from collections import Counter
from collections.abc import Callable, Iterable, Mapping
from fractions import Fraction
from typing import Any

from cardprob.display import plots
from cardprob.display.table import Shown, Table
from cardprob.maths.rationals import common_multiple, ratio
from cardprob.problems.problem import Outcome
from cardprob.support.errors import BadType, BadValue
from cardprob.support.inputs import exact, exact_weights, function, hashable

from .outcomes import ByOutcome


class Distribution(Shown, ByOutcome[Fraction]):
    """An immutable mapping from each possible outcome to its probability. Make one from weights.

    An *event* is an outcome, a set of outcomes, or a predicate.

    >>> die = Distribution(dict.fromkeys(range(1, 7), 1))
    >>> die[7], die.probability({5, 6}), die.given(lambda n: n % 2).mean()
    (Fraction(0, 1), Fraction(1, 3), Fraction(3, 1))
    """

    zero = 0

    def __init__(
        self, weights: Mapping[Outcome, Any], outcomes: Iterable[Outcome] = (), name: str = "outcome"
    ) -> None:
        super().__init__(whole_weights(weights), outcomes)
        self._name = name
        self._total = sum(self._values.values())
        self._fractions: dict[Outcome, Fraction] = {}

    def __getitem__(self, outcome: Outcome) -> Fraction:
        weight: Any = super().__getitem__(outcome)
        if outcome not in self._fractions:
            self._fractions[outcome] = ratio(weight, self._total)
        return self._fractions[outcome]

    def _select(self, event: Any) -> dict[Outcome, int]:
        if self._knows(event):
            members = {event}
        elif callable(event):
            members = set(filter(event, self))
        else:
            listed = event if isinstance(event, set | frozenset | list | range) else [event]
            for outcome in listed:
                self._recognise(outcome)
            members = set(listed)
        return {outcome: weight for outcome, weight in self._values.items() if outcome in members}

    def _possible(self, event: Any) -> dict[Outcome, int]:
        selected = self._select(event)
        if not selected:
            name = "The event" if callable(event) else repr(event)
            raise BadValue(f"{name} cannot happen, so nothing follows from it.")
        return selected

    def probability(self, event: Any) -> Fraction:
        return ratio(sum(self._select(event).values()), self._total)

    def given(self, event: Any) -> "Distribution":
        """The distribution once the event is known to hold."""
        return Distribution(self._possible(event), self._declared | self._values, self._name)

    def map(self, f: Callable[[Outcome], Outcome]) -> "Distribution":
        """The distribution of f(outcome)."""
        weights: Counter[Outcome] = Counter()
        for _, image, weight in self._images(f):
            weights[image] += weight
        return Distribution(weights)

    def _images(self, f: Callable[[Outcome], Outcome]) -> list[tuple[Outcome, Outcome, int]]:
        function("f", f)
        return [(outcome, hashable("An outcome", f(outcome)), w) for outcome, w in self._values.items()]

    def _moment(self, power: int) -> Fraction:
        try:
            values = [exact("An outcome", outcome) for outcome in self]
        except BadType as error:
            raise BadType(f"{error} Use map or given first, to get a mean or variance.") from None
        total = sum(
            value**power * weight for value, weight in zip(values, self._values.values(), strict=True)
        )
        return ratio(total.numerator, total.denominator * self._total)

    def mean(self) -> Fraction:
        return self._moment(1)

    def variance(self) -> Fraction:
        return self._moment(2) - self._moment(1) ** 2

    def plot(
        self, ax: Any = None, *, sample: Mapping[Outcome, int] | None = None, log: bool | None = None
    ) -> Any:
        """Bars on a matplotlib Axes, which is returned. `sample` lays counts over them.

        The scale is logarithmic where rare outcomes would vanish, unless `log` says otherwise.
        """
        if not isinstance(sample, Mapping | None):
            raise BadType("sample must be counts by outcome, as from simulate.")
        return plots.outcomes(ax, self._plotted(), self._name, getattr(self, "description", ""), sample, log)

    def _plotted(self) -> Mapping[Outcome, Fraction]:
        return dict(self)

    def _table(self) -> Table:
        return self._table_of(self)

    def _table_of(self, chances: Mapping[Any, Fraction], title: str = "") -> Table:
        rows = [(outcome, p, p) for outcome, p in chances.items()]
        return Table([self._name, "probability", "1 in N"], rows, title, kinds={"1 in N": "one-in"})


def whole_weights(weights: Mapping[Outcome, Any]) -> dict[Outcome, int]:
    """The positive weights, scaled to integers."""
    if not isinstance(weights, Mapping):
        raise BadType(f"Give a dict of outcomes and weights, not {weights!r}.")
    numbers = dict(zip(weights, exact_weights(weights.values()), strict=True))
    scale = common_multiple({number.denominator for number in numbers.values()})
    return {outcome: n.numerator * (scale // n.denominator) for outcome, n in numbers.items() if n}


def mixture(parts: list[tuple[Any, Distribution]]) -> Distribution:
    """One of the distributions, picked in proportion to its weight."""
    if len(parts) == 1:
        return parts[0][1]
    scales = whole_weights({i: Fraction(weight, part._total) for i, (weight, part) in enumerate(parts)})
    total: Counter[Outcome] = Counter()
    for i, scale in scales.items():
        total.update({outcome: scale * weight for outcome, weight in parts[i][1]._values.items()})
    return Distribution(total, name=parts[0][1]._name)
