"""An imperfectly shuffled pile, in a form that can be counted.

k riffles are one cut into 2^k *packets*, which are then mixed in any way that keeps each one's order. So the
pile is a perfect shuffle of tokens, each of which stands for the next card of a packet. The packets that hold
only one label can be joined, and so the number of riffles hardly matters.
"""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from functools import cache, lru_cache
from itertools import accumulate, groupby, islice, pairwise
from math import comb, factorial, prod
from typing import Any

from cardprob.support.errors import TooLarge

from .orders import can_list, landings_after, orders_after
from .steps import DeckCut, Riffle, ShuffleSteps

MOST_STARTS = 20_000

Packets = tuple[tuple[int, ...], ...]  # of the places of labels
Spans = tuple[tuple[int, int], ...]


@lru_cache(16)
def starts_of(shuffle: ShuffleSteps, sizes: tuple[int, ...]) -> dict[Packets, int]:
    """Each way that a pile can start, with its weight. Where there is one packet, it is the whole order."""
    cards, steps = in_blocks(sizes), shuffle.simplified()
    if len(set(cards)) < 2:
        return {(tuple(cards),): 1}
    if len(set(cards)) == 2 and 1 in sizes and len(cards) > 2:
        return _with_one_odd_card(shuffle, cards, sizes.index(1))
    ends_in_riffles = list(map(type, steps)) in ([Riffle], [DeckCut, Riffle])
    packets = 2 ** steps.pop().times if ends_in_riffles else 1
    if not can_list(steps, cards):
        raise _too_many(shuffle)
    orders = orders_after(steps, cards)
    cuts = ((order, spans) for order in orders for spans in _mixed_spans(order, packets))
    if len(listed := list(islice(cuts, MOST_STARTS + 1))) > MOST_STARTS:
        raise _too_many(shuffle)
    starts = Counter[Packets]()
    for order, spans in listed:
        start, ways = _cut(order, spans, packets)
        starts[start] += orders[order] * ways
    return starts


def _too_many(shuffle: ShuffleSteps) -> TooLarge:
    refusal = TooLarge(
        f"This deck has too many different orders after {shuffle} to be counted. A large deck may have one "
        "card that differs from the rest, or after riffles alone two blocks, as in Deck({'red': 26, "
        "'black': 26}). Beware that deck.by gathers equal labels into blocks, which is another order."
    )
    refusal.advice = "shuffle.places for where each card lands, or cardprob.simulate"
    return refusal


def _with_one_odd_card(shuffle: ShuffleSteps, cards: list[int], odd: int) -> dict[Packets, int]:
    weights = landings_after(shuffle.steps, len(cards))[cards.index(odd)]
    rest = [card for card in cards if card != odd]
    return {((*rest[:place], odd, *rest[place:]),): ways for place, ways in enumerate(weights) if ways}


def _mixed_spans(order: Sequence[int], packets: int) -> Iterator[Spans]:
    """Each way for the packets that hold several labels to lie, in a cut into so many packets."""
    run_of = list(accumulate((first != second for first, second in pairwise(order)), initial=0))

    def runs(low: int, high: int) -> int:  # each of which takes at least one packet
        return run_of[high - 1] - run_of[low] + 1 if high > low else 0

    unfinished: list[tuple[Spans, int, int]] = [((), 0, packets)]
    while unfinished:
        spans, start, left = unfinished.pop()
        if runs(start, len(order)) <= left:
            yield spans
        for low in range(start, len(order)):
            if (spare := left - runs(start, low) - 1) < 0:
                break
            highs = range(low + 2, len(order) + 1) if spare else [len(order)]
            unfinished += [((*spans, (low, high)), high, spare) for high in highs if runs(low, high) > 1]


def _cut(order: tuple[int, ...], spans: Spans, packets: int) -> tuple[Packets, int]:
    """The packets with those of one label joined, and the ways to riffle that begin with such a cut."""
    edges = [0, *(edge for span in spans for edge in span), len(order)]
    mixed = [order[low:high] for low, high in spans]
    gaps = (order[low:high] for low, high in zip(edges[::2], edges[1::2], strict=True))
    runs = [tuple(run) for gap in gaps for _, run in groupby(gap)]
    interleavings = factorial(len(order)) // prod(factorial(len(part)) for part in mixed + runs)
    fillings: Any = prod((_fillings(len(run)) for run in runs), start=_fillings(0))
    ways = sum(int(n) * comb(packets, used + len(mixed)) for used, n in enumerate(fillings.coeffs()))
    joined = [(label,) * size for label, size in sorted(Counter(sum(runs, ())).items())]
    return (*joined, *sorted(mixed)), interleavings * ways


@cache
def _fillings(cards: int) -> Any:
    """A polynomial, whose term in x^k is the ways to share so many cards among k packets, none empty."""
    from flint import fmpz, fmpz_poly

    return fmpz_poly([fmpz.stirling_s2(cards, used) * factorial(used) for used in range(cards + 1)])


def tokens_of(packets: Packets) -> tuple[int, ...]:
    return tuple(in_blocks(map(len, packets)))


def in_blocks(sizes: Iterable[int]) -> list[int]:
    """So many 0s, then so many 1s, and so on: a deck in its own order, by the places of its labels."""
    return [place for place, size in enumerate(sizes) for _ in range(size)]
