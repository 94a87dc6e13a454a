"""Which names are a function's own, and where each name is found as it runs."""

import ast
import builtins
from collections.abc import Iterator
from copy import deepcopy
from functools import lru_cache
from typing import Any

from cardprob.maths.diagrams.diagram import Diagram
from cardprob.program.cells import MISSING, Cell, has_leaf, replaced
from cardprob.program.flow import fail_if
from cardprob.program.state import now, refuse

COMPREHENSIONS = (ast.ListComp, ast.SetComp, ast.DictComp, ast.GeneratorExp)
FUNCTIONS = (ast.FunctionDef, ast.AsyncFunctionDef, ast.Lambda, ast.ClassDef)
ITEMS = ".items"  # the parameter, which no name of the user's can hide
NAMES = {ast.ListComp: "<listcomp>", ast.SetComp: "<setcomp>", ast.DictComp: "<dictcomp>"}


class Outline:
    """What is known of a function before it runs."""

    def __init__(self, node: ast.FunctionDef | ast.Lambda, file: str, is_users: bool) -> None:
        self.node, self.file, self.is_users = node, file, is_users
        self.name = getattr(node, "name", "<lambda>")
        self.body: list[ast.stmt] = (
            node.body
            if isinstance(node.body, list)
            else [ast.copy_location(ast.Return(node.body), node.body)]
        )
        own = [inner for statement in self.body for inner in own_nodes(statement)]
        declared = [inner for inner in own if isinstance(inner, ast.Global | ast.Nonlocal)]
        self.globals = {name for inner in declared if isinstance(inner, ast.Global) for name in inner.names}
        given = node.args
        self.positional = [argument.arg for argument in given.posonlyargs + given.args]
        self.is_simple = not (given.vararg or given.kwarg or given.kwonlyargs)
        self.parameters = {a.arg for a in [*given.kwonlyargs, given.vararg, given.kwarg] if a} | {
            *self.positional
        }
        shared = {name for inner in declared for name in inner.names}
        self.variables = {name for inner in own for name in _bound_by(inner)} - shared - self.parameters
        returned = [inner.value for inner in own if isinstance(inner, ast.Return) and inner.value]
        self.returned = {name_of(part) for value in returned for part in ast.walk(value)}
        self.is_a_loop = any(self.name in _called_last(value) for value in returned)
        self.is_generator = any(isinstance(inner, ast.Yield | ast.YieldFrom) for inner in own)

    @staticmethod
    def bound_in(statement: ast.stmt) -> list[str]:
        return [name for inner in own_nodes(statement) for name in _bound_by(inner)]


@lru_cache(200)
def body_outline_of(node: ast.ClassDef, file: str) -> Outline:
    """A class's body, as a function of no arguments."""
    function: Any = ast.parse(f"def {node.name}(): pass").body[0]
    function.body = with_private_names(node, node.name).body
    return Outline(ast.copy_location(function, node), file, is_users=True)


@lru_cache(2000)
def outline_of(node: Any, file: str, is_users: bool) -> Outline:
    """The same one in every attempt, since a plan knows places in the code by their nodes."""
    return Outline(_as_function(node) if isinstance(node, COMPREHENSIONS) else node, file, is_users)


def _as_function(node: Any) -> ast.FunctionDef:
    element = ast.Tuple([node.key, node.value], ast.Load()) if type(node) is ast.DictComp else node.elt
    body: list[ast.stmt] = [ast.Expr(ast.Yield(element))]
    for loop in reversed(node.generators):
        for condition in reversed(loop.ifs):
            body = [ast.If(condition, body, [])]
        items = ast.Name(ITEMS, ast.Load()) if loop is node.generators[0] else loop.iter
        body = [(ast.AsyncFor if loop.is_async else ast.For)(loop.target, items, body, [])]
    if named := [inner.target.id for inner in ast.walk(node) if type(inner) is ast.NamedExpr]:
        body.insert(0, ast.Nonlocal(named))
    function: Any = ast.parse("def comprehension(items): pass").body[0]
    function.name, function.args.args[0].arg, function.body = NAMES.get(type(node), "<genexpr>"), ITEMS, body
    return ast.fix_missing_locations(ast.copy_location(function, node))


def own_nodes(node: ast.AST) -> Iterator[ast.AST]:
    """The nodes that belong to the same function. Of a comprehension, that leaves out its loop variables."""
    yield node
    if isinstance(node, ast.FunctionDef | ast.Lambda):
        children: Any = [
            *getattr(node, "decorator_list", []),
            *node.args.defaults,
            *filter(None, node.args.kw_defaults),
        ]
    elif isinstance(node, ast.comprehension):
        children = [node.iter, *node.ifs]
    else:
        children = () if isinstance(node, FUNCTIONS) else ast.iter_child_nodes(node)
    for child in children:
        yield from own_nodes(child)


def _bound_by(node: ast.AST) -> list[str]:
    match node:
        case ast.Name(name, ast.Store() | ast.Del()):
            return [name]
        case ast.alias(name, other):
            return [other or name.partition(".")[0]]
        case ast.MatchMapping(rest=str(name)):
            return [name]
    defined = getattr(node, "name", None)
    return [defined] if isinstance(defined, str) else []


def with_private_names(node: Any, owner: str | None) -> Any:
    """In a class, Python reads `__name` as `_Class__name`, and the tree does not show it."""

    def private(tree: ast.AST) -> list[tuple[ast.AST, str]]:
        places = [
            (inner, field)
            for inner in ast.walk(tree)
            for field in ("attr", "id", "arg")
            if type(inner) is not ast.keyword
        ]
        names = [(inner, field, getattr(inner, field, None) or "") for inner, field in places]
        return [
            (inner, field)
            for inner, field, name in names
            if name.startswith("__") and not name.endswith("__")
        ]

    if not (owner and owner.strip("_") and private(node)):
        return node
    for inner, field in private(node := deepcopy(node)):
        setattr(inner, field, f"_{owner.lstrip('_')}{getattr(inner, field)}")
    return node


class Scope:
    """The variables of one call."""

    __slots__ = ("cells", "is_a_class", "module", "outer", "outline", "result")

    def __init__(
        self, outline: Outline, cells: dict[str, Cell], outer: "Scope | None", module: dict[str, Any]
    ) -> None:
        self.outline, self.cells, self.module, self.is_a_class = outline, cells, module, False
        # A method skips the names of its class.
        self.outer: Scope | None = outer.outer if outer and outer.is_a_class else outer
        self.result: Any = None

    def cell(self, name: str) -> Cell | None:
        """None for a global."""
        scope: Scope | None = self
        while scope:
            if name in scope.cells:
                return scope.cells[name]
            scope = None if name in scope.outline.globals else scope.outer
        return None

    def read(self, name: str) -> Any:
        cell = self.cells.get(name) or self.cell(name)
        value = (cell or now.host.attribute_cell(self.module, name)).get()
        if value is not MISSING and (type(value) is not Diagram or value.is_plain):
            return value
        if (is_unset := has_leaf(value, MISSING)) is False:
            return value
        if self.is_a_class and name in self.cells:
            refuse(f"a class whose body reads {name} before it sets it")
        if cell is None and name in vars(builtins):
            return replaced(value, MISSING, vars(builtins)[name])
        if name in self.cells:
            lack: Exception = UnboundLocalError(
                f"cannot access local variable '{name}' where it is not associated with a value"
            )
        else:
            lack = NameError(f"name '{name}' is not defined")
        fail_if(is_unset, lack)
        return replaced(value, MISSING)

    def write(self, name: str, value: Any) -> None:
        cell = self.cells.get(name) or (self._temporary(name) if "." in name else self.cell(name))
        (cell or now.host.attribute_cell(self.module, name)).set(value)

    def _temporary(self, name: str) -> Cell:
        self.cells[name] = Cell(MISSING, self.result)
        return self.cells[name]


def _called_last(node: ast.expr) -> list[Any]:
    """The names of the functions whose value may be this expression's own."""
    if isinstance(node, ast.IfExp):
        return _called_last(node.body) + _called_last(node.orelse)
    return [name_of(node.func)] if isinstance(node, ast.Call) else []


def name_of(node: ast.AST) -> Any:
    """What a variable, an attribute or a dict's fixed key is called. A temporary has its variable's name."""
    match node:
        case ast.Name(name):
            return name.partition(".")[0]
        case ast.Attribute(_, name) | ast.Subscript(_, ast.Constant(str(name))):
            return name
    return None


def names_added(node: ast.expr) -> list[Any]:
    """Those in a sum, such as the `n` of `n + 1`."""
    match node:
        case ast.BinOp(left, ast.Add(), right):
            return names_added(left) + names_added(right)
        case ast.BinOp(left, ast.Sub()):
            return names_added(left)
    return [name_of(node)]
