"""A function recompiled with checkpoints. Every variable lives in a cell, which its frame can read."""

import ast
import builtins
import inspect
import itertools
import sys
import warnings
from collections.abc import Mapping, Sequence
from contextlib import suppress
from copy import deepcopy
from itertools import chain
from types import CodeType, FunctionType
from typing import Any

from cardprob.problems.decisions import choose
from cardprob.problems.surroundings import codes_within
from cardprob.program.syntax.definitions import FUTURE_FLAGS, Definition, definition_of, note_inner

from .asides import Habits, Shelving
from .checkpoints import Checkpoints, Site, onward
from .counters import counter_of
from .gathering import GATHERINGS
from .liveness import locals_of, own_nodes, parameters_of
from .simplifying import FRAME, Simplifier, code, expression

# With these, code can see how it is being run.
INTROSPECTION = {"locals", "vars", "dir", "eval", "exec", "_getframe", "currentframe", "UnboundLocalError"}
UNUSUAL = inspect.CO_GENERATOR | inspect.CO_COROUTINE | inspect.CO_ASYNC_GENERATOR


class Template:
    def __init__(
        self, definition: Definition, original: CodeType, meanings: Mapping[str, Any], habits: Habits
    ) -> None:
        self._original, self._owner = original, definition.owner
        function = _as_statement(deepcopy(definition.node))
        declared = [node.names for node in own_nodes(function) if isinstance(node, ast.Global)]
        self._globals = sorted(set(chain.from_iterable(declared)))
        self.parameters, self.free = parameters_of(function), original.co_freevars
        first = self.parameters[0] if self.parameters and "__class__" in self.free else None
        function.body = Simplifier(meanings, first, habits.shuffles).block(function.body)
        self.own = sorted(locals_of(function) - {*self.free, *self._globals})
        self.binder = self._compiled(_binder(function), ())
        self.counter = self._mark_counter(function)
        if habits.deciders:
            Shelving(function, frozenset(self.own) - {self.counter}, habits, meanings)
        shared = frozenset(self.free).union(
            *(n.names for n in ast.walk(function) if isinstance(n, ast.Nonlocal))
        )
        self._points = Checkpoints(function, frozenset([*self.own, *self.free]), shared, self.counter)
        self.sites = self._points.sites
        self._bodies: dict[Site | None, CodeType] = {}
        self.body(None)

    def _mark_counter(self, function: ast.FunctionDef) -> str | None:
        name, returns = counter_of(function) or (None, [])
        if name not in self.own:
            return None
        for node in returns:
            node.value = expression(f"{FRAME}.counted(VALUE)", node, VALUE=node.value)
        return name

    def body(self, site: Site | None) -> CodeType:
        """Code of no arguments that plays on from a checkpoint, or from the start."""
        if site not in self._bodies:
            body = self._points.body
            rest = body if site is None else onward(body, self._points.statements[site.number])
            variables = [FRAME, *self.own, *self.free]
            scopes = f"nonlocal {', '.join(variables)}" + "".join(
                f"; global {name}" for name in self._globals
            )
            (function,) = code(f"def _cp_function():\n {scopes}\n BODY", body[0], BODY=rest)
            self._bodies[site] = self._compiled(function, variables)
        return self._bodies[site]

    def _compiled(self, function: ast.stmt, variables: Sequence[str]) -> CodeType:
        """The function's code, with these free variables, and with its own class's private names."""
        setting = code(f"def _cp_setting({', '.join(variables)}): FUNCTION", function, FUNCTION=[function])
        if self._owner:
            setting = code(f"class {self._owner}: SETTING", function, SETTING=setting)
        tree, flags = ast.Module(setting, []), self._original.co_flags & FUTURE_FLAGS
        with warnings.catch_warnings(action="ignore"):
            module = compile(tree, self._original.co_filename, "exec", flags, dont_inherit=True)
        found = next(inner for inner in codes_within(module) if inner.co_name == "_cp_function")
        note_inner(found, tree)
        return found.replace(co_name=self._original.co_name, co_qualname=self._original.co_qualname)


def template_of(function: FunctionType, habits: Habits) -> Template | None:
    """None if the function cannot be recompiled, and so must run as it is."""
    original, scope = function.__code__, function.__globals__
    names = {name for inner in codes_within(original) for name in inner.co_names}
    variables = {*original.co_varnames, *original.co_cellvars, *original.co_freevars}
    if original.co_flags & UNUSUAL or names & INTROSPECTION:
        return None
    meanings = {name: getattr(builtins, name) for name in GATHERINGS.keys() - scope.keys()}
    meanings |= {name: scope[name] for name in names & scope.keys() if _matters(scope[name])}
    return _template(
        function, frozenset(item for item in meanings.items() if item[0] not in variables), habits
    )


def _matters(value: Any) -> bool:
    return any(value is known for known in (itertools, itertools.count, sys.modules["cardprob"], choose))


_templates: dict[Any, Template | None] = {}
MOST_TEMPLATES = 1000


def _template(
    function: FunctionType, meanings: frozenset[tuple[str, Any]], habits: Habits
) -> Template | None:
    key = function.__code__, function.__code__.co_filename, meanings, habits
    if (template := _templates.get(key)) is None:
        if len(_templates) > MOST_TEMPLATES:
            _templates.clear()
        definition = definition_of(function)
        if definition and not _has_private_variables(definition):
            with suppress(SyntaxError, RecursionError):  # such as loops nested more deeply than Python allows
                template = _templates[key] = Template(definition, function.__code__, dict(meanings), habits)
    return template


def _has_private_variables(definition: Definition) -> bool:
    """In a class, Python renames a variable such as `__x`, and the tree does not show it."""
    names = [
        getattr(node, "id", None) or getattr(node, "arg", None) or "" for node in ast.walk(definition.node)
    ]
    return bool(definition.owner) and any(name.startswith("__") and not name.endswith("__") for name in names)


def _as_statement(node: ast.FunctionDef | ast.Lambda) -> ast.FunctionDef:
    """The bare function: its decorators, defaults and annotations have all been worked out already."""
    function: Any = code("def NAME(): pass", node, NAME=getattr(node, "name", "<lambda>"))[0]
    function.args = node.args
    function.args.defaults, function.args.kw_defaults = [], [None] * len(node.args.kwonlyargs)
    for parameter in ast.walk(function.args):
        if isinstance(parameter, ast.arg):
            parameter.annotation = None
    function.body = (
        code("return VALUE", node.body, VALUE=node.body) if isinstance(node, ast.Lambda) else node.body
    )
    return function


def _binder(function: ast.FunctionDef) -> ast.stmt:
    """A function with the same parameters, which returns their values."""
    values = "".join(f"{name}, " for name in parameters_of(function))
    binder: Any = code(f"def _cp_function(): return ({values})", function)[0]
    binder.args = function.args
    return binder
