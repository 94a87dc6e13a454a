"""While a trial is solved: sending its random calls to the chance, and stopping what cannot be counted."""

import re
import sys
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from importlib import import_module
from types import ModuleType
from typing import Any

from cardprob.cards.chance import CURRENT
from cardprob.support.errors import BadValue

from .numpy_random import numpy_function, stand_in
from .patches import PATCHES
from .surroundings import Surroundings

# Functions whose values cannot be seen. They are guarded only where a trial can reach their module.
UNSEEN_SOURCES = {
    "time": r"(\w*time|monotonic|perf_counter)(_ns)?",
    "os": r"urandom|getrandom|getpid",
    "uuid": r"uuid[14678]",
    "numpy.random": r"(?!test$)[a-z]\w*",  # which are not refused, but passed on as those of `random` are
}


@contextmanager
def intercepted(roots: Callable[[], Mapping[str, Any]]) -> Iterator[Surroundings]:
    """Gives the surroundings of all that `roots` names, as they stand with the replacements in."""
    with PATCHES.held():
        with PATCHES.lock:
            surroundings = Surroundings(roots())
            for module in _sources_within_reach(surroundings) - PATCHES.installed:
                _guard(module)
            if PATCHES.replace_references(surroundings, stand_in):
                surroundings = Surroundings(roots())
        yield surroundings


def real_calls() -> int:
    return PATCHES.real_calls


def _guard(name: str) -> None:
    PATCHES.installed.add(name)
    module = import_module(name)
    for key, function in list(vars(module).items()):
        if re.fullmatch(UNSEEN_SOURCES[name], key) and callable(function) and type(function) is not type:
            is_numpy = name == "numpy.random"
            guard = numpy_function(key, function) if is_numpy else _guarded(f"{name}.{key}", function)
            PATCHES.replace(module, key, guard)


def _sources_within_reach(surroundings: Surroundings) -> set[str]:
    modules = set()
    for _, value in surroundings.reached.values():
        if isinstance(value, ModuleType):
            modules.add(value.__name__)
        elif callable(value) and not isinstance(value, type):
            owner = getattr(value, "__self__", None)
            modules |= {str(getattr(value, "__module__", "")), type(owner).__module__}
    if "posix" in modules or "nt" in modules:
        modules.add("os")
    names_it = "numpy" in modules and "random" in surroundings.mentioned
    if names_it or any(module.startswith("numpy.random") for module in modules):
        modules.add("numpy.random")
    return modules & UNSEEN_SOURCES.keys()


def _guarded(name: str, original: Callable[..., Any]) -> Callable[..., Any]:
    def guard(*arguments: Any, **keywords: Any) -> Any:
        chance = CURRENT.get()
        caller = sys._getframe(1).f_globals.get("__name__", "")  # noqa: SLF001
        # The standard library may look at the clock, to stamp a log say.
        if chance.is_exact and caller.partition(".")[0] not in {*sys.stdlib_module_names, "cardprob"}:
            chance.halt(unseen(name))
        return original(*arguments, **keywords)

    return guard


def unseen(name: str) -> BadValue:
    return BadValue(
        f"The trial uses {name}, whose values cardprob cannot count. Use the random module, or numpy's "
        "integers, choice or permutation. To keep it, use cardprob.simulate."
    )
