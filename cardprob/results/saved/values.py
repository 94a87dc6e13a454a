"""Outcomes and numbers as JSON, in such a way that each comes back with its type."""

from contextlib import suppress
from enum import Enum
from fractions import Fraction
from typing import Any

from cardprob.cards.card import Card
from cardprob.display.numbers import sort_key
from cardprob.maths.rationals import in_full, ratio, read_integer
from cardprob.support.errors import BadType

from .members import FullName, full_name, saved_member, sort_of

Members = dict[FullName, Enum]  # that a file holds


def to_json(value: Any, members: Members) -> Any:
    """Any member of an enum joins `members`."""
    kind = type(value)
    if value is None or kind in (bool, str) or (kind is int and abs(value) < 2**53):
        return value
    if kind in (int, Fraction):
        return {kind.__name__.lower(): in_full(value)}
    if kind in (float, Card):
        return {kind.__name__.lower(): str(value)}
    if kind in (tuple, frozenset):
        items = value if kind is tuple else sorted(value, key=sort_key)
        return {kind.__name__: [to_json(item, members) for item in items]}
    if isinstance(value, Enum):
        return {"member": _write_member(value, members)}
    if kind.__module__ == "numpy":
        return to_json(value.item(), members)
    raise BadType(
        f"{value!r} cannot be saved, since a file holds no {kind.__name__}. Use map to make the outcomes "
        "numbers, strings, Cards, members of enums, None, or tuples and frozensets of those."
    )


def can_be_saved(value: Any) -> bool:
    with suppress(BadType):
        to_json(value, {})
        return True
    return False


def _write_member(member: Enum, members: Members) -> dict[str, Any]:
    name, sort = full_name(member), sort_of(member)
    if members.setdefault(name, member) != member:
        raise BadType(
            f"{member!r} cannot be saved, since two different enums are called {name.enum}, and their "
            "members would load as one. Rename one of the enums."
        )
    data = {"sort": sort, "enum": name.enum, "name": member.name, "text": str(member)}
    if isinstance(member, int | str):
        value: Any = int(member) if isinstance(member, int) else str.__str__(member)
    else:
        value = getattr(member, "value", ...)
    return data | {"value": to_json(value, members)} if can_be_saved(value) else data


def _read_member(data: dict[str, Any]) -> Enum:
    value = [from_json(data["value"])] if "value" in data else []
    if not (type(data["enum"]) is type(data["text"]) is str and (type(data["name"]) is str or value)):
        raise ValueError("a member has no name")
    return saved_member(data["sort"], data["enum"], data["name"], data["text"], *value)


def from_json(data: Any) -> Any:
    if data is None or isinstance(data, int | str):
        return data
    ((kind, content),) = data.items()
    if kind in ("tuple", "frozenset"):
        return (tuple if kind == "tuple" else frozenset)(map(from_json, content))
    if kind == "member":
        return _read_member(content)
    readers: dict[str, Any] = {"int": read_integer, "fraction": read_fraction, "float": float, "card": Card}
    return readers[kind](content)


def read_fraction(text: str) -> Fraction:
    top, _, bottom = text.partition("/")
    return ratio(read_integer(top), read_integer(bottom or "1"))
