"""Dicts, Counters and sets. Each possible key has cells of its own, and a log gives the keys' order."""

import operator
from collections import Counter, OrderedDict, defaultdict
from collections.abc import Callable, Iterator
from functools import reduce
from typing import Any

from cardprob.maths.diagrams.diagram import (
    NOTHING,
    Condition,
    Diagram,
    apply,
    both,
    either,
    if_else,
    key_of,
    leaves_of,
    negated,
)
from cardprob.program.cells import MISSING, Cell, has_leaf, one_of_two
from cardprob.program.flow import any_of, fail, fail_if, holds, is_possible, spread, when
from cardprob.program.state import Guard, needs_order, now

from .base import Builtin, Copy, Entry, Value, is_plain, kind_of
from .dice import HiddenFace, settled_face, show_faces
from .keys import token_of
from .operations import (
    call,
    collapsed,
    contains,
    entries,
    in_any_order,
    jumbled,
    mapped,
    matches,
    stream,
    total,
    truth_when,
)
from .rows import as_one_tuple, pair, size_of, whichever
from .text import listed

DICTS = (dict, Counter, defaultdict, OrderedDict)


class _Pigeonhole:
    __slots__ = ("key", "present", "value")

    def __init__(self, key: Any, anchor: Cell, value: Cell) -> None:
        self.key, self.present, self.value = Cell(key, anchor), Cell(False, anchor), value


class Holes:
    """What a dict or a set holds. `clear` replaces it whole."""

    def __init__(self) -> None:
        self.anchor = Cell(None)
        self.by_token: dict[Any, _Pigeonhole] = {}
        self.log: list[tuple[Guard, Condition, Any, bool]] = []  # each hole that is filled, or else emptied
        self.is_certain = True  # the keys and their order are the same in every play, and are those above
        self.guessed_at: Any = None  # the place in the code that filled it in no particular order
        self.die: Any = MISSING  # whose hidden faces are the keys, or None if they are ordinary

    def hole(self, key: Any, make: bool = False) -> _Pigeonhole | None:
        die = key.die if type(key) is HiddenFace else None
        if self.die is not MISSING and self.die is not die:
            show_faces()
        token = key if die else token_of(key)
        if make and token not in self.by_token:
            self.die = die
            self.by_token[token] = _Pigeonhole(key, self.anchor, Cell(NOTHING, self.anchor))
        return self.by_token.get(token)

    def preset(self, key: Any, value: Cell) -> None:
        """For a key that it has from the start."""
        hole: Any = self.hole(key, make=True)
        hole.present.value, hole.value = True, value
        self.note(True, hole, True)

    def note(self, condition: Condition, hole: Any, is_filled: bool) -> None:
        self.is_certain &= condition is True and type(hole) is not Diagram and self.anchor.is_certain()
        self.log.append((now.guard, condition, hole, is_filled))

    def events(self) -> list[tuple[Condition, Any, bool]]:
        if self.guessed_at:
            needs_order(self.guessed_at)
        known = self.anchor.birth | now.guard
        events = [(both(holds(guard, known), also), *rest) for guard, also, *rest in self.log]
        return [event for event in events if event[0] is not False]  # type: ignore[return-value]

    def unordered(self) -> list[Entry]:
        now.store.spend(5e-7 * len(self.by_token))
        return [(here, hole) for hole in self.by_token.values() if (here := hole.present.get()) is not False]

    def in_order(self) -> list[Entry]:
        """Each hole is at the place where it was filled while it was empty."""
        if self.is_certain:
            return self.unordered()
        row: list[Entry] = []
        for happens, hole, is_filled in self.events():
            is_same = [apply(operator.is_, hole, other) for _, other in row]
            if not is_filled:
                row = [
                    (both(p, negated(both(happens, same))), h)
                    for (p, h), same in zip(row, is_same, strict=True)
                ]
            elif (
                is_new := both(happens, negated(any_of(map(both, is_same, (p for p, _ in row)))))
            ) is not False:
                row.append((is_new, hole))
        return row


def _read(hole: Any, part: str) -> Any:
    if part == "key":
        return spread(hole, lambda own: expanded_key(own.key.get()))
    return (
        spread(hole, lambda own: own.value.get())
        if part == "value"
        else pair(_read(hole, "key"), _read(hole, "value"))
    )


class Keyed(Value):
    """What dicts and sets have in common."""

    def __init__(self, kind: type) -> None:
        self.kind, self.holes = kind, Cell(Holes())
        self.resizings: list[tuple[Guard, Callable[[], Condition]]] = []  # for a loop over it to notice

    def _at(self, key: Any, action: Callable[[Holes, Any], Any]) -> Any:
        key = collapsed(key)
        return spread(self.holes.get(), lambda holes: spread(key, lambda leaf: action(holes, leaf)))

    def contains(self, item: Any) -> Condition:
        return self._at(item, lambda holes, key: (hole := holes.hole(key)) is not None and hole.present.get())

    def _row(self, read: Callable[[Holes], list[Entry]]) -> list[Entry]:
        holes = self.holes.get()
        return [
            (both(has_leaf(holes, own), present), hole)
            for own in leaves_of(holes)
            for present, hole in _or_none(when(has_leaf(holes, own), read, own))
        ]

    def length(self) -> Any:
        return size_of(self._row(Holes.unordered))

    def truth(self) -> Condition:
        return any_of(present for present, _ in self._row(Holes.unordered))

    def is_certain(self) -> bool:
        return type(holes := self.holes.get()) is Holes and holes.is_certain

    def parts(self, part: str, in_order: bool) -> list[Entry]:
        return mapped(
            self._row(Holes.in_order if in_order else Holes.unordered), lambda hole: _read(hole, part)
        )

    def watched(self, row: Iterator[Entry]) -> Iterator[Entry]:
        """Python raises if the keys change during a loop, or from the making of its iterator."""
        seen = len(self.resizings)

        def pulls(seen: int) -> Iterator[Entry]:
            while True:
                if any(
                    is_possible(both(holds(guard, now.guard), also()))
                    for guard, also in self.resizings[seen:]
                ):
                    self.refuse("a change during a loop to the keys of")
                seen = len(self.resizings)
                if (entry := next(row, None)) is None:
                    return
                yield entry

        return pulls(seen)

    def add(self, key: Any, condition: Condition = True, is_counted: bool = False) -> Any:
        """Make sure of a key where the condition holds, and give its hole."""
        key = when(condition, collapsed, settled_face(key))
        if key is NOTHING:
            return NOTHING
        return spread(self.holes.get(), lambda holes: self._add(holes, key, condition, is_counted))

    def _add(self, holes: Holes, key: Any, condition: Condition, is_counted: bool) -> Any:
        def made(leaf: Any) -> _Pigeonhole:
            own: Any = holes.hole(leaf, make=True)
            if type(first := own.key.get()) is Diagram or key_of(first) != key_of(leaf):
                when(both(condition, negated(own.present.get())), own.key.set, leaf)
            return own

        hole = spread(key, made) if is_plain(key) else when(condition, spread, key, made)
        changes = []
        for own in leaves_of(hole) if hole is not NOTHING else ():
            if (was_there := own.present.get()) is True and not is_counted:
                continue
            is_hit = both(condition, has_leaf(hole, own))
            changes.append((is_hit, was_there))
            if is_counted:
                own.value.set(count := total([is_hit], 0 if was_there is False else own.value.get()))
            own.present.set(apply(bool, count) if is_counted else either(was_there, is_hit))
        if changes:
            self._resize(lambda: any_of(both(is_hit, negated(was)) for is_hit, was in changes), True)
            holes.note(condition, hole, True)
        return hole

    def _resize(self, happens: Callable[[], Condition], is_filled: bool) -> None:
        self.holes.will_change()
        self.resizings.append((now.guard, happens))

    def discard(self, key: Any) -> None:
        def one(holes: Holes, leaf: Any) -> None:
            if (hole := holes.hole(leaf)) and (was_there := hole.present.get()) is not False:
                self._resize(lambda: was_there, False)
                holes.note(True, hole, False)
                hole.present.set(False)
                if holes.is_certain:  # so that it goes last if it comes back
                    del holes.by_token[leaf if holes.die else token_of(leaf)]

        self._at(key, one)

    def do_clear(self) -> None:
        self._resize(lambda: True, False)
        self.holes.set(Holes())


def _or_none(row: Any) -> list[Entry]:
    return [] if row is NOTHING else row


def key_error(key: Any) -> Any:
    return call(KeyError, [key])


class Dict(Keyed):
    def __init__(self, kind: type = dict, factory: Any = None) -> None:
        super().__init__(kind)
        self.factory = factory

    def look_up(self, key: Any, missing: Callable[[Any], Any]) -> Any:
        def one(holes: Holes, leaf: Any) -> Any:
            hole = holes.hole(leaf)
            present = hole is not None and hole.present.get()
            found = when(present, lambda: hole and hole.value.get())
            return one_of_two(present, found, when(negated(present), missing, expanded_key(leaf)))

        return self._at(key, one)

    def item(self, index: Any) -> Any:
        return self.look_up(index, self._missing)

    def _missing(self, key: Any) -> Any:
        if self.kind is Counter:
            return 0
        if self.factory is None:
            fail(key_error(key))
        self.set_item(key, value := call(self.factory, []))
        return value

    def do_get(self, key: Any, default: Any = None, /) -> Any:
        return self.look_up(key, lambda _: default)

    def set_item(self, index: Any, value: Any) -> None:
        if value is not MISSING:
            spread(self.add(index), lambda hole: hole.value.set(value))
            return
        if self.kind is not Counter:
            self.look_up(index, lambda key: fail(key_error(key)))
        self.discard(index)

    def do_keys(self) -> "DictView":
        return DictView(self, "key")

    def do_values(self) -> "DictView":
        return DictView(self, "value")

    def do_items(self) -> "DictView":
        return DictView(self, "item")

    def do_copy(self) -> "Dict":
        copy = Dict(self.kind, self.factory)
        copy.take_from(self)
        return copy

    def take_from(self, other: "Dict") -> None:
        """Key by key, with the order of a dict that is still empty taken over unread."""
        source, own = other.holes.get(), self.holes.get()
        if type(source) is not Holes or type(own) is not Holes or own.by_token or not own.anchor.is_certain():
            for present, hole in other._row(Holes.in_order):
                when(present, lambda hole=hole: self.set_item(_read(hole, "key"), _read(hole, "value")))
            return
        self._resize(lambda: True, True)
        twins = {}
        for token, hole in source.by_token.items():
            twin = twins[hole] = own.by_token[token] = _Pigeonhole(
                hole.key.get(), own.anchor, Cell(hole.value.get(), own.anchor)
            )
            twin.present.set(hole.present.get())
        own.die, own.is_certain, own.guessed_at = source.die, source.is_certain, source.guessed_at
        if source.guessed_at:
            return
        events = (
            [(True, hole, True) for _, hole in source.unordered()] if source.is_certain else source.events()
        )
        for happens, hole, is_filled in events:
            if (twin := apply(lambda leaf: twins.get(leaf, NOTHING), hole)) is not NOTHING:
                own.log.append((now.guard, happens, twin, is_filled))

    def stream(self) -> Iterator[Entry]:
        return self.do_keys().stream()

    def jumbled(self) -> list[Entry] | None:
        return self.do_keys().jumbled()

    def operate(self, name: str, *others: Any) -> Any:
        if name in ("eq", "ne") and any(
            isinstance(getattr(leaf, "core", leaf), Dict) for leaf in leaves_of(others[0])
        ):
            if type(others[0]) is not Dict or self.kind is others[0].kind is OrderedDict:
                self.refuse("this comparison of")
        elif name in ("eq", "ne"):
            return NotImplemented
        written = now.host.method(self.kind, f"__{name}__")
        if not written and name[0] == "i" and hasattr(self.kind, f"__{name}__"):
            self.refuse("this operator on")
        return call(written, [self, *others]) if written else NotImplemented

    def sort_for(self, name: str) -> Any:
        """Cards that are dicts are compared as CPython would, if nothing in them is random."""
        if name != "eq" or self.kind is not dict or not self.is_certain():
            return None
        is_fixed = all(type(item) is tuple and is_plain(item) for _, item in self.parts("item", False))
        return (dict, EQUAL_DICTS) if is_fixed else None

    def collapsed(self) -> Any:
        if self.factory is not None:
            self.refuse("a copy of")
        return apply(
            lambda items: Copy(self.kind, items), as_one_tuple(mapped(self.parts("item", True), collapsed))
        )

    def text(self, method: str) -> Any:
        return listed(None, self.parts("item", False), None)


EQUAL_DICTS = Builtin(lambda *both: apply(lambda a, b: dict(a.items) == dict(b.items), *map(collapsed, both)))


class DictView(Value):
    def __init__(self, owner: Dict, part: str) -> None:
        self.owner, self.part = owner, part
        self.kind = type({"key": {}.keys, "value": {}.values, "item": {}.items}[part]())

    def length(self) -> Any:
        return self.owner.length()

    def truth(self) -> Condition:
        return self.owner.truth()

    def stream(self) -> Iterator[Entry]:
        def pulls() -> Iterator[Entry]:
            for entry in self.owner._row(Holes.in_order):  # noqa: SLF001
                yield from mapped([entry], lambda hole: _read(hole, self.part))

        return self.owner.watched(pulls())

    def jumbled(self) -> list[Entry] | None:
        return None if self.owner.is_certain() else self.owner.parts(self.part, False)

    def contains(self, item: Any) -> Condition:
        if self.part == "key":
            return self.owner.contains(item)
        row = in_any_order(self)
        return any_of(matches(row if all(is_plain(value) for _, value in row) else self.entries(), item))

    def operate(self, name: str, *others: Any) -> Any:
        if self.part != "key" or name[0] == "r":
            self.refuse("an operator on")
        return set_of(self.owner).operate(
            name, *(set_of(o.owner) if type(o) is DictView and o.part == "key" else o for o in others)
        )

    def collapsed(self) -> Any:
        return apply(lambda items: Copy(self.kind, items), as_one_tuple(mapped(self.entries(), collapsed)))

    def text(self, method: str) -> Any:
        return self.owner.text(method)


class Set(Keyed):
    """Its order is CPython's own, found by making the same insertions. After anything else it is not known."""

    def __init__(self, kind: type = set) -> None:
        super().__init__(kind)
        self.has_history = True  # of single insertions, from empty
        self.is_as_given = False  # its keys are still those of a real set, in that one's order

    def _resize(self, happens: Callable[[], Condition], is_filled: bool) -> None:
        super()._resize(happens, is_filled)
        self.has_history &= is_filled
        self.is_as_given = False

    def do_add(self, item: Any, /) -> None:
        self.add(item)

    def do_discard(self, item: Any, /) -> None:
        self.discard(item)

    def contains(self, item: Any) -> Condition:
        if any(type(leaf) is Set and leaf.kind is set for leaf in leaves_of(item)):
            self.refuse("a set as a member of")
        return super().contains(item)

    def jumbled(self) -> list[Entry] | None:
        return None if self.is_as_given else self.parts("key", False)

    def _insertions(self) -> Any:
        """A diagram of the different keys, in the order in which they first came."""
        holes = self.holes.get()
        events = [(happens, _read(hole, "key")) for happens, hole, _ in holes.events()]
        if not all(is_plain(key) for _, key in events):
            for _, key in events:
                for leaf in leaves_of(key):
                    kind_of(leaf)  # which a hidden face refuses
            self.refuse("a use of the order of objects in")
        return reduce(lambda keys, event: apply(_with_key, keys, if_else(*event, MISSING)), events, ())

    def stream(self) -> Iterator[Entry]:
        def pulls() -> Iterator[Entry]:
            if self.is_as_given:
                yield from self.parts("key", True)
            elif self.has_history:
                yield from entries(apply(lambda keys: tuple(set(keys)), self._insertions()))
            elif is_possible(apply(operator.gt, self.length(), 1)):
                self.refuse("a use of the order, after an operation on it, of")
            else:
                yield from self.parts("key", False)

        return self.watched(pulls())

    def operate(self, name: str, *others: Any) -> Any:
        are_sets = {
            issubclass(kind_of(leaf), set | frozenset) for other in others for leaf in leaves_of(other)
        }
        if name not in SET_OPERATORS or are_sets == {False}:
            return NotImplemented
        if len(are_sets) > 1 or (name[0] == "i" and self.kind is frozenset):
            return NotImplemented if len(are_sets) == 1 else self.refuse("this operator on")
        return SET_OPERATORS[name](self, others[0])

    def _where(self, other: Any, is_in: bool) -> list[Entry]:
        """Its members that are in the other, or else those that are not."""
        row = [
            (present, truth_when(present, contains, other, key), key)
            for present, key in self.parts("key", False)
        ]
        return [(found if is_in else both(present, negated(found)), key) for present, found, key in row]

    def _like(self, *rows: list[Entry]) -> "Set":
        made = Set(self.kind)
        made.has_history = False
        for row in rows:
            for present, key in row:
                made.add(key, present)
        return made

    def _become(self, other: "Set") -> "Set":
        self.do_clear()
        self.holes.set(other.holes.get())
        return self

    def do_copy(self) -> "Set":
        return self._like(self.parts("key", False))

    def do_union(self, *others: Any) -> "Set":
        return self._like(self.parts("key", False), *(set_of(other).parts("key", False) for other in others))

    def do_intersection(self, other: Any, /) -> "Set":
        other = set_of(other)
        if not are_unambiguous(self.parts("key", False) + other.parts("key", False)):
            self.refuse("equal members that differ in")  # and which is kept depends on the sets' sizes
        return self._like(self._where(other, True))

    def do_difference(self, other: Any, /) -> "Set":
        return self._like(self._where(set_of(other), False))

    def do_symmetric_difference(self, other: Any, /) -> "Set":
        other = set_of(other)
        return self._like(self._where(other, False), other._where(self, False))

    def do_issubset(self, other: Any, /) -> Condition:
        return negated(any_of(present for present, _ in self._where(set_of(other), False)))

    def do_issuperset(self, other: Any, /) -> Condition:
        return set_of(self._unless_lazy(other)).do_issubset(self)

    def do_isdisjoint(self, other: Any, /) -> Condition:
        return negated(any_of(present for present, _ in set_of(self._unless_lazy(other))._where(self, True)))

    def _unless_lazy(self, other: Any) -> Any:
        """Python would stop reading it part of the way through."""
        is_lazy = any(issubclass(kind_of(leaf), Iterator) for leaf in leaves_of(other))
        return self.refuse("an iterator given to") if is_lazy else other

    def do_update(self, *others: Any) -> None:
        for other in others:
            self.has_history = False
            for present, key in set_of(other).parts("key", False):
                self.add(key, present)

    def do_difference_update(self, other: Any, /) -> None:
        self._become(self.do_difference(other))

    def do_intersection_update(self, other: Any, /) -> None:
        self._become(self.do_intersection(other))

    def do_remove(self, item: Any, /) -> None:
        when(negated(self.contains(item)), lambda: fail(key_error(item)))
        self.discard(item)

    def do_pop(self) -> Any:
        if is_possible(apply(operator.gt, self.length(), 1)):
            self.refuse("a use of the order, by pop, of")
        fail_if(negated(self.truth()), KeyError("pop from an empty set"))
        member = whichever(self.parts("key", False))
        self.do_clear()
        return member

    def is_equal_to(self, other: Any) -> Condition:
        return both(self.do_issubset(other), self.do_issuperset(other))

    def collapsed(self) -> Any:
        return apply(
            lambda keys: Copy(self.kind, keys), as_one_tuple(mapped(self.parts("key", False), collapsed))
        )

    def text(self, method: str) -> Any:
        return listed(None, self.parts("key", False), None)


SET_OPERATORS: dict[str, Callable[[Any, Any], Any]] = {
    "or": Set.do_union,
    "and": Set.do_intersection,
    "sub": Set.do_difference,
    "xor": Set.do_symmetric_difference,
    "ror": lambda own, other: set_of(other, frozenset).do_union(own),
    "rand": lambda own, other: set_of(other, frozenset).do_intersection(own),
    "rsub": lambda own, other: set_of(other, frozenset).do_difference(own),
    "rxor": lambda own, other: set_of(other, frozenset).do_symmetric_difference(own),
    "ior": lambda own, other: own.do_update(other) or own,
    "iand": lambda own, other: own.do_intersection_update(other) or own,
    "isub": lambda own, other: own.do_difference_update(other) or own,
    "ixor": lambda own, other: own._become(own.do_symmetric_difference(other)),  # noqa: SLF001
    "eq": Set.is_equal_to,
    "ne": lambda own, other: negated(own.is_equal_to(other)),
    "le": Set.do_issubset,
    "ge": Set.do_issuperset,
    "lt": lambda own, other: both(own.do_issubset(other), negated(own.do_issuperset(other))),
    "gt": lambda own, other: both(own.do_issuperset(other), negated(own.do_issubset(other))),
}


def _with_key(keys: tuple[Any, ...], key: Any) -> tuple[Any, ...]:
    return keys if key is MISSING or key in keys else (*keys, key)


def are_unambiguous(row: list[Entry]) -> bool:
    """Are equal items the same? Then it does not matter which of them comes first."""
    leaves = {key_of(leaf): leaf for _, value in mapped(row, collapsed) for leaf in leaves_of(value)}
    return len({leaf if type(leaf) is HiddenFace else token_of(leaf) for leaf in leaves.values()}) == len(
        leaves
    )


def filled(table: Keyed, items: Any, is_counted: bool = False) -> Any:
    """A new set or Counter, with these items. Their order is not worked out unless it is read."""
    site = now.activation.statement
    row = None if site in now.plan.in_order else jumbled(items)
    if row is not None and are_unambiguous(row):
        holes = table.holes.get()
        holes.guessed_at, holes.is_certain = site, False
    else:
        row = None
    for present, value in stream(items) if row is None else row:
        table.add(value, present, is_counted)
    return table


def set_of(items: Any, kind: type = set) -> Set:
    made, sources = Set(kind), [getattr(leaf, "core", leaf) for leaf in leaves_of(items)]
    if any(isinstance(source, Keyed | frozenset) for source in sources):  # which CPython copies another way
        made.has_history = False
        for present, value in in_any_order(items):
            made.add(value, present)
        return made
    return filled(made, items)


def expanded_key(key: Any) -> Any:
    """A key as a value again."""
    if is_plain(key):
        return key
    if type(key) is Diagram:
        return spread(key, expanded_key)
    if type(key) is Copy:
        made = set_of(tuple(map(expanded_key, key.items)), frozenset)
        made.has_history = False
        return made
    return tuple.__new__(type(key), map(expanded_key, key)) if isinstance(key, tuple) else key
