"""A float stands for the short decimal or small fraction that rounds to it, wherever it is met."""

from decimal import Decimal
from fractions import Fraction
from math import sqrt

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import cardprob as cp
from cardprob.support.exactness import exact

pytestmark = pytest.mark.filterwarnings("error::UserWarning")
DIE = cp.Deck(dict.fromkeys(range(1, 7), 1))
HEADS = cp.Distribution({0: 1, 1: 3, 2: 3, 3: 1})


@given(st.integers(-(10**5), 10**5), st.integers(1, 10**4))
def test_a_small_fraction(top, bottom):
    assert exact("x", top / bottom) == Fraction(top, bottom)


@given(st.integers(-(10**12) + 1, 10**12 - 1), st.integers(-30, 30))
def test_a_short_decimal(digits, exponent):
    assert exact("x", float(f"{digits}e{exponent}")) == digits * Fraction(10) ** exponent


@pytest.mark.parametrize(
    ("value", "meant"),
    [
        (1 / 2598960, "1/2598960"),
        (2.0**-30, f"1/{2**30}"),
        (2.0**53 - 1, str(2**53 - 1)),
        (np.float32(0.1), "1/10"),
        (np.float32(1 / 3), "1/3"),
        (np.float64(5 / 7), "5/7"),
        (Decimal("0.95"), "19/20"),
    ],
)
def test_other_numbers(value, meant):
    assert exact("x", value) == Fraction(meant)


@pytest.mark.parametrize("value", [sqrt(2), 0.1 + 0.2, 1e6 * sqrt(3)])
def test_any_other_float_is_its_printed_decimal_with_a_warning(value):
    with pytest.warns(UserWarning, match="write a Fraction") as caught:
        assert cp.Distribution({value: 1}).mean() == Fraction(str(value))
    assert caught[0].filename == __file__


def test_means_and_look_ups():
    thirds, tenths = HEADS.map(lambda k: k / 3), HEADS.map(lambda k: Fraction(k, 10))
    assert (thirds.mean(), thirds.variance()) == (Fraction(1, 2), Fraction(1, 12))
    assert thirds[Fraction(1, 3)] == thirds[1 / 3] == tenths[0.1] == tenths.get(0.2) == Fraction(3, 8)
    assert (tenths.probability({0.1, 0.3}), tenths.given([0.1, 0.2])[0.1]) == (Fraction(1, 2), Fraction(1, 2))
    assert 0.3 in tenths
    assert tenths.map(lambda x: ("pays", x))["pays", 0.1] == Fraction(3, 8)
    assert cp.Sample({0.1: 4})[Fraction(1, 10)] == 4


def test_two_spellings_are_one_outcome():
    def step(drawn, face):
        return cp.End(0.1) if drawn else cp.End(Fraction(1, 10)) if face < 3 else 1

    result = cp.solve(cp.Game(DIE, 0, step))
    assert (len(result), result[0.1], result.length(0.1).mean()) == (1, 1, Fraction(5, 3))
    assert (
        len(
            cp.Table.of({"a": HEADS.map(lambda k: k / 10), "b": HEADS.map(lambda k: Fraction(k, 10))}).columns
        )
        == 5
    )


def test_tallies_and_choices():
    game = cp.Game(DIE, 0, lambda _, face: cp.Add(cp.End(), {"x": face / 3}), tallies=["x"])
    assert (cp.solve(game).tally("x").mean(), cp.solve(game).tally("x")[2 / 3]) == (
        Fraction(7, 6),
        Fraction(1, 6),
    )
    bet = cp.Game(DIE, cp.Choose({"keep": cp.End(7 / 6), "roll": 0}), lambda _, face: cp.End(face / 3))
    assert cp.solve(bet).choices == {"keep": Fraction(7, 6), "roll": Fraction(7, 6)}


def test_checks():
    payouts = cp.Distribution({Fraction(6, 5): 1, Fraction(-1, 3): 1})
    assert cp.verify(payouts, {1.2: 50_000, -1 / 3: 50_000}, relative={1.2: 0.1}).verdict == "consistent"
    assert cp.verify(payouts.map(float), dict.fromkeys(payouts, 50_000)).verdict == "consistent"
    assert cp.verify(payouts, {1.25: 50_000, -1 / 3: 50_000}).verdict == "inconsistent"
    deal = cp.Deal(DIE, {"hand": 1}, lambda hand: Fraction(hand[0], 10))
    assert cp.audit(deal, lambda order: order[0] / 10, trials=50)
