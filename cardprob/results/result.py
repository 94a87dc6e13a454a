"""The result of solving a problem."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field, replace
from fractions import Fraction
from typing import Any, NamedTuple

from cardprob.display import plots
from cardprob.display.cells import Cell
from cardprob.display.numbers import printed
from cardprob.display.table import Table
from cardprob.display.text import briefly, exact_values
from cardprob.problems.problem import NONE, Outcome, Problem
from cardprob.support.errors import BadValue
from cardprob.support.files import FilePath, write_file
from cardprob.support.inputs import one_of

from .distribution import Distribution, mixture
from .waiting import LENGTH, Waiting, mixed_lengths


class Ending(NamedTuple):
    """A way for play to end, and the number of orders in which it does."""

    outcome: Outcome
    length: int | None
    weight: int
    tallies: tuple[Any, ...] = ()


@dataclass(frozen=True)
class Detail:
    """What is known of play, given one outcome."""

    length: Distribution | None = None
    tallies: Mapping[Any, Distribution] = field(default_factory=dict)

    @classmethod
    def mixed(cls, parts: list[tuple[Any, "Detail"]]) -> "Detail":
        """The details that all the parts have, in proportion to their weights."""
        lengths = [(weight, part.length) for weight, part in parts if part.length is not None]
        names = [name for name in parts[0][1].tallies if all(name in part.tallies for _, part in parts)]
        return cls(
            mixed_lengths(lengths) if len(lengths) == len(parts) else None,
            {name: mixture([(weight, part.tallies[name]) for weight, part in parts]) for name in names},
        )


class Share(NamedTuple):
    """Some of an outcome's weight, and the details of that much."""

    outcome: Outcome
    weight: Any
    detail: Detail


@dataclass(frozen=True)
class Source:
    """Where a result came from."""

    description: str
    engine: str
    choices: Mapping[Any, Fraction] = field(default_factory=dict)
    policy: Any = None


class Result(Distribution):
    """The exact distribution of a problem's outcome, with the deciding card and the tallies behind it.

    >>> import cardprob as cp
    >>> r = cp.solve(cp.Race(cp.Deck({"a": 2, "b": 2}), {"Ann": cp.seq("aa"), "Bob": cp.seq("bab")}))
    >>> r["Ann"], r.length("Ann").mean(), r.given({"Ann", "Bob"})["Bob"]
    (Fraction(1, 2), Fraction(3, 1), Fraction(2, 5))
    """

    def __init__(
        self,
        weights: Mapping[Outcome, Any],
        outcomes: Iterable[Outcome],
        details: Mapping[Outcome, Detail],
        source: Source,
    ) -> None:
        super().__init__(weights, outcomes)
        self._details = {outcome: details.get(outcome, Detail()) for outcome in self}
        self._source = source

    @property
    def engine(self) -> str:
        """The engine that ran."""
        return self._source.engine

    @property
    def description(self) -> str:
        """The problem that this answers."""
        return self._source.description

    @property
    def choices(self) -> dict[Any, Fraction]:
        """The value of each opening option, if the game starts with a `Choose`."""
        return dict(self._source.choices)

    @property
    def policy(self) -> Any:
        """The best play, to hand to `simulate` or `play`."""
        if self._source.policy is None:
            raise BadValue(
                "Only the result of solving a Game with Choose has a policy, and a file does not keep it."
            )
        return self._source.policy

    def length(self, event: Any = ...) -> Distribution:
        """The distribution of the deciding card, or of the cards drawn, given the event if one is named."""
        length = Detail.mixed([(weight, Detail(d.length)) for weight, d in self._parts(event)]).length
        if length is None and any(detail.length is not None for detail in self._details.values()):
            raise BadValue(
                "Play that never ends has no length. Name an outcome that ends it: length(outcome)."
            )
        if length is None:
            raise BadValue("Only a Race or a Game that ends has a deciding card.")
        return length

    def tally(self, name: Any) -> Distribution:
        """The distribution of one tally at the end of play."""
        parts = self._parts(...)
        one_of("tally", name, [n for n in parts[0][1].tallies if all(n in d.tallies for _, d in parts)])
        return mixture([(weight, detail.tallies[name]) for weight, detail in parts])

    def _parts(self, event: Any) -> list[tuple[int, Detail]]:
        weights = self._values if event is ... else self._possible(event)
        return [(weight, self._details[outcome]) for outcome, weight in weights.items()]

    def given(self, event: Any) -> "Result":
        kept = self._possible(event)
        source = Source(f"{self.description}, given {' or '.join(map(printed, kept))}", self.engine)
        return Result(kept, self._declared | self._values, self._details, source)

    def map(self, f: Callable[[Outcome], Outcome]) -> "Result":
        parts = [Share(image, weight, self._details[outcome]) for outcome, image, weight in self._images(f)]
        return gathered(parts, (), Source(f"{self.description}, mapped", self.engine))

    def plot(
        self,
        ax: Any = None,
        *,
        show: str = "outcomes",
        sample: Mapping[Outcome, int] | None = None,
        log: bool | None = None,
    ) -> Any:
        """The outcomes, as `Distribution.plot` draws them, or with show="length" each one's deciding card."""
        one_of("plot", show, ["outcomes", "length"])
        if show == "outcomes":
            return super().plot(ax, sample=sample, log=log)
        if sample is not None:
            raise BadValue("A sample counts outcomes, so it cannot be laid over the lengths.")
        winners = [outcome for outcome in self if outcome != NONE] or list(self)
        return plots.lengths(ax, {o: self.length(o)._plotted() for o in winners}, self.description, log)

    def save(self, path: FilePath) -> None:
        """Write versioned JSON, atomically, for `load` to read."""
        from .storage import dumps

        write_file(path, dumps(self) + "\n")

    def _described(self, description: str) -> "Result":
        return Result(
            self._values, self._declared, self._details, replace(self._source, description=description)
        )

    def _mean_lengths(self) -> dict[Outcome, Fraction]:
        """Each outcome's mean deciding card, unless play always takes the same number of cards."""
        lengths = {o: detail.length for o, detail in self._details.items() if detail.length is not None}
        listed = not any(isinstance(length, Waiting) for length in lengths.values())
        if listed and len({n for length in lengths.values() for n in length}) < 2:
            return {}
        return {outcome: length.mean() for outcome, length in lengths.items() if outcome != NONE}

    def _table(self) -> Table:
        means, mean = self._mean_lengths(), f"mean {LENGTH}"
        columns = ["outcome", "probability", "1 in N", mean][: 3 + bool(means)]
        rows = [(outcome, p, p, means.get(outcome))[: len(columns)] for outcome, p in self.items()]
        kinds = {"1 in N": "one-in"} | ({mean: "number"} if means else {})
        return Table(columns, rows, title=self.description, kinds=kinds)

    def _choice_tables(self) -> list[Table]:
        return [Table(["opening option", "value"], self.choices.items(), kinds={"value": "number"})] * bool(
            self.choices
        )

    def _text(self, table: Table) -> str:
        return "\n\n".join([*(t.to_text() for t in [table, *self._choice_tables()]), exact_values(self)])

    def _repr_html_(self) -> str:
        exact = Table(
            ["outcome", "probability"],
            [(o, Cell(briefly(p), True)) for o, p in self.items()],
            kinds={"probability": "fraction"},
        )
        details = f"<details><summary>Exact fractions</summary>{exact.to_html()}</details>"
        return "\n".join([*(t.to_html() for t in [self._table(), *self._choice_tables()]), details])


def counted(endings: Iterable[Ending], problem: Problem, source: Source) -> Result:
    """The result that has these endings."""
    weights: Counter[Outcome] = Counter()
    lengths: dict[Outcome, Counter[int]] = defaultdict(Counter)
    tallies: dict[Outcome, dict[Any, Counter[Any]]] = defaultdict(lambda: defaultdict(Counter))
    for outcome, length, weight, values in endings:
        if not weight:
            continue
        weights[outcome] += weight
        if length is not None:
            lengths[outcome][length] += weight
        for name, value in zip(problem.tallies, values, strict=True):
            tallies[outcome][name][value] += weight
    details = {
        outcome: Detail(
            Distribution(lengths[outcome], name=LENGTH) if outcome in lengths else None,
            {name: Distribution(values, name=printed(name)) for name, values in tallies[outcome].items()},
        )
        for outcome in weights
    }
    return Result(weights, problem.outcomes, details, source)


def gathered(parts: Iterable[Share], outcomes: Iterable[Outcome], source: Source) -> Result:
    """The result that is made of these parts."""
    groups: dict[Outcome, list[tuple[Any, Detail]]] = defaultdict(list)
    for outcome, weight, detail in parts:
        if weight:
            groups[outcome].append((weight, detail))
    weights = {outcome: sum(weight for weight, _ in group) for outcome, group in groups.items()}
    return Result(weights, outcomes, {o: Detail.mixed(group) for o, group in groups.items()}, source)
