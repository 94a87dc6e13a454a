"""One step of the walk: the edges out of many situations at once."""

from itertools import chain
from math import lcm
from typing import Any, NamedTuple

import numpy as np

from cardprob.maths.arrays import Array, integers, row_keys, run_starts
from cardprob.problems.moves import ENDED, PLAYING, ROLLING
from cardprob.support.job import Job

from .space import Arc, Space


class Situations(NamedTuple):
    state: Array
    left: Array  # a row of counts for each situation

    def take(self, which: Array) -> "Situations":
        return Situations(*(column[which] for column in self))


class Edges(NamedTuple):
    """Moves out of some situations. Each has a chance of `ways / scale`, unless it is a decision's."""

    source: Array
    answer: Array  # the class of label that is drawn, the branch that is taken, or the size of the pile
    ways: Array
    gain: Array
    reached: Situations
    scale: int = 1


class ToldApart(Exception):
    """The cards left need more columns, so the walk must start again."""


class Stepper:
    """Labels start out as one class, and split only when a move tells them apart."""

    def __init__(self, space: Space, job: Job) -> None:
        self.space, self.job = space, job
        self.classes, self.piles = space.classes([]), space.piles

    def whole_deck(self) -> Array:
        return self.space.first_left(self.classes)

    def begin(self, arc: Arc, left: Array) -> Edges:
        none = np.zeros(1, int)
        return self._follow(none, none, none + 1, left, np.array([arc]))

    def by_chance(self, situations: Situations) -> Edges:
        """Each situation draws its card, rolls its die, or counts its pile."""
        kinds, cards = self.space.kind[situations.state], self._pile_in_hand(situations)
        sizes = cards.sum(axis=1, dtype=np.int64)
        drawing = (kinds == PLAYING) & (sizes > 0)
        rolling = kinds == ROLLING
        settling = ~(drawing | rolling | (kinds == ENDED))
        parts = []
        if drawing.any():
            parts.append(self._draw(situations, cards, drawing, sizes))
        if rolling.any():
            parts.append(self._roll(situations, np.flatnonzero(rolling)))
        if settling.any():
            parts.append(self._settle(situations, np.flatnonzero(settling), sizes))
        return _joined(parts)

    def by_choice(self, situations: Situations) -> Edges:
        """An edge for each option, in the order listed. A situation with nothing to decide stays put."""
        return self._branch(situations, np.flatnonzero(self.space.kind[situations.state] != ENDED))

    def out_of_cards(self, situations: Situations) -> Edges:
        playing = np.flatnonzero(self.space.kind[situations.state] == PLAYING)
        return self._settle(situations, playing, np.zeros(len(situations.state), int))

    def _pile_in_hand(self, situations: Situations) -> Array:
        """The counts of the pile that each situation's state looks at."""
        if self.piles == 1:
            return situations.left
        rows = len(situations.state)
        by_pile = situations.left.reshape(rows, self.piles, len(self.classes))
        return by_pile[np.arange(rows), self.space.pile[situations.state]]

    def _afford(self, edges: int, situations: Situations) -> None:
        self.job.afford(edges * (120 + 3 * situations.left[0].nbytes), "The walk in draw order")

    def _draw(self, situations: Situations, cards: Array, drawing: Array, sizes: Array) -> Edges:
        self._afford(int(np.count_nonzero(cards[drawing])), situations)
        source, drawn = np.nonzero((cards > 0) & drawing[:, None])
        state = situations.state[source]
        self._check_classes(state, drawn)
        arcs = self.space.arcs(state, np.array([labels[0] for labels in self.classes])[drawn])
        left = situations.left[source]
        if not self.space.replace:
            column = drawn if self.piles == 1 else self.space.pile[state] * len(self.classes) + drawn
            left[np.arange(len(source)), column] -= 1
        edges = self._follow(source, drawn, cards[source, drawn].astype(np.int64), left, arcs)
        return _as_chances(edges, sizes, np.unique(sizes[drawing]).tolist())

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
            raise ToldApart

    def _branch(self, situations: Situations, which: Array) -> Edges:
        states, state_of = np.unique(situations.state[which], return_inverse=True)
        arcs, ways = zip(*map(self.space.branches, states.tolist()), strict=True)
        widths = np.array(list(map(len, arcs)))
        self._afford(int(widths[state_of].sum()), situations)
        source = np.repeat(which, widths[state_of])
        # Each situation's edges are a run here, and its state's branches are a run among all the branches.
        answer = np.arange(len(source)) - np.repeat(_starts(widths[state_of]), widths[state_of])
        branch = answer + np.repeat(_starts(widths)[state_of], widths[state_of])
        every_arc, every_way = np.array(list(chain(*arcs))), integers(list(chain(*ways)))
        return self._follow(source, answer, every_way[branch], situations.left[source], every_arc[branch])

    def _roll(self, situations: Situations, which: Array) -> Edges:
        edges = self._branch(situations, which)
        totals = np.zeros(len(situations.state), edges.ways.dtype)
        totals[which] = np.add.reduceat(edges.ways, run_starts(edges.source))
        return _as_chances(edges, totals, np.unique(totals[which]).tolist())

    def _settle(self, situations: Situations, which: Array, sizes: Array) -> Edges:
        state, size = situations.state[which], sizes[which]
        _, firsts, pair_of = np.unique(row_keys(state, size), return_index=True, return_inverse=True)
        arcs = np.array(list(map(self.space.settled, state[firsts].tolist(), size[firsts].tolist())))
        return self._follow(which, size, np.ones_like(which), situations.left[which], arcs[pair_of])

    def _follow(self, source: Array, answer: Array, ways: Array, left: Array, arcs: Array) -> Edges:
        layout = self.space.classes(self.classes), self.space.piles
        if layout != (self.classes, self.piles):
            self.classes, self.piles = layout
            raise ToldApart
        state, left = arcs[:, 0], self.space.transferred(left, arcs[:, 2], self.classes)
        left[self.space.kind[state] == ENDED] = 0  # so that equal ends merge
        return Edges(source, answer, ways, arcs[:, 1], Situations(state, left))


def _starts(lengths: Array) -> Array:
    return np.cumsum(lengths) - lengths


def _as_chances(edges: Edges, totals: Array, distinct: list[int]) -> Edges:
    """The edges over one scale, where the ways out of each source add up to its own total."""
    scale = lcm(*distinct)
    if len(distinct) == 1:
        return edges._replace(scale=scale)
    factors = _wide_enough([scale // total for total in distinct], scale)
    return edges._replace(
        ways=edges.ways * factors[np.searchsorted(distinct, totals[edges.source])], scale=scale
    )


def _wide_enough(numbers: Any, scale: int) -> Array:
    return np.array(numbers, np.int64 if scale < 2**62 else object)


def _joined(parts: list[Edges]) -> Edges:
    if len(parts) == 1:
        return parts[0]
    scale = lcm(*(part.scale for part in parts))
    columns = [
        (
            part.source,
            part.answer,
            _wide_enough(part.ways, scale) * (scale // part.scale),
            part.gain,
            *part.reached,
        )
        for part in parts
    ]
    source, answer, ways, gain, state, left = map(np.concatenate, zip(*columns, strict=True))
    return Edges(source, answer, ways, gain, Situations(state, left), scale)
