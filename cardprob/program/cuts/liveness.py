"""Which variables are live: those whose present values the rest of play may read.

To call a variable live is always safe. Fewer plays then come to the same state.
"""

import ast
from functools import lru_cache
from typing import NamedTuple

from cardprob.program.syntax.scopes import COMPREHENSIONS, outline_of

Variables = frozenset[str]
NONE: Variables = frozenset()


class Jumps(NamedTuple):
    """What is live wherever control may jump to."""

    on_break: Variables = NONE
    on_continue: Variables = NONE
    on_error: Variables = NONE  # also on any other way out, if there is a `finally`


def live_before(block: list[ast.stmt], live: Variables = NONE, jumps: Jumps = Jumps()) -> Variables:  # noqa: B008
    """`live` are those that are live after it."""
    for statement in reversed(block):
        live = _before(statement, live, jumps) | jumps.on_error
    return live


def _before(node: ast.stmt, live: Variables, jumps: Jumps) -> Variables:
    match node:
        case ast.Break():
            return jumps.on_break
        case ast.Continue():
            return jumps.on_continue
        case ast.Return() | ast.Raise():
            return mentioned(node)
        case ast.Expr(value):
            return _before_evaluating(value, live)
        case ast.Assign(targets, value):
            return _before_evaluating(value, _before_storing(targets, live))
        case ast.AnnAssign(target, _, ast.expr() as value):
            return _before_evaluating(value, _before_storing([target], live))
        case ast.If(test, body, orelse):
            return _before_evaluating(test, live_before(body, live, jumps) | live_before(orelse, live, jumps))
        case ast.While() | ast.For():
            return _before_loop(node, live, jumps)
        case ast.Try(body, handlers, orelse, final):
            caught = NONE.union(live, *jumps, *map(mentioned, [*handlers, *final]))
            return live_before(body, caught.union(*map(mentioned, orelse)), jumps._replace(on_error=caught))
        case ast.Match(subject, cases):
            tests = [part for case in cases for part in (case.pattern, case.guard) if part]
            bodies = [live_before(case.body, live, jumps) for case in cases]
            return live.union(*map(mentioned, [subject, *tests]), *bodies)
        case ast.FunctionDef(name):
            return (live | mentioned(node)) - (
                {name} - mentioned(node.args).union(*map(mentioned, node.decorator_list))
            )
        case ast.With():  # which may hold jumps
            return live.union(mentioned(node), *jumps)
    return live | mentioned(node)


def _before_loop(node: ast.While | ast.For, live: Variables, jumps: Jumps) -> Variables:
    leaving, head = live_before(node.orelse, live, jumps), NONE
    while True:
        inner = jumps._replace(on_break=live, on_continue=head)
        turn = live_before(node.body, head, inner)
        if isinstance(node, ast.For):
            found = (
                _before_storing([node.target], turn)
                | leaving
                | (mentioned(node.iter) if hasattr(node, "written") else NONE)
            )
        else:
            is_endless = type(node.test) is ast.Constant and bool(node.test.value)
            found = _before_evaluating(node.test, turn if is_endless else turn | leaving)
        if (found := found | jumps.on_error) <= head:
            break
        head |= found
    if hasattr(node, "rest_of_turn"):  # its iterator is dead, if that turn is sure to be the last
        return live_before(node.rest_of_turn, head, inner)
    return head | mentioned(node.iter) if isinstance(node, ast.For) else head


def _before_storing(targets: list[ast.expr], live: Variables) -> Variables:
    for target in reversed(targets):
        match target:
            case ast.Name(name):
                live -= {name}
            case ast.Tuple(parts) | ast.List(parts):
                live = _before_storing(parts, live)
            case ast.Starred(inner):
                live = _before_storing([inner], live)
            case _:
                live |= mentioned(target)
    return live


def _before_evaluating(node: ast.expr, live: Variables) -> Variables:
    """A `:=` ends a variable's life only where it is sure to be reached, and before any reading."""
    match node:
        case ast.NamedExpr(target, value):
            return _before_evaluating(value, live - {target.id})
        case ast.BinOp(first, _, rest) | ast.Compare(first, _, [rest]):
            return _before_evaluating(first, _before_evaluating(rest, live))
        case ast.UnaryOp(_, operand):
            return _before_evaluating(operand, live)
        case ast.BoolOp(_, [first, *others]) | ast.Compare(first, _, [*others]):
            return _before_evaluating(first, live.union(*map(mentioned, others)))
    return live | mentioned(node)


@lru_cache(5000)
def mentioned(node: ast.AST) -> Variables:
    """The variables that some code names, less those that belong to a function or comprehension inside it."""
    if isinstance(node, ast.Name):
        return frozenset([node.id, "__class__"] if node.id == "super" else [node.id])
    if isinstance(node, COMPREHENSIONS):
        return captured_by(outline_of(node, "", True).node) | mentioned(node.generators[0].iter)
    if isinstance(node, ast.FunctionDef | ast.Lambda):
        return captured_by(node).union(*map(mentioned, [node.args, *getattr(node, "decorator_list", [])]))
    return NONE.union(*map(mentioned, ast.iter_child_nodes(node)))


@lru_cache(2000)
def captured_by(function: ast.FunctionDef | ast.Lambda) -> Variables:
    """The variables of other functions, and the globals, that a function's body names."""
    outline = outline_of(function, "", True)
    return NONE.union(*map(mentioned, outline.body)) - outline.variables - outline.parameters
