"""numpy's arrays. Each holds a real array of cells, so views and broadcasting are numpy's own."""

from collections.abc import Callable, Iterator
from typing import Any, ClassVar

import numpy as np

from cardprob.maths.diagrams.diagram import Condition, Diagram, apply, leaves_of
from cardprob.program.cells import MISSING, Cell
from cardprob.program.flow import fail, known, spread, when
from cardprob.program.state import now, refuse

from .base import Builtin, Copy, Entry, Value, is_plain, kind_of, native
from .continuous import Continuous
from .dice import HiddenFace, show_faces
from .lists.forgetting import looked_at
from .lists.rows import Ordered, Row, as_one_tuple, certain, solid
from .operations import binary, call, collapsed, entries, mapped, truth, unary
from .text import UNSAID, Text

MOST_CELLS = 2 * 10**5
UFUNCS = {
    "add": np.add, "sub": np.subtract, "mul": np.multiply, "truediv": np.true_divide,
    "floordiv": np.floor_divide, "mod": np.remainder, "pow": np.power, "and": np.bitwise_and,
    "or": np.bitwise_or, "xor": np.bitwise_xor, "lshift": np.left_shift, "rshift": np.right_shift,
    "eq": np.equal, "ne": np.not_equal, "lt": np.less, "le": np.less_equal, "gt": np.greater,
    "ge": np.greater_equal, "neg": np.negative, "pos": np.positive, "invert": np.invert, "abs": np.absolute,
}  # fmt: skip
NAME_OF = {ufunc: name for name, ufunc in UFUNCS.items()} | {np.floor: "floor", np.ceil: "ceil"}


def boxed(values: Any, shape: tuple[int, ...]) -> np.ndarray:
    """An array of objects, which numpy does not look into."""
    if (size := int(np.prod(shape))) > MOST_CELLS:
        refuse("a very large array")
    now.store.spend(2e-6 * size)
    return np.fromiter(values, object, size).reshape(shape)


def each(function: Callable[..., Any], *arrays: np.ndarray) -> np.ndarray:
    together = native(lambda: np.broadcast_arrays(*arrays))
    return boxed(map(function, *(array.flat for array in together)), together[0].shape)


class NumpyArray(Value):
    kind = np.ndarray

    def __init__(self, cells: np.ndarray, dtype: np.dtype) -> None:
        self.cells, self.dtype = cells, dtype

    def values(self) -> np.ndarray:
        return each(lambda cell: cell.get(), self.cells)

    def blank(self) -> np.ndarray:
        """A real array like it, from which to learn what numpy would make of it."""
        return np.ones(self.cells.shape, self.dtype)

    def attribute(self, name: str) -> Any:
        if name in ("shape", "size", "ndim"):
            return getattr(self.cells, name)
        if name in ("dtype", "T"):
            return self.dtype if name == "dtype" else NumpyArray(self.cells.T, self.dtype)
        if not callable(getattr(np.ndarray, name, None)) or hasattr(self, f"do_{name}"):
            return super().attribute(name)
        return Builtin(lambda *given, **keywords: call(getattr(np.ndarray, name), [self, *given], keywords))

    def length(self) -> Any:
        return native(len, self.cells)

    def truth(self) -> Condition:
        native(bool, self.blank())  # for its error
        return truth(self.values().flat[0]) if self.cells.size else self.refuse("the truth of an empty")

    def stream(self) -> Iterator[Entry]:
        return ((True, self.item(place)) for place in range(self.length()))

    def contains(self, item: Any) -> Condition:
        return truth(call(np.any, [binary("eq", self, item)]))

    def item(self, index: Any) -> Any:
        if isinstance(index, NumpyArray) and index.dtype.kind in "iu" and self.cells.ndim == 1:
            return array_of(each(self.item, index.values()), self.dtype)
        if self._is_random_mask(index):
            return Masked(Row(list(zip(map(truth, index.values()), self.values(), strict=True))), self.dtype)
        return spread(
            collapsed(index), lambda leaf: self.part(native(self.cells.__getitem__, _real_index(leaf)))
        )

    def _is_random_mask(self, index: Any) -> bool:
        is_mask = (
            isinstance(index, NumpyArray) and index.dtype == bool and index.cells.shape == self.cells.shape
        )
        return is_mask and self.cells.ndim == 1 and Diagram in map(type, index.values())

    def part(self, cells: Any) -> Any:
        """What numpy has made from the cells: one of them, a view or a copy."""
        if isinstance(cells, Cell):
            return looked_at(cells)
        found = NumpyArray(cells, self.dtype)
        return found if np.may_share_memory(cells, self.cells) else found.do_copy()

    def set_item(self, index: Any, value: Any) -> None:
        if value is MISSING:
            fail(ValueError("cannot delete array elements"))
        new = cast(as_array(value, self.dtype), self.dtype).values()
        if self._is_random_mask(index) and not new.ndim:
            each(lambda cell, wanted: when(truth(wanted), cell.set, new[()]), self.cells, index.values())
            return

        def put(leaf: Any) -> None:
            cells = native(self.cells.__getitem__, _real_index(leaf))
            cells = boxed([cells], ()) if isinstance(cells, Cell) else cells
            each(lambda cell, held: cell.set(held), cells, native(np.broadcast_to, new, cells.shape))

        spread(collapsed(index), put)

    def do_copy(self) -> "NumpyArray":
        return array_of(self.values(), self.dtype, self)

    def do_fill(self, value: Any, /) -> None:
        self.set_item(..., value)

    def do_astype(self, dtype: Any) -> "NumpyArray":
        return cast(self, native(np.dtype, dtype)).do_copy()

    def do_sort(self, *arguments: Any, **keywords: Any) -> None:
        self.set_item(..., call(np.sort, [self, *arguments], keywords))

    def operate(self, name: str, *others: Any) -> Any:
        if name in UFUNCS:
            return elementwise(UFUNCS[name], self, *others)
        if name[0] == "r" and name[1:] in UFUNCS:
            return elementwise(UFUNCS[name[1:]], *others, self)
        if name[0] == "i" and name[1:] in UFUNCS:
            result = elementwise(UFUNCS[name[1:]], self, *others)
            if result.cells.shape != self.cells.shape or not np.can_cast(
                result.dtype, self.dtype, "same_kind"
            ):
                self.refuse("this operator on")
            self.set_item(..., result)
            return self
        return Text([UNSAID]) if name == "format" else NotImplemented

    def collapsed(self) -> Any:
        detail = self.dtype.str, self.cells.shape
        return apply(
            lambda items: Copy(np.ndarray, items, detail),
            as_one_tuple(solid(map(collapsed, self.values().flat))),
        )

    def text(self, method: str) -> Any:
        return Text([UNSAID])


class Masked(Value):
    """An array of one axis whose length is random, as a random mask leaves. It cannot be changed."""

    kind = np.ndarray
    BUILTINS: ClassVar = {"sum": sum, "max": max, "min": min, "any": any, "all": all}

    def __init__(
        self, items: Ordered, dtype: np.dtype, in_order: Callable[[Any], Ordered] | None = None
    ) -> None:
        """If there is an `in_order`, it puts the items in order once that is needed."""
        self._items, self.dtype, self._in_order = items, dtype, in_order

    def _row(self) -> Ordered:
        return self._in_order(self._items) if self._in_order else self._items

    def length(self) -> Any:
        return self._items.length()

    def stream(self) -> Iterator[Entry]:
        return self._row().stream()

    def contains(self, item: Any) -> Condition:
        return self._items.contains(item) if _is_number(item) else self.refuse("this `in` on")

    def item(self, index: Any) -> Any:
        found = self._row().item(index)
        return (
            Masked(found, self.dtype)
            if isinstance(found, Ordered)
            else found
            if is_plain(found) and type(found) is not tuple
            else self.refuse("this index into")
        )

    def attribute(self, name: str) -> Any:
        if name in self.BUILTINS and self.dtype.kind in "bi":
            kind = self.dtype.type if name in ("max", "min") else np.int64 if name == "sum" else np.bool_
            return Builtin(lambda: native(kind, call(self.BUILTINS[name], [self._items])))
        if name == "tolist":
            return Builtin(
                lambda: call(
                    list, [Row(mapped(self.entries(), lambda value: _as_type(value, np.dtype(object))))]
                )
            )
        if callable(method := getattr(np.ndarray, name, None)):
            return Builtin(lambda *given, **keywords: now.host.foreign(method, [self, *given], keywords))
        return self.length() if name == "size" else self.refuse(f"{name}, where the length is random, of")

    def operate(self, name: str, *others: Any) -> Any:
        if name not in UFUNCS or not all(map(_is_number, others)):
            self.refuse("this operator, where the length is random, on")
        row = self.entries()
        result = elementwise(
            UFUNCS[name], array_of(boxed((value for _, value in row), (len(row),)), self.dtype), *others
        )
        return Masked(
            Row([(present, new) for (present, _), new in zip(row, result.values(), strict=True)]),
            result.dtype,
        )

    def collapsed(self) -> Any:
        return apply(
            lambda items: Copy(np.ndarray, items, (self.dtype.str, (len(items),))),
            Row(self.entries()).collapsed(),
        )

    def text(self, method: str) -> Any:
        return Text([UNSAID])


def _real_index(leaf: Any) -> Any:
    if type(leaf) is Copy and leaf.kind in (list, np.ndarray):
        items = list(map(_real_index, leaf.items))
        return items if leaf.kind is list else np.array(items, leaf.detail[0]).reshape(leaf.detail[1])
    if type(leaf) is tuple:
        return tuple(map(_real_index, leaf))
    return leaf if is_plain(leaf) else refuse(f"an index into an array that is a {kind_of(leaf).__name__}")


def array_of(values: np.ndarray, dtype: np.dtype, *sources: NumpyArray | None) -> NumpyArray:
    """numpy lays a result out as its `sources` are, and that decides whether a later `reshape` is a view."""
    made = NumpyArray(each(Cell, values), dtype)
    if not all(_is_laid_out_in_rows(source.cells) for source in sources if source):
        for cell in made.cells.flat:
            cell.is_fixed = True
    return made


def _is_laid_out_in_rows(array: np.ndarray) -> bool:
    steps = [abs(step) for step, size in zip(array.strides, array.shape, strict=True) if size > 1]
    return steps == sorted(steps, reverse=True)


def can_be_held(array: np.ndarray) -> bool:
    """Can this real array become one of the interpreter's own?"""
    return array.size <= MOST_CELLS and array.dtype.kind in "biufUO" and _is_laid_out_in_rows(array)


def _nested(value: Any) -> tuple[tuple[int, ...], list[Any]]:
    """The shape of lists within lists, and their items."""
    if isinstance(value, NumpyArray):
        return value.cells.shape, list(value.values().flat)
    are_rows = {issubclass(kind_of(leaf), list | tuple | range | np.ndarray) for leaf in leaves_of(value)}
    if are_rows == {False}:
        return (), [value]
    parts = [_nested(part) for part in (len(are_rows) == 1 and certain(entries(value))) or ()]
    if len({shape for shape, _ in parts}) > 1 or (not parts and (True not in are_rows or entries(value))):
        refuse("an array of random or ragged shape")
    return (len(parts), *(parts[0][0] if parts else ())), [held for _, items in parts for held in items]


def as_array(value: Any, dtype: Any = None) -> NumpyArray:
    if isinstance(value := known(value), NumpyArray):
        return value
    shape, items = _nested(value)
    dtype = _common_type(items) if dtype is None else np.dtype(dtype)
    return array_of(boxed((_as_type(held, dtype) for held in items), shape), dtype)


def _common_type(items: list[Any]) -> np.dtype:
    """It must be the same in every play."""
    types = [{_type_of(leaf) for leaf in leaves_of(held)} for held in items] or [{np.dtype(float)}]
    every = set().union(*types)
    if len({dtype.kind == "U" for dtype in every}) > 1:
        refuse("an array of both text and numbers")
    widest = np.result_type(*every)
    if np.result_type(*(min(own) for own in types)) != widest:
        refuse("an array whose type is random")
    return widest


def _type_of(leaf: Any) -> np.dtype:
    if type(leaf) is Continuous:
        return np.dtype(float)
    if hasattr(leaf, "fields") and not hasattr(leaf, "core") and not hasattr(leaf.kind, "__getitem__"):
        return np.dtype(object)
    if not is_plain(leaf) or np.ndim(leaf):
        refuse(f"an array of {kind_of(leaf).__name__}")
    return np.asarray(leaf).dtype


def as_python(value: Any) -> Any:
    if any(type(leaf) is HiddenFace for leaf in leaves_of(value)):
        show_faces()
    return apply(lambda leaf: leaf.item() if isinstance(leaf, np.generic) else leaf, value)


def _as_type(value: Any, dtype: np.dtype) -> Any:
    if dtype.kind == "O":
        return as_python(value)
    if type(value) is Continuous:
        return value if dtype.kind == "f" else _as_type(unary("int", value), dtype)
    if not is_plain(value):
        refuse(f"an array of {kind_of(leaves_of(value)[0]).__name__}")
    return native(lambda leaf: np.array(leaf, dtype)[()], value)


def cast(array: NumpyArray, dtype: np.dtype) -> NumpyArray:
    if dtype == array.dtype:
        return array
    if dtype.itemsize == 0:
        array.refuse("a cast to text of")
    return array_of(each(lambda value: _as_type(value, dtype), array.values()), dtype, array)


def elementwise(ufunc: Any, *operands: Any) -> Any:
    """Python's own numbers are passed on as they are, since numpy gives them less weight than its own."""
    arrays = [None if _is_number(operand) else as_array(operand) for operand in operands]
    samples = [
        {type(leaf): leaf for leaf in leaves_of(operand)}.values()
        if array is None
        else [np.ones(0, array.dtype)]
        for operand, array in zip(operands, arrays, strict=True)
    ]
    if any(len(sample) > 1 for sample in samples):
        refuse("an array whose type is random")
    try:
        dtype = ufunc(*(next(iter(sample)) for sample in samples)).dtype
    except Exception as error:
        refuse(f"a call that numpy may not take: {error}")
    boxes = [
        boxed([operand], ()) if array is None else array.values()
        for operand, array in zip(operands, arrays, strict=True)
    ]
    are_objects = any(array and array.dtype == object for array in arrays)
    result = each(lambda *values: _on_items(ufunc, dtype, are_objects, values), *boxes)
    return array_of(result, dtype, *arrays) if result.ndim else result[()]


def _is_number(value: Any) -> bool:
    return all(isinstance(leaf, int | float | np.generic) for leaf in leaves_of(value))


def _on_items(ufunc: Any, dtype: np.dtype, are_objects: bool, values: tuple[Any, ...]) -> Any:
    if not are_objects and all(map(is_plain, values)):
        return native(ufunc, *values)
    if ufunc not in NAME_OF:
        refuse(f"numpy's {ufunc.__name__} on objects")
    result = binary(NAME_OF[ufunc], *values) if len(values) == 2 else unary(NAME_OF[ufunc], *values)
    return _as_type(truth(result) if dtype.kind == "b" else result, dtype)
