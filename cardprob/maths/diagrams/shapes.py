"""A diagram without its leaves: a way of sorting all sequences of draws into numbered groups.

A shape is its last layer, under the shape of all the layers above. Equal shapes are one object, and every
step of work on a layer is remembered. So a value that gains one draw costs one layer, however deep it is.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import count
from typing import Any
from weakref import WeakValueDictionary

import numpy as np

from cardprob.maths.arrays import Array
from cardprob.support.errors import OverBudget

from .distinct import numbered, numbered_rows

LAYER_SECONDS, CELL_SECONDS = 6e-5, 1.6e-8  # estimates, for a budget that does not read the clock
INSTALMENT = 0.01  # seconds
CELL_BYTES = 60  # at the peak of making a layer
LEAF_BYTES = 2500  # of which most stands for the time that a leaf takes


class TooWide(OverBudget):
    """A value must tell too many pasts apart."""


class TooManyValues(OverBudget):
    """A value can be too many different things."""


class Store:
    """The shapes of one solve, and its budget."""

    def __init__(self, memory: int, charge: Callable[[float], None]) -> None:
        """`charge` is told of the estimated seconds of work, every so often, and may raise."""
        self._charge, self.work, self._charged = charge, 0.0, -INSTALMENT
        self.widest, self.most_leaves = memory // (2 * CELL_BYTES), max(memory // (2 * LEAF_BYTES), 100)
        self.levels = count()
        self.shapes: WeakValueDictionary[Any, Shape] = WeakValueDictionary()
        self.memo: dict[Any, Any] = {}
        self._held = 0

    def spend(self, seconds: float) -> None:
        self.work += seconds
        if self.work > self._charged + INSTALMENT:
            owed, self._charged = self.work - max(self._charged, 0), self.work
            self._charge(owed)

    def work_on(self, cells: int) -> None:
        if cells > self.widest:
            raise TooWide("must remember too many different combinations of the earlier draws")
        self.spend(LAYER_SECONDS + CELL_SECONDS * cells)
        self._held += cells + 200
        if self._held > 4 * self.widest:
            self.memo.clear()
            self._held = 0


@dataclass(eq=False)
class Urn:
    """The cards of one shuffle: so many of each face."""

    faces: list[Any]
    counts: list[int]


@dataclass(eq=False, slots=True)
class Variable:
    """One roll of a die with these weights, or one card from an urn.

    It gets its level when it first meets another, so that two decks which are read side by side interleave.
    """

    store: Store
    weights: Sequence[int]
    urn: Urn | None = None
    after: tuple["Shape", ...] = ()  # what decides whether it is drawn, which must lie above it
    level: int = field(default=-1, init=False)

    def place(self) -> None:
        if self.level < 0:
            for shape in self.after:
                shape.variable.place()
            self.level, self.after = next(self.store.levels), ()


class Shape:
    """From group `g` of the shape above, face `f` of the variable leads to `table[g, columns[f]]`.

    Groups and columns are numbered in the order in which they first appear.
    """

    __slots__ = ("__weakref__", "above", "columns", "size", "table", "variable")

    above: "Shape"
    variable: Variable
    columns: Array
    table: Array
    size: int

    def layers(self) -> list["Shape"]:
        """From the top down."""
        return list(self._upwards())[::-1]

    def _upwards(self) -> Iterator["Shape"]:
        shape = self
        while shape is not TOP:
            yield shape
            shape = shape.above


TOP = Shape()  # before any draw
TOP.size = 1

Crossing = tuple[Shape, Array, Array]  # and, for each of its groups, the groups of the two that were crossed


def _layer(above: Shape, variable: Variable, columns: Array, table: Array, size: int) -> Shape:
    key = above, variable, columns.tobytes(), table.tobytes()
    shape = variable.store.shapes.get(key)
    if shape is None:
        shape = variable.store.shapes[key] = Shape()
        shape.above, shape.variable, shape.size = above, variable, size
        shape.columns = np.frombuffer(key[2], np.int32)
        shape.table = np.frombuffer(key[3], np.int32).reshape(table.shape)
    return shape


def extended(above: Shape, variable: Variable) -> Shape:
    """With a group for each group above and each face of a new variable, which has two faces or more."""
    faces = len(variable.weights)
    variable.store.work_on(above.size * faces)
    if above is not TOP:
        above.variable.place()
        variable.place()
    table = np.arange(above.size * faces, dtype=np.int32).reshape(above.size, faces)
    return _layer(above, variable, np.arange(faces, dtype=np.int32), table, table.size)


def crossed(first: Shape, second: Shape) -> Crossing:
    """The shape that tells apart all that either does."""
    pending = []
    while (crossing := _known_crossing(first, second)) is None:
        pending.append((first, second))
        first, second = _above_both(first, second)
    for first, second in reversed(pending):
        crossing = first.variable.store.memo[first, second] = _crossed_layer(crossing, first, second)
    return crossing


def _known_crossing(first: Shape, second: Shape) -> Crossing | None:
    if first is not second and first is not TOP and second is not TOP:
        return first.variable.store.memo.get((first, second))
    both = second if first is TOP else first
    own, none = np.arange(both.size), np.zeros(both.size, np.intp)
    return both, none if first is TOP else own, none if second is TOP else own


def _above_both(first: Shape, second: Shape) -> tuple[Shape, Shape]:
    if first.variable is second.variable:
        return first.above, second.above
    first.variable.place()
    second.variable.place()
    return (first.above, second) if first.variable.level > second.variable.level else (first, second.above)


def _crossed_layer(crossing: Crossing, first: Shape, second: Shape) -> Crossing:
    above, left, right = crossing
    last = first if first.variable.level >= second.variable.level else second
    if first.variable is second.variable:
        columns, faces = numbered(first.columns * np.int64(second.table.shape[1]) + second.columns)
        last.variable.store.work_on(above.size * len(faces))
        firsts = first.table.take(first.columns[faces], 1).take(left, 0)
        seconds = second.table.take(second.columns[faces], 1).take(right, 0)
    else:
        columns = last.columns
        last.variable.store.work_on(above.size * last.table.shape[1])
        firsts = first.table.take(left, 0) if last is first else left[:, None]
        seconds = second.table.take(right, 0) if last is second else right[:, None]
    kind: Any = np.int32 if first.size * second.size < 2**31 else np.int64
    pairs = firsts.astype(kind, copy=False) * kind(second.size) + seconds.astype(kind, copy=False)
    groups, examples = numbered(pairs.ravel(), first.size * second.size)
    shape = _layer(above, last.variable, columns, groups.reshape(pairs.shape), len(examples))
    left, right = np.divmod(pairs.ravel()[examples], second.size)
    return shape, left, right


def merged(shape: Shape, groups: Array, size: int) -> Shape:
    """The smallest shape that tells apart only these `size` groups of the shape's own groups."""
    pending = []
    while 1 < size < shape.size:
        store, key = shape.variable.store, (shape, groups.tobytes())
        if known := store.memo.get(key):
            shape = known
            break
        store.work_on(shape.table.size)
        table = groups.take(shape.table)
        groups, rows = numbered_rows(table)
        table = table.take(rows, 0)
        columns, kept = numbered_rows(table.T)
        pending.append((key, shape.variable, columns.take(shape.columns), table.take(kept, 1), size))
        shape, size = shape.above, len(rows)
    shape = TOP if size == 1 else shape
    for key, variable, columns, table, size in reversed(pending):
        if table.shape[1] > 1:  # or else the draw does not matter
            shape = _layer(shape, variable, columns, table, size)
        variable.store.memo[key] = shape
    return shape
