"""A trial's piles on the walk: a slot for each, and the transfers that rearrange and fill them."""

from collections import Counter
from typing import Any

import numpy as np

from cardprob.engines.walk.space import Classes, narrowed
from cardprob.maths.arrays import Array
from cardprob.maths.lookups import Numbering

KEPT = 0  # the transfer that leaves every pile as it is

Lot = tuple[tuple[int, int], ...]  # labels, each with a count
Transfer = tuple[tuple[int | None, Lot], ...]  # for each slot: the one that it comes from, and what it gains


class Transfers:
    def __init__(self) -> None:
        self.slots = 1
        self.labels: Numbering[Any] = Numbering()
        self._numbers: Numbering[Transfer | None] = Numbering({None: KEPT})
        self._transfers: list[Transfer] = [()]
        self._lots: dict[frozenset[int], None] = {}
        self._classified = 0

    def number(self, transfer: Transfer) -> int:
        if transfer not in self._numbers:
            self._transfers.append(transfer)
            self.slots = max(self.slots, len(transfer))
            for _, lot in transfer:
                self.set_apart(*(label for label, _ in lot))
        return self._numbers[transfer]

    def in_place(self, slots: int, slot: int, lot: Lot) -> int:
        """The transfer by which one pile gains or loses some cards."""
        return (
            self.number(tuple((other, lot if other == slot else ()) for other in range(slots)))
            if lot
            else KEPT
        )

    def after(self, number: int, piles: list[Counter[int]]) -> list[Counter[int]]:
        """For one play's real cards."""
        moved = [
            (Counter() if source is None else piles[source].copy(), lot)
            for source, lot in self._transfers[number]
        ]
        for pile, lot in moved:
            for label, count in lot:
                pile[label] += count
        return piles if number == KEPT else [pile for pile, _ in moved]

    def set_apart(self, *labels: int) -> None:
        self._lots[frozenset(labels)] = None

    def classes(self, so_far: Classes) -> Classes:
        """Labels can share a class only if every lot of cards holds either all of them or none."""
        if self._classified == len(self._lots) and so_far:
            return so_far
        self._classified = len(self._lots)
        new = set().union(*self._lots).difference(*so_far)
        alike: dict[tuple[Any, ...], list[int]] = {}
        for number, labels in enumerate([*so_far, sorted(new)]):
            for label in labels:
                alike.setdefault((number, *(label in lot for lot in self._lots)), []).append(label)
        return list(alike.values())

    def made(self, left: Array, transfers: Array, classes: Classes) -> Array:
        """Rows of cards left, each after its transfer. The last column is no pile's."""
        moved = np.flatnonzero(transfers != KEPT)
        if not len(moved):
            return left
        numbers, which = np.unique(transfers[moved], return_inverse=True)
        sources, added = self._tables(numbers.tolist(), classes)
        piles = np.zeros((len(moved), self.slots + 1, len(classes)), np.int64)  # with an empty one last
        piles[:, :-1] = left[moved, :-1].reshape(len(moved), self.slots, len(classes))
        piles = piles[np.arange(len(moved))[:, None], sources[which]] + added[which]
        left = left.astype(np.promote_types(left.dtype, narrowed(piles).dtype))
        left[moved, :-1] = piles.reshape(len(moved), -1)
        return left

    def _tables(self, numbers: list[int], classes: Classes) -> tuple[Array, Array]:
        """For each of these transfers and each slot: where it comes from, and what it gains of each class."""
        sources = np.full((len(numbers), self.slots), self.slots)
        added = np.zeros((len(numbers), self.slots, len(classes)), np.int64)
        class_of = {label: i for i, labels in enumerate(classes) for label in labels}
        for row, number in enumerate(numbers):
            for slot, (source, lot) in enumerate(self._transfers[number]):
                sources[row, slot] = self.slots if source is None else source
                for label, count in lot:
                    added[row, slot, class_of[label]] += count
        return sources, added
