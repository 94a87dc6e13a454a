"""What a user's function can reach besides its arguments: globals, closures, and all that those hold."""

import array
import inspect
import sys
import sysconfig
from collections import defaultdict, deque
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from fractions import Fraction
from functools import cached_property, partial
from itertools import compress, repeat
from operator import is_, is_not
from types import (
    BuiltinFunctionType,
    CodeType,
    FunctionType,
    MemberDescriptorType,
    MethodType,
    ModuleType,
    SimpleNamespace,
)
from typing import Any

import numpy as np

from cardprob.cards.card import Card
from cardprob.maths.search import crawl

from . import holders
from .holders import Holder

INSTALLED = tuple({sysconfig.get_path(name) for name in ("stdlib", "platstdlib", "purelib", "platlib")})
SHORT_TABLE = 2000
ATOMS = {int, float, complex, bool, str, bytes, type(None), Card, Fraction, range}

Named = tuple[str, Any]  # a value, and how the user would refer to it


def is_users(module: str | None, homes: Collection[str] = ()) -> bool:
    """Is this module the user's own? An installed one is only if it shares a package with one of `homes`."""
    package = (module or "").partition(".")[0]
    if package == "cardprob" or package in sys.stdlib_module_names:
        return False
    file = getattr(sys.modules.get(module or ""), "__file__", None) or ""
    installed = file.startswith(INSTALLED) or "site-packages" in file
    return module == "__main__" or package in homes or not installed


def homes_of(functions: Iterable[Any]) -> set[str]:
    """The packages that these functions were written in."""
    written = [function for function in map(inspect.unwrap, functions) if hasattr(function, "__code__")]
    return {str(function.__module__).partition(".")[0] for function in written}


def codes_within(code: CodeType) -> Iterable[CodeType]:
    return crawl([code], lambda outer: [c for c in outer.co_consts if isinstance(c, CodeType)])


class Surroundings:
    """Remembers how they stood when it was made, so that it can tell what has changed and put it back.

    Of a module or a class, it follows only the attributes whose names the user's code mentions.
    """

    def __init__(self, roots: Mapping[str, Any]) -> None:
        self._homes = homes_of(roots.values())
        self.mentioned: set[str] = set()  # the names, and the strings, in the user's code
        known = -1
        while known < len(self.mentioned):  # a newly mentioned name can lead further
            known = len(self.mentioned)
            self._explore(roots)
        self._before = [(holder, holder.read()) for holder in self.holders]
        self._short = [
            (holder, held) for holder, held in self._before if not holder.is_slow and len(held) <= SHORT_TABLE
        ]

    def _explore(self, roots: Mapping[str, Any]) -> None:
        self.reached: dict[int, Named] = {}
        self.holders: list[Holder] = []
        self._globals: dict[int, tuple[dict[str, Any], dict[str, None]]] = {}  # by the scope's id
        crawl(self._numbered(roots.items()), lambda key: self._numbered(self._inside(*self.reached[key])))
        # One holder for a module, since it is read after every run.
        for scope, names in self._globals.values():
            self.holders.append(holders.of_globals(scope, [name for name in names if name in scope]))
            # Most of these are attributes and builtins. One that the code makes a global of will stay one.
            absent = [name for name in names if name not in scope]
            self.holders.append(holders.of_globals(scope, absent)._replace(is_slow=True))

    def _numbered(self, named: Iterable[Named]) -> list[int]:
        keys = []
        for name, value in named:
            if isinstance(value, str):
                self.mentioned.add(value)
            elif type(value) not in ATOMS:
                self.reached.setdefault(id(value), (name, value))
                keys.append(id(value))
        return keys

    def _inside(self, name: str, value: Any) -> Iterator[Named]:
        if isinstance(value, FunctionType) and self.is_users(value):
            yield from self._globals_of(value)
        for holder in self._holders_of(name, value):
            self.holders.append(holder)
            yield from zip(holder.names(), holder.read(), strict=False)
        yield from zip(repeat(name), self._fixed_parts(value))

    def _holders_of(self, name: str, value: Any) -> Iterator[Holder]:
        """The places in which a value keeps others that can be replaced."""
        if isinstance(value, FunctionType) and self.is_users(value):
            yield from self._variables_of(value)
        elif isinstance(value, defaultdict) and value.default_factory in (int, float, str, list, set, dict):
            yield holders.of_dict(
                name, value, lambda _, held: type(held) is not value.default_factory or held
            )
        elif isinstance(value, dict):
            yield holders.of_dict(name, value)
        elif isinstance(value, list | deque | set):
            yield holders.of_collection(name, value)
        elif isinstance(value, np.ndarray | bytearray | array.array):
            yield holders.of_buffer(name, value)
        if isinstance(value, type | ModuleType):
            if self.is_users(value):
                yield from (
                    holders.of_attribute(f"{name}.{key}", value, key) for key in self._named_in(value)
                )
        elif self.is_users(value) or isinstance(value, SimpleNamespace):
            yield from _attributes_of(name, value)

    def _globals_of(self, function: FunctionType) -> list[Named]:
        scope = function.__globals__
        names = {name: None for code in codes_within(function.__code__) for name in code.co_names}
        self.mentioned.update(names)
        self._globals.setdefault(id(scope), (scope, {}))[1].update(names)
        return [(name, scope[name]) for name in names if name in scope]

    def _variables_of(self, function: FunctionType) -> Iterator[Holder]:
        if function.__defaults__:
            yield holders.of_attribute(f"a default of {function.__name__}", function, "__defaults__")
        cells = zip(function.__code__.co_freevars, function.__closure__ or (), strict=True)
        yield from (holders.of_cell(name, cell) for name, cell in cells)

    def _named_in(self, namespace: Any) -> list[str]:
        """The attributes that the code names, and a class's special methods, which it need not name."""
        special = isinstance(namespace, type)
        return [
            key
            for key, value in vars(namespace).items()
            if key in self.mentioned or (special and key.startswith("__") and isinstance(value, FunctionType))
        ]

    def _fixed_parts(self, value: Any) -> Iterator[Any]:
        """What a value holds for good."""
        if isinstance(value, tuple | frozenset):
            yield from value
        elif isinstance(value, FunctionType) and self.is_users(value):
            yield value.__kwdefaults__
            for code in codes_within(value.__code__):
                yield from (constant for constant in code.co_consts if constant is not value.__doc__)
                yield from (sys.modules.get(name) for name in code.co_names if name not in value.__globals__)
        elif isinstance(value, MethodType | BuiltinFunctionType):
            yield getattr(value, "__func__", None)
            yield None if isinstance(value.__self__, ModuleType) else value.__self__
        elif isinstance(value, partial):
            yield from (value.func, value.args, value.keywords)
        elif isinstance(value, property | cached_property):
            yield value.fget if isinstance(value, property) else value.func
        elif isinstance(value, type):
            yield from value.__bases__
        elif not isinstance(value, ModuleType) and inspect.getattr_static(value, "__wrapped__", None):
            yield value.__wrapped__
        if not isinstance(value, type | ModuleType | FunctionType) and self.is_users(value):
            yield type(value)

    def is_users(self, value: Any) -> bool:
        """Did the user write this function, class or module, or this object's class?"""
        if isinstance(value, FunctionType):
            return is_users(value.__globals__.get("__name__"), self._homes)
        if isinstance(value, ModuleType):
            return is_users(value.__name__, self._homes)
        return is_users((value if isinstance(value, type) else type(value)).__module__, self._homes)

    def may_call(self, function: Any) -> bool:
        """One of a library's, by its own name or another."""
        return function.__name__ in self.mentioned or id(function) in self.reached

    def changed(self, quickly: bool = False) -> list[str]:
        """The names of what no longer holds what it did. To do it `quickly`, long tables are passed over."""
        names = []
        for holder, before in _differences(self._short if quickly else self._before):
            moved = compress(holder.keys, map(is_not, holder.read(), before))
            names += list(moved) or [holder.name]
        return list(dict.fromkeys(names))

    def restore(self) -> None:
        for holder, before in _differences(self._before):
            holder.refill(before)


def _attributes_of(name: str, instance: Any) -> Iterator[Holder]:
    if hasattr(instance, "__dict__"):
        lazy = {
            key
            for kind in type(instance).__mro__
            for key, held in vars(kind).items()
            if type(held) is cached_property
        }
        yield holders.of_dict(name, vars(instance), (lambda key, _: key not in lazy) if lazy else None)
    for kind in type(instance).__mro__:
        for key, slot in vars(kind).items():
            if isinstance(slot, MemberDescriptorType) and "__slots__" in vars(kind):
                yield holders.of_attribute(f"{name}.{key}", instance, key)


def _differences(snapshots: list[tuple[Holder, Sequence[Any]]]) -> list[tuple[Holder, Sequence[Any]]]:
    found = []
    for holder, before in snapshots:
        now = holder.read()
        if len(now) != len(before) or (now and not all(map(is_, now, before))):
            found.append((holder, before))
    return found
