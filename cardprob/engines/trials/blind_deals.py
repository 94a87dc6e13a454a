"""Finding the calls of `deal` whose order the source never reads. Those need ask only for a hand."""

import ast
from collections.abc import Sequence
from fractions import Fraction
from functools import lru_cache
from itertools import islice
from types import CodeType, FrameType, FunctionType
from typing import Any

from cardprob.cards.card import Card
from cardprob.problems.surroundings import Surroundings, codes_within
from cardprob.program.syntax.definitions import definition_of
from cardprob.support.mutation import kinds_within

BLIND = {"sum", "sorted", "min", "max", "len"}
COPYING = {"list", "tuple"}
PLAIN = {int, str, Card, Fraction, type(None), tuple}  # sums of these are exact, and their order is total

CallEnd = tuple[str, int | None, int | None]  # a file, and the line and column at which a call ends


class BlindDeals:
    def __init__(self, surroundings: Surroundings) -> None:
        reached = [value for _, value in surroundings.reached.values()]
        functions = [f for f in reached if type(f) is FunctionType and surroundings.is_users(f)]
        has_own_methods = any(f.__name__ in ("shuffle_in", "__eq__", "__radd__") for f in functions)
        self._places = set() if has_own_methods else {place for f in functions for place in _blind_in(f)}

    def include(self, caller: FrameType, labels: Sequence[Any]) -> bool:
        is_blind = (caller.f_code.co_filename, *_end_of(caller.f_code, caller.f_lasti)) in self._places
        return is_blind and PLAIN.issuperset(kinds_within(tuple(labels)))


@lru_cache(1000)
def _end_of(code: CodeType, instruction: int) -> tuple[int | None, int | None]:
    _, line, _, column = next(islice(code.co_positions(), instruction // 2, None))
    return line, column


def _blind_in(function: FunctionType) -> list[CallEnd]:
    codes = list(codes_within(function.__code__))
    if not any("deal" in code.co_names for code in codes) or not (definition := definition_of(function)):
        return []
    names = {*function.__globals__, *(name for c in codes for name in c.co_varnames + c.co_cellvars)}
    if names & {*BLIND, *COPYING} or any({"locals", "vars", "eval"} & set(c.co_names) for c in codes):
        return []
    uses = _Uses(definition.node)
    return [
        (function.__code__.co_filename, node.end_lineno, node.end_col_offset)
        for node in ast.walk(definition.node)
        if isinstance(node, ast.Call) and _is_deal(node) and uses.is_blind(node, frozenset())
    ]


def _is_deal(node: ast.AST) -> bool:
    return isinstance(node, ast.Call) and getattr(node.func, "attr", "") == "deal"


class _Uses:
    def __init__(self, function: ast.AST) -> None:
        self.nodes = list(ast.walk(function))
        self.parent = {child: node for node in self.nodes for child in ast.iter_child_nodes(node)}

    def is_blind(self, cards: ast.AST, assumed: frozenset[str]) -> bool:
        """Is the order of this expression's cards never read, if that of the assumed variables is not?"""
        match user := self.parent[cards]:
            case ast.Call(ast.Name(name), [_], []):
                return name in BLIND or (name in COPYING and self.is_blind(user, assumed))
            case ast.Call(ast.Attribute(_, "shuffle_in"), [_], []) | ast.Attribute(_, "count") | ast.Expr():
                return True
            case ast.Compare(_, [ast.In() | ast.NotIn()], [container]):
                return container is cards
            case ast.BinOp(op=ast.Add()):
                return self.is_blind(user, assumed)
            case ast.Starred() if isinstance(self.parent[user], ast.List | ast.Tuple):
                return self.is_blind(self.parent[user], assumed)
            case ast.Assign([ast.Name(name)]):
                return self._variable_is_blind(name, assumed)
            case ast.Tuple(values) if targets := _unpacked_into(self.parent[user], len(values)):
                return self._variable_is_blind(targets[values.index(cards)], assumed)  # type: ignore[arg-type]
            case ast.AugAssign(ast.Name(name), ast.Add()):
                return self._is_unshared(name) and self._variable_is_blind(name, assumed)
        return False

    def _variable_is_blind(self, name: str, assumed: frozenset[str]) -> bool:
        if name in assumed:
            return True
        if any(name in node.names for node in self.nodes if isinstance(node, ast.Global | ast.Nonlocal)):
            return False
        reads = [node for node in self._mentions(name) if isinstance(node.ctx, ast.Load)]
        return all(self.is_blind(read, assumed | {name}) for read in reads)

    def _is_unshared(self, name: str) -> bool:
        """`+=` changes a list in place, so no other name may hold it."""
        if any(getattr(node, "arg", None) == name for node in self.nodes):
            return False
        stores = [self.parent[node] for node in self._mentions(name) if isinstance(node.ctx, ast.Store)]
        return all(isinstance(store, ast.AugAssign) or _makes_it_new(store) for store in stores)

    def _mentions(self, name: str) -> list[ast.Name]:
        return [node for node in self.nodes if isinstance(node, ast.Name) and node.id == name]


def _unpacked_into(statement: ast.AST, count: int) -> list[str] | None:
    """The variables of `a, b = ..., ...`."""
    match statement:
        case ast.Assign([ast.Tuple(targets)]) if [type(target) for target in targets] == [ast.Name] * count:
            return [vars(target)["id"] for target in targets]
    return None


def _makes_it_new(store: ast.AST) -> bool:
    match store:
        case ast.Assign([_], value):
            return isinstance(value, ast.List | ast.Tuple) or _is_deal(value)
    return False
