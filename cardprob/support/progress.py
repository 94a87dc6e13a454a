"""Showing how far long work has come."""

import sys
import time
from collections.abc import Callable
from typing import Any

from .errors import BadType

Progress = bool | Callable[[str, int, int], None] | None
QUIET_SECONDS = 1.0  # for which work shows no bar unless one is asked for
SIMULATING, VERIFYING = "Simulating", "Plays needed for a verdict"


class Reporter:
    """Passes progress to the caller's function, or draws a bar for each task in turn."""

    def __init__(self, progress: Progress) -> None:
        if not (progress in (None, True, False) or callable(progress)):
            raise BadType(f"progress must be None, True, False or a function, not {progress!r}.")
        self._progress = _watched() if progress is None else progress
        self._shows_from = time.monotonic() + (0 if progress else QUIET_SECONDS)
        self._bar: Any = None
        self._task = ""

    def report(self, task: str, done: int, total: int) -> None:
        """`total` is 0 if it is not known."""
        if callable(self._progress):
            self._progress(task, done, total)
        elif self._progress and time.monotonic() >= self._shows_from:
            self._draw(task, done, total)

    def _draw(self, task: str, done: int, total: int) -> None:
        from tqdm import tqdm

        if self._bar is None or self._task != task:
            self._task = task
            self.close()
            layout = _layout(task, total)
            self._bar = tqdm(desc=task, total=total, initial=done, leave=False, bar_format=layout, miniters=0)
        self._bar.total = total
        self._bar.update(done - self._bar.n)

    def close(self) -> None:
        if self._bar is not None:
            self._bar.close()


def _layout(task: str, total: int) -> str:
    if task in (SIMULATING, VERIFYING):  # only plays come at a pace steady enough to tell the time left
        return "{desc}: {n:,} of {total:,} |{bar}| {remaining} left"
    return "{desc} {percentage:3.0f}% |{bar:30}| {elapsed}" if total else "{desc} {n:,} {elapsed}"


def _watched() -> bool:
    """Is a person looking: at a terminal, or at a notebook?"""
    stream = sys.stderr
    return stream is not None and (stream.isatty() or type(stream).__module__.startswith("ipykernel"))
