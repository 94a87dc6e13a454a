"""Optimal play over a walk: values backwards from the last card, then only the best options forwards."""

from bisect import bisect_left
from collections.abc import Collection
from fractions import Fraction
from math import lcm
from operator import attrgetter
from random import Random

import numpy as np

from cardprob.maths.arrays import Array, run_starts
from cardprob.problems.moves import ENDED
from cardprob.support.exactness import Exact, exact_numbers

from .levels import Level, later_ways
from .states import GameSpace


def worths_of(ends: Collection[int], space: GameSpace) -> dict[int, Exact]:
    outcomes = [space.ending(end)[0] for end in ends]
    return dict(
        zip(ends, exact_numbers("Under Choose, which maximises its mean, an outcome", outcomes), strict=True)
    )


class Valuation:
    """The value of every situation of a walk under the best play, as integers over one scale a level."""

    def __init__(self, levels: list[Level], space: GameSpace) -> None:
        self.levels, self.later, job = levels, later_ways(levels), space.job
        ends = {
            s
            for level in levels
            for s in np.unique(level.situations.state).tolist()
            if space.kind[s] == ENDED
        }
        worths = worths_of(ends, space)
        self.scale = lcm(*(value.denominator for value in worths.values()))
        scaled = np.zeros(len(space.states), object)
        scaled[list(worths)] = [int(value * self.scale) for value in worths.values()]
        self.values = [
            scaled[level.situations.state] * later for level, later in zip(levels, self.later, strict=True)
        ]
        self.best = [np.ones(len(level.source), bool) for level in levels]
        value_bytes = self.later[0].bit_length() // 7 + 60
        for depth in reversed(range(1, len(levels))):
            job.report("Choosing", len(levels) - depth, len(levels))
            job.afford(len(levels[depth].source) * value_bytes, "Valuing the choices")
            self._back_up(depth)
        self._by_drawn: dict[int, dict[tuple[int, bytes], int]] = {}

    def _back_up(self, depth: int) -> None:
        level = self.levels[depth]
        firsts = run_starts(level.source)
        terms, above = self.values[depth][level.target] * level.ways, self.values[depth - 1]
        if level.drawn > self.levels[depth - 1].drawn:
            above[level.source[firsts]] = np.add.reduceat(terms, firsts)
            return
        above[level.source[firsts]] = np.maximum.reduceat(terms, firsts)
        tied = np.flatnonzero(terms == above[level.source])
        self.best[depth][:] = False
        self.best[depth][tied[run_starts(level.source[tied])]] = True  # the first listed

    def ties_matter(self) -> bool:
        """Do some options of equal value have different distributions?

        Each distribution is known by its mean under random 256-bit worths of the ends, a set for each level.
        """
        random, marks = Random(0), np.zeros(0, object)
        for depth in reversed(range(len(self.levels))):
            level, below = self.levels[depth], marks
            states, which = np.unique(level.situations.state, return_inverse=True)
            worths = np.array([random.getrandbits(256) for _ in states], object)
            marks = worths[which] * self.later[depth]
            if depth + 1 < len(self.levels):
                after, best = self.levels[depth + 1], self.best[depth + 1]
                terms, firsts = below[after.target] * after.ways, run_starts(after.source)
                marks[after.source[firsts]] = np.add.reduceat(terms * best, firsts)
                tied = self.values[depth + 1][after.target] == self.values[depth][after.source]
                if after.drawn == level.drawn and (terms != marks[after.source])[tied].any():
                    return True
        return False

    def at(self, state: int, left: Array, drawn: int) -> Fraction | None:
        if drawn not in self._by_drawn:
            self._by_drawn[drawn] = {
                (s, cards.tobytes()): value
                for level, values in zip(self.levels, self.values, strict=True)
                if level.drawn == drawn
                for s, cards, value in zip(
                    level.situations.state.tolist(), level.situations.left, values, strict=True
                )
            }
        value = self._by_drawn[drawn].get((state, left.tobytes()))
        if value is None:
            return None
        depth = bisect_left(self.levels, drawn, key=attrgetter("drawn"))
        return Fraction(value, self.scale * self.later[depth])

    def followed(self) -> list[Level]:
        """The walk with only the best options, and the situations that they reach."""
        kept, number = [], np.zeros(1, np.int64)
        for level, best in zip(self.levels, self.best, strict=True):
            edges = np.flatnonzero(best & (number[level.source] >= 0))
            if not len(edges):
                break
            reached, target = np.unique(level.target[edges], return_inverse=True)
            source, situations = number[level.source[edges]], level.situations.take(reached)
            kept.append(
                Level(
                    source, target, level.ways[edges], level.gain[edges], situations, level.drawn, level.scale
                )
            )
            number = np.full(len(level.situations.state), -1)
            number[reached] = np.arange(len(reached))
        return kept
