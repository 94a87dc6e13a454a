"""Running a function on many deals in lockstep, while it sees only one.

A `Lockstep` looks like the array of one deal. It holds every deal's copy along a hidden first axis, which no
operation can name, so no deal can affect another. What has no rule here stops the run.
"""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import partial, wraps
from math import prod
from typing import Any, NoReturn

import numpy as np
from numpy.lib.array_utils import normalize_axis_tuple
from numpy.lib.mixins import NDArrayOperatorsMixin

from cardprob.maths.arrays import Array

from .slips import GROWTH, Slip, refuse_overflow, refuse_text

METHODS = {"all", "any", "argmax", "argmin", "argsort", "clip", "cumprod", "cumsum", "dot", "max", "mean"}
METHODS |= {"min", "prod", "ravel", "repeat", "round", "std", "sum", "swapaxes", "take", "var"}
EVERY = slice(None)
PLAIN = "a plain array or number, as `if`, max(), np.array and compiled code do"


class OutOfStep(BaseException):
    """The function did what has no rule. No `except Exception` can hide this."""


@dataclass
class Lanes:
    """What the arrays of one call share."""

    deals: int
    rules: Mapping[Any, Callable[..., Any]]  # by numpy's function
    stopped_by: str | None = None  # kept here too, since C code may swallow an exception
    looked_across: bool = False  # whether the function counted the rows, or may have worked down them
    writes: int = 0

    def stop(self, cause: str) -> NoReturn:
        self.stopped_by = self.stopped_by or cause
        raise OutOfStep


def _or_stop(method: Any) -> Any:
    """A rule may raise where numpy would not, so the function must not catch that and carry on."""

    @wraps(method)
    def guarded(self: "Lockstep", *arguments: Any, **options: Any) -> Any:
        try:
            return method(self, *arguments, **options)
        except Exception:
            self.lanes.stop("arguments that have no rule")
        except Slip:
            self.lanes.stopped_by = "a handler that hides a refusal"
            raise

    return guarded


class Lockstep(NDArrayOperatorsMixin):
    """Not a subclass of ndarray, whose memory compiled code could read unnoticed."""

    def __init__(self, held: Array, lanes: Lanes, viewed: "Lockstep | None" = None) -> None:
        self.held, self.lanes, self.viewed = held, lanes, viewed
        self.dtype, self.ndim, self.own_shape = held.dtype, held.ndim - 1, held.shape[1:]
        self._largest = (-1, 0)  # after how many writes it was measured, and what it was
        if not self.ndim and held.dtype.kind not in "biuf":
            lanes.stop("a single object")  # which would follow Python's rules, and not numpy's

    def like(self, held: Array) -> "Lockstep":
        return Lockstep(held, self.lanes)

    def largest(self) -> int:
        """No whole number in it is further from 0."""
        if self.viewed is not None:
            return self.viewed.largest()
        if self._largest[0] != self.lanes.writes:
            self._largest = self.lanes.writes, _largest(self.held)
        return self._largest[1]

    def axes(self, axis: Any) -> tuple[int, ...]:
        """The held axes for those that the function names."""
        named = range(self.ndim) if axis is None else normalize_axis_tuple(axis, self.ndim)
        self.lanes.looked_across |= any(self.own_shape[each] == 1 for each in named)
        return tuple(each + 1 for each in named)

    @property  # type: ignore[misc]
    def __class__(self) -> type:  # which isinstance asks for
        return np.ndarray if self.ndim else self.dtype.type

    @property
    def shape(self) -> tuple[int, ...]:
        self.lanes.looked_across = True
        return self.own_shape

    @property
    def size(self) -> int:
        return prod(self.shape)

    @property
    def T(self) -> "Lockstep":
        return self.like(self.held.transpose(0, *range(self.ndim, 0, -1)))

    def __len__(self) -> int:
        return self.shape[0]

    def __iter__(self) -> Iterator["Lockstep"]:
        return (self[place] for place in range(self.own_shape[0]))

    @_or_stop
    def astype(self, dtype: Any, copy: bool = True) -> "Lockstep":
        return self.like(self.held.astype(dtype, copy=copy))

    @_or_stop
    def copy(self) -> "Lockstep":
        return self.like(self.held.copy())

    @_or_stop
    def flatten(self) -> "Lockstep":
        return self.reshape(-1).copy()

    @_or_stop
    def reshape(self, *shape: Any) -> "Lockstep":
        own = np.empty(self.shape, bool).reshape(*shape).shape
        return self.like(self.held.reshape(self.lanes.deals, *own))

    @_or_stop
    def sort(self, axis: int = -1, **options: Any) -> None:
        self[...] = np.sort(self, axis, **options)

    def __getattr__(self, name: str) -> Any:
        if not hasattr(self.__class__, name):
            raise AttributeError(name)
        if name not in METHODS:
            self.lanes.stop(PLAIN if name.startswith(("__array", "flags")) else f".{name}")
        return partial(getattr(np, name), self)

    @_or_stop
    def __getitem__(self, index: Any) -> "Lockstep":
        parts = index if type(index) is tuple else (index,)
        self.lanes.looked_across |= self.own_shape[:1] == (1,) and not _is_whole_axis(parts[0])
        if all(map(_is_basic, parts)):
            part = self.held[EVERY, *parts]
            return Lockstep(part, self.lanes, self) if part.ndim > 1 else self.like(part.copy())
        if any(type(part) is Lockstep for part in parts):
            return self.like(self.held[self._pointing(parts)])
        places = np.arange(prod(self.own_shape)).reshape(self.own_shape)[index]
        return self.like(self.held.reshape(self.lanes.deals, -1)[:, places])

    @_or_stop
    def __setitem__(self, index: Any, value: Any) -> None:
        parts = index if type(index) is tuple else (index,)
        self.lanes.writes += 1
        if type(index) is Lockstep and index.dtype == bool and np.isscalar(value):
            self.held[index.held] = value
            return
        where = (EVERY, *parts) if all(map(_is_basic, parts)) else self._pointing(parts)
        ndim = self.held[where].ndim - 1
        if np.ndim(value) > ndim:
            self.lanes.stop("an assignment of too many axes")
        self.held[where] = aligned(value, ndim)

    @_or_stop
    def looked_up_in(self, table: Array, index: Any) -> "Lockstep":
        """`table[index]`, for a constant table and an index that has this array in it."""
        return self.like(table[self._pointing(index if type(index) is tuple else (index,))[1:]])

    def _pointing(self, parts: tuple[Any, ...]) -> tuple[Any, ...]:
        """An index of whole-number arrays, in which each deal points only at its own copy."""
        ndim = max(map(np.ndim, parts))
        arrays = [np.asarray(aligned(part, ndim)) for part in parts]
        if any(array.dtype.kind not in "iu" for array in arrays):
            self.lanes.stop("an index that mixes slices and arrays, or picks by a mask")
        return np.arange(self.lanes.deals).reshape(-1, *[1] * ndim), *arrays

    @_or_stop
    def __array_function__(self, function: Any, _: Any, arguments: Any, options: Any) -> Any:
        if function not in self.lanes.rules:
            self.lanes.stop(function.__name__)
        return self.lanes.rules[function](*arguments, **options)

    @_or_stop
    def __array_ufunc__(self, ufunc: Any, method: str, *inputs: Any, out: Any = (), **options: Any) -> Any:
        if method in ("reduce", "accumulate") and not out:
            name = f"{ufunc.__name__}.{method}"
            return along(name, getattr(ufunc, method), self, options.pop("axis", 0), **options)
        if method != "__call__" or options.keys() - {"dtype"} or len(out) > 1:
            self.lanes.stop(f"{ufunc.__name__} with those options")
        if ufunc is np.matmul:
            result = _multiplied(self.lanes, *inputs, **options)
        else:
            result = _applied(self.lanes, ufunc, inputs, options)
        if not out:
            return result
        if type(out[0]) is not Lockstep:
            self.lanes.stop("a plain array that it changes in place")
        if not out[0].ndim:
            return result  # a single number is replaced, not changed
        self.lanes.writes += 1
        np.copyto(out[0].held, aligned(result, out[0].ndim))
        if out[0].dtype.kind == "i" and out[0].dtype != result.dtype:
            refuse_overflow(out[0].held, aligned(result, out[0].ndim))
        return out[0]

    def __contains__(self, value: Any) -> bool:
        return bool((self == value).any())

    def _leave(self, *_: Any, **__: Any) -> Any:
        self.lanes.stop(PLAIN)

    __array__ = __bool__ = __index__ = __int__ = __float__ = __complex__ = __round__ = _leave
    __hash__ = __repr__ = __format__ = __reduce_ex__ = _leave


def _is_basic(part: Any) -> bool:
    return part is None or part is ... or type(part) in (int, slice) or issubclass(type(part), np.integer)


def _is_whole_axis(part: Any) -> bool:
    return part is ... or (type(part) is slice and part == EVERY)


def _largest(value: Any) -> int:
    if type(value) is Lockstep:
        return value.largest()
    array = np.asarray(value)
    return 1 if array.dtype == bool else max(int(array.max(initial=0)), -int(array.min(initial=0)))


def aligned(value: Any, ndim: int) -> Any:
    """What numpy works on, so that the hidden axis comes before `ndim` others. A constant is as it was."""
    if type(value) is Lockstep:
        return value.held[EVERY, *[None] * (ndim - value.ndim)]
    if isinstance(value, np.ma.MaskedArray | np.matrix):
        raise TypeError("This kind of array has rules of its own.")
    return np.asarray(value) if isinstance(value, list | tuple) else value


def _checked(name: str, work: Any, inputs: Sequence[Any], arrays: Sequence[Any], terms: int = 1) -> Any:
    """`work(*arrays)`, refused if it overflows. Most often the inputs are too small for that."""
    result = work(*arrays)
    if name in GROWTH and result.dtype.kind == "i":
        largest = max(map(_largest, inputs))
        if GROWTH[name](largest.bit_length(), terms) >= 8 * result.itemsize:
            floats = [np.asarray(array, float) for array in arrays]
            with np.errstate(all="ignore"):
                rough = floats[0] * 2 ** floats[1] if name == "left_shift" else work(*floats, dtype=float)
                refuse_overflow(result, rough)
    return result


def _applied(lanes: Lanes, ufunc: Any, inputs: Sequence[Any], options: dict[str, Any]) -> Any:
    """numpy itself loops a ufunc over all but its core axes, so this holds for a compiled one too."""
    cores = [0] * len(inputs)
    if ufunc.signature:
        cores = [len(re.findall(r"\w+", core)) for core in ufunc.signature.split("->")[0].split("),")]
    loops = [np.ndim(value) - core for value, core in zip(inputs, cores, strict=True)]
    if min(loops) < 0 or not any(type(value) is Lockstep for value in inputs):
        lanes.stop(f"{ufunc.__name__} on those shapes")
    arrays = [aligned(value, max(loops) + core) for value, core in zip(inputs, cores, strict=True)]
    if ufunc in (np.equal, np.not_equal):
        refuse_text(*arrays)
    result = _checked(ufunc.__name__, partial(ufunc, **options), inputs, arrays)
    return tuple(Lockstep(part, lanes) for part in result) if ufunc.nout > 1 else Lockstep(result, lanes)


def _multiplied(lanes: Lanes, left: Any, right: Any, **options: Any) -> Lockstep:
    left, right = (value if type(value) is Lockstep else np.asarray(value) for value in (left, right))
    if right.ndim == 1:
        return _multiplied(lanes, left, right[..., None], **options)[..., 0]
    if left.ndim == 1:
        return _multiplied(lanes, left[None], right, **options)[..., 0, :]
    if not (left.ndim and right.ndim and Lockstep in (type(left), type(right))):
        lanes.stop("matmul on those shapes")
    arrays = [aligned(value, max(left.ndim, right.ndim)) for value in (left, right)]
    terms = arrays[0].shape[-1]
    lanes.looked_across |= terms == 1
    return Lockstep(_checked("matmul", partial(np.matmul, **options), (left, right), arrays, terms), lanes)


def along(name: str, function: Any, array: Lockstep, axis: Any, **options: Any) -> Lockstep:
    """A function that works along some axes, such as a sum or a sort."""
    if any(type(value) is Lockstep for value in options.values()) or options.keys() & {"out", "initial"}:
        array.lanes.stop(f"{name} with those options")
    axes = array.axes(axis)
    work = partial(function, axis=axes[0] if len(axes) == 1 else axes, **options)
    terms = prod(array.held.shape[each] for each in axes)
    return array.like(_checked(name, work, [array], [array.held], terms))


def in_lockstep(function: Callable[..., Any], hands: list[Array], lanes: Lanes) -> Array | None:
    """What the function gives for each row alone. None if it cannot be run so, and `lanes` then says why."""
    try:
        returned = function(*[Lockstep(hand[:, None], lanes) for hand in hands])
    except OutOfStep:
        return None
    except Exception as error:  # if it is the user's own, plain arrays will raise it again
        lanes.stopped_by = lanes.stopped_by or f"what raised {type(error).__name__}"
        return None
    if type(returned) is not Lockstep or returned.own_shape != (1,):
        lanes.stopped_by = lanes.stopped_by or "a result that is not made from its arrays"
    return None if lanes.stopped_by else returned.held[:, 0]
