"""In Where's My Cupcake?, which seats end with the most cards?"""

from collections.abc import Callable
from itertools import combinations
from string import ascii_uppercase
from typing import Annotated, Any

from annotated_types import Ge, Interval

import cardprob as cp

Board = tuple[int, frozenset[str], tuple[str | None, ...]]  # whose turn, the mat, and the top of each plate


def problem(
    players: Annotated[int, Interval(ge=1, le=10)] = 2,
    designs: Annotated[int, Interval(ge=1, le=1000)] = 10,
    copies: Annotated[int, Ge(1)] = 4,
) -> cp.Game:
    seats = ascii_uppercase[:players]
    names = [str(design) for design in range(designs)]
    pile = cp.Deck(dict.fromkeys(names, copies - 1))

    def step(board: Board, design: str) -> Any:
        turn, mat, plates = board
        following = (turn + 1) % len(seats)
        if design in mat:
            plates = (*plates[:turn], design, *plates[turn + 1 :])
            return cp.Add((following, mat - {design}, plates), {seats[turn]: 2})
        if design in plates:
            return cp.Add((following, mat, plates), {seats[plates.index(design)]: 1})
        return following, mat | {design}, plates

    def winners(_: None, cards: dict[str, int]) -> str:
        most = max(cards.values())
        return "".join(seat for seat in seats if cards[seat] == most)

    start = (0, frozenset(names), (None,) * len(seats))
    outcomes = sorted("".join(tied) for n in range(len(seats)) for tied in combinations(seats, n + 1))
    return cp.Game(
        pile, start, step, tallies=tuple(seats), outcome=winners, symmetric=True, outcomes=outcomes
    )


def seats_table(solve: Callable[..., cp.Result], parameters: dict[str, Any]) -> cp.Table:
    result = solve(**parameters)
    rows = [
        (seat, result.probability({o for o in result if seat in o}), result[seat], result.tally(seat).mean())
        for seat in ascii_uppercase[: parameters["players"]]
    ]
    columns = ["seat", "wins or ties", "wins alone", "expected cards"]
    return cp.Table(columns, rows, "Each seat's chances", {"expected cards": "number"})


TABLES = {"seats": seats_table}
