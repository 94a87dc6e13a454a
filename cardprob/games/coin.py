"""Does a fair coin, tossed many times, show a run of heads?"""

from collections.abc import Callable
from fractions import Fraction
from typing import Annotated, Any

from annotated_types import Ge

import cardprob as cp

COIN = cp.Deck({"H": 1, "T": 1})
NEGLIGIBLE = Fraction(1, 10**6)


def problem(tosses: Annotated[int, Ge(0)] = 100, run: Annotated[int, Ge(1)] = 5) -> cp.Game:
    def step(heads: int, side: str) -> int | cp.End:
        heads = heads + 1 if side == "H" else 0
        return cp.End(True) if heads == run else heads

    return cp.Game(COIN, start=0, step=step, finish=lambda _: False, draws=tosses, replace=True)


def longest(solve: Callable[..., cp.Result], parameters: dict[str, Any]) -> cp.Table:
    tosses = parameters["tosses"]
    # Sequences are counted as integers, since subtracting fractions of a million bits is slow.
    sequences: dict[int | str, int] = {}
    everything = at_least = len(COIN) ** tosses
    for run in range(tosses + 1):
        p = solve(tosses=tosses, run=run + 1)[True]
        longer = p.numerator * (everything // p.denominator)
        sequences[run], at_least = at_least - longer, longer
        if 0 < p < NEGLIGIBLE:
            sequences[f"{run + 1} or more"] = longer
            break
    rows = cp.Distribution(sequences).items()
    return cp.Table(["longest run", "probability"], rows, f"The longest run of heads in {tosses:,} tosses")


TABLES = {"longest": longest}
