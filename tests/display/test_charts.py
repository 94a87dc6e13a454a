from fractions import Fraction

import pytest

import cardprob as cp

ROWS = [(12, 3, "hit", Fraction(1, 2)), (12, 2, "<b>", Fraction(1, 4)), (11, 2, "hit", Fraction(1, 8))]
TABLE = cp.Table(["total", "up", "best", "chance"], ROWS)


def test_pivot():
    chart = TABLE.pivot("total", "up", "best")
    assert (chart.columns, chart.rows) == (("total", 2, 3), ((11, "hit", None), (12, "<b>", "hit")))
    assert (
        TABLE.pivot(["total", "best"], "up", "chance").to_csv("percent", 2).splitlines()[1] == "12,hit,,50%"
    )


def test_a_chart_has_a_colour_for_each_text():
    html = TABLE.pivot("total", "up", "best").to_html()
    assert (html.count('background:#EE8866">hit'), html.count('background:#77AADD">&lt;b&gt;')) == (2, 1)
    assert "background" not in TABLE.to_html() + TABLE.pivot("total", "up", "chance").to_html()


def test_pivot_refuses_two_values_for_a_cell_and_an_unknown_column():
    with pytest.raises(cp.CardprobError, match="both 'hit' and '<b>'"):
        TABLE.pivot("total", "total", "best")
    with pytest.raises(cp.CardprobError, match="Did you mean 'best'"):
        TABLE.pivot("total", "up", "bets")
