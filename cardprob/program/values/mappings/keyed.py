"""What dicts and sets have in common: cells for each possible key, and a log that gives the keys' order."""

import operator
from collections.abc import Callable, Iterator
from typing import Any

from cardprob.maths.diagrams.diagram import (
    NOTHING,
    Condition,
    Diagram,
    apply,
    both,
    either,
    key_of,
    leaves_of,
    negated,
)
from cardprob.program.cells import MISSING, Cell, has_leaf
from cardprob.program.flow import any_of, holds, is_possible, spread, when
from cardprob.program.state import Guard, needs_order, now
from cardprob.program.values.base import Copy, Entry, Value, is_plain
from cardprob.program.values.dice import HiddenFace, faces_shown, settled_face, show_faces
from cardprob.program.values.lists.rows import Row, pair, size_of
from cardprob.program.values.operations import call, collapsed, entries, jumbled, mapped, stream, total

from .keys import token_of


class KeyCell:
    __slots__ = ("key", "present", "value")

    def __init__(self, key: Any, anchor: Cell, value: Cell) -> None:
        self.key, self.present, self.value = Cell(key, anchor), Cell(False, anchor), value


class KeyCells:
    """What a dict or a set holds. `clear` replaces it whole."""

    def __init__(self) -> None:
        self.anchor = Cell(None)
        self.by_token: dict[Any, KeyCell] = {}
        self.log: list[
            tuple[Guard, Condition, Any, bool]
        ] = []  # each key_cell that is filled, or else emptied
        self.is_certain = True  # the keys and their order are the same in every play, and are those above
        self.guessed_at: Any = None  # the place in the code that filled it in no particular order
        self.die: Any = MISSING  # whose hidden faces are the keys, or None if they are ordinary

    def key_cell(self, key: Any, make: bool = False) -> KeyCell | None:
        die = key.die if type(key) is HiddenFace else None
        if self.die is not MISSING and self.die is not die:
            show_faces()
        token = key if die else token_of(key)
        if make and token not in self.by_token:
            self.die = die
            self.by_token[token] = KeyCell(key, self.anchor, Cell(NOTHING, self.anchor))
        return self.by_token.get(token)

    def preset(self, key: Any, value: Cell, is_there: Condition = True) -> None:
        """For a key that it has from the start."""
        key_cell: Any = self.key_cell(key, make=True)
        key_cell.present.value, key_cell.value = is_there, value
        self.note(is_there, key_cell, True)

    def note(self, condition: Condition, key_cell: Any, is_filled: bool) -> None:
        self.is_certain &= condition is True and type(key_cell) is not Diagram and self.anchor.is_certain()
        self.log.append((now.guard, condition, key_cell, is_filled))

    def events(self) -> list[tuple[Condition, Any, bool]]:
        if self.guessed_at:
            needs_order(self.guessed_at)
        known = self.anchor.birth | now.guard
        events = [
            (both(holds(guard, known), also), key_cell, is_filled)
            for guard, also, key_cell, is_filled in self.log
        ]
        return [event for event in events if event[0] is not False]

    def unordered(self) -> list[Entry]:
        now.store.spend(5e-7 * len(self.by_token))
        return [
            (here, key_cell)
            for key_cell in self.by_token.values()
            if (here := key_cell.present.get()) is not False
        ]

    def in_order(self) -> list[Entry]:
        """Each key_cell is at the place where it was filled while it was empty."""
        if self.is_certain:
            return self.unordered()
        row: list[Entry] = []
        for happens, key_cell, is_filled in self.events():
            is_same = [apply(operator.is_, key_cell, other) for _, other in row]
            if not is_filled:
                row = [
                    (both(p, negated(both(happens, same))), h)
                    for (p, h), same in zip(row, is_same, strict=True)
                ]
            elif (
                is_new := both(happens, negated(any_of(map(both, is_same, (p for p, _ in row)))))
            ) is not False:
                row.append((is_new, key_cell))
        return row


def read_hole(key_cell: Any, part: str) -> Any:
    if part == "key":
        return spread(key_cell, lambda own: expanded_key(own.key.get()))
    return (
        spread(key_cell, lambda own: own.value.get())
        if part == "value"
        else pair(read_hole(key_cell, "key"), read_hole(key_cell, "value"))
    )


class Keyed(Value):
    """What dicts and sets have in common."""

    def __init__(self, kind: type) -> None:
        self.kind, self.key_cells, self.site = kind, Cell(KeyCells()), now.activation.statement
        self.resizings: list[tuple[Guard, Callable[[], Condition]]] = []  # for a loop over it to notice

    def _at(self, key: Any, action: Callable[[KeyCells, Any], Any]) -> Any:
        key = collapsed(key)
        return spread(
            self.key_cells.get(), lambda key_cells: spread(key, lambda leaf: action(key_cells, leaf))
        )

    def contains(self, item: Any) -> Condition:
        return self._at(
            item,
            lambda key_cells, key: (
                (key_cell := key_cells.key_cell(key)) is not None and key_cell.present.get()
            ),
        )

    def row_of_keys(self, read: Callable[[KeyCells], list[Entry]]) -> list[Entry]:
        key_cells = self.key_cells.get()
        return [
            (both(has_leaf(key_cells, own), present), key_cell)
            for own in leaves_of(key_cells)
            for present, key_cell in _or_none(when(has_leaf(key_cells, own), read, own))
        ]

    def length(self) -> Any:
        return size_of(self.row_of_keys(KeyCells.unordered))

    def truth(self) -> Condition:
        return any_of(present for present, _ in self.row_of_keys(KeyCells.unordered))

    def is_certain(self) -> bool:
        return type(key_cells := self.key_cells.get()) is KeyCells and key_cells.is_certain

    def parts(self, part: str, in_order: bool) -> list[Entry]:
        return mapped(
            self.row_of_keys(KeyCells.in_order if in_order else KeyCells.unordered),
            lambda key_cell: read_hole(key_cell, part),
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
        """Make sure of a key where the condition holds, and give its key_cell."""
        key = when(condition, collapsed, settled_face(key))
        if key is NOTHING:
            return NOTHING
        return spread(
            self.key_cells.get(), lambda key_cells: self._add(key_cells, key, condition, is_counted)
        )

    def _add(self, key_cells: KeyCells, key: Any, condition: Condition, is_counted: bool) -> Any:
        def made(leaf: Any) -> KeyCell:
            own: Any = key_cells.key_cell(leaf, make=True)
            if type(first := own.key.get()) is Diagram or key_of(first) != key_of(leaf):
                when(both(condition, negated(own.present.get())), own.key.set, leaf)
            return own

        key_cell = spread(key, made) if is_plain(key) else when(condition, spread, key, made)
        changes = []
        for own in leaves_of(key_cell) if key_cell is not NOTHING else ():
            if (was_there := own.present.get()) is True and not is_counted:
                continue
            is_hit = both(condition, has_leaf(key_cell, own))
            changes.append((is_hit, was_there))
            if is_counted:
                own.value.set(count := total([is_hit], 0 if was_there is False else own.value.get()))
            own.present.set(apply(bool, count) if is_counted else either(was_there, is_hit))
        if changes:
            self._resize(lambda: any_of(both(is_hit, negated(was)) for is_hit, was in changes), True)
            key_cells.note(condition, key_cell, True)
        return key_cell

    def _resize(self, happens: Callable[[], Condition], is_filled: bool) -> None:
        self.key_cells.will_change()
        self.resizings.append((now.guard, happens))

    def discard(self, key: Any) -> None:
        def one(key_cells: KeyCells, leaf: Any) -> None:
            if (key_cell := key_cells.key_cell(leaf)) and (was_there := key_cell.present.get()) is not False:
                self._resize(lambda: was_there, False)
                key_cells.note(True, key_cell, False)
                key_cell.present.set(False)
                if key_cells.is_certain:  # so that it goes last if it comes back
                    del key_cells.by_token[leaf if key_cells.die else token_of(leaf)]

        self._at(key, one)

    def do_clear(self) -> None:
        self._resize(lambda: True, False)
        self.key_cells.set(KeyCells())


def _or_none(row: Any) -> list[Entry]:
    return [] if row is NOTHING else row


def key_error(key: Any) -> Any:
    return call(KeyError, [key])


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
    if row is None and not is_counted and site not in now.plan.in_order and HiddenFace in now.memo:
        items = Row(entries(items))
        row = faces_shown(items.entries())
    if row is not None and are_unambiguous(row):
        key_cells = table.key_cells.get()
        key_cells.guessed_at, key_cells.is_certain = site, False
    else:
        row = None
    for present, value in stream(items) if row is None else row:
        table.add(value, present, is_counted)
    return table


def expanded_key(key: Any) -> Any:
    """A key as a value again."""
    if is_plain(key):
        return key
    if type(key) is Diagram:
        return spread(key, expanded_key)
    if type(key) is Copy:
        return call(frozenset, [tuple(map(expanded_key, key.items))]).do_copy()  # with no known order
    return tuple.__new__(type(key), map(expanded_key, key)) if isinstance(key, tuple) else key
