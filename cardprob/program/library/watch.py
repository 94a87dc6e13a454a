"""Watching a library's code as it runs, for randomness, clocks, side effects and calls of the user's code.

Python tells a thread's profiler of each call before it is made, so nothing is patched.
"""

import pickle
import random
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from types import FrameType
from typing import Any, NoReturn

import numpy as np

from cardprob.program.state import now

UNSEEN_MODULES = {"time", "posix", "nt", "_random", "_socket", "_uuid", "_sqlite3", "_posixsubprocess"}
ON_PATHS = {"fspath", "stat", "lstat", "fstat", "getcwd", "readlink", "_path_normpath", "_path_splitroot_ex"}
UNSEEN_NAMES = {"now", "today", "utcnow", "write", "input", "print", "exit"}
DRAWS = "draws random numbers of its own"
DRAWS_UNSEEN = f"{DRAWS}, deep inside numpy"  # the walk sees a library use `random`, but not this
CALL_SECONDS, EVENT_SECONDS = 6e-5, 1.5e-6


@contextmanager
def watched_call(refuse: Callable[[str], NoReturn]) -> Iterator[None]:
    breaches: list[str] = []
    events, caller = 0, sys._getframe(2)  # noqa: SLF001

    def watch(frame: FrameType, event: str, function: Any) -> None:
        nonlocal events
        events += 1
        if (breach := _breach(frame, event, function)) and not _is_importing(frame, caller):
            breaches.append(breach)
            refuse(breach)

    profiler, before = sys.getprofile(), _numpys_state()
    sys.setprofile(watch)
    try:
        yield
    finally:
        _restore(profiler)
        if before and pickle.dumps(before) != pickle.dumps(_numpys_state()):
            np.random.set_state(before)
            breaches.insert(0, DRAWS_UNSEEN)
        if breaches:  # which the library may have caught
            refuse(breaches[0])
    now.store.spend(CALL_SECONDS + EVENT_SECONDS * events)


def _restore(profiler: Any) -> None:
    if hasattr(profiler, "enable"):  # cProfile's, which is no function
        profiler.enable()
    else:
        sys.setprofile(profiler)


def _breach(frame: FrameType, event: str, function: Any) -> str | None:
    if event == "call" and frame.f_code.co_filename != "<string>" and now.host.is_users(frame):
        return f"calls back to {frame.f_code.co_name}"
    if event != "c_call":
        return None
    name, owner = function.__name__, function.__self__
    is_unseen = (function.__module__ or type(owner).__module__) in UNSEEN_MODULES and name not in ON_PATHS
    has_effects = name in UNSEEN_NAMES and type(owner).__name__ not in ("StringIO", "BytesIO")
    if isinstance(owner, random.Random) or name == "urandom":
        return DRAWS
    return f"uses {name}" if is_unseen or has_effects else None


def _is_importing(frame: FrameType | None, caller: FrameType) -> bool:
    while frame and frame is not caller:
        if frame.f_code.co_filename.startswith("<frozen importlib"):
            return True
        frame = frame.f_back
    return False


def _numpys_state() -> Any:
    """What scipy and pandas draw from, in code that a profiler is not told of."""
    return np.random.get_state(legacy=False) if "numpy.random" in sys.modules else None
