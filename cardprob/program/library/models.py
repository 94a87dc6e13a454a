"""The real functions that the interpreter has its own version of."""

from collections.abc import Callable
from typing import Any, TypeVar

Model = TypeVar("Model", bound=Callable[..., Any])

MODELS: dict[Any, Callable[..., Any]] = {}


class Declined(Exception):
    """A model does not take these arguments, so the real function is to be called on copies of them."""


def model_of(*functions: Any) -> Callable[[Model], Model]:
    def register(model: Model) -> Model:
        MODELS.update(dict.fromkeys(functions, model))
        return model

    return register
