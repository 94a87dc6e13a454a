"""Simulators that are far too large to solve."""

import random
from collections import Counter, deque
from itertools import combinations

PACK = [rank + suit for rank in "23456789TJQKA" for suit in "shdc"]


def whole_hand():
    hand = random.sample(PACK, 13)
    key = "".join(hand)
    return hash(key) % 2


def rising_pairs():
    deck = random.sample(range(52), 52)
    return sum(deck[i] < deck[i + 1] for i in range(51))


def swapped_by_hand():
    places = list(range(52))
    for i in range(51, 0, -1):
        j = random.randint(0, i)
        places[i], places[j] = places[j], places[i]
    return places[0]


def war():
    deck = random.sample(list(range(13)) * 4, 52)
    mine, hers, turns = deque(deck[:26]), deque(deck[26:]), 0
    while mine and hers and turns < 1000:
        cards, turns = [mine.popleft(), hers.popleft()], turns + 1
        (mine if cards[0] > cards[1] else hers).extend(cards)
    return turns


def strength(hand):
    ranks = Counter("23456789TJQKA".index(card[0]) for card in hand)
    return sorted(((count, rank) for rank, count in ranks.items()), reverse=True)


def showdown():
    cards = random.sample(PACK, 9)
    mine, hers = (max(map(strength, combinations(own + cards[4:], 5))) for own in (cards[:2], cards[2:4]))
    return mine > hers


SIMULATORS = [whole_hand, rising_pairs, swapped_by_hand, war, showdown]
