"""Putting checkpoints into a simplified function, and hooks on the calls through which they can reach."""

import ast
from dataclasses import dataclass
from functools import partial
from typing import Any

from .liveness import NOTHING, Liveness, Variables, mentioned
from .simplifying import EACH, FRAME, calls_in, code, expression


@dataclass(frozen=True, eq=False)
class Site:
    """A checkpoint before a statement, or a call during which the callee may reach one of its own."""

    number: int
    function: str
    line: int
    live: tuple[str, ...]
    is_tail: bool = False  # a call whose result is simply returned


class Checkpoints:
    """Rewrites a body in place. Handlers, `finally` and `with` have hidden state, and get no checkpoints."""

    def __init__(
        self, function: ast.FunctionDef, variables: Variables, shared: Variables, counter: str | None
    ) -> None:
        """Other functions can set the `shared` variables."""
        self.name, self.variables, self.shared = function.name, variables, shared
        self.sites: list[Site] = []
        self.statements: dict[int, ast.stmt] = {}  # each checkpoint's own, by its site's number
        self._liveness = Liveness(function.body)
        self.counter, self._may_pass_on = counter, counter is None
        self.body = self._block(function.body)

    def _site(self, node: ast.stmt, live: Variables, is_tail: bool = False) -> int:
        names = tuple(sorted(live & self.variables))
        self.sites.append(Site(len(self.sites), self.name, node.lineno, names, is_tail))
        return len(self.sites) - 1

    def _block(self, block: list[ast.stmt]) -> list[ast.stmt]:
        rewritten, after_helper = [], False
        for statement in block:
            if not after_helper:  # a comprehension's function is best thought of as part of its statement
                number = self._site(statement, self._liveness.before[statement])
                (self.statements[number],) = code(f"{FRAME}.at({number})", statement)
                rewritten.append(self.statements[number])
            after_helper = getattr(statement, "name", "").startswith(EACH)
            self._statement(statement)
            rewritten.append(statement)
        return rewritten

    def _statement(self, node: ast.stmt) -> None:
        match node:
            case ast.Return(ast.expr() as value) | ast.Expr(value) | ast.Assign(_, value):
                node.value = _Hooks(self, node, value).reach(value)
            case ast.AugAssign(ast.Name(name), _, value) if name in self.variables - self.shared:
                node.value = _Hooks(self, node, value).reach(value)
            case ast.If(test):
                node.test = _Hooks(self, node, test).reach(test)
                node.body, node.orelse = self._block(node.body), self._block(node.orelse)
            case ast.While() | ast.For():
                node.body, node.orelse = self._block(node.body), self._block(node.orelse)
            case ast.Try():
                outside, self._may_pass_on = self._may_pass_on, False
                node.body, self._may_pass_on = self._block(node.body), outside
            case ast.Match(_, cases):
                for case in cases:
                    case.body = self._block(case.body)

    def call_site(self, statement: ast.stmt, value: ast.expr, needed: Variables, call: ast.Call) -> int:
        is_tail = self._may_pass_on and isinstance(statement, ast.Return) and call in _results(value)
        live = NOTHING if is_tail else self._liveness.after_value[statement] | needed
        return self._site(statement, live, is_tail)


def _results(value: ast.expr) -> list[ast.expr]:
    return _results(value.body) + _results(value.orelse) if isinstance(value, ast.IfExp) else [value]


class _Hooks:
    """Hooks the calls of one expression. What is worked out before a call is held, and so is in view."""

    def __init__(self, checkpoints: Checkpoints, statement: ast.stmt, value: ast.expr) -> None:
        calls = [node for node in ast.walk(value) if isinstance(node, ast.Call)]
        self._needed = {call: mentioned(value, apart_from=call) for call in calls}
        self._site = partial(checkpoints.call_site, statement, value)
        self._counter = checkpoints.counter

    def reach(self, node: Any) -> ast.expr:
        match node:
            case ast.Call():
                return self._call(node)
            case ast.BinOp():
                node.left, node.right = self._in_turn([node.left, node.right])
            case ast.Compare(_, _, [right]):
                node.left, node.comparators[0] = self._in_turn([node.left, right])
            case ast.Subscript():
                node.value, node.slice = self._in_turn([node.value, node.slice])
            case ast.Tuple() | ast.List():
                node.elts = self._in_turn(node.elts)
            case ast.BoolOp():  # an operand is dropped before the next is worked out
                node.values = [self.reach(value) for value in node.values]
            case ast.IfExp():
                node.test, node.body, node.orelse = map(self.reach, [node.test, node.body, node.orelse])
            case ast.UnaryOp():
                node.operand = self.reach(node.operand)
            case ast.Attribute() | ast.NamedExpr():
                node.value = self.reach(node.value)
        return node

    def _in_turn(self, operands: list[Any]) -> list[Any]:
        if any(isinstance(operand, ast.Starred | ast.Slice) for operand in operands):
            return operands
        last = max((i for i, operand in enumerate(operands) if calls_in(operand)), default=0)
        reached = [self.reach(operand) for operand in operands]
        return [*map(self._held, reached[:last]), *reached[last:]]

    def _call(self, node: ast.Call) -> ast.expr:
        number, is_ours = self._site(self._needed[node], node), FRAME in mentioned(node.func)
        if all(keyword.arg for keyword in node.keywords):
            values = [keyword.value for keyword in node.keywords]
            if is_ours and not calls_in(node.func):
                node.args = self._in_turn(node.args)
                return node
            node.func, *arguments = self._in_turn([node.func, *node.args, *values])
            for keyword in reversed(node.keywords):
                keyword.value = arguments.pop()
            node.args = arguments
        node.func = expression(f"{FRAME}.callee({number}, FUNCTION)", node.func, FUNCTION=node.func)
        return node

    def _held(self, node: ast.expr) -> ast.expr:
        """No call can change the counter, so its own variable keeps it in view."""
        if isinstance(node, ast.Constant) or (isinstance(node, ast.Name) and node.id == self._counter):
            return node
        return expression(f"{FRAME}.hold(VALUE)", node, VALUE=node)


def onward(block: list[ast.stmt], checkpoint: ast.stmt) -> list[ast.stmt] | None:
    """The statements that take a block on from just after a checkpoint. None if it is not in this block."""
    for i, statement in enumerate(block):
        rest = [] if statement is checkpoint else _onward_within(statement, checkpoint)
        if rest is not None:
            return [*rest, *block[i + 1 :]]
    return None


def _onward_within(node: Any, checkpoint: ast.stmt) -> list[ast.stmt] | None:
    if isinstance(node, ast.While | ast.For) and (rest := onward(node.body, checkpoint)):
        # A loop of one round finishes this round. `continue` goes on to the real loop; `break` skips it.
        return code("for _cp_round in (0,): REST\nelse: LOOP", node, REST=rest, LOOP=[node])
    if isinstance(node, ast.Try) and (rest := onward(node.body, checkpoint)):
        return [ast.copy_location(ast.Try(rest, node.handlers, node.orelse, node.finalbody), node)]
    branches = [case.body for case in node.cases] if isinstance(node, ast.Match) else []
    if isinstance(node, ast.If | ast.For):
        branches = [node.orelse, node.body]
    return next(filter(None, (onward(branch, checkpoint) for branch in branches)), None)
