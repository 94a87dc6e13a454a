"""Calling a function that is interpreted."""

import ast
from typing import Any, NoReturn

from cardprob.maths.diagrams.diagram import NOTHING
from cardprob.program.cells import MISSING, Cell
from cardprob.program.flow import alive, fail, is_possible, rejoin, taken_back
from cardprob.program.state import Activation, Keywords, Stopped, Way, cut_to_save_work, now, refuse
from cardprob.program.values.base import Callee
from cardprob.program.values.iterators import Pulled, Suspended
from cardprob.program.values.lists.rows import pair
from cardprob.program.values.mappings.dicts import Dict
from cardprob.program.values.text import UNSAID, Text

from .scopes import Outline, Scope

SHALLOW, DEEPEST = 8, 50  # calls within calls


class CutHere(ast.stmt):
    """Stands before the body of a function that is cut whenever it calls itself."""


CUT_HERE: list[ast.stmt] = [CutHere()]


class Closure(Callee):
    def __init__(
        self, outline: Outline, outer: Scope | None, module: dict[str, Any], defaults: Keywords | None = None
    ) -> None:
        self.definition, self.outer, self.module, self.defaults = outline, outer, module, defaults or {}

    def attribute(self, name: str) -> Any:
        return self.definition.name if name == "__name__" else self.refuse(f"the attribute {name} of")

    def __call__(self, *arguments: Any, **keywords: Any) -> NoReturn:
        """A class inside a trial holds its methods as these. Only the interpreter may call one."""
        refuse(f"a library that calls {self.definition.name}")

    def __get__(self, instance: Any, owner: Any = None) -> "Closure":
        """So that an enum takes it for a method, and not for a member."""
        return self

    def token(self) -> Any:
        return self

    def text(self, method: str) -> Any:
        return Text([UNSAID])

    def call(self, arguments: list[Any], keywords: Keywords) -> Any:
        outline, caller = self.definition, now.activation
        given = self._bound(arguments, keywords)
        activation = activation_of(outline)
        if outline.is_generator:
            site = outline.node, next(caller.outwards(), caller).statement
            made = Suspended(outline.body, lambda: self.scope(given), activation, site)
            made.pulls_another = outline.name == "zip_" and any(
                isinstance(own, Pulled) for own in arguments[:-1]
            )
            return made
        is_cut = outline.node in now.plan.cut_every
        if (is_cut or caller.depth > SHALLOW) and _is_recursion(activation):
            _check_depth(outline, caller.depth)
            if is_cut:
                return run(activation, [*CUT_HERE, *outline.body], self.scope(given))
        return run(activation, outline.body, self.scope(given))

    def scope(self, given: Keywords) -> Scope:
        cells = {name: Cell(value) for name, value in given.items()}
        for name in self.definition.variables:
            cells[name] = Cell(MISSING)
        scope = Scope(self.definition, cells, self.outer, self.module)
        scope.result = Cell(NOTHING)
        return scope

    def _bound(self, arguments: list[Any], keywords: Keywords) -> Keywords:
        """Each parameter's value."""
        outline, signature = self.definition, self.definition.node.args
        given, rest = (
            dict(zip(outline.positional, arguments, strict=False)),
            arguments[len(outline.positional) :],
        )
        if outline.is_simple and not keywords and len(arguments) == len(outline.positional):
            return given
        named = [parameter.arg for parameter in signature.args + signature.kwonlyargs]
        others = Dict()
        for name, value in keywords.items():
            if name not in named and signature.kwarg:
                others.set_item(name, value)
            elif name not in named or name in given:
                fault = "multiple values for" if name in named else "an unexpected keyword"
                self._bad_call(f"got {fault} argument '{name}'")
            else:
                given[name] = value
        if rest and not signature.vararg:
            self._bad_call(
                f"takes {len(outline.positional)} positional arguments but {len(arguments)} were given"
            )
        given = self.defaults | given
        if lacking := [name for name in {*outline.positional, *named} if name not in given]:
            self._bad_call(f"missing a required argument: '{min(lacking)}'")
        collectors = [(signature.vararg, pair(*rest)), (signature.kwarg, others)]
        return given | {parameter.arg: value for parameter, value in collectors if parameter}

    def _bad_call(self, what: str) -> None:
        if not self.definition.is_users:  # the prelude may lack an argument that Python has
            refuse(f"a call of {self.definition.name} that {what}")
        fail(TypeError(f"{self.definition.name}() {what}"))


def _check_depth(outline: Outline, depth: int) -> None:
    """A function that ends by calling itself is a loop, and can be cut as one."""
    if not is_possible():
        raise Stopped
    if depth > DEEPEST:
        if outline.is_a_loop and not now.plan.unrolls_loops and outline.node not in now.plan.cut_every:
            now.plan.cut_every[outline.node] = 1
            now.plan.added_to |= outline.parameters
            now.plan.seems_endless = True
            cut_to_save_work()
        refuse(f"a function that calls itself over {DEEPEST} deep (write that as a loop)")


def activation_of(outline: Outline) -> Activation:
    caller = now.activation
    return Activation(outline.file, outline.name, outline.node, outline.is_users, caller, caller.depth + 1)


def run(activation: Activation, body: list[ast.stmt], scope: Scope) -> Any:
    """What a function's body, or the rest of it, returns."""
    caller, now.activation, activation.scope = now.activation, activation, scope
    try:
        return _returned(body, scope)
    finally:
        now.activation = caller


def _is_recursion(activation: Activation) -> bool:
    caller = activation.caller
    while caller and caller.function != activation.function:
        caller = caller.caller
    return caller is not None


def _returned(body: list[ast.stmt], scope: Scope) -> Any:
    before, mark = now.guard, len(now.exits)
    try:
        for _ in now.host.execute(body, scope):
            pass
        scope.result.set(None)
    except Stopped:
        pass
    if len(now.exits) > mark:
        taken_back(mark, Way.RETURN)
    rejoin(before, mark)
    return alive(scope.result.get())
