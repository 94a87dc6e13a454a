"""The best play of a game without end, among the ways to play that do end."""

from collections import Counter, defaultdict
from fractions import Fraction
from typing import Any

from flint import fmpq

from cardprob.maths.arena import Branch, best_plan
from cardprob.maths.rationals import from_flint, to_flint
from cardprob.problems.moves import CHOOSING, ENDED, Decision, Move

from .chains import Successors
from .choices import worths_of
from .policy import GamePolicy
from .states import GameSpace


class EndlessPolicy(GamePolicy):
    """The first listed wins a tie, unless play would then never end."""

    def __init__(self, successors: Successors, space: GameSpace) -> None:
        self._space, self._successors = space, successors
        worths = worths_of([state for state in successors if space.kind[state] == ENDED], space)
        arena = {state: self._branches(state) for state in successors if state not in worths}
        arena |= {end: [Branch(to_flint(worth), {}, True)] for end, worth in worths.items()}
        options, self._values = best_plan(arena, space.start[0])
        self._plan = {s: list(successors[s])[o] for s, o in options.items() if space.kind[s] == CHOOSING}
        self._sure = set(options)  # the states from which play is sure to end

    def _branches(self, state: int) -> list[Branch]:
        targets = self._successors[state]
        if self._space.kind[state] == CHOOSING:
            return [Branch(fmpq(0), {target: fmpq(1)}, False) for target in targets]
        return [Branch(fmpq(0), {target: fmpq(n, targets.total()) for target, n in targets.items()}, False)]

    def played(self) -> tuple[Successors, int]:
        """The successors between cards when this policy makes every decision, and the first state."""

        def decided(state: int) -> int:
            return decided(self._plan[state]) if state in self._plan else state

        successors: Successors = defaultdict(Counter)
        for state in self._sure - self._plan.keys():
            for target, cards in self._successors[state].items():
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
        _, targets = self._states(decision)
        return {name: from_flint(self._values[t]) for name, t in targets.items() if t in self._sure}
