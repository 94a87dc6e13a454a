from decimal import ROUND_HALF_UP, Context, Decimal
from fractions import Fraction

import pytest
from hypothesis import example, given
from hypothesis import strategies as st

import cardprob as cp
from cardprob.display.numbers import decimal
from cardprob.maths.rationals import in_full, ratio, read_integer


@pytest.fixture
def result():
    return cp.solve(cp.Race(cp.Deck({"a": 2, "b": 2}), {"Ann": cp.seq("aa"), "Bob": cp.seq("bab")}))


def test_events(result):
    assert result.probability("Ann") == Fraction(1, 2)
    assert (
        result.probability({"Ann", "Bob", "tie"})
        == result.probability(lambda o: o != "none")
        == Fraction(5, 6)
    )
    assert result.given({"Ann", "Bob"})["none"] == 0
    with pytest.raises(KeyError, match="Did you mean 'Ann'"):
        result.probability({"Anne"})
    with pytest.raises(ValueError, match="cannot happen"):
        result.given("tie")


def test_lengths_survive_map_and_given(result):
    won = result.map(lambda outcome: outcome != "none")
    assert (
        won.length(True)
        == result.given({"Ann", "Bob"}).length()
        == {2: Fraction(1, 5), 3: Fraction(2, 5), 4: Fraction(2, 5)}
    )
    assert (won.mean(), won.variance(), won[7]) == (Fraction(5, 6), Fraction(5, 36), 0)
    with pytest.raises(TypeError, match="must be a number, not 'Ann'"):
        result.mean()


def test_a_result_is_immutable(result):
    with pytest.raises(TypeError):
        result["Ann"] = 1


def test_printing(result):
    assert str(result).splitlines()[2:] == [
        "outcome  probability  1 in N  mean deciding card",
        "-------  -----------  ------  ------------------",
        "Ann         0.500000  1 in 2             3.00000",
        "Bob         0.333333  1 in 3             3.50000",
        "none        0.166667  1 in 6                   -",
        "",
        "Exactly:",
        "Ann   1/2",
        "Bob   1/3",
        "none  1/6",
    ]


@given(st.integers(-(10**60), 10**60), st.integers(1, 10**500), st.integers(1, 40))
@example(9999995, 10**7, 6)
@example(125, 1000, 2)
def test_decimals_are_rounded_correctly(top, bottom, digits):
    assert Decimal(decimal(top, bottom, digits)) == Context(digits, ROUND_HALF_UP).divide(top, bottom)


def test_integers_of_any_size():
    assert read_integer(in_full(-(7**9000))) == -(7**9000)
    assert ratio(6**9000, 10**9000) == Fraction(3, 5) ** 9000
