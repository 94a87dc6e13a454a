"""Reading the problem that a command line names."""

import ast
import inspect
import runpy
import sys
from pathlib import Path
from typing import Any

from cardprob.api import catalogue
from cardprob.problems.problem import Problem
from cardprob.support.errors import BadType, BadValue, unknown
from cardprob.support.inputs import one_of


def read_problem(game: str, pairs: list[str]) -> tuple[str | Problem, dict[str, Any]]:
    """A built-in's name with its full parameters, or the problem in a user's FILE.py:NAME with none."""
    given = _parameters(pairs)
    if game.endswith(".py"):
        game += ":problem"
    file, colon, name = game.rpartition(":")
    if not colon:
        return game, catalogue.parameters(game, given)
    return _from_file(Path(file), name, given), {}


def _parameters(pairs: list[str]) -> dict[str, Any]:
    given: dict[str, Any] = {}
    for pair in pairs:
        name, equals, text = pair.partition("=")
        if not equals:
            raise BadValue(f"Write a parameter as name=value, not {pair!r}.")
        if name in given:
            raise BadValue(f"The parameter {name} is given twice.")
        try:
            given[name] = ast.literal_eval(text.title() if text in ("true", "false", "none") else text)
        except (ValueError, SyntaxError):
            given[name] = text
    return given


def _from_file(file: Path, name: str, given: dict[str, Any]) -> Problem:
    """`name` is a problem, or a function that makes one from the parameters."""
    if not file.is_file():
        raise BadValue(f"There is no file {file}.")
    sys.path.insert(0, str(file.resolve().parent))  # as for a script, so that it can import its neighbours
    module = runpy.run_path(str(file), run_name="cardprob_user_game")
    if name not in module:
        candidates = [key for key, value in module.items() if isinstance(value, Problem) or callable(value)]
        raise unknown(f"name in {file}:", name, candidates)
    found = module[name]
    if callable(found):
        found = _call(found, name, given)
    elif given:
        raise BadValue(f"{name} in {file} takes no parameters. Make it a function that returns the problem.")
    if not isinstance(found, Problem):
        raise BadType(f"{name} in {file} must give a problem, such as a Race, Game or Deal, not {found!r}.")
    return found


def _call(make: Any, name: str, given: dict[str, Any]) -> Any:
    signature = inspect.signature(make)
    if not any(p.kind == p.VAR_KEYWORD for p in signature.parameters.values()):
        for parameter in given:
            one_of(f"parameter of {name}", parameter, signature.parameters)
    try:
        signature.bind(**given)
    except TypeError as error:
        raise BadValue(f"{name} cannot be called: {error}. Write parameters as name=value.") from None
    return make(**given)


def number(text: str) -> int | float:
    """A count, which may be written as 1e7 or 10,000,000."""
    text = text.replace(",", "")
    return int(text) if text.isdecimal() else float(text)
