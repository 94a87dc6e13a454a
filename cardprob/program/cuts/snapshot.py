"""The data of a cut: a column for each value that may differ from play to play, and the piles that go on."""

import operator
from collections.abc import Iterable
from contextlib import suppress
from math import inf, prod
from typing import Any, NamedTuple

import numpy as np

from cardprob.maths.arrays import Array
from cardprob.maths.diagrams.diagram import (
    Condition,
    Diagram,
    Labelled,
    apply,
    both,
    if_else,
    leaves_of,
    negated,
    reduced,
)
from cardprob.maths.diagrams.shapes import TOP, Urn, crossed
from cardprob.program.cells import has_leaf
from cardprob.program.flow import any_of
from cardprob.program.state import Restart, needs_order, now, restart_with
from cardprob.program.values.base import Entry
from cardprob.program.values.lists.forgetting import FORGOTTEN
from cardprob.program.values.lists.forms import FEW_CARDS, CardCounts
from cardprob.program.values.lists.placeholders import blurred, labels_in, lump
from cardprob.program.values.lists.remainders import Claim

from .catalogue import Catalogue, Flattener, HasParts
from .face_down import FaceDown, HeldCards, Item, next_card_in
from .frames import uncuttable

MANY_HANDS = 2500  # past which a cut tries to forget their order, and the names of their cards
MANY_DRAWS = 2
LONGEST_HAND = 60  # places, many of which may be empty


class Carried(NamedTuple):
    """A pile that goes on to the next leg: the rest of an urn, or else a new one."""

    urn: Urn | None
    labels: tuple[int, ...]  # that it may hold


class Snapshot(Flattener):
    def __init__(self, catalogue: Catalogue) -> None:
        super().__init__(catalogue)
        self.cards = HeldCards(self.in_hand)
        self.columns: list[Any] = []
        self.names: list[str] = []  # of the variable behind each column
        self.piles: list[Carried] = []
        self.gain: Any = None

    def column(self, value: Any, name: str) -> int:
        self.columns.append(self.cards.keep(value))
        self.names.append(name)
        return len(self.columns) - 1

    def items(self, row: list[Entry]) -> list[Item]:
        row = [(present, value) for present, value in row if both(self.in_hand, present) is not False]
        flats = [self.flat(value, present) for present, value in row]
        return [
            self.cards.item(present, value, flat) for (present, value), flat in zip(row, flats, strict=True)
        ]

    def numbered(self, value: Any) -> Any:
        return apply(self.catalogue.number, value)

    def labels_of(self, urn: Urn) -> list[int]:
        with suppress(HasParts):
            if Diagram not in map(type, faces := [self.flat(face) for face in urn.faces]):
                return list(map(self.catalogue.number, faces))
        uncuttable("a deck of cards that can change")

    def classes_of(self, urn: Urn) -> list[int]:
        """The numbers by which the walk knows its faces."""
        return [self.numbered(blurred(self.catalogue.leaves[label])) for label in self.labels_of(urn)]

    def slot_for(self, urn: Urn | None, more: set[int] | None = None) -> int:
        """`more` are the labels that are about to join it."""
        for slot, pile in enumerate(self.piles):
            if urn and pile.urn is urn:
                return slot
        for claim in now.memo.get(Claim, ()):  # a later leg could not check it
            if claim.remainder.urn is urn:
                needs_order(claim.site)
        self.piles.append(
            Carried(urn, tuple(sorted({*(self.classes_of(urn) if urn else ()), *(more or ())})))
        )
        return len(self.piles) - 1

    def hidden(self, item: Item, is_down: Condition, face_up: Any) -> Any:
        """Its value, with a card that stays face down as no more than its pile."""
        value = face_up
        if (
            is_down is not False
            and item.card
            and both(self.in_hand, both(item.present, is_down)) is not False
        ):
            value = if_else(is_down, next_card_in(self.slot_for(item.card.urn)), face_up)
        _check_draws([value])
        return blurred(value) if type(value) is Diagram else value

    def in_order(
        self,
        items: list[Item],
        remembered: float = inf,
        are_down: list[Condition] | None = None,
        site: Any = None,
    ) -> Any:
        """Tuples of numbers. Of a deck's cards that are face up, only so many beside the others are kept.

        With a `site`, they are a hand, of which less is kept if it can be too many things.
        """
        are_down = are_down or [self.cards.is_face_down(item) for item in items]
        is_a_deck = any(item.card for item in items) or any(
            has_leaf(item.value, FORGOTTEN) is not False for item in items
        )
        values = []
        for place, (item, is_down) in enumerate(zip(items, are_down, strict=True)):
            value = item.value
            if is_a_deck and remembered < len(items):
                reach = int(remembered)
                beside = are_down[max(place - reach, 0) : place + reach + 1] if reach else []
                value = if_else(any_of(beside), value, FORGOTTEN)
            values.append(self.hidden(item, is_down, value))
        if site is not None:
            check_crowding(values, site)
        whole: Any = ()
        numbers = []  # yet to be appended. Where there may be a gap, lists that differ so far can merge
        for place, (item, value) in enumerate(zip(items, values, strict=True)):
            numbers.append(if_else(both(self.in_hand, item.present), self.numbered(value), None))
            if item.present is not True or place == len(items) - 1:
                whole, numbers = apply(_appended, whole, *numbers), []
                now.store.spend(6e-8 * place * len(leaves_of(whole)))
        return whole

    def as_bag(self, card_counts: CardCounts, names: Iterable[Any] = (), site: Any = None) -> Any:
        """Sorted tuples of numbers. If they are too many, the `names` in the hand at a `site` are lumped."""
        bag: Any = ()
        for count, value in card_counts:
            count = if_else(self.in_hand, count, 0)
            bag = apply(_with_copies, bag, count, if_else(apply(bool, count), self.numbered(value), 0))
            if len(leaves_of(bag)) > MANY_HANDS and lump(names):
                restart_with(now.plan.crowded, site)
        return bag

    def as_hand(self, card_counts: CardCounts, site: Any = None) -> Any:
        """A bag of classes."""
        _check_draws([card for _, card in card_counts])
        return self.as_bag(
            [(count, blurred(card)) for count, card in card_counts], [card for _, card in card_counts], site
        )

    def are_all_face_down(self, items: list[Item]) -> Urn | None:
        """Their urn, if so."""
        urns = {item.card.urn if item.card else None for item in items}
        if len(urns) != 1 or None in urns:
            return None
        are_up = (both(item.present, negated(self.cards.is_face_down(item))) for item in items)
        return urns.pop() if all(both(self.in_hand, is_up) is False for is_up in are_up) else None

    def counted(self, value: Any) -> Any:
        """A value of the counter, less the gain. The first one that is met is the gain."""
        self.gain = self.cards.keep(value) if self.gain is None else self.gain
        return apply(operator.sub, value, self.gain)

    def rows(self, values: list[Any]) -> tuple[Labelled, Array]:
        """Each combination that these take in the current plays, as numbers, and the one of each play."""
        is_random = type(self.in_hand) is Diagram
        shape = self.in_hand.shape if is_random else TOP
        row_of = np.array([leaf - 1 for leaf in leaves_of(self.in_hand)])  # or -1, outside the current plays
        columns: list[Array] = []
        for value in values:
            numbers = np.array(list(map(self.catalogue.number, leaves_of(value))), np.int32)
            now.store.spend(2e-6 * len(numbers))
            if type(value) is not Diagram:
                columns.append(np.repeat(numbers, row_of.max() + 1))
                continue
            shape, left, right = crossed(shape, value.shape)
            inside = np.flatnonzero(row_of[left] >= 0)
            columns = [*(column[row_of[left[inside]]] for column in columns), numbers[right[inside]]]
            row_of = np.full(shape.size, -1)
            row_of[inside] = np.arange(len(inside))
            shape, row_of = reduced(shape, row_of)
            now.store.spend(5e-9 * len(inside) * len(columns))
        return (shape, row_of), np.column_stack(columns)


def _check_draws(cards: list[Any]) -> None:
    """To keep one card's name, the walk must count every name through all the leg's draws."""
    if now.draws > MANY_DRAWS and lump(card for card in cards if type(card) is Diagram):
        raise Restart


def check_crowding(values: list[Any], site: Any) -> None:
    """If a hand can be very many things, start again in the hope that not all of it matters."""
    plan = now.plan
    if plan.has_placeholders and prod(len(labels_in(leaves_of(value))) for value in values) > MANY_HANDS:
        is_deck = len(values) > LONGEST_HAND or sum(type(value) is FaceDown for value in values) > FEW_CARDS
        is_new = not is_deck and site not in plan.crowded
        plan.crowded.update([site] if is_new else [])
        if lump(values) or is_new:
            raise Restart


def _appended(whole: tuple[int, ...], *numbers: int | None) -> tuple[int, ...]:
    return (*whole, *[number for number in numbers if number is not None])


def _with_copies(numbers: tuple[int, ...], count: int, number: int) -> tuple[int, ...]:
    return tuple(sorted(numbers + (number,) * count)) if count else numbers
