"""Which variables are live at each statement: those whose present values the rest of play may read."""

import ast
from collections.abc import Iterator
from typing import NamedTuple

Variables = frozenset[str]
SCOPES = (ast.FunctionDef, ast.AsyncFunctionDef, ast.Lambda, ast.ClassDef)
COMPREHENSIONS = (ast.ListComp, ast.SetComp, ast.DictComp, ast.GeneratorExp)
NOTHING: Variables = frozenset()


class Exits(NamedTuple):
    """What is live wherever control may jump to."""

    on_break: Variables = NOTHING
    on_continue: Variables = NOTHING
    on_error: Variables = NOTHING  # also on any other way out, if there is a `finally`


class Liveness:
    """Backward dataflow over a simplified body. To call a variable live is always safe: less then merges."""

    def __init__(self, body: list[ast.stmt]) -> None:
        self.before: dict[ast.stmt, Variables] = {}
        self.after_value: dict[
            ast.stmt, Variables
        ] = {}  # once its value or test is known, but not yet stored
        self._block(body, NOTHING, Exits())

    def _block(self, block: list[ast.stmt], live: Variables, exits: Exits) -> Variables:
        for statement in reversed(block):
            live = self.before[statement] = self._statement(statement, live, exits) | exits.on_error
        return live

    def _statement(self, node: ast.stmt, live: Variables, exits: Exits) -> Variables:
        match node:
            case ast.Break():
                return exits.on_break
            case ast.Continue():
                return exits.on_continue
            case ast.Return(value):
                return self._through(node, value, NOTHING, exits)
            case ast.Expr(value):
                return self._through(node, value, live, exits)
            case ast.Assign(targets, value):
                for target in reversed(targets):
                    live = _before_storing(target, live)
                return self._through(node, value, live, exits)
            case ast.AugAssign(target, _, value):
                return self._through(node, value, live | mentioned(target), exits) | mentioned(target)
            case ast.If(test, body, orelse):
                branches = self._block(body, live, exits) | self._block(orelse, live, exits)
                return self._through(node, test, branches, exits)
            case ast.While() | ast.For():
                return self._loop(node, live, exits)
            case ast.Try(body, handlers, orelse, final):
                caught = NOTHING.union(live, *exits, *map(mentioned, [*handlers, *final]))
                guarded = exits._replace(on_error=caught)
                return self._block(body, caught.union(*map(mentioned, orelse)), guarded)
            case ast.Match(subject, cases):
                tests = [part for case in cases for part in (case.pattern, case.guard) if part]
                bodies = [self._block(case.body, live, exits) for case in cases]
                return live.union(*map(mentioned, [subject, *tests]), *bodies)
            case ast.FunctionDef(name):
                return (live - {name}) | mentioned(node)
            case ast.With() | ast.TryStar():  # which may hold jumps
                return live.union(mentioned(node), *exits)
        return live | mentioned(node)

    def _through(self, node: ast.stmt, value: ast.expr | None, live: Variables, exits: Exits) -> Variables:
        self.after_value[node] = live | exits.on_error
        return _before_evaluating(value, live) if value else live

    def _loop(self, node: ast.While | ast.For, live: Variables, exits: Exits) -> Variables:
        """Every `while` has become `while True`, and every `for` runs over a variable."""
        leaving = NOTHING
        if isinstance(node, ast.For):
            leaving = self._block(node.orelse, live, exits) | mentioned(node.iter)
        head = leaving
        while True:
            inside = self._block(node.body, head, exits._replace(on_break=live, on_continue=head))
            if isinstance(node, ast.For):
                inside = _before_storing(node.target, inside)
            if inside <= head:
                return head
            head |= inside


def _before_storing(target: ast.expr, live: Variables) -> Variables:
    if isinstance(target, ast.Name):
        return live - {target.id}
    if isinstance(target, ast.Tuple | ast.List):
        for part in reversed(target.elts):
            live = _before_storing(part, live)
        return live
    return (
        _before_storing(target.value, live) if isinstance(target, ast.Starred) else live | mentioned(target)
    )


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


def mentioned(node: ast.AST, apart_from: ast.AST | None = None) -> Variables:
    """The variables that some code names, less those that belong to a function or comprehension inside it."""
    if node is apart_from:
        return NOTHING
    if isinstance(node, ast.Name):
        return frozenset([node.id])
    names = NOTHING.union(*(mentioned(child, apart_from) for child in ast.iter_child_nodes(node)))
    if isinstance(node, COMPREHENSIONS):
        own = NOTHING.union(*(_stored(generator.target) for generator in node.generators))
        return (names - own) | mentioned(node.generators[0].iter, apart_from)
    if isinstance(node, ast.FunctionDef | ast.Lambda):
        outside = [
            node.args,
            *getattr(node, "decorator_list", []),
            *filter(None, [getattr(node, "returns", None)]),
        ]
        return (names - locals_of(node)).union(*map(mentioned, outside))
    return names


def _stored(target: ast.expr) -> Variables:
    return frozenset(
        n.id for n in ast.walk(target) if isinstance(n, ast.Name) and isinstance(n.ctx, ast.Store)
    )


def own_nodes(node: ast.AST) -> Iterator[ast.AST]:
    """All that is inside a node, without going into the bodies of functions and classes."""
    for child in ast.iter_child_nodes(node):
        yield child
        if not isinstance(child, SCOPES):
            yield from own_nodes(child)


def parameters_of(function: ast.FunctionDef | ast.Lambda) -> list[str]:
    given = function.args
    every = [*given.posonlyargs, *given.args, given.vararg, *given.kwonlyargs, given.kwarg]
    return [parameter.arg for parameter in every if parameter]


def locals_of(function: ast.FunctionDef | ast.Lambda) -> Variables:
    nodes = list(own_nodes(function))
    hidden = {name for node in nodes if isinstance(node, ast.comprehension) for name in ast.walk(node.target)}
    bound, declared = set(parameters_of(function)), set[str]()
    for node in nodes:
        match node:
            case ast.Name(name, ast.Store() | ast.Del()) if node not in hidden:
                bound.add(name)
            case ast.alias(name, alias):
                bound.add(alias or name.partition(".")[0])
            case ast.Global(names) | ast.Nonlocal(names):
                declared.update(names)
            case ast.MatchMapping(rest=str(name)):
                bound.add(name)
            case ast.stmt() | ast.excepthandler() | ast.pattern() if isinstance(
                getattr(node, "name", None), str
            ):
                bound.add(vars(node)["name"])
    return frozenset(bound - declared)
