"""Rewriting a function into fewer kinds of statement, so that nothing hides on the interpreter's stack."""

import ast
import itertools
from collections.abc import Mapping
from typing import Any

from .gathering import GATHERINGS, SHORT_CIRCUITING
from .liveness import SCOPES

FRAME = "_cp"  # the variable through which rewritten code reaches its frame
EACH = "_cp_each"  # the name of a function that stands for a comprehension
COMPREHENSION = """
def NAME(_cp_items, _cp_gathering):
    _cp_kept = []
    LOOPS
    return _cp_gathering.finish(_cp_kept)
"""
GATHER = """
_cp_item = ITEM
if _cp_gathering.add(_cp_kept, _cp_item):
    return _cp_gathering.finish(_cp_kept)
"""

_serials = itertools.count()  # a variable of one function must not hide another's that encloses it


def code(template: str, at: ast.AST, **parts: Any) -> list[ast.stmt]:
    """Statements from a template, placed on a node's lines. Each part is a name, an expression or a block."""
    tree = ast.parse(template)
    for node in ast.walk(tree):
        ast.copy_location(node, at)
    return _Filling(parts).visit(tree).body


def expression(template: str, at: ast.AST, **parts: Any) -> ast.expr:
    return vars(code(template, at, **parts)[0])["value"]


class _Filling(ast.NodeTransformer):
    def __init__(self, parts: dict[str, Any]) -> None:
        self.parts = parts

    def visit_Expr(self, node: ast.Expr) -> Any:
        block = self.parts.get(getattr(node.value, "id", ""))
        return block if isinstance(block, list) else self.generic_visit(node)

    def visit_Name(self, node: ast.Name) -> Any:
        part = self.parts.get(node.id, node.id)
        return ast.copy_location(ast.Name(part, node.ctx), node) if isinstance(part, str) else part

    def visit_FunctionDef(self, node: ast.FunctionDef) -> Any:
        node.name = self.parts.get(node.name, node.name)
        return self.generic_visit(node)


def _temporary(role: str) -> str:
    return f"_cp_{role}_{next(_serials)}"


class Simplifier(ast.NodeTransformer):
    """Each rewriting does just what the original would, on the same lines."""

    def __init__(self, meanings: Mapping[str, Any], first: str | None, shuffles: bool) -> None:
        """`meanings` has the globals and builtins that matter here, and `first` is the first parameter.

        If the trial `shuffles` a list, any use of a card can ask a question, and not only a call.
        """
        self.meanings, self.first, self.shuffles = meanings, first, shuffles
        self._helpers: list[ast.stmt] = []  # to be defined just before the statement in hand

    def block(self, statements: list[ast.stmt]) -> list[ast.stmt]:
        return [new for statement in statements for new in self.visit(statement)]

    def visit(self, node: ast.AST) -> Any:
        if isinstance(node, SCOPES):
            return [node] if isinstance(node, ast.stmt) else node
        if not isinstance(node, ast.stmt):
            return super().visit(node)
        if lowered := self._lowered(node):
            return self.block(lowered)
        outer, self._helpers = self._helpers, []
        self.generic_visit(node)
        helpers, self._helpers = self._helpers, outer
        return [*helpers, node]

    def _lowered(self, node: ast.stmt) -> list[ast.stmt] | None:
        """Simpler statements that do the same, or None if this one is simple already."""
        match node:
            case ast.Global() | ast.Nonlocal() | ast.AnnAssign(value=None):
                return code("pass", node)
            case ast.AnnAssign(target, _, ast.expr() as value):
                return code("TARGET = VALUE", node, TARGET=target, VALUE=value)
            case ast.While(test, _, orelse) if orelse or getattr(test, "value", None) is not True:
                return _while_true(node)
            case ast.For(ast.Name(name), ast.Call(function, start, [])) if self._is_counting(
                function, start, node
            ):
                return _counting_loop(node, name, start)
            case ast.For(_, items) if not getattr(items, "id", "").startswith("_cp_loop"):
                iterator = _temporary("loop")
                node.iter = expression(iterator, items)
                return [*code(f"{iterator} = {FRAME}.iterate(ITEMS)", items, ITEMS=items), node]
            case ast.AugAssign(ast.Attribute() | ast.Subscript(), _, value) if calls_in(value):
                return _in_steps(node)
        return None

    def _is_counting(self, function: ast.expr, arguments: list[ast.expr], loop: ast.For) -> bool:
        """Is it `for n in itertools.count(1)`, with a constant start and a body that leaves n alone?"""
        meaning = self.meanings.get(getattr(function, "id", ""))
        if (
            isinstance(function, ast.Attribute)
            and self.meanings.get(getattr(function.value, "id", "")) is itertools
        ):
            meaning = getattr(itertools, function.attr, None)
        whole = all(type(getattr(argument, "value", None)) is int for argument in arguments)
        stores = [n for n in ast.walk(loop) if isinstance(n, ast.Name) and not isinstance(n.ctx, ast.Load)]
        alone = [n.id for n in stores].count(vars(loop.target)["id"]) == 1
        return meaning is itertools.count and whole and len(arguments) <= 1 and alone

    def visit_Call(self, node: ast.Call) -> Any:
        name = getattr(node.func, "id", "")
        if (
            name == "super" and not node.args and self.first
        ):  # the rewritten function has no arguments to find
            return expression(f"super(__class__, {self.first})", node)
        if name in GATHERINGS and name in self.meanings and len(node.args) == 1 and not node.keywords:
            items = node.args[0]
            reads_alike = isinstance(items, ast.ListComp) and name not in SHORT_CIRCUITING
            if (isinstance(items, ast.GeneratorExp) or reads_alike) and _may_ask(items, self.shuffles):
                return self._as_loop(items, name)
        return self.generic_visit(node)

    def visit_Compare(self, node: ast.Compare) -> Any:
        self.generic_visit(node)
        is_literal = isinstance(node.comparators[0], ast.Constant | ast.Set)
        if len(node.ops) > 1 or not isinstance(node.ops[0], ast.In | ast.NotIn) or is_literal:
            return node
        test = f"{FRAME}.contains(CARD, ITEMS)"
        template = test if isinstance(node.ops[0], ast.In) else f"not {test}"
        return expression(template, node, CARD=node.left, ITEMS=node.comparators[0])

    def visit_ListComp(self, node: ast.ListComp) -> Any:
        return self._as_loop(node, "list") if _may_ask(node) else node

    def _left_alone(self, node: ast.expr) -> ast.expr:
        return node

    visit_GeneratorExp = visit_SetComp = visit_DictComp = _left_alone

    def _as_loop(self, node: Any, gathering: str) -> ast.expr:
        """A call of a new function, which is how Python itself defines a comprehension."""
        name, body = _temporary("each"), code(GATHER, node, ITEM=node.elt)
        for generator in reversed(node.generators):
            for test in reversed(generator.ifs):
                body = code("if TEST: BODY", node, TEST=test, BODY=body)
            items = "_cp_items" if generator is node.generators[0] else generator.iter
            body = code("for TARGET in ITEMS: BODY", node, TARGET=generator.target, ITEMS=items, BODY=body)
        self._helpers += code(COMPREHENSION, node, NAME=name, LOOPS=body)
        call = f"{name}({FRAME}.iterate(ITEMS), {FRAME}.gatherings[{gathering!r}])"
        return expression(call, node, ITEMS=self.visit(node.generators[0].iter))


def calls_in(node: ast.AST) -> bool:
    return any(isinstance(part, ast.Call) for part in ast.walk(node))


def _may_ask(comprehension: Any, without_calls: bool = False) -> bool:
    """Does it make a call for each item, and hold nothing that depends on which function it is in?"""
    first, *others = comprehension.generators
    bound_to_scope = any(
        isinstance(part, ast.NamedExpr) or getattr(part, "id", "") == "super"
        for part in ast.walk(comprehension)
    )
    has_calls = any(map(calls_in, [comprehension.elt, *first.ifs, *others]))
    return (has_calls or without_calls) and not bound_to_scope


def _while_true(loop: ast.While) -> list[ast.stmt]:
    if not loop.orelse:
        return code("while True:\n if not TEST: break\n BODY", loop, TEST=loop.test, BODY=loop.body)
    template = "DONE = False\nwhile True:\n if not TEST: DONE = True; break\n BODY\nif DONE: ELSE"
    return code(template, loop, DONE=_temporary("done"), TEST=loop.test, BODY=loop.body, ELSE=loop.orelse)


def _counting_loop(loop: ast.For, name: str, arguments: list[ast.expr]) -> list[ast.stmt]:
    """In this form the variable can be seen to be a counter."""
    start = vars(arguments[0])["value"] if arguments else 0
    return code(f"{name} = {start - 1}\nwhile True:\n {name} += 1\n BODY", loop, BODY=loop.body)


def _in_steps(node: ast.AugAssign) -> list[ast.stmt] | None:
    """`scores[seat] += play()`, with what it has looked up so far in variables."""
    target: Any = node.target
    owner, key, value = _temporary("owner"), _temporary("key"), _temporary("value")
    steps = code(f"{owner} = OWNER", node, OWNER=target.value)
    if isinstance(target, ast.Attribute):
        place = f"{owner}.{target.attr}"
    elif any(isinstance(part, ast.Slice) for part in ast.walk(target.slice)):
        return None
    else:
        place = f"{owner}[{key}]"
        steps += code(f"{key} = KEY", node, KEY=target.slice)
    node.target = ast.copy_location(ast.Name(value, ast.Store()), node)
    return [*steps, *code(f"{value} = {place}", node), node, *code(f"{place} = {value}", node)]
