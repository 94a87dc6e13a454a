"""A walk that goes on from each situation only once, and so ends even if play can come back round."""

from collections import Counter
from collections.abc import Iterator
from itertools import pairwise

import numpy as np

from cardprob.engines.walk.levels import Level, left_at
from cardprob.engines.walk.space import Space
from cardprob.engines.walk.steps import Situations
from cardprob.maths.arrays import Array, enumerated, uniques
from cardprob.maths.lookups import Numbering

from .endless import Endless


def numbered(situations: Situations, numbers: Numbering[bytes]) -> Array:
    """A row's key has a byte for each count if they all fit one, whatever the type of the array."""
    found = np.empty(len(situations.state), int)
    is_small = (situations.left <= 127).all(axis=1)
    for rows, kind in (is_small, np.uint8), (~is_small, np.int64):
        state, left = (
            situations.state[rows, None].astype(np.int32),
            situations.left[rows].astype(kind, order="C"),
        )
        keys = np.hstack([state.view(np.uint8), left.view(np.uint8)])
        found[rows] = list(map(numbers.__getitem__, keys.view(f"V{keys.shape[1]}").ravel().tolist()))
    return found


class Network:
    """A guide for the walk. It numbers the situations across all levels."""

    def __init__(self, space: Space) -> None:
        self.space = space
        self._numbers: Numbering[bytes] = Numbering()
        self.by_level: list[Array] = []

    def first_visits(self, levels: list[Level]) -> Array:
        if len(levels) == 1:  # the walk has started again
            self._numbers, self.by_level = Numbering(), []
        known = len(self._numbers)
        self.by_level.append(numbered(levels[-1].situations, self._numbers))
        return np.flatnonzero(self.by_level[-1] >= known)

    def has_repeats(self, levels: list[Level]) -> bool:
        """Without any, the levels are those of an ordinary walk."""
        goes_on = np.zeros(len(self._numbers), bool)
        for _, sources, _ in self._edges(levels):
            goes_on[sources] = True
        return any(
            goes_on[here[left]].any() for here, left in zip(self.by_level, left_at(levels), strict=True)
        )

    def _edges(self, levels: list[Level]) -> Iterator[tuple[Level, Array, Array]]:
        for level, (before, here) in zip(levels[1:], pairwise(self.by_level), strict=True):
            yield level, before[level.source], here[level.target]

    def has_cycle(self, levels: list[Level]) -> bool:
        """Edges that nothing leads to are peeled off. Any that are left lie on a cycle, or after one."""
        edges = [ends for _, *ends in self._edges(levels)]
        sources, targets = map(np.concatenate, zip(*edges, strict=True))
        order = np.argsort(sources, kind="stable")
        targets, widths = targets[order], np.bincount(sources, minlength=len(self._numbers))
        firsts, entering = np.cumsum(widths) - widths, np.bincount(targets, minlength=len(widths))
        free = np.flatnonzero(entering == 0)
        while len(free):
            owner, offset = enumerated(widths[free])
            reached = targets[firsts[free][owner] + offset]
            np.subtract.at(entering, reached, 1)
            free = uniques(reached[entering[reached] == 0])
        return bool(entering.any())

    def situations(self, levels: list[Level]) -> Situations:
        """In the order of their numbers."""
        _, firsts = np.unique(np.concatenate(self.by_level), return_index=True)
        return Situations.joined(level.situations for level in levels).take(firsts)

    def chain(self, levels: list[Level]) -> Endless:
        moves = [Counter[tuple[int, int]]() for _ in self._numbers]
        for level, *ends in self._edges(levels):
            columns = (column.tolist() for column in (*ends, level.ways, level.gain))
            for source, target, ways, gain in zip(*columns, strict=True):
                moves[source][target, gain] += ways
        return Endless(self.space, self.situations(levels).state.tolist(), moves)
