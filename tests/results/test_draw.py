"""`draw` in a plain call, in simulate, and in solve, where each way of holding a distribution is exact."""

import enum
import pickle
import random
from collections import Counter
from dataclasses import dataclass
from fractions import Fraction
from types import SimpleNamespace

import pytest
from hypothesis import given
from hypothesis import strategies as st

import cardprob as cp
from cardprob.api.cache import disk as cache

WEIGHTS = {0: 1, 2: 2, 3: 4}
DIE = cp.Distribution(WEIGHTS)
COIN = cp.Distribution({0: 1, 1: 1})
ROUND = cp.solve(lambda: random.randint(0, 1) + random.randint(0, 1))
DICE, TABLE, ROLL = {"a": DIE, "b": ROUND}, SimpleNamespace(die=DIE), DIE.draw
PAIRS = cp.Distribution({("win", 2): 1, ("lose", 0): 2})
TOSS = cp.Deck({"H": 1, "T": 1})
WAIT = cp.solve(cp.Race(TOSS, {"a": cp.seq("HT"), "b": cp.seq("TTT")}, replace=True)).length("a")
HALF = Fraction(1, 2)


def either(*parts):
    return cp.Distribution(sum((Counter(dict(part)) for part in parts), Counter()))


def in_a_closure():
    die = cp.Distribution(WEIGHTS)
    return lambda: die.draw()


def held_in_a_loop():
    total, die = 0, random.choice([DIE, COIN.max_of(2)])
    for _ in range(3):
        total += die.draw()
    return total


def made_in_an_endless_loop():
    while True:
        die = cp.Distribution({0: 1, 1: 1, 2: 2})
        for _ in range(2):
            if face := die.draw():
                return face


def held_across_a_decision():
    die = DIE.min_of(1)
    roll, first = die.draw, die.draw()
    return first if cp.choose([True, False], knowing={"first": first}) else roll()


def unpacked():
    word, points = PAIRS.draw()
    return word.upper() * points


def with_local_members():
    rank = enum.IntEnum("Rank", "LOW HIGH")
    die = cp.Distribution({rank.LOW: 1, rank.HIGH: 1})
    return lambda: (die.draw() is rank.LOW, die.max_of(2).draw().name)


@dataclass(eq=False)
class Token:
    worth: int


GOLD = Token(5)
TOKENS = cp.Distribution({GOLD: 1, Token(1): 3})

TRIALS = {
    "global": (lambda: DIE.draw() + ROUND.draw(), DIE + ROUND),
    "closure": (in_a_closure(), DIE),
    "default": (lambda die=DIE: die.draw(), DIE),
    "parameter": (cp.Trial(lambda die: die.draw() - die.draw(), die=ROUND), ROUND - ROUND),
    "dict": (lambda: DICE[random.choice("ab")].draw(), either(DIE, ROUND)),
    "attribute": (lambda: TABLE.die.draw(), DIE),
    "method": (lambda: ROLL() + sum(map(cp.Distribution.draw, [COIN])), DIE + COIN),
    "made": (lambda: cp.Distribution({"a": 1, "b": 0.5}).draw(), {"a": Fraction(2, 3), "b": Fraction(1, 3)}),
    "max_of": (lambda: ROUND.max_of(2).draw(), ROUND.max_of(2)),
    "sum_of": (lambda: DIE.sum_of(random.randint(1, 2)).draw(), either(DIE, DIE + DIE)),
    "operator": (lambda: (2 * DIE + ROUND).draw(), 2 * DIE + ROUND),
    "memos": (lambda: DIE[2] + DIE.mean() + COIN.draw(), COIN + Fraction(18, 7)),
    "loop": (held_in_a_loop, either(DIE.sum_of(3), COIN.max_of(2).sum_of(3))),
    "decision": (held_across_a_decision, cp.Distribution({0: 3, 2: 6, 3: 40})),
    "tuples": (unpacked, cp.Distribution({"WINWIN": 1, "": 2})),
    "members": (
        with_local_members(),
        cp.Distribution({(low, name): n for low in (True, False) for name, n in [("LOW", 1), ("HIGH", 3)]}),
    ),
    "objects": (lambda: (TOKENS.draw() is GOLD) * TOKENS.draw().worth, cp.Distribution({0: 12, 1: 3, 5: 1})),
}


@pytest.mark.parametrize("engine", ["diagrams", "draw-order", "replay"])
@pytest.mark.parametrize("name", TRIALS)
def test_solve_is_exact(name, engine):
    trial, expected = TRIALS[name]
    result = cp.solve(trial, engine=engine)
    assert (dict(result), result.engine == "replay") == (dict(expected), engine == "replay")


def test_equal_distributions_made_in_a_loop_are_one_state():
    assert cp.solve(made_in_an_endless_loop) == cp.Distribution({1: 1, 2: 2})


def test_a_copy_does_not_stand_for_an_object():
    assert cp.solve(lambda: TOKENS.given(bool).draw() is GOLD)[True] == Fraction(1, 4)


def test_a_solved_round_is_a_longer_games_die():
    def game():
        total = rounds = 0
        while total < 30:
            total += ROUND.draw()
            rounds += 1
        return rounds

    rounds = cp.solve(game)
    assert [rounds.cdf(n) for n in (15, 30)] == [1 - ROUND.sum_of(n).cdf(29) for n in (15, 30)]


@given(st.lists(st.integers(1, 6), min_size=1, max_size=5))
def test_each_random_number_gives_its_own_share(weights):
    class Counting:
        calls = 0

        def randrange(self, bound):
            self.calls += 1
            return self.calls % bound

    die, generator = cp.Distribution(dict(enumerate(weights))), Counting()
    assert Counter(die.rolled_by(generator) for _ in range(sum(weights))) == dict(enumerate(weights))


def test_seeds_repeat_draws_however_the_weights_are_scaled():
    def draws(die, seed):
        random.seed(seed)
        return [die.draw() for _ in range(30)]

    scaled = cp.Distribution({face: 6 * weight for face, weight in WEIGHTS.items()})
    assert draws(DIE, 1) == draws(scaled, 1) != draws(DIE, 2)
    state = random.getstate()
    assert cp.simulate(ROLL, 200, 1) == cp.simulate(ROLL, 200, 1) != cp.simulate(ROLL, 200, 2)
    assert random.getstate() == state


def test_weights_of_thousands_of_digits():
    die = cp.Distribution({"a": 7**6000 + 1, "b": 3 * 7**6000})
    assert cp.solve(lambda: die.draw()) == die
    assert cp.verify(die, lambda: die.draw(), tolerance=0.1, exact=False)


def test_verify():
    right, wrong = cp.verify(DIE, lambda: DIE.draw()), cp.verify(DIE, lambda: DIE.max_of(2).draw())
    assert (right.verdict, right.exact, wrong.verdict, wrong.exact) == (
        "consistent",
        True,
        "inconsistent",
        True,
    )


def counted():
    n = 0
    while roll := random.randrange(4):
        if roll == 1:
            return "lost", n
        n += roll
    return "won", n


@pytest.mark.parametrize("make", [lambda: WAIT, lambda: WAIT * -HALF + DIE, lambda: cp.solve(counted)])
def test_with_no_last_value(make):
    d = make()
    sample = cp.simulate(lambda: d.draw(), 4000, 1)
    assert cp.verify(d, sample, tolerance=0.1)
    with pytest.raises(cp.CardprobError, match="values cannot all be listed"):
        cp.solve(lambda: d.draw())


def test_a_length_with_a_far_limit():
    length = cp.solve(cp.Race(TOSS, {"a": cp.seq("HH")}, replace=True, draws=20_001)).length("a")
    draws = cp.simulate(lambda: length.draw(), 40, 1)
    assert min(draws) == 2 and 4 < sum(n * count for n, count in draws.items()) / 40 < 8


def test_solve_inside_a_trial_is_replayed():
    result = cp.solve(lambda: cp.solve(unpacked).draw())
    assert (result, result.engine) == (cp.solve(unpacked), "replay")


def test_a_games_step_may_not_draw():
    with pytest.raises(cp.CardprobError, match="draw random numbers"):
        cp.solve(cp.Deal(TOSS, {"hand": 1}, lambda hand: DIE.draw()))


def test_the_cache_knows_a_distribution_by_its_chances_and_not_by_its_use():
    def solved(die):
        return cp.solve(lambda: die.draw(), cache="mine")

    die = cp.Distribution(WEIGHTS)
    assert solved(die) == die == solved(die)  # and the comparison has filled its memos
    assert "entries: 1" in cache.info()
    assert solved(COIN) == COIN


def test_use_leaves_a_pickle_as_it_was():
    result = cp.solve(cp.Race(TOSS, {"a": cp.seq("HT")}, replace=True), cache=False)
    before = pickle.dumps(result)
    result.draw(), result["a"], result.length().draw(), result.length().variance(), result.length()[3]
    assert pickle.dumps(result) == before
