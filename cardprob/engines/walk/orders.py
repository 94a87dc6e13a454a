"""Counting the orders along a walk, as a counting graph."""

from fractions import Fraction
from math import gcd, lcm
from typing import Any, NamedTuple

import numpy as np

from cardprob.engines.counting.evaluator import evaluate
from cardprob.engines.counting.graph import Graph, Layer, Tallies, merge_futures
from cardprob.engines.endings import check_total
from cardprob.maths.rationals import simplest
from cardprob.problems.moves import ENDED, Gain
from cardprob.support.job import Job

from .levels import Level, later_ways
from .space import Space

NAME = "draw-order"


class Arrived(NamedTuple):
    """Some of the play that comes to one end."""

    end: int
    drawn: int
    tallies: Gain
    weight: int


def arrivals(levels: list[Level], space: Space, job: Job) -> list[Arrived]:
    """Empties `levels`."""
    later, nothing = later_ways(levels), next(iter(space.gains))
    units, gains = in_units(list(space.gains)) if len(space.gains) > 1 else ([], [()])
    graph = _graph(levels, space, gains)
    if len(gains) > 1:
        merge_futures(graph)
    found = []
    for (end, drawn, depth), polynomial in evaluate(graph, job).items():
        for counts, ways in polynomial.items():
            tallies = tuple(simplest(n * unit) for n, unit in zip(counts, units, strict=True))
            found.append(Arrived(end, drawn, tallies or nothing, ways * later[depth]))
    check_total((arrived.weight for arrived in found), later[0], NAME)
    return found


def _graph(levels: list[Level], space: Space, gains: list[Tallies]) -> Graph:
    """Empties `levels`, so that the edges are not held twice."""
    graph: Graph = []
    levels.reverse()
    while levels:
        level = levels.pop()
        state = level.situations.state
        layer = Layer.of(level.source, level.target, level.ways, level.gain, gains)
        for node in np.flatnonzero(space.kind[state] == ENDED).tolist():
            layer.outputs[node] = int(state[node]), level.drawn, len(graph)
        graph.append(layer)
    return graph


def in_units(gains: list[Gain]) -> tuple[list[Any], list[Tallies]]:
    """Each tally's largest unit, and the gains as whole numbers of those, so that values lie close."""
    units = [
        simplest(Fraction(gcd(*(n.numerator for n in amounts)) or 1, lcm(*(n.denominator for n in amounts))))
        for amounts in zip(*gains, strict=True)
    ]
    return units, [tuple(n // unit for n, unit in zip(gain, units, strict=True)) for gain in gains]
