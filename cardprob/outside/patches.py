"""Sending a trial's calls of `random` to the current chance, whether it is solved or run.

A patch acts as the original does in any thread that is not playing a trial, and the last play to finish
takes them all out again.
"""

import random
import threading
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from functools import cache, partial, wraps
from operator import is_not
from types import BuiltinFunctionType, MethodType
from typing import Any

from cardprob.cards.chance import CURRENT, METHODS, REAL

from .holders import Holder
from .surroundings import ATOMS, Surroundings


class Patches:
    """What has been replaced, for as long as any thread needs it."""

    def __init__(self) -> None:
        self.lock, self.users, self.undo = threading.Lock(), 0, ExitStack()
        self.installed: set[str] = set()  # the names of the sets of patches that are in
        self.replacements: dict[int, Any] = {}  # by the id of the function that each stands in for
        self.real_calls = 0  # that `random` has passed on to the originals

    @contextmanager
    def held(self) -> Iterator[None]:
        with self.lock:
            self.users += 1
            if self.users == 1:
                self._replace_random()
        try:
            yield
        finally:
            with self.lock:
                self.users -= 1
                if not self.users:
                    self.undo.close()
                    self.replacements.clear()
                    self.installed.clear()

    def _replace_random(self) -> None:
        for kind, name, dispatcher in _dispatchers():
            self._set(kind, name, dispatcher)
        for name in METHODS.keys() & vars(random):
            self._set(random, name, self._replaced(getattr(random, name)))

    def _set(self, owner: Any, name: str, value: Any) -> None:
        if name in vars(owner):
            self.undo.callback(setattr, owner, name, vars(owner)[name])
        else:
            self.undo.callback(delattr, owner, name)
        setattr(owner, name, value)

    def replace(self, module: Any, name: str, value: Any) -> None:
        self.replacements[id(getattr(module, name))] = value
        self._set(module, name, value)

    def replace_references(
        self, surroundings: Surroundings, further: Callable[[Any], Any] | None = None
    ) -> bool:
        """`from random import choice` keeps the original. Gives whether there was any such reference."""
        replaced = False
        for holder in surroundings.holders:
            before = holder.read()
            if ATOMS.issuperset(map(type, before)):
                continue
            after = [self._replaced(value, further) for value in before]
            if any(map(is_not, before, after)):
                holder.refill(after)
                originals = {id(new): old for old, new in zip(before, after, strict=True)}
                self.undo.callback(_put_back, holder, originals, after)
                replaced = True
        return replaced

    def _replaced(self, value: Any, further: Callable[[Any], Any] | None = None) -> Any:
        """The value that calls the patches. `further` is asked about any that has no need to."""
        if type(value) in (MethodType, BuiltinFunctionType) and isinstance(value.__self__, random.Random):
            current = getattr(value.__self__, value.__name__, value)
            return value if value.__name__ not in METHODS or current == value else current
        if type(value) is tuple and not ATOMS.issuperset(map(type, value)):
            items = tuple(self._replaced(item, further) for item in value)
            return items if any(map(is_not, items, value)) else value
        if type(value) is partial and (function := self._replaced(value.func, further)) is not value.func:
            return partial(function, *value.args, **value.keywords)
        while id(value) in self.replacements:  # a patch may itself be patched
            value = self.replacements[id(value)]
        return further(value) if further else value


PATCHES = Patches()


def _put_back(holder: Holder, originals: dict[int, Any], _kept_alive: list[Any]) -> None:
    holder.refill([originals.get(id(value), value) for value in holder.read()])


@cache
def _dispatchers() -> list[tuple[type, str, Any]]:
    system = [(random.SystemRandom, name) for name in ("random", "getrandbits", "randbytes")]
    methods = [(random.Random, name) for name in METHODS] + system
    return [(kind, name, _dispatcher(name, getattr(kind, name))) for kind, name in methods]


def _dispatcher(name: str, original: Callable[..., Any]) -> Callable[..., Any]:
    @wraps(original)
    def method(self: random.Random, /, *arguments: Any, **keywords: Any) -> Any:
        chance = CURRENT.get()
        if chance is REAL or not is_fair(type(self)):
            PATCHES.real_calls += 1
            return original(self, *arguments, **keywords)
        return chance.call(name, arguments, keywords)

    return method


def is_fair(kind: type) -> bool:
    """A subclass that makes its own numbers, to rig them perhaps, is left to do so."""
    own = [base for base in kind.__mro__ if base.__module__ not in ("random", "_random", "builtins")]
    return not any("random" in vars(base) or "getrandbits" in vars(base) for base in own)
