import functools
import os
import pickle
import shutil
import sqlite3
from concurrent.futures import ProcessPoolExecutor
from contextlib import closing
from fractions import Fraction
from multiprocessing import get_context
from pathlib import Path

import pytest

import cardprob as cp
from cardprob.api import cache_keys, solving

RACE = cp.Race(cp.Deck({"a": 2, "b": 2}), {"Ann": cp.seq("aa"), "Bob": cp.seq("bab")})


@pytest.fixture
def solves(monkeypatch):
    """The problems that reach an engine."""
    seen, run = [], solving.run
    monkeypatch.setattr(solving, "run", lambda problem, *rest: seen.append(problem) or run(problem, *rest))
    return seen


def test_what_the_cache_keys(solves):
    def race(first="aa", name=1, **options):
        return cp.Race(RACE.deck, {name: cp.seq(first)}, **options)

    problems = [race(), race("ab"), race(name=True), race(draws=2), race(draws=2, replace=True)]
    for _ in range(2):
        results = [cp.solve(problem) for problem in problems]
        cp.solve("coin", tosses=9)
        cp.solve("coin", run=5, tosses=9.0)
    assert len(solves) == 6
    assert [str(r) for r in results] == [str(cp.solve(problem, cache=False)) for problem in problems]
    assert cp.solve(race(), engine="sweep").engine == "sweep"


def test_a_function_is_cached_only_under_its_own_key(solves):
    def deal(wanted):
        return cp.Deal(RACE.deck.without("a"), {"h": 1}, lambda h: wanted in h)

    for cache in True, "mine", "mine", True:
        assert [cp.solve(deal(label), cache=cache)[True] for label in "ab"] == [
            Fraction(1, 3),
            Fraction(2, 3),
        ]
    assert len(solves) == 6
    assert cp.solve(cp.Deal(RACE.deck.without("a"), {"h": 1}, lambda h: True), cache="mine")[True] == 1


class Trap:
    def __init__(self, file):
        self.file = file

    def __reduce__(self):
        return Path.touch, (self.file,)


def edit(folder, statement, *values):
    with closing(sqlite3.connect(folder / "cache.db")) as database, database:
        database.execute(statement, values)


DAMAGE = {
    "junk": lambda folder: (folder / "cache.db").write_bytes(b"junk" * 999),
    "truncated": lambda folder: os.truncate(folder / "cache.db", 5000),
    "a changed digit": lambda folder: edit(folder, "UPDATE Cache SET value = replace(value, '1/3', '1/4')"),
    "another's entry": lambda folder: edit(
        folder, "UPDATE Cache SET value = (SELECT value FROM Cache WHERE rowid = 2)"
    ),
    "a pickle": lambda folder: edit(
        folder, "UPDATE Cache SET mode = 4, value = ?", pickle.dumps(Trap(folder / "ran"))
    ),
}


@pytest.mark.parametrize("damage", DAMAGE)
def test_a_damaged_cache_costs_a_warning_and_mends(cache_folder, solves, damage):
    right, _ = cp.solve(RACE), cp.solve("coin")
    DAMAGE[damage](cache_folder)
    with pytest.warns(UserWarning, match="cache"):
        assert cp.solve(RACE) == right
    assert cp.solve(RACE) == right
    assert (len(solves), (cache_folder / "ran").exists()) == (3, False)


def test_a_cache_that_cannot_be_written(cache_folder):
    cache_folder.write_text("a file, not a folder")
    with pytest.warns(UserWarning, match="cache"):
        assert cp.solve(RACE)["Ann"] == Fraction(1, 2)


def test_processes_share_one_cache(solves):
    races = [cp.Race(RACE.deck, RACE.players, draws=n) for n in range(5)]
    with ProcessPoolExecutor(2, get_context("spawn")) as processes:
        theirs = list(processes.map(cp.solve, races * 3))
    assert [cp.solve(race) for race in races] * 3 == theirs
    assert solves == []
    assert [cp.solve(race, cache=False) for race in races] * 3 == theirs


def test_a_change_to_any_source_file_changes_every_key(tmp_path, monkeypatch):
    package = Path(shutil.copytree(Path(cp.__file__).parent, tmp_path / "cardprob"))
    assert Path(cp.__file__).parent == cache_keys.PACKAGE
    monkeypatch.setattr(cache_keys, "PACKAGE", package)
    hashes = [cache_keys._source_hash.__wrapped__()]
    for file in package.rglob("*.py"):
        file.write_bytes(file.read_bytes() + b"#")
        hashes.append(cache_keys._source_hash.__wrapped__())
    assert len(set(hashes)) == len(hashes) > 100


def test_the_cache_command(cli, cache_folder):
    cli("solve", "coin")
    cli("solve", "coin", "run=2", "--no-cache")
    (cache_folder / "mine.txt").touch()
    assert "entries: 1" in cli("cache", "info")[1]
    assert "entries: 0" in cli("cache", "clear")[1]
    assert [file.name for file in cache_folder.iterdir()] == ["mine.txt"]


class Above:
    def __init__(self, n):
        self.n = n

    def __call__(self, h):
        return h[0] > self.n


@pytest.mark.parametrize(
    "rule",
    [
        Above,
        lambda n: Above(n).__call__,
        lambda n: lambda h, *, n=n: h[0] > n,
        lambda n: (lambda low: lambda h: h[0] not in low)(range(n + 1)),
        lambda n: (lambda low: lambda h: h[0] not in low)(list(range(n + 1))),
        lambda n: functools.cache(lambda h: h[0] > n),
    ],
)
def test_one_key_never_serves_another_function(solves, rule):
    deals = [cp.Deal(cp.Deck({1: 1, 2: 2, 3: 3}), {"h": 1}, rule(n)) for n in (1, 2, 1)]
    assert [cp.solve(deal, cache="mine")[True] * 6 for deal in deals] == [5, 3, 5]
    assert len(solves) == 2


def test_a_function_that_keeps_a_record_is_still_cached():
    calls = []
    deal = cp.Deal(RACE.deck, {"h": 1}, lambda h: calls.append(h))
    assert cp.solve(deal, cache="mine") == cp.solve(deal, cache="mine")
    assert len(calls) == 2
