"""Counting how often words occur."""

from collections.abc import Iterable

from cardprob.cards.counts import Label
from cardprob.cards.deck import Deck
from cardprob.patterns.pattern import Pattern, as_pattern, occurrences
from cardprob.support.errors import BadValue

from .problem import Drawn


class Count(Drawn):
    """The number of positions at which a word of the pattern ends. Occurrences may overlap.

    Args:
        deck: The cards.
        pattern: A word, or several joined by `|`. It cannot use `&` or `times`.
        draws: Stop after this many cards. By default the whole deck is turned.
        replace: Put each card back before the next is drawn. It needs `draws`.

    >>> from cardprob import seq
    >>> Count(Deck({"a": 3, "b": 1}), seq("aa") | seq("b")).play("aaab")
    3
    """

    def __init__(self, deck: Deck, pattern: Pattern, draws: int | None = None, replace: bool = False) -> None:
        super().__init__(deck, draws, replace)
        if self.limit is None and replace:
            raise BadValue("A Count with replace=True needs draws=n, or it would never end.")
        self.pattern = as_pattern(pattern).read(self.deck)
        self.words = self.pattern.words()

    def score(self, order: Iterable[Label], whole: bool = False) -> int:
        turned = self._turned(order)
        if whole:
            self._require_all(len(turned))
        return len(occurrences(self.pattern, turned))

    def advice(self) -> str:
        return "cardprob.simulate, fewer draws, fewer labels or cards"

    def __repr__(self) -> str:
        return f"Count({self._cards()}, {len(self.words)} words{self._options()})"
