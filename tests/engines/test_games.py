from collections import Counter
from fractions import Fraction

import pytest
from hypothesis import given
from hypothesis import strategies as st
from oracle import brute, decided, decks, patterns, with_lengths

import cardprob as cp
from cardprob.engines.chains import long_runs

RANKS = cp.Deck.standard().by("rank")
COIN = cp.Deck({"H": 1, "T": 1})


@st.composite
def games(draw, replace=False, tallies=True):
    """A random table of moves."""
    deck = draw(decks())
    move = st.integers(0, 3) | st.integers(0, 3) | st.sampled_from("xy").map(cp.End)
    if tallies:
        amounts = st.dictionaries(st.sampled_from("AB"), st.sampled_from([-1, 1, 2, Fraction(3, 2), 1000]))
        move |= st.builds(cp.Add, move, amounts)
    table = {(state, label): draw(move) for state in range(4) for label in deck.counts}
    return cp.Game(
        deck,
        0,
        lambda state, card: table[state, card],
        finish=lambda state: state % 2,
        draws=draw(st.integers(0, 4) if replace else st.none() | st.integers(0, len(deck))),
        replace=replace,
        tallies=("A", "B") if tallies else (),
        outcome=lambda end, tallies: (end, *tallies.values()),
    )


@given(games() | games(replace=True))
def test_a_game_equals_play(game):
    result = cp.solve(game)
    assert dict(result) == brute(game)
    assert dict(result.tally("B")) == brute(game, lambda order: game.play(order)[2])


@given(st.data())
def test_a_race_with_replacement_equals_play(data):
    deck = data.draw(decks(cards=4))
    race = cp.Race(deck, {name: data.draw(patterns(deck)) for name in "XY"}, draws=4, replace=True)
    assert with_lengths(cp.solve(race)) == brute(race, decided(race))


@given(games(replace=True, tallies=False), st.integers(30, 45))
def test_a_long_run_equals_the_walk(short, draws):
    game = cp.Game(short.deck, 0, short.step, short.finish, draws=draws, replace=True)
    walked = cp.solve(game)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(long_runs, "FEW_DRAWS", 0)
        chained = cp.solve(game)
    assert with_lengths(chained) == with_lengths(walked)
    assert (chained.length().mean(), chained.length().variance()) == (
        walked.length().mean(),
        walked.length().variance(),
    )


def test_a_million_tosses():
    at_least = [cp.solve("coin", tosses=10**6, run=run) for run in (19, 20)]
    assert float(at_least[0][True]) - float(at_least[1][True]) == pytest.approx(0.235424003352, abs=1e-12)
    length = at_least[1].length(True)
    assert float(length[21]) * float(at_least[1][True]) == pytest.approx(2**-21)
    with pytest.raises(cp.TooLarge, match="too many lengths"):
        dict(length)


@pytest.mark.filterwarnings("ignore:.*change calls")
def test_step_sees_each_pair_that_can_arise_once():
    calls = Counter()

    def step(aces, card):
        calls[aces, card] += 1
        return aces + (card == "A")

    cp.solve(cp.Game(cp.Deck({"A": 2, "x": 3, "y": 3, "gone": 0}), 0, step, finish=str))
    assert calls == Counter({(aces, card) for aces in range(3) for card in "Axy"} - {(2, "A")})


def test_labels_that_no_move_tells_apart_merge():
    first_ace = cp.Game(cp.Deck.standard(), 1, lambda n, card: cp.End(n) if card.rank == "A" else n + 1)
    assert cp.solve(first_ace, max_memory="100MB").mean() == Fraction(53, 5)


def snap(state, card):
    last, pairs = state
    if frozenset([last, card]) in pairs:
        return cp.End(len(pairs))
    return cp.Add((card, pairs | {frozenset([last, card])}), {"same": last == card})


@given(decks(), st.sampled_from([None, "a"]), st.booleans())
def test_a_symmetric_game_equals_play(deck, first, replace):
    options = {"draws": min(4, len(deck)), "replace": True} if replace else {}
    outcome = {"tallies": ["same"], "outcome": lambda end, tallies: (end, tallies["same"])}
    game = cp.Game(deck, (first, frozenset()), snap, symmetric=True, **outcome, **options)
    assert dict(cp.solve(game)) == brute(game)


@pytest.mark.parametrize(
    ("step", "finish"),
    [
        (lambda last, card: cp.End(1) if card == "7" else card, bool),
        (lambda last, card: cp.End(1) if last == card == "7" else card, bool),
        (lambda last, card: cp.End(1) if last and card > last else card, bool),
        (lambda last, card: cp.End(card), bool),
        (lambda last, card: card, lambda last: last == "7"),
    ],
)
def test_a_false_symmetry_is_refused(step, finish):
    with pytest.raises(ValueError, match="symmetric=True is false"):
        cp.solve(cp.Game(RANKS, None, step, finish, draws=3, symmetric=True))


@pytest.mark.parametrize(
    ("attempt", "message"),
    [
        (lambda: cp.solve(cp.Game(COIN, 0, lambda n, card: n)), "cards ran out in state 0.*no finish"),
        (lambda: cp.Game(COIN, 0, lambda n, card: n).play("HT"), "no finish"),
        (lambda: cp.solve(cp.Game(COIN, 0, lambda n, card: [n])), "must be hashable"),
        (lambda: cp.Game(COIN, [], max), "must be hashable"),
        (lambda: cp.Game(cp.Deck({1: 2}), 0, max, symmetric=True), "1 cannot be one"),
        (
            lambda: cp.solve(cp.Game(COIN, 0, lambda n, c: cp.Add(n, {"scor": 1}), tallies=["score"])),
            "mean 'score'",
        ),
        (lambda: cp.solve("coin", engine="sweep"), "sweep engine cannot take a Game"),
        (lambda: cp.solve("poker", cards=8), "cards must be from 5 to 7"),
        (lambda: cp.solve("cheat", seat=7), "seat must be from 1 to 6"),
        (lambda: cp.solve("blackjack", aces="sfot"), "Did you mean 'soft'"),
    ],
)
def test_errors(attempt, message):
    with pytest.raises(cp.CardprobError, match=message):
        attempt()


def test_the_users_exception_keeps_its_type_and_gains_its_place():
    with pytest.raises(ZeroDivisionError) as caught:
        cp.solve(cp.Game(cp.Deck({0: 1}), 7, lambda state, card: state // card))
    assert caught.value.__notes__ == ["This arose in step, at state 7 and card 0."]
    assert caught.traceback[-1].name == "<lambda>"


def test_a_mix():
    def heads(n):
        return cp.Race(COIN, {"yes": cp.seq("H")}, draws=n, replace=True)

    result = cp.solve(cp.Mix([heads(1), heads(2)], weights=[0.25, 0.75]))
    assert with_lengths(result) == {
        ("yes", 1): Fraction(1, 2),
        ("yes", 2): Fraction(3, 16),
        ("none", 1): Fraction(1, 8),
        ("none", 2): Fraction(3, 16),
    }


def test_very_large_counts():
    loaded = cp.Deck({"H": 2**60 - 1, "T": 2**59})
    race = cp.Race(loaded, {"x": cp.seq("HT"), "y": cp.seq("TT")}, draws=5, replace=True)
    assert with_lengths(cp.solve(race)) == brute(race, decided(race))
