"""Sums of independent values. Listed laws multiply as polynomials, and endless ones join as chains."""

from collections import Counter
from fractions import Fraction
from math import comb, gcd, inf, lcm
from typing import Any

from cardprob.maths.rationals import simplest
from cardprob.maths.tallied import TalliedChain, TalliedMove, Total
from cardprob.support.errors import BadType, TooLarge
from cardprob.support.exactness import Exact, exact_numbers

from .arrival import Arrival
from .law import Law, Listed, in_lowest_terms
from .tuples import InTuple
from .unbounded import Unbounded, law_of
from .unlisted import Unlisted

MOST_BITS = 4 * 10**9  # of all a sum's weights together
MOST_VALUES = 2 * 10**6
MOST_STATES = 10**5

Weights = dict[Exact, int]


def is_endless(law: Law) -> bool:
    return isinstance(law, Unbounded) or (isinstance(law, Unlisted) and law.longest == inf)


def numbers_of(law: Law) -> Weights:
    """The weights, by exact number."""
    try:
        numbers = exact_numbers("An outcome", law.weights)
    except BadType as error:
        raise BadType(f"{error} Use map or given first.") from None
    return dict(zip(numbers, in_lowest_terms(law.weights).values(), strict=True))


def scaled(law: Law, factor: Exact) -> Law:
    if not factor:
        return Listed({0: 1})
    if not is_endless(law):
        return Listed({simplest(factor * value): weight for value, weight in numbers_of(law).items()})
    total = as_total(law)
    moves = ([(target, p, simplest(factor * gain)) for target, p, gain in each] for each in total.chain.moves)
    return law_of(Total(TalliedChain(moves), total.end, simplest(factor * total.shift)))


def summed(terms: list[tuple[Law, int]]) -> Law:
    """The sum of so many independent values of each law."""
    terms = [(law, n) for law, n in terms if n]
    if any(is_endless(law) for law, _ in terms):
        return _in_series([(as_total(law), n) for law, n in terms])
    return Listed(_convolved([(numbers_of(law), n) for law, n in terms]))


def _convolved(terms: list[tuple[Weights, int]]) -> Weights:
    gaps = [max(weights) - min(weights) for weights, _ in terms]
    steps = [value - least for weights, _ in terms for least in [min(weights)] for value in weights]
    unit = simplest(Fraction(gcd(*(n.numerator for n in steps)) or 1, lcm(*(n.denominator for n in steps))))
    places = 1 + sum(n * gap // unit for gap, (_, n) in zip(gaps, terms, strict=True))
    scattered = 1
    for weights, n in terms:  # the most sums that there can be, however far apart the values lie
        scattered *= (
            comb(n + len(weights) - 1, min(n, len(weights) - 1)) if min(n, len(weights)) < 50 else places
        )
    values = min(places, scattered)
    if values > MOST_VALUES or values * sum(n * sum(w.values()).bit_length() for w, n in terms) > MOST_BITS:
        raise TooLarge(
            f"The sum would have about {values:,} values with very long fractions. Its mean and its variance "
            "are the sums of its parts' own. For its distribution, use map to round the outcomes first."
        )
    return _by_polynomials(terms, unit) if places <= 20 * scattered else _one_by_one(terms)


def _by_polynomials(terms: list[tuple[Weights, int]], unit: Exact) -> Weights:
    from flint import fmpz_poly

    least: Exact = 0
    product = fmpz_poly([1])
    for weights, n in terms:
        low = min(weights)
        coefficients = [0] * ((max(weights) - low) // unit + 1)
        for value, weight in weights.items():
            coefficients[(value - low) // unit] = weight
        least, product = least + n * low, product * fmpz_poly(coefficients) ** n
    return {simplest(least + i * unit): int(weight) for i, weight in enumerate(product.coeffs()) if weight}


def _one_by_one(terms: list[tuple[Weights, int]]) -> Weights:
    total: Weights = {0: 1}
    for weights in (weights for weights, n in terms for _ in range(n)):
        sums: Counter[Exact] = Counter()
        for value, weight in weights.items():
            sums.update({simplest(so_far + value): ways * weight for so_far, ways in total.items()})
        total = sums
    return total


def as_total(law: Any) -> Total:
    """Any law of numbers, as what a chain adds up on its way to one end."""
    if isinstance(law, Total):
        return law
    if isinstance(law, InTuple):
        law.moment(1)  # for its error
    if isinstance(law, Arrival) and law.limit is None:
        cards = law.chain.cards
        counting = ([(target, Fraction(n, cards), 1) for target, n in each] for each in law.chain.moves)
        return Total(TalliedChain(counting), law.end)
    if isinstance(law, Unbounded) or (isinstance(law, Unlisted) and is_endless(law)):
        parts = law.ingredients if isinstance(law, Unbounded) else law.components
        return _side_by_side([(weight, as_total(part)) for weight, part in parts])
    weights = numbers_of(Unlisted([(1, law)]) if isinstance(law, Arrival) else law)
    whole = sum(weights.values())
    return Total(TalliedChain([[(1, Fraction(w, whole), value) for value, w in weights.items()], []]), 1)


def _placed(total: Total, first: int, then: int) -> list[list[TalliedMove]]:
    """The total's states, numbered from `first`, with its end leading on to `then`.

    Each chance is taken given that the end comes, so that no other end is left.
    """
    live, reaching = total.chain.leading_to([total.end]), total.reaching
    number = {state: first + i for i, state in enumerate(live)}
    return [
        [(number[target], p * reaching[target] / reaching[state], gain) for target, p, gain in moves]
        or [(then, Fraction(1), total.shift)]
        for state, moves in live.items()
    ]


def _side_by_side(parts: list[tuple[Any, Total]]) -> Total:
    if len(parts) == 1:
        return parts[0][1]
    whole, moves = sum(weight for weight, _ in parts), list[list[TalliedMove]]([[], []])
    for weight, total in parts:
        moves[0].append((len(moves), Fraction(weight) / whole, 0))
        moves += _placed(total, len(moves), 1)
    return Total(TalliedChain(moves), 1)


def _in_series(terms: list[tuple[Total, int]]) -> Law:
    if sum(n * len(total.chain.moves) for total, n in terms) > MOST_STATES:
        raise TooLarge("That is too many endless values to add. Their mean and their variance simply add up.")
    moves: list[list[TalliedMove]] = []
    for total, n in terms:
        own = _placed(total, 0, len(total.chain.leading_to([total.end])))
        for _ in range(n):
            first = len(moves)
            moves += [[(first + target, p, gain) for target, p, gain in each] for each in own]
    return law_of(Total(TalliedChain([*moves, []]), len(moves)))
