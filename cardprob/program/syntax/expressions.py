"""The value of each kind of expression, and assignment to each kind of target."""

import ast
import operator
from collections.abc import Callable
from typing import Any

from cardprob.maths.diagrams.diagram import NOTHING, Condition, Diagram, apply, either, negated
from cardprob.program.cells import MISSING, one_of_two
from cardprob.program.flow import alive, fail_if, known, spread, when
from cardprob.program.state import Keywords, now, refuse
from cardprob.program.values.arithmetic import combined
from cardprob.program.values.base import Entry, is_plain, view
from cardprob.program.values.lists.lists import List
from cardprob.program.values.lists.rows import (
    Row,
    Slice,
    certain,
    item_of,
    size_of,
    sliced,
    tuple_of,
    unpacked,
)
from cardprob.program.values.mappings.dicts import Dict
from cardprob.program.values.mappings.sets import set_of
from cardprob.program.values.objects import Super
from cardprob.program.values.operations import (
    attribute,
    binary,
    call,
    contains,
    entries,
    identical,
    item,
    set_item,
    truth,
    truth_when,
    unary,
)
from cardprob.program.values.text import concatenated, formatted, text_of
from cardprob.support.errors import TooLarge

from .comprehensions import comprehended
from .functions import Closure
from .scopes import Scope, outline_of

NODE_SECONDS = 2.5e-6
OPERATOR_NAMES = {
    ast.Add: "add", ast.Sub: "sub", ast.Mult: "mul", ast.Div: "truediv", ast.FloorDiv: "floordiv",
    ast.Mod: "mod", ast.Pow: "pow", ast.MatMult: "matmul", ast.BitAnd: "and", ast.BitOr: "or",
    ast.BitXor: "xor", ast.LShift: "lshift", ast.RShift: "rshift", ast.Eq: "eq", ast.NotEq: "ne",
    ast.Lt: "lt", ast.LtE: "le", ast.Gt: "gt", ast.GtE: "ge", ast.USub: "neg", ast.UAdd: "pos",
    ast.Invert: "invert",
}  # fmt: skip


def evaluate(node: ast.expr, scope: Scope) -> Any:
    try:
        now.store.spend(NODE_SECONDS)
        return EVALUATORS.get(type(node), refuse_node)(node, scope)
    except (TooLarge, KeyboardInterrupt):
        blame(node, scope)
        raise


def blame(node: ast.AST, scope: Scope) -> None:
    """Note the user's innermost code, when the budget has run out."""
    if now.culprit is None and scope.outline.is_users:
        now.culprit = node, now.activation.statement, scope.outline.name


def refuse_node(node: ast.AST, scope: Scope) -> Any:
    refuse(f"`{ast.unparse(node).splitlines()[0]}`")


def test(node: ast.expr, scope: Scope) -> Condition:
    """An expression's truth alone, which is a smaller diagram than its value."""
    if type(node) is not ast.BoolOp:
        return truth(evaluate(node, scope))
    condition = test(node.values[0], scope)
    for operand in node.values[1:]:
        if type(node.op) is ast.And:
            condition = truth_when(condition, test, operand, scope)
        else:
            condition = either(condition, truth_when(negated(condition), test, operand, scope))
    return condition


def _either_way(condition: Condition, then: Callable[[], Any], otherwise: Callable[[], Any]) -> Any:
    return alive(one_of_two(condition, when(condition, then), when(negated(condition), otherwise)))


def _and_or(node: ast.BoolOp, scope: Scope, start: int = 0) -> Any:
    value = evaluate(node.values[start], scope)
    if start == len(node.values) - 1:
        return value
    goes_on = truth(value) if type(node.op) is ast.And else negated(truth(value))
    return _either_way(goes_on, lambda: _and_or(node, scope, start + 1), lambda: known(value))


def _conditional(node: ast.IfExp, scope: Scope) -> Any:
    return _either_way(
        test(node.test, scope), lambda: evaluate(node.body, scope), lambda: evaluate(node.orelse, scope)
    )


def _comparison(node: ast.Compare, scope: Scope, start: int = 0, left: Any = NOTHING) -> Any:
    left = left if start else evaluate(node.left, scope)
    right = evaluate(node.comparators[start], scope)
    match relation := node.ops[start]:
        case ast.In() | ast.NotIn():
            result = _operation(node, operator.contains, [right, left], {})
        case ast.Is() | ast.IsNot():
            result = identical(left, right)
        case _:
            result = binary(OPERATOR_NAMES[type(relation)], left, right)
    result = negated(result) if isinstance(relation, ast.NotIn | ast.IsNot) else result
    if start == len(node.ops) - 1:
        return result
    return _either_way(
        truth(result), lambda: _comparison(node, scope, start + 1, right), lambda: known(result)
    )


def _unary(node: ast.UnaryOp, scope: Scope) -> Any:
    if type(node.op) is ast.Not:
        return negated(test(node.operand, scope))
    return unary(OPERATOR_NAMES[type(node.op)], evaluate(node.operand, scope))


def _binary(node: ast.BinOp, scope: Scope) -> Any:
    return combined(OPERATOR_NAMES[type(node.op)], evaluate(node.left, scope), evaluate(node.right, scope))


def _slice(node: ast.Slice, scope: Scope) -> Any:
    bounds = [part and known(evaluate(part, scope)) for part in (node.lower, node.upper, node.step)]
    return (
        slice(*bounds)
        if all(type(bound) is not Diagram and is_plain(bound) for bound in bounds)
        else Slice(*bounds)
    )


def _items(nodes: list[ast.expr], scope: Scope) -> list[Entry]:
    row: list[Entry] = []
    for node in nodes:
        row += (
            entries(evaluate(node.value, scope))
            if type(node) is ast.Starred
            else [(True, evaluate(node, scope))]
        )
    return row


def _call(node: ast.Call, scope: Scope) -> Any:
    function, row, keywords = evaluate(node.func, scope), _items(node.args, scope), _keywords(node, scope)
    if function is super and not row:
        return _super(scope)
    if (arguments := certain(row)) is not None:
        return _operation(node, function, arguments, keywords)
    return spread(
        size_of(row),
        lambda size: _operation(node, function, [item_of(row, i, "") for i in range(size)], keywords),
    )


def _operation(node: ast.expr, function: Any, arguments: list[Any], keywords: Keywords) -> Any:
    """A call or an `in`. Play can be cut in the middle of these, and of no other expression."""
    activation = now.activation
    activation.operation = node, function
    try:
        if now.plan.is_cut:
            now.host.interrupt(function, arguments, keywords)
        return contains(*arguments) if type(node) is ast.Compare else call(function, arguments, keywords)
    finally:
        activation.operation = None


def _keywords(node: ast.Call, scope: Scope) -> Keywords:
    keywords: Keywords = {}
    for keyword in node.keywords:
        value = evaluate(keyword.value, scope)
        names = [keyword.arg] if keyword.arg else certain(entries(call(attribute(value, "keys"), [])))
        if names is None or any(type(name) is not str or name in keywords for name in names):
            refuse("keywords that are random, or repeated")
        keywords |= {name: value if keyword.arg else item(value, name) for name in names}
    return keywords


def _super(scope: Scope) -> Super:
    if not (scope.cell("__class__") and scope.outline.positional) or scope.outline.name.startswith("<"):
        refuse("super() outside a method")
    return Super(scope.read("__class__"), scope.read(scope.outline.positional[0]))


def _dict(node: ast.Dict, scope: Scope) -> Dict:
    made = Dict()
    for key, value in zip(node.keys, node.values, strict=True):
        if key:
            made.set_item(evaluate(key, scope), evaluate(value, scope))
        else:
            call(attribute(made, "update"), [call(attribute(evaluate(value, scope), "items"), [])])
    return made


def _set(node: ast.Set, scope: Scope) -> Any:
    row = _items(node.elts, scope)
    made = set_of(Row(row))
    # CPython makes a set of constants, or one with a star, in other steps than single insertions.
    if any(type(part) is ast.Starred for part in node.elts) or not any(map(_has_a_name, node.elts)):
        made.has_history = False
    return made


def _has_a_name(node: ast.expr) -> bool:
    return any(type(inner) is ast.Name for inner in ast.walk(node))


def _formatted(node: ast.FormattedValue, scope: Scope) -> Any:
    value = evaluate(node.value, scope)
    specification = evaluate(node.format_spec, scope) if node.format_spec else ""
    if node.conversion == ord("a"):
        value = call(ascii, [value])
    elif node.conversion != -1:
        value = text_of(value, "__str__" if node.conversion == ord("s") else "__repr__")
    return formatted(value, specification)


def closure_of(node: ast.FunctionDef | ast.Lambda, scope: Scope) -> Closure:
    outline, signature = outline_of(node, scope.outline.file, scope.outline.is_users), node.args
    names = outline.positional[len(outline.positional) - len(signature.defaults) :]
    defaults = zip(
        [*names, *(a.arg for a in signature.kwonlyargs)],
        signature.defaults + signature.kw_defaults,
        strict=True,
    )
    return Closure(
        outline, scope, scope.module, {name: evaluate(own, scope) for name, own in defaults if own}
    )


def _named(node: ast.NamedExpr, scope: Scope) -> Any:
    scope.write(node.target.id, value := evaluate(node.value, scope))
    return value


def _comprehension(node: Any, scope: Scope) -> Any:
    return comprehended(node, evaluate(node.generators[0].iter, scope), scope)


EVALUATORS: dict[type, Callable[[Any, Scope], Any]] = {
    ast.Constant: lambda node, scope: node.value,
    ast.Name: lambda node, scope: scope.read(node.id),
    ast.Attribute: lambda node, scope: attribute(evaluate(node.value, scope), node.attr),
    ast.Subscript: lambda node, scope: item(evaluate(node.value, scope), evaluate(node.slice, scope)),
    ast.Slice: _slice,
    ast.BinOp: _binary,
    ast.UnaryOp: _unary,
    ast.BoolOp: _and_or,
    ast.Compare: _comparison,
    ast.IfExp: _conditional,
    ast.Call: _call,
    ast.List: lambda node, scope: List(_items(node.elts, scope)),
    ast.Tuple: lambda node, scope: tuple_of(_items(node.elts, scope)),
    ast.Set: _set,
    ast.Dict: _dict,
    ast.JoinedStr: lambda node, scope: concatenated([evaluate(part, scope) for part in node.values]),
    ast.FormattedValue: _formatted,
    ast.Lambda: closure_of,
    ast.NamedExpr: _named,
    **dict.fromkeys([ast.ListComp, ast.SetComp, ast.DictComp, ast.GeneratorExp], _comprehension),
}


def assign(target: ast.expr, value: Any, scope: Scope) -> None:
    """`value` is MISSING for `del`."""
    match target:
        case ast.Name(name):
            if value is MISSING:
                scope.read(name)
            scope.write(name, value)
        case ast.Attribute(owner, name):
            spread(evaluate(owner, scope), lambda leaf: view(leaf).set_attribute(name, value))
        case ast.Subscript(container, index):
            set_item(evaluate(container, scope), evaluate(index, scope), value)
        case ast.Tuple(targets) | ast.List(targets):
            values = [MISSING] * len(targets) if value is MISSING else _parts(value, targets)
            for inner, part in zip(targets, values, strict=True):
                assign(getattr(inner, "value") if type(inner) is ast.Starred else inner, part, scope)  # noqa: B009
        case _:
            refuse_node(target, scope)


def _parts(value: Any, targets: list[ast.expr]) -> list[Any]:
    star = next((i for i, target in enumerate(targets) if type(target) is ast.Starred), None)
    if star is None:
        return unpacked(value, len(targets))
    row, after = entries(value), len(targets) - star - 1
    fail_if(apply(lambda size: size < star + after, size_of(row)), ValueError("not enough values to unpack"))
    middle = List(sliced(row, slice(star, -after or None)))
    return [
        *(item_of(row, i, "") for i in range(star)),
        middle,
        *(item_of(row, i, "") for i in range(-after, 0)),
    ]
