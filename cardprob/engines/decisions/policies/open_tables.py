"""The situations that arise under the best play of a game that has a last card, for its table."""

from collections import defaultdict
from collections.abc import Iterator
from functools import cache, partial
from typing import Any

import numpy as np
from flint import fmpq

from cardprob.engines.decisions.backwards import Valuation, told_in
from cardprob.engines.decisions.graph import START
from cardprob.maths.arrays import Array
from cardprob.problems.moves import CHOOSING

from .arising import Solved


def arising(values: Valuation) -> dict[int, Solved]:
    """A node for each one from which a decision can follow."""
    levels, told_of = values.levels, cache(partial(told_in, values.space))
    firsts = np.cumsum([1, *(len(level.situations.state) for level in levels)]).tolist()
    may_decide, nodes = _may_decide(values), {START: Solved(None, 0, {firsts[0]: fmpq(1)}, [], fmpq(1))}
    for depth, (ways, gained) in enumerate(_forwards(values)):
        here, after = levels[depth], levels[depth + 1]
        by_edge, scale = values.by_edge(depth + 1), values.scale * values.later[depth + 1]
        for row in np.flatnonzero(ways.astype(bool) & may_decide[depth]).tolist():
            edges = range(*np.searchsorted(after.source, [row, row + 1]))
            taken, onward = (
                [edge for edge in edges if values.best[depth + 1][edge]],
                defaultdict[int, Any](fmpq),
            )
            for edge in (edge for edge in taken if may_decide[depth + 1][after.target[edge]]):
                onward[firsts[depth + 1] + int(after.target[edge])] += fmpq(
                    int(after.ways[edge]), after.scale
                )
            told, so_far = (
                told_of(int(here.situations.state[row])),
                fmpq(gained[row], ways[row] * values.scale),
            )
            worths = [so_far + fmpq(by_edge[edge], scale) for edge in edges] if told else []
            nodes[firsts[depth] + row] = Solved(
                told, taken[0] - edges[0], onward, worths, fmpq(1), here.drawn
            )
    return nodes


def _forwards(values: Valuation) -> Iterator[tuple[Array, Array]]:
    """For each level but the last: the ways to each situation, and their sum of what has been gained."""
    ways, gained = np.ones(1, object), np.zeros(1, object)
    for level, best in zip(values.levels[:-1], values.best, strict=False):
        source, target, each = level.source[best], level.target[best], level.ways[best].astype(object)
        more = ways[source] * each, (gained[source] + ways[source] * values.amounts[level.gain[best]]) * each
        ways, gained = np.zeros((2, len(level.situations.state)), object)
        np.add.at(ways, target, more[0])
        np.add.at(gained, target, more[1])
        yield ways, gained


def _may_decide(values: Valuation) -> list[Array]:
    marks = [values.space.kind[level.situations.state] == CHOOSING for level in values.levels]
    for depth in reversed(range(1, len(marks))):
        level = values.levels[depth]
        marks[depth - 1][level.source[values.best[depth] & marks[depth][level.target]]] = True
    return marks
