"""Simulators in other styles, on full-size decks, against their formulas."""

import random
from collections import deque, namedtuple
from dataclasses import dataclass
from fractions import Fraction
from math import comb

import numpy as np
import pytest

import cardprob as cp

DECK = [rank + suit for rank in "23456789TJQKA" for suit in "shdc"]
Named = namedtuple("Named", "rank suit")


@dataclass(frozen=True)
class Frozen:
    rank: int
    suit: str


class Shoe:
    def __init__(self):
        self.cards = [Frozen(rank, suit) for rank in range(13) for suit in "SHDC"]
        random.shuffle(self.cards)

    def draw(self):
        return self.cards.pop()


def pair():
    deck = [Named(rank, suit) for rank in range(13) for suit in "SHDC"]
    random.shuffle(deck)
    return deck[0].rank == deck[1].rank


def suited():
    shoe = Shoe()
    return shoe.draw().suit == shoe.draw().suit


def an_ace():
    random.shuffle(DECK)
    return any(card[0] == "A" for card in DECK[:5])


def no_ace():
    deck = list(DECK)
    random.shuffle(deck)
    return not any(card[0] == "A" for card in deck[:5])


def no_ace_in_an_array():
    return sum(card < 4 for card in np.random.default_rng().permutation(52)[:5]) == 0


def flush():
    return len(set(random.sample(list("SHDC") * 13, 5))) == 1


def three_lands():
    cards = ["land"] * 24 + ["spell"] * 36
    random.shuffle(cards)
    library = deque(cards)
    hand = [library.popleft() for _ in range(7)]
    return hand.count("land") == 3


def natural_after_a_burn():
    shoe = [min(rank, 10) for rank in range(1, 14)] * 24
    random.shuffle(shoe)
    hand = [shoe.pop()]
    shoe.pop()
    hand.append(shoe.pop())
    return sorted(hand) == [1, 10]


def an_ace_each():
    deck = ["A"] * 4 + ["x"] * 48
    random.shuffle(deck)
    return all("A" in deck[seat::4] for seat in range(4))


def void_in_hearts():
    hearts = 0
    for card in random.sample(DECK, 13):
        if card.endswith("h"):
            hearts += 1
    return hearts == 0


@pytest.mark.parametrize(
    ("simulator", "ways", "out_of"),
    [
        (pair, 1, 17),
        (suited, 4, 17),
        (an_ace, comb(52, 5) - comb(48, 5), comb(52, 5)),
        (no_ace, comb(48, 5), comb(52, 5)),
        (no_ace_in_an_array, comb(48, 5), comb(52, 5)),
        (flush, 4 * comb(13, 5), comb(52, 5)),
        (three_lands, comb(24, 3) * comb(36, 4), comb(60, 7)),
        (natural_after_a_burn, 24 * 96, comb(312, 2)),
        (an_ace_each, 13**4, comb(52, 4)),
        (void_in_hearts, comb(39, 13), comb(52, 13)),
    ],
)
def test_a_style(simulator, ways, out_of):
    assert cp.solve(simulator, max_memory="250MB")[True] == Fraction(ways, out_of)
