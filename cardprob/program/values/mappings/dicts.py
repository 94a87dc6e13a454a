"""Dicts and Counters, and their views."""

from collections import Counter, OrderedDict
from collections.abc import Callable, Iterator
from typing import Any

from cardprob.maths.diagrams.diagram import NOTHING, Condition, Diagram, apply, leaves_of, negated
from cardprob.program.cells import MISSING, Cell, LastingCell, one_of_two
from cardprob.program.flow import any_of, fail, spread, when
from cardprob.program.state import now, refuse
from cardprob.program.values.base import Builtin, Copy, Entry, Value, is_plain
from cardprob.program.values.lists.rows import as_one_tuple
from cardprob.program.values.operations import call, collapsed, in_any_order, mapped, matches
from cardprob.program.values.text import listed

from .keyed import KeyCell, KeyCells, Keyed, expanded_key, key_error, read_hole
from .sets import set_of


class Dict(Keyed):
    HAS_GROWN, IS_LISTED = "has grown", "is listed"

    def __init__(self, kind: type = dict, factory: Any = None) -> None:
        super().__init__(kind)
        self.factory, self._uses = factory, set[str]()

    def look_up(self, key: Any, missing: Callable[[Any], Any]) -> Any:
        def one(key_cells: KeyCells, leaf: Any) -> Any:
            key_cell = key_cells.key_cell(leaf)
            present = key_cell is not None and key_cell.present.get()
            found = when(present, lambda: key_cell and key_cell.value.get())
            return one_of_two(present, found, when(negated(present), missing, expanded_key(leaf)))

        return self._at(key, one)

    def item(self, index: Any) -> Any:
        return self.look_up(index, self._missing)

    def _missing(self, key: Any) -> Any:
        if self.kind is Counter:
            return 0
        if self.factory is None:
            fail(key_error(key))
        value = call(self.factory, [])
        if (
            type(self.key_cells) is LastingCell
            and type(value) is not Diagram
            and is_plain(value)
            and not self.key_cells.is_written
        ):
            self.note_use(self.HAS_GROWN)
            now.has_effects = True
        else:
            self.set_item(key, value)
        return value

    def note_use(self, use: str) -> None:
        """A defaultdict that outlives the play may grow as it is read, if its keys are never asked for."""
        if type(self.key_cells) is LastingCell and self.factory is not None:
            self._uses.add(use)
            if len(self._uses) > 1:
                refuse(f"a change to {self.key_cells.name}, which outlives it")

    def contains(self, item: Any) -> Condition:
        self.note_use(self.IS_LISTED)
        return super().contains(item)

    def row_of_keys(self, read: Callable[[KeyCells], list[Entry]]) -> list[Entry]:
        self.note_use(self.IS_LISTED)
        return super().row_of_keys(read)

    def do_get(self, key: Any, default: Any = None, /) -> Any:
        self.note_use(self.IS_LISTED)
        return self.look_up(key, lambda _: default)

    def set_item(self, index: Any, value: Any) -> None:
        if value is not MISSING:
            spread(self.add(index), lambda key_cell: key_cell.value.set(value))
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
        other.note_use(self.IS_LISTED)
        source, own = other.key_cells.get(), self.key_cells.get()
        if (
            type(source) is not KeyCells
            or type(own) is not KeyCells
            or own.by_token
            or not own.anchor.is_certain()
        ):
            for present, key_cell in other.row_of_keys(KeyCells.in_order):
                when(
                    present,
                    lambda key_cell=key_cell: self.set_item(
                        read_hole(key_cell, "key"), read_hole(key_cell, "value")
                    ),
                )
            return
        self._resize(lambda: True, True)
        twins = {}
        for token, key_cell in source.by_token.items():
            twin = twins[key_cell] = own.by_token[token] = KeyCell(
                key_cell.key.get(), own.anchor, Cell(key_cell.value.get(), own.anchor)
            )
            twin.present.set(key_cell.present.get())
        own.die, own.is_certain, own.guessed_at = source.die, source.is_certain, source.guessed_at
        if source.guessed_at:
            return
        events = (
            [(True, key_cell, True) for _, key_cell in source.unordered()]
            if source.is_certain
            else source.events()
        )
        for happens, key_cell, is_filled in events:
            if (twin := apply(lambda leaf: twins.get(leaf, NOTHING), key_cell)) is not NOTHING:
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
            for entry in self.owner.row_of_keys(KeyCells.in_order):
                yield from mapped([entry], lambda key_cell: read_hole(key_cell, self.part))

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
