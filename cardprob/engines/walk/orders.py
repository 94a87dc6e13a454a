"""Counting the orders along a walk, as a counting graph."""

from collections import Counter, defaultdict
from collections.abc import Hashable, Iterator
from fractions import Fraction
from math import gcd, lcm
from typing import Any, NamedTuple

import numpy as np

from cardprob.engines.counting.evaluator import evaluate
from cardprob.engines.counting.graph import Graph, Layer, Tallies
from cardprob.engines.counting.merging import Draft, Wiring, merged
from cardprob.engines.endings import check_total
from cardprob.maths.rationals import simplest
from cardprob.problems.moves import ENDED, Gain, added
from cardprob.support.job import Job

from .levels import Level, later_ways, left_at
from .space import Space
from .steps import Situations
from .tail_sums import finished
from .tails import Tails

NAME = "draw-order"


class Arrived(NamedTuple):
    """Some of the play that comes to one end."""

    end: int
    drawn: int
    tallies: Gain
    weight: int


def arrivals(levels: list[Level], space: Space, tails: Tails | None = None) -> list[Arrived]:
    """Empties `levels`. Where the walk stopped short of an end, the `tails` finish it."""
    later, nothing = later_ways(levels), next(iter(space.gains))
    stops = [
        (level.drawn, level.situations.take(left))
        for level, left in zip(levels, left_at(levels), strict=True)
    ]
    units, gains = in_units(list(space.gains)) if len(space.gains) > 1 else ([], [()])
    graph = _graph(levels, gains, space.job)
    found = []
    unfinished: dict[tuple[int, Gain], list[tuple[int, int]]] = defaultdict(list)
    for (depth, stop), polynomial in evaluate(graph, space.job).items():
        drawn, state = stops[depth][0], int(stops[depth][1].state[stop])
        for counts, ways in polynomial.items():
            tallies = tuple([simplest(n * unit) for n, unit in zip(counts, units, strict=True)]) or nothing
            if space.kind[state] == ENDED:
                found.append(Arrived(state, drawn, tallies, ways * later[depth]))
            else:
                unfinished[depth, tallies].append((stop, ways))
    scale = 1
    if tails and unfinished:
        in_tails, scale = _in_tails(unfinished, stops, later, tails)
        found = [arrived._replace(weight=arrived.weight * scale) for arrived in found] + in_tails
    check_total((arrived.weight for arrived in found), later[0] * scale, NAME)
    return found


def _in_tails(
    unfinished: dict[tuple[int, Gain], list[tuple[int, int]]],
    stops: list[tuple[int, Situations]],
    later: list[int],
    tails: Tails,
) -> tuple[list[Arrived], int]:
    """`unfinished` has the weight at each stop, by its depth and its tallies. Also gives a further scale."""
    parts, weights, before = [], [], []
    for (depth, tallies), weighted in unfinished.items():
        parts.append(stops[depth][1].take(np.array([stop for stop, _ in weighted])))
        weights += [weight for _, weight in weighted]
        before.append((stops[depth][0], tallies, later[depth]))
    tags = np.repeat(range(len(parts)), [len(part.state) for part in parts])
    total, scale = finished(tails, Situations.joined(parts), np.array(weights, object), tags)
    arriving: Counter[tuple[int, int, Gain]] = Counter()
    for (tag, end, gain, cards), weight in total.items():
        drawn, tallies, factor = before[tag]
        arriving[end, drawn + cards, added(tallies, gain)] += weight * factor
    return [Arrived(*key, weight) for key, weight in arriving.items()], scale


def _graph(levels: list[Level], gains: list[Tallies], job: Job) -> Graph:
    drafts = _drafts(levels, gains)
    if len(gains) > 1:  # otherwise a node holds one integer, and merging would cost more than it saves
        return merged([draft._replace(edges=draft.edges.summed()) for draft in drafts], job)
    return [Layer.of(*edges, gains, outputs) for edges, _, outputs in drafts]


def _drafts(levels: list[Level], gains: list[Tallies]) -> Iterator[Draft]:
    """Empties `levels`, so that the edges are not held twice. An output's key is its depth and its number."""
    left = left_at(levels)
    levels.reverse()
    for depth, stops in enumerate(left):
        level = levels.pop()
        outputs: dict[int, Hashable] = {node: (depth, stop) for stop, node in enumerate(stops.tolist())}
        yield Draft(Wiring(level.source, level.target, level.ways, level.gain), gains, outputs)


def in_units(gains: list[Gain]) -> tuple[list[Any], list[Tallies]]:
    """Each tally's largest unit, and the gains as whole numbers of those, so that values lie close."""
    units = [
        simplest(Fraction(gcd(*(n.numerator for n in amounts)) or 1, lcm(*(n.denominator for n in amounts))))
        for amounts in zip(*gains, strict=True)
    ]
    return units, [tuple(n // unit for n, unit in zip(gain, units, strict=True)) for gain in gains]
