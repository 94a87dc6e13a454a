"""What a game's step may return besides a state, and what a policy is shown."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

from cardprob.cards.deck import Label
from cardprob.support.errors import BadType, BadValue
from cardprob.support.inputs import exact, hashable

from .problem import Outcome

State = Any
Gain = tuple[Any, ...]  # an exact number for each tally


@dataclass(frozen=True)
class End:
    """Returned by `step` to end the game with this outcome.

    >>> End("bust")
    End(outcome='bust')
    """

    outcome: Outcome = None

    def __post_init__(self) -> None:
        if isinstance(self.outcome, Choose):
            raise BadValue("End takes an outcome. Put End among the options of Choose, not round it.")
        if isinstance(hashable("An outcome", self.outcome), Add):
            raise BadValue("To score on the last move, write Add(End(outcome), amounts), not End(Add(...)).")


@dataclass(frozen=True, init=False)
class Add:
    """Returned by `step` to go on to `state`, which may be an `End`, and add to some tallies.

    >>> Add(0, {"A": 2})
    Add(state=0, amounts=(('A', 2),))
    """

    state: State
    amounts: tuple[tuple[Any, Any], ...]

    def __init__(self, state: State, amounts: Mapping[Any, Any]) -> None:
        if not isinstance(amounts, Mapping):
            raise BadType(f"Add takes a state and a dict of amounts, such as {{'A': 2}}, not {amounts!r}.")
        object.__setattr__(self, "state", state)
        object.__setattr__(self, "amounts", tuple((k, exact("An amount", n)) for k, n in amounts.items()))


@dataclass(frozen=True, init=False)
class Choose:
    """A decision, as the start or from `step`. Each option is a state, an `End`, an `Add` or a `Choose`.

    The player has seen every card so far, and maximises the expected outcome. The first listed wins a tie.

    >>> from cardprob import Deck, Game, solve
    >>> reroll = Choose({"keep": End(3), "reroll": None})
    >>> solve(Game(Deck(dict.fromkeys(range(1, 7), 1)), reroll, lambda _, face: End(face))).choices
    {'keep': Fraction(3, 1), 'reroll': Fraction(7, 2)}
    """

    options: tuple[tuple[Any, Any], ...]

    def __init__(self, options: Mapping[Any, Any]) -> None:
        if not isinstance(options, Mapping):
            raise BadType(
                f"Choose takes a dict of names and options, such as {{'hit': state}}, not {options!r}."
            )
        if not options:
            raise BadValue("Choose needs at least one option.")
        object.__setattr__(
            self, "options", tuple((name, hashable("A state", o)) for name, o in options.items())
        )


@dataclass(frozen=True)
class Decision:
    """What a policy is shown: the options of a `Choose`, the cards so far, and the tallies."""

    options: dict[Any, Any]
    seen: tuple[Label, ...]
    tallies: dict[Any, Any]


Policy = Callable[[Decision], Any]


class NoPolicy(BadValue):
    """Play has come to a Choose, and nothing says what to do."""
