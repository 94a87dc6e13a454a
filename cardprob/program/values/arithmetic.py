"""Operators as the source spells them. Strings and tuples that would multiply are kept in pieces."""

import operator
import re
from typing import Any

from cardprob.maths.diagrams.diagram import Diagram, leaves_of
from cardprob.program.state import refuse

from .base import is_plain, kind_of, native
from .lists.rows import certain, tuple_of
from .operations import binary, entries, in_place
from .text import FEW_TEXTS, concatenated, formatted, has_own_text, is_text, text_of

CONVERSION = re.compile(r"(%[-+ #0]*\d*(?:\.\d+)?[a-zA-Z%])")


def combined(name: str, left: Any, right: Any, is_in_place: bool = False) -> Any:
    if name == "add" and len(leaves_of(left)) * len(leaves_of(right)) > FEW_TEXTS:
        if is_text(left) and is_text(right):
            return concatenated([left, right])
        if all(type(leaf) is tuple for value in (left, right) for leaf in leaves_of(value)):
            return tuple_of(entries(left) + entries(right))
    if name == "mod" and any(isinstance(leaf, str) for leaf in leaves_of(left)):
        return _interpolated(left, right)
    return in_place(name, left, right) if is_in_place else binary(name, left, right)


def _interpolated(template: Any, values: Any) -> Any:
    """`template % values`"""
    are_tuples = {issubclass(kind_of(leaf), tuple) for leaf in leaves_of(values)}
    given = None if len(are_tuples) > 1 else certain(entries(values)) if are_tuples.pop() else [values]
    parts = CONVERSION.split(template) if type(template) is not Diagram else ["%"]
    conversions = [part for part in parts[1::2] if part != "%%"]
    if given is not None and len(given) == len(conversions) and "%" not in "".join(parts[::2]):
        coming = iter(given)
        parts[1::2] = ["%" if part == "%%" else _converted(part, next(coming)) for part in parts[1::2]]
        return concatenated(parts)
    if is_plain(values) and has_own_text(values):
        refuse("a % format that is not understood")
    return binary("mod", template, values)


def _converted(conversion: str, value: Any) -> Any:
    if conversion in ("%s", "%r"):
        return text_of(value, "__str__" if conversion == "%s" else "__repr__")
    if conversion[-1] in "sr":
        value, conversion = formatted(_converted(f"%{conversion[-1]}", value)), conversion[:-1] + "s"
    if is_plain(value) and not has_own_text(value):
        return native(lambda leaf: operator.mod(conversion, (leaf,)), value)
    return binary("mod", conversion, tuple_of([(True, value)]))
