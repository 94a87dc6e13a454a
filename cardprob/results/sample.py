"""Counts of outcomes, from a simulation or a log."""

from collections.abc import Iterable, Mapping
from fractions import Fraction

from cardprob.display.table import Shown, Table
from cardprob.problems.problem import Outcome

from .outcomes import ByOutcome


class Sample(Shown, ByOutcome[int]):
    """An immutable mapping from each outcome seen to its count. `trials` is their sum.

    Args:
        counts: How often each outcome came.
        outcomes: The order in which to show outcomes. Those listed count as 0 if they never came.
        seed: The seed that repeats the simulation, if there is one.

    >>> sample = Sample({"heads": 6, "tails": 4}, outcomes=["edge"])
    >>> sample.trials, sample["edge"]
    (10, 0)
    """

    zero = 0

    def __init__(
        self, counts: Mapping[Outcome, int], outcomes: Iterable[Outcome] = (), seed: int | None = None
    ) -> None:
        super().__init__({outcome: n for outcome, n in counts.items() if n}, outcomes)
        self.trials = sum(self.values())
        self.seed = seed

    def _table(self) -> Table:
        rows = [(outcome, n, Fraction(n, self.trials)) for outcome, n in self.items()]
        title = f"{self.trials:,} trials" + ("" if self.seed is None else f", seed {self.seed}")
        return Table(["outcome", "count", "share"], rows, title)
