"""Tails: the states from which play only draws from one pile until it ends, as a blackjack dealer does.

Decisions bring play to one such state with thousands of different piles. Rather than walk on from each, its
ways to end are listed once, as multisets of cards, and then summed for all the piles together (`tail_sums`).
"""

from math import comb, inf
from typing import Any, NamedTuple

import numpy as np

from cardprob.maths.arrays import Array, uniques
from cardprob.problems.moves import CHOOSING, ENDED, PLAYING

from .space import UNASKED
from .steps import Situations, Stepper

LONGEST = 20  # cards in a tail, whose orders must fit an int64
MOST_HANDS = 100_000  # by a bound, which is often twenty times too high
MOST_NEW_STATES = 400  # that one search may visit
FEWEST = 200  # situations in a level, for it to be worth a search
NO_TAIL = -1


class Skeleton(NamedTuple):
    """Which cards a tail can draw, whatever it ends in."""

    paths: int
    longest: int
    after: frozenset[int] = frozenset()  # the skeletons that one card leads to


class TailShape(NamedTuple):
    """The future of a state, and of any other with the same moves."""

    moves: tuple[tuple[int, int, int], ...]  # a class of card, the next shape, and a gain
    skeleton: int
    end: int = -1  # the state, if it has no moves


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
        self._present: dict[int, list[int]] = {}  # the classes that each pile can hold
        self._shape_of: dict[int, int] = {}  # by state
        self.shapes: list[TailShape] = []
        self.skeletons = [Skeleton(1, 0)]
        self._used: set[int] = set()  # of the skeletons
        self.summed: dict[int, Any] = {}  # what `tail_sums` last found for each skeleton
        self._shape_numbers: dict[TailShape, int] = {}
        self._skeleton_numbers: dict[tuple[tuple[int, int], ...], int] = {}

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
        skeleton = np.array([*(shape.skeleton for shape in self.shapes), 0])[self.shapes_of(state)]
        self._put_to_use(np.bincount(skeleton))
        needed = np.array([each.longest if n in self._used else inf for n, each in enumerate(self.skeletons)])
        room = np.minimum(cards.sum(axis=1), (space.limit or inf) - drawn)
        is_tail = drawing & (room >= needed[skeleton])
        for pile, present in self._present.items():
            is_tail &= (space.pile[state] != pile) | ~np.delete(cards, present, axis=1).any(axis=1)
        return is_tail

    def _put_to_use(self, situations: Array) -> None:
        """Listing a skeleton is not worth it for a few situations that one card takes to another's."""
        present = (np.flatnonzero(situations[1:]) + 1).tolist()
        others = self._used.union(present)
        for number in present:
            if situations[number] >= FEWEST or others.isdisjoint(self.skeletons[number].after):
                self._used.add(number)

    def shapes_of(self, states: Array) -> Array:
        by_state = np.full(len(self.space.states), NO_TAIL)
        by_state[list(self._shape_of)] = list(self._shape_of.values())
        return by_state[states]

    def _search(self, states: Array, cards: Array) -> None:
        piles = self.space.pile[states]
        for pile in set(uniques(piles).tolist()) - self._present.keys():
            self._present[pile] = np.flatnonzero(cards[piles == pile].any(axis=0)).tolist()
        for state in self._hopeful(uniques(states)).tolist():
            if state not in self._shape_of and self._searches_to_waste:
                self._visits = 0
                try:
                    self._shape(state, int(self.space.pile[state]), 0)
                except _NoTail:
                    self._searches_to_waste -= self._visits > MOST_NEW_STATES

    def _hopeful(self, states: Array) -> Array:
        """Those that no move which has been asked for already is seen to take to a decision."""
        targets = self.space.known_targets(states)
        return states[~((targets != UNASKED) & (self.space.kind[targets] == CHOOSING)).any(axis=1)]

    def _shape(self, state: int, pile: int, depth: int) -> int:
        if state not in self._shape_of:
            self._shape_of[state] = NO_TAIL  # for good, unless the search comes back with a shape
            shape = (
                self._of_end(state) if self.space.kind[state] == ENDED else self._of_draw(state, pile, depth)
            )
            if shape not in self._shape_numbers:
                self._shape_numbers[shape] = len(self.shapes)
                self.shapes.append(shape)
            self._shape_of[state] = self._shape_numbers[shape]
        if self._shape_of[state] == NO_TAIL:
            raise _NoTail
        return self._shape_of[state]

    def _of_end(self, end: int) -> TailShape:
        if end in self.space.failures:
            raise _NoTail
        return TailShape((), 0, end)

    def _of_draw(self, state: int, pile: int, depth: int) -> TailShape:
        self._visits += 1
        if depth == LONGEST or self._visits > MOST_NEW_STATES or not self._present[pile]:
            raise _NoTail
        if not depth:  # one move rules out most states
            self._moves(state, pile, self._present[pile][:1])
        # All are asked for before any is followed, so that a trial's ways stay short.
        arcs = self._moves(state, pile, self._present[pile])
        moves = tuple([(drawn, self._shape(target, pile, depth + 1), gain) for drawn, target, gain in arcs])
        return TailShape(
            moves, self._skeleton(tuple([(drawn, self.shapes[to].skeleton) for drawn, to, _ in moves]))
        )

    def _moves(self, state: int, pile: int, classes: list[int]) -> list[tuple[int, int, int]]:
        space, moves = self.space, []
        arcs = space.arcs_if_sound(state, [label for drawn in classes for label in self._classes[drawn]])
        if None in arcs:
            raise _NoTail
        first = 0
        for drawn in classes:
            arc, stop = arcs[first], first + len(self._classes[drawn])
            if stop > first + 1 and len(set(arcs[first:stop])) > 1:
                self.steps.check_classes(np.array([state]), np.array([drawn]))
            (target, gain, transfer), first = arc, stop  # type: ignore[misc]
            kind = space.kind.item(target)
            if transfer or not (kind == ENDED or (kind == PLAYING and space.pile.item(target) == pile)):
                raise _NoTail
            moves.append((drawn, target, gain))
        return moves

    def _skeleton(self, moves: tuple[tuple[int, int], ...]) -> int:
        if moves not in self._skeleton_numbers:
            after = [self.skeletons[skeleton] for _, skeleton in moves]
            paths, longest = sum(each.paths for each in after), 1 + max(each.longest for each in after)
            if longest > LONGEST or min(paths, comb(longest + len(moves), longest)) > MOST_HANDS:
                raise _NoTail
            self._skeleton_numbers[moves] = len(self.skeletons)
            self.skeletons.append(Skeleton(paths, longest, frozenset(n for _, n in moves)))
        return self._skeleton_numbers[moves]
