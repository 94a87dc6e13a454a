"""Reading the cards that a trial hands to a pile, just as a real pile reads them."""

from collections.abc import Callable, Iterator
from typing import Any

from cardprob.cards import pile
from cardprob.cards.deck import Deck
from cardprob.maths.diagrams.diagram import apply, if_else, key_of, leaves_of
from cardprob.program.cells import Cell, has_leaf
from cardprob.program.library.copies import thawed
from cardprob.program.state import now, refuse
from cardprob.program.values.base import Copy, Entry, is_plain, kind_of, native
from cardprob.program.values.lists.forms import CardCounts
from cardprob.program.values.lists.lists import List
from cardprob.program.values.operations import collapsed, entries, in_any_order, mapped, total

Reader = Callable[[Deck, tuple[Any, ...], Any], Any]  # of an argument, given the labels so far


class PileLabels:
    def __init__(self, deck: Deck, new: Cell) -> None:
        """`new` is a tuple of those that have joined the pile, and that the deck lacks."""
        self.deck, self.new = deck, new
        self.own = [now.host.adopt(label, "a label") for label in deck.labels]
        self._place = {key_of(label): place for place, label in enumerate(self.own)}

    def rank(self, label: Any) -> tuple[int, str]:
        """For the order of a hand."""
        is_new = key_of(label) not in self._place
        return (len(self._place), repr(label)) if is_new else (self._place[key_of(label)], "")

    def sought(self, card: Any) -> Any:
        return card if self._are_own(card) else self._read(pile.sought, card)

    def stacked(self, cards: Any) -> list[Entry]:
        if self._is_a_row(cards):
            return self._each_joining(entries(cards))
        if self._are_own(cards):
            return [(True, cards)]
        return entries(self._joining(self._read(lambda *given: tuple(pile.stacked(*given)), cards)))

    def shuffled_in(self, cards: Any) -> CardCounts:
        if self._is_a_row(cards):
            return by_label(self._each_joining(in_any_order(cards)))
        if self._are_own(cards):
            return by_label([(True, cards)])
        lots = self._read(lambda *given: tuple(pile.shuffled_in(*given).items()), cards)
        self._joining(apply(lambda lot: tuple(label for label, _ in lot), lots))
        labels = {key_of(label): label for lot in leaves_of(lots) for label, _ in lot}
        return [
            (apply(lambda lot, key=key: sum(n for own, n in lot if key_of(own) == key), lots), label)
            for key, label in labels.items()
        ]

    def _are_own(self, cards: Any) -> bool:
        return all(key_of(leaf) in self._place for leaf in leaves_of(cards))

    def _is_a_row(self, cards: Any) -> bool:
        """Is it sure to be several cards, and not itself a label?"""
        if any(isinstance(label, tuple) for label in self.deck.labels):
            return isinstance(cards, List)
        return all(issubclass(kind_of(leaf), list | tuple | Iterator) for leaf in leaves_of(cards))

    def _each_joining(self, row: list[Entry]) -> list[Entry]:
        """All are read before any is noted, so that a bad one leaves no trace."""
        row = mapped(row, self._label)
        return mapped(row, self._joined)

    def _label(self, card: Any) -> Any:
        if self._are_own(card):
            return card
        return self._read(lambda deck, labels, real: pile.stacked(deck, labels, [real])[0], card)

    def _joined(self, card: Any) -> Any:
        if not self._are_own(card):
            self._joining(apply(lambda label: (label,), card))
        return self._label(card)

    def _read(self, reader: Reader, cards: Any) -> Any:
        def read(new: tuple[Any, ...], leaf: Any) -> Any:
            is_a_set = type(leaf) is Copy and leaf.kind in (set, frozenset)
            return reader(
                self.deck, self.deck.labels + new, leaf.kind(leaf.items) if is_a_set else thawed(leaf)
            )

        if not is_plain(self.deck):
            refuse("a new label, or a dict, for a pile whose labels are objects")
        if not is_plain(found := native(read, self.new.get(), collapsed(cards))):
            refuse("an object that is new to a pile")
        return found

    def _joining(self, lot: Any) -> Any:
        """Note any of a tuple's labels that are new."""

        def with_new(new: tuple[Any, ...], labels: tuple[Any, ...]) -> tuple[Any, ...]:
            unknown = [label for label in dict.fromkeys(labels) if label not in self.deck.labels + new]
            return tuple(sorted([*new, *unknown], key=repr))

        self.new.set(apply(with_new, self.new.get(), lot))
        return lot


def by_label(row: CardCounts) -> CardCounts:
    """With one count for each label, where the cards were random or were listed more than once."""
    counts: dict[Any, tuple[Any, Any]] = {}
    for count, card in row:
        for label in leaves_of(card):
            so_far, _ = counts.get(key_of(label), (0, label))
            counts[key_of(label)] = total([if_else(has_leaf(card, label), count, 0)], so_far), label
    return list(counts.values())
