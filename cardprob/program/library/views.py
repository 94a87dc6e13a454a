"""How the interpreter uses real things that do not change: constants, functions, classes and modules."""

import operator
from collections import OrderedDict
from collections.abc import Iterator
from enum import EnumMeta
from functools import partial
from types import FunctionType, UnionType
from typing import Any

import numpy as np

from cardprob.cards.deck import Deck
from cardprob.maths.diagrams.diagram import Condition
from cardprob.problems.score import score_behind
from cardprob.program.cells import MISSING, has_leaf, replaced
from cardprob.program.flow import any_of, fail, fail_if
from cardprob.program.state import Keywords, now, refuse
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
)
from cardprob.program.values.iterators import Raised, opened
from cardprob.program.values.lists.rows import Slice, pair, solid
from cardprob.program.values.mappings.sets import set_of
from cardprob.program.values.objects import bound_to_class, class_attribute, special_method
from cardprob.program.values.operations import as_index, attribute, call, collapsed, matches
from cardprob.program.values.text import UNSAID, Text, is_text
from cardprob.support.limits import MOST_DEALT

from .calling import closure_for, is_interpreted
from .cards.decks import deck_method
from .cards.scores import scored
from .foreign import foreign
from .models import MODELS, Declined
from .python import prelude
from .python.classes import NAMESPACES, instance_of
from .python.memos import remembered
from .python.strings import format_string, join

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
        if type(self.real) is property and name == "setter":
            return Builtin(self.real.setter)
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


class OwnError(Value):
    """An exception that the interpreter has made. Python's own may be worded otherwise."""

    def __init__(self, real: BaseException) -> None:
        self.kind, self.real = type(real), real

    def truth(self) -> Condition:
        return True

    def text(self, method: str) -> Any:
        return Text([UNSAID])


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
            arguments, iterated = list(arguments), prelude.ITERATED.get(written, slice(0))
            arguments[iterated] = map(opened, arguments[iterated])
            return call(written, arguments, keywords)
        return self._unmodelled(arguments, keywords)

    def _unmodelled(self, arguments: list[Any], keywords: Keywords) -> Any:
        real = self.real
        if (score := score_behind(real)) and not keywords:
            return scored(score, arguments)
        if hasattr(real, "cache_info") and now.host.is_users(real.__wrapped__):
            return remembered(real.__wrapped__, arguments, keywords)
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
            refuse(f"a call of {real.__name__} (make that once, outside the trial)")
        return foreign(real, arguments, keywords)


def _looked_up(table: dict[Any, Any], function: Any) -> Any:
    try:
        return table.get(function)
    except TypeError:  # it has no hash
        return None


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
            return Raised(kind, pair(*arguments), now.activation.is_users or kind is KeyError)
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
