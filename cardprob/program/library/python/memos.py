"""Functions under `functools.cache` and `lru_cache`."""

from dataclasses import fields
from functools import partial
from typing import Any

from cardprob.maths.diagrams.diagram import Diagram, key_of, leaves_of
from cardprob.program.flow import purely, spread
from cardprob.program.library.copies import thawed
from cardprob.program.state import Keywords, Zone, now, refuse
from cardprob.program.values.base import Builtin, is_plain, kind_of, special_methods, view
from cardprob.program.values.objects import Instance, special_method
from cardprob.program.values.operations import call, collapsed
from cardprob.program.values.text import Text


def remembered(function: Any, arguments: list[Any], keywords: Keywords) -> Any:
    """A cached function. What it reads must never change, and what it gives is shared by all plays."""
    for place, argument in enumerate(arguments):
        if type(argument) is Diagram and is_plain(argument):
            return spread(argument, partial(_with_argument, function, arguments, keywords, place))
    given = (*arguments, *keywords.values())
    if not all(_can_be_a_key(value, now.memo.setdefault((_can_be_a_key, function), {})) for value in given):
        refuse("a cached function that is given something which can change, or equal things that differ")
    key = (
        (remembered, function, key_of(given), *keywords)
        if all(type(v) is not Diagram and is_plain(v) for v in given)
        else None
    )
    if key not in now.memo or key is None:
        with purely("a cached function", Zone(now.zone, fixes=True)):
            result = collapsed(call(function, arguments, keywords))
        if not is_plain(result):
            result = _shared(result, function)
        if key is None or type(result) is Diagram:
            return result
        now.memo[key] = result
    return now.memo[key]


def _with_argument(function: Any, arguments: list[Any], keywords: Keywords, place: int, leaf: Any) -> Any:
    return remembered(function, [*arguments[:place], leaf, *arguments[place + 1 :]], keywords)


def _can_be_a_key(value: Any, seen: dict[Any, Any]) -> bool:
    """The cache takes 1.0 for True, so one play's answer could be given to another."""
    for leaf in leaves_of(value):
        parts: list[Any] | None
        if is_plain(leaf):
            parts = [] if seen.setdefault(leaf, key_of(leaf)) == key_of(leaf) else None
        elif issubclass(kind_of(leaf), tuple) and "__eq__" not in special_methods(kind_of(leaf)):
            parts = [part for _, part in view(leaf).entries()]
        else:
            parts = [] if type(leaf) is Text else _fields_of(leaf)
        if parts is None or not all(_can_be_a_key(part, seen) for part in parts):
            return False
    return True


def _fields_of(leaf: Any) -> list[Any] | None:
    """Of a frozen dataclass whose `==` compares them all."""
    kind = kind_of(leaf)
    if not (isinstance(leaf, Instance) and "__dataclass_params__" in vars(kind)):
        return None
    is_whole = all(field.compare for field in fields(kind)) and type(special_method(kind, "eq")) is Builtin
    is_frozen = kind.__dataclass_params__.frozen
    return [leaf.attribute(field.name) for field in fields(kind)] if is_whole and is_frozen else None


def _shared(result: Any, function: Any) -> Any:
    """A list or a dict in a cache outlives the play, as a global does."""
    if type(result) is Diagram:
        refuse("a cached function that gives a list or an object for random arguments")
    return now.host.adopt(thawed(result), f"what {function.__name__} has cached")
