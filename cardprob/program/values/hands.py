"""A hand that has come through a cut as counts. Its cards are laid out, by ghosts, if they are read."""

import operator
from collections.abc import Iterator
from itertools import islice
from typing import Any

import numpy as np

from cardprob.maths.diagrams.diagram import (
    Condition,
    Diagram,
    apply,
    both,
    diagram,
    either,
    if_else,
    leaves_of,
    negated,
    reduced,
)
from cardprob.maths.diagrams.distinct import numbered_rows
from cardprob.maths.diagrams.shapes import TOP, extended, merged
from cardprob.program.cells import Cell
from cardprob.program.flow import any_of, fail_if, holds, is_possible, possible, spread
from cardprob.program.state import Guard, needs_order, now

from .base import Entry
from .forms import Bag, Form, Slots, Tally, Unsettled, as_one_row, copies_in, is_countable
from .ghosts import Alike, blurred, class_of, labels_in, new_ghost, unblurred
from .operations import entries, in_any_order, matches, total
from .rows import Row, either_row

MOST_PART_HANDS = 50_000
FOUND = object()


class _Glimpse:
    """Some cards that a hand has been seen to hold. They stay in it until one of their class is removed."""

    def __init__(self, row: list[Entry], anchor: Cell) -> None:
        self.row, self.guard = row, now.guard
        self._are_there = [Cell(False, anchor) for _ in row]
        for is_there, (present, _) in zip(self._are_there, row, strict=True):
            is_there.write(present, now.guard)
        self._losses: list[tuple[Guard, Any]] = []  # the class of each card that has gone unnoticed

    def holds_itself(self, card: Any) -> bool:
        """This very value, as a loop over the hand gives it, in all the plays in hand."""
        own = (
            is_there for is_there, (_, value) in zip(self._are_there, self.row, strict=True) if value is card
        )
        return any(
            not is_possible(either(negated(is_there.get()), self._may_have_lost(card))) for is_there in own
        )

    def holds(self, card: Any) -> bool:
        """A card equal to this, in all the plays in hand."""
        wanted = if_else(holds(now.guard, {}), card, FOUND)
        for is_there, (_, value) in zip(self._are_there, self.row, strict=True):
            labels = set(leaves_of(wanted))
            rival = apply(lambda own, labels=labels: own if own in labels else FOUND, value)
            wanted = apply(_unless_equal, wanted, if_else(is_there.get(), rival, FOUND))
        return wanted is FOUND and not is_possible(self._may_have_lost(card))

    def _may_have_lost(self, card: Any) -> Condition:
        own = apply(class_of, card) if self._losses else None
        return any_of(
            both(holds(guard, now.guard), apply(operator.is_, own, lost)) for guard, lost in self._losses
        )

    def lose(self, card: Any, classes: Any) -> None:
        if self.holds_itself(card):
            self._are_there[[value is card for _, value in self.row].index(True)].write(False, now.guard)
        else:
            self._losses.append((now.guard, classes))


def _unless_equal(wanted: Any, card: Any) -> Any:
    return FOUND if wanted == card else wanted


class Hand(Bag):
    """Some of its counts may be of classes. If it is scanned, its order may be read, and is the ghosts'."""

    def __init__(self, tally: Tally, site: Any, is_scanned: bool) -> None:
        super().__init__(tally, site)
        self.is_scanned = is_scanned
        self._glimpses: list[_Glimpse] = []
        self._laid_out: _Glimpse | None = None
        self._changes: list[Guard] = []  # since then

    def cards(self) -> list[Entry]:
        """All of them if it is scanned, and otherwise those that are counted by class."""
        if not self._laid_out or self._is_stale(self._laid_out):
            tally = [(count, own) for count, own in self.tally() if self.is_scanned or type(own) is Alike]
            self._laid_out = self.note_held(
                any_order(tally, self.site) if self.is_scanned else with_ghosts(tally)
            )
            self._changes = []
        return self._laid_out.row

    def _is_stale(self, cards: _Glimpse) -> bool:
        if not cards.guard.items() <= now.guard.items() and is_possible(
            negated(holds(cards.guard, now.guard))
        ):
            return True
        return any(is_possible(holds(guard, now.guard)) for guard in self._changes)

    def note_held(self, row: list[Entry]) -> _Glimpse:
        self._glimpses.append(glimpse := _Glimpse(row, self._anchor))
        return glimpse

    def in_order(self) -> Slots:
        return Slots(self.cards()) if self.is_scanned else needs_order(self.site)

    def jumbled(self) -> list[Entry]:
        return with_ghosts(self.tally())

    def copy(self) -> Form | list[Entry]:
        return self.cards() if self.is_scanned else Hand(self.tally(), self.site, False)

    def count(self, wanted: Any) -> Any:
        def one(own: Any) -> Any:
            return total(matches(self.cards(), wanted)) if type(own) is Alike else Bag.count(self, own)

        return spread(self._narrowed(apply(class_of, wanted)), one)

    def has(self, wanted: Any) -> Condition:
        def one(own: Any) -> Condition:
            if type(own) is not Alike:
                return apply(bool, Bag.count(self, own))
            return (type(wanted) is Diagram and self.surely_has(wanted)) or any_of(
                matches(self.cards(), wanted)
            )

        return spread(self._narrowed(apply(class_of, wanted)), one)

    def surely_has(self, card: Any) -> bool:
        """In all the plays in hand, whatever the ghosts are."""
        glimpses = self._glimpses[::-1]
        return any(glimpse.holds_itself(card) for glimpse in glimpses) or any(
            glimpse.holds(card) for glimpse in glimpses
        )

    def add(self, value: Any, more: int, error: Exception | None = None) -> None:
        if not is_countable(value):
            needs_order(self.site)
        classes = self._narrowed(apply(class_of, value) if error else blurred(value))
        if Alike in map(type, leaves_of(classes)) and error:
            fail_if(negated(self.has(value)), error)
            for glimpse in self._glimpses:
                glimpse.lose(value, classes)
        elif Alike in map(type, leaves_of(classes)):
            self.note_held([(True, value)])
        self._changes.append(now.guard)
        spread(classes, lambda own: self.add_to_count(own, more, error))

    def _narrowed(self, classes: Any) -> Any:
        """A card that a scan has found is seldom of more than one class."""
        return (
            possible(classes, holds(now.guard, {}))
            if self._laid_out and type(classes) is Diagram
            else classes
        )


def with_ghosts(tally: Tally) -> list[Entry]:
    return [(present, unblurred(value)) for present, value in copies_in(tally)]


def counts_by_name(tally: Tally, site: Any) -> Iterator[tuple[Any, Condition, Any]]:
    """For a dict: each name, whether it is a key, and its count. A ghost says if a count of 0 has a key."""
    by_class = {own: with_ghosts([(count, own)]) for count, own in tally if type(own) is Alike}
    alone = {own: count for count, own in tally}
    for name, alike in now.plan.alike.items():
        count = total(matches(by_class.get(alike, []), name)) if alike else alone.get(name, 0)
        has_key = Diagram(extended(TOP, new_ghost([False, True], site)), [False, True])
        yield name, either(apply(bool, count), has_key), count


def any_order(tally: Tally, site: Any) -> list[Entry]:
    if len(labels_in(value for _, value in tally)) < 2:
        return copies_in(tally)
    size = total(count for count, _ in tally)
    cards = islice(_picked(tally, site), max(leaves_of(size)))
    return [(apply(operator.gt, size, place), card) for place, card in enumerate(cards)]


def _picked(tally: Tally, site: Any) -> Iterator[Any]:
    """Each ghost names the next card. If none like that is left, the first that is left comes."""
    counts = as_one_row(tally)
    shape, left = getattr(counts, "shape", TOP), np.array(leaves_of(counts), np.int32)
    sizes = [len(labels_in([value])) for _, value in tally]
    own_count, first_label = np.repeat(np.arange(len(tally)), sizes), np.cumsum(sizes) - sizes
    labels = labels_in(value for _, value in tally)
    while len(left) <= MOST_PART_HANDS:
        has, shape = left > 0, extended(shape, ghost := new_ghost(labels, site))
        ghost.place()
        fallback = has.argmax(axis=1)[:, None]
        picked = np.where(has[:, own_count], np.arange(len(labels)), first_label[fallback])
        where, which = reduced(shape, picked.ravel())
        yield diagram(where, [labels[label] for label in which.tolist()])
        taken = np.eye(len(tally), dtype=np.int32)[np.where(has, np.arange(len(tally)), fallback)]
        after = np.maximum(left[:, None] - taken, 0).reshape(-1, len(tally))
        groups, firsts = numbered_rows(after)
        shape = merged(shape, groups.reshape(len(left), -1)[:, own_count].ravel(), len(firsts))
        left = after[firsts]
    needs_order(site)


class LazyRow(Row):
    """A tuple that is put in order only if its order is read."""

    def __init__(self, form: Form) -> None:
        self.form = form

    def entries(self) -> list[Entry]:
        return self.form.in_order().entries()

    def jumbled(self) -> list[Entry] | None:
        return self.form.jumbled()

    def operate(self, name: str, *others: Any) -> Any:
        """Joined to another tuple, it still need not be put in order."""
        if name not in ("add", "radd") or not (isinstance(others[0], Row) or type(others[0]) is tuple):
            return super().operate(name, *others)
        first, second = (self, others[0]) if name == "add" else (others[0], self)
        row = in_any_order(first) + in_any_order(second)
        return LazyRow(Unsettled(row, lambda: entries(first) + entries(second)))

    @staticmethod
    def merge(condition: Condition, then: Any, otherwise: Any) -> "Row | None":
        if not all(isinstance(value, Row) or type(value) is tuple for value in (then, otherwise)):
            return None
        row = either_row(condition, in_any_order(then), in_any_order(otherwise))
        return LazyRow(Unsettled(row, lambda: either_row(condition, entries(then), entries(otherwise))))
