from fractions import Fraction
from math import factorial

import pytest
import sympy
from hypothesis import given
from hypothesis import strategies as st
from oracle import brute, decks

import cardprob as cp


@given(st.data())
def test_matches_equal_play(data):
    deck = data.draw(decks())
    label = st.sampled_from(list(deck.counts))
    calls = data.draw(st.lists(label | st.sets(label, min_size=1) | st.just("?"), max_size=len(deck)))
    assert dict(cp.solve(matches := cp.Matches(deck, calls))) == brute(matches)


def test_52_different_cards():
    deck = cp.Deck.standard()
    result = cp.solve(cp.Matches(deck, deck))
    assert (result[0], result[51], result.variance()) == (
        Fraction(int(sympy.subfactorial(52)), factorial(52)),
        0,
        1,
    )


def test_overlapping_calls():
    matches = cp.Matches(cp.Deck.standard(), ["A", "h", "red", "Ks", "?"] * 4)
    assert cp.solve(matches).mean() == Fraction(4 * (4 + 13 + 26 + 1 + 52), 52)
    cp.assert_consistent(matches, cp.simulate(matches, 5000, seed=1), tolerance=0.06)


def test_errors():
    deck = cp.Deck({"land": 1, "spell": 1})
    with pytest.raises(cp.CardprobError, match="Did you mean 'land'"):
        cp.Matches(deck, ["lnad"])
    with pytest.raises(cp.CardprobError, match="3 calls, but the deck holds 2"):
        cp.Matches(deck, ["land"] * 3)
