"""One call of a recompiled function, as its rewritten code sees it."""

import itertools
from collections import Counter
from collections.abc import Iterable
from functools import partial
from types import BuiltinFunctionType, CellType, CodeType, FunctionType, MethodType
from typing import Any, NamedTuple, Protocol

from cardprob.cards.deck import Deck
from cardprob.maths.lookups import Numbering
from cardprob.problems.surroundings import Surroundings
from cardprob.problems.trial import Trial
from cardprob.support.exactness import Exact

from . import gathering
from .checkpoints import Site
from .gathering import GATHERINGS
from .templates import Template, template_of


class CountedOutcome(NamedTuple):
    """An outcome that is the trial's counter, plus perhaps something else."""

    value: Any


class Player(Protocol):
    """The run that a frame is part of."""

    watching: bool
    asked: int
    frames: list["Frame"]
    program: "Program"

    def checkpoint(self, frame: "Frame") -> None: ...


class Program:
    """What the runs of one solve have learnt of the trial's code."""

    def __init__(self, trial: Trial, surroundings: Surroundings, counts: bool) -> None:
        self.trial, self.surroundings = trial, surroundings
        self.floats: dict[float, Exact] = {}
        self.counts = counts  # whether a counter may be kept as a tally
        self.asking: dict[CodeType, Template | None] = {}  # only these are recompiled, so the rest stay quick
        self.hot: set[Site] = set()  # the checkpoints that have come last before a question
        self.lessons = 0  # a run during which this grows is worth making again
        self.obstacles: Counter[str] = Counter()  # to merging
        self.decks: dict[int, tuple[Deck, Any]] = {}  # by id, each with its frozen form
        self._deck_numbers: Numbering[Any] = Numbering()
        self._users: dict[int, bool] = {}

    def note_deck(self, deck: Deck, parts: tuple[Any, ...]) -> tuple[Deck, Any]:
        """A deck never changes, so short names can stand for its long frozen parts."""
        if len(self.decks) > 1000:  # a trial may make a new one in every run
            self.decks.clear()
        self.decks[id(deck)] = deck, tuple(f"deck {self._deck_numbers[part]}" for part in parts)
        return self.decks[id(deck)]

    def is_users(self, function: FunctionType) -> bool:
        scope = id(function.__globals__)
        if scope not in self._users:
            self._users[scope] = self.surroundings.is_users(function)
        return self._users[scope]

    def note_asking(self, function: FunctionType) -> None:
        template = self.asking[function.__code__] = template_of(function)
        self.lessons += 1
        if template is None:
            cause = "has no source that can be read, or is a generator"
            self.obstacles[
                f"{function.__name__} {cause} (use a plain function, in a file or a notebook)"
            ] += 1


class Frame:
    __slots__ = ("cells", "function", "held", "is_tail", "run", "site", "template")

    iterate = staticmethod(iter)
    gatherings = GATHERINGS

    def __init__(self, run: Player, function: FunctionType, template: Template, is_tail: bool) -> None:
        """A frame `is_tail` if what it returns is the trial's outcome, so that its callers do not matter."""
        self.run, self.function, self.template, self.is_tail = run, function, template, is_tail
        self.cells = {name: CellType() for name in template.own}
        self.cells.update(zip(template.free, function.__closure__ or (), strict=True))
        self.site = template.sites[0]
        self.held: tuple[Any, ...] = ()

    def play(self, values: Iterable[tuple[str, Any]], site: Site | None = None) -> Any:
        """Run the function from its start, or from a checkpoint, with these values in its variables."""
        for name, value in values:
            self.cells[name].cell_contents = value
        body, own = self.template.body(site), CellType(self)
        closure = tuple([self.cells.get(name, own) for name in body.co_freevars])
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

    def counted(self, value: Any) -> Any:
        return CountedOutcome(value) if self.counter else value

    def callee(self, number: int, function: Any) -> Any:
        kind = type(function)
        if kind is BuiltinFunctionType or kind is type:
            return gathering.cycle if function is itertools.cycle else function
        plain = function.__func__ if kind is MethodType else function
        if type(plain) is FunctionType and not self.run.program.is_users(plain):
            return function
        return partial(self._call, number, function)

    def _call(self, number: int, function: Any, /, *arguments: Any, **keywords: Any) -> Any:
        self.site = self.template.sites[number]
        return call(self.run, function, arguments, keywords, self.is_tail and self.site.is_tail)


def call(
    run: Player, function: Any, arguments: tuple[Any, ...], keywords: dict[str, Any], is_tail: bool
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
