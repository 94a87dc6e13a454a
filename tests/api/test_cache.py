import ast
import builtins
import functools
import importlib
import inspect
import json
import linecache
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
from types import ModuleType

import numpy as np
import pytest

import cardprob as cp
from cardprob.api import solving
from cardprob.api.cache import disk as cache
from cardprob.api.cache import keys as cache_keys
from cardprob.api.cache.reads import Watch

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

@functools.singledispatch
def dispatched(south):
    return sum(south) > LIMIT

def imports_inside(south):
    from house_rules import plain
    return plain(south)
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
        (lambda rules: rules.remembered, False),
        (lambda rules: rules.Rules().judge, True),
        (lambda rules: lambda south: rules.plain(south), False),
        (lambda rules: rules.Secretive().judge, False),
        (lambda rules: rules.dispatched, False),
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


def or_nothing(read):
    def reader(file):
        try:
            return read(file)
        except OSError:
            return 0

    return reader


def opened(file):
    with open(file) as text:
        return json.load(text)


@pytest.mark.parametrize(
    ("read", "cached"),
    [
        (opened, True),
        (lambda file: int(np.genfromtxt(file)), True),
        (lambda file: int(Path(file).read_text()), False),
    ],
)
def test_a_data_file_is_checked_on_each_fetch(tmp_path, monkeypatch, solves, read, cached):
    reader = or_nothing(read)
    deal = cp.Deal(*HANDS, lambda north: reader("limit"))
    for folder, limit in ("a", 0), ("a", 3), ("a", 4), ("b", 5), ("b", 0):
        (tmp_path / folder).mkdir(exist_ok=True)
        monkeypatch.chdir(tmp_path / folder)
        Path("limit").write_text(str(limit)) if limit else Path("limit").unlink(missing_ok=True)
        assert [cp.solve(deal, cache="mine").mean() for _ in range(2)] == [limit, limit]
    assert len(solves) == (5 if cached else 10)
    assert os.stat in os.supports_fd  # the real one is back


def test_a_file_that_was_read_before_the_solve(tmp_path):
    file = str(tmp_path / "limit")
    for limit in 3, 4:
        Path(file).write_text(str(limit))
        remembered = functools.cache(opened)
        remembered(file)
        assert cp.solve(lambda read: read(file), read=remembered, cache="mine").mean() == limit


def from_a_database(folder):
    with closing(sqlite3.connect(f"{folder}/rules.db")) as database:
        return database.execute("PRAGMA user_version").fetchone()[0]


def imports_os(folder):
    from os import getenv

    return int(getenv("SIDES"))


@pytest.mark.parametrize(
    "sides",
    [
        lambda folder: int(os.environ["SIDES"]),
        lambda folder: int(os.path.expandvars("$SIDES")),
        imports_os,
        lambda folder: int(eval("__import__('os').getenv('SIDES')")),
        lambda folder: len(os.listdir(f"{folder}/sides")),
        lambda folder: 3 + os.path.exists(f"{folder}/sides/3"),
        lambda folder: int(subprocess.check_output("echo $SIDES", shell=True)),
        lambda folder: SIDES_BUILT_IN,  # noqa: F821
        from_a_database,
    ],
)
def test_the_world_is_never_served_stale(tmp_path, monkeypatch, sides):
    folder = str(tmp_path)
    deal = cp.Deal(*HANDS, lambda north: sides(folder))
    for n in 3, 4:
        monkeypatch.setenv("SIDES", str(n))
        monkeypatch.setattr(builtins, "SIDES_BUILT_IN", n, raising=False)
        for side in range(n):
            (tmp_path / "sides" / str(side)).mkdir(parents=True, exist_ok=True)
        with closing(sqlite3.connect(tmp_path / "rules.db")) as database:
            database.execute(f"PRAGMA user_version = {n}")
        assert cp.solve(deal, cache="mine").mean() == n


@pytest.mark.parametrize(
    "act",
    [
        os.listdir,
        lambda folder: (folder / "log").write_text(""),
        lambda folder: sqlite3.connect(folder / "rules.db").close(),
        lambda folder: subprocess.run([sys.executable, "-V"], capture_output=True),
        lambda folder: Path(os.devnull).read_text(),
        lambda folder: (folder / "rules").read_text(),  # which then changes
    ],
)
def test_a_watch_gives_up_on_what_it_cannot_check_again(tmp_path, act):
    (tmp_path / "rules").write_text("3")
    with Watch(None) as watch:
        act(tmp_path)
    (tmp_path / "rules").write_text("4")
    assert watch.reads() is None


def test_reading_source_does_not_stop_caching():
    linecache.clearcache()
    with Watch(None) as watch:
        ast.parse(inspect.getsource(opened))
    assert __file__ in watch.reads()


def test_what_other_processes_read_is_not_known(solves):
    deal = cp.Deal(*HANDS, lambda north: north[0])
    with ProcessPoolExecutor(1, get_context("spawn")) as processes:
        cp.solve(deal, cache="mine", executor=processes)
    assert "entries: 0" in cache.info()


@pytest.mark.parametrize("first", ["", "import game.{};"])
@pytest.mark.parametrize("rules", ["rules", "math"])
def test_a_relative_import(tmp_path, first, rules):
    (tmp_path / "game").mkdir()
    (tmp_path / "game/__init__.py").write_text("from .turn import play")
    (tmp_path / "game/turn.py").write_text(f"def play():\n    from .{rules} import N\n    return N\n")
    code = f"{first.format(rules)}import game, cardprob as cp; print(*cp.solve(game.play, cache='k'))"
    for n in "34":
        (tmp_path / f"game/{rules}.py").write_text(f"N = {n}")
        assert subprocess.check_output([sys.executable, "-Bc", code], cwd=tmp_path, text=True).strip() == n


def test_a_module_of_the_users_is_hashed_whole(solves):
    rules = ModuleType("rules")
    deal = cp.Deal(*HANDS, lambda north: vars(rules)["limit"])
    for rules.limit in 3, 4, 3:
        assert cp.solve(deal, cache="mine").mean() == rules.limit
    assert len(solves) == 2


def test_decks_with_equal_counts_but_other_cards(solves):
    def play(deck):
        return deck.without("As").shuffled().draw()

    for ranks, left in ("AK", 7), ("QK", 8), ("AK", 7):
        deck = cp.Deck.standard().by(lambda card, ranks=ranks: "x" if card.rank in ranks else "y")
        assert cp.solve(play, deck=deck, cache="mine")["x"] == Fraction(left, 51)
    assert len(solves) == 2


ORDINARY = """
from __future__ import annotations
import dataclasses, enum, functools, itertools, random, typing
from collections import Counter, namedtuple
from fractions import Fraction
import numpy as np
import cardprob as cp

class Suit(enum.Enum):
    RED = 1

@dataclasses.dataclass(frozen=True)
class Rules:
    sides: int = 3

class Pair(typing.NamedTuple):
    low: int

Point, PAYS, DECK = namedtuple("Point", "x"), np.arange(9), cp.Deck.standard().by("rank")

@functools.cache
def double(n):
    return 2 * n

def play(rules=Rules()):
    import math
    roll = random.randint(1, rules.sides) + Suit.RED.value + Pair(1).low + Point(0).x
    return Fraction(int(PAYS[roll]), math.factorial(2)), double(1), len(Counter(DECK.shuffled().draw()))

cp.solve(play, cache="k", progress=True)
cp.solve(cp.Deal(DECK, {"h": 3}, lambda h: len(set(h))), cache="k")
cp.solve(cp.Game(DECK, 0, lambda n, card: cp.End(n) if card == "A" else n + 1), cache="k")
"""


def test_ordinary_functions_are_cached(tmp_path):
    (tmp_path / "ordinary.py").write_text(ORDINARY)
    subprocess.run([sys.executable, "-c", "import ordinary"], cwd=tmp_path, check=True)
    assert "entries: 3" in cache.info()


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
