"""Versions of builtins and constructors that the prelude carries out, so that play can be cut inside them."""

import math
from collections import Counter, deque
from typing import Any

from cardprob.program.cells import MISSING
from cardprob.program.flow import spread
from cardprob.program.state import now
from cardprob.program.values.base import Bound, Builtin
from cardprob.program.values.objects import Instance, special_method

from . import prelude
from .classes import built_in_base

OWN_VERSIONS = {any: prelude.any_, all: prelude.all_, sum: prelude.summed, next: prelude.next_}
READ_AT_ONCE = (list, tuple, set, frozenset, dict, sorted, Counter, deque, math.fsum)


def _version_of(function: Any) -> Any:
    if any(function is own for own in OWN_VERSIONS):
        return OWN_VERSIONS[function]
    if function is min or function is max:
        return Bound(prelude.extreme_of, function.__name__)
    is_a_join = type(function) is Builtin and function.origin is not None and function.origin[1] == "join"
    if is_a_join or any(function is own for own in READ_AT_ONCE):
        return Bound(prelude.after_gathering, function)
    is_plain_class = (
        isinstance(function, type) and now.host.is_users(function) and built_in_base(function) is object
    )
    if (
        is_plain_class
        and special_method(function, "init") is not MISSING
        and not getattr(function, "__abstractmethods__", ())
    ):
        return Bound(prelude.initialised, Instance(function))
    return function


stepwise = Builtin(lambda function: spread(function, _version_of))
