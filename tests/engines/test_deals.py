from fractions import Fraction
from itertools import product

import icepool
import pytest
import sympy
from hypothesis import given
from hypothesis import strategies as st
from oracle import brute, decks

import cardprob as cp


def accepted(deal):
    everything = brute(deal)
    rejected = everything.pop(cp.Deal.REJECTED, 0)
    return {outcome: p / (1 - rejected) for outcome, p in everything.items()}


@st.composite
def hands(draw):
    deck = draw(decks())
    north = draw(st.integers(1, len(deck)))
    return deck, {"north": north, "south": draw(st.integers(0, len(deck) - north))}


@given(hands())
def test_listing_equals_play(dealt):
    deal = cp.Deal(*dealt, outcome=lambda south, north: (north, south), given=lambda north: "a" in north)
    assert dict(cp.solve(deal)) == accepted(deal)


@given(hands(), st.sampled_from([None, "ace".__contains__]), st.sampled_from([None, "ace".__contains__]))
def test_folding_equals_play(dealt, by, given_by):
    trace = cp.Fold(
        by=by, start=(), step=lambda seen, group, north, south: (*seen, (group, north, len(south)))
    )
    has_a = cp.Fold(by=given_by, start=False, step=lambda has, group, north: has or "a" in north)
    for condition in None, has_a:
        deal = cp.Deal(*dealt, outcome=trace, given=condition)
        assert dict(cp.solve(deal)) == accepted(deal)


@given(st.lists(st.integers(2, 9), min_size=3, max_size=6), st.integers(1, 3), st.integers(1, 3))
def test_icepool_agrees(counts, first, second):
    deck = dict(enumerate(counts))
    die = icepool.Deck(deck).deal(first).expand().map(lambda hand: _then(deck, hand, second), star=False)
    deal = cp.Deal(cp.Deck(deck), {"a": first, "b": second}, lambda a, b: max(a) * sum(b))
    assert dict(cp.solve(deal)) == {o: Fraction(n, die.denominator()) for o, n in die.items() if n}


def _then(deck, hand, size):
    return icepool.Deck({label: n - hand.count(label) for label, n in deck.items()}).deal(size).sum() * max(
        hand
    )


def test_hands_arrive_in_the_decks_order():
    deal = cp.Deal(cp.Deck({"z": 1, "a": 1, "m": 1}), {"hand": 3}, outcome="".join)
    assert (deal.play("amz"), dict(cp.solve(deal))) == ("zam", {"zam": 1})


@pytest.mark.parametrize(
    ("attempt", "message"),
    [
        (lambda deck: cp.Deal(deck, {"a": 30, "b": 30}, max), "hands take 60 cards, but the deck holds 52"),
        (
            lambda deck: cp.solve(cp.Deal(deck, {"hand": 1}, len, given=lambda hand: False)),
            "given never holds",
        ),
        (lambda deck: cp.Deal(deck, {"north": 1, "south": 1}, lambda nort, south: 0), "Did you mean 'north'"),
        (lambda deck: cp.solve(cp.Deal(deck, {"hand": 13}, len)), "635,013,559,600 different deals.*Fold"),
        (lambda deck: cp.solve(cp.Deal(cp.Deck({"a": sympy.Symbol("n")}), {"hand": 1}, len)), "closed_form"),
        (lambda deck: cp.solve(cp.Deal(deck, {"h": 1}, len, lambda h: (c for c in h))), "generator"),
        (lambda deck: cp.solve(cp.Deal(deck, {"h": 1}, lambda h: cp.End(1))), "plain value"),
        (lambda deck: cp.closed_form("tysiac", "overal"), "Did you mean 'overall'"),
    ],
)
def test_errors(attempt, message):
    with pytest.raises(cp.CardprobError, match=message):
        attempt(cp.Deck.standard())


@pytest.mark.parametrize(
    "rules",
    [
        {"outcome": lambda one, two: one.count("a") - two.count("b")},
        {"outcome": lambda two: "a" in two, "given": lambda one: "c" not in one},
        {"outcome": lambda one, two: len({*one, *two})},
        {"outcome": cp.Fold(start=0, step=lambda n, label, one, two: n + bool(one and two))},
    ],
)
def test_closed_forms_equal_the_engine(rules):
    a, b = sympy.symbols("a b")

    def deal(a, b):
        return cp.Deal(cp.Deck({"a": a, "b": b, "c": 2}), {"one": 1, "two": 2}, **rules)

    formulas = cp.closed_form(deal(a, b))
    for counts in list(product(range(5), repeat=2))[1:]:
        exact = cp.solve(deal(*counts))
        assert {o: f.subs(zip((a, b), counts, strict=True)) for o, f in formulas.items()} == {
            o: exact[o] for o in formulas
        }


@pytest.mark.parametrize(("suits", "ranks"), list(product([1, 2, 5], [2, 3, 4])))
def test_tysiacs_closed_forms_equal_the_engine(suits, ranks):
    by_outs, overall = cp.closed_form("tysiac")[True], cp.closed_form("tysiac", "overall")[True]
    cards, others = suits * ranks, suits * (ranks - 2)
    for hand in {1, min(2, suits), suits + others}:
        for kitty in {0, 1, cards - hand}:
            sizes = {"suits": suits, "ranks": ranks, "hand": hand, "kitty": kitty}
            assert overall.subs(sizes).doit() == cp.solve("tysiac", **sizes)[True]
            for outs in range(max(0, hand - others), min(hand, suits) + 1):
                exact = cp.solve("tysiac", outs=outs, **sizes)[True]
                assert by_outs.subs({"outs": outs, "kitty": kitty, "unseen": cards - hand}) == exact


def test_closed_forms_are_short():
    a, b = sympy.symbols("a b")
    deal = cp.Deal(cp.Deck({"a": a, "b": b, "c": 60 - a - b}), {"h": 7}, lambda h: "a" in h and "b" in h)
    assert len(cp.closed_form(deal)[True].atoms(sympy.binomial)) == 3


def test_hands_that_nothing_names_cost_nothing():
    table = cp.Deal(cp.Deck.standard().by("suit"), dict.fromkeys("nesw", 13), lambda s: s.count("s"))
    assert cp.solve(table, max_memory="100MB").mean() == Fraction(13, 4)
