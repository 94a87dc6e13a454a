"""What a solve learns from outside the process, as Python's audit events show it."""

import hashlib
import os
import stat
import sys
import threading
from concurrent.futures import Executor, ThreadPoolExecutor
from functools import cache, wraps
from types import FrameType
from typing import Any, Self

Reads = dict[str, str]  # each path, and the state in which it was found

# The events, or their families, that stay within the process. Any other but `open` stops a result being kept.
# fmt: off
INWARD = {
    "_thread", "array", "builtins.id", "code", "compile", "cpython", "exec", "function", "gc", "import",
    "marshal", "object", "sys", "time.sleep",
}
# fmt: on
# These work for cardprob, and what they read changes no answer. A cached function can reach none of them.
TOOLS = {"importlib", "_frozen_importlib", "llvmlite", "loky", "numba", "psutil", "tqdm"}
WRITING = os.O_WRONLY | os.O_RDWR

_stat = os.stat
_watches: list["Watch"] = []
_lock = threading.Lock()
_thread = threading.local()  # `is_looking`, while the file that is opened is opened by a watch


class Watch:
    """Notes the files that any thread reads or looks for, and whether anything else was consulted."""

    def __init__(self, executor: Executor | None) -> None:
        self._found: Reads = {}
        self._is_complete = executor is None or isinstance(executor, ThreadPoolExecutor)  # in this process

    def __enter__(self) -> Self:
        with _lock:
            _listen()
            _watches.append(self)
            if os.stat is _stat:
                os.stat = _audited_stat
        return self

    def __exit__(self, *error: object) -> None:
        with _lock:
            _watches.remove(self)
            if not _watches and os.stat is _audited_stat:
                os.stat = _stat

    def note(self, path: Any) -> None:
        """Anything but a path, such as an open descriptor, stands for what cannot be checked again."""
        if not isinstance(path, str | bytes | os.PathLike):
            self._is_complete = False
            return
        # A library may have made a relative path absolute, so a path holds only from the same folder.
        for name in os.fsdecode(path), os.curdir:
            if name not in self._found and self._is_complete:
                if (state := _state(name)) is None:
                    self._is_complete = False
                else:
                    self._found.setdefault(name, state)

    def reads(self) -> Reads | None:
        """None if the result may depend on more than these, or one has changed since it was read."""
        return self._found if self._is_complete and still_hold(self._found) else None


def still_hold(reads: Reads) -> bool:
    return all(_state(path) == state for path, state in reads.items())


def _state(path: str) -> str | None:
    """None for what may not read the same twice, such as a pipe."""
    _thread.is_looking = True
    try:
        mode = _stat(path).st_mode
        if stat.S_ISREG(mode):
            with open(path, "rb") as file:
                return hashlib.file_digest(file, "sha256").hexdigest()
        return f"the folder {os.path.abspath(path)}" if stat.S_ISDIR(mode) else None
    except FileNotFoundError:
        return "missing"
    except (OSError, ValueError):
        return None
    finally:
        _thread.is_looking = False


@cache
def _listen() -> None:
    sys.addaudithook(_heard)  # for good, since a hook cannot be removed


def _heard(event: str, arguments: tuple[Any, ...]) -> None:
    if not _watches or event in INWARD or event.partition(".")[0] in INWARD:
        return
    _tell(arguments[0] if event == "open" and not arguments[2] & WRITING else None)


@wraps(_stat)
def _audited_stat(path: Any, **options: Any) -> os.stat_result:
    """Python raises no event for it, and numpy asks whether a file exists before it opens one."""
    _tell(path if options.get("dir_fd") is None else None)
    return _stat(path, **options)


def _tell(path: Any) -> None:
    if not getattr(_thread, "is_looking", False) and not _is_a_tools(sys._getframe()):  # noqa: SLF001
        for watch in list(_watches):
            watch.note(path)


def _is_a_tools(frame: FrameType | None) -> bool:
    """Is one of the tools at work, between here and the nearest of cardprob's own calls?"""
    while frame is not None:
        module = str(frame.f_globals.get("__name__"))
        package = module.partition(".")[0]
        if package in TOOLS or (package == "cardprob" and module != __name__):
            return package in TOOLS
        frame = frame.f_back
    return False
