"""The library's errors."""

import difflib
import sys
import warnings
from collections.abc import Iterable
from typing import Any


class CardprobError(Exception):
    """The base of every error that cardprob raises."""

    __module__ = "cardprob"  # so that a traceback shows the name to catch


class BadValue(CardprobError, ValueError):
    """An argument of the right type that makes no sense."""


class BadType(CardprobError, TypeError, ValueError):
    """An argument of the wrong type."""


class Unknown(CardprobError, KeyError, ValueError):
    """A name that is not among the known ones."""

    __str__ = Exception.__str__  # KeyError would put the whole message in quotes


class TooLarge(CardprobError):
    """The problem is past the budget. The message gives the estimate and what to try."""

    __module__ = "cardprob"
    advice: str | None = None  # what to try, if the engine knows better than the problem's form does


class OverBudget(TooLarge):
    """It is the caller's budget that the problem is past, and not a fixed limit."""


class OutOfTime(OverBudget):
    """The budget in question is `max_time`."""


class OutOfWork(OverBudget):
    """The budget in question is one of estimated work."""


def nearest(name: Any, known: Iterable[Any]) -> str:
    """A sentence that offers the nearest spelling of `name`, or else lists the choices."""
    choices = list(known)
    spellings = {str(choice).casefold(): choice for choice in choices}
    close = difflib.get_close_matches(str(name).casefold(), spellings, n=1)
    if close:
        return f"Did you mean {spellings[close[0]]!r}?"
    listed = ", ".join(map(repr, choices[:15])) + (", ..." if len(choices) > 15 else "")
    return f"Choose from {listed}." if choices else "There are none."


def unknown(kind: str, name: Any, known: Iterable[Any]) -> Unknown:
    return Unknown(f"Unknown {kind} {name!r}. {nearest(name, known)}")


def blamed(error: Exception, place: str) -> Exception:
    """The user's own exception, with a note of where in the game it arose."""
    error.add_note(f"This arose {place}.")
    return error


def warn(message: str) -> None:
    """A warning that points at the user's own line."""
    depth, frame = 2, sys._getframe(1)  # noqa: SLF001
    while frame.f_back and frame.f_globals.get("__name__", "").startswith(("cardprob.", "contextlib")):
        depth, frame = depth + 1, frame.f_back
    warnings.warn(message, stacklevel=depth)
