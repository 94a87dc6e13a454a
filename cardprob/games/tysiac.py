"""In Tysiac, does the kitty complete a marriage for a hand that holds none?"""

from collections.abc import Callable
from typing import Annotated, Any

from annotated_types import Ge, Interval

import cardprob as cp

Outs = tuple[int, bool] | None  # the outs and whether the kitty helps, or None once the hand has a marriage


def problem(
    outs: Annotated[int | None, Ge(0)] = None,
    hand: Annotated[int, Ge(1)] = 7,
    kitty: Annotated[int, Ge(0)] = 3,
    suits: Annotated[int, Interval(ge=1, le=1000)] = 4,
    ranks: Annotated[int, Interval(ge=2, le=13)] = 6,
    any_marriage: bool = False,
) -> cp.Deal:
    if outs is not None and outs > suits:
        raise ValueError(f"outs must be from 0 to {suits}, not {outs}.")
    deck, hands = pack(suits, ranks), {"hand": hand, "kitty": kitty}
    wanted = range(1, suits + 1) if outs is None else [outs]
    if not any(n <= hand <= n + suits * (ranks - 2) for n in wanted):
        raise ValueError(
            f"No hand of {hand} cards has {'any' if outs is None else outs} outs and no marriage."
        )

    def step(state: Outs, suit: str | None, hand: tuple[str, ...], kitty: tuple[str, ...]) -> Outs:
        if state is None or suit is None:
            return state
        if len(hand) == 2:
            return None
        completed = len(hand) + len(kitty) == 2 and (any_marriage or len(hand) == 1)
        return state[0] + len(hand), state[1] or completed

    def fold(finish: Any) -> cp.Fold:
        return cp.Fold(
            by=lambda card: None if card == "other" else card[1:], start=(0, False), step=step, finish=finish
        )

    return cp.Deal(
        deck, hands, outcome=fold(lambda s: s[1]), given=fold(lambda s: s is not None and s[0] in wanted)
    )


def pack(suits: int, ranks: int) -> cp.Deck:
    """The kings and queens by name, and all the other cards as one label. Suits past four are numbered."""
    cards: list[str] = []
    for rank in "KQAJT98765432"[:ranks]:
        cards += [cp.Card(rank + suit) for suit in "cdhs"[:suits]]
        cards += [f"{rank}{suit}" for suit in range(5, suits + 1)]
    return cp.Deck(dict.fromkeys(cards, 1)).by(lambda card: card if card[0] in "KQ" else "other")


def by_outs() -> dict[bool, Any]:
    from sympy import binomial, symbols

    outs, kitty, unseen = symbols("outs kitty unseen")
    miss = binomial(unseen - outs, kitty) / binomial(unseen, kitty)
    return {True: 1 - miss, False: miss}


def overall() -> dict[bool, Any]:
    """The chance for each number of outs, weighted by the hands that have that many and no marriage."""
    from sympy import Sum, binomial, symbols

    suits, ranks, hand, outs, unseen = symbols("suits ranks hand outs unseen")
    hands = binomial(suits, outs) * 2**outs * binomial(suits * (ranks - 2), hand - outs)
    misses = hands * by_outs()[False].subs(unseen, suits * ranks - hand)
    miss = Sum(misses, (outs, 1, suits)) / Sum(hands, (outs, 1, suits))
    return {True: 1 - miss, False: miss}


FORMULAS = {"outs": by_outs, "overall": overall}


def outs_table(solve: Callable[..., cp.Result], parameters: dict[str, Any]) -> cp.Table:
    hand, suits = parameters["hand"], parameters["suits"]
    possible = range(max(1, hand - suits * (parameters["ranks"] - 2)), min(hand, suits) + 1)
    rows = [(n or "overall", solve(**parameters | {"outs": n})[True]) for n in [*possible, None]]
    return cp.Table(["outs", "probability"], rows, "The chance that the kitty completes a marriage")


TABLES = {"outs": outs_table}
