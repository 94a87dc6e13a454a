"""Raising an exception that a play can meet: from the user's own line, with the cards that led to it."""

import ast
from collections.abc import Callable
from functools import partial
from types import FunctionType
from typing import Any, NoReturn, Protocol

from cardprob.cards.chance import history_of
from cardprob.maths.diagrams.diagram import Diagram
from cardprob.maths.diagrams.shapes import Shape, Variable
from cardprob.support.errors import blamed

from .state import Exit, Guard, ShownValue, Spot, Stopped, Unsupported, now
from .values.base import Value, is_plain, kind_of
from .values.iterators import Raised
from .values.lists.rows import Ordered
from .values.text import UNSAID, Text, text_of


class OnePlay(Protocol):
    needed: set[Variable]  # those that the failure depends on

    def group_of(self, shape: Shape) -> int: ...

    def is_arbitrary(self, shape: Shape) -> bool: ...


class _Spelt(str):
    """An object's text, in place of the object."""

    __repr__ = str.__str__


def events_in(shown: list[ShownValue], play: OnePlay) -> list[Any]:
    """The cards and numbers of one leg."""
    return [
        _Spelt("(any card)")
        if type(value) is Diagram and play.is_arbitrary(value.shape)
        else _seen(value, play)
        for guard, value, only_if in list(shown)
        if (only_if is None or only_if in play.needed) and _is_under(guard, play)
    ]


def raise_as_python_would(exit: Exit, play: OnePlay, shown: list[ShownValue], earlier: list[Any]) -> NoReturn:
    """`earlier` are the events of the legs before this one."""
    now.guard = exit.guard
    error = _seen(exit.value, play).with_traceback(None)
    events = earlier + events_in(shown, play)
    blamed(error, history_of(events, len(events)))
    act: Callable[[], Any] = (
        partial(_stub(exit.stack[0], "raise act"), error) if exit.stack else partial(_raise, error)
    )
    for spot in exit.stack[1:]:
        act = partial(_stub(spot, "act()"), act)
    act()
    raise AssertionError


def _raise(error: Exception) -> NoReturn:
    raise error


def _is_under(guard: Guard, play: OnePlay) -> bool:
    return all(play.group_of(shape) == group for shape, group in guard.items())


def _seen(value: Any, play: OnePlay) -> Any:
    """A real value that prints as this one does in the play."""
    if type(value) is Diagram:
        return _seen(value.leaves[play.group_of(value.shape)], play)
    if type(value) is Raised:
        return value.kind(*_seen(value.arguments, play))
    if type(value) is Text:
        return "".join("..." if (seen := _seen(piece, play)) is UNSAID else seen for piece in value.pieces)
    if type(value) is tuple:
        return tuple(_seen(part, play) for part in value)
    if is_plain(value) or not isinstance(value, Value):
        return value
    try:
        if isinstance(value, Ordered):
            return value.kind(_seen(held, play) for present, held in value.entries() if _seen(present, play))
        text = _seen(text_of(value, "__repr__"), play)
    except (Stopped, Unsupported):
        text = "..."
    return _Spelt(f"<a {kind_of(value).__name__}>" if text == "..." else text)


def _stub(spot: Spot, statement: str) -> Callable[[Any], Any]:
    """A function that a traceback takes for the user's, at the user's line."""
    tree = ast.parse(f"def stub(act): {statement}")
    for node in ast.walk(tree):
        vars(node).update(lineno=spot.line, end_lineno=spot.line, col_offset=-1, end_col_offset=-1)
    code = compile(tree, spot.file, "exec").co_consts[0]
    return FunctionType(
        code.replace(co_name=spot.function, co_qualname=spot.function), {"__name__": "__main__"}
    )
