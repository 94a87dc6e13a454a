"""Solving a trial that has been cut: on the walk, by its chain, or by the player's beliefs."""

import random
from collections import defaultdict
from contextlib import suppress
from fractions import Fraction
from typing import Any

import numpy as np

from cardprob.display.text import briefly
from cardprob.engines.endings import check_total
from cardprob.engines.walk.levels import Level, Walk
from cardprob.engines.walk.network import Network
from cardprob.engines.walk.orders import NAME, arrivals
from cardprob.engines.walk.steps import ToldApart
from cardprob.engines.walk.tails import Tails
from cardprob.maths.arrays import Array
from cardprob.maths.tallied import Total
from cardprob.problems.moves import CHOOSING
from cardprob.problems.problem import REJECTED, Outcome
from cardprob.problems.trial import Trial
from cardprob.results.details import Source
from cardprob.results.laws import Law, Listed
from cardprob.results.result import Result
from cardprob.results.tuples import InTuple
from cardprob.results.unbounded import blended
from cardprob.support.errors import OverBudget

from .following import Consults, Following
from .growth import check_length, culprits
from .guards import (
    Fails,
    meeting_condition,
    never_ends,
    never_holds,
    two_results,
)
from .retracing import raise_again
from .rounds import run_legs_in_rounds
from .states import Waiting
from .trial_space import TrialSpace


class _Decides(Exception):
    """Play has come to a decision, and has no policy yet."""


def walked(trial: Trial, space: TrialSpace) -> Result:
    solver = _Solver(trial, space)
    try:
        law = solver.best_law()
    except OverBudget as error:
        if error.advice:  # it already says which value grew
            raise
        raise type(error)(f"{error} {culprits(space.waiting.values())}") from None
    except KeyboardInterrupt as interrupt:
        interrupt.add_note(f"{culprits(space.waiting.values())} Try {trial.advice()}.")
        raise
    return Result(law, (), {}, Source(repr(trial), NAME, policy=solver.strategy))


class _Solver:
    def __init__(self, trial: Trial, space: TrialSpace) -> None:
        self.trial, self.space = trial, space
        self.steps, self.network = Following(space, trial.policy), Network(space)
        self.tails = Tails(self.steps)
        self.strategy: Any = None

    def best_law(self) -> Law:
        with suppress(_Decides):
            return self._law()
        from .strategy import Strategy  # loads flint

        beliefs = self._beliefs()
        self.steps.policy = self.strategy = Strategy(beliefs.graph, repr(self.trial))
        self.steps.is_trusted = self.space.running.has_policy = True
        if beliefs.has_gains:  # a belief does not say what the counter holds, so the play must be walked
            return self._law()
        return Listed(meeting_condition(beliefs.outcomes(self.strategy.taken())))

    def _beliefs(self) -> Any:
        from .beliefs import Beliefs

        try:
            while True:
                with suppress(ToldApart):
                    return Beliefs(self.space, self.tails).explored()
        except Fails:
            self.steps.policy = lambda decision: random.choice(decision.options)
        self._law()  # which finds a way to the failure, and raises it
        raise two_results()

    def _law(self) -> Law:
        self._run_legs()
        walk = Walk(self.steps, self.tails.among)
        levels = self._levels(walk)
        if self.strategy:
            self._note_earnings(levels)
        if self.network.has_repeats(levels):
            if self.network.has_cycle(levels):
                return self._by_chain(self._levels(Walk(self.steps)) if self.space.has_choices else levels)
            levels = walk.levels()  # every move is known by now
        weights: dict[Outcome, int] = defaultdict(int)
        for end, _, (tally,), weight in arrivals(levels, self.space, self.tails):
            weights[self.space.states[end].scored(tally)] += weight
        return Listed(meeting_condition(weights))

    def _run_legs(self) -> None:
        while True:
            with suppress(ToldApart, Consults):
                return run_legs_in_rounds(self.steps, self.tails)

    def _levels(self, walk: Walk) -> list[Level]:
        while True:
            with suppress(Consults):
                return walk.levels(lambda levels: self._guide(walk, levels))

    def _guide(self, walk: Walk, levels: list[Level]) -> Array:
        space, states = self.space, levels[-1].situations.state
        if space.failures and len(failed := np.flatnonzero(np.isin(states, space.failures))):
            raise_again(space, walk.route(levels, int(failed[0])), int(states[failed[0]]), self.steps.classes)
        if space.has_choices and self.steps.policy is None:
            raise _Decides
        check_length(space, len(levels))
        return self.network.first_visits(levels)

    @property
    def _at_start(self) -> Any:
        return list(self.space.gains)[self.space.start[1]][0]

    def _note_earnings(self, levels: list[Level]) -> None:
        """Tell the strategy what the counter holds, on average, when each belief arises."""
        situations = self.network.situations(levels)
        deciding = np.flatnonzero(self.space.kind[situations.state] == CHOOSING)
        decisions, remembered, which = self.steps.memories_at(situations.take(deciding))
        pairs = zip(remembered, decisions, strict=True)
        beliefs = [self.strategy.belief_at(memory, decision.told()) for (memory,), decision in pairs]
        visits, totals = self.network.chain(levels).moments_from(0, 1)
        at = [
            (beliefs[i], visits[n], totals[n]) for n, i in zip(deciding.tolist(), which.tolist(), strict=True)
        ]
        self.strategy.note_earnings(at, self._at_start)

    def _by_chain(self, levels: list[Level]) -> Law:
        chain, states = self.network.chain(levels), self.network.situations(levels).state.tolist()
        if not chain.is_sure_to_end:
            chance = 1 - sum(chain.moment(end, 0) for end in chain.ends)
            can_end = chain.leading_to(chain.ends)
            stuck = (self.space.states[state] for number, state in enumerate(states) if number not in can_end)
            where = [f", at {about.where()}," for about in stuck if type(about) is Waiting]
            raise never_ends(
                "" if chance == 1 else f" with probability {briefly(Fraction(chance))}", "".join(where[-1:])
            )
        check_total((chain.moment(end, 0) for end in chain.ends), 1, NAME)
        parts = []
        for end in chain.ends:
            finish = self.space.states[states[end]]
            if finish.outcome is not REJECTED:
                total = Total(chain, end, self._at_start)
                counted = InTuple(finish.around[0], total, finish.around[1]) if finish.around else total
                parts.append(
                    (chain.moment(end, 0), counted if finish.counts else Listed({finish.outcome: 1}))
                )
        if not parts:
            raise never_holds()
        return blended(parts)
