"""Where does the blackjack dealer finish, from a given up card?"""

from collections.abc import Callable
from typing import Annotated, Any

from annotated_types import Ge

import cardprob as cp

RANKS = "23456789TJQKA"
POINTS = {rank: 1 if rank == "A" else min(i + 2, 10) for i, rank in enumerate(RANKS)}
OUTCOMES = (17, 18, 19, 20, 21, "natural", "bust")


def problem(up: str | int = "6", decks: Annotated[int, Ge(1)] = 1, hit_soft_17: bool = False) -> cp.Game:
    try:
        (rank,) = cp.Deck.standard(ranks=[str(up)]).by("rank").counts  # reads 10, "t" and "ten" alike
    except ValueError:
        raise ValueError(f"Unknown up card {up!r}. Choose from {', '.join(RANKS)}.") from None
    shoe = (cp.Deck.standard() * decks).by(lambda card: POINTS[card.rank])

    def step(state: tuple[int, bool, bool], value: int) -> Any:
        """The state is the total with aces as one, whether an ace is held, and whether only one card is."""
        hard, ace, second = state[0] + value, state[1] or value == 1, state[2]
        soft = ace and hard <= 11
        total = hard + 10 if soft else hard
        if total < 17 or (total == 17 and soft and hit_soft_17):
            return hard, ace, False
        if total > 21:
            return cp.End("bust")
        return cp.End("natural" if total == 21 and second else total)

    return cp.Game(shoe.without([POINTS[rank]]), (POINTS[rank], rank == "A", True), step, outcomes=OUTCOMES)


def up_cards(solve: Callable[..., cp.Result], parameters: dict[str, Any]) -> cp.Table:
    results = {rank: solve(**parameters | {"up": rank}) for rank in "23456789TA"}
    return cp.Table.of(results, by="up card", title="Where the dealer finishes")


TABLES = {"up": up_cards}
