"""Finding out whether a game's outcome only scales its tallies and adds them up."""

from dataclasses import dataclass
from itertools import zip_longest
from typing import Any

from cardprob.maths.indeterminates import Indeterminate
from cardprob.problems.game import Game
from cardprob.support.exactness import Exact, exact
from cardprob.support.inputs import hashable


class NotLinear(BaseException):
    """The outcome does more with a tally than scale it and add it up."""


@dataclass(frozen=True, eq=False, repr=False)
class Linear(Indeterminate):
    """Stands for the tallies in `outcome`: a constant, and then so many times each tally."""

    refusal = NotLinear
    factors: tuple[Exact, ...]

    def __add__(self, other: Any) -> "Linear":
        more = other.factors if isinstance(other, Linear) else [_constant(other)]
        return Linear(tuple(a + b for a, b in zip_longest(self.factors, more, fillvalue=0)))

    def __mul__(self, other: Any) -> "Linear":
        return Linear(tuple(factor * _constant(other) for factor in self.factors))


def _constant(value: Any) -> Exact:
    return exact("A factor", value)


def units_of(game: Game) -> dict[Any, Linear]:
    """What stands for each tally."""
    places = range(len(game.tallies) + 1)
    return {name: Linear(tuple(int(i == own) for i in places)) for own, name in enumerate(game.tallies, 1)}


def linear_outcome(game: Game, end: Any) -> Any:
    """A `Linear`, or the outcome itself if it ignores the tallies. Raises `NotLinear` otherwise."""
    if game.outcome is None:
        return end
    try:
        outcome = game.outcome(end, units_of(game))
        return outcome if isinstance(outcome, Linear) else hashable("An outcome", outcome)
    except Exception:
        raise NotLinear from None
