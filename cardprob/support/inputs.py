"""Checks of the arguments that a user gives. Each error names the argument."""

import inspect
import operator
from collections.abc import Hashable, Iterable
from fractions import Fraction
from typing import Any

from .errors import BadType, BadValue, TooLarge, unknown
from .limits import MOST_DIGITS, MOST_TRIALS, within_limit
from .mutation import LAZY

TOO_LONG = 10**MOST_DIGITS


def one_of(kind: str, name: Any, known: Iterable[Any]) -> None:
    choices = list(known)
    if name not in choices:
        raise unknown(kind, name, choices)


def whole(name: str, value: Any, least: int = 0, most: int | None = None) -> int:
    """`value` as an int within the bounds. A float such as 1e6 counts if it is whole."""
    if isinstance(value, float | Fraction) and value % 1 == 0:
        value = int(value)
    if isinstance(value, bool) or not hasattr(value, "__index__"):
        raise BadType(f"{name} must be a whole number, not {value!r}.")
    number = operator.index(value)
    if abs(number) >= TOO_LONG:
        raise BadValue(f"{name} has more than {MOST_DIGITS:,} digits, which is the limit.")
    if number < least or (most is not None and number > most):
        bounds = f"at least {least}" if most is None else f"from {least} to {most}"
        raise BadValue(f"{name} must be {bounds}, not {number}.")
    return number


def flag(name: str, value: Any) -> bool:
    if value not in (True, False):
        raise BadType(f"{name} must be True or False, not {value!r}.")
    return bool(value)


def function(name: str, value: Any) -> Any:
    if not callable(value):
        raise BadType(f"{name} must be a function, not {value!r}.")
    if inspect.isgeneratorfunction(value) or inspect.iscoroutinefunction(value):
        raise BadType(f"{name} must return its answer, but it is a generator or is async.")
    return value


def hashable(name: str, value: Any) -> Hashable:
    if isinstance(value, LAZY):
        raise BadType(f"{name} cannot be a generator. Is any(...), sum(...) or tuple(...) missing?")
    try:
        hash(value)
    except RecursionError:
        raise TooLarge(f"{name} is nested more deeply than Python can follow.") from None
    except TypeError:
        raise BadType(
            f"{name} must be hashable, and {value!r} is not. "
            "Use a tuple for a list, and a frozenset for a set."
        ) from None
    return value


def declared(name: str, items: Iterable[Any]) -> tuple[Any, ...]:
    """The distinct items of a list of names."""
    if not isinstance(items, Iterable) or (isinstance(items, str) and len(items) > 1):
        raise BadType(f"{name} must be a list or tuple, such as ({items!r},).")
    return tuple(dict.fromkeys(hashable(f"Each of {name}", item) for item in items))


def trials_of(value: Any, least: int) -> int:
    trials = whole("trials", value, least)
    within_limit("The number of trials", trials, MOST_TRIALS)
    return trials
