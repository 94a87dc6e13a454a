"""An exact distribution."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping
from fractions import Fraction
from typing import Any

from cardprob.display import plots
from cardprob.display.table import Shown, Table
from cardprob.problems.problem import Outcome
from cardprob.support.errors import BadType, BadValue
from cardprob.support.inputs import function, hashable

from .laws import Law, Listed, whole_weights
from .unbounded import Unbounded
from .unlisted import Unlisted


class Distribution(Shown, Mapping[Outcome, Fraction]):
    """An immutable mapping from each possible outcome to its probability.

    An *event* is an outcome, a set of outcomes, or a predicate.

    Args:
        weights: Each outcome, and a number to which its probability is proportional.
        outcomes: The order in which to show outcomes. Those listed count as 0 if they cannot happen.
        name: What tables and plots call the outcome.

    >>> die = Distribution(dict.fromkeys(range(1, 7), 1))
    >>> die[7], die.probability({5, 6}), die.given(lambda n: n % 2).mean()
    (Fraction(0, 1), Fraction(1, 3), Fraction(3, 1))
    """

    def __init__(
        self, weights: Mapping[Outcome, Any], outcomes: Iterable[Outcome] = (), name: str = "outcome"
    ) -> None:
        self.law = weights if isinstance(weights, Law) else Listed(weights, outcomes)
        self.name = name

    def __getitem__(self, outcome: Outcome) -> Fraction:
        return self.law[outcome]

    def __contains__(self, outcome: object) -> bool:
        return outcome in self.law

    def __iter__(self) -> Iterator[Outcome]:
        return iter(self.law)

    def __len__(self) -> int:
        return len(self.law)

    def __bool__(self) -> bool:
        return True  # without counting outcomes that may have no end

    def __eq__(self, other: object) -> bool:
        return self.law == (other.law if isinstance(other, Distribution) else other)

    @property
    def declared(self) -> Iterable[Outcome]:
        return self.law.declared

    def probability(self, event: Any) -> Fraction:
        """The chance of an `event`: an outcome, a set of outcomes, or a predicate."""
        return self.law.probability(event)

    def given(self, event: Any) -> "Distribution":
        """The distribution once an `event` is known to hold: an outcome, a set of them, or a predicate."""
        return Distribution(self._possible(event), self.law.known(), self.name)

    def _possible(self, event: Any) -> dict[Outcome, int]:
        selected = self.law.select(event)
        if not selected:
            name = "The event" if callable(event) else repr(event)
            raise BadValue(f"{name} cannot happen, so nothing follows from it.")
        return selected

    def map(self, f: Callable[[Outcome], Outcome]) -> "Distribution":
        """The distribution of `f(outcome)`. Outcomes that `f` sends to one value merge."""
        weights: Counter[Outcome] = Counter()
        for _, image, weight in self._images(f):
            weights[image] += weight
        return Distribution(weights)

    def _images(self, f: Callable[[Outcome], Outcome]) -> list[tuple[Outcome, Outcome, int]]:
        function("f", f)
        return [(outcome, hashable("An outcome", f(outcome)), w) for outcome, w in self.law.weights.items()]

    def mean(self) -> Fraction:
        """The expected outcome. The outcomes must be numbers."""
        return self.law.moment(1)

    def variance(self) -> Fraction:
        """The mean square of the outcome's distance from its mean."""
        return self.law.moment(2) - self.law.moment(1) ** 2

    def plot(
        self, ax: Any = None, *, sample: Mapping[Outcome, int] | None = None, log: bool | None = None
    ) -> Any:
        """Draw a bar for each outcome, and return the matplotlib Axes.

        Args:
            ax: The Axes to draw on. By default a new figure is made.
            sample: Counts by outcome, as from `simulate`, to lay over the bars.
            log: Whether the scale is logarithmic. By default it is where rare outcomes would vanish.
        """
        if not isinstance(sample, Mapping | None):
            raise BadType("sample must be counts by outcome, as from simulate.")
        counts = None if sample is None else self.own_counts(sample)
        return plots.outcomes(ax, self.law.plotted(), self.name, self._title(), counts, log)

    def own_counts(self, counts: Mapping[Outcome, int]) -> dict[Outcome, int]:
        """The counts, with each outcome written as it is here."""
        own: Counter[Outcome] = Counter()
        for outcome, count in counts.items():
            own[self.law.own(outcome)] += count
        return dict(own)

    def _title(self) -> str:
        return ""

    def _table(self) -> Table:
        chances, title = self.law.rows()
        rows = [(outcome, p, p) for outcome, p in chances.items()]
        return Table([self.name, "probability", "1 in N"], rows, title, kinds={"1 in N": "one-in"})


def mixture(parts: list[tuple[Any, Distribution]]) -> Distribution:
    """One of the distributions, picked in proportion to its weight."""
    first = parts[0][1]
    if len(parts) == 1:
        return first
    laws = [(weight, part.law) for weight, part in parts]
    if any(isinstance(law, Unbounded) for _, law in laws):
        return Distribution(Unbounded(laws), name=first.name)
    if any(isinstance(law, Unlisted) for _, law in laws):
        return Distribution(Unlisted.mixing(laws), name=first.name)
    scales = whole_weights({i: Fraction(w, sum(law.weights.values())) for i, (w, law) in enumerate(laws)})
    total: Counter[Outcome] = Counter()
    for i, scale in scales.items():
        total.update({outcome: scale * weight for outcome, weight in laws[i][1].weights.items()})
    return Distribution(total, name=first.name)
