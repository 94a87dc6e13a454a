import pickle
import random
from collections import Counter
from fractions import Fraction
from itertools import product
from math import comb, inf

import numpy as np
import pytest
import sympy
from hypothesis import given
from hypothesis import strategies as st
from sympy.abc import z

import cardprob as cp

HALF = Fraction(1, 2)
DIE = cp.Distribution(dict.fromkeys(range(1, 7), 1))
COIN = cp.Deck({"H": 1, "T": 1})
VALUES = st.sampled_from([-3, 0, 1, 2, 7, HALF, Fraction(-2, 3), 10**9])
LISTED = st.dictionaries(VALUES, st.integers(1, 5), min_size=1, max_size=4).map(cp.Distribution)


def tosses():
    n = 1
    while random.randint(0, 1):
        n += 1
    return n


@pytest.fixture(params=["a length", "a counter"])
def wait(request):
    """The tosses until a head: n has the chance 2**-n."""
    return (
        cp.solve(tosses)
        if request.param == "a counter"
        else cp.solve(cp.Race(COIN, {"a": cp.seq("H")}, replace=True)).length()
    )


def by_pairs(f, *parts):
    chances = Counter()
    for pairs in product(*(part.items() for part in parts)):
        chances[f(*(value for value, _ in pairs))] += np.prod([p for _, p in pairs])
    return chances


@given(LISTED, LISTED)
def test_arithmetic_equals_every_pair(a, b):
    assert a + b == by_pairs(lambda x, y: x + y, a, b) == sum([a, b])
    assert a - b == by_pairs(lambda x, y: x - y, a, b)
    assert 1 - a * 2 + 0.5 == by_pairs(lambda x: Fraction(3, 2) - 2 * x, a)
    assert a.sum_of(3) == by_pairs(lambda *values: sum(values), a, a, a)
    assert (a.sum_of(0), np.int64(1) + a) == ({0: 1}, a + 1)
    assert a.distance(b) == sum(abs(a[x] - b[x]) for x in {*a, *b}) / 2


@given(LISTED, VALUES, st.fractions(0, 1, max_denominator=6))
def test_cdf_and_quantile(d, x, q):
    assert d.cdf(x) == d.probability(lambda value: value <= x)
    assert d.quantile(q) == min(value for value in d if d.cdf(value) >= q)


def test_a_die():
    assert (DIE.median(), DIE.cdf(2.5), DIE.cdf(inf), DIE.expect(lambda n: n * n)) == (
        3,
        HALF * 2 / 3,
        1,
        Fraction(91, 6),
    )
    assert DIE.std() == (35 / 12) ** 0.5 and "float" in DIE.std.__doc__
    assert (DIE.pgf(2), DIE.pgf(z)) == (21, sum(z**n for n in range(1, 7)) / 6)
    assert (DIE * 10**200).std() == pytest.approx(DIE.std() * 1e200)
    assert cp.Distribution({True: 1, False: 1}).sum_of(1000)[500] == Fraction(comb(1000, 500), 2**1000)


def test_covariance():
    deal = cp.Deal(
        cp.Deck.standard().by("rank"), {"hand": 5}, lambda hand: (hand.count("A"), hand.count("K"))
    )
    assert cp.solve(deal).covariance() == -5 * Fraction(1, 13) ** 2 * Fraction(47, 51)


def test_without_a_last_value(wait):
    assert (wait.cdf(3.5), wait.cdf(0), wait.std()) == (Fraction(7, 8), 0, 2**0.5)
    assert [wait.quantile(q) for q in (0, 0.5, 0.75, 0.76, 0.999)] == [1, 1, 2, 3, 10]
    assert wait.expect(lambda n: (n**3 - 2) / 2) == 12
    assert (wait.pgf(z), wait.pgf(1.5)) == (z / (2 - z), 3)
    assert wait.distance({1: 1, 2: 1}) == cp.Distribution({1: 1, 2: 1}).distance(wait) == Fraction(1, 4)
    assert wait.distance(wait) == 0


def test_sums_without_a_last_value(wait):
    assert [wait.sum_of(3)[n] for n in range(8)] == [
        Fraction(comb(n - 1, 2), 2**n) if n else 0 for n in range(8)
    ]
    assert ((wait + DIE)[3], (wait + 1).median(), wait.sum_of(1000).mean()) == (Fraction(1, 8), 2, 2000)
    assert ((-wait).cdf(-3), (-wait).quantile(0.25), (10 - wait).quantile(1)) == (Fraction(1, 4), -3, 9)
    assert ((wait - wait).mean(), (wait - wait).variance()) == (0, 4)


def test_the_sum_of_lengths_that_are_given_their_outcome():
    race = cp.solve(cp.Race(COIN, {"a": cp.seq("HH"), "b": cp.seq("THT")}, replace=True))
    first, either = race.length("a"), race.length()
    assert [(first + either)[n] for n in range(9)] == [
        sum(first[k] * either[n - k] for k in range(n + 1)) for n in range(9)
    ]
    series = sympy.series(either.pgf(z), z, n=7).removeO()
    assert [series.coeff(z, n) for n in range(7)] == [either[n] for n in range(7)]


def test_a_long_run_has_quantiles():
    length = cp.solve(cp.Race(COIN, {"a": cp.seq("H" * 8)}, draws=10**5, replace=True)).length("a")
    assert length.cdf(length.median() - 1) < HALF <= length.cdf(length.median())


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda wait: wait.quantile(1), "no greatest"),
        (lambda wait: wait.quantile(95), "from 0 to 1"),
        (lambda wait: wait.expect(lambda n: n == 1000), "only a polynomial"),
        (lambda wait: wait.expect(lambda n: max(n, 3)), "only a polynomial"),
        (lambda wait: wait.pgf(2), "does not converge"),
        (lambda wait: wait.pgf(-3), "does not converge"),
        (lambda wait: wait.distance(wait + 1), "need not be a fraction"),
        (lambda wait: wait + "a", "must be a number"),
        (lambda wait: wait * wait, "only by a number"),
        (lambda wait: DIE.sum_of(wait), "write a trial"),
        (lambda _: cp.Distribution({"a": 1}).payouts(), "what each pays"),
        (lambda _: cp.Distribution({"a": 1}).cdf(1), "must be a number"),
        (lambda _: cp.Distribution({"a": 1}) + DIE, "must be a number"),
        (lambda _: (DIE * HALF).pgf(z), "whole numbers"),
        (lambda _: DIE.covariance(), "pairs"),
        (lambda _: DIE.sum_of(10**7), "round the outcomes"),
        (lambda _: DIE.sum_of(-1), "at least 0"),
    ],
)
def test_refusals(wait, call, message):
    with pytest.raises(cp.CardprobError, match=message):
        call(wait)


def test_results_can_be_pickled(wait):
    reroll = cp.Choose({"keep": cp.End(3), "roll": 0})
    games = [
        cp.Game(cp.Deck({1: 1, 6: 1}), reroll, lambda _, n: cp.End(n), replace=way) for way in (False, True)
    ]
    guess = cp.solve(lambda: cp.choose([0, 1], knowing={}))
    wait.mean()
    for result in [wait, cp.solve("dealer"), guess, *map(cp.solve, games)]:
        assert pickle.loads(pickle.dumps(result)) == result
    for game in games:
        assert game.play([6], pickle.loads(pickle.dumps(cp.solve(game))).policy) == 6


def test_endless_laws_are_equal_however_they_were_made():
    def wait(word):
        return cp.solve(cp.Race(COIN, {"a": cp.seq(word)}, replace=True)).length()

    assert wait("H") == wait("H") + 0 == cp.solve(tosses) == (wait("H") / 3) * 3
    assert wait("HT") == wait("H") + wait("T") and wait("HT").distance(wait("TH")) == 0
    assert wait("HT") / 2 == wait("TH") / 2 != wait("HH") / 2
    assert wait("H") - wait("H") == wait("T") - wait("H") + 0 != wait("H") - 2
