"""Trials with decisions, whose values were computed apart from this code. The benchmarks time them too."""

import random

import cardprob as cp


def monty_hall(doors=3):
    car = random.randrange(doors)
    first = cp.choose(range(doors), knowing={})
    opened = random.choice([door for door in range(doors) if door not in (car, first)])
    shut = [door for door in range(doors) if door != opened]
    return cp.choose(shut, knowing={"opened": opened}) == car


def secretary(n=10):
    pile, top = cp.Deck(dict.fromkeys(range(n), 1)).shuffled(), -1
    for seen in range(1, n + 1):
        if (card := pile.draw()) > top:
            top = card
            if cp.choose(["take", "pass"], knowing={"seen": seen}) == "take":
                return card == n - 1
    return False


def told_right_or_wrong(symbols=3, copies=2):
    pile = cp.Deck(dict.fromkeys(range(symbols), copies)).shuffled()
    score, right = 0, None
    while len(pile):
        guess = cp.choose(range(symbols), knowing={"was right": right})
        right = guess == pile.draw()
        score += right
    return score


def pass_or_draw():
    """Two players take turns, and either may stop. The second then pays the total to the first."""
    pile = cp.Deck({2: 3, -1: 4}).shuffled()
    total, card = pile.draw(), pile.draw()
    total += card
    for turn in range(5):
        known = {"card": card, "total": total}
        if cp.choose(["stop", "draw"], knowing=known, minimise=turn % 2 == 0) == "stop":
            break
        card = pile.draw()
        total += card
    return total


def counted(hard, ace):
    return hard + 10 if ace and hard <= 11 else hard


def dealer(shoe, hard, ace):
    while counted(hard, ace) < 17:
        card = shoe.draw()
        hard, ace = hard + card, ace or card == 1
    return counted(hard, ace)


def blackjack(shoe):
    """With no split. The hole card is dealt before the player decides."""
    shoe = shoe.shuffled()
    cards = shoe.hand(2)
    up = shoe.draw()
    hole = shoe.draw()
    hard, ace, stake = sum(cards), 1 in cards, 1
    if {up, hole} == {1, 10}:
        return 0 if counted(hard, ace) == 21 else -1
    if counted(hard, ace) == 21:
        return 1.5
    options = ["stand", "hit", "double"]
    while stake == 1 and counted(hard, ace) < 21:
        move = cp.choose(options, knowing={"cards": cards, "up": up})
        if move == "stand":
            break
        card = shoe.draw()
        cards, options = tuple(sorted([*cards, card])), ["stand", "hit"]
        hard, ace, stake = hard + card, ace or card == 1, 2 if move == "double" else 1
    if hard > 21:
        return -stake
    mine = counted(hard, ace)
    hers = dealer(shoe, up + hole, 1 in (up, hole))
    return stake if hers > 21 or mine > hers else -stake if mine < hers else 0


SHOE = cp.Deck({**dict.fromkeys(range(1, 10), 4), 10: 16})
ANSWERS = [
    (monty_hall, {}, "2/3"),
    (secretary, {}, "3349/8400"),
    (told_right_or_wrong, {}, "271/90"),
    (told_right_or_wrong, {"copies": 3}, "7149/1680"),
    (pass_or_draw, {}, "18/35"),
    # Eric Farmer's analyser gives -0.003334915962808.
    (blackjack, {"shoe": SHOE}, "-8156063521025297/2445657885231561000"),
]
