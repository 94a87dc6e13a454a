"""Making sure that real calls of a trial or a policy depend on their random numbers, and on nothing else."""

import io
import random
import sys
import threading
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from typing import Any

import numpy as np

from cardprob.cards.chance import METHODS
from cardprob.support.errors import BadValue

from .interception import intercepted, real_calls, unseen
from .surroundings import Surroundings

NUMPY_CLASSES = {"Generator", "RandomState"}
CLOCKS = {"now", "today", "utcnow"}


@contextmanager
def watched(roots: Callable[[], Mapping[str, Any]]) -> Iterator[Surroundings]:
    """Around real calls of a trial or a policy. Whatever they change outside themselves is put back."""
    with intercepted(roots) as surroundings:
        _refuse_unseen(surroundings)
        before, others = _real_generators(), (real_calls(), threading.active_count())
        try:
            yield surroundings
            refuse_changes(surroundings)
        finally:
            surroundings.restore()
        is_alone = others == (real_calls(), 1) and threading.active_count() == 1
        if is_alone and before != _real_generators()[: len(before)]:
            raise unseen("a library that draws random numbers of its own")


def _refuse_unseen(surroundings: Surroundings) -> None:
    """These cannot be watched as they are used, so it is enough that the trial can reach them."""
    for name, value in surroundings.reached.values():
        kind = value if isinstance(value, type) else type(value)
        if kind.__module__.startswith("numpy.random") and kind.__name__.endswith(
            ("Generator", "RandomState")
        ):
            raise unseen(f"numpy's generator {name}")
        if value is np and "random" in surroundings.mentioned and NUMPY_CLASSES & surroundings.mentioned:
            raise unseen("a generator that it makes with one of numpy's classes, not with default_rng")
        is_calendar = value is sys.modules.get("datetime") or (
            kind is value and kind.__module__ == "datetime"
        )
        if is_calendar and CLOCKS & surroundings.mentioned:
            raise unseen("the clock")
        if isinstance(value, Iterator) and not isinstance(value, io.IOBase):
            raise BadValue(
                f"The trial uses the iterator {name}, which outlives it. Make it inside the trial."
            )


def _real_generators() -> list[Any]:
    states = [METHODS["getstate"](random.seed.__self__)]  # type: ignore[attr-defined]
    if "numpy.random" in sys.modules:
        states += [np.asarray(part).tobytes() for part in np.random.get_state()]
    return states


def refuse_changes(surroundings: Surroundings, quickly: bool = False) -> None:
    if names := surroundings.changed(quickly):
        raise outlives(names)


def outlives(names: list[str]) -> BadValue:
    return BadValue(
        f"The trial changes {', '.join(names)}, which outlives it, so one play could affect the next. "
        "Make that inside the trial, or work on a copy. For a memo, use functools.cache."
    )


def two_results() -> BadValue:
    return BadValue(
        "The same cards and random numbers gave two different plays. The trial depends on something that "
        "cardprob cannot see, such as a clock, another source of randomness, or a memory of earlier plays "
        "(even a defaultdict, which grows when it is read)."
    )
