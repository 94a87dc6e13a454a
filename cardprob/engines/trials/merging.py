"""Solving a trial on the walk, with the plays that reach equal states merged."""

import time
from collections import defaultdict
from contextlib import suppress
from typing import Any

import numpy as np

from cardprob.display.text import briefly
from cardprob.engines.endings import check_total
from cardprob.engines.walk.levels import Level, Walk
from cardprob.engines.walk.network import Network
from cardprob.engines.walk.orders import NAME, arrivals
from cardprob.maths.arrays import Array
from cardprob.maths.tallied import TalliedChain, Total
from cardprob.problems.moves import ENDED
from cardprob.problems.problem import REJECTED, Outcome
from cardprob.problems.trial import Trial
from cardprob.results.details import Source
from cardprob.results.distribution import Distribution, mixture
from cardprob.results.laws import Law, Listed
from cardprob.results.result import Result
from cardprob.results.unbounded import law_of
from cardprob.support.errors import BadValue, TooLarge
from cardprob.support.job import Job

from .growth import LONGEST, LOOKS_AT, culprits, refuse_endless_growth, too_long
from .guards import FEWEST_PLAYS, check_by_simulation, meeting_condition, never_holds, watched
from .program import Program, Retry
from .retracing import check_states, raise_again, raise_with_cards_turned
from .trial_space import TrialSpace


def solve_trial(trial: Trial, job: Job) -> Result:
    with watched(trial) as surroundings:
        program = Program(trial, surroundings)
        while True:
            with suppress(Retry):
                return _Solver(program, job).solve()


class _Solver:
    def __init__(self, program: Program, job: Job) -> None:
        self.program, self.trial, self.job = program, program.trial, job
        self.space = TrialSpace(program, job)
        self.walk, self.network = Walk(self.space, job), Network(self.space)
        self.looked_at: set[int] = set()

    def solve(self) -> Result:
        started = time.monotonic()
        try:
            law = self._law()
        except TooLarge as error:
            if "max_memory" not in str(error):
                raise
            raise TooLarge(f"{error} {culprits(self.space.explorer)}") from None
        result = Result(law, (), {}, Source(repr(self.trial), NAME))
        seconds = time.monotonic() - started
        self._check(result, seconds)
        return result

    def _check(self, result: Result, seconds: float) -> None:
        if self.program.has_shuffles:  # real cards ask no questions, so the states cannot be followed
            self.program.surroundings.restore()
            is_short, plays = True, 100
        else:
            is_short, plays = check_states(self.space, seconds), FEWEST_PLAYS
        if is_short and isinstance(result.law, Listed):
            check_by_simulation(self.trial, result, seconds, plays)

    def _law(self) -> Law:
        levels = self.walk.levels(guide=self._guide)
        if self.network.has_repeats:
            if self.network.has_cycle(levels):
                return self._by_chain(*self.network.chain(levels))
            levels = self.walk.levels()  # every move is known by now
        weights: dict[Outcome, int] = defaultdict(int)
        for end, _, (tally,), weight in arrivals(levels, self.space, self.job):
            weights[self.space.states[end].scored(tally)] += weight
        return Listed(meeting_condition(weights))

    def _guide(self, levels: list[Level]) -> Array:
        space, states = self.space, levels[-1].situations.state
        if space.failures and len(failed := np.flatnonzero(np.isin(states, space.failures))):
            failure = space.states[states[failed[0]]]
            if self.program.has_shuffles:
                raise_with_cards_turned(self.program, failure)
            raise_again(
                space, self.walk.route(levels, int(failed[0])), self.walk.steps.classes, failure.error
            )
        going_on = self.network.first_visits(levels)
        newest = states[going_on][space.kind[states[going_on]] != ENDED].max(initial=-1)
        if newest >= 0 and len(levels) in LOOKS_AT - self.looked_at and not self.program.has_shuffles:
            self.looked_at.add(len(levels))
            refuse_endless_growth(space.explorer, space.states[newest].node)
        if newest >= 0 and len(levels) > LONGEST:
            raise too_long(culprits(space.explorer))
        return going_on

    def _by_chain(self, chain: TalliedChain, states: list[int]) -> Law:
        if len(chain.leading_to(chain.ends)) < len(states):
            raise _never_ends(1 - sum(chain.moment(end, 0) for end in chain.ends))
        check_total((chain.moment(end, 0) for end in chain.ends), 1, NAME)
        (at_start,) = list(self.space.gains)[self.space.start[1]]
        parts = []
        for end in chain.ends:
            finish = self.space.states[states[end]]
            if finish.outcome is not REJECTED:
                law = law_of(Total(chain, end, at_start)) if finish.counts else Listed({finish.outcome: 1})
                parts.append((chain.moment(end, 0), Distribution(law)))
        if not parts:
            raise never_holds()
        return mixture(parts).law


def _never_ends(chance: Any) -> BadValue:
    how_often = "" if chance == 1 else f" with probability {briefly(chance)}"
    return BadValue(
        f"The trial never ends{how_often}: it comes to a loop that no cards or numbers can leave."
    )
