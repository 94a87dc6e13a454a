"""Solving a trial that has been cut: on the walk, by its chain, or by the player's beliefs."""

import random
from collections import defaultdict
from contextlib import suppress
from fractions import Fraction
from typing import Any

import numpy as np

from cardprob.display.text import briefly
from cardprob.engines.chains.endless import never_ends
from cardprob.engines.chains.network import Network
from cardprob.engines.decisions.policies.policy import SolvedPolicy
from cardprob.engines.decisions.stretches import Fails
from cardprob.engines.endings import check_total
from cardprob.engines.trial_results import meeting_condition, never_holds
from cardprob.engines.walk.levels import Level, Walk
from cardprob.engines.walk.orders import NAME, arrivals
from cardprob.engines.walk.steps import ToldApart
from cardprob.engines.walk.tails import Tails
from cardprob.maths.arrays import Array
from cardprob.outside.watching import two_results
from cardprob.problems.moves import CHOOSING
from cardprob.problems.problem import REJECTED, Outcome
from cardprob.problems.trial import Trial
from cardprob.results.details import Source
from cardprob.results.laws.law import Law, Listed
from cardprob.results.laws.tuples import InTuple
from cardprob.results.laws.unbounded import blended
from cardprob.results.result import Result
from cardprob.support.errors import OverBudget

from .following import Consults, Following
from .growth import culprits
from .retracing import raise_again
from .rounds import run_legs_in_rounds
from .states import Waiting
from .trial_space import TrialSpace

COUNTER = (1,)  # the only tally, as it is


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
    return Result(law, (), {}, Source(repr(trial), NAME, policy=solver.policy))


class _Solver:
    def __init__(self, trial: Trial, space: TrialSpace) -> None:
        self.trial, self.space = trial, space
        self.steps, self.network = Following(space, trial.policy), Network(space)
        self.tails = Tails(self.steps)
        self.policy: SolvedPolicy | None = None

    def best_law(self) -> Law:
        with suppress(_Decides):
            return self._law()
        from cardprob.engines.decisions.solving import play_in  # loads flint

        beliefs = self._beliefs()
        self.steps.policy = self.policy = SolvedPolicy(
            play := play_in(beliefs.graph, self.space.job), repr(self.trial)
        )
        self.steps.is_trusted = self.space.running.has_policy = True
        if beliefs.has_gains:  # a belief does not say what the counter holds, so the play must be walked
            return self._law()
        return Listed(meeting_condition(beliefs.outcomes(play.taken())))

    def _beliefs(self) -> Any:
        from cardprob.engines.decisions.beliefs import Beliefs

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
        if self.policy and hasattr(self.policy.play, "note_earnings"):
            self._note_earnings(self.policy.play, levels)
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
        space.check_length(len(levels))
        return self.network.first_visits(levels)

    def _note_earnings(self, play: Any, levels: list[Level]) -> None:
        """Tell the best play what the counter holds, on average, when each belief arises."""
        situations, endless = self.network.situations(levels), self.network.chain(levels)
        deciding = np.flatnonzero(self.space.kind[situations.state] == CHOOSING)
        decisions, remembered, which = self.steps.memories_at(situations.take(deciding))
        pairs = zip(remembered, decisions, strict=True)
        beliefs = [play.node_at(memory, decision.told()) for (memory,), decision in pairs]
        visits, totals = endless.tallied(COUNTER).moments_from(0, 1)
        at = [
            (beliefs[i], visits[n], totals[n]) for n, i in zip(deciding.tolist(), which.tolist(), strict=True)
        ]
        play.note_earnings(at, endless.at_start(COUNTER))

    def _by_chain(self, levels: list[Level]) -> Law:
        endless, states = self.network.chain(levels), self.space.states
        chances = {end: endless.tallied(COUNTER).moment(end, 0) for end in endless.ends}
        if endless.stuck:
            chance = Fraction(1 - sum(chances.values()))
            where = [f", at {states[own].where()}," for own in endless.stuck if type(states[own]) is Waiting]
            raise never_ends(
                "" if chance == 1 else f" with probability {briefly(chance)}", "".join(where[-1:])
            )
        check_total(chances.values(), 1, NAME)
        parts = []
        for end, chance in chances.items():
            finish, total = states[endless.states[end]], endless.total(end, COUNTER)
            if finish.outcome is not REJECTED:
                counted = InTuple(finish.around[0], total, finish.around[1]) if finish.around else total
                parts.append((chance, counted if finish.counts else Listed({finish.outcome: 1})))
        if not parts:
            raise never_holds()
        return blended(parts)
