"""`r.policy`: the play that a solve has found, for any form of problem."""

from collections.abc import Sequence
from functools import cached_property
from typing import Any, Protocol

from cardprob.cards.chance import CURRENT
from cardprob.display.table import Table
from cardprob.results.saved.policies import rows_told


class Play(Protocol):
    """What a solver knows of how to play."""

    name: str  # such as "best play"

    def weights(self, decision: Any) -> Sequence[int]:
        """For each option, in proportion to its chance of being taken."""

    def table(self, title: str) -> Table: ...


class SolvedPolicy:
    """A function from a decision to an option. Where it plays at random, `solve` counts that exactly."""

    def __init__(self, play: Play, description: str) -> None:
        self.play, self._description, self.__name__ = play, description, f"of {play.name}"

    def __call__(self, decision: Any) -> Any:
        weights = self.play.weights(decision)
        taken = [option for option, weight in enumerate(weights) if weight]
        (picked,) = taken if len(taken) == 1 else CURRENT.get().hand(weights, 1)
        return list(decision.options)[picked]

    def table(
        self, style: str | None = None, digits: int | None = None, *, places: int | None = None
    ) -> Table:
        """A row for each situation of a player's, with its chance and what to do in it."""
        return self._table.styled(style, digits, places=places)

    def options(self, **knowing: Any) -> Table:
        """The worth of each option, or its chance, where the player is told just this."""
        if hasattr(self.play, "options"):
            return self.play.options(knowing)
        return rows_told(self._table, knowing)

    @cached_property
    def _table(self) -> Table:
        return self.play.table(f"The {self.play.name} of {self._description}")

    def __repr__(self) -> str:
        return f"the {self.play.name} of {self._description}"


def only(option: int, options: int) -> list[int]:
    """The weights that make one option certain."""
    return [int(other == option) for other in range(options)]
