"""Estimated probabilities, kept apart from exact ones so that neither passes for the other."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from fractions import Fraction

from cardprob.display.table import Shown, Table
from cardprob.problems.problem import Outcome

from .outcomes import ByOutcome


@dataclass(frozen=True)
class Estimate:
    """An unbiased `value`, and its standard `error` (one sigma)."""

    value: float
    error: float


class Estimates(Shown, ByOutcome[Estimate]):
    zero = Estimate(0.0, 0.0)

    def __init__(
        self, found: Mapping[Outcome, Estimate], outcomes: Iterable[Outcome], trials: int, seed: int
    ) -> None:
        super().__init__(found, outcomes)
        self.trials, self.seed = trials, seed

    def _table(self) -> Table:
        rows = [(outcome, Fraction(e.value), Fraction(e.error)) for outcome, e in self.items()]
        title = f"Estimated from {self.trials:,} trials, seed {self.seed}"
        return Table(["outcome", "estimate", "error"], rows, title, {"estimate": "decimal", "error": "rough"})
