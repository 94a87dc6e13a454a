"""Taking a card out of a pile without a cut.

The shuffle goes on as it was, and one of that card's copies, chosen at random, is passed over when it comes
up. The other cards are then in a fair order, and a draw need remember only the copies of that card.
"""

from collections.abc import Callable
from typing import Any

from cardprob.maths.diagrams.diagram import Condition, apply, if_else, key_of, leaves_of
from cardprob.program.cells import Cell
from cardprob.program.flow import spread
from cardprob.program.values.dice import pick
from cardprob.program.values.lists.forms import CardCounts
from cardprob.program.values.operations import total


class SearchedOut:
    """The copies that have been taken out, and have not yet come up."""

    def __init__(self) -> None:
        self._anchor = Cell(None)
        self._counts: dict[Any, tuple[Cell, Any]] = {}
        self.most = 0  # in any play

    def card_counts(self) -> CardCounts:
        return [(count.get(), label) for count, label in self._counts.values()]

    def size(self) -> Any:
        return total(count for count, _ in self.card_counts())

    def count(self, card: Any) -> Any:
        return total(if_else(_is(card, label), count, 0) for count, label in self.card_counts())

    def add(self, card: Any) -> None:
        for label in leaves_of(card):
            count, _ = self._counts.setdefault(key_of(label), (Cell(0, self._anchor), label))
            count.set(total([_is(card, label)], count.get()))
        self.most = max(self.most, *leaves_of(self.size()))

    def clear(self) -> None:
        for count, _ in self._counts.values():
            count.set(0)

    def next_of(self, form: Any, take: Callable[[], Any], passed: int = 0) -> Any:
        """The next card that is really there."""
        card = take()
        is_gone = passed < self.most and self._is_gone(form, card)
        return spread(is_gone, lambda holds: self.next_of(form, take, passed + 1) if holds else card)

    def _is_gone(self, form: Any, card: Any) -> Condition:
        """It was any of the copies that were left, with equal chances."""
        odds: Any = (1, 0)
        for count, label in self.card_counts():
            own = apply(
                lambda gone, left: (max(left + 1 - gone, 0), gone) if gone else (1, 0),
                count,
                form.count(label),
            )
            odds = if_else(_is(card, label), own, odds)
        is_gone = apply(bool, pick(odds))
        for count, label in self._counts.values():
            count.set(
                apply(
                    lambda n, gone, same: max(n - (gone and same), 0), count.get(), is_gone, _is(card, label)
                )
            )
        return is_gone


def _is(card: Any, label: Any) -> Condition:
    return apply(lambda leaf: key_of(leaf) == key_of(label), card)
