"""Sizes in bytes: the machine's, and those that people type and read."""

import re
from contextlib import suppress
from decimal import Decimal
from functools import cache
from pathlib import Path

import psutil

from .errors import BadValue
from .inputs import whole

UNITS = {"k": 1, "m": 2, "g": 3, "t": 4}


@cache
def machine_memory() -> int:
    sizes = [psutil.virtual_memory().total]
    for name in "memory.max", "memory/memory.limit_in_bytes":  # a container's limit
        with suppress(OSError, ValueError):
            sizes.append(int(Path("/sys/fs/cgroup", name).read_text()))
    return min(sizes)


def read_size(size: int | str) -> int:
    """Bytes, from a number or from text such as "4GB" or "512 MiB"."""
    if not isinstance(size, str):
        return whole("max_memory", size, least=1)
    match = re.fullmatch(r"(\d+(?:\.\d+)?)\s*(?:([kmgt])(i?))?b?", size.strip().lower())
    if not match or not float(match[1]):
        raise BadValue(f"max_memory must be a size such as '4GB' or '500MB', not {size!r}.")
    return int(Decimal(match[1]) * (1024 if match[3] else 1000) ** UNITS.get(match[2], 0))


def show_size(size: int) -> str:
    for power, unit in enumerate(["bytes", "kB", "MB", "GB", "TB"]):
        if size < 999 * 1000**power:
            return f"{size / 1000**power:.3g} {unit}"
    return f"{Decimal(size) / 10**12:.1e} TB"
