"""Where does the blackjack dealer finish, from a given up card?"""

from typing import Any

from cardprob.cards.card import RANKS, read_rank
from cardprob.cards.deck import Deck
from cardprob.display.table import Table
from cardprob.problems.game import Game
from cardprob.problems.moves import End
from cardprob.support.inputs import flag, one_of, whole

from . import Parameters, Solve

POINTS = {rank: 1 if rank == "A" else min(i + 2, 10) for i, rank in enumerate(RANKS)}
OUTCOMES = (17, 18, 19, 20, 21, "natural", "bust")


def problem(up: str | int = "6", decks: int = 1, hit_soft_17: bool = False) -> Game:
    rank = read_rank(str(up)) or str(up)
    one_of("up card", rank, RANKS)
    shoe = (Deck.standard() * whole("decks", decks, 1)).by(lambda card: POINTS[card.rank])
    hit_soft_17 = flag("hit_soft_17", hit_soft_17)

    def step(state: tuple[int, bool, bool], value: int) -> Any:
        """The state is the total with aces as one, whether an ace is held, and whether only one card is."""
        hard, ace, second = state[0] + value, state[1] or value == 1, state[2]
        soft = ace and hard <= 11
        total = hard + 10 * soft
        if total < 17 or (total == 17 and soft and hit_soft_17):
            return hard, ace, False
        return End("bust" if total > 21 else "natural" if total == 21 and second else total)

    return Game(shoe.without([POINTS[rank]]), (POINTS[rank], rank == "A", True), step, outcomes=OUTCOMES)


def up_cards(solve: Solve, parameters: Parameters) -> Table:
    results = {rank: solve("dealer", **parameters | {"up": rank}) for rank in "23456789TA"}
    return Table.of(results, by="up card", title="Where the dealer finishes")


TABLES = {"up": up_cards}
