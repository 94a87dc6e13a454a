"""A game's states and moves, numbered as they arise."""

from collections.abc import Hashable, Iterable
from functools import partial
from math import gcd
from typing import Protocol

import numpy as np

from cardprob.cards.deck import Deck, Label
from cardprob.maths.arrays import Array
from cardprob.maths.lookups import Memo, Numbering
from cardprob.problems.game import Game
from cardprob.problems.moves import CHOOSING, ENDED, PLAYING, Gain, Move, State
from cardprob.problems.problem import Outcome
from cardprob.problems.rule import Rule
from cardprob.support.job import Job
from cardprob.support.mutation import can_change, unchanging

UNASKED = -1
STATE_BYTES = 300

Arc = tuple[int, int, int]  # a move in numbers: its target state, its gain, and its renaming of the labels


class Naming(Protocol):
    """The names under which labels are kept in a state."""

    merges: bool  # whether states that differ only in names become one

    def standard(self, move: Move) -> tuple[State, int]:
        """The move's state as it is kept, and the number of the renaming that makes it so."""

    def renamed(self, left: Array, renamings: Array) -> Array:
        """Rows of cards left, each after its renaming."""


class AsWritten:
    """The naming that leaves every label as it is."""

    merges = False

    def standard(self, move: Move) -> tuple[State, int]:
        return move.state, 0

    def renamed(self, left: Array, renamings: Array) -> Array:
        return left


class StateSpace:
    """Asks the rule for each move once, and only when the move can arise."""

    def __init__(self, game: Game, rule: Rule, naming: Naming, job: Job) -> None:
        self.game, self.rule, self.naming, self.job = game, rule, naming, job
        self.labels = labels_in(game.deck)
        self.counts = [game.deck.counts[label] for label in self.labels]
        if game.replace:  # only proportions matter, and small ones keep the integers short
            self.counts = [count // gcd(*self.counts) for count in self.counts]
        self.states: list[State] = []
        self.gains: Numbering[Gain] = Numbering({(0,) * len(rule.start.gain): 0})
        self.kind = np.zeros(16, np.int8)
        self.has_choices = False
        self.options = Memo(self._options)
        self._arcs = np.full((16, len(self.labels), 3), UNASKED, np.int32)  # by state and label
        self._numbers: list[dict[Hashable, int]] = [{}, {}, {}]  # by kind
        self._sized = 0
        self.start = self.enter(rule.start)

    @property
    def is_chain(self) -> bool:
        """With replacement, does a state alone settle the chances of its moves? Renaming can upset that."""
        return not self.naming.merges or len(set(self.counts)) == 1

    def enter(self, move: Move) -> Arc:
        state, renaming = self.naming.standard(move)
        return self._number(move.kind, state), self.gains[move.gain], renaming

    def _number(self, kind: int, state: State) -> int:
        number = self._numbers[kind].setdefault(state, len(self.states))
        if number == len(self.states):
            if number == len(self.kind):
                self.job.afford(2 * self._arcs.nbytes, "The table of moves")
                self.kind = np.append(self.kind, np.zeros_like(self.kind))
                self._arcs = np.concatenate([self._arcs, np.full_like(self._arcs, UNASKED)])
            self.states.append(state)
            self.kind[number] = kind
            self.has_choices |= kind == CHOOSING
        return number

    def arcs(self, states: Array, labels: Array) -> Array:
        """The arc for each of these pairs."""
        found = self._arcs[states, labels]
        unasked = found[:, 0] == UNASKED
        if not unasked.any():
            return found
        pairs = np.unique(states[unasked].astype(np.int64) * len(self.labels) + labels[unasked])
        self.job.afford(150 * len(pairs), "Holding the game's states")
        new_states, new_labels = np.divmod(pairs, len(self.labels))
        answers = self._asked(new_states.tolist(), new_labels.tolist())
        self._arcs[new_states, new_labels] = answers
        return self._arcs[states, labels]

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

    def targets(self, state: int) -> list[int]:
        """The state that each label leads to, when all can arise."""
        if self._arcs[state, 0, 0] == UNASKED:
            arcs = self._asked([state] * len(self.labels), range(len(self.labels)))
            self._arcs[state] = arcs
        return self._arcs[state, :, 0].tolist()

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
