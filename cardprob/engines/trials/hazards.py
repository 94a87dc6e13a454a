"""The uses of a card that a stand-in would not be told of. They are looked for in the source."""

import ast
import builtins
import contextlib
import dataclasses
import operator
import sys
from collections.abc import Callable, Iterator, Mapping, Sequence
from itertools import pairwise
from types import FunctionType, ModuleType
from typing import Any, NamedTuple

from cardprob.problems.surroundings import Surroundings, codes_within
from cardprob.program.syntax.definitions import definition_of, statement_around

from .liveness import mentioned

# These look at a value's identity or its true type, or can swallow an error.
BLIND_CALLS: list[Any] = [type, id, callable, sys.getsizeof, contextlib.suppress]
BLIND_CALLS += [value for name, value in vars(operator).items() if name.startswith("is_")]
BLIND_CALLS += [
    getattr(dataclasses, name) for name in ("is_dataclass", "fields", "asdict", "astuple", "replace")
]
BROAD_ERRORS = {"TypeError", "Exception", "BaseException"}
UNKNOWN = object()


class Hazard(NamedTuple):
    what: str
    affects: Callable[[Any], bool] = lambda card: True


def hazards_in(surroundings: Surroundings) -> list[Hazard]:
    functions = [value for _, value in surroundings.reached.values() if type(value) is FunctionType]
    return [hazard for function in functions if surroundings.is_users(function) for hazard in _of(function)]


def _of(function: FunctionType) -> Iterator[Hazard]:
    definition, name = definition_of(function), function.__name__
    if name == "__annotate__":  # Python 3.14 makes one for a class's annotations, and it never sees a card
        return
    if definition:
        tree: ast.AST | None = definition.node
    else:
        tree = statement_around(function) if name == "<lambda>" else None
    if tree is None:
        # Those that dataclasses and namedtuples generate look at a card in no way that it would miss.
        if not (name.startswith("__") and function.__code__.co_filename == "<string>"):
            yield Hazard(f"{name} has no source that can be read")
        return
    variables = {
        name
        for code in codes_within(function.__code__)
        for name in code.co_varnames + code.co_freevars + code.co_cellvars
    }
    scope = {
        key: value for key, value in (vars(builtins) | function.__globals__).items() if key not in variables
    }
    for node in ast.walk(tree):
        for what, affects in _at(node, scope):
            yield Hazard(f"line {vars(node)['lineno']}, in {name}, {what}", affects)


def _at(node: ast.AST, scope: dict[str, Any]) -> Iterator[Hazard]:
    match node:
        case ast.Compare(first, operators, others):
            for (left, right), relation in zip(pairwise([first, *others]), operators, strict=True):
                if isinstance(relation, ast.Is | ast.IsNot):
                    yield _identity([_value(left, scope), _value(right, scope)])
        case ast.MatchSingleton(value):
            yield _identity([value])
        case ast.MatchSequence() | ast.MatchMapping():
            yield Hazard("matches a pattern against what may be a card", _is_container)
        case ast.Name(name, ast.Load()) | ast.Attribute(_, name) if _is_blind(_value(node, scope)):
            yield Hazard(f"uses {name}()")
        case ast.alias(name) if any(name == call.__name__ for call in BLIND_CALLS):
            yield Hazard(f"imports {name}")
        case ast.Attribute(_, "is_" | "is_not" | "suppress" | "is_dataclass" as name):  # of a local import
            yield Hazard(f"uses {name}()")
        case ast.ExceptHandler(kinds) if kinds is None or BROAD_ERRORS & mentioned(kinds):
            yield Hazard("catches every TypeError (name a narrower error)")


def _is_blind(function: Any) -> bool:
    return any(function is call for call in BLIND_CALLS)


def _identity(operands: list[Any]) -> Hazard:
    """If one side is a constant, `is` is safe on any card that is not that constant."""
    known = [operand for operand in operands if operand is not UNKNOWN]
    return Hazard("compares with `is` (write ==)", lambda card: not known or card is known[0])


def _is_container(card: Any) -> bool:
    return isinstance(card, Sequence | Mapping) and not isinstance(card, str | bytes)


def _value(node: ast.expr, scope: dict[str, Any]) -> Any:
    """That of a constant, a global, or an attribute of a class or a module."""
    match node:
        case ast.Constant(value):
            return value
        case ast.Name(name):
            return scope.get(name, UNKNOWN)
        case ast.Attribute(owner, name) if isinstance(found := _value(owner, scope), type | ModuleType):
            return getattr(found, name, UNKNOWN)
    return UNKNOWN
