"""The one thing that can change: a cell. Every variable, attribute and place in a list is one."""

from collections.abc import Callable
from typing import Any

from cardprob.maths.diagrams.diagram import NOTHING, Diagram, apply, if_else, leaves_of, select

from .flow import alive, all_of, is_possible, place
from .state import Guard, Impure, Zone, now, refuse

MISSING: Any = type("Missing", (), {})()  # in a cell that has no value
INHERITED: Any = type("Inherited", (), {})()  # in a cell that the play has not yet set


class Cell:
    """A stack of writes, each with its guard. They are merged only when the cell is read.

    Any play that can reach a cell is under the guard of its birth, so that guard's conditions are left out.
    """

    __slots__ = ("birth", "is_fixed", "value", "writes", "zone")

    def __init__(self, value: Any, beside: "Cell | None" = None) -> None:
        """A cell that is made for a container is as old as the container's other cells."""
        self.value, self.is_fixed = value, False
        self.writes: list[tuple[Guard, Any]] = []
        self.birth: Guard = beside.birth if beside else now.guard
        self.zone: Zone | None = beside.zone if beside else now.zone

    def is_certain(self) -> bool:
        """Would a write now be made in every play that has this cell?"""
        return now.guard is self.birth or now.guard.items() <= self.birth.items()

    def will_change(self) -> None:
        if self.is_fixed:
            refuse("a change to something that a cache, a library or a generator also holds")
        if now.zone and not now.zone.holds(self.zone):
            refuse("a side effect in a comparison, a cached function or a generator", Impure)

    def set(self, value: Any) -> None:
        self.will_change()
        self.write(value, now.guard)

    def write(self, value: Any, guard: Guard) -> None:
        """For what is no change to the trial, but a note of something worked out late."""
        writes = self.writes
        if guard is self.birth or guard.items() <= self.birth.items():
            self.value = value
            writes.clear()
            return
        while writes and (guard is writes[-1][0] or guard.items() <= writes[-1][0].items()):
            writes.pop()
        writes.append((guard, value))
        place_beside(guard, value)

    def get(self) -> Any:
        if now.zone:
            self._note_read()
        if not self.writes:
            return self.value
        guard, value = self.writes[-1]
        return value if guard is now.guard or guard.items() <= now.guard.items() else self._merged()

    def _note_read(self) -> None:
        zone = now.zone
        while zone and not zone.holds(self.zone):
            self.is_fixed |= zone.fixes
            zone = zone.outer

    def _merged(self) -> Any:
        """The answer is kept under just those conditions that it relied on, for later reads to use."""
        known, relied, value, pending = self.birth | now.guard, dict(self.birth), self.value, []
        for guard, written in reversed(self.writes):
            now.store.spend(2e-6 + 2e-7 * len(guard))
            relied.update((shape, group) for shape in guard if (group := now.guard.get(shape)) is not None)
            unknown = tuple([group for group in guard.items() if known.get(group[0]) != group[1]])
            if any(shape in known for shape, _ in unknown):
                continue
            if not unknown:
                value = written
                break
            pending.append((all_of(unknown), written))
            if len(unknown) == 1 and unknown[0][0].size == 2:  # older writes matter only on the other side
                known[unknown[0][0]] = 1 - unknown[0][1]
        for condition, written in reversed(pending):
            value = one_of_two(condition, written, value)
        if pending:
            self.write(value, relied)
        return value


def place_beside(guard: Guard, value: Any) -> None:
    """A card that is kept on some condition will be read with that condition, so they should lie together."""
    if type(value) is Diagram and value.shape.variable.level < 0:
        place(guard)
        value.shape.variable.place()


def one_of_two(condition: Any, then: Any, otherwise: Any) -> Any:
    """As `if_else`, but two long tuples or strings become one, so that their number does not double."""
    if (
        type(condition) is Diagram
        and then is not otherwise
        and NOTHING is not then
        and NOTHING is not otherwise
    ):
        for value in then, otherwise:
            if hasattr(type(value), "merge") and (merged := value.merge(condition, then, otherwise)):
                return merged
    return if_else(condition, then, otherwise)


def has_leaf(value: Any, leaf: Any) -> Any:
    """The condition that a value is this very object."""
    if type(value) is Diagram and any(other is leaf for other in value.leaves):
        return apply(lambda other: other is leaf, value)
    return value is leaf


def replaced(value: Any, leaf: Any, new: Any = NOTHING) -> Any:
    if type(value) is not Diagram:
        return alive(new) if value is leaf else value
    return select(value.shape, [new if other is leaf else other for other in value.leaves])


class LastingCell(Cell):
    """A place that outlives the play. Its writes stay here, and the real one is never touched.

    One play can affect the next only if the place is both changed, and read before it is set.
    """

    __slots__ = ("_first", "is_glanced", "is_read", "is_written", "keeps_its_cards", "name")

    def __init__(self, first: Callable[[], Any], name: str) -> None:
        super().__init__(INHERITED)
        self.birth, self.zone, self.name = {}, None, name
        self._first: Any = [first]
        self.is_read = self.is_glanced = self.is_written = False
        self.keeps_its_cards: Callable[[], bool] = lambda: False

    def first(self) -> Any:
        if type(self._first) is list:
            self._first = (self._first[0](),)
        return self._first[0]

    def will_change(self) -> None:
        super().will_change()
        if not self.is_written:
            self.is_written = True
            now.memo.setdefault(LastingCell, []).append(self)

    def get(self) -> Any:
        value, is_inherited = self._current()
        self.is_read |= is_inherited
        return value

    def glance(self) -> Any:
        """For a reader that is blind to the order of the cards which it holds."""
        value, is_inherited = self._current()
        self.is_glanced |= is_inherited
        return value

    def _current(self) -> tuple[Any, bool]:
        value = super().get()
        if self.is_written and self.is_fixed:
            refuse(f"a cached function or a generator that reads {self.name}, which changes")
        if value is INHERITED:
            return self.first(), True
        if not any(leaf is INHERITED for leaf in leaves_of(value)):
            return value, False
        if is_possible(has_leaf(value, INHERITED)):
            return replaced(value, INHERITED, self.first()), True
        return replaced(value, INHERITED), False


def check_lasting_cells() -> None:
    for cell in list(now.memo.get(LastingCell, ())):
        if cell.is_read or (cell.is_glanced and not cell.keeps_its_cards()):
            refuse(f"a change to {cell.name}, which outlives it")


def glance_at(cell: Cell) -> Any:
    return cell.glance() if type(cell) is LastingCell else cell.get()
