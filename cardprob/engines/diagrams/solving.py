"""From a trial to its result, by one run of the interpreter and one count."""

from collections import defaultdict
from fractions import Fraction
from functools import partial
from operator import is_
from typing import Any

from cardprob.engines.trials.guards import check_by_simulation, meeting_condition
from cardprob.maths.diagrams.diagram import Diagram, apply, leaves_of
from cardprob.maths.diagrams.shapes import Store
from cardprob.problems.problem import REJECTED, Outcome
from cardprob.problems.trial import Trial, outcome_of
from cardprob.program.failures import raise_as_python_would
from cardprob.program.interpreter import Departure, interpreted
from cardprob.program.state import RunPlan, Unmergeable, Unsupported, Way, now
from cardprob.results.details import Source
from cardprob.results.result import Result
from cardprob.support.errors import CardprobError, OverBudget
from cardprob.support.exactness import warn_of
from cardprob.support.job import Job

from .diagnosis import diagnosed, where_it_stands
from .weighing import NAME, chances_of
from .witness import Witness

DEFAULT_MEMORY = 2 * 10**9  # past which a diagram is not worth waiting for, unless a budget is given
PLAYS = 30  # in the last check


def solve_diagram(trial: Trial, job: Job, is_patient: bool) -> Result:
    """Raises `Unsupported` for a trial that the interpreter does not take."""
    try:
        chances, has_effects = _chances(trial, job, is_patient)
        doubtful = now.doubtful
    finally:
        now.end()
    warn_of(doubtful)
    result = Result(meeting_condition(chances), (), {}, Source(repr(trial), NAME))
    if not has_effects:
        from cardprob.problems.seeding import seeded  # loads numpy.random

        with seeded(trial.roots(), 0):
            check_by_simulation(trial, result, 0, PLAYS)
    return result


def _chances(trial: Trial, job: Job, is_patient: bool) -> tuple[dict[Outcome, Fraction], bool]:
    memory = min(job.max_memory, DEFAULT_MEMORY) if job.is_default else job.max_memory
    store, outcome = Store(memory, partial(_charge, job)), None
    try:
        outcome, has_effects = _run(trial, RunPlan(is_patient), store)
        weights = (
            chances_of(outcome.shape, partial(job.report, "Counting"))
            if type(outcome) is Diagram
            else [Fraction(1)]
        )
    except OverBudget as error:
        refusal = diagnosed(error, outcome)
    except KeyboardInterrupt as interrupt:
        interrupt.add_note(where_it_stands(outcome))
        raise
    else:
        return _by_outcome(outcome, weights), has_effects
    raise refusal  # outside the handler, so that the traceback does not keep the diagrams alive


def _run(trial: Trial, plan: RunPlan, store: Store) -> tuple[Any, bool]:
    """The trial's own exceptions are values here. Any that is raised is a use that the interpreter lacks."""
    try:
        return interpreted(trial, plan, store)
    except (CardprobError, Warning, MemoryError):
        raise
    except Exception as error:
        raise Unsupported(f"the interpreter does not take the trial ({error!r})") from error


def _charge(job: Job, seconds: float) -> None:
    job.spend(seconds)
    job.afford(0, "Following every play")
    if now.activation.statement is not None:
        job.report("Following every play, at step", now.steps, 0)


def _by_outcome(outcome: Any, weights: list[Fraction]) -> dict[Outcome, Fraction]:
    possible = [(leaf, chance) for leaf, chance in zip(leaves_of(outcome), weights, strict=True) if chance]
    exits = [leaf for leaf, _ in possible if type(leaf) is Departure]
    for departure in exits:
        if departure.exit.way is Way.DOUBT:
            spot = departure.exit.stack[0]
            raise Unmergeable(f"line {spot.line}, in {spot.function}, has {departure.exit.value}")
    for departure in exits:
        if departure.exit.way is Way.RAISE:
            raise_as_python_would(departure.exit, Witness(apply(partial(is_, departure), outcome)))
    chances: dict[Outcome, Fraction] = defaultdict(Fraction)
    for leaf, chance in possible:
        chances[REJECTED if type(leaf) is Departure else outcome_of(leaf)] += chance
    return chances
