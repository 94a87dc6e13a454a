"""An exact distribution."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping
from fractions import Fraction
from functools import cached_property
from itertools import accumulate
from math import inf, prod
from operator import itemgetter
from typing import Any

from cardprob.cards.die import Die, Faces
from cardprob.display.numbers import sort_key
from cardprob.display.plots import bars, lines
from cardprob.display.plots.axes import titled
from cardprob.display.table import Shown, Table
from cardprob.problems.problem import Outcome
from cardprob.support.errors import BadType, BadValue
from cardprob.support.exactness import Exact, exact, exact_numbers
from cardprob.support.inputs import function, hashable, one_of, whole

from . import payouts
from .laws import summaries
from .laws.arithmetic import numbers_of, scaled, summed
from .laws.drawing import Roller, roller_of
from .laws.extremes import extreme
from .laws.law import Law, Listed, in_lowest_terms, whole_weights
from .laws.unbounded import Unbounded, blended
from .laws.unlisted import Unlisted
from .memos import WithMemos
from .payouts import Pays

MOST_PAIRS_AS_BARS = 8


class Distribution(Shown, Die, WithMemos, Mapping[Outcome, Fraction]):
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
        return summaries.are_equal(self.law, other.law if isinstance(other, Distribution) else other)

    @property
    def declared(self) -> Iterable[Outcome]:
        return self.law.declared

    def probability(self, event: Any) -> Fraction:
        """The chance of an `event`: an outcome, a set of outcomes, or a predicate."""
        return self.law.probability(event)

    def given(self, event: Any) -> "Distribution":
        """The distribution once an `event` is known to hold: an outcome, a set of them, or a predicate."""
        if isinstance(self.law, Unbounded) and callable(event):
            if not (kept := self.law.where(event)):
                raise BadValue("The event cannot happen, so nothing follows from it.")
            return Distribution(blended(kept), name=self.name)
        return Distribution(self._possible(event), self.law.known(), self.name)

    def _possible(self, event: Any) -> dict[Outcome, int]:
        selected = self.law.select(event)
        if not selected:
            name = "The event" if callable(event) else repr(event)
            raise BadValue(f"{name} cannot happen, so nothing follows from it.")
        return selected

    def map(self, f: Callable[[Outcome], Outcome]) -> "Distribution":
        """The distribution of `f(outcome)`. Outcomes that `f` sends to one value merge."""
        if isinstance(self.law, Unbounded):
            return Distribution(
                blended((share, image) for share, _, image in self.law.mapped(function("f", f)))
            )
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

    def std(self) -> float:
        """The standard deviation. It is a float, and the only value here that is not exact."""
        return payouts.square_root(self.variance())

    def cdf(self, x: Any) -> Fraction:
        """The chance that the outcome is `x` or less."""
        return Fraction(x > 0) if x in (inf, -inf) else summaries.up_to(self.law, exact("x", x))

    def quantile(self, q: Any) -> Any:
        """The least outcome whose `cdf` is at least `q`."""
        share = exact("q", q)
        if not 0 <= share <= 1:
            raise BadValue(f"q must be from 0 to 1, such as 0.95, not {q!r}.")
        return summaries.quantile(self.law, share)

    def median(self) -> Any:
        """The least outcome whose `cdf` is at least a half."""
        return self.quantile(Fraction(1, 2))

    def expect(self, f: Callable[[Outcome], Any]) -> Fraction:
        """The mean of `f(outcome)`. If there is no last outcome, `f` must be a polynomial."""
        return summaries.expectation(self.law, function("f", f))

    def pgf(self, z: Any) -> Any:
        """The mean of `z` to the power of the outcome: a Fraction, or a formula if `z` is a sympy symbol."""
        from .laws.generating import generating_function  # loads sympy

        return generating_function(self.law, z)

    def distance(self, other: Mapping[Outcome, Any]) -> Fraction:
        """The total variation distance from an `other`: the most by which they differ on any event."""
        return summaries.distance(
            self.law, (other if isinstance(other, Distribution) else Distribution(other)).law
        )

    def covariance(self) -> Fraction:
        """Of the two numbers in each outcome."""
        if isinstance(self.law, Unbounded) and self.law.tuples:
            return self.law.covariance()
        if not self._has_pairs():
            raise BadType("covariance needs outcomes that are pairs of numbers, such as (aces, kings).")
        first, second = (self.expect(itemgetter(side)) for side in (0, 1))
        return self.expect(lambda pair: prod(exact_numbers("An outcome", pair))) - first * second

    def sum_of(self, n: int) -> "Distribution":
        """The distribution of the sum of `n` independent outcomes."""
        return Distribution(summed([(self.law, _how_many("sum_of", n, least=0))]))

    def max_of(self, n: int) -> "Distribution":
        """The distribution of the greatest of `n` independent outcomes, in the order that `max` uses."""
        return Distribution(extreme(self.law, _how_many("max_of", n, least=1), True), name=self.name)

    def min_of(self, n: int) -> "Distribution":
        """The distribution of the least of `n` independent outcomes, in the order that `min` uses."""
        return Distribution(extreme(self.law, _how_many("min_of", n, least=1), False), name=self.name)

    @cached_property
    def faces(self) -> Faces:
        weights = in_lowest_terms(self.law.weights)
        return Faces(tuple(weights), tuple(weights.values()))

    def rolled_by(self, generator: Any) -> Outcome:
        return self._roller(generator)

    @cached_property
    def _roller(self) -> Roller:
        return roller_of(self.law)

    __array_ufunc__ = None  # so that numpy's numbers leave the sum to this class

    def __add__(self, other: Any) -> "Distribution":
        """The sum of two independent outcomes, or the outcome plus a number."""
        return Distribution(summed([(self.law, 1), (_as_distribution(other).law, 1)]))

    def __mul__(self, factor: Any) -> "Distribution":
        """The outcome times a number. For the sum of several outcomes, use `sum_of`."""
        return Distribution(scaled(self.law, _factor(factor)))

    def __truediv__(self, divisor: Any) -> "Distribution":
        if not _factor(divisor):
            raise BadValue("A distribution cannot be divided by 0.")
        return self * (1 / Fraction(_factor(divisor)))

    __radd__, __rmul__ = __add__, __mul__

    def __neg__(self) -> "Distribution":
        return self * -1

    def __sub__(self, other: Any) -> "Distribution":
        return self + -_as_distribution(other)

    def __rsub__(self, other: Any) -> "Distribution":
        return -self + other

    def payouts(self, pays: Pays = None) -> Table:
        """A table of each outcome's share of the return, with the mean and the deviation below.

        Args:
            pays: What each outcome pays, as a function, or a dict in which one left out pays 0.
                By default the outcomes are the payouts.
        """
        return payouts.payouts(self.law, pays, self.name, self._title())

    def par_sheet(self, pays: Pays = None, *, otherwise: Any = None, out_of: int | None = None) -> Table:
        """A casino game's pay table, with its hit frequency, house edge, variance and deviation below.

        A hit is a net win above 0.

        Args:
            pays: The net win on a bet of 1, as a function, or a dict whose order the rows keep.
                By default the outcomes are the net wins.
            otherwise: The net win of the outcomes that the dict leaves out, which then share one row.
            out_of: The number of deals, for a column of combinations.
        """
        return payouts.par_sheet(self.law, pays, otherwise, out_of, self.name, self._title())

    def plot(
        self,
        ax: Any = None,
        *,
        show: str | None = None,
        sample: Mapping[Outcome, int] | None = None,
        log: bool | None = None,
        label: Any = None,
        title: str = "",
    ) -> Any:
        """Draw the distribution, and return the matplotlib Axes. Plots on one Axes stand side by side.

        Args:
            ax: The Axes to draw on. By default a new figure is made.
            show: "outcomes" for a bar each, "cumulative" for the `cdf`, "heat" for a heat map of pairs, or
                "length" for a result's deciding card. By default, bars, or heat for many pairs.
            sample: Counts by outcome, as from `simulate`, to lay over the bars.
            log: Whether the scale is logarithmic. By default it is where rare outcomes would vanish.
            label: Its name in the legend.
            title: A line above the plot.
        """
        if not isinstance(sample, Mapping | None):
            raise BadType("sample must be counts by outcome, as from simulate.")
        if show is None:
            is_plain = sample is None and label is None and log is None
            show = "heat" if is_plain and self._has_pairs() and len(self) > MOST_PAIRS_AS_BARS else "outcomes"
        one_of("plot", show, ["outcomes", *self._plots()])
        if show == "outcomes":
            counts = None if sample is None else self.own_counts(sample)
            return titled(
                bars.outcomes(ax, bars.Series(self.law.plotted(), label, counts, log), self.name), title
            )
        if sample is not None:
            raise BadValue(f"A sample counts outcomes, so it cannot be laid over the {show} plot.")
        return titled(self._plots()[show](ax, label, log), title)

    def _plots(self) -> dict[str, Callable[[Any, Any, bool | None], Any]]:
        return {"cumulative": self._plot_cumulative, "heat": self._plot_heat}

    def _plot_cumulative(self, ax: Any, label: Any, log: bool | None) -> Any:
        if isinstance(self.law, Listed):
            weights = dict(sorted(numbers_of(self.law).items()))
            total = sum(weights.values())
            chances = {
                x: Fraction(n, total) for x, n in zip(weights, accumulate(weights.values()), strict=True)
            }
        else:
            chances = {x: self.cdf(x) for x in sorted(exact_numbers("An outcome", self.law.plotted()))}
        return lines.cumulative(ax, chances, self.name, label, log)

    def _plot_heat(self, ax: Any, *_: Any) -> Any:
        if not self._has_pairs():
            raise BadType("A heat map needs outcomes that are pairs, such as (aces, kings).")
        rows, columns = (sorted(set(side), key=sort_key) for side in zip(*self, strict=True))
        chances = dict(self)
        grid = Table.grid(lambda *pair: chances.get(pair), rows, columns, by="first", across="second")
        return grid.styled("percent", 2).plot(ax)

    def _has_pairs(self) -> bool:
        return isinstance(self.law, Listed) and all(isinstance(o, tuple) and len(o) == 2 for o in self)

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


def _how_many(method: str, n: Any, least: int) -> int:
    if isinstance(n, Distribution):
        raise BadType(f"{method} takes a whole number. For a random number of outcomes, write a trial.")
    return whole("n", n, least)


def _factor(value: Any) -> Exact:
    if isinstance(value, Distribution):
        raise BadType("A distribution can be scaled only by a number. For a product of two, write a trial.")
    return exact("What a distribution is scaled by", value)


def _as_distribution(value: Any) -> Distribution:
    return (
        value if isinstance(value, Distribution) else Distribution({exact("What is added to it", value): 1})
    )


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
    scales = whole_weights({i: w * Fraction(1, sum(law.weights.values())) for i, (w, law) in enumerate(laws)})
    total: Counter[Outcome] = Counter()
    for i, scale in scales.items():
        total.update({outcome: scale * weight for outcome, weight in laws[i][1].weights.items()})
    return Distribution(total, name=first.name)
