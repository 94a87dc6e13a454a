"""What the caller allows one computation: memory, cores, and a way to show progress."""

import os
import sys
import time
from collections.abc import Callable
from concurrent.futures import Executor
from fractions import Fraction
from math import inf
from typing import Any, Self

import psutil

from .errors import BadType, TooLarge
from .inputs import whole
from .memory import machine_memory, read_size, show_size

Progress = bool | Callable[[str, int, int], None] | None
QUIET_SECONDS = 1.0
HEADROOM = Fraction(9, 10)  # of max_memory, since memory also grows between two looks at it


class Job:
    """Engines report to a job as they go, and it stops them before the memory is gone."""

    def __init__(
        self,
        max_memory: int | str | None = None,
        progress: Progress = None,
        workers: int | None = None,
        executor: Executor | None = None,
    ) -> None:
        self.max_memory = machine_memory() // 2 if max_memory is None else read_size(max_memory)
        self._room = int(HEADROOM * self.max_memory)
        self.workers = None if workers is None else whole("workers", workers, least=1)
        if executor is not None and not hasattr(executor, "submit"):
            raise BadType(f"executor must be a concurrent.futures.Executor, not {executor!r}.")
        if not (progress in (None, True, False) or callable(progress)):
            raise BadType(f"progress must be None, True, False or a function, not {progress!r}.")
        self.executor = executor
        self.allowance = inf  # estimated seconds, after which another engine is the better one
        self._progress = _watched() if progress is None else progress
        self._shows_from = time.monotonic() + (0 if progress else QUIET_SECONDS)
        self._bar: Any = None
        self._process = psutil.Process()
        self._baseline = self._process.memory_info().rss
        self._used, self._measured_at = 0, time.monotonic()

    @property
    def cores(self) -> int:
        if hasattr(os, "sched_getaffinity"):
            return self.workers or len(os.sched_getaffinity(0))
        return self.workers or os.cpu_count() or 1

    def afford(self, size: float, what: str) -> None:
        """Refuse unless `size` more bytes fit beside what this job already holds."""
        if time.monotonic() > self._measured_at + 0.01:
            self._used = max(0, self._process.memory_info().rss - self._baseline)
            self._measured_at = time.monotonic()
        if size + self._used > self._room:
            needed = (int(size) + self._used) // HEADROOM
            raise TooLarge(
                f"{what} needs an estimated {show_size(needed)}, perhaps far more, "
                f"and max_memory is {show_size(self.max_memory)}."
            )

    def spend(self, seconds: float) -> None:
        """Charge estimated time, not measured time, so that the choice of engine is repeatable."""
        self.allowance -= seconds
        if self.allowance < 0:
            raise TooLarge("Another engine is estimated to be quicker.")

    def report(self, stage: str, done: int, total: int) -> None:
        if callable(self._progress):
            self._progress(stage, done, total)
        elif self._progress and time.monotonic() >= self._shows_from:
            self._draw(stage, done, total)

    def _draw(self, stage: str, done: int, total: int) -> None:
        from tqdm import tqdm

        if self._bar is None or self._bar.desc != stage:
            self.__exit__()
            layout = "{desc} {percentage:3.0f}% |{bar:30}| {elapsed}" if total else "{desc} {n:,} {elapsed}"
            self._bar = tqdm(
                desc=stage, total=total, initial=done, leave=False, bar_format=layout, miniters=0
            )
        self._bar.total = total
        self._bar.update(done - self._bar.n)

    def __reduce__(self) -> tuple[Any, ...]:
        return Job, (self.max_memory, False)  # only the budget means anything in another process

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        if self._bar is not None:
            self._bar.close()


def _watched() -> bool:
    """Is a person looking: at a terminal, or at a notebook?"""
    stream = sys.stderr
    return stream is not None and (stream.isatty() or type(stream).__module__.startswith("ipykernel"))
