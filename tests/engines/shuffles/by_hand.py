"""Each shuffle played out in every way, just as it is described, and some questions about whole decks."""

from collections import Counter
from fractions import Fraction
from functools import cache
from itertools import pairwise
from math import comb

import cardprob as cp


def riffle(cards):
    def dropped(left, right):
        if not (left and right):
            yield left + right, Fraction(1)
            return
        for own, other in (left, right), (right, left):
            share = Fraction(len(own), len(left + right))
            yield from (((*rest, own[-1]), share * p) for rest, p in dropped(own[:-1], other))

    for cut in range(len(cards) + 1):
        share = Fraction(comb(len(cards), cut), 2 ** len(cards))
        yield from ((order, share * p) for order, p in dropped(cards[:cut], cards[cut:]))


def cut(cards):
    return ((cards[at:] + cards[:at], Fraction(1, len(cards))) for at in range(len(cards)))


def top_to_random(cards):
    top, *rest = cards
    return (((*rest[:at], top, *rest[at:]), Fraction(1, len(cards))) for at in range(len(cards)))


def shelves(count, cards):
    machines = Counter([((),) * count])
    for card in reversed(cards):
        before, machines = machines, Counter()
        for held, ways in before.items():
            for at, shelf in enumerate(held):
                for longer in (card, *shelf), (*shelf, card):
                    machines[*held[:at], longer, *held[at + 1 :]] += ways
    return ((sum(held, ()), Fraction(ways, machines.total())) for held, ways in machines.items())


@cache
def moves(name, count, size):
    cards, found = tuple(range(size)), Counter()
    for order, p in shelves(count, cards) if name == "shelves" else globals()[name](cards):
        found[order] += p
    return found


def orders_after(steps, cards):
    """Each step is a name and a count."""
    orders = {tuple(cards): Fraction(1)}
    for name, count in steps:
        for _ in range(1 if name in ("cut", "shelves") else count):
            before, orders = orders, Counter()
            for move, p in moves(name, count * (name == "shelves"), len(cards)).items():
                for order, q in before.items():
                    orders[tuple(order[at] for at in move)] += p * q
    return orders


def shuffle_of(steps):
    first, *later = (getattr(cp.Shuffle, name)(*[count] * (name != "cut")) for name, count in steps)
    return sum(later, first)


def top_card_lands(times=7, cards=52):
    pile = cp.Deck({"top": 1, "other": cards - 1}).shuffled(cp.Shuffle.riffle(times))
    place = 1
    while pile.draw() != "top":
        place += 1
    return place


def reds_in_the_top_half(times=7, half=26):
    return cp.Deck({"red": half, "black": half}).shuffled(cp.Shuffle.riffle(times)).deal(half).count("red")


def changes_of_colour(times=7, half=26):
    pile = cp.Deck({"red": half, "black": half}).shuffled(cp.Shuffle.riffle(times))
    return sum(first != second for first, second in pairwise(pile.deal(2 * half)))


def changes_one_by_one(times=7, half=26):
    pile = cp.Deck({"red": half, "black": half}).shuffled(cp.Shuffle.riffle(times))
    last, changes = pile.draw(), 0
    while len(pile):
        card = pile.draw()
        last, changes = card, changes + (card != last)
    return changes
