"""numpy's functions on arrays of random values. Any other is called on each array that there can be."""

import operator
from collections import Counter
from collections.abc import Callable
from functools import partial, reduce
from itertools import accumulate
from typing import Any

import numpy as np

from cardprob.maths.diagrams.diagram import Diagram, apply, leaves_of
from cardprob.program.cells import one_of_two
from cardprob.program.values.arrays import (
    Masked,
    NumpyArray,
    array_of,
    as_array,
    as_python,
    boxed,
    cast,
    each,
    elementwise,
)
from cardprob.program.values.base import is_plain, native
from cardprob.program.values.lists.lists import List
from cardprob.program.values.lists.rows import Ordered, Row, certain, is_solid, solid, tuple_of
from cardprob.program.values.mappings.sets import set_of
from cardprob.program.values.operations import binary, call, contains, entries, item, total, truth

from .models import Declined, model_of
from .python.ordering import sorted_form


def _fixed(*options: Any) -> None:
    if any(
        type(option) is Diagram or not (is_plain(option) or isinstance(option, type | np.dtype))
        for option in options
    ):
        raise Declined


def _whole_numbers(values: Any) -> NumpyArray:
    """numpy adds floats in an order of its own."""
    if isinstance(values, Masked) or (isinstance(values, Ordered) and certain(values.entries()) is None):
        raise Declined
    if (array := as_array(values)).dtype.kind not in "biu":
        raise Declined
    return array


def _along(array: NumpyArray, axis: Any, function: Callable[[list[Any]], Any]) -> list[Any]:
    """The function on each line of an array along an axis, or on the whole of it."""
    if axis is None:
        return [function(list(array.values().flat))]
    if type(axis) is not int:
        raise Declined
    lines = np.moveaxis(array.values(), axis, -1)
    return [function(list(lines[index])) for index in np.ndindex(lines.shape[:-1])]


def _reduction(real: Any, line: Callable[[list[Any], Any], Any]) -> Callable[..., Any]:
    def reduced(a: Any, axis: Any = None, *, keepdims: Any = False, **dtype: Any) -> Any:
        _fixed(axis, keepdims, *dtype.values())
        if (
            isinstance(a, Masked)
            and real.__name__ in Masked.BUILTINS
            and (axis, keepdims, dtype) == (None, False, {})
        ):
            return call(a.attribute(real.__name__), [])
        if dtype.keys() - {"dtype"} or (dtype and real not in (np.sum, np.prod)):
            raise Declined
        array = _whole_numbers(a)
        like = native(lambda: real(array.blank(), axis, keepdims=keepdims, **dtype))
        kind = np.asarray(like).dtype.type if isinstance(like, np.ndarray) else type(like)
        if not array.cells.size or (real in (np.sum, np.prod) and not issubclass(kind, np.integer)):
            raise Declined
        results = [native(kind, result) for result in _along(array, axis, lambda values: line(values, kind))]
        return (
            array_of(boxed(results, like.shape), like.dtype) if isinstance(like, np.ndarray) else results[0]
        )

    return reduced


def _folded(ufunc: Any) -> Callable[[list[Any], Any], Any]:
    return lambda values, kind: reduce(partial(native, ufunc), [native(kind, value) for value in values])


def _mean(values: list[Any], kind: Any) -> Any:
    if any(abs(int(leaf)) > 2**30 for value in values for leaf in leaves_of(value)):
        raise Declined
    return native(operator.truediv, _folded(operator.add)(values, int), len(values))


def _place_of(choose: Any) -> Callable[[list[Any], Any], Any]:
    def place(values: list[Any], kind: Any) -> Any:
        pairs = [apply(lambda value, i=i: (value, i), value) for i, value in enumerate(values)]
        return apply(
            operator.itemgetter(1), reduce(partial(apply, partial(choose, key=operator.itemgetter(0))), pairs)
        )

    return place


LINES: dict[str, Callable[[list[Any], Any], Any]] = {
    "sum": _folded(np.add),
    "prod": _folded(np.multiply),
    "max": _folded(np.maximum),
    "min": _folded(np.minimum),
    "any": _folded(np.logical_or),
    "all": _folded(np.logical_and),
    "mean": _mean,
    "argmax": _place_of(max),
    "argmin": _place_of(min),
    "count_nonzero": lambda values, kind: _folded(operator.add)([truth(value) for value in values], int),
}
for _name, _line in LINES.items():
    _functions = [
        getattr(np, _name),
        getattr(np.ndarray, _name, None),
        getattr(np, f"a{_name}", None) if _name in ("max", "min") else None,
    ]
    model_of(*filter(None, _functions))(_reduction(getattr(np, _name), _line))


def _rebuilt(
    array: NumpyArray, axis: Any, line: Callable[[list[Any]], list[Any]], dtype: np.dtype
) -> NumpyArray:
    """With each line along an axis replaced by another as long."""
    items = [value for own in _along(array, axis, line) for value in own]
    if axis is None:
        return array_of(boxed(items, (len(items),)), dtype)
    return array_of(np.moveaxis(boxed(items, np.moveaxis(array.cells, axis, -1).shape), -1, axis), dtype)


@model_of(np.cumsum, np.ndarray.cumsum)
def cumsum(a: Any, axis: Any = None) -> NumpyArray:
    _fixed(axis)
    array = _whole_numbers(a)
    dtype = native(lambda: np.cumsum(array.blank(), axis)).dtype
    return _rebuilt(
        cast(array, dtype), axis, lambda values: list(accumulate(values, partial(native, np.add))), dtype
    )


@model_of(np.sort)
def sort(a: Any, axis: Any = -1) -> NumpyArray:
    _fixed(axis)
    array = as_array(a)
    native(lambda: np.sort(array.blank(), axis))
    return _rebuilt(
        array,
        axis,
        lambda values: [v for _, v in sorted_form(Row(solid(values))).in_order().entries()],
        array.dtype,
    )


@model_of(np.diff)
def diff(a: Any) -> NumpyArray:
    array = _whole_numbers(a)
    later, earlier = array.item((..., slice(1, None))), array.item((..., slice(None, -1)))
    return elementwise(np.not_equal if array.dtype == bool else np.subtract, later, earlier)


@model_of(np.isin)
def isin(element: Any, test_elements: Any) -> NumpyArray:
    array, wanted = as_array(element), as_array(test_elements)
    if {array.dtype.kind, wanted.dtype.kind} not in ({"i"}, {"U"}):
        raise Declined
    members = set_of(Row(solid(wanted.values().flat)))
    return array_of(
        each(lambda value: apply(np.bool_, contains(members, value)), array.values()), np.dtype(bool)
    )


@model_of(np.unique)
def unique(ar: Any, *, return_counts: Any = False) -> Any:
    array = as_array(ar)
    if array.dtype.kind not in "biuU" or type(return_counts) is not bool:
        raise Declined
    counts = call(Counter, [Row(solid(array.values().flat))])
    if not return_counts:
        return Masked(
            List(counts.parts("key", False)), array.dtype, in_order=lambda row: List(sorted_form(row))
        )
    if not all(is_plain(key) for _, key in counts.parts("key", False)):
        raise Declined
    keys = sorted(counts.parts("item", False), key=lambda entry: item(entry[1], 0))
    values = Masked(Row([(present, item(both, 0)) for present, both in keys]), array.dtype)
    return values, Masked(
        Row([(present, apply(np.int64, item(both, 1))) for present, both in keys]), np.dtype(np.int64)
    )


@model_of(np.bincount)
def bincount(x: Any, /, *, minlength: Any = 0) -> Any:
    _fixed(minlength)
    array = _whole_numbers(x)
    values = list(array.values().flat)
    leaves = [int(leaf) for value in values for leaf in leaves_of(value)]
    if array.cells.ndim != 1 or not values or min(leaves) < 0 or max(leaves) > 1000:
        raise Declined
    highest = _folded(max)(values, int)
    row = [
        (
            apply(lambda top, n=n: n <= top or n < minlength, highest),
            apply(np.int64, total(truth(binary("eq", value, n)) for value in values)),
        )
        for n in range(max(max(leaves) + 1, minlength))
    ]
    return _one_axis(row, np.dtype(np.int64))


def _one_axis(row: list[Any], dtype: np.dtype) -> Any:
    row = [entry for entry in row if entry[0] is not False]
    return (
        array_of(boxed((value for _, value in row), (len(row),)), dtype)
        if is_solid(row)
        else Masked(Row(row), dtype)
    )


@model_of(np.flatnonzero)
def flatnonzero(a: Any) -> Any:
    return _one_axis(
        [(truth(value), np.int64(i)) for i, value in enumerate(as_array(a).values().flat)], np.dtype(np.int64)
    )


@model_of(np.where, np.nonzero, np.ndarray.nonzero)
def where(condition: Any, /, *sides: Any) -> Any:
    if not sides and as_array(condition).cells.ndim == 1:
        return (flatnonzero(condition),)
    if len(sides) != 2:
        raise Declined
    arrays = [as_array(side) for side in sides]
    if len({array.dtype for array in arrays}) > 1:
        raise Declined
    chosen = each(
        lambda test, *both: one_of_two(truth(test), *both),
        as_array(condition).values(),
        *(a.values() for a in arrays),
    )
    return array_of(chosen, arrays[0].dtype)


@model_of(np.array)
def array(object: Any, dtype: Any = None) -> NumpyArray:
    return asarray(object, dtype).do_copy()


@model_of(np.asarray)
def asarray(a: Any, dtype: Any = None) -> NumpyArray:
    _fixed(dtype)
    if isinstance(a, Masked) or (dtype is not None and native(np.dtype, dtype).kind not in "biuf"):
        raise Declined
    return (
        cast(as_array(a), np.dtype(dtype))
        if dtype is not None and isinstance(a, NumpyArray)
        else as_array(a, dtype)
    )


@model_of(np.ndarray.tolist)
def tolist(a: NumpyArray, /) -> Any:
    def listed(values: Any) -> Any:
        if isinstance(values, np.ndarray):
            return List(solid(map(listed, values))) if values.ndim else listed(values[()])
        return as_python(values)

    return listed(a.values())


def _rearranged(real: Any, a: Any, /, *arguments: Any, **keywords: Any) -> Any:
    """A function that only moves items about is done to the cells, so a view stays a view."""
    arguments, array = tuple(map(_as_tuple, arguments)), as_array(a)
    _fixed(*arguments, *keywords.values())
    moved = native(lambda: real(array.cells, *arguments, **keywords))
    return List(solid(map(array.part, moved))) if isinstance(moved, list) else array.part(moved)


def _as_tuple(value: Any) -> Any:
    return tuple_of(entries(value)) if isinstance(value, List) else value


for _name in [
    "reshape",
    "ravel",
    "flatten",
    "transpose",
    "swapaxes",
    "flip",
    "roll",
    "tile",
    "repeat",
    "split",
    "array_split",
    "delete",
    "take",
]:
    for _function in filter(None, [getattr(np, _name, None), getattr(np.ndarray, _name, None)]):
        model_of(_function)(partial(_rearranged, _function))


def _joined(real: Any, parts: Any, /, *arguments: Any, **keywords: Any) -> NumpyArray:
    _fixed(*arguments, *keywords.values())
    arrays = [as_array(part) for part in certain(entries(parts)) or ()]
    if len({array.dtype for array in arrays}) != 1 or keywords.keys() - {"axis"}:
        raise Declined
    return array_of(
        native(lambda: real([array.values() for array in arrays], *arguments, **keywords)), arrays[0].dtype
    )


for _function in np.concatenate, np.stack, np.hstack, np.vstack:
    model_of(_function)(partial(_joined, _function))


@model_of(np.array_equal)
def array_equal(a1: Any, a2: Any) -> Any:
    first, second = as_array(a1), as_array(a2)
    return first.cells.shape == second.cells.shape and truth(
        call(np.all, [elementwise(np.equal, first, second)])
    )
