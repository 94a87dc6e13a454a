"""Spreading independent pieces of work over an executor."""

from collections import deque
from collections.abc import Callable, Generator, Iterable
from concurrent.futures import Executor, Future, ThreadPoolExecutor
from functools import partial
from pickle import PicklingError
from typing import Any, TypeVar

from .errors import BadValue

Piece = TypeVar("Piece")
Answer = TypeVar("Answer")


def spread(
    work: Callable[[Piece], Answer], pieces: Iterable[Piece], executor: Executor | None, ahead: int = 256
) -> Generator[Answer, None, None]:
    """`map(work, pieces)`, with at most `ahead` pieces waiting. Those are cancelled on Ctrl-C."""
    if executor is None:
        yield from map(work, pieces)
        return
    if not isinstance(executor, ThreadPoolExecutor):
        work = partial(_run_pickled, _pickled(work))
    waiting: deque[Future[Answer]] = deque()
    try:
        for piece in pieces:
            waiting.append(executor.submit(work, piece))
            if len(waiting) >= ahead:
                yield waiting.popleft().result()
        while waiting:
            yield waiting.popleft().result()
    finally:
        for future in waiting:
            future.cancel()


def _pickled(work: Callable[[Any], Any]) -> bytes:
    import cloudpickle  # plain pickle cannot send a user's lambda to another process

    try:
        return cloudpickle.dumps(work)
    except (PicklingError, TypeError) as error:
        raise BadValue(f"The problem cannot be sent to other processes: {error}. Use workers=1.") from error


def _run_pickled(work: bytes, piece: Any) -> Any:
    import cloudpickle

    return cloudpickle.loads(work)(piece)
