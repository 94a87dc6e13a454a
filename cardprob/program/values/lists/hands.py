"""A hand that has come through a cut as counts. Its cards are laid out, by placeholders, if they are read."""

import operator
from typing import Any

from cardprob.maths.diagrams.diagram import (
    Condition,
    Diagram,
    apply,
    both,
    either,
    if_else,
    leaves_of,
    negated,
)
from cardprob.program.cells import Cell
from cardprob.program.flow import any_of, fail_if, holds, is_possible, possible, spread
from cardprob.program.state import Guard, needs_order, now
from cardprob.program.values.base import Entry
from cardprob.program.values.operations import matches, total

from .forms import Bag, CardCounts, ListForm, Slots, is_countable
from .layouts import any_order, with_placeholders
from .placeholders import Alike, blurred, class_of

FOUND = object()


class Glimpse:
    """Some cards that a hand has been seen to hold. They stay in it until one of their class is removed."""

    def __init__(self, row: list[Entry], anchor: Cell) -> None:
        self.row, self.guard = row, now.guard
        self._are_there = [Cell(False, anchor) for _ in row]
        for is_there, (present, _) in zip(self._are_there, row, strict=True):
            is_there.write(present, now.guard)
        self._losses: list[tuple[Guard, Any]] = []  # the class of each card that has gone unnoticed

    def holds_itself(self, card: Any) -> bool:
        """This very value, as a loop over the hand gives it, in all the current plays."""
        own = (
            is_there for is_there, (_, value) in zip(self._are_there, self.row, strict=True) if value is card
        )
        return any(
            not is_possible(either(negated(is_there.get()), self._may_have_lost(card))) for is_there in own
        )

    def holds(self, card: Any) -> bool:
        """A card equal to this, in all the current plays."""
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


def is_surely_in(glimpses: list[Glimpse], card: Any, as_itself: bool = False) -> bool:
    """In all plays, whatever the placeholders are. To look only for the card `as_itself` is quick."""
    if any(glimpse.holds_itself(card) for glimpse in glimpses):
        return True
    return not as_itself and any(glimpse.holds(card) for glimpse in reversed(glimpses))


def _unless_equal(wanted: Any, card: Any) -> Any:
    return FOUND if wanted == card else wanted


class Hand(Bag):
    """Some of its counts may be of classes. If it is scanned, it may be read in the placeholders' order."""

    def __init__(self, card_counts: CardCounts, site: Any, is_scanned: bool) -> None:
        super().__init__(card_counts, site)
        self.is_scanned = is_scanned
        self.glimpses: list[Glimpse] = []
        self._laid_out: Glimpse | None = None
        self._changes: list[Guard] = []  # since then

    def cards(self) -> list[Entry]:
        """All of them if it is scanned, and otherwise those that are counted by class."""
        if (row := self.last_laid_out()) is None:
            card_counts = [
                (count, own) for count, own in self.card_counts() if self.is_scanned or type(own) is Alike
            ]
            row = any_order(card_counts, self.site) if self.is_scanned else with_placeholders(card_counts)
            self._laid_out, self._changes = self.note_held(row), []
        return row

    def last_laid_out(self) -> list[Entry] | None:
        """Its cards, if they have been laid out since it last changed."""
        return self._laid_out.row if self._laid_out and not self._is_stale(self._laid_out) else None

    def _is_stale(self, cards: Glimpse) -> bool:
        """Were they laid out for other plays, or has the hand changed since?"""
        return is_possible(negated(holds(cards.guard, now.guard))) or any(
            is_possible(holds(guard, now.guard)) for guard in self._changes
        )

    def note_held(self, row: list[Entry]) -> Glimpse:
        self.glimpses.append(glimpse := Glimpse(row, self._anchor))
        return glimpse

    def in_order(self) -> Slots:
        return Slots(self.cards()) if self.is_scanned else needs_order(self.site)

    def jumbled(self) -> list[Entry]:
        return with_placeholders(self.card_counts())

    def copy(self) -> ListForm | list[Entry]:
        return self.cards() if self.is_scanned else Hand(self.card_counts(), self.site, False)

    def count(self, wanted: Any) -> Any:
        def one(own: Any) -> Any:
            return total(matches(self.cards(), wanted)) if type(own) is Alike else Bag.count(self, own)

        return spread(self._narrowed(apply(class_of, wanted)), one)

    def has(self, wanted: Any) -> Condition:
        def one(own: Any) -> Condition:
            if type(own) is not Alike:
                return apply(bool, Bag.count(self, own))
            is_sure = type(wanted) is Diagram and is_surely_in(self.glimpses, wanted)
            return is_sure or any_of(matches(self.cards(), wanted))

        return spread(self._narrowed(apply(class_of, wanted)), one)

    def add(self, value: Any, more: int, error: Exception | None = None) -> None:
        if not is_countable(value):
            needs_order(self.site)
        classes = self._narrowed(apply(class_of, value) if error else blurred(value))
        if Alike in map(type, leaves_of(classes)) and error:
            fail_if(negated(self.has(value)), error)
            for glimpse in self.glimpses:
                glimpse.lose(value, classes)
        elif Alike in map(type, leaves_of(classes)):
            self.note_held([(True, value)])
        self._changes.append(now.guard)
        spread(classes, lambda own: self.add_to_count(own, more, error))

    def _narrowed(self, classes: Any) -> Any:
        """A card that a scan has found is seldom of more than one class."""
        is_worth_it = self._laid_out and type(classes) is Diagram
        return possible(classes, holds(now.guard, {})) if is_worth_it else classes
