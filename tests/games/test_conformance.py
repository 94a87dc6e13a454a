"""Every built-in, at a small size, against its own plain definition."""

from collections import Counter
from itertools import permutations

import pytest
from oracle import brute, shares

import cardprob as cp
from cardprob.games import NAMES

SMALL = {
    "race": {"ranks": 4, "copies": 2, "run": 1, "runs": 2, "straight": 3, "pairs": 1},
    "tysiac": {"suits": 2, "ranks": 4, "hand": 3, "kitty": 2},
    "blackjack": {"cards": 3, "faces": "rank", "aces": "fixed"},
    "dealer": {"up": "A", "hit_soft_17": True},
    "cupcake": {"players": 3, "designs": 3, "copies": 3},
    "cheat": {"players": 2, "seat": 2, "ranks": 3, "copies": 3},
    "poker": {"cards": 6},
    "coin": {"tosses": 8, "run": 3},
}
# These have no parameter for a smaller deck, so the same rules are played on a few cards.
FEW_CARDS = {
    "blackjack": cp.Deck({1: 2, 5: 2, 10: 1, 13: 2}),
    "dealer": cp.Deck({1: 2, 2: 1, 5: 2, 10: 2}),
    "poker": cp.Deck.standard().without(
        set(cp.Deck.standard()) - {"2c", "3c", "4c", "5c", "5d", "5h", "Ac", "Ad"}
    ),
}


def small(name):
    problem = cp.problem(name, **SMALL[name])
    if name not in FEW_CARDS:
        return problem
    if isinstance(problem, cp.Deal):
        return cp.Deal(FEW_CARDS[name], problem.hands, problem.outcome)
    return cp.Game(FEW_CARDS[name], problem.start, problem.step)


@pytest.mark.parametrize("name", NAMES)
def test_equals_play_on_every_order(name):
    problem = small(name)
    if name == "poker":
        played = shares(Counter(map(problem.play, permutations(problem.deck, 6))))
    else:
        played = brute(problem)
    rejected = played.pop(cp.Deal.REJECTED, 0)
    assert len(played) > 1
    assert dict(cp.solve(problem)) == {outcome: p / (1 - rejected) for outcome, p in played.items()}


def test_cupcakes_worked_example():
    game = cp.problem("cupcake", designs=3)
    scores = cp.Game(
        game.deck, game.start, game.step, tallies=game.tallies, outcome=lambda _, t: (t["A"], t["B"])
    )
    assert scores.play([0, 0, 1, 2, 0, 1, 2, 1, 2]) == (7, 4)


@pytest.mark.parametrize(
    ("cards", "category"),
    [
        ("Ah Kh Qh Jh Th 9h 2c", "royal flush"),
        ("Ah 2h 3h 4h 5h 6c Kh", "straight flush"),
        ("Ah 2c 3h 4h 5h 9h Kd", "flush"),
        ("Ah 2c 3h 4h 5d 5s 5c", "straight"),
        ("Qh Kc Ah 2h 3d 9s 9c", "pair"),
        ("7h 7c 7d 4h 4d 4s 2c", "full house"),
    ],
)
def test_poker_hands(cards, category):
    assert cp.problem("poker", cards=7).play(cards) == category
