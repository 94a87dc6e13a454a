"""Lists of which a cut has kept only a part. If more is read, the run starts again and keeps more."""

import operator
from math import inf
from typing import Any

from cardprob.maths.diagrams.diagram import Condition, Diagram, apply
from cardprob.program.cells import Cell, has_leaf, replaced
from cardprob.program.flow import is_possible
from cardprob.program.state import Restart, needs_order, now, restart_with
from cardprob.program.values.base import Entry
from cardprob.program.values.counters import Tallied
from cardprob.program.values.operations import COMPARISONS, OPERATORS, binary

from .forms import ListForm, Slots

FORGOTTEN: Any = type("Forgotten", (), {})()  # a card that has been read, and is still in its deck
FARTHEST_REACH = 16


class Heap(ListForm):
    """Items in no known order. More can be added."""

    def __init__(self, slots: Slots, site: Any) -> None:
        self.slots, self.site = slots, site

    def in_order(self) -> Slots:
        needs_order(self.site)

    def jumbled(self) -> list[Entry]:
        return self.slots.entries()


class ListEnd(Heap):
    """The last items of a list. `earlier` counts the others, and `capped` counts them up to a limit."""

    def __init__(self, slots: Slots, site: Any, earlier: Any, capped: Any) -> None:
        super().__init__(slots, site)
        self.earlier, self.capped = earlier, capped

    def jumbled(self) -> list[Entry]:
        restart_with(now.plan.in_bags, self.site)

    def end(self, reach: int) -> Slots:
        """Slots that hold at least so many of its last items, or else all of them."""
        if reach > FARTHEST_REACH:
            needs_order(self.site)
        _at_least(now.plan.reach, self.site, reach)
        return self.slots

    def measured(self) -> Any:
        """What `len` gives."""
        recent = self.slots.length()
        whole = binary("add", self.earlier, recent)
        return Length(whole, apply(operator.add, self.capped, recent)) if type(whole) is Tallied else whole


def _at_least(limits: dict[Any, int], site: Any, wanted: int) -> None:
    if limits.get(site, 0) < wanted:
        limits[site] = wanted
        raise Restart


class Length(Tallied):
    """A counter that can also be compared with a fixed number, as in `len(rolls) < 2`."""

    def __init__(self, whole: Tallied, capped: Any) -> None:
        super().__init__(whole.name, whole.offset, whole.remainder)
        self._capped = capped

    def operate(self, name: str, *others: Any) -> Any:
        if name not in COMPARISONS or type(others[0]) is not int:
            return super().operate(name, *others)
        _at_least(now.plan.length_cap, self.name, others[0] + 1)
        return apply(OPERATORS[name], self._capped, others[0])

    def truth(self) -> Condition:
        return self.operate("gt", 0)


def looked_at(cell: Cell, condition: Condition = True) -> Any:
    """A cut can leave a card face down in the plays that have not read it."""
    if now.plan.is_cut and type(held := Cell.get(cell)) is Diagram:
        now.looks.setdefault(held, []).append((now.guard, condition))
    return cell.get()


class ForgetfulCell(Cell):
    """A place in a deck that is read where it lies, by an index or a loop."""

    __slots__ = ("site",)

    def __init__(self, site: Any, value: Any) -> None:
        super().__init__(value)
        self.site = site

    def get(self) -> Any:
        value = super().get()
        if (is_forgotten := has_leaf(value, FORGOTTEN)) is False:
            return value
        if is_possible(is_forgotten):
            now.plan.remembered[self.site] = inf if self.site in now.plan.remembered else 2
            raise Restart
        return replaced(value, FORGOTTEN)
