"""In Cheat, can a seat empty its dealt hand without lying?"""

from fractions import Fraction

from cardprob.cards.card import RANKS
from cardprob.cards.deck import Deck, Order
from cardprob.display.table import Table
from cardprob.problems.deal import Deal, Fold
from cardprob.support.inputs import whole

from . import Parameters, Solve


def problem(players: int = 6, seat: int = 1, ranks: int = 13, copies: int = 4) -> Deal:
    names = RANKS[: whole("ranks", ranks, 1, len(RANKS))]
    deck = Deck(dict.fromkeys(names, whole("copies", copies, 1)))
    players = whole("players", players, 1, len(deck))
    seat = whole("seat", seat, 1, players)
    calls = [names[(seat - 1 + turn * players) % len(names)] for turn in range(len(names))]

    def step(state: tuple[int, int], rank: str, hand: Order) -> tuple[int, int]:
        """The state is the different ranks held, and the turns until the last of them is called."""
        held, turns = state
        if not hand:
            return state
        return held + 1, max(turns, calls.index(rank) + 1 if rank in calls else len(calls) + 1)

    honest = Fold(start=(0, 0), step=step, finish=lambda state: state[0] == state[1])
    return Deal(deck, {"hand": len(range(seat - 1, len(deck), players))}, outcome=honest)


def seats(solve: Solve, parameters: Parameters) -> Table:
    numbers = range(1, parameters["players"] + 1)
    chances: dict[object, Fraction] = {n: solve("cheat", **parameters | {"seat": n})[True] for n in numbers}
    chances["random"] = sum(chances.values(), Fraction(0)) / len(numbers)
    rows = [(seat, p, p) for seat, p in chances.items()]
    return Table(["seat", "probability", "1 in N"], rows, "Going out without a lie", {"1 in N": "one-in"})


TABLES = {"seats": seats}
