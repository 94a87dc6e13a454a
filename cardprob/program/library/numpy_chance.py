"""numpy's random numbers. Each call is first made for real, for numpy's own errors, shape and type."""

from collections.abc import Callable
from functools import cache
from typing import Any

import numpy as np

from cardprob.maths.diagrams.diagram import Diagram, apply, leaves_of
from cardprob.maths.rationals import in_whole_numbers
from cardprob.program.flow import fail, spread
from cardprob.program.state import now, refuse
from cardprob.program.values.arrays import NumpyArray, array_of, as_array, boxed, each
from cardprob.program.values.base import Builtin, is_plain, native
from cardprob.program.values.dice import (
    HiddenFace,
    below,
    chosen,
    exact,
    pick,
    roll,
    show_faces,
    shown,
)
from cardprob.program.values.lists.rows import solid
from cardprob.program.values.lists.shuffled import shuffled

from .chance import RandomSource, StandardRandom, binomial, dealt, from_range, plain, shuffle_cells


@cache
def _spare(is_legacy: bool) -> Any:
    bits = np.random.PCG64DXSM(0)
    return np.random.mtrand.RandomState(bits) if is_legacy else np.random.Generator(bits)


def _describe(result: Any) -> tuple[Any, Any]:
    return (result.dtype.str, result.shape) if isinstance(result, np.ndarray) else (type(result), None)


class NumpyRandom(RandomSource):
    """A Generator, or `np.random` itself and a RandomState, which differ in some names."""

    def __init__(self, is_legacy: bool, seed: Any = None) -> None:
        self.spare = _spare(is_legacy)
        self.kind = type(self.spare)
        super().__init__(seed)

    def _like(self, name: str, *arguments: Any, **keywords: Any) -> Any:
        """The type and the shape that the real call gives. The shape is None for a single value."""
        method = getattr(self.spare, name)
        like = native(lambda *given: _describe(method(*given, **keywords)), *plain(*arguments))
        return refuse("an array of random size") if type(like) is Diagram else like

    def _filled(self, like: Any, draw: Callable[..., Any], *parameters: Any) -> Any:
        kind, shape = like
        if shape is None:
            return _as_kind(draw(*parameters), kind)
        dtype = np.dtype(kind)
        arrays = [np.broadcast_to(as_array(parameter).values(), shape) for parameter in parameters]
        return array_of(
            each(lambda _, *own: _as_kind(draw(*own), dtype.type), np.empty(shape, bool), *arrays), dtype
        )

    def do_randint(self, low: Any, high: Any = None, size: Any = None, dtype: Any = int) -> Any:
        return self._between(self._like("randint", low, high, size, dtype=dtype), low, high, 0)

    def do_integers(
        self, low: Any, high: Any = None, size: Any = None, dtype: Any = np.int64, endpoint: Any = False
    ) -> Any:
        if type(endpoint) is not bool:
            refuse("a random endpoint")
        return self._between(
            self._like("integers", low, high, size, dtype=dtype, endpoint=endpoint), low, high, endpoint
        )

    def _between(self, like: Any, low: Any, high: Any, extra: int) -> Any:
        kind = like[0] if like[1] is None else np.dtype(like[0]).type

        def draw(start: Any, stop: Any) -> Any:
            return from_range(apply(lambda a, b: range(int(a), int(b) + extra), start, stop), kind)

        return self._filled(like, draw, *((0, low) if high is None else (low, high)))

    def do_binomial(self, n: Any, p: Any, size: Any = None) -> Any:
        return self._filled(self._like("binomial", n, p, size), binomial, n, p)

    def do_random(self, size: Any = None) -> Any:
        return self._filled(self._like("random", size), StandardRandom().do_random)

    do_random_sample = do_random

    def do_rand(self, *shape: Any) -> Any:
        return self.do_random(shape or None)

    def do_uniform(self, low: Any = 0, high: Any = 1, size: Any = None) -> Any:
        return self._filled(self._like("uniform", low, high, size), StandardRandom().do_uniform, low, high)

    def _options(self, a: Any, axis: Any) -> NumpyArray:
        """With the axis to draw along first."""
        options = as_array(range(a) if isinstance(a, int | np.integer) else a)
        if (
            type(axis) is not int
            or not options.cells.ndim
            or (self.kind is np.random.mtrand.RandomState and axis)
        ):
            refuse("a random call on a random number of things")
        return NumpyArray(native(np.moveaxis, options.cells, axis, 0), options.dtype)

    def _taken(self, options: NumpyArray, picks: list[Any], shape: Any, axis: int) -> Any:
        """`picks` are items if there is one axis, and otherwise places along the first."""
        if options.cells.ndim == 1:
            return picks[0] if shape is None else array_of(boxed(picks, shape), options.dtype)
        columns = np.moveaxis(options.values(), 0, -1).reshape(-1, len(options.cells))
        values = boxed(
            (chosen(place, list(column)) for place in picks for column in columns),
            (*(shape or ()), *options.cells.shape[1:]),
        )
        if axis and len(shape or ()) > 1:
            refuse("a choice of several sizes along an axis")
        return array_of(np.moveaxis(values, 0, axis) if shape else values, options.dtype)

    def _faces(self, options: NumpyArray) -> list[Any]:
        return list(options.values()) if options.cells.ndim == 1 else list(range(len(options.cells)))

    def do_choice(
        self, a: Any, size: Any = None, replace: Any = True, p: Any = None, axis: Any = 0, shuffle: Any = True
    ) -> Any:
        if type(a) is Diagram and size is None and p is None and all(type(leaf) is int for leaf in a.leaves):
            return self._between(self._like("choice", a), a, None, 0)
        options = self._options(a, axis)
        if options.cells.ndim > 1 and self.kind is np.random.mtrand.RandomState:
            fail(ValueError("a must be 1-dimensional"))
        kind, shape = self._like("choice", len(options.cells), size, replace, p)
        faces, count = self._faces(options), int(np.prod(shape or ()))
        if Diagram in (type(replace), type(shuffle)) or not (replace or shuffle):
            refuse("a choice with shuffle=False, whose order is not uniform")
        if p is not None:
            picks = _weighted(faces, plain(p)[0], count, replace)
        else:
            picks = (
                [roll(faces) for _ in range(count)]
                if replace
                else [card for _, card in dealt(shuffled(solid(faces)), count, ValueError())]
            )
        if shape is None and isinstance(a, int | np.integer):
            return _as_kind(picks[0], kind)
        return self._taken(options, picks, shape, axis)

    def do_permutation(self, x: Any, axis: Any = 0) -> Any:
        options = self._options(x, axis)
        faces = self._faces(options)
        picks = [card for _, card in shuffled(solid(faces)).slots().entries()]
        return self._taken(options, picks, (len(faces),), axis)

    def do_permuted(self, x: Any, *, axis: Any = None) -> Any:
        copy = as_array(x).do_copy()
        lines = (
            copy.cells.reshape(1, -1) if axis is None else native(np.moveaxis, copy.cells, *plain(axis), -1)
        )
        for index in np.ndindex(lines.shape[:-1]):
            shuffle_cells(NumpyArray(lines[index], copy.dtype))
        return copy

    def do_shuffle(self, x: Any, axis: Any = 0) -> None:
        def one(leaf: Any) -> None:
            if isinstance(leaf, NumpyArray) and leaf.cells.ndim > 1:
                leaf.set_item(..., self.do_permutation(leaf, axis))
            else:
                StandardRandom().do_shuffle(leaf) if axis == 0 else refuse(
                    "a shuffle along an axis that is not there"
                )

        spread(x, one)


def _weighted(faces: list[Any], chances: Any, count: int, replace: bool) -> list[Any]:
    weights, picks = apply(lambda row: in_whole_numbers([exact(chance) for chance in row]), chances), []
    for _ in range(count):
        picks.append(shown(chosen(place := pick(weights), faces)))
        if not replace:
            weights = apply(lambda row, i: (*row[:i], 0, *row[i + 1 :]), weights, place)
    return picks


def _as_kind(number: Any, kind: Any) -> Any:
    if any(type(leaf) is HiddenFace and leaf.die.kind is not kind for leaf in leaves_of(number)):
        show_faces()
    if not is_plain(number):  # or a continuous value, which is a float already
        return number
    converted = apply(kind, number)
    if type(number) is Diagram and (below, number) in now.memo:
        now.memo[below, converted] = now.memo[below, number]
    return converted


def luck_for(real: Any) -> Any:
    """For one of numpy's generators, or a class or a function that makes them. Otherwise None."""
    name = getattr(real, "__name__", None) if callable(real) else type(real).__name__
    module = getattr(real if callable(real) else type(real), "__module__", None) or ""
    if not module.startswith("numpy.random"):
        return None
    if not callable(real):
        return NumpyRandom(name == "RandomState") if name in ("Generator", "RandomState") else None
    if name in (
        "default_rng",
        "Generator",
        "RandomState",
        "PCG64",
        "PCG64DXSM",
        "MT19937",
        "Philox",
        "SFC64",
    ):
        return Builtin(
            lambda seed=None: NumpyRandom(
                name == "RandomState", None if isinstance(seed, RandomSource) else seed
            )
        )
    return (
        NumpyRandom(is_legacy=True).attribute(str(name))
        if hasattr(np.random.mtrand.RandomState, str(name))
        else None
    )
