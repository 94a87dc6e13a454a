"""What outlives a play: globals, arguments, and all that they hold. The interpreter works on copies."""

import logging
import operator
import random
from collections import Counter, OrderedDict, defaultdict, deque
from collections.abc import Callable, Iterator
from enum import Enum
from functools import partial
from types import (
    BuiltinFunctionType,
    CellType,
    FunctionType,
    MappingProxyType,
    MemberDescriptorType,
    MethodType,
    ModuleType,
    UnionType,
)
from typing import Any

import numpy as np

from cardprob.cards.counts import Counts
from cardprob.cards.deck import Deck
from cardprob.outside.holders import contents
from cardprob.outside.patches import is_fair
from cardprob.program.cells import MISSING, Cell, LastingCell
from cardprob.program.state import now, refuse
from cardprob.program.values.arrays import NumpyArray, boxed, can_be_held
from cardprob.program.values.base import Bound, Builtin, Value, is_plain
from cardprob.program.values.lists.deques import Deque
from cardprob.program.values.lists.forms import Slots, at_birth
from cardprob.program.values.lists.lists import List
from cardprob.program.values.lists.rows import solid
from cardprob.program.values.lists.shuffled import are_the_same_cards
from cardprob.program.values.mappings.dicts import Dict
from cardprob.program.values.mappings.sets import Set
from cardprob.program.values.objects import Instance
from cardprob.program.values.operations import attribute, call, collapsed

from .cards.decks import deck_method
from .chance import StandardRandom
from .foreign import Opaque
from .numpy_chance import luck_for
from .python.builtins import log
from .python.classes import built_in_base

GETTERS = (operator.itemgetter, operator.attrgetter)
AS_THEY_ARE = (
    type,
    ModuleType,
    FunctionType,
    Enum,
    np.dtype,
    np.ufunc,
    UnionType,
    type(NotImplemented),
    BaseException,
)


class Outside:
    def __init__(self) -> None:
        self._root = now.memo[Cell] = Cell(None)  # as old as the trial
        self.outsiders: set[int] = set()  # the ids of the values that stand for what outlives it
        self._cells: dict[tuple[int, str], LastingCell] = {}
        self._adopted: dict[int, tuple[Any, Any]] = {}  # by id, with the real object so that it stays alive

    def attribute_cell(self, owner: Any, name: str) -> LastingCell:
        if type(owner) is ModuleType and name in vars(owner):
            owner = vars(owner)
        if (cell := self._cells.get((id(owner), name))) is None:
            where = (
                name
                if isinstance(owner, dict | CellType)
                else f"{getattr(owner, '__name__', type(owner).__name__)}.{name}"
            )
            cell = self._cells[id(owner), name] = LastingCell(
                lambda: self.adopt(_held_by(owner, name), where), where
            )
        return cell

    def adopt(self, real: Any, name: str) -> Any:
        if real is MISSING or is_plain(real) or isinstance(real, Value):
            return real
        if id(real) not in self._adopted:
            self._adopted[id(real)] = at_birth(self._root, lambda: self._value_for(real, name)), real
            self.outsiders.add(id(self._adopted[id(real)][0]))
        return self._adopted[id(real)][0]

    def _value_for(self, real: Any, name: str) -> Any:
        if source := luck_for(real):
            return source
        if isinstance(real, random.Random):
            is_plain_generator = is_fair(type(real)) and not now.host.is_users(type(real))
            return (
                StandardRandom()
                if is_plain_generator
                else refuse(f"the generator {name}, of a class of its own")
            )
        if isinstance(real, tuple) and (type(real) is tuple or hasattr(real, "_fields")):
            return tuple.__new__(type(real), [self.adopt(part, name) for part in real])
        if isinstance(real, AS_THEY_ARE):
            return real
        if (container := self._container(real, type(real), name)) is not None:
            return container
        if (base := built_in_base(type(real))) is not None:
            return Instance(type(real), self._container(real, base, name), real)
        return (
            self._callable(real, name)
            if callable(real) or hasattr(type(real), "__get__")
            else _opaque(real, name)
        )

    def _callable(self, real: Any, name: str) -> Any:
        if type(real) is partial:
            given = [self.adopt(part, name) for part in (real.func, *real.args)]
            return call(partial, given, {key: self.adopt(part, name) for key, part in real.keywords.items()})
        if type(real) in GETTERS:
            return call(type(real), [self.adopt(part, name) for part in real.__reduce__()[1]])
        if hasattr(real, "py_func"):  # numba's. It must not be compiled later, while `random` is patched.
            now.has_effects = True
            return real.py_func
        owner = getattr(real, "__self__", None)
        if (
            type(real) not in (MethodType, BuiltinFunctionType)
            or owner is None
            or isinstance(owner, ModuleType)
        ):
            is_function = hasattr(real, "__name__") or hasattr(type(real), "__get__")
            return real if is_function else _opaque(real, name)
        if type(real) is MethodType and now.host.is_users(real.__func__):
            return Bound(real.__func__, self.adopt(owner, name))
        return real if isinstance(owner, type) else attribute(self.adopt(owner, name), real.__name__)

    def _container(self, real: Any, kind: type, name: str) -> Any:
        def cell(part: Any) -> LastingCell:
            return LastingCell(lambda: self.adopt(part, name), name)

        if kind in (list, deque):
            items = list(kind.__iter__(real))
            made = List([]) if kind is list else Deque([], real.maxlen)
            made.form, made.site = (
                LastingCell(lambda: at_birth(self._root, lambda: Slots(solid(items), cell)), name),
                name,
            )
            made.form.keeps_its_cards = lambda: are_the_same_cards(
                made.unordered(), [self.adopt(part, name) for part in items]
            )
            return made
        if kind in (dict, Counter, OrderedDict, defaultdict, Counts, MappingProxyType):
            table = Dict(
                kind if issubclass(kind, dict) else dict,
                self.adopt(getattr(real, "default_factory", None), name),
            )
            return self._filled(table, dict.items(real) if kind is dict else real.items(), cell, name)
        if kind in (set, frozenset):
            table = self._filled(Set(kind), ((key, None) for key in kind.__iter__(real)), cell, name)
            table.has_history, table.is_as_given = False, True
            return table
        if kind is np.ndarray and can_be_held(real):
            return (
                NumpyArray(boxed(map(cell, real.flat), real.shape), real.dtype)
                if self._stands_alone(real)
                else None
            )
        return None

    def _stands_alone(self, array: np.ndarray) -> bool:
        """A change to one of two views of the same memory would not show in the other."""
        others = [real for _, real in self._adopted.values() if type(real) is np.ndarray]
        return not any(np.may_share_memory(array, other) for other in others) or refuse(
            "two views of one array"
        )

    def _filled(self, table: Any, items: Any, cell: Callable[[Any], Cell], name: str) -> Any:
        key_cells = table.key_cells.get()
        for key, value in items:
            now.store.spend(3e-6)
            key_cells.preset(collapsed(self.adopt(key, name)), cell(value))
        table.key_cells, table.site = LastingCell(lambda: key_cells, name), name
        return table


def _held_by(owner: Any, name: str) -> Any:
    """Without running any of the user's code."""
    if isinstance(owner, dict) and type(owner) is dict:
        return owner.get(name, MISSING)
    if isinstance(owner, CellType):
        return next(iter(contents(owner)), MISSING)
    if isinstance(owner, type):
        return vars(owner).get(name, MISSING)
    if type(slot := getattr(type(owner), name, None)) is MemberDescriptorType:
        try:
            return slot.__get__(owner)
        except AttributeError:
            return MISSING
    if isinstance(owner, ModuleType) or (callable(owner) and built_in_base(type(owner)) is None):
        return getattr(owner, name, MISSING)
    return getattr(owner, "__dict__", {}).get(name, MISSING)


class _Logger(Value):
    kind = logging.Logger

    def attribute(self, name: str) -> Any:
        return Builtin(log) if name in ("debug", "info", "warning") else self.refuse(f"{name} of")


def _opaque(real: Any, name: str) -> Any:
    if isinstance(real, logging.Logger):
        return _Logger()
    if isinstance(real, Iterator) or now.host.is_users(type(real)):
        refuse(f"a use of {name}, a {type(real).__name__} that outlives it")
    return _ObjectDeck(real) if type(real) is Deck else Opaque(real, is_original=True)


class _ObjectDeck(Value):
    """A deck whose labels are the user's objects."""

    kind = Deck

    def __init__(self, real: Deck) -> None:
        self._real = real

    def attribute(self, name: str) -> Any:
        return deck_method(self._real, name) or self.refuse(f"{name}, with labels that are objects, of")

    def length(self) -> Any:
        return len(self._real)
