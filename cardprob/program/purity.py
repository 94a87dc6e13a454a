"""Checking that a problem's functions have no memory. An engine asks them in an order that no play has."""

import random
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import wraps
from itertools import count
from types import ModuleType
from typing import Any

import numpy as np

from cardprob.cards.die import Die
from cardprob.cards.shuffling import generator
from cardprob.outside.surroundings import Surroundings
from cardprob.problems.moves import Decision, states_in
from cardprob.problems.problem import Problem
from cardprob.support.errors import BadValue, warn
from cardprob.support.mutation import CONSTANT, kinds_within

MOST_CALLS = 40_000
CHANCE_MODULES = {"random", "secrets", "time", "datetime", "numpy.random"}


class _Enough(Exception):
    """The functions have been called as often as the test allows."""


@contextmanager
def memory_refused(problem: Problem) -> Iterator[None]:
    """Around a solve. If a function changes anything, seen or unseen, test that this has no effect."""
    watched = [(part, Surroundings(part.functions())) for part in problem.parts() if part.functions()]
    luck = [_generator_states(surroundings) for _, surroundings in watched]
    yield
    for (part, surroundings), states in zip(watched, luck, strict=True):
        if _generator_states(surroundings) != states:
            raise BadValue(
                f"The problem's functions ({', '.join(part.functions())}) draw random numbers, "
                "but each must depend on its arguments alone. "
                "Write the game as a trial, in which they are counted exactly."
            )
        changed = surroundings.changed()
        if (changed or _has_unseen_state(surroundings)) and not part.has_symbols:  # which cannot be shuffled
            _test(part, surroundings)
        if changed:
            warn(
                f"The problem's functions change {', '.join(changed)} as they run. The answer is right only "
                "if that never affects what they return, and in random plays it did not. "
                "To keep a memo, use functools.cache."
            )


def _generator_states(surroundings: Surroundings) -> list[Any]:
    """Of every generator of random numbers that the functions can reach."""
    states = []
    for _, value in surroundings.reached.values():
        if value is np and "random" in surroundings.mentioned:
            value = np.random
        if _may_be_drawn_from(value, surroundings):
            value = random
        if value is random or type(value) is random.Random:
            states.append(value.getstate())
        elif value is sys.modules.get("numpy.random") or type(value).__name__ == "RandomState":
            states.append([np.asarray(part).tolist() for part in value.get_state()])
        elif type(value).__module__.startswith("numpy.random") and hasattr(value, "bit_generator"):
            states.append(repr(value.bit_generator.state))
    return states


def _may_be_drawn_from(value: Any, surroundings: Surroundings) -> bool:
    """A distribution draws by `random`, and the functions may also make one themselves."""
    is_maker = value is sys.modules["cardprob"] or (isinstance(value, type) and issubclass(value, Die))
    return isinstance(value, Die) or (is_maker and "draw" in surroundings.mentioned)


def _has_unseen_state(surroundings: Surroundings) -> bool:
    """An iterator, a clock or a source of random numbers moves on without showing it."""
    for _, value in surroundings.reached.values():
        if isinstance(value, Iterator | random.Random) or type(value).__module__.startswith("numpy.random"):
            return True
        if isinstance(value, ModuleType) and value.__name__ in CHANCE_MODULES:
            return True
    return False


def _test(problem: Problem, before: Surroundings) -> None:
    """Play each order twice, from the memory as play has left it, and as it first stood."""
    after, answers = Surroundings(problem.functions()), _Answers(before.changed())
    recorded = problem.with_functions(answers.recording)
    try:
        for seed in count():
            _played(recorded, seed)
            before.restore()
            _played(recorded, seed)
            answers.spend(40)  # for the shuffles, which cost as much
    except _Enough:
        pass
    finally:
        after.restore()


def _played(problem: Problem, seed: int) -> None:
    if problem.may_decide and "policy" not in problem.functions():
        chooser = random.Random(seed)
        problem = problem.following(lambda decision: chooser.choice(list(decision.options)))
    problem.sample(generator(seed, 0), 1)


def _hashable(argument: Any) -> Any:
    """A game's outcome is handed its tallies in a dict, and so is its policy. A batch is arrays."""
    if isinstance(argument, np.ndarray | list):
        return repr(list(argument))
    if isinstance(argument, Decision):
        return _hashable(argument.options), _hashable(argument.tallies)
    return tuple(argument.items()) if isinstance(argument, dict) else argument


def _has_equality(answer: Any) -> bool:
    """Two objects that are compared by identity differ even when they are alike."""
    kinds = kinds_within(states_in(answer))
    return all(issubclass(kind, CONSTANT) or kind.__eq__ is not object.__eq__ for kind in kinds)


class _Answers:
    """What each function has returned, by its arguments."""

    def __init__(self, changed: list[str]) -> None:
        self.changed, self.calls = changed, 0
        self.given: dict[tuple[Any, ...], Any] = {}

    def recording(self, role: str, user: Callable[..., Any]) -> Callable[..., Any]:
        @wraps(user)
        def recorded(*arguments: Any, **keywords: Any) -> Any:
            self.spend(1)
            asked = role, *map(_hashable, [*arguments, *keywords.values()])
            returned = user(*arguments, **keywords)
            answer = _hashable(returned) if isinstance(returned, np.ndarray | list) else returned
            first = self.given.setdefault(asked, answer)
            if first != answer and _has_equality(answer):
                raise self._two_answers(role, arguments or keywords, first, answer)
            return returned

        return recorded

    def spend(self, calls: int) -> None:
        self.calls += calls
        if self.calls > MOST_CALLS:
            raise _Enough

    def _two_answers(self, role: str, arguments: Any, first: Any, second: Any) -> BadValue:
        cause = f"It changes {', '.join(self.changed)}" if self.changed else "It has a memory or is random"
        return BadValue(
            f"{role} gave {first!r} and then {second!r} for the same arguments, {arguments!r}. {cause}, "
            "but it must depend on its arguments alone. Keep all that play remembers in the state."
        )
