"""The loops that rank poker hands. They run as they are for one hand, and are compiled for arrays.

A hand is a mask with 13 bits for each suit. Its strength is SPAN times its category, plus the place of its
deciding ranks among all sets of as many ranks, and then that of its kickers.
"""

from functools import cache
from math import comb
from typing import Any

SPAN = 4096
HIGH_CARD, PAIR, TWO_PAIR, THREE, STRAIGHT, FLUSH, FULL_HOUSE, FOUR, STRAIGHT_FLUSH = range(9)
ACE_HIGH = 9  # the best run, where the run of A2345 is 0


@cache
def rank_table() -> list[list[int]]:
    """By ranks: how many, the top one, the best run or -1, and the places of the best 1, 2, 3 and 5."""
    runs = list(enumerate([0b1000000001111, *(0b11111 << low for low in range(9))]))[::-1]
    columns = []
    for ranks in range(2**13):
        held = [rank for rank in reversed(range(13)) if ranks >> rank & 1]
        run = next((number for number, needed in runs if ranks & needed == needed), -1) if held[4:] else -1
        places = [sum(map(comb, held, range(n, 0, -1))) for n in (1, 2, 3, 5)]
        columns.append((len(held), 1 << held[0] if held else 0, run, *places))
    return list(map(list, zip(*columns, strict=True)))


def add_cards(masks: Any, cards: Any) -> int:
    """Add each row of card numbers to its mask. Gives the first row with a card that cannot be, or -1."""
    for row in range(len(masks)):
        mask, clash = masks[row], 0
        for card in cards[row]:
            if not 0 <= card < 52:
                return row
            bit = 1 << (13 * (card & 3) + (card >> 2))
            clash |= mask & bit
            mask |= bit
        if clash:
            return row
        masks[row] = mask
    return -1


def rank_hands(masks: Any, table: Any) -> None:
    """Replace each mask of five to seven cards by its strength. A flush leaves no room for a full house."""
    count, top, run, best_1, best_2, best_3, best_5 = table
    for row in range(len(masks)):
        mask = masks[row]
        c, d, h, s = mask & 8191, mask >> 13 & 8191, mask >> 26 & 8191, mask >> 39
        ranks, twice = c | d | h | s, (c & d) | (h & s) | ((c | d) & (h | s))
        four = c & d & h & s
        thrice = (c & d & (h | s)) | (h & s & (c | d))
        suited = c * (count[c] > 4) | d * (count[d] > 4) | h * (count[h] > 4) | s * (count[s] > 4)
        if suited:
            category, place = (STRAIGHT_FLUSH, run[suited]) if run[suited] >= 0 else (FLUSH, best_5[suited])
        elif four:
            category, place = FOUR, 13 * best_1[four] + best_1[ranks ^ four]
        elif thrice and count[twice] > 1:
            category, place = FULL_HOUSE, 13 * best_1[thrice] + best_1[twice ^ top[thrice]]
        elif run[ranks] >= 0:
            category, place = STRAIGHT, run[ranks]
        elif thrice:
            category, place = THREE, 78 * best_1[thrice] + best_2[ranks ^ thrice]
        elif count[twice] > 1:
            pairs = top[twice] | top[twice ^ top[twice]]
            category, place = TWO_PAIR, 13 * best_2[twice] + best_1[ranks ^ pairs]
        elif twice:
            category, place = PAIR, 286 * best_1[twice] + best_3[ranks ^ twice]
        else:
            category, place = HIGH_CARD, best_5[ranks]
        masks[row] = SPAN * category + place
