"""A weighted die. A distribution is one, and this is all that the interpreter knows of it."""

from abc import ABC, abstractmethod
from typing import Any, NamedTuple

from cardprob.support.errors import BadValue, TooLarge

from .chance import CURRENT

UNLISTED = "a draw from a distribution whose values cannot all be listed"


class Faces(NamedTuple):
    outcomes: tuple[Any, ...]
    weights: tuple[int, ...]


class Die(ABC):
    """It never changes, and nor does its pickle."""

    @property
    @abstractmethod
    def faces(self) -> Faces:
        """Raises `TooLarge` if they cannot all be listed."""

    @abstractmethod
    def rolled_by(self, generator: Any) -> Any:
        """One outcome, by the generator's `randrange` alone."""

    def draw(self) -> Any:
        """One random outcome. It follows `random.seed`, or `simulate`'s seed, and `solve` counts it exactly.

        >>> from cardprob import Distribution, solve
        >>> loaded = Distribution({1: 1, 6: 2})
        >>> solve(lambda: loaded.draw() + loaded.draw())[7]
        Fraction(4, 9)
        """
        chance = CURRENT.get()
        if not chance.is_exact:
            outcome = self.rolled_by(chance.generator)
        else:
            try:
                outcomes, weights = self.faces
            except TooLarge:
                chance.halt(_cannot_be_solved())
            outcome = outcomes[chance.hand(weights, 1)[0]]
        chance.note(outcome)
        return outcome


def _cannot_be_solved() -> BadValue:
    return BadValue(
        f"The trial cannot be solved, since it has {UNLISTED}. Play that loop in the trial itself, or draw "
        "from some of its values, such as d.given(range(100)). To keep it, use cardprob.simulate."
    )
