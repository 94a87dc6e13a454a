"""How every kernel is compiled. Importing this module loads numba."""

from collections.abc import Callable
from typing import Any

import numba


def kernel(function: Callable[..., Any]) -> Any:
    """Compile without the GIL, so that short calls can run on threads and Ctrl-C is heard between them.

    numba's cache goes stale when a callee in another file changes: keep a kernel and its callees together.
    """
    try:
        return numba.njit(nogil=True, cache=True)(function)
    except RuntimeError:  # no cache folder is writable
        return numba.njit(nogil=True)(function)
