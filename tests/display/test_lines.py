from fractions import Fraction

import numpy as np
import pytest
from matplotlib.figure import Figure

import cardprob as cp

GRID = cp.Table.grid(
    lambda a, b: None if a == b else Fraction(a, a + b), [6, 1, 2], [2, 3], "a", "share", across="b"
)


def drawn(table, ax=None):
    return table.plot(ax or Figure().subplots(), show="lines")


def points(line):
    return [(x, None if np.isnan(y) else y) for x, y in line.get_xydata().tolist()]


def texts(items):
    return [text.get_text() for text in items]


def test_a_grid_has_a_line_for_each_column_to_scale_and_with_gaps():
    ax = drawn(GRID)
    assert list(map(points, ax.lines)) == [
        [(1, 1 / 3), (2, None), (6, 0.75)],
        [(1, 0.25), (2, 0.4), (6, 2 / 3)],
    ]
    legend = ax.get_legend()
    assert (texts(legend.texts), legend.get_title().get_text()) == (["2", "3"], "b")
    assert (ax.get_xlabel(), ax.get_ylabel(), ax.get_title()) == ("a", "share", "")


def test_percentages_follow_the_table():
    mixed = cp.Table(["n", "chance", "mean"], [(1, Fraction(1, 2), 3), (2, Fraction(1, 3), 4)])
    tables = GRID, GRID.styled("percent"), mixed.styled("percent")
    assert ["%" in drawn(t).get_yticklabels()[1].get_text() for t in tables] == [False, True, False]


def test_an_ordinary_table():
    rows = [("b", "x", 2), ("a", "y", "n/a"), (3, "z", 1)]
    ax = drawn(cp.Table(["deck", "note", "wins"], rows, below=[("total", None, 3)]))
    assert (list(map(points, ax.lines)), ax.get_ylabel()) == ([[(0, 2), (1, None), (2, 1)]], "wins")
    assert texts(ax.get_xticklabels()) == ["b", "a", "3"] and not ax.get_legend().get_visible()


def test_a_second_table_joins_the_first_and_1_in_n_is_left_out():
    ax = drawn(cp.Distribution({1: 1, 2: 3}).table())
    drawn(cp.Table(["outcome", "_seen"], [(1, 0.3), (2, 0.7)]), ax)
    assert texts(ax.get_legend().texts) == ["probability", "_seen"] and ax.get_legend().get_visible()


def test_a_point_between_gaps_is_marked_on_a_long_line():
    (line,) = drawn(cp.Table(["n", "p"], [(n, None if n in (4, 6) else n) for n in range(50)])).lines
    assert np.flatnonzero(line.get_markevery()).tolist() == [5]


def test_text_stays_text():
    bad = r"$\nothing{$"  # which matplotlib would fail to set as mathematics
    ax = drawn(cp.Table.grid(lambda *_: 1, [bad, cp.Math("p^2")], [bad, cp.Math("q")], bad, bad, across=bad))
    ax.figure.draw_without_rendering()
    assert texts(ax.get_legend().texts) == [bad, "$q$"]


@pytest.mark.parametrize(
    ("table", "show", "message"),
    [
        (GRID, "line", "Did you mean 'lines'"),
        (cp.Table(["a", "b"], []), "lines", "nothing to draw"),
        (cp.Table(["a", "b"], [(1, "hit"), (2, None)]), "lines", "nothing to draw"),
        (cp.Table(["a", "b"], [(1, 10**400)]), "lines", "too large to draw"),
    ],
)
def test_refusals(table, show, message):
    with pytest.raises(cp.CardprobError, match=message):
        table.plot(Figure().subplots(), show=show)
