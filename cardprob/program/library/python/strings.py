"""`str.join` and `str.format`, which keep a long random string in pieces."""

import itertools
import string
from typing import Any

from cardprob.program.flow import fail, spread
from cardprob.program.state import refuse
from cardprob.program.values.base import kind_of, native
from cardprob.program.values.operations import entries, mapped
from cardprob.program.values.text import concatenated, formatted, is_text, joined_by, text_of


def join(separator: Any, items: Any, /) -> Any:
    def checked(value: Any) -> Any:
        if is_text(value):
            return value
        return spread(value, lambda leaf: leaf if is_text(leaf) else _not_text(leaf))

    return joined_by(separator, mapped(entries(items), checked))


def _not_text(leaf: Any) -> Any:
    if issubclass(kind_of(leaf), str):
        refuse("a join of strings of the user's own class")
    fail(TypeError(f"sequence item: expected str instance, {kind_of(leaf).__name__} found"))


def format_string(template: str, /, *arguments: Any, **keywords: Any) -> Any:
    parts, places = [], itertools.count()
    pieces = native(lambda: tuple(string.Formatter().parse(template)))
    if len({name == "" for _, name, _, _ in pieces if name is not None and not name.isidentifier()}) > 1:
        refuse("a format that is not understood")
    for literal, name, specification, conversion in pieces:
        parts.append(literal)
        if name is not None:
            given = dict(enumerate(arguments)) | keywords
            key = next(places) if name == "" else int(name) if name.isdecimal() else name
            if key not in given or "{" in specification or conversion not in (None, "r", "s"):
                refuse("a format that is not understood")
            value = (
                text_of(given[key], "__repr__" if conversion == "r" else "__str__")
                if conversion
                else given[key]
            )
            parts.append(formatted(value, specification))
    return concatenated(parts)
