"""Running statements. Those that hold others are generators, so that a `yield` can pass out through them."""

import ast
import importlib
from collections.abc import Callable, Iterator
from typing import Any

from cardprob.maths.diagrams.diagram import Condition, Diagram, both, negated
from cardprob.program.cells import MISSING
from cardprob.program.flow import (
    any_of,
    fail,
    holds,
    known,
    leave,
    purely,
    rejoin,
    resume,
    spread,
    steps_when,
    taken_back,
)
from cardprob.program.state import Impure, Stopped, Way, now, refuse
from cardprob.program.values.arithmetic import combined
from cardprob.program.values.base import Entry, Value, view
from cardprob.program.values.lists.lists import List
from cardprob.program.values.lists.placeholders import is_picked_by_placeholders
from cardprob.program.values.operations import attribute, call, item, set_item, stream, truth_when
from cardprob.support.errors import TooLarge

from .class_statements import run_class
from .expressions import OPERATOR_NAMES, assign, blame, closure_of, evaluate, refuse_node, test
from .functions import CutHere
from .handlers import run_assert, run_raise, run_try
from .loops import LoopWatch
from .patterns import Bindings, fits
from .scopes import Scope, name_of, names_added, own_nodes

STATEMENT_SECONDS = 4e-6
FEW_KEYS = 64

Steps = Iterator[Entry]


def execute(body: list[ast.stmt], scope: Scope) -> Steps:
    for statement in body:
        if statement in now.plan.lowered:
            yield from execute(now.plan.lowered[statement], scope)
            continue
        now.activation.statement = statement
        try:
            now.steps += 1
            now.store.spend(STATEMENT_SECONDS)
            if steps := STATEMENTS.get(type(statement), refuse_node)(statement, scope):
                yield from steps
        except (TooLarge, KeyboardInterrupt):
            blame(statement, scope)
            raise


def _cut_at_start(node: CutHere, scope: Scope) -> None:
    now.activation.statement = scope.outline.node
    now.host.cut()


def _expression(node: ast.Expr, scope: Scope) -> Steps | None:
    if type(node.value) is ast.Yield:
        return _yield(node.value.value and evaluate(node.value.value, scope))
    if type(node.value) is ast.YieldFrom:
        return _each(stream(evaluate(node.value.value, scope)), _yield)
    evaluate(node.value, scope)
    return None


def _yield(value: Any) -> Steps:
    before = now.guard
    yield holds(before, now.base), known(value)
    resume(before)


def _assignment(node: ast.Assign | ast.AnnAssign, scope: Scope) -> None:
    def store(_: Any = None) -> None:
        value = evaluate(node.value, scope)  # type: ignore[arg-type]
        for target in targets:
            assign(target, value, scope)

    targets = node.targets if isinstance(node, ast.Assign) else [node.target]
    if now.plan.is_cut and type(node.value) is ast.BinOp and name_of(targets[0]) in names_added(node.value):
        now.plan.added_to.add(name_of(targets[0]))
    if node.value and type(targets[0]) is ast.Subscript:
        spread(_shared_key(node, node.value, scope), store)
    elif node.value:
        store()


def _shared_key(node: ast.stmt, reader: ast.expr, scope: Scope) -> Any:
    """The key in `counts[rank] = counts.get(rank, 0) + 1`, or in `if rank in counts: counts[rank] += 1`.

    Such a statement is run once for each key, so that one count is never made to depend on all the others.
    """
    if (_shared_key, node) not in now.memo:
        read = {ast.dump(inner) for inner in ast.walk(reader)}
        inside = list(own_nodes(node))
        keys = [n.slice for n in inside if type(n) is ast.Subscript and type(n.ctx) is ast.Store]
        is_short = not any(
            isinstance(inner, ast.Yield | ast.YieldFrom | ast.While | ast.For) for inner in inside
        )
        simple = [
            key
            for key in keys
            if not any(isinstance(n, ast.Call | ast.NamedExpr | ast.Slice) for n in ast.walk(key))
        ]
        now.memo[_shared_key, node] = next(
            (key for key in simple if is_short and ast.dump(key) in read), None
        )
    if (key := now.memo[_shared_key, node]) is None:
        return None
    try:
        with purely("a key"):
            value = evaluate(key, scope)
    except (Impure, Stopped):
        return None
    return value if type(value) is Diagram and len(value.leaves) <= FEW_KEYS else None


def _update(node: ast.AugAssign, scope: Scope) -> None:
    def updated(old: Any) -> Any:
        return combined(OPERATOR_NAMES[type(node.op)], old, evaluate(node.value, scope), is_in_place=True)

    def update_item(container: Any, index: Any) -> None:
        if now.plan.is_cut and type(container) is List and type(node.op) in (ast.Add, ast.Sub):
            now.plan.added_to.add(container.site)
        set_item(container, index, updated(item(container, index)))

    def update_attribute(owner: Any, name: str) -> None:
        value = updated(attribute(owner, name))
        spread(owner, lambda leaf: view(leaf).set_attribute(name, value))

    target = node.target
    if now.plan.is_cut and type(node.op) in (ast.Add, ast.Sub):
        now.plan.added_to.add(name_of(target))
    if isinstance(target, ast.Name):
        scope.write(target.id, updated(scope.read(target.id)))
        return
    # With no call on the right, each place can be updated by itself, and then depends on no other.
    each: Any = (
        spread if not any(type(n) is ast.Call for n in ast.walk(node.value)) else lambda v, act: act(v)
    )
    owner = evaluate(target.value, scope)
    if isinstance(target, ast.Attribute):
        each(owner, lambda leaf: update_attribute(leaf, target.attr))
    else:
        index = evaluate(target.slice, scope)
        each(owner, lambda leaf: each(index, lambda key: update_item(leaf, key)))


def _delete(node: ast.Delete, scope: Scope) -> None:
    for target in node.targets:
        assign(target, MISSING, scope)


def _return(node: ast.Return, scope: Scope) -> None:
    scope.result.set(node.value and evaluate(node.value, scope))
    if now.activation.depth == 1:
        now.returned = node, scope.outline.name
    leave(Way.RETURN)


def _if(node: ast.If, scope: Scope) -> Steps:
    def branches() -> Steps:
        condition = test(node.test, scope)
        yield from steps_when(condition, execute(node.body, scope))
        if node.orelse:
            yield from steps_when(negated(condition), execute(node.orelse, scope))

    if (key := _shared_key(node, node.test, scope)) is None:
        yield from branches()
    else:
        spread(key, lambda _: next(branches(), None))


def _each(items: Steps, body: Callable[[Any], Steps]) -> Steps:
    for present, value in items:
        yield from steps_when(present, body(value))


def _turn(body: list[ast.stmt], scope: Scope) -> Steps:
    before, mark = now.guard, len(now.exits)
    try:
        yield from execute(body, scope)
    except Stopped:
        if not taken_back(mark, Way.CONTINUE):
            raise
        rejoin(before, mark)
    else:
        if len(now.exits) > mark and taken_back(mark, Way.CONTINUE):
            rejoin(before, mark)


def _loop(turns: Steps, orelse: list[ast.stmt], scope: Scope) -> Steps:
    before, mark, has_ended = now.guard, len(now.exits), True
    try:
        yield from turns
    except Stopped:
        has_ended = False
    breaks, finishes = taken_back(mark, Way.BREAK), taken_back(mark, Way.FINISH)
    if breaks or finishes:
        rejoin(before, mark)
    elif not has_ended:
        raise Stopped
    if orelse:
        yield from steps_when(
            negated(any_of(holds(exit.guard, now.guard) for exit in breaks)), execute(orelse, scope)
        )


def _for(node: ast.For, scope: Scope) -> Steps:
    def turn(value: Any, watch: LoopWatch) -> Steps:
        watch.is_a_scan = watch.is_a_scan or is_picked_by_placeholders(value)
        assign(node.target, value, scope)
        yield from _turn(node.body, scope)
        watch.end_turn()

    def turns(items: Any) -> Steps:
        with LoopWatch(node, items) as watch:
            yield from _unfinished_turn(node, watch, scope)
            now.activation.statement = node
            for present, value in stream(items):
                yield from steps_when(present, turn(value, watch))
                now.activation.statement = node

    is_dropped = hasattr(node, "rest_of_turn") and node.iter.id not in scope.cells  # type: ignore[attr-defined]
    return _loop(turns(() if is_dropped else evaluate(node.iter, scope)), node.orelse, scope)


def _while(node: ast.While, scope: Scope) -> Steps:
    def turns() -> Steps:
        with LoopWatch(node) as watch:
            yield from _unfinished_turn(node, watch, scope)
            while True:
                now.activation.statement = node
                if (is_over := negated(test(node.test, scope))) is True and not watch.narrowings:
                    return
                if is_over is not False:
                    leave(Way.FINISH, is_over)
                watch.begin_turn()
                yield from _turn(node.body, scope)
                watch.end_turn()

    return _loop(turns(), node.orelse, scope)


def _unfinished_turn(node: ast.For | ast.While, watch: LoopWatch, scope: Scope) -> Steps:
    """The rest of a turn in which play was cut."""
    if hasattr(node, "rest_of_turn"):
        yield from _turn(node.rest_of_turn, scope)
        watch.end_turn()
    else:
        watch.begin()


def _function(node: ast.FunctionDef, scope: Scope) -> None:
    decorators = [evaluate(decorator, scope) for decorator in node.decorator_list]
    function = closure_of(node, scope)
    for decorator in reversed(decorators):
        function = call(decorator, [function])
    scope.write(node.name, function)


def _import(node: ast.Import | ast.ImportFrom, scope: Scope) -> None:
    for alias in node.names:
        if isinstance(node, ast.Import):
            module = _imported(alias.name, scope, (), 0)
            value = importlib.import_module(alias.name) if alias.asname else module
        else:
            value = attribute(_imported(node.module or "", scope, (alias.name,), node.level), alias.name)
        scope.write(alias.asname or alias.name.partition(".")[0], value)


def _imported(name: str, scope: Scope, names: tuple[str, ...], level: int) -> Any:
    try:
        return importlib.__import__(name, scope.module, None, names, level)
    except Exception as error:
        fail(error)


def _match(node: ast.Match, scope: Scope) -> Steps:
    subject, is_left = evaluate(node.subject, scope), True
    for case in node.cases:
        is_taken = truth_when(is_left, _fits_case, case, subject, scope)
        yield from steps_when(is_taken, execute(case.body, scope))
        is_left = both(is_left, negated(is_taken))


def _fits_case(case: ast.match_case, subject: Any, scope: Scope) -> Condition:
    def bound() -> Condition:
        for name, value in bindings:
            scope.write(name, value)
        return test(case.guard, scope) if case.guard else True

    bindings: Bindings = []
    return truth_when(fits(case.pattern, subject, scope, bindings), bound)


def _type_alias(node: Any, scope: Scope) -> None:
    """Only an annotation would read it, and those are never worked out."""
    scope.write(node.name.id, Value())


def _with(node: ast.With, scope: Scope) -> Steps:
    """Only for a file that is read, which needs no closing here."""
    for part in node.items:
        file = evaluate(part.context_expr, scope)
        if not getattr(file, "is_a_file", False):
            refuse("a `with`")
        if part.optional_vars:
            assign(part.optional_vars, file, scope)
    yield from execute(node.body, scope)


STATEMENTS: dict[type, Callable[[Any, Scope], Steps | None]] = {
    CutHere: _cut_at_start,
    ast.Expr: _expression,
    ast.Assign: _assignment,
    ast.AnnAssign: _assignment,
    ast.AugAssign: _update,
    ast.Delete: _delete,
    ast.Return: _return,
    ast.Break: lambda node, scope: leave(Way.BREAK),
    ast.Continue: lambda node, scope: leave(Way.CONTINUE),
    ast.If: _if,
    ast.For: _for,
    ast.While: _while,
    ast.FunctionDef: _function,
    ast.ClassDef: run_class,
    ast.Import: _import,
    ast.ImportFrom: _import,
    ast.Raise: run_raise,
    ast.Assert: run_assert,
    ast.Try: run_try,
    ast.Match: _match,
    ast.With: _with,
    getattr(ast, "TypeAlias", ast.Pass): _type_alias,
    **dict.fromkeys([ast.Pass, ast.Global, ast.Nonlocal], lambda node, scope: None),
}
