"""Does a fair coin, tossed many times, show a run of heads?"""

from fractions import Fraction

from cardprob.cards.deck import Deck
from cardprob.display.table import Table
from cardprob.maths.rationals import ratio
from cardprob.problems.game import Game
from cardprob.problems.moves import End
from cardprob.support.inputs import whole

from . import Parameters, Solve

NEGLIGIBLE = Fraction(1, 10**6)


def problem(tosses: int = 100, run: int = 5) -> Game:
    tosses, run = whole("tosses", tosses), whole("run", run, 1)

    def step(heads: int, side: str) -> int | End:
        heads = heads + 1 if side == "H" else 0
        return End(True) if heads == run else heads

    return Game(
        Deck({"H": 1, "T": 1}), start=0, step=step, finish=lambda _: False, draws=tosses, replace=True
    )


def longest(solve: Solve, parameters: Parameters) -> Table:
    tosses = parameters["tosses"]
    rows: list[tuple[int | str, Fraction]] = []
    all_ways = ways = 2**tosses  # integers, since subtracting fractions of a million bits is slow
    for run in range(tosses + 1):
        p = solve("coin", tosses=tosses, run=run + 1)[True]
        longer = p.numerator * (all_ways // p.denominator)
        rows.append((run, ratio(ways - longer, all_ways)))
        ways = longer
        if 0 < p < NEGLIGIBLE:
            rows.append((f"{run + 1} or more", p))
            break
    return Table(["longest run", "probability"], rows, f"The longest run of heads in {tosses:,} tosses")


TABLES = {"longest": longest}
