"""What a cached result is filed under."""

import hashlib
import re
import sys
import sysconfig
from contextlib import suppress
from dataclasses import fields, is_dataclass
from fractions import Fraction
from functools import cache, partial
from pathlib import Path
from types import CodeType, FunctionType, MethodType, ModuleType
from typing import Any

from cardprob.cards.deck import Deck
from cardprob.maths.search import crawl
from cardprob.problems.problem import Problem

PACKAGE = Path(__file__).parents[1]
INSTALLED = (
    *(sysconfig.get_path(name) for name in ("stdlib", "purelib")),
    str(PACKAGE),
    "<frozen",
)


class _HoldsCode(Exception):
    """The problem holds something whose meaning its data does not settle."""


def cache_key(problem: Problem | str, engine: str, own_key: str | None) -> str | None:
    """The key of a problem, or of a built-in's full description. None if it must not be cached."""
    try:
        data = _Describer(trusting=own_key is not None).describe(problem)
        return hashlib.sha256(repr([_source_hash(), engine, own_key, data]).encode()).hexdigest()
    except (_HoldsCode, OSError, RecursionError):
        return None


@cache
def _source_hash() -> str:
    digest, root = hashlib.sha256(repr(sys.version_info[:2]).encode()), PACKAGE
    sources = sorted(root.rglob("*.py"))
    if not sources:
        raise _HoldsCode
    for file in sources:
        digest.update(file.relative_to(root).as_posix().encode() + b"\0" + file.read_bytes())
    return digest.hexdigest()


class _Describer:
    """Under a user's own key, a function is known by its code and by the values that it can reach.

    So an edit gets a fresh solve even if the key is left alone. The key answers for files and libraries.
    """

    def __init__(self, trusting: bool) -> None:
        self.trusting = trusting
        self.met: dict[int, tuple[int, Any]] = {}  # holds each object, so that no other takes its id

    def describe(self, value: Any) -> Any:
        kind = type(value).__name__
        if value is None or isinstance(value, str | bytes | float):
            return kind, repr(value)
        if isinstance(value, int | Fraction):
            return kind, hex(value.numerator), hex(value.denominator)
        if isinstance(value, tuple | frozenset):
            items = [self.describe(item) for item in value]
            return kind, sorted(items, key=repr) if isinstance(value, frozenset) else items
        if isinstance(value, Deck):
            return self.describe(tuple(value.counts.items()))
        if isinstance(value, Problem):
            public = {name: v for name, v in vars(value).items() if not name.startswith("_")}
            return kind, self.describe(
                tuple((n, tuple(v.items()) if isinstance(v, dict) else v) for n, v in public.items())
            )
        if is_dataclass(value) and type(value).__module__.startswith("cardprob."):
            return kind, [self.describe(getattr(value, f.name)) for f in fields(value)]
        if not self.trusting:
            raise _HoldsCode
        if id(value) in self.met:
            return self.met[id(value)][0]
        self.met[id(value)] = len(self.met), value
        return kind, self.describe(_contents(value))


def _contents(value: Any) -> Any:
    """What an object's behaviour depends on, as far as can be seen."""
    match value:
        case list() | set() | dict():
            return (
                frozenset(value)
                if isinstance(value, set)
                else tuple(value.items() if isinstance(value, dict) else value)
            )
        case CodeType():
            return value.co_code, value.co_names, value.co_consts
        case FunctionType() if not value.__code__.co_filename.startswith(INSTALLED):
            return value.__code__, value.__defaults__, value.__kwdefaults__, *_outer_values(value)
        case MethodType():
            return value.__func__, value.__self__
        case partial():
            return value.func, value.args, value.keywords
        case type() if not _is_installed(value):
            return value.__bases__, *(
                (k, v) for k, v in vars(value).items() if callable(v) or not k.startswith("__")
            )
        case FunctionType() | type() | ModuleType():
            return value.__name__, getattr(value, "__wrapped__", None)
    if hasattr(value, "__wrapped__") or hasattr(value, "tolist"):
        return value.__wrapped__ if hasattr(value, "__wrapped__") else value.tolist()
    shown = re.sub(r" at 0x\w+", "", repr(value))
    return shown if _is_installed(type(value)) else (shown, type(value), getattr(value, "__dict__", None))


def _is_installed(kind: type) -> bool:
    file = getattr(sys.modules.get(kind.__module__), "__file__", None)
    return file.startswith(INSTALLED) if file else kind.__module__ in sys.builtin_module_names


def _outer_values(function: FunctionType) -> list[Any]:
    codes = crawl([function.__code__], lambda code: [c for c in code.co_consts if isinstance(c, CodeType)])
    names = sorted({name for code in codes for name in code.co_names} & function.__globals__.keys())
    values = [function.__globals__[name] for name in names]
    for cell in function.__closure__ or ():
        with suppress(ValueError):  # not yet assigned
            values.append(cell.cell_contents)
    return values
