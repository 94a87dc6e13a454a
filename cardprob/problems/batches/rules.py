"""The functions that run in lockstep, besides ufuncs. Each rule leaves the hidden axis alone."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

import numpy as np
from numpy.lib.array_utils import normalize_axis_index

from cardprob.cards.poker import poker_category, poker_strength
from cardprob.maths.arrays import Array

from .lockstep import EVERY, Lockstep, aligned, along
from .slips import refuse_text


def _first(values: Sequence[Any]) -> Lockstep:
    for value in values:
        if type(value) is Lockstep:
            return value
    raise TypeError("No rule covers a hand in that place.")


def _lifted(value: Any, like: Lockstep) -> Lockstep:
    """A constant is the same for every deal."""
    if type(value) is Lockstep:
        return value
    array = np.asarray(aligned(value, 0))
    return like.like(np.broadcast_to(array, (like.lanes.deals, *array.shape)))


def _all_lifted(values: Sequence[Any]) -> list[Lockstep]:
    values = list(values)
    return [_lifted(value, _first(values)) for value in values]


def _by_element(function: Any, *values: Any) -> Lockstep:
    ndim = max(map(np.ndim, values))
    return _first(values).like(function(*[aligned(value, ndim) for value in values]))


def _on_elements(function: Any, array: Lockstep, *settings: Any, **options: Any) -> Lockstep:
    """The settings are the same for every deal, and are not broadcast against the array."""
    if any(type(value) is Lockstep for value in (*settings, *options.values())) or "shape" in options:
        raise TypeError("No rule covers those settings.")
    return array.like(function(array.held, *settings, **options))


def _full_like(array: Lockstep, fill_value: Any, dtype: Any = None) -> Lockstep:
    full = array.like(np.empty_like(array.held, dtype))
    full[...] = fill_value
    return full


def _reduced(name: str, function: Any, array: Lockstep, axis: Any = None, **options: Any) -> Lockstep:
    return along(name, function, array, axis, **options)


def _on_one_axis(name: str, function: Any, array: Lockstep, axis: Any = None, **options: Any) -> Lockstep:
    if axis is None:
        array, axis = array.reshape(-1), 0
    return along(name, function, array, axis, **options)


def _sorted(function: Any, array: Lockstep, axis: Any = -1, **options: Any) -> Lockstep:
    return _on_one_axis("sort", function, array, axis, **options)


def _roll(array: Lockstep, shift: int, axis: Any = None) -> Lockstep:
    rolled = _on_one_axis("roll", np.roll, array, axis, shift=shift)
    return rolled.reshape(array.own_shape) if axis is None else rolled


def _diff(array: Lockstep, n: int = 1, axis: int = -1) -> Lockstep:
    (held_axis,) = array.axes(axis)
    before = [EVERY] * (held_axis - 1)
    for _ in range(n):
        later, earlier = array[*before, 1:], array[*before, :-1]
        array = later != earlier if array.dtype == bool else later - earlier
    return array


def _concatenate(values: Sequence[Any], axis: int = 0) -> Lockstep:
    arrays = _all_lifted(values)
    axis = normalize_axis_index(axis, arrays[0].ndim)
    arrays[0].lanes.looked_across |= axis == 0 and arrays[0].own_shape[0] == 1
    return arrays[0].like(np.concatenate([array.held for array in arrays], axis + 1))


def _expand_dims(array: Lockstep, axis: int) -> Lockstep:
    return array.like(np.expand_dims(array.held, normalize_axis_index(axis, array.ndim + 1) + 1))


def _stack(values: Sequence[Any], axis: int = 0) -> Lockstep:
    return _concatenate([_expand_dims(array, axis) for array in _all_lifted(values)], axis)


def _hstack(values: Sequence[Any]) -> Lockstep:
    return _concatenate(values, 1 if np.ndim(values[0]) > 1 else 0)


def _column_stack(values: Sequence[Any]) -> Lockstep:
    return _concatenate([array[:, None] if array.ndim == 1 else array for array in _all_lifted(values)], 1)


def _take(table: Lockstep, indices: Any, axis: int | None = None) -> Lockstep:
    indices = indices if type(indices) is Lockstep else np.asarray(indices, int)  # a tuple is no index here
    if axis is None:
        return table.reshape(-1)[indices]
    return table[*[EVERY] * (table.axes(axis)[0] - 1), indices]


def _take_along_axis(array: Any, indices: Any, axis: int = -1) -> Lockstep:
    array, indices = _all_lifted([array, indices])
    return array.like(np.take_along_axis(array.held, indices.held, *array.axes(axis)))


def _isin(array: Lockstep, wanted: Any, *, invert: bool = False) -> Lockstep:
    refuse_text(array.held, wanted)
    return _on_elements(np.isin, array, wanted, invert=invert)


def _select(conditions: Sequence[Any], choices: Sequence[Any], default: Any = 0) -> Lockstep:
    def select(*arrays: Array) -> Array:
        return np.select(arrays[: len(conditions)], arrays[len(conditions) : -1], arrays[-1])

    return _by_element(select, *conditions, *choices, default)


def _dot(left: Any, right: Any) -> Any:
    if np.ndim(right) > 2:
        raise TypeError("Only up to two axes is this a matrix product.")
    return np.matmul(left, right)


def _poker_strength(*hands: Any) -> Lockstep:
    batches = [hand for hand in hands if isinstance(hand, np.ndarray) and hand.ndim > 1]
    if any(_lifted(batch, _first(hands)).own_shape[:-1] != (1,) for batch in batches):
        raise TypeError("No rule covers several hands for one deal.")
    shared = [hand for hand in hands if not any(hand is batch for batch in batches)]
    if any(type(hand) is Lockstep for hand in shared):
        raise TypeError("No rule covers a hand without its row.")
    rows = [batch.held[:, 0] for batch in _all_lifted(batches)]
    return _first(hands).like(poker_strength(*shared, *rows)[:, None])


def _rules() -> dict[Any, Callable[..., Any]]:
    rules: dict[Any, Callable[..., Any]] = {
        np.ndim: lambda array: array.ndim,
        np.shape: lambda array: array.shape,
        np.copy: Lockstep.copy,
        np.reshape: lambda array, shape: array.reshape(shape),
        np.ravel: lambda array: array.reshape(-1),
        np.transpose: lambda array: array.T,
        np.swapaxes: lambda array, a, b: array.like(array.held.swapaxes(*array.axes(a), *array.axes(b))),
        np.expand_dims: _expand_dims,
        np.where: lambda condition, yes, no: _by_element(np.where, condition, yes, no),
        np.clip: lambda array, low, high: _by_element(np.clip, array, low, high),
        np.select: _select,
        np.isin: _isin,
        np.searchsorted: lambda table, array, side="left": array.like(
            np.searchsorted(table, array.held, side)
        ),
        np.full_like: _full_like,
        np.sum: partial(_reduced, "add.reduce", np.sum),
        np.prod: partial(_reduced, "multiply.reduce", np.prod),
        np.cumsum: partial(_on_one_axis, "add.accumulate", np.cumsum),
        np.cumprod: partial(_on_one_axis, "multiply.accumulate", np.cumprod),
        np.repeat: lambda array, n, axis=None: _on_one_axis("repeat", np.repeat, array, axis, repeats=n),
        np.roll: _roll,
        np.diff: _diff,
        np.concatenate: _concatenate,
        np.stack: _stack,
        np.hstack: _hstack,
        np.column_stack: _column_stack,
        np.take: _take,
        np.take_along_axis: _take_along_axis,
        np.dot: _dot,
        poker_strength: _poker_strength,
    }
    families: list[tuple[Any, list[Any]]] = [
        (_on_elements, [np.zeros_like, np.ones_like, np.round, np.digitize, poker_category]),
        (_sorted, [np.sort, np.argsort]),
        (partial(_on_one_axis, "place"), [np.argmax, np.argmin]),
        (partial(_reduced, "test"), [np.any, np.all, np.count_nonzero, np.flip]),
        (partial(_reduced, "summary"), [np.max, np.amax, np.min, np.amin, np.ptp]),
        (partial(_reduced, "average"), [np.mean, np.median, np.std, np.var]),
    ]
    return rules | {
        function: partial(rule, function) for rule, functions in families for function in functions
    }


RULES = _rules()
