"""Strings. A long random one is held as pieces, so that 100 tosses are never 2**100 strings."""

import operator
from collections.abc import Callable, Iterable, Iterator
from functools import partial, reduce
from itertools import zip_longest
from math import prod
from typing import Any

from cardprob.maths.diagrams.diagram import Condition, Diagram, apply, both, either, if_else, leaves_of
from cardprob.program.flow import any_of, known, spread
from cardprob.program.state import refuse

from .base import ATOMS, TEXT_METHODS, Builtin, Entry, Value, is_plain, native, special_methods, view
from .operations import binary, contains, entries, item, mapped, total

FEW_TEXTS = 64  # up to which a random string is one diagram
UNSAID: Any = type("Unsaid", (), {})()  # a piece that is good enough to print, but is not known


def concatenated(parts: Iterable[Any]) -> Any:
    """Each part is a string, a diagram of strings or a `Text`."""
    pieces: list[Any] = []
    for piece in (piece for part in parts for piece in _pieces_of(part)):
        if pieces and type(piece) is str and type(pieces[-1]) is str:
            pieces[-1] += piece
        elif type(piece) is not str or piece:
            pieces.append(piece)
    if is_said(pieces) and prod(len(leaves_of(piece)) for piece in pieces) <= FEW_TEXTS:
        return reduce(partial(apply, operator.add), pieces, "")
    return Text(pieces)


def _pieces_of(part: Any) -> list[Any]:
    part = known(part)
    if type(part) is Text:
        return part.pieces
    if type(part) is not Diagram or Text not in map(type, part.leaves):
        return [part]
    longest = max(len(_pieces_of(leaf)) for leaf in part.leaves)
    return [spread(part, lambda leaf, i=i: [*_pieces_of(leaf), *[""] * longest][i]) for i in range(longest)]  # type: ignore[misc]


def is_said(pieces: list[Any]) -> bool:
    return not any(leaf is UNSAID for piece in pieces for leaf in leaves_of(piece))


def is_text(value: Any) -> bool:
    return all(type(leaf) is Text or (isinstance(leaf, str) and is_plain(leaf)) for leaf in leaves_of(value))


def only_if(condition: Condition, text: Any) -> Any:
    return Text([if_else(condition, piece, "") for piece in _pieces_of(text)])


def joined_by(separator: Any, row: list[Entry]) -> Any:
    parts, has_begun = [], False
    for present, text in row:
        if separator != "":
            parts.append(only_if(both(has_begun, present), separator))
            has_begun = either(has_begun, present)
        parts.append(only_if(present, text))
    return concatenated(parts)


def listed(opening: Any, row: list[Entry], closing: Any) -> Any:
    """With no brackets, the items' own methods are called but the text is not known."""
    texts = mapped(row, lambda value: text_of(value, "__repr__"))
    return Text([UNSAID]) if opening is None else concatenated([opening, joined_by(", ", texts), closing])


def has_own_text(value: Any) -> bool:
    """Would CPython run the user's code to print this plain value?"""
    if type(value) is Diagram:
        return any(map(has_own_text, value.leaves))
    if type(value) in ATOMS:
        return False
    inside = isinstance(value, tuple | frozenset) and any(map(has_own_text, value))
    return inside or (type(value) is not tuple and bool(TEXT_METHODS & special_methods(type(value))))


def text_of(value: Any, method: str = "__str__") -> Any:
    if is_plain(value) and not has_own_text(value):
        return native(str if method == "__str__" else repr, value)
    return spread(value, lambda leaf: view(leaf).text(method))


def formatted(value: Any, specification: Any = "") -> Any:
    if is_plain(value) and not has_own_text(value) and is_plain(specification):
        return native(format, value, specification)

    def one(leaf: Any) -> Any:
        if (result := view(leaf).operate("format", specification)) is not NotImplemented:
            return result
        return text_of(leaf) if specification == "" else view(leaf).refuse("a format for")

    return spread(value, one)


def _longest_start(needle: str, text: str) -> str:
    """The longest end of the text with which the needle could still begin."""
    return next(text[i:] for i in range(len(text) + 1) if needle.startswith(text[i:]))


class Text(Value):
    kind = str

    def __init__(self, pieces: list[Any]) -> None:
        self.pieces = pieces

    def _said(self) -> list[Any]:
        if not is_said(self.pieces):
            refuse("a use of the text of an object, a dict or a set")
        return self.pieces

    def _folded(self, step: Callable[[Any, str], Any], start: Any) -> Any:
        return reduce(partial(apply, step), self._said(), start)

    def collapsed(self) -> Any:
        return self._folded(operator.add, "")

    def truth(self) -> Condition:
        return any_of(apply(bool, piece) for piece in self._said())

    def length(self) -> Any:
        return total(apply(len, piece) for piece in self._said())

    def entries(self) -> list[Entry]:
        return [entry for piece in self._said() for entry in entries(piece)]

    def stream(self) -> Iterator[Entry]:
        return iter(self.entries())

    def item(self, index: Any) -> Any:
        letters: Any = view(())  # which knows how to make a tuple, and so how to index and slice
        found = item(letters.like(self.entries()), index)
        return found if is_text(found) else joined_by("", entries(found))

    def contains(self, item: Any) -> Condition:
        def has(needle: str) -> Condition:
            def step(start: str | None, piece: str) -> str | None:
                return (
                    None
                    if start is None or needle in start + piece
                    else _longest_start(needle, start + piece)
                )

            return apply(lambda start: start is None, self._folded(step, "" if needle else None))

        return spread(item, has) if is_text(item) and is_plain(item) else contains(self.collapsed(), item)

    def attribute(self, name: str) -> Any:
        def whole(*arguments: Any, **keywords: Any) -> Any:
            is_one_word = len(arguments) == 1 and not keywords and type(arguments[0]) is str and arguments[0]
            if is_one_word and name in ("count", "startswith", "endswith", "find"):
                return getattr(self, f"word_{name}")(arguments[0])
            return spread(
                self.collapsed(), lambda leaf: view(view(leaf).attribute(name)).call([*arguments], keywords)
            )

        return Builtin(whole) if hasattr(str, name) and not name.startswith("_") else super().attribute(name)

    def word_count(self, needle: str) -> Any:
        def step(state: tuple[int, str], piece: str) -> tuple[int, str]:
            *before, rest = (state[1] + piece).split(needle)
            return state[0] + len(before), _longest_start(needle, rest)

        return apply(operator.itemgetter(0), self._folded(step, (0, "")))

    def word_find(self, needle: str) -> Any:
        def step(state: tuple[int, str | None], piece: str) -> tuple[int, str | None]:
            passed, start = state
            if start is None or needle in start + piece:
                return state if start is None else (passed + (start + piece).find(needle), None)
            rest = _longest_start(needle, start + piece)
            return passed + len(start + piece) - len(rest), rest

        return apply(lambda state: state[0] if state[1] is None else -1, self._folded(step, (0, "")))

    def _matched(self, word: str, pieces: Iterable[Any]) -> Any:
        """As much of the text as one letter past the word, or None once it has departed from the word."""

        def step(start: str | None, piece: str) -> str | None:
            if start is None or not word.startswith((start + piece)[: len(word)]):
                return None
            return word + "." if len(start + piece) > len(word) else start + piece

        return reduce(partial(apply, step), pieces, "")

    def word_startswith(self, word: str) -> Condition:
        return apply(lambda start: start in (word, word + "."), self._matched(word, self._said()))

    def word_endswith(self, word: str) -> Condition:
        backwards = [apply(lambda text: text[::-1], piece) for piece in reversed(self._said())]
        return Text(backwards).word_startswith(word[::-1])

    def operate(self, name: str, *others: Any) -> Any:
        if name in ("add", "radd") and is_text(others[0]):
            return concatenated([self, *others] if name == "add" else [*others, self])
        if name in ("eq", "ne") and type(others[0]) is str:
            return apply(getattr(operator, name), self._matched(others[0], self._said()), others[0])
        if name == "format":
            return self if others[0] == "" else formatted(self.collapsed(), *others)
        if name in ("eq", "ne", "lt", "le", "gt", "ge", "mul", "mod"):
            return binary(name, self.collapsed(), *others)
        return NotImplemented

    def text(self, method: str) -> Any:
        if method == "__str__":
            return self
        leaves = [leaf for piece in self.pieces for leaf in leaves_of(piece)]
        needs_no_escape = all(leaf is UNSAID or repr(leaf) == f"'{leaf}'" for leaf in leaves)
        return Text(["'", *self.pieces, "'"] if needs_no_escape else [UNSAID])

    @staticmethod
    def merge(condition: Condition, then: Any, otherwise: Any) -> "Text | None":
        if not all(
            type(value) is Text or set(map(type, leaves_of(value))) == {str} for value in (then, otherwise)
        ):
            return None
        rows = [value.pieces if type(value) is Text else [value] for value in (then, otherwise)]
        return Text([if_else(condition, *pieces) for pieces in zip_longest(*rows, fillvalue="")])
