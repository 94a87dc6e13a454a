"""What a float stands for. This is the one place that turns one into a fraction."""

from collections.abc import Iterable
from decimal import Decimal
from fractions import Fraction
from math import isfinite, sqrt
from numbers import Rational
from typing import Any

import numpy as np

from .errors import BadType, BadValue, warn
from .mutation import kinds_within

Exact = int | Fraction
SHORT = 12  # significant digits. Arithmetic on floats leaves 15 to 17.
CHANCE = 1e-4  # that a small fraction rounds to a float which it has nothing to do with


def is_float(value: Any) -> bool:
    """Is it a finite float, Python's or numpy's?"""
    return isinstance(value, float | np.floating) and isfinite(value)


def has_symbols(value: Any) -> bool:
    """Is it a sympy expression, and no plain number?"""
    return bool(getattr(value, "free_symbols", None))


def _intended(value: Any) -> Fraction | None:
    """The short decimal or small fraction that rounds to a float, if there is one."""
    decimal = Decimal(str(value))
    digits = len(decimal.normalize().as_tuple().digits)
    precise = isinstance(value, float)  # and not one of numpy's shorter kinds
    if digits <= (SHORT if precise else 5) or (value % 1 == 0 and abs(value) <= 2**53):
        return Fraction(decimal)
    # About largest**2 fractions lie in each unit, and the floats that round to this one span a spacing.
    largest = int(min(sqrt((CHANCE if precise else 0.01) / float(np.spacing(abs(value)))), 1e18))
    fraction = Fraction(float(value)).limit_denominator(max(largest, 1))
    return fraction if type(value)(float(fraction)) == value else None


def stands_for(value: Any, doubtful: list[Any] | None = None) -> Any:
    """The value with each float in it read as a fraction. Those that are only a guess join `doubtful`.

    >>> stands_for((0.1, 2 / 3, "win"))
    (Fraction(1, 10), Fraction(2, 3), 'win')
    """
    if isinstance(value, tuple | frozenset):
        items = [stands_for(item, doubtful) for item in value]
        return tuple(items) if isinstance(value, tuple) else frozenset(items)
    if not is_float(value):
        return value
    intended = _intended(value)
    if intended is not None:
        return intended
    if doubtful is not None:
        doubtful.append(value)
    return Fraction(str(value))


def holds_float(values: Iterable[Any]) -> bool:
    """Is there a float among these, or inside their tuples and frozensets?"""
    return any(issubclass(kind, float | np.floating) for kind in kinds_within(values))


def warn_of(doubtful: list[Any]) -> None:
    if doubtful:
        warn(
            f"The float {doubtful[0]} is no short decimal or small fraction, so it may have been rounded. "
            "It is taken as the decimal that it prints as. For an exact answer, write a Fraction."
        )


def exact_numbers(name: str, values: Iterable[Any]) -> list[Exact]:
    """The values as exact numbers, with one warning if any is a float that has been rounded."""
    doubtful: list[Any] = []
    numbers = [value if type(value) is int else _exact(name, value, doubtful) for value in values]
    warn_of(doubtful)
    return numbers


def exact(name: str, value: Any) -> Exact:
    return value if type(value) is int else exact_numbers(name, [value])[0]


def approximate(name: str, value: Any) -> Exact:
    """As `exact`, for a setting such as a tolerance, whose last digits do not matter."""
    return _exact(name, value, [])


def _exact(name: str, value: Any, doubtful: list[Any]) -> Exact:
    if isinstance(value, int | np.bool_):
        return int(value)
    if type(value) is Fraction and type(value.numerator) is type(value.denominator) is int:
        return value  # reducing a long one again can take minutes
    if isinstance(value, Rational):
        return Fraction(int(value.numerator), int(value.denominator))
    if is_float(value):
        return stands_for(value, doubtful)
    if isinstance(value, Decimal) and value.is_finite():
        return Fraction(value)
    raise BadType(f"{name} must be a number, not {value!r}.")


def exact_weights(values: Iterable[Any]) -> list[Exact]:
    numbers = exact_numbers("A weight", values)
    if any(number < 0 for number in numbers) or not any(numbers):
        raise BadValue("Weights cannot be negative, and at least one must be positive.")
    return numbers


class FirstSpellings(dict[Any, Any]):
    """Gives, for any value, the first one looked up that stands for the same: 0.1 for Fraction(1, 10)."""

    def __init__(self, preferred: Iterable[Any] = ()) -> None:
        self.by_meaning = {stands_for(value): value for value in preferred}
        self.doubtful: list[Any] = []

    def __missing__(self, value: Any) -> Any:
        self[value] = self.by_meaning.setdefault(stands_for(value, self.doubtful), value)
        return self[value]
