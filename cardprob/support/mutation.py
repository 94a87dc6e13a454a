"""Noticing a user's function that changes the state it is given."""

import io
import pickle
from collections.abc import Callable, Collection, Iterable
from contextlib import suppress
from decimal import Decimal
from enum import Enum
from fractions import Fraction
from functools import cached_property
from itertools import chain, compress
from types import AsyncGeneratorType, CoroutineType, FunctionType, GeneratorType, ModuleType
from typing import Any

import numpy as np

from .errors import BadValue

CONSTANT = (int, float, complex, str, bytes, type(None), Fraction, Decimal, Enum, range, type, np.generic)
LAZY = (GeneratorType, CoroutineType, AsyncGeneratorType)


def kinds_within(values: Iterable[Any]) -> set[type]:
    """The types of these values, and of all that their tuples and frozensets hold."""
    kinds: set[type] = set()
    level = list(values)
    while level:
        here = set(map(type, level))
        kinds |= here
        holders = {kind for kind in here if issubclass(kind, tuple | frozenset)}
        level = list(chain.from_iterable(compress(level, map(holders.__contains__, map(type, level)))))
    return kinds


def can_change(states: Iterable[Any]) -> bool:
    return not all(issubclass(kind, (tuple, frozenset, *CONSTANT)) for kind in kinds_within(states))


def unchanging(step: Callable[..., Any], state: Any, *arguments: Any) -> Any:
    """`step(state, ...)`, refused if it changes the state. Other plays share that very object."""
    before = _contents(state)
    result = step(state, *arguments)
    if _contents(state) != before:
        raise changed_in_place(state)
    return result


def changed_in_place(state: Any) -> BadValue:
    return BadValue(
        f"step changed its state, {state!r}, in place. Every play that reaches a state shares it, so step "
        "must return a new one. Keep the state in tuples, frozensets or a frozen dataclass."
    )


def _contents(state: Any) -> bytes:
    data = io.BytesIO()
    with suppress(pickle.PicklingError, TypeError):  # it holds something, such as a lock, that cannot be seen
        _Describing(data).dump(state)
    return data.getvalue()


class _Describing(pickle.Pickler):
    """Writes out what an object holds. Code, which pickle may not be able to name, goes by its identity."""

    def persistent_id(self, value: Any) -> int | None:
        if isinstance(value, LAZY):
            raise BadValue("A state holds a generator, which can be read only once. Is tuple(...) missing?")
        return id(value) if isinstance(value, type | FunctionType | ModuleType) else None

    def reducer_override(self, value: Any) -> Any:
        kind = type(value)
        if kind.__module__ == "builtins" or not hasattr(value, "__dict__") or isinstance(value, Collection):
            return NotImplemented
        held = {
            k: v for k, v in vars(value).items() if not isinstance(getattr(kind, k, None), cached_property)
        }
        return kind, (), held
