"""Two players with secrets: known values, and tiny random games against every pure strategy."""

import pickle
import random
from fractions import Fraction
from itertools import permutations, product
from types import SimpleNamespace
from unittest.mock import patch

import pytest
import two_players
from hypothesis import given, settings
from hypothesis import strategies as st
from two_players import kuhn, le_her

import cardprob as cp
from cardprob.maths.best_play import programs, sequence_form, simplex


@pytest.mark.parametrize(("trial", "parameters", "_", "value"), two_players.ANSWERS)
def test_a_known_value(trial, parameters, _, value):
    assert cp.solve(trial, **parameters).mean() == Fraction(value)


# Random games. Each turn has a player, what they see, and two options. Some lists of picks end the game.

TURNS = st.lists(
    st.tuples(st.sampled_from([1, 2]), st.sampled_from(["own card", "last pick", "both", "nothing"])),
    min_size=2,
    max_size=3,
)


def seen(turn, cards, picks):
    player, sight = turn
    card = cards[player - 1] if sight in ("own card", "both") else None
    return card, picks[-1:] if sight in ("last pick", "both") else None


def random_game(deck, turns, pays):
    cards, picks, told = deck.shuffled().deal(2), (), [(), ()]
    while (cards, picks) not in pays:
        player = turns[len(picks)][0]
        told[player - 1] += (seen(turns[len(picks)], cards, picks),)
        picks += (cp.choose([0, 1], knowing={"past": told[player - 1]}, player=player),)
        told[player - 1] += picks[-1:]
    return pays[cards, picks]


def worth(deck, turns, pays, chance_of_one):
    """By plain recursion. `chance_of_one` has the chance of option 1, by player and past."""

    def after(cards, picks, told):
        if (cards, picks) in pays:
            return pays[cards, picks]
        player = turns[len(picks)][0]
        past = (*told[player], seen(turns[len(picks)], cards, picks))
        one = chance_of_one[player, past]
        return sum(
            chance * after(cards, (*picks, pick), told | {player: (*past, pick)})
            for pick, chance in enumerate([1 - one, one])
        )

    deals = list(permutations(deck, 2))
    return Fraction(sum(after(cards, (), {1: (), 2: ()}) for cards in deals), len(deals))


@settings(max_examples=25)
@given(
    st.integers(1, 3), st.integers(1, 2), TURNS, st.integers(0, 10**6), st.sampled_from(["auto", "replay"])
)
def test_no_pure_strategy_beats_the_equilibrium(lows, highs, turns, seed, engine):
    deck, luck = cp.Deck({"low": lows, "high": highs}), random.Random(seed)
    endings = [*product([0, 1], repeat=len(turns)), *[(0, 0)] * luck.randrange(2)]
    pays = {ending: luck.randint(-4, 4) for ending in product(product(deck.labels, repeat=2), endings)}
    result = cp.solve(random_game, deck=deck, turns=turns, pays=pays, engine=engine)
    table = result.policy.table()
    mixed = {(row[0], row[1]): row[table.columns.index(1)] for row in table.rows}
    assert worth(deck, turns, pays, mixed) == result.mean()
    for player, best in (1, max), (2, min):
        own = [situation for situation in mixed if situation[0] == player]
        if len(own) <= 8:
            pures = (dict(zip(own, picks, strict=True)) for picks in product([0, 1], repeat=len(own)))
            assert best(worth(deck, turns, pays, mixed | pure) for pure in pures) == result.mean()


# Other shapes


def matrix_game(pays):
    mine = cp.choose(range(len(pays)), knowing={}, player=1)
    return pays[mine][cp.choose(range(len(pays[0])), knowing={}, player=2)]


def test_moves_at_one_time():
    result = cp.solve(matrix_game, pays=[[0, -1, 2], [1, 0, -1], [-2, 1, 0]])
    quarter = Fraction(1, 4)
    assert result.policy.table().rows == tuple(
        (player, 1, quarter, 2 * quarter, quarter) for player in (1, 2)
    )
    assert cp.solve(matrix_game, pays=[[0, 0], [0, 0]]).mean() == 0


def bluff(rare):
    """Player 1 nearly always has nothing, and may bet that he has the one great card."""
    card = cp.Deck({"great": 1, "nothing": rare - 1}).shuffled().draw()
    showdown = 1 if card == "great" else -1
    if cp.choose(["check", "bet"], knowing={"card": card}, player=1) == "check":
        return showdown
    return 1 if cp.choose(["fold", "call"], knowing={}, player=2) == "fold" else 2 * showdown


@pytest.mark.parametrize("rare", [2, 10**8, 10**12, 10**18])
def test_a_very_rare_card(rare):
    assert cp.solve(bluff, rare=rare).mean() == Fraction(8, 3 * rare) - 1


def failing_floats():
    return patch("scipy.optimize.linprog", return_value=SimpleNamespace(success=False))


def test_exact_pivots_need_no_floats():
    with failing_floats():
        assert cp.solve(kuhn, cards=6).mean() == Fraction(-11, 180)


def test_without_its_certificate_there_is_no_answer():
    def unmixed(*arguments):
        multiples, prices = simplex.optimum(*arguments)
        return programs.Solution([1, 1, 0, *multiples[3:]], prices)

    no_answer = pytest.raises(cp.CardprobError, match="no answer")
    with failing_floats(), patch.object(sequence_form, "optimum", unmixed), no_answer:
        cp.solve(matrix_game, pays=[[1, -1], [-1, 1]])


def pennies_for_a_roll():
    """The stake is a die's, which is rolled again on a 1. Each such roll costs player 1 a point."""
    points = 0
    while (stake := random.randint(1, 3)) == 1:
        points -= 1
    mine = cp.choose("HT", knowing={"stake": stake}, player=1)
    points += stake if mine == cp.choose("HT", knowing={}, player=2) else 0
    return points


def test_a_loop_without_decisions_and_a_counter():
    assert cp.solve(pennies_for_a_roll).mean() == Fraction(5, 4) - Fraction(1, 2)


def test_a_given_that_no_decision_bears_on():
    def pennies(condition):
        stake = random.randint(1, 3)
        mine = cp.choose("HT", knowing={}, player=1)
        hers = cp.choose("HT", knowing={}, player=2)
        cp.given(condition(stake, mine))
        return stake * (mine == hers)

    result = cp.solve(pennies, condition=lambda stake, mine: stake > 1)
    assert (result.mean(), result.policy.table().rows[0][1]) == (Fraction(5, 4), 1)
    with pytest.raises(cp.CardprobError, match="given holds depends on the choice"):
        cp.solve(pennies, condition=lambda stake, mine: mine == "H" or stake == 3)


# The policy


def test_the_policy_plays_at_random():
    result = cp.solve(kuhn)
    assert dict(cp.solve(kuhn, policy=result.policy)) == dict(result)
    assert dict(cp.solve(kuhn, policy=pickle.loads(pickle.dumps(result)).policy, engine="replay")) == dict(
        result
    )
    cp.assert_consistent(result, cp.simulate(kuhn, 6000, seed=1, policy=result.policy), tolerance=0.06)


def test_it_holds_its_value_against_any_other_play():
    best = cp.solve(kuhn).policy

    def against(player, option):
        def policy(decision):
            return decision.options[option] if decision.player == player else best(decision)

        return cp.solve(kuhn, policy=policy).mean()

    assert max(against(1, 0), against(1, 1)) <= Fraction(-1, 18) <= min(against(2, 0), against(2, 1))


def test_the_table_is_saved_and_goes_into_latex(tmp_path):
    result = cp.solve(le_her)
    table = result.policy.table("fraction")
    assert table.columns == ("player", "card", "gave", "chance", "keep", "swap")
    assert (1, 7, None, Fraction(1, 13), Fraction(5, 8), Fraction(3, 8)) in table.rows
    assert "{3}{8}" in table.to_latex()
    result.save(tmp_path / "le_her.json")
    assert cp.load(tmp_path / "le_her.json").policy.table().rows == table.rows


def test_the_table_tells_apart_all_that_a_player_can():
    def forgetful():
        cp.choose("ab", knowing={"die": random.randint(1, 2)}, player=1)
        cp.choose("ab", knowing={"die": 0}, player=1)
        return cp.choose([1, 2], knowing={}, player=2)

    table = cp.solve(forgetful).policy.table()
    assert table.columns[:4] == ("player", "die", "earlier choices", "told before")
    assert len({row[:4] for row in table.rows}) == len(table.rows) == 7


def two_decisions(first, second, outcome=0):
    cp.choose([0, 1], knowing={}, **first)
    cp.choose([0, 1], knowing={}, **second)
    return outcome


def raising_for_ever():
    player = 1
    while cp.choose(["raise", "fold"], knowing={}, player=player) == "raise" and random.random() < 0.5:
        player = 3 - player
    return player


def raising_the_stakes():
    pot = 1
    while cp.choose(["raise", "fold"], knowing={"pot": pot}, player=1 + pot % 2) == "raise":
        pot += 1
    return pot % 3


@pytest.mark.parametrize(
    ("trial", "message"),
    [
        (cp.Trial(two_decisions, first={"player": 1}, second={"minimise": True}), "another has minimise"),
        (cp.Trial(two_decisions, first={}, second={"player": 2}), "another names no player"),
        (cp.Trial(two_decisions, first={"player": 2, "minimise": True}, second={}), "not both"),
        (cp.Trial(two_decisions, first={"player": 1}, second={"player": 3}), "1 or 2, not 3"),
        (cp.Trial(two_decisions, first={"player": 0}, second={"player": 1}), "1 or 2, not 0"),
        (cp.Trial(two_decisions, first={"player": True}, second={"player": 1}), "1 or 2, not True"),
        (cp.Trial(two_decisions, first={"player": 1}, second={"player": 2}, outcome="win"), "not 'win'"),
        (raising_for_ever, "Put a bound on the loop"),
        (raising_the_stakes, "a bound on the loop"),
    ],
)
def test_refusals(trial, message):
    with pytest.raises(cp.CardprobError, match=message):
        cp.solve(trial)
