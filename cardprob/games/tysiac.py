"""In Tysiac, does the kitty complete a marriage for a hand that holds none?"""

from typing import Any

from cardprob.cards.card import SUITS, read_card
from cardprob.cards.deck import Deck, Order
from cardprob.display.table import Table
from cardprob.problems.deal import Deal, Fold
from cardprob.support.errors import BadValue
from cardprob.support.inputs import flag, whole

from . import Parameters, Solve

State = tuple[int, bool] | None  # the outs and whether the kitty helps, or None once the hand has a marriage


def problem(
    outs: int | None = None,
    hand: int = 7,
    kitty: int = 3,
    suits: int = 4,
    ranks: int = 6,
    any_marriage: bool = False,
) -> Deal:
    deck = pack(whole("suits", suits, 1), whole("ranks", ranks, 2, 13))
    hands = {"hand": whole("hand", hand, 1), "kitty": whole("kitty", kitty)}
    wanted = range(1, suits + 1) if outs is None else [whole("outs", outs, 0, suits)]
    if not any(n <= hand <= n + suits * (ranks - 2) for n in wanted):
        raise BadValue(f"No hand of {hand} cards has {'any' if outs is None else outs} outs and no marriage.")
    any_marriage = flag("any_marriage", any_marriage)

    def step(state: State, suit: str | None, hand: Order, kitty: Order) -> State:
        if state is None or suit is None:
            return state
        if len(hand) == 2:
            return None
        completed = len(hand) + len(kitty) == 2 and (any_marriage or len(hand) == 1)
        return state[0] + len(hand), state[1] or completed

    def fold(finish: Any) -> Fold:
        return Fold(
            by=lambda card: None if card == "other" else card[1:], start=(0, False), step=step, finish=finish
        )

    return Deal(
        deck, hands, outcome=fold(lambda s: s[1]), given=fold(lambda s: s is not None and s[0] in wanted)
    )


def pack(suits: int, ranks: int) -> Deck:
    """The kings and queens by name, and all the other cards as one label."""
    names = [
        rank + str(suit)
        for rank in "KQAJT98765432"[:ranks]
        for suit in [*SUITS, *range(5, suits + 1)][:suits]
    ]
    return Deck({read_card(name) or name: 1 for name in names}).by(lambda c: c if c[0] in "KQ" else "other")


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


def outs_table(solve: Solve, parameters: Parameters) -> Table:
    hand, suits = parameters["hand"], parameters["suits"]
    possible = range(max(1, hand - suits * (parameters["ranks"] - 2)), min(hand, suits) + 1)
    rows = [(n or "overall", solve("tysiac", **parameters | {"outs": n})[True]) for n in [*possible, None]]
    return Table(["outs", "probability"], rows, "The chance that the kitty completes a marriage")


TABLES = {"outs": outs_table}
