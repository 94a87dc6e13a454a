"""What the walk walks: the states and moves of a game or a trial, numbered as they arise."""

from abc import ABC, abstractmethod
from collections import defaultdict
from collections.abc import Hashable, Iterable
from itertools import chain

import numpy as np

from cardprob.maths.arrays import Array, uniques
from cardprob.maths.lookups import Numbering
from cardprob.problems.moves import CHOOSING, Gain, State
from cardprob.support.errors import OutOfTime
from cardprob.support.job import Job

UNASKED = -1

Arc = tuple[
    int, int, int
]  # a move in numbers: its target state, its gain, and its transfer of the cards left
Classes = list[list[int]]  # labels, by number, that nothing has told apart


class Space(ABC):
    """Asks for each move once, and as a rule only when the move can arise.

    The cards left are a row of counts: for each pile in turn, a column for each class of labels. Any
    columns after those are the space's own.
    """

    start: Arc
    limit: int | None = None  # the draws after which the cards have run out
    replace = False
    piles = 1
    may_list_tails = True  # if transfer 0 is the one that leaves the cards as they are
    keeps_answers = False  # whether a level says which class each of its edges draws
    probes = 64  # plays by which the walk looks ahead

    def __init__(self, tallies: int, job: Job) -> None:
        self.job = job
        self.states: list[State] = []
        self.gains: Numbering[Gain] = Numbering({(0,) * tallies: 0})
        self.kind = np.zeros(16, np.int8)
        self.pile = np.zeros(16, np.int32)  # that each state draws from
        self.has_choices = False
        self.failures: list[int] = []  # the ends that stand for an exception
        self._arcs = np.full((16, 0, 3), UNASKED, np.int32)  # by state and label
        self._numbers: dict[int, dict[Hashable, int]] = defaultdict(dict)  # by kind

    @abstractmethod
    def classes(self, so_far: Classes) -> Classes:
        """The classes, with any new labels added, and split where the piles themselves tell labels apart."""

    @abstractmethod
    def first_left(self, classes: Classes) -> Array:
        """The one row of cards that `start` is applied to."""

    @abstractmethod
    def transferred(self, left: Array, arcs: Array, classes: Classes) -> Array:
        """Rows of cards left, each as its arc's target sees them."""

    @abstractmethod
    def branching(self, states: Array) -> tuple[Array, Array, Array]:
        """The arcs that take no card, as a decision's or a die's: each state's number, they, their ways."""

    @abstractmethod
    def settled(self, state: int, found: int) -> Arc:
        """Where a state goes if it can draw no card, or if it only asks about its pile."""

    def measured(self, states: Array, cards: Array, classes: Classes) -> Array:
        """What each of these states finds out about its pile, for `settled`."""
        return np.zeros(len(states), int)

    @abstractmethod
    def new_bytes(self) -> int:
        """About how many bytes have gone to new states since the last call."""

    def draws(self, states: Array, cards: Array) -> Array:
        """The ways to draw each class from these piles. Draws that come to the same may be counted as one."""
        return cards

    @abstractmethod
    def room(self, classes: Classes, drawn: int, levels: int) -> list[float]:
        """For so many levels on, the most times as many different rows of cards as this one can have."""

    @abstractmethod
    def _asked(self, states: list[int], labels: Iterable[int]) -> list[Arc]:
        """Where a card of each label leads from each state."""

    def _number(self, kind: int, state: State, pile: int = 0) -> int:
        number = self._numbers[kind].setdefault(state, len(self.states))
        if number == len(self.states):
            self._add_states(kind, [state], pile)
        return number

    def _add_states(self, kind: int, states: list[State], pile: int) -> None:
        places = slice(len(self.states), len(self.states) + len(states))
        while places.stop > len(self.kind):
            self.job.afford(2 * self._arcs.nbytes, "The table of moves")
            self.kind, self.pile = (
                np.resize(self.kind, 2 * len(self.kind)),
                np.resize(self.pile, 2 * len(self.kind)),
            )
            self._arcs = np.concatenate([self._arcs, np.full_like(self._arcs, UNASKED)])
        self.states += states
        self.kind[places], self.pile[places] = kind, pile
        self.has_choices |= kind == CHOOSING

    def _allow_labels(self, labels: int) -> None:
        if (more := labels - self._arcs.shape[1]) > 0:
            self.job.afford(12 * labels * len(self._arcs), "The table of moves")
            self._arcs = np.pad(self._arcs, [(0, 0), (0, more), (0, 0)], constant_values=UNASKED)

    def known_targets(self, states: Array) -> Array:
        """By state and label, or UNASKED."""
        return self._arcs[states, :, 0]

    def arcs_if_sound(self, state: int, labels: list[int]) -> list[Arc | None]:
        """The arcs of pairs that may never arise. None for any that it fails to ask for."""
        known = self._arcs[state].tolist()
        if unasked := [label for label in labels if known[label][0] == UNASKED]:
            try:
                arcs = self._asked([state] * len(unasked), unasked)
            except OutOfTime:
                raise
            except Exception:
                return (
                    [arc for n in labels for arc in self.arcs_if_sound(state, [n])] if labels[1:] else [None]
                )
            for label, arc in zip(unasked, arcs, strict=True):
                known[label] = arc
            self._arcs[state].flat = list(chain.from_iterable(known))
        return [tuple(known[label]) for label in labels]

    def arcs(self, states: Array, labels: Array) -> Array:
        """The arc for each of these pairs."""
        found = self._arcs[states, labels]
        unasked = found[:, 0] == UNASKED
        if not unasked.any():
            return found
        width = self._arcs.shape[1]
        pairs = uniques(states[unasked].astype(np.int64) * width + labels[unasked])
        self.job.afford(150 * len(pairs), "Holding the game's states")
        new_states, new_labels = np.divmod(pairs, width)
        answers = self._asked(new_states.tolist(), new_labels.tolist())
        self._arcs[new_states, new_labels] = np.fromiter(chain.from_iterable(answers), np.int32).reshape(
            -1, 3
        )
        return self._arcs[states, labels]


def narrowed(counts: Array) -> Array:
    """In the smallest signed type that holds them."""
    return counts.astype(np.min_scalar_type(-1 - int(counts.max(initial=0))))
