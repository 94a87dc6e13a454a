"""Random values of any law, from whole random numbers. The set-up is done once, and each draw is short."""

from bisect import bisect_right
from collections.abc import Callable, Iterable
from fractions import Fraction
from itertools import accumulate
from typing import Any

from cardprob.cards.chance import LONGEST_PLAY
from cardprob.maths.rationals import ratio, simplest
from cardprob.maths.tallied import Total
from cardprob.support.errors import TooLarge

from .arithmetic import as_total
from .arrival import Arrival
from .law import Law, in_lowest_terms, whole_weights
from .summaries import quantile
from .tuples import InTuple
from .unbounded import Unbounded
from .unlisted import LONGEST_LISTED, Unlisted

Roller = Callable[[Any], Any]  # from a generator of random numbers to a value


def roller_of(law: Law | Arrival | Total | InTuple) -> Roller:
    if isinstance(law, Unbounded):
        return _mixed(law.ingredients)
    if isinstance(law, Unlisted) and law.longest > LONGEST_LISTED:
        return _mixed(law.components)
    if isinstance(law, Law):
        return _weighted((weight, outcome) for outcome, weight in law.weights.items())
    if isinstance(law, InTuple):
        count = _walking(law.total)
        return lambda generator: law.holding(count(generator))
    if isinstance(law, Arrival) and law.limit is not None:  # a walk might seldom end in time
        whole = Unlisted([(1, law)])
        return lambda generator: quantile(whole, ratio(generator.randrange(law.ways) + 1, law.ways))
    return _walking(as_total(law))


def _weighted(parts: Iterable[tuple[int | Fraction, Any]]) -> Roller:
    shares, options = zip(*parts, strict=True)
    bounds = list(accumulate(in_lowest_terms(whole_weights(dict(enumerate(shares)))).values()))
    return lambda generator: options[bisect_right(bounds, generator.randrange(bounds[-1]))]


def _mixed(parts: Iterable[tuple[Any, Any]]) -> Roller:
    pick = _weighted((weight, roller_of(part)) for weight, part in parts)
    return lambda generator: pick(generator)(generator)


def _walking(total: Total) -> Roller:
    """Plays the chain, with each chance taken given that it comes to this end."""
    steps = {
        state: _weighted((p * total.reaching[target], (target, gain)) for target, p, gain in moves)
        for state, moves in total.chain.leading_to([total.end]).items()
        if moves
    }

    def walk(generator: Any) -> int | Fraction:
        state, value = 0, total.shift
        for _ in range(LONGEST_PLAY):
            if state == total.end:
                return simplest(value)
            state, gain = steps[state](generator)
            value += gain
        raise TooLarge(
            f"To draw a value is to play it out, and this was still going after {LONGEST_PLAY:,} moves."
        )

    return walk
