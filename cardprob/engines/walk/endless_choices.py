"""Optimal play without end, by policy iteration in exact rationals, among the ways to play that do end."""

from collections import Counter, defaultdict
from fractions import Fraction
from typing import Any

from flint import fmpq

from cardprob.maths.linear import Flow, Matrix, Vector
from cardprob.maths.rationals import from_flint
from cardprob.maths.search import leading_to
from cardprob.problems.moves import CHOOSING, ENDED, Decision, Move
from cardprob.support.errors import BadValue

from .chains import Successors
from .choices import worths_of
from .states import GameSpace

Plan = dict[int, int]  # the state chosen at each decision


class EndlessPolicy:
    """The best play: a function from a `Decision` to the name of an option.

    The first listed wins a tie, unless play would then never end.
    """

    def __init__(self, successors: Successors, space: GameSpace) -> None:
        self._space = space
        self._links, plan = _sure_to_end(successors, space)
        if space.start[0] not in self._links:
            raise BadValue(
                "However it is played, this game may never end, and "
                "under Choose every outcome must be a number."
            )
        self._values = self._evaluate(plan)
        # A strict improvement never makes play endless, since a cycle that nothing leaves gains nothing.
        while better := {s: best for s in plan if self._values[best := self._best(s)] > self._values[s]}:
            plan |= better
            self._values = self._evaluate(plan)
        firsts = {state: self._best(state) for state in plan}
        ending = _reaching(self._under(firsts), space)
        self._plan = {state: firsts[state] if state in ending else plan[state] for state in plan}

    def _best(self, state: int) -> int:
        return max(self._links[state], key=self._values.__getitem__)

    def _under(self, plan: Plan) -> Successors:
        return self._links | {state: Counter([chosen]) for state, chosen in plan.items()}

    def _evaluate(self, plan: Plan) -> Vector:
        """Value flows backwards along the moves, from the ends."""
        backwards: Matrix = {state: {} for state in self._links}
        for state, targets in self._under(plan).items():
            for target, n in targets.items():
                backwards[target][state] = fmpq(n, targets.total())
        worths = worths_of([s for s in self._links if self._space.kind[s] == ENDED], self._space)
        return Flow(backwards).solve(
            {end: fmpq(value.numerator, value.denominator) for end, value in worths.items()}
        )

    def played(self) -> tuple[Successors, int]:
        """The successors between cards when this policy makes every decision, and the first state."""

        def decided(state: int) -> int:
            return decided(self._plan[state]) if state in self._plan else state

        successors: Successors = defaultdict(Counter)
        for state in self._links.keys() - self._plan.keys():
            for target, cards in self._links[state].items():
                successors[state][decided(target)] += cards
        return successors, decided(self._space.start[0])

    def _states(self, decision: Decision) -> tuple[int, dict[Any, int]]:
        """The decision's state, and the state that each option leads to."""
        space = self._space
        choice = space.rule.deciding(decision)
        state, _, _ = space.enter(Move(CHOOSING, choice))
        return state, {name: space.enter(move)[0] for name, move in space.rule.options(choice).items()}

    def __call__(self, decision: Decision) -> Any:
        state, targets = self._states(decision)
        return next(name for name, target in targets.items() if target == self._plan[state])

    def values(self, decision: Decision) -> dict[Any, Fraction]:
        """The expected outcome of each option after which play is sure to end."""
        return {
            name: from_flint(self._values[t])
            for name, t in self._states(decision)[1].items()
            if t in self._links
        }


def _sure_to_end(successors: Successors, space: GameSpace) -> tuple[Successors, Plan]:
    """The states from which some play is sure to end, their moves among them, and such a plan."""
    while True:
        nearer = _reaching(successors, space)
        kept = {
            state: Counter({t: n for t, n in successors[state].items() if t in nearer})
            for state in nearer
            if space.kind[state] == CHOOSING or successors[state].keys() <= nearer.keys()
        }
        if kept == successors:
            return successors, {state: nearer[state] for state in successors if space.kind[state] == CHOOSING}
        successors = kept


def _reaching(successors: Successors, space: GameSpace) -> dict[int, int]:
    """The states that can reach an end, each with a next state on a shortest way there."""
    return leading_to([state for state in successors if space.kind[state] == ENDED], successors)
