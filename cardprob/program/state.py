"""Where the interpreter stands, and which plays it is following. Each thread has its own, in `now`."""

import ast
import threading
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from enum import Enum, auto
from typing import Any, NamedTuple, NoReturn, Protocol

from cardprob.maths.diagrams.shapes import Shape, Store, Variable

from .plan import RunPlan

Guard = dict[Shape, int]  # the plays that lie in all these groups. It is never changed once made.
Keywords = dict[str, Any]


class Stopped(BaseException):
    """Every play under the present guard has left."""


class Unsupported(BaseException):
    """The trial does something that the interpreter does not take. No `except Exception` can hide this."""

    can_happen = False  # it is known not to have arisen only in impossible plays


class Impure(Unsupported):
    """Code that had to leave everything as it was did not."""


class Uncuttable(Unsupported):
    """Play cannot be frozen here."""


class UnseenRandomness(Unsupported):
    """A library draws from numpy's generator by itself, and no engine can count that."""


class Restart(BaseException):
    """The plan has changed, so the run must start again."""


class Way(Enum):
    """How some plays leave the code that is running."""

    RETURN = auto()
    BREAK = auto()
    CONTINUE = auto()
    FINISH = auto()  # a loop's test has failed
    RAISE = auto()
    REJECT = auto()  # a `given` has failed
    DOUBT = auto()  # the interpreter cannot tell what Python would do
    CUT = auto()  # to go on in a later leg


class Spot(NamedTuple):
    file: str
    function: str
    line: int


class Exit(NamedTuple):
    way: Way
    guard: Guard
    value: Any = None
    stack: tuple[Spot, ...] = ()


class RunningLoop(Protocol):
    written: ast.AST  # as the user wrote it
    counts_turns: bool
    is_a_scan: bool

    def will_take_long(self) -> bool: ...

    def cut_from_now_on(self) -> None: ...


@dataclass(slots=True, eq=False)
class Activation:
    """A call in progress."""

    file: str
    function: str
    statement: Any
    is_users: bool
    caller: "Activation | None" = None
    depth: int = 0
    scope: Any = None
    operation: tuple[ast.expr, Any] | None = None  # the call that it is making, and the function
    loops: list[RunningLoop] = field(default_factory=list)  # that are running, from the outermost in

    def callers(self) -> Iterator["Activation"]:
        """From this call out to the trial's."""
        call = self
        while call.caller:
            yield call
            call = call.caller

    def outwards(self) -> Iterator["Activation"]:
        """The user's own calls, from this one out."""
        return (call for call in self.callers() if call.is_users)

    def stack(self) -> tuple[Spot, ...]:
        return tuple(Spot(call.file, call.function, call.statement.lineno) for call in self.outwards())


@dataclass(eq=False)
class Zone:
    """While one is in force, only what was made within it may change."""

    outer: "Zone | None"
    may_roll: bool = False
    fixes: bool = False  # what is read from outside it must never change afterwards

    def holds(self, zone: "Zone | None") -> bool:
        while zone is not None and zone is not self:
            zone = zone.outer
        return zone is self


class ShownValue(NamedTuple):
    """A card or a number, for the note on an error."""

    guard: Guard
    value: Any
    only_if: Variable | None = None  # this has a part in the error


class Host(Protocol):
    """What values need from the parts of the interpreter that are built on them."""

    outsiders: set[int]

    def view(self, real: Any) -> Any:
        """The `Value` through which a real tuple, function, class or other object is used."""

    def adopt(self, real: Any, name: str) -> Any:
        """The value that stands for something which outlives the play."""

    def attribute_cell(self, owner: Any, name: str) -> Any:
        """The cell for an attribute of a real class, module or object, or for a key of a dict of globals."""

    def is_users(self, real: Any) -> bool: ...

    def foreign(self, function: Any, arguments: list[Any], keywords: Keywords) -> Any:
        """Call code that is not interpreted, on real copies of the arguments."""

    def method(self, kind: type, name: str) -> Any:
        """The prelude's function for a method of a built-in class, or None."""

    def special(self, function: Any, owner: type, name: str) -> Any:
        """What to call for a class's special method, which a decorator may have written."""

    def initialiser(self, instance: Any) -> Callable[..., None]:
        """The `__init__` of an instance's built-in base class."""

    def execute(self, body: list[ast.stmt], scope: Any) -> Iterator[Any]:
        """Run statements, and give what they yield."""

    def cut(self) -> NoReturn:
        """The current plays stop before the current statement, until a later leg."""

    def interrupt(self, function: Any, arguments: list[Any], keywords: Keywords) -> None:
        """Cut the current plays, if this call is a decision or must know what a pile holds."""


class Now(threading.local):
    host: Host
    plan: RunPlan
    store: Store
    guard: Guard
    base: Guard  # inside a generator, the plays that are still reading it
    exits: list[Exit]
    activation: Activation
    zone: Zone | None
    handling: Any  # the exception that a bare `raise` would raise
    rolls: int  # dice rolled and decks shuffled so far
    draws: int  # variables made so far
    looks: dict[Any, list[tuple[Guard, Any]]]  # the plays that have read each card where it lies in a list
    face_down: dict[Any, tuple[Any, Any]]  # a value that is a card just as drawn in some plays: those, and it
    shown: list[ShownValue]
    spent: dict[Variable, Any]  # those that a short cut has replaced, each with its place in the code
    placeholders: dict[Variable, Any]  # each with what it is about
    doubtful: list[Any]  # floats that may have been rounded
    hints: dict[str, None]  # what to try, if the trial turns out too large
    culprit: Any  # the current code when the budget ran out
    outgrown: list[RunningLoop]  # the loops that were running then
    returned: Any  # the trial's latest `return`, and its function's name
    steps: int  # statements run
    has_effects: bool  # a real play would do more than give its outcome
    memo: dict[Any, Any]

    def begin(self, plan: RunPlan, store: Store) -> None:
        self.plan, self.store = plan, store
        self.has_effects, self.doubtful, self.memo, self.hints = False, [], {}, {}
        self.returned, self.steps = None, 0
        self.begin_leg()

    def begin_leg(self) -> None:
        self.guard, self.base, self.exits = {}, {}, []
        self.activation = Activation("", "", None, is_users=False)
        self.zone = self.handling = self.culprit = None
        self.rolls, self.draws, self.shown, self.spent = 0, 0, [], {}
        self.looks, self.face_down, self.placeholders, self.outgrown = {}, {}, {}, []

    def end(self) -> None:
        vars(self).clear()


now = Now()


def refuse(what: str, kind: type[Unsupported] = Unsupported) -> NoReturn:
    call = next(now.activation.outwards(), None)
    where = f"line {call.statement.lineno}, in {call.function}," if call else "the trial"
    raise kind(f"{where} has {what}")


def restart_with(sites: set[Any], site: Any) -> NoReturn:
    sites.add(site)
    raise Restart


def needs_order(site: Any) -> NoReturn:
    restart_with(now.plan.in_order, site)


def start_cutting() -> NoReturn:
    now.plan.is_cut, now.plan.hides_faces = True, False
    raise Restart


def cut_to_save_work() -> NoReturn:
    now.plan.cut_to_save_work = True
    start_cutting()


def running_loops() -> list[RunningLoop]:
    """From the outermost in."""
    return [loop for call in now.activation.callers() for loop in reversed(call.loops)][::-1]


def cut_for_a_pile() -> None:
    """The loops around are cut too, or else the plays that pass the pile by would run on for many turns."""
    plan = now.plan
    loops = {loop.written for loop in running_loops()} - plan.cut_every.keys()
    if not plan.unrolls_loops and (loops or not plan.is_cut):
        plan.cut_every.update(dict.fromkeys(loops, 1))
        cut_to_save_work()
