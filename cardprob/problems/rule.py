"""The interface between a game and the engine that walks it."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from cardprob.cards.counts import Label

from .moves import Decision, Gain, Move, State
from .problem import Outcome


@dataclass(frozen=True)
class Rule:
    """A game's rule, in decoded moves. An engine that needs a variant wraps these functions."""

    start: Move
    move: Callable[[State, Label], Move]  # where a card leads from a state
    options: Callable[[State], dict[Any, Move]]  # where each option of a decision leads, by its name
    finish: Callable[[State], Any]  # the end that a state comes to when the cards run out
    ending: Callable[[Any, Gain], tuple[Outcome, Gain]]  # the outcome and tallies, from an end and the gains
    deciding: Callable[[Decision], State]  # the state at a decision that a policy is shown
