"""Sizes in bytes: the machine's, and those that people type and read."""

import ctypes
import gc
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import cache
from pathlib import Path, PurePosixPath

import psutil

from .errors import BadValue
from .inputs import whole

CGROUPS, OWN_GROUPS = Path("/sys/fs/cgroup"), Path("/proc/self/cgroup")
UNIMAGINABLE = 10**24  # bytes, past which no figure is given


@cache
def machine_memory() -> int:
    """The machine's memory, or the limit that a container or a scheduler has set on this process."""
    sizes = [psutil.virtual_memory().total]
    for group in _control_groups():
        for file in CGROUPS / group / "memory.max", CGROUPS / "memory" / group / "memory.limit_in_bytes":
            with suppress(OSError, ValueError):
                sizes.append(int(file.read_text()))
    return min(sizes)


def default_budget() -> int:
    """Half the memory, or half the address space that is left under `ulimit -v`."""
    room = machine_memory()
    with suppress(ImportError):  # Windows has no such limit
        import resource

        limit, _ = resource.getrlimit(resource.RLIMIT_AS)
        if limit != resource.RLIM_INFINITY:
            room = min(room, limit - psutil.Process().memory_info().vms)
    return max(room // 2, 1)


def _control_groups() -> set[PurePosixPath]:
    """This process's groups and their ancestors. Slurm and systemd may set the limit on any of them."""
    groups = {PurePosixPath()}
    with suppress(OSError):
        for line in OWN_GROUPS.read_text().splitlines():
            _, controllers, path = line.split(":", 2)
            if controllers == "" or "memory" in controllers.split(","):
                own = PurePosixPath(path.lstrip("/"))
                groups |= {own, *own.parents}
    return groups


def read_size(size: int | str) -> int:
    """Bytes, from a number or from text such as "4GB" or "512 MiB"."""
    if isinstance(size, str):
        from humanfriendly import InvalidSize, parse_size

        try:
            size = parse_size(size)
        except (InvalidSize, OverflowError, ValueError):
            raise BadValue(f"max_memory must be a size such as '4GB' or '500MB', not {size!r}.") from None
    return whole("max_memory", size, least=1, most=UNIMAGINABLE)


def show_size(size: int) -> str:
    from humanfriendly import format_size

    return format_size(min(size, UNIMAGINABLE))


def release_freed_memory() -> None:
    """Ask the C library to hand back what has been freed, if it is one that holds on to that."""
    with suppress(AttributeError, OSError, TypeError):
        ctypes.CDLL(None).malloc_trim(0)


_only_one = threading.Lock()


@contextmanager
def fewer_collections() -> Iterator[None]:
    """While many lasting objects are made, Python's searches for garbage can take a tenth of the time."""
    if not _only_one.acquire(blocking=False):  # another solve has seen to it, and will put it back
        yield
        return
    young, *older = gc.get_threshold()
    gc.set_threshold(young and max(young, 50_000), *older)
    try:
        yield
    finally:
        gc.set_threshold(young, *older)
        _only_one.release()
