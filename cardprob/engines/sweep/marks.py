"""Marks: what a set of blocks has emitted. Each has a number, and 0 is the empty mark."""

from functools import cache
from typing import Protocol

from cardprob.patterns.goals import WON, Goal, after, needs

Mark = tuple[tuple[int, ...], int]  # how often each atom was emitted before, and the deciding card's atoms


class Marks(Protocol):
    """Each method gives a mark's number, or None for a term that can never count."""

    def emit(self, atoms: int) -> int | None: ...
    def decide(self, atoms: int) -> int | None: ...
    def combine(self, first: int, second: int) -> int | None: ...


class RaceMarks:
    def __init__(self, goals: tuple[Goal, ...], atoms: int) -> None:
        self.goals = goals
        wanted = set().union(*map(needs, goals))
        self.enough = [
            max((need.times for need in wanted if need.atom == a), default=0) for a in range(atoms)
        ]
        self.marks: list[Mark] = []
        self.after = cache(after)
        self._number = cache(self._admit)
        self._number(((0,) * atoms, 0))

    def _admit(self, mark: Mark) -> int | None:
        if WON in self.advance(self.goals, mark[0]):
            return None
        self.marks.append(mark)
        return len(self.marks) - 1

    def advance(self, goals: tuple[Goal, ...], before: tuple[int, ...]) -> tuple[Goal, ...]:
        for times in range(max(before, default=0)):
            atoms = sum(1 << atom for atom, n in enumerate(before) if n > times)
            goals = tuple(self.after(goal, atoms) for goal in goals)
        return goals

    def emit(self, atoms: int) -> int | None:
        return self._number((tuple(min(atoms >> atom & 1, n) for atom, n in enumerate(self.enough)), 0))

    def decide(self, atoms: int) -> int | None:
        return self._number((self.marks[0][0], atoms)) if atoms else None

    def combine(self, first: int, second: int) -> int | None:
        if not (first and second):
            return first or second
        (before, last), (more, other) = self.marks[first], self.marks[second]
        if last and other:
            return None
        return self._number((tuple(map(min, map(int.__add__, before, more), self.enough)), last or other))


class CountMarks:
    """For counting occurrences: a mark is the number of moves that emit, and no card decides."""

    def emit(self, atoms: int) -> int | None:
        return int(atoms != 0)

    def decide(self, atoms: int) -> int | None:
        return None

    def combine(self, first: int, second: int) -> int | None:
        return first + second
