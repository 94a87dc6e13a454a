"""Running the interpreter within a job's budget, and counting a trial that has only one leg."""

from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from fractions import Fraction
from functools import partial
from operator import is_
from typing import Any, NoReturn

from cardprob.maths.arrays import Array
from cardprob.maths.diagrams.diagram import Diagram, apply, leaves_of
from cardprob.maths.diagrams.shapes import Store, TooManyValues, TooWide
from cardprob.problems.problem import REJECTED, Outcome
from cardprob.problems.trial import Trial, outcome_of
from cardprob.program.cuts.stops import StateTemplate
from cardprob.program.failures import raise_as_python_would
from cardprob.program.interpreter import EarlyExit, Interpreter, Leg
from cardprob.program.library.outcomes import WithCounter
from cardprob.program.plan import RunPlan
from cardprob.program.state import ShownValue, Unsupported, Way, now, running_loops
from cardprob.program.values.lists.placeholders import give_up_placeholders
from cardprob.support.errors import OutOfTime, OverBudget
from cardprob.support.job import Job

from .diagnosis import diagnosed, where_it_stands
from .weighing import TooManyHands, chances_of
from .witness import Witness

DEFAULT_MEMORY = 2 * 10**9  # past which a diagram is not worth waiting for, unless a budget is given
LEG_SECONDS = 1e-3  # to begin one, and to add it to the walk
LONG_LEG, STATE_SECONDS = 1.5, 5e-5  # estimated seconds, after which a later leg's loop is cut too


class Running:
    """One attempt at a trial. Its diagrams last until `now` is ended."""

    def __init__(self, trial: Trial, job: Job, plan: RunPlan) -> None:
        self.job, self.has_policy = job, trial.policy is not None
        memory = min(job.max_memory, DEFAULT_MEMORY) if job.is_default else job.max_memory
        self.interpreter = Interpreter(trial, plan, Store(memory, self._charge))
        self._long_at = LONG_LEG if plan.is_cut else float("inf")

    def _charge(self, seconds: float) -> None:
        self.job.spend(seconds)
        self.job.afford(0, "Following every play")
        if now.activation.statement is not None:
            self.job.report("Following every play, at step", now.steps, 0)
        for loop in running_loops():
            if now.store.work > self._long_at or loop.will_take_long():
                loop.cut_from_now_on()

    def first_leg(self) -> Leg:
        with self._diagnosing(None):
            return self.interpreter.first_leg()

    def leg_from(self, template: StateTemplate, rows: Array, answers: Array) -> Leg:
        self.job.spend(LEG_SECONDS)
        self._long_at = now.store.work + LONG_LEG + STATE_SECONDS * len(rows)
        with self._diagnosing(None):
            return self.interpreter.leg_from(template, rows, answers)

    def counting(self, leg: Leg) -> Any:
        return self._diagnosing(None if leg.stops or leg.top else leg.outcome)

    @contextmanager
    def _diagnosing(self, outcome: Any) -> Iterator[None]:
        """A leg that is too large may do with more cuts."""
        try:
            yield
        except OverBudget as error:
            if now.plan.is_cut and not isinstance(error, TooWide | TooManyValues | TooManyHands):
                raise  # it is no one leg that is to blame
            refusal = diagnosed(error, outcome)
            now.plan.refusal = now.plan.refusal or refusal
            for loop in () if isinstance(error, OutOfTime) else now.outgrown:
                loop.cut_from_now_on()
            if not isinstance(error, OutOfTime):
                give_up_placeholders()
            raise refusal from None
        except KeyboardInterrupt as interrupt:
            if not now.plan.is_cut:
                interrupt.add_note(where_it_stands(outcome))
            raise

    def chances(self, leg: Leg) -> dict[Outcome, Fraction]:
        """Of the outcomes of a leg that is the whole trial."""
        outcome, weights = leg.outcome, [Fraction(1)]
        if type(outcome) is Diagram:
            with self.counting(leg):
                weights = chances_of(outcome.shape, partial(self.job.report, "Counting"))
        possible = [
            (leaf, chance) for leaf, chance in zip(leaves_of(outcome), weights, strict=True) if chance
        ]
        failures = [
            leaf for leaf, _ in possible if type(leaf) is EarlyExit and leaf.exit.way is not Way.REJECT
        ]
        for failure in sorted(failures, key=lambda leaf: leaf.exit.way is not Way.DOUBT):
            raise_for(failure, Witness(apply(partial(is_, failure), outcome)), leg.shown, [])
        chances: dict[Outcome, Fraction] = defaultdict(Fraction)
        for leaf, chance in possible:
            returned = leaf.offset if type(leaf) is WithCounter else leaf
            chances[REJECTED if type(leaf) is EarlyExit else outcome_of(returned)] += chance
        return chances


def raise_for(failure: EarlyExit, play: Witness, shown: list[ShownValue], earlier: list[Any]) -> NoReturn:
    if failure.exit.way is Way.DOUBT:
        spot = failure.exit.stack[0]
        raise Unsupported(f"line {spot.line}, in {spot.function}, has {failure.exit.value}")
    raise_as_python_would(failure.exit, play, shown, earlier)
