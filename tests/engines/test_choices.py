from fractions import Fraction
from itertools import product

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from oracle import brute, decks, orders

import cardprob as cp
from cardprob import Add, Choose, End

DIE = cp.Deck(dict.fromkeys(range(1, 7), 1))


def mean(chances):
    return sum(outcome * p for outcome, p in chances.items())


@st.composite
def games(draw, cards, nested=False):
    deck = draw(decks(cards))
    plain = st.integers(0, 2) | st.integers(0, 2) | st.sampled_from([-2, 0, 1, Fraction(5, 2)]).map(End)
    option = plain | st.builds(Add, plain, st.just({"t": 1}))

    def choices(options):
        return st.lists(options, min_size=2, max_size=2).map(lambda both: Choose(dict(enumerate(both))))

    choice = choices(option | choices(option) if nested else option)
    table = {(state, label): draw(option | choice) for state in range(3) for label in deck.counts}
    return cp.Game(
        deck,
        draw(choice),
        lambda state, card: table[state, card],
        finish=int,
        draws=draw(st.integers(0, len(deck))),
        replace=draw(st.booleans()),
        tallies=["t"],
        outcome=lambda end, tallies: end * (1 - tallies["t"]) ** 2,
    )


@settings(max_examples=40)
@given(games(cards=3).filter(lambda game: game.draws < 3 and len(game.deck.counts) == 2))
def test_no_strategy_does_better(game):
    """A strategy names an option for each start of an order."""
    histories = sorted({order[:n] for order, _ in orders(game) for n in range(game.draws + 1)})
    strategies = (
        dict(zip(histories, picks, strict=True)) for picks in product((0, 1), repeat=len(histories))
    )
    worths = [
        (s[()], mean(brute(game, lambda order, s=s: game.play(order, lambda d: s[d.seen]))))
        for s in strategies
    ]
    result = cp.solve(game)
    assert result.choices == {option: max(w for first, w in worths if first == option) for option in (0, 1)}
    assert result.mean() == max(result.choices.values())


@given(games(cards=5, nested=True))
def test_the_distribution_is_that_of_the_policy(game):
    result = cp.solve(game)
    assert dict(result) == brute(game, lambda order: game.play(order, result.policy))


def test_the_first_listed_wins_a_tie():
    options = {"safe": End(Fraction(7, 2)), "roll": None}
    safe, bold = (
        cp.solve(cp.Game(DIE, Choose(dict(o)), lambda _, n: End(n)))
        for o in (options.items(), reversed(options.items()))
    )
    assert (dict(safe), len(bold)) == ({Fraction(7, 2): 1}, 6)


def guessing(deck, symmetric):
    """Guess each card. A right guess that follows the same card, or a pair seen before, scores double."""

    def guess(last, pairs):
        return Choose({label: (label, last, pairs) for label in deck.counts})

    def step(state, card):
        mine, last, pairs = state
        pair = frozenset([last, card])
        return Add(guess(card, pairs | {pair}), {"score": (mine == card) * (1 + (pair in pairs))})

    return cp.Game(
        deck,
        guess(None, frozenset()),
        step,
        tallies=["score"],
        outcome=lambda _, t: t["score"],
        symmetric=symmetric,
    )


@pytest.mark.parametrize("counts", [(2, 2, 2), (1, 2, 3), (2, 1, 1, 1)])
def test_symmetry(counts):
    deck = cp.Deck(dict(zip("abcde", counts, strict=False)))
    game = guessing(deck, True)
    merged, plain = cp.solve(game), cp.solve(guessing(deck, False))
    assert (merged.choices, merged.mean()) == (plain.choices, plain.mean())
    assert dict(merged) == brute(game, lambda order: game.play(order, merged.policy))


def test_symmetry_reaches_a_whole_deck():
    ranks = cp.Deck.standard("789TJQKA").by("rank")
    guess = Choose({rank: rank for rank in ranks.counts})
    game = cp.Game(
        ranks,
        guess,
        lambda mine, card: guess if mine != card else End(1),
        finish=lambda _: 0,
        draws=20,
        symmetric=True,
    )
    result = cp.solve(game, max_memory="50MB")
    assert len(set(result.choices.values())) == 1
    cp.assert_consistent(result, cp.simulate(game, 1200, seed=1, policy=result.policy), tolerance=0.2)


def test_the_policy_where_symmetry_merges_only_some_namings():
    def step(state, card):
        last, pairs = state
        pairs |= {(last, card)}
        return End(0) if (card, last) in state[1] else Choose({"stop": End(len(pairs)), "go": (card, pairs)})

    deck = cp.Deck({"a": 2, "b": 2, "c": 1, "d": 1})
    game, plain = (cp.Game(deck, (None, frozenset()), step, lambda _: 9, symmetric=s) for s in (True, False))
    result = cp.solve(game)
    assert dict(result) == dict(cp.solve(plain)) == brute(game, lambda order: game.play(order, result.policy))


def test_simulating_under_the_policy(tmp_path):
    game = guessing(cp.Deck(dict.fromkeys("ab", 2)), True)
    result = cp.solve(game, cache="mine")
    sample = cp.simulate(game, 6000, seed=1, policy=cp.solve(game, cache="mine").policy)
    cp.assert_consistent(game, sample, tolerance=0.05)
    assert cp.simulate(game, 6000, seed=1, policy=result.policy, workers=2) == sample
    result.save(tmp_path / "r.json")
    assert cp.load(tmp_path / "r.json").choices == result.choices


def test_one_turn_of_pig():
    def step(total, face):
        return (
            End(0)
            if face == 1
            else Choose({"hold": End(total + face)} | ({"roll": total + face} if total < 40 else {}))
        )

    assert float(cp.solve(cp.Game(DIE, 0, step, replace=True)).mean()) == pytest.approx(8.141794893727)


def test_decisions_without_end():
    def step(_, face):
        return End(0) if face == 1 else Choose({"again": None, "keep": End(face)})

    game = cp.Game(DIE, Choose({"play": None, "leave": End(3)}), step, replace=True)
    result = cp.solve(game)
    assert (result.choices, dict(result)) == (
        {"play": Fraction(15, 4), "leave": 3},
        dict.fromkeys([0, 4, 5, 6], Fraction(1, 4)),
    )
    assert result.length().mean() == Fraction(3, 2)
    cp.assert_consistent(result, cp.simulate(game, 5000, seed=1, policy=result.policy), tolerance=0.06)


def test_a_tie_never_makes_play_endless():
    patient = cp.Game(DIE, None, lambda _, face: Choose({"again": None, "keep": End(face)}), replace=True)
    assert dict(cp.solve(patient)) == {6: 1}


@pytest.mark.parametrize(
    ("attempt", "message"),
    [
        (lambda: Choose({}), "at least one option"),
        (
            lambda: cp.solve(cp.Game(DIE, Choose({"a": End("win"), "b": End(0)}), max)),
            "must be a number, not 'win'",
        ),
        (lambda: cp.solve(cp.Game(DIE, Choose({"a": 0}), max, replace=True)), "may never end"),
        (lambda: cp.simulate(cp.Game(DIE, Choose({"a": End(0)}), max)), "policy=solve"),
        (
            lambda: cp.Game(DIE, Choose({"stand": End(0)}), max).play([], lambda _: "stnad"),
            "Did you mean 'stand'",
        ),
    ],
)
def test_errors(attempt, message):
    with pytest.raises(cp.CardprobError, match=message):
        attempt()


def test_the_command_line_plays_the_best_policy(cli, tmp_path):
    file = tmp_path / "bet.py"
    file.write_text(
        "from cardprob import *\n"
        "problem = Game(Deck({1: 1, 9: 1}), Choose({'keep': End(3), 'draw': 0}), lambda _, card: End(card))"
    )
    assert "draw                5" in cli("solve", file)[1]
    assert cli("simulate", file, "--seed", 1, "--trials", 2000, "--output", tmp_path / "c.csv")[0] == 0
    assert cli("verify", file, "--counts", tmp_path / "c.csv", "--tolerance", 0.1)[0] == 0
