"""One call of a recompiled function, as its rewritten code sees it."""

import itertools
from collections.abc import Iterable
from functools import partial
from types import BuiltinFunctionType, CellType, FunctionType, MethodType
from typing import Any, NamedTuple, Protocol

from . import gathering
from .checkpoints import Site
from .gathering import GATHERINGS
from .hands import contains, for_hands
from .program import Program
from .templates import Template


class CountedOutcome(NamedTuple):
    """An outcome that is the trial's counter, plus perhaps something else."""

    value: Any


class Running(Protocol):
    """The run that a frame is part of."""

    watching: bool
    asked: int
    frames: list["Frame"]
    program: Program
    shuffles: Any

    def checkpoint(self, frame: "Frame") -> None: ...

    def size_of(self, aside: Any) -> int: ...


class Frame:
    __slots__ = ("cells", "function", "held", "is_tail", "run", "site", "template")

    iterate = staticmethod(iter)
    gatherings = GATHERINGS

    def __init__(self, run: Running, function: FunctionType, template: Template, is_tail: bool) -> None:
        """A frame `is_tail` if what it returns is the trial's outcome, so that its callers do not matter."""
        self.run, self.function, self.template, self.is_tail = run, function, template, is_tail
        self.cells = {name: CellType() for name in template.own}
        if function.__closure__:
            self.cells.update(zip(template.free, function.__closure__, strict=True))
        self.site = template.sites[0]
        self.held: tuple[Any, ...] = ()

    def play(self, values: Iterable[tuple[str, Any]], site: Site | None = None) -> Any:
        """Run the function from its start, or from a checkpoint, with these values in its variables."""
        for name, value in values:
            self.cells[name].cell_contents = value
        body, own = self.template.body(site), CellType(self)
        closure = tuple(map(self.cells.get, body.co_freevars, itertools.repeat(own)))
        self.run.frames.append(self)
        try:
            return FunctionType(body, self.function.__globals__, None, None, closure)()
        finally:
            self.run.frames.pop()
            del own.cell_contents  # or the frame would be garbage that only the collector can free

    @property
    def counter(self) -> str | None:
        return self.template.counter if self.is_tail and self.run.program.counts else None

    def at(self, number: int) -> None:
        self.held = ()
        if self.run.watching:
            self.site = self.template.sites[number]
            self.run.checkpoint(self)

    def hold(self, value: Any) -> Any:
        self.held += (value,)
        return value

    def contains(self, card: Any, items: Any) -> bool:
        return contains(self.run.shuffles, card, items)

    def set_aside(self, naming: FunctionType) -> None:
        self.run.program.shelf.set_aside(naming, self.run)

    def take_back(self, naming: FunctionType) -> None:
        self.run.program.shelf.take_back(naming, self.run.size_of)

    def counted(self, value: Any) -> Any:
        return CountedOutcome(value) if self.counter else value

    def callee(self, number: int, function: Any) -> Any:
        kind = type(function)
        if kind is BuiltinFunctionType or kind is type:
            if function is itertools.cycle:
                return gathering.cycle
            return for_hands(function, self.run.shuffles) if self.run.program.has_shuffles else function
        plain = function.__func__ if kind is MethodType else function
        if type(plain) is FunctionType and not self.run.program.is_users(plain):
            return function
        return partial(self._call, number, len(self.held), function)

    def _call(self, number: int, held: int, function: Any, /, *arguments: Any, **keywords: Any) -> Any:
        """What was held after the first `held` values went into the arguments, which the callee now has."""
        self.site, self.held = self.template.sites[number], self.held[:held]
        return call(self.run, function, arguments, keywords, self.is_tail and self.site.is_tail)


def call(
    run: Running, function: Any, arguments: tuple[Any, ...], keywords: dict[str, Any], is_tail: bool
) -> Any:
    """Call a function through its template, if it is known to ask questions and has one."""
    if type(function) is MethodType:
        return call(run, function.__func__, (function.__self__, *arguments), keywords, is_tail)
    if type(function) is partial:
        return call(run, function.func, function.args + arguments, function.keywords | keywords, is_tail)
    if type(function) is not FunctionType:
        method = next(
            (vars(kind)["__call__"] for kind in type(function).__mro__ if "__call__" in vars(kind)), None
        )
        if type(method) is FunctionType:
            return call(run, method, (function, *arguments), keywords, is_tail)
        return function(*arguments, **keywords)
    if template := run.program.asking.get(function.__code__):
        binder = FunctionType(template.binder, function.__globals__, None, function.__defaults__)
        binder.__kwdefaults__ = function.__kwdefaults__
        values = zip(template.parameters, binder(*arguments, **keywords), strict=True)
        return Frame(run, function, template, is_tail).play(values)
    asked = run.asked
    try:
        return function(*arguments, **keywords)
    finally:
        if (
            run.asked != asked
            and function.__code__ not in run.program.asking
            and run.program.is_users(function)
        ):
            run.program.note_asking(function)
