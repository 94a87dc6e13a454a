"""Refusing the slips that numpy lets pass in a batched function: overflow, and comparing with text."""

from collections.abc import Callable
from typing import Any

import numpy as np

from cardprob.maths.arrays import Array
from cardprob.support.errors import BadType, BadValue, CardprobError

# The most bits in a ufunc's result, from the most in an input and the number of terms.
GROWTH: dict[str, Callable[[int, int], int]] = {
    **dict.fromkeys(["add", "subtract", "negative", "absolute"], lambda bits, _: bits + 1),
    **dict.fromkeys(["multiply", "square"], lambda bits, _: 2 * bits),
    **dict.fromkeys(["add.reduce", "add.accumulate"], lambda bits, terms: bits + terms.bit_length()),
    **dict.fromkeys(["multiply.reduce", "multiply.accumulate"], lambda bits, terms: bits * terms),
    "matmul": lambda bits, terms: 2 * bits + terms.bit_length(),
    "left_shift": lambda bits, _: bits + 2**bits,
    "power": lambda bits, _: bits * 2**bits,
}


class Slip(BaseException):
    """Carries a refusal out through the user's function. No `except Exception` can hide this."""

    def __init__(self, refusal: CardprobError) -> None:
        self.refusal = refusal


def refuse_overflow(result: Array, rough: Array) -> None:
    """`rough` is the same work in wider numbers. What wraps round is out by at least 2**bits."""
    bits = 8 * result.itemsize
    if not (np.abs(result.astype(float) - rough) < 2.0 ** (bits - 1)).all():
        raise _overflow(bits)


def refuse_text(left: Any, right: Any) -> None:
    for numbers, other in (left, right), (right, left):
        if isinstance(numbers, np.ndarray) and numbers.dtype.kind in "biuf":
            items = np.asarray(list(other) if isinstance(other, set | frozenset) else other)
            for item in items.flat if items.dtype.kind in "OUT" else ():
                if isinstance(item, str):
                    raise _text(item)


def try_with_python_numbers(score: Callable[[list[Array]], list[Any]], hands: list[Array]) -> None:
    """For a function that leaves lockstep, whose arithmetic cannot be watched."""
    expected = score([hand.copy() for hand in hands])
    try:
        unbounded = score(list(map(np.frompyfunc(_Number, 1, 1), hands)))
    except Exception:  # much of numpy, indexing for one, takes only its own integers
        return
    if isinstance(expected[0], int) and unbounded != expected:
        raise _overflow(64)


class _Number(int):
    """One of Python's integers, which cannot overflow."""

    def __eq__(self, other: object) -> bool:
        if isinstance(other, str):
            raise _text(other)
        return super().__eq__(other)

    def __ne__(self, other: object) -> bool:
        return not self == other

    __hash__ = int.__hash__


def _overflow(bits: int) -> Slip:
    return Slip(
        BadValue(
            f"With batched=True these numbers have {bits} bits, and the function overflows them. "
            "Work on hand.astype(object), or leave batched out. "
            "If they are meant to wrap round, work on hand.astype(np.uint64)."
        )
    )


def _text(text: str) -> Slip:
    return Slip(
        BadType(
            f"With batched=True a hand holds numbers, but the function compares one with {str(text)!r}. "
            "For a playing card, compare with its number, such as cp.Card('As').number."
        )
    )
