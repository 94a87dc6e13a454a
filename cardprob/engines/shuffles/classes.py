"""The orders after a shuffle, in classes that have one chance. There are few, where a formula is known."""

from collections import Counter
from itertools import pairwise
from math import comb, factorial, perm

import numpy as np

from cardprob.cards.shuffles.orders import MOST_FOR_PLACES, bits_of, can_list, check_work, orders_after
from cardprob.cards.shuffles.steps import DeckCut, Riffle, Shelves, ShuffleStep, ShuffleSteps, TopToRandom
from cardprob.support.errors import TooLarge

MOST_WORK = 3 * 10**10  # the number of cards squared, times the bits of a chance

OrderClasses = list[tuple[int, int]]  # how many orders each has, and the ways to give one of them


def classes_of(shuffle: ShuffleSteps, cards: int) -> tuple[OrderClasses, int]:
    """Also gives the total of the ways."""
    steps = shuffle.simplified() if cards > 1 else []
    check_work(cards**2 * bits_of(steps, cards), MOST_WORK, cards)
    classes = _by_formula(steps, cards) or _outright(shuffle, steps, cards)
    return classes, sum(size * ways for size, ways in classes)


def _by_formula(steps: list[ShuffleStep], cards: int) -> OrderClasses | None:
    match steps:
        case []:
            return [(1, 1), (factorial(cards) - 1, 0)]
        case [DeckCut()]:
            return [(cards, 1), (factorial(cards) - cards, 0)]
        case [Riffle(times)]:
            return list(zip(_eulerian(cards), _riffle_ways(cards, times), strict=True))
        case [DeckCut(), Riffle(times)]:  # Fulman's, by cyclic descents
            sizes = [cards * size for size in _eulerian(cards - 1)]
            return list(zip(sizes, _riffle_ways(cards - 1, times), strict=True))
        case [Riffle(times), DeckCut()]:
            check_work(cards**3 * bits_of(steps, cards), MOST_FOR_PLACES, cards)
            return _riffled_and_cut(cards, times)
        case [Shelves() as machine]:
            return [
                (size, machine.ways_with(cards, valleys)) for valleys, size in enumerate(_by_valleys(cards))
            ]
        case [TopToRandom(times)]:
            return _inserted(cards, times)
    return None


def _riffle_ways(cards: int, times: int) -> list[int]:
    """To give an order with 1, 2 or more rising sequences, by Bayer and Diaconis."""
    found = [comb(2**times + cards - 1, cards)]
    for rising in range(1, cards):
        found.append(found[-1] * max(2**times - rising, 0) // (2**times + cards - rising))
    return found


def _eulerian(cards: int) -> list[int]:
    """The orders with 1, 2 or more rising sequences."""
    row = [1]
    for size in range(2, cards + 1):
        pairs = enumerate(zip([*row, 0], [0, *row], strict=True))
        row = [(k + 1) * same + (size - k) * fewer for k, (same, fewer) in pairs]
    return row


def _by_valleys(cards: int) -> list[int]:
    row = [1]
    for size in range(2, cards + 1):
        pairs = enumerate(zip([*row, 0], [0, *row], strict=True))
        row = [(2 * k + 2) * same + (size - 2 * k) * fewer for k, (same, fewer) in pairs][: (size + 1) // 2]
    return row


def _riffled_and_cut(cards: int, times: int) -> OrderClasses:
    """Rotate an order until the first card is on top, and say that the last then lies d places down.

    If it has r rising sequences, then d of its rotations have r + 1, and the others have r.
    """
    sizes = np.ones((1, 1), object)  # by r - 1 and d - 1, as one card after another is put in
    for _ in range(cards - 2):
        above = np.pad(sizes.cumsum(axis=1), ((0, 1), (1, 0)), constant_values=np.array(0, object))
        sizes = above + np.roll(above[:, -1:] - above, 1, axis=0)
    ways = _riffle_ways(cards, times)
    return [
        (cards * size, (cards - down) * ways[more] + down * ways[more + 1])
        for more, row in enumerate(sizes.tolist())
        for down, size in enumerate(row, 1)
    ]


def _inserted(cards: int, times: int) -> OrderClasses:
    """The last cards, which have never been moved, are still in order, and all else is as likely."""
    powers, ways = [count**times for count in range(cards + 1)], list[int]()
    for moved in range(cards + 1):  # to move just so many different cards, and to leave one given order
        ways.append(powers[0] * factorial(cards) // factorial(moved))
        powers = [higher - lower for lower, higher in pairwise(powers)]
    return [
        (perm(cards, moved) - (perm(cards, moved - 1) if moved else 0), sum(ways[moved:]))
        for moved in range(cards)
    ]


def _outright(shuffle: ShuffleSteps, steps: list[ShuffleStep], cards: int) -> OrderClasses:
    if not can_list(steps, range(cards)):
        raise TooLarge(
            f"No formula is known for {shuffle}, and {cards} cards are too many to follow through it. "
            "Formulas cover riffles with a cut before or after them, shelves, and top_to_random. Any other "
            "short shuffle has its distance for about seven cards, and its places for any number."
        )
    orders = orders_after(steps, range(cards))
    return [
        *((size, ways) for ways, size in Counter(orders.values()).items()),
        (factorial(cards) - len(orders), 0),
    ]
