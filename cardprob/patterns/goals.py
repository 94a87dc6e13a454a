"""Goals: what a player still needs, as an and/or formula over atoms.

An atom is a set of words, and is seen when any of them ends. A goal shrinks as atoms are seen, so two
histories that leave the same needs become one state without further work.
"""

from collections.abc import Iterable
from typing import NamedTuple

from .pattern import AllOf, AnyOf, Pattern, Seq, Times, Word

Atom = tuple[Word, ...]


class Seen(NamedTuple):
    """The goal of seeing an atom so many more times."""

    atom: int
    times: int


class Join(NamedTuple):
    every: bool  # all of the parts, or any one
    parts: frozenset["Seen | Join"]


Goal = Seen | Join
WON = Join(True, frozenset())  # all of nothing
LOST = Join(False, frozenset())  # any of nothing


def join(every: bool, goals: Iterable[Goal]) -> Goal:
    """All of the goals, or any one, flattened and simplified so that equal needs compare equal."""
    settled = LOST if every else WON
    parts: set[Goal] = set()
    for goal in goals:
        if goal == settled:
            return settled
        if isinstance(goal, Join) and goal.every == every:
            parts |= goal.parts
        else:
            parts.add(goal)
    return parts.pop() if len(parts) == 1 else Join(every, frozenset(parts))


def goals_of(patterns: Iterable[Pattern]) -> tuple[list[Atom], tuple[Goal, ...]]:
    """The atoms of the patterns, and a goal for each. Words that are or-ed together share an atom."""
    atoms: dict[Atom, int] = {}

    def seen(words: Iterable[Word], times: int = 1) -> Goal:
        atom = tuple(dict.fromkeys(words))
        return Seen(atoms.setdefault(atom, len(atoms)), times) if atom else LOST

    def goal(pattern: Pattern) -> Goal:
        match pattern:
            case AllOf(parts):
                return join(True, map(goal, parts))
            case AnyOf(parts):
                words = seen(part.positions for part in parts if isinstance(part, Seq))
                return join(False, [words, *(goal(part) for part in parts if not isinstance(part, Seq))])
            case Times(part, n):
                return seen(part.words(), n)
        return seen(pattern.words())

    goals = tuple(map(goal, patterns))
    return list(atoms), goals


def after(goal: Goal, emitted: int) -> Goal:
    """What is left of the goal once a card emits these atoms, given as a bit mask."""
    if isinstance(goal, Join):
        return join(goal.every, (after(part, emitted) for part in goal.parts))
    if not (emitted >> goal.atom) & 1:
        return goal
    return WON if goal.times == 1 else Seen(goal.atom, goal.times - 1)


def within(goal: Goal, possible: int) -> Goal:
    """The goal if only these atoms can still be seen."""
    if isinstance(goal, Join):
        return join(goal.every, (within(part, possible) for part in goal.parts))
    return goal if (possible >> goal.atom) & 1 else LOST


def needs(goal: Goal) -> set[Seen]:
    """The leaves of the goal's formula."""
    return {goal} if isinstance(goal, Seen) else set().union(*map(needs, goal.parts))
