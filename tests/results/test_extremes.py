import random
from collections import Counter
from enum import IntEnum
from fractions import Fraction
from itertools import product
from math import prod

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import cardprob as cp

Rank = IntEnum("Rank", "LOW MIDDLE HIGH")
DIE = cp.Distribution(dict.fromkeys(range(1, 7), 1))
COIN = cp.Deck({"H": 1, "T": 1})
ORDERED = [
    [-3, 0, Fraction(1, 2), 2.5],
    [True, False],
    ["b", "a", "B"],
    [(1, "b"), (1, "a"), (0,)],
    list(Rank),
]
WEIGHTS = st.sampled_from(ORDERED).flatmap(
    lambda outcomes: st.dictionaries(st.sampled_from(outcomes), st.integers(1, 6), min_size=1)
)


def wait_for(word, **options):
    return cp.solve(cp.Race(COIN, {"a": cp.seq(word)}, replace=True, **options)).length()


@given(WEIGHTS, st.integers(1, 4), st.sampled_from([max, min]))
def test_against_every_combination(weights, n, pick):
    ways = Counter()
    for outcomes in product(weights, repeat=n):
        ways[pick(outcomes)] += prod(map(weights.get, outcomes))
    found = getattr(cp.Distribution(weights), f"{pick.__name__}_of")(n)
    assert {(type(o), o): p for o, p in found.items()} == {
        (type(o), o): Fraction(count, ways.total()) for o, count in ways.items()
    }


@settings(max_examples=15)
@given(st.sampled_from(["H", "HH", "HTH"]), st.sampled_from([1, -1, Fraction(3, 2)]), st.integers(1, 3))
def test_with_no_last_value(word, factor, n):
    d = wait_for(word) * factor + cp.Distribution({-2: 1, 1: 2})
    greatest, least = d.max_of(n), d.min_of(n)
    for x in range(-9, 10):
        assert (greatest.cdf(x), 1 - least.cdf(x)) == (d.cdf(x) ** n, (1 - d.cdf(x)) ** n)


def test_a_counter_that_may_fall_and_that_has_other_ends():
    def game():
        total = 0
        while random.randrange(3):
            total += 3
            if random.randrange(2):
                total -= 2
        return total if random.randrange(4) else -5

    d = cp.solve(game)
    assert [d.max_of(2).cdf(x) for x in range(-6, 8)] == [d.cdf(x) ** 2 for x in range(-6, 8)]
    assert d.max_of(2).mean() + d.min_of(2).mean() == 2 * d.mean()


def test_a_length_with_a_limit():
    length = wait_for("HH", draws=6)
    assert length.min_of(2) == cp.Distribution(dict(length)).min_of(2)


def test_one_outcome_takes_any_n():
    assert cp.Distribution({"a": 5}).max_of(10**30) == {"a": 1}


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: DIE.max_of(0), "n must be at least 1"),
        (lambda: DIE.min_of(1.5), "n must be a whole number"),
        (lambda: DIE.min_of(DIE), "min_of takes a whole number"),
        (lambda: DIE.max_of(10**8), "too long"),
        (lambda: cp.Distribution({1: 1, "bust": 1}).max_of(2), "cannot be ordered: '<' not supported"),
        (lambda: DIE.map(lambda n: frozenset({n})).max_of(2), "neither frozenset"),
        (lambda: wait_for("HTH").max_of(10**9), "too many endless values"),
        (lambda: (wait_for("H") - wait_for("H")).min_of(2), "both upwards and downwards"),
    ],
)
def test_refusals(call, message):
    with pytest.raises(cp.CardprobError, match=message):
        call()
