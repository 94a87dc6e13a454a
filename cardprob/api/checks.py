"""The entry points that simulate, and that check a simulator. Each takes a built-in's name or a problem."""

import os
from collections.abc import Callable, Iterable, Mapping
from concurrent.futures import Executor
from typing import Any

from cardprob.cards.deck import Order
from cardprob.checking import auditing, verification
from cardprob.checking.planting import estimation
from cardprob.checking.readers import logs
from cardprob.checking.readers.counts_file import read_counts
from cardprob.checking.report import Report
from cardprob.checking.simulation import batches
from cardprob.checking.simulation.shuffles import seed_of
from cardprob.problems.game import Game
from cardprob.problems.mix import Mix
from cardprob.problems.moves import Policy
from cardprob.problems.problem import Outcome, Problem
from cardprob.problems.race import Race
from cardprob.results.distribution import Distribution
from cardprob.results.estimates import Estimates
from cardprob.results.sample import Sample
from cardprob.support.errors import BadType, BadValue
from cardprob.support.files import FilePath, open_text
from cardprob.support.inputs import exact, function, whole
from cardprob.support.job import Job, Progress

from . import catalogue
from .solving import solve

Expected = str | Problem | Mapping[Outcome, Any]


def simulate(
    problem: str | Problem,
    /,
    trials: int = 10**5,
    seed: int | None = None,
    *,
    policy: Policy | None = None,
    workers: int | None = None,
    executor: Executor | None = None,
    progress: Progress = None,
    **parameters: Any,
) -> Sample:
    """Play random shuffles. A seed gives the same counts however the work is spread.

    A game with `Choose` needs a `policy`, such as its result's.

    >>> simulate("coin", trials=1000, seed=1, tosses=1, run=2)[False]
    1000
    """
    stated = _following(catalogue.problem(problem, **parameters), policy)
    with Job(None, progress, workers, executor) as job:
        return batches.simulate(stated, whole("trials", trials, 1), seed_of(seed), job)


def replay(
    problem: str | Problem,
    log: FilePath | Iterable[Any],
    /,
    *,
    policy: Policy | None = None,
    progress: Progress = None,
    **parameters: Any,
) -> Sample:
    """Score logged deals: a file with one a line, or any iterable of lines or orders.

    >>> dict(replay("race", ["2 3 4 5 6 7", "qh,qs,kh,kd,as,ac"]))
    {'D': 2}
    """
    stated = _following(catalogue.problem(problem, **parameters), policy)
    with Job(progress=progress) as job:
        if isinstance(log, Iterable) and not isinstance(log, str | os.PathLike):
            return logs.replay(stated, log, getattr(log, "name", "The log"), job)
        with open_text(log) as file:
            return logs.replay(stated, file, log, job)


def estimate(
    race: str | Race,
    /,
    trials: int = 10**5,
    seed: int | None = None,
    *,
    progress: Progress = None,
    **parameters: Any,
) -> Estimates:
    """Estimate any race, however large, by planting. Each outcome has a `value` and an `error`.

    >>> found = estimate("race", trials=10**4, seed=1)["D"]
    >>> abs(found.value - 1.5776e-4) < 4 * found.error < 4e-6
    True
    """
    stated = catalogue.problem(race, **parameters)
    if not isinstance(stated, Race):
        raise BadType(f"estimate takes a Race. For a {type(stated).__name__}, use simulate.")
    with Job(progress=progress) as job:
        return estimation.estimate(stated, whole("trials", trials, 2), seed_of(seed), job)


def audit(
    problem: str | Problem,
    my_play: Callable[[Order], Outcome],
    /,
    trials: int = 10**4,
    seed: int | None = 0,
    *,
    policy: Policy | None = None,
    progress: Progress = None,
    **parameters: Any,
) -> auditing.Audit:
    """Compare `my_play(order)` with `play`, on shuffles and, for a race, planted wins, ties and near misses.

    >>> audit("race", lambda order: "none", seed=1).verdict
    'inconsistent'
    """
    stated = _following(catalogue.problem(problem, **parameters), policy)
    with Job(progress=progress) as job:
        return auditing.audit(
            stated, function("my_play", my_play), whole("trials", trials, 1), seed_of(seed), job
        )


def verify(
    expected: Expected,
    sample: Mapping[Outcome, int] | Iterable[Outcome] | FilePath,
    /,
    *,
    alpha: float = 1e-6,
    tolerance: float = 0.01,
    relative: Mapping[Outcome, float] | None = None,
    trials: int | None = None,
    **parameters: Any,
) -> Report:
    """Test a sample (counts, outcomes or a file of counts) against a name, problem or distribution.

    A right simulator is called "inconsistent" with probability at most `alpha`. A sample that passes is
    "inconclusive" until it is large enough to catch an absolute error of `tolerance`, and each `relative`
    one. With `trials`, only the outcomes listed are tested.

    >>> verify("race", {"C": 152981, "D": 157822, "tie": 22}, trials=10**9).verdict
    'consistent'
    """
    exact_values = _distribution(expected, parameters)
    if isinstance(sample, str | os.PathLike):
        sample = read_counts(sample, exact_values._declared | exact_values._values)
    return verification.verify(
        exact_values, verification.counts_of(sample, exact_values), trials, alpha, tolerance, relative
    )


def assert_consistent(
    expected: Expected, sample: Mapping[Outcome, int] | Iterable[Outcome] | FilePath, /, **options: Any
) -> Report:
    """`verify`, with an AssertionError that shows the report unless the verdict is "consistent".

    >>> assert_consistent("race", {"none": 1000})
    Traceback (most recent call last):
    AssertionError: inconclusive: nothing is off, but 1,000 trials are too few...
    """
    __tracebackhide__ = True  # pytest then shows the user's own line
    report = verify(expected, sample, **options)
    if not report:
        raise AssertionError(str(report))
    return report


def _distribution(expected: Expected, parameters: dict[str, Any]) -> Distribution:
    if not isinstance(expected, Mapping):
        catalogue.problem(expected, **parameters)  # so that only a game's parameters get through
        return solve(expected, **parameters)
    if parameters:
        raise BadValue(f"verify has no option {next(iter(parameters))!r}.")
    if isinstance(expected, Distribution):
        return expected
    total = float(sum(exact("A probability", p) for p in expected.values()))
    if abs(total - 1) > 1e-12:
        raise BadValue(f"The expected probabilities sum to {total:g}, not 1. The sample comes second.")
    return Distribution(expected, expected)


def _following(problem: Problem, policy: Any) -> Problem:
    """The problem with its decisions made by the policy. A Mix takes one for each of its problems."""
    if policy is None:
        return problem
    if isinstance(problem, Mix):
        policies = (
            policy
            if isinstance(policy, tuple | list)
            else [policy if isinstance(p, Game | Mix) else None for p in problem.problems]
        )
        return Mix(map(_following, problem.problems, policies), problem.weights)
    if not isinstance(problem, Game):
        raise BadValue(f"A {type(problem).__name__} has no decisions, so it takes no policy.")
    return problem._following(policy)
