"""Finding a variable that is only added to and then returned. It is a tally, and no part of the state."""

import ast
from collections.abc import Iterator

from .liveness import locals_of, mentioned, own_nodes, parameters_of


def counter_of(function: ast.FunctionDef) -> tuple[str, list[ast.Return]] | None:
    """The first such variable of a simplified function, and the statements that return it."""
    candidates = dict.fromkeys(name.id for node in own_nodes(function) for name in _added_to(node))
    own = locals_of(function)
    for name in candidates:
        if name in own and (returns := _returns_of(name, function)):
            return name, returns
    return None


def _returns_of(name: str, function: ast.FunctionDef) -> list[ast.Return]:
    """Empty unless every mention sets it at first, adds to it, or returns it plus something else."""
    allowed, returns = set(_first_setting(name, function)), []
    for node in own_nodes(function):
        allowed.update(_added_to(node))
        if isinstance(node, ast.Return) and node.value and (term := _term_named(name, node.value)):
            allowed.add(term)
            returns.append(node)
    mentions = [node for node in ast.walk(function) if isinstance(node, ast.Name) and node.id == name]
    return returns if allowed.issuperset(mentions) and not _bound_otherwise(name, function) else []


def _added_to(node: ast.AST) -> list[ast.Name]:
    """The mentions of n in `n += 1` or `n = n + 1`."""
    match node:
        case ast.AugAssign(ast.Name() as target, ast.Add() | ast.Sub()):
            return [target]
        case ast.Assign([ast.Name(name) as target], value) if term := _term_named(name, value):
            return [target, term]
    return []


def _term_named(name: str, value: ast.expr) -> ast.Name | None:
    """The variable, if the value is a sum in which it is added just once."""
    terms = [term for term in _added_terms(value) if isinstance(term, ast.Name) and term.id == name]
    return terms[0] if len(terms) == 1 else None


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
