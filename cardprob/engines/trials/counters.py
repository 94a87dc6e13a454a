"""Finding a variable that is only added to and then returned. It is a tally, and no part of the state."""

import ast
from collections.abc import Iterator

from .liveness import locals_of, mentioned, own_nodes, parameters_of


def counter_of(function: ast.FunctionDef) -> tuple[str, list[ast.Return]] | None:
    """The first such variable of a simplified function, and the statements that return it."""
    added_to = [node.target for node in own_nodes(function) if isinstance(node, ast.AugAssign)]
    candidates = dict.fromkeys(target.id for target in added_to if isinstance(target, ast.Name))
    own = locals_of(function)
    for name in candidates:
        if name in own and (returns := _returns_of(name, function)):
            return name, returns
    return None


def _returns_of(name: str, function: ast.FunctionDef) -> list[ast.Return]:
    """Empty unless every mention sets it at first, adds to it, or returns it plus something else."""
    allowed, returns = set(_first_setting(name, function)), []
    for node in own_nodes(function):
        match node:
            case ast.AugAssign(target, ast.Add() | ast.Sub()):
                allowed.add(target)
            case ast.Return(ast.expr() as value):
                terms = [term for term in _added_terms(value) if getattr(term, "id", None) == name]
                if len(terms) == 1:
                    allowed.add(terms[0])
                    returns.append(node)
    mentions = [node for node in ast.walk(function) if isinstance(node, ast.Name) and node.id == name]
    return returns if allowed.issuperset(mentions) and not _bound_otherwise(name, function) else []


def _first_setting(name: str, function: ast.FunctionDef) -> Iterator[ast.AST]:
    """Its first mention, if that is an assignment outside any loop or branch."""
    first = next(statement for statement in function.body if name in mentioned(statement))
    if isinstance(first, ast.Assign) and name not in parameters_of(function):
        for target in first.targets:
            yield from target.elts if isinstance(target, ast.Tuple) else [target]


def _added_terms(value: ast.expr) -> list[ast.expr]:
    match value:
        case ast.BinOp(left, ast.Add(), right):
            return _added_terms(left) + _added_terms(right)
        case ast.BinOp(left, ast.Sub()):
            return _added_terms(left)
    return [value]


def _bound_otherwise(name: str, function: ast.FunctionDef) -> bool:
    """By an import, a definition, a pattern or an `except`, none of which has a Name in the tree."""
    fields = ("name", "asname", "rest")
    return any(getattr(node, field, None) == name for node in own_nodes(function) for field in fields)
