"""Which engine takes a trial. The interpreter goes first, and what it does not take is replayed.

Each try has a share of the work, so that a hopeless trial is refused in seconds.
"""

from contextlib import suppress
from functools import partial
from typing import Any

from cardprob.cards.poker import poker_strength
from cardprob.outside.surroundings import Surroundings
from cardprob.problems.decisions import choose
from cardprob.problems.score import score_behind
from cardprob.problems.trial import Trial
from cardprob.program.plan import RunPlan
from cardprob.program.state import UnseenRandomness, Unsupported
from cardprob.results.result import Result
from cardprob.support.errors import BadValue, CardprobError, OutOfTime, OverBudget, TooLarge
from cardprob.support.job import Job

from .replay import solve_by_every_path

FIRST_TRY, WITH_CUTS, SECOND_TRY, LAST_TRY = 6.0, 12.0, 2.0, 0.2  # estimated seconds
FEW_CARDS = 12  # up to which the interpreter soon plays poker


class DoesNotFit(BadValue):
    """The scores engine cannot take a trial. To any other, a score is an ordinary function."""


def solve_trial(trial: Trial, job: Job) -> Result:
    """A marked score asks for its engine. `poker_strength` is one too, but is often used on small deals."""
    surroundings = Surroundings(trial.roots())
    is_marked = any(score_behind(value) for _, value in surroundings.reached.values())
    if not (is_marked or surroundings.may_call(poker_strength)):
        return _interpreted_or_replayed(trial, job, RunPlan())
    by_scores = partial(solve_by_scores, trial, job, fewest_cards=0 if is_marked else FEW_CARDS + 1)
    in_general = partial(_interpreted_or_replayed, trial, job, RunPlan())
    refusals: dict[Any, CardprobError] = {}
    for engine in (
        (by_scores, in_general) if is_marked or surroundings.may_call(choose) else (in_general, by_scores)
    ):
        try:
            return engine()
        except (DoesNotFit, TooLarge) as refusal:
            if isinstance(refusal, OutOfTime) and not refusals:
                raise
            refusals[engine] = refusal
    too_large = refusals[in_general]
    too_large.args = (f"{refusals[by_scores]} Without it: {too_large}",)
    raise too_large


def solve_by_scores(trial: Trial, job: Job, fewest_cards: int = 0) -> Result:
    from cardprob.engines.scores import solving  # loads numba

    try:
        return solving.solve_by_scores(trial, job, fewest_cards)
    except Unsupported as obstacle:
        raise DoesNotFit(
            f"The scores engine cannot take this trial, since {obstacle}."
        ) from obstacle.__cause__


def solve_by_diagrams(trial: Trial, job: Job) -> Result:
    """It is cut only at its decisions."""
    seconds = FIRST_TRY + SECOND_TRY
    try:
        return _interpreted(trial, job, RunPlan(unrolls_loops=True), seconds, seconds)
    except Unsupported as obstacle:
        raise BadValue(
            f"The diagrams engine cannot take this trial, since {obstacle}."
        ) from obstacle.__cause__


def solve_turn_by_turn(trial: Trial, job: Job) -> Result:
    return _interpreted_or_replayed(trial, job, _cutting_every_loop())


def _cutting_every_loop() -> RunPlan:
    return RunPlan(is_cut=True, cuts_every_loop=True, hides_faces=False)


def _interpreted(trial: Trial, job: Job, plan: RunPlan, seconds_uncut: float, seconds_cut: float) -> Result:
    from .interpreting import solve_by_interpreter  # which takes a while to load

    return solve_by_interpreter(trial, job, plan, seconds_uncut, seconds_cut)


def _interpreted_or_replayed(trial: Trial, job: Job, plan: RunPlan) -> Result:
    try:
        return _by_either_plan(trial, job, plan)
    except UnseenRandomness as error:
        raise BadValue(
            f"The trial cannot be solved, since {error}. Use the random module, or numpy's integers, choice "
            "or permutation. To keep it, use cardprob.simulate."
        ) from None
    except Unsupported as error:
        obstacle = str(error)
    except OverBudget as refusal:
        if not isinstance(refusal, OutOfTime):  # it may have few plays, each with much to work out
            with suppress(BadValue, TooLarge, RecursionError), job.within(FIRST_TRY):
                return solve_by_every_path(trial, job, patience=LAST_TRY)
        raise
    return _by_replay(trial, job, obstacle)


def _by_either_plan(trial: Trial, job: Job, plan: RunPlan) -> Result:
    """Cuts can ruin a trial that has a bound, so one that fails with them is tried without."""
    try:
        return _interpreted(trial, job, plan, FIRST_TRY, WITH_CUTS)
    except (OutOfTime, UnseenRandomness):
        raise
    except (OverBudget, Unsupported) as error:
        failure: Any = error
    if plan.refusal and not plan.decides:  # a leg was too large, before any cut or after
        if not plan.is_cut:
            with suppress(OverBudget, Unsupported):
                return _interpreted(trial, job, _cutting_every_loop(), SECOND_TRY, SECOND_TRY)
        raise failure if isinstance(failure, OutOfTime) else plan.refusal
    if plan.cut_to_save_work:
        seconds = SECOND_TRY if plan.seems_endless else FIRST_TRY
        try:
            return _interpreted(trial, job, RunPlan(unrolls_loops=True), seconds, seconds)
        except (OverBudget, Unsupported) as error:
            failure = failure if plan.seems_endless and not isinstance(error, OutOfTime) else error
    raise failure


def _by_replay(trial: Trial, job: Job, obstacle: str) -> Result:
    try:
        with job.within(FIRST_TRY):
            return solve_by_every_path(trial, job)
    except TooLarge as error:
        refusal = error
    except RecursionError:
        refusal = TooLarge("A play's calls go deeper than Python can follow.")
    raise type(refusal)(f"{refusal} Every play must be run apart, since {obstacle}.")
