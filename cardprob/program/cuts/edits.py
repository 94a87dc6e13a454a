"""Cuts that look into a pile, or change it."""

import operator
from typing import Any, NamedTuple

from cardprob.maths.diagrams.diagram import (
    apply,
    both,
    leaves_of,
    negated,
)
from cardprob.program.cells import Cell
from cardprob.program.values.lists.forms import CardCounts, ListForm
from cardprob.program.values.lists.placeholders import set_apart
from cardprob.program.values.lists.shuffled import Shuffled
from cardprob.program.values.mappings.keyed import KeyCells
from cardprob.program.values.operations import total

from .catalogue import HasParts
from .containers import ContainerFreezer
from .face_down import Item
from .frames import uncuttable
from .freezing import FrozenPart


class Edit(NamedTuple):
    """What a cut does to the cards whose form is in this cell."""

    cell: Cell
    added: CardCounts | None = None
    sought: Any = None  # a card, whose copies are counted up to `most`
    most: int = 0
    removes: bool = False  # one of them
    shuffles: bool = True
    hidden_at: Any = None  # the place in the code, if the order that it leaves is not a fair one
    may_fail: bool = False  # if the card is not found, nothing is added


class PileChange(NamedTuple):
    """An edit, as the walk makes it once the pile has been dealt down to its true size."""

    slot: int
    size: int
    added: tuple[int, ...]
    sought: int  # or -1
    beside: int  # its copies that are face up
    most: int
    removes: bool
    may_fail: bool


class EditFreezer(ContainerFreezer):
    edit: Edit | None = None
    edited: Any = None  # a `PileChange` for each play

    def form_in(self, cell: Cell, form: ListForm | KeyCells, site: Any) -> int:
        if self.edit and self.edit.cell is cell and isinstance(form, ListForm):
            return self._being_edited(form.successor() if type(form) is Shuffled else form, self.edit, site)
        return super().form_in(cell, form, site)

    def _being_edited(self, form: ListForm, edit: Edit, site: Any) -> int:
        if type(form) is Shuffled:
            return self.part(
                self._changed(
                    edit,
                    form.urn,
                    form.length(),
                    self.snapshot.as_hand(self._flat(edit.added or [])),
                    form.site,
                )
            )
        row = form.jumbled() if edit.shuffles else None
        try:
            items = self.snapshot.items(form.in_order().entries() if row is None else row)
        except HasParts:
            uncuttable("a deck of cards that can change")
        self.snapshot.cards.keep(edit.sought)
        return self.later(lambda: self._laid_out(items, edit, site))

    def _laid_out(self, items: list[Item], edit: Edit, site: Any) -> FrozenPart:
        """A list with some cards of the pile face down, and others face up."""
        snapshot, urn = self.snapshot, self.snapshot.cards.turned_up
        are_down = [
            item.card is not None and item.card.urn is urn and snapshot.cards.is_face_down(item, True)
            for item in items
        ]
        pairs = list(zip(items, are_down, strict=True))
        size = total(both(item.present, is_down) for item, is_down in pairs)
        face_up = snapshot.as_hand(
            [(both(item.present, negated(is_down)), item.value) for item, is_down in pairs]
        )
        pile = self._changed(
            edit, urn if any(is_down is not False for is_down in are_down) else None, size, face_up
        )
        if edit.shuffles:
            return pile
        return (
            "slots",
            self.part(("leaves", self.column(snapshot.in_order(items, are_down=are_down)))),
            site,
            None,
        )

    def _changed(self, edit: Edit, urn: Any, size: Any, face_up: Any, hidden_at: Any = None) -> FrozenPart:
        """The cards that are face up join the pile if it is shuffled."""
        snapshot, leaves = self.snapshot, self.snapshot.catalogue.leaves
        set_apart(leaves_of(sought := snapshot.possible(edit.sought)))
        added = face_up if edit.shuffles else ()
        slot = snapshot.slot_for(urn, set().union(*leaves_of(added)))
        numbers = set(snapshot.piles[slot].labels).union(*leaves_of(face_up)) if edit.most else set()
        if len(labels := {leaves[number]: number for number in numbers}) < len(numbers):
            uncuttable("equal cards that differ")

        def change(size: int, face_up: tuple[int, ...], card: Any) -> PileChange:
            number = labels.get(card, -1)
            joining = face_up if edit.shuffles else ()
            beside = face_up.count(number)
            return PileChange(slot, size, joining, number, beside, edit.most, edit.removes, edit.may_fail)

        self.edited = snapshot.cards.keep(apply(change, size, face_up, sought))
        after = self.column(apply(operator.add, size, apply(len, added)))
        return "rest", slot, after, edit.hidden_at if edit.shuffles else hidden_at
