"""Resolving a built-in game's name and parameters."""

import inspect
from importlib import import_module
from types import ModuleType
from typing import Any

from cardprob.games import NAMES
from cardprob.problems.problem import Problem
from cardprob.support.errors import BadType, BadValue
from cardprob.support.inputs import one_of


def module(game: str) -> ModuleType:
    one_of("game", game, NAMES)
    return import_module(f"cardprob.games.{game}")


def question(game: str) -> str:
    return (module(game).__doc__ or "").partition("\n")[0]


def parameters(game: str, given: dict[str, Any]) -> dict[str, Any]:
    """The given parameters, and the defaults of the rest."""
    defaults = {name: p.default for name, p in inspect.signature(module(game).problem).parameters.items()}
    for name in given:
        one_of(f"parameter of {game}", name, defaults)
    return defaults | {
        name: int(v) if isinstance(v, float) and v % 1 == 0 else v for name, v in given.items()
    }


def problem(game: str | Problem, /, **given: Any) -> Any:
    """A built-in's problem, by its name and parameters.

    >>> problem("race", copies=2)
    Race(26 cards, players C, D)
    """
    if isinstance(game, str):
        return module(game).problem(**parameters(game, given))
    if not isinstance(game, Problem):
        raise BadType(f"Expected a built-in's name or a problem such as a Race, Game or Deal, not {game!r}.")
    if given:
        raise BadValue(
            f"Only a built-in takes parameters here. Give {', '.join(given)} where the problem is made."
        )
    return game


def describe(game: str, given: dict[str, Any]) -> str:
    return f"{game}({', '.join(f'{name}={value!r}' for name, value in parameters(game, given).items())})"
