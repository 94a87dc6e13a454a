"""Freezing what lists, piles, dicts and sets hold: as little as the trial has so far been seen to read."""

from contextlib import suppress
from functools import partial
from typing import Any

from cardprob.maths.diagrams.diagram import (
    NOTHING,
    Condition,
    Diagram,
    apply,
    both,
    if_else,
    leaves_of,
)
from cardprob.program.cells import Cell, LastingCell
from cardprob.program.flow import is_possible, spread, when
from cardprob.program.state import needs_order, now
from cardprob.program.values.base import Entry, is_plain
from cardprob.program.values.lists.forgetting import ListEnd
from cardprob.program.values.lists.forms import Bag, CardCounts, ListForm, Slots, Unsettled, presence
from cardprob.program.values.lists.hands import Glimpse, Hand, is_surely_in
from cardprob.program.values.lists.lazy_rows import LazyRow
from cardprob.program.values.lists.placeholders import Alike, class_of, is_lumped
from cardprob.program.values.lists.rows import Row, is_solid, pair, size_of, sliced
from cardprob.program.values.lists.shuffled import SHORT_PILE, Mixture, Shuffled
from cardprob.program.values.mappings.keyed import KeyCell, KeyCells
from cardprob.program.values.objects import Instance
from cardprob.program.values.operations import binary, mapped

from .catalogue import Catalogue, HasParts
from .face_down import Item
from .frames import uncuttable
from .freezing import FrozenPart, ValueFreezer
from .snapshot import check_crowding

FEW_SCORES = 8  # in a list whose entries may be counters
LONG_HAND = 15


class ContainerFreezer(ValueFreezer):
    def __init__(self, catalogue: Catalogue, has_counted: bool, place: Any) -> None:
        """`place` is that of the cut, in the code."""
        super().__init__(catalogue, has_counted)
        self.place = place
        self._hands: list[tuple[int, list[Glimpse]]] = []  # each part, and what it is known to hold

    def contents(self, cell: Cell, site: Any) -> int:
        if type(cell) is LastingCell:
            return self.part(("same", cell))
        return self.once(
            cell, lambda: ("cell", cell.is_fixed, self.form_in(cell, self.only(cell.get()), site))
        )

    def form_in(self, cell: Cell, form: ListForm | KeyCells, site: Any) -> int:
        if isinstance(form, KeyCells):
            return self.once(form, partial(self._key_cells, form, site))
        form = form.successor() if type(form) is Shuffled else form
        if type(form) is Shuffled and form.urn is self.snapshot.cards.turned_up:
            is_short = site is not None and not form.site and max(leaves_of(form.length())) <= SHORT_PILE
            form = form.slots() if is_short else uncuttable("two lists that are dealt from one shuffle")
        if type(form) is Shuffled:
            return self.part(self._shuffled(form))
        if type(form) is Mixture:
            return self.part(("mixture", self.column(self.snapshot.as_bag(self._flat(form.card_counts())))))
        number = self._list(form, site)
        row = _as_held(form) if type(form) is Slots else form.last_laid_out() if type(form) is Hand else None
        return self.linked(number, row) if row else number

    def _shuffled(self, form: Shuffled) -> FrozenPart:
        size = form.length()
        if form.is_whole:
            return "deck", tuple(self.snapshot.labels_of(form.urn)), tuple(form.urn.counts), form.site
        return "rest", self.snapshot.slot_for(form.urn), self.column(size), form.site

    def _flat(self, card_counts: CardCounts) -> CardCounts:
        try:
            return [(count, self.snapshot.flat(value)) for count, value in card_counts]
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

    def _list(self, form: ListForm, site: Any) -> int:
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

    def _in_any_order(self, form: ListForm, site: Any, is_scanned: bool = False) -> int:
        if isinstance(form, Bag):
            number = self.part(
                ("bag", self.column(self.snapshot.as_hand(form.card_counts(), site)), site, is_scanned)
            )
            self._hands += [(number, form.glimpses)] if type(form) is Hand else []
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

        number = self.later(part)
        self._hands += [(number, [Glimpse(row, Cell(None))])] if now.plan.alike else []
        return number

    def linked(self, part: int, row: list[Entry]) -> int:
        if not now.plan.alike or not all(is_plain(card) for _, card in row):
            return part
        cards = [(both(present, _is_blurred(card)), card) for present, card in row]
        cards = [(where, card) for where, card in cards if is_possible(where)]

        def holds_all(glimpses: list[Glimpse]) -> bool:
            return all(when(where, is_surely_in, glimpses, card, len(row) > 1) for where, card in cards)

        def made() -> FrozenPart:
            return "linked", part, tuple(hand for hand, own in self._hands if hand != part and holds_all(own))

        return self.later(made) if cards else part

    def _end_of(self, form: ListForm, site: Any) -> FrozenPart:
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

    def _key_cells(self, key_cells: KeyCells, site: Any) -> FrozenPart:
        """Fixed keys are part of the template, and each has a cell. Random ones are data, if they can be."""
        values = [key_cell.value for key_cell in key_cells.by_token.values()]
        is_a_set = bool(values) and all(cell.value is NOTHING and not cell.writes for cell in values)
        has_fixed_keys = key_cells.is_certain and not is_a_set
        guess = None if has_fixed_keys or site in now.plan.in_order else site
        row = key_cells.unordered() if guess else key_cells.in_order()
        counts = (
            self._counts_in(row) if guess and not is_a_set and (site, "keys") not in now.plan.in_order else []
        )
        if counts and site in now.plan.crowded and all(is_lumped(name) for _, name in counts):
            return "counts", self.column(self.snapshot.as_hand(counts)), site
        if not has_fixed_keys:
            with suppress(HasParts):
                pairs = self._pairs(row, is_a_set)
                if is_a_set and len(row) > LONG_HAND:
                    now.hints["a list in place of a set of cards"] = None
                if guess:
                    table = self.snapshot.as_bag(pairs, [name for _, name in counts], site)
                else:
                    table = self.snapshot.in_order([Item(*entry) for entry in pairs])
                return "table", self.column(table), guess, is_a_set
        kept = [self.only(key_cell) for present, key_cell in row if self.only(present)]
        return "key_cells", tuple(map(self._key_and_cell, kept)), guess

    def _counts_in(self, row: list[Entry]) -> CardCounts:
        """Of a dict that may be a hand, with a count for each name."""
        counts = [
            (if_else(present, key_cell.value.get(), 0), key_cell.key.get()) for present, key_cell in row
        ]
        counts = [(self.snapshot.possible(count), name) for count, name in counts]
        numbers = (leaf for count, _ in counts for leaf in leaves_of(count))
        are_small = all(type(number) is int and 0 <= number <= LONG_HAND for number in numbers)
        return counts if are_small and Diagram not in (type(name) for _, name in counts) else []

    def _pairs(self, row: list[Entry], is_a_set: bool) -> list[Entry]:
        def read(key_cell: KeyCell) -> Any:
            return pair(key_cell.key.get(), None if is_a_set else key_cell.value.get())

        pairs = mapped(row, lambda key_cells: spread(key_cells, read))
        return [(present, self.snapshot.flat(both, present)) for present, both in pairs]

    def _key_and_cell(self, key_cell: KeyCell) -> tuple[int, int]:
        key = self.only(key_cell.key.get())
        try:
            frozen = self.part(("constant", self.catalogued(self.only(self.snapshot.flat(key)))))
        except HasParts:
            frozen = self.value(key) if type(key) is Instance else uncuttable("a key that holds an object")
        return frozen, self.cell(key_cell.value, key if type(key) is str else None)


def _is_blurred(card: Any) -> Condition:
    return apply(lambda leaf: type(class_of(leaf)) is Alike, card)


def _as_held(form: Slots) -> list[Entry]:
    """With any cards that have been forgotten."""
    return [
        (here, Cell.get(cell)) for present, cell in form.slots if (here := presence(present)) is not False
    ]
