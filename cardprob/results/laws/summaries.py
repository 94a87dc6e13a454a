"""Quantiles, expectations and distances, for laws with a last value and for those without."""

from bisect import bisect_left
from collections.abc import Callable
from contextlib import suppress
from fractions import Fraction
from itertools import accumulate, count
from typing import Any

from cardprob.maths.rationals import ratio
from cardprob.support.errors import BadType, BadValue, TooLarge
from cardprob.support.exactness import Exact, exact_numbers

from .arithmetic import as_total, is_endless, numbers_of
from .law import Law
from .polynomials import factors_of
from .unbounded import Unbounded
from .unlisted import Unlisted


def up_to(law: Law, most: Exact) -> Fraction:
    if isinstance(law, Unlisted):
        return law.up_to(most // 1)
    if isinstance(law, Unbounded):
        parts = (
            (share, up_to(p, most) if isinstance(p, Law) else p.up_to(most)) for share, p in law.ingredients
        )
        return sum((share * chance for share, chance in parts), Fraction(0))
    weights = numbers_of(law)
    return ratio(sum(weight for value, weight in weights.items() if value <= most), sum(weights.values()))


def quantile(law: Law, share: Exact) -> Any:
    if isinstance(law, Unlisted):
        return _length_at(law, share)
    if isinstance(law, Unbounded):
        return _total_at(law, share)
    ordered = sorted(zip(numbers_of(law).items(), law, strict=True), key=lambda pair: pair[0])
    sums = list(accumulate(weight for (_, weight), _ in ordered))
    return ordered[bisect_left(sums, share * sums[-1])][1]


def _length_at(law: Unlisted, share: Exact) -> int:
    def is_enough(n: int) -> bool:
        return (chance := law.up_to(n)) >= share and chance > 0

    if share == 1 and is_endless(law):
        raise _no_such("greatest")
    beyond = next(2**power for power in count() if is_enough(2**power))
    return bisect_left(range(beyond), True, key=is_enough)


def _total_at(law: Unbounded, share: Exact) -> Any:
    total, passed = as_total(law), Fraction(0)
    if share == (1 if total.direction > 0 else 0):
        raise _no_such("greatest" if share else "least")
    for term in total.terms():
        value, passed = term[0], passed + term[1]
        if passed >= share if total.direction > 0 else 1 - passed < share:
            break
    return value


def _no_such(which: str) -> BadValue:
    return BadValue(f"This distribution has no {which} value, so it has no such quantile.")


def expectation(law: Law, f: Callable[[Any], Any]) -> Fraction:
    if not is_endless(law):
        numbers = exact_numbers("What f gives", map(f, law))
        total = sum(number * weight for number, weight in zip(numbers, law.weights.values(), strict=True))
        return ratio(total.numerator, total.denominator * sum(law.weights.values()))
    moments = as_total(law)
    return sum((factor * moments.moment(power) for power, factor in enumerate(factors_of(f))), Fraction(0))


def are_equal(first: Law, second: Any) -> bool:
    if first == second:
        return True
    if not (isinstance(second, Law) and is_endless(first) and is_endless(second)):
        return False
    from .generating import are_alike  # loads sympy

    with suppress(BadType):  # some outcome is no number
        return are_alike(first, second)
    return False


def distance(first: Law, second: Law) -> Fraction:
    """One minus the chance that they share, which needs the outcomes of only one of them."""
    listed, other = sorted([first, second], key=is_endless)
    if not is_endless(listed):
        return 1 - sum(
            (min(p, other[outcome]) for outcome, p in listed.items() if outcome in other), Fraction(0)
        )
    if are_equal(first, second):
        return Fraction(0)
    raise TooLarge("Neither distribution has a last value, so their distance need not be a fraction.")
