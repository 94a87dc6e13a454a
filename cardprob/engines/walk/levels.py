"""The walk: every situation (state, cards left) that can arise, a level for each card or other event."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from itertools import accumulate, pairwise

import numpy as np

from cardprob.engines.forecast import Forecast, Prospect
from cardprob.maths.arrays import Array, distinct_rows
from cardprob.problems.moves import ENDED

from .space import Space
from .steps import Edges, Situations, Stepper, ToldApart

MOST_PROBED = 200  # levels


@dataclass
class Level:
    """The edges into one level, and the situations there."""

    source: Array
    target: Array
    ways: Array
    gain: Array
    situations: Situations
    drawn: int
    scale: int  # over which the ways are chances
    answer: Array | None = None  # as in `Edges`, if the space keeps them

    @property
    def size(self) -> int:
        """About how many bytes this level takes."""
        return len(self.source) * 40 + self.situations.left.nbytes


Guide = Callable[[list[Level]], Array]  # is shown the walk so far, and picks the situations to go on from
Stops = Callable[[Situations, int], Array]  # marks those from which a walk need not go on, at so many cards


class Walk:
    def __init__(self, steps: Stepper, stops: Stops | None = None) -> None:
        self.space, self.job, self.steps, self.stops = steps.space, steps.job, steps, stops

    def levels(self, guide: Guide | None = None) -> list[Level]:
        """From the start of play."""
        while True:
            with suppress(ToldApart):
                return self.onward(self.steps.begin(self.space.start, self.steps.whole_deck()), 0, guide)

    def onward(self, start: Edges, drawn: int, guide: Guide | None = None) -> list[Level]:
        """From where some edges lead. If labels are `ToldApart`, those edges must be made again."""
        levels, forecast = [_level(start, drawn, self.space)], Forecast(self.job)
        while True:
            last = levels[-1]
            picked = self._going_on(last.situations, last.drawn, guide(levels) if guide else None)
            if not len(picked):
                return levels
            situations = last.situations.take(picked)
            self.job.report("Walking", last.drawn, self.space.limit or 0)
            if self.steps.must_choose(situations):
                level = _level(self.steps.by_choice(situations, last.drawn), last.drawn, self.space)
            elif last.drawn == self.space.limit:
                level = _level(self.steps.out_of_cards(situations), last.drawn, self.space)
            else:
                size = last.size + self.space.new_bytes()
                forecast.add_layer(size, partial(self._prospects, last, size))
                level = _level(self.steps.by_chance(situations), last.drawn + 1, self.space)
            level.source = picked[level.source].astype(np.int32)
            levels.append(level)

    def _going_on(self, situations: Situations, drawn: int, among: Array | None = None) -> Array:
        going = self.space.kind[situations.state] != ENDED
        if self.stops:
            going &= ~self.stops(situations, drawn)
        return np.flatnonzero(going) if among is None else among[going[among]]

    def route(self, levels: list[Level], target: int) -> list[tuple[int, int]]:
        """The states and answers along one way to a situation of the last level."""
        route = []
        for before, level in reversed(list(pairwise(levels))):
            source = level.source[np.argmax(level.target == target)]
            edges = self.steps.by_chance(before.situations.take(np.array([source])))
            state, left = level.situations.take(np.array([target]))
            arrives = (edges.reached.state == state) & (edges.reached.left == left).all(axis=1)
            route.append((int(before.situations.state[source]), int(edges.answer[np.argmax(arrives)])))
            target = source
        return route[::-1]

    def _prospects(self, level: Level, size: int) -> list[Prospect]:
        """What is known of the levels to come. Those past the last one probed are taken to be like it."""
        shares, familiar = self._probe(level)
        prospects = [Prospect(share) for share in shares]
        if familiar:  # the states will level off, and past that only the cards left can multiply
            rooms = self.space.room(self.steps.classes, level.drawn, len(shares))
            prospects = list(map(Prospect, shares, [level.size / size / familiar * room for room in rooms]))
        unprobed = (self.space.limit or 0) - level.drawn - len(prospects)
        if prospects and unprobed > 0:
            prospects.append(Prospect(prospects[-1].share * unprobed, prospects[-1].ceiling))
        return prospects

    def _probe(self, level: Level) -> tuple[list[float], float]:
        """Play on at random. Gives the share of plays that reach each level, and of states that are known."""
        space, random, known = self.space, np.random.default_rng(0), len(self.space.states)
        situations = level.situations.take(random.integers(len(level.situations.state), size=space.probes))
        shares: list[float] = []
        met: list[int] = []
        while len(shares) < min(MOST_PROBED, (space.limit or 10**9) - level.drawn):
            situations = situations.take(self._going_on(situations, level.drawn + len(shares)))
            if not len(situations.state):
                break
            while self.steps.must_choose(situations):
                situations = _any_one(self.steps.by_choice(situations, level.drawn + len(shares)), random)
            if (space.kind[situations.state] == ENDED).all():
                break
            situations = _any_one(self.steps.by_chance(situations), random)
            shares.append(len(situations.state) / space.probes)
            met += situations.state[space.kind[situations.state] != ENDED].tolist()
        return shares, sum(state < known for state in met[len(met) // 2 :]) / (len(met) / 2 + 1)


def _level(edges: Edges, drawn: int, space: Space) -> Level:
    """The edges, with equal situations merged."""
    example, target = distinct_rows(edges.reached.state, *edges.reached.left.T)
    answer = edges.answer if space.keeps_answers else None
    source, target = edges.source.astype(np.int32), target.astype(np.int32)
    return Level(
        source, target, edges.ways, edges.gain.copy(), edges.reached.take(example), drawn, edges.scale, answer
    )


def _any_one(edges: Edges, random: "np.random.Generator") -> Situations:
    """Where one edge from each source leads."""
    shuffled = random.permutation(len(edges.source))
    return edges.reached.take(shuffled[np.unique(edges.source[shuffled], return_index=True)[1]])


def left_at(levels: list[Level]) -> list[Array]:
    """For each level, the situations that no edge leaves: its ends, and any at which the walk stopped."""
    stays = [np.ones(len(level.situations.state), bool) for level in levels]
    for here, after in zip(stays, levels[1:], strict=False):
        here[after.source] = False
    return list(map(np.flatnonzero, stays))


def later_ways(levels: list[Level]) -> list[int]:
    """For each level, the product of the later scales. That brings every end to one denominator."""
    return list(accumulate((level.scale for level in reversed(levels[1:])), int.__mul__, initial=1))[::-1]
