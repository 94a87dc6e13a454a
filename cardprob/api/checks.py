"""The entry points that play deals: random, logged or planted. Each takes a built-in's name or a problem."""

import os
from collections.abc import Callable, Iterable
from concurrent.futures import Executor
from typing import Any

from cardprob.cards.deck import Order
from cardprob.cards.shuffling import seed_of
from cardprob.checking import auditing
from cardprob.checking.planting import estimation
from cardprob.checking.simulation import batches, logs
from cardprob.problems.problem import Outcome, Policy, Problem
from cardprob.problems.race import Race
from cardprob.results.estimates import Estimates
from cardprob.results.sample import Sample
from cardprob.support.errors import BadType
from cardprob.support.files import FilePath, open_text
from cardprob.support.inputs import function, trials_of
from cardprob.support.job import Job
from cardprob.support.progress import Progress

from . import built_ins
from .built_ins import Statement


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
    stated = _following(built_ins.stated(problem, parameters, simulate), policy)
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
    stated = _following(built_ins.stated(problem, parameters, replay), policy).as_dealt("replay")
    with Job(progress=progress) as job:
        if isinstance(log, Iterable) and not isinstance(log, str | os.PathLike):
            return logs.sample_of_log(stated, log, getattr(log, "name", "The log"), job)
        with open_text(log) as file:
            return logs.sample_of_log(stated, file, log, job)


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
    stated = built_ins.stated(race, parameters, estimate)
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
    stated = _following(built_ins.stated(problem, parameters, audit), policy).as_dealt("audit")
    with Job(progress=progress) as job:
        return auditing.audit(stated, function("my_play", my_play), trials_of(trials, 1), seed_of(seed), job)


def _following(problem: Problem, policy: Any) -> Problem:
    return problem if policy is None else problem.following(policy)
