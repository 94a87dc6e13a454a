"""The entry points that give a verdict on a simulator, on its sample, or on its shuffles."""

import os
import re
from collections.abc import Callable, Iterable, Mapping
from contextlib import nullcontext
from dataclasses import replace
from fractions import Fraction
from numbers import Real
from traceback import walk_tb
from typing import Any

from cardprob.cards.chance import REAL, Playing
from cardprob.checking import uniformity, verification
from cardprob.checking.comparison import compare
from cardprob.checking.pooling import pooled_counts, with_a_tail, with_tail_pooled
from cardprob.checking.report import Report, Verdict, named, shown_trials
from cardprob.checking.samples.counting import counts_of
from cardprob.checking.simulation import batches
from cardprob.checking.verification import Demands, share
from cardprob.engines.registry import run
from cardprob.formats.counts.reading import read_counts
from cardprob.formats.logs.orders import read_orders
from cardprob.outside.interception import unseen
from cardprob.outside.numpy_random import is_library
from cardprob.problems.problem import Outcome, Problem
from cardprob.problems.trial import Trial
from cardprob.program.purity import memory_refused
from cardprob.results.distribution import Distribution
from cardprob.support.errors import BadType, BadValue, CardprobError, TooLarge, Unknown, nearest
from cardprob.support.exactness import approximate, holds_float
from cardprob.support.files import FilePath, open_text
from cardprob.support.inputs import flag, trials_of
from cardprob.support.job import Job
from cardprob.support.memory import fewer_collections
from cardprob.support.progress import SIMULATING, VERIFYING, Progress

from . import built_ins
from .built_ins import Statement
from .parameters import defaults
from .solving import solve

Expected = Statement | Mapping[Outcome, Any]
Evidence = Callable[[], Outcome] | Problem | Mapping[Outcome, int] | Iterable[Outcome] | FilePath

# A short try at solving a simulator. Work is in estimated seconds, and this is 10 million deals' worth.
SHORT_MEMORY, SHORT_WORK = "1GB", 5.0
MOST_PLAYS = 10**8  # that are run unasked
SEED = 0
ROUNDING = Fraction(1, 10**12)  # in probabilities that are given as floats


def verify(
    expected: Expected,
    sample: Evidence,
    /,
    *,
    alpha: float = 1e-6,
    tolerance: float = 0.01,
    relative: Mapping[Outcome, float] | None = None,
    mean: float | None = None,
    trials: int | None = None,
    exact: bool | None = None,
    **parameters: Any,
) -> Verdict:
    """Test a simulator, or its sample, against the exact answer. The report's `verdict` is "consistent",
    "inconsistent", or "inconclusive" if nothing is off but the sample is too small to tell.

    A simulator is solved if a short try is enough, and its fractions compared: the report's `exact` is then
    True. Otherwise it is run, with a fixed seed, for the trials needed.

    Args:
        expected: A problem, a built-in's name, a trial, or a mapping from outcome to probability.
        sample: The simulator, as a function that plays once or a `Trial`. Or else its sample: a mapping
            from outcome to count, the outcomes one by one, or the path of a file of counts.
        alpha: The greatest chance with which a right simulator is called inconsistent.
        tolerance: The error in any outcome's probability that the sample must be large enough to catch.
        relative: Further errors that it must be able to catch, each as a share of one outcome's
            probability: {"C": 0.2} is 20% of C's.
        mean: An error in the mean that it must also be able to catch. The outcomes must be numbers.
        trials: The total, if the sample lists only some outcomes. If it is more than their counts, only
            those are tested. For a simulator, how many times to run it if it cannot be solved.
        exact: True solves the simulator, however long that takes, or raises. False only runs it.
        **parameters: The parameters of `expected`, if that is a built-in or a function.

    >>> verify("race", {"C": 152981, "D": 157822, "tie": 22}, trials=10**9).verdict
    'consistent'
    >>> import random
    >>> verify({0: 0.25, 1: 0.5, 2: 0.25}, lambda: random.randint(0, 2)).off
    (0, 1, 2)
    """
    exact = None if exact is None else flag("exact", exact)
    exact_values = _distribution(expected, parameters)
    demands = Demands(alpha, tolerance, relative, mean)
    if not (callable(sample) or isinstance(sample, Problem)):
        if exact:
            raise BadValue("exact=True needs the simulator itself, since a sample cannot be solved.")
        return _test_sample(exact_values, sample, trials, demands)
    plays = None if trials is None else trials_of(trials, 1)
    simulator = built_ins.stated(sample, {}, verify)
    if exact is False:
        return _test_by_running(exact_values, simulator, plays, demands, "exact=False.")
    try:
        found = _solved(simulator, Job()) if exact else _tried(simulator)
        return compare(exact_values, found, _slack(expected))
    except (_Unsolved, TooLarge) as error:
        if exact:
            raise
        reason = _why_run(error)
    return _test_by_running(exact_values, simulator, plays, demands, reason)


def assert_consistent(expected: Expected, sample: Evidence, /, **options: Any) -> Verdict:
    """`verify`, with an AssertionError that shows the report unless the verdict is "consistent".

    Args:
        expected: A problem, a built-in's name, a trial, or a mapping from outcome to probability.
        sample: The simulator, as a function that plays once or a `Trial`. Or else its sample: a mapping
            from outcome to count, the outcomes one by one, or the path of a file of counts.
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


def verify_shuffle(
    orders: Iterable[Any] | FilePath,
    /,
    *,
    alpha: float = 1e-6,
    relative: float = 0.25,
    progress: Progress = None,
) -> Report:
    """Test a shuffle: is each card as likely in each place, and straight after each other card?

    The report is like that of `verify`.

    Args:
        orders: Whole decks, each shuffled from the same start: an iterable of them, a 2-D array with one
            in each row, or the path of a log with one on each line.
        alpha: The greatest chance with which a fair shuffle is called inconsistent.
        relative: The error that the orders must be enough to catch, as a share of any one of those chances.
        progress: True or False to show a bar or not, or a function to call with `(task, done, total)`.
            By default, long work shows a bar on a terminal and in a notebook.

    >>> import random
    >>> verify_shuffle(random.sample(range(5), 5) for _ in range(100)).verdict
    'inconclusive'
    """
    demanded = float(share("alpha", alpha)), share("relative", relative, top=True)
    with Job(progress=progress) as job:
        if not isinstance(orders, str | os.PathLike):
            return uniformity.verify_shuffle(read_orders(orders, "The sample"), *demanded, job)
        with open_text(orders) as file:
            return uniformity.verify_shuffle(read_orders(file, os.fspath(orders)), *demanded, job)


def _test_sample(exact_values: Distribution, sample: Any, trials: int | None, demands: Demands) -> Report:
    exact_values = with_a_tail(exact_values)
    tested = with_tail_pooled(exact_values)
    if is_file := isinstance(sample, str | os.PathLike):
        sample = read_counts(sample, tested.law.known() or tested, trials)
    counts = pooled_counts(counts_of(sample, tested), exact_values, tested)
    report = verification.verify(exact_values, tested, counts, trials, demands)
    return _with_gaps_named(report) if is_file and trials is None else report


def _with_gaps_named(report: Report) -> Report:
    """A title can give the total in words that no reader knows, so a gap may be the file's fault."""
    gaps = [test.outcome for test in report.checks if not test.observed and test.tail <= report.level]
    if not gaps:
        return report
    advice = "If it lists only some outcomes, pass the total as trials=n."
    return replace(report, note=f"{named(gaps)} never counted in the file. {advice}")


class _Unsolved(Exception):
    """The simulator must be run instead."""


def _why_run(error: Exception) -> str:
    """The solver's reason without its advice, which is for a caller of `solve`."""
    cause = error.args[0] if isinstance(error, _Unsolved) else error
    if isinstance(cause, TooLarge):
        return "it is too large to solve in a short try. exact=True tries for as long as it takes."
    sentences = re.split(r"(?<=\.) ", str(cause))
    kept = [sentences[0], *(text for text in sentences[1:] if not re.search(r"\bsimulate\b", text))]
    return f"it could not be solved: {' '.join(kept)}"


def _tried(simulator: Problem) -> Distribution:
    try:
        return _solved(simulator, Job(SHORT_MEMORY, max_work=SHORT_WORK))
    except Exception as error:
        if _is_a_bug(error):
            raise
        raise _Unsolved(error) from None


def _solved(simulator: Problem, job: Job) -> Distribution:
    from cardprob.outside.seeding import seeded  # loads numpy.random

    trials = [part for part in simulator.parts() if isinstance(part, Trial)]
    roots = {f"{name} {i}": root for i, trial in enumerate(trials) for name, root in trial.roots().items()}
    with job, Playing(REAL), seeded(roots, SEED) if trials else nullcontext(lambda: False) as has_drawn:
        with memory_refused(simulator), fewer_collections():
            found = run(simulator, "auto", job)
        if has_drawn():  # the solver has taken one of a library's draws for the only one
            raise unseen("a library that draws random numbers of its own")
    return found


def _is_a_bug(error: Exception) -> bool:
    """A sample could miss the simulator's own error. But a library may only have balked at a stand-in."""
    if isinstance(error, CardprobError):
        return isinstance(error, LookupError)  # such as an empty pile
    *_, (frame, _) = walk_tb(error.__traceback__)
    return not is_library(frame.f_globals.get("__name__", ""))


def _test_by_running(
    exact_values: Distribution, simulator: Problem, plays: int | None, demands: Demands, reason: str
) -> Report:
    task = SIMULATING if plays else VERIFYING
    plays = plays or _plays_needed(exact_values, demands, reason)
    with Job() as job:
        sample = batches.simulate(simulator, plays, SEED, job, task)
    note = f"The simulator was run with seed {SEED}, since {reason}"
    return replace(_test_sample(exact_values, sample, None, demands), note=note)


def _plays_needed(exact_values: Distribution, demands: Demands, reason: str) -> int:
    needed = _test_sample(exact_values, {}, None, demands).trials_needed
    if needed > MOST_PLAYS:
        raise TooLarge(
            f"The simulator would have to be run {shown_trials(needed)} times, and the limit is "
            f"{MOST_PLAYS:,}. Allow larger errors, or pass trials=n to run it that often anyway. "
            f"It must be run, since {reason}"
        )
    return needed


def _slack(expected: Expected) -> Fraction:
    if isinstance(expected, Mapping) and not isinstance(expected, Distribution):
        return ROUNDING if holds_float(expected.values()) else Fraction(0)
    return Fraction(0)


def _distribution(expected: Expected, parameters: dict[str, Any]) -> Distribution:
    if isinstance(expected, Real):
        raise BadType("Give the chance of each outcome, such as {True: p, False: 1 - p}, and not one number.")
    if not isinstance(expected, Mapping):
        stated = built_ins.stated(expected, parameters, verify)
        return solve(expected, **parameters) if isinstance(expected, str) else solve(stated)
    if parameters:
        built_ins.refuse_options_of_solve(parameters, verify)
        key = next(iter(parameters))
        raise Unknown(f"Unknown keyword {key!r} for verify. {nearest(key, defaults(verify))}")
    if isinstance(expected, Distribution):
        return expected
    chances = {outcome: approximate("A probability", p) for outcome, p in expected.items()}
    total = float(sum(chances.values()))
    if abs(total - 1) > 1e-12:
        raise BadValue(f"The expected probabilities sum to {total:g}, not 1. The sample comes second.")
    return Distribution(chances, expected)
