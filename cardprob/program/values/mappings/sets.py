"""Sets and frozensets."""

import operator
from collections.abc import Callable, Iterator
from functools import reduce
from typing import Any

from cardprob.maths.diagrams.diagram import Condition, apply, both, if_else, leaves_of, negated
from cardprob.program.cells import MISSING
from cardprob.program.flow import any_of, fail, fail_if, is_possible, when
from cardprob.program.state import refuse
from cardprob.program.values.base import Copy, Entry, is_plain, kind_of
from cardprob.program.values.lists.rows import as_one_tuple, whichever
from cardprob.program.values.operations import collapsed, contains, entries, in_any_order, mapped, truth_when
from cardprob.program.values.text import listed

from .keyed import Keyed, are_unambiguous, filled, key_error, read_hole


class Set(Keyed):
    """Its order is CPython's own, found by making the same insertions. After other changes it is unknown."""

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
        key_cells = self.key_cells.get()
        events = [(happens, read_hole(key_cell, "key")) for happens, key_cell, _ in key_cells.events()]
        if not all(is_plain(key) for _, key in events):
            for _, key in events:
                for leaf in leaves_of(key):
                    kind_of(leaf)  # which a hidden face refuses
            self.refuse("a use of the order of objects in")
        return reduce(
            lambda keys, event: apply(_with_key, keys, if_else(event[0], event[1], MISSING)), events, ()
        )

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

    def members_where(self, other: Any, is_in: bool) -> list[Entry]:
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

    def become(self, other: "Set") -> "Set":
        self.do_clear()
        self.key_cells.set(other.key_cells.get())
        return self

    def do_copy(self) -> "Set":
        return self._like(self.parts("key", False))

    def do_union(self, *others: Any) -> "Set":
        return self._like(self.parts("key", False), *(set_of(other).parts("key", False) for other in others))

    def do_intersection(self, other: Any, /) -> "Set":
        other = set_of(other)
        if not are_unambiguous(self.parts("key", False) + other.parts("key", False)):
            self.refuse("equal members that differ in")  # and which is kept depends on the sets' sizes
        return self._like(self.members_where(other, True))

    def do_difference(self, other: Any, /) -> "Set":
        return self._like(self.members_where(set_of(other), False))

    def do_symmetric_difference(self, other: Any, /) -> "Set":
        other = set_of(other)
        return self._like(self.members_where(other, False), other.members_where(self, False))

    def do_issubset(self, other: Any, /) -> Condition:
        return negated(any_of(present for present, _ in self.members_where(set_of(other), False)))

    def do_issuperset(self, other: Any, /) -> Condition:
        return set_of(self._unless_lazy(other)).do_issubset(self)

    def do_isdisjoint(self, other: Any, /) -> Condition:
        return negated(
            any_of(present for present, _ in set_of(self._unless_lazy(other)).members_where(self, True))
        )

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
        self.become(self.do_difference(other))

    def do_intersection_update(self, other: Any, /) -> None:
        self.become(self.do_intersection(other))

    def do_remove(self, item: Any, /) -> None:
        when(negated(self.contains(item)), lambda: fail(key_error(item)))
        self.discard(item)

    def do_pop(self) -> Any:
        if is_possible(apply(operator.gt, self.length(), 1)):
            refuse("a pop from a set of several members (use min, or a list)")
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
    "ixor": lambda own, other: own.become(own.do_symmetric_difference(other)),
    "eq": Set.is_equal_to,
    "ne": lambda own, other: negated(own.is_equal_to(other)),
    "le": Set.do_issubset,
    "ge": Set.do_issuperset,
    "lt": lambda own, other: both(own.do_issubset(other), negated(own.do_issuperset(other))),
    "gt": lambda own, other: both(own.do_issuperset(other), negated(own.do_issubset(other))),
}


def _with_key(keys: tuple[Any, ...], key: Any) -> tuple[Any, ...]:
    return keys if key is MISSING or key in keys else (*keys, key)


def set_of(items: Any, kind: type = set) -> Set:
    made, sources = Set(kind), [getattr(leaf, "core", leaf) for leaf in leaves_of(items)]
    if any(isinstance(source, Keyed | frozenset) for source in sources):  # which CPython copies another way
        made.has_history = False
        for present, value in in_any_order(items):
            made.add(value, present)
        return made
    return filled(made, items)
