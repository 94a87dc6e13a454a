"""Finding a function's syntax tree, and making sure that it is the tree of the code that runs."""

import __future__

import ast
import linecache
import warnings
from collections.abc import Iterator
from functools import lru_cache
from types import CodeType, FunctionType
from typing import Any, NamedTuple

from cardprob.outside.surroundings import codes_within

FUTURE_FLAGS = __future__.annotations.compiler_flag


class Definition(NamedTuple):
    node: ast.FunctionDef | ast.Lambda
    owner: str | None  # the class in which it stands, which decides what `self.__name` means


def definition_of(function: FunctionType) -> Definition | None:
    """None if there is no source, or if the source has been edited since the function was made."""
    code = function.__code__
    tree = _file_of(function)
    for statement in tree.body:
        reaches_it = (statement.end_lineno or 0) >= code.co_firstlineno >= _first_line(statement)
        found = _find(code, statement, None) if reaches_it else None
        # A notebook compiles each statement by itself, and a module compiles them together.
        if found and (_compiles_to(code, [statement]) or _compiles_to(code, tree.body)):
            return found if len(_on_the_line(tree, statement)) == 1 else None
    return None


def _file_of(function: FunctionType) -> ast.Module:
    try:
        return _parsed("".join(linecache.getlines(function.__code__.co_filename, function.__globals__)))
    except (SyntaxError, ValueError):
        return ast.Module([], [])


def _on_the_line(tree: ast.Module, statement: ast.stmt) -> list[ast.stmt]:
    """With semicolons, another statement could hold a lambda that begins on the same line."""
    return [other for other in tree.body if statement.lineno in (other.lineno, other.end_lineno)]


@lru_cache(16)
def _parsed(source: str) -> ast.Module:
    with warnings.catch_warnings(action="ignore"):  # they were given when it was first compiled
        return ast.parse(source)


def _compiles_to(code: CodeType, statements: list[ast.stmt]) -> bool:
    try:
        with warnings.catch_warnings(action="ignore"):
            flags = code.co_flags & FUTURE_FLAGS
            module = compile(ast.Module(statements, []), code.co_filename, "exec", flags, dont_inherit=True)
    except SyntaxError:
        return False
    return code in codes_within(module)


def _find(code: CodeType, tree: ast.AST, owner: str | None) -> Definition | None:
    """The one definition that has this code's name and first line."""
    found = [
        definition
        for definition in _definitions(tree, owner)
        if getattr(definition.node, "name", "<lambda>") == code.co_name
        and _first_line(definition.node) == code.co_firstlineno
    ]
    if len(found) > 1:  # lambdas on one line. The innermost that holds all the code is the one.
        found = [definition for definition in found if _spans(definition.node, code)][-1:]
    return found[0] if len(found) == 1 else None


def _spans(node: Any, code: CodeType) -> bool:
    places = [place for place in code.co_positions() if None not in place and place[2:] != (0, 0)]
    body = node.body if isinstance(node, ast.Lambda) else node
    start, end = (body.lineno, body.col_offset), (body.end_lineno, body.end_col_offset)
    is_its_body = any(((line, column), (last, stop)) == (start, end) for line, last, column, stop in places)
    inside = all(start <= (line, column) and (last, stop) <= end for line, last, column, stop in places)
    return inside and (is_its_body or not isinstance(body, ast.Lambda)) and bool(places)


def _definitions(node: ast.AST, owner: str | None) -> Iterator[Definition]:
    if isinstance(node, ast.FunctionDef | ast.Lambda):
        yield Definition(node, owner)
    for child in ast.iter_child_nodes(node):
        yield from _definitions(child, node.name if isinstance(node, ast.ClassDef) else owner)


def _first_line(node: ast.stmt | ast.Lambda) -> int:
    return min(part.lineno for part in [node, *getattr(node, "decorator_list", [])])
