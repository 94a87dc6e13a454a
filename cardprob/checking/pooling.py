"""Testing a sample against a distribution with no last value: its far values are pooled into one outcome."""

import re
from collections import Counter
from collections.abc import Mapping
from fractions import Fraction

from cardprob.problems.problem import Outcome
from cardprob.results.distribution import Distribution
from cardprob.results.laws.arithmetic import as_total, is_endless
from cardprob.results.laws.unbounded import Unbounded, law_of
from cardprob.results.laws.unlisted import Unlisted

POOLED = "any later value"
MOST_TESTED = 1000  # values, each by itself
THIN_TAIL = Fraction(1, 1000)


def with_a_tail(expected: Distribution) -> Distribution:
    """An endless length as a total, whose first values can be listed."""
    if isinstance(expected.law, Unlisted) and is_endless(expected.law):
        return Distribution(law_of(as_total(expected.law)))
    return expected


def with_tail_pooled(expected: Distribution) -> Distribution:
    if not isinstance(expected.law, Unbounded):
        return expected
    head = expected.law.head(MOST_TESTED, leaving=THIN_TAIL)
    return Distribution({**head, POOLED: 1 - sum(head.values())}, [*expected.declared, *head, POOLED])


def last_tested(law: Unbounded, pooled: Distribution) -> int | Fraction | float:
    numbers = [count for count in map(law.count_in, pooled) if isinstance(count, int | Fraction | float)]
    return max(numbers) if law.direction > 0 else min(numbers)


def pooled_counts(
    counts: Mapping[Outcome, int], expected: Distribution, pooled: Distribution
) -> dict[Outcome, int]:
    """A number that falls between those tested is not pooled, so that it is called impossible."""
    if not isinstance(expected.law, Unbounded):
        return dict(counts)
    direction = expected.law.direction
    last = direction * last_tested(expected.law, pooled)
    merged: Counter[Outcome] = Counter()
    for name, count in counts.items():
        outcome = _as_number(name)
        number = expected.law.count_in(outcome)
        is_late = isinstance(number, int | Fraction | float) and direction * number > last
        merged[POOLED if is_late else outcome] += count
    return dict(merged)


def _as_number(name: Outcome) -> Outcome:
    """A file's name for a late value has matched no outcome, and so is still text."""
    is_number = isinstance(name, str) and re.fullmatch(r"-?\d{1,30}(\.\d{1,30}|/[1-9]\d{0,30})?", name)
    return Fraction(name) if is_number else name
