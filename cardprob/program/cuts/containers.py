"""Freezing what lists, piles, dicts and sets hold: as little as the trial has so far been seen to read."""

import operator
from contextlib import suppress
from functools import partial
from typing import Any, NamedTuple

from cardprob.maths.diagrams.diagram import NOTHING, Diagram, apply, both, leaves_of, negated
from cardprob.program.cells import Cell, LastingCell
from cardprob.program.flow import spread
from cardprob.program.state import needs_order, now
from cardprob.program.values.base import Entry
from cardprob.program.values.forgetting import ListEnd
from cardprob.program.values.forms import Bag, Form, Slots, Tally, presence
from cardprob.program.values.objects import Instance
from cardprob.program.values.operations import binary, mapped, total
from cardprob.program.values.rows import pair, size_of, sliced
from cardprob.program.values.shuffles import SHORT_PILE, Mixture, Shuffled
from cardprob.program.values.tables import Holes, Pigeonhole

from .catalogue import HasParts
from .face_down import Item
from .frames import uncuttable
from .freezing import FrozenPart, ValueFreezer


class Edit(NamedTuple):
    """What a cut does to the cards whose form is in this cell. By default it shuffles them."""

    cell: Cell
    added: Tally | None = None
    sought: tuple[Any, int, bool] | None = None  # a card, the most copies to count, and whether to take one


class Restock(NamedTuple):
    """Cards join a pile, once it has been dealt down to its true size."""

    slot: int
    size: int
    added: tuple[int, ...]


class Search(NamedTuple):
    """The copies of a label in a pile are counted, once it has been dealt down to its true size."""

    slot: int
    size: int
    label: int
    most: int
    removes: bool


class ContainerFreezer(ValueFreezer):
    edit: Edit | None = None
    edited: Any = None  # a `Restock` or a `Search` for each play

    def contents(self, cell: Cell, site: Any) -> int:
        if type(cell) is LastingCell:
            return self.part(("same", cell))
        return self.once(
            cell, lambda: ("cell", cell.is_fixed, self.form_in(cell, self.only(cell.get()), site))
        )

    def form_in(self, cell: Cell, form: Form | Holes, site: Any) -> int:
        if isinstance(form, Holes):
            return self.once(form, partial(self._holes, form, site))
        form = form.successor() if type(form) is Shuffled else form
        if self.edit and self.edit.cell is cell:
            return self._being_edited(form, self.edit)
        if type(form) is Shuffled and form.urn is self.snapshot.cards.turned_up:
            is_short = site is not None and not form.site and max(leaves_of(form.length())) <= SHORT_PILE
            form = form.slots() if is_short else uncuttable("two lists that are dealt from one shuffle")
        if type(form) is Shuffled:
            return self.part(self._shuffled(form))
        if type(form) is Mixture:
            return self.part(("mixture", self.column(self._bag(form.tally()))))
        return self._list(form, site)

    def _shuffled(self, form: Shuffled) -> FrozenPart:
        size = form.length()
        if form.is_whole:
            return "deck", tuple(self.snapshot.labels_of(form.urn)), tuple(form.urn.counts), form.site
        return "rest", self.snapshot.slot_for(form.urn), self.column(size), form.site

    def _bag(self, tally: Tally) -> Any:
        try:
            return self.snapshot.as_bag([(count, self.snapshot.flat(value)) for count, value in tally])
        except HasParts:
            uncuttable("a deck of cards that can change")

    # Lists

    def _list(self, form: Form, site: Any) -> int:
        plan = now.plan
        if (
            type(form) is not Slots
            or form.has_changed
            or any(type(value) is Diagram for _, value in _as_held(form))
        ):
            plan.random_lists.add(site)
        if site in plan.in_order or site not in plan.random_lists:
            return self._in_order(form.in_order(), site)
        return self._in_any_order(form, site) if site in plan.in_bags else self.part(self._end_of(form, site))

    def _in_order(self, form: Slots, site: Any) -> int:
        row, contents = _as_held(form), self._known_contents(form)
        try:
            items = self.snapshot.items(row)
        except HasParts:
            return self.part(("slots", self.sequence(row), site, None))

        def part() -> FrozenPart:
            if not contents and (urn := self.snapshot.are_all_face_down(items)):
                return "rest", self.snapshot.slot_for(urn), self.column(size_of(row)), None
            leaves = self.column(self.snapshot.in_order(items, now.plan.remembered.get(site, 0)))
            return "slots", self.part(("leaves", leaves)), site, contents

        return self.later(part)

    def _known_contents(self, form: Slots) -> tuple[int, ...] | None:
        """Of a whole deck, which can then be shuffled again without being read."""
        with suppress(HasParts):
            cards = [self.snapshot.flat(card) for _, card in form.jumbled() or ()]
            if cards and Diagram not in map(type, cards):
                return tuple(sorted(map(self.catalogued, cards)))
        return None

    def _in_any_order(self, form: Form, site: Any) -> int:
        if type(form) is Bag:
            return self.part(("bag", self.column(self._bag(form.tally())), site))
        row = form.jumbled()
        row = form.in_order().entries() if row is None else row
        try:
            items = self.snapshot.items(row)
        except HasParts:
            needs_order(site)

        def part() -> FrozenPart:
            if urn := self.snapshot.are_all_face_down(items):
                return "rest", self.snapshot.slot_for(urn), self.column(size_of(row)), None
            return (
                "bag",
                self.column(self.snapshot.as_bag([(item.present, item.value) for item in items])),
                site,
            )

        return self.later(part)

    def _end_of(self, form: Form, site: Any) -> FrozenPart:
        reach, cap = now.plan.reach.get(site, 0), now.plan.length_cap.get(site, 0)
        if not isinstance(form, ListEnd):
            earlier = 0 if reach else form.length()
            form = ListEnd(form.in_order() if reach else Slots([]), site, earlier, earlier)
        row = form.slots.entries()
        dropped = apply(lambda size: max(size - reach, 0), size_of(row))
        capped = apply(lambda so_far, more: min(so_far + more, cap), form.capped, dropped)
        kept = self.sequence(sliced(row, slice(-reach, None)) if reach else [])
        return (
            "history",
            kept,
            site,
            self.number(binary("add", form.earlier, dropped), site),
            self.column(capped),
        )

    # Dicts and sets

    def _holes(self, holes: Holes, site: Any) -> FrozenPart:
        """Fixed keys are part of the mould, and each has a cell. Random ones are data, if they can be."""
        values = [hole.value for hole in holes.by_token.values()]
        is_a_set = bool(values) and all(cell.value is NOTHING and not cell.writes for cell in values)
        has_fixed_keys = holes.is_certain and not is_a_set
        guess = None if has_fixed_keys or site in now.plan.in_order else site
        row = holes.unordered() if guess else holes.in_order()
        if not has_fixed_keys:
            with suppress(HasParts):
                return "table", self.column(self._pairs(row, is_a_set, not guess)), guess, is_a_set
        kept = [self.only(hole) for present, hole in row if self.only(present)]
        return "holes", tuple(map(self._key_and_cell, kept)), guess

    def _pairs(self, row: list[Entry], is_a_set: bool, in_order: bool) -> Any:
        def read(hole: Pigeonhole) -> Any:
            return pair(hole.key.get(), None if is_a_set else hole.value.get())

        pairs = mapped(row, lambda holes: spread(holes, read))
        flat = [(present, self.snapshot.flat(both, present)) for present, both in pairs]
        return (
            self.snapshot.in_order([Item(*entry) for entry in flat])
            if in_order
            else self.snapshot.as_bag(flat)
        )

    def _key_and_cell(self, hole: Pigeonhole) -> tuple[int, int]:
        key = self.only(hole.key.get())
        try:
            frozen = self.part(("constant", self.catalogued(self.only(self.snapshot.flat(key)))))
        except HasParts:
            frozen = self.value(key) if type(key) is Instance else uncuttable("a key that holds an object")
        return frozen, self.cell(hole.value, key if type(key) is str else None)

    # Cuts that look into a pile, or change it

    def _being_edited(self, form: Form, edit: Edit) -> int:
        if type(form) is not Shuffled:
            row = form.jumbled()
            try:
                items = self.snapshot.items(form.in_order().entries() if row is None else row)
            except HasParts:
                uncuttable("a deck of cards that can change")
            return self.later(lambda: self._reshuffled(items))
        size = form.length()
        if edit.sought is None:
            return self.part(self._restocked(form.urn, size, self._bag(edit.added or [])))
        slot, (card, most, removes) = self.snapshot.slot_for(form.urn), edit.sought
        labels = dict(zip(form.urn.faces, self.snapshot.labels_of(form.urn), strict=True))
        self._note_edit(
            apply(lambda n, leaf: Search(slot, n, labels.get(leaf, -1), most, removes), size, card)
        )
        return self.part(("rest", slot, self.column(size), form.site))

    def _reshuffled(self, items: list[Item]) -> FrozenPart:
        cards = self.snapshot.cards
        are_down = [
            item.card is not None and item.card.urn is cards.turned_up and cards.is_face_down(item, True)
            for item in items
        ]
        size = total(both(item.present, is_down) for item, is_down in zip(items, are_down, strict=True))
        face_up = [
            (both(item.present, negated(is_down)), item.value)
            for item, is_down in zip(items, are_down, strict=True)
        ]
        urn = cards.turned_up if any(is_down is not False for is_down in are_down) else None
        return self._restocked(urn, size, self.snapshot.as_bag(face_up))

    def _restocked(self, urn: Any, size: Any, added: Any) -> FrozenPart:
        slot = self.snapshot.slot_for(urn, set().union(*leaves_of(added)))
        self._note_edit(apply(lambda n, bag: Restock(slot, n, bag), size, added))
        return "rest", slot, self.column(apply(operator.add, size, apply(len, added))), None

    def _note_edit(self, edited: Any) -> None:
        self.edited = self.snapshot.cards.keep(edited)


def _as_held(form: Slots) -> list[Entry]:
    """With any cards that have been forgotten."""
    return [
        (here, Cell.get(cell)) for present, cell in form.slots if (here := presence(present)) is not False
    ]
