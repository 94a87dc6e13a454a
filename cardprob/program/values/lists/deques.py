"""Deques."""

import operator
from collections import deque
from collections.abc import Iterator
from typing import Any

from cardprob.maths.diagrams.diagram import apply
from cardprob.program.flow import holds, is_possible, when
from cardprob.program.state import now
from cardprob.program.values.base import Entry

from .forms import ListForm
from .lists import List


class Deque(List):
    kind = deque

    def __init__(self, held: list[Entry] | ListForm, most: int | None = None) -> None:
        super().__init__(held)
        self.most = most

    def like(self, row: list[Entry] | ListForm) -> Any:
        if self.most is not None:
            self.refuse("a copy of a bounded")
        return Deque(row)

    def stream(self) -> Iterator[Entry]:
        return self.watched(super().stream(), len(self.resizings))

    def watched(self, items: Iterator[Entry], seen: int) -> Iterator[Entry]:
        """Python raises if a deque changes once its iterator has been made."""
        while not any(is_possible(holds(guard, now.guard)) for guard in self.resizings[seen:]):
            seen = len(self.resizings)
            if (entry := next(items, None)) is None:
                return
            yield entry
        self.refuse("a change during a loop to")

    def attribute(self, name: str) -> Any:
        return self.most if name == "maxlen" else super().attribute(name)

    def collapsed(self) -> Any:
        return super().collapsed() if self.most is None else self.refuse("a copy of a bounded")

    def _trim(self, end: int) -> None:
        if self.most is not None:
            when(apply(operator.gt, self.length(), self.most), self._pop, end, "")

    def do_append(self, value: Any, /) -> None:
        super().do_append(value)
        self._trim(0)

    def do_appendleft(self, value: Any, /) -> None:
        super().do_insert(0, value)
        self._trim(-1)

    def do_insert(self, index: Any, value: Any, /) -> None:
        super().do_insert(index, value) if self.most is None else self.refuse("insert on a bounded")

    def do_pop(self) -> Any:  # type: ignore[override]
        return self._pop(-1, "pop from an empty deque")

    def do_popleft(self) -> Any:
        return self._pop(0, "pop from an empty deque")

    def operate(self, name: str, *others: Any) -> Any:
        return self.refuse("*= on") if name == "imul" else super().operate(name, *others)
