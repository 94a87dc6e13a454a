"""One step of the walk: the edges out of many situations at once."""

from collections.abc import Iterable
from math import lcm
from typing import NamedTuple

import numpy as np

from cardprob.maths.arrays import Array, distinct_rows, enumerated, run_starts, uniques, wide_enough
from cardprob.problems.moves import CHOOSING, ENDED, PLAYING, ROLLING

from .space import Arc, Space


class Situations(NamedTuple):
    state: Array
    left: Array  # a row of counts for each situation

    def take(self, which: Array) -> "Situations":
        return Situations(*(column[which] for column in self))

    @classmethod
    def joined(cls, parts: Iterable["Situations"]) -> "Situations":
        return cls(*map(np.concatenate, zip(*parts, strict=True)))


class Edges(NamedTuple):
    """Moves out of some situations. Each has a chance of `ways / scale`, unless it is a decision's."""

    source: Array
    answer: Array  # the class of label that is drawn, the branch that is taken, or what is found of the pile
    ways: Array
    gain: Array
    reached: Situations
    scale: int = 1


class ToldApart(Exception):
    """The cards left need more columns, so the walk must start again."""


class Stepper:
    """Labels start out as one class, and split only when a move tells them apart."""

    def __init__(self, space: Space) -> None:
        self.space, self.job = space, space.job
        self.classes, self.piles = space.classes([]), space.piles

    def whole_deck(self) -> Array:
        return self.space.first_left(self.classes)

    def begin(self, arc: Arc, left: Array) -> Edges:
        none = np.zeros(1, int)
        return self._follow(none, none, none + 1, left, np.array([arc]))

    def by_chance(self, situations: Situations) -> Edges:
        """Each situation draws its card, rolls its die, or counts its pile."""
        return _joined(self._chance_edges(situations))

    def _chance_edges(self, situations: Situations) -> list[Edges]:
        kinds, cards = self.space.kind[situations.state], self.pile_in_hand(situations)
        sizes = cards.sum(axis=1, dtype=np.int64)
        drawing = (kinds == PLAYING) & (sizes > 0)
        rolling = kinds == ROLLING
        settling = ~(drawing | rolling | (kinds == ENDED) | (kinds == CHOOSING))
        parts = []
        if drawing.any():
            parts.append(self._draw(situations, self.space.draws(situations.state, cards), drawing, sizes))
        if rolling.any():
            parts.append(self._roll(situations, np.flatnonzero(rolling)))
        if settling.any():
            parts.append(self._settle(situations, np.flatnonzero(settling)))
        return parts

    def must_choose(self, situations: Situations) -> bool:
        """Whether the next step is `by_choice`."""
        return bool((self.space.kind[situations.state] == CHOOSING).any())

    def by_choice(self, situations: Situations, drawn: int = 0) -> Edges:
        """An edge for each option, in the order listed. A situation with nothing to decide stays put."""
        return self._branch(situations, np.flatnonzero(self.space.kind[situations.state] != ENDED))

    def out_of_cards(self, situations: Situations) -> Edges:
        playing = np.flatnonzero(self.space.kind[situations.state] == PLAYING)
        return self._settle(situations, playing)

    def by_pile(self, left: Array) -> Array:
        """The cards left, by row, pile and class."""
        shape = len(left), self.piles, len(self.classes)
        return left[:, : self.piles * len(self.classes)].reshape(shape)

    def pile_in_hand(self, situations: Situations) -> Array:
        """The counts of the pile that each situation's state looks at."""
        piles = self.by_pile(situations.left)
        return (
            piles[:, 0]
            if self.piles == 1
            else piles[np.arange(len(piles)), self.space.pile[situations.state]]
        )

    def _afford(self, edges: int, situations: Situations) -> None:
        self.job.afford(edges * (120 + 3 * situations.left[0].nbytes), "The walk in draw order")
        self.job.spend(5e-5 + edges * (3e-7 + 4e-8 * situations.left.shape[1]))

    def _draw(self, situations: Situations, cards: Array, drawing: Array, sizes: Array) -> Edges:
        self._afford(int(np.count_nonzero(cards[drawing])), situations)
        source, drawn = np.nonzero((cards > 0) & drawing[:, None])
        state = situations.state[source]
        self.check_classes(state, drawn)
        arcs = self.space.arcs(state, np.array([labels[0] for labels in self.classes])[drawn])
        left = situations.left[source]
        if not self.space.replace:
            column = drawn if self.piles == 1 else self.space.pile[state] * len(self.classes) + drawn
            left[np.arange(len(source)), column] -= 1
        edges = self._follow(source, drawn, cards[source, drawn].astype(np.int64), left, arcs)
        return _as_chances(edges, sizes, uniques(sizes[drawing]).tolist())

    def check_classes(self, state: Array, drawn: Array) -> None:
        """While a class has a card left, that card could bear any of its labels, so each move can arise."""
        classes = []
        for number, labels in enumerate(self.classes):
            if len(labels) == 1:
                classes.append(labels)
                continue
            states = uniques(state[drawn == number])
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
        widths, arcs, ways = self.space.branching(states)
        self._afford(int(widths[state_of].sum()), situations)
        owner, answer = enumerated(widths[state_of])
        source, branch = which[owner], (np.cumsum(widths) - widths)[state_of[owner]] + answer
        return self._follow(source, answer, ways[branch], situations.left[source], arcs[branch])

    def _roll(self, situations: Situations, which: Array) -> Edges:
        return weighed(self._branch(situations, which))

    def _settle(self, situations: Situations, which: Array) -> Edges:
        state = situations.state[which]
        found = self.space.measured(state, self.pile_in_hand(situations.take(which)), self.classes)
        firsts, pair_of = distinct_rows(state, found)
        arcs = np.array(list(map(self.space.settled, state[firsts].tolist(), found[firsts].tolist())))
        return self._follow(which, found, np.ones_like(which), situations.left[which], arcs[pair_of])

    def _follow(self, source: Array, answer: Array, ways: Array, left: Array, arcs: Array) -> Edges:
        layout = self.space.classes(self.classes), self.space.piles
        if layout != (self.classes, self.piles):
            self.classes, self.piles = layout
            raise ToldApart
        state, left = arcs[:, 0], self.space.transferred(left, arcs, self.classes)
        left[self.space.kind[state] == ENDED] = 0  # so that equal ends merge
        return Edges(source, answer, ways, arcs[:, 1], Situations(state, left))


def weighed(edges: Edges) -> Edges:
    """Edges sorted by source, each with the chance that its ways have among those of its source."""
    firsts = run_starts(edges.source)
    totals = np.zeros(edges.source[-1] + 1, edges.ways.dtype)
    totals[edges.source[firsts]] = np.add.reduceat(edges.ways, firsts)
    return _as_chances(edges, totals, uniques(totals[edges.source[firsts]]).tolist())


def _as_chances(edges: Edges, totals: Array, distinct: list[int]) -> Edges:
    """The edges over one scale, where the ways out of each source add up to its own total."""
    scale = lcm(*distinct)
    if len(distinct) == 1:
        return edges._replace(scale=scale)
    factors = wide_enough([scale // total for total in distinct], scale)
    return edges._replace(
        ways=edges.ways * factors[np.searchsorted(distinct, totals[edges.source])], scale=scale
    )


def _joined(parts: list[Edges]) -> Edges:
    if len(parts) == 1:
        return parts[0]
    scale = lcm(*(part.scale for part in parts))
    columns = [
        (
            part.source,
            part.answer,
            wide_enough(part.ways, scale) * (scale // part.scale),
            part.gain,
            *part.reached,
        )
        for part in parts
    ]
    source, answer, ways, gain, state, left = map(np.concatenate, zip(*columns, strict=True))
    return Edges(source, answer, ways, gain, Situations(state, left), scale)
