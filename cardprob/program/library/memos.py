"""Functions under `functools.cache` and `lru_cache`."""

from functools import partial
from typing import Any

from cardprob.maths.diagrams.diagram import Diagram, key_of, leaves_of
from cardprob.program.flow import purely, spread
from cardprob.program.state import Keywords, Zone, now, refuse
from cardprob.program.values.base import (
    is_plain,
    view,
)
from cardprob.program.values.objects import Instance
from cardprob.program.values.operations import call, collapsed
from cardprob.program.values.text import Text

from .copies import thawed


def remembered(function: Any, arguments: list[Any], keywords: Keywords) -> Any:
    """A cached function. What it reads must never change, and what it gives is shared by all plays."""
    for place, argument in enumerate(arguments):
        if type(argument) is Diagram and is_plain(argument):
            return spread(argument, partial(_with_argument, function, arguments, keywords, place))
    given = (*arguments, *keywords.values())
    if any(not _can_be_a_key(leaf) for value in given for leaf in leaves_of(value)):
        refuse("a cached function that is given something which can change")
    key = (
        (remembered, function, key_of(given), *keywords)
        if all(type(v) is not Diagram and is_plain(v) for v in given)
        else None
    )
    if key not in now.memo or key is None:
        with purely("a cached function", Zone(now.zone, fixes=True)):
            result = collapsed(call(function, arguments, keywords))
        if not is_plain(result):
            result = _shared(result, function)
        if key is None or type(result) is Diagram:
            return result
        now.memo[key] = result
    return now.memo[key]


def _with_argument(function: Any, arguments: list[Any], keywords: Keywords, place: int, leaf: Any) -> Any:
    return remembered(function, [*arguments[:place], leaf, *arguments[place + 1 :]], keywords)


def _can_be_a_key(leaf: Any) -> bool:
    if isinstance(leaf, Instance):
        return getattr(getattr(leaf.kind, "__dataclass_params__", None), "frozen", False) or isinstance(
            leaf.me, tuple
        )
    if type(leaf) is tuple or getattr(leaf, "kind", None) is tuple:
        return all(_can_be_a_key(part) for _, value in view(leaf).entries() for part in leaves_of(value))
    return is_plain(leaf) or type(leaf) is Text


def _shared(result: Any, function: Any) -> Any:
    """A list or a dict in a cache outlives the play, as a global does."""
    if type(result) is Diagram:
        refuse("a cached function that gives a list or an object for random arguments")
    return now.host.adopt(thawed(result), f"what {function.__name__} has cached")
