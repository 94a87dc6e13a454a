import json
import random
from fractions import Fraction

import pytest

import cardprob as cp
from cardprob.cli.output import _json

PAIRS = cp.Distribution({"no pair": 384, "mixed": 16, "coloured": 8, "perfect": 7})
PAYS = {"perfect": 25, "coloured": 12, "mixed": 6}
SHEET = PAIRS.par_sheet(PAYS, otherwise=-1, out_of=86_320)


def test_perfect_pairs():
    assert SHEET.to_csv("percent", 3).splitlines() == [
        "outcome,pays,combinations,probability,1 in N,share of return",
        "perfect,25,1456,1.69%,1 in 59.3,42.2%",
        "coloured,12,1664,1.93%,1 in 51.9,23.1%",
        "mixed,6,3328,3.86%,1 in 25.9,23.1%",
        "no pair,-1,79872,92.5%,1 in 1.08,-92.5%",
        "total,,86320,100%,,-4.10%",
        "hit frequency,,,7.47%,1 in 13.4,",
        "house edge,,,,,4.10%",
        "variance,,,,,15.6",
        "standard deviation,,,,,3.95",
    ]
    assert "house edge,,,,,17/415\nvariance,,,,,2691816/172225" in SHEET.to_csv("fraction")
    assert "house edge,,,,,0.0409639" in SHEET.to_csv("one-in")


def test_the_figures_below_are_in_every_format():
    frame = SHEET.to_pandas()
    assert frame.loc["house edge", "share of return"] == Fraction(17, 415)
    assert frame.loc["hit frequency", "1 in N"] == Fraction(415, 31)
    assert json.loads(_json(SHEET))["below"][2] == ["house edge", None, None, None, None, "17/415"]
    for text in SHEET.to_latex(), SHEET.to_html(), SHEET.to_markdown(), SHEET.to_text():
        assert "house edge" in text
        assert "0.0409639" in text


def test_unlisted_outcomes_share_a_row_and_a_push_is_no_hit():
    sheet = PAIRS.par_sheet({"mixed": 0, "perfect": 1.5}, otherwise=-1)
    assert "combinations" not in sheet.columns
    assert [row[:3] for row in sheet.rows] == [
        ("mixed", 0, Fraction(16, 415)),
        ("perfect", Fraction(3, 2), Fraction(7, 415)),
        ("all others", -1, Fraction(392, 415)),
    ]
    assert sheet.below[1][:3] == ("hit frequency", None, Fraction(7, 415))


def test_outcomes_that_are_the_wins():
    assert [row[0] for row in cp.Distribution({-1: 5, 10: 1, 1: 2}).par_sheet().rows] == [10, 1, -1]


def test_outcomes_without_end():
    def tosses():
        count = 1
        while random.random() < 0.5:
            count += 1
        return count

    sheet = cp.solve(tosses).par_sheet({3: 4, 2: 1}, otherwise=-1, out_of=8)
    assert [row[2] for row in sheet.rows] == [1, 2, 5]
    assert sheet.below[2][-1] == Fraction(-1, 8)


@pytest.mark.parametrize(
    ("pays", "options", "message"),
    [
        (PAYS, {}, "does not list no pair"),
        (PAYS | {"prefect": 3}, {"otherwise": -1}, "Did you mean 'perfect'"),
        (PAYS, {"otherwise": -1, "out_of": 1000}, "multiple of 415"),
        (PAYS, {"otherwise": -1, "out_of": 0}, "out_of"),
        (PAYS, {"otherwise": "lose"}, "otherwise"),
        ({"perfect": "25 to 1"}, {"otherwise": -1}, "A payout"),
        (len, {"otherwise": -1}, "as a dict"),
        (None, {}, "what each pays"),
    ],
)
def test_bad_input(pays, options, message):
    with pytest.raises(cp.CardprobError, match=message):
        PAIRS.par_sheet(pays, **options)
