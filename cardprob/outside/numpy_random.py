"""What stands for numpy's random functions and generators while a trial is solved."""

import sys
from collections.abc import Callable
from typing import Any

from cardprob.cards.chance import CURRENT, REAL
from cardprob.support.errors import BadValue

from .surroundings import is_users


def is_library(module: str) -> bool:
    """Is this module neither the user's, nor Python's, nor cardprob's?"""
    return not (is_users(module) or module.partition(".")[0] in {"cardprob", *sys.stdlib_module_names})


def is_numpy_generator(value: Any) -> bool:
    kind = type(value)
    return kind.__name__ in ("Generator", "RandomState") and str(kind.__module__).startswith("numpy.random")


def stand_in(value: Any) -> Any:
    """For a generator, or one of its methods. Any other value stands for itself."""
    if is_numpy_generator(value):
        return NumpyGenerator(value)
    if callable(value) and is_numpy_generator(getattr(value, "__self__", None)):
        return getattr(NumpyGenerator(value.__self__), value.__name__)
    return value


class NumpyGenerator:
    """numpy's classes cannot be altered, so this takes the place of a generator that a trial can reach."""

    __slots__ = ("original",)

    def __init__(self, original: Any) -> None:
        self.original = original

    @property  # type: ignore[misc]
    def __class__(self) -> type:
        """A library asks this, through `isinstance`, before it takes a generator."""
        caller = sys._getframe(1).f_globals.get("__name__", "")  # noqa: SLF001
        if CURRENT.get() is not REAL and is_library(caller):
            CURRENT.get().halt(
                BadValue(
                    f"The trial hands numpy's generator to {caller.partition('.')[0]}, whose draws cardprob "
                    "cannot count. Call the generator's own methods. To keep it, use cardprob.simulate."
                )
            )
        return NumpyGenerator

    def __getattr__(self, name: str) -> Any:
        found = getattr(self.original, name)
        if name == "bit_generator" and CURRENT.get().is_exact:
            CURRENT.get().halt(
                BadValue("The trial uses numpy's bit_generator, whose values cannot be counted.")
            )
        return (
            _passed_on(name, found, type(self.original).__name__ == "RandomState")
            if callable(found)
            else found
        )


def numpy_function(name: str, original: Callable[..., Any]) -> Callable[..., Any]:
    """For one of the functions of `np.random`."""
    if name != "default_rng":
        return _passed_on(name, original, is_legacy=True)

    def default_rng(seed: Any = None) -> Any:
        if CURRENT.get() is REAL:
            return original(seed)
        CURRENT.get().seed("Generator", None if type(seed) is NumpyGenerator else seed)
        return NumpyGenerator(spare)

    spare = original(0)
    return default_rng


def _passed_on(name: str, original: Callable[..., Any], is_legacy: bool) -> Callable[..., Any]:
    def function(*arguments: Any, **keywords: Any) -> Any:
        chance = CURRENT.get()
        if chance is REAL:
            return original(*arguments, **keywords)
        return chance.call_numpy(name, is_legacy, *arguments, **keywords)

    return function
