"""Rows of entries, in which an item may be there in some plays only. Tuples with random items are rows."""

import operator
from collections.abc import Iterable, Iterator, Sequence
from functools import reduce
from itertools import compress, islice, pairwise, zip_longest
from typing import Any, TypeVar

from cardprob.maths.diagrams.diagram import (
    NOTHING,
    Condition,
    Diagram,
    apply,
    both,
    if_else,
    leaves_of,
    negated,
)
from cardprob.maths.diagrams.shapes import TOP, Urn, Variable
from cardprob.program.cells import one_of_two
from cardprob.program.flow import RECENT, alive, any_of, fail_if, is_possible, known, spread, when
from cardprob.program.values.base import Entry, Value, is_plain, kind_of
from cardprob.program.values.dice import are_faces_of_one_die
from cardprob.program.values.operations import (
    COMPARISONS,
    OPERATORS,
    as_index,
    binary,
    call,
    collapsed,
    entries,
    equal,
    in_any_order,
    mapped,
    matches,
    total,
    truth_when,
)
from cardprob.program.values.text import listed

Held = TypeVar("Held")
ABSENT: Entry = (False, NOTHING)


class Slice(Value):
    """A slice whose bounds are random."""

    kind = slice

    def __init__(self, start: Any, stop: Any, step: Any) -> None:
        self.start, self.stop, self.step = start, stop, step

    def collapsed(self) -> Any:
        return apply(slice, *map(collapsed, (self.start, self.stop, self.step)))


def is_slice(index: Any) -> bool:
    return type(index) in (slice, Slice)


def solid(values: Iterable[Any]) -> list[Entry]:
    return [(True, value) for value in values]


def is_solid(row: Iterable[Entry]) -> bool:
    return all(present is True for present, _ in row)


def size_of(row: Iterable[Entry]) -> Any:
    presences = [present for present, _ in row]
    return total((present for present in presences if present is not True), sum(p is True for p in presences))


def _counted(presences: Iterable[Condition], most: int) -> Iterator[Any]:
    """How many items come before each one, up to `most`."""
    before: Any = 0
    for present in presences:
        yield before
        before = apply(lambda count, more: min(count + more, most), before, present)


def located(row: Iterable[tuple[Condition, Held]], place: Any) -> list[tuple[Condition, Held]]:
    """The entries that may be at a place, which may be random, each with the condition that it is."""
    found, to_go = [], place
    for present, held in row:
        if (is_here := both(present, apply(operator.not_, to_go))) is not False:
            found.append((is_here, held))
        to_go = apply(lambda count, less: max(count - less, -1), to_go, present)
        if type(to_go) is int and to_go < 0:
            break
    return found


def whichever(found: Sequence[Entry]) -> Any:
    """The value of the one entry that is there."""
    return reduce(lambda value, entry: one_of_two(entry[0], entry[1], value), found, NOTHING)


def packed(row: list[Entry]) -> list[Entry]:
    """With no gaps, so that entry i is item i."""
    pairs = pairwise(row)
    if all(earlier is True or both(negated(earlier), later) is False for (earlier, _), (later, _) in pairs):
        return row
    places: list[list[Entry]] = [[] for _ in range(most_present(row))]
    for (present, value), before in zip(row, _counted((p for p, _ in row), len(places)), strict=True):
        for place in leaves_of(before):
            if (
                place < len(places)
                and (is_here := both(present, apply(operator.eq, before, place))) is not False
            ):
                places[place].append((is_here, value))
    return [(any_of(p for p, _ in found), whichever(found)) for found in places if found]


def most_present(row: list[Entry]) -> int:
    """In any play that can happen. A deck's aces are in 52 entries, of which no more than four are there."""
    faces: dict[Urn, dict[Variable, Any]] = {}
    for present, _ in row:
        if type(present) is Diagram and present.shape.above is TOP and (card := present.shape.variable).urn:
            is_wanted = present.shape.table[0][present.shape.columns] == present.leaves.index(True)
            faces.setdefault(card.urn, {}).setdefault(card, is_wanted)
    spare = 0
    for urn, wanted in faces.items():
        cards = sum(compress(urn.counts, reduce(operator.or_, wanted.values())))
        spare += max(len(wanted) - cards, 0)
    return len(row) - spare


def certain(row: list[Entry]) -> list[Any] | None:
    """Its items, if their number is not random."""
    if is_solid(row):
        return [value for _, value in row]
    row = [entry for entry in packed(row) if is_possible(entry[0])]
    return None if any(is_possible(negated(present)) for present, _ in row) else [value for _, value in row]


def bounds_of(part: Any) -> tuple[Any, Any, Any]:
    def bound(value: Any) -> Any:
        return spread(value, lambda leaf: leaf if leaf is None else as_index(leaf))

    start, stop, step = map(bound, (part.start, part.stop, part.step))
    fail_if(apply(lambda leaf: leaf == 0, step), ValueError("slice step cannot be zero"))
    return start, stop, step


def sliced(row: list[tuple[Condition, Held]], part: Any) -> list[tuple[Condition, Held]]:
    start, stop, step = bounds_of(part)
    if Diagram not in (type(start), type(stop), type(step)) and is_solid(row):
        return row[start:stop:step]
    if (start, stop, step) == (None, None, -1):
        return row[::-1]
    if step not in (None, 1):
        return _stepped(row, apply(slice, start, stop, step))
    kept = zip(row, from_bound(row, start, True), from_bound(row, stop, False), strict=True)
    row = [(both(present, both(inside, negated(past))), held) for (present, held), inside, past in kept]
    return [entry for entry in row if entry[0] is not False]


def from_bound(row: list[Any], bound: Any, default: bool) -> list[Condition]:
    """For each entry, whether it is at or after a bound of a slice."""
    numbers, presences = [leaf for leaf in leaves_of(bound) if leaf is not None], [p for p, _ in row]
    before = _counted(presences, max([0, *numbers]))
    after = list(_counted(presences[::-1], -min([0, *numbers])))[::-1]

    def is_reached(at: int | None, earlier: int, later: int) -> bool:
        return default if at is None else earlier >= at if at >= 0 else later < -at

    return [apply(is_reached, bound, *counts) for counts in zip(before, after, strict=True)]


def _places_in(size: int, part: slice) -> tuple[int, ...]:
    return tuple(range(size)[part]) if part.step != 0 else ()


def _stepped(row: list[Any], part: Any) -> list[Any]:
    row = packed(row)
    places = apply(lambda size, leaf: _places_in(size, leaf), size_of(row), part)
    return mapped(entries(places), lambda place: spread(place, lambda leaf: row[leaf][1]))


def item_of(row: list[Entry], index: Any, name: str) -> Any:
    def at(place: int) -> Any:
        found = located(row if place >= 0 else row[::-1], max(place, ~place))
        fail_if(negated(any_of(p for p, _ in found)), IndexError(f"{name} index out of range"))
        return whichever(found)

    return spread(as_index(index), at)


def compared(name: str, first: list[Entry], second: list[Entry]) -> Any:
    """Python looks for the first items that differ, and then compares those."""
    undecided, result = True, NOTHING
    for (in_first, a), (in_second, b) in zip_longest(
        [*packed(first), ABSENT], packed(second), fillvalue=ABSENT
    ):
        in_both = both(undecided, both(in_first, in_second))
        same = truth_when(in_both, equal, a, b)
        differ = both(in_both, negated(same))
        by_items = name == "ne" if name in ("eq", "ne") else when(differ, binary, name, a, b)
        by_length = apply(OPERATORS[name], in_first, in_second)
        result = if_else(undecided, if_else(differ, by_items, by_length), result)
        if (undecided := same) is False:
            break
    return alive(result)


def as_one_tuple(row: list[Entry]) -> Any:
    """A diagram of all the tuples that a row of collapsed values can be."""
    if is_solid(row) and Diagram not in (type(value) for _, value in row):
        return tuple(value for _, value in row)
    whole: Any = ()
    for present, value in row:
        part = if_else(present, apply(lambda leaf: (leaf,), value), ())
        whole = apply(operator.add, whole, part)
    return whole


def repeated(row: list[Entry], times: Any) -> list[Entry]:
    times = known(as_index(times))
    copies = [apply(operator.gt, times, copy) for copy in range(max(leaves_of(times)))]
    return [(both(wanted, present), value) for wanted in copies for present, value in row]


class Ordered(Value):
    """What tuples, lists and deques have in common."""

    def like(self, row: list[Entry]) -> Any:
        raise NotImplementedError

    def stream(self) -> Iterator[Entry]:
        return iter(self.entries())

    def truth(self) -> Condition:
        return any_of(present for present, _ in in_any_order(self))

    def length(self) -> Any:
        return size_of(in_any_order(self))

    def contains(self, item: Any) -> Condition:
        row = in_any_order(self)
        values = [value for _, value in row]
        if is_solid(row) and are_faces_of_one_die([*values, *leaves_of(item)]):
            return apply(set(values).__contains__, item)
        if is_plain(item) and all(map(is_plain, values)):
            return any_of(matches(row, item))
        return any_of(present for present, _ in self.first_match(self.entries(), item))

    @staticmethod
    def first_match(row: Iterable[tuple[Condition, Any]], item: Any) -> list[tuple[Condition, int]]:
        """The places at which a search may stop."""
        looking, found = True, []
        for place, (present, value) in enumerate(row):
            is_here = truth_when(both(looking, present), equal, value, item)
            if is_here is True or is_possible(is_here, RECENT):
                found.append((is_here, place))
                if (looking := both(looking, negated(is_here))) is False:
                    break
        return found

    def do_count(self, item: Any, /) -> Any:
        row = in_any_order(self)
        return total(matches(row if all(is_plain(value) for _, value in row) else self.entries(), item))

    def do_index(self, item: Any, /) -> Any:
        row = self.entries()
        found = self.first_match(row, item)
        fail_if(negated(any_of(p for p, _ in found)), self.lacks("index"))
        before = list(_counted((present for present, _ in row), len(row)))
        return whichever([(is_here, before[place]) for is_here, place in found])

    def lacks(self, method: str) -> ValueError:
        name = self.kind.__name__
        return ValueError(f"{name}.{method}(x): x not in {name}")

    def item(self, index: Any) -> Any:
        if is_slice(index):
            return self.like(sliced(self.entries(), index))
        if any(map(is_slice, leaves_of(index))):
            return spread(index, self.item)
        return item_of(self.entries(), index, self.kind.__name__)

    def operate(self, name: str, *others: Any) -> Any:
        if name in ("mul", "rmul") and is_plain(others[0]):
            return self.like(repeated(self.entries(), others[0]))
        if name not in (*COMPARISONS, "add", "radd"):
            return NotImplemented
        (other,) = others
        fits = {issubclass(kind_of(leaf), self.kind) for leaf in leaves_of(other)}
        if len(fits) > 1:
            operands = (lambda leaf: (leaf, self)) if name == "radd" else (lambda leaf: (self, leaf))
            return spread(other, lambda leaf: binary(name.removeprefix("r"), *operands(leaf)))
        if not fits.pop():
            return NotImplemented
        mine, theirs = self.entries(), entries(spread(other, lambda leaf: getattr(leaf, "core", leaf)))
        if name in COMPARISONS:
            return compared(name, mine, theirs)
        return self.like(mine + theirs if name == "add" else theirs + mine)

    def text(self, method: str) -> Any:
        row = self.entries()
        if self.kind is tuple:
            return listed("(", row, if_else(apply(operator.eq, size_of(row), 1), ",)", ")"))
        return listed("[", row, "]") if self.kind is list else listed(None, row, None)


class Row(Ordered):
    kind = tuple

    def __init__(self, row: list[Entry]) -> None:
        self._row = row

    def like(self, row: list[Entry]) -> Any:
        return tuple_of(row)

    def entries(self) -> list[Entry]:
        return list(self._row)

    def collapsed(self) -> Any:
        return as_one_tuple(mapped(self.entries(), collapsed))

    @staticmethod
    def merge(condition: Condition, then: Any, otherwise: Any) -> "Row | None":
        if not all(type(value) in (Row, tuple) for value in (then, otherwise)):
            return None
        return Row(either_row(condition, entries(then), entries(otherwise)))


def either_row(condition: Condition, then: list[Entry], otherwise: list[Entry]) -> list[Entry]:
    pairs = zip_longest(then, otherwise, fillvalue=ABSENT)
    return [(if_else(condition, a[0], b[0]), one_of_two(condition, a[1], b[1])) for a, b in pairs]


def tuple_of(row: list[Entry]) -> Any:
    """A real tuple, if nothing about it is random."""
    row = [(present, known(value)) for present, value in row if present is not False]
    if all(present is True and type(value) is not Diagram for present, value in row):
        return tuple([value for _, value in row])
    return Row(row)


def pair(*values: Any) -> Any:
    return tuple_of(solid(values))


def unpacked(value: Any, count: int) -> list[Any]:
    """Exactly so many items, as for `a, b = value`."""
    if type(value) is tuple and len(value) == count:
        return list(value)
    if any(issubclass(kind_of(leaf), Iterator) for leaf in leaves_of(value)):  # which is read no further
        value = call(islice, [value, count + 1])
    row = packed(entries(value)) + [ABSENT] * (count + 1)
    fail_if(row[count][0], ValueError(f"too many values to unpack (expected {count})"))
    if count and row[count - 1][0] is not True:
        lack = apply(
            lambda size: ValueError(f"not enough values to unpack (expected {count}, got {size})"),
            size_of(row),
        )
        fail_if(negated(row[count - 1][0]), lack)
    return [alive(held) for _, held in row[:count]]
