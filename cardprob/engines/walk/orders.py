"""Counting the orders along a game's walk, as a counting graph."""

from fractions import Fraction
from math import gcd, lcm
from typing import Any

import numpy as np

from cardprob.engines.counting.evaluator import evaluate
from cardprob.engines.counting.graph import Graph, Layer, Tallies, merge_futures
from cardprob.engines.endings import Ending, check_total
from cardprob.problems.moves import ENDED, Gain
from cardprob.support.job import Job

from .levels import Level
from .states import StateSpace

NAME = "draw-order"


def endings(levels: list[Level], space: StateSpace, job: Job) -> list[Ending]:
    later = later_draws(space, levels[-1].drawn)
    units, gains = in_units(list(space.gains))
    graph = _graph(levels, space, gains)
    if len(gains) > 1:
        merge_futures(graph)
    found = []
    for (end, drawn, _), polynomial in evaluate(graph, job).items():
        for counts, ways in polynomial.items():
            tallies = tuple(_simplest(n * unit) for n, unit in zip(counts, units, strict=True))
            outcome, tallies = space.ending(end, tallies)
            found.append(Ending(outcome, drawn, ways * later[drawn], tallies))
    check_total((ending.weight for ending in found), later[0], NAME)
    return found


def _graph(levels: list[Level], space: StateSpace, gains: list[Tallies]) -> Graph:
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


def later_draws(space: StateSpace, longest: int) -> list[int]:
    """For each number of cards drawn, the ways to go on drawing to the longest game's end."""
    cards, ways = sum(space.counts), [1]
    for drawn in reversed(range(longest)):
        ways.append(ways[-1] * (cards if space.game.replace else cards - drawn))
    return ways[::-1]


def in_units(gains: list[Gain]) -> tuple[list[Any], list[Tallies]]:
    """Each tally's largest unit, and the gains as whole numbers of those, so that values lie close."""
    units = [
        _simplest(Fraction(gcd(*(n.numerator for n in amounts)) or 1, lcm(*(n.denominator for n in amounts))))
        for amounts in zip(*gains, strict=True)
    ]
    return units, [tuple(n // unit for n, unit in zip(gain, units, strict=True)) for gain in gains]


def _simplest(number: int | Fraction) -> int | Fraction:
    return number.numerator if number.denominator == 1 else number
