"""`deal` gives the order drawn, and `hand` gives none."""

from fractions import Fraction
from math import comb

import pytest

import cardprob as cp

SMALL = cp.Deck({1: 2, 2: 2, 3: 1})


def casino_war():
    shoe = cp.Deck(dict.fromkeys(range(13), 24)).shuffled()
    mine, hers = shoe.deal(2)
    if mine != hers:
        return 1 if mine > hers else -1
    mine, hers = shoe.deal(2)
    return 1 if mine >= hers else -2


def test_casino_war():
    assert cp.solve(casino_war).mean() == Fraction(-142853, 4965115)
    assert cp.verify(casino_war, cp.simulate(casino_war, 20_000, seed=1), tolerance=0.05)


def test_a_plain_call_deals_in_any_order():
    assert len({cp.Deck({1: 1, 2: 1, 3: 1}).shuffled().deal(3) for _ in range(300)}) == 6


def in_order(take):
    return take(SMALL.shuffled())


def through_a_variable():
    cards = SMALL.shuffled().deal(3)
    copy = list(cards)
    return sum(cards), copy[0]


def added_to_a_shared_list():
    seen = []
    alias = seen
    alias += SMALL.shuffled().deal(2)
    return sum(alias), seen[0]


def with_a_sum_of_its_own():
    def sum(cards):
        return cards[0]

    return sum(SMALL.shuffled().deal(2))


@pytest.mark.parametrize("trial", [through_a_variable, added_to_a_shared_list, with_a_sum_of_its_own])
def test_an_order_that_is_read_is_kept(trial):
    assert cp.solve(trial) == cp.solve(trial, engine="replay")


@pytest.mark.parametrize("engine", ["auto", "replay"])
def test_a_deal_is_so_many_draws_and_a_hand_is_those_sorted(engine):
    drawn = cp.solve(in_order, take=lambda pile: (pile.draw(), pile.draw(), pile.draw()))
    assert cp.solve(in_order, take=lambda pile: pile.deal(3), engine=engine) == drawn
    hands = cp.solve(in_order, take=lambda pile: pile.hand(3), engine=engine)
    assert hands == drawn.map(lambda cards: tuple(sorted(cards)))


def test_a_deal_whose_order_is_not_read_costs_only_a_hand():
    def hands_until_half_are_red():
        hands = 0
        while True:
            cards = cp.Deck({"red": 26, "black": 26}).shuffled().deal(26)
            hands += 1
            if cards.count("red") == 13:
                return hands

    wait = cp.solve(hands_until_half_are_red, max_memory="200MB")
    assert wait.mean() == Fraction(comb(52, 26), comb(26, 13) ** 2)
