"""Calling code that is not interpreted: on real copies, once for each combination of leaves.

Unless it is known to be pure, each call is watched and made twice. The two must agree and change nothing.
"""

import pickle
from collections import deque
from collections.abc import Iterator
from contextlib import suppress
from decimal import Decimal
from enum import Enum
from fractions import Fraction
from functools import cached_property
from io import BytesIO
from itertools import islice
from types import ModuleType
from typing import Any, NoReturn

import numpy as np

from cardprob.cards.card import Card
from cardprob.cards.deck import Deck
from cardprob.cards.die import Die
from cardprob.cards.poker import poker_category, poker_strength
from cardprob.maths.diagrams.diagram import Condition, apply, leaves_of, negated
from cardprob.program.state import Keywords, UnseenRandomness, Unsupported, now, refuse
from cardprob.program.values.arrays import NumpyArray
from cardprob.program.values.base import Builtin, Copy, Entry, Value, is_plain, kind_of, native
from cardprob.program.values.iterators import Pulled
from cardprob.program.values.lists.lists import List
from cardprob.program.values.lists.rows import as_one_tuple
from cardprob.program.values.operations import OPERATORS, collapsed, entries, mapped, stream
from cardprob.support.errors import OverBudget

from .cards.die_rolls import drawn_from
from .copies import VIEWS, described, expanded, thawed
from .watch import DRAWS_UNSEEN, watched_call

# fmt: off
PURE = [
    abs, ascii, bin, bytes, chr, complex, divmod, float, format, hex, int, oct, ord, pow, range, round, slice,
    str, sum, Fraction, Decimal, Card, Deck, poker_strength, poker_category,
]
# fmt: on
PURE_MODULES = {"math", "_operator", "_bisect"}
ON_OBJECTS = (getattr, len, bool, list, repr)  # the other builtins that a library's object may be given
LEAF_SECONDS, BYTE_SECONDS = 4e-6, 5e-9
MOST_YIELDED = 2 * 10**5


def foreign(function: Any, arguments: list[Any], keywords: Keywords) -> Any:
    call = _Call(function, len(arguments), list(keywords))
    if not call.is_pure and getattr(function, "__module__", "") == "builtins" and function not in ON_OBJECTS:
        refuse(f"a call of {function.__name__}")
    result = expanded(native(call.result, *map(_as_argument, [*arguments, *keywords.values()])))
    if call.shares_its_result:
        _fix(result, call)
    return result


def _is_pure(function: Any) -> bool:
    owner = getattr(function, "__self__", None)
    if isinstance(owner, ModuleType) and owner.__name__ in PURE_MODULES:
        return True
    sources = function, owner, getattr(function, "__objclass__", None)
    return any(source is pure for source in sources for pure in PURE) or (
        owner is not None and is_plain(owner)
    )


def _as_argument(value: Any) -> Any:
    if not isinstance(value, Pulled):
        return collapsed(value)
    return apply(lambda items: Copy(Iterator, items), as_one_tuple(mapped(entries(value), collapsed)))


def _fix(value: Any, call: "_Call") -> None:
    """The library keeps this list or array too, and would not see a change to our copy."""
    for leaf in leaves_of(value):
        if isinstance(leaf, NumpyArray):
            cells = list(leaf.cells.flat)
        elif type(leaf) is List and all(is_plain(held) for _, held in leaf.entries()):
            cells = [leaf.form, *(cell for _, cell in leaf.form.get().slots)]
        else:
            cells = (
                []
                if is_plain(leaf) or type(leaf) is Opaque
                else call.refuse("gives something that it keeps, and that can change")
            )
        for cell in cells:
            cell.is_fixed = True


class _Drained(list[Any]):
    """The items of an iterator that a call gave."""


class _Call:
    def __init__(self, function: Any, positional: int, names: list[str]) -> None:
        self.function, self.positional, self.names = function, positional, names
        self.is_pure, self.shares_its_result = _is_pure(function), False

    def refuse(self, what: str) -> NoReturn:
        name = getattr(self.function, "__name__", "a library")
        refuse(f"a call of {name}, which {what}", UnseenRandomness if what == DRAWS_UNSEEN else Unsupported)

    def result(self, *leaves: Any) -> Any:
        now.store.spend(LEAF_SECONDS)
        if self.is_pure and all(map(is_plain, leaves)):
            return self._described(self._made(list(leaves)))
        values = list(map(thawed, leaves))
        first = self._checked(leaves, values)
        if self.is_pure and not any(type(leaf) is Opaque for leaf in leaves):
            return self._described(first)
        same_objects = [
            own if type(leaf) is Opaque else thawed(leaf) for leaf, own in zip(leaves, values, strict=True)
        ]
        second = self._checked(leaves, same_objects)
        self.shares_its_result |= _overlap(first, second)
        if _fingerprint(result := self._described(first)) != _fingerprint(self._described(second)):
            self.refuse("gives two results for the same arguments")
        return result

    def _made(self, values: list[Any]) -> Any:
        named = dict(zip(self.names, values[self.positional :], strict=True))
        return self.function(*values[: self.positional], **named)

    def _checked(self, leaves: tuple[Any, ...], values: list[Any]) -> Any:
        before = [
            _state_of(value) if type(leaf) is Opaque else None
            for leaf, value in zip(leaves, values, strict=True)
        ]
        try:
            with watched_call(self.refuse):
                result = self._made(values)
                result = self._drained(result, leaves) if isinstance(result, Iterator) else result
        finally:
            for leaf, value, state in zip(leaves, values, before, strict=True):
                self._check_unchanged(leaf, value, state)
        if _overlap(result, tuple(own for own, state in zip(values, before, strict=True) if state is None)):
            self.refuse("gives back part of a list, a dict or an array that it was given")
        return result

    def _drained(self, result: Iterator[Any], leaves: tuple[Any, ...]) -> _Drained:
        """It is read at once, so what it reads must be unable to change."""
        try:
            items = _Drained(islice(result, MOST_YIELDED))
        except Exception:
            self.refuse("gives an iterator that fails")
        if len(items) == MOST_YIELDED or any(type(leaf) is Copy for leaf in leaves):
            self.refuse("gives an iterator")
        return items

    def _check_unchanged(self, leaf: Any, value: Any, state: bytes | None) -> None:
        if state is not None and state != _state_of(value):
            self.refuse(DRAWS_UNSEEN if b"numpy.random" in state else "changes its argument")
        if type(leaf) is Copy and leaf.kind is Iterator:
            if any(True for _ in value):
                self.refuse("reads only part of an iterator")
        elif isinstance(leaf, tuple) and not is_plain(leaf) and not isinstance(value, VIEWS):
            now.store.spend(LEAF_SECONDS * len(getattr(leaf, "items", ())))
            if _fingerprint(leaf) != _fingerprint(self._described(value)):
                self.refuse("changes its argument")

    def _described(self, real: Any) -> Any:
        def other(part: Any) -> Any:
            return part if isinstance(part, type | np.dtype) else Opaque(part)

        if type(real) is _Drained:
            return Copy(Iterator, tuple(described(part, other) for part in real))
        return described(real, other)


class _Finder(pickle.Pickler):
    """Pickling visits all that an object holds."""

    def __init__(self) -> None:
        super().__init__(BytesIO())
        self.found: list[Any] = []

    def persistent_id(self, part: Any) -> Any:
        if isinstance(part, list | dict | set | deque | np.ndarray):
            self.found.append(part)
        return "" if callable(part) and hasattr(part, "__name__") else None


def _changeable_parts(real: Any) -> list[Any]:
    finder = _Finder()
    with suppress(Exception):  # what cannot be pickled is refused as it is described
        finder.dump(real)
    return finder.found


def _overlap(first: Any, second: Any) -> bool:
    """Would a change to one show in the other?"""
    if is_plain(first):
        return False
    mine, theirs = _changeable_parts(first), _changeable_parts(second)
    arrays = [[part for part in parts if isinstance(part, np.ndarray)] for parts in (mine, theirs)]
    are_views = any(np.may_share_memory(a, b) for a in arrays[0] for b in arrays[1])
    return are_views or not set(map(id, mine)).isdisjoint(map(id, theirs))


def _fingerprint(leaf: Any) -> Any:
    if type(leaf) is Copy:
        return tuple(map(_fingerprint, leaf.items)), leaf.detail
    if isinstance(leaf, tuple):
        return tuple(map(_fingerprint, leaf))
    if type(leaf) is Opaque:
        return _state_of(leaf.stand_alone())
    return repr(leaf) if leaf != leaf else leaf


class _Pickler(pickle.Pickler):
    """A copy shares the members of the user's enums, which pickle may be unable to name."""

    def reducer_override(self, part: Any) -> Any:
        if not isinstance(part, Enum):
            return NotImplemented
        now.memo[Enum, id(part)] = part
        return _member, (id(part),)


def _member(key: int) -> Enum:
    return now.memo[Enum, key]


def _pickled(real: Any, is_fast: bool = False) -> bytes:
    pickler = _Pickler(file := BytesIO())
    pickler.fast = is_fast
    pickler.dump(real)
    now.store.spend(3e-5 + BYTE_SECONDS * file.tell())
    return file.getvalue()


def _state_of(real: Any) -> bytes:
    """Its pickle, with no note of which parts are one object, since that varies between equal objects."""
    try:
        return _pickled(real, is_fast=True)
    except (RecursionError, ValueError):  # it holds itself
        return _pickled(real)


class Opaque(Value):
    """A library's object, such as a DataFrame. It can be used in any way that leaves it as it is."""

    def __init__(self, real: Any, is_original: bool = False) -> None:
        """Unless it `is_original`, it came from a call, and may be a copy of another."""
        self.kind, self.is_original = type(real), is_original
        self.origin: list[Any] = []  # the object that it is an attribute of, and its name there
        self._die = real if isinstance(real, Die) else None  # which never changes, and is drawn from as it is
        if self._die is None:
            self.bytes = self._pickle_of(real)

    @cached_property
    def bytes(self) -> bytes:
        return self._pickle_of(self._die)

    def _pickle_of(self, real: Any) -> Any:
        try:
            return _pickled(real)
        except OverBudget:
            raise
        except Exception:
            self.refuse("a use of")

    def stand_alone(self) -> Any:
        """A copy, so that the user's own is never changed."""
        return pickle.loads(self.bytes)

    def attribute(self, name: str) -> Any:
        if name == "draw" and (die := self._die) is not None:
            return Builtin(lambda: drawn_from(die, self.is_original))
        if not callable(getattr(self.kind, name, None)) or hasattr(getattr(self.kind, name), "__set__"):
            found = foreign(getattr, [self, name], {})
            if type(found) is Opaque:
                found.origin = [self, name]
            return found

        def method(owner: Any, /, *arguments: Any, **keywords: Any) -> Any:
            return getattr(owner, name)(*arguments, **keywords)

        method.__name__ = name
        return Builtin(lambda *arguments, **keywords: foreign(method, [self, *arguments], keywords))

    def truth(self) -> Condition:
        return foreign(bool, [self], {})

    def length(self) -> Any:
        return foreign(len, [self], {})

    def stream(self) -> Iterator[Entry]:
        return stream(foreign(list, [self], {}))

    def contains(self, item: Any) -> Condition:
        return foreign(_contains, [self, item], {})

    def item(self, index: Any) -> Any:
        """`frame.loc[row]` is one call on the frame, since its indexer keeps notes of its own."""
        return foreign(_item, [index, *(self.origin or [self])], {})

    def call(self, arguments: list[Any], keywords: Keywords) -> Any:
        return foreign(_called, [self, *arguments], keywords)

    def operate(self, name: str, *others: Any) -> Any:
        if name in ("eq", "ne") and self.kind.__eq__ is object.__eq__:
            return apply(self.is_same_as, *others) if name == "eq" else negated(self.operate("eq", *others))
        if name in OPERATORS:
            return foreign(OPERATORS[name], [self, *others], {})
        return self.refuse("a change to") if name[0] == "i" and name[1:] in OPERATORS else NotImplemented

    def is_same_as(self, other: Any) -> bool:
        if other is not self and kind_of(other) is self.kind and not (self.is_original and other.is_original):
            self.refuse("a test of the identity of")
        return other is self

    def token(self) -> Any:
        return self if self.kind.__eq__ is object.__eq__ and self.is_original else self.refuse("as a key")

    def text(self, method: str) -> Any:
        return foreign(str if method == "__str__" else repr, [self], {})


def _contains(container: Any, item: Any) -> bool:
    return item in container


def _item(index: Any, owner: Any, name: str | None = None) -> Any:
    return (owner if name is None else getattr(owner, name))[index]


def _called(function: Any, /, *arguments: Any, **keywords: Any) -> Any:
    return function(*arguments, **keywords)
