"""From each two-card total, how many cards can a blackjack hand take without passing 21?"""

from collections.abc import Callable
from itertools import pairwise
from typing import Annotated, Any, Literal

from annotated_types import Ge, Interval

import cardprob as cp

RANKS = "23456789TJQKA"


def problem(
    aces: Literal["soft", "one", "fixed"] = "soft",
    faces: Literal["ten", "rank"] = "ten",
    decks: Annotated[int, Ge(1)] = 1,
    cards: Annotated[int, Interval(ge=2, le=1000)] = 5,
) -> cp.Game:
    shoe = cp.Deck.standard() * decks
    if cards > len(shoe):
        raise ValueError(f"cards must be from 2 to {len(shoe)}, not {cards}.")

    def points(card: cp.Card) -> int:
        return 1 if card.rank == "A" else min(RANKS.index(card.rank) + 2, 10 if faces == "ten" else 13)

    def step(state: tuple[int, int, int], value: int) -> Any:
        """The state is the cards held, the first two's total, and the least that the hand can count."""
        held, total, least = state[0] + 1, state[1], state[2] + value
        if held == 2:
            eleven = 1 in (value, least - value) and (aces == "fixed" or (aces == "soft" and least <= 11))
            total = least + 10 if eleven else least
            least = total if aces == "fixed" else least
        if least > 21:
            return cp.End((total, held - 1))
        return cp.End((total, held)) if held == cards else (held, total, least)

    outcomes = [(total, held) for total in range(2, 27) for held in range(1, cards + 1)]
    return cp.Game(shoe.by(points), start=(0, 0, 0), step=step, outcomes=outcomes)


def totals(solve: Callable[..., cp.Result], parameters: dict[str, Any]) -> cp.Table:
    result, cards = solve(**parameters), range(2, parameters["cards"] + 1)
    rows = []
    for total in sorted({total for total, _ in result}):
        holds = [result.probability({(total, held) for held in range(n, cards.stop)}) for n in [1, *cards]]
        survives = [now / before if before else None for before, now in pairwise(holds[1:])]
        rows.append((total, holds[0], *survives))
    columns = ["total", "probability", *(f"survives card {n}" for n in cards[1:])]
    return cp.Table(columns, rows, "Surviving each card, given survival of the card before")


TABLES = {"totals": totals}
