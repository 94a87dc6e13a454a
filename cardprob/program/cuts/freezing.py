"""Freezing all that the plays at a cut can still reach: a template that they share, and a row for each.

The template is a table of parts. A part is a tuple whose first item names its kind, and `thawing` has a
method of that name. Parts hold other parts, and columns of the data, by number.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable
from typing import Any

from cardprob.maths.diagrams.diagram import Diagram, apply, leaves_of
from cardprob.program.cells import MISSING, Cell, LastingCell
from cardprob.program.flow import is_possible, spread
from cardprob.program.library.cards.piles import FaceDownPile
from cardprob.program.library.python.iteration import Queued
from cardprob.program.state import Restart, now
from cardprob.program.syntax.comprehensions import Comprehension
from cardprob.program.syntax.functions import Closure
from cardprob.program.syntax.scopes import Scope
from cardprob.program.values.arrays import Masked, NumpyArray
from cardprob.program.values.base import Bound, Builtin, Entry, is_plain
from cardprob.program.values.continuous import Continuous, Point
from cardprob.program.values.counters import Tallied, are_amounts, remainder_of
from cardprob.program.values.dice import urn_of
from cardprob.program.values.iterators import Cursor, Suspended, Watched
from cardprob.program.values.lists.forgetting import FORGOTTEN, ForgetfulCell
from cardprob.program.values.lists.lists import List
from cardprob.program.values.lists.rows import Row, Slice, packed, size_of, solid
from cardprob.program.values.mappings.dicts import Dict, DictView
from cardprob.program.values.mappings.sets import Set
from cardprob.program.values.objects import Instance
from cardprob.program.values.operations import total

from .catalogue import Catalogue, HasParts
from .frames import uncuttable
from .liveness import captured_by
from .snapshot import Snapshot

FrozenPart = tuple[Any, ...]


class Differs(Exception):
    """The current plays have no one template. They must be cut apart, by the leaves of this diagram."""

    def __init__(self, value: Diagram) -> None:
        self.value = value


class ValueFreezer(ABC):
    def __init__(self, catalogue: Catalogue, has_counted: bool) -> None:
        """`has_counted` if an earlier leg has had a gain."""
        self.snapshot, self.has_counted = Snapshot(catalogue), has_counted
        self.parts: list[FrozenPart] = []
        self.variable = ""  # that is being frozen
        self._numbers: dict[int, tuple[int, Any]] = {}  # by id, with the object so that it stays alive
        self._waiting: list[tuple[int, str, Callable[[], FrozenPart]]] = []

    def part(self, made: FrozenPart) -> int:
        self.parts.append(made)
        return len(self.parts) - 1

    def later(self, make: Callable[[], FrozenPart]) -> int:
        """A part that can be made only when it is known what else the cut keeps."""
        self._waiting.append((len(self.parts), self.variable, make))
        return self.part(())

    def finish(self) -> None:
        for number, variable, make in self._waiting:
            self.variable = variable
            self.parts[number] = make()

    def column(self, value: Any) -> int:
        return self.snapshot.column(value, self.variable)

    def once(self, held: Any, make: Callable[[], FrozenPart]) -> int:
        if id(held) not in self._numbers:
            now.store.spend(2e-5)
            self._numbers[id(held)] = (number := self.part(())), held
            self.parts[number] = make()
        return self._numbers[id(held)][0]

    def number_if_kept(self, cell: Cell) -> int | None:
        return self._numbers.get(id(cell), (None,))[0]

    def only(self, value: Any) -> Any:
        """Its one leaf in the current plays."""
        if type(value := self.snapshot.possible(value)) is Diagram:
            raise Differs(value)
        return value

    # Values

    def value(self, value: Any) -> int:
        if not (is_plain(value) or (type(value) is Diagram and value in now.face_down) or urn_of([value])):
            value = self.snapshot.possible(value)
        if isinstance(value, Row):
            return self.part(self.row(value))
        if any(isinstance(leaf, Tallied) for leaf in leaves_of(value)):
            return self._counter(value)
        try:
            items = self.snapshot.items([(True, value)])
        except HasParts:
            leaf = self.only(apply(self._unless_flat, value))
            return self.once(leaf, lambda: self._object(leaf))
        return self.linked(self.later(lambda: self._leaf(items[0], items[0].value)), solid([items[0].value]))

    def _leaf(self, item: Any, face_up: Any) -> FrozenPart:
        snapshot = self.snapshot
        return "leaf", self.column(snapshot.hidden(item, snapshot.cards.is_face_down(item), face_up))

    def _unless_flat(self, leaf: Any) -> Any:
        try:
            self.snapshot.flat(leaf)
        except HasParts:
            return leaf
        return None

    def sequence(self, row: list[Entry], site: Any = None) -> int:
        try:
            items = self.snapshot.items(row)
        except HasParts:
            size = self.only(size_of(row))
            return self.part(("parts", tuple(self.value(value) for _, value in packed(row)[:size])))
        return self.later(lambda: ("leaves", self.column(self.snapshot.in_order(items, site=site))))

    def _counter(self, value: Any) -> int:
        first = next(leaf for leaf in leaves_of(value) if isinstance(leaf, Tallied))
        if first.factor != 1 or not all(map(first.is_like, leaves_of(value))):
            first.refuse("")
        offset = None if first.offset is None else spread(value, lambda leaf: leaf.offset)
        return self._tallied(first.name, offset, spread(value, lambda leaf: leaf.remainder))

    def _tallied(self, name: Any, amount: Any, remainder: Any) -> int:
        offset = None if amount is None else self.column(self.snapshot.counted(amount))
        return self.part(("counter", name, offset, self.column(remainder)))

    def number(self, value: Any, name: Any) -> int:
        """A value that may be a counter, if it is only added to under this name."""
        plan = now.plan
        is_number = is_plain(value) and are_amounts(value) and bool not in map(type, leaves_of(value))
        if (
            not (is_number and plan.has_counters)
            or name in plan.not_counters
            or (name == plan.counter and self.has_counted)
        ):
            return self.value(value)
        return self._tallied(name, value if name == plan.counter else None, remainder_of(name, value))

    def cell(self, cell: Cell, name: Any = None) -> int:
        if type(cell) is LastingCell:
            return self.part(("same", cell))
        return self.once(cell, lambda: ("cell", cell.is_fixed, self.held(cell.get(), name)))

    def held(self, value: Any, name: Any) -> int:
        return (
            self.number(value, name) if name is not None and name in now.plan.added_to else self.value(value)
        )

    def _object(self, leaf: Any) -> FrozenPart:
        """What has an identity, or holds something that has."""
        match leaf:
            case tuple():
                return "tuple", type(leaf), self.sequence(solid(leaf))
            case Row():
                return self.row(leaf)
            case Instance() if issubclass(leaf.kind, tuple):
                return "tuple", leaf.kind, self.sequence(leaf.core.entries())
            case Instance():
                return self._instance(leaf)
            case List() if not (leaf.is_being_sorted or leaf.form.is_fixed):
                return (
                    "list",
                    type(leaf),
                    leaf.site,
                    getattr(leaf, "most", None),
                    self.contents(leaf.form, leaf.site),
                )
            case FaceDownPile() if is_possible(apply(bool, leaf.gone.size())):
                now.plan.passes_over = False
                raise Restart
            case FaceDownPile():
                return (
                    "pile",
                    self.catalogued(leaf.labels.deck),
                    self.cell(leaf.labels.new),
                    self.value(leaf.top),
                    self.contents(leaf.middle, None),
                    self.value(leaf.bottom),
                    self.cell(leaf.under),
                    *([self.value(leaf.tokens), self.cell(leaf.packets)] if leaf.tokens else []),
                )
            case Dict():
                return (
                    "dict",
                    leaf.kind,
                    leaf.site,
                    self.value(leaf.factory),
                    self.contents(leaf.key_cells, leaf.site),
                )
            case Set():
                return "set", leaf.kind, leaf.site, leaf.has_history, self.contents(leaf.key_cells, leaf.site)
            case DictView():
                return "view", self.value(leaf.owner), leaf.part
            case NumpyArray() if leaf.cells.ndim < 2 or leaf.cells.flags.c_contiguous:
                return "array", leaf.dtype.str, leaf.cells.shape, self._cells_of(leaf)
            case Masked():
                return "masked", leaf.dtype.str, self.sequence(leaf.entries())
            case Continuous():
                return (
                    "continuous",
                    self.once(leaf.point, lambda: self._point(leaf.point)),
                    self.value(leaf.offset),
                    self.value(leaf.scale),
                )
            case Slice():
                return "slice", *map(self.value, (leaf.start, leaf.stop, leaf.step))
        return self._code_or_iterator(leaf)

    def _code_or_iterator(self, leaf: Any) -> FrozenPart:
        match leaf:
            case Closure():
                defaults = tuple((name, self.value(value)) for name, value in leaf.defaults.items())
                return (
                    "closure",
                    leaf.definition,
                    self.catalogued(leaf.module),
                    self.captured(leaf.definition, leaf.outer),
                    defaults,
                )
            case Bound():
                return "bound", self.value(leaf.function), self.value(leaf.owner)
            case Builtin() if leaf.origin:
                return "method", self.value(leaf.origin[0]), leaf.origin[1]
            case Cursor() if type(leaf) is Cursor:
                return "cursor", self.value(leaf.sequence), self.cell(leaf.index), leaf.step
            case Queued():
                return "queue", self.sequence([(is_left.get(), value) for is_left, value in leaf.row])
            case Watched() if leaf.is_in_step():
                return "watched", self.value(leaf.source), self.value(total(leaf.passed))
            case Comprehension():
                return "alias", self.value(leaf.generator())
            case Suspended() if leaf.is_in_step():
                return self.generator(leaf)
        uncuttable(f"{self.variable}, which holds a {leaf.kind.__name__}")

    def _cells_of(self, array: NumpyArray) -> tuple[int, ...]:
        """As a list does, an array that is a deck forgets the cards that have been read."""
        site, cells = (NumpyArray, array.dtype.str, array.cells.shape), list(array.cells.flat)
        is_a_deck = any(type(cell) is ForgetfulCell or urn_of([Cell.get(cell)]) for cell in cells)
        if not is_a_deck or site in now.plan.remembered or array.dtype == object:
            return tuple(map(self.cell, cells))
        return tuple(
            self.cell(cell) if type(cell) is LastingCell or cell.is_fixed else self._forgetful(cell, site)
            for cell in cells
        )

    def _forgetful(self, cell: Cell, site: Any) -> int:
        def part() -> FrozenPart:
            (item,) = self.snapshot.items([(True, Cell.get(cell))])
            return "forgetful", site, self.later(lambda: self._leaf(item, FORGOTTEN))

        return self.once(cell, part)

    def _instance(self, instance: Instance) -> FrozenPart:
        core = self.value(instance.core) if hasattr(instance, "core") else None
        variable, fields = self.variable, []
        for name, cell in list(instance.fields.items()):
            if cell.writes or cell.value is not MISSING:
                self.variable = f"the {name} of a {instance.kind.__name__}"
                fields.append((name, self.cell(cell, name)))
        self.variable = variable
        return "instance", instance.kind, core, tuple(fields)

    def _point(self, point: Point) -> FrozenPart:
        return "point", point.is_spent, self.value(apply(tuple, point.stretch))

    def catalogued(self, constant: Any) -> int:
        return self.snapshot.catalogue.number(constant)

    def captured(self, outline: Any, outer: Scope | None) -> tuple[tuple[str, int], ...]:
        names = sorted(captured_by(outline.node) - outline.globals) if outer else []
        return tuple((name, self.cell(cell, name)) for name in names if outer and (cell := outer.cell(name)))

    @abstractmethod
    def contents(self, cell: Cell, site: Any) -> int:
        """The cell that holds a list's form, or a dict's or a set's cells."""

    @abstractmethod
    def linked(self, part: int, row: list[Entry]) -> int:
        """A part, with the hands that are sure to hold its cards, whose names are about to be forgotten."""

    @abstractmethod
    def row(self, row: Row) -> FrozenPart: ...

    @abstractmethod
    def generator(self, generator: Suspended) -> FrozenPart: ...
