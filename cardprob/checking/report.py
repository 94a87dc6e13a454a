"""The verdict on a sample."""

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


@dataclass(frozen=True, repr=False)
class Report(Shown):
    """True only if the `verdict` is "consistent". An outcome is `off` if its tail is at most `level`."""

    checks: tuple[OutcomeTest, ...]
    trials: int
    trials_needed: int
    alpha: float
    level: float

    @property
    def off(self) -> tuple[Outcome, ...]:
        return tuple(test.outcome for test in self.checks if test.tail <= self.level)

    @property
    def verdict(self) -> str:
        if self.off:
            return "inconsistent"
        return "consistent" if self.trials >= self.trials_needed and self.checks else "inconclusive"

    def __bool__(self) -> bool:
        return self.verdict == "consistent"

    def _headline(self) -> str:
        if self.off:
            names = ", ".join(map(repr, self.off[:8])) + (", ..." if len(self.off) > 8 else "")
            verb = "is" if len(self.off) == 1 else "are"
            return f"inconsistent: {names} {verb} off in {self.trials:,} trials."
        needed = f"{self.trials_needed:,}" if self.trials_needed < 10**18 else "over 1e18"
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
        columns = ["outcome", "probability", "expected", "observed", "tail", "could reveal", "off"]
        kinds = {"expected": "number", "observed": "number", "tail": "rough", "could reveal": "rough"}
        return Table(columns, map(self._row, tests), self._headline(), kinds)

    def _worth_showing(self) -> Sequence[OutcomeTest]:
        """All the rows if they are few. Otherwise those that are off, or nearest to it, worst first."""
        if len(self.checks) <= MOST_ROWS:
            return self.checks
        off = [test for test in self.checks if test.tail <= self.level]
        worst = sorted(off or self.checks, key=lambda test: (test.tail, -test.observed))
        return worst[:MOST_ROWS]

    def __repr__(self) -> str:
        return self.as_text(self._table_of(self._worth_showing()))

    def _repr_html_(self) -> str:
        return f"<pre>{escape(str(self))}</pre>"

    def as_text(self, table: Table) -> str:
        notes = [test.remark for test in self.checks if test.remark]
        if len(table.rows) < len(self.checks):
            counts = f"{len(table.rows)} of {len(self.checks):,} outcomes, of which {len(self.off):,} are off"
            notes.insert(0, f"These are the worst {counts}. report.table() has them all.")
        notes.append(f"An outcome is off if its tail is at most {self.level:.2g} (alpha = {self.alpha:g}).")
        notes.append("'could reveal' is the error in a probability that its count would show 9 times in 10.")
        return "\n".join([table.to_text(), "", *notes])
