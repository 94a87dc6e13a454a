"""Handing a user's function the hands that it names."""

import inspect
from collections.abc import Callable, Sequence
from typing import Any

from cardprob.maths.search import crawl
from cardprob.outside.holders import contents
from cardprob.support.errors import BadType, nearest
from cardprob.support.inputs import function

Fitted = tuple[Callable[..., Any], list[str]]  # a function of all the hands in order, and those that it uses


def by_name(role: str, user: Callable[..., Any], names: list[str], leading: int = 0) -> Fitted:
    """The function, made to take so many `leading` arguments and then the hands of these names."""
    function(role, user)
    if len(names) == 1 and inspect.isbuiltin(user):  # whose signature takes longer to read than a small solve
        return user, names
    try:
        parameters = list(inspect.signature(user).parameters.values())
    except ValueError:  # some built-in functions, such as max, do not say
        return user, names
    if leading and len(names) > 1 and parameters[1:] and parameters[1].name in names:
        raise _must_take(role, names, leading)
    if any(p.kind == p.VAR_POSITIONAL for p in parameters):
        return _with_star(role, user, parameters, names, leading)
    rest = parameters[leading:]
    required = [p.name for p in rest if p.default is p.empty and p.kind != p.VAR_KEYWORD]
    takes_all = any(p.kind == p.VAR_KEYWORD for p in parameters)
    wanted = [name for name in names if takes_all or name in (p.name for p in rest)]
    if len(names) == len(required) == 1 and not wanted:
        return user, names  # with one hand there is nothing to confuse
    for name in required:
        if name not in names:
            raise _not_a_hand(role, name, names)
    if not wanted:
        raise _must_take(role, names, leading)
    if _positional(rest)[: len(names)] == names:
        return user, names
    if set(first := _positional(rest)[: len(wanted)]) == set(wanted):  # a decorator may pass on nothing else
        order = [*range(leading), *(leading + names.index(name) for name in first)]
        return lambda *given: user(*[given[i] for i in order]), wanted
    places = {name: leading + names.index(name) for name in wanted}
    return lambda *given: user(*given[:leading], **{name: given[i] for name, i in places.items()}), wanted


def _with_star(
    role: str, user: Any, parameters: list[inspect.Parameter], names: list[str], leading: int
) -> Fitted:
    """Hands that are named go to their names, and the others to `*args` in the order dealt."""
    before = _positional(parameters)[leading:]
    keywords = [p.name for p in parameters if p.kind == p.KEYWORD_ONLY and p.name in names]
    if not keywords and _in_place(before, names):
        _refuse_hidden_names(role, user, names, leading)
        return user, names
    for name in before:
        if name not in names:
            raise _not_a_hand(role, name, names)
    order = [*before, *(name for name in names if name not in before + keywords)]

    def call(*given: Any) -> Any:
        hands = dict(zip(names, given[leading:], strict=True))
        return user(*given[:leading], *map(hands.get, order), **{name: hands[name] for name in keywords})

    return call, names


def _refuse_hidden_names(role: str, wrapper: Any, names: list[str], leading: int) -> None:
    """A decorator's `*args` may pass the hands on to a function that names them in another order."""
    if not inspect.isfunction(wrapper):
        return
    for inner in crawl([wrapper], _enclosed):
        code = inner.__code__
        if not _in_place(code.co_varnames[leading : code.co_argcount], names):
            raise BadType(
                f"{role} takes the hands by position, in the order {', '.join(names)}, but it wraps "
                f"{inner.__name__}, which names them in another. Use functools.wraps in the decorator."
            )


def _enclosed(wrapper: Any) -> list[Any]:
    held = [value for cell in wrapper.__closure__ or () for value in contents(cell)]
    return [value for value in held if inspect.isfunction(value)]


def _positional(parameters: list[inspect.Parameter]) -> list[str]:
    return [p.name for p in parameters if p.kind in (p.POSITIONAL_ONLY, p.POSITIONAL_OR_KEYWORD)]


def _in_place(parameters: Sequence[str], names: list[str]) -> bool:
    """Given the hands in order, would each parameter that names one get it?"""
    return all(names.index(name) == i for i, name in enumerate(parameters) if name in names)


def _not_a_hand(role: str, name: str, names: list[str]) -> BadType:
    return BadType(f"{role} takes {name!r}, which is not the name of a hand. {nearest(name, names)}")


def _must_take(role: str, names: list[str], leading: int) -> BadType:
    first = "a state, a group and " if leading else ""
    return BadType(f"{role} must take {first}the hands: {', '.join(names)}.")
