"""What a game's step may return, the one decoding of it, and what a policy is shown."""

from collections import Counter
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any, NamedTuple

from cardprob.cards.counts import Label
from cardprob.support.errors import BadType, BadValue, unknown
from cardprob.support.exactness import exact
from cardprob.support.inputs import function, hashable

from .problem import Outcome, Policy

State = Any
Gain = tuple[Any, ...]  # an exact number for each tally


@dataclass(frozen=True)
class End:
    """Returned by `step` to end the game.

    Args:
        outcome: How it ended: any hashable value.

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
    """Returned by `step` to add to some tallies.

    Args:
        state: Where play goes next: a state, an `End` or a `Choose`.
        amounts: The name of each tally, and the whole number or fraction to add to it.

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

    def renamed(self, rename: Callable[[Any], Any]) -> "Add":
        """A copy with `rename` applied wherever a card may stand."""
        return Add(rename(self.state), dict(self.amounts))


@dataclass(frozen=True, init=False)
class Choose:
    """A decision, as the start or from `step`.

    The player sees every card drawn so far. For a decision with a card face down, write a trial and use
    `choose`. The option taken maximises the expected outcome, and the first listed wins a tie.

    Args:
        options: The name of each option, and where it leads: a state, an `End`, an `Add` or a `Choose`.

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
        object.__setattr__(self, "options", tuple(options.items()))

    def renamed(self, rename: Callable[[Any], Any]) -> "Choose":
        """A copy with `rename` applied wherever a card may stand."""
        return Choose({rename(name): rename(option) for name, option in self.options})


PLAYING, ENDED, CHOOSING = 0, 1, 2  # a state waits for a card, or is an end, or waits for a decision
ROLLING, MEASURING = 3, 4  # in a trial, it may also wait for a die, or to be told the size of a pile


class Move(NamedTuple):
    """What `step` returned, decoded. Engines see only these."""

    kind: int  # PLAYING, ENDED or CHOOSING
    state: State  # for an end, its outcome; for a decision, what `Rule.options` takes
    gain: Gain = ()


def decode(returned: Any, tallies: tuple[Any, ...]) -> Move:
    """The move that a state, an End, an Add or a Choose stands for, in a game with these tallies."""
    if isinstance(returned, Add):
        amounts = dict(returned.amounts)
        for name in amounts:
            if name not in tallies:
                raise unknown("tally", name, tallies)
        kind, state, gain = decode(returned.state, tallies)
        return Move(kind, state, added(tuple([amounts.get(name, 0) for name in tallies]), gain))
    nothing = (0,) * len(tallies)
    if isinstance(returned, End):
        return Move(ENDED, returned.outcome, nothing)
    return Move(CHOOSING if isinstance(returned, Choose) else PLAYING, returned, nothing)


def states_in(returned: Any) -> list[State]:
    """The states that a state, an Add or a Choose can lead to with no card drawn."""
    if isinstance(returned, Choose):
        return [state for _, option in returned.options for state in states_in(option)]
    return states_in(returned.state) if isinstance(returned, Add) else [returned]


def added(tallies: Gain, gain: Gain) -> Gain:
    return tuple(a + b for a, b in zip(tallies, gain, strict=True)) if any(gain) else tallies


@dataclass(frozen=True)
class Decision:
    """What a policy is shown: the options of a `Choose`, the cards so far, and the tallies."""

    options: dict[Any, Any]
    seen: tuple[Label, ...]
    tallies: dict[Any, Any]

    def drawn(self) -> int:
        return len(self.seen)

    def counts(self) -> Counter[Label]:
        """Of the cards seen, for a policy to which their order is nothing."""
        return Counter(self.seen)


def as_policy(policy: Any) -> Policy:
    if not callable(policy):
        raise BadType(
            f"policy must be a function of a decision, not a {type(policy).__name__}. "
            "For the best play of a result r, pass r.policy."
        )
    return function("policy", policy)


class NoPolicy(BadValue):
    """Play has come to a decision, and nothing says what to do."""
