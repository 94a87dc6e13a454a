"""The race: who first completes a pattern?"""

from collections.abc import Iterable, Mapping, Sequence
from math import inf

from cardprob.cards.counts import Label
from cardprob.cards.deck import Deck
from cardprob.patterns.pattern import Pattern, as_pattern
from cardprob.support.errors import BadType, BadValue

from .problem import NONE, TIE, Drawn, Outcome


class Race(Drawn):
    """Cards are turned one at a time, and the first player whose pattern is complete wins.

    The outcomes are each player's name, "tie" (two or more on one card) and "none".

    Args:
        deck: The cards, which all players watch.
        players: Each player's name, and the pattern that they wait for.
        draws: Stop after this many cards. By default the whole deck is turned.
        replace: Put each card back before the next is drawn. With no `draws`, play goes on until a win.

    >>> from cardprob import seq
    >>> race = Race(Deck.standard(), {"Ann": seq("234") & seq("QKA"), "Bob": seq("77") | seq("K?Q")})
    >>> race.play("2c 7d 7h")
    'Bob'
    """

    def __init__(
        self, deck: Deck, players: Mapping[Outcome, Pattern], draws: int | None = None, replace: bool = False
    ) -> None:
        super().__init__(deck, draws, replace)
        if not isinstance(players, Mapping):
            raise BadType("Give the players as a dict of names and patterns, such as {'Ann': seq('234')}.")
        if not players:
            raise BadValue("A race needs at least one player.")
        for name in (TIE, NONE):
            if name in players:
                raise BadValue(f"A player cannot be called {name!r}: that is an outcome of every race.")
        self.players = {name: as_pattern(pattern).read(deck) for name, pattern in players.items()}
        self.outcomes = (*players, TIE, NONE)

    def score(self, order: Iterable[Label], whole: bool = False) -> Outcome:
        turned = self._turned(order)
        cards = [pattern.completed(turned) for pattern in self.players.values()]
        first = min(cards)
        if first < inf:
            return self.verdict([card == first for card in cards])
        if whole:
            self._require_all(len(turned))
        return NONE

    def advice(self) -> str:
        return "cardprob.estimate, fewer draws, fewer labels or cards"

    def verdict(self, won: Sequence[bool]) -> Outcome:
        """The outcome, where `won` says whether each player's pattern is complete."""
        winners = [name for name, has_won in zip(self.players, won, strict=True) if has_won]
        if len(winners) == 1:
            return winners[0]
        return TIE if winners else NONE

    def __repr__(self) -> str:
        return f"Race({self._cards()}, players {', '.join(map(str, self.players))}{self._options()})"
