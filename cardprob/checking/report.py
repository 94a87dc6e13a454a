"""What every report has, and the report on a sample."""

from abc import abstractmethod
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from fractions import Fraction
from html import escape

from cardprob.display.table import Shown, Table
from cardprob.problems.problem import Outcome

MOST_ROWS = 20


@dataclass(frozen=True)
class OutcomeTest:
    """One outcome's test. `reveals` is the absolute error that its count would show 9 times in 10."""

    outcome: Outcome
    probability: Fraction
    observed: int
    tail: float
    reveals: float | None
    remark: str = ""


@dataclass(frozen=True)
class SummaryTest:
    """A test of all the outcomes together. `tail` bounds the chance of straying as far as was `found`."""

    name: str
    found: str
    tail: float
    level: float

    @property
    def is_off(self) -> bool:
        return self.tail <= self.level

    def __str__(self) -> str:
        tail = f"{self.tail:.2g}" if self.tail else "<1e-300"
        return f"{self.found}: {'off' if self.is_off else 'not off'} (tail {tail}, limit {self.level:.2g})."


class Verdict(Shown):
    """True only if the `verdict` is "consistent". It is `exact` if fractions were compared."""

    exact = False
    trials: int
    trials_needed: int

    @property
    @abstractmethod
    def off(self) -> tuple[Outcome, ...]: ...

    @property
    @abstractmethod
    def verdict(self) -> str: ...

    def __bool__(self) -> bool:
        return self.verdict == "consistent"

    def _repr_html_(self) -> str:
        return f"<pre>{escape(str(self))}</pre>"


def named(off: Sequence[Outcome], most: int = 8) -> str:
    """The first few, with their verb."""
    names = ", ".join(map(repr, off[:most])) + (", ..." if len(off) > most else "")
    return f"{names} {'is' if len(off) == 1 else 'are'}"


def shown_trials(trials: int) -> str:
    return f"{trials:,}" if trials < 10**18 else "over 1e18"


@dataclass(frozen=True, repr=False)
class Report(Verdict):
    """The verdict on counts. An outcome is `off` if its tail is at most `level`."""

    checks: tuple[OutcomeTest, ...]
    trials: int
    trials_needed: int
    alpha: float
    level: float
    summaries: tuple[SummaryTest, ...] = ()
    note: str = ""
    subject: str = "outcome"
    most_rows: int = MOST_ROWS
    untested: tuple[Outcome, ...] = ()

    def _off_checks(self) -> list[OutcomeTest]:
        return [test for test in self.checks if test.tail <= self.level]

    @property
    def off(self) -> tuple[Outcome, ...]:
        """The outcomes that are off. If there are none, "mean" or "cumulative" where that test fails."""
        outcomes = tuple(test.outcome for test in self._off_checks())
        return outcomes or tuple(test.name for test in self.summaries if test.is_off)

    @property
    def verdict(self) -> str:
        if self.off:
            return "inconsistent"
        return "consistent" if self.trials >= self.trials_needed and self.checks else "inconclusive"

    def _headline(self) -> str:
        if self.off:
            names = named(self.off, 8 if self.subject == "outcome" else 3)
            return f"inconsistent: {names} off in {self.trials:,} trials."
        needed = shown_trials(self.trials_needed)
        if not self:
            return (
                f"inconclusive: nothing is off, but {self.trials:,} trials are too few: {needed} are needed."
            )
        return f"consistent: nothing is off in {self.trials:,} trials ({needed} were needed)."

    def _row(self, test: OutcomeTest) -> tuple:
        expected = test.probability * self.trials
        side = "too many" if test.observed > expected else "too few"
        tail = Fraction(test.tail) if test.tail or not test.probability else "<1e-300"
        reveals = None if test.reveals is None else Fraction(test.reveals)
        return (
            test.outcome,
            test.probability,
            expected,
            test.observed,
            tail,
            reveals,
            side if test.tail <= self.level else "",
        )

    def _table(self) -> Table:
        return self._table_of(self.checks)

    def _table_of(self, tests: Iterable[OutcomeTest]) -> Table:
        columns = [self.subject, "probability", "expected", "observed", "tail", "could reveal", "off"]
        kinds = {"expected": "number", "observed": "number", "tail": "rough", "could reveal": "rough"}
        return Table(columns, map(self._row, tests), self._headline(), kinds)

    def _worth_showing(self) -> Sequence[OutcomeTest]:
        """All the rows if they are few. Otherwise those that are off, or nearest to it, worst first."""
        if len(self.checks) <= self.most_rows:
            return self.checks
        worst = sorted(self._off_checks() or self.checks, key=lambda test: (test.tail, -test.observed))
        return worst[: self.most_rows]

    def __repr__(self) -> str:
        return self.as_text(self._table_of(self._worth_showing()))

    def as_text(self, table: Table) -> str:
        notes = [test.remark for test in self.checks if test.remark]
        if len(table.rows) < len(self.checks):
            off = len(self._off_checks())
            counts = f"{len(table.rows)} of {len(self.checks):,} {self.subject}s, of which {off:,} are off"
            notes.insert(0, f"These are the worst {counts}. report.table() has them all.")
        if self.untested:
            notes.append(f"{named(self.untested)} not in the counts, and so not tested.")
        notes += map(str, self.summaries)
        limit = f"{self.level:.2g} (alpha = {self.alpha:g})"
        notes.append(f"An {self.subject} is off if its tail is at most {limit}.")
        notes.append("'could reveal' is the error in a probability that its count would show 9 times in 10.")
        return "\n".join([table.to_text(), "", *notes, self.note]).rstrip()
