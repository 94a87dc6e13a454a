"""Symmetric games: situations that differ only in the names of their labels merge."""

from itertools import pairwise
from typing import Any

import numpy as np

from cardprob.cards.deck import Label
from cardprob.maths.arrays import Array
from cardprob.maths.lookups import Memo, Numbering
from cardprob.problems.moves import CHOOSING, ENDED, Move, State
from cardprob.problems.rule import Rule

from .renaming import places_in, renamed, shape

Blocks = tuple[int, ...]  # for each label, the number of the run of labels that a state treats alike


class StandardNames:
    """The naming in which each label is named by where it stands in the state."""

    merges = True

    def __init__(self, rule: Rule, labels: list[Label]) -> None:
        self.rule, self.labels = rule, labels
        self.reorders = False  # whether merging has lost the order in which some options were listed
        self._renamings: Numbering[tuple[tuple[int, ...], Blocks]] = Numbering()
        self._standard = Memo(self._standardise)
        self._blocks: dict[Move, Blocks] = {}

    def standard(self, move: Move) -> tuple[State, int]:
        return self._standard(move.kind, move.state)

    def blocks(self, standard: Move) -> Blocks:
        return self._blocks[standard]

    def _standardise(self, kind: int, state: State) -> tuple[State, int]:
        places = places_in(shape(Move(kind, state), self.rule), self.labels)
        signatures = [places.get(label, []) for label in self.labels]
        order = sorted(range(len(self.labels)), key=signatures.__getitem__)
        names = {self.labels[old]: new for old, new in zip(order, self.labels, strict=True)}
        standard = Move(kind, state if kind == ENDED else renamed(state, names))
        if standard not in self._blocks:
            self._blocks[standard] = self._alike(standard, sorted(signatures))
        return standard.state, self._renamings[tuple(order), self._blocks[standard]]

    def _alike(self, move: Move, signatures: list[Any]) -> Blocks:
        """Neighbouring labels share a block if swapping them leaves the state as it is."""
        whole, blocks = shape(move, self.rule), [0] * len(self.labels)
        for i, (a, b) in enumerate(pairwise(self.labels), 1):
            swap = {a: b, b: a}
            alike = signatures[i - 1] == signatures[i] and (
                not signatures[i] or renamed(whole, swap) == whole
            )
            if alike and move.kind == CHOOSING:
                self.reorders |= renamed(move.state, swap) != move.state
            blocks[i] = blocks[i - 1] if alike else blocks[i - 1] + 1
        return tuple(blocks)

    def renamed(self, left: Array, renamings: Array) -> Array:
        """The counts follow their labels, and are then sorted within each block."""
        if not left.size:
            return left
        orders, blocks = (np.array(column, np.int32) for column in zip(*self._renamings, strict=True))
        left = np.take_along_axis(left, orders[renamings], axis=1)
        floors = (blocks.astype(np.int64) * (int(left.max()) + 1))[renamings]  # keep the blocks apart
        return (np.sort(left + floors, axis=1) - floors).astype(left.dtype)
