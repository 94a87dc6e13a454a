"""A game's states and moves, numbered as they arise."""

from collections.abc import Hashable
from math import gcd

import numpy as np

from cardprob.maths.arrays import Array
from cardprob.maths.lookups import Memo, Numbering
from cardprob.problems.game import Game
from cardprob.problems.moves import Choose, End, Gain, State
from cardprob.problems.problem import Outcome
from cardprob.support.job import Job

PLAYING, ENDED, CHOOSING = 0, 1, 2
UNKNOWN = -1
STATE_BYTES = 300


class Rules:
    """Asks the game for each move once, and only when the move can arise.

    `table[state, label]` holds a move: its target state and its gain, each by number.
    """

    fields = 2

    def __init__(self, game: Game, job: Job) -> None:
        self.game, self.job = game, job
        self.labels = [label for label, count in game.deck.counts.items() if count]
        self.counts = [game.deck.counts[label] for label in self.labels]
        if game.replace:  # only proportions matter, and small ones keep the integers short
            self.counts = [count // gcd(*self.counts) for count in self.counts]
        self.states: list[State] = []
        self.gains: Numbering[Gain] = Numbering({game._nothing: 0})
        self.kind = np.zeros(16, np.int8)
        self.table = np.full((16, len(self.labels), self.fields), UNKNOWN, np.int32)
        self._numbers: dict[Hashable, int] = {}
        self._sized, self.has_choices = 0, False
        self.reorders = False  # whether merging has lost the order in which some options were listed
        self.options = Memo(self._options)
        self._prepare()
        self.start = self.enter(*game._split(game.start))

    def _prepare(self) -> None:
        """For a subclass to set up before the start is entered."""

    @property
    def even(self) -> bool:
        """Does a state alone settle the chances of its moves, with replacement? Renaming can upset that."""
        return self.fields == Rules.fields or len(set(self.counts)) == 1

    def ending(self, end: int, tallies: Gain) -> tuple[Outcome, Gain]:
        return self.game._ending(self.states[end].outcome, tallies)

    def _options(self, state: int) -> list[tuple[int, ...]]:
        """The moves that take no card: a decision's options, or else the one that stays put."""
        here = self.states[state]
        moves = [option for _, option in here.options] if isinstance(here, Choose) else [here]
        return [self.enter(*self.game._split(move)) for move in moves]

    def targets(self, state: int) -> list[int]:
        """The state that each label leads to, when all can arise."""
        if self.table[state, 0, 0] == UNKNOWN:
            moves = [self._ask(state, label) for label in range(len(self.labels))]
            self.table[state] = moves
        return self.table[state, :, 0].tolist()

    def size(self) -> int:
        """About how many bytes have gone to new states since the last call."""
        new, self._sized = len(self.states) - self._sized, len(self.states)
        return new * (STATE_BYTES + 2 * self.table[0].nbytes)

    def renamed(self, left: Array, moves: Array) -> Array:
        """The cards left after each move, in its target's own naming of the labels."""
        return left

    def finish(self, state: int) -> int:
        """The End that a state comes to when the cards run out."""
        return self._number(End(self.game._finish(self.states[state])))

    def enter(self, state: State, gain: Gain) -> tuple[int, ...]:
        return self._number(state), self.gains[gain]

    def _number(self, state: State) -> int:
        number = self._numbers.setdefault(state, len(self.states))
        if number == len(self.states):
            if number == len(self.kind):
                self.job.afford(2 * self.table.nbytes, "The table of moves")
                self.kind = np.append(self.kind, np.zeros_like(self.kind))
                self.table = np.concatenate([self.table, np.full_like(self.table, UNKNOWN)])
            self.states.append(state)
            self.kind[number] = (
                ENDED if isinstance(state, End) else CHOOSING if isinstance(state, Choose) else PLAYING
            )
            self.has_choices |= isinstance(state, Choose)
        return number

    def _ask(self, state: int, label: int) -> tuple[int, ...]:
        self.job.afford(0, "Holding the game's states")
        return self.enter(*self.game._move(self.states[state], self.labels[label]))

    def moves(self, states: Array, labels: Array) -> Array:
        """The move for each of these pairs."""
        found = self.table[states, labels]
        unknown = found[:, 0] == UNKNOWN
        if not unknown.any():
            return found
        pairs = np.unique(states[unknown].astype(np.int64) * len(self.labels) + labels[unknown])
        self.job.afford(150 * len(pairs), "Holding the game's states")
        new_states, new_labels = np.divmod(pairs, len(self.labels))
        answers = list(map(self._ask, new_states.tolist(), new_labels.tolist()))
        self.table[new_states, new_labels] = answers
        return self.table[states, labels]
