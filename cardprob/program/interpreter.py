"""Running a trial once, for all its plays together."""

from enum import Enum
from types import FrameType, FunctionType, ModuleType
from typing import Any, NamedTuple

import numpy as np

from cardprob.maths.diagrams.diagram import NOTHING, Diagram, if_else
from cardprob.maths.diagrams.shapes import Store
from cardprob.problems.surroundings import homes_of, is_users
from cardprob.problems.trial import Trial

from .cells import LastingCell, check_lasting_cells
from .flow import holds
from .library import class_makers, classes, copying, files, iteration, numpy_arrays, ordering, prelude  # noqa: F401 (for their models)
from .library.copies import exported
from .library.foreign import foreign
from .library.outside import Outside
from .library.views import Class, Constant, Function, OwnError, Static
from .state import Exit, LongLoop, Restart, RunPlan, Stopped, Unsupported, needs_order, now
from .syntax.statements import execute
from .values.base import Builtin, Value
from .values.dice import HiddenFace, show_faces
from .values.objects import Instance
from .values.operations import call
from .values.remainders import check_claims
from .values.rows import Row, solid

MOST_ATTEMPTS = 40


class Interpreted(NamedTuple):
    """`outcome` has an `Exit` for a leaf where a play does not return."""

    outcome: Any
    has_effects: bool  # a real play would print, or change something that outlives it


class _Interpreter(Outside):
    """The `Host`."""

    foreign = staticmethod(foreign)
    execute = staticmethod(execute)
    special = staticmethod(classes.special)
    initialiser = staticmethod(classes.initialiser)

    def __init__(self, homes: set[str]) -> None:
        super().__init__()
        self._homes = homes
        self._modules: dict[Any, bool] = {}
        self._views: dict[int, Value] = {}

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


def interpreted(trial: Trial, plan: RunPlan, store: Store) -> Interpreted:
    """The state of the last attempt stays in `now`, until the caller ends it."""
    for _ in range(MOST_ATTEMPTS):
        now.begin(plan, store)
        now.host = _Interpreter(homes_of(trial.roots().values()))
        try:
            with np.errstate(all="ignore"):  # impossible plays run too
                return _attempt(trial)
        except Restart:
            store.memo.clear()
    raise Unsupported("the trial has too many lists whose order is read")


def _attempt(trial: Trial) -> Interpreted:
    outcome = NOTHING
    try:
        keywords = {name: now.host.adopt(value, name) for name, value in trial.parameters.items()}
        outcome = exported(call(now.host.adopt(trial.function, "the trial"), [], keywords))
    except Stopped:
        pass
    except Unsupported as obstacle:
        if HiddenFace in now.memo and not isinstance(obstacle, LongLoop):
            show_faces()
        raise
    now.guard = {}
    check_lasting_cells()
    for exit in now.exits:
        outcome = if_else(holds(exit.guard, {}), Departure(exit), outcome)
    in_play = [layer.variable for layer in outcome.shape.layers()] if type(outcome) is Diagram else []
    for variable in in_play:
        if variable in now.spent:
            needs_order(now.spent[variable])
    check_claims(set(in_play))
    return Interpreted(outcome, now.has_effects or LastingCell in now.memo)


class Departure:
    """A leaf of the outcome, for plays that do not return."""

    def __init__(self, exit: Exit) -> None:
        self.exit = exit
