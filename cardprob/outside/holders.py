"""The places in which a program keeps values, and how to read and refill each."""

import array
import zlib
from collections import deque
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from functools import partial
from itertools import repeat
from types import CellType, ModuleType
from typing import Any, NamedTuple

import numpy as np

LONG_BUFFER = 10**5  # bytes, past which an array is known by a checksum, and cannot be put back
ABSENT = object()


class Holder(NamedTuple):
    name: str
    read: Callable[[], Sequence[Any]]  # the very objects that it holds
    refill: Callable[[Sequence[Any]], None]  # with what `read` once gave
    keys: Sequence[str] = ()  # a name for each object, where they have their own
    owner: Any = None  # the collection itself, if it is one
    is_slow: bool = False  # not worth reading often

    def names(self) -> Iterable[str]:
        return self.keys or repeat(self.name)


def contents(cell: CellType) -> list[Any]:
    try:
        return [cell.cell_contents]
    except ValueError:  # not yet assigned
        return []


def of_cell(name: str, cell: CellType) -> Holder:
    def refill(values: Sequence[Any]) -> None:
        if values:
            cell.cell_contents = values[0]
        else:
            del cell.cell_contents

    return Holder(name, partial(contents, cell), refill)


def of_attribute(name: str, owner: Any, key: str) -> Holder:
    """One attribute of a module, a class or an object, which may be absent."""

    is_namespace = isinstance(owner, type | ModuleType)

    def read() -> list[Any]:
        return [vars(owner).get(key, ABSENT) if is_namespace else getattr(owner, key, ABSENT)]

    def refill(values: Sequence[Any]) -> None:
        if values[0] is ABSENT:
            delattr(owner, key)
        else:
            setattr(owner, key, values[0])

    return Holder(name, read, refill)


def of_globals(scope: dict[str, Any], keys: Sequence[str]) -> Holder:
    def refill(values: Sequence[Any]) -> None:
        for key, value in zip(keys, values, strict=True):
            if value is ABSENT:
                scope.pop(key, None)
            else:
                scope[key] = value

    return Holder("", lambda: list(map(scope.get, keys, repeat(ABSENT))), refill, keys)


def of_dict(name: str, items: dict[Any, Any], matters: Callable[[Any, Any], bool] | None = None) -> Holder:
    """`matters(key, value)` passes over the entries that merely reading can add."""

    def read() -> list[Any]:
        kept = (
            items if matters is None else {key: value for key, value in items.items() if matters(key, value)}
        )
        return [*kept, *kept.values()]

    def refill(flat: Sequence[Any]) -> None:
        items.clear()
        for key, value in zip(flat[: len(flat) // 2], flat[len(flat) // 2 :], strict=True):
            items[key] = value

    return Holder(name, read, refill)


def of_collection(name: str, items: list[Any] | deque[Any] | set[Any]) -> Holder:
    def refill(values: Sequence[Any]) -> None:
        items.clear()
        (items.update if isinstance(items, set) else items.extend)(values)

    return Holder(name, partial(list, items), refill, owner=items)


def of_buffer(name: str, buffer: np.ndarray | bytearray | array.array) -> Holder:
    seen: dict[Any, Any] = {}  # so that equal contents are read as the same object

    def read() -> list[Any]:
        data = bytes(buffer) if isinstance(buffer, bytearray) else buffer.tobytes()
        key = data if len(data) <= LONG_BUFFER else zlib.crc32(data)
        return [seen.setdefault(key, key)]

    def refill(values: Sequence[Any]) -> None:
        with suppress(TypeError, ValueError):  # it was too long to keep, or has changed its size
            memoryview(buffer).cast("B")[:] = values[0]  # type: ignore[arg-type]

    return Holder(name, read, refill, is_slow=getattr(buffer, "nbytes", 0) > LONG_BUFFER)
