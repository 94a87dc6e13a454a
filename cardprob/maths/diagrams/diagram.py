"""A random value: a shape, with an ordinary value for each of its groups.

Each function takes values that are not random too, and gives a plain value where there is only one.
"""

import operator
from collections.abc import Callable, Iterable, Sequence
from fractions import Fraction
from itertools import repeat
from typing import Any, NoReturn

import numpy as np

from cardprob.maths.arrays import Array

from .distinct import numbered, numbered_in_turn
from .shapes import TOP, Shape, Store, TooManyValues, crossed, merged

NOTHING: Any = type("Nothing", (), {})()  # the value in plays that will never read it
STEP_SECONDS, LEAF_SECONDS, KEY_SECONDS = 1.5e-5, 5e-7, 1e-6

OWN_KEYS = {int, str, type(None)}

Condition = Any  # True, False, or a diagram of the two


class Diagram:
    __slots__ = ("is_plain", "leaves", "shape")

    def __init__(self, shape: Shape, leaves: list[Any]) -> None:
        self.shape, self.leaves = shape, leaves
        self.is_plain: bool | None = None  # for the interpreter to note

    def __bool__(self) -> NoReturn:
        raise TypeError("A diagram is true in some plays and false in others.")


def leaves_of(value: Any) -> Sequence[Any]:
    return value.leaves if type(value) is Diagram else (value,)


def key_of(value: Any) -> Any:
    """Values with equal keys can stand for each other. 1, 1.0 and True differ, and so do 0.0 and -0.0."""
    kind = type(value)
    if kind in OWN_KEYS:
        return value
    if isinstance(value, tuple):
        return (value, kind) if OWN_KEYS.issuperset(map(type, value)) else (kind, *map(key_of, value))
    if isinstance(value, float | np.floating):
        return (kind, float(value).hex()) if value == value else (id(value),)
    if kind in (bool, Fraction, bytes) or isinstance(value, np.integer | np.bool_ | np.str_):
        return kind, value
    if kind is range or kind is slice:
        return kind, key_of((value.start, value.stop, value.step))
    is_bare_text = isinstance(value, str) and not kind.__dictoffset__  # as a Card is
    return (kind, str.__str__(value)) if is_bare_text else (id(value),)


def _numbered_leaves(values: list[Any], store: Store) -> tuple[list[int], list[int]]:
    kinds = set(map(type, values))
    if kinds <= OWN_KEYS or kinds == {bool}:
        return numbered_in_turn(values)
    objects = dict(zip(map(id, values), values, strict=True))  # often few, each many times over
    store.spend(KEY_SECONDS * len(objects) * _parts(values[-1]))
    keys = dict(zip(objects, map(key_of, objects.values()), strict=True))
    return numbered_in_turn(map(keys.__getitem__, map(id, values)))


def _parts(value: Any) -> int:
    return (
        1 + sum(_parts(part) for part in value if type(part) not in OWN_KEYS)
        if isinstance(value, tuple)
        else 1
    )


def diagram(shape: Shape, values: list[Any]) -> Any:
    """The value that is `values[g]` in group `g`."""
    if shape is TOP:
        return values[0]
    values = _filled(values)
    groups, firsts = _numbered_leaves(values, shape.variable.store)
    if len(firsts) == 1:
        return values[0]
    if len(firsts) == len(values):
        return Diagram(shape, values)
    return Diagram(merged(shape, np.array(groups, np.int32), len(firsts)), [values[i] for i in firsts])


def _filled(values: list[Any]) -> list[Any]:
    if not any(map(operator.is_, values, repeat(NOTHING))):
        return values
    filler = next((value for value in values if value is not NOTHING), NOTHING)
    return [filler if value is NOTHING else value for value in values]


def side_by_side(values: Sequence[Any]) -> tuple[Shape, list[Iterable[Any]]]:
    """Every combination that can come together: a shape, and each value's leaf in each of its groups."""
    shape = TOP
    places: dict[Shape, Any] = {}  # None while a value's groups are the shape's own
    for value in values:
        if type(value) is Diagram and value.shape not in places:
            if shape is TOP:
                shape, places[value.shape] = value.shape, None
                continue
            shape, left, right = crossed(shape, value.shape)
            places = {known: left if at is None else at[left] for known, at in places.items()}
            places[value.shape] = right
    if shape is not TOP:
        _charge(shape)
    return shape, [_column(value, shape.size, places) for value in values]


def _charge(shape: Shape) -> None:
    store = shape.variable.store
    if shape.size > store.most_leaves:
        raise TooManyValues(f"can take over {store.most_leaves:,} different values")
    store.spend(STEP_SECONDS + LEAF_SECONDS * shape.size)


def _column(value: Any, size: int, places: dict[Shape, Any]) -> Iterable[Any]:
    if type(value) is not Diagram:
        return [value] * size
    at = places[value.shape]
    return value.leaves if at is None else list(map(value.leaves.__getitem__, at.tolist()))


def apply(function: Callable[..., Any], *values: Any) -> Any:
    """A pure function of plain values, called once on each combination of leaves."""
    if Diagram not in map(type, values):
        return function(*values)
    shape, columns = side_by_side(values)
    return diagram(shape, list(map(function, *columns)))


def negated(condition: Condition) -> Condition:
    if type(condition) is not Diagram:
        return not condition
    return Diagram(condition.shape, condition.leaves[::-1])


def both(first: Condition, second: Condition) -> Condition:
    if first is False or second is True:
        return first
    return second if first is True or second is False else apply(operator.and_, first, second)


def either(first: Condition, second: Condition) -> Condition:
    if first is True or second is False:
        return first
    return second if first is False or second is True else apply(operator.or_, first, second)


def in_group(shape: Shape, group: int) -> Condition:
    if shape.size == 2:
        return Diagram(shape, [group == 0, group == 1])
    return diagram(shape, [other == group for other in range(shape.size)])


def if_else(condition: Condition, then: Any, otherwise: Any) -> Any:
    if type(condition) is not Diagram:
        return then if condition else otherwise
    return select(condition.shape, [then if leaf else otherwise for leaf in condition.leaves])


def select(shape: Shape, options: list[Any]) -> Any:
    """As `diagram`, where the value in a group may itself be random."""
    options = [
        option.leaves[group] if type(option) is Diagram and option.shape is shape else option
        for group, option in enumerate(options)
    ]
    if Diagram not in map(type, options):
        return diagram(shape, options)
    options = _filled(options)
    distinct = {id(option): option for option in options}
    if len(distinct) == 1:
        return options[0]
    pool = [leaf for option in distinct.values() for leaf in leaves_of(option)]
    numbers, firsts = _numbered_leaves(pool, shape.variable.store)
    shape.variable.store.spend(4 * STEP_SECONDS * len(distinct) + LEAF_SECONDS * len(pool))
    shape, labels = _selected(shape, options, _labels_of(distinct, numbers))
    leaves = [pool[firsts[label]] for label in labels.tolist()]
    return leaves[0] if shape is TOP else Diagram(shape, leaves)


Labelled = tuple[Shape, Array]  # a number for each group, or -1 where another part has the value


def _labels_of(options: dict[int, Any], numbers: list[int]) -> dict[int, list[int]]:
    """The numbers of each option's leaves."""
    coming = iter(numbers)
    return {key: [next(coming) for _ in leaves_of(option)] for key, option in options.items()}


def _selected(shape: Shape, options: list[Any], labels: dict[int, list[int]]) -> Labelled:
    """Each random option is cut down to its own groups before it meets another, so they never multiply."""
    fixed = np.array([-1 if type(option) is Diagram else labels[id(option)][0] for option in options])
    random = {id(option): option for option in options if type(option) is Diagram}
    if len(random) == 1 and shape.size == 2:
        ((key, option),) = random.items()
        shape, left, right = crossed(shape, option.shape)
        return reduced(shape, np.where(fixed[left] < 0, np.array(labels[key])[right], fixed[left]))
    parts = [reduced(shape, fixed)] if fixed.max() >= 0 else []
    for key, option in random.items():
        where, is_taken = reduced(shape, np.array([other is option for other in options], int))
        within, left, right = crossed(where, option.shape)
        parts.append(reduced(within, np.where(is_taken[left], np.array(labels[key])[right], -1)))
    return overlaid(parts)


def overlaid(parts: list[Labelled]) -> Labelled:
    """Of parts that have numbers in different plays."""
    while len(parts) > 1:
        (first, first_labels), (second, second_labels), *parts = parts
        joined, left, right = crossed(first, second)
        parts.append(reduced(joined, np.maximum(first_labels[left], second_labels[right])))
    return parts[0]


def reduced(shape: Shape, labels: Array) -> Labelled:
    groups, firsts = numbered(labels)
    return merged(shape, groups, len(firsts)), labels[firsts]
