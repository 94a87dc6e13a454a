"""Running a trial for all its plays together, a leg at a time. A trial that is never cut has one leg."""

from collections.abc import Callable
from enum import Enum
from types import FrameType, FunctionType, ModuleType
from typing import Any, NamedTuple, NoReturn

import numpy as np

from cardprob.maths.arrays import Array
from cardprob.maths.diagrams.diagram import NOTHING, Diagram, if_else, leaves_of
from cardprob.maths.diagrams.shapes import Store, Urn, Variable
from cardprob.outside.surroundings import homes_of, is_users
from cardprob.problems.decisions import choose
from cardprob.problems.trial import Trial
from cardprob.support.errors import CardprobError

from .cells import LastingCell, check_lasting_cells
from .cuts.catalogue import Catalogue
from .cuts.continuations import LoopPhase
from .cuts.frames import stack_in_hand
from .cuts.requests import needs_a_cut
from .cuts.stops import StateTemplate, Stop, stop
from .cuts.thawing import Thawer
from .flow import for_each_leaf, holds, known, obstacle_to
from .library import numpy_arrays  # noqa: F401 (for their models)
from .library.foreign import foreign
from .library.outcomes import outcome_for
from .library.outside import Outside
from .library.python import class_makers, classes, copying, files, iteration, ordering, prelude  # noqa: F401 (for their models)
from .library.views import Class, Constant, Function, OwnError, Static
from .plan import RunPlan
from .state import (
    Exit,
    Keywords,
    ShownValue,
    Stopped,
    Unsupported,
    Way,
    cut_for_a_pile,
    needs_order,
    now,
)
from .syntax.statements import execute
from .values.base import Builtin, Value
from .values.counters import Tallied
from .values.dice import HiddenFace, show_faces
from .values.iterators import Pulled
from .values.lists.remainders import Claim, check_claims, without
from .values.lists.rows import Row, solid
from .values.objects import Instance
from .values.operations import call


class EarlyExit:
    """A leaf of a leg's outcome, for plays that do not return."""

    def __init__(self, exit: Exit) -> None:
        self.exit = exit


class Leg(NamedTuple):
    outcome: Any
    stops: list[Stop]
    top: Variable | None  # whose faces are the states that it starts from, if there are several
    urns: list[Urn]  # that stand for those states' piles
    shown: list[ShownValue]


class Interpreter(Outside):
    """One attempt at a trial, which lasts until the plan changes. It is the `Host`."""

    foreign = staticmethod(foreign)
    execute = staticmethod(execute)
    special = staticmethod(classes.special)
    initialiser = staticmethod(classes.initialiser)

    def __init__(self, trial: Trial, plan: RunPlan, store: Store) -> None:
        """Its state stays in `now`, until the caller ends it."""
        now.begin(plan, store)
        store.memo.clear()
        super().__init__()
        now.host, self.trial, self.catalogue = self, trial, Catalogue()
        self._homes = homes_of(trial.following(None).roots().values())
        self._modules: dict[Any, bool] = {}
        self._views: dict[int, Value] = {}
        self._thawer: Thawer | None = None

    @property
    def has_effects(self) -> bool:
        """Would a real play print, or change something that outlives it?"""
        return now.has_effects or LastingCell in now.memo

    def first_leg(self) -> Leg:
        def play() -> Any:
            keywords = {name: self.adopt(value, name) for name, value in self.trial.parameters.items()}
            return call(self.adopt(self.trial.function, "the trial"), [], keywords)

        return self._leg(play)

    def leg_from(self, template: StateTemplate, rows: Array, answers: Array) -> Leg:
        """From some states of one template, each with the answer that its operation was waiting for."""
        now.begin_leg()
        now.store.memo.clear()
        for claims in Claim, without:
            now.memo.pop(claims, None)
        thawer = self._thawer = Thawer(self.catalogue, template, rows, answers)
        return self._leg(lambda: thawer.thawed().call([], {}))

    def _leg(self, play: Callable[[], Any]) -> Leg:
        """The trial's own exceptions are values here. Any that is raised is a gap in the interpreter."""
        try:
            with np.errstate(all="ignore"):  # impossible plays run too
                outcome = self._with_departures(play)
        except (CardprobError, Warning, MemoryError):
            raise
        except RecursionError:
            raise Unsupported(
                "the trial has a function that calls itself very deeply (write that as a loop)"
            ) from None
        except Exception as error:
            self._give_up_guesses()
            raise Unsupported(f"the interpreter does not take the trial ({error!r})") from error
        stops = [exit.value for exit in now.exits if exit.way is Way.CUT]
        _check_short_cuts(outcome, stops)
        top, urns = (self._thawer.top, self._thawer.urns) if self._thawer else (None, [])
        return Leg(outcome, stops, top, urns, now.shown)

    def _with_departures(self, play: Callable[[], Any]) -> Any:
        outcome = NOTHING
        try:
            outcome = outcome_for(play(), self._has_counted)
        except Stopped:
            pass
        except Unsupported:
            self._give_up_guesses()
            raise
        now.guard = {}
        check_lasting_cells()
        for exit in now.exits:
            outcome = if_else(holds(exit.guard, {}), EarlyExit(exit), outcome)
        return outcome

    def _give_up_guesses(self) -> None:
        """What is refused may be only a use of something that has been hidden or forgotten."""
        if HiddenFace in now.memo:
            show_faces()
        for name in self._thawer.counters if self._thawer else ():
            Tallied(name, None).refuse("")

    def cut(self) -> NoReturn:
        stop(stack_in_hand(LoopPhase.BEFORE), None, self.catalogue, self._has_counted)

    def interrupt(self, function: Any, arguments: list[Any], keywords: Keywords) -> None:
        if (request := needs_a_cut(function, arguments, keywords)) is None:
            return
        if type(request) is Diagram:
            for_each_leaf(request, lambda _: self.interrupt(function, arguments, keywords))
            return
        if known(function) is choose:
            stop(stack_in_hand(LoopPhase.DURING), request(), self.catalogue, self._has_counted)

        def cut() -> NoReturn:
            stack = stack_in_hand(LoopPhase.DURING)
            cut_for_a_pile()
            stop(stack, request(), self.catalogue, self._has_counted)

        obstacle = obstacle_to(cut)  # and then the operation may manage without
        if any(
            isinstance(leaf, Pulled) for value in arguments for leaf in leaves_of(value)
        ):  # which is used up
            raise obstacle

    @property
    def _has_counted(self) -> bool:
        return self._thawer is not None and self._thawer.template.has_counted

    def is_users(self, real: Any) -> bool:
        if isinstance(real, FunctionType | FrameType):
            module = (real.__globals__ if isinstance(real, FunctionType) else real.f_globals).get("__name__")
        else:
            module = (
                real.__name__
                if isinstance(real, ModuleType)
                else getattr(real, "__module__", "builtins") or "builtins"
            )
        if module not in self._modules:
            self._modules[module] = is_users(module, self._homes) and not str(module).startswith(
                "namedtuple_"
            )
        return self._modules[module]

    def view(self, real: Any) -> Value:
        kind = type(real)
        if kind is tuple:
            return Row(solid(real))
        if kind is str or kind is int:
            return Constant(real)
        if id(real) not in self._views:
            self._views[id(real)] = self._view_of(real)  # which keeps it alive
        return self._views[id(real)]

    def _view_of(self, real: Any) -> Value:
        if isinstance(real, tuple | Enum) and (isinstance(real, tuple) or self.is_users(type(real))):
            instance = Instance(
                type(real), Row(solid(real)) if isinstance(real, tuple) else Constant(real), real
            )
            instance.me = real
            return instance
        if isinstance(real, type | ModuleType):
            return Class(real) if isinstance(real, type) else Static(real)
        if isinstance(real, BaseException) and real.__traceback__ is None:
            return OwnError(real)
        return Function(real) if callable(real) else Constant(real)

    def method(self, kind: type, name: str) -> Any:
        if kind is list and name == "sort":
            return Builtin(ordering.sort)
        found = getattr(prelude.METHODS.get(kind), name, None)
        return found if type(found) is FunctionType else None


def _check_short_cuts(outcome: Any, stops: list[Stop]) -> None:
    """Some are sound only if certain variables play no part."""
    if now.spent or Claim in now.memo:
        shapes = [own.plays[0] for own in stops] + ([outcome.shape] if type(outcome) is Diagram else [])
        in_play = {layer.variable for shape in shapes for layer in shape.layers()}.union(
            *(own.face_down for own in stops)
        )
        for variable in now.spent.keys() & in_play:
            needs_order(now.spent[variable])
        check_claims(in_play)
