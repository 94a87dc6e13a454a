"""Telling when a `while` has no plays left, and guessing when it has no bound."""

from collections import Counter

from cardprob.maths.diagrams.diagram import Diagram
from cardprob.program.flow import holds
from cardprob.program.state import LongLoop, Stopped, now, refuse
from cardprob.program.values.dice import HiddenFace

MOST_TURNS = 20_000
FEW_TURNS = 8  # that roll dice and end some plays
LONG = 0.8  # estimated seconds
REPEATS = 3


class LoopWatch:
    def __init__(self) -> None:
        self._before, self._work = now.guard, now.store.work
        self._depth, self._rolls, self._level = len(now.guard), now.rolls, -1
        self._turns = self._rolling = self.narrowings = 0
        self._steps: Counter[int] = Counter()

    def begin_turn(self) -> None:
        self._turns += 1
        if self._turns > MOST_TURNS:
            refuse(f"a loop of over {MOST_TURNS:,} turns")
        if len(now.guard) <= self._depth:
            return
        self._depth, self.narrowings = len(now.guard), self.narrowings + 1
        # The loop's own conditions are cheap to check. The whole guard is checked only now and then.
        goes_on = holds(now.guard, self._before)
        if goes_on is False or (self.narrowings % 8 == 0 and holds(now.guard, {}) is False):
            raise Stopped
        if now.rolls > self._rolls and type(goes_on) is Diagram and not now.plan.is_patient:
            self._rolls, self._rolling = now.rolls, self._rolling + 1
            repeats = self._repeats(goes_on)
            is_long = now.store.work - self._work > LONG and HiddenFace not in now.memo  # the walk has none
            if self._rolling > FEW_TURNS and (repeats >= REPEATS or is_long):
                refuse("a loop that may have no bound", LongLoop)

    def _repeats(self, goes_on: Diagram) -> int:
        """How often a turn has added just these layers to the condition for going on."""
        layers = [layer for layer in goes_on.shape.layers() if layer.variable.level > self._level]
        self._level = goes_on.shape.variable.level
        step = hash(tuple((layer.columns.tobytes(), layer.table.tobytes()) for layer in layers))
        self._steps[step] += 1
        return self._steps[step]
