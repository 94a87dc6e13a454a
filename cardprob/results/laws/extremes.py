"""The greatest or the least of independent values. Endless ones run side by side, as one chain."""

from collections import Counter
from collections.abc import Iterable, Iterator
from fractions import Fraction
from itertools import accumulate, count, pairwise
from typing import Any

from cardprob.maths.rationals import raised, simplest
from cardprob.maths.search import crawl
from cardprob.maths.tallied import TalliedChain, TalliedMove, Total, least_totals
from cardprob.problems.problem import Outcome
from cardprob.support.errors import BadType, TooLarge
from cardprob.support.exactness import Exact

from .arithmetic import as_total, is_endless
from .law import Law, Listed, in_lowest_terms
from .unbounded import law_of

LONGEST_FRACTION, MOST_BITS = 10**7, 10**9  # in bits: of one chance, and of them all
MOST_MOVES = 20_000
TOO_MANY = (
    "That is too many endless values to compare. The greatest of n is x or less with the chance "
    "cdf(x) ** n, and the least is over x with the chance (1 - cdf(x)) ** n."
)

Runner = tuple[Exact, int]  # how far one total is ahead of the last, and its state
Pack = frozenset[tuple[Runner, int]]  # the totals that still matter, with how many are alike
ENDED: Pack = frozenset()


def extreme(law: Law, n: int, is_greatest: bool) -> Law:
    if is_endless(law):
        return law if n == 1 else law_of(_of_totals(_as_numbers(law), n, is_greatest))
    weights = in_lowest_terms(law.weights)
    ordered = _ascending(weights)[:: 1 if is_greatest else -1]
    if len(ordered) == 1:
        return law
    bits = n * (sum(weights.values()) - 1).bit_length()
    if bits > LONGEST_FRACTION or bits * len(weights) > MOST_BITS:
        raise TooLarge(
            f"The fractions of these {len(weights):,} outcomes would be too long at such an n. "
            "Take a smaller n, or use map to merge some outcomes first."
        )
    ways = [raised(so_far, n) for so_far in accumulate(map(weights.__getitem__, ordered))]
    return Listed({o: b - a for o, (a, b) in zip(ordered, pairwise([0, *ways]), strict=True)}, law.declared)


def _ascending(outcomes: Iterable[Any]) -> list[Outcome]:
    advice = "Use map or given first, to get outcomes that `<` puts in one order."
    try:
        ordered = sorted(outcomes)
        tied = next(((a, b) for a, b in pairwise(ordered) if not a < b), None)  # as two sets may be
    except TypeError as error:
        raise BadType(f"The outcomes cannot be ordered: {error}. {advice}") from None
    if tied:
        raise BadType(
            f"The outcomes cannot be ordered: neither {tied[0]!r} nor {tied[1]!r} is less. {advice}"
        )
    return ordered


def _as_numbers(law: Law) -> Total:
    try:
        total = as_total(law)
    except BadType as error:
        raise BadType(f"With no last value, only numbers have a greatest or a least. {error}") from None
    if not total.has_a_first_value:
        raise TooLarge(
            "These values run off both upwards and downwards, so the chances of their greatest or least "
            "need not be fractions."
        )
    return total


def _of_totals(total: Total, n: int, is_greatest: bool) -> Total:
    """The total that is behind always moves next, so that no lead is ever more than one move's gain."""
    sign, (rises, shift) = total.direction, _rising(total)
    moves: dict[Pack, list[tuple[Fraction, Pack, Exact]]] = {}
    spent = count()

    def following(pack: Pack) -> Iterator[Pack]:
        moves[pack] = []
        for chance, runners in _moved(pack, rises):
            if next(spent) == MOST_MOVES:
                raise TooLarge(TOO_MANY)
            moves[pack].append((chance, *_regrouped(runners, total.end, is_greatest == (sign > 0))))
            yield moves[pack][-1][1]

    start: Pack = frozenset({((0, 0), n)})
    number = {pack: i for i, pack in enumerate(crawl([start], following))}
    numbered = ([(number[to], p, simplest(sign * gain)) for p, to, gain in moves[pack]] for pack in number)
    return Total(TalliedChain(numbered), number[ENDED], shift)


def _rising(total: Total) -> tuple[dict[int, list[TalliedMove]], Exact]:
    """Its moves given that the end comes, so measured that none goes back, and where that measure starts."""
    live, reaching, sign = total.chain.leading_to([total.end]), total.reaching, total.direction
    floors = least_totals(live, sign) or {}
    rises = {
        s: [(t, p * reaching[t] / reaching[s], sign * gain + floors[s] - floors[t]) for t, p, gain in moves]
        for s, moves in live.items()
    }
    return rises, simplest(total.shift + sign * floors[total.end])


def _moved(pack: Pack, rises: dict[int, list[TalliedMove]]) -> list[tuple[Fraction, Counter[Runner]]]:
    """What may follow a move of the hindmost total that has not ended."""
    if pack == ENDED:
        return []
    lead, state = last = min(runner for runner, _ in pack if rises[runner[1]])
    others = Counter(dict(pack)) - Counter([last])
    return [(p, others + Counter([(lead + rise, target)])) for target, p, rise in rises[state]]


def _regrouped(runners: Counter[Runner], end: int, is_farthest: bool) -> tuple[Pack, Exact]:
    """Without those that can no longer be the answer, and measured from the hindmost, whose lead is given."""
    going = {runner: n for runner, n in runners.items() if runner[1] != end}
    if ended := [lead for lead, state in runners if state == end]:
        best = max(ended) if is_farthest else min(ended)
        going = going if is_farthest else {runner: n for runner, n in going.items() if runner[0] < best}
        if not going:
            return ENDED, best
        if not is_farthest or best > max(going)[0]:
            going[best, end] = 1
    behind = min(going)[0]
    return frozenset(((lead - behind, state), n) for (lead, state), n in going.items()), behind
