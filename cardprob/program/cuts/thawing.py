"""Bringing many states of one template back at once. The state is the top variable of every diagram."""

import operator
from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

import numpy as np

from cardprob.maths.arrays import Array
from cardprob.maths.diagrams.diagram import NOTHING, Diagram, apply, both, if_else, leaves_of
from cardprob.maths.diagrams.distinct import numbered
from cardprob.maths.diagrams.shapes import TOP, Urn, Variable, extended, merged
from cardprob.program.cells import INHERITED, MISSING, Cell, LastingCell, has_leaf
from cardprob.program.flow import spread, when
from cardprob.program.library.cards.pile_labels import PileLabels
from cardprob.program.library.cards.piles import FaceDownPile
from cardprob.program.library.chance import seeds_used
from cardprob.program.library.python.classes import record
from cardprob.program.library.python.iteration import Queued
from cardprob.program.state import now
from cardprob.program.syntax.functions import Closure, activation_of
from cardprob.program.syntax.scopes import Outline, Scope
from cardprob.program.values.arrays import Masked, NumpyArray, boxed
from cardprob.program.values.base import Bound, Builtin, Entry
from cardprob.program.values.continuous import Continuous, Extent, Point
from cardprob.program.values.counters import Tallied
from cardprob.program.values.dice import card_from
from cardprob.program.values.iterators import Cursor, Suspended, Watched
from cardprob.program.values.lists.forgetting import FORGOTTEN, ForgetfulCell, Heap, ListEnd
from cardprob.program.values.lists.forms import CardCounts, ListForm, Slots, is_countable, presence
from cardprob.program.values.lists.hands import Hand
from cardprob.program.values.lists.layouts import any_order, counts_by_name, with_placeholders
from cardprob.program.values.lists.lazy_rows import LazyRow
from cardprob.program.values.lists.placeholders import labels_in, unblurred
from cardprob.program.values.lists.rows import Row, Slice, solid, tuple_of, unpacked
from cardprob.program.values.lists.shuffled import UNKNOWN, Mixture, Shuffled
from cardprob.program.values.mappings.dicts import Dict, DictView
from cardprob.program.values.mappings.keyed import KeyCells, expanded_key
from cardprob.program.values.mappings.sets import Set
from cardprob.program.values.objects import Instance
from cardprob.program.values.operations import attribute, collapsed, entries, stream, total

from .catalogue import Catalogue
from .continuations import INNER, CodePlace
from .face_down import FaceDown
from .frames import Unfinished, continuation
from .stops import StateTemplate

ByName = tuple[tuple[str, int], ...]


class Thawer:
    """It has a method for each kind of part."""

    def __init__(self, catalogue: Catalogue, template: StateTemplate, rows: Array, answers: Array) -> None:
        self.leaves, self.template, self.rows, self.answers = catalogue.leaves, template, rows, answers
        self.top = Variable(now.store, [1] * len(rows)) if len(rows) > 1 else None
        self._shape = extended(TOP, self.top) if self.top else TOP
        if self.top:
            self.top.place()
        faces = [labels_in(self.leaves[label] for label in labels) for labels in template.piles]
        self.urns = [Urn(labels, [UNKNOWN] * len(labels)) for labels in faces]
        self.counters: set[Any] = set()
        self._made: dict[int, Any] = {}
        self._empty: list[tuple[Cell, int]] = []

    def thawed(self) -> Unfinished:
        """The trial's call. A cell is filled only after it is made, since it may hold what holds it."""
        for cell in now.memo.get(LastingCell, ()):
            cell.value, cell.writes = INHERITED, []
        self._empty += self.template.lasting
        trial, now.memo[seeds_used] = self.part(0), self.part(self.template.seeds)
        self._fill(0)
        now.draws = 0  # so that play moves on before it is cut again
        return trial

    def _fill(self, first: int) -> None:
        while len(self._empty) > first:
            cell, number = self._empty.pop()
            cell.value = self.part(number)

    def _whole(self, number: int) -> Any:
        """A part that is to be read at once."""
        first, made = len(self._empty), self.part(number)
        self._fill(first)
        return made

    def part(self, number: int) -> Any:
        if number not in self._made:
            kind, *details = self.template.parts[number]
            now.store.spend(2e-5)
            self._made[number] = getattr(self, f"_{kind}")(*details)
        return self._made[number]

    def _by_state(self, numbers: Array, leaf: Callable[[int], Any]) -> Any:
        groups, firsts = numbered(numbers, int(numbers.max()) + 1)
        leaves = list(map(leaf, numbers[firsts].tolist()))
        now.store.spend(2e-8 * len(numbers))
        return leaves[0] if len(leaves) == 1 else Diagram(merged(self._shape, groups, len(leaves)), leaves)

    def _column(self, column: int) -> Any:
        return self._by_state(self.rows[:, column], self.leaves.__getitem__)

    def _with_cards(self, value: Any, present: Any = True) -> Any:
        """A card that is face down gets a variable of its own, and one known only by class a placeholder."""
        value = unblurred(value)
        for marker in [leaf for leaf in leaves_of(value) if type(leaf) is FaceDown]:
            is_down = has_leaf(value, marker)
            card = when(both(present, is_down), card_from, self.urns[marker.slot], False)
            value = if_else(is_down, card, value)
            if type(card) is type(value) is Diagram and value is not card:
                now.face_down[value] = is_down, card
        return value

    # Values

    def _same(self, cell: Cell) -> Cell:
        return cell

    def _constant(self, number: int) -> Any:
        return self.leaves[number]

    def _alias(self, number: int) -> Any:
        return self.part(number)

    def _leaf(self, column: int) -> Any:
        return self._with_cards(self._column(column))

    def _linked(self, part: int, hands: tuple[int, ...]) -> Any:
        made = self.part(part)
        for hand in (hand for hand in map(self.part, hands) if type(hand) is Hand):
            for entry in _cards_of(made):
                hand.note_held([entry])
        return made

    def _leaves(self, column: int) -> list[Entry]:
        row = entries(self._column(column))
        return [
            (present, self._with_cards(apply(self.leaves.__getitem__, number), present))
            for present, number in row
        ]

    def _parts(self, numbers: tuple[int, ...]) -> list[Entry]:
        return solid(map(self.part, numbers))

    def _tuple(self, kind: type, row: int) -> Any:
        return (
            tuple_of(self.part(row))
            if kind is tuple
            else record(kind, [value for _, value in self.part(row)])
        )

    def _hand(self, form: int) -> LazyRow:
        return LazyRow(self.part(form))

    def _counter(self, name: Any, column: int | None, remainder: int) -> Tallied:
        self.counters.add(name)
        return Tallied(name, None if column is None else self._column(column), self._column(remainder))

    def _cell(self, is_fixed: bool, held: int) -> Cell:
        cell = Cell(MISSING)
        cell.is_fixed = is_fixed
        self._empty.append((cell, held))
        return cell

    def _forgetful(self, site: Any, held: int) -> Cell:
        return ForgetfulCell(site, self.part(held))

    def _cells(self, named: ByName) -> dict[str, Cell]:
        return {name: self.part(number) for name, number in named}

    def _instance(self, kind: type, core: int | None, fields: ByName) -> Instance:
        made = Instance(kind, None if core is None else self.part(core))
        made.fields = self._cells(fields)
        return made

    def _array(self, dtype: str, shape: tuple[int, ...], cells: tuple[int, ...]) -> NumpyArray:
        return NumpyArray(boxed(map(self.part, cells), shape), np.dtype(dtype))

    def _masked(self, dtype: str, row: int) -> Masked:
        return Masked(Row(self.part(row)), np.dtype(dtype))

    def _point(self, is_spent: bool, stretch: int) -> Point:
        made = Point()
        made.is_spent, made.stretch = is_spent, apply(Extent, collapsed(self.part(stretch)))
        return made

    def _continuous(self, *parts: int) -> Continuous:
        return Continuous(*map(self.part, parts))

    def _slice(self, *parts: int) -> Slice:
        return Slice(*map(self.part, parts))

    # Lists and piles

    def _list(self, kind: Any, site: Any, most: int | None, form: int) -> Any:
        made = kind([]) if most is None else kind([], most)
        made.site, made.form = site, self.part(form)
        return made

    def _pile(self, deck: int, new_labels: int, *parts: int) -> FaceDownPile:
        return FaceDownPile(PileLabels(self.leaves[deck], self.part(new_labels)), *map(self.part, parts))

    def _deck(self, labels: tuple[int, ...], counts: tuple[int, ...], site: Any) -> Shuffled:
        return Shuffled(Urn([self.leaves[label] for label in labels], list(counts)), sum(counts), site)

    def _rest(self, slot: int, size: int, site: Any) -> Shuffled:
        return Shuffled(self.urns[slot], self._column(size), site)

    def _card_counts(self, column: int) -> CardCounts:
        bags = self._column(column)
        numbers = sorted(set().union(*leaves_of(bags)))
        return [
            (apply(operator.methodcaller("count", number), bags), self.leaves[number]) for number in numbers
        ]

    def _mixture(self, column: int) -> Mixture:
        return Mixture(self._card_counts(column))

    def _bag(self, column: int, site: Any, is_scanned: bool) -> ListForm:
        card_counts = self._card_counts(column)
        values = labels_in(value for _, value in card_counts)
        if all(map(is_countable, values)) and _are_hashable_and_differ(values):
            return Hand(card_counts, site, is_scanned)
        return (
            Slots(any_order(card_counts, site))
            if is_scanned
            else Heap(Slots(with_placeholders(card_counts)), site)
        )

    def _slots(self, row: int, site: Any, contents: tuple[int, ...] | None) -> Slots:
        is_forgetful = any(has_leaf(value, FORGOTTEN) is not False for _, value in self.part(row))
        made = Slots(self.part(row), partial(ForgetfulCell, site) if is_forgetful else Cell)
        made.contents = solid(self.leaves[number] for number in contents) if contents else None
        return made

    def _history(self, row: int, site: Any, earlier: int, capped: int) -> ListEnd:
        return ListEnd(Slots(self.part(row)), site, self.part(earlier), self._column(capped))

    # Dicts and sets

    def _dict(self, kind: type, site: Any, factory: int, key_cells: int) -> Dict:
        made = Dict(kind, self.part(factory))
        made.site, made.key_cells = site, self.part(key_cells)
        return made

    def _set(self, kind: type, site: Any, has_history: bool, key_cells: int) -> Set:
        made = Set(kind)
        made.site, made.has_history, made.key_cells = site, has_history, self.part(key_cells)
        return made

    def _view(self, owner: int, part: str) -> Any:
        return spread(self.part(owner), lambda leaf: DictView(leaf, part))

    def _key_cells(self, pairs: tuple[tuple[int, int], ...], guessed_at: Any) -> KeyCells:
        made = KeyCells()
        for key, cell in pairs:
            made.preset(self._whole(key), self.part(cell))
        made.guessed_at, made.is_certain = guessed_at, not guessed_at
        return made

    def _table(self, column: int, guessed_at: Any, is_a_set: bool) -> KeyCells:
        table = Dict()
        row = (
            [(apply(bool, count), both) for count, both in self._card_counts(column)]
            if guessed_at
            else self._leaves(column)
        )
        for present, entry in row:
            key, value = unpacked(entry, 2)
            key_cell = table.add(when(present, expanded_key, key), present)
            if not is_a_set:
                when(present, spread, key_cell, lambda own, value=value: own.value.set(value))
        made = table.key_cells.get()
        made.guessed_at, made.is_certain = guessed_at, False
        return made

    def _counts(self, column: int, site: Any) -> KeyCells:
        made = KeyCells()
        for name, is_there, count in counts_by_name(self._card_counts(column), (site, "keys")):
            made.preset(name, Cell(count), is_there)
        made.guessed_at, made.is_certain = site, False
        return made

    # Functions and iterators

    def _outer(self, outline: Outline, module: int, captured: ByName) -> Scope | None:
        return Scope(outline, self._cells(captured), None, self.leaves[module]) if captured else None

    def _closure(self, outline: Outline, module: int, captured: ByName, defaults: ByName) -> Closure:
        return Closure(
            outline, self._outer(outline, module, captured), self.leaves[module], self._cells(defaults)
        )

    def _bound(self, function: int, owner: int) -> Any:
        return spread(self.part(function), lambda leaf: Bound(leaf, self.part(owner)))

    def _method(self, owner: int, name: str) -> Any:
        return attribute(self.part(owner), name)

    def _cursor(self, sequence: int, index: int, step: int) -> Cursor:
        made = Cursor(self.part(sequence), step=step)
        made.index = self.part(index)
        return made

    def _queue(self, row: int) -> Queued:
        return Queued(self.part(row))

    def _watched(self, source: int, passed: int) -> Watched:
        made = Watched(_after(stream(self.part(source)), self.part(passed)), self.part(source))
        made.passed = [self.part(passed)]
        return made

    def _variables(self, named: ByName) -> dict[str, Cell]:
        return self._cells(named)

    def _frame(
        self, position: CodePlace, module: int, variables: int, captured: ByName, inner: int | None
    ) -> Unfinished:
        outline = position.outline
        cells = {name: Cell(MISSING) for name in outline.parameters | outline.variables} | self.part(
            variables
        )
        if inner is not None:
            cells[INNER] = Cell(self.part(inner))
        scope = Scope(outline, cells, self._outer(outline, module, captured), self.leaves[module])
        scope.result = Cell(NOTHING)
        return Unfinished(activation_of(outline), continuation(position).body, scope)

    def _generator(self, frame: int, site: Any, converts_stop: bool, pulls_another: bool) -> Suspended:
        call = self.part(frame)
        made = Suspended(call.body, lambda: call.scope, call.activation, site)
        made.converts_stop, made.pulls_another, made.thawed_at = (
            converts_stop,
            pulls_another,
            self.template.parts[frame][1],
        )
        return made

    def _answering(self, finish: Callable[[Any, Any], Any], subject: int) -> Builtin:
        return Builtin(partial(finish, self.part(subject), self._by_state(self.answers, int)))


def _cards_of(held: Any) -> list[Entry]:
    if type(held) is Slots:
        return [(presence(present), Cell.get(cell)) for present, cell in held.slots]
    return held.cards() if type(held) is Hand else [] if isinstance(held, ListForm) else solid([held])


def _are_hashable_and_differ(values: list[Any]) -> bool:
    return len(set(values)) == len(values)


def _after(items: Iterator[Entry], passed: Any) -> Iterator[Entry]:
    """But for so many of the first."""
    before: Any = 0
    for present, value in items:
        if (is_next := both(present, apply(operator.ge, before, passed))) is not False:
            yield is_next, value
        before = total([present], before)
