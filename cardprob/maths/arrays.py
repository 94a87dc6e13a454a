"""Sorting and grouping the rows of integer arrays."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]


def integers(values: Sequence[int]) -> Array:
    """The values as int64 if even their sum fits, and otherwise as Python integers."""
    small = sum(map(abs, values)) < 2**62
    return np.array(values, dtype=np.int64 if small else object)


def row_keys(*columns: Array) -> Array:
    """One int64 for each row of these columns of natural numbers, which sorts as the rows do."""
    keys, size = np.zeros(len(columns[0]), np.int64), 1
    for column in columns:
        radix = int(column.max(initial=0)) + 1
        # Where a key could overflow, values give way to their places in sorted order.
        if radix > 2**31:
            column, radix = np.unique(column, return_inverse=True)[1], len(column)
        if size * radix >= 2**63:
            keys, size = np.unique(keys, return_inverse=True)[1], len(keys)
        keys *= radix
        keys += column
        size *= radix
    return keys


def run_starts(keys: Array) -> Array:
    """Where each run of equal values begins, in sorted natural numbers."""
    return np.flatnonzero(np.diff(keys, prepend=-1))
