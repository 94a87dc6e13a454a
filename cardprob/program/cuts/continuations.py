"""What is left of a function once play has been cut in it, as statements that can be run."""

import ast
from copy import copy
from enum import Enum, auto
from typing import Any, NamedTuple

from cardprob.program.state import now
from cardprob.program.syntax.scopes import Outline

from .liveness import Variables, live_before

INNER = ".inner"  # the variable that holds the rest of an unfinished call


class LoopPhase(Enum):
    BEFORE = auto()  # of a loop: between two turns
    DURING = auto()  # its operation
    AFTER = auto()  # its yield


class CodePlace(NamedTuple):
    outline: Outline
    statement: ast.stmt | None  # None at the start
    phase: LoopPhase


class Continuation(NamedTuple):
    body: list[ast.stmt]
    live: Variables
    enclosing: list[ast.stmt]  # the statements that the position is inside


def continuation_at(position: CodePlace) -> Continuation | None:
    """None in a place that cannot be entered from outside, such as a `finally`."""
    if position not in now.memo:
        search = _Search(position)
        body = search.rest_of(position.outline.body) if position.statement else position.outline.body
        now.memo[position] = None if body is None else Continuation(body, live_before(body), search.enclosing)
    return now.memo[position]


def original(statement: ast.stmt) -> ast.stmt:
    """The statement that one in a continuation is the rest of."""
    return getattr(statement, "whole", statement)


def _rest(statement: ast.stmt, **fields: Any) -> ast.stmt:
    twin = copy(statement)
    vars(twin).update(fields, whole=statement, written=getattr(statement, "written", statement))
    return twin


class _Search:
    def __init__(self, position: CodePlace) -> None:
        self.position, self.enclosing = position, list[ast.stmt]()

    def rest_of(self, block: list[ast.stmt]) -> list[ast.stmt] | None:
        for place, statement in enumerate(block):
            if statement in now.plan.lowered:
                rest = self.rest_of(now.plan.lowered[statement])
            elif statement is self.position.statement:
                rest = self._from_here(statement)
            elif (rest := self._inside(statement)) is not None:
                self.enclosing.append(statement)
            if rest is not None:
                return rest + block[place + 1 :]
        return None

    def _from_here(self, statement: ast.stmt) -> list[ast.stmt]:
        if self.position.phase is not LoopPhase.DURING:
            return [statement] if self.position.phase is LoopPhase.BEFORE else []
        finishing = ast.copy_location(ast.Call(ast.Name(INNER, ast.Load()), [], []), statement)
        return [_rest(statement, value=ast.fix_missing_locations(finishing))]

    def _first_of(self, *blocks: list[ast.stmt]) -> list[ast.stmt] | None:
        return next((rest for block in blocks if (rest := self.rest_of(block)) is not None), None)

    def _inside(self, statement: ast.stmt) -> list[ast.stmt] | None:
        match statement:
            case ast.If(_, body, orelse):
                return self._first_of(body, orelse)
            case ast.Match(_, cases):
                return self._first_of(*(case.body for case in cases))
            case ast.With(_, body):
                return self.rest_of(body)
            case ast.For(body=body, orelse=orelse) | ast.While(body=body, orelse=orelse):
                turn = self.rest_of(body)
                return self.rest_of(orelse) if turn is None else [_rest(statement, rest_of_turn=turn)]
            case ast.Try(body, handlers, orelse):
                if (rest := self.rest_of(body)) is not None:
                    return [_rest(statement, body=rest)]
                rest = self._first_of(orelse, *(handler.body for handler in handlers))
                return None if rest is None else [_rest(statement, body=rest, handlers=[], orelse=[])]
        return None
