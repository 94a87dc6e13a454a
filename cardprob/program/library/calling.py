"""Calling a real function of the user's, or of the prelude, by its source."""

from functools import lru_cache
from types import CodeType, FunctionType

from cardprob.program.state import now, refuse
from cardprob.program.syntax.definitions import definition_of
from cardprob.program.syntax.functions import Closure
from cardprob.program.syntax.scopes import Outline, Scope, with_private_names

from .python import prelude


def is_interpreted(function: FunctionType) -> bool:
    # The methods that total_ordering writes.
    is_derived = function.__module__ == "functools" and "_from_" in function.__code__.co_name
    return function.__globals__ is vars(prelude) or is_derived or now.host.is_users(function)


@lru_cache(2000)
def _outline(code: CodeType, file: str, is_users: bool) -> list[Outline]:
    """A place in which to keep it. Equal code may come from two files."""
    return []


def closure_for(function: FunctionType) -> Closure:
    if (key := (Closure, function)) in now.memo:
        return now.memo[key]
    code, is_users = function.__code__, now.host.is_users(function)
    if not (kept := _outline(code, code.co_filename, is_users)):
        if (definition := definition_of(function)) is None:
            refuse(f"a call of {function.__name__}, which has no source that can be read")
        kept.append(Outline(with_private_names(*definition), code.co_filename, is_users))
    outline = kept[0]
    cells = {
        name: now.host.attribute_cell(cell, name)
        for name, cell in zip(code.co_freevars, function.__closure__ or (), strict=True)
    }
    defaults = dict(zip(outline.positional[::-1], (function.__defaults__ or ())[::-1], strict=False)) | (
        function.__kwdefaults__ or {}
    )
    adopted = {
        name: now.host.adopt(value, f"a default of {function.__name__}") for name, value in defaults.items()
    }
    outer = Scope(outline, cells, None, function.__globals__) if cells else None
    now.memo[key] = Closure(outline, outer, function.__globals__, adopted)
    return now.memo[key]
