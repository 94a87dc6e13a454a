"""`iter`, `next` and `reversed`, and those of `itertools` that read their items at once."""

import itertools
import operator
from collections.abc import Iterator
from functools import partial, reduce
from typing import Any

import numpy as np

from cardprob.maths.diagrams.diagram import NOTHING, apply, both, leaves_of, negated
from cardprob.program.cells import MISSING, Cell, one_of_two
from cardprob.program.flow import any_of, purely, spread, when
from cardprob.program.library.models import model_of
from cardprob.program.state import Zone, now, refuse
from cardprob.program.values.base import Entry, is_plain, kind_of, native, view
from cardprob.program.values.iterators import Cursor, Pulled, Watched, watched
from cardprob.program.values.lists.deques import Deque
from cardprob.program.values.lists.rows import certain, pair, solid
from cardprob.program.values.objects import Instance, special_method
from cardprob.program.values.operations import call, entries, equal, length, truth_when

from . import prelude

MOST_ROWS = 10**5  # of a product or the like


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
        return Cursor(getattr(leaf, "core", leaf)) if _is_sequence(leaf) else watched(leaf)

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
        if isinstance(core := getattr(leaf, "core", leaf), Deque):
            return Watched(core.watched(backwards(core).stream(), len(core.resizings)))
        return backwards(core)

    def backwards(sequence: Any) -> Cursor:
        return Cursor(sequence, apply(operator.sub, length(sequence), 1), -1)

    return (
        backwards(items)
        if all(is_plain(leaf) and _is_sequence(leaf) for leaf in leaves_of(items))
        else spread(items, one)
    )


def _arrangements(function: Any, *sources: Any, **options: Any) -> Pulled:
    """These read their items at once. An arrangement is there if all its items are."""
    counts = sources[1:] if function is not itertools.product else ()
    rows = [entries(source) for source in sources[: len(sources) - len(counts)]]
    if not all(type(count) is int for count in (*counts, *options.values())):
        refuse(f"a call of {function.__name__} with a random size")
    if function is itertools.permutations and not counts and not options:
        if (items := certain(rows[0])) is None:
            refuse("permutations of a list of random length")
        rows = [solid(items)]
    found = native(lambda: list(itertools.islice(function(*rows, *counts, **options), MOST_ROWS)))
    if len(found) == MOST_ROWS:
        refuse(f"a call of {function.__name__} with very many results")
    now.store.spend(5e-6 * len(found))
    row = [(reduce(both, (p for p, _ in own), True), pair(*(value for _, value in own))) for own in found]
    return Queued(row)


class Queued(Pulled):
    """An iterator whose entries are all known. Each play takes them at its own speed."""

    def __init__(self, row: list[Entry]) -> None:
        self.row = [(Cell(present), value) for present, value in row]

    def stream(self) -> Iterator[Entry]:
        for is_left, value in self.row:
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
        group = Queued(members)
        yield is_start, pair(keys[first], group)
        entries(group)  # a group is empty once the next has been asked for
