"""Freezing what lists, piles, dicts and sets hold: as little as the trial has so far been seen to read."""

import operator
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from typing import Any, NamedTuple

from cardprob.maths.diagrams.diagram import NOTHING, Diagram, apply, both, if_else, leaves_of, negated
from cardprob.program.cells import Cell, LastingCell
from cardprob.program.flow import any_of, is_possible, spread, when
from cardprob.program.state import needs_order, now
from cardprob.program.values.base import Entry, is_plain
from cardprob.program.values.forgetting import ListEnd
from cardprob.program.values.forms import Bag, Form, Slots, Tally, Unsettled, presence
from cardprob.program.values.ghosts import Alike, blurred, is_lumped, set_apart
from cardprob.program.values.hands import Hand
from cardprob.program.values.lazy_rows import LazyRow
from cardprob.program.values.objects import Instance
from cardprob.program.values.operations import binary, mapped, matches, total
from cardprob.program.values.rows import Row, is_solid, pair, size_of, sliced
from cardprob.program.values.shuffles import SHORT_PILE, Mixture, Shuffled
from cardprob.program.values.tables import Holes, Pigeonhole

from .catalogue import Catalogue, HasParts
from .face_down import Item
from .frames import uncuttable
from .freezing import FrozenPart, ValueFreezer
from .snapshot import check_crowding

FEW_SCORES = 8  # in a list whose entries may be counters
LONG_HAND = 15


class Edit(NamedTuple):
    """What a cut does to the cards whose form is in this cell."""

    cell: Cell
    added: Tally | None = None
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


class ContainerFreezer(ValueFreezer):
    def __init__(self, catalogue: Catalogue, has_counted: bool, place: Any, edit: Edit | None) -> None:
        """`place` is that of the cut, in the code."""
        super().__init__(catalogue, has_counted)
        self.place, self.edit = place, edit
        self.edited: Any = None  # a `PileChange` for each play
        self._hands: list[
            tuple[int, Callable[[Any], bool]]
        ] = []  # each part, and whether it is sure to hold a card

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
            return self._being_edited(form, self.edit, site)
        if type(form) is Shuffled and form.urn is self.snapshot.cards.turned_up:
            is_short = site is not None and not form.site and max(leaves_of(form.length())) <= SHORT_PILE
            form = form.slots() if is_short else uncuttable("two lists that are dealt from one shuffle")
        if type(form) is Shuffled:
            return self.part(self._shuffled(form))
        if type(form) is Mixture:
            return self.part(("mixture", self.column(self.snapshot.as_bag(self._flat(form.tally())))))
        return self._list(form, site)

    def _shuffled(self, form: Shuffled) -> FrozenPart:
        size = form.length()
        if form.is_whole:
            return "deck", tuple(self.snapshot.labels_of(form.urn)), tuple(form.urn.counts), form.site
        return "rest", self.snapshot.slot_for(form.urn), self.column(size), form.site

    def _flat(self, tally: Tally) -> Tally:
        try:
            return [(count, self.snapshot.flat(value)) for count, value in tally]
        except HasParts:
            uncuttable("a deck of cards that can change")

    # Lists and tuples

    def _is_scanned(self, site: Any) -> bool:
        """A hand's order may matter after some cuts, and not after others."""
        plan = now.plan
        return site in plan.crowded and site in plan.in_order and (site, self.place) not in plan.in_order

    def row(self, row: Row) -> FrozenPart:
        site, form = (tuple, self.variable), row.form if type(row) is LazyRow else Slots(row.entries())
        now.plan.in_order.add(site)
        if type(form) is Unsettled:  # before it is sorted
            check_crowding([value for _, value in form.jumbled() or ()], site)
        if self._is_scanned(site):
            return "hand", self._in_any_order(form, (site, self.place), is_scanned=True)
        return "tuple", tuple, self.sequence(row.entries(), site)

    def _list(self, form: Form, site: Any) -> int:
        plan = now.plan
        if (
            type(form) is not Slots
            or form.has_changed
            or any(type(value) is Diagram for _, value in _as_held(form))
        ):
            plan.random_lists.add(site)
        if self._is_scanned(site):
            return self._in_any_order(form, (site, self.place), is_scanned=True)
        if site in plan.in_order or site not in plan.random_lists:
            return self._in_order(form.in_order(), site)
        return self._in_any_order(form, site) if site in plan.in_bags else self.part(self._end_of(form, site))

    def _in_order(self, form: Slots, site: Any) -> int:
        row, contents = _as_held(form), self._known_contents(form)
        if site in now.plan.added_to and is_solid(row) and len(row) <= FEW_SCORES:
            scores = tuple(self.number(value, (site, place)) for place, (_, value) in enumerate(row))
            return self.part(("slots", self.part(("parts", scores)), site, None))
        try:
            items = self.snapshot.items(row)
        except HasParts:
            return self.part(("slots", self.sequence(row), site, None))

        def part() -> FrozenPart:
            if not contents and (urn := self.snapshot.are_all_face_down(items)):
                return "rest", self.snapshot.slot_for(urn), self.column(size_of(row)), None
            leaves = self.column(self.snapshot.in_order(items, now.plan.remembered.get(site, 0), site=site))
            return "slots", self.part(("leaves", leaves)), site, contents

        return self.later(part)

    def _known_contents(self, form: Slots) -> tuple[int, ...] | None:
        """Of a whole deck, which can then be shuffled again without being read."""
        with suppress(HasParts):
            cards = [self.snapshot.flat(card) for _, card in form.jumbled() or ()]
            if cards and Diagram not in map(type, cards):
                return tuple(sorted(map(self.catalogued, cards)))
        return None

    def _in_any_order(self, form: Form, site: Any, is_scanned: bool = False) -> int:
        if isinstance(form, Bag):
            number = self.part(
                ("bag", self.column(self.snapshot.as_hand(form.tally(), site)), site, is_scanned)
            )
            self._hands += [(number, form.surely_has)] if type(form) is Hand else []
            return number
        jumbled = form.jumbled()
        row = form.in_order().entries() if jumbled is None else jumbled
        try:
            items = self.snapshot.items(row)
        except HasParts:
            needs_order(site)

        def part() -> FrozenPart:
            is_a_hand = len(items) <= LONG_HAND and (is_scanned or site in now.plan.crowded)
            if jumbled is None and not is_a_hand and (urn := self.snapshot.are_all_face_down(items)):
                return "rest", self.snapshot.slot_for(urn), self.column(size_of(row)), None
            bag = self.snapshot.as_hand([(item.present, item.value) for item in items], site)
            return "bag", self.column(bag), site, is_scanned

        self._hands.append(
            (number := self.later(part), lambda card: not is_possible(negated(any_of(matches(row, card)))))
        )
        return number

    def hands_with(self, card: Any) -> tuple[int, ...]:
        is_blurred = type(card) is Diagram and apply(lambda own: type(own) is Alike, blurred(card))
        if is_blurred is False or not is_plain(card) or not is_possible(is_blurred):
            return ()
        return tuple(number for number, has in self._hands if when(is_blurred, has, card) is True)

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
        counts = (
            self._counts_in(row) if guess and not is_a_set and (site, "keys") not in now.plan.in_order else []
        )
        if counts and site in now.plan.crowded and all(is_lumped(name) for _, name in counts):
            return "counts", self.column(self.snapshot.as_hand(counts)), site
        if not has_fixed_keys:
            with suppress(HasParts):
                pairs = self._pairs(row, is_a_set)
                if guess:
                    table = self.snapshot.as_bag(pairs, [name for _, name in counts], site)
                else:
                    table = self.snapshot.in_order([Item(*entry) for entry in pairs])
                return "table", self.column(table), guess, is_a_set
        kept = [self.only(hole) for present, hole in row if self.only(present)]
        return "holes", tuple(map(self._key_and_cell, kept)), guess

    def _counts_in(self, row: list[Entry]) -> Tally:
        """Of a dict that may be a hand, with a count for each name."""
        counts = [(if_else(present, hole.value.get(), 0), hole.key.get()) for present, hole in row]
        counts = [(self.snapshot.possible(count), name) for count, name in counts]
        numbers = (leaf for count, _ in counts for leaf in leaves_of(count))
        are_small = all(type(number) is int and 0 <= number <= LONG_HAND for number in numbers)
        return counts if are_small and Diagram not in (type(name) for _, name in counts) else []

    def _pairs(self, row: list[Entry], is_a_set: bool) -> list[Entry]:
        def read(hole: Pigeonhole) -> Any:
            return pair(hole.key.get(), None if is_a_set else hole.value.get())

        pairs = mapped(row, lambda holes: spread(holes, read))
        return [(present, self.snapshot.flat(both, present)) for present, both in pairs]

    def _key_and_cell(self, hole: Pigeonhole) -> tuple[int, int]:
        key = self.only(hole.key.get())
        try:
            frozen = self.part(("constant", self.catalogued(self.only(self.snapshot.flat(key)))))
        except HasParts:
            frozen = self.value(key) if type(key) is Instance else uncuttable("a key that holds an object")
        return frozen, self.cell(hole.value, key if type(key) is str else None)

    # Cuts that look into a pile, or change it

    def _being_edited(self, form: Form, edit: Edit, site: Any) -> int:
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


def _as_held(form: Slots) -> list[Entry]:
    """With any cards that have been forgotten."""
    return [
        (here, Cell.get(cell)) for present, cell in form.slots if (here := presence(present)) is not False
    ]
