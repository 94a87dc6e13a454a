"""The values that states are made of. Each has one number, which it keeps from one leg to the next."""

from typing import Any

from cardprob.cards.deck import Deck
from cardprob.maths.diagrams.diagram import Condition, Diagram, apply, both, key_of, select
from cardprob.program.cells import MISSING, Cell
from cardprob.program.flow import holds, possible
from cardprob.program.library.chance import RandomSource
from cardprob.program.library.foreign import Opaque
from cardprob.program.state import now
from cardprob.program.values.base import Value, is_plain
from cardprob.program.values.lists.forms import at_birth
from cardprob.program.values.lists.rows import Row, as_one_tuple
from cardprob.program.values.objects import Instance
from cardprob.program.values.text import UNSAID, Text, is_said

UNSAID_TEXT = Text([UNSAID])


class HasParts(Exception):
    """A value can change, or holds something that can, and so is no leaf of a state."""


class Catalogue:
    def __init__(self) -> None:
        self.leaves: list[Any] = []
        self._numbers: dict[Any, int] = {}
        self._constants: dict[Any, Instance] = {}

    def number(self, leaf: Any) -> int:
        number = self._numbers.setdefault(_key(leaf), len(self.leaves))
        if number == len(self.leaves):
            self.leaves.append(leaf)
        return number

    def constant(self, instance: Instance, fields: dict[str, Any]) -> Instance:
        """An object that never changes. Equal ones become one, unless the trial tells them apart."""
        is_shared = instance.kind not in now.plan.distinct
        key = (instance.kind, *fields, *map(self.number, fields.values()), is_shared or instance)
        if key not in self._constants:
            made = self._constants[key] = at_birth(now.memo[Cell], lambda: Instance(instance.kind))
            made.fields = {name: Cell(value, made.anchor) for name, value in fields.items()}
            made.is_constant, made.is_shared = True, is_shared
        return self._constants[key]


def _key(leaf: Any) -> Any:
    """A trial may make these anew in every round."""
    if type(leaf) is Deck:
        return Deck, key_of(leaf.labels), key_of(leaf.sizes), key_of(tuple(leaf.playing_cards.items()))
    if type(leaf) is Opaque and not leaf.is_original:
        return Opaque, leaf.bytes
    return (RandomSource, leaf.kind) if isinstance(leaf, RandomSource) else key_of(leaf)


class Flattener:
    """Turns values into diagrams of such leaves, for the current plays."""

    def __init__(self, catalogue: Catalogue) -> None:
        self.catalogue, self.in_hand = catalogue, holds(now.guard, {})
        self._objects: dict[Instance, Instance | None] = {}

    def possible(self, value: Any, present: Condition = True) -> Any:
        """In the current plays."""
        return possible(value, both(self.in_hand, present)) if type(value) is Diagram else value

    def flat(self, value: Any, present: Condition = True) -> Any:
        if is_plain(value):
            return value
        if type(value := self.possible(value, present)) is not Diagram:
            return self._leaf(value)
        now.store.spend(2e-6 * len(value.leaves))
        return select(value.shape, list(map(self._leaf, value.leaves)))

    def _leaf(self, leaf: Any) -> Any:
        if is_plain(leaf) or id(leaf) in now.host.outsiders or isinstance(leaf, RandomSource | Opaque):
            return leaf
        if isinstance(leaf, tuple):
            return apply(lambda *parts: tuple.__new__(type(leaf), parts), *map(self.flat, leaf))
        if isinstance(leaf, Row):
            row = [(both(self.in_hand, here), self.flat(held, here)) for here, held in leaf.entries()]
            return as_one_tuple([entry for entry in row if entry[0] is not False])
        if type(leaf) is Text:
            return leaf.collapsed() if is_said(leaf.pieces) else UNSAID_TEXT
        if type(leaf) is Instance and issubclass(leaf.kind, tuple):
            return apply(lambda parts: tuple.__new__(leaf.kind, parts), self.flat(leaf.core))
        if type(leaf) is Instance:
            return self._constant(leaf)
        if isinstance(leaf, Value):
            raise HasParts
        return leaf

    def _constant(self, instance: Instance) -> Instance:
        if instance.is_constant:
            return instance
        if instance not in self._objects:
            self._objects[instance] = None  # which it stays if it holds itself
            if instance.kind not in now.plan.changing and not hasattr(instance, "core"):
                fields = {
                    name: self.possible(self.flat(cell.get())) for name, cell in instance.fields.items()
                }
                fields = {name: value for name, value in fields.items() if value is not MISSING}
                if Diagram not in map(type, fields.values()):
                    self._objects[instance] = self.catalogue.constant(instance, fields)
        if (constant := self._objects[instance]) is None:
            raise HasParts
        return constant
