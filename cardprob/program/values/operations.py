"""Python's operations, on any value: plain, random, or the interpreter's own."""

import operator
from collections.abc import Callable, Iterable, Iterator
from fractions import Fraction
from functools import reduce
from typing import Any

from cardprob.maths.diagrams.diagram import (
    NOTHING,
    Condition,
    Diagram,
    apply,
    both,
    diagram,
    in_group,
    leaves_of,
    negated,
    select,
)
from cardprob.program.flow import any_of, fail, for_each_leaf, known, leave, spread, when
from cardprob.program.state import Keywords, Way, now, refuse, restart_with

from .base import Builtin, Entry, Value, is_plain, kind_of, native, view

SEQUENCES = (tuple, str, range, bytes)
COMPARISONS = {"eq": "eq", "ne": "ne", "lt": "gt", "gt": "lt", "le": "ge", "ge": "le"}  # and their mirrors
SIGNS = {"lt": "<", "gt": ">", "le": "<=", "ge": ">="}
LARGEST_POWER = 10**6


def _power(base: Any, exponent: Any) -> Any:
    """Impossible plays are run too, and one of them must not take for ever."""
    if isinstance(base, int | Fraction) and type(exponent) is int and abs(exponent) > LARGEST_POWER:
        refuse("a very large power")
    return base**exponent


OPERATORS: dict[str, Any] = {
    name: getattr(operator, f"__{name}__")
    for name in [
        *COMPARISONS,
        *[
            "add",
            "sub",
            "mul",
            "truediv",
            "floordiv",
            "mod",
            "pow",
            "matmul",
            "and",
            "or",
            "xor",
            "lshift",
            "rshift",
        ],
    ]
} | {
    "pow": _power,
    "divmod": divmod,
    "neg": operator.neg,
    "pos": operator.pos,
    "invert": operator.invert,
    "abs": abs,
}


def truth(value: Any) -> Condition:
    if value is True or value is False:
        return value
    if type(value) is Diagram and len(value.leaves) == 2 and set(map(type, value.leaves)) == {bool}:
        return known(value)
    return native(bool, value) if is_plain(value) else spread(value, lambda leaf: view(leaf).truth())


def truth_when(condition: Condition, test: Callable[..., Any], *arguments: Any) -> Condition:
    """The condition and then the test, which is made only where the condition holds."""
    result = when(condition, lambda: truth(test(*arguments)))
    return False if result is NOTHING else both(condition, result)


def length(value: Any) -> Any:
    return native(len, value) if is_plain(value) else spread(value, lambda leaf: view(leaf).length())


def attribute(value: Any, name: str) -> Any:
    def one(leaf: Any) -> Any:
        found = view(leaf).attribute(name)
        if type(found) is Builtin and not hasattr(leaf, "fields"):
            found.origin = found.origin or (leaf, name)
        return found

    return spread(value, one)


def call(function: Any, arguments: list[Any], keywords: Keywords | None = None) -> Any:
    if isinstance(function, Value):
        return function.call(arguments, keywords or {})
    return spread(function, lambda leaf: view(leaf).call(arguments, keywords or {}))


def item(value: Any, index: Any) -> Any:
    if is_plain(value) and is_plain(index):
        return native(operator.getitem, value, index)
    return spread(value, lambda leaf: view(leaf).item(index))


def set_item(container: Any, index: Any, value: Any) -> None:
    spread(container, lambda leaf: view(leaf).set_item(index, value))


def contains(container: Any, member: Any) -> Condition:
    if is_plain(container) and is_plain(member):
        return native(operator.contains, container, member)
    return spread(container, lambda leaf: view(leaf).contains(member))


def as_index(value: Any) -> Any:
    if is_plain(value):
        return value if type(value) is int else native(operator.index, value)
    return unary("index", value)


def collapsed(value: Any) -> Any:
    return value if is_plain(value) else spread(value, lambda leaf: view(leaf).collapsed())


def total(amounts: Iterable[Any], start: Any = 0) -> Any:
    """Of whole numbers or conditions."""
    return reduce(lambda so_far, amount: apply(operator.add, so_far, amount), amounts, start)


def unary(name: str, value: Any) -> Any:
    def one(leaf: Any) -> Any:
        if is_plain(leaf):
            return native(OPERATORS.get(name, operator.index), leaf)
        result = view(leaf).operate(name)
        return view(leaf).refuse(f"__{name}__ on") if result is NotImplemented else result

    return native(OPERATORS[name], value) if is_plain(value) and name in OPERATORS else spread(value, one)


def binary(name: str, left: Any, right: Any) -> Any:
    if (
        now.plan.trace
        and name in COMPARISONS
        and (related := now.plan.trace.compared(name, left, right)) is not None
    ):
        return related
    if is_plain(left) and is_plain(right):
        return native(OPERATORS[name], left, right)
    left, right = known(left), known(right)
    if type(left) is Diagram and type(right) is Diagram and (at_once := _at_once(name, left, right)):
        return at_once[0]
    if type(left) is Diagram and not is_plain(left):
        return spread(left, lambda leaf: binary(name, leaf, right))
    if type(right) is Diagram and not is_plain(right):
        return spread(right, lambda leaf: binary(name, left, leaf))
    return binary(name, left, right) if is_plain(left) and is_plain(right) else _by_methods(name, left, right)


def _at_once(name: str, left: Diagram, right: Diagram, quietly: bool = False) -> list[Any]:
    """Where all leaves are of one sort, one operation serves for every pair of them.

    To do it `quietly`, none of the user's methods may be called.
    """
    sorts = {
        leaf.sort_for(name) if isinstance(leaf, Value) else None for leaf in (*left.leaves, *right.leaves)
    }
    if len(sorts) > 1 or (sort := sorts.pop()) is None:
        return []
    _, method = sort
    if method is None:
        tell_apart(left, right)
        return [apply(operator.is_ if name == "eq" else operator.is_not, left, right)]
    if quietly and sort[0] is not dict:
        return []
    return [implemented(call(method, [left, right]))]


def implemented(result: Any) -> Any:
    if any(leaf is NotImplemented for leaf in leaves_of(result)):
        refuse("an operator that is implemented in some plays only")
    return result


def _by_methods(name: str, left: Any, right: Any) -> Any:
    turns = [(left, name, right), (right, COMPARISONS.get(name, f"r{name}"), left)]
    if not any(type(value) is Diagram or getattr(value, "is_a_guess", False) for value in (left, right)):
        first, second = kind_of(left), kind_of(right)
        if first is not second and issubclass(second, first):  # a subclass goes first
            if name in COMPARISONS:
                turns.reverse()
            elif getattr(second, f"__r{name}__", None) is not getattr(first, f"__r{name}__", None):
                refuse("an operator between a class and its subclass")
    for owner, method, other in turns:
        if not is_plain(owner) and (result := view(owner).operate(method, other)) is not NotImplemented:
            return implemented(result)
    if name in ("eq", "ne"):
        tell_apart(left, right)
        return (left is right) == (name == "eq")
    if name in COMPARISONS and all(hasattr(value, "fields") for value in (left, right)):
        kinds = f"'{left.kind.__name__}' and '{right.kind.__name__}'"
        fail(TypeError(f"'{SIGNS[name]}' not supported between instances of {kinds}"))
    return now.host.foreign(OPERATORS[name], [left, right], {})


def in_place(name: str, left: Any, right: Any) -> Any:
    def one(leaf: Any) -> Any:
        result = NotImplemented if is_plain(leaf) else view(leaf).operate(f"i{name}", right)
        return binary(name, leaf, right) if result is NotImplemented else implemented(result)

    return binary(name, left, right) if is_plain(left) else spread(left, one)


def tell_apart(*values: Any, by_equality: bool = False) -> None:
    """Their identities are about to be used, so a cut must not have made equal objects one."""
    if now.plan.is_cut:
        for leaf in (leaf for value in values if not is_plain(value) for leaf in leaves_of(value)):
            is_shared = isinstance(leaf, Value) and leaf.is_shared
            if is_shared and not (by_equality and leaf.kind.__eq__ is not object.__eq__):
                restart_with(now.plan.distinct, leaf.kind)


def _is_or_equals(first: Any, second: Any) -> bool:
    return first is second or bool(first == second)


def equal(first: Any, second: Any) -> Condition:
    """As containers compare their items: the same object is equal without being asked."""
    tell_apart(first, second, by_equality=True)
    if first is second:
        return True
    if is_plain(first) and is_plain(second):
        return native(_is_or_equals, first, second)
    if not any(is_plain(value) for value in (first, second)):
        if Diagram is type(first) is type(second) and (
            at_once := _at_once("eq", first, second, quietly=True)
        ):
            return at_once[0]
        same = apply(operator.is_, first, second)
        return any_of([same, truth_when(negated(same), binary, "eq", first, second)])
    return truth(binary("eq", first, second))


def identical(first: Any, second: Any) -> Condition:
    """Equal strings, numbers and tuples are not kept apart, so `is` on two of them has no known answer."""
    if first is not None and second is not None:
        tell_apart(first, second)
    if first is second and (type(first) is Diagram or isinstance(first, Value)):
        return True
    first, second = known(first), known(second)
    for leaf in [*leaves_of(first), *leaves_of(second)]:
        kind_of(leaf)  # which a hidden face refuses
    answers = apply(_identical, first, second)
    if None in leaves_of(answers):
        unsure = apply(lambda answer: answer is None, answers)
        doubt = "`is` on two equal strings, numbers or tuples (write ==)"
        leave(Way.DOUBT, truth_when(unsure, equal, first, second), doubt)
    return apply(bool, answers)


def _identical(first: Any, second: Any) -> bool | None:
    kind = kind_of(first)
    if kind is not kind_of(second):
        return False
    if hasattr(first, "is_same_as"):  # a library's object
        return first.is_same_as(second)
    is_small = kind is int and -5 <= first <= 256
    if is_small or kind is bool:
        return first == second
    has_copies = (
        issubclass(kind, (*SEQUENCES, frozenset, slice)) or hasattr(kind, "real") or hasattr(first, "owner")
    )
    return None if has_copies and not hasattr(kind, "__members__") else first is second


def stream(value: Any) -> Iterator[Entry]:
    value = known(value)
    if type(value) is not Diagram:
        return view(value).stream()
    return iter(entries(value)) if _are_all_real_sequences(value) else _each_in_turn(value)


def _are_all_real_sequences(value: Diagram) -> bool:
    return all(
        type(leaf) is tuple or (isinstance(leaf, SEQUENCES) and is_plain(leaf)) for leaf in value.leaves
    )


def _each_in_turn(value: Diagram) -> Iterator[Entry]:
    for group, leaf in enumerate(value.leaves):
        condition = in_group(value.shape, group)
        items = when(condition, stream, leaf)
        while items is not NOTHING and type(entry := when(condition, next, items, None)) is tuple:
            yield both(condition, entry[0]), entry[1]


def entries(value: Any) -> list[Entry]:
    """All of a value's items, as they are now."""
    value = known(value)
    if type(value) is not Diagram:
        return view(value).entries()
    if not _are_all_real_sequences(value):
        return one_row(value, entries)
    rows, shape = value.leaves, value.shape
    return [
        (
            diagram(shape, [len(row) > i for row in rows]),
            diagram(shape, [row[i] if len(row) > i else NOTHING for row in rows]),
        )
        for i in range(max(map(len, rows)))
    ]


def one_row(value: Any, read: Callable[[Any], list[Entry]]) -> list[Entry]:
    """The entries of whichever container a value is."""
    value = known(value)
    if type(value) is not Diagram:
        return read(value)
    results = for_each_leaf(value, read)
    rows = [row for row in results if row is not NOTHING]
    shared = 0 if len(set(map(len, rows))) > 1 else len(rows[0]) if rows else 0
    while (
        all(len(row) > shared for row in rows)
        and rows
        and all(is_same(row[shared], rows[0][shared]) for row in rows)
    ):
        shared += 1
    row = [
        tuple(
            select(value.shape, [row if row is NOTHING else row[i][part] for row in results])
            for part in (0, 1)
        )
        for i in range(shared)
    ]
    for group, own in enumerate(results):
        if own is not NOTHING:
            row += [(both(in_group(value.shape, group), present), held) for present, held in own[shared:]]
    return row


def is_same(first: Entry, second: Entry) -> bool:
    return first[0] is second[0] and first[1] is second[1]


def jumbled(value: Any) -> list[Entry] | None:
    if type(value := known(value)) is not Diagram:
        return view(value).jumbled()
    if is_plain(value) or not all(kind_of(leaf) in (list, tuple) for leaf in value.leaves):
        return None
    return in_any_order(value) if list in map(type, for_each_leaf(value, jumbled)) else None


def in_any_order(value: Any) -> list[Entry]:
    def read(leaf: Any) -> list[Entry]:
        found = jumbled(leaf)
        return entries(leaf) if found is None else found

    return (
        entries(value) if type(value) is Diagram and _are_all_real_sequences(value) else one_row(value, read)
    )


def mapped(row: Iterable[Entry], function: Callable[[Any], Any]) -> list[Entry]:
    results = [(present, when(present, function, value)) for present, value in row]
    return [entry for entry in results if entry[1] is not NOTHING]


def matches(row: Iterable[Entry], wanted: Any) -> Iterator[Condition]:
    return (truth_when(present, equal, value, wanted) for present, value in row)
