"""Solving a trial by the interpreter: in one leg if it can be, and otherwise on the walk."""

from contextlib import nullcontext, suppress

from cardprob.engines.diagrams import weighing
from cardprob.engines.diagrams.solving import Running
from cardprob.engines.legs.trial_space import TrialSpace
from cardprob.engines.legs.walking import walked
from cardprob.engines.trial_results import check_by_simulation, meeting_condition
from cardprob.problems.trial import Trial
from cardprob.program.plan import RunPlan
from cardprob.program.state import Restart, Unsupported, now
from cardprob.results.details import Source
from cardprob.results.laws.law import Listed
from cardprob.results.result import Result
from cardprob.support.errors import TooLarge
from cardprob.support.exactness import warn_of
from cardprob.support.job import Job

MOST_ATTEMPTS = 200


def solve_by_interpreter(
    trial: Trial, job: Job, plan: RunPlan, seconds_uncut: float, seconds_cut: float
) -> Result:
    """Run it until a plan holds. Its work is limited, in estimated seconds, before any cut and after.

    Once much has been spent uncut, it gets only a quarter of the second limit. A decklist of few kinds gets
    three times that limit, and a trial that decides has none.
    Raises `Unsupported` for one that the interpreter does not take.
    """
    attempts, work = iter(range(MOST_ATTEMPTS)), job.work
    try:
        while True:
            stage = _stage(plan)
            is_late = job.work - work >= seconds_uncut / 2
            seconds = seconds_cut / (4 if is_late else 1) if plan.is_cut else seconds_uncut
            with (
                nullcontext()
                if plan.decides
                else job.within(3 * seconds_cut if plan.has_few_kinds() else seconds)
            ):
                while stage == _stage(plan):
                    if next(attempts, None) is None:
                        raise Unsupported("the trial has too many different lists and loops to learn")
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
