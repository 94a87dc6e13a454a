import os
from fractions import Fraction
from pathlib import Path

import pytest

import cardprob as cp

OUTCOMES = [
    True,
    0,
    "1",
    None,
    (1, ("a", cp.Card("As"))),
    frozenset({2, "b"}),
    Fraction(7),
    -(7**6000),
    cp.Card("Th"),
    1.5,
]
RACE = cp.Race(cp.Deck({"a": 2, "b": 2}), {"Ann": cp.seq("aa"), "Bob": cp.seq("bab")})


def typed(value):
    return type(value), [typed(item) for item in value] if isinstance(value, tuple) else value


def round_trip(result, tmp_path):
    result.save(tmp_path / "r.json")
    return cp.load(tmp_path / "r.json")


def test_outcomes_keep_their_types(tmp_path):
    result = cp.solve(cp.Deal(cp.Deck(dict.fromkeys(range(10), 1)), {"h": 1}, lambda h: OUTCOMES[h[0]]))
    assert [(typed(o), p) for o, p in round_trip(result, tmp_path).items()] == [
        (typed(o), p) for o, p in result.items()
    ]


def test_lengths_and_tallies_are_saved(tmp_path):
    result = cp.solve("cupcake", designs=3, cache=False)
    loaded = round_trip(result, tmp_path)
    assert (str(loaded), loaded.engine, loaded["AB"]) == (str(result), result.engine, result["AB"])
    assert loaded.given("B").tally("A") == result.given("B").tally("A")
    long = cp.solve("coin", tosses=30_000, run=12, cache=False)
    loaded = round_trip(long, tmp_path)
    assert (loaded, loaded.length().mean(), loaded.length(True)[40]) == (
        long,
        long.length().mean(),
        long.length(True)[40],
    )


def test_a_failed_save_loses_nothing(tmp_path, monkeypatch):
    file = tmp_path / "out" / "r.json"
    file.parent.mkdir()
    file.write_text("precious")
    with pytest.raises(TypeError, match="holds no complex"):
        cp.solve(RACE).map(lambda _: 1j).save(file)
    monkeypatch.setattr(os, "fsync", lambda _: os.read(-1, 1))
    with pytest.raises(cp.CardprobError, match="Cannot write"):
        cp.solve(RACE, cache=False).save(file)
    assert [f.read_text() for f in file.parent.iterdir()] == ["precious"]


@pytest.mark.parametrize(
    ("damage", "message"),
    [
        (lambda text: text[:200], "damaged"),
        (lambda text: text.replace("Ann", "Anna"), "damaged"),
        (lambda text: text.replace('"1/3"', '"1/4"'), "damaged"),
        (lambda text: text.replace('"version": 1', '"version": 99'), "newer format version 99"),
        (lambda text: "[1]", "not a result"),
    ],
)
def test_a_damaged_file(tmp_path, damage, message):
    file = tmp_path / "r.json"
    cp.solve(RACE).save(file)
    file.write_text(damage(file.read_text()))
    with pytest.raises(cp.CardprobError, match=message):
        cp.load(file)


def test_format_version_1_still_opens():
    """These files are never rewritten. Between them they hold every part of the format."""
    values, choices, endless, long = (
        cp.load(Path(__file__).parents[1] / f"data/v1/{name}.json")
        for name in ("values", "choices", "endless", "long")
    )
    assert {outcome: typed(outcome) for outcome in values} == {
        outcome: typed(outcome) for outcome in OUTCOMES
    }
    assert (choices.choices, dict(choices.tally("t"))) == (
        {"keep": 3, "draw": Fraction(9, 2)},
        {Fraction(1, 2): 1},
    )
    assert (endless["tie"], endless.length("HH").mean(), endless.length("HH").variance()) == (0, 6, 22)
    assert long.length(True)[3] * long[True] == Fraction(1, 8)
    assert long.length(False) == {500: 1}
