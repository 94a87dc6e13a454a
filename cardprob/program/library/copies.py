"""From the interpreter's values to real copies of them, and back."""

from collections import Counter, OrderedDict, deque
from collections.abc import Iterator
from operator import attrgetter
from types import FunctionType, ModuleType
from typing import Any

import numpy as np

from cardprob.maths.diagrams.diagram import Diagram, apply, leaves_of
from cardprob.program.cells import MISSING
from cardprob.program.flow import spread
from cardprob.program.state import now, refuse
from cardprob.program.syntax.class_statements import run_class
from cardprob.program.values.arrays import array_of, boxed, can_be_held
from cardprob.program.values.base import ATOMS, Copy, Value, is_plain, kind_of, view
from cardprob.program.values.iterators import Cursor
from cardprob.program.values.lists.deques import Deque
from cardprob.program.values.lists.lists import List
from cardprob.program.values.lists.rows import pair, unpacked
from cardprob.program.values.mappings.dicts import Dict
from cardprob.program.values.mappings.sets import set_of
from cardprob.program.values.objects import Instance, special_method
from cardprob.program.values.operations import collapsed, entries, mapped

MAPPINGS = (dict, Counter, OrderedDict)
VIEWS: tuple[type, ...] = (type({}.keys()), type({}.values()), type({}.items()))


def thawed(leaf: Any) -> Any:
    """A new real object for a leaf of a collapsed value. None of the user's code or objects is in it."""
    if is_plain(leaf) or _is_librarys(leaf):
        return leaf
    if type(leaf) is Copy:
        return _real(leaf, list(map(thawed, leaf.items)))
    if isinstance(leaf, tuple) and is_plain(tuple.__new__(type(leaf))):
        return tuple.__new__(type(leaf), map(thawed, leaf))
    if hasattr(leaf, "stand_alone"):
        return leaf.stand_alone()
    view(leaf).refuse("a library that is given")


def _is_librarys(leaf: Any) -> bool:
    is_code = not isinstance(leaf, Value) and (callable(leaf) or isinstance(leaf, ModuleType | np.dtype))
    return is_code and not now.host.is_users(getattr(leaf, "__wrapped__", leaf))


def _real(copy: Copy, items: list[Any]) -> Any:
    if copy.kind is np.ndarray:
        dtype, shape = copy.detail
        return np.fromiter(items, dtype, len(items)).reshape(shape)
    if copy.kind in MAPPINGS:
        return copy.kind(dict(items))
    if copy.kind is VIEWS[1]:
        return dict(enumerate(items)).values()
    if copy.kind in VIEWS:
        return dict.fromkeys(items).keys() if copy.kind is VIEWS[0] else dict(items).items()
    if copy.kind in (set, frozenset) and len(items) > 1:
        refuse("a library that is given a set, whose order is not known")
    return iter(items) if copy.kind is Iterator else copy.kind(items)


def described(real: Any, otherwise: Any) -> Any:
    """As one leaf, which equal results share. `otherwise` describes an object of any other class."""
    kind = type(real)
    if is_plain(real):
        return real
    if kind is np.ndarray and can_be_held(real):
        return Copy(
            kind, tuple(described(part, otherwise) for part in real.flat), (real.dtype.str, real.shape)
        )
    if kind in (list, set, *MAPPINGS) or (kind is deque and real.maxlen is None):
        return Copy(
            kind, tuple(described(part, otherwise) for part in (real.items() if kind in MAPPINGS else real))
        )
    if isinstance(real, tuple) and is_plain(
        tuple.__new__(kind) if kind is tuple or hasattr(kind, "_fields") else real
    ):
        return tuple.__new__(kind, [described(part, otherwise) for part in real])
    return otherwise(real)


def expanded(value: Any) -> Any:
    """The interpreter's value for a description. Lists of any lengths become one list."""
    if is_plain(value):
        return value
    leaves = leaves_of(value)
    if len({leaf[::2] if type(leaf) is Copy else None for leaf in leaves}) > 1 or type(leaves[0]) is not Copy:
        if type(value) is Diagram:
            return spread(value, expanded)
        return tuple.__new__(type(value), map(expanded, value)) if isinstance(value, tuple) else value
    kind, _, detail = leaves[0]
    row = mapped(entries(apply(attrgetter("items"), value)), expanded)
    if kind is np.ndarray:
        return array_of(boxed((held for _, held in row), detail[1]), np.dtype(detail[0]))
    if kind in MAPPINGS:
        made = Dict(kind)
        mapped(row, lambda both: made.set_item(*unpacked(both, 2)))
        return made
    if kind in (set, frozenset):
        return set_of(List(row), kind).do_copy()  # which does not claim to know its order
    return Cursor(List(row)) if kind is Iterator else Deque(row) if kind is deque else List(row)


def exported(value: Any) -> Any:
    """A diagram of real objects, for the trial's outcome."""
    value = collapsed(value)
    return value if is_plain(value) else spread(value, _exported_leaf)


def _exported_leaf(leaf: Any) -> Any:
    if is_plain(leaf) or isinstance(leaf, type | FunctionType):
        return leaf
    if type(leaf) is Copy and leaf.kind is frozenset:
        return apply(lambda *items: frozenset(items), *map(_exported_leaf, leaf.items))
    if isinstance(leaf, tuple) and type(leaf) is not Copy:
        return apply(lambda *items: tuple.__new__(type(leaf), items), *map(_exported_leaf, leaf))
    instance = view(leaf) if type(leaf) is not Copy else refuse(f"an outcome that is a {leaf.kind.__name__}")
    if isinstance(instance, Instance) and instance.real is not MISSING:
        return instance.real
    if (
        not isinstance(instance, Instance)
        or hasattr(instance, "core")
        or special_method(instance.kind, "hash") is MISSING
    ):
        instance.refuse("an outcome that is")
    fields = {
        name: exported(value)
        for name, cell in instance.fields.items()
        if (value := cell.get()) is not MISSING
    }
    return apply(
        lambda *values: _with_fields(instance.kind, dict(zip(fields, values, strict=True))), *fields.values()
    )


def _with_fields(kind: type, fields: dict[str, Any]) -> Any:
    made: Any = object.__new__(kind)
    for name, value in fields.items():
        object.__setattr__(made, name, value)
    return made


def portrayed(value: Any) -> Any:
    """A diagram of leaves that say all there is to a value, objects too, for a policy to be shown."""
    value = collapsed(value)
    return value if is_plain(value) else spread(value, _portrait)


def _portrait(leaf: Any) -> Any:
    if is_plain(leaf):
        return leaf
    if type(leaf) is Copy:
        return apply(lambda *items: leaf._replace(items=items), *map(_portrait, leaf.items))
    if isinstance(leaf, tuple):
        return apply(lambda *parts: tuple.__new__(type(leaf), parts), *map(_portrait, leaf))
    kind = kind_of(leaf)
    if kind in now.memo.get(run_class, ()) or (
        isinstance(leaf, Value) and (type(leaf) is not Instance or hasattr(leaf, "core"))
    ):
        refuse(f"a decision that is told, or offered, a {kind.__name__} that it has made itself")
    if type(leaf) is not Instance:
        return leaf
    fields = [(name, value) for name in leaf.names() if (value := leaf.field(name).get()) is not MISSING]
    return apply(
        lambda items: Copy(kind, items, Instance), portrayed(pair(*(pair(*field) for field in fields)))
    )


def real_copy(portrait: Any) -> Any:
    if type(portrait) is Copy:
        items = list(map(real_copy, portrait.items))
        if portrait.detail is Instance:
            return _with_fields(portrait.kind, dict(items))
        return portrait.kind(items) if portrait.kind in (set, frozenset) else _real(portrait, items)
    is_whole = not isinstance(portrait, tuple) or ATOMS.issuperset(map(type, portrait))
    return portrait if is_whole else tuple.__new__(type(portrait), map(real_copy, portrait))
