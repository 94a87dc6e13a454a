"""How the interpreter uses real things that do not change: constants, functions, classes and modules."""

import operator
from collections import OrderedDict
from collections.abc import Iterator
from enum import EnumMeta
from functools import lru_cache, partial
from types import CodeType, FunctionType, UnionType
from typing import Any

import numpy as np

from cardprob.cards.deck import Deck
from cardprob.maths.diagrams.diagram import Condition, Diagram, key_of, leaves_of
from cardprob.program.cells import MISSING, has_leaf, replaced
from cardprob.program.flow import any_of, fail, fail_if, purely, spread
from cardprob.program.state import Keywords, Zone, now, refuse
from cardprob.program.syntax.definitions import definition_of
from cardprob.program.syntax.functions import Closure
from cardprob.program.syntax.scopes import Outline, Scope, with_private_names
from cardprob.program.values.arrays import elementwise
from cardprob.program.values.base import (
    Bound,
    Builtin,
    Callee,
    Entry,
    Value,
    is_bad_call,
    is_plain,
    native,
    special_methods,
    view,
)
from cardprob.program.values.iterators import Raised
from cardprob.program.values.objects import Instance, bound_to_class, class_attribute, special_method
from cardprob.program.values.operations import as_index, attribute, call, collapsed, matches
from cardprob.program.values.rows import Slice, pair, solid
from cardprob.program.values.tables import set_of
from cardprob.program.values.text import UNSAID, Text, is_text
from cardprob.support.limits import MOST_DEALT

from . import prelude
from .builtins import format_string, join
from .classes import NAMESPACES, instance_of
from .copies import thawed
from .foreign import foreign
from .models import MODELS, Declined
from .piles import deck_method

TEXT_MODELS = {"join": join, "format": format_string}


class Constant(Value):
    """A number, a string, a range, a deck or the like."""

    def __init__(self, real: Any) -> None:
        self.real, self.kind = real, type(real)

    def _own(self, name: str) -> Any:
        """The built-in class's method, whatever the user's subclass has put in its place."""
        bases = [base for base in self.kind.__mro__ if not now.host.is_users(base) and name in vars(base)]
        return partial(vars(bases[0])[name], self.real) if bases else None

    def truth(self) -> Condition:
        return native(bool, self.real)

    def length(self) -> Any:
        return native(len, self.real)

    def stream(self) -> Iterator[Entry]:
        return ((True, now.host.adopt(item, "an item")) for item in native(iter, self.real))

    def entries(self) -> list[Entry]:
        if (
            type(self.real) in (range, Deck)
            and len(self.real if type(self.real) is Deck else self.real[: MOST_DEALT + 1]) > MOST_DEALT
        ):
            self.refuse("a very long")
        return list(self.stream())

    def contains(self, item: Any) -> Condition:
        if isinstance(self.real, str) and is_text(item):
            return native(operator.contains, self.real, collapsed(item))
        if type(self.real) is frozenset:
            return set_of(tuple(self.real)).contains(item)
        return (
            any_of(matches(self.entries(), item)) if type(self.real) is range else self.refuse("this `in` on")
        )

    def item(self, index: Any) -> Any:
        index = collapsed(index) if type(index) is Slice or is_plain(index) else as_index(index)
        return (
            native(operator.getitem, self.real, index) if is_plain(index) else self.refuse("this index into")
        )

    def attribute(self, name: str) -> Any:
        if isinstance(self.real, str) and name in TEXT_MODELS:
            return Builtin(partial(TEXT_MODELS[name], str.__str__(self.real)))
        if type(self.real) is Deck and (method := deck_method(self.real, name)):
            return method
        if type(self.real) is frozenset:
            return set_of(self.real, frozenset).attribute(name)
        found = native(getattr, self.real, name)
        return found if callable(found) and hasattr(found, "__self__") else now.host.adopt(found, name)

    def call(self, arguments: list[Any], keywords: Keywords) -> Any:
        fail(TypeError(f"'{self.kind.__name__}' object is not callable"))

    def set_item(self, index: Any, value: Any) -> None:
        fail(TypeError(f"'{self.kind.__name__}' object does not support item assignment"))

    def operate(self, name: str, *others: Any) -> Any:
        method = self._own(f"__{name}__")
        if method is None or not all(is_plain(other) or isinstance(other, int | str) for other in others):
            return NotImplemented
        return self.refuse("this format of") if name == "format" else native(method, *others)

    def collapsed(self) -> Any:
        return self.real

    def token(self) -> Any:
        return self.real

    def text(self, method: str) -> Any:
        return native(self._own(method))


class Static(Value):
    """A module, a class or a function. Its attributes may be the user's variables."""

    def __init__(self, real: Any) -> None:
        self.real, self.kind = real, type(real)

    def truth(self) -> Condition:
        return True

    def attribute(self, name: str) -> Any:
        found = now.host.attribute_cell(self.real, name).get()
        fail_if(has_leaf(found, MISSING), AttributeError(f"{self.real!r} has no attribute '{name}'"))
        return replaced(found, MISSING)

    def set_attribute(self, name: str, value: Any) -> None:
        if not now.host.is_users(self.real) or name.startswith("__") or isinstance(self.real, EnumMeta):
            self.refuse(f"a change to {name} of")
        now.host.attribute_cell(self.real, name).set(value)

    def collapsed(self) -> Any:
        return self.real

    def token(self) -> Any:
        return self.real

    def text(self, method: str) -> Any:
        return Text([UNSAID])


class Function(Static, Callee):
    def call(self, arguments: list[Any], keywords: Keywords) -> Any:
        real = self.real
        if type(real) is FunctionType and is_interpreted(real):
            return closure_for(real).call(arguments, keywords)
        if (model := _looked_up(MODELS, real)) is not None:
            try:
                return model(*arguments, **keywords)
            except Declined:
                pass
            except TypeError as error:
                if not is_bad_call(error):
                    raise
        elif (written := _looked_up(prelude.FUNCTIONS, real)) is not None:
            return call(written, arguments, keywords)
        return self._unmodelled(arguments, keywords)

    def _unmodelled(self, arguments: list[Any], keywords: Keywords) -> Any:
        real = self.real
        if hasattr(real, "cache_info") and now.host.is_users(real.__wrapped__):
            return _remembered(real.__wrapped__, arguments, keywords)
        if (
            isinstance(real, np.ufunc)
            and real.nout == 1
            and real.nin == len(arguments)
            and not (keywords or real.signature)
        ):
            return elementwise(real, *arguments)
        owner = getattr(real, "__objclass__", None)
        if (
            owner in (list, dict, set, str) and arguments and isinstance(arguments[0], Value)
        ):  # as in `list.append(a, b)`
            return call(
                attribute(getattr(arguments[0], "core", arguments[0]), real.__name__), arguments[1:], keywords
            )
        if str(getattr(real, "__module__", "")).startswith("cardprob.api"):
            refuse(f"a call of {real.__name__}")
        return foreign(real, arguments, keywords)


def _looked_up(table: dict[Any, Any], function: Any) -> Any:
    try:
        return table.get(function)
    except TypeError:  # it has no hash
        return None


def is_interpreted(function: FunctionType) -> bool:
    is_derived = (
        function.__module__ == "functools" and "_from_" in function.__code__.co_name
    )  # total_ordering's
    return function.__globals__ is vars(prelude) or is_derived or now.host.is_users(function)


@lru_cache(2000)
def _outline(code: CodeType, file: str, is_users: bool) -> list[Outline]:
    """A place in which to keep it. Equal code may come from two files."""
    return []


def closure_for(function: FunctionType) -> Closure:
    if (key := (Closure, function)) in now.memo:
        return now.memo[key]
    code, is_users = function.__code__, now.host.is_users(function)
    if not (kept := _outline(code, code.co_filename, is_users)):
        if (definition := definition_of(function)) is None:
            refuse(f"a call of {function.__name__}, which has no source that can be read")
        kept.append(Outline(with_private_names(*definition), code.co_filename, is_users))
    outline = kept[0]
    cells = {
        name: now.host.attribute_cell(cell, name)
        for name, cell in zip(code.co_freevars, function.__closure__ or (), strict=True)
    }
    defaults = dict(zip(outline.positional[::-1], (function.__defaults__ or ())[::-1], strict=False)) | (
        function.__kwdefaults__ or {}
    )
    adopted = {
        name: now.host.adopt(value, f"a default of {function.__name__}") for name, value in defaults.items()
    }
    outer = Scope(outline, cells, None, function.__globals__) if cells else None
    now.memo[key] = Closure(outline, outer, function.__globals__, adopted)
    return now.memo[key]


def _remembered(function: Any, arguments: list[Any], keywords: Keywords) -> Any:
    """A cached function. What it reads must never change, and what it gives is shared by all plays."""
    for place, argument in enumerate(arguments):
        if type(argument) is Diagram and is_plain(argument):
            return spread(
                argument,
                lambda leaf, i=place: _remembered(
                    function, [*arguments[:i], leaf, *arguments[i + 1 :]], keywords
                ),
            )  # type: ignore[misc]
    given = (*arguments, *keywords.values())
    if any(not _can_be_a_key(leaf) for value in given for leaf in leaves_of(value)):
        refuse("a cached function that is given something which can change")
    key = (
        (_remembered, function, key_of(given), *keywords)
        if all(type(v) is not Diagram and is_plain(v) for v in given)
        else None
    )
    if key not in now.memo or key is None:
        with purely("a cached function", Zone(now.zone, fixes=True)):
            result = collapsed(call(function, arguments, keywords))
        if not is_plain(result):
            result = _shared(result, function)
        if key is None or type(result) is Diagram:
            return result
        now.memo[key] = result
    return now.memo[key]


def _can_be_a_key(leaf: Any) -> bool:
    if isinstance(leaf, Instance):
        return getattr(getattr(leaf.kind, "__dataclass_params__", None), "frozen", False) or isinstance(
            leaf.me, tuple
        )
    if type(leaf) is tuple or getattr(leaf, "kind", None) is tuple:
        return all(_can_be_a_key(part) for _, value in view(leaf).entries() for part in leaves_of(value))
    return is_plain(leaf) or type(leaf) is Text


def _shared(result: Any, function: Any) -> Any:
    """A list or a dict in a cache outlives the play, as a global does."""
    if type(result) is Diagram:
        refuse("a cached function that gives a list or an object for random arguments")
    return now.host.adopt(thawed(result), f"what {function.__name__} has cached")


class Class(Function):
    def attribute(self, name: str) -> Any:
        kind = self.real
        if isinstance(kind, EnumMeta) and name in kind.__members__:
            return kind[name]
        if kind in (dict, OrderedDict) and name == "fromkeys":
            return Bound(prelude.fromkeys, kind)
        if not now.host.is_users(kind) or name in ("__name__", "__qualname__", "__members__", "_fields"):
            return now.host.adopt(native(getattr, kind, name), f"{kind.__name__}.{name}")
        if name.startswith("__") and name.endswith("__"):
            method = special_method(kind, name[2:-2])
            return self.refuse(f"the attribute {name} of") if method is MISSING else method
        found, _ = class_attribute(kind, name)
        if found is MISSING and hasattr(type(kind), name):
            self.refuse(f"the attribute {name} of")
        if found is MISSING:
            fail(AttributeError(f"type object '{kind.__name__}' has no attribute '{name}'"))
        return bound_to_class(found, kind)

    def call(self, arguments: list[Any], keywords: Keywords) -> Any:
        kind = self.real
        if issubclass(kind, BaseException) and not keywords and not special_methods(kind):
            return Raised(kind, pair(*arguments))
        if isinstance(kind, EnumMeta) and len(arguments) == 1 and not keywords:
            return self._member(kind, arguments[0])
        if now.host.is_users(kind) or kind in NAMESPACES:
            return instance_of(kind, arguments, keywords)
        return super().call(arguments, keywords)

    def _member(self, find: Any, value: Any) -> Any:
        if not isinstance(self.real, EnumMeta) or any(
            "_missing_" in vars(base) and now.host.is_users(base) for base in self.real.__mro__
        ):
            self.refuse("this use of")
        return native(find, value) if is_plain(value := collapsed(value)) else self.refuse("this use of")

    def item(self, index: Any) -> Any:
        return self._member(partial(operator.getitem, self.real), index)

    def length(self) -> Any:
        return self._member(lambda _: len(self.real), None)

    def stream(self) -> Iterator[Entry]:
        return iter(solid(self._member(lambda _: tuple(self.real), None)))

    def contains(self, item: Any) -> Condition:
        return self._member(partial(operator.contains, self.real), item)

    def operate(self, name: str, *others: Any) -> Any:
        is_union = name in ("or", "ror") and isinstance(others[0], type | UnionType | None)
        return self.real | others[0] if is_union else NotImplemented
