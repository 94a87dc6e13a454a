"""Solving a trial by the interpreter: in one leg if it can be, and otherwise on the walk."""

from contextlib import nullcontext, suppress

from cardprob.engines.diagrams import weighing
from cardprob.engines.diagrams.solving import Running
from cardprob.engines.legs.trial_space import TrialSpace
from cardprob.engines.legs.walking import walked
from cardprob.problems.trial import Trial
from cardprob.program.plan import RunPlan
from cardprob.program.state import Restart, Unsupported, now
from cardprob.results.details import Source
from cardprob.results.laws.law import Listed
from cardprob.results.result import Result
from cardprob.support.errors import TooLarge
from cardprob.support.exactness import warn_of
from cardprob.support.job import Job

from .real_plays import check_by_simulation, meeting_condition

MOST_ATTEMPTS = 200


def solve_by_interpreter(trial: Trial, job: Job, plan: RunPlan, uncut: float, cut: float) -> Result:
    """It has so many estimated seconds before any cut, and so many after, or a quarter if it cuts late.

    A deck list of few kinds gets three times that, and a trial that decides has no such limit.
    Raises `Unsupported` for one that the interpreter does not take.
    """
    attempts, work = iter(range(MOST_ATTEMPTS)), job.work
    try:
        while True:
            stage = _stage(plan)
            seconds = uncut if not plan.is_cut else cut if job.work - work < uncut / 2 else cut / 4
            with nullcontext() if plan.decides else job.within(3 * cut if plan.has_few_kinds() else seconds):
                while stage == _stage(plan):
                    if next(attempts, None) is None:
                        raise Unsupported("the trial has too many lists whose order is read")
                    with suppress(Restart):
                        return _attempt(trial, job, plan)
    except TooLarge as refusal:
        refusal.__context__ = None  # so that the traceback does not keep the diagrams alive
        raise refusal.with_traceback(None) from None
    finally:
        now.end()


def _stage(plan: RunPlan) -> tuple[bool, ...]:
    return plan.is_cut, plan.decides, plan.has_few_kinds()


def _attempt(trial: Trial, job: Job, plan: RunPlan) -> Result:
    running = Running(trial, job, plan)
    leg = running.first_leg()
    if leg.stops:
        result = walked(trial, TrialSpace(running, leg))
    else:
        result = Result(meeting_condition(running.chances(leg)), (), {}, Source(repr(trial), weighing.NAME))
    warn_of(now.doubtful)
    if isinstance(result.law, Listed) and not running.interpreter.has_effects:
        from cardprob.outside.seeding import seeded  # loads numpy.random

        played = trial if result.source.policy is None else trial.following(result.source.policy)
        with seeded(trial.roots(), 0):
            check_by_simulation(played, result)
    return result
