"""`copy.copy` and `copy.deepcopy`."""

import copy
from enum import Enum
from functools import partial
from typing import Any

from cardprob.maths.diagrams.diagram import NOTHING, Diagram, select
from cardprob.program.cells import MISSING
from cardprob.program.library.models import model_of
from cardprob.program.values.base import is_plain, special_methods, view
from cardprob.program.values.lists.lists import List
from cardprob.program.values.lists.rows import Row, tuple_of
from cardprob.program.values.mappings.dicts import Dict
from cardprob.program.values.objects import Instance
from cardprob.program.values.operations import entries, jumbled


def _copy(is_deep: bool, value: Any, /) -> Any:
    return _Copier(is_deep).copied(value)


class _Copier:
    def __init__(self, is_deep: bool) -> None:
        self.is_deep = is_deep
        self.twins: dict[Any, Any] = {}

    def part(self, value: Any) -> Any:
        return self.copied(value) if self.is_deep else value

    def copied(self, value: Any) -> Any:
        if is_plain(value) or value is MISSING:
            return value
        if type(value) is Diagram:  # a twin must exist in every play that may ask for it again
            return select(value.shape, [self.copied(leaf) for leaf in value.leaves])
        if type(value) is tuple or isinstance(value, Row):
            return tuple_of([(present, self.part(held)) for present, held in entries(value)])
        if value not in self.twins:
            self.twins[value] = None
            self.twins[value] = self._twin(view(value))
        return self.twins[value] or view(value).refuse("a copy of a circular")

    def _twin(self, value: Any) -> Any:
        if isinstance(value, List):
            return value.like([(present, self.part(held)) for present, held in value.entries()])
        if isinstance(value, Instance):
            return self._instance(value)
        if not hasattr(value, "do_copy"):
            value.refuse("a copy of")
        twin = value.do_copy()
        if self.is_deep and not all(is_plain(key) for _, key in jumbled(twin) or entries(twin)):
            value.refuse("a deep copy of objects in")
        if self.is_deep and isinstance(twin, Dict):
            for key_cell in twin.key_cells.get().by_token.values():
                key_cell.value.set(
                    self.part(key_cell.value.get()) if key_cell.value.get() is not NOTHING else NOTHING
                )
        return twin

    def _instance(self, value: Instance) -> Any:
        if isinstance(value.real, Enum):
            return value.real
        if hasattr(value, "core") or special_methods(value.kind) & COPYING:
            value.refuse("a copy of")
        twin = Instance(value.kind)
        for name in value.names():
            twin.field(name).set(self.part(value.field(name).get()))
        return twin


COPYING = {
    "__copy__",
    "__deepcopy__",
    "__reduce__",
    "__reduce_ex__",
    "__getstate__",
    "__setstate__",
    "__getattr__",
}


model_of(copy.copy)(partial(_copy, False))


model_of(copy.deepcopy)(partial(_copy, True))
