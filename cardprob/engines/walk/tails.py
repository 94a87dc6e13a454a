"""Tails: the states from which play only draws from one pile until it ends, as a blackjack dealer does.

Decisions bring play to one such state with thousands of different piles. Rather than walk on from each, its
ways to end are listed once, as multisets of cards, and then summed for all the piles together.
"""

from collections.abc import Iterator
from math import lcm, perm
from typing import NamedTuple

import numpy as np

from cardprob.maths.arrays import Array, distinct_rows, run_starts, wide_enough
from cardprob.maths.falling import falling_sums
from cardprob.maths.lookups import Numbering
from cardprob.problems.moves import ENDED, PLAYING, Gain, added

from .steps import Situations, Stepper
from .transitions import Transitions

CARD_BITS, ENDING_BITS = 4, 10  # of a term: for the cards that it draws of each class, and for its ending
LONGEST = 2**CARD_BITS - 1  # cards in a tail
MOST_TERMS = 20_000
MOST_NEW_STATES = 400  # that one search may visit
FEWEST = 200  # situations in a level, for it to be worth a search
NO_TAIL = -1


class _Shape(NamedTuple):
    """The ways to end from one state, or from several that have the same future."""

    terms: Array  # sorted
    orders: Array  # in which each term's cards can come
    longest: int


class Spread(NamedTuple):
    """How some situations end. Each way has a row of `ways`, with a column for each situation."""

    situations: Array
    endings: list[tuple[int, Gain, int]]  # the end's state, the gain on the way, and the cards drawn
    ways: Array


class _NoTail(Exception):
    """A search has met a state that is none."""


class Tails:
    """A search may ask for a move that cannot arise. If that fails, the state is simply walked."""

    def __init__(self, steps: Stepper) -> None:
        self.steps, self.space = steps, steps.space
        self._searches_to_waste = 3
        self._begin_again()

    def _begin_again(self) -> None:
        self._classes = self.steps.classes
        self._present: dict[int, Array] = {}  # the classes that each pile can hold
        self._shape_of: dict[int, int] = {}  # by state
        self._numbers: dict[object, int] = {}  # of the shapes, by their moves
        self._shapes: list[_Shape] = []
        self._endings: Numbering[tuple[int, Gain]] = Numbering()

    def among(self, situations: Situations, drawn: int) -> Array:
        """Which situations are in a tail, with enough cards left to finish it."""
        space, state = self.space, situations.state
        if not (space.has_choices and space.may_list_tails):
            return np.zeros(len(state), bool)
        if self._classes is not self.steps.classes:
            self._begin_again()
        cards, drawing = self.steps.pile_in_hand(situations), space.kind[state] == PLAYING
        if len(state) >= FEWEST:
            self._search(state[drawing], cards[drawing])
        shapes = self._shapes_of(state)
        room = np.minimum(cards.sum(axis=1), LONGEST if space.limit is None else space.limit - drawn)
        is_tail = drawing & (room >= np.array([*(s.longest for s in self._shapes), LONGEST + 1])[shapes])
        for pile, present in self._present.items():
            is_tail &= (space.pile[state] != pile) | ~cards[:, ~present].any(axis=1)
        return is_tail

    def _shapes_of(self, states: Array) -> Array:
        distinct, which = np.unique(states, return_inverse=True)
        return np.array([self._shape_of.get(state, NO_TAIL) for state in distinct.tolist()], int)[which]

    def _search(self, states: Array, cards: Array) -> None:
        piles = self.space.pile[states]
        for pile in set(np.unique(piles).tolist()) - self._present.keys():
            self._present[pile] = cards[piles == pile].any(axis=0)
        for state in np.unique(states).tolist():
            if state not in self._shape_of and self._searches_to_waste:
                self._visits = 0
                try:
                    self._shape(state, int(self.space.pile[state]), 0)
                except _NoTail:
                    self._searches_to_waste -= self._visits > MOST_NEW_STATES

    def _shape(self, state: int, pile: int, depth: int) -> int:
        is_end = self.space.kind[state] == ENDED
        if not is_end and (self.space.kind[state] != PLAYING or self.space.pile[state] != pile):
            raise _NoTail
        if state not in self._shape_of:
            self._shape_of[state] = NO_TAIL  # for good, unless the search comes back with a shape
            self._shape_of[state] = self._of_end(state) if is_end else self._of_draw(state, pile, depth)
        if self._shape_of[state] == NO_TAIL:
            raise _NoTail
        return self._shape_of[state]

    def _of_end(self, end: int) -> int:
        if end in self.space.failures:
            raise _NoTail
        terms = np.array([self._ending(end, next(iter(self.space.gains)))])
        return self._numbered(end, _Shape(terms, np.ones(1, np.int64), 0))

    def _ending(self, end: int, gain: Gain) -> int:
        if self._endings[end, gain] >= 2**ENDING_BITS:
            raise _NoTail
        return self._endings[end, gain]

    def _of_draw(self, state: int, pile: int, depth: int) -> int:
        self._visits += 1
        if depth == LONGEST or self._visits > MOST_NEW_STATES:
            raise _NoTail
        # All the moves come before any is followed, so that a trial first meets each state by a short way.
        arcs = {drawn: self._move(state, drawn) for drawn in np.flatnonzero(self._present[pile]).tolist()}
        moves = [
            (drawn, self._shape(target, pile, depth + 1), gain) for drawn, (target, gain) in arcs.items()
        ]
        key = tuple(moves)
        return self._numbers[key] if key in self._numbers else self._numbered(key, self._joined(moves))

    def _move(self, state: int, drawn: int) -> tuple[int, int]:
        arcs = {self.space.arc_if_sound(state, label) for label in self._classes[drawn]}
        if None in arcs:
            raise _NoTail
        if len(arcs) > 1:
            self.steps.check_classes(np.array([state]), np.array([drawn]))
        target, gain, transfer = arcs.pop()  # type: ignore[misc]
        if transfer or self.space.kind[target] not in (PLAYING, ENDED):
            raise _NoTail
        return target, gain

    def _joined(self, moves: list[tuple[int, int, int]]) -> _Shape:
        """The shape of a state whose moves are these: a class of card, the next shape, and a gain."""
        if not moves:
            raise _NoTail
        after = [self._shapes[shape] for _, shape, _ in moves]
        widest = 1 << ENDING_BITS + CARD_BITS * len(self._classes) - 1
        terms = np.concatenate(
            [
                self._gaining(wide_enough(shape.terms, widest), gain) + (1 << ENDING_BITS + CARD_BITS * drawn)
                for shape, (drawn, _, gain) in zip(after, moves, strict=True)
            ]
        )
        terms, which = np.unique(terms, return_inverse=True)
        orders = np.zeros(len(terms), np.int64)
        np.add.at(orders, which, np.concatenate([shape.orders for shape in after]))
        longest = 1 + max(shape.longest for shape in after)
        if longest > LONGEST or len(terms) > MOST_TERMS:
            raise _NoTail
        return _Shape(terms, orders, longest)

    def _gaining(self, terms: Array, gain: int) -> Array:
        if not gain:
            return terms
        endings, amounts = list(self._endings), list(self.space.gains)[gain]
        old, which = np.unique(terms % 2**ENDING_BITS, return_inverse=True)
        new = [self._ending(endings[n][0], added(endings[n][1], amounts)) for n in old.tolist()]
        return terms + (np.array(new) - old)[which]

    def _numbered(self, key: object, shape: _Shape) -> int:
        self._numbers[key] = len(self._shapes)
        self._shapes.append(shape)
        return self._numbers[key]

    def spread(self, situations: Situations) -> tuple[Iterator[Spread], int]:
        """How these situations end, and the one scale over which all the ways are chances."""
        shapes, cards = self._shapes_of(situations.state), self.steps.pile_in_hand(situations)
        sizes, size_of = np.unique(cards.sum(axis=1), return_inverse=True)
        longest = max((self._shapes[shape].longest for shape in np.unique(shapes)), default=0)
        orders = [[perm(size, min(n, size)) for size in sizes.tolist()] for n in range(longest + 1)]
        scale = lcm(*orders[-1])
        factors = scale // np.array(orders, object)
        order = np.argsort(shapes, kind="stable")
        groups = np.split(order, run_starts(shapes[order])[1:]) if len(order) else []
        spreads = (
            self._spread(shapes[rows[0]], rows, cards[rows], factors[:, size_of[rows]]) for rows in groups
        )
        return spreads, scale

    def endings(self, situations: Situations) -> Transitions:
        """From each situation, which is an end or is in a tail, to the states in which it ends."""
        is_end = self.space.kind[situations.state] == ENDED
        parts = [Transitions.certain(np.flatnonzero(is_end), situations.state[is_end])]
        unfinished = np.flatnonzero(~is_end)
        spreads, scale = self.spread(situations.take(unfinished))
        for rows, endings, ways in spreads:
            ends, gains = np.array([(end, self.space.gains[gain]) for end, gain, _ in endings]).T
            firsts = run_starts(distinct_rows(ends, gains)[1])
            sums = np.add.reduceat(ways, firsts)
            ending, row = np.nonzero(sums)
            ending, ways = firsts[ending], sums[ending, row]
            parts.append(Transitions(unfinished[rows[row]], ends[ending], gains[ending], ways, scale))
        return Transitions.joined(parts, scale)

    def _spread(self, shape: int, rows: Array, cards: Array, factors: Array) -> Spread:
        terms, orders, _ = self._shapes[shape]
        shifts = ENDING_BITS + CARD_BITS * np.arange(len(self._classes))
        hands = ((terms[:, None] >> shifts) & LONGEST).astype(np.int64)
        possible = (hands <= cards.max(axis=0)).all(axis=1)
        hands, ending = hands[possible], (terms[possible] % 2**ENDING_BITS).astype(np.int64)
        examples, group = distinct_rows(ending, hands.sum(axis=1))
        self.space.job.afford(100 * len(examples) * len(rows), "Summing the ways to finish")
        ways = falling_sums(hands, orders[possible], group, cards)
        endings, drawn = list(self._endings), hands[examples].sum(axis=1)
        found = [
            (*endings[n], cards) for n, cards in zip(ending[examples].tolist(), drawn.tolist(), strict=True)
        ]
        return Spread(rows, found, ways * factors[drawn])
