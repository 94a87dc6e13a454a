"""A trial as the walk sees it: states that name their piles, and leave the counts to the walk."""

from collections.abc import Iterable, Sequence
from math import inf
from typing import Any, NamedTuple

import numpy as np

from cardprob.engines.walk.space import Arc, Classes, Space, narrowed
from cardprob.maths.arrays import Array, distinct_rows
from cardprob.maths.lookups import Numbering
from cardprob.problems.decisions import TrialDecision
from cardprob.problems.moves import CHOOSING, ENDED, MEASURING
from cardprob.support.job import Job

from .asides import Aside
from .exact_random import weights_of
from .nodes import RUN_BYTES, Explorer, Finish, Node, Step, Transfer
from .program import Program
from .questions import Answer

CARD_BYTES = 50
SECONDS_A_BYTE = 1.5e-8  # of what runs are charged
OBJECT_SECONDS = 1.2e-5  # to freeze one
KEPT = 0  # the transfer that leaves every pile as it is


class Dealing(NamedTuple):
    """A node, and the cards dealt so far if it wants some. A hand has no order, so these merge."""

    node: Node
    hand: tuple[int, ...] = ()


class TrialSpace(Space):
    """The last column of the cards left holds what a policy remembers."""

    probes = 8  # since each step of each takes a run for every answer

    def __init__(self, program: Program, job: Job) -> None:
        super().__init__(1, job)
        self.explorer = Explorer(program)
        self._transfers: Numbering[Transfer | None] = Numbering({None: KEPT})
        self._presences: dict[frozenset[int], None] = {}  # the labels in each lot of cards that joins a pile
        self._classified = self._billed = self._spent = 0
        self._answered: dict[tuple[Node, Answer], Arc] = {}
        self._branches: dict[int, tuple[list[Arc], Sequence[int]]] = {}
        self.start = self._entered(self.explorer.step(None, None), ())

    def after(self, node: Node, answer: Answer) -> Arc:
        if (arc := self._answered.get((node, answer))) is None:
            arc = self._answered[node, answer] = self._entered(self.explorer.step(node, answer), node.piles)
            self._spend(has_ended=self.kind[arc[0]] == ENDED)
            if len(self._answered) % 32 == 0:
                self.job.afford(self.explorer.charged, "Running the trial")
                self.job.report("Running the trial", self.explorer.runs, 0)
        return arc

    def _spend(self, has_ended: bool) -> None:
        """A run that ends has no state to freeze, and face-down cards double the work."""
        seconds = SECONDS_A_BYTE * (self.explorer.charged - self._spent) * (1 if has_ended else 3)
        self._spent = self.explorer.charged
        program = self.explorer.program
        objects, program.objects_frozen = program.objects_frozen, 0
        self.job.spend((2 * seconds if program.has_shuffles else seconds) + OBJECT_SECONDS * objects)

    def _entered(self, step: Step, piles_before: tuple[int, ...]) -> Arc:
        gain = self.gains[step.gain,]
        if isinstance(step.target, Finish):
            end = self._number(ENDED, step.target)
            if step.target.error:
                self.failures.append(end)
            return end, gain, KEPT
        unmoved = step.transfer == tuple([(pile, ()) for pile in range(len(piles_before))])
        return self._state(step.target), gain, KEPT if unmoved else self._transfer(step.transfer)

    def _state(self, node: Node, hand: tuple[int, ...] = ()) -> int:
        kind, serial = node.question.kind, node.question.stack
        return self._number(kind, Dealing(node, hand), node.piles.index(serial) if serial else 0)

    def _transfer(self, transfer: Transfer) -> int:
        if transfer not in self._transfers:
            self.piles = max(self.piles, len(transfer))
            for _, counts in transfer:
                self._allow_labels(len(counts))
                self._presences[frozenset(label for label, count in enumerate(counts) if count)] = None
        return self._transfers[transfer]

    def _asked(self, states: list[int], labels: Iterable[int]) -> list[Arc]:
        arcs = []
        self.explorer.charged += CARD_BYTES * len(states)
        for state, label in zip(states, labels, strict=True):
            node, hand = self.states[state]
            hand = tuple(sorted([*hand, label]))
            is_whole = len(hand) == node.question.detail
            arcs.append(self.after(node, hand) if is_whole else (self._state(node, hand), 0, KEPT))
        return arcs

    def branches(self, state: int) -> tuple[list[Arc], Sequence[int]]:
        if state not in self._branches:
            node, _ = self.states[state]
            kind, _, detail, _ = node.question
            weights = weights_of(len(detail.told.options) if kind == CHOOSING else detail)
            self.job.afford(self.explorer.charged + RUN_BYTES * len(weights), "Running the trial")
            self._branches[state] = [self.after(node, option) for option in range(len(weights))], weights
        return self._branches[state]

    def decisions(
        self, states: Array, piles: Array, *columns: Array
    ) -> tuple[list[TrialDecision], Array, Array]:
        """The different decisions that these states make with these piles, split further by any columns.

        Also gives a row at which each is made, and which one each row makes.
        """
        distinct, state_of = np.unique(states, return_inverse=True)
        asides = list(map(self._asides_told, distinct.tolist()))
        sizes, shelf = piles.sum(axis=2), self.explorer.program.shelf
        told = np.zeros((max(map(len, asides)), len(states)), int)  # a number for each value
        patterns: Numbering[tuple[tuple[int, int], ...]] = Numbering()
        pattern_of = np.array([patterns[tuple(places.values())] for places in asides])[state_of]
        for places, pattern in patterns.items():
            rows = np.flatnonzero(pattern_of == pattern)
            for column, (pile, index) in zip(told, places, strict=False):
                column[rows] = shelf.numbered(sizes[rows, pile], index)
        examples, which = distinct_rows(states, *told, *columns)
        decisions = []
        for state, size in zip(state_of[examples].tolist(), sizes[examples].tolist(), strict=True):
            shown = self.states[distinct[state]].node.question.detail.decision
            values = {name: shelf.values[size[pile]][index] for name, (pile, index) in asides[state].items()}
            decisions.append(TrialDecision(shown.options, shown.knowing | values, shown.minimise))
        return decisions, examples, which

    def _asides_told(self, state: int) -> dict[Any, tuple[int, int]]:
        """The pile and the index of each stand-in among what a state's player is told."""
        node = self.states[state].node
        knowing = node.question.detail.decision.knowing.items()
        return {
            name: (node.piles.index(held.serial), held.index) for name, held in knowing if type(held) is Aside
        }

    def settled(self, state: int, cards: int) -> Arc:
        node, hand = self.states[state]
        return self.after(node, cards if node.question.kind == MEASURING else hand)

    def classes(self, so_far: Classes) -> Classes:
        """Labels can share a class only if every lot of cards holds either all of them or none."""
        if self._classified == len(self._presences):
            return so_far
        self._classified = len(self._presences)
        new = set().union(*self._presences).difference(*so_far)
        alike: dict[tuple[Any, ...], list[int]] = {}
        for number, labels in enumerate([*so_far, sorted(new)]):
            for label in labels:
                alike.setdefault((number, *(label in lot for lot in self._presences)), []).append(label)
        return list(alike.values())

    def first_left(self, classes: Classes) -> Array:
        return np.zeros((1, self.piles * len(classes) + 1), np.int8)

    def transferred(self, left: Array, arcs: Array, classes: Classes) -> Array:
        transfers = arcs[:, 2]
        moved = np.flatnonzero(transfers != KEPT)
        if not len(moved):
            return left
        numbers, which = np.unique(transfers[moved], return_inverse=True)
        sources, added = self._tables(numbers.tolist(), classes)
        piles = np.zeros((len(moved), self.piles + 1, len(classes)), np.int64)  # with an empty one last
        piles[:, :-1] = left[moved, :-1].reshape(len(moved), self.piles, len(classes))
        piles = piles[np.arange(len(moved))[:, None], sources[which]] + added[which]
        left = left.astype(np.promote_types(left.dtype, narrowed(piles).dtype))
        left[moved, :-1] = piles.reshape(len(moved), -1)
        return left

    def _tables(self, numbers: list[int], classes: Classes) -> tuple[Array, Array]:
        """For each of these transfers and each pile: where it comes from, and what it gains of each class."""
        sources = np.full((len(numbers), self.piles), self.piles)
        added = np.zeros((len(numbers), self.piles, len(classes)), np.int64)
        transfers, class_of = (
            list(self._transfers),
            {label: i for i, labels in enumerate(classes) for label in labels},
        )
        for row, number in enumerate(numbers):
            for pile, (source, counts) in enumerate(transfers[number] or ()):
                sources[row, pile] = self.piles if source is None else source
                for label, count in enumerate(counts):
                    if count:
                        added[row, pile, class_of[label]] += count
        return sources, added

    def new_bytes(self) -> int:
        new, self._billed = self.explorer.charged - self._billed, self.explorer.charged
        return new

    def familiar(self, met: list[int], known: int) -> int:
        """Dice multiply the states within a round. If probes meet later, each round forgets its dice."""
        return len(met) - len({state for state in met if state >= known})

    def room(self, classes: Classes, drawn: int, levels: int) -> list[float]:
        return [inf if classes else 1] * levels
