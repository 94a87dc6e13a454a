"""`raise`, `assert` and `try`."""

import ast
from typing import Any

from cardprob.maths.diagrams.diagram import NOTHING, negated
from cardprob.program.cells import MISSING, Cell
from cardprob.program.flow import (
    SIDE,
    any_of,
    fail,
    holds,
    joined,
    purely,
    rejoin,
    resume,
    spread,
    taken_back,
    when,
)
from cardprob.program.state import Exit, Guard, Way, now, refuse
from cardprob.program.values.base import kind_of
from cardprob.program.values.iterators import class_of_error
from cardprob.program.values.operations import call

from .expressions import evaluate, test
from .scopes import Scope, own_nodes


def run_raise(node: ast.Raise, scope: Scope) -> None:
    def one(error: Any) -> None:
        error = call(error, []) if isinstance(error, type) else error
        if not issubclass(kind_of(error), BaseException):
            refuse("a raise of something that is no exception")
        fail(error)

    error = evaluate(node.exc, scope) if node.exc else now.handling
    if error is None:
        refuse("a bare raise outside an except")
    if node.cause:
        evaluate(node.cause, scope)
    spread(error, one)


def run_assert(node: ast.Assert, scope: Scope) -> None:
    if __debug__:
        message = [node.msg] if node.msg else []
        when(
            negated(test(node.test, scope)),
            lambda: fail(call(AssertionError, [evaluate(m, scope) for m in message])),
        )


def run_try(node: ast.Try, scope: Scope) -> None:
    if any(isinstance(inner, ast.Yield | ast.YieldFrom) for inner in own_nodes(node)):
        refuse("a yield inside a try")
    before, mark = now.guard, len(now.exits)
    with SIDE:
        _run(node.body, scope)
    errors = taken_back(mark, Way.RAISE)
    if node.orelse:
        with SIDE:
            rejoin(before, mark)
            resume(now.guard)
            when(negated(any_of(holds(error.guard, now.guard) for error in errors)), _run, node.orelse, scope)
    for kind in dict.fromkeys(class_of_error(error.value) for error in errors):
        with SIDE:
            resume(before)
            _handle(node.handlers, [error for error in errors if class_of_error(error.value) is kind], scope)
    if node.finalbody:
        _finally(node.finalbody, before, mark, scope)
    rejoin(before, mark)


def _run(body: list[ast.stmt], scope: Scope) -> None:
    next(now.host.execute(body, scope), None)


def _handle(handlers: list[ast.ExceptHandler], errors: list[Exit], scope: Scope) -> None:
    """Errors of one class."""
    handler = next((own for own in handlers if _catches(own, class_of_error(errors[0].value), scope)), None)
    if handler is None:
        now.exits += errors
        return
    caught, before, outer = Cell(NOTHING), now.guard, now.handling
    for error in errors:
        now.guard = error.guard
        caught.set(error.value)
    now.guard = before

    def handle() -> None:
        now.handling = caught.get()
        if handler.name:
            scope.write(handler.name, now.handling)
        _run(handler.body, scope)

    is_caught = any_of(holds(error.guard, before) for error in errors)
    try:
        when(is_caught, handle)
    finally:
        now.handling, now.guard = outer, before
        if handler.name:
            when(is_caught, scope.write, handler.name, MISSING)


def _catches(handler: ast.ExceptHandler, kind: type, scope: Scope) -> bool:
    if handler.type is None:
        return True
    with purely("the classes of an except"):
        kinds = evaluate(handler.type, scope)
    if not all(
        isinstance(own, type) and issubclass(own, BaseException)
        for own in (kinds if type(kinds) is tuple else [kinds])
    ):
        refuse("an except whose classes are random, or are no exceptions")
    return issubclass(kind, kinds)


def _finally(body: list[ast.stmt], before: Guard, mark: int, scope: Scope) -> None:
    """Plays that were leaving run the block too, and then go on leaving, unless it sends them away."""
    leaving = taken_back(mark, Way.RETURN, Way.BREAK, Way.CONTINUE, Way.RAISE)
    rejoin(before, mark)
    pending = scope.result.get()
    _run(body, scope)
    scope.result.set(pending)  # over that of a `return` in the block that was itself called off
    guards = [joined(exit.guard, now.guard) for exit in leaving]
    now.exits += [
        exit._replace(guard=guard) for exit, guard in zip(leaving, guards, strict=True) if guard is not None
    ]
