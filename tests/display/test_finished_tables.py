import shutil
import subprocess
from fractions import Fraction

import matplotlib
import pytest
from sympy.abc import p

import cardprob as cp

matplotlib.use("agg")
LONG = Fraction(3**90, 2**150)
MATHS = cp.Table(
    [cp.Math("n"), cp.Math(r"p_{\max}"), "$5 & up"], [(1, p / (1 + p), cp.Math("|x| < 1")), (2, None, "x_1")]
)
GRID = cp.Table.grid(lambda a, b: None if a == b else Fraction(a, a + b), [1, 2], [1, 3], by="a")


def column(values, *style, **options):
    table = cp.Table(["n", "x"], enumerate(values))
    return [line.partition(",")[2] for line in table.to_csv(*style, **options).splitlines()[1:]]


@pytest.mark.parametrize(
    ("values", "options", "shown"),
    [
        ([Fraction(1), Fraction(1, 3), Fraction(0)], {"digits": 3}, ["1", "0.333", "0"]),
        ([Fraction(1, 2), Fraction(1, 10**7)], {"digits": 2}, ["0.50", "0.00000010"]),
        ([Fraction(1, 2), Fraction(1, 10**12), Fraction(0)], {"digits": 2}, ["0.50", "1.0e-12", "0"]),
        ([-2, Fraction(3, 2), 0.25], {"places": 1}, ["-2.0", "1.5", "0.3"]),
        ([Fraction(1), Fraction(2, 3), Fraction(-1, 10**6)], {"places": 4}, ["1.0000", "0.6667", "0.0000"]),
        ([Fraction(1), Fraction(1, 8)], {"style": "percent", "places": 0}, ["100%", "13%"]),
        ([Fraction(1, 2), Fraction(2, 3)], {"style": "one-in", "digits": 2}, ["1 in 2.0", "1 in 1.5"]),
        ([3, 1000], {"places": 2}, ["3", "1000"]),
    ],
)
def test_each_number_is_written_as_a_person_would(values, options, shown):
    assert column(values, **options) == shown


def test_the_longest_suit_of_a_bridge_hand():
    suits = cp.Deck.standard().by("suit")
    longest = cp.solve(cp.Deal(suits, {"hand": 13}, lambda hand: max(map(hand.count, set(hand)))))
    table = longest.table("percent", digits=3)
    for text in table.to_text(), table.to_csv(), table.to_markdown(), table.to_html():
        assert "35.1%" in text and "6.30e-10%" in text
    assert r"35.1\%" in table.to_latex() and r"6.30${}\times10^{-10}$\%" in table.to_latex()


@pytest.mark.parametrize(
    ("style", "shown"),
    [
        ("decimal", ["0.999", "0.9999", "0.99999999", ">0.999999999", "1"]),
        ("percent", ["99.9%", "99.99%", "99.999999%", ">99.9999999%", "100%"]),
        ("one-in", ["1 in 1.001", "1 in 1.0001", "1 in 1.00000001", "1 in <1.000000001", "1 in 1"]),
    ],
)
def test_only_what_is_certain_prints_as_certain(style, shown):
    chances = [*(1 - Fraction(1, 10**nines) for nines in (3, 4, 8, 400)), Fraction(1)]
    table = cp.Table(["n", "p"], enumerate(chances)).styled(style, 3)
    assert [line[1:].strip() for line in table.to_text().splitlines()[2:]] == shown
    assert column(chances, style, 3) == [text.removeprefix(">").replace("<", "") for text in shown]
    assert "$>$" in table.to_latex() or "$<$" in table.to_latex()
    for digits in range(1, 14):
        near = [1 - Fraction(gap, 10**places) for gap in (1, 4, 5, 6) for places in range(1, 16)]
        figures = [text.removeprefix("1 in ").strip("<%") for text in column(near, style, digits)]
        assert (100 if style == "percent" else 1) not in map(Fraction, figures)


def test_only_what_is_marked_is_mathematics():
    assert r"$n$ & $p_{\max}$ & \$5 \& up" in MATHS.to_latex() and r"x\_1" in MATHS.to_latex()
    assert r"$\displaystyle \frac{p}{p + 1}$" in MATHS.to_latex()
    assert r"$\vert x\vert  \lt  1$" in MATHS.to_markdown() and r"\$5 &amp; up" in MATHS.to_markdown()
    assert r"\(|x| &lt; 1\)" in MATHS.to_html() and "p/(p + 1)" in MATHS.to_csv()


def test_a_caption_and_a_label():
    options = {"caption": ["50% of ", cp.Math("p^2")], "label": "tab:x"}
    assert r"\caption{50\% of $p^2$}\label{tab:x}" in GRID.to_latex(**options)
    assert GRID.to_text(**options).startswith("50% of p^2\n")
    assert "**50% of $p^2$**" in GRID.to_markdown(**options) and 'id="tab:x"' in GRID.to_html(**options)
    assert GRID.to_csv(**options) == GRID.to_csv()
    for wrong in {"label": "a}b", "caption": "c"}, {"label": "a"}, {"digits": 2, "places": 2}, {"places": -1}:
        with pytest.raises(cp.CardprobError):
            GRID.to_latex(**wrong)


def test_a_grid_and_a_choice_of_columns():
    assert GRID.rows == ((1, None, Fraction(1, 4)), (2, Fraction(2, 3), Fraction(2, 5)))
    assert GRID.styled("percent", 2).select("a", 3).to_csv() == "a,3\n1,25%\n2,40%"
    with pytest.raises(cp.CardprobError, match="Unknown column"):
        GRID.select("b")
    with pytest.raises(cp.CardprobError, match="one value for a cell"):
        cp.Table.grid(lambda a, b: cp.solve("dealer"), [1], [1])


def test_payouts():
    game = cp.Distribution({"jackpot": 1, "small": 3, "lose": 4}, ["jackpot", "small"])
    assert game.payouts({"jackpot": 4, "small": 1}).to_csv(places=3).splitlines() == [
        "outcome,pays,probability,share of return",
        "jackpot,4,0.125,0.500",
        "small,1,0.375,0.375",
        "lose,0,0.500,0.000",
        "mean,,,0.875",
        "standard deviation,,,1.269",
    ]
    assert (
        cp.Distribution({-1: 1, 2: 1})
        .payouts()
        .to_csv("fraction")
        .endswith("mean,,1/2\nstandard deviation,,1.50000")
    )
    with pytest.raises(cp.CardprobError, match="Did you mean 'jackpot'"):
        game.payouts({"jackpt": 4})


def test_a_long_fraction_stands_over_a_bar():
    table = cp.Table(["", "a", "b", "c"], [("x", LONG, LONG, LONG)])
    lines = table.to_text("fraction").splitlines()
    assert [line.split() for line in lines[2:5]] == [
        [str(3**90)] * 2,
        ["x", "-" * 46, "-" * 46],
        [str(2**150)] * 2,
    ]
    assert table.to_latex("fraction").count(rf"\dfrac{{{3**90}}}{{{2**150}}}") == 3
    assert "border-bottom" in table.to_html("fraction") and r"\dfrac" in table.to_markdown("fraction")
    assert str(LONG) in table.to_csv("fraction")


@pytest.mark.skipif(not shutil.which("pdflatex"), reason="needs pdflatex")
def test_finished_tables_compile_and_fit(tmp_path):
    tall = cp.Table(["n", "p"], [(n, Fraction(1, n)) for n in range(1, 70)])
    tables = [
        MATHS,
        GRID,
        tall,
        cp.Table(["", "a", "b"], [("x", LONG, LONG**3)]),
        cp.solve("dealer").length().payouts(),
    ]
    body = "\n\n".join(
        t.to_latex("fraction", caption="A_1 & 5%", label=f"t:{i}") for i, t in enumerate(tables)
    )
    (tmp_path / "t.tex").write_text(
        rf"\documentclass{{article}}\usepackage{{booktabs,amsmath,longtable}}\begin{{document}}{body}\end{{document}}"
    )
    run = subprocess.run(
        ["pdflatex", "-halt-on-error", "t.tex"], cwd=tmp_path, capture_output=True, text=True
    )
    assert run.returncode == 0 and "Overfull" not in run.stdout, run.stdout


def test_the_command_line(cli):
    grid = ["solve", "coin", "--grid", "tosses=2,3", "--grid", "run=1,2", "--cell", "True", "--format"]
    assert cli(*grid, "csv", "--places", 3)[1] == "tosses \\ run,1,2\n2,0.750,0.250\n3,0.875,0.375\n"
    latex = cli(
        *grid,
        "latex",
        "--caption",
        "Runs of $k$ at 50%",
        "--math",
        "--label",
        "tab:runs",
        "--columns",
        "tosses,2",
    )[1]
    assert r"\caption{Runs of $k$ at 50\%}\label{tab:runs}" in latex and "run & 2 \\\\" in latex
    assert cli("solve", "coin", "run=1", "--grid", "tosses=1,2", "--format", "csv", "--style", "fraction")[
        1
    ].endswith("2,3/4,1/4\n")
    assert "standard deviation" in cli("solve", "coin", "--table", "payouts")[1]
    for wrong in (
        ["--columns", "nothing"],
        ["--grid", "run"],
        ["--cell", "True"],
        ["--digits", 2, "--places", 2],
    ):
        assert cli("solve", "coin", *wrong)[0] == 2


@pytest.fixture
def ax():
    from matplotlib.figure import Figure

    return Figure().subplots()


@pytest.mark.parametrize("outcomes", [range(5), "abc"])
def test_overlaid_bars_stand_side_by_side(ax, outcomes):
    for label in "_one", cp.Math("p^2"):
        cp.Distribution(dict.fromkeys(outcomes, 1)).plot(ax, label=label)
    boxes = [bar.get_bbox().shrunk(0.99, 0.99) for bar in ax.patches]
    assert len(boxes) == 2 * len(outcomes) and not any(
        a.overlaps(b) for a in boxes for b in boxes if a is not b
    )
    assert [text.get_text() for text in ax.get_legend().get_texts()] == ["_one", "$p^2$"]
    ax.clear()
    assert len(cp.Distribution({1: 1}).plot(ax).patches) == 1


def test_cumulative_plots(ax):
    wait = cp.solve(cp.Race(cp.Deck({"H": 1, "T": 1}), {"a": cp.seq("H")}, replace=True)).length()
    cp.Distribution({2: 1, 1: 3}).plot(ax, show="cumulative", label="listed")
    first, second = wait.plot(ax, show="cumulative", label="endless").lines
    assert (list(first.get_ydata()), list(second.get_ydata()[:3])) == ([0, 0.75, 1, 1], [0, 0.5, 0.75])
    assert first.get_xdata()[-1] == second.get_xdata()[-1]
    assert first.get_linestyle() != second.get_linestyle() and len(ax.get_legend().get_texts()) == 2


def test_heat_maps_and_titles(ax):
    pairs = cp.solve(cp.Game(cp.Deck({1: 3, 2: 3, 3: 3}), (), lambda s, card: (*s, card), tuple, draws=2))
    assert pairs.plot(ax).collections[0].get_array().sum() == pytest.approx(1)
    assert ax.get_title() == ""
    ax.clear()
    assert [text.get_text() for text in GRID.plot(ax, title="Odds").texts] == ["0.25", "0.67", "0.40"]
    with pytest.raises(cp.CardprobError, match="pairs"):
        cp.solve("dealer").plot(ax, show="heat")
    with pytest.raises(cp.CardprobError, match="needs a number"):
        MATHS.plot(ax)


def test_a_grid_names_both_parameters_and_follows_its_style(ax):
    grid = cp.Table.grid(lambda a, b: a * b, [Fraction(1, 2)], [3, 0.5], by="a", across="b")
    assert grid.to_csv("percent", places=1) == "a \\ b,3,0.5\n1/2,150.0%,25.0%"
    assert (grid.plot(ax).get_xlabel(), ax.get_ylabel()) == ("b", "a")
    maths = cp.Table.grid(max, [1], [2], by=cp.Math("m"), across=cp.Math("n"))
    assert r"$m \,\backslash\, n$" in maths.to_latex()


def test_the_numbers_that_subs_gives_can_be_rounded(ax):
    grid = cp.Table.grid(lambda x, n: (p**n).subs(p, x), [Fraction(1, 3), 0.3], [2])
    assert grid.to_csv("percent", places=1) == ",2\n1/3,11.1%\n0.3,9.0%"
    assert r"\frac{1}{9}" in grid.to_latex()
    assert [text.get_text() for text in grid.plot(ax).texts] == ["0.11", "0.090"]


def test_a_few_far_numbers_get_a_labelled_bar_each(ax):
    cp.Distribution({0: 90, 5: 9, 1000: 1}).plot(ax)
    assert [text.get_text() for text in ax.get_yticklabels()] == ["0", "5", "1000"]


def test_a_fraction_on_the_command_line(cli, tmp_path):
    (tmp_path / "game.py").write_text(
        "import cardprob as cp, fractions\n"
        "def problem(h=fractions.Fraction(1, 2)):\n"
        "    return cp.Count(cp.Deck({'H': h, 'T': 1 - h}), cp.seq('H'), draws=2, replace=True)\n"
    )
    assert "1/9" in cli("solve", tmp_path / "game.py", "h=1/3")[1]
    assert "9/100" in cli("solve", tmp_path / "game.py", "h=0.3")[1]
