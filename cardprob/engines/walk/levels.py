"""The walk in draw order: every situation (state, cards left) that can arise, a level for each card."""

from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from typing import NamedTuple

import numpy as np

from cardprob.engines.forecast import Forecast, Prospect
from cardprob.maths.arrays import Array, row_keys
from cardprob.maths.multisets import multisets
from cardprob.problems.moves import CHOOSING, ENDED, PLAYING
from cardprob.support.job import Job

from .states import Arc, StateSpace

PROBES = 64


class Situations(NamedTuple):
    state: Array
    left: Array  # a row of counts for each situation, with a column for each class of labels

    def take(self, which: Array) -> "Situations":
        return Situations(*(column[which] for column in self))


class Edges(NamedTuple):
    """Moves out of some situations, sorted by source."""

    source: Array
    ways: Array
    gain: Array
    reached: Situations


@dataclass
class Level:
    """The edges into one level, and the situations there."""

    source: Array
    target: Array
    ways: Array
    gain: Array
    situations: Situations
    drawn: int

    @property
    def size(self) -> int:
        """About how many bytes this level takes."""
        return len(self.source) * 40 + self.situations.left.nbytes


class _ToldApart(Exception):
    """The game treats two labels of one class differently, so the walk must start again."""


class Walk:
    """Labels start out as one class, and split only when a move tells them apart."""

    def __init__(self, space: StateSpace, job: Job) -> None:
        self.space, self.job = space, job
        labels = list(range(len(space.labels)))
        self.classes = [[label] for label in labels] if space.game.symmetric or not labels else [labels]

    def levels(self, start: Edges | None = None, drawn: int = 0) -> list[Level]:
        """From the game's start, or from some other situation once the classes are settled."""
        while True:
            with suppress(_ToldApart):
                return self._levels(start or self.begin(self.space.start, self.whole_deck()), drawn)

    def whole_deck(self) -> Array:
        counts = [sum(self.space.counts[label] for label in labels) for labels in self.classes]
        return np.array([counts], np.min_scalar_type(-1 - max(counts, default=0)))  # small, and signed

    def begin(self, arc: Arc, left: Array) -> Edges:
        return self._follow(np.zeros(1, int), np.ones(1, int), left, np.array([arc]))

    def _levels(self, start: Edges, drawn: int) -> list[Level]:
        space, limit = self.space, self.space.game.limit
        levels, forecast = [self._level(start, drawn)], Forecast(self.job)
        while ((kinds := space.kind[levels[-1].situations.state]) != ENDED).any():
            situations, drawn = levels[-1].situations, levels[-1].drawn
            self.job.report("Walking", drawn, limit or 0)
            if (kinds == CHOOSING).any():
                levels.append(self._level(self._choose(situations), drawn))
            elif drawn == limit:
                levels.append(self._level(self._finish(situations), drawn))
            else:
                size = levels[-1].size + space.new_bytes()
                forecast.add_layer(size, partial(self._prospects, levels[-1], size))
                levels.append(self._level(self._draw(situations), drawn + 1))
        return levels

    def _choose(self, situations: Situations) -> Edges:
        """An edge for each option, in the order listed. A situation with nothing to decide stays put."""
        playing = np.flatnonzero(self.space.kind[situations.state] != ENDED)
        states, which = np.unique(situations.state[playing], return_inverse=True)
        options = [self.space.options(state) for state in states.tolist()]
        sizes = np.array([len(arcs) for arcs in options])
        self._afford(int(sizes[which].sum()), situations)
        source = np.repeat(playing, sizes[which])
        # Each situation's edges are a run here, and its state's options a run among all the options.
        offsets = np.cumsum(sizes)[which] - np.cumsum(sizes[which])
        option = np.arange(len(source)) + np.repeat(offsets, sizes[which])
        arcs = np.array([arc for arcs in options for arc in arcs])[option]
        return self._follow(source, np.ones_like(source), situations.left[source], arcs)

    def _afford(self, edges: int, situations: Situations) -> None:
        self.job.afford(edges * (120 + 3 * situations.left[0].nbytes), "The walk in draw order")

    def _draw(self, situations: Situations) -> Edges:
        playing = self.space.kind[situations.state] == PLAYING
        self._afford(int(np.count_nonzero(situations.left[playing])), situations)
        source, drawn = np.nonzero((situations.left > 0) & playing[:, None])
        state = situations.state[source]
        self._check_classes(state, drawn)
        arcs = self.space.arcs(state, np.array([labels[0] for labels in self.classes])[drawn])
        left = situations.left[source]
        ways = situations.left[source, drawn].astype(np.int64)
        if not self.space.game.replace:
            left[np.arange(len(source)), drawn] -= 1
        return self._follow(source, ways, left, arcs)

    def _check_classes(self, state: Array, drawn: Array) -> None:
        """While a class has a card left, that card could bear any of its labels, so each move can arise."""
        classes = []
        for number, labels in enumerate(self.classes):
            if len(labels) == 1:
                classes.append(labels)
                continue
            states = np.unique(state[drawn == number])
            arcs = self.space.arcs(np.tile(states, len(labels)), np.repeat(labels, len(states)))
            alike: dict[bytes, list[int]] = {}
            for label, row in zip(labels, np.split(arcs, len(labels)), strict=True):
                alike.setdefault(row.tobytes(), []).append(label)
            classes += alike.values()
        if len(classes) > len(self.classes):
            self.classes = classes
            raise _ToldApart

    def _finish(self, situations: Situations) -> Edges:
        source = np.flatnonzero(self.space.kind[situations.state] == PLAYING)
        states, which = np.unique(situations.state[source], return_inverse=True)
        ends = np.array([self.space.finish(state) for state in states.tolist()])[which]
        reached = Situations(ends, np.zeros_like(situations.left[source]))
        return Edges(source, np.ones_like(source), np.zeros_like(source), reached)

    def _follow(self, source: Array, ways: Array, left: Array, arcs: Array) -> Edges:
        state, left = arcs[:, 0], self.space.naming.renamed(left, arcs[:, 2])
        left[self.space.kind[state] == ENDED] = 0  # so that equal ends merge
        return Edges(source, ways, arcs[:, 1], Situations(state, left))

    def _level(self, edges: Edges, drawn: int) -> Level:
        keys = row_keys(edges.reached.state, *edges.reached.left.T)
        distinct, target = np.unique(keys, return_inverse=True)
        example = np.empty(len(distinct), np.int64)
        example[target] = np.arange(len(target))
        source, target = edges.source.astype(np.int32), target.astype(np.int32)
        return Level(source, target, edges.ways, edges.gain.copy(), edges.reached.take(example), drawn)

    def _prospects(self, level: Level, size: int) -> list[Prospect]:
        """What is known of the levels to come. Those past the last one probed are taken to be like it."""
        prospects = self._probe(level, size)
        unprobed = (self.space.game.limit or 0) - level.drawn - len(prospects)
        if prospects and unprobed > 0:
            prospects.append(Prospect(prospects[-1].share * unprobed, prospects[-1].ceiling))
        return prospects

    def _probe(self, level: Level, size: int) -> list[Prospect]:
        """Play a few situations on at random, to see how long play lasts and if it meets known states."""
        random, known, game = np.random.default_rng(0), len(self.space.states), self.space.game
        situations = level.situations.take(random.integers(len(level.situations.state), size=PROBES))
        shares: list[float] = []
        met: list[int] = []
        while len(situations.state) and len(shares) < min(200, (game.limit or 10**9) - level.drawn):
            situations = _any_one(self._draw(situations), random)
            while (self.space.kind[situations.state] == CHOOSING).any():
                situations = _any_one(self._choose(situations), random)
            shares.append(len(situations.state) / PROBES)
            met += situations.state[self.space.kind[situations.state] != ENDED].tolist()
        familiar = sum(state < known for state in met[len(met) // 2 :]) / (len(met) / 2 + 1)
        if not familiar:
            return [Prospect(share) for share in shares]
        # The states will level off, and past that only the multisets of cards can grow.
        hands = [1] * (len(shares) + 1)
        if not game.replace:
            hands = multisets(self.whole_deck()[0].tolist(), level.drawn + len(shares))[level.drawn :]
        ceiling = level.size / size / familiar
        return [
            Prospect(share, ceiling * (min(n, hands[0] << 60) / hands[0]))
            for share, n in zip(shares, hands[1:], strict=True)
        ]


def _any_one(edges: Edges, random: np.random.Generator) -> Situations:
    """Where one edge from each source leads."""
    shuffled = random.permutation(len(edges.source))
    return edges.reached.take(shuffled[np.unique(edges.source[shuffled], return_index=True)[1]])
