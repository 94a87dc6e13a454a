"""Catching the slips that numpy lets pass in a batched function, by scoring a few rows again alone."""

from collections import Counter, defaultdict
from typing import Any

import numpy as np

from cardprob.maths.arrays import Array
from cardprob.support.errors import BadType, BadValue

from .batches import Batched, listed

RAREST = 4  # values of a batch, whose rows are scored again
MOST_EXTREMES = 8  # of each function, after which its batches are trusted


class RowChecks:
    """Checks a function's first batch, and any that has a new least or greatest value.

    A slip often shows only in a rare outcome, which the first batch may not have.
    """

    def __init__(self) -> None:
        self._extremes: dict[str, set[Any]] = defaultdict(set)

    def values(self, score: Batched, hands: list[Array]) -> Array:
        seen = self._extremes[score.role]
        if len(seen) >= MOST_EXTREMES:
            return score.values(hands)
        as_dealt = [hand.copy() for hand in hands]  # since the function may change them
        values = score.values(hands)
        if not seen.issuperset(extremes := _extremes(values)):
            seen.update(extremes)
            for row in _telling_rows(values):
                _check_row(score, [hand[[row]] for hand in as_dealt], listed(values[[row]]))
        return values


def _extremes(values: Array) -> list[Any]:
    return [values.min(), values.max()] if values.dtype.kind in "biuf" else [None]


def _telling_rows(values: Array) -> set[int]:
    """The first and last rows, and those and a middle one for each of the rarest values."""
    if values.dtype.kind == "O":
        own = listed(values)
        rarest = [value for value, _ in Counter(own).most_common()[-RAREST:]]
        groups: list[Any] = [[row for row, value in enumerate(own) if value == rare] for rare in rarest]
    else:
        distinct, counts = np.unique(values, return_counts=True)
        groups = [np.flatnonzero(values == rare) for rare in listed(distinct[np.argsort(counts)[:RAREST]])]
    return {0, len(values) - 1} | {int(rows[place]) for rows in groups for place in (0, len(rows) // 2, -1)}


def _check_row(score: Batched, hands: list[Array], expected: list[Any]) -> None:
    alone = score.values([hand.copy() for hand in hands])
    if listed(alone) != expected:
        raise BadValue(
            f"With batched=True, {score.role} must score each row by itself, but a deal's value "
            "changed with the other rows of its batch. A sum, any, max or sort over a hand needs axis=1."
        )
    try:
        unbounded = listed(score.values(list(map(np.frompyfunc(_Number, 1, 1), hands))))
    except _ComparedWithText as error:
        raise BadType(
            f"With batched=True a hand holds numbers, but {score.role} compares one with {error.args[0]!r}. "
            "For a playing card, compare with its number, such as cp.Card('As').number."
        ) from None
    except Exception:  # much of numpy, indexing for one, takes only its own integers
        return
    if alone.dtype.kind in "biu" and unbounded != expected:
        raise BadValue(
            f"With batched=True the numbers have 64 bits, and {score.role} overflows them: it gave "
            f"{expected[0]} in place of {unbounded[0]}. Work on hand.astype(object), or leave batched out. "
            "If they are meant to wrap round, work on hand.astype(np.uint64)."
        )


class _ComparedWithText(BaseException):
    """No `except Exception` can hide this."""


class _Number(int):
    """One of Python's integers, which cannot overflow."""

    def __eq__(self, other: object) -> bool:
        if isinstance(other, str):
            raise _ComparedWithText(str(other))
        return super().__eq__(other)

    def __ne__(self, other: object) -> bool:
        return not self == other

    __hash__ = int.__hash__
