"""Marks: what a set of blocks has emitted. Each has a number, and 0 is the empty mark."""

from functools import cache
from operator import add
from typing import Protocol

from cardprob.patterns.goals import WON, Goal, after, needs

Mark = tuple[tuple[int, ...], int]  # how often each atom was emitted before, and the deciding card's atoms


class Marks(Protocol):
    """Each method gives a mark's number, or None for a term that can never count."""

    def emit(self, atoms: int) -> int | None: ...
    def decide(self, atoms: int) -> int | None: ...
    def combine(self, first: int, second: int) -> int | None: ...


class RaceMarks:
    """Numbers marks as they are met. An atom is counted only up to `enough`, the most that a goal needs."""

    def __init__(self, goals: tuple[Goal, ...], atoms: int) -> None:
        self.goals = goals
        wanted = set().union(*map(needs, goals))
        self.enough = [0] * atoms
        for need in wanted:
            self.enough[need.atom] = max(self.enough[need.atom], need.times)
        self._no_atoms = (0,) * atoms
        self.marks: list[Mark] = []
        self.after = cache(after)
        self._number = cache(self._admit)
        self._number((self._no_atoms, 0))  # the empty mark comes first, to be number 0

    def _admit(self, mark: Mark) -> int | None:
        """Number a new mark, unless somebody has won before its deciding card."""
        if WON in self.advance(self.goals, mark[0]):
            return None
        self.marks.append(mark)
        return len(self.marks) - 1

    def advance(self, goals: tuple[Goal, ...], before: tuple[int, ...]) -> tuple[Goal, ...]:
        """What is left of the goals once each atom has been emitted so many times."""
        for times in range(max(before, default=0)):
            atoms = sum(1 << atom for atom, n in enumerate(before) if n > times)
            goals = tuple(self.after(goal, atoms) for goal in goals)
        return goals

    def emit(self, atoms: int) -> int | None:
        before = tuple(min((atoms >> atom) & 1, most) for atom, most in enumerate(self.enough))
        return self._number((before, 0))

    def decide(self, atoms: int) -> int | None:
        return self._number((self._no_atoms, atoms)) if atoms else None

    def combine(self, first: int, second: int) -> int | None:
        if not (first and second):
            return first or second
        (before, last), (more, other) = self.marks[first], self.marks[second]
        if last and other:  # only one card decides
            return None
        totals = map(add, before, more)
        capped = tuple(map(min, totals, self.enough))
        return self._number((capped, last or other))


class CountMarks:
    """For counting occurrences: a mark is the number of moves that emit, and no card decides."""

    def emit(self, atoms: int) -> int | None:
        return 1 if atoms else 0

    def decide(self, atoms: int) -> int | None:
        return None

    def combine(self, first: int, second: int) -> int | None:
        return first + second
