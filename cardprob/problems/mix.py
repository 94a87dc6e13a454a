"""A mix: one of several problems, picked at random."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Set
from fractions import Fraction
from typing import Any

import numpy as np

from cardprob.cards.counts import Label
from cardprob.support.errors import BadType, BadValue
from cardprob.support.exactness import exact_weights, has_symbols
from cardprob.support.inputs import whole
from cardprob.support.limits import MOST_NESTING, within_limit

from .problem import Dealt, Outcome, Problem
from .trial import as_problem


class Mix(Problem):
    """Picks one of several problems at random, and plays it.

    Args:
        problems: A list of problems or trials' functions, or a dict from each to its weight.
        weights: A number for each problem, to which its chance is proportional. By default they are equal.
            For `closed_form`, they may be sympy expressions.

    >>> import cardprob as cp
    >>> hands = [cp.Deal(cp.Deck({"a": 1, "b": 3}), {"hand": n}, lambda hand: "a" in hand) for n in (1, 2)]
    >>> cp.solve(Mix(hands, weights=[2, 1]))[True]
    Fraction(1, 3)
    """

    may_decide = True

    def __init__(self, problems: Iterable[Any], weights: Iterable[Any] | None = None) -> None:
        if isinstance(problems, Mapping) and weights is None:
            weights = list(problems.values())
        self.problems: tuple[Problem, ...] = (
            tuple(map(as_problem, problems)) if isinstance(problems, Iterable) else ()
        )
        if not self.problems or not all(isinstance(problem, Problem) for problem in self.problems):
            raise BadType("A Mix takes a list of one or more problems. For a built-in, use problem(name).")
        self.depth: int = 1 + max(getattr(problem, "depth", 0) for problem in self.problems)
        within_limit("The depth to which mixes are nested", self.depth, MOST_NESTING)
        if not isinstance(weights, Iterable | None) or isinstance(weights, Mapping | Set):
            raise BadType(f"weights must be a list of numbers, not {weights!r}.")
        numbers: list[Any] = [1] * len(self.problems) if weights is None else list(weights)
        if not any(map(has_symbols, numbers)):
            numbers = list(map(Fraction, exact_weights(numbers)))
        elif sum(numbers[1:], numbers[0]).expand().is_nonpositive:
            raise BadValue(f"The weights {numbers} must add up to more than 0.")
        if len(numbers) != len(self.problems):
            raise BadValue(f"The Mix has {len(self.problems)} problems, but {len(numbers)} weights.")
        self.weights = tuple(number / sum(numbers) for number in numbers)
        self.outcomes = tuple(dict.fromkeys(o for problem in self.problems for o in problem.outcomes))

    def play(self, order: str | Iterable[Label], pick: int | None = None) -> Outcome:
        """The outcome of one shuffled deck.

        Args:
            order: The cards from the top, as labels or as a string.
            pick: The index of the problem that was picked.
        """
        if pick is None and len(self.problems) > 1:
            raise BadValue("An order does not say which problem of a Mix was picked. Pass pick=, its index.")
        picked = self.problems[whole("pick", pick or 0, 0, len(self.problems) - 1)]
        return picked.play(order)

    def sample(self, random: "np.random.Generator", trials: int) -> Counter[Outcome]:
        picks = random.multinomial(trials, [float(weight) for weight in self.weights]).tolist()
        counts: Counter[Outcome] = Counter()
        for problem, picked in zip(self.problems, picks, strict=True):
            counts += problem.sample(random, picked)
        return counts

    def following(self, policy: Any) -> "Mix":
        """`policy` is one for each problem, or one for all that have decisions."""
        if not isinstance(policy, tuple | list):
            policy = [policy if problem.may_decide else None for problem in self.problems]
        pairs = zip(self.problems, policy, strict=False)
        return Mix(
            [problem if own is None else problem.following(own) for problem, own in pairs], self.weights
        )

    def as_dealt(self, use: str) -> Dealt:
        raise BadValue(f"An order does not say which problem of a Mix was picked. Use {use} on each of them.")

    @property
    def has_symbols(self) -> bool:
        return any(map(has_symbols, self.weights)) or any(problem.has_symbols for problem in self.problems)

    def parts(self) -> Iterator[Problem]:
        for problem in self.problems:
            yield from problem.parts()

    def __repr__(self) -> str:
        return f"Mix({len(self.problems)} problems)"
