import pickle
import random
from fractions import Fraction
from itertools import permutations, product

import pytest
import sympy
from hypothesis import given, settings
from hypothesis import strategies as st
from sympy.abc import m, n, p, q, z

import cardprob as cp

COIN = cp.Deck({"H": p, "T": 1 - p})
WORDS = st.text("abc", min_size=1, max_size=3)


def penney(first, second, coin=COIN):
    return cp.Race(coin, {"a": cp.seq(first), "b": cp.seq(second)}, replace=True)


def number(formula, values):
    value = formula.subs(values)
    return Fraction(value.p, value.q)


def test_penneys_game():
    formulas = cp.closed_form(penney("HHH", "HTH"))
    assert (formulas["a"], formulas["tie"]) == (p / (1 + p - p**2), 0)
    assert formulas.probability({"a", "b"}) == 1
    assert formulas["b"] == (1 - p) * (1 + p) / (1 + p - p**2)


def test_every_pair_of_penneys_words():
    biased = cp.Deck({"H": Fraction(2, 7), "T": Fraction(5, 7)})
    for pair in permutations(map("".join, product("HT", repeat=3)), 2):
        assert (
            number(cp.closed_form(penney(*pair))["a"], {p: Fraction(2, 7)})
            == cp.solve(penney(*pair, biased))["a"]
        )


@pytest.mark.parametrize("coin", [COIN, cp.Deck({"H": 1, "T": 1})])
def test_the_wait_for_a_word(coin):
    wait = cp.closed_form(cp.Race(coin, {"a": cp.seq("HTH")}, replace=True)).length("a")
    fair = {p: Fraction(1, 2)}
    assert sympy.cancel(wait.pgf(z).subs(fair) - z**3 / (8 - 8 * z + 2 * z**2 - z**3)) == 0
    assert [number(f, fair) for f in (wait.mean(), wait.variance(), wait[4])] == [10, 58, Fraction(1, 8)]


def race(luck, words, deck, **how):
    return cp.Race(deck, {"x": cp.seq(words[0]), "y": cp.seq(words[1]) & cp.seq("b")}, **how)


def count(luck, words, deck, **how):
    return cp.Count(deck, cp.seq(words[0]) | cp.seq(words[1]), **how)


def game(luck, words, deck, **how):
    targets = [0, 1, 2, cp.End(3), cp.End(-1)]
    gains = [0, 1, Fraction(1, 2)] if how["draws"] is not None else [0]
    moves = {at: cp.Add(luck.choice(targets), {"t": luck.choice(gains)}) for at in product(range(3), "abc")}
    return cp.Game(deck, 0, lambda *at: moves[at], int, tallies="t", outcome=lambda e, t: e + t["t"], **how)


def mix(luck, words, deck, **how):
    return cp.Mix([game(luck, words, deck, **how), race(luck, words, deck, **how)], weights=[1, 2])


@settings(max_examples=50)
@given(
    st.sampled_from([race, count, game, mix]),
    st.integers(0, 999),
    st.tuples(WORDS, WORDS),
    st.sampled_from([(0, False), (3, False), (4, False), (4, True), (None, True)]),
    st.sampled_from([lambda m, n: (m, n, 2), lambda m, n: (m, 1, m + n), lambda m, n: (n * m, n, 0)]),
)
def test_formulas_equal_the_counting_engines(form, seed, words, drawing, counts):
    draws, replace = drawing if form is not count or drawing[0] is not None else (2, True)

    def problem(m, n):
        deck = cp.Deck(dict(zip("abc", counts(m, n), strict=True)))
        return form(random.Random(seed), words, deck, draws=draws, replace=replace)

    formulas = cp.closed_form(problem(m, n))
    for values in product([0, 1, 3] if draws is not None else [1, 3], repeat=2):
        if sum(counts(*values)) < (1 if replace else max(draws, 1)):
            continue
        result, at = cp.solve(problem(*values)), dict(zip((m, n), values, strict=True))
        assert {o: number(f, at) for o, f in formulas.items() if number(f, at)} == result
        if all(isinstance(outcome, int | Fraction) for outcome in formulas):
            assert (number(formulas.mean(), at), number(formulas.variance(), at)) == (
                result.mean(),
                result.variance(),
            )
        for outcome in (o for o in result if result.details[o].length):
            length, half = formulas.length(outcome), Fraction(1, 2)
            assert number(length.mean(), at) == result.length(outcome).mean()
            assert number(length.pgf(half), at) == result.length(outcome).pgf(half)


def test_play_that_ends_by_itself_needs_no_draws():
    deck = cp.Deck({"land": 3, "spell": n})
    first_spell = cp.Game(deck, 0, lambda lands, card: cp.End(lands) if card == "spell" else lands + 1)
    assert cp.closed_form(first_spell).mean() == 3 / (n + 1)


def test_a_mix_with_a_symbol_for_a_weight_and_a_part_with_none():
    formulas = cp.closed_form(cp.Mix([penney("HH", "T"), lambda: random.choice("ab")], weights=[q, 1 - q]))
    assert sympy.expand(formulas["a"] - (q * p**2 + (1 - q) / 2)) == 0


def test_a_deals_formulas_have_a_mean():
    deal = cp.Deal(cp.Deck({"land": m, "spell": n - m}), {"hand": 7}, lambda hand: hand.count("land"))
    assert cp.closed_form(deal).mean() == 7 * m / n


def test_formulas_show_as_mathematics_and_their_outcomes_as_text():
    formulas = cp.closed_form(cp.Race(COIN, {"$<a>": cp.seq("HHH"), "b": cp.seq("HTH")}, replace=True))
    assert r"\(\frac{p}{- p^{2} + p + 1}\)" in formulas._repr_html_()
    assert "&lt;a&gt;" in formulas._repr_html_() and r"\frac" in formulas.length()._repr_latex_()


def test_fractions_as_weights():
    coin = cp.Deck({"H": Fraction(1, 10**9), "T": sympy.Rational(10**9 - 1, 10**9)})
    once = cp.Race(coin, {"a": cp.seq("H")}, draws=1, replace=True)
    assert cp.solve(once)["a"] == Fraction(1, 10**9)
    assert cp.simulate(once, 100, seed=1) == {"none": 100}


def test_given_cdf_and_pickles():
    race = {"a": cp.seq("HH"), "b": cp.seq("TT")}
    formulas = pickle.loads(pickle.dumps(cp.closed_form(cp.Race(COIN, race, draws=4, replace=True))))
    result = cp.solve(cp.Race(cp.Deck({"H": 1, "T": 2}), race, draws=4, replace=True)).given({"a", "b"})
    decided, third = formulas.given({"a", "b"}), {p: Fraction(1, 3)}
    assert number(decided["a"], third) == result["a"] and decided["none"] == 0
    assert number(pickle.loads(pickle.dumps(decided.length())).cdf(3), third) == result.length().cdf(3)


def test_counts_with_a_fixed_total_run_out():
    formulas = cp.closed_form(cp.Count(cp.Deck({"H": m, "T": 5 - m}), cp.seq("HH")))
    assert formulas.mean() == m * (m - 1) / 5


def tails(state, side):
    return cp.End() if side == "H" else cp.Add(state, {"n": 1})


TAILS = cp.Game(COIN, 0, tails, tallies=["n"], outcome=lambda _, t: t["n"], replace=True)
MANY = cp.Deck(dict(zip("abcdefgh", sympy.symbols("w:8"), strict=True)))
RUNS = {word: cp.seq(word) for word in ["abcab", "bcdbc", "cdefc", "efghe", "ghagh", "hahbc", "dgdg", "fbfa"]}


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: cp.solve(penney("HH", "T")), "only closed_form"),
        (lambda: cp.simulate(cp.Mix([penney("HH", "T")])), "only closed_form"),
        (lambda: cp.Race(cp.Deck({"H": Fraction(1, 2)}), {"a": cp.seq("H")}), "replace=True"),
        (lambda: cp.Deal(cp.Deck({"H": Fraction(5, 2)}), {"hand": 1}, len), "replace=True"),
        (lambda: cp.Deck({"H": 0.3}), "write a Fraction"),
        (lambda: cp.closed_form(cp.Race(cp.Deck({"H": m, "T": n}), {"a": cp.seq("HH")})), "draws=n"),
        (lambda: cp.closed_form(cp.Game(COIN, cp.Choose({0: cp.End(0)}), max, replace=True)), "best play"),
        (lambda: cp.Count(COIN, cp.seq("HH"), draws=2), "replace=True"),
        (lambda: cp.Deal(COIN, {"hand": 2}, len), "replace=True"),
        (lambda: cp.Deal(cp.Deck({"H": m, "T": 5 - m}), {"hand": 7}, len), "the deck holds 5"),
        (lambda: cp.Deal(cp.Deck({"H": m, "T": Fraction(1, 2)}), {"hand": 1}, len), "no numbers of cards"),
        (lambda: cp.closed_form(penney("H", "T", cp.Deck({"H": p, "T": -p - 1}))), "more than 0"),
        (lambda: cp.Mix([penney("H", "T")] * 2, [p, -p]), "more than 0"),
        (lambda: cp.closed_form(penney("HH", "HT", cp.Deck({"H": 1, "T": 1}))).length().pgf(3), "converge"),
        (lambda: cp.closed_form(TAILS), "If a tally has no bound"),
        (lambda: cp.closed_form(lambda: 1), "A trial cannot"),
        (lambda: cp.closed_form(penney("HH", "T")).mean(), "length"),
        (lambda: cp.closed_form(penney("HH", "T")).length().pgf("z"), "must be a number"),
        (lambda: cp.closed_form(cp.Race(MANY, RUNS, replace=True)), "too large"),
        (lambda: cp.closed_form(cp.Race(MANY, RUNS, draws=40, replace=True)), "too large"),
        (lambda: cp.closed_form(cp.Count(COIN, cp.seq("HH"), draws=10**6, replace=True)), "too large"),
        (lambda: cp.closed_form(cp.Game(COIN, 0, lambda n, _: n + 1, replace=True)), "too large"),
    ],
)
def test_refusals(call, message):
    with pytest.raises(cp.CardprobError, match=message):
        call()
