"""The forms of a list that has been shuffled."""

import operator
from collections import Counter
from typing import Any

from cardprob.maths.diagrams.diagram import Diagram, apply, both, key_of, leaves_of, negated
from cardprob.maths.diagrams.shapes import Urn, Variable
from cardprob.program.cells import Cell, has_leaf
from cardprob.program.flow import fail_if, holds, is_possible, possible, when
from cardprob.program.state import Guard, needs_order, now, refuse, running_loops
from cardprob.program.values.base import Entry
from cardprob.program.values.dice import card_from, chosen, new_urn, pick, shown, urn_of
from cardprob.program.values.operations import total

from .forms import (
    FEW_CARDS,
    MOST_SLOTS,
    CardCounts,
    ListForm,
    Slots,
    as_one_row,
    at_birth,
    card_counts_of,
    cards_in,
    copies_in,
)
from .remainders import Claim, remainder_in
from .rows import is_solid

SHORT_PILE = 12  # cards, which may as well be turned over
UNKNOWN = 2**40  # the count of each face in an urn from an earlier leg, whose true counts the walk holds


class Shuffled(ListForm):
    """Face-down cards. They are all alike, so a card gets its variable only as it is taken."""

    def __init__(self, urn: Urn, size: Any, site: Any = None) -> None:
        """With a `site`, the list there is only picked from, and its real order is not this."""
        self.urn, self.site, self.size = urn, site, Cell(size)
        self.least = min(leaves_of(size))  # cards that it has in every play
        self.is_whole = self.least == sum(urn.counts)
        self.picked = Cell(None)  # a card that has been chosen and must be removed next, with its index
        self._uncounted: list[Guard] = []
        self._taken: list[tuple[Guard, Any]] = []
        self._laid_out: Slots | None = None
        self.named: list[Variable] = []
        self._scans: dict[Any, tuple[Cell, list[Any]]] = {}

    def _card(self, is_dealt: bool) -> Any:
        card = card_from(self.urn, is_dealt)
        self.named += [card.shape.variable] if type(card) is Diagram else []
        return card

    def _next_card(self) -> Any:
        """Whichever turn of a scan draws first gets the same card, so that the hand's order does not show."""
        if not (
            now.placeholders and (scan := next((loop for loop in running_loops() if loop.is_a_scan), None))
        ):
            return self._card(is_dealt=True)
        if scan not in self._scans:
            self._scans[scan] = Cell(0, self.size), []
            for variable in self.named:  # which may decide whether a later turn draws
                variable.place()
        drawn, cards = self._scans[scan]
        place = possible(drawn.get(), holds(now.guard, {}))
        drawn.set(total([1], place))
        cards += [self._card(is_dealt=False) for _ in range(len(cards), max(leaves_of(place)) + 1)]
        return chosen(place, cards)

    def successor(self) -> ListForm:
        return self._laid_out or self

    def length(self) -> Any:
        self.check_picked()
        before = now.guard
        for now.guard in self._uncounted:
            self.size.write(apply(operator.sub, self.size.get(), 1), now.guard)
        now.guard, self._uncounted = before, []
        return self.size.get()

    def check_picked(self) -> None:
        if is_possible(negated(has_leaf(self.picked.get(), None))):
            needs_order(self.site)

    def take(self, error: Exception) -> Any:
        self.size.will_change()
        if self.least < 1:
            fail_if(apply(operator.le, self.length(), 0), error)
        self.check_picked()
        self.least, self.is_whole = self.least - 1, False
        self._uncounted.append(now.guard)
        self._taken.append((now.guard, card := self._next_card()))
        return card

    def card_counts(self) -> CardCounts:
        return [(self.count(face), face) for face in self.urn.faces]

    def count(self, label: Any) -> Any:
        """Of the cards left, if it began as a whole deck."""
        if UNKNOWN in self.urn.counts:
            refuse("a search or a reshuffle in a place where play cannot be cut")
        for face, had in zip(self.urn.faces, self.urn.counts, strict=True):
            if key_of(face) == key_of(label):
                gone = total(
                    both(holds(guard, now.guard), has_leaf(card, face)) for guard, card in self._taken
                )
                return apply(lambda lost, had=had: max(had - lost, 0), gone)
        return 0

    def jumbled(self) -> list[Entry] | None:
        return cards_in(self.urn) if self.is_whole else None

    def in_order(self) -> Slots:
        if self.site:
            needs_order(self.site)
        if self._laid_out is None:
            self._laid_out = at_birth(self.size, self.slots)
        return self._laid_out

    def slots(self) -> Slots:
        size = self.length()
        if max(leaves_of(size)) > MOST_SLOTS:
            refuse("a very long list")
        presences = [apply(operator.gt, size, place) for place in range(max(leaves_of(size)))]
        zone, now.zone = now.zone, None  # the shuffle was the random call, and this only names its cards
        try:
            cards = [when(present, self._card, False) for present in presences]
        finally:
            now.zone = zone
        return Slots(list(zip(presences, cards, strict=True)))


class Mixture(ListForm):
    """Shuffled cards, when it is random which cards they are. The counts left decide each draw."""

    def __init__(self, card_counts: CardCounts) -> None:
        self.values = [value for _, value in card_counts]
        self.counts = Cell(as_one_row(card_counts))

    def length(self) -> Any:
        return apply(sum, self.counts.get())

    def take(self, error: Exception) -> Any:
        fail_if(apply(lambda counts: not any(counts), self.counts.get()), error)
        place = pick(self.counts.get())
        self.counts.set(apply(_less_one, self.counts.get(), place))
        return shown(chosen(place, self.values))

    def card_counts(self) -> CardCounts:
        return [
            (apply(operator.itemgetter(i), self.counts.get()), value) for i, value in enumerate(self.values)
        ]

    def count(self, label: Any) -> Any:
        """Of values that are not random."""
        places = [place for place, value in enumerate(self.values) if key_of(value) == key_of(label)]
        return apply(lambda counts: sum(counts[place] for place in places), self.counts.get())

    def jumbled(self) -> list[Entry]:
        return copies_in(self.card_counts())

    def slots(self) -> Slots:
        size = self.length()
        presences = [apply(operator.gt, size, place) for place in range(max(leaves_of(size)))]
        return Slots([(present, when(present, self.take, IndexError())) for present in presences])


def _less_one(counts: tuple[int, ...], place: int) -> tuple[int, ...]:
    return (*counts[:place], max(counts[place] - 1, 0), *counts[place + 1 :])


def shuffled(row: list[Entry], site: Any = None) -> Shuffled | Mixture:
    """With a `site`, the row is never read again, so cards that were not looked at can be named afresh."""
    values = [value for _, value in row]
    if is_solid(row) and (urn := urn_of(values)):
        if len(row) == sum(urn.counts):
            return Shuffled(new_urn(urn.faces[:], urn.counts), len(row))
        if site and site not in now.plan.in_order and len(row) > FEW_CARDS:
            now.spent.update({value.shape.variable: site for value in values})
            return Shuffled(urn, len(row))
    if (here := now.activation.statement) not in now.plan.in_order and (remainder := remainder_in(row)):
        rest = Shuffled(remainder.urn, len(row) - len(remainder.gone))
        now.memo.setdefault(Claim, []).append(Claim(remainder, rest.named, here))
        return rest
    return pile_of(card_counts_of(row))


def pile_of(card_counts: CardCounts) -> Shuffled | Mixture:
    card_counts = [(count, value) for count, value in card_counts if type(count) is Diagram or count]
    if card_counts and Diagram not in (type(part) for entry in card_counts for part in entry):
        counts = [count for count, _ in card_counts]
        return Shuffled(new_urn([value for _, value in card_counts], counts), sum(counts))
    return Mixture(card_counts)


def are_the_same_cards(row: list[Entry], cards: list[Any]) -> bool:
    """In any order, and in every play."""
    urn = urn_of([value for _, value in row])
    if urn and sum(urn.counts) == len(row) and is_solid(row):
        row = cards_in(urn)
    counts = Counter(map(key_of, cards))
    return (
        all(
            type(count) is int and counts.pop(key_of(value), 0) == count
            for count, value in card_counts_of(row)
        )
        and not counts
    )
