"""Binomial tails, and how many trials make a test of them likely to catch an error.

The bounds rest on Zubkov and Serov's inequality: a binomial's distribution function at k lies between
Phi(z(k)) and Phi(z(k + 1)), where z(k) is the signed root of 2 n KL(k / n, p). Exact power is saw-toothed
in n, but a number of trials that meets this bound stays enough as it grows.
"""

from collections.abc import Callable
from fractions import Fraction
from math import ceil, log, log1p
from statistics import NormalDist

import numpy as np

from cardprob.maths.arrays import Array

MISSED = 0.1  # the chance of missing an error that the trials are meant to catch
TINY = 1e-150  # chances are kept between these two, so that their logarithms are finite
NEARLY_ONE = 1 - 1e-15
SAFETY = 1e-8  # the share by which a computed tail may be wrong


def tail(count: int, trials: int, p: Fraction) -> float:
    """The smaller of the chances of at least and of at most this count."""
    from scipy.special import betainc, betaincc

    if p > Fraction(1, 2):  # floats are finer near 0 than near 1
        count, p = trials - count, 1 - p
    at_least = betainc(float(count), trials - count + 1.0, float(p)) if count else 1
    at_most = betaincc(count + 1.0, float(trials - count), float(p)) if count < trials else 1
    return float(min(at_least, at_most))


def false_alarms(chances: list[Fraction], trials: int, level: float) -> float:
    """The summed chances that each count has a tail of at most `level`. Each is under 2 * `level`."""
    from scipy.special import betainc, betaincc

    p, repeats = np.unique(np.array([min(p, 1 - p) for p in chances], float), return_counts=True)
    level *= 1 + SAFETY
    none, every = np.zeros(len(p), np.int64), np.full(len(p), trials)
    high = _largest_within(lambda k: betainc(k, trials - k + 1, p), every + 1, none, level)
    low = _largest_within(lambda k: betaincc(k + 1, trials - k, p), none - 1, every, level)
    return float(repeats @ (high + low)) * (1 + SAFETY)


def _largest_within(tail_at: Callable[[Array], Array], inside: Array, outside: Array, level: float) -> Array:
    """The largest tail of at most `level`, between a count that cannot come and one whose tail is 1."""
    largest = np.zeros(len(inside))
    while (is_open := abs(inside - outside) > 1).any():
        middle = np.where(is_open, (inside + outside) // 2, outside)
        tails = tail_at(middle)
        is_within = is_open & (tails <= level)
        inside, outside = np.where(is_within, middle, inside), np.where(is_within, outside, middle)
        largest = np.where(is_within, tails, largest)
    return largest


def trials_to_miss(p: Fraction, level: float) -> int:
    """The trials from which never seeing an outcome of chance p has a tail of at most `level`."""
    if p == 1:
        return 1
    if 1e-9 < p < 1 - 1e-9:
        return ceil(log(level) / log1p(-float(p))) + 1
    return ceil(Fraction(-log(level)) / p) + 1  # floats fail here, but (1 - p)**n <= exp(-n p)


def trials_to_catch(errors: list[tuple[Fraction, Fraction]], level: float) -> int:
    """Trials that catch each chance p being wrong by its error, in either direction that is possible."""
    # Each pair is a claimed chance p and a true one q, mirrored to lie nearer to 0 than to 1.
    pairs = [(p, p + sign * error) for p, error in errors for sign in (1, -1) if 0 <= p + sign * error <= 1]
    pairs = [(1 - p, 1 - q) if p + q > 1 else (p, q) for p, q in pairs]
    certain = [trials_to_miss(p, level) for p, q in pairs if q == 0]
    uncertain = [(p, q) for p, q in pairs if q != 0]
    p, q = np.array(uncertain, float).reshape(-1, 2).T.clip(TINY, NEARLY_ONE)

    def trials(threshold: Array) -> Array:
        """The trials at which an observed share of `threshold` rejects p."""
        return _z(level) ** 2 / (2 * _divergence(threshold, p) + TINY**2)

    threshold = bisect(p, q, lambda t: _catches(t, q, trials(t), np.sign(q - p)))
    return max([1, *certain, *map(ceil, trials(threshold).tolist())])


def detectable(chances: list[Fraction], trials: int, level: float) -> list[float | None]:
    """The error in each chance that so many trials catch, in the harder direction; None if there is none."""
    p = np.array([min(p, 1 - p) for p in chances], float).clip(TINY)
    top = np.full_like(p, NEARLY_ONE)
    threshold = bisect(top, p, lambda t: 2.0 * trials * _divergence(t, p) >= _z(level) ** 2)
    at_least_one, upwards = np.array(max(trials, 1), float), np.ones(1)
    q = bisect(top, threshold, lambda q: _catches(threshold, q, at_least_one, upwards))
    errors = (q - p).tolist()
    return [error if error + chance < 1 - 1e-9 else None for error, chance in zip(errors, p, strict=True)]


def _catches(threshold: Array, q: Array, trials: Array, direction: Array) -> Array:
    """Under the chance q, will the count usually pass the threshold? Two counts allow for rounding."""
    beyond = (threshold + 2 * direction / trials).clip(TINY, NEARLY_ONE)
    return (direction * (q - beyond) > 0) & (2 * trials * _divergence(beyond, q) >= _z(MISSED) ** 2)


def _z(level: float) -> float:
    """The standard normal deviate that is exceeded with this chance."""
    return -NormalDist().inv_cdf(level)


def _divergence(t: Array, p: Array) -> Array:
    """KL(t, p) between two coins. log1p keeps it accurate where t is near p."""
    near = abs(t - p) < p / 2
    ratio = np.where(near, np.log1p(np.where(near, (t - p) / p, 0)), np.log(t / p))
    return (t * ratio + (1 - t) * np.log1p((p - t) / (1 - p))).clip(0)


def bisect(good: Array, bad: Array, holds: Callable[[Array], Array]) -> Array:
    """The point nearest `bad` at which the condition holds. Geometric steps serve chances of any size."""
    for _ in range(64):
        middle = np.sqrt(good * bad)
        held = holds(middle)
        good, bad = np.where(held, middle, good), np.where(held, bad, middle)
    return good
