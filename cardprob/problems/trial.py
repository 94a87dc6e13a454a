"""The trial: an ordinary function that plays once."""

import inspect
from collections import Counter
from collections.abc import Callable, Iterator
from copy import copy
from itertools import islice, repeat
from typing import Any

import numpy as np

from cardprob.cards.chance import CURRENT, REAL, Chance, Unwatched
from cardprob.cards.pile import Pile
from cardprob.support import inputs
from cardprob.support.errors import BadType, BadValue, CardprobError
from cardprob.support.inputs import hashable, one_of
from cardprob.support.mutation import LAZY

from .decisions import decided_by
from .folds import MOVES
from .moves import as_policy
from .problem import REJECTED, Outcome, Policy, Problem, accepted, name_of, under


class ConditionFailed(CardprobError):
    """A trial that was called by itself did not meet its `given`."""


def given(condition: Any) -> None:
    """In a trial: only the plays in which this holds count.

    Called by itself, a trial that fails it raises an error. `Trial.play` and `simulate` play again instead.

    Args:
        condition: Any value that is true or false.

    >>> import random
    >>> from cardprob import solve
    >>> def even_roll():
    ...     roll = random.randint(1, 6)
    ...     given(roll % 2 == 0)
    ...     return roll
    >>> solve(even_roll).mean()
    Fraction(4, 1)
    """
    if isinstance(condition, LAZY) or inspect.isroutine(condition):
        raise BadType(f"given takes True or False, not {condition!r}. Is a call, or any(...), missing?")
    if condition:
        return
    if CURRENT.get() is REAL:
        raise ConditionFailed(
            "This play does not meet its given. Use cardprob.Trial(f).play() to play until one does."
        )
    CURRENT.get().halt(REJECTED)


class Trial(Problem):
    """A function that plays once and returns the outcome.

    `solve(f, n=3)` is short for `solve(Trial(f, n=3))`.

    Args:
        function: It may use `deck.shuffled()`, `given`, `choose` and the `random` module, and must change
            nothing that outlives it.
        **parameters: The keywords to call it with.

    >>> import random
    >>> from cardprob import solve
    >>> def highest(dice):
    ...     return max(random.randint(1, 6) for _ in range(dice))
    >>> solve(Trial(highest, dice=2))[6]
    Fraction(11, 36)
    """

    may_decide = True
    policy: Policy | None = None

    def __init__(self, function: Callable[..., Outcome], /, **parameters: Any) -> None:
        self.function, self.parameters = inputs.function("A trial", function), parameters
        _check_call(function, parameters)

    def roots(self) -> dict[str, Any]:
        """All that a play starts from, by name."""
        return {
            **self.parameters,
            "a parameter": self.parameters,
            f"{name_of(self.function)}()": self.function,
            "the policy": self.policy,
        }

    def following(self, policy: Policy | None) -> "Trial":
        trial = copy(self)
        trial.policy = None if policy is None else as_policy(policy)
        return trial

    def once(self) -> Outcome:
        """Call the function, under whichever chance is current."""
        if self.policy is None:
            return outcome_of(self.function(**self.parameters))
        with decided_by(self.policy):
            return outcome_of(self.function(**self.parameters))

    def play(self, order: None = None, policy: Policy | None = None) -> Outcome:
        """One random play that meets its `given`.

        Args:
            order: None, since a trial shuffles for itself.
            policy: For a trial that calls `choose`, the function that makes the decisions.
        """
        if policy is not None:
            return self.following(policy).play(order)
        if order is not None:
            raise BadValue("A trial shuffles for itself, so its play takes no order.")
        return next(accepted(self._unless_rejected() for _ in repeat(None)))

    def _unless_rejected(self) -> Outcome:
        try:
            return self.once()
        except ConditionFailed:
            return REJECTED

    def plays(self, seed: int) -> Iterator[Outcome]:
        """Seeded plays without end, the rejected ones too. `random` must be patched meanwhile."""
        generator = Unwatched(seed)
        while True:
            yield Chance(generator).play(self.once)

    def sample(self, random: "np.random.Generator", trials: int) -> Counter[Outcome]:
        from cardprob.outside.seeding import seeded  # loads numpy.random

        seed = int.from_bytes(random.bytes(32))
        with seeded(self.roots(), seed):
            return Counter(islice(accepted(self.plays(seed)), trials))

    def advice(self) -> str:
        return (
            "keeping only what the rest of play needs (a count or a total for a list, a sorted hand), "
            "fewer labels (deck.by), cardprob.simulate"
        )

    def __repr__(self) -> str:
        shown = ", ".join(f"{name}={_shown(value)}" for name, value in self.parameters.items())
        return f"{name_of(self.function)}({shown}){under(self.policy)}"


def outcome_of(returned: Any) -> Outcome:
    if isinstance(returned, Problem):
        raise BadType("The function gave a problem, not an outcome. Call it, and pass on what it returns.")
    if isinstance(returned, (*MOVES, Pile)):
        raise BadType(f"A trial returns a plain outcome, not {returned!r}.")
    return hashable("A trial's outcome", returned.item() if isinstance(returned, np.generic) else returned)


def as_problem(value: Any) -> Any:
    return Trial(value) if callable(value) else value


def takes(function: Callable[..., Any], name: str) -> bool:
    """Can the function be given this keyword?"""
    try:
        inspect.signature(function).bind_partial(**{name: None})
    except (TypeError, ValueError):
        return False
    return True


def _check_call(function: Callable[..., Any], parameters: dict[str, Any]) -> None:
    try:
        signature = inspect.signature(function)
    except ValueError:  # some built-in functions do not say
        return
    if not any(parameter.kind == parameter.VAR_KEYWORD for parameter in signature.parameters.values()):
        for name in parameters:
            one_of(f"parameter of {name_of(function)}", name, signature.parameters)
    try:
        signature.bind(**parameters)
    except TypeError as error:
        raise BadValue(f"{name_of(function)} cannot be called: {error}. Give it as name=value.") from None


def _shown(value: Any) -> str:
    """A parameter, briefly, and the same in every run."""
    text = name_of(value) if callable(value) or " at 0x" in repr(value) else repr(value)
    text = type(value).__name__ if "\n" in text else text
    return text if len(text) <= 60 else f"{text[:57]}..."
