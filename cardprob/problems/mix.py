"""A mix: one of several problems, picked at random."""

from collections.abc import Iterable, Mapping, Set
from fractions import Fraction
from typing import Any

from cardprob.cards.deck import Label
from cardprob.support.errors import BadType, BadValue
from cardprob.support.inputs import exact_weights, whole

from .problem import Outcome, Problem


class Mix(Problem):
    """Picks one of the problems in proportion to its weight, equal by default, and plays it.

    >>> import cardprob as cp
    >>> hands = [cp.Deal(cp.Deck({"a": 1, "b": 3}), {"hand": n}, lambda hand: "a" in hand) for n in (1, 2)]
    >>> cp.solve(Mix(hands, weights=[2, 1]))[True]
    Fraction(1, 3)
    """

    def __init__(self, problems: Iterable[Problem], weights: Iterable[Any] | None = None) -> None:
        if isinstance(problems, Mapping) and weights is None:
            weights = list(problems.values())
        self.problems = tuple(problems) if isinstance(problems, Iterable) else (None,)
        if not self.problems or not all(isinstance(problem, Problem) for problem in self.problems):
            raise BadType("A Mix takes a list of one or more problems. For a built-in, use problem(name).")
        if not isinstance(weights, Iterable | None) or isinstance(weights, Mapping | Set):
            raise BadType(f"weights must be a list of numbers, not {weights!r}.")
        numbers = [1] * len(self.problems) if weights is None else exact_weights(weights)
        if len(numbers) != len(self.problems):
            raise BadValue(f"The Mix has {len(self.problems)} problems, but {len(numbers)} weights.")
        self.weights = tuple(Fraction(number, sum(numbers)) for number in numbers)
        self.outcomes = tuple(dict.fromkeys(o for problem in self.problems for o in problem.outcomes))

    def play(self, order: str | Iterable[Label], pick: int | None = None) -> Outcome:
        """The outcome of the order under the problem of index `pick`."""
        if pick is None and len(self.problems) > 1:
            raise BadValue("An order does not say which problem of a Mix was picked. Pass pick=, its index.")
        return self.problems[whole("pick", pick or 0, 0, len(self.problems) - 1)].play(order)

    def __repr__(self) -> str:
        return f"Mix({len(self.problems)} problems)"
