"""An equilibrium of a zero-sum game with perfect recall, by the linear program of its sequence form.

A *plan* gives each sequence of a player's the chance that the player makes all its choices. The payoff is
bilinear in the two plans (Koller, Megiddo and von Stengel).
"""

from collections import defaultdict
from collections.abc import Hashable, Mapping
from typing import Any, NamedTuple

from flint import fmpq

from cardprob.support.errors import CardprobError
from cardprob.support.job import Job

from .factors import Column
from .programs import LinearProgram, Solution, guessed, made_exact
from .simplex import optimum

ZERO, ONE = fmpq(0), fmpq(1)

Payoffs = Mapping[tuple[int, int], Any]  # to the first player, by a sequence of each, times chance's part


class Sequences:
    """One player's. Number 0 is the empty one, and each situation adds one for every option."""

    def __init__(self) -> None:
        self.situations: dict[tuple[int, Any], range] = {}  # by the sequence before, and what is told
        self._last_steps: list[tuple[int, Any, int]] = [(0, None, 0)]

    def __len__(self) -> int:
        return len(self._last_steps)

    def after(self, before: int, told: Hashable, options: int) -> range:
        if (following := self.situations.get((before, told))) is None:
            following = self.situations[before, told] = range(len(self), len(self) + options)
            self._last_steps += [(before, told, option) for option in range(options)]
        return following

    def history(self, sequence: int) -> list[tuple[Any, int]]:
        """What was told at each of its steps, and the option taken."""
        steps = []
        while sequence:
            sequence, told, option = self._last_steps[sequence]
            steps.append((told, option))
        return steps[::-1]

    def constraints(self) -> list[Column]:
        """A plan makes the first of these 1, and the others 0."""
        sums = [{before: -ONE, **dict.fromkeys(own, ONE)} for (before, _), own in self.situations.items()]
        return [{0: ONE}, *sums]

    def is_plan(self, plan: list[Any]) -> bool:
        adds_up = (
            plan[before] == sum(plan[own.start : own.stop]) for (before, _), own in self.situations.items()
        )
        return plan[0] == 1 and min(plan) >= 0 and all(adds_up)

    def best_response(self, earnings: list[Any]) -> tuple[Any, set[int]]:
        """The most that a plan can earn, if each sequence earns so much, and each situation's best option."""
        worths, best = list(earnings), set()
        for (before, _), own in reversed(self.situations.items()):
            best.add(sequence := max(own, key=worths.__getitem__))
            worths[before] += worths[sequence]
        return worths[0], best


class Strategy(NamedTuple):
    plan: list[Any]
    behaviour: list[Any]  # the chance of each sequence's last option, once its situation has arisen


def equilibrium(first: Sequences, second: Sequences, payoffs: Payoffs, job: Job) -> tuple[Strategy, Strategy]:
    """The first player wants the payoff high. Neither can do better against the other, which is checked."""
    payoffs = {pair: payoff for pair, payoff in payoffs.items() if payoff}
    guess = guessed(program := _program(first, second, payoffs), job)
    found = _certified(first, second, payoffs, made_exact(program, guess))
    found = found or _certified(first, second, payoffs, optimum(program, guess, job))
    if found is None:
        raise CardprobError("The strategies that were found are no equilibrium, so there is no answer.")
    return found


def _certified(
    first: Sequences, second: Sequences, payoffs: Payoffs, solution: Solution
) -> tuple[Strategy, Strategy] | None:
    """None unless it holds two plans, to which the best responses are worth the same."""
    plans = solution.multiples[: len(first)], [-price for price in solution.prices[: len(second)]]
    earnings = [ZERO] * len(first), [ZERO] * len(second)
    for (mine, hers), payoff in payoffs.items():
        earnings[0][mine] += payoff * plans[1][hers]
        earnings[1][hers] -= payoff * plans[0][mine]
    (my_most, my_best), (her_most, her_best) = (
        first.best_response(earnings[0]),
        second.best_response(earnings[1]),
    )
    if not (first.is_plan(plans[0]) and second.is_plan(plans[1]) and my_most == -her_most):
        return None
    return _strategy(first, plans[0], my_best), _strategy(second, plans[1], her_best)


def _strategy(player: Sequences, plan: list[Any], best: set[int]) -> Strategy:
    """In a situation to which the player's own plan never leads, it takes the best response."""
    behaviour = [ONE]
    for (before, _), own in player.situations.items():
        behaviour += [
            plan[sequence] / plan[before] if plan[before] else fmpq(sequence in best) for sequence in own
        ]
    return Strategy(plan, behaviour)


def _program(first: Sequences, second: Sequences, payoffs: Payoffs) -> LinearProgram:
    """The first player's plan, and for each situation of the second's the least that she can lose there.

    It has a row for each of her sequences, whose prices are her plan, and one for each of his constraints.
    """
    unit = _power_of_two(max(map(abs, payoffs.values()), default=ONE))
    plan: dict[int, Column] = defaultdict(dict)
    for (mine, hers), payoff in payoffs.items():
        plan[mine][hers] = -payoff / unit
    for row, constraint in enumerate(first.constraints(), len(second)):
        for sequence, factor in constraint.items():
            plan[sequence][row] = factor
    losses, slacks = second.constraints(), [{row: ONE} for row in range(len(second))]
    return LinearProgram(
        columns=[*map(plan.__getitem__, range(len(first))), *losses, *slacks],
        rows=len(second) + len(first.situations) + 1,
        right={len(second): ONE},
        costs={len(first): -ONE},
        free=range(len(first), len(first) + len(losses)),
    )


def _power_of_two(number: Any) -> Any:
    """One that is near it, so that floats see payoffs of about 1."""
    return fmpq(2) ** (number.p.bit_length() - number.q.bit_length())
