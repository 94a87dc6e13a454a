"""The race: who first completes a pattern?"""

from collections.abc import Iterable, Mapping, Sequence
from math import inf

from cardprob.cards.deck import Deck, Label, Order
from cardprob.patterns.pattern import Pattern, as_pattern
from cardprob.support.errors import BadType, BadValue

from .problem import NONE, TIE, Drawn, Outcome


class Race(Drawn):
    """Cards are turned one at a time, and the first player whose pattern is complete wins.

    The outcomes are each player's name, "tie" (two or more on one card) and "none".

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

    def play(self, order: str | Iterable[Label]) -> Outcome:
        """The outcome of a whole order, or of its start."""
        return self._score(self.deck.order(order, self.replace))

    def _score(self, order: Order, whole: bool = False) -> Outcome:
        cards = [pattern.completed(order[: self.limit]) for pattern in self.players.values()]
        if min(cards) == inf:
            self._ran_out(len(order[: self.limit]), whole)
        return self._verdict([card == min(cards) < inf for card in cards])

    def _verdict(self, won: Sequence[bool]) -> Outcome:
        winners = [name for name, has_won in zip(self.players, won, strict=True) if has_won]
        return winners[0] if len(winners) == 1 else TIE if winners else NONE

    def __repr__(self) -> str:
        return f"Race({len(self.deck)} cards, players {', '.join(map(str, self.players))}{self._options()})"
