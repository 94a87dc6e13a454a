"""Checks of the arguments that a user gives. Each error names the argument."""

import operator
from collections.abc import Hashable, Iterable
from fractions import Fraction
from numbers import Rational
from typing import Any

from .errors import BadType, BadValue, unknown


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
    if number < least or (most is not None and number > most):
        bounds = f"at least {least}" if most is None else f"from {least} to {most}"
        raise BadValue(f"{name} must be {bounds}, not {number}.")
    return number


def exact(name: str, value: Any) -> int | Fraction:
    """`value` as an exact number. A float stands for the decimal that it prints as."""
    if isinstance(value, int):
        return int(value)
    if isinstance(value, Rational):
        return Fraction(int(value.numerator), int(value.denominator))
    if isinstance(value, float) and value - value == 0:
        return Fraction(str(value))
    raise BadType(f"{name} must be a number, not {value!r}.")


def exact_weights(values: Iterable[Any]) -> list[int | Fraction]:
    numbers = [exact("A weight", value) for value in values]
    if any(number < 0 for number in numbers) or not any(numbers):
        raise BadValue("Weights cannot be negative, and at least one must be positive.")
    return numbers


def flag(name: str, value: Any) -> bool:
    if value not in (True, False):
        raise BadType(f"{name} must be True or False, not {value!r}.")
    return bool(value)


def function(name: str, value: Any) -> Any:
    if not callable(value):
        raise BadType(f"{name} must be a function, not {value!r}.")
    return value


def hashable(name: str, value: Any) -> Hashable:
    try:
        hash(value)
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
