"""Trials whose answers were computed apart from this code. The benchmarks time them too."""

import random
from itertools import count

import cardprob as cp

DECK = cp.Deck.standard()
VALUES = {rank: min(value, 10) for value, rank in enumerate("A23456789TJQK", 1)}


def dealer(up=6, decks=1):
    shoe = (DECK * decks).by(lambda card: VALUES[card.rank]).without([up]).shuffled()
    return play_out(shoe, up, up == 1)


def play_out(shoe, hard, ace):
    while (total := hard + 10 if ace and hard <= 11 else hard) < 17:
        card = shoe.draw()
        hard, ace = hard + card, ace or card == 1
    return min(total, 22)


def banker_draws(banker, third):
    return banker <= 2 or (banker == 3 and third != 8) or (4 <= banker <= 6 and 2 * banker - 6 <= third <= 7)


def baccarat(decks=8):
    shoe = (DECK * decks).by(lambda card: VALUES[card.rank] % 10).shuffled()
    player = sum(shoe.deal(2)) % 10
    banker = sum(shoe.deal(2)) % 10
    if max(player, banker) < 8:
        draws = banker <= 5
        if player <= 5:
            third = shoe.draw()
            player, draws = (player + third) % 10, banker_draws(banker, third)
        if draws:
            banker = (banker + shoe.draw()) % 10
    return "tie" if player == banker else "player" if player > banker else "banker"


def marriage():
    pile = cp.Deck.standard("9TJQKA").by(lambda card: card if card.rank in "QK" else None).shuffled()
    suits = [card.suit for card in pile.deal(7) if card]
    cp.given(0 < len(suits) == len(set(suits)))
    suits = "".join(sorted(suits))
    return any(card and card.suit in suits for card in pile.deal(3))


def mulligans(lands=24):
    deck = cp.Deck({1: lands, 0: 60 - lands})
    for taken in range(3):
        library = deck.shuffled()
        held = sum(library.deal(7))
        if 2 <= held <= 5 or taken == 2:
            return min(held, 7 - taken) + sum(library.deal(2)) >= 3
    return None


def attack_modifiers(attacks=10, needed=35):
    deck = cp.Deck({3: 6, 4: 5, 2: 5, 5: 1, 1: 1, 6: 1, 0: 1})  # the damage of an attack of 3
    pile, total = deck.shuffled(), 0
    for _ in range(attacks):
        damage = pile.draw()
        total += damage
        if damage in (0, 6):
            pile = deck.shuffled()
    return total >= needed


def three_hands():
    pile = cp.Deck({0: 3, 1: 7, 2: 2}).shuffled()
    first, second, third = pile.deal(5), pile.deal(5), pile.deal(2)
    pile.shuffle_in(first + second)
    return min(sum(first), sum(second), sum(third + pile.deal(3))) >= 4


def epidemics():
    place, turns = 0, []
    for size in 10, 10, 10, 10, 9:
        pile = cp.Deck({True: 1, False: size - 1}).shuffled()
        while len(pile):
            if pile.draw():
                if turns and place // 2 - turns[-1] <= 1:
                    return True
                turns = [place // 2]
            place += 1
    return False


def die_then_cards():
    roll = random.randint(1, 6)
    cp.given("A" in DECK.by("rank").shuffled().deal(roll))
    return roll


def two_aces_running():
    aces, run = DECK.by(lambda card: card.rank == "A"), 0
    for cards in count(1):
        run = run + 1 if aces.shuffled().draw() else 0
        if run == 2:
            return cards
    return None


def roll():
    return random.randint(1, 6) + random.randint(1, 6)


def craps():
    point = roll()
    if point in (2, 3, 7, 11, 12):
        return point in (7, 11)
    while (again := roll()) not in (7, point):
        pass
    return again == point


def five_heads(tosses=100):
    run = 0
    for _ in range(tosses):
        run = run + 1 if random.random() < 0.5 else 0
        if run == 5:
            return True
    return False


ANSWERS = [
    (dealer, 22, "1148419537/2728984500"),
    (baccarat, "banker", "2292252566437888/4998398275503360"),
    (marriage, True, "11877/35836"),
    (mulligans, True, "1579637422352294651/1775379973922233575"),
    (attack_modifiers, True, "176330762493309417484741907/1336803021906992640000000000"),
    (three_hands, True, "6001/11880"),
    (epidemics, True, "896/5625"),
    (die_then_cards, "mean", "120703/28296"),
    (two_aces_running, "mean", "182"),
    (craps, True, "244/495"),
    (five_heads, True, "64183494979494598846972364275/79228162514264337593543950336"),
]
