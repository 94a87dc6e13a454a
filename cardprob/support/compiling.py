"""How every kernel is compiled. Importing this module loads numba."""

from collections.abc import Callable
from contextlib import suppress
from typing import Any

import numba
from numba.core.caching import FunctionCache


def is_compiling() -> bool:
    """False under NUMBA_DISABLE_JIT, when kernels run as plain Python."""
    return not numba.config.DISABLE_JIT


def kernel(function: Callable[..., Any]) -> Any:
    """Compile without the GIL, so that short calls can run on threads and Ctrl-C is heard between them.

    numba's cache goes stale when a callee in another file changes: keep a kernel and its callees together.
    """
    compiled = numba.njit(nogil=True)(function)
    if is_compiling():
        with suppress(RuntimeError):  # no cache folder is writable
            compiled._cache = _MendingCache(function)  # noqa: SLF001
    return compiled


class _MendingCache(FunctionCache):
    """What `cache=True` gives, except that a damaged file is replaced and does not fail for ever."""

    def load_overload(self, *arguments: Any) -> Any:
        try:
            return super().load_overload(*arguments)
        except Exception:
            with suppress(OSError):
                self.flush()
            return None

    def save_overload(self, *arguments: Any) -> None:
        with suppress(Exception):
            super().save_overload(*arguments)
