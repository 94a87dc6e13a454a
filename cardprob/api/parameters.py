"""Checking a game's parameters against the signature of the function that makes its problem."""

import inspect
from collections.abc import Callable
from types import SimpleNamespace
from typing import Annotated, Any, Literal, get_args, get_origin, get_type_hints

from cardprob.support.inputs import flag, one_of, whole


def checked(make: Callable[..., Any], name: str, given: dict[str, Any]) -> dict[str, Any]:
    """The given parameters, once each is known to be one that `make` takes and that its annotation allows."""
    parameters = inspect.signature(make).parameters
    takes_any = any(parameter.kind == parameter.VAR_KEYWORD for parameter in parameters.values())
    if not takes_any:
        for key in given:
            one_of(f"parameter of {name}", key, parameters)
    annotations = {key: _resolved(parameter.annotation, make) for key, parameter in parameters.items()}
    return {key: _allowed(key, value, annotations.get(key)) for key, value in given.items()}


def _resolved(annotation: Any, make: Callable[..., Any]) -> Any:
    """The annotation as a type, even if it is written as text. None if it names something unknown."""
    holder = SimpleNamespace(__annotations__={"value": annotation})
    try:
        return get_type_hints(holder, getattr(make, "__globals__", {}), include_extras=True)["value"]
    except (NameError, SyntaxError, TypeError, AttributeError):
        return None


def _allowed(key: str, value: Any, annotation: Any) -> Any:
    """Only `bool`, `Literal` and bounded integers are checked. Any other annotation allows anything."""
    if annotation is bool:
        return flag(key, value)
    if get_origin(annotation) is Literal:
        one_of(f"value of {key}", value, get_args(annotation))
    elif get_origin(annotation) is Annotated:
        kind, bounds, *_ = get_args(annotation)
        wants_integer = kind is int or (kind == int | None and value is not None)
        if wants_integer and getattr(bounds, "ge", None) is not None:
            return whole(key, value, bounds.ge, getattr(bounds, "le", None))
    return value


def defaults(make: Callable[..., Any]) -> dict[str, Any]:
    parameters = inspect.signature(make).parameters.items()
    return {
        key: parameter.default for key, parameter in parameters if parameter.default is not parameter.empty
    }
