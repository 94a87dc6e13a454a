"""The builtins that need the interpreter's own values, and a few library functions like them."""

import logging
import math
import operator
import statistics
from collections import Counter, OrderedDict, defaultdict, deque
from collections.abc import Callable
from fractions import Fraction
from functools import partial, reduce
from typing import Any

import numpy as np

from cardprob.maths.diagrams.diagram import Diagram, both, if_else, leaves_of, negated
from cardprob.program.flow import any_of, spread
from cardprob.program.library.foreign import foreign
from cardprob.program.library.models import model_of
from cardprob.program.state import needs_order, now, refuse
from cardprob.program.values.arithmetic import combined
from cardprob.program.values.base import Entry, Value, is_plain, kind_of, native, view
from cardprob.program.values.iterators import Pulled
from cardprob.program.values.lists.deques import Deque
from cardprob.program.values.lists.forms import Unsettled
from cardprob.program.values.lists.lists import List
from cardprob.program.values.lists.rows import Row, size_of, tuple_of
from cardprob.program.values.mappings.dicts import Dict
from cardprob.program.values.mappings.keyed import filled
from cardprob.program.values.mappings.keys import token_of
from cardprob.program.values.mappings.sets import set_of
from cardprob.program.values.objects import Instance
from cardprob.program.values.operations import (
    OPERATORS,
    attribute,
    call,
    collapsed,
    contains,
    entries,
    identical,
    item,
    jumbled,
    length,
    truth,
    unary,
)
from cardprob.program.values.text import formatted, is_text, text_of

from . import prelude

model_of(refuse)(refuse)  # for the prelude
model_of(len)(
    lambda value, /: (
        length(value)
        if is_plain(value)
        else spread(value, lambda leaf: leaf.measured() if isinstance(leaf, List) else length(leaf))
    )
)
model_of(bool, operator.truth)(lambda value=False, /: truth(value))
model_of(repr)(lambda value, /: text_of(value, "__repr__"))
model_of(format)(lambda value, specification="", /: formatted(value, specification))
model_of(str)(lambda object="": text_of(object))
model_of(tuple)(lambda items=(), /: items if type(items) is tuple else tuple_of(entries(items)))
model_of(set)(lambda items=(), /: set_of(items))
model_of(frozenset)(lambda items=(), /: set_of(items, frozenset))
model_of(operator.getitem)(lambda container, index, /: item(container, index))
model_of(operator.contains)(lambda container, member, /: contains(container, member))
model_of(operator.not_)(lambda value, /: negated(truth(value)))
model_of(operator.is_)(lambda first, second, /: identical(first, second))
model_of(operator.is_not)(lambda first, second, /: negated(identical(first, second)))
model_of(operator.index)(lambda value, /: unary("index", value))
for _name, _function in OPERATORS.items():
    model_of(operator.pow if _name == "pow" else _function)(
        partial(unary if _name in ("neg", "pos", "invert", "abs") else combined, _name)
    )


def _converter(function: Any, name: str) -> Callable[..., Any]:
    """`int(x)` and its like, which ask an object for a special method."""

    def convert(value: Any, /, *others: Any) -> Any:
        def one(leaf: Any) -> Any:
            result = NotImplemented if is_plain(leaf) else view(leaf).operate(name, *others)
            return foreign(function, [leaf, *others], {}) if result is NotImplemented else result

        return (
            native(function, value, *others) if all(map(is_plain, (value, *others))) else spread(value, one)
        )

    return convert


for _function in int, float, round, math.floor, math.ceil, math.trunc:
    model_of(_function)(_converter(_function, _function.__name__))


@model_of(range)
def range_(*bounds: Any) -> Any:
    return native(range, *(bound if is_plain(bound) else unary("index", bound) for bound in bounds))


@model_of(print)
def print_(*values: Any, sep: Any = None, end: Any = None, file: Any = None, flush: Any = None) -> None:
    """Nothing is printed, but the values' own methods are called."""
    if file is not None:
        refuse("a print to a file")
    now.has_effects = True
    for value in values:
        text_of(value)


@model_of(logging.debug, logging.info)
def log(*arguments: Any, **keywords: Any) -> None:
    now.has_effects = True


@model_of(list)
def list_(items: Any = (), /) -> List:
    site = now.activation.statement
    row = None if site in now.plan.in_order or isinstance(items, List) else jumbled(items)
    return List(entries(items) if row is None else Unsettled(row, partial(needs_order, site)))


@model_of(deque)
def deque_(iterable: Any = (), maxlen: Any = None) -> Deque:
    if maxlen is None:
        return Deque(entries(iterable))
    if type(maxlen) is not int or maxlen < 0:
        refuse("a deque whose bound is random")
    (made := Deque([], maxlen)).do_extend(iterable)
    return made


def dict_(kind: type, factory: Any, other: Any = (), /, **named: Any) -> Dict:
    made = Dict(kind, factory)
    if type(other) is Dict and not named:
        made.take_from(other)
    elif other != () or named:
        call(prelude.DictMethods.update, [made, other], named)
    return made


model_of(dict)(partial(dict_, dict, None))
model_of(OrderedDict)(partial(dict_, OrderedDict, None))
model_of(defaultdict)(lambda factory=None, /, *others, **named: dict_(defaultdict, factory, *others, **named))


@model_of(Counter)
def counter(items: Any = None, /, **named: Any) -> Dict:
    kinds = [kind_of(leaf) for leaf in leaves_of(items)]
    if type(items) is Dict and not named:
        return dict_(Counter, None, items)
    if any(hasattr(kind, "keys") and not issubclass(kind, dict) for kind in kinds):
        refuse("a Counter of a mapping that is no dict")
    if not named and not any(kind is type(None) or issubclass(kind, dict) for kind in kinds):
        return filled(Dict(Counter), items, is_counted=True)
    call(prelude.CounterMethods.update, [made := Dict(Counter), items], named)
    return made


def _adds_exactly(row: list[Entry], start: Any) -> bool:
    """Is the sum the same in any order? That of halves and quarters is, even in floats."""
    leaves = [leaf for _, value in [*row, (True, start)] for leaf in leaves_of(value)]
    kinds = set(map(type, leaves))
    if float in kinds:
        return kinds <= {int, bool, float} and all(abs(n) < 2**30 and (n * 1024) % 1 == 0 for n in leaves)
    return kinds <= {int, bool, Fraction} or kinds <= {int, bool, np.int64, np.bool_}


@model_of(sum)
def sum_(items: Any, /, start: Any = 0) -> Any:
    if type(items) is Diagram and not is_plain(items):
        return spread(items, lambda leaf: sum_(leaf, start))
    if type(items) is range and type(start) is int:
        return sum(items, start)
    site = sum, now.activation.statement
    if site in now.plan.in_order and isinstance(items, Pulled):
        return call(prelude.sum_, [items, start])
    cheaper = jumbled(items)
    row = entries(items) if cheaper is None else cheaper
    if bool not in map(type, leaves_of(start)) and _adds_exactly(row, start):
        return reduce(
            partial(native, operator.add), (if_else(present, value, 0) for present, value in row), start
        )
    leaves = [leaf for _, value in [*row, (True, start)] for leaf in leaves_of(value)]
    row = row if cheaper is None else entries(items)
    if is_text(start) or (float in map(type, leaves) and prelude.MENDS_ROUNDING):
        return foreign(sum, [List(row), start], {})
    if isinstance(items, Pulled) and not all(
        isinstance(leaf, int | float | Fraction | np.number) for leaf in leaves
    ):
        needs_order(site)  # since adding may fail, or have effects, between two pulls
    return call(prelude.sum_, [Row(row), start])


def _any_or_all(wanted: bool, items: Any, /) -> Any:
    row = jumbled(items)
    if row is None or not all(is_plain(value) for _, value in row):
        return call(prelude.any_ if wanted else prelude.all_, [items])
    found = any_of(both(present, truth(value) if wanted else negated(truth(value))) for present, value in row)
    return found if wanted else negated(found)


model_of(any)(partial(_any_or_all, True))
model_of(all)(partial(_any_or_all, False))


def _known_kind(leaf: Any) -> type:
    """The interpreter's iterators and functions do not know just which class they would have."""
    return (
        leaf.refuse("a test of the class of")
        if isinstance(leaf, Value) and not leaf.has_its_kind
        else kind_of(leaf)
    )


@model_of(type)
def type_(value: Any, /) -> Any:
    return spread(value, _known_kind)


@model_of(isinstance)
def isinstance_(value: Any, kinds: Any, /) -> Any:
    def one(leaf: Any, wanted: Any) -> bool:
        try:
            return issubclass(_known_kind(leaf), wanted)
        except TypeError:
            refuse("an isinstance that is not understood")

    return spread(kinds, lambda wanted: spread(value, lambda leaf: one(leaf, wanted)))


@model_of(object)
def object_() -> Instance:
    return Instance(object)


@model_of(callable)
def callable_(value: Any, /) -> Any:
    return spread(value, lambda leaf: any("__call__" in vars(base) for base in kind_of(leaf).__mro__))


@model_of(hash)
def hash_(value: Any, /) -> Any:
    if not (now.zone or is_plain(value := collapsed(value))):
        refuse("the hash of an object")
    return spread(collapsed(value), lambda leaf: hash(token_of(leaf)))


def _by_name(name: Any, action: Callable[[str], Any]) -> Any:
    return spread(
        collapsed(name),
        lambda leaf: action(leaf) if type(leaf) is str else refuse("a name that is no string"),
    )


@model_of(getattr)
def getattr_(owner: Any, name: Any, /, *default: Any) -> Any:
    return (
        call(prelude.getattr_or, [owner, name, *default])
        if default
        else _by_name(name, partial(attribute, owner))
    )


@model_of(setattr)
def setattr_(owner: Any, name: Any, value: Any, /) -> None:
    _by_name(name, lambda leaf: spread(owner, lambda own: view(own).set_attribute(leaf, value)))


@model_of(object.__setattr__)
def store(owner: Any, name: Any, value: Any, /) -> None:
    spread(
        owner,
        lambda own: own.store(name, value) if isinstance(own, Instance) else view(own).refuse("a change to"),
    )


@model_of(statistics.mean)
def mean(data: Any) -> Any:
    """Of whole numbers, it is a whole number where it can be."""
    row = entries(data)
    if not row or any(type(leaf) is not int for _, value in row for leaf in leaves_of(value)):
        return foreign(statistics.mean, [List(row)], {})
    return native(
        lambda whole, n: whole / n if n and whole % n else statistics.mean([whole // n] if n else []),
        sum_(Row(row)),
        size_of(row),
    )
