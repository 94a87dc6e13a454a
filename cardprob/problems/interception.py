"""Sending a trial's calls of `random` to the current chance, and stopping those to what cannot be counted.

The replacements act as the originals do in any thread that is not playing a trial, and the last play to
finish takes them all out again.
"""

import random
import re
import sys
import threading
from collections.abc import Callable, Iterator, Mapping
from contextlib import ExitStack, contextmanager
from functools import cache, partial, wraps
from importlib import import_module
from operator import is_not
from types import BuiltinFunctionType, MethodType, ModuleType
from typing import Any

from cardprob.cards.chance import CURRENT, METHODS, REAL
from cardprob.support.errors import BadValue

from .holders import Holder
from .numpy_random import NumpyGenerator, is_numpy_generator, numpy_function
from .surroundings import ATOMS, Surroundings

# Functions whose values cannot be seen. They are guarded only where a trial can reach their module.
UNSEEN_SOURCES = {
    "time": r"(\w*time|monotonic|perf_counter)(_ns)?",
    "os": r"urandom|getrandom|getpid",
    "uuid": r"uuid[14678]",
    "numpy.random": r"(?!test$)[a-z]\w*",  # which are not refused, but passed on as those of `random` are
}


class _Replacements:
    """What has been replaced, for as long as any thread needs it."""

    def __init__(self) -> None:
        self.lock, self.users, self.undo = threading.Lock(), 0, ExitStack()
        self.guards: dict[int, Any] = {}  # by the id of the function that each stands in for
        self.guarded: set[str] = set()
        self.real_calls = 0  # that the replacements have passed on to the originals

    def enter(self, roots: Callable[[], Mapping[str, Any]]) -> Surroundings:
        with self.lock:
            self.users += 1
            if self.users == 1:
                self._replace_random()
            surroundings = Surroundings(roots())
            for module in _sources_within_reach(surroundings) - self.guarded:
                self._guard(module)
            return Surroundings(roots()) if self._replace_references(surroundings) else surroundings

    def leave(self) -> None:
        with self.lock:
            self.users -= 1
            if not self.users:
                self.undo.close()
                self.guards.clear()
                self.guarded.clear()

    def _set(self, owner: Any, name: str, value: Any) -> None:
        if name in vars(owner):
            self.undo.callback(setattr, owner, name, vars(owner)[name])
        else:
            self.undo.callback(delattr, owner, name)
        setattr(owner, name, value)

    def _replace_random(self) -> None:
        for kind, name, dispatcher in _dispatchers():
            self._set(kind, name, dispatcher)
        for name in METHODS.keys() & vars(random):
            self._set(random, name, self._replaced(getattr(random, name)))

    def _guard(self, name: str) -> None:
        self.guarded.add(name)
        module = import_module(name)
        for key, function in list(vars(module).items()):
            if re.fullmatch(UNSEEN_SOURCES[name], key) and callable(function) and type(function) is not type:
                is_numpy = name == "numpy.random"
                self.guards[id(function)] = (
                    numpy_function(key, function) if is_numpy else _guarded(f"{name}.{key}", function)
                )
                self._set(module, key, self.guards[id(function)])

    def _replace_references(self, surroundings: Surroundings) -> bool:
        """`from random import choice` keeps the original. Gives whether there was any such reference."""
        replaced = False
        for holder in surroundings.holders:
            before = holder.read()
            if ATOMS.issuperset(map(type, before)):
                continue
            after = list(map(self._replaced, before))
            if any(map(is_not, before, after)):
                holder.refill(after)
                originals = {id(new): old for old, new in zip(before, after, strict=True)}
                self.undo.callback(_put_back, holder, originals, after)
                replaced = True
        return replaced

    def _replaced(self, value: Any) -> Any:
        """The value that calls the replacements, or the value itself if it has no need to."""
        if type(value) in (MethodType, BuiltinFunctionType) and isinstance(value.__self__, random.Random):
            current = getattr(value.__self__, value.__name__, value)
            return value if value.__name__ not in METHODS or current == value else current
        if type(value) is tuple and not ATOMS.issuperset(map(type, value)):
            items = tuple(map(self._replaced, value))
            return items if any(map(is_not, items, value)) else value
        if type(value) is partial and (function := self._replaced(value.func)) is not value.func:
            return partial(function, *value.args, **value.keywords)
        if is_numpy_generator(value):
            return NumpyGenerator(value)
        if (
            id(value) not in self.guards
            and callable(value)
            and is_numpy_generator(getattr(value, "__self__", None))
        ):
            return getattr(NumpyGenerator(value.__self__), value.__name__)
        return self.guards.get(id(value), value)


_replacements = _Replacements()


@contextmanager
def intercepted(roots: Callable[[], Mapping[str, Any]]) -> Iterator[Surroundings]:
    """Gives the surroundings of all that `roots` names, as they stand with the replacements in."""
    try:
        yield _replacements.enter(roots)
    finally:
        _replacements.leave()


def real_calls() -> int:
    return _replacements.real_calls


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
            _replacements.real_calls += 1
            return original(self, *arguments, **keywords)
        return chance.call(name, arguments, keywords)

    return method


def is_fair(kind: type) -> bool:
    """A subclass that makes its own numbers, to rig them perhaps, is left to do so."""
    own = [base for base in kind.__mro__ if base.__module__ not in ("random", "_random", "builtins")]
    return not any("random" in vars(base) or "getrandbits" in vars(base) for base in own)


def _sources_within_reach(surroundings: Surroundings) -> set[str]:
    modules = set()
    for _, value in surroundings.reached.values():
        if isinstance(value, ModuleType):
            modules.add(value.__name__)
        elif callable(value) and not isinstance(value, type):
            owner = getattr(value, "__self__", None)
            modules |= {str(getattr(value, "__module__", "")), type(owner).__module__}
    if "posix" in modules or "nt" in modules:
        modules.add("os")
    names_it = "numpy" in modules and "random" in surroundings.mentioned
    if names_it or any(module.startswith("numpy.random") for module in modules):
        modules.add("numpy.random")
    return modules & UNSEEN_SOURCES.keys()


def _guarded(name: str, original: Callable[..., Any]) -> Callable[..., Any]:
    def guard(*arguments: Any, **keywords: Any) -> Any:
        chance = CURRENT.get()
        caller = sys._getframe(1).f_globals.get("__name__", "")  # noqa: SLF001
        # The standard library may look at the clock, to stamp a log say.
        if chance.is_exact and caller.partition(".")[0] not in {*sys.stdlib_module_names, "cardprob"}:
            chance.halt(unseen(name))
        return original(*arguments, **keywords)

    return guard


def unseen(name: str) -> BadValue:
    return BadValue(
        f"The trial uses {name}, whose values cardprob cannot count. Use the random module, or numpy's "
        "integers, choice or permutation. To keep it, use cardprob.simulate."
    )
