"""Tests of numeric outcomes as a whole: their mean, and their cumulative distribution.

A normal test of a mean raises false alarms on skewed payouts, so both rest on bounds that always hold.
"""

from collections import Counter
from collections.abc import Mapping
from fractions import Fraction
from math import ceil, exp, log, log1p, sqrt

import numpy as np

from cardprob.display.numbers import grouped, printed
from cardprob.maths.arrays import Array
from cardprob.problems.problem import Outcome
from cardprob.support.exactness import Exact

from . import power
from .report import SummaryTest

TILTS = (1e-12, 1e12)  # the range searched. Any tilt gives a true bound.


class NumericOutcomes:
    """The outcomes' values, scaled into [-1, 1] around the commonest so that floats can hold any payout."""

    def __init__(
        self, chances: Mapping[Outcome, Fraction], values: Mapping[Outcome, Exact], cap: str
    ) -> None:
        self.chances, self.values, self.cap = chances, values, cap
        self.centre = values[max(chances, key=chances.__getitem__)]
        self.span: Exact = max(max(values.values()) - self.centre, self.centre - min(values.values())) or 1
        self.scaled: Array = np.array([(values[o] - self.centre) / self.span for o in chances], float)
        self.logs = np.array([_log(p) for p in chances.values()])
        self.p: Array = np.array(list(chances.values()), float)
        self.mean = float(self.p @ self.scaled)

    def tests(self, counts: Mapping[Outcome, int], trials: int, alpha: float) -> tuple[SummaryTest, ...]:
        """Two tests with two sides each share `alpha`."""
        return self._mean_test(counts, trials, alpha / 4), self._cumulative_test(counts, trials, alpha / 4)

    def _mean_test(self, counts: Mapping[Outcome, int], trials: int, level: float) -> SummaryTest:
        shares = np.array([counts.get(outcome, 0) / trials for outcome in self.chances])
        seen = float((shares @ self.scaled).clip(self.scaled.min(), self.scaled.max()))
        beyond = self.scaled - seen if seen > self.mean else seen - self.scaled
        observed = Fraction(sum(self.values[o] * counts.get(o, 0) for o in self.chances), trials)
        expected = Fraction(self.mean) * self.span + self.centre
        if abs(expected) < self.span * Fraction(1, 10**9):  # where rounding would show
            expected = Fraction(sum(self.values[o] * p for o, p in self.chances.items()))
        found = f"The mean{self.cap} is {_shown(observed)}, against {_shown(expected)}"
        return SummaryTest("mean", found, exp(trials * self._chernoff(beyond)), level)

    def _chernoff(self, beyond: Array) -> float:
        """The log of the least E exp(tilt * beyond), which bounds each trial's share of the tail."""

        def is_falling(tilt: Array) -> Array:
            exponents = self.logs + tilt * beyond
            return beyond @ np.exp(exponents - exponents.max()) < 0

        powers = power.bisect(np.array(TILTS[0]), np.array(TILTS[1]), is_falling) * beyond
        # expm1 keeps the digits that matter when the sum is near 1 and the trials are many.
        terms = np.where(
            powers < 1, self.p * np.expm1(powers.clip(max=1)), np.exp(self.logs + powers) - self.p
        )
        return min(0.0, log1p(max(float(terms.sum()), 1e-9 - 1)))

    def _cumulative_test(self, counts: Mapping[Outcome, int], trials: int, level: float) -> SummaryTest:
        """By the Dvoretzky-Kiefer-Wolfowitz inequality, with Massart's constant."""
        excess: Counter[Exact] = Counter()
        for outcome, p in zip(self.chances, self.p.tolist(), strict=True):
            excess[self.values[outcome]] += counts.get(outcome, 0) / trials - p
        values = sorted(excess)
        gaps = np.cumsum([excess[value] for value in values])
        at = int(abs(gaps).argmax())
        found = f"The cumulative share strays most at {printed(values[at])}, by {gaps[at]:+.2g}"
        return SummaryTest("cumulative", found, exp(-2 * trials * gaps[at] ** 2), level)

    def trials_to_catch(self, error: Exact, alpha: float, outcome_level: float) -> int:
        """Trials that catch this error in the mean, whichever outcomes it comes from.

        A wrong simulator has a variance of its own. But an outcome's own test catches it if that outcome is
        much too common, and otherwise its variance has a bound, which only falls as the trials grow.
        """
        squares = (self.scaled - self.mean) ** 2
        fewest = self._trials(error, alpha / 4, float(self.p @ squares))
        unseen = power.detectable(list(self.chances.values()), min(fewest, 10**18), outcome_level)
        most = (self.p + [1 if excess is None else excess for excess in unseen]).clip(max=1)
        return self._trials(error, alpha / 4, float(most @ squares))

    def _trials(self, error: Exact, level: float, true_variance: float) -> int:
        """Solves error = a / sqrt(n) + b / n: Bernstein's threshold, and Cantelli's margin beyond it."""
        distances = abs(self.scaled - self.mean)
        a = sqrt(-2 * log(level) * (self.p @ distances**2)) + sqrt(true_variance * (1 / power.MISSED - 1))
        b = -log(level) * distances.max() / 3
        scaled = min(Fraction(error) / self.span, Fraction(2))
        return max(1, ceil((Fraction(a + sqrt(a * a + 4 * b * float(scaled))) / (2 * scaled)) ** 2))


def _log(p: Fraction) -> float:
    return log(p) if p > power.TINY else log(p.numerator) - log(p.denominator)


def _shown(number: Fraction) -> str:
    return printed(number) if number.denominator == 1 else grouped(number.numerator, number.denominator, 6)
