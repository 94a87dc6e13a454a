"""Making instances of the user's classes, and the methods that `dataclass` writes for them."""

import dataclasses
import inspect
from abc import ABC, ABCMeta
from argparse import Namespace
from collections import Counter, deque
from collections.abc import Callable
from functools import partial
from types import FunctionType, SimpleNamespace
from typing import Any, Generic

from cardprob.maths.diagrams.diagram import Diagram, leaves_of
from cardprob.program.cells import MISSING
from cardprob.program.flow import fail, spread
from cardprob.program.library.models import model_of
from cardprob.program.state import Keywords, now, refuse
from cardprob.program.values.base import Builtin, Value, kind_of, special_methods, view
from cardprob.program.values.lists.deques import Deque
from cardprob.program.values.lists.lists import List
from cardprob.program.values.lists.rows import pair, solid
from cardprob.program.values.mappings.dicts import Dict
from cardprob.program.values.mappings.sets import Set
from cardprob.program.values.objects import Instance, special_method
from cardprob.program.values.operations import COMPARISONS, attribute, binary, call
from cardprob.program.values.text import concatenated, joined_by, text_of

NAMESPACES = (SimpleNamespace, Namespace)
EMPTY_BASES = (object, ABC, Generic)
NOT_TAKEN = {"__getattribute__", "__del__", "__new__", "__get__", "__set__", "__class_getitem__"}
CORES: dict[type, Callable[[], Value]] = {
    list: lambda: List([]),
    deque: lambda: Deque([]),
    set: Set,
    dict: Dict,
    Counter: partial(Dict, Counter),
}


def built_in_base(kind: type) -> type | None:
    """What a class's instances are besides their fields. None if the interpreter cannot make them."""
    if kind in NAMESPACES:
        return object
    own = [base for base in kind.__mro__ if now.host.is_users(base)]
    others = [base for base in kind.__mro__ if base not in own and base not in EMPTY_BASES]
    if not own or type(kind) not in (type, ABCMeta) or special_methods(kind) & NOT_TAKEN:
        return None
    if not others:
        return object
    return others[0] if others[0] in CORES and others == list(others[0].__mro__[:-1]) else None


def instance_of(kind: type, arguments: list[Any], keywords: Keywords) -> Any:
    if issubclass(kind, tuple) and hasattr(kind, "_fields"):
        return _named_tuple(kind, arguments, keywords)
    if (key := (built_in_base, kind)) not in now.memo:
        now.memo[key] = None if inspect.isabstract(kind) else built_in_base(kind)
    if (base := now.memo[key]) is None:
        refuse(f"an object of the class {kind.__name__}")
    made = Instance(kind, None if base is object else CORES[base]())
    initialise = special_method(kind, "init")
    if initialise is MISSING:
        initialiser(made)(*arguments, **keywords)
    elif call(initialise, [made, *arguments], keywords) is not None:
        refuse("an __init__ that returns something")
    return made


def initialiser(instance: Any) -> Callable[..., None]:
    def initialise(*arguments: Any, **keywords: Any) -> None:
        core = getattr(instance, "core", None)
        if core is not None and core.kind in CORES:
            if not isinstance(core, Dict):
                core.do_clear()
            if arguments or keywords:
                call(
                    core.attribute("extend" if isinstance(core, List) else "update"),
                    list(arguments),
                    keywords,
                )
        elif instance.kind in NAMESPACES and not arguments:
            for name, value in keywords.items():
                instance.store(name, value)
        elif arguments or keywords:
            fail(TypeError(f"{instance.kind.__name__}() takes no arguments"))

    return initialise


def _bound(function: Any, arguments: list[Any], keywords: Keywords) -> Keywords:
    """The parameters of a function that was generated, but for the first."""
    if (key := (_bound, function)) not in now.memo:
        now.memo[key] = inspect.signature(function)
    names = list(now.memo[key].parameters)[1:]
    if not keywords and len(arguments) == len(names) == function.__code__.co_argcount - 1:
        return dict(zip(names, arguments, strict=True))
    try:
        given = now.memo[key].bind(None, *arguments, **keywords).arguments
    except TypeError as error:
        fail(TypeError(f"{function.__qualname__}() {error}"))
    defaults = {name: now.memo[key].parameters[name].default for name in names if name not in given}
    factory = getattr(dataclasses, "_HAS_DEFAULT_FACTORY", None)
    adopted = {
        name: now.host.adopt(value, name)
        for name, value in defaults.items()
        if value is not factory or value is None
    }
    return {name: (given | adopted)[name] for name in names if name in given or name in adopted}


def _named_tuple(kind: Any, arguments: list[Any], keywords: Keywords) -> Any:
    if kind.__new__.__code__.co_filename != "<string>" or "__init__" in special_methods(kind):
        refuse(f"an object of the class {kind.__name__}")
    return record(kind, list(_bound(kind.__new__, arguments, keywords).values()))


def record(kind: type, values: list[Any]) -> Any:
    """A real named tuple, if none of its fields is random."""
    whole = pair(*values)
    return tuple.__new__(kind, whole) if type(whole) is tuple else Instance(kind, whole)


def special(function: FunctionType, owner: type, name: str) -> Any:
    is_generated = (
        type(function) is FunctionType and "__create_fn__" in inspect.unwrap(function).__code__.co_qualname
    )
    if "__dataclass_fields__" not in vars(owner) or not is_generated:
        return function
    if name in COMPARISONS:
        return Builtin(partial(_compare, owner, name))
    written: dict[str, Callable[..., Any]] = {
        "init": partial(_initialise, function),
        "hash": _hash,
        "repr": _repr,
        "setattr": _frozen,
        "delattr": _frozen,
    }
    return Builtin(partial(written[name], owner)) if name in written else refuse(f"a dataclass's __{name}__")


def _initialise(function: Any, owner: Any, instance: Any, /, *arguments: Any, **keywords: Any) -> None:
    given = _bound(function, list(arguments), keywords)
    real = dataclasses.fields(owner)
    put = instance.store if owner.__dataclass_params__.frozen else instance.set_attribute
    for field in real:
        if field.name in given:
            put(field.name, given[field.name])
        elif field.default_factory is not dataclasses.MISSING:
            put(field.name, call(now.host.adopt(field.default_factory, field.name), []))
        elif field.default is not dataclasses.MISSING and "__slots__" in vars(owner):
            put(field.name, now.host.adopt(field.default, field.name))
    if hasattr(owner, "__post_init__"):
        others = [
            given[name]
            for name in owner.__dataclass_fields__
            if name in given and all(name != f.name for f in real)
        ]
        call(instance.attribute("__post_init__"), others)


def _values(instance: Any, fields: Any) -> Any:
    return pair(*(attribute(instance, field.name) for field in fields))


def _compare(owner: Any, name: str, first: Any, second: Any) -> Any:
    if len({kind_of(leaf) for value in (first, second) for leaf in leaves_of(value)}) > 1:
        if Diagram not in (type(first), type(second)):
            return NotImplemented
        if type(second) is Diagram:
            return spread(second, lambda leaf: _compare(owner, name, first, leaf))
        return spread(first, lambda leaf: _compare(owner, name, leaf, second))
    fields = [field for field in dataclasses.fields(owner) if field.compare]
    return binary(name, _values(first, fields), _values(second, fields))


def _hash(owner: Any, instance: Any) -> Any:
    fields = [
        field for field in dataclasses.fields(owner) if (field.compare if field.hash is None else field.hash)
    ]
    return call(hash, [_values(instance, fields)])


def _repr(owner: Any, instance: Any) -> Any:
    names = [field.name for field in dataclasses.fields(owner) if field.repr]
    parts = [concatenated([f"{name}=", text_of(attribute(instance, name), "__repr__")]) for name in names]
    return concatenated([f"{instance.kind.__qualname__}(", joined_by(", ", solid(parts)), ")"])


def _frozen(owner: Any, instance: Any, name: str, value: Any = MISSING) -> None:
    if instance.kind is owner or name in owner.__dataclass_fields__:
        fail(dataclasses.FrozenInstanceError(f"cannot assign to field {name!r}"))
    instance.store(name, value)


@model_of(dataclasses.replace)
def replace(instance: Any, /, **changes: Any) -> Any:
    def one(leaf: Any) -> Any:
        fields = getattr(kind_of(leaf), "__dataclass_fields__", None)
        if not fields or len(fields) > sum(field.init for field in dataclasses.fields(kind_of(leaf))):
            view(leaf).refuse("replace() on")
        return instance_of(leaf.kind, [], {name: leaf.attribute(name) for name in fields} | changes)

    return spread(instance, one)
