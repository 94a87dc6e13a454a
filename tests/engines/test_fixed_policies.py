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


def every_order(game, policy):
    return cp.Distribution(Counter(game.play(order, policy) for order in permutations(DECK)))


@pytest.mark.parametrize(
    "outcome", [lambda end, t: t["won"] - t["paid"], lambda end, t: (t["won"] - t["paid"]) ** 2 % 7]
)
def test_the_best_policy_is_taken_by_its_own_game_by_another_and_inside_a_function(outcome):
    game = cp.Game(DECK, decide(2), step, tallies=["won", "paid"], outcome=outcome)
    other = cp.Game(
        DECK, decide(1), lambda *move: step(*move), tallies=["won", "paid"], outcome=lambda _, t: t["won"]
    )
    best = cp.solve(game)

    def timid(decision):
        return "stop" if decision.options["stop"].outcome == 3 else best.policy(decision)

    assert cp.solve(game, policy=best.policy) == best
    assert cp.solve(other, policy=best.policy) == every_order(other, best.policy)
    assert cp.solve(game, policy=timid) == every_order(game, timid)


def test_a_policy_is_not_taken_for_the_best_once_its_game_has_changed():
    pays = {1: 5, 2: 0, 3: 0}
    game = cp.Game(DECK, cp.Choose({"keep": cp.End(1), "draw": 0}), lambda _, card: cp.End(pays[card]))
    policy = cp.solve(game).policy
    pays[1] = 0
    assert (cp.solve(game).mean(), cp.solve(game, policy=policy).mean()) == (1, 0)


def test_the_best_policy_of_a_game_that_needs_its_symmetry():
    ranks = cp.Deck.standard().by("rank")
    guess = cp.Choose({rank: rank for rank in ranks.counts})
    game = cp.Game(
        ranks,
        guess,
        lambda mine, card: guess if mine != card else cp.End(1),
        lambda _: 0,
        draws=16,
        symmetric=True,
    )
    best = cp.solve(game)
    assert cp.solve(game, policy=best.policy, max_memory="50MB") == best


def test_a_game_and_a_trial_have_one_kind_of_policy_and_the_same_table(tmp_path):
    def trial():
        pile, last, score = DECK.shuffled(), 2, 0
        seen = ()
        while (move := cp.choose(["stop", "up", "down"], knowing={"seen": seen})) != "stop":
            score -= move == "up"
            if not pile:
                break
            seen += (card := pile.draw(),)
            score, last = score + 3 * ((card > last) == (move == "up")), card
        return score

    by_trial, by_game = cp.solve(trial), cp.solve(GAME)
    assert type(by_trial.policy) is type(by_game.policy)
    table = by_game.policy.table()
    assert table.columns == ("options lead to", "chance", "best", "stop", "up", "down")
    for last, row in enumerate(table.rows, 1):
        assert row[0][2] == ("down", last)
    assert [row[1] for row in table.rows] == [1, 1, 1]
    assert "depends on the cards seen" in table.rows[1][2]
    assert by_trial.mean() == by_game.mean()
    by_game.save(tmp_path / "game.json")
    assert cp.load(tmp_path / "game.json").policy.table().to_csv() == table.to_csv()


def test_the_table_of_a_game_has_each_option_s_mean_with_what_has_been_gained():
    def toss(state, side):
        return (
            cp.Add(cp.Choose({"stop": cp.End(), "risk": 1}), {"n": side})
            if state == 0
            else cp.Add(cp.End(), {"n": side - 2})
        )

    game = cp.Game(
        cp.Deck({1: 1, 4: 1}), 0, toss, replace=True, draws=2, tallies=["n"], outcome=lambda _, t: t["n"]
    )
    assert cp.solve(game).policy.table().rows[0][1:] == (1, "risk", Fraction(5, 2), 3)


def test_the_table_of_a_game_gives_a_rule_by_the_cards_drawn():
    die = cp.Deck(dict.fromkeys(range(1, 7), 1))
    rolls = cp.Game(
        die, 0, lambda _, n: cp.Choose({"keep": cp.End(n), "roll": 0}), lambda _: 0, replace=True, draws=3
    )
    assert cp.solve(rolls).policy.table().rows[3][2] == "roll if the number of cards drawn is 1, else keep"


def test_the_best_policy_without_end():
    die = cp.Deck(dict.fromkeys(range(1, 7), 1))
    game = cp.Game(
        die, 0, lambda _, n: cp.End(0) if n == 1 else cp.Choose({"keep": cp.End(n), "roll": 0}), replace=True
    )
    best = cp.solve(game)
    assert cp.solve(game, policy=best.policy) == best
    assert best.policy.table().rows[0][1:] == (Fraction(1, 5), "roll", 2, Fraction(15, 4))
