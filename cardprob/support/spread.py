"""Spreading independent pieces of work over an executor."""

import signal
import threading
from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator
from concurrent.futures import Executor, Future, ThreadPoolExecutor, wait
from contextlib import contextmanager
from pickle import PicklingError
from typing import Any, TypeVar

from .errors import BadValue

BULKY = 10**5  # bytes
Piece = TypeVar("Piece")
Returned = TypeVar("Returned")


def spread(
    work: Callable[[Piece], Returned], pieces: Iterable[Piece], executor: Executor | None, ahead: int = 256
) -> Generator[Returned, None, None]:
    """`map(work, pieces)`, with at most `ahead` pieces waiting. Those are cancelled on Ctrl-C."""
    if executor is None:
        yield from map(work, pieces)
        return
    call: tuple[Any, ...] = (work,)
    if not isinstance(executor, ThreadPoolExecutor):
        call = (_run_pickled, _sent_ahead(_pickled(work), executor))
    waiting: deque[Future[Returned]] = deque()
    try:
        for piece in pieces:
            with _ctrl_c_deferred():
                waiting.append(executor.submit(*call, piece))
            if len(waiting) >= ahead:
                yield _first_answer(waiting)
        while waiting:
            yield _first_answer(waiting)
    finally:
        for future in waiting:
            future.cancel()


def _first_answer(waiting: deque[Future[Returned]]) -> Returned:
    while True:
        with _ctrl_c_deferred():
            if waiting[0].done() or wait([waiting[0]], timeout=0.05).done:
                return waiting.popleft().result()


@contextmanager
def _ctrl_c_deferred() -> Iterator[None]:
    """A KeyboardInterrupt inside one of an executor's locks can leave it held, and the pool then hangs."""
    handler = signal.getsignal(signal.SIGINT)
    if not callable(handler) or threading.current_thread() is not threading.main_thread():
        yield
        return
    heard: list[tuple[Any, ...]] = []
    signal.signal(signal.SIGINT, lambda *arguments: heard.append(arguments))
    try:
        yield
    finally:
        signal.signal(signal.SIGINT, handler)
        if heard:
            handler(*heard[0])


def _pickled(work: Callable[[Any], Any]) -> bytes:
    import cloudpickle  # plain pickle cannot send a user's lambda to another process

    try:
        return cloudpickle.dumps(work)
    except (PicklingError, TypeError) as error:
        raise BadValue(f"The problem cannot be sent to other processes: {error}. Use workers=1.") from error


def _sent_ahead(work: bytes, executor: Executor) -> Any:
    """Dask takes bulky data once for each worker, where it would otherwise go with every piece."""
    client: Any = getattr(executor, "_client", None)
    if len(work) < BULKY or not hasattr(client, "scatter") or not client.nthreads():
        return work
    return client.scatter(work, broadcast=True, hash=False)


def _run_pickled(work: bytes, piece: Any) -> Any:
    import cloudpickle

    return cloudpickle.loads(work)(piece)
