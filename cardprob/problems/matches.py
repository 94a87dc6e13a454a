"""Calling a card at each position."""

from collections.abc import Iterable
from operator import length_hint
from typing import Any

from cardprob.cards.counts import Label
from cardprob.cards.deck import Deck, as_deck
from cardprob.support.errors import BadType, BadValue
from cardprob.support.limits import MOST_DEALT, within_limit

from .problem import Drawn


class Matches(Drawn):
    """The number of positions i at which the card is `calls[i]`.

    Args:
        deck: The cards.
        calls: What is called for each card from the top, written as for `seq`.
            There may be fewer calls than cards.

    >>> Matches(Deck.standard(), ["A", "2", "red"]).play("As 3c 3h")
    2
    """

    def __init__(self, deck: Deck, calls: str | Iterable[Any]) -> None:
        if not isinstance(calls, Iterable) or isinstance(calls, set | frozenset):
            raise BadType(f"calls must be a list or a string, with a call for each position, not {calls!r}.")
        within_limit("The number of calls", length_hint(calls), MOST_DEALT)
        self.calls = as_deck(deck).spelling.word(calls)
        if len(self.calls) > len(deck):
            raise BadValue(f"There are {len(self.calls)} calls, but the deck holds {len(deck)} cards.")
        super().__init__(deck, len(self.calls), replace=False)

    def score(self, order: Iterable[Label], whole: bool = False) -> int:
        turned = self._turned(order)
        if whole:
            self._require_all(len(turned))
        return sum(card in call for card, call in zip(turned, self.calls, strict=False))

    def advice(self) -> str:
        return "calls that do not overlap, cardprob.simulate"

    def __repr__(self) -> str:
        return f"Matches({len(self.deck)} cards, {len(self.calls)} calls)"
