"""In Where's My Cupcake?, which seats end with the most cards?"""

from itertools import combinations
from string import ascii_uppercase
from typing import Any

from cardprob.cards.deck import Deck
from cardprob.display.table import Table
from cardprob.problems.game import Game
from cardprob.problems.moves import Add
from cardprob.support.inputs import whole

from . import Parameters, Solve

Board = tuple[int, frozenset[str], tuple[str | None, ...]]  # whose turn, the mat, and the top of each plate


def problem(players: int = 2, designs: int = 10, copies: int = 4) -> Game:
    seats = ascii_uppercase[: whole("players", players, 1, 10)]
    names = [str(design) for design in range(whole("designs", designs, 1))]
    pile = Deck(dict.fromkeys(names, whole("copies", copies, 1) - 1))

    def step(board: Board, design: str) -> Any:
        turn, mat, plates = board
        following = (turn + 1) % len(seats)
        if design in mat:
            plates = (*plates[:turn], design, *plates[turn + 1 :])
            return Add((following, mat - {design}, plates), {seats[turn]: 2})
        if design in plates:
            return Add((following, mat, plates), {seats[plates.index(design)]: 1})
        return following, mat | {design}, plates

    def winners(_: None, cards: dict[str, int]) -> str:
        most = max(cards.values())
        return "".join(seat for seat in seats if cards[seat] == most)

    start = (0, frozenset(names), (None,) * len(seats))
    outcomes = sorted("".join(tied) for n in range(len(seats)) for tied in combinations(seats, n + 1))
    return Game(pile, start, step, tallies=tuple(seats), outcome=winners, symmetric=True, outcomes=outcomes)


def seats_table(solve: Solve, parameters: Parameters) -> Table:
    result = solve("cupcake", **parameters)
    rows = [
        (seat, result.probability({o for o in result if seat in o}), result[seat], result.tally(seat).mean())
        for seat in ascii_uppercase[: parameters["players"]]
    ]
    columns = ["seat", "wins or ties", "wins alone", "expected cards"]
    return Table(columns, rows, "Each seat's chances", {"expected cards": "number"})


TABLES = {"seats": seats_table}
