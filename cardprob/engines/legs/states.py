"""The states of a trial that has been cut, apart from the draws and rolls within a leg."""

from fractions import Fraction
from typing import Any, NamedTuple

import numpy as np

from cardprob.maths.arrays import Array
from cardprob.maths.rationals import simplest
from cardprob.problems.problem import REJECTED, Outcome
from cardprob.problems.trial import outcome_of
from cardprob.program.cuts.stops import StateTemplate
from cardprob.program.interpreter import EarlyExit
from cardprob.program.library.outcomes import WithCounter
from cardprob.program.state import Way
from cardprob.support.exactness import Exact

SOME_STATES = 2000  # enough that a leg's work is in proportion to them
MANY_STATES = 5000  # in a leg from which the next ones can be foreseen


class Finish(NamedTuple):
    """How a play ends."""

    outcome: Outcome = None
    counts: type | None = None  # if the outcome holds the tally: int or float
    around: tuple[tuple[Any, ...], tuple[Any, ...]] | None = None  # the rest of a tuple that holds it
    failure: EarlyExit | None = None

    def scored(self, tally: Exact) -> Outcome:
        if self.counts is None:
            return self.outcome
        number = float(tally) if self.counts is float else tally
        return number if self.around is None else (*self.around[0], number, *self.around[1])


def finish_for(leaf: Any) -> tuple[Finish, Exact]:
    """For a leaf of a leg's outcome, with its gain."""
    if type(leaf) is EarlyExit:
        return Finish(REJECTED) if leaf.exit.way is Way.REJECT else Finish(failure=leaf), 0
    if type(leaf) is not WithCounter:
        return Finish(outcome_of(leaf)), 0
    around = None if leaf.before is None else outcome_of((leaf.before, leaf.after))
    return Finish(None, float if type(leaf.offset) is float else int, around), amount_of(leaf.offset)


def amount_of(number: Any) -> Exact:
    return simplest(Fraction(number.item() if isinstance(number, np.generic) else number))


class Growing:
    """An array that gains rows."""

    def __init__(self, *shape: int) -> None:
        self._rows, self.size = np.zeros((16, *shape), np.int32), 0

    def extend(self, rows: Any) -> int:
        """Gives the place of the first."""
        first, self.size = self.size, self.size + len(rows)
        if self.size > len(self._rows):
            self._rows = np.resize(self._rows, (2 * self.size, *self._rows.shape[1:]))
        self._rows[first : self.size] = rows
        return first

    @property
    def rows(self) -> Array:
        return self._rows[: self.size]


class Waiting:
    """The states of one template. A row ends with what the player is told, or else with a search's answer."""

    def __init__(self, template: StateTemplate, names: list[str]) -> None:
        self.template, self.names = template, names
        self.numbers: dict[bytes, int] = {}  # of the states, by row
        self.data = Growing(len(names) + (template.told or 1))
        self.legs: list[tuple[int, float]] = []  # the states of each so far, and its estimated seconds

    def work_ahead(self, states: int) -> float:
        """For a leg of so many states and two more, if they go on multiplying. Half, to be safe."""
        before, seconds = self.legs[-1] if self.legs else (0, 0)
        if before < SOME_STATES:
            return 0
        growth = states / before
        is_multiplying = growth > 1.5 and before >= MANY_STATES
        return seconds * growth * (1 + growth + growth**2 if is_multiplying else 1) / 2

    def where(self) -> str:
        """The innermost place in the user's code at which they wait."""
        positions = [
            part[1] for part in self.template.parts if part[0] == "frame" and part[1].outline.is_users
        ]
        outline, statement, _ = positions[-1]
        return f"line {(statement or outline.node).lineno}, in {outline.name}"


class Editing:
    """The states in which a pile is about to be changed or searched. A row ends with its edit."""

    def __init__(self, waiting: Waiting) -> None:
        self.waiting = waiting  # the states that come next
        self.numbers: dict[bytes, int] = {}
        self.data = Growing(len(waiting.names) + 1)


class Burning(NamedTuple):
    """A card that was dealt, and that nothing has looked at, is drawn for the sake of this state."""

    state: int
