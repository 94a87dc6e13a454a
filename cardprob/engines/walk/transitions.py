"""Sparse matrices of chances, which take play across several levels of a walk in one step."""

from collections.abc import Mapping
from math import lcm
from typing import NamedTuple

import numpy as np

from cardprob.maths.arrays import Array, distinct_rows, enumerated, row_keys, run_starts, wide_enough
from cardprob.problems.moves import added
from cardprob.support.exactness import Exact

from .levels import Level, later_ways, left_at
from .space import Space
from .steps import Situations


class Transitions(NamedTuple):
    """Each row has the chance `ways / scale`. The ways out of one source add up to no more than `scale`."""

    source: Array
    target: Array
    gain: Array
    ways: Array
    scale: int

    @classmethod
    def certain(cls, source: Array, target: Array, scale: int = 1) -> "Transitions":
        return cls(
            source, target, np.zeros(len(source), int), wide_enough([scale], scale).repeat(len(source)), scale
        )

    @classmethod
    def joined(cls, parts: list["Transitions"], scale: int) -> "Transitions":
        """`scale` is a multiple of each part's own."""
        columns = [(*part[:3], part.ways_over(scale)) for part in parts]
        source, target, gain, ways = map(np.concatenate, zip(*columns, strict=True))
        return cls(source, target, gain, ways, scale)

    def ways_over(self, scale: int) -> Array:
        ways = wide_enough(self.ways, scale)
        return ways if scale == self.scale else ways * (scale // self.scale)

    def take(self, rows: Array) -> "Transitions":
        return Transitions(self.source[rows], self.target[rows], self.gain[rows], self.ways[rows], self.scale)

    def reversed(self) -> "Transitions":
        return self._replace(source=self.target, target=self.source)

    def merged(self) -> "Transitions":
        """Sorted, with the rows that differ only in their ways added up."""
        if not len(self.source):
            return self
        keys = row_keys(self.source, self.target, self.gain)
        order = np.argsort(keys, kind="stable")
        firsts = run_starts(keys[order])
        return self.take(order[firsts])._replace(ways=np.add.reduceat(self.ways[order], firsts))

    def then(self, later: "Transitions", space: Space) -> "Transitions":
        """These, and then `later` from where they lead."""
        order = np.argsort(later.source, kind="stable")
        widths = np.bincount(later.source, minlength=self.target.max(initial=-1) + 1)
        space.job.afford(150 * int(widths[self.target].sum()), "Following what the player cannot see")
        first, offset = enumerated(widths[self.target])
        second = order[(np.cumsum(widths) - widths)[self.target[first]] + offset]
        scale = self.scale * later.scale
        ways = wide_enough(self.ways, scale)[first] * later.ways[second]
        gain = _summed(self.gain[first], later.gain[second], space)
        return Transitions(self.source[first], later.target[second], gain, ways, scale).merged()

    def totals(self, values: Array, sources: int) -> Array:
        """For each source, the sum of its rows' ways times their values, in Python's numbers."""
        sums = np.zeros(sources, object)
        np.add.at(sums, self.source, self.ways.astype(object) * values)
        return sums

    def means(self, worths: Mapping[int, Exact], amounts: list[Exact], sources: int) -> tuple[Array, int]:
        """For each source, the mean of its target's worth plus its gain's amount, and those means' scale."""
        unit = lcm(*(number.denominator for number in [*worths.values(), *amounts]))
        examples, which = distinct_rows(self.target, self.gain)
        pairs = zip(self.target[examples].tolist(), self.gain[examples].tolist(), strict=True)
        values = np.array([int((worths[target] + amounts[gain]) * unit) for target, gain in pairs], object)
        return self.totals(values[which], sources), self.scale * unit


def _summed(first: Array, second: Array, space: Space) -> Array:
    if not (first.any() and second.any()):
        return first + second  # the gain numbered 0 is nothing
    (examples, which), gains = distinct_rows(first, second), list(space.gains)
    pairs = zip(first[examples].tolist(), second[examples].tolist(), strict=True)
    return np.array([space.gains[added(gains[a], gains[b])] for a, b in pairs])[which]


def across(levels: list[Level], space: Space) -> tuple[Transitions, Situations]:
    """From the sources of the first level to the situations at which the walk stops, which are also given."""
    stopped, scale = left_at(levels), later_ways(levels)[0]
    stops = Situations.joined(
        level.situations.take(left) for level, left in zip(levels, stopped, strict=True)
    )
    numbers = np.split(np.arange(len(stops.state)), np.cumsum(list(map(len, stopped))))
    exits = list(map(Transitions.certain, stopped, numbers))
    steps = [Transitions(level.source, level.target, level.gain, level.ways, level.scale) for level in levels]
    # The rows on the way number about as many times a level's situations as there are starts, or stops.
    if len(levels[0].source) <= len(stops.state):
        going, parts = steps[0], [steps[0].then(exits[0], space)]
        for step, leaving in zip(steps[1:], exits[1:], strict=True):
            going = going.then(step, space)
            parts.append(going.then(leaving, space))
        return Transitions.joined(parts, scale), stops
    beyond = exits[-1]
    for step, leaving in zip(steps[:0:-1], exits[-2::-1], strict=True):
        beyond = step.then(beyond, space)
        beyond = Transitions.joined([leaving, beyond], beyond.scale)
    return steps[0].then(beyond, space), stops
