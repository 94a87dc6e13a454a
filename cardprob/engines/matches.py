"""Matches, by the rook polynomial of the board of positions and the cards that match them."""

from collections import Counter, defaultdict
from itertools import accumulate
from math import comb, perm, prod

from cardprob.problems.matches import Matches
from cardprob.results.details import Source
from cardprob.results.result import Result
from cardprob.support.deadline import check_time
from cardprob.support.job import Job

from .endings import check_total
from .forecast import Forecast, Prospect

NAME = "rooks"
Rectangle = tuple[int, int]  # a kind of position and a kind of card that it calls, each by number
Pairings = dict[tuple[tuple[int, int], ...], Counter[int]]  # r(k) so far, by what is left of the open kinds


def solve_matches(matches: Matches, job: Job) -> Result:
    orders = _count_matches(matches, job)
    check_total(orders, perm(len(matches.deck), len(matches.calls)), NAME)
    return Result(dict(enumerate(orders)), (), {}, Source(repr(matches), NAME))


def _count_matches(matches: Matches, job: Job) -> list[int]:
    """The orders with each number of matches: the coefficients of the sum of r(k) (N - k)! (x - 1)^k."""
    cards, calls = len(matches.deck), len(matches.calls)
    job.afford(calls**2 * cards.bit_length(), "Holding the answer's digits")
    rooks = _rooks(*_board(matches), job)
    orders = []
    for k in reversed(range(max(rooks) + 1)):
        job.check_time()
        orders.append(rooks[k] * perm(cards - k, calls - k) * (-1) ** k)
    for done in range(len(orders)):  # Horner's rule, which turns powers of (1 - x) into powers of -x
        job.report("Counting", done, len(orders))
        orders[: len(orders) - done] = accumulate(orders[: len(orders) - done])
    return [abs(n) for n in reversed(orders)]


def _board(matches: Matches) -> tuple[list[Rectangle], list[int]]:
    """The blocks of the board, and the size of each kind. Equal calls merge, as do cards called alike."""
    calls = Counter(matches.calls)
    kinds: Counter[tuple[int, ...]] = Counter()
    for label, count in matches.deck.counts.items():
        check_time()
        kinds[tuple(i for i, call in enumerate(calls) if label in call)] += count
    blocks = [(call, kind) for kind, called in enumerate(kinds, len(calls)) for call in called]
    sizes = [*calls.values(), *kinds.values()]
    return min(blocks, sorted(blocks), key=lambda order: _widest(order, sizes)), sizes


def _widest(blocks: list[Rectangle], sizes: list[int]) -> int:
    """How many states it could take to remember the kinds that are begun and not finished."""
    last, begun, widest = _last_blocks(blocks), set[int](), 1
    for i, block in enumerate(blocks):
        check_time()
        begun = {kind for kind in begun.union(block) if last[kind] > i}
        widest = max(widest, prod(sizes[kind] + 1 for kind in begun))
    return widest


def _last_blocks(blocks: list[Rectangle]) -> dict[int, int]:
    return {kind: i for i, block in enumerate(blocks) for kind in block}


def _rooks(blocks: list[Rectangle], sizes: list[int], job: Job) -> Counter[int]:
    """r(k), the ways to pair k positions with different cards that match them, a block at a time."""
    last, forecast = _last_blocks(blocks), Forecast(job)
    layer: Pairings = {(): Counter({0: 1})}
    for i, (call, kind) in enumerate(blocks):
        job.report("Pairing", i, len(blocks))
        forecast.add_layer(150 * sum(map(len, layer.values())), ([Prospect()] * (len(blocks) - i)).copy)
        following: Pairings = defaultdict(Counter)
        for state, ways in layer.items():
            left = {call: sizes[call], kind: sizes[kind]} | dict(state)
            job.afford(150 * len(ways) * min(left[call], left[kind]), "Pairing the calls")
            for n in range(min(left[call], left[kind]) + 1):
                job.check_time()
                after = left | {call: left[call] - n, kind: left[kind] - n}
                target = following[tuple(sorted(item for item in after.items() if last[item[0]] > i))]
                pairings = comb(left[call], n) * perm(left[kind], n)
                for k, count in ways.items():
                    target[k + n] += count * pairings
        layer = following
    return layer[()]
