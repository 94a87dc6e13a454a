"""The result of solving a problem."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping
from dataclasses import replace
from fractions import Fraction
from typing import Any

from cardprob.display.cells import TableCell
from cardprob.display.numbers import printed
from cardprob.display.plots import lines
from cardprob.display.table import Table
from cardprob.display.text import briefly, exact_values
from cardprob.maths.rationals import sum_of
from cardprob.problems.problem import NONE, Outcome
from cardprob.support.errors import BadValue
from cardprob.support.exactness import FirstSpellings
from cardprob.support.files import FilePath, write_file
from cardprob.support.inputs import one_of

from .details import ANY, LENGTH, Detail, Share, Source, shared_tallies
from .distribution import Distribution, mixture
from .laws.law import Listed
from .laws.unbounded import Unbounded
from .laws.unlisted import Unlisted
from .saved.members import MemberNames, has_saved_members
from .saved.saving import dumps


class Result(Distribution):
    """The exact distribution of a problem's outcome, with the deciding card and the tallies behind it.

    Results come from `solve` and `load`. To make a distribution of your own, use `Distribution`.

    Args:
        weights: Each outcome, and a number to which its probability is proportional.
        outcomes: The outcomes that the problem declares.
        details: What is known of play, given each outcome.
        source: The problem's description, the engine, and the best play.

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
        self.details = {ANY: details.get(ANY, Detail())} if self._is_unbounded else self._own_details(details)
        self.source = source

    @property
    def _is_unbounded(self) -> bool:
        return isinstance(self.law, Unbounded)

    def _own_details(self, details: Mapping[Outcome, Detail]) -> dict[Outcome, Detail]:
        own = {self.law.own(outcome): detail for outcome, detail in details.items() if outcome in self}
        return {outcome: own.get(outcome, Detail()) for outcome in self}

    def shares(self) -> list[Share]:
        """The whole, in shares whose outcomes are laws, as `gathered_laws` takes them."""
        if self._is_unbounded:
            return [Share(self.law, 1, self.details[ANY])]
        return [Share(Listed({outcome: 1}), p, self.details[outcome]) for outcome, p in self.items()]

    @property
    def engine(self) -> str:
        """The engine that ran."""
        return self.source.engine

    @property
    def description(self) -> str:
        """The problem that this answers."""
        return self.source.description

    @property
    def choices(self) -> dict[Any, Fraction]:
        """The value of each opening option, if the game starts with a `Choose`."""
        return dict(self.source.choices)

    @property
    def policy(self) -> Any:
        """The best play, to hand to `simulate`, `play` or `solve`. It has a `table()`."""
        if self.source.policy is None:
            raise BadValue(
                "This result has no policy. That comes from solving for the best play of a trial that "
                "calls choose, or of a Game with Choose."
            )
        return self.source.policy

    def length(self, event: Any = ...) -> Distribution:
        """The distribution of the deciding card, or of the number of cards drawn.

        Args:
            event: Count only the play that ends in this outcome, set of outcomes or predicate.
        """
        length = Detail.mixed([(weight, Detail(d.length)) for weight, d in self._parts(event)]).length
        if length is None and any(detail.length is not None for detail in self.details.values()):
            raise BadValue(
                "Play that never ends has no length. Name an outcome that ends it: length(outcome)."
            )
        if length is None:
            raise BadValue("Only a Race or a Game that ends has a deciding card.")
        return length

    def tally(self, name: Any) -> Distribution:
        """The distribution, at the end of play, of the tally with this `name`."""
        parts = self._parts(...)
        names = shared_tallies([detail for _, detail in parts])
        name = MemberNames(names).own(name) if has_saved_members(names) else name
        one_of("tally", name, names)
        return mixture([(weight, detail.tallies[name]) for weight, detail in parts])

    def _parts(self, event: Any) -> list[tuple[int, Detail]]:
        if self._is_unbounded:
            if event is not ...:
                raise BadValue("Where the outcomes have no last value, the length is known only overall.")
            return [(1, self.details[ANY])]
        weights = self.law.weights if event is ... else self._possible(event)
        return [(weight, self.details[outcome]) for outcome, weight in weights.items()]

    def given(self, event: Any) -> "Result":
        if self._is_unbounded and callable(event):
            return Result(
                super().given(event).law, (), {}, Source(f"{self.description}, given an event", self.engine)
            )
        kept = self._possible(event)
        source = Source(f"{self.description}, given {' or '.join(map(printed, kept))}", self.engine)
        return Result(kept, self.law.known(), self.details, source)

    def map(self, f: Callable[[Outcome], Outcome]) -> "Result":
        if self._is_unbounded:
            return Result(super().map(f).law, (), {}, Source(f"{self.description}, mapped", self.engine))
        parts = [Share(image, weight, self.details[outcome]) for outcome, image, weight in self._images(f)]
        return gathered(parts, (), Source(f"{self.description}, mapped", self.engine))

    def _plots(self) -> dict[str, Callable[[Any, Any, bool | None], Any]]:
        return super()._plots() | {"length": self._plot_lengths}

    def _plot_lengths(self, ax: Any, label: Any, log: bool | None) -> Any:
        if self._is_unbounded:
            return self.length().plot(ax, log=log, label=label)
        winners = [outcome for outcome in self if outcome != NONE] or list(self)
        return lines.lengths(ax, {o: self.length(o).law.plotted() for o in winners}, label, log)

    def save(self, path: FilePath) -> None:
        """Write the result to the file at `path`, whole or not at all, as JSON that `load` reads."""
        write_file(path, self.saved_text() + "\n")

    def saved_text(self, with_members: bool = True) -> str:
        return dumps(self, self.details, self.source, with_members)

    def described(self, description: str) -> "Result":
        return self.sourced(replace(self.source, description=description))

    def sourced(self, source: Source) -> "Result":
        return Result(self.law, (), self.details, source)

    def _mean_lengths(self) -> dict[Outcome, Fraction]:
        """Each outcome's mean deciding card, unless play always takes the same number of cards."""
        lengths = {o: detail.length for o, detail in self.details.items() if detail.length is not None}
        listed = not any(isinstance(length.law, Unlisted) for length in lengths.values())
        if listed and len({n for length in lengths.values() for n in length}) < 2:
            return {}
        return {outcome: length.mean() for outcome, length in lengths.items() if outcome != NONE}

    def _title(self) -> str:
        return self.description

    def _table(self) -> Table:
        if self._is_unbounded:
            table = super()._table()
            table.title = f"{self.description}. {table.title}".rstrip(" .") + "."
            return table
        columns, kinds = ["outcome", "probability", "1 in N"], {"1 in N": "one-in"}
        rows: list[list[Any]] = [[outcome, p, p] for outcome, p in self.items()]
        if means := self._mean_lengths():
            columns.append(f"mean {LENGTH}")
            kinds[columns[-1]] = "number"
            rows = [[*row, means.get(row[0])] for row in rows]
        return Table(columns, rows, title=self.description, kinds=kinds)

    def _choice_tables(self) -> list[Table]:
        if not self.choices:
            return []
        return [Table(["opening option", "value"], self.choices.items(), kinds={"value": "number"})]

    def as_text(self, table: Table) -> str:
        tables = [shown.to_text() for shown in [table, *self._choice_tables()]]
        return "\n\n".join([*tables, exact_values(self.law.rows()[0])])

    def _repr_html_(self) -> str:
        exact = Table(
            ["outcome", "probability"],
            [(o, TableCell(briefly(p), True)) for o, p in self.law.rows()[0].items()],
            kinds={"probability": "fraction"},
        )
        details = f"<details><summary>Exact fractions</summary>{exact.to_html()}</details>"
        return "\n".join([*(t.to_html() for t in [self._table(), *self._choice_tables()]), details])


def gathered(parts: Iterable[Share], outcomes: Iterable[Outcome], source: Source) -> Result:
    """The result that is made of these parts."""
    groups: dict[Outcome, list[tuple[Any, Detail]]] = defaultdict(list)
    outcomes = list(outcomes)
    spellings = FirstSpellings(outcomes)
    for outcome, weight, detail in parts:
        if weight:
            groups[spellings[outcome]].append((weight, detail))
    weights = {outcome: sum_of([weight for weight, _ in group]) for outcome, group in groups.items()}
    return Result(weights, outcomes, {o: Detail.mixed(group) for o, group in groups.items()}, source)


def gathered_laws(shares: list[Share], outcomes: Iterable[Outcome], source: Source) -> Result:
    """As `gathered`, where each share has a law of outcomes in place of one outcome."""
    if any(isinstance(law, Unbounded) for law, _, _ in shares):
        overall = Detail.mixed([(weight, detail) for _, weight, detail in shares if weight])
        return Result(
            Unbounded([(weight, law) for law, weight, _ in shares], outcomes), (), {ANY: overall}, source
        )
    parts = []
    for law, weight, detail in shares:
        # Details are known for the share as a whole, and so hold for an outcome only if it is the only one.
        parts += [
            Share(outcome, weight * p, detail if len(law) == 1 else Detail()) for outcome, p in law.items()
        ]
    return gathered(parts, outcomes, source)
