"""Numbering equal keys or rows alike, in the order in which they first appear."""

from collections.abc import Hashable, Iterable
from functools import lru_cache

import numpy as np

from cardprob.maths.arrays import Array

FEW = 96  # keys, up to which a dict is quicker than numpy
DIRECT = 2**22  # possible keys, up to which each has a place of its own in a table
SCRAMBLE = 0x9E3779B97F4A7C15

Numbers = tuple[Array, Array]  # each one's number, and the place at which each number first appears


def numbered_in_turn(keys: Iterable[Hashable]) -> tuple[list[int], list[int]]:
    numbers: dict[Hashable, int] = {}
    each = [numbers.setdefault(key, len(numbers)) for key in keys]
    if len(numbers) == len(each):
        return each, each
    place = 0
    return each, [place := each.index(number, place) for number in range(len(numbers))]


def _as_arrays(keys: Iterable[Hashable]) -> Numbers:
    each, firsts = numbered_in_turn(keys)
    return np.array(each, np.int32), np.array(firsts, np.intp)


def numbered(keys: Array, bound: int | None = None) -> Numbers:
    """If there is a `bound`, the keys lie from 0 up to it."""
    if len(keys) <= FEW:
        return _as_arrays(keys.tolist())
    places = np.arange(len(keys), dtype=np.int32)
    if bound is not None and bound <= max(min(DIRECT, 64 * len(keys)), 4 * len(keys)):
        first = _first_in_slot(keys, bound, places)
    else:
        first = _first_by_hash(keys.astype(np.int64, copy=False).view(np.uint64), places, SCRAMBLE)
    firsts = np.flatnonzero(first == places)
    places[firsts] = np.arange(len(firsts), dtype=np.int32)
    return places.take(first), firsts


def _first_in_slot(slots: Array, size: int, places: Array) -> Array:
    table = np.full(size, np.iinfo(np.int32).max, np.int32)
    np.minimum.at(table, slots, places)
    return table.take(slots)


def _first_by_hash(keys: Array, places: Array, scramble: int) -> Array:
    """Keys that lose their slot to another key try again, with another hash."""
    bits = len(keys).bit_length()
    slots = ((keys * np.uint64(scramble)) >> np.uint64(64 - bits)).view(np.int64)
    winner = _first_in_slot(slots, 2**bits, np.arange(len(keys), dtype=np.int32))
    first, lost = places.take(winner), np.flatnonzero(keys.take(winner) != keys)
    if len(lost):
        first[lost] = _first_by_hash(keys[lost], places[lost], scramble * SCRAMBLE % 2**64)
    return first


def numbered_rows(rows: Array) -> Numbers:
    """A hash only finds the rows that may be equal. They are then compared in full."""
    if len(rows) <= FEW:
        return _as_arrays(_as_bytes(rows))
    each, firsts = numbered(np.einsum("ij,j->i", rows, _multipliers(rows.shape[1])))
    if len(firsts) == len(rows) or np.array_equal(rows[firsts[each]], rows):
        return each, firsts
    return _as_arrays(_as_bytes(rows))


def _as_bytes(rows: Array) -> list[bytes]:
    return np.ascontiguousarray(rows).view(f"V{rows.shape[1] * rows.itemsize}").ravel().tolist()


@lru_cache(64)
def _multipliers(count: int) -> Array:
    mixed = np.arange(1, count + 1, dtype=np.uint64)
    for _ in range(3):
        mixed *= np.uint64(SCRAMBLE)
        mixed ^= mixed >> np.uint64(29)
    return (mixed | np.uint64(1)).view(np.int64)
