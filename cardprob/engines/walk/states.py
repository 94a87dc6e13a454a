"""The states and moves of a Game."""

from collections.abc import Iterable, Sequence
from functools import partial
from itertools import chain
from math import gcd
from typing import Any, Protocol

import numpy as np

from cardprob.cards.counts import Label
from cardprob.cards.deck import Deck
from cardprob.maths.arrays import Array
from cardprob.maths.lookups import Memo
from cardprob.maths.multisets import multisets
from cardprob.problems.game import Game
from cardprob.problems.moves import CHOOSING, ENDED, PLAYING, Gain, Move, State
from cardprob.problems.problem import Outcome
from cardprob.problems.rule import Rule
from cardprob.support.job import Job
from cardprob.support.mutation import can_change, unchanging

from .space import UNASKED, Arc, Classes, Space, narrowed

STATE_BYTES = 300


class Naming(Protocol):
    """The names under which labels are kept in a state."""

    merges: bool  # whether states that differ only in names become one

    def standard(self, move: Move) -> tuple[State, int]:
        """The move's state as it is kept, and the number of the renaming that makes it so."""

    def renamed(self, left: Array, renamings: Array) -> Array:
        """Rows of cards left, each after its renaming."""

    def blocks(self, standard: Move) -> Sequence[int] | None:
        """For each label, a number that those which a kept state treats alike share. None if none do."""


class AsWritten:
    """The naming that leaves every label as it is."""

    merges = False

    def standard(self, move: Move) -> tuple[State, int]:
        return move.state, 0

    def renamed(self, left: Array, renamings: Array) -> Array:
        return left

    def blocks(self, standard: Move) -> None:
        return None


class GameSpace(Space):
    """One pile, from which every state draws. A transfer is a renaming of the labels."""

    def __init__(self, game: Game, rule: Rule, naming: Naming, job: Job) -> None:
        super().__init__(len(rule.start.gain), job)
        self.game, self.rule, self.naming = game, rule, naming
        self.limit, self.replace = game.limit, game.replace
        self.may_list_tails = not (game.replace or naming.merges)
        self.labels = labels_in(game.deck)
        self.counts = [game.deck.counts[label] for label in self.labels]
        if game.replace:  # only proportions matter, and small ones keep the integers short
            self.counts = [count // gcd(*self.counts) for count in self.counts]
        self.options = Memo(self._options)
        self._allow_labels(len(self.labels))
        self._sized = 0
        self.pools: Any = None
        self.start = self.enter(rule.start)

    @property
    def is_chain(self) -> bool:
        """With replacement, does a state alone settle the chances of its moves? Renaming can upset that."""
        return not self.naming.merges or len(set(self.counts)) == 1

    def enter(self, move: Move) -> Arc:
        state, renaming = self.naming.standard(move)
        return self._number(move.kind, state), self.gains[move.gain], renaming

    def _asked(self, states: list[int], labels: Iterable[int]) -> list[Arc]:
        move = self.rule.move
        if can_change(self.states[state] for state in set(states)):
            move = partial(unchanging, move)
        arcs, last = [], None
        for state, label in zip(states, labels, strict=True):
            if state != last:
                last = state
                self.job.afford(0, "Holding the game's states")
            arcs.append(self.enter(move(self.states[state], self.labels[label])))
        return arcs

    def arcs_from(self, state: int) -> list[Arc]:
        """Where each label leads, when all can arise. Labels that are alike get the first one's renaming."""
        blocks = self._blocks(state)
        firsts: dict[int, int] = {}
        for label, block in enumerate(blocks):
            firsts.setdefault(block, label)
        if unasked := [label for label in firsts.values() if self._arcs[state, label, 0] == UNASKED]:
            arcs = self._asked([state] * len(unasked), unasked)
            self._arcs[state, unasked] = arcs
        return list(map(self._arcs[state].tolist().__getitem__, map(firsts.__getitem__, blocks)))

    def classes(self, so_far: Classes) -> Classes:
        labels = list(range(len(self.labels)))
        return so_far or ([[label] for label in labels] if self.game.symmetric or not labels else [labels])

    def first_left(self, classes: Classes) -> Array:
        left = np.array([[sum(self.counts[label] for label in labels) for labels in classes]], np.int64)
        return left.astype(narrowed(left.sum(keepdims=True) if self.pools else left).dtype)

    def transferred(self, left: Array, arcs: Array, classes: Classes) -> Array:
        return (
            self.pools.pooled(arcs[:, 0], left, classes)
            if self.pools
            else self.naming.renamed(left, arcs[:, 2])
        )

    def draws(self, states: Array, cards: Array) -> Array:
        """Labels that a symmetric state treats alike, and that have as many cards left, are one move."""
        if not self.naming.merges:
            return cards
        distinct, which = np.unique(states, return_inverse=True)
        blocks = np.array(list(map(self._blocks, distinct.tolist())))[which]
        is_first = np.ones(cards.shape, bool)
        is_first[:, 1:] = (blocks[:, 1:] != blocks[:, :-1]) | (cards[:, 1:] != cards[:, :-1])
        ways = np.zeros(cards.shape, np.int64)
        ways[is_first] = np.add.reduceat(cards.ravel(), np.flatnonzero(is_first), dtype=np.int64)
        return ways

    def _blocks(self, state: int) -> Sequence[int]:
        return self.naming.blocks(Move(int(self.kind[state]), self.states[state])) or range(len(self.labels))

    def room(self, classes: Classes, drawn: int, levels: int) -> list[float]:
        if self.replace:
            return [1] * levels
        now, *later = multisets(self.first_left(classes)[0].tolist(), drawn + levels)[drawn:]
        return [min(hands, now << 60) / now for hands in later]

    def branching(self, states: Array) -> tuple[Array, Array, Array]:
        options = list(map(self.options, states.tolist()))
        arcs = np.array(list(chain.from_iterable(options)))
        return np.array(list(map(len, options))), arcs, np.ones(len(arcs), np.int64)

    def settled(self, state: int, found: int) -> Arc:
        return self.finish(state), 0, 0

    def _options(self, state: int) -> list[Arc]:
        """The arcs that take no card: a decision's options, or else the one that stays put."""
        if self.kind[state] == CHOOSING:
            return [self.enter(move) for move in self.rule.options(self.states[state]).values()]
        nothing = next(iter(self.gains))
        return [self.enter(Move(PLAYING, self.states[state], nothing))]

    def finish(self, state: int) -> int:
        """The end that a state comes to when the cards run out."""
        return self._number(ENDED, self.rule.finish(self.states[state]))

    def ending(self, end: int, tallies: Gain = ()) -> tuple[Outcome, Gain]:
        return self.rule.ending(self.states[end], tallies)

    def new_bytes(self) -> int:
        """About how many bytes have gone to new states since the last call."""
        new, self._sized = len(self.states) - self._sized, len(self.states)
        return new * (STATE_BYTES + 16 * len(self.labels))


def labels_in(deck: Deck) -> list[Label]:
    return [label for label, count in deck.counts.items() if count]
