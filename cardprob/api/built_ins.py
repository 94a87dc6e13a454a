"""Resolving a built-in game's name and parameters."""

from collections.abc import Callable, Iterable
from importlib import import_module
from types import ModuleType
from typing import Any

from cardprob.games import NAMES
from cardprob.problems.problem import Problem
from cardprob.problems.trial import Trial, takes
from cardprob.support.errors import BadType, BadValue, CardprobError, Unknown, nearest
from cardprob.support.inputs import one_of

from .parameters import checked, defaults

Statement = str | Problem | Callable[..., Any]  # a built-in's name, a problem, or a trial's function
OF_SOLVE_ONLY = ("max_time", "max_memory", "engine", "cache")


def module(game: str) -> ModuleType:
    one_of("game", game, NAMES)
    return import_module(f"cardprob.games.{game}")


def question(game: str) -> str:
    return (module(game).__doc__ or "").partition("\n")[0]


def parameters(game: str, given: dict[str, Any]) -> dict[str, Any]:
    """The given parameters, checked, and the defaults of the rest."""
    make = module(game).problem
    plain = {
        key: int(value) if isinstance(value, float) and value % 1 == 0 else value
        for key, value in given.items()
    }
    return defaults(make) | checked(make, game, plain)


def problem(game: Statement, /, **given: Any) -> Any:
    """A built-in's problem.

    Args:
        game: The built-in's name. A function is made a `Trial`, and a problem is handed back as it is.
        **given: Its parameters. `cardprob list` shows them, with their defaults.

    >>> problem("race", copies=2)
    Race(26 cards, players C, D)
    """
    return stated(game, given, problem)


def stated(game: Any, given: dict[str, Any], caller: Callable[..., Any]) -> Any:
    """The problem that the `caller` was handed. `given` holds the keywords that are not its own."""
    refuse_options_of_solve((key for key in given if not (callable(game) and takes(game, key))), caller)
    if callable(game):
        return Trial(game, **given)
    if not isinstance(game, str | Problem):
        raise BadType(f"Expected a built-in's name, a function that plays once, or a problem, not {game!r}.")
    if isinstance(game, Problem) and game.has_symbols and caller.__name__ not in ("problem", "closed_form"):
        raise BadValue(
            f"This problem has symbols, which only closed_form can take. Give {caller.__name__} numbers."
        )
    own = defaults(module(game).problem) if isinstance(game, str) else {}
    for key in given:
        if key not in own:
            takers = f"{caller.__name__} or {game}" if own else caller.__name__
            raise Unknown(f"Unknown keyword {key!r} for {takers}. {nearest(key, own | defaults(caller))}")
    return _built(game, parameters(game, given)) if isinstance(game, str) else game


def refuse_options_of_solve(keywords: Iterable[str], caller: Callable[..., Any]) -> None:
    for key in keywords:
        if key in OF_SOLVE_ONLY:
            limits_work = key == "max_time" and "trials" in defaults(caller)
            advice = " To limit the plays, pass trials=n." if limits_work else ""
            raise Unknown(f"{key} is an option of solve only, and not of {caller.__name__}.{advice}")


def _built(game: str, full: dict[str, Any]) -> Problem:
    try:
        return module(game).problem(**full)
    except CardprobError:
        raise
    except ValueError as error:  # a built-in is written as a user's game is, so this is how it refuses
        raise BadValue(str(error)) from None


def describe(game: str, given: dict[str, Any]) -> str:
    return f"{game}({', '.join(f'{name}={value!r}' for name, value in parameters(game, given).items())})"
