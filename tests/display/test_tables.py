import csv
import html
import io
import re
import shutil
import subprocess
import sys
from fractions import Fraction

import matplotlib.pyplot as plt
import pytest
from markdown_it import MarkdownIt

import cardprob as cp
from cardprob.api import built_ins
from cardprob.games import NAMES

LABELS = [
    r"50% & $5_#{}~^\input",
    "=1+1",
    "a|b",
    "<b>x</b>",
    "$x$",
    "_a_ *b* [c](d) `e`",
    "[x]",
    "(y)",
    "T♥ ą é",
]


@pytest.fixture
def awkward():
    return cp.solve(cp.Race(cp.Deck(dict.fromkeys(LABELS, 1)), {label: cp.seq([label]) for label in LABELS}))


@pytest.fixture(autouse=True)
def no_figures_left():
    yield
    plt.close("all")


def first_cells(page):
    cells = re.findall(r"<tr>\s*<td[^>]*>(.*?)</td>", page.replace("<span>$</span>", "$"))
    assert not any("<" in cell for cell in cells)
    return [html.unescape(cell) for cell in cells]


def test_labels_stay_text(awkward):
    table = awkward.table()
    assert first_cells(table.to_html()) == LABELS
    assert first_cells(MarkdownIt().enable("table").render(table.to_markdown())) == LABELS
    assert [row[0] for row in csv.reader(io.StringIO(table.to_csv()))][1:] == [
        LABELS[0],
        "'=1+1",
        *LABELS[2:],
    ]
    assert list(table.to_pandas().index) == LABELS
    assert r"50\% \& \$5\_\#\{\}\texttt{\char126}\texttt{\char94}\textbackslash{}input" in table.to_latex()


def test_labels_stay_text_in_plots(awkward):
    for texts in awkward.plot().get_yticklabels(), awkward.plot(show="length").get_legend().get_texts():
        texts[0].figure.canvas.draw()
        assert [text.get_text() for text in texts] == LABELS
        assert not any(text.get_parse_math() for text in texts)


@pytest.mark.skipif(not shutil.which("pdflatex"), reason="needs pdflatex")
def test_every_table_compiles_and_fits_the_page(awkward, tmp_path):
    tables = [cp.table(game, name) for game in NAMES for name in built_ins.module(game).TABLES]
    tables += [awkward.table(), cp.Table.of({"W" * 90: awkward}), cp.solve("coin", tosses=9000).table()]
    body = "\n\n".join(
        table.to_latex(style) for table in tables for style in ("decimal", "fraction", "one-in")
    )
    preamble = r"\documentclass{article}\usepackage{booktabs,amsmath,longtable}\begin{document}"
    (tmp_path / "all.tex").write_text(f"{preamble}\n{body}\n\\end{{document}}")
    command = ["pdflatex", "-draftmode", "-interaction=nonstopmode", "all.tex"]
    log = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, errors="replace")
    assert (log.returncode, re.findall("Overfull.*", log.stdout)) == (0, [])


@pytest.mark.parametrize(
    ("style", "cells"),
    [
        ("decimal", ["0.667", "1.00e-400", "0", ""]),
        ("percent", ["66.7%", "1.00e-398%", "0%", ""]),
        ("one-in", ["1 in 1.50", "1 in 1.00e400", "0", ""]),
        ("fraction", ["2/3", f"1/{10**400}", "0", ""]),
    ],
)
def test_styles(style, cells):
    table = cp.Table(["n", "p"], enumerate([Fraction(2, 3), Fraction(1, 10**400), Fraction(0), None]))
    assert [line.partition(",")[2] for line in table.to_csv(style, 3).splitlines()[1:]] == cells
    assert max(map(len, table.to_text(style).splitlines())) <= 120


def test_pandas_keeps_the_fractions():
    frame = cp.solve("blackjack").table().to_pandas()
    assert frame.at[(4, 3), "probability"] == 1 / frame.at[(4, 3), "1 in N"] == Fraction(254, 270725)


def test_the_built_in_tables():
    patterns = dict(cp.table("race", "patterns").rows)
    assert round(patterns["straights' share of D's wins"] * 10**5) == 61565
    assert cp.verify({1: (p := patterns["both anywhere in the deck"]), 0: 1 - p}, {1: 769}, trials=10**9)
    by_card, outcomes = cp.table("race", "length").rows, cp.table("race", "outcomes").rows
    assert [sum(column) for column in zip(*by_card, strict=True)][1:] == [row[1] for row in outcomes[:3]]
    assert outcomes[0][3] + outcomes[1][3] == 1
    assert [row[1] for row in cp.table("poker", "hands", cards=7).rows][:2] == [4324, 37260]
    assert [p * 8 for _, p in cp.table("coin", "longest", tosses=3).rows] == [1, 4, 2, 1]
    assert [p * 8 for _, p in cp.table("coin", "longest", tosses=3).rows] == [1, 4, 2, 1]
    assert cp.table("blackjack", "totals", aces="fixed").rows[-1] == (21, Fraction(32, 663), 0, None, None)
    assert (
        cp.table("cheat", "seats").rows[-1][1]
        == (2 * Fraction(90289, 131395550) + Fraction(478333, 752538150)) / 3
    )
    assert round(cp.table("dealer", "up", decks=8).rows[4][-1] * 10**6) == 422922
    assert cp.table("cupcake", "seats", designs=3).rows[0] == (
        "A",
        Fraction(43, 56),
        Fraction(183, 280),
        Fraction(463, 70),
    )


def test_rare_outcomes_stay_visible():
    _, ax = plt.subplots()
    assert cp.solve("race").plot(ax, sample={"none": 990, "C": 10}) is ax
    assert ax.get_xscale() == "log"
    assert ax.get_xlim()[0] < min(bar.get_width() for bar in ax.patches) / 10
    assert ax.lines[0].get_xdata()[0] == 0.01


def test_a_tally_is_plotted_along_an_axis():
    tally = cp.solve("cupcake", designs=3).tally("A")
    assert {round(bar.get_center()[0]): bar.get_height() for bar in tally.plot().patches} == {
        n: float(p) for n, p in tally.items()
    }


@pytest.mark.parametrize(
    ("module", "use", "extra"),
    [("matplotlib.pyplot", cp.Result.plot, "plot"), ("pandas", lambda r: r.table().to_pandas(), "pandas")],
)
def test_a_missing_extra_says_what_to_install(awkward, monkeypatch, module, use, extra):
    monkeypatch.setitem(sys.modules, module, None)
    with pytest.raises(cp.CardprobError, match=rf"cardprob\[{extra}\]"):
        use(awkward)


def test_floats_and_notes_among_numbers():
    assert cp.Distribution({-1.5: 1, -1: 1}).table().to_csv().splitlines()[1].startswith("-1.5,")
    assert r"$-$2.5${}\times10^{-7}$" in cp.Table(["a"], [(-2.5e-7,)]).to_latex()
    assert cp.Table(["a", "b"], [(1, Fraction(1, 3)), (2, "=x")]).to_csv(digits=3) == "a,b\n1,0.333\n2,'=x"


def test_an_ogonek_is_not_a_cedilla():
    assert r"\k{a}" in cp.Table(["Tysiąc"], []).to_latex()
