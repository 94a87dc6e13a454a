"""What stands for numpy's random functions and generators while a trial is played."""

from collections.abc import Callable
from typing import Any

from cardprob.cards.chance import CURRENT, REAL
from cardprob.support.errors import BadValue


def is_numpy_generator(value: Any) -> bool:
    kind = type(value)
    return kind.__name__ in ("Generator", "RandomState") and str(kind.__module__).startswith("numpy.random")


class NumpyGenerator:
    """numpy's classes cannot be altered, so this takes the place of a generator that a trial can reach."""

    __slots__ = ("original",)

    def __init__(self, original: Any) -> None:
        self.original = original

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

    def default_rng(*arguments: Any, **keywords: Any) -> Any:
        return original(*arguments, **keywords) if CURRENT.get() is REAL else NumpyGenerator(spare)

    spare = original(0)
    return default_rng


def _passed_on(name: str, original: Callable[..., Any], is_legacy: bool) -> Callable[..., Any]:
    def function(*arguments: Any, **keywords: Any) -> Any:
        chance = CURRENT.get()
        if chance is REAL:
            return original(*arguments, **keywords)
        return chance.call_numpy(name, is_legacy, *arguments, **keywords)

    return function
