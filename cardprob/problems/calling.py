"""Handing a user's function the hands that it names."""

import inspect
from collections.abc import Callable
from typing import Any

from cardprob.support.errors import BadType, nearest
from cardprob.support.inputs import function


def by_name(
    role: str, user: Callable[..., Any], names: list[str], leading: int = 0
) -> tuple[Callable[..., Any], list[str]]:
    """A function of some leading arguments and then all the hands, and the names of the hands it uses."""
    function(role, user)
    try:
        parameters = list(inspect.signature(user).parameters.values())
    except ValueError:  # some built-in functions, such as max, do not say
        return user, names
    if any(p.kind == p.VAR_POSITIONAL for p in parameters):
        return user, names
    rest = parameters[leading:]
    required = [p.name for p in rest if p.default is p.empty and p.kind != p.VAR_KEYWORD]
    in_order = [p.name for p in rest if p.kind != p.KEYWORD_ONLY][: len(names)] == names
    takes_all = any(p.kind == p.VAR_KEYWORD for p in parameters)
    wanted = {
        name: leading + i for i, name in enumerate(names) if takes_all or name in (p.name for p in rest)
    }
    if len(names) == len(required) == 1 and not wanted:
        return user, names  # with one hand there is nothing to confuse
    for name in required:
        if name not in names:
            raise BadType(f"{role} takes {name!r}, which is not the name of a hand. {nearest(name, names)}")
    if not wanted:
        first = "a state, a group and " if leading else ""
        raise BadType(f"{role} must take {first}the hands: {', '.join(names)}.")
    if in_order:
        return user, names
    return lambda *given: user(*given[:leading], **{name: given[i] for name, i in wanted.items()}), [*wanted]
