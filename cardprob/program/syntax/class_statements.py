"""A `class` inside a trial. It becomes a real class, whose methods are the interpreter's own functions."""

import ast
import dataclasses
import types
from functools import partial
from typing import Any, ClassVar

from cardprob.maths.diagrams.diagram import Diagram
from cardprob.program.cells import MISSING, Cell
from cardprob.program.state import now, refuse
from cardprob.program.values.base import Callee, Value, special_methods
from cardprob.program.values.operations import call

from .expressions import evaluate
from .scopes import Scope, body_outline_of


def run_class(node: ast.ClassDef, scope: Scope) -> None:
    decorators = [evaluate(decorator, scope) for decorator in node.decorator_list]
    bases = tuple(evaluate(base, scope) for base in node.bases)
    if node.keywords or not all(map(_can_be_a_base, bases)):
        refuse(f"a class {node.name} whose bases are not understood")
    around = Scope(scope.outline, {"__class__": Cell(MISSING)}, scope, scope.module)
    namespace = _namespace(node, around)
    made = types.new_class(node.name, bases, {}, partial(_fill, namespace))
    now.memo.setdefault(run_class, []).append(made)
    around.cells["__class__"].set(made)
    for decorator in reversed(decorators):
        made = call(decorator, [made])
    scope.write(node.name, made)


def _fill(namespace: dict[str, Any], prepared: Any) -> None:
    for name, value in namespace.items():  # one by one, since an enum watches each
        prepared[name] = value


def _can_be_a_base(base: Any) -> bool:
    if isinstance(base, type):
        return "__init_subclass__" not in special_methods(base) and not now.host.is_users(type(base))
    return getattr(base, "__name__", "") == "NamedTuple" and not isinstance(base, Value)


def _namespace(node: ast.ClassDef, around: Scope) -> dict[str, Any]:
    outline = body_outline_of(node, around.outline.file)
    body = Scope(outline, {name: Cell(MISSING) for name in outline.variables}, around, around.module)
    body.is_a_class = True
    next(now.host.execute(outline.body, body), None)
    names = dict.fromkeys(name for statement in outline.body for name in outline.bound_in(statement))
    values = {name: value for name in names if (value := body.cells[name].get()) is not MISSING}
    annotations = {
        statement.target.id: _annotation(statement.annotation)
        for statement in outline.body
        if isinstance(statement, ast.AnnAssign) and isinstance(statement.target, ast.Name)
    }
    for name, value in values.items():
        is_special = name.startswith("__") or name in annotations or bool(node.bases)
        if type(value) is Diagram or (
            is_special and isinstance(value, Value) and not isinstance(value, Callee)
        ):
            refuse(f"a class attribute {name} that is random, or that Python itself would look into")
    module = {
        "__module__": around.module.get("__name__"),
        "__qualname__": f"{around.outline.name}.<locals>.{node.name}",
    }
    return module | ({"__annotations__": annotations} if annotations else {}) | values


def _annotation(node: ast.expr) -> Any:
    """Only these two mean anything as a program runs."""
    text = ast.unparse(node)
    return ClassVar[Any] if "ClassVar" in text else dataclasses.InitVar if "InitVar" in text else Any
