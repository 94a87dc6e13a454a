"""From each two-card total, how many cards can a blackjack hand take without passing 21?"""

from itertools import pairwise
from typing import Any

from cardprob.cards.card import RANKS, Card
from cardprob.cards.deck import Deck
from cardprob.display.table import Table
from cardprob.problems.game import Game
from cardprob.problems.moves import End
from cardprob.support.inputs import one_of, whole

from . import Parameters, Solve


def problem(aces: str = "soft", faces: str = "ten", decks: int = 1, cards: int = 5) -> Game:
    one_of("value of aces", aces, ["soft", "one", "fixed"])
    one_of("value of faces", faces, ["ten", "rank"])
    shoe = Deck.standard() * whole("decks", decks, 1)
    cards = whole("cards", cards, 2, len(shoe))

    def points(card: Card) -> int:
        return 1 if card.rank == "A" else min(RANKS.index(card.rank) + 2, 10 if faces == "ten" else 13)

    def step(state: tuple[int, int, int], value: int) -> Any:
        """The state is the cards held, the first two's total, and the least that the hand can count."""
        held, total, least = state[0] + 1, state[1], state[2] + value
        if held == 2:
            eleven = 1 in (value, least - value) and (aces == "fixed" or (aces == "soft" and least <= 11))
            total = least + 10 * eleven
            least = total if aces == "fixed" else least
        if least > 21:
            return End((total, held - 1))
        return End((total, held)) if held == cards else (held, total, least)

    outcomes = [(total, held) for total in range(2, 27) for held in range(1, cards + 1)]
    return Game(shoe.by(points), start=(0, 0, 0), step=step, outcomes=outcomes)


def totals(solve: Solve, parameters: Parameters) -> Table:
    result, cards = solve("blackjack", **parameters), range(2, parameters["cards"] + 1)
    rows = []
    for total in sorted({total for total, _ in result}):
        holds = [result.probability({(total, held) for held in range(n, cards.stop)}) for n in [1, *cards]]
        rows.append(
            (total, holds[0], *(now / before if before else None for before, now in pairwise(holds[1:])))
        )
    columns = ["total", "probability", *(f"survives card {n}" for n in cards[1:])]
    return Table(columns, rows, "Surviving each card, given survival of the card before")


TABLES = {"totals": totals}
