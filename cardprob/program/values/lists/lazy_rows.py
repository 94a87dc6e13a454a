"""Tuples whose order is costly, such as a sorted hand."""

from typing import Any

from cardprob.maths.diagrams.diagram import Condition
from cardprob.program.values.base import Entry
from cardprob.program.values.operations import entries, in_any_order

from .forms import ListForm, Unsettled
from .rows import Row, either_row


class LazyRow(Row):
    """A tuple that is put in order only if its order is read."""

    def __init__(self, form: ListForm) -> None:
        self.form = form

    def entries(self) -> list[Entry]:
        return self.form.in_order().entries()

    def jumbled(self) -> list[Entry] | None:
        return self.form.jumbled()

    def operate(self, name: str, *others: Any) -> Any:
        """Joined to another tuple, it still need not be put in order."""
        if name not in ("add", "radd") or not (isinstance(others[0], Row) or type(others[0]) is tuple):
            return super().operate(name, *others)
        first, second = (self, others[0]) if name == "add" else (others[0], self)
        row = in_any_order(first) + in_any_order(second)
        return LazyRow(Unsettled(row, lambda: entries(first) + entries(second)))

    @staticmethod
    def merge(condition: Condition, then: Any, otherwise: Any) -> "Row | None":
        if not all(isinstance(value, Row) or type(value) is tuple for value in (then, otherwise)):
            return None
        row = either_row(condition, in_any_order(then), in_any_order(otherwise))
        return LazyRow(Unsettled(row, lambda: either_row(condition, entries(then), entries(otherwise))))
