"""The `max_time` of the current solve, for arithmetic that has no job. Outside a solve there is no limit."""

import time
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from math import inf
from typing import TypeVar

from .errors import OutOfTime

Doubled = TypeVar("Doubled")
LIMIT = ContextVar("max_time, and when it is up", default=(inf, inf))
ROUGH = 4  # times too high that an estimate from sizes alone may be


@contextmanager
def limited_to(seconds: float) -> Iterator[None]:
    token = LIMIT.set((seconds, time.monotonic() + seconds))
    try:
        yield
    finally:
        LIMIT.reset(token)


def check_time(ahead: float = 0) -> None:
    """Give up if the time is gone, or would be after a step of `ahead` seconds that cannot be stopped."""
    seconds, deadline = LIMIT.get()
    if (left := deadline - time.monotonic()) < ahead:
        verb = "was not" if left < 0 else "would not be"
        raise OutOfTime(f"The solve {verb} finished within max_time, which is {seconds:g} s.")


def foresee(seconds: float) -> None:
    """Refuse a step that cannot be stopped, if it is estimated to end far past the time left."""
    check_time(seconds / ROUGH)


def doubling(steps: Iterable[Doubled]) -> Iterator[Doubled]:
    """Steps that each take twice as long as the last. One that would end too late is not begun."""
    last = 0.0
    for step in steps:
        check_time(2 * last)
        began = time.monotonic()
        yield step
        last = time.monotonic() - began
