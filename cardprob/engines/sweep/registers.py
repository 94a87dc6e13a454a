"""Registers: what the blocks so far leave of the players' goals."""

from collections.abc import Callable, Hashable, Sequence
from functools import cache

import numpy as np

from cardprob.maths.arrays import Array
from cardprob.maths.lookups import Numbering
from cardprob.patterns.goals import LOST, WON, Goal, within
from cardprob.support.job import Job

from .marks import RaceMarks

Goals = tuple[Goal, ...]
Register = tuple[Goals, Goals | None]  # the goals before the deciding card, and after it once it is placed
DEAD = -1  # the number of a register from which nobody can win


def register_tables(
    used: list[list[int]], marks: RaceMarks, verdict: Callable[[list[bool]], Hashable], job: Job
) -> tuple[list[Array], list[Hashable]]:
    """For each stage, the next register by register and by mark used there; and each last one's outcome."""
    step = _Step(marks)
    registers: list[Register] = [(marks.goals, None)]
    transitions = []
    for numbers, atoms in zip(used, _atoms_to_come(used, marks), strict=True):
        job.spend(1e-5 * len(registers) * len(numbers))
        job.afford(20_000 * len(registers) * len(numbers), "The sweep")  # each will pair with many multisets
        rows, registers = _number([step(register, mark, atoms) for register in registers for mark in numbers])
        transitions.append(rows.reshape(-1, len(numbers)))
    won = [[goal == WON for goal in decided or ()] for _, decided in registers]
    # Each verdict is wrapped, since None may be a player's name.
    merged, outcomes = _number([(verdict(players),) if any(players) else None for players in won])
    return _merge(transitions, merged), [outcome for (outcome,) in outcomes]


class _Step:
    """Moves registers on by marks, and remembers what that does to each goal."""

    def __init__(self, marks: RaceMarks) -> None:
        self.marks = marks
        self.advance, self.within = cache(marks.advance), cache(within)

    def __call__(self, register: Register, mark: int, to_come: int) -> Register | None:
        """The register after a mark, or None if the term can no longer count."""
        before, decided = register
        seen, last = self.marks.marks[mark]
        before = self.advance(before, seen)
        if WON in before or (last and decided):
            return None
        if decided:
            decided = self.advance(decided, seen)
        elif last:
            decided = tuple(self.marks.after(goal, last) for goal in before)
        before = tuple(self.within(goal, to_come) for goal in before)
        if decided:
            decided = tuple(self.within(goal, to_come) for goal in decided)
        if decided == before or all(goal == LOST for goal in decided or before):
            return None
        return before, decided


def _atoms_to_come(used: list[list[int]], marks: RaceMarks) -> list[int]:
    """For each stage, the atoms that later stages can emit."""
    to_come = [0]
    for numbers in reversed(used[1:]):
        atoms = to_come[-1]
        for before, last in (marks.marks[number] for number in numbers):
            atoms |= last | sum(1 << atom for atom, times in enumerate(before) if times)
        to_come.append(atoms)
    return to_come[::-1]


def _merge(transitions: list[Array], merged: Array) -> list[Array]:
    """Backwards, merge the registers that no later stage tells apart, and drop those that cannot win."""
    result = []
    for transition in reversed(transitions):
        rows = np.append(merged, DEAD)[transition].tolist()  # DEAD indexes the last, so it stays DEAD
        merged, kept = _number([tuple(row) if max(row) > DEAD else None for row in rows])
        result.append(np.array(kept, np.int64).reshape(-1, transition.shape[1]))
    return result[::-1]


def _number(items: Sequence[Hashable]) -> tuple[Array, list]:
    """A number for each item, DEAD for None, and the distinct items in that order."""
    numbers: Numbering[Hashable] = Numbering()
    return np.array([DEAD if item is None else numbers[item] for item in items], np.int64), list(numbers)
