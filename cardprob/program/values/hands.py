"""A hand that has come through a cut as counts. Its cards are laid out, by ghosts, if they are read."""

import operator
from functools import partial, reduce
from typing import Any

import numpy as np

from cardprob.maths.diagrams.diagram import Condition, Diagram, apply, leaves_of, negated, reduced, select
from cardprob.maths.diagrams.distinct import numbered_rows
from cardprob.maths.diagrams.shapes import TOP, Variable, extended, merged
from cardprob.program.flow import any_of, fail_if, holds, is_possible, possible, spread
from cardprob.program.state import Guard, needs_order, now

from .base import Entry
from .forms import Bag, Form, Slots, Tally, at_birth, copies_in, is_countable, presence, under
from .ghosts import Alike, blurred, class_of, new_ghost, unblurred
from .operations import matches, total
from .rows import Ordered, Row

MOST_PART_HANDS = 50_000


class Hand(Bag):
    """Some of its counts may be of classes. If it is `scanned`, its order may be read, and is a ghost's."""

    def __init__(self, tally: Tally, site: Any, is_scanned: bool) -> None:
        super().__init__(tally, site)
        self.is_scanned, self._cards = is_scanned, list[Slots]()
        self._lay_out = any_order(tally, site) if is_scanned else partial(_of_classes, tally)
        self._changes: list[tuple[Guard, Any, int]] = []  # that its cards have yet to undergo

    def cards(self) -> Slots:
        """All of them if it is scanned, and otherwise at least those that are counted by class."""
        if not self._cards:
            self._cards.append(at_birth(self._anchor, lambda: Slots(self._lay_out())))
        while any(is_possible(holds(guard, now.guard)) for guard, _, _ in self._changes):
            guard, card, more = self._changes.pop(0)
            under(guard, partial(_change, self._cards[0], card, more))
        return self._cards[0]

    def in_order(self) -> Slots:
        return self.cards() if self.is_scanned else needs_order(self.site)

    def jumbled(self) -> list[Entry]:
        return with_ghosts(self.tally())

    def copy(self) -> Form | list[Entry]:
        return self.cards().entries() if self.is_scanned else Hand(self.tally(), self.site, False)

    def count(self, wanted: Any) -> Any:
        def one(own: Any) -> Any:
            return (
                total(matches(self.cards().entries(), wanted)) if type(own) is Alike else Bag.count(self, own)
            )

        return spread(self._narrowed(apply(class_of, wanted)), one)

    def add(self, value: Any, more: int, error: Exception | None = None) -> None:
        if not is_countable(value):
            needs_order(self.site)
        classes = self._narrowed(apply(class_of, value) if error else blurred(value))
        if error and Alike in map(type, leaves_of(classes)):
            fail_if(negated(self._has(value)), error)
        self._changes.append((now.guard, value, more))
        spread(classes, lambda own: self.add_to_count(own, more, error))

    def _narrowed(self, classes: Any) -> Any:
        """A card that a scan has found is seldom of more than one class."""
        return (
            possible(classes, holds(now.guard, {})) if self._cards and type(classes) is Diagram else classes
        )

    def _has(self, card: Any) -> Condition:
        row = self.cards().entries()
        if any(value is card and not is_possible(negated(present)) for present, value in row):
            return True
        return any_of(matches(row, card)) if self.is_scanned else apply(bool, self.count(card))


def _change(cards: Slots, card: Any, more: int) -> None:
    if more > 0:
        cards.insert(len(cards.slots), card)
    else:
        cards.take_out(
            Ordered.first_match([(presence(here), cell.get()) for here, cell in cards.slots], card)
        )


def with_ghosts(tally: Tally) -> list[Entry]:
    return [(present, unblurred(value)) for present, value in copies_in(tally)]


def _of_classes(tally: Tally) -> list[Entry]:
    return with_ghosts([entry for entry in tally if type(entry[1]) is Alike])


def any_order(tally: Tally, site: Any) -> partial[list[Entry]]:
    """What will lay the cards out. The ghosts are placed now, so as to lie above all the leg's own draws."""
    size, values = total(count for count, _ in tally), [value for _, value in tally]
    ghosts = []
    for _ in range(max(leaves_of(size))):
        names = {own: new_ghost(len(own.labels), own) for own in values if type(own) is Alike}
        ghosts.append((picker := new_ghost(len(values), site), names))
        for ghost in picker, *names.values():
            ghost.place()
    return partial(_picked_in_turn, tally, size, ghosts)


def _picked_in_turn(
    tally: Tally, size: Any, ghosts: list[tuple[Variable, dict[Alike, Variable]]]
) -> list[Entry]:
    """A ghost names the value that comes next. If none such is left, the first that is left comes."""
    counts = reduce(lambda row, entry: apply(lambda a, n: (*a, n), row, entry[0]), tally, ())
    shape, left, row = getattr(counts, "shape", TOP), np.array(leaves_of(counts), np.int32), []
    for place, (picker, names) in enumerate(ghosts):
        if len(left) > MOST_PART_HANDS:
            needs_order(now.ghosts[picker])
        options = [value.card(names[value]) if type(value) is Alike else value for _, value in tally]
        card = options[0]
        if len(options) > 1:
            shape, has = extended(shape, picker), left > 0
            picked = np.where(has, np.arange(len(options)), has.argmax(axis=1)[:, None]).ravel()
            where, which = reduced(shape, picked)
            card = (
                select(where, [options[i] for i in which.tolist()]) if where is not TOP else options[which[0]]
            )
            left = np.maximum(
                np.repeat(left, len(options), axis=0) - np.eye(len(options), dtype=np.int32)[picked], 0
            )
            groups, firsts = numbered_rows(left)
            shape, left = merged(shape, groups, len(firsts)), left[firsts]
        row.append((apply(operator.gt, size, place), card))
    return row


class LazyRow(Row):
    """A tuple that is put in order only if its order is read."""

    def __init__(self, form: Form) -> None:
        self.form = form

    def entries(self) -> list[Entry]:
        return self.form.in_order().entries()

    def jumbled(self) -> list[Entry] | None:
        return self.form.jumbled()
