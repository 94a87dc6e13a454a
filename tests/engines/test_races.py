from fractions import Fraction

import pytest
from hypothesis import example, given, settings
from oracle import brute, decided, races, with_lengths

import cardprob as cp
from cardprob import seq

SMALL = cp.Deck({"a": 2, "b": 2, "c": 2, "d": 1})


@settings(max_examples=250)
@given(races())
@example(
    cp.Race(SMALL, {"waits": seq("a?c"), "one card": seq("d") & seq("b"), "overlap": seq("aab") & seq("ab")})
)
@example(cp.Race(SMALL, {"ring": seq("abca") | seq("bcab"), "back": seq("cba")}))
@example(cp.Race(SMALL, {"X": seq("ab"), "Y": seq("b")}, draws=3))
def test_both_engines_equal_play(race):
    expected = brute(race, decided(race))
    for engine in "sweep", "draw-order":
        result = cp.solve(race, engine=engine, cache=False)
        assert (with_lengths(result), result.engine) == (expected, engine)


def test_engines_agree_past_the_reach_of_brute_force():
    race = cp.Race(cp.Deck.standard(), {"X": seq("K?Q") & seq("AK"), "Y": seq("AA") | seq("QK")}, draws=40)
    sweep, walk = (cp.solve(race, engine=engine, cache=False) for engine in ("sweep", "draw-order"))
    assert with_lengths(sweep) == with_lengths(walk)


def test_the_rules_of_the_race():
    race = cp.problem("race")
    assert [race.play(o) for o in ("K234J7ATJQ2495678", "K234J7ATJQ249567", "345K89T29TJQKA")] == [
        "C",
        "none",
        "tie",
    ]
    assert [race.play(o) for o in ("234K567K9TJ", "QQKKAA", "A23456")] == ["none", "D", "none"]


def test_the_race_rounds_to_the_published_figures():
    r = cp.solve("race")
    alone = [cp.solve("race", players=player)[player] for player in "CD"]
    assert [round(p * 10**8) for p in (r["C"], r["D"], *alone)] == [15271, 15776, 15332, 15787]
    assert round(r.length("C").mean(), 2) == Fraction("41.10")
    assert round(r.length("D").mean(), 3) == Fraction("28.963")
    assert 1 / r["tie"] == pytest.approx(43_970_000, rel=2e-3)


def test_auto_picks_by_cost():
    assert cp.solve("race", copies=2).engine == "sweep"
    colours = cp.Race(cp.Deck.standard(), {"X": seq("red black " * 3), "Y": seq("black red red black black")})
    assert cp.solve(colours).engine == "draw-order"


def test_a_player_who_cannot_win():
    race = cp.Race(SMALL.without("d"), {"X": seq("ad"), "Y": seq("aaa")})
    for engine in "sweep", "draw-order":
        result = cp.solve(race, engine=engine)
        assert (dict(result), result["X"], result["tie"]) == ({"none": 1}, 0, 0)


@pytest.mark.parametrize("engine", ["sweep", "draw-order"])
def test_too_large(engine):
    with pytest.raises(cp.TooLarge, match=r"estimated.*max_memory is 5 MB.*estimate"):
        cp.solve("race", copies=8, engine=engine, max_memory="5MB")


def test_growth_that_levels_off_is_not_refused():
    race = cp.Race(cp.Deck.standard(), {"a": seq("A" + "?" * 14 + "K")})
    assert 0 < cp.solve(race, engine="draw-order", max_memory="150MB")["a"] < 1


def test_extreme_decks():
    assert dict(cp.solve(cp.Race(cp.Deck({"H": 0}), {"a": seq("H")}))) == {"none": 1}
    n = 10**9
    race = cp.Race(cp.Deck({"a": n, "b": n}), {"x": seq("aa")}, draws=2)
    assert cp.solve(race)["x"] == Fraction(n - 1, 4 * n - 2)
