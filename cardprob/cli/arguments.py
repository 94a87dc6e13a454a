"""Reading the game that a command line names."""

import ast
import runpy
import sys
import sysconfig
from collections.abc import Collection
from contextlib import suppress
from dataclasses import dataclass
from fractions import Fraction
from functools import partial
from pathlib import Path
from typing import Any

from cardprob.api import built_ins
from cardprob.api.parameters import checked, defaults
from cardprob.api.solving import solve, table
from cardprob.cards.chance import Chance, Unwatched
from cardprob.display.table import Table
from cardprob.outside.interception import intercepted
from cardprob.problems.moves import NoPolicy
from cardprob.problems.problem import Problem
from cardprob.problems.trial import Trial
from cardprob.results.result import Result
from cardprob.support.errors import BadType, BadValue, unknown


@dataclass(frozen=True)
class BuiltIn:
    """A built-in goes by its name, which is what the cache knows it by."""

    problem: str
    parameters: dict[str, Any]

    @property
    def tables(self) -> Collection[str]:
        return built_ins.module(self.problem).TABLES

    def table(self, name: str, **settings: Any) -> Table:
        return table(self.problem, name, **settings, **self.parameters)


class OwnGame:
    """FILE.py:NAME, where NAME is a problem, a function that makes one from the parameters, or a trial."""

    def __init__(self, file: Path, name: str, given: dict[str, Any]) -> None:
        self._file, self._name, self._given = file, name, given
        contents = _run(file)
        self._named = _named(contents, name, file)
        self.problem = self._made(given)
        self.parameters: dict[str, Any] = {}  # they have all gone into making the problem
        self.tables = contents.get("TABLES", {}) if name == "problem" and callable(self._named) else {}

    def _made(self, given: dict[str, Any]) -> Problem:
        found, where = self._named, f"{self._name} in {self._file}"
        if callable(found):
            found = _problem_or_trial(Trial(found, **self._checked(given)))
        elif given:
            raise BadValue(f"{where} takes no parameters. Make it a function that returns the problem.")
        if not isinstance(found, Problem):
            raise BadType(
                f"{where} must give a problem, such as a Race, Game or Deal, or an outcome, not {found!r}."
            )
        return found

    def table(self, name: str, **settings: Any) -> Table:
        """One of the file's `TABLES`, so that a copy of a built-in keeps its own."""

        def solver(problem: Problem | None = None, /, **parameters: Any) -> Result:
            return solve(problem or self._made(parameters), **settings)

        return self.tables[name](solver, defaults(self._named) | self._checked(self._given))

    def _checked(self, given: dict[str, Any]) -> dict[str, Any]:
        return checked(self._named, self._name, _with_fractions(self._named, given))


def _with_fractions(function: Any, given: dict[str, Any]) -> dict[str, Any]:
    """1/3 and 0.25 are read as Fractions for a parameter whose default is one."""
    read = dict(given)
    for name, default in defaults(function).items():
        if isinstance(default, Fraction) and isinstance(given.get(name), str | float):
            with suppress(ValueError, ZeroDivisionError):
                read[name] = Fraction(str(given[name]))
    return read


def read_game(game: str, pairs: list[str]) -> BuiltIn | OwnGame:
    given = _parameters(pairs)
    if game.endswith(".py"):
        game += ":problem"
    file, colon, name = game.rpartition(":")
    return OwnGame(Path(file), name, given) if colon else BuiltIn(game, built_ins.parameters(game, given))


def read_simulator(text: str) -> Any:
    """FILE.py:NAME, where NAME is a function that plays once, or a trial."""
    file, colon, name = text.rpartition(":")
    if not (colon and name.isidentifier()):
        raise BadValue(f"Name the simulator as my_sim.py:function, not {text!r}.")
    found = _named(_run(Path(file)), name, Path(file))
    if not (callable(found) or isinstance(found, Problem)):
        raise BadType(f"{name} in {file} must be a function that plays once, not {found!r:.60}.")
    return found


def _named(contents: dict[str, Any], name: str, file: Path) -> Any:
    if name not in contents:
        candidates = [key for key, value in contents.items() if isinstance(value, Problem) or callable(value)]
        raise unknown(f"name in {file}:", name, candidates)
    return contents[name]


def _parameters(pairs: list[str]) -> dict[str, Any]:
    given: dict[str, Any] = {}
    for pair in pairs:
        name, equals, text = pair.partition("=")
        if not equals:
            raise BadValue(f"Write a parameter as name=value, not {pair!r}.")
        if name in given:
            raise BadValue(f"The parameter {name} is given twice.")
        given[name] = read_value(text)
    return given


def read_value(text: str) -> Any:
    try:
        return ast.literal_eval(text.title() if text in ("true", "false", "none") else text)
    except (ValueError, SyntaxError):
        return text


def _run(file: Path) -> dict[str, Any]:
    if not file.is_file():
        raise BadValue(f"There is no file {file}.")
    # The file may import its neighbours, as a script does. But they come after the standard library,
    # which a copy.py or a random.py among them would otherwise hide from worker processes.
    stdlib = [i for i, folder in enumerate(sys.path) if folder == sysconfig.get_path("stdlib")]
    sys.path.insert(max(stdlib, default=-1) + 1, str(file.resolve().parent))
    return runpy.run_path(str(file), run_name="cardprob_user_game")


def _problem_or_trial(trial: Trial) -> Any:
    """A function that makes a problem looks like one that plays a game, until it is called."""
    chance = Chance(Unwatched(0))
    make = partial(trial.function, **trial.parameters)
    try:
        with intercepted(trial.roots) as surroundings:
            made = chance.play(make)
    except NoPolicy:
        return trial
    except Exception as error:
        if not chance.events:
            getattr(error, "__notes__", [""]).pop()  # which says that it arose in a trial, as it may not have
            raise
        made = None
    if isinstance(made, Problem):
        return make() if chance.events else made  # its own seeds count, since it is no trial
    surroundings.restore()
    return trial if chance.events or made is not None else None


def number(text: str) -> int | float:
    """A count, which may be written as 1e7 or 10,000,000."""
    text = text.replace(",", "")
    return int(text) if text.isdecimal() else float(text)
