"""Counting deals a batch at a time, on every core, with one batch in memory for each."""

from collections import Counter
from collections.abc import Iterator
from contextlib import closing
from functools import partial
from itertools import islice
from math import comb, prod
from threading import Event
from typing import Any

import numpy as np

from cardprob.maths.arrays import Array
from cardprob.problems.batches.batched import counted, numbers_of
from cardprob.problems.deal import Deal
from cardprob.problems.problem import REJECTED, Outcome
from cardprob.support.job import Job
from cardprob.support.spread import spread

from .listing import Stock, afford_deals, deals

BATCH_CARDS = 2**17  # so that a batch stays in the processor's cache
DEAL_BYTES = 1  # as for listing, so that the budget bounds the time
FEW_DEALS = 20_000  # which are not worth compiling for
PIECE = 2**21  # deals, about, that a worker is given at a time
SMALL = 2**16  # whole outcomes nearer 0 than this are counted in an array


def batched(deal: Deal, job: Job) -> Counter[Outcome]:
    """The ways to each outcome, and to `REJECTED`."""
    stock, sizes = tuple(deal.deck.counts.items()), deal.scoring().sizes
    expected = afford_deals(stock, sizes, job, DEAL_BYTES)
    cards = len(deal.deck)
    most_ways = cards * prod(comb(cards, min(size, cards // 2)) for size in sizes)  # even part of the way
    if expected > FEW_DEALS and most_ways < 2**63 and _can_compile():
        return _on_every_core(deal, expected, job)
    afford_deals(stock, sizes, job)
    found = Counter[Outcome]()
    for done, (batch, ways) in enumerate(_listed(deal, stock)):
        job.report("Dealing", done * _rows(sizes), expected)
        values, ways, rejected = _judged(deal, batch, ways)
        found.update(counted(values, ways) + rejected)
    return found


def _can_compile() -> bool:
    from cardprob.support.compiling import is_compiling

    return is_compiling()


def _listed(deal: Deal, stock: Stock) -> Iterator[tuple[Array, Array]]:
    """In plain Python, whose integers can hold any number of ways."""
    numbers, sizes = numbers_of(deal.deck), deal.scoring().sizes
    coming = deals(tuple((numbers[label], count) for label, count in stock), sizes, None)
    while batch := list(islice(coming, _rows(sizes))):
        cards = np.array([sum(hands, ()) for hands, _ in batch], np.int64)
        yield cards, np.array([ways for _, ways in batch], object)


def _rows(sizes: tuple[int, ...]) -> int:
    return BATCH_CARDS // max(sum(sizes), 1) + 1


def _judged(deal: Deal, cards: Array, ways: Array) -> tuple[Array, Array, Counter[Outcome]]:
    values, kept = deal.judged(cards, deal.scoring().sizes)
    if kept is None:
        return values, ways, Counter()
    return values, ways[kept], Counter({REJECTED: int(ways.sum()) - int(ways[kept].sum())})


def _on_every_core(deal: Deal, expected: int, job: Job) -> Counter[Outcome]:
    """The deals are shared out by their first few cards, in turn, so that the pieces are about equal."""
    pieces = max(expected // PIECE, min(2 * job.cores, expected // FEW_DEALS))
    prefixes, found, stop = _prefixes(deal, 50 * pieces), Counter[Outcome](), Event()
    work = partial(_count_piece, deal, None if job.executor else stop)
    shares = (np.ascontiguousarray(prefixes[piece::pieces]) for piece in range(pieces))
    try:
        with closing(spread(work, shares, job.executor or job.threads)) as counts:
            for done, part in enumerate(counts, 1):
                found.update(part)
                job.report("Dealing", done, pieces)
                job.afford(0, "Holding the outcomes")
    finally:
        stop.set()
    return found


def _prefixes(deal: Deal, wanted: int) -> Array:
    """All the ways for a deal to begin, with the fewest cards that give so many."""
    prefixes, places = np.zeros((1, 0), np.int64), np.arange(len(deal.deck.sizes))
    while len(prefixes) < wanted and prefixes.shape[1] + 1 < sum(deal.scoring().sizes):
        longer = _batches(deal, prefixes, prefixes.shape[1] + 1, places)
        prefixes = np.concatenate([cards.copy() for cards, _ in longer])
    return prefixes


def _batches(deal: Deal, prefixes: Array, slots: int, numbers: Array) -> Iterator[tuple[Array, Array]]:
    """The first so many cards of each deal that has one of the prefixes. Each batch overwrites the last."""
    from .kernels import fill

    sizes = deal.scoring().sizes
    to_come = np.array([later for size in sizes for later in reversed(range(size))][:slots], np.int64)
    counts, (place, *spare) = np.array(deal.deck.sizes, np.int64), np.zeros((3, slots + 1), np.int64)
    deck = counts, numbers, counts.copy(), *spare
    cards, ways = np.empty((_rows(sizes), slots), np.int64), np.empty(_rows(sizes), np.int64)
    while rows := fill(prefixes, deck, to_come, place, cards, ways):
        yield cards[:rows], ways[:rows]


def _count_piece(deal: Deal, stop: Any, prefixes: Array) -> Counter[Outcome]:
    from .kernels import count_small

    numbers, found = np.array(list(numbers_of(deal.deck).values()), np.int64), Counter[Outcome]()
    small = {bool: np.zeros(4, np.int64), int: np.zeros(2 * SMALL, np.int64)}
    for cards, ways in _batches(deal, prefixes, sum(deal.scoring().sizes), numbers):
        if stop and stop.is_set():
            break
        values, ways, rejected = _judged(deal, cards, ways)
        totals = small[bool if values.dtype == bool else int]
        is_whole = np.can_cast(values.dtype, np.int64)
        if not (is_whole and count_small(np.ascontiguousarray(values, np.int64), ways, totals)):
            found.update(counted(values, ways))
        found.update(rejected)
    for kind, totals in small.items():
        places = np.flatnonzero(totals)
        outcomes = map(kind, (places - len(totals) // 2).tolist())
        found.update(dict(zip(outcomes, totals[places].tolist(), strict=True)))
    return found
