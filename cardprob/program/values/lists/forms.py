"""The forms in which a list holds its items. Each is cheap for one way of using a list.

A form that does not know its order is a guess. If the order is read after all, the run starts again.
"""

import operator
from collections import Counter
from collections.abc import Callable
from functools import reduce
from typing import Any

from cardprob.maths.diagrams.diagram import Condition, Diagram, apply, both, key_of, leaves_of, negated
from cardprob.maths.diagrams.shapes import Urn
from cardprob.program.cells import Cell, has_leaf, place_beside
from cardprob.program.flow import any_of, fail, fail_if, spread, when
from cardprob.program.state import Unsupported, needs_order, now, refuse
from cardprob.program.values.base import Entry, is_plain
from cardprob.program.values.dice import urn_of
from cardprob.program.values.operations import total
from cardprob.support.limits import MOST_DEALT

from .rows import is_solid, located, size_of, solid

Slot = tuple[Any, Cell]  # a cell that says whether it is there, or True if it always is; and its value
CardCounts = list[tuple[Any, Any]]  # a count and a value, either of which may be random
MOST_SLOTS = 2 * 10**5
FEW_CARDS = 6  # which are quickly shuffled as they are


class ListForm:
    def in_order(self) -> "Slots":
        raise NotImplementedError

    def jumbled(self) -> list[Entry] | None:
        return None

    def length(self) -> Any:
        row = self.jumbled()
        return self.in_order().length() if row is None else size_of(row)


class Slots(ListForm):
    """The plain form: a slot for every item that the list has had in any play."""

    def __init__(self, row: list[Entry], new_cell: Callable[[Any], Cell] = Cell) -> None:
        now.store.spend(1e-6 * len(row))
        self.anchor = Cell(None)  # as old as the slots
        self.slots: list[Slot] = [
            (present is True or Cell(present), new_cell(value))
            for present, value in row
            if present is not False
        ]
        self.is_solid, self.has_changed = is_solid(self.slots), False
        self.contents: list[Entry] | None = None  # in some order, if a cut found them the same in every play

    def in_order(self) -> "Slots":
        return self

    def cells(self) -> list[tuple[Condition, Cell]]:
        now.store.spend(len(self.slots) * (2e-7 if self.is_solid else 1e-6 + 3e-8 * len(now.guard)))
        if self.is_solid:
            return self.slots
        return [(here, cell) for present, cell in self.slots if (here := presence(present)) is not False]

    def entries(self) -> list[Entry]:
        return [(present, cell.get()) for present, cell in self.cells()]

    def jumbled(self) -> list[Entry] | None:
        """A whole shuffled deck holds just what the deck did."""
        if self.contents and not self.has_changed:
            return list(self.contents)
        if self.slots and type(self.slots[0][1].value) is Diagram and is_solid(row := self.cells()):
            urn = urn_of([Cell.get(cell) for _, cell in row])
            return cards_in(urn) if urn and sum(urn.counts) == len(row) else None
        return None

    def length(self) -> Any:
        return len(self.slots) if self.is_solid else size_of(self.cells())

    def find(self, index: Any, error: str) -> list[tuple[Condition, int]]:
        """The slots that may be at an index. It may be random if there are gaps, and it is never negative."""
        if self.is_solid:
            places = range(len(self.slots))
            return [(True, places[index])] if -len(places) <= index < len(places) else fail(IndexError(error))
        is_forward = type(index) is Diagram or index >= 0
        places = range(len(self.slots))[:: 1 if is_forward else -1]
        row = ((here, place) for place in places if (here := presence(self.slots[place][0])) is not False)
        found = located(row, index if is_forward else ~index)
        fail_if(negated(any_of(is_here for is_here, _ in found)), IndexError(error))
        return found

    def insert(self, place: int, value: Any) -> None:
        if len(self.slots) > MOST_SLOTS:
            refuse("a very long list")
        present: Any = self.anchor.is_certain() or Cell(False, self.anchor)
        if present is not True:
            present.set(True)
            self.is_solid = False
            place_beside(now.guard, value)
        self.slots.insert(place, (present, Cell(value, self.anchor)))

    def take_out(self, found: list[tuple[Condition, int]]) -> None:
        for is_here, place in found:
            present, cell = self.slots[place]
            if is_here is True and self.anchor.is_certain():
                del self.slots[place]
                return
            if present is True:
                present, self.is_solid = Cell(True, self.anchor), False
                self.slots[place] = present, cell
            when(is_here, present.set, False)


def presence(present: Any) -> Condition:
    return present is True or present.get()


def cards_in(urn: Urn) -> list[Entry]:
    if sum(urn.counts) > MOST_DEALT:
        refuse("a very long list")
    return solid(face for face, count in zip(urn.faces, urn.counts, strict=True) for _ in range(count))


class Unsettled(ListForm):
    """Items whose order is worked out only if it is read, as those of a sorted hand."""

    def __init__(self, row: list[Entry], settle: Callable[[], list[Entry]]) -> None:
        self._row, self._settle = row, settle
        self._anchor = Cell(None)
        self._settled: Slots | None = None

    def jumbled(self) -> list[Entry] | None:
        return None if self._settled and self._settled.has_changed else list(self._row)

    def in_order(self) -> Slots:
        if self._settled is None:
            self._settled = at_birth(self._anchor, lambda: Slots(self._settle()))
        return self._settled


def at_birth(cell: Cell, make: Callable[[], Any]) -> Any:
    """Make something late, for all the plays that have this cell, as if it had been made with the cell."""
    before = now.guard, now.zone, now.base
    now.guard, now.zone, now.base = cell.birth, cell.zone, {}
    try:
        return make()
    except Unsupported as obstacle:
        obstacle.can_happen = True  # whichever plays asked for it
        raise
    finally:
        now.guard, now.zone, now.base = before


class Bag(ListForm):
    """A count for each plain value, so that `remove` need not search."""

    def __init__(self, card_counts: CardCounts, site: Any) -> None:
        self.site, self._anchor = site, Cell(None)
        self.counts = {value: (Cell(count), value) for count, value in card_counts}

    def in_order(self) -> Slots:
        needs_order(self.site)

    def card_counts(self) -> CardCounts:
        return [(count.get(), value) for count, value in self.counts.values()]

    def jumbled(self) -> list[Entry]:
        return copies_in(self.card_counts())

    def length(self) -> Any:
        return total(count for count, _ in self.card_counts())

    def count(self, wanted: Any) -> Any:
        return spread(wanted, lambda leaf: self.counts[leaf][0].get() if leaf in self.counts else 0)

    def has(self, wanted: Any) -> Condition:
        return apply(bool, self.count(wanted))

    def copy(self) -> ListForm | list[Entry]:
        return Bag(self.card_counts(), self.site)

    def add(self, value: Any, more: int, error: Exception | None = None) -> None:
        if not is_countable(value):
            needs_order(self.site)
        spread(value, lambda leaf: self.add_to_count(leaf, more, error))

    def add_to_count(self, leaf: Any, more: int, error: Exception | None) -> None:
        count, first = self.counts.setdefault(leaf, (Cell(0, self._anchor), leaf))
        if error:
            fail_if(apply(operator.le, count.get(), 0), error)
        elif key_of(first) != key_of(leaf):
            needs_order(self.site)
        count.set(apply(operator.add, count.get(), more))


def as_one_row(card_counts: CardCounts) -> Any:
    """Tuples of all its counts."""
    return reduce(lambda row, entry: apply(lambda a, n: (*a, n), row, entry[0]), card_counts, ())


def copies_in(card_counts: CardCounts) -> list[Entry]:
    return [
        (apply(operator.gt, count, copy), value)
        for count, value in card_counts
        for copy in range(max(leaves_of(count)))
    ]


def is_countable(value: Any) -> bool:
    return is_plain(value) and not any(type(leaf) is slice or leaf != leaf for leaf in leaves_of(value))


def card_counts_of(row: list[Entry]) -> CardCounts:
    """By value if that is shorter, and otherwise by slot."""
    distinct = {key_of(leaf): leaf for _, value in row for leaf in leaves_of(value)}
    if len(distinct) > max(len(row), FEW_CARDS):
        return [(apply(int, present), value) for present, value in row]
    sure = Counter(key_of(value) for present, value in row if present is True and type(value) is not Diagram)
    counts: dict[Any, Any] = {key: sure[key] for key in distinct}
    for present, value in row:
        for leaf in leaves_of(value) if present is not True or type(value) is Diagram else ():
            counts[key_of(leaf)] = total([both(present, has_leaf(value, leaf))], counts[key_of(leaf)])
    return [(counts[key], leaf) for key, leaf in distinct.items()]
