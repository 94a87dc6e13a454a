"""Instances of the user's classes. Their special methods come back through the interpreter."""

import operator
from collections.abc import Iterator
from enum import Enum
from functools import cached_property, partial
from types import FunctionType, MemberDescriptorType
from typing import Any

from cardprob.maths.diagrams.diagram import Condition, Diagram, apply, leaves_of, negated
from cardprob.program.cells import MISSING, Cell, has_leaf, replaced
from cardprob.program.flow import fail, fail_if, purely, spread, when
from cardprob.program.state import Keywords, now, refuse, restart_with

from .base import Bound, Builtin, Callee, Entry, Value, kind_of, view
from .mappings.keys import Token, token_of
from .operations import COMPARISONS, call, implemented, stream, tell_apart, truth
from .text import UNSAID, Text, is_text


def class_attribute(kind: type, name: str, after: type | None = None) -> tuple[Any, type]:
    """What a class has under a name, or MISSING, and the class that holds it."""
    bases = kind.__mro__[kind.__mro__.index(after) + 1 :] if after else kind.__mro__
    for base in bases:
        if name.startswith("__") or not now.host.is_users(base):
            found = vars(base).get(name, MISSING)
        else:
            found = now.host.attribute_cell(base, name).get()
        if found is not MISSING:
            if has_leaf(found, MISSING) is not False:
                refuse(f"an attribute {name} that its class has in some plays only")
            return found, base
    return MISSING, object


def special_method(kind: type, name: str, after: type | None = None) -> Any:
    """The user's own, or one that a decorator has made for the user's class. Otherwise MISSING."""
    key = special_method, kind, name, after
    if key not in now.memo:
        found, owner = class_attribute(kind, f"__{name}__", after)
        is_own = type(found) is FunctionType and now.host.is_users(owner) and not _is_librarys(found)
        is_own |= isinstance(found, Callee)
        is_odd = isinstance(found, classmethod | staticmethod | property | partial) or (
            found is not MISSING and now.host.is_users(found)
        )
        if is_odd and not is_own and now.host.is_users(owner):
            refuse(f"a __{name}__ that is not a plain method")
        now.memo[key] = now.host.special(found, owner, name) if is_own else MISSING
    return now.memo[key]


def _is_librarys(function: FunctionType) -> bool:
    """Enums and named tuples put functions of their own into the user's class."""
    return function.__globals__.get("__name__", "").startswith(("enum", "collections", "namedtuple_"))


class Instance(Value):
    """`core` is what it is by way of a built-in base class, such as a list. `me` is the value that it is."""

    is_constant = False  # a cut has guessed that it will never change, as a card does not

    def __init__(self, kind: type, core: Value | None = None, real: Any = MISSING) -> None:
        self.kind, self.real = kind, real
        self.anchor = Cell(None)
        self.me: Any = self
        self.fields: dict[str, Cell] = {}
        if core is not None:
            self.core = core

    def _special(self, name: str, *arguments: Any) -> Any:
        method = special_method(self.kind, name)
        return MISSING if method is MISSING else call(method, [self.me, *arguments])

    def _base(self, lack: str) -> Value:
        if hasattr(self, "core"):
            return self.core
        fail(TypeError(lack.format(f"'{self.kind.__name__}'")))

    def field(self, name: str) -> Cell:
        if name not in self.fields:
            is_lasting = self.real is not MISSING and not isinstance(self.real, tuple)
            self.fields[name] = (
                now.host.attribute_cell(self.real, name) if is_lasting else Cell(MISSING, self.anchor)
            )
        return self.fields[name]

    def names(self) -> list[str]:
        """Of the fields that it may have."""
        if self.real is MISSING:
            return list(self.fields)
        slots = [
            name
            for base in self.kind.__mro__
            for name, held in vars(base).items()
            if type(held) is MemberDescriptorType
        ]
        return list(dict.fromkeys([*getattr(self.real, "__dict__", ()), *slots, *self.fields]))

    def attribute(self, name: str) -> Any:
        if name.startswith("__") and name.endswith("__"):
            return self.kind if name == "__class__" else self.inherited(name)
        found, _ = class_attribute(self.kind, name)
        if _is_data(found):
            return self.inherited(name)
        own = self.field(name).get()
        if (is_unset := has_leaf(own, MISSING)) is False:
            return own
        return replaced(own, MISSING, when(is_unset, self.inherited, name))

    def inherited(self, name: str, after: type | None = None) -> Any:
        """An attribute that comes from its class."""
        found, owner = class_attribute(self.kind, name, after)
        is_special = name.startswith("__") and name.endswith("__")
        if is_special and (method := special_method(self.kind, name[2:-2], after)) is not MISSING:
            return Bound(method, self.me)
        if is_special:
            return self._built_in_method(name)
        if found is MISSING or type(found) is MemberDescriptorType:
            if (result := self._special("getattr", name)) is not MISSING:
                return result
            fail(AttributeError(f"'{self.kind.__name__}' object has no attribute '{name}'"))
        if not now.host.is_users(owner) or type(found).__name__ == "_tuplegetter":
            return self._from_core(name, found)
        return spread(found, lambda leaf: self._bound(name, leaf))

    def _from_core(self, name: str, found: Any) -> Any:
        if type(found).__name__ == "_tuplegetter":
            return self.core.item(self.kind._fields.index(name))
        if issubclass(self.kind, tuple) and (written := now.host.method(tuple, name)):
            return Bound(written, self.me)
        has_it = isinstance(self.real, Enum) or (hasattr(self, "core") and hasattr(self.core.kind, name))
        return self.core.attribute(name) if has_it else self.refuse(f"the attribute {name} of")

    def _bound(self, name: str, found: Any) -> Any:
        if type(found) is property:
            if special_method(self.kind, "getattr") is not MISSING:
                self.refuse("a property beside __getattr__ in")
            return call(found.fget, [self.me])
        if type(found) is cached_property:
            self.store(name, value := call(found.func, [self.me]))
            return value
        if type(found) is FunctionType and _is_librarys(found):
            return self._from_core(name, found)
        if isinstance(found, classmethod | staticmethod):
            return bound_to_class(found, self.kind)
        if hasattr(found, "definition") or type(found) is FunctionType or hasattr(found, "cache_info"):
            return Bound(found, self.me)
        if not isinstance(found, Value) and hasattr(type(found), "__get__"):
            return self._from_core(name, found)
        return found

    def _built_in_method(self, name: str) -> Any:
        if name == "__setattr__":
            return Builtin(self.store)
        if name == "__init__":
            return Builtin(now.host.initialiser(self))
        if hasattr(self, "core") and (method := _CORE_METHODS.get(name)):
            return Builtin(getattr(self.core, method))
        self.refuse(f"the attribute {name} of")

    def set_attribute(self, name: str, value: Any) -> None:
        done = self._special("delattr", name) if value is MISSING else self._special("setattr", name, value)
        if done is MISSING:
            self.store(name, value)

    def store(self, name: Any, value: Any) -> None:
        """As `object.__setattr__` does."""
        if type(name) is not str or (name.startswith("__") and name.endswith("__")):
            self.refuse("this change to an attribute of")
        found, _ = class_attribute(self.kind, name)
        if type(found) is property and value is not MISSING:
            if found.fset is None:
                fail(AttributeError(f"property '{name}' of '{self.kind.__name__}' object has no setter"))
            call(found.fset, [self.me, value])
            return
        if self.is_constant:
            restart_with(now.plan.changing, self.kind)
        if _is_data(found) or self.me is not self:
            self.refuse(f"a change to {name} of")
        if type(found) is not MemberDescriptorType and not self.kind.__dictoffset__:
            fail(AttributeError(f"'{self.kind.__name__}' object has no attribute '{name}'"))
        if value is MISSING:
            fail_if(has_leaf(self.field(name).get(), MISSING), AttributeError(name))
        self.field(name).set(value)

    def truth(self) -> Condition:
        for name in "bool", "len":
            if (result := self._special(name)) is not MISSING:
                return truth(_of_kind(result, bool if name == "bool" else int, name))
        return self.core.truth() if hasattr(self, "core") else True

    def length(self) -> Any:
        if (result := self._special("len")) is MISSING:
            return self._base("object of type {} has no len()").length()
        return _of_kind(result, int, "len")

    def stream(self) -> Iterator[Entry]:
        if (items := self._special("iter")) is not MISSING:
            return stream(spread(items, _iterator))
        if not hasattr(self, "core") and special_method(self.kind, "getitem") is not MISSING:
            return stream(call(now.host.method(object, "each_item"), [self.me]))
        return self._base("{} object is not iterable").stream()

    def jumbled(self) -> list[Entry] | None:
        is_own = special_method(self.kind, "iter") is not MISSING
        return self.core.jumbled() if hasattr(self, "core") and not is_own else None

    def contains(self, item: Any) -> Condition:
        if (result := self._special("contains", item)) is not MISSING:
            return truth(result)
        if hasattr(self, "core"):
            return self.core.contains(item)
        return call(now.host.method(object, "search"), [self.me, item])

    def item(self, index: Any) -> Any:
        if (result := self._special("getitem", index)) is not MISSING:
            return result
        if special_method(self.kind, "missing") is not MISSING:
            self.refuse("__missing__ in")
        return self._base("{} object is not subscriptable").item(index)

    def set_item(self, index: Any, value: Any) -> None:
        done = self._special("delitem", index) if value is MISSING else self._special("setitem", index, value)
        if done is MISSING:
            self._base("{} object does not support item assignment").set_item(index, value)

    def call(self, arguments: list[Any], keywords: Keywords) -> Any:
        if (method := special_method(self.kind, "call")) is MISSING:
            fail(TypeError(f"'{self.kind.__name__}' object is not callable"))
        return call(method, [self.me, *arguments], keywords)

    def operate(self, name: str, *others: Any) -> Any:
        if (result := self._special(name, *others)) is not MISSING:
            return result
        if (
            name == "ne"
            and not hasattr(self, "core")
            and (result := self._special("eq", *others)) is not MISSING
        ):
            return result if result is NotImplemented else negated(truth(implemented(result)))
        if name == "ne" and special_method(self.kind, "eq") is not MISSING:
            self.refuse("!= without __ne__ on")
        if not hasattr(self, "core") or (name == "format" and others[0] == ""):
            return NotImplemented
        result = self.core.operate(name, *others)
        return self.me if result is self.core else result

    def sort_for(self, name: str) -> Any:
        if name not in COMPARISONS or hasattr(self, "core"):
            return None
        method = special_method(self.kind, name)
        if method is not MISSING:
            return self.kind, method
        return (object, None) if name in ("eq", "ne") and special_method(self.kind, "eq") is MISSING else None

    def collapsed(self) -> Any:
        if self.real is not MISSING or not issubclass(self.kind, tuple):
            return self.me
        return apply(lambda items: tuple.__new__(self.kind, items), self.core.collapsed())

    def token(self) -> Any:
        if class_attribute(self.kind, "__hash__")[0] is None:
            fail(TypeError(f"unhashable type: '{self.kind.__name__}'"))
        with purely("__hash__"):
            hashed = self._special("hash")
        if hashed is not MISSING:
            return Token(self.me, hashed)
        if special_method(self.kind, "eq") is not MISSING:
            self.refuse("as a key")
        if isinstance(self.me, tuple):
            return tuple(map(token_of, self.me))
        tell_apart(self)
        return self if self.me is self and not hasattr(self, "core") else self.core.token()

    def text(self, method: str) -> Any:
        own = class_attribute(self.kind, method)[1]
        if (result := self._special(method[2:-2])) is not MISSING:
            return result if is_text(result) else self.refuse(f"a {method} that gives no string in")
        if method == "__str__" and own is object:
            return self.text("__repr__")
        return self.core.text(method) if self.me is not self else Text([UNSAID])


_CORE_METHODS = {
    "__getitem__": "item",
    "__setitem__": "set_item",
    "__len__": "length",
    "__contains__": "contains",
}


def _iterator(value: Any) -> Any:
    if isinstance(value, Instance) and special_method(value.kind, "next") is not MISSING:
        return call(now.host.method(object, "each_next"), [value])
    return value if issubclass(kind_of(value), Iterator) else refuse("an __iter__ that gives no iterator")


def _is_data(found: Any) -> bool:
    """Does it come before the instance's own field?"""
    if isinstance(found, Value | MemberDescriptorType) or type(found) is Diagram:
        return False
    return hasattr(type(found), "__set__")


def _of_kind(result: Any, kind: type, method: str) -> Any:
    if any(type(leaf) is not kind for leaf in leaves_of(result)):
        refuse(f"a __{method}__ that gives no {kind.__name__}")
    fail_if(apply(operator.lt, result, 0), ValueError("__len__() should return >= 0"))
    return result


def bound_to_class(found: Any, kind: type) -> Any:
    if isinstance(found, classmethod):
        return Bound(found.__func__, kind)
    return found.__func__ if isinstance(found, staticmethod) else found


class Super(Value):
    kind = super

    def __init__(self, after: type, owner: Any) -> None:
        self.after, self.owner = after, owner

    def attribute(self, name: str) -> Any:
        def one(owner: Any) -> Any:
            if isinstance(instance := view(owner), Instance):
                return instance.inherited(name, self.after)
            found, base = class_attribute(owner, name, self.after)
            return bound_to_class(found, owner) if now.host.is_users(base) else self.refuse(f"{name} of")

        return spread(self.owner, one)
