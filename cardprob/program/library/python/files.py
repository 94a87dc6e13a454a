"""Reading a text file inside a trial."""

from typing import Any

from cardprob.maths.diagrams.diagram import Diagram
from cardprob.program.library.copies import thawed
from cardprob.program.library.models import model_of
from cardprob.program.state import refuse
from cardprob.program.values.base import Builtin, native
from cardprob.program.values.iterators import Cursor
from cardprob.program.values.operations import collapsed

from .builtins import list_
from .iteration import next_
from .strings import join


@model_of(open)
def open_(file: Any, mode: Any = "r", *, encoding: Any = None, newline: Any = None) -> "OpenFile":
    if mode not in ("r", "rt") or type(path := collapsed(file)) is Diagram:
        refuse("a file that is written, or whose name is random")

    def lines() -> tuple[str, ...]:
        with open(thawed(path), encoding=encoding, newline=newline) as real:
            return tuple(real)

    return OpenFile(native(lines))


class OpenFile(Cursor):
    is_a_file = True

    def attribute(self, name: str) -> Any:
        methods = {
            "read": lambda: join("", self),
            "readlines": lambda: list_(self),
            "readline": lambda: next_(self, ""),
            "close": lambda: None,
        }
        return Builtin(methods[name]) if name in methods else super().attribute(name)
