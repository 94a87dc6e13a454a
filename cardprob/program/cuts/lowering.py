"""Rewriting a statement as single operations, so that play can go on from within it and repeat nothing.

Each finished part is kept in a temporary, whose name has a dot, and is then a variable like any other.
"""

import ast
from copy import copy
from itertools import count
from typing import Any

from cardprob.program.library.python import prelude
from cardprob.program.library.python.stepwise import stepwise
from cardprob.program.syntax.scopes import COMPREHENSIONS, name_of, own_nodes

SERIALS = count()
IN_ORDER = (  # whose parts are each worked out once, in the order of their fields
    ast.BinOp, ast.UnaryOp, ast.Attribute, ast.Subscript, ast.Slice, ast.Tuple, ast.List, ast.Set,
    ast.JoinedStr, ast.FormattedValue, ast.Call, ast.Yield,
)  # fmt: skip


def operation_of(statement: ast.stmt) -> ast.expr | None:
    """The call or the `in` that gives a simple statement its whole value."""
    value = statement.value if isinstance(statement, ast.Assign | ast.Expr | ast.Return) else None
    is_a_search = type(value) is ast.Compare and [type(op) for op in value.ops] == [ast.In]
    return value if is_a_search or type(value) is ast.Call else None


def lowered(statement: ast.stmt) -> list[ast.stmt] | None:
    """None if it can be taken no further apart."""
    lowering, depth = _Lowering(), getattr(statement, "depth", 0)
    if depth > 1 or not (lowering.drain if depth else lowering.statement)(statement):
        return None
    kept = {id(inner) for field in ("body", "orelse") for inner in getattr(statement, field, ())}
    _mark(lowering.steps, statement, depth + 1, kept)
    return lowering.steps


def _mark(steps: list[ast.stmt], statement: ast.stmt, depth: int, kept: set[int]) -> None:
    for step in steps:
        if id(step) not in kept:
            vars(ast.copy_location(step, statement)).update(
                depth=depth, source=getattr(statement, "source", statement)
            )
            _mark([*getattr(step, "body", ()), *getattr(step, "orelse", ())], statement, depth, kept)
            ast.fix_missing_locations(step)


def _changed(node: Any, **fields: Any) -> Any:
    twin = copy(node)
    vars(twin).update(fields)
    return twin


def _call(function: Any, *arguments: ast.expr) -> ast.Call:
    return ast.Call(ast.Constant(function), list(arguments), [])


def _not(node: ast.expr) -> ast.expr:
    return ast.UnaryOp(ast.Not(), node)


def _can_stop(node: ast.AST) -> bool:
    return any(isinstance(inner, (ast.Call, ast.In, ast.NotIn, *COMPREHENSIONS)) for inner in own_nodes(node))


class _Lowering:
    def __init__(self) -> None:
        self.steps: list[ast.stmt] = []

    def statement(self, node: ast.stmt) -> bool:
        match node:
            case ast.Expr(ast.YieldFrom(items)):
                each = self._temporary()
                self._for(ast.For(ast.Name(each, ast.Store()), items, [ast.Expr(ast.Yield(_read(each)))], []))
            case ast.Expr(value) | ast.Return(ast.expr() as value):
                self.steps.append(_changed(node, value=self._single(value)))
            case ast.Assign(targets, value):
                self._assign(targets, value)
            case ast.AnnAssign(target, _, ast.expr() as value):
                self._assign([target], value)
            case ast.AugAssign():
                self._update(node)
            case ast.If(test) | ast.Assert(test):
                self.steps.append(_changed(node, test=self._truth(test)))
            case ast.Match(subject):
                self.steps.append(_changed(node, subject=self._kept(subject)))
            case ast.For():
                self._for(node)
            case ast.While():
                self._while(node)
            case _:
                return False
        return True

    def drain(self, node: ast.stmt) -> bool:
        """A single operation, with the prelude doing the part in which play is cut."""
        if not isinstance(node, ast.Assign | ast.Expr | ast.Return):
            return False
        value: Any = node.value
        if type(value) is ast.Call:
            value = _changed(value, func=self._kept(_call(stepwise, value.func)))
        elif isinstance(value, ast.ListComp | ast.SetComp | ast.DictComp):
            item = (
                ast.Tuple([value.key, value.value], ast.Load())
                if isinstance(value, ast.DictComp)
                else value.elt
            )
            lazy = ast.copy_location(ast.GeneratorExp(item, value.generators), value)
            vars(lazy)["was_eager"] = True
            kind: Any = {ast.SetComp: set, ast.DictComp: dict}.get(type(value))
            value = (
                _call(prelude.after_gathering, ast.Constant(kind), lazy)
                if kind
                else _call(prelude.gathered, lazy)
            )
        else:
            return False
        self.steps.append(_changed(node, value=value))
        return True

    def _assign(self, targets: list[ast.expr], value: ast.expr) -> None:
        if not any(map(_can_stop, targets)):
            self.steps.append(ast.Assign(targets, self._single(value)))
            return
        kept = self._kept(value)
        for target in targets:
            self.steps.append(ast.Assign([self._place(target)], kept))

    def _place(self, target: Any) -> Any:
        return self._with_parts_kept(target) if isinstance(target, ast.Attribute | ast.Subscript) else target

    def _update(self, node: ast.AugAssign) -> None:
        place = self._place(node.target)
        old = self._store(self._temporary(name_of(node.target) or ""), _changed(place, ctx=ast.Load()))
        self.steps.append(ast.AugAssign(ast.Name(old.id, ast.Store()), node.op, self._kept(node.value)))
        self.steps.append(ast.Assign([place], old))

    def _for(self, node: ast.For) -> None:
        """Its iterator is in a variable, where a cut will find it."""
        iterator = self._kept(_call(iter, self._kept(node.iter)))
        self.steps.append(_changed(node, iter=iterator, written=node))

    def _while(self, node: ast.While) -> None:
        outer, self.steps = self.steps, []
        goes_on = self._truth(node.test)
        turn, self.steps = [*self.steps, ast.If(_not(goes_on), [ast.Break()], []), *node.body], outer
        self.steps.append(_changed(node, test=ast.Constant(True), body=turn, orelse=[], written=node))
        if node.orelse:
            self.steps.append(ast.If(_not(goes_on), node.orelse, []))

    # Expressions

    def _temporary(self, name: str = "") -> str:
        return f"{name}.{next(SERIALS)}"

    def _store(self, name: str, value: ast.expr) -> ast.Name:
        self.steps.append(ast.Assign([ast.Name(name, ast.Store())], value))
        return _read(name)

    def _kept(self, node: Any) -> Any:
        """Worked out now, and read later."""
        if node is None or type(node) is ast.Constant or (type(node) is ast.Name and "." in node.id):
            return node
        if type(node) is ast.Starred:
            return ast.Starred(
                self._store(
                    self._temporary(), ast.Tuple([_changed(node, value=self._kept(node.value))], ast.Load())
                ),
                ast.Load(),
            )
        if type(node) is ast.keyword:
            return ast.keyword(
                node.arg, self._kept(node.value if node.arg else ast.Dict([None], [node.value]))
            )
        value = self._single(node)
        return value if type(value) is ast.Name and "." in value.id else self._store(self._temporary(), value)

    def _truth(self, node: ast.expr) -> ast.Name:
        if type(node) is ast.BoolOp and _can_stop(node):
            return self._short_circuit(node, self._truth)
        return self._store(self._temporary(), _not(_not(self._kept(node) if _can_stop(node) else node)))

    def _single(self, node: Any) -> Any:
        """An expression with the same value, in which only the outermost operation is left to do."""
        match node:
            case _ if not _can_stop(node):
                return node
            case ast.BoolOp():
                return self._short_circuit(node, self._kept)
            case ast.IfExp(test, then, otherwise):
                result, is_true = self._temporary(), self._truth(test)
                sides = [
                    self._apart(lambda side=side: self._store(result, self._single(side)))
                    for side in (then, otherwise)
                ]
                self.steps.append(ast.If(is_true, *sides))
                return _read(result)
            case ast.NamedExpr(target, value):
                self._store(target.id, kept := self._kept(value))
                return kept
            case ast.Compare():
                return self._comparison(self._kept(node.left), node.ops, node.comparators)
            case ast.Dict(keys, values) if None not in keys:
                parts = [self._kept(part) for pair in zip(keys, values, strict=True) for part in pair]
                return ast.Dict(parts[::2], parts[1::2])
            case ast.ListComp() | ast.SetComp() | ast.DictComp() | ast.GeneratorExp():
                first, *others = node.generators
                return _changed(node, generators=[_changed(first, iter=self._kept(first.iter)), *others])
        return self._with_parts_kept(node) if isinstance(node, IN_ORDER) else node

    def _with_parts_kept(self, node: Any) -> Any:
        parts = {
            field: list(map(self._kept, part)) if isinstance(part, list) else self._kept(part)
            for field, part in ast.iter_fields(node)
            if isinstance(part, list | ast.expr)
        }
        return _changed(node, **parts)

    def _comparison(self, left: ast.expr, relations: list[ast.cmpop], others: list[ast.expr]) -> ast.expr:
        right = self._kept(others[0])
        first: ast.expr = ast.Compare(left, relations[:1], [right])
        if type(relations[0]) is ast.NotIn:
            first = _not(self._store(self._temporary(), ast.Compare(left, [ast.In()], [right])))
        if len(relations) == 1:
            return first
        result = self._store(self._temporary(), first)
        rest = self._apart(lambda: self._store(result.id, self._comparison(right, relations[1:], others[1:])))
        self.steps.append(ast.If(result, rest, []))
        return result

    def _short_circuit(self, node: ast.BoolOp, work_out: Any) -> ast.Name:
        first, *others = node.values
        result = self._store(self._temporary(), work_out(first))
        rest = others[0] if len(others) == 1 else ast.BoolOp(node.op, others)
        then = self._apart(lambda: self._store(result.id, work_out(rest)))
        self.steps.append(ast.If(result if type(node.op) is ast.And else _not(result), then, []))
        return result

    def _apart(self, write: Any) -> list[ast.stmt]:
        """The steps that it writes, for a branch."""
        outer, self.steps = self.steps, []
        write()
        branch, self.steps = self.steps, outer
        return branch


def _read(name: str) -> ast.Name:
    return ast.Name(name, ast.Load())
