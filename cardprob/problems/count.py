"""Counting how often words occur."""

from collections.abc import Iterable

from cardprob.cards.deck import Deck, Label, Order
from cardprob.patterns.pattern import Pattern, as_pattern, occurrences
from cardprob.support.errors import BadValue

from .problem import Drawn


class Count(Drawn):
    """The number of positions at which a word of the pattern ends. Occurrences may overlap.

    >>> from cardprob import seq
    >>> Count(Deck({"a": 3, "b": 1}), seq("aa") | seq("b")).play("aaab")
    3
    """

    def __init__(self, deck: Deck, pattern: Pattern, draws: int | None = None, replace: bool = False) -> None:
        super().__init__(deck, draws, replace)
        if self.limit is None:
            raise BadValue("A Count with replace=True needs draws=n, or it would never end.")
        as_pattern(pattern).words()  # refuses & and times
        self.pattern = pattern.read(deck)

    def play(self, order: str | Iterable[Label]) -> int:
        """The count in a whole order, or in its start."""
        return self._score(self.deck.order(order, self.replace))

    def _score(self, order: Order, whole: bool = False) -> int:
        self._ran_out(len(order[: self.limit]), whole)
        return len(occurrences(self.pattern, order[: self.limit]))

    def __repr__(self) -> str:
        return f"Count({len(self.deck)} cards, {len(self.pattern.words())} words{self._options()})"
