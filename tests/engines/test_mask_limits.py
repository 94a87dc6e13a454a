"""A rule that could see past a mask is checked with the real labels."""

import operator
from contextlib import suppress
from dataclasses import dataclass
from fractions import Fraction
from functools import partial
from operator import is_ as same

import pytest

import cardprob as cp
from cardprob.engines.walk.symmetry import proving

RANKS = cp.Deck.standard().by("rank")
KING, QUEEN = "K", "Q"
IS_KING, IS_QUEEN = partial(same, KING), partial(same, QUEEN)


def two_cards(judge, deck=RANKS, symmetric=True):
    def step(first, card):
        return card if first is None else cp.End(judge(first, card))

    return cp.Game(deck, None, step, symmetric=symmetric)


class Rules:
    @staticmethod
    def marriage(first, second):
        return first is KING and second is QUEEN


def with_a_handler(first, second):
    with suppress(TypeError):
        return first + second == "KQ"
    return False


@pytest.mark.parametrize(
    "judge",
    [
        lambda a, b: a is KING and b is QUEEN,
        lambda a, b: not (a is not KING or b is not QUEEN),
        lambda a, b: a is (KING if b is QUEEN else None),
        lambda a, b: (id(a), id(b)) == (id(KING), id(QUEEN)),
        lambda a, b: type(a) is str and (a, b) == ("K", "Q"),
        lambda a, b: type(a) in [str] and (a, b) == ("K", "Q"),
        lambda a, b: operator.is_(a, KING) and operator.is_(b, QUEEN),
        lambda a, b: all(map(same, (a, b), (KING, QUEEN))),
        lambda a, b: IS_KING(a) and IS_QUEEN(b),
        lambda a, b: Rules.marriage(a, b),
        with_a_handler,
    ],
)
def test_a_false_symmetry_that_masks_would_miss(judge):
    assert cp.solve(two_cards(judge, symmetric=False))[True] == Fraction(4, 663)
    with pytest.raises(ValueError, match="symmetric=True is false"):
        cp.solve(two_cards(judge))


def test_a_pattern_that_takes_labels_apart():
    def judge(first, second):
        match first, second:
            case ("K", _), ("Q", _):
                return True
        return False

    with pytest.raises(ValueError, match="symmetric=True is false"):
        cp.solve(two_cards(judge, RANKS.by(lambda rank: (rank, "x"))))


def test_labels_that_are_picked_from_the_deck():
    def judge(first, second):
        return len(RANKS) == 52 and (first, second) in {(RANKS.labels[9], RANKS.labels[4])}

    with pytest.raises(ValueError, match="symmetric=True is false"):
        cp.solve(two_cards(judge))


def test_a_true_symmetry_that_uses_is():
    assert cp.solve(two_cards(lambda a, b: a is b))[True] == Fraction(1, 17)


def test_masks_still_prove_a_rule_with_plain_helpers(monkeypatch):
    @dataclass(frozen=True)
    class Options:
        pairs: bool = True

    def judge(first, second):
        match first, second:
            case (a, b) if options.pairs is True:
                return operator.eq(a, b)

    options = Options()
    monkeypatch.setattr(proving.SymmetryCheck, "_check_in_full", None)
    assert cp.solve(two_cards(judge))[True] == Fraction(1, 17)
