"""Calling code that is not interpreted: on real copies, once for each combination of leaves.

Unless it is known to be pure, each call is watched and made twice. The two must agree and change nothing.
"""

import builtins
import pickle
import random
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from decimal import Decimal
from fractions import Fraction
from itertools import islice
from types import FrameType, ModuleType
from typing import Any, NoReturn

import numpy as np

from cardprob.cards.card import Card
from cardprob.cards.deck import Deck
from cardprob.cards.poker import poker_category, poker_strength
from cardprob.maths.diagrams.diagram import Condition, apply
from cardprob.program.state import Keywords, now, refuse
from cardprob.program.values.base import Builtin, Copy, Entry, Value, is_plain, native
from cardprob.program.values.iterators import Pulled
from cardprob.program.values.operations import OPERATORS, collapsed, entries, mapped, stream
from cardprob.program.values.rows import as_one_tuple

from .copies import described, expanded, thawed

PURE_BUILTINS = (
    "abs ascii bin bytes chr complex divmod float format hex int oct ord pow range round slice sum"
)
PURE = {
    *map(vars(builtins).get, PURE_BUILTINS.split()),
    str,
    Fraction,
    Decimal,
    Card,
    Deck,
    poker_strength,
    poker_category,
}
PURE_MODULES = {"math", "_operator", "_bisect"}
UNSEEN_MODULES = {
    "time",
    "posix",
    "nt",
    "_random",
    "random",
    "_socket",
    "_uuid",
    "_sqlite3",
    "_posixsubprocess",
}
SEEING = {"fspath", "stat", "lstat", "fstat", "getcwd", "_path_normpath", "_path_splitroot_ex", "readlink"}
UNSEEN_NAMES = {"now", "today", "utcnow", "write", "input", "print", "exit"}
CALL_SECONDS, WATCHED_SECONDS, BYTE_SECONDS = 4e-6, 1.5e-5, 5e-9
MOST_YIELDED = 2 * 10**5


def foreign(function: Any, arguments: list[Any], keywords: Keywords) -> Any:
    given = [*arguments, *keywords.values()]
    is_pure = _is_pure(function)
    if not is_pure and getattr(function, "__module__", "") == "builtins" and function not in _ON_OBJECTS:
        refuse(f"a call of {function.__name__}")
    trial = _Trial(function, len(arguments), list(keywords), is_pure)
    return expanded(native(trial.result, *map(_as_argument, given)))


_ON_OBJECTS = (getattr, len, bool, list, repr)


def _is_pure(function: Any) -> bool:
    owner = getattr(function, "__self__", None)
    if isinstance(owner, ModuleType) and owner.__name__ in PURE_MODULES:
        return True
    if isinstance(owner, type):
        return owner in PURE
    is_method = owner is not None and is_plain(owner)
    return (
        is_method or getattr(function, "__objclass__", None) in PURE or any(function is pure for pure in PURE)
    )


def _as_argument(value: Any) -> Any:
    if not isinstance(value, Pulled):
        return collapsed(value)
    return apply(lambda items: Copy(Iterator, items), as_one_tuple(mapped(entries(value), collapsed)))


class _Trial:
    def __init__(self, function: Any, positional: int, names: list[str], is_pure: bool) -> None:
        self.function, self.positional, self.names, self.is_pure = function, positional, names, is_pure

    def refuse(self, what: str) -> NoReturn:
        refuse(f"a call of {getattr(self.function, '__name__', 'a library')}, which {what}")

    def result(self, *leaves: Any) -> Any:
        now.store.spend(CALL_SECONDS)
        if self.is_pure and all(map(is_plain, leaves)):
            return described(self._call(list(leaves)), self._other)
        first = self._checked(leaves)
        if self.is_pure and not any(type(leaf) is Opaque for leaf in leaves):
            return described(first, self._other)
        second = self._checked(leaves)
        if {id(part) for part in _mutable_parts(first)} & {id(part) for part in _mutable_parts(second)}:
            self.refuse("gives a list, a dict or an array that it keeps")
        result = described(first, self._other)
        if _fingerprint(result) != _fingerprint(described(second, self._other)):
            self.refuse("gives two results for the same arguments")
        return result

    def _call(self, values: list[Any]) -> Any:
        named = dict(zip(self.names, values[self.positional :], strict=True))
        return self.function(*values[: self.positional], **named)

    def _checked(self, leaves: tuple[Any, ...]) -> Any:
        values = list(map(thawed, leaves))
        try:
            with self._watched():
                result = self._call(values)
                if isinstance(result, Iterator):  # it is read at once, so it must be unable to change
                    result = self._drained(result, leaves)
        finally:
            self._check_unchanged(leaves, values)
        given = [part for value in values for part in _mutable_parts(value)]
        if any(_overlap(part, other) for part in _mutable_parts(result) for other in given):
            self.refuse("gives back part of a list, a dict or an array that it was given")
        return result

    def _drained(self, result: Iterator[Any], leaves: tuple[Any, ...]) -> "_Drained":
        try:
            items = _Drained(islice(result, MOST_YIELDED))
        except Exception:
            self.refuse("gives an iterator that fails")
        if len(items) == MOST_YIELDED or any(type(leaf) is Copy for leaf in leaves):
            self.refuse("gives an iterator")
        return items

    def _check_unchanged(self, leaves: tuple[Any, ...], values: list[Any]) -> None:
        for leaf, value in zip(leaves, values, strict=True):
            now.store.spend(CALL_SECONDS * len(getattr(leaf, "items", ())) if type(leaf) is Copy else 0)
            if type(leaf) is Copy and leaf.kind is Iterator:
                if any(True for _ in value):
                    self.refuse("reads only part of an iterator")
            elif not is_plain(leaf) and not callable(leaf):
                if _fingerprint(leaf) != _fingerprint(described(_listed(value), Opaque), like=leaf):
                    self.refuse("changes its argument")

    def _other(self, real: Any) -> Any:
        if type(real) is _Drained:
            return Copy(Iterator, tuple(described(part, self._other) for part in real))
        return real if isinstance(real, type | np.dtype) else Opaque(real)

    @contextmanager
    def _watched(self) -> Iterator[None]:
        """Python tells this thread's profiler of each call before it is made, and nothing is patched."""
        breaches: list[str] = []

        def watch(frame: FrameType, event: str, function: Any) -> None:
            events[0] += 1
            if (breach := _breach(frame, event, function)) and not _is_importing(frame):
                breaches.append(breach)
                self.refuse(breach)

        profiler, before, events = sys.getprofile(), _numpys_state(), [4]
        sys.setprofile(watch)
        try:
            yield
        finally:
            sys.setprofile(None if hasattr(profiler, "enable") else profiler)
            getattr(profiler, "enable", bool)()
            if before and before[1:] != _numpys_state()[1:]:
                np.random.set_state(before[0])
                breaches.append("draws random numbers of its own")
            if breaches:
                self.refuse(breaches[0])
        now.store.spend(WATCHED_SECONDS + 1e-6 * events[0])


class _Drained(list[Any]):
    pass


def _listed(value: Any) -> Any:
    return list(value) if type(value).__name__.startswith("dict_") else value


def _breach(frame: FrameType, event: str, function: Any) -> str | None:
    if event == "call":
        is_generated = frame.f_code.co_filename == "<string>"
        return (
            None if is_generated or not now.host.is_users(frame) else f"calls back to {frame.f_code.co_name}"
        )
    if event != "c_call":
        return None
    module = function.__module__ or type(function.__self__).__module__
    is_unseen = (module in UNSEEN_MODULES and function.__name__ not in SEEING) or isinstance(
        function.__self__, random.Random
    )
    is_in_memory = type(function.__self__).__name__ in ("StringIO", "BytesIO")
    return (
        f"uses {function.__name__}"
        if is_unseen or (function.__name__ in UNSEEN_NAMES and not is_in_memory)
        else None
    )


def _is_importing(frame: FrameType | None) -> bool:
    while frame and frame.f_code.co_filename != __file__:
        if frame.f_code.co_filename.startswith("<frozen importlib"):
            return True
        frame = frame.f_back
    return False


def _numpys_state() -> tuple[Any, ...]:
    if "numpy.random" not in sys.modules:
        return ()
    state = np.random.get_state(legacy=False)
    return state, pickle.dumps(state)


def _mutable_parts(real: Any) -> Iterator[Any]:
    if isinstance(real, list | dict | set | np.ndarray):
        yield real
    if isinstance(real, list | tuple | dict):
        for part in real.values() if isinstance(real, dict) else real:
            if isinstance(part, list | tuple | dict | set | np.ndarray):
                yield from _mutable_parts(part)


def _overlap(first: Any, second: Any) -> bool:
    are_arrays = isinstance(first, np.ndarray) and isinstance(second, np.ndarray)
    return first is second or (are_arrays and np.may_share_memory(first, second))


def _fingerprint(leaf: Any, like: Any = None) -> Any:
    if type(leaf) is Copy:
        return tuple(map(_fingerprint, leaf.items)), leaf.detail
    if isinstance(leaf, tuple):
        return tuple(map(_fingerprint, leaf))
    return leaf.bytes if type(leaf) is Opaque else repr(leaf) if leaf != leaf else leaf


class Opaque(Value):
    """A library's object, such as a DataFrame. It can be used in any way that leaves it as it is."""

    def __init__(self, real: Any) -> None:
        self.kind, self._real = type(real), real
        try:
            self.bytes = pickle.dumps(real)
        except Exception:
            self.refuse("a use of")
        now.store.spend(2e-5 + BYTE_SECONDS * len(self.bytes))

    def stand_alone(self) -> Any:
        """A copy, so that the user's own is never changed."""
        return pickle.loads(self.bytes)

    def attribute(self, name: str) -> Any:
        if not callable(getattr(self.kind, name, None)) or hasattr(getattr(self.kind, name), "__set__"):
            return foreign(getattr, [self, name], {})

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
        return foreign(_item, [self, index], {})

    def call(self, arguments: list[Any], keywords: Keywords) -> Any:
        return foreign(_called, [self, *arguments], keywords)

    def operate(self, name: str, *others: Any) -> Any:
        if name in ("eq", "ne") and self.kind.__eq__ is object.__eq__:
            return NotImplemented
        if name in OPERATORS:
            return foreign(OPERATORS[name], [self, *others], {})
        return self.refuse("a change to") if name[0] == "i" and name[1:] in OPERATORS else NotImplemented

    def token(self) -> Any:
        return self if self.kind.__eq__ is object.__eq__ else self.refuse("as a key")

    def text(self, method: str) -> Any:
        return foreign(str if method == "__str__" else repr, [self], {})


def _contains(container: Any, item: Any) -> bool:
    return item in container


def _item(container: Any, index: Any) -> Any:
    return container[index]


def _called(function: Any, /, *arguments: Any, **keywords: Any) -> Any:
    return function(*arguments, **keywords)
