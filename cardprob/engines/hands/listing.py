"""Counting deals by listing every different one."""

from collections import defaultdict
from collections.abc import Callable, Iterator
from functools import lru_cache
from itertools import product
from typing import Any

from cardprob.cards.counts import Label
from cardprob.cards.deck import Order
from cardprob.maths.multisets import multisets
from cardprob.problems.folds import Hands, Scoring
from cardprob.problems.problem import Outcome
from cardprob.support.errors import TooLarge
from cardprob.support.job import Job

DEAL_BYTES = 100  # listing keeps no deals, but is charged as if it did, so that one budget bounds its time

Stock = tuple[tuple[Label, int], ...]  # the cards still to deal: each label and its count
Sizes = tuple[int, ...]
Reweigh = Callable[[Hands], Any] | None  # a factor on the ways of some hands, for closed forms
BySize = list[list[tuple[Order, int]]]


def listed(scoring: Scoring, stock: Stock, job: Job, reweigh: Reweigh) -> dict[Outcome, Any]:
    expected = afford_deals(stock, scoring.sizes, job)
    found: dict[Outcome, Any] = defaultdict(int)
    for done, (hands, ways) in enumerate(deals(stock, scoring.sizes, reweigh)):
        if done % 4096 == 0:
            job.report("Dealing", done, expected)
            job.afford(0, "Holding the outcomes")
        found[scoring.judge(hands)] += ways
    return found


def afford_deals(stock: Stock, sizes: Sizes, job: Job, deal_bytes: int = DEAL_BYTES) -> int:
    """About how many different deals there are, taking each hand from an evenly thinned stock."""
    counts, expected = [count for _, count in stock], 1
    afford_hands(stock, sizes, job)
    for size in sizes:
        expected *= multisets(counts, size)[size]
        for _ in range(size):
            counts[counts.index(max(counts))] -= 1
    if expected * deal_bytes > job.max_memory:
        most = job.max_memory // deal_bytes
        raise TooLarge(
            f"There are an estimated {expected:,} different deals to list, and max_memory allows {most:,}."
        )
    return expected


def afford_hands(stock: Stock, sizes: Sizes, job: Job) -> None:
    """A hand is built up from those of every smaller size, and each is a tuple."""
    longest = min(max(sizes), sum(count for _, count in stock))
    job.afford(8 * longest**2, f"Listing hands of {longest:,} cards")


def deals(stock: Stock, sizes: Sizes, reweigh: Reweigh) -> Iterator[tuple[Hands, Any]]:
    """Each different deal of these hands, and its ways."""
    halves_recur = len(sizes) > 1 and len(stock) > 4
    found = _deals(stock, sizes, (), 1, lru_cache(4096)(hands_by_size) if halves_recur else hands_by_size)
    return ((hands, ways * reweigh(hands)) for hands, ways in found) if reweigh else found


def _deals(
    stock: Stock, sizes: Sizes, dealt: Hands, ways: int, halves: Callable[[Stock, int], BySize]
) -> Iterator[tuple[Hands, int]]:
    """A hand is joined from one of each half of the stock, so that only the halves' hands are held."""
    half = len(stock) // 2
    for lows, highs in zip(
        halves(stock[:half], sizes[0]), reversed(halves(stock[half:], sizes[0])), strict=True
    ):
        for (low, low_ways), (high, high_ways) in product(lows, highs):
            hands, n = (*dealt, low + high), ways * low_ways * high_ways
            if len(sizes) == 1:
                yield hands, n
            else:
                left = tuple([(label, count - hands[-1].count(label)) for label, count in stock])
                yield from _deals(left, sizes[1:], hands, n, halves)


def hands_by_size(stock: Stock, most: int) -> BySize:
    """The different hands of each size up to `most`, with their ways."""
    by_size: BySize = [[((), 1)], *([] for _ in range(most))]
    for label, count in stock:
        takes, ways = [], 1
        for n in range(1, min(count, most) + 1):
            ways = ways * (count - n + 1) // n
            takes.append(((label,) * n, ways))
        for size in reversed([size for size in range(most) if by_size[size]]):
            for longer, (cards, ways) in zip(by_size[size + 1 :], takes, strict=False):
                longer += [(hand + cards, w * ways) for hand, w in by_size[size]]
    return by_size
