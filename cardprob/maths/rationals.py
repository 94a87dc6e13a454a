"""Integers and fractions that stay quick at a million digits. flint is loaded only for long ones."""

from collections.abc import Sequence
from fractions import Fraction
from functools import reduce
from math import lcm
from numbers import Rational
from typing import Any

from cardprob.support.deadline import check_time, foresee

LONG = 10_000  # bits, past which Python's own gcd and str are slow or refuse


@Rational.register
class _LowestTerms:
    """Fraction copies a Rational's terms without taking their gcd again."""

    def __init__(self, numerator: int, denominator: int) -> None:
        self.numerator, self.denominator = numerator, denominator


def ratio(numerator: int, denominator: int) -> Fraction:
    """Fraction(numerator, denominator) for a positive denominator, quick even at a million bits."""
    if denominator.bit_length() < LONG:
        return Fraction(numerator, denominator)
    from flint import fmpq

    foresee(_gcd_seconds(min(numerator.bit_length(), denominator.bit_length())))
    return from_flint(fmpq(numerator, denominator))


def _gcd_seconds(bits: int) -> float:
    return 0.13 * (bits / 1e6) ** 1.25


def raised(base: int, exponent: int) -> int:
    """base**exponent, for which Python takes minutes at ten million digits."""
    if base.bit_length() * exponent < 10 * LONG:
        return base**exponent
    from flint import fmpz

    return int(fmpz(base) ** exponent)


def from_flint(reduced: Any) -> Fraction:
    """One of flint's rationals as a Fraction."""
    terms: Any = _LowestTerms(int(reduced.p), int(reduced.q))
    return Fraction(terms)


def sum_of(numbers: list[Any]) -> Any:
    """`sum`, which for long fractions would take Python's own gcd."""
    bits = max(number.denominator.bit_length() for number in numbers)
    if bits < LONG or len(numbers) == 1:
        return sum(numbers)
    from flint import fmpz

    scale = fmpz(common_multiple({number.denominator for number in numbers}))
    return ratio(int(sum(scale // n.denominator * n.numerator for n in numbers)), int(scale))


def in_whole_numbers(shares: Sequence[int | Fraction]) -> tuple[int, ...]:
    """The shares, times their least common denominator."""
    scale = lcm(*(share.denominator for share in shares))
    return tuple(int(share * scale) for share in shares)


def common_multiple(numbers: set[int]) -> int:
    if max(numbers).bit_length() < LONG:
        return lcm(*numbers)
    from flint import fmpz

    check_time()
    return int(reduce(fmpz.lcm, map(fmpz, numbers)))


def in_full(number: int | Fraction) -> str:
    """An integer or fraction with all its digits, however many."""
    if number.denominator != 1:
        return f"{in_full(number.numerator)}/{in_full(number.denominator)}"
    if number.numerator.bit_length() < LONG:
        return str(number.numerator)
    from flint import fmpz

    return str(fmpz(number.numerator))


def read_integer(text: str) -> int:
    """The inverse of `in_full` for integers."""
    # Python's int refuses more than 4300 digits.
    if len(text) < 4000 or not text.removeprefix("-").isdecimal():
        return int(text)
    from flint import fmpz

    return int(fmpz(text))


def simplest(number: int | Fraction) -> int | Fraction:
    return number.numerator if number.denominator == 1 else number


def to_flint(number: int | Fraction) -> Any:
    from flint import fmpq

    return fmpq(number.numerator, number.denominator)
