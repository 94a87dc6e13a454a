"""Comprehensions. Each is run as the generator function that Python defines it to be."""

import ast
from collections.abc import Iterator
from functools import partial
from typing import Any

from cardprob.program.flow import purely, when
from cardprob.program.state import Impure, needs_order, now
from cardprob.program.values.base import Entry
from cardprob.program.values.iterators import Pulled, Suspended, opened
from cardprob.program.values.lists.forms import Unsettled
from cardprob.program.values.lists.lists import List
from cardprob.program.values.lists.rows import Row, unpacked
from cardprob.program.values.mappings.dicts import Dict
from cardprob.program.values.mappings.sets import set_of
from cardprob.program.values.operations import jumbled

from .functions import Closure
from .scopes import Scope, outline_of


def comprehended(node: Any, items: Any, scope: Scope) -> Any:
    outline = outline_of(node, scope.outline.file, scope.outline.is_users)
    lazy = Comprehension(node, Closure(outline, scope, scope.module), items)
    if type(node) is ast.GeneratorExp:
        return lazy
    if type(node) is ast.ListComp:
        row = lazy.jumbled()
        return List(lazy.entries() if row is None else Unsettled(row, partial(needs_order, node)))
    if type(node) is ast.SetComp:
        return set_of(lazy)
    made = Dict()
    for present, both in lazy.stream():
        when(present, made.set_item, *unpacked(both, 2))
    return made


class Comprehension(Pulled):
    """If it has no side effects, a reader that is blind to order can have it in a cheaper one."""

    def __init__(self, node: Any, function: Closure, items: Any) -> None:
        self._node, self._function, self._items = node, function, items
        self._is_lazy = type(node) is ast.GeneratorExp
        self._generator: Any = self._started(opened(items) if self._is_lazy else items)
        self._is_untouched = True

    def _started(self, items: Any) -> Suspended:
        generator = self._function.call([items], {})
        generator.converts_stop = self._is_lazy and not hasattr(self._node, "was_eager")
        return generator

    def stream(self) -> Iterator[Entry]:
        self._is_untouched = False
        return self._generator.stream() if self._generator else needs_order(self._node)

    def generator(self) -> Any:
        """For a cut, after which it is a generator like any other."""
        return self._generator or needs_order(self._node)

    def anew(self) -> Any:
        """For a reader that will run ahead of Python's. Nothing else may then read this one."""
        if not self._is_untouched:
            return self
        self._generator, self._is_untouched = Pulled(), False
        return self._started(self._items)

    def jumbled(self) -> list[Entry] | None:
        if self._node in now.plan.in_order or not self._is_untouched or now.zone:
            return None
        if (row := jumbled(self._items)) is None:
            return None
        self._generator, self._is_untouched = None, False
        try:
            with purely("a comprehension"):
                return self._started(Row(row)).entries()
        except Impure:
            needs_order(self._node)
