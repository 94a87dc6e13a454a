"""Outcomes and numbers as JSON, in such a way that each comes back with its type."""

from fractions import Fraction
from typing import Any

from cardprob.cards.card import Card
from cardprob.display.numbers import sort_key
from cardprob.maths.rationals import in_full, ratio, read_integer
from cardprob.support.errors import BadType


def to_json(value: Any) -> Any:
    kind = type(value)
    if value is None or kind in (bool, str) or (kind is int and abs(value) < 2**53):
        return value
    if kind in (int, Fraction):
        return {kind.__name__.lower(): in_full(value)}
    if kind in (float, Card):
        return {kind.__name__.lower(): str(value)}
    if kind in (tuple, frozenset):
        return {
            kind.__name__: [
                to_json(item) for item in (value if kind is tuple else sorted(value, key=sort_key))
            ]
        }
    if kind.__module__ == "numpy":
        return to_json(value.item())
    raise BadType(
        f"{value!r} cannot be saved, since a file holds no {kind.__name__}. "
        "Use map to make the outcomes numbers, strings, Cards, None, or tuples and frozensets of those."
    )


def from_json(data: Any) -> Any:
    if data is None or isinstance(data, int | str):
        return data
    ((kind, content),) = data.items()
    if kind in ("tuple", "frozenset"):
        return (tuple if kind == "tuple" else frozenset)(map(from_json, content))
    readers: dict[str, Any] = {"int": read_integer, "fraction": read_fraction, "float": float, "card": Card}
    return readers[kind](content)


def read_fraction(text: str) -> Fraction:
    top, _, bottom = text.partition("/")
    return ratio(read_integer(top), read_integer(bottom or "1"))
