"""Symmetric games: situations that differ only in the names of their labels merge."""

from itertools import accumulate, groupby, pairwise
from operator import itemgetter
from typing import Any

import numpy as np

from cardprob.cards.counts import Label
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
        whole, starts_block = shape(move, self.rule), []
        for signature, run in groupby(zip(signatures, self.labels, strict=True), key=itemgetter(0)):
            labels = [label for _, label in run]
            all_alike = not signature or self._ignores(move, whole, labels)
            starts_block += [
                True,
                *(not (all_alike or self._ignores(move, whole, [a, b])) for a, b in pairwise(labels)),
            ]
        return tuple(accumulate(starts_block, initial=-1))[1:]

    def _ignores(self, move: Move, whole: Any, labels: list[Label]) -> bool:
        """Whether no order of these labels changes the state. A swap and a cycle give them all."""
        swap, cycle = [*reversed(labels[:2]), *labels[2:]], [*labels[1:], labels[0]]
        renamings = [dict(zip(labels, image, strict=True)) for image in (swap, cycle)]
        if any(renamed(whole, names) != whole for names in renamings):
            return False
        if move.kind == CHOOSING:
            self.reorders |= any(renamed(move.state, names) != move.state for names in renamings)
        return True

    def renamed(self, left: Array, renamings: Array) -> Array:
        """The counts follow their labels, and are then sorted within each block."""
        if not left.size:
            return left
        (used, which), known = np.unique(renamings, return_inverse=True), list(self._renamings)
        orders, blocks = (
            np.array(column, np.int32) for column in zip(*map(known.__getitem__, used), strict=True)
        )
        left = np.take_along_axis(left, orders[which], axis=1)
        floors = (blocks.astype(np.int64) * (int(left.max()) + 1))[which]  # keep the blocks apart
        return (np.sort(left + floors, axis=1) - floors).astype(left.dtype)
