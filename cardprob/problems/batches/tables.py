"""Letting `table[hand]` run in lockstep. numpy offers an index no say, so the table must make the offer."""

import dis
from contextlib import suppress
from functools import lru_cache, partial
from types import CellType, CodeType, FunctionType
from typing import Any

import numpy as np

from cardprob.outside.surroundings import codes_within, is_users

from .lockstep import Lanes, Lockstep

WRAPPERS = "cardprob.problems.calling", "cardprob.problems.score"


class _LookUp(np.ndarray):
    """A view of one of the function's own arrays."""

    def __getitem__(self, index: Any) -> Any:
        table = self.view(np.ndarray)
        for part in index if type(index) is tuple else (index,):
            if type(part) is Lockstep:
                return part.looked_up_in(table, index)
        return table[index]

    def take(self, indices: Any, axis: Any = None, out: Any = None, mode: Any = "raise") -> Any:
        table = self.view(np.ndarray)
        if type(indices) is Lockstep and axis in (None, 0) and out is None:
            return indices.like(table.take(indices.held, axis, mode=mode))
        return table.take(indices, axis, out, mode)

    def __array_wrap__(self, array: Any, context: Any = None, return_scalar: bool = False) -> Any:
        """A sum of the table is a plain number, as it would have been."""
        return array[()] if return_scalar else array.view(_LookUp)


class _Numpy:
    """numpy, for a function that makes its own tables, or an array with a row for each deal."""

    def __init__(self, lanes: Lanes) -> None:
        self._lanes = lanes

    def __getattr__(self, name: str) -> Any:
        real = getattr(np, name)
        if name in ("array", "asarray"):
            return lambda *arguments, **options: _as_table(real(*arguments, **options))
        return partial(self._filled, real) if name in ("zeros", "ones", "full") else real

    def take(self, table: Any, *arguments: Any, **options: Any) -> Any:
        table = _as_table(np.array(table) if isinstance(table, list | tuple) else table)
        return np.take(table, *arguments, **options)

    def _filled(self, make: Any, *arguments: Any, **options: Any) -> Any:
        made = make(*arguments, **options)
        if made.shape[:1] != (1,):  # which is what len(hand) seems to be
            return _as_table(made)
        return Lockstep(np.repeat(made[None], self._lanes.deals, axis=0), self._lanes)


def _as_table(value: Any) -> Any:
    return value.view(_LookUp) if type(value) is np.ndarray else value


def with_tables(value: Any, lanes: Lanes, made: dict[int, Any]) -> Any:
    """A function's copy, in which the arrays that it and its helpers name or make are `_LookUp`s."""
    if value is np:
        return _Numpy(lanes)
    if type(value) is not FunctionType or not _can_copy(value):
        return _as_table(value)
    if id(value) in made:
        return made[id(value)]
    scope, cells = dict(value.__globals__), tuple(CellType() for _ in value.__closure__ or ())
    copy = made[id(value)] = FunctionType(value.__code__, scope, value.__name__, value.__defaults__, cells)
    copy.__kwdefaults__, copy.__dict__ = value.__kwdefaults__, value.__dict__
    for name in {name for code in codes_within(value.__code__) for name in code.co_names} & scope.keys():
        scope[name] = with_tables(scope[name], lanes, made)
    for cell, own in zip(cells, value.__closure__ or (), strict=True):
        with suppress(ValueError):  # the cell is empty
            cell.cell_contents = with_tables(own.cell_contents, lanes, made)
    return copy


def _can_copy(function: FunctionType) -> bool:
    """The user's own, or what we wrap it in, unless a copy would hide that it keeps a memory."""
    module = function.__globals__.get("__name__")
    return (is_users(module) or module in WRAPPERS) and not _assigns_outside(function.__code__)


@lru_cache(256)
def _assigns_outside(code: CodeType) -> bool:
    return any(
        step.opname == "STORE_GLOBAL" or (step.opname == "STORE_DEREF" and step.argval in inner.co_freevars)
        for inner in codes_within(code)
        for step in dis.get_instructions(inner)
    )
