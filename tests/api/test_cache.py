import functools
import importlib
import os
import pickle
import shutil
import sqlite3
import subprocess
import sys
from concurrent.futures import ProcessPoolExecutor
from contextlib import closing
from fractions import Fraction
from multiprocessing import get_context
from pathlib import Path

import numpy as np
import pytest

import cardprob as cp
from cardprob.api import cache, cache_keys, solving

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

    for key in True, "mine", "mine", True:
        assert [cp.solve(deal(label), cache=key)[True] for label in "ab"] == [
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
    with pytest.warns(UserWarning, match="change calls"):
        assert cp.solve(deal, cache="mine") == cp.solve(deal, cache="mine")
    assert len(calls) == 2


HANDS = cp.Deck({1: 2, 2: 2, 3: 2}), {"north": 1, "south": 3}
RULES = """
import functools

LIMIT = 3

def plain(south):
    return sum(south) > LIMIT

@functools.cache
def remembered(south):
    return sum(south) > LIMIT

class Rules:
    __slots__ = ("limit",)

    def __init__(self):
        self.limit = LIMIT

    def judge(self, south):
        return sum(south) > self.limit

class Secretive(Rules):
    def __getstate__(self):
        return None

def imports_inside(south):
    import house_rules
    return house_rules.plain(south)
"""


@pytest.fixture
def house_rules(tmp_path, monkeypatch):
    """Gives the user's module, after an edit to its file."""
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.setattr(sys, "dont_write_bytecode", True)

    def edited(old="", new=""):
        (tmp_path / "house_rules.py").write_text(RULES.replace(old, new))
        sys.modules.pop("house_rules", None)
        return importlib.import_module("house_rules")

    yield edited
    del sys.modules["house_rules"]


@pytest.mark.parametrize("edit", [("= 3", "= 5"), (" > ", " <= ")])
@pytest.mark.parametrize(
    ("outcome", "cached"),
    [
        (lambda rules: rules.plain, True),
        (lambda rules: rules.remembered, True),
        (lambda rules: rules.Rules().judge, True),
        (lambda rules: lambda south: rules.plain(south), False),
        (lambda rules: rules.Secretive().judge, False),
        (lambda rules: rules.imports_inside, False),
    ],
)
def test_an_edit_to_the_users_module_is_never_served_stale(house_rules, solves, outcome, cached, edit):
    deal = cp.Deal(*HANDS, outcome(house_rules()))
    before = cp.solve(deal, cache="mine")
    assert (cp.solve(deal, cache="mine"), len(solves)) == (before, 1 if cached else 2)
    deal = cp.Deal(*HANDS, outcome(house_rules(*edit)))
    assert cp.solve(deal, cache="mine") == cp.solve(deal, cache=False) != before


def test_the_name_of_an_argument_is_part_of_the_key():
    sizes = [
        cp.solve(cp.Deal(*HANDS, f), cache="mine").mean()
        for f in (lambda north: len(north), lambda south: len(south))
    ]
    assert sizes == [1, 3]


@pytest.mark.parametrize(
    "reader", [lambda file: int(Path(file).read_text()), lambda file: int(np.genfromtxt(file))]
)
def test_a_function_that_reads_a_file_is_solved_afresh(tmp_path, reader):
    file = str(tmp_path / "limit")
    deal = cp.Deal(*HANDS, lambda north: reader(file))
    for limit in 3, 4:
        Path(file).write_text(str(limit))
        assert cp.solve(deal, cache="mine").mean() == limit


def test_another_run_finds_a_functions_result(tmp_path):
    deal = "cp.Deal(cp.Deck.standard(), {'h': 1}, lambda h: h[0] in {'As', 'Kd', '2c'})"
    code = f"import cardprob as cp; cp.solve({deal}, cache='k')"
    for seed in "12":
        subprocess.run([sys.executable, "-c", code], env=os.environ | {"PYTHONHASHSEED": seed}, check=True)
    assert "entries: 1" in cache.info()


def test_a_locked_cache_is_given_up_on(cache_folder):
    right = cp.solve(RACE)
    with closing(sqlite3.connect(cache_folder / "cache.db")) as database:
        database.execute("BEGIN EXCLUSIVE")
        with pytest.warns(UserWarning, match="locked"):
            assert cp.solve(RACE) == right
