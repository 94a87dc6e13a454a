"""In Cheat, can a seat empty its dealt hand without lying?"""

from collections.abc import Callable
from fractions import Fraction
from typing import Annotated, Any

from annotated_types import Ge, Interval

import cardprob as cp

RANKS = "23456789TJQKA"


def problem(
    players: Annotated[int, Ge(1)] = 6,
    seat: Annotated[int, Ge(1)] = 1,
    ranks: Annotated[int, Interval(ge=1, le=13)] = 13,
    copies: Annotated[int, Ge(1)] = 4,
) -> cp.Deal:
    names = RANKS[:ranks]
    deck = cp.Deck(dict.fromkeys(names, copies))
    if players > len(deck):
        raise ValueError(f"players must be from 1 to {len(deck)}, not {players}.")
    if seat > players:
        raise ValueError(f"seat must be from 1 to {players}, not {seat}.")
    calls = [names[(seat - 1 + turn * players) % len(names)] for turn in range(len(names))]

    def step(state: tuple[int, int], rank: str, hand: tuple[str, ...]) -> tuple[int, int]:
        """The state is the different ranks held, and the turns until the last of them is called."""
        held, turns = state
        if not hand:
            return state
        return held + 1, max(turns, calls.index(rank) + 1 if rank in calls else len(calls) + 1)

    honest = cp.Fold(start=(0, 0), step=step, finish=lambda state: state[0] == state[1])
    return cp.Deal(deck, {"hand": len(range(seat - 1, len(deck), players))}, outcome=honest)


def seats(solve: Callable[..., cp.Result], parameters: dict[str, Any]) -> cp.Table:
    numbers = range(1, parameters["players"] + 1)
    chances: dict[object, Fraction] = {n: solve(**parameters | {"seat": n})[True] for n in numbers}
    chances["random"] = sum(chances.values(), Fraction(0)) / len(numbers)
    rows = [(seat, p, p) for seat, p in chances.items()]
    return cp.Table(["seat", "probability", "1 in N"], rows, "Going out without a lie", {"1 in N": "one-in"})


TABLES = {"seats": seats}
