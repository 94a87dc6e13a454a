"""Write every table and figure of paper.tex. With --check, exit 1 if any differs from its file instead."""

import hashlib
import sys
from fractions import Fraction
from functools import cache
from itertools import product
from pathlib import Path

import numpy as np
from matplotlib.figure import Figure
from sympy.abc import p, u

import cardprob as cp

FOLDER = Path(__file__).parent / "generated"
BIASED = cp.Deck({"H": p, "T": 1 - p})


def words(letters):
    return ["".join(word) for word in product(letters, repeat=3)]


def race_by_decks():
    results = {f"{copies / 4:g}": cp.solve("race", copies=copies) for copies in (2, 4, 6, 8)}
    rows = [(decks, r["C"], r["D"], r.given({"C", "D"})["C"]) for decks, r in results.items()]
    table = cp.Table(["decks", "C wins", "D wins", "C's share"], rows)
    return table.to_latex(places=7, caption="The race, by number of decks.", label="tab:decks")


def race_exactly():
    table = cp.solve("race").table().select("outcome", "probability")
    return table.to_latex("fraction", caption="The race with one deck, exactly.", label="tab:exact")


@cache
def penney(first, second):
    """The chance that the second player wins, as a formula in p."""
    race = cp.Race(BIASED, {"first": cp.seq(first), "second": cp.seq(second)}, replace=True)
    return cp.closed_form(race)["second"]


def fair_penney(first, second):
    return None if first == second else Fraction(penney(first, second).subs(p, Fraction(1, 2)))


def penney_grid():
    table = cp.Table.grid(fair_penney, words("HT"), words("HT"), by="first", across="second")
    caption = "Penney's game with a fair coin: the chance that the column's word comes before the row's."
    return table.to_latex("fraction", caption=caption, label="tab:penney")


def penney_formulas():
    rows = []
    for first in words("HT"):
        reply = max(
            (word for word in words("HT") if word != first), key=lambda word: fair_penney(first, word)
        )
        rows.append((first, reply, penney(first, reply)))
    table = cp.Table(["first", "reply", "chance that the reply wins"], rows)
    caption = ["The best replies for a fair coin, when heads has the chance ", cp.Math("p"), "."]
    return table.to_latex(caption=caption, label="tab:formulas")


@cache
def more_tricks(first, second):
    """The chance that the second player takes more tricks from one deck."""

    def step(run, colour):
        run = (run + colour)[-3:]
        return cp.Add("", {"lead": 1 if run == second else -1}) if run in (first, second) else run[-2:]

    game = cp.Game(
        cp.Deck({"R": 26, "B": 26}), "", step, tallies=["lead"], outcome=lambda _, t: t["lead"] > 0
    )
    return None if first == second else cp.solve(game)[True]


def humble_nishiyama():
    return cp.Table.grid(more_tricks, words("RB"), words("RB"), by="first", across="second")


def humble_grid():
    caption = "The Humble–Nishiyama game: the chance that the column's word takes more tricks than the row's."
    return humble_nishiyama().to_latex(places=4, caption=caption, label="tab:humble")


def tysiac():
    formula = cp.closed_form("tysiac")[True]
    rows = [
        (
            outs,
            formula.subs({"outs": outs, "kitty": 3, "unseen": u}).expand(func=True).factor(),
            cp.solve("tysiac", outs=outs)[True],
        )
        for outs in range(1, 5)
    ]
    table = cp.Table(["outs", "closed form", cp.Math("u = 17")], rows)
    caption = [
        "Tysiąc: the chance that a kitty of three, from ",
        cp.Math("u"),
        " unseen cards, holds an out.",
    ]
    return table.to_latex("fraction", caption=caption, label="tab:tysiac")


def leduc():
    pile = cp.Deck(dict.fromkeys("JQK", 2)).by("JQK".index).shuffled()
    cards, board, stakes, betting = pile.deal(2), None, [1, 1], ""
    for size in (2, 4):
        board, raises = pile.draw() if size == 4 else None, 0
        for turn in range(4):
            me, options = turn % 2, ["fold"] * (raises > 0) + ["call"] + ["raise"] * (raises < 2)
            move = cp.choose(options, {"card": cards[me], "board": board, "betting": betting}, player=me + 1)
            if move == "fold":
                return stakes[1] if me else -stakes[0]
            betting, raises = betting + move[0], raises + (move == "raise")
            stakes[me] = stakes[1 - me] + size * (move == "raise")
            if move == "call" and turn:
                break
    first, second = ((card == board, card) for card in cards)
    return stakes[0] * ((first > second) - (first < second))


def leduc_value():
    value = cp.solve(leduc)
    table = cp.Table(["game", "value"], [("Leduc hold'em", value.mean())])
    return table.to_latex(
        "fraction", caption="What the first player wins at Leduc, exactly.", label="tab:leduc"
    )


def riffles():
    shuffles = {times: cp.Shuffle.riffle(times) for times in range(5, 11)}
    rows = [(times, shuffle.distance(52), shuffle.separation(52)) for times, shuffle in shuffles.items()]
    caption = "How far riffles leave 52 cards from a perfect shuffle."
    table = cp.Table(["riffles", "total variation", "separation"], rows)
    return table.to_latex(places=3, caption=caption, label="tab:riffles")


def landing_heat(ax):
    places = cp.Shuffle.riffle(2).places(52)
    grid = cp.Table.grid(
        lambda start, end: places[start][end], places, places, "starts in", across="lands in"
    )
    grid.styled("percent").plot(ax)


def deciding_card(ax):
    cp.solve("race").given({"C", "D"}).plot(ax, show="length")


def humble_heat(ax):
    humble_nishiyama().styled("percent", places=0).plot(ax)


TABLES = [
    race_by_decks,
    race_exactly,
    penney_grid,
    penney_formulas,
    humble_grid,
    tysiac,
    leduc_value,
    riffles,
]
FIGURES = {deciding_card: (5, 2.8), humble_heat: (5, 3.6), landing_heat: (5, 3.8)}


def fingerprint(ax):
    """Of what a figure shows. Its bytes will not do, since they change with matplotlib's version."""
    numbers = [line.get_xydata() for line in ax.lines] + [
        mesh.get_array().filled(-1) for mesh in ax.collections
    ]
    return hashlib.sha256(repr([np.round(each, 12).tolist() for each in numbers]).encode()).hexdigest()


def stale_files(writing):
    for table in TABLES:
        file, text = FOLDER / f"{table.__name__}.tex", table() + "\n"
        if not file.exists() or file.read_text(encoding="utf-8") != text:
            yield file
            if writing:
                file.write_text(text, encoding="utf-8")
    for draw, size in FIGURES.items():
        file, figure = FOLDER / f"{draw.__name__}.pdf", Figure(size, layout="constrained")
        draw(ax := figure.subplots())
        if writing:
            figure.savefig(file, dpi=300, metadata={"Keywords": fingerprint(ax), "CreationDate": None})
        if not file.exists() or fingerprint(ax).encode() not in file.read_bytes():
            yield file


if __name__ == "__main__":
    if sys.argv[1:] not in ([], ["--check"]):
        sys.exit(__doc__)
    FOLDER.mkdir(exist_ok=True)
    stale = list(stale_files(writing=not sys.argv[1:]))
    if stale and sys.argv[1:]:
        sys.exit("These differ from what is computed: " + ", ".join(file.name for file in stale))
