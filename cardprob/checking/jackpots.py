"""The outcomes that carry so much of the mean that a sample must show their loss, however rare they are."""

from collections.abc import Iterable
from contextlib import suppress
from fractions import Fraction
from math import ceil, log2
from numbers import Number

from cardprob.problems.problem import Outcome
from cardprob.results.distribution import Distribution
from cardprob.results.laws.law import Listed
from cardprob.results.laws.tuples import InTuple
from cardprob.results.laws.unbounded import Unbounded
from cardprob.support.errors import CardprobError
from cardprob.support.exactness import Exact, approximate

from .pooling import POOLED

CARRIED = Fraction(1, 100)  # of the mean absolute outcome
POWER = 8  # of the moment that bounds a pooled tail's values. It must be even.


def numbers_among(outcomes: Iterable[Outcome]) -> dict[Outcome, Exact]:
    numbers = {}
    for outcome in outcomes:
        if isinstance(outcome, Number):
            with suppress(CardprobError):  # such as inf
                numbers[outcome] = approximate("An outcome", outcome)
    return numbers


def losses_to_show(whole: Distribution, tested: Distribution) -> dict[Outcome, Fraction]:
    """The chance that each would lose: all of its own, or for a pooled tail that of any jackpot in it."""
    carried = {outcome: abs(tested[outcome] * number) for outcome, number in numbers_among(tested).items()}
    in_tail: Exact = abs(_tail_moment(whole.law, tested, 1)) if isinstance(whole.law, Unbounded) else 0
    least = CARRIED * (sum(carried.values()) + in_tail)
    losses = {outcome: tested[outcome] for outcome, amount in carried.items() if amount > least}
    if isinstance(whole.law, Unbounded) and in_tail > least:
        # A jackpot has p * v > least and p * v**POWER <= the moment, which bounds v, and so p.
        top, bottom = (_tail_moment(whole.law, tested, POWER) / least).as_integer_ratio()
        largest = Fraction(2) ** ceil((log2(top) - log2(bottom)) / (POWER - 1))
        if least / largest < tested[POOLED]:
            losses[POOLED] = least / largest
    return losses


def _tail_moment(whole: Unbounded, tested: Distribution, power: int) -> Fraction:
    def listed(law: Distribution | Listed) -> Fraction:
        return sum((law[o] * number**power for o, number in numbers_among(law).items()), Fraction(0))

    parts = (
        share * (listed(p) if isinstance(p, Listed) else p.moment(power))
        for share, p in whole.ingredients
        if not isinstance(p, InTuple)
    )
    return sum(parts) - listed(tested)
