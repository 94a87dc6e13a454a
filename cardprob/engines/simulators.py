"""Which engine takes a trial. Diagrams go first, and what they refuse goes on to the walk, or to replay.

Each has a share of the work, so that a hopeless trial is refused in seconds.
"""

from contextlib import AbstractContextManager, nullcontext, suppress

from cardprob.engines.trials.every_path import solve_by_every_path
from cardprob.engines.trials.merging import solve_trial
from cardprob.problems.decisions import choose
from cardprob.problems.surroundings import Surroundings
from cardprob.problems.trial import Trial
from cardprob.program.state import LongLoop, Unmergeable, UnseenLuck, Unsupported
from cardprob.results.result import Result
from cardprob.support.errors import BadValue, CardprobError, OutOfTime, OverBudget, TooLarge
from cardprob.support.job import Job

FIRST_TRY, SECOND_TRY = 6.0, 2.0  # estimated seconds


def _by_diagrams(trial: Trial, job: Job, seconds: float, is_patient: bool) -> Result:
    if trial.policy is not None:
        raise Unsupported("the trial has a policy")
    from .diagrams.solving import solve_diagram  # the interpreter takes a while to load

    with job.within(seconds):
        return solve_diagram(trial, job, is_patient)


def solve_by_diagrams(trial: Trial, job: Job) -> Result:
    try:
        return _by_diagrams(trial, job, FIRST_TRY + SECOND_TRY, is_patient=True)
    except Unsupported as obstacle:
        raise BadValue(
            f"The diagrams engine cannot take this trial, since {obstacle}."
        ) from obstacle.__cause__


def solve_either_way(trial: Trial, job: Job) -> Result:
    try:
        return _by_diagrams(trial, job, FIRST_TRY, is_patient=False)
    except OutOfTime:
        raise
    except OverBudget as error:
        refusal = error
    except UnseenLuck as error:
        raise BadValue(
            f"The trial cannot be solved, since {error}. Use the random module, or numpy's integers, choice "
            "or permutation. To keep it, use cardprob.simulate."
        ) from None
    except Unmergeable as error:
        return _by_replay(trial, job, str(error))
    except Unsupported as error:
        obstacle, is_a_loop, refusal = str(error), isinstance(error, LongLoop), None
    if refusal is None:
        return _by_the_walk(trial, job, obstacle, is_a_loop)
    try:
        with _share(trial, job, SECOND_TRY):
            return solve_trial(trial, job)
    except CardprobError as error:
        if isinstance(error, LookupError):  # the trial's own, such as an empty pile
            raise
    raise refusal


def _by_the_walk(trial: Trial, job: Job, obstacle: str, is_a_loop: bool) -> Result:
    try:
        with _share(trial, job, FIRST_TRY):
            return solve_trial(trial, job)
    except CardprobError as error:
        if isinstance(error, LookupError | OutOfTime) or not (is_a_loop or isinstance(error, TooLarge)):
            raise
        refusal = error
    if is_a_loop:  # which may have a bound after all
        with suppress(Unsupported, OverBudget):
            return _by_diagrams(trial, job, SECOND_TRY, is_patient=True)
    if isinstance(refusal, TooLarge) and not _may_decide(trial):
        raise type(refusal)(f"{refusal} Diagrams could not be used, since {obstacle}.")
    raise refusal


def _by_replay(trial: Trial, job: Job, obstacle: str) -> Result:
    try:
        with job.within(FIRST_TRY):
            return solve_by_every_path(trial, job)
    except TooLarge as error:
        raise type(error)(f"{error} Every play must be run apart, since {obstacle}.") from None


def _may_decide(trial: Trial) -> bool:
    surroundings = Surroundings(trial.roots())
    return "choose" in surroundings.mentioned or any(
        value is choose for _, value in surroundings.reached.values()
    )


def _share(trial: Trial, job: Job, seconds: float) -> AbstractContextManager[None]:
    """Finding the best play is slow by nature, and has only the memory budget."""
    return nullcontext() if _may_decide(trial) else job.within(seconds)
