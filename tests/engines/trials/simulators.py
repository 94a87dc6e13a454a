"""Simulators that know nothing of cardprob. Each answer is (function, parameters, outcome, value)."""
# ruff: noqa: B007, RET503

import random
import time
from collections import Counter
from random import randint, sample

import numpy as np

RANKS, SUITS = "23456789TJQKA", "cdhs"
NUMBERS = list(range(52))
rng = np.random.default_rng(1)


def dealer_busts(up=6):
    shoe = [min(rank, 10) for rank in range(1, 14)] * 4
    shoe.remove(up)
    random.shuffle(shoe)
    hand = [up]
    while (total := sum(hand) + 10 * (1 in hand and sum(hand) <= 11)) < 17:
        hand.append(shoe.pop())
    return total > 21


def first_ace():
    deck = list(range(52))
    random.shuffle(deck)
    for position, card in enumerate(deck, 1):
        if card % 13 == 0:
            return position


def ace_next_to_king():
    deck = [rank + suit for rank in RANKS for suit in SUITS]
    random.shuffle(deck)
    last = None
    for card in deck:
        honour = card[0] if card[0] in "AK" else None
        if honour and last and honour != last:
            return True
        last = honour
    return False


def card_after_first_ace():
    """A module's own deck, shuffled where it lies and read by index."""
    random.shuffle(NUMBERS)
    for i in range(51):
        if NUMBERS[i] % 13 == 0:
            return NUMBERS[i + 1] == 0


def first_to_five():
    mine, yours = [14, 9, 7] * 4, [13, 11, 6] * 4
    random.shuffle(mine)
    random.shuffle(yours)
    wins = losses = turn = 0
    while wins < 5 and losses < 5:
        if mine[turn] > yours[turn]:
            wins += 1
        else:
            losses += 1
        turn += 1
    return wins == 5


def mulligans():
    for taken in range(3):
        deck = ["land"] * 24 + ["spell"] * 36
        random.shuffle(deck)
        lands = deck[:7].count("land")
        if 2 <= lands <= 5:
            break
    return min(lands, 7 - taken) + deck[7:9].count("land") >= 3


def bridge_points():
    return sum(sample([4, 3, 2, 1] * 4 + [0] * 36, 13))


def full_house():
    return sorted(Counter(sample(list(RANKS) * 4, 5)).values()) == [2, 3]


def one_colour():
    urn, colours = ["red"] * 5 + ["green"] * 4 + ["blue"] * 3, set()
    for _ in range(3):
        ball = random.choice(urn)
        urn.remove(ball)
        colours.add(ball)
    return len(colours) == 1


class Card:
    def __init__(self, rank, suit):
        self.rank, self.suit = rank, suit


class Shoe:
    def __init__(self):
        self.cards = [Card(rank, suit) for suit in SUITS for rank in RANKS]
        random.shuffle(self.cards)

    def deal(self):
        return self.cards.pop()


def natural():
    shoe = Shoe()
    hand = [shoe.deal(), shoe.deal()]
    return sum(11 if c.rank == "A" else 10 if c.rank in "TJQK" else int(c.rank) for c in hand) == 21


def roll():
    return randint(1, 6) + randint(1, 6)


def craps():
    point = roll()
    if point in (2, 3, 7, 11, 12):
        return point in (7, 11)
    while True:
        again = roll()
        if again in (7, point):
            return again == point


def rolls_until_two_sixes():
    count, last = 0, None
    while True:
        face = randint(1, 6)
        count += 1
        if face == last == 6:
            return count
        last = face


def five_heads_running():
    run = 0
    for _ in range(100):
        run = run + 1 if random.random() < 0.5 else 0
        if run == 5:
            return True
    return False


def naive_shuffle():
    cards = [0, 1, 2, 3]
    for i in range(4):
        j = random.randrange(4)
        cards[i], cards[j] = cards[j], cards[i]
    return tuple(cards)


def numpy_flush():
    hand = np.random.choice(list(SUITS) * 13, size=5, replace=False)
    return bool((hand == hand[0]).all())


def numpy_ruin():
    money = 3
    while 0 < money < 10:
        money += 1 if rng.random() < 18 / 37 else -1
    return money == 10


def numpy_hearts_first():
    hearts = spades = 0
    for suit in rng.permutation(np.repeat(np.arange(4), 13)):
        hearts, spades = hearts + (suit == 0), spades + (suit == 1)
        if hearts == 5 or spades == 3:
            return bool(hearts == 5)


ANSWERS = [
    (dealer_busts, {}, True, "1148419537/2728984500"),
    (first_ace, {}, "mean", "53/5"),
    (ace_next_to_king, {}, True, "284622747/585307450"),
    (card_after_first_ace, {}, True, "1/52"),
    (first_to_five, {}, True, "1274/1815"),
    (mulligans, {}, True, "1579637422352294651/1775379973922233575"),
    (bridge_points, {}, 0, "48546/13340621"),
    (full_house, {}, True, "6/4165"),
    (one_colour, {}, True, "3/44"),
    (natural, {}, True, "32/663"),
    (craps, {}, True, "244/495"),
    (rolls_until_two_sixes, {}, "mean", "42"),
    (five_heads_running, {}, True, "64183494979494598846972364275/79228162514264337593543950336"),
    (naive_shuffle, {}, (1, 0, 3, 2), "15/256"),
    (numpy_flush, {}, True, "33/16660"),
    (numpy_ruin, {}, True, "628749972864/2560599031177"),
    (numpy_hearts_first, {}, True, "87/460"),
]

SEEN = []


def remembers_earlier_trials():
    SEEN.append(randint(1, 6))
    return max(SEEN)


def bell_curve():
    return random.gauss(0, 1) > 1


def reads_the_clock():
    return (randint(0, 1) + time.time_ns() // 1000) % 3


# Each is refused, and the message holds the word.
REFUSED = [
    (remembers_earlier_trials, "SEEN"),
    (bell_curve, "gauss"),
    (reads_the_clock, ""),
]
