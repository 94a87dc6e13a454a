"""Freezing the live variables into a key. Two plays with equal keys have the same future, cards left apart.

A key keeps types, order, and which mutable objects are one and the same.
"""

import gc
import itertools
import random
from collections import OrderedDict, deque
from collections.abc import Iterable, Iterator
from decimal import Decimal
from enum import Enum
from fractions import Fraction
from functools import partial
from itertools import chain
from types import (
    BuiltinFunctionType,
    CellType,
    FunctionType,
    MethodType,
    ModuleType,
    SimpleNamespace,
)
from typing import Any, NamedTuple

import numpy as np

from cardprob.cards.card import Card
from cardprob.cards.deck import Deck
from cardprob.cards.pile import Pile
from cardprob.problems.numpy_random import NumpyGenerator
from cardprob.problems.patches import is_fair
from cardprob.support.mutation import can_change

from .asides import Aside
from .attributes import attributes_of
from .frames import Frame
from .program import Program
from .stand_ins import FaceDownArray, Noticing, parts_of, place_of

AS_THEY_ARE = {int, str, type(None)}
BY_VALUE = {bool, Card, bytes, Fraction}
BY_TEXT = (float, complex, Decimal, range, np.generic)  # since -0.0 == 0.0, for one
LIST_ITERATOR: type = type(iter([0]))
SEQUENCE_ITERATORS = {type(iter(items)) for items in [(), "", "é", b""]}
KEYED_ITERATORS = {type(iter(items)) for items in [{0: 0}, {0: 0}.values(), {0: 0}.items(), {0}]}
REDUCIBLE = {type(iter(range(0))), type(reversed([])), reversed, enumerate, zip, map, filter}


class Unfreezable(Exception):
    """A value whose future cannot be told from looking at it. The checkpoint is then passed over."""


class Frozen(NamedTuple):
    key: tuple[Any, ...]  # for each frame: its site, the values of its live variables, and the rest
    stacks: list[Any]  # of the piles that are still in use, in the order in which the key numbers them


def freeze(frames: list[Frame], program: Program, shuffles: Any) -> Frozen:
    freezer = _Freezer(frames, program, shuffles)
    key = tuple(map(freezer.frame, frames))
    program.objects_frozen += len(freezer.numbers)
    return Frozen((*key, (freezer.loans(), freezer.loops())), freezer.stacks)


class _Freezer:
    def __init__(self, frames: list[Frame], program: Program, shuffles: Any) -> None:
        self.shuffles = shuffles
        self.face_down: dict[Any, int] = {}  # a number for each card and each lot, in the order met
        self.frames, self.surroundings = frames, program.surroundings
        self.program, self.constants = program, program.surroundings.reached
        # By id. Each object is held, so that none takes its id.
        self.numbers: dict[int, tuple[int, Any]] = {}
        self.stacks: list[Any] = []
        self.iterators: list[Any] = []  # over lists, which wait until it is known what else holds the list

    def frame(self, frame: Frame) -> tuple[Any, ...]:
        values, counter = [], frame.counter
        for name in frame.site.live:
            try:
                values.append(None if name == counter else self._contents(frame.cells[name]))
            except (Unfreezable, RecursionError) as error:
                raise Unfreezable(f"{name} in {frame.site.function} holds {error}") from None
        shared = [self._cell(frame.cells[name]) for name in frame.template.free]
        return frame.site, tuple(values), self._each(frame.held), tuple(shared)

    def _contents(self, cell: CellType) -> Any:
        try:
            value = cell.cell_contents
        except ValueError:
            return ("unset",)
        return value if type(value) in AS_THEY_ARE else self.value(value)

    def _cell(self, cell: CellType) -> Any:
        """Which variable this is, apart from what it holds."""
        for depth, frame in enumerate(self.frames):
            for name, own in frame.cells.items():
                if own is cell:
                    return depth, name
        return self.numbers.setdefault(id(cell), (len(self.numbers), cell))[0]

    def _each(self, values: Iterable[Any]) -> tuple[Any, ...]:
        return tuple([value if type(value) in AS_THEY_ARE else self.value(value) for value in values])

    def value(self, value: Any) -> Any:
        kind = type(value)
        if kind in AS_THEY_ARE:
            return value
        if kind in BY_VALUE:
            return kind, value
        if kind is tuple and len(value) < 100:
            return kind, self._each(value)
        if kind is Aside:
            return self._aside(value)
        if type(kind) is Noticing:
            return self._stand_in(value)
        if kind is FaceDownArray:
            cards, dtype = parts_of(value)
            return kind, self.value(cards), str(dtype)
        if kind is NumpyGenerator:
            return kind, type(value.original)
        if id(value) in self.constants:
            return "constant", str(id(value))
        if kind is list or kind is Pile:  # the commonest, which need no further test
            return self._changeable(value)
        if isinstance(value, BY_TEXT) and not hasattr(value, "__dict__"):
            return kind, repr(value)
        if kind in (tuple, frozenset, Deck, MethodType, BuiltinFunctionType) or isinstance(value, Enum):
            return kind, self._parts(value)
        return self._lasting(kind), self._changeable(value)

    def _changeable(self, value: Any) -> Any:
        if id(value) in self.numbers:
            return "same as", self.numbers[id(value)][0]
        self.numbers[id(value)] = len(self.numbers), value
        return type(value), self._parts(value)

    def _stand_in(self, stand_in: Any) -> Any:
        """Face-down cards of one lot are all alike, so only which of them are the same card matters."""
        place, numbers = place_of(stand_in), self.face_down
        if place is None:
            return (str(id(stand_in)),)
        serial, position = place
        lot, described = self.shuffles.lots[serial], None
        if serial not in numbers:
            numbers[serial] = len(numbers)
            self.stacks.append(lot.stack)
            described = lot.key or self._each(lot.cards), self.shuffles.unseen(serial), lot.is_reshuffled
        hand = None
        if position in lot.hands:
            positions, labels = lot.hands[position]
            hand = numbers.setdefault((serial, positions), len(numbers)), labels
        return numbers[serial], numbers.setdefault(place, len(numbers)), hand, described

    def _aside(self, aside: Aside) -> Any:
        if aside.serial not in self.face_down:
            self.face_down[aside.serial] = len(self.face_down)
            self.stacks.append(aside)
        return Aside, self.face_down[aside.serial], aside.index

    def loans(self) -> tuple[Any, ...]:
        return tuple([self._each(loan.items) for loan in self.program.borrowed.values()])

    def _lasting(self, value: type | ModuleType) -> Any:
        """A class that the trial itself makes could be changed by it, and is another one in each run."""
        if id(value) not in self.constants and self.surroundings.is_users(value):
            raise Unfreezable(f"{value.__name__}, which is defined inside the trial")
        return value

    def _parts(self, value: Any) -> Any:
        kind = type(value)
        if kind is Pile:
            self.stacks.append(value.stack)
            return (
                self._deck(value.deck)[0],
                self._each(value.labels[len(value.deck.labels) :]),
                value.stack.burnt,
            )
        if kind is list or kind is tuple:
            return self._each(value)
        if kind is Deck:
            return self._deck(value)
        if kind is set or kind is frozenset:
            return self._members(value)
        if isinstance(value, Iterator) and kind.__module__ in ("builtins", "itertools"):
            return self._iterator(value)
        if isinstance(value, Enum):
            return self._lasting(kind), value
        if isinstance(value, type | ModuleType):
            return self._lasting(value)
        if kind in (FunctionType, MethodType, BuiltinFunctionType, partial):
            return self._function(value)
        if isinstance(value, random.Random) and is_fair(kind):
            return self.value({key: held for key, held in vars(value).items() if key != "gauss_next"})
        if kind is np.ndarray and value.base is None and not value.dtype.hasobject:
            return str(value.dtype), value.shape, value.strides, value.tobytes()
        return self._instance(value)

    def _members(self, members: set[Any] | frozenset[Any]) -> Any:
        """The order of a set of strings differs from one Python to the next, so nothing can depend on it."""
        frozen = self._each(members)
        return frozenset(frozen) if {str, Card}.issuperset(map(type, members)) else frozen

    def _deck(self, deck: Deck) -> tuple[Any, Any]:
        """Its labels, and then its counts. A pile needs only the first."""
        known = self.program.decks.get(id(deck))
        if known is None:
            names = (
                self._each(deck.labels),
                tuple((card, held[0]) for card, held in deck.playing_cards.items()),
            )
            parts = names, (tuple(deck.counts.values()), tuple(deck.playing_cards.values()))
            if can_change(deck.labels):
                return parts
            known = self.program.note_deck(deck, parts)
        return known[1]

    def _function(self, value: Any) -> Any:
        if isinstance(value, partial):
            return self._each([value.func, value.args, value.keywords])
        if isinstance(value, MethodType):
            return self._each([value.__func__, value.__self__])
        if isinstance(value, BuiltinFunctionType):
            return value.__qualname__, self.value(value.__self__)
        if not self.program.is_users(value) and "<locals>" not in value.__qualname__:
            return value
        cells = [(self._cell(cell), self._contents(cell)) for cell in value.__closure__ or ()]
        rest = self._each([value.__defaults__, value.__kwdefaults__, vars(value) or None])
        return value.__code__, str(id(value.__globals__)), tuple(cells), rest

    def _iterator(self, iterator: Any) -> Any:
        kind = type(iterator)
        if kind is itertools.count:
            return repr(iterator)
        if kind is LIST_ITERATOR:
            self.iterators.append(iterator)
            return None
        if kind in SEQUENCE_ITERATORS:
            _, (items,), *place = iterator.__reduce__()
            return self.value(items[sum(place) :])
        if kind in KEYED_ITERATORS:  # what is to come, and the dict or set, which may change under it
            sources = [part for part in gc.get_referents(iterator) if isinstance(part, dict | set)]
            return self._each([iterator.__reduce__()[1], *sources])
        if kind in REDUCIBLE:
            return self._each(iterator.__reduce__()[1:])
        raise Unfreezable(f"a {kind.__name__}")

    def loops(self) -> tuple[Any, ...]:
        """A list that only a loop holds cannot change, so only the items still to come matter."""
        frozen: list[Any] = []
        private = []
        for iterator in self.iterators:  # which may grow meanwhile
            _, (items,), *place = iterator.__reduce__()
            if id(items) in self.numbers or id(items) in self.constants:
                frozen.append((self.value(items), sum(place)))
            else:
                private.append(items)
                frozen.append((self._each(items[sum(place) :]),))
        if any(id(items) in self.numbers for items in private):
            raise Unfreezable("a loop runs over a list that holds itself")
        return tuple(frozen)

    def _instance(self, value: Any) -> Any:
        """An object whose whole state is its attributes, and its items if it is a container."""
        if isinstance(value, dict):
            items = [*chain.from_iterable(dict.items(value)), getattr(value, "default_factory", None)]
            items += list(value) if isinstance(value, OrderedDict) else []
        elif isinstance(value, list | tuple | deque | set | frozenset):
            items = [*value, getattr(value, "maxlen", None)]
        elif type(value).__new__ is object.__new__ or type(value) is SimpleNamespace:
            items = []
        else:
            raise Unfreezable(f"a {type(value).__name__}")
        return self._each(items), self.value(attributes_of(value))
