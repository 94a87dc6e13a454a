from fractions import Fraction

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from oracle import alternatives, brute, decks

import cardprob as cp

RANKS = "23456789TJQKA"
DECK = cp.Deck.standard()
RISING, FALLING = (cp.any_of(cp.seq(RANKS[i : i + 3][::way]) for i in range(11)) for way in (1, -1))


@settings(max_examples=150)
@given(st.data())
def test_both_engines_equal_play(data):
    deck = data.draw(decks())
    count = cp.Count(
        deck, data.draw(alternatives(deck)), draws=data.draw(st.none() | st.integers(0, len(deck)))
    )
    assert [dict(cp.solve(count, engine=e, cache=False)) for e in ("sweep", "draw-order")] == [
        brute(count)
    ] * 2


@settings(max_examples=40)
@given(st.data())
def test_with_replacement(data):
    deck = data.draw(decks(cards=4))
    count = cp.Count(deck, data.draw(alternatives(deck)), draws=5, replace=True)
    assert dict(cp.solve(count)) == brute(count)


def test_rising_runs_of_three():
    count = cp.Count(DECK, RISING)
    assert cp.solve(count).mean() == cp.solve(count).mean() == Fraction(176, 663)
    cp.assert_consistent(count, cp.simulate(count, 27_000, seed=1), tolerance=0.06)


def test_no_neighbours_differ_by_0_or_1():
    near = cp.any_of(cp.seq(a + b) for i, a in enumerate(RANKS) for b in RANKS[max(i - 1, 0) : i + 2])
    answer = Fraction(
        5503444828473432515031824568095716106992429, 639057237710215558035474450013000311421875000000
    )
    assert cp.solve(cp.Race(DECK, {"some": near}))["none"] == cp.solve(cp.Count(DECK, near))[0] == answer


def test_rising_against_falling():
    result = cp.solve(cp.Race(DECK, {"up": RISING, "down": FALLING}))
    assert result["up"] == result["down"]
    assert float(result["up"]) == 0.19734016425299544


def test_the_ace_also_low():
    c, d = cp.problem("race").players.values()
    result = cp.solve(cp.Race(DECK.by("rank"), {"C": c, "D": d | cp.seq("A23456")}))
    assert [round(result[player] * 10**9) for player in "CD"] == [152677, 169751]


def test_the_order_of_ranks_is_found_not_typed():
    race = cp.Race(cp.Deck(dict.fromkeys("7K29AJ4T63Q85", 4)), cp.problem("race").players)
    assert cp.solve(race, max_memory="200MB") == cp.solve("race")


def test_errors():
    with pytest.raises(ValueError, match="not & or times"):
        cp.Count(DECK, cp.seq("A") & cp.seq("K"))
    with pytest.raises(ValueError, match="needs draws"):
        cp.Count(DECK, cp.seq("A"), replace=True)
