from collections import Counter
from fractions import Fraction
from itertools import permutations

import pytest

import cardprob as cp

DECK = cp.Deck({1: 2, 2: 2, 3: 1})


def decide(last):
    return cp.Choose({"stop": cp.End(last), "up": cp.Add(("up", last), {"paid": 1}), "down": ("down", last)})


def step(state, card):
    return cp.Add(decide(card), {"won": 3 * ((card > state[1]) == (state[0] == "up"))})


GAME = cp.Game(DECK, decide(2), step, tallies=["won", "paid"], outcome=lambda end, t: t["won"] - t["paid"])
POLICIES = [
    lambda decision: "up",
    lambda decision: "down" if decision.options["stop"].outcome > 1 else "stop",
    lambda decision: "stop" if decision.tallies["won"] > 3 * decision.tallies["paid"] else "up",
    lambda decision: "stop" if decision.tallies["won"] >= 6 else "down",
]


@pytest.mark.parametrize("policy", POLICIES)
def test_against_every_order(policy):
    outcomes = Counter(GAME.play(order, policy) for order in permutations(DECK))
    assert cp.solve(GAME, policy=policy) == cp.Distribution(outcomes)


def test_without_end():
    die = cp.Deck(dict.fromkeys(range(1, 7), 1))
    game = cp.Game(die, 0, lambda _, roll: cp.Choose({"keep": cp.End(roll), "roll": 0}), replace=True)
    result = cp.solve(game, policy=lambda d: "keep" if d.options["keep"].outcome > 4 else "roll")
    assert (result.mean(), result.length().mean()) == (Fraction(11, 2), 3)


def test_a_policy_need_not_be_symmetric():
    guess = cp.Choose({suit: suit for suit in "abc"})
    game = cp.Game(
        cp.Deck(dict.fromkeys("abc", 2)), guess, lambda mine, suit: cp.End(mine == suit), symmetric=True
    )
    assert cp.solve(game, policy=lambda decision: "a").mean() == Fraction(1, 3)


def test_refusals():
    with pytest.raises(cp.CardprobError, match=r"reads decision\.seen"):
        cp.solve(GAME, policy=lambda decision: "stop" if decision.seen else "up")
    with pytest.raises(cp.CardprobError, match="Unknown option"):
        cp.solve(GAME, policy=lambda decision: "sideways")
    with pytest.raises(cp.CardprobError, match="no decisions"):
        cp.solve("race", policy=POLICIES[0])


def test_two_policies_do_not_share_a_cached_result(tmp_path, monkeypatch):
    monkeypatch.setenv("CARDPROB_CACHE_DIR", str(tmp_path))
    first, second = (cp.solve(GAME, policy=policy, cache="game") for policy in POLICIES[:2])
    assert first != second
