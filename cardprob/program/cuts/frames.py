"""Where each call in progress stands, and whether play could go on from there."""

import ast
from types import FunctionType
from typing import Any, NoReturn

from cardprob.maths.diagrams.diagram import leaves_of
from cardprob.program.cells import MISSING, LastingCell
from cardprob.program.library.calling import is_interpreted
from cardprob.program.library.python import prelude
from cardprob.program.state import Activation, Impure, Restart, Uncuttable, now, refuse
from cardprob.program.syntax.class_statements import run_class
from cardprob.program.syntax.comprehensions import Comprehension
from cardprob.program.syntax.functions import Closure, run
from cardprob.program.syntax.scopes import Scope
from cardprob.program.values.base import Bound, Builtin, Callee, Value, is_plain
from cardprob.program.values.objects import Instance, special_method

from .continuations import CodePlace, Continuation, LoopPhase, continuation_at, original
from .liveness import captured_by
from .lowering import lowered, operation_of

Calls = dict[Activation, CodePlace]  # from the innermost call out


class Unfinished(Callee):
    """A call in which play was cut. To call this is to go on with it."""

    def __init__(self, activation: Activation, body: list[ast.stmt], scope: Scope) -> None:
        self.activation, self.body, self.scope = activation, body, scope

    def call(self, arguments: list[Any], keywords: dict[str, Any]) -> Any:
        self.activation.caller, self.activation.depth = now.activation, now.activation.depth + 1
        return run(self.activation, self.body, self.scope)


def stack_in_hand(phase: LoopPhase) -> Calls:
    """`phase` is that of the innermost call. If a statement must be lowered, the run starts again."""
    if now.zone:
        refuse(
            "a cut in a comparison, a cached function or a generator",
            Impure if phase is LoopPhase.DURING else Uncuttable,
        )
    stack: Calls = {}
    too_coarse: list[ast.stmt] = []
    callee = None
    for call in now.activation.callers():
        if callee:
            phase = LoopPhase.BEFORE if callee.scope.outline.is_generator else LoopPhase.DURING
        is_at_start = call.statement is call.scope.outline.node
        stack[call] = CodePlace(call.scope.outline, None if is_at_start else original(call.statement), phase)
        too_coarse += _coarse_loops(stack[call])
        if not _can_go_on(call, callee, phase):
            too_coarse.append(original(call.statement))
        callee = call
    lower(too_coarse)
    return stack


def check_waiting(position: CodePlace) -> None:
    """For a generator that is not running."""
    statement = position.statement
    is_delegating = (
        position.phase is LoopPhase.AFTER and type(getattr(statement, "value", None)) is ast.YieldFrom
    )
    lower([*_coarse_loops(position), *([statement] if is_delegating and statement else [])])


def continuation(position: CodePlace) -> Continuation:
    return continuation_at(position) or uncuttable("a `finally` or the body of a class")


def uncuttable(place: str) -> NoReturn:
    refuse(f"a decision, a reshuffle or a long loop, where play cannot be cut because of {place}", Uncuttable)


def _coarse_loops(position: CodePlace) -> list[ast.stmt]:
    """The `for` loops around a position whose iterators are in no variable."""
    around = [
        *continuation(position).enclosing,
        *([position.statement] if position.phase is LoopPhase.BEFORE else []),
    ]
    return [loop for loop in around if type(loop) is ast.For and not hasattr(loop, "written")]


def lower(statements: list[ast.stmt]) -> None:
    steps = {statement: lowered(statement) for statement in statements}
    for statement, own in steps.items():
        if own is None:
            uncuttable(f"the way that line {statement.lineno} makes its call")
    if steps:
        now.plan.lowered.update(steps)  # type: ignore[arg-type]
        raise Restart


def _can_go_on(call: Activation, callee: Activation | None, phase: LoopPhase) -> bool:
    """Is there nothing left to do in its statement, but to take what the callee gives?"""
    if phase is LoopPhase.DURING:
        node, function = call.operation or (None, None)
        is_whole = node is not None and node is operation_of(call.statement)
        return is_whole and (callee is None or all(map(_is_direct, leaves_of(function))))
    if callee is None:
        return True
    if type(call.statement) is not ast.For or not hasattr(original(call.statement), "written"):
        return False
    iterator = call.scope.cells[call.statement.iter.id].get()  # type: ignore[attr-defined]
    generators = [own.generator() if type(own) is Comprehension else own for own in leaves_of(iterator)]
    return any(getattr(generator, "activation", None) is callee for generator in generators)


def _is_direct(function: Any) -> bool:
    """Does a call of it give just what one interpreted function returns?"""
    if type(function) is Bound:
        return _is_direct(function.function)
    if type(function) is Instance:
        return _is_direct(special_method(function.kind, "call"))
    if type(function) is Builtin:
        return function.is_direct
    if type(function) is FunctionType:
        return is_interpreted(function)
    return isinstance(function, Closure | Unfinished) or any(function is own for own in prelude.FUNCTIONS)


def hold_classes_still() -> None:
    """A class that the trial has made is the same one in every leg, so what it reads must never change."""
    for kind in now.memo.get(run_class, ()):
        for held in vars(kind).values():
            parts = [held, *(getattr(held, name, None) for name in ("fget", "fset", "__func__"))]
            for part in parts if isinstance(held, property | staticmethod | classmethod) else [held]:
                _hold_still(part, kind, set())


def _hold_still(value: Any, kind: type, seen: set[Closure]) -> None:
    if type(value) is not Closure:
        if value is MISSING or len(leaves_of(value)) > 1 or not _never_changes(value):
            uncuttable(
                f"the class {kind.__name__}, which uses something that can change (move it out of the trial)"
            )
    elif value not in seen:
        seen.add(value)
        cells = [value.outer and value.outer.cell(name) for name in captured_by(value.definition.node)]
        for cell in (cell for cell in cells if cell and type(cell) is not LastingCell):
            _hold_still(MISSING if cell.writes else cell.value, kind, seen)
            cell.is_fixed = True
        for default in value.defaults.values():
            _hold_still(default, kind, seen)


def _never_changes(value: Any) -> bool:
    if is_plain(value) or id(value) in now.host.outsiders:
        return True
    return all(map(_never_changes, value)) if isinstance(value, tuple) else not isinstance(value, Value)
