"""Telling when a loop has no plays left, when it should be cut, and cutting it."""

import ast
from collections import Counter
from typing import Any

from cardprob.maths.diagrams.diagram import Diagram, leaves_of
from cardprob.program.flow import holds, obstacle_to
from cardprob.program.state import Stopped, Uncuttable, cut_to_save_work, now, refuse, running_loops
from cardprob.program.values.base import is_plain
from cardprob.program.values.dice import HiddenFace
from cardprob.support.errors import OverBudget

MOST_TURNS = 20_000
FEW_TURNS = 8  # that roll dice and end some plays
IDLE_TURNS = 1000  # that draw nothing, between two cuts
LONG, TOO_LONG = 0.8, 4.0  # estimated seconds
REPEATS = 3


class LoopWatch:
    """One run of a loop."""

    def __init__(self, node: Any, items: Any = None) -> None:
        """`items` are those of a `for`."""
        self.node, self._turns_in_all = node, len(items[: 2**60]) if type(items) is range else 0
        items = getattr(items, "sequence", items)
        self.counts_turns = items is None or any(type(leaf) is range for leaf in leaves_of(items))
        self._may_be_a_scan = bool(now.plan.crowded) and not is_plain(items)
        self.written = getattr(node, "written", node)  # the loop as the user wrote it
        self._before, self._depth, self._level = now.guard, len(now.guard), -1
        self._rolls, self._draws, self._first_draws = now.rolls, now.draws, now.draws
        self._first_work = self._work = now.store.work
        self._turns = self._drawing = self._rolling = self.narrowings = 0
        self._steps: Counter[int] = Counter()
        self._obstacle: Uncuttable | None = None
        self.is_a_scan = (
            False  # of a hand in the placeholders' order, which a cut between two turns would lose
        )

    def __enter__(self) -> "LoopWatch":
        self._running = now.activation.loops
        self._running.append(self)
        return self

    def __exit__(self, kind: Any, error: Any, trace: Any) -> None:
        if isinstance(error, OverBudget) and not now.outgrown:
            now.outgrown = running_loops()
        self._running.remove(self)

    def begin(self) -> None:
        """Before a scan, a cut would part a copy of a hand from the hand."""
        if now.draws and not self._may_be_a_scan and self.written in now.plan.cut_every:
            self._cut()

    def begin_turn(self) -> None:
        """Of a `while`, once its test has let some plays through."""
        if self._turns >= MOST_TURNS:
            self._may_be_endless()
            refuse(f"a loop of over {MOST_TURNS:,} turns")
        if len(now.guard) <= self._depth:
            return
        self._depth, self.narrowings = len(now.guard), self.narrowings + 1
        # The loop's own conditions are cheap to check. The whole guard is checked only now and then.
        goes_on = holds(now.guard, self._before)
        if goes_on is False or (self.narrowings % 8 == 0 and holds(now.guard, {}) is False):
            raise Stopped
        if now.rolls > self._rolls and type(goes_on) is Diagram and not now.plan.unrolls_loops:
            self._rolls, self._rolling = now.rolls, self._rolling + 1
            repeats = self._repeats(goes_on)
            # A cut has no hidden faces.
            is_long = now.store.work - self._first_work > LONG and HiddenFace not in now.memo
            if self._rolling > FEW_TURNS and (repeats >= REPEATS or is_long):
                self._may_be_endless()

    def _repeats(self, goes_on: Diagram) -> int:
        """How often a turn has added just these layers to the condition for going on."""
        layers = [layer for layer in goes_on.shape.layers() if layer.variable.level > self._level]
        self._level = goes_on.shape.variable.level
        step = hash(tuple((layer.columns.tobytes(), layer.table.tobytes()) for layer in layers))
        self._steps[step] += 1
        return self._steps[step]

    def _may_be_endless(self) -> None:
        if self._obstacle:
            raise self._obstacle
        now.plan.seems_endless = True
        self.cut_from_now_on(1)

    def end_turn(self) -> None:
        self._turns, self._drawing = self._turns + 1, self._drawing + (now.draws > self._draws)
        self._draws = now.draws
        every = 1 if now.plan.cuts_every_loop else now.plan.cut_every.get(self.written)
        if every and (self._drawing >= every or (type(self.node) is ast.While and self._turns >= IDLE_TURNS)):
            self._cut()
        self._work = now.store.work

    def will_take_long(self) -> bool:
        """If the turns to come cost as much as this one has so far. A cut would lose any hidden faces."""
        cost = now.store.work - self._work
        to_come = (
            self._turns_in_all - self._turns - 1 if self._turns_in_all else FEW_TURNS * bool(self._rolling)
        )
        is_typical = cost > (LONG / 50 if self._turns > 1 else LONG / 2)
        return is_typical and cost * to_come > TOO_LONG and HiddenFace not in now.memo

    def _cut(self) -> None:
        """Where it cannot be cut it goes on, since it may well end."""
        if not (self._obstacle or self.is_a_scan):
            now.activation.statement = self.node
            self._obstacle = obstacle_to(now.host.cut)

    def cut_from_now_on(self, every: int | None = None) -> None:
        """Start again, unless that would not help. By default a leg gets a sixteenth of the turns so far."""
        plan = now.plan
        if self.is_a_scan or (self._may_be_a_scan and now.draws == self._first_draws):
            return  # each new leg would have to lay the hand out again
        if not (plan.unrolls_loops or self.written in plan.cut_every) and (every or now.draws):
            plan.cut_every[self.written] = every or max(1, self._drawing // 16)
            cut_to_save_work()
