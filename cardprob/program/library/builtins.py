"""The builtins that need the interpreter's own values, and a few library functions like them."""

import copy
import itertools
import logging
import math
import operator
import string
import sys
from collections import Counter, OrderedDict, defaultdict, deque
from collections.abc import Callable, Iterator
from enum import Enum
from fractions import Fraction
from functools import partial, reduce
from typing import Any

import numpy as np

from cardprob.maths.diagrams.diagram import NOTHING, Diagram, apply, both, if_else, leaves_of, negated, select
from cardprob.program.cells import MISSING, Cell, one_of_two
from cardprob.program.flow import any_of, fail, purely, spread, when
from cardprob.program.state import Zone, needs_order, now, refuse
from cardprob.program.values.arithmetic import combined
from cardprob.program.values.base import (
    Builtin,
    Entry,
    Value,
    is_plain,
    kind_of,
    native,
    special_methods,
    view,
)
from cardprob.program.values.forms import Unsettled
from cardprob.program.values.iterators import Cursor, Pulled, Watched
from cardprob.program.values.keys import token_of
from cardprob.program.values.lists import Deque, List
from cardprob.program.values.objects import Instance, special_method
from cardprob.program.values.operations import (
    OPERATORS,
    attribute,
    call,
    collapsed,
    contains,
    entries,
    equal,
    identical,
    item,
    jumbled,
    length,
    mapped,
    stream,
    truth,
    truth_when,
    unary,
)
from cardprob.program.values.rows import Row, certain, pair, solid, tuple_of
from cardprob.program.values.tables import Dict, filled, set_of
from cardprob.program.values.text import concatenated, formatted, is_text, joined_by, text_of

from . import prelude
from .copies import thawed
from .foreign import foreign
from .models import model_of

MOST_ROWS = 10**5  # of a product or the like

model_of(len)(lambda value, /: length(value))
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
    model_of(_function)(partial(unary if _name in ("neg", "pos", "invert", "abs") else combined, _name))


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
    cheaper = jumbled(items)
    row = entries(items) if cheaper is None else cheaper
    if bool not in map(type, leaves_of(start)) and _adds_exactly(row, start):
        return reduce(
            partial(native, operator.add), (if_else(present, value, 0) for present, value in row), start
        )
    row = row if cheaper is None else entries(items)
    has_floats = any(type(leaf) is float for _, value in [*row, (True, start)] for leaf in leaves_of(value))
    if is_text(start) or (has_floats and sys.version_info >= (3, 12)):  # which makes up for rounding
        return foreign(sum, [List(row), start], {})
    for present, value in row:
        start = one_of_two(present, when(present, combined, "add", start, value), start)
    return start


def _any_or_all(wanted: bool, items: Any, /) -> Any:
    row = jumbled(items)
    if row is None or not all(is_plain(value) for _, value in row):
        return call(prelude.any_ if wanted else prelude.all_, [items])
    found = any_of(both(present, truth(value) if wanted else negated(truth(value))) for present, value in row)
    return found if wanted else negated(found)


model_of(any)(partial(_any_or_all, True))
model_of(all)(partial(_any_or_all, False))


def _own_method(value: Any, name: str) -> Any:
    return special_method(value.kind, name) if isinstance(value, Instance) else MISSING


def _is_sequence(value: Any) -> bool:
    return issubclass(kind_of(value), list | tuple | str | range | np.ndarray)


@model_of(iter)
def iter_(items: Any, /) -> Any:
    def one(leaf: Any) -> Any:
        if (method := _own_method(leaf, "iter")) is not MISSING:
            return call(method, [leaf])
        if isinstance(leaf, Pulled):
            return leaf
        return Cursor(getattr(leaf, "core", leaf)) if _is_sequence(leaf) else Watched(stream(leaf))

    return (
        Cursor(items)
        if all(is_plain(leaf) and _is_sequence(leaf) for leaf in leaves_of(items))
        else spread(items, one)
    )


@model_of(next)
def next_(items: Any, /, *default: Any) -> Any:
    def one(leaf: Any) -> Any:
        if _own_method(leaf, "next") is not MISSING:
            leaf = call(prelude.ObjectMethods.each_next, [leaf])
        if not isinstance(leaf, Pulled):
            view(leaf).refuse("next() on")
        return call(prelude.next_, [leaf, *default])

    return spread(items, one)


@model_of(reversed)
def reversed_(items: Any, /) -> Any:
    def one(leaf: Any) -> Any:
        if (method := _own_method(leaf, "reversed")) is not MISSING:
            return call(method, [leaf])
        if not (_is_sequence(leaf) or _own_method(leaf, "getitem") is not MISSING or type(leaf) is Deque):
            view(leaf).refuse("reversed() on")
        return backwards(getattr(leaf, "core", leaf))

    def backwards(sequence: Any) -> Cursor:
        return Cursor(sequence, apply(operator.sub, length(sequence), 1), -1)

    return (
        backwards(items)
        if all(is_plain(leaf) and _is_sequence(leaf) for leaf in leaves_of(items))
        else spread(items, one)
    )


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


def join(separator: Any, items: Any, /) -> Any:
    def checked(value: Any) -> Any:
        if is_text(value):
            return value
        return spread(value, lambda leaf: leaf if is_text(leaf) else _not_text(leaf))

    return joined_by(separator, mapped(entries(items), checked))


def _not_text(leaf: Any) -> Any:
    if issubclass(kind_of(leaf), str):
        refuse("a join of strings of the user's own class")
    fail(TypeError(f"sequence item: expected str instance, {kind_of(leaf).__name__} found"))


def format_string(template: str, /, *arguments: Any, **keywords: Any) -> Any:
    parts, places = [], itertools.count()
    pieces = native(lambda: tuple(string.Formatter().parse(template)))
    if len({name == "" for _, name, _, _ in pieces if name is not None and not name.isidentifier()}) > 1:
        refuse("a format that is not understood")
    for literal, name, specification, conversion in pieces:
        parts.append(literal)
        if name is not None:
            given = dict(enumerate(arguments)) | keywords
            key = next(places) if name == "" else int(name) if name.isdecimal() else name
            if key not in given or "{" in specification or conversion not in (None, "r", "s"):
                refuse("a format that is not understood")
            value = (
                text_of(given[key], "__repr__" if conversion == "r" else "__str__")
                if conversion
                else given[key]
            )
            parts.append(formatted(value, specification))
    return concatenated(parts)


def _arrangements(function: Any, *sources: Any, **options: Any) -> Cursor:
    """These read their items at once. An arrangement is there if all its items are."""
    counts = sources[1:] if function is not itertools.product else ()
    rows = [entries(source) for source in sources[: len(sources) - len(counts)]]
    if not all(type(count) is int for count in (*counts, *options.values())):
        if function is not itertools.permutations or counts not in ((), (None,)) or options:
            refuse(f"a call of {function.__name__} with a random size")
    if function is itertools.permutations and not counts and not options:
        rows = (
            [solid(certain(rows[0]) or ())]
            if certain(rows[0]) is not None
            else refuse("permutations of a random length")
        )
    found = native(lambda: list(itertools.islice(function(*rows, *counts, **options), MOST_ROWS)))
    if len(found) == MOST_ROWS:
        refuse(f"a call of {function.__name__} with very many results")
    now.store.spend(5e-6 * len(found))
    row = [(reduce(both, (p for p, _ in own), True), pair(*(value for _, value in own))) for own in found]
    return Listed(row)


class Listed(Pulled):
    """An iterator whose entries are all known. Each play takes them at its own speed."""

    def __init__(self, row: list[Entry]) -> None:
        self._row = [(Cell(present), value) for present, value in row]

    def stream(self) -> Iterator[Entry]:
        for is_left, value in self._row:
            if (present := is_left.get()) is not False:
                is_left.set(False)
                yield present, value


for _function in (
    itertools.product,
    itertools.combinations,
    itertools.permutations,
    itertools.combinations_with_replacement,
):
    model_of(_function)(partial(_arrangements, _function))


@model_of(itertools.groupby)
def groupby(iterable: Any, key: Any = None) -> Watched:
    """Each group is given at its first item, and reaches on for as long as the keys equal that one's."""
    with purely("a groupby", Zone(now.zone, may_roll=True, fixes=True)):
        row = entries(iterable.anew() if hasattr(iterable, "anew") else iterable)
        keys = [value if key is None else when(present, call, key, [value]) for present, value in row]
        goes_on, current, has_begun = [], NOTHING, False
        for (present, _), own in zip(row, keys, strict=True):
            goes_on.append(truth_when(both(present, has_begun), equal, current, own))
            current = one_of_two(both(present, negated(goes_on[-1])), own, current)
            has_begun = any_of([has_begun, present])
    return Watched(_groups(row, keys, goes_on))


def _groups(row: list[Entry], keys: list[Any], goes_on: list[Any]) -> Iterator[Entry]:
    starts = [both(present, negated(same)) for (present, _), same in zip(row, goes_on, strict=True)]
    group = None
    for first, is_start in enumerate(starts):
        if is_start is False:
            continue
        members, is_open = [(True, row[first][1])], True
        for (present, value), is_next in zip(row[first + 1 :], starts[first + 1 :], strict=True):
            if (is_open := both(is_open, negated(is_next))) is False:
                break
            members.append((both(is_open, present), value))
        group = Listed(members)
        yield is_start, pair(keys[first], group)
        entries(group)  # a group is empty once the next has been asked for


@model_of(open)
def open_(file: Any, mode: Any = "r", *, encoding: Any = None, newline: Any = None) -> "OpenFile":
    if mode not in ("r", "rt") or type(path := collapsed(file)) is Diagram:
        refuse("a file that is written, or whose name is random")

    def lines() -> tuple[str, ...]:
        with open(thawed(path), encoding=encoding, newline=newline) as real:
            return tuple(real)

    return OpenFile(native(lines))


class OpenFile(Cursor):
    is_a_file = True

    def attribute(self, name: str) -> Any:
        methods = {
            "read": lambda: join("", self),
            "readlines": lambda: list_(self),
            "readline": lambda: next_(self, ""),
            "close": lambda: None,
        }
        return Builtin(methods[name]) if name in methods else super().attribute(name)


def _copy(is_deep: bool, value: Any, /) -> Any:
    return _Copier(is_deep).copied(value)


class _Copier:
    def __init__(self, is_deep: bool) -> None:
        self.is_deep = is_deep
        self.twins: dict[Any, Any] = {}

    def part(self, value: Any) -> Any:
        return self.copied(value) if self.is_deep else value

    def copied(self, value: Any) -> Any:
        if is_plain(value) or value is MISSING:
            return value
        if type(value) is Diagram:  # a twin must exist in every play that may ask for it again
            return select(value.shape, [self.copied(leaf) for leaf in value.leaves])
        if type(value) is tuple or isinstance(value, Row):
            return tuple_of([(present, self.part(held)) for present, held in entries(value)])
        if value not in self.twins:
            self.twins[value] = None
            self.twins[value] = self._twin(view(value))
        return self.twins[value] or view(value).refuse("a copy of a circular")

    def _twin(self, value: Any) -> Any:
        if isinstance(value, List):
            return value.like([(present, self.part(held)) for present, held in value.entries()])
        if isinstance(value, Instance):
            return self._instance(value)
        if not hasattr(value, "do_copy"):
            value.refuse("a copy of")
        twin = value.do_copy()
        if self.is_deep and not all(is_plain(key) for _, key in jumbled(twin) or entries(twin)):
            value.refuse("a deep copy of objects in")
        if self.is_deep and isinstance(twin, Dict):
            for hole in twin.holes.get().by_token.values():
                hole.value.set(self.part(hole.value.get()) if hole.value.get() is not NOTHING else NOTHING)
        return twin

    def _instance(self, value: Instance) -> Any:
        if isinstance(value.real, Enum):
            return value.real
        if hasattr(value, "core") or special_methods(value.kind) & COPYING:
            value.refuse("a copy of")
        twin = Instance(value.kind)
        for name in value.names():
            twin.field(name).set(self.part(value.field(name).get()))
        return twin


COPYING = {
    "__copy__",
    "__deepcopy__",
    "__reduce__",
    "__reduce_ex__",
    "__getstate__",
    "__setstate__",
    "__getattr__",
}
model_of(copy.copy)(partial(_copy, False))
model_of(copy.deepcopy)(partial(_copy, True))
