"""Sorting and grouping the rows of integer arrays."""

from collections.abc import Sequence
from itertools import pairwise
from typing import Any

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]


def integers(values: Sequence[int]) -> Array:
    """The values as int64 if even their sum fits, and otherwise as Python integers."""
    small = sum(map(abs, values)) < 2**62
    return np.array(values, dtype=np.int64 if small else object)


def wide_enough(numbers: Any, most: int) -> Array:
    """The numbers, in a type that can hold `most`."""
    return np.asarray(numbers, np.int64 if most < 2**62 else object)


def row_keys(*columns: Array) -> Array:
    """One int64 for each row of these columns of natural numbers, which sorts as the rows do."""
    keys, size = np.zeros(len(columns[0]), np.int64), 1
    for column in columns:
        radix = int(column.max(initial=0)) + 1
        if radix == 1:
            continue
        # Where a key could overflow, values give way to their places in sorted order.
        if radix > 2**31:
            column, radix = np.unique(column, return_inverse=True)[1], len(column)
        if size * radix >= 2**63:
            keys, size = np.unique(keys, return_inverse=True)[1], len(keys)
        keys *= radix
        keys += column
        size *= radix
    return keys


def sorting(keys: Array) -> tuple[Array, Array]:
    """The order that sorts some natural numbers, with equal ones left in their own order; and those sorted.

    Sorting each with its place in its low bits is several times as quick as `argsort`.
    """
    bits = len(keys).bit_length()
    if int(keys.max(initial=0)).bit_length() + bits > 63:
        order = np.argsort(keys, kind="stable")
        return order, keys[order]
    packed = keys.astype(np.int64) << bits
    packed |= np.arange(len(keys))
    packed.sort()
    return packed & (1 << bits) - 1, packed >> bits


def batches_of(sizes: Array, most: int) -> list[slice]:
    """Runs of places whose sizes add up to about `most`. Work on a small one stays in the CPU's cache."""
    ends = np.cumsum(sizes)
    cuts = np.searchsorted(ends, np.arange(most, sizes.sum(), most)).tolist()
    return [slice(*pair) for pair in pairwise(sorted({0, *cuts, len(sizes)}))]


def uniques(values: Array) -> Array:
    """In order. `np.unique` gives the same, but some versions of it are ten times as slow."""
    ordered = np.sort(values)
    return ordered[run_starts(ordered)]


def distinct_rows(*columns: Array) -> tuple[Array, Array]:
    """Where each different row can be found, in sorted order, and which of those each row is."""
    order, keys = sorting(row_keys(*columns))
    firsts, which = run_starts(keys), np.zeros(len(keys), np.int64)
    which[firsts[1:]] = 1
    which[order] = np.cumsum(which)
    return order[firsts], which


def groups_of(numbers: Array) -> list[Array]:
    """The places of each different natural number, from the least."""
    order, numbers = sorting(numbers)
    return np.split(order, run_starts(numbers)[1:]) if len(order) else []


def enumerated(lengths: Array) -> tuple[Array, Array]:
    """For runs of these lengths, laid end to end: the run that each place is in, and how far in.

    >>> [column.tolist() for column in enumerated(np.array([2, 0, 1]))]
    [[0, 0, 2], [0, 1, 0]]
    """
    run = np.repeat(np.arange(len(lengths)), lengths)
    return run, np.arange(len(run)) - (np.cumsum(lengths) - lengths)[run]


def run_starts(keys: Array) -> Array:
    """Where each run of equal values begins."""
    is_first = np.ones(len(keys), bool)
    np.not_equal(keys[1:], keys[:-1], out=is_first[1:])
    return np.flatnonzero(is_first)
