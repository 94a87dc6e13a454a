"""The entry points that simulate, and that check a simulator. Each takes a built-in's name or a problem."""

import os
from collections.abc import Callable, Iterable, Mapping
from concurrent.futures import Executor
from typing import Any

from cardprob.cards.deck import Order
from cardprob.cards.shuffling import seed_of
from cardprob.checking import auditing, verification
from cardprob.checking.planting import estimation
from cardprob.checking.pooling import pooled_counts, with_tail_pooled
from cardprob.checking.readers import logs
from cardprob.checking.readers.counts_file import read_counts
from cardprob.checking.readers.samples import counts_of
from cardprob.checking.report import Report
from cardprob.checking.simulation import batches
from cardprob.problems.moves import Policy
from cardprob.problems.problem import Outcome, Problem
from cardprob.problems.race import Race
from cardprob.results.distribution import Distribution
from cardprob.results.estimates import Estimates
from cardprob.results.sample import Sample
from cardprob.support.errors import BadType, BadValue, Unknown, nearest
from cardprob.support.exactness import approximate
from cardprob.support.files import FilePath, open_text
from cardprob.support.inputs import function, trials_of
from cardprob.support.job import Job
from cardprob.support.progress import Progress

from . import catalogue
from .catalogue import Statement
from .parameters import defaults
from .solving import solve

Expected = Statement | Mapping[Outcome, Any]


def simulate(
    problem: Statement,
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
    """Play random shuffles, and count the outcomes.

    Args:
        problem: A problem, a built-in's name, or a function that plays once.
        trials: How many to play. One that fails the problem's `given` is not counted.
        seed: A whole number that makes the run repeatable.
            It gives the same counts however the work is spread.
        policy: For a game with decisions, the function that makes them, such as `solve(game).policy`.
        workers: How many cores to use. By default a race uses all, and any other problem one.
        executor: A `concurrent.futures.Executor` to share the work with, such as a cluster's.
        progress: True or False to show a bar or not, or a function to call with `(task, done, total)`.
            By default, long work shows a bar on a terminal and in a notebook.
        **parameters: The parameters of a built-in or a function.

    >>> simulate("coin", trials=1000, seed=1, tosses=1, run=2)[False]
    1000
    """
    stated = _following(catalogue.stated(problem, parameters, simulate), policy)
    with Job(None, progress, workers, executor) as job:
        return batches.simulate(stated, trials_of(trials, 1), seed_of(seed), job)


def replay(
    problem: Statement,
    log: FilePath | Iterable[Any],
    /,
    *,
    policy: Policy | None = None,
    progress: Progress = None,
    **parameters: Any,
) -> Sample:
    """Score logged deals, and count the outcomes.

    Args:
        problem: A problem, or a built-in's name.
        log: The path of a file with one deal a line, or any iterable of lines or orders.
        policy: For a game with decisions, the function that makes them, such as `solve(game).policy`.
        progress: True or False to show a bar or not, or a function to call with `(task, done, total)`.
            By default, long work shows a bar on a terminal and in a notebook.
        **parameters: A built-in's parameters.

    >>> dict(replay("race", ["2 3 4 5 6 7", "qh,qs,kh,kd,as,ac"]))
    {'D': 2}
    """
    stated = _following(catalogue.stated(problem, parameters, replay), policy).as_dealt("replay")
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
    """Estimate any race, however large, by planting its words in shuffles.

    Each outcome has an unbiased `value`, and its `error` (one sigma).

    Args:
        race: A `Race`, or "race".
        trials: How many orders to plant.
        seed: A whole number that makes the run repeatable.
        progress: True or False to show a bar or not, or a function to call with `(task, done, total)`.
            By default, long work shows a bar on a terminal and in a notebook.
        **parameters: The parameters of a built-in or a function.

    >>> found = estimate("race", trials=10**4, seed=1)["D"]
    >>> abs(found.value - 1.5776e-4) < 4 * found.error < 4e-6
    True
    """
    stated = catalogue.stated(race, parameters, estimate)
    if not isinstance(stated, Race):
        raise BadType(f"estimate takes a Race. For a {type(stated).__name__}, use simulate.")
    with Job(progress=progress) as job:
        return estimation.estimate(stated, trials_of(trials, 2), seed_of(seed), job)


def audit(
    problem: Statement,
    my_play: Callable[[Order], Outcome],
    /,
    trials: int = 10**4,
    seed: int | None = 0,
    *,
    policy: Policy | None = None,
    progress: Progress = None,
    **parameters: Any,
) -> auditing.Audit:
    """Compare your own scoring with the plain definition, deal by deal.

    The deals are shuffles and, for a race, planted wins, ties and near misses.

    Args:
        problem: A problem, or a built-in's name.
        my_play: Your function from an order, as a tuple of labels, to its outcome.
        trials: How many orders to try.
        seed: A whole number that makes the run repeatable.
        policy: For a game with decisions, the function that makes them, such as `solve(game).policy`.
        progress: True or False to show a bar or not, or a function to call with `(task, done, total)`.
            By default, long work shows a bar on a terminal and in a notebook.
        **parameters: A built-in's parameters.

    >>> audit("race", lambda order: "none", seed=1).verdict
    'inconsistent'
    """
    stated = _following(catalogue.stated(problem, parameters, audit), policy).as_dealt("audit")
    with Job(progress=progress) as job:
        return auditing.audit(stated, function("my_play", my_play), trials_of(trials, 1), seed_of(seed), job)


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
    """Test a sample against the exact answer. The report's `verdict` is "consistent", "inconsistent", or
    "inconclusive" if nothing is off but the sample is too small to tell.

    Args:
        expected: A problem, a built-in's name, a trial, or a mapping from outcome to probability.
        sample: A mapping from outcome to count, the outcomes one by one, or the path of a file of counts.
        alpha: The greatest chance with which a right simulator is called inconsistent.
        tolerance: The error in any outcome's probability that the sample must be large enough to catch.
        relative: Further errors that it must be able to catch, each as a share of one outcome's
            probability: {"C": 0.2} is 20% of C's.
        trials: The total, if the sample lists only some outcomes. Only those are then tested.
        **parameters: The parameters of a built-in or a function.

    >>> verify("race", {"C": 152981, "D": 157822, "tie": 22}, trials=10**9).verdict
    'consistent'
    """
    exact_values = _distribution(expected, parameters)
    tested = with_tail_pooled(exact_values)
    if isinstance(sample, str | os.PathLike):
        sample = read_counts(sample, tested.law.known() or tested)
    counts = pooled_counts(counts_of(sample, tested), exact_values, tested)
    return verification.verify(tested, counts, trials, alpha, tolerance, relative)


def assert_consistent(
    expected: Expected, sample: Mapping[Outcome, int] | Iterable[Outcome] | FilePath, /, **options: Any
) -> Report:
    """`verify`, with an AssertionError that shows the report unless the verdict is "consistent".

    Args:
        expected: A problem, a built-in's name, a trial, or a mapping from outcome to probability.
        sample: A mapping from outcome to count, the outcomes one by one, or the path of a file of counts.
        **options: The options of `verify`, and a built-in's parameters.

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
        stated = catalogue.stated(expected, parameters, verify)
        return solve(expected, **parameters) if isinstance(expected, str) else solve(stated)
    if parameters:
        key = next(iter(parameters))
        raise Unknown(f"Unknown keyword {key!r} for verify. {nearest(key, defaults(verify))}")
    if isinstance(expected, Distribution):
        return expected
    total = float(sum(approximate("A probability", p) for p in expected.values()))
    if abs(total - 1) > 1e-12:
        raise BadValue(f"The expected probabilities sum to {total:g}, not 1. The sample comes second.")
    return Distribution(expected, expected)


def _following(problem: Problem, policy: Any) -> Problem:
    return problem if policy is None else problem.following(policy)
