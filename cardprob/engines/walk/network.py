"""A walk that goes on from each situation only once, and so ends even if play can come back round."""

from collections import defaultdict
from collections.abc import Iterator
from fractions import Fraction
from itertools import pairwise

import numpy as np

from cardprob.maths.arrays import Array
from cardprob.maths.lookups import Numbering
from cardprob.maths.search import has_cycle
from cardprob.maths.tallied import TalliedChain
from cardprob.problems.moves import ENDED

from .levels import Level
from .space import Space


class Network:
    """A guide for the walk. It numbers the situations across all levels."""

    def __init__(self, space: Space) -> None:
        self.space = space
        self._numbers: Numbering[bytes] = Numbering()
        self._by_level: list[Array] = []
        self.has_repeats = False  # without any, the levels are those of an ordinary walk

    def first_visits(self, levels: list[Level]) -> Array:
        if len(levels) == 1:  # the walk has started again
            self._numbers, self._by_level, self.has_repeats = Numbering(), [], False
        state, left = levels[-1].situations
        rows = np.column_stack([state, left]).astype(np.int64, order="C")
        known = len(self._numbers)
        numbers = np.array([self._numbers[row] for row in rows.view(f"V{rows[0].nbytes}").ravel().tolist()])
        self._by_level.append(numbers)
        self.has_repeats |= bool((self.space.kind[state[numbers < known]] != ENDED).any())
        return np.flatnonzero(numbers >= known)

    def _edges(self, levels: list[Level]) -> Iterator[tuple[Level, Array, Array]]:
        for level, (before, here) in zip(levels[1:], pairwise(self._by_level), strict=True):
            yield level, before[level.source], here[level.target]

    def has_cycle(self, levels: list[Level]) -> bool:
        successors = defaultdict(set)
        for _, sources, targets in self._edges(levels):
            for source, target in zip(sources.tolist(), targets.tolist(), strict=True):
                successors[source].add(target)
        return has_cycle(successors)

    def chain(self, levels: list[Level]) -> tuple[TalliedChain, list[int]]:
        """A chain on the situations, which adds up the space's first tally, and the state of each."""
        amounts, states = [gain[0] for gain in self.space.gains], np.zeros(len(self._numbers), int)
        for level, numbers in zip(levels, self._by_level, strict=True):
            states[numbers] = level.situations.state
        chances: list[dict[tuple[int, int], Fraction]] = [defaultdict(Fraction) for _ in states]
        for level, *ends in self._edges(levels):
            columns = (column.tolist() for column in (*ends, level.ways, level.gain))
            for source, target, ways, gain in zip(*columns, strict=True):
                chances[source][target, gain] += Fraction(ways, level.scale)
        moves = ([(target, p, amounts[gain]) for (target, gain), p in leaving.items()] for leaving in chances)
        return TalliedChain(moves), states.tolist()
