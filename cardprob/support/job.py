"""What the caller allows one computation: memory, time, cores, and a way to show progress."""

import time
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Executor, ThreadPoolExecutor
from contextlib import contextmanager
from fractions import Fraction
from functools import cached_property
from math import inf
from traceback import walk_tb
from types import TracebackType
from typing import Any, Self, SupportsFloat

import psutil

from .errors import BadType, BadValue, OutOfTime, OutOfWork, OverBudget, TooLarge
from .inputs import whole
from .limits import MOST_WORKERS
from .memory import default_budget, read_size, show_size
from .progress import Progress, Reporter
from .spread import Piece, Returned, spread

BEYOND = "size beyond the budget, perhaps by many times"
FEW_PIECES = 3
HEADROOM = Fraction(9, 10)  # of max_memory, since memory also grows between two looks at it


class Job:
    """Engines report to a job as they go, and it stops them before the memory or the time is gone."""

    def __init__(
        self,
        max_memory: int | str | None = None,
        progress: Progress = None,
        workers: int | None = None,
        executor: Executor | None = None,
        max_time: float | None = None,
        max_work: float = inf,
    ) -> None:
        """`max_time` is in seconds of the clock, and `max_work` in the estimated seconds of `spend`."""
        self.max_time = inf if max_time is None else _seconds(max_time)
        self._deadline = time.monotonic() + self.max_time
        self.max_work, self.work = max_work, 0.0
        self.max_memory = default_budget() if max_memory is None else read_size(max_memory)
        self.is_default = max_memory is None and max_time is None
        self._room = int(HEADROOM * self.max_memory)
        self.workers = None if workers is None else whole("workers", workers, 1, MOST_WORKERS)
        if executor is not None and not hasattr(executor, "submit"):
            raise BadType(f"executor must be a concurrent.futures.Executor, not {executor!r}.")
        self.executor = executor
        self.allowance = inf  # estimated seconds, after which another engine is the better one
        self._reporter = Reporter(progress)
        self._process = psutil.Process()
        self._baseline = self._process.memory_info().rss
        self._used, self._measured_at = 0, time.monotonic()

    @cached_property
    def cores(self) -> int:
        import loky  # knows of CPU quotas and affinity

        return self.workers or loky.cpu_count()

    @cached_property
    def threads(self) -> Executor | None:
        """One for each core, until the job ends. None if there is only one core."""
        return ThreadPoolExecutor(self.cores) if self.cores > 1 else None

    def on_cores(
        self, work: Callable[[Piece], Returned], pieces: Iterable[Piece], count: int
    ) -> Iterator[Returned]:
        """`map(work, pieces)`, for so many pieces of work that lets go of the GIL, as numpy's does."""
        if count < FEW_PIECES:
            return map(work, pieces)
        return spread(work, pieces, self.threads, ahead=4 * self.cores)

    def report(self, task: str, done: int, total: int) -> None:
        """Show progress. `total` is 0 if it is not known."""
        self.check_time()
        self._reporter.report(task, done, total)

    def check_time(self) -> None:
        if time.monotonic() > self._deadline:
            raise OutOfTime(f"The solve was not finished within max_time, which is {self.max_time:g} s.")

    def time_left(self) -> float:
        return max(self._deadline - time.monotonic(), 0)

    def afford(self, size: float, what: str) -> None:
        """Refuse unless `size` more bytes fit beside what this job already holds."""
        self.check_time()
        if time.monotonic() > self._measured_at + 0.01:
            self._used = self._memory_taken()
            self._measured_at = time.monotonic()
        if size + self._used > self._room:
            raise self._refusal((int(size) + self._used) // HEADROOM, what)

    def memory_left(self) -> int:
        return self._room - self._memory_taken()

    def _memory_taken(self) -> int:
        return max(0, self._process.memory_info().rss - self._baseline)

    def _refusal(self, needed: int, what: str) -> TooLarge:
        """Work stops at the first sign that it will not fit, so a figure near the budget says nothing."""
        amount = f"{show_size(needed)} or more" if needed > 10 * self.max_memory else BEYOND
        return OverBudget(f"{what} needs an estimated {amount}: max_memory is {show_size(self.max_memory)}.")

    def spend(self, seconds: float) -> None:
        """Charge estimated time, not measured time, so that a refusal or a choice of engine repeats."""
        self.work += seconds
        self.expect(0)
        self.allowance -= seconds
        if self.allowance < 0:
            raise TooLarge("Another engine is estimated to be quicker.")

    def expect(self, seconds: float) -> None:
        """Refuse now, if so much more work would be too much."""
        if self.work + seconds > self.max_work:
            raise OutOfWork("This would take more than a few seconds.")

    @contextmanager
    def within(self, seconds: float) -> Iterator[None]:
        """Allow only so much estimated work for a while, unless the caller has asked for more.

        `max_time` lifts the limit, and a `max_memory` above the default raises it in proportion.
        """
        most, scale = (
            self.max_work,
            max(1, self.max_memory / default_budget()) if self.max_time == inf else inf,
        )
        self.max_work = min(most, self.work + seconds * scale)
        try:
            yield
        finally:
            self.max_work = most

    def __reduce__(self) -> tuple[Any, ...]:
        return Job, (self.max_memory, False)  # only the budget means anything in another process

    def __enter__(self) -> Self:
        return self

    def __exit__(self, kind: type | None, error: BaseException | None, trace: TracebackType | None) -> None:
        self._reporter.close()
        if threads := vars(self).get("threads"):
            threads.shutdown(cancel_futures=True)
        if kind is RecursionError and _arose_here(trace):
            raise TooLarge("A state or an outcome is nested more deeply than Python can follow.") from None


def _seconds(max_time: Any) -> float:
    if isinstance(max_time, bool) or not isinstance(max_time, SupportsFloat):
        raise BadType(f"max_time must be a number of seconds, not {max_time!r}.")
    if not float(max_time) > 0:
        raise BadValue(f"max_time must be more than 0 seconds, not {max_time!r}.")
    return float(max_time)


def _arose_here(trace: TracebackType | None) -> bool:
    """Is the innermost frame the library's, and not the user's?"""
    *_, (frame, _) = walk_tb(trace)
    return str(frame.f_globals.get("__name__")).startswith("cardprob.")
