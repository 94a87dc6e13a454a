"""Keeping what has been worked out on demand out of pickles."""

from functools import cached_property
from typing import Any


class WithMemos:
    """Its pickle is the same after any use, since the cache and the interpreter compare pickles."""

    def __getstate__(self) -> dict[str, Any]:
        return {
            name: held
            for name, held in vars(self).items()
            if not isinstance(getattr(type(self), name, None), cached_property)
        }
