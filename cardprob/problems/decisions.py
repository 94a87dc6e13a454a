"""Decisions in a trial: `choose`, what it tells the player, and a policy's way through one play."""

from collections import OrderedDict
from collections.abc import Callable, Iterable, Iterator, Mapping, Set
from contextlib import contextmanager
from contextvars import ContextVar
from copy import copy, deepcopy
from dataclasses import dataclass, field, fields, is_dataclass
from itertools import islice
from numbers import Integral
from types import FunctionType, MethodType
from typing import Any, Protocol

import numpy as np

from cardprob.cards.card import Card
from cardprob.cards.chance import CURRENT
from cardprob.cards.pile import Pile
from cardprob.display.numbers import sort_key
from cardprob.support.errors import BadType, BadValue, nearest
from cardprob.support.inputs import flag
from cardprob.support.limits import MOST_OPTIONS, within_limit
from cardprob.support.mutation import CONSTANT, LAZY

from .moves import Add, Choose, End, NoPolicy
from .problem import Policy

AS_THEY_ARE = {int, str, bool, type(None), Card}
LEAD_TO = "options lead to"
CHANGEABLE = {list, dict, set}


def choose(
    options: Iterable[Any],
    knowing: Mapping[str, Any] | None = None,
    *,
    minimise: bool = False,
    player: int | None = None,
) -> Any:
    """In a trial: one of the options, picked to maximise the mean outcome. The first listed wins a tie.

    The player knows `knowing` and the options, and remembers all that was known and chosen earlier.

    Args:
        options: A list, tuple or range.
        knowing: What the player is told now, by name. It is required, and `{}` tells them nothing new.
        minimise: Whether this is the pick of an opponent, who knows the same and wants a low outcome.
        player: 1 or 2, in a game of two who have secrets. The outcome is what player 1 wins. Each knows and
            remembers only their own decisions, and `solve` finds an equilibrium.

    >>> import random
    >>> from cardprob import solve
    >>> def one_reroll():
    ...     roll = random.randint(1, 6)
    ...     keep = choose([True, False], knowing={"roll": roll})
    ...     return roll if keep else random.randint(1, 6)
    >>> solve(one_reroll).mean()
    Fraction(17, 4)
    """
    decision = decision_of(options, knowing, minimise, player)
    decide = PLAYER.get() or getattr(CURRENT.get(), "decide", None)
    if decide is None:
        raise NoPolicy(
            "choose was called with no policy to make the decision. Solve the trial, or pass "
            "policy=solve(trial).policy, or one of your own, to simulate or to Trial(trial).play."
        )
    return decision.options[decide(decision)]


def decision_of(options: Any, knowing: Any, minimise: Any, player: Any) -> "TrialDecision":
    minimises = flag("minimise", minimise)
    return TrialDecision(_listed(options), _snapshot(knowing), minimises, _player(player, minimises))


def _player(player: Any, minimise: bool) -> int | None:
    if player is None:
        return None
    if minimise:
        raise BadValue(
            "choose takes player or minimise, not both. Player 2 is the one who wants a low outcome."
        )
    if isinstance(player, bool) or not isinstance(player, Integral) or player not in (1, 2):
        raise BadValue(f"player must be 1 or 2, not {player!r}. Only games of two players can be solved.")
    return int(player)


def _listed(options: Any) -> tuple[Any, ...]:
    if type(options) not in (list, tuple):
        if not isinstance(options, Iterable):
            raise BadType(f"choose takes a list of options, not {options!r}.")
        is_set = isinstance(options, set | frozenset)  # whose own order differs from one Python to the next
        options = sorted(options, key=sort_key) if is_set else list(islice(options, MOST_OPTIONS + 1))
    within_limit("The number of options", len(options), MOST_OPTIONS)
    if not options:
        raise BadValue("choose needs at least one option, and was given none.")
    return tuple(options)


def _snapshot(knowing: Any) -> dict[Any, Any]:
    if knowing is None:
        raise BadType(
            "choose needs knowing={...}, which names what the player is told, so that nobody sees a "
            "face-down card by accident. For nothing new, write knowing={}."
        )
    if type(knowing) is not dict and not isinstance(knowing, Mapping):
        raise BadType(f"knowing must be a dict of names and values, such as {{'up': up}}, not {knowing!r}.")
    return {name: copy(held) if type(held) in CHANGEABLE else held for name, held in knowing.items()}


@dataclass(frozen=True)
class Told:
    """What a decision tells the player, in values that are equal from one play to the next."""

    options: tuple[Any, ...]
    facts: frozenset[tuple[Any, Any]]
    knowing: dict[Any, Any] = field(compare=False)  # the same facts, in the order given
    minimise: bool = False
    player: int | None = None


class Rememberer(Protocol):
    """A policy that depends on earlier decisions. Its memory of them is one number, which starts as 0."""

    def after(self, memory: int, told: Told, picked: int) -> int: ...


@dataclass(eq=False, slots=True)
class TrialDecision:
    """What a policy is shown in a trial."""

    options: tuple[Any, ...]
    knowing: dict[Any, Any]
    minimise: bool = False
    player: int | None = None
    memory_of: Callable[[Rememberer], int] | None = field(default=None, repr=False)
    _told: Told | None = field(default=None, repr=False)

    def told(self) -> Told:
        if self._told is None:
            knowing = {name: _known(value) for name, value in self.knowing.items()}
            self._told = Told(
                _known(self.options), frozenset(knowing.items()), knowing, self.minimise, self.player
            )
        return self._told

    def put_to(self, policy: Policy, memory_of: Callable[[Rememberer], int]) -> int:
        """The index of the option that the policy picks."""
        picked = policy(
            TrialDecision(self.options, _snapshot(self.knowing), self.minimise, self.player, memory_of)
        )
        for index, option in enumerate(self.options):
            if option is picked:  # two options may be equal, and yet be different lists
                return index
        if picked not in self.options:
            raise BadValue(
                f"The policy gave {picked!r}, which is not an option, knowing {self.knowing}. "
                + nearest(picked, self.options)
            )
        return self.options.index(picked)


def told_at(decision: Any) -> Told:
    """For what a policy is shown, in a trial or in a Game. A Game's player is told where the options lead."""
    if hasattr(decision, "knowing"):
        sides = getattr(decision, "minimise", False), getattr(decision, "player", None)
        return TrialDecision(tuple(decision.options), decision.knowing, *sides).told()
    if not isinstance(getattr(decision, "options", None), Mapping):
        raise BadType(f"A policy takes a decision, which has .options and .knowing, not {decision!r}.")
    targets, tallies = tuple(decision.options.values()), decision.tallies
    knowing = {LEAD_TO: tuple(map(_in_brief, targets)), **tallies}
    return Told(tuple(decision.options), frozenset([(LEAD_TO, targets), *tallies.items()]), knowing)


def _in_brief(target: Any) -> Any:
    if isinstance(target, End):
        return _Described(target, f"End({target.outcome!r})")
    if isinstance(target, Add):
        return _Described(target, f"Add({_in_brief(target.state)!r}, {dict(target.amounts)})")
    if isinstance(target, Choose):
        return _Described(target, f"Choose({ {name: _in_brief(to) for name, to in target.options} })")
    return target


@dataclass(frozen=True)
class _Described:
    """Stands for a value that cannot be compared from one play to the next."""

    parts: Any
    text: str = field(compare=False)

    def __repr__(self) -> str:
        return self.text


def _known(value: Any) -> Any:
    """A value as the player knows it: hashable, and equal to its like in any other play."""
    if type(value) in AS_THEY_ARE or (type(value) is tuple and AS_THEY_ARE.issuperset(map(type, value))):
        return value
    if isinstance(value, OrderedDict):
        return _known(list(value.items()))
    if isinstance(value, (tuple, list)):
        return tuple([item if type(item) in AS_THEY_ARE else _known(item) for item in value])
    if isinstance(value, np.ndarray | np.generic):
        return _known(value.tolist())
    if isinstance(value, Set):
        return frozenset(map(_known, value))
    if isinstance(value, Mapping):
        return frozenset(map(_known, value.items()))
    if isinstance(value, FunctionType | MethodType):
        return _Described(_place_of(value), value.__name__)
    return _known_object(value)


def _place_of(function: Any) -> Any:
    """A function that the trial itself makes is a new one in every play, but is written in one place."""
    return tuple(function.__code__.co_positions()), function.__name__


def _known_object(value: Any) -> Any:
    kind: Any = type(value)
    if isinstance(value, CONSTANT):
        return value
    if kind.__eq__ is not object.__eq__ and kind.__hash__:
        return deepcopy(value)  # since the trial may go on to change it
    if is_dataclass(value):
        return _Described(
            (kind.__name__, _known([getattr(value, f.name) for f in fields(value)])), repr(value)
        )
    if isinstance(value, (Pile, Iterator, *LAZY)) or kind.__repr__ is object.__repr__:
        raise BadType(
            f"A player cannot be told a {kind.__name__}, since nothing says when two are the same. "
            "In choose, use plain values such as numbers, strings and tuples, or give the class a __repr__."
        )
    return repr(value)


class Player:
    """Makes the decisions of one play, by a policy."""

    def __init__(self, policy: Policy) -> None:
        self.policy = policy
        self._earlier: list[tuple[Told, int]] = []
        self._memories: dict[Rememberer, tuple[int, int]] = {}  # each, and the decisions that it covers

    def __call__(self, decision: TrialDecision) -> int:
        told, picked = decision.told(), decision.put_to(self.policy, self._memory_of)
        self._earlier.append((told, picked))
        CURRENT.get().note(f"(chose {told.options[picked]})")
        return picked

    def _memory_of(self, rememberer: Rememberer) -> int:
        memory, covered = self._memories.get(rememberer, (0, 0))
        for told, picked in self._earlier[covered:]:
            memory = rememberer.after(memory, told, picked)
        self._memories[rememberer] = memory, len(self._earlier)
        return memory


PLAYER: ContextVar[Player | None] = ContextVar("player", default=None)  # with none, an engine decides


@contextmanager
def decided_by(policy: Policy | None) -> Iterator[None]:
    """Around one play."""
    previous = PLAYER.set(None if policy is None else Player(policy))
    try:
        yield
    finally:
        PLAYER.reset(previous)
