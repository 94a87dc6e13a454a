"""Monte Carlo simulation, in batches that each have their own random stream."""

import io
import pickle
import time
from collections import Counter
from collections.abc import Callable, Iterator
from concurrent.futures import Executor
from contextlib import closing, contextmanager
from dataclasses import dataclass
from typing import Any, Self

from cardprob.cards.chance import CURRENT, REAL
from cardprob.cards.shuffling import check_size, generator
from cardprob.checking.planting.planter import can_be_won
from cardprob.problems.problem import ON_PLAY, Outcome, Problem
from cardprob.problems.race import Race
from cardprob.results.sample import Sample
from cardprob.support.errors import BadValue
from cardprob.support.job import Job
from cardprob.support.limits import MOST_LISTED
from cardprob.support.progress import SIMULATING
from cardprob.support.spread import spread

from .compiled_race import CompiledRace, compiled

COMPILED_CARDS, PLAIN_CARDS = 2**23, 2**17  # in a batch: each some hundredths of a second
REPORT_EVERY = 0.1  # seconds, within a batch


def simulate(problem: Problem, trials: int, seed: int, job: Job, task: str = SIMULATING) -> Sample:
    race, limit = _as_race(problem), problem.limit
    play = race.deal if race else problem.sample
    size = (COMPILED_CARDS if race else PLAIN_CARDS) // max(limit or 0, 32) + 1
    batches = ((i, min(size, trials - first)) for i, first in enumerate(range(0, trials, size)))
    counts: Counter[Outcome] = Counter()
    # A batch of endless games has no bound on its time, and only the main thread hears Ctrl-C.
    with _workers(job, threads=bool(race and limit), several=trials > size) as executor:
        ahead = 256 if job.executor else 2 * job.cores
        played = spread(_Batches(play, seed), batches, executor, ahead)
        with closing(played), _Meter(job, task, trials) as meter:
            for batch in played:
                counts.update(batch)
                meter.reach(counts.total())
    return Sample(counts, problem.outcomes, seed)


class _Meter:
    """Reports the plays made in this thread as they come, since a slow simulator's batch takes minutes."""

    def __init__(self, job: Job, task: str, trials: int) -> None:
        self.job, self.task, self.trials = job, task, trials
        self.done, self.due = 0, time.monotonic() + REPORT_EVERY

    def reach(self, done: int) -> None:
        self.done, self.due = done, time.monotonic() + REPORT_EVERY
        self.job.report(self.task, min(done, self.trials), self.trials)

    def _count_play(self) -> None:
        if CURRENT.get() is REAL:  # and not a play inside a play
            self.done += 1
            if time.monotonic() > self.due:
                self.reach(self.done)

    def __enter__(self) -> Self:
        self._token = ON_PLAY.set(self._count_play)
        return self

    def __exit__(self, *_: object) -> None:
        ON_PLAY.reset(self._token)


def _as_race(problem: Problem) -> CompiledRace | None:
    """A race has a compiled loop. Any other form plays its plain definition."""
    if not isinstance(problem, Race):
        return None
    if problem.replace and len(problem.deck) > MOST_LISTED:  # weights too fine to lay out as cards
        return None
    check_size(problem.deck)
    if problem.limit is None and not can_be_won(problem):
        raise BadValue("No player can ever win this race, so it never ends. Give it draws=n to simulate it.")
    return compiled(problem)


@dataclass
class _Batches:
    """Plays the batch of any number and size."""

    play: Callable[[Any, int], Counter[Outcome]]
    seed: int

    def __call__(self, batch: tuple[int, int]) -> Counter[Outcome]:
        return self.play(generator(self.seed, batch[0]), batch[1])

    def __reduce__(self) -> tuple[Any, ...]:
        """scipy holds numpy's global generator. In a worker it must be that worker's, and not a copy."""
        import cloudpickle

        from cardprob.outside.seeding import GLOBAL

        class Pickler(cloudpickle.Pickler):
            def persistent_id(self, value: Any) -> str | None:
                return "np.random" if value is GLOBAL else None

        Pickler(file := io.BytesIO()).dump(self.play)
        return _received, (file.getvalue(), self.seed)


def _received(play: bytes, seed: int) -> _Batches:
    from cardprob.outside.seeding import GLOBAL

    class Unpickler(pickle.Unpickler):
        def persistent_load(self, _: str) -> Any:
            return GLOBAL

    return _Batches(Unpickler(io.BytesIO(play)).load(), seed)


@contextmanager
def _workers(job: Job, threads: bool, several: bool) -> Iterator[Executor | None]:
    """Threads for a kernel. Python needs processes, which are slow to start, so only if `workers` asks."""
    if CURRENT.get() is not REAL:  # inside a trial, which keeps other threads from their turn
        yield None
    elif job.executor is not None or not several:
        yield job.executor
    elif threads and job.threads:
        yield job.threads
    elif (job.workers or 1) > 1:
        import loky

        processes = loky.ProcessPoolExecutor(job.workers)
        try:
            yield processes
        finally:
            processes.shutdown(kill_workers=True)
    else:
        yield None
