"""Exact numbers and outcomes as text. Decimals are rounded from the integers, never through a float."""

from collections.abc import Collection, Iterable
from fractions import Fraction
from typing import Any

from cardprob.maths.rationals import in_full


def decimal(numerator: int, denominator: int, digits: int) -> str:
    """The quotient to so many significant digits, with halves rounded away from zero.

    >>> decimal(2, 3, 4), decimal(1, 10**400, 2), decimal(123456789, 1, 3)
    ('0.6667', '1.0e-400', '1.23e8')
    """
    if not numerator:
        return "0"
    sign = "-" if numerator < 0 else ""
    rounded, exponent = _significant(abs(numerator), denominator, digits)
    figures = in_full(rounded)
    if -5 < exponent < 0:
        return f"{sign}0.{'0' * (-exponent - 1)}{figures}"
    if 0 <= exponent < digits:
        return sign + _with_point(figures, exponent + 1)
    return f"{sign}{_with_point(figures, 1)}e{exponent}"


def _significant(numerator: int, denominator: int, digits: int) -> tuple[int, int]:
    """A positive quotient's leading digits, rounded, and the power of ten of the first."""
    bits = numerator.bit_length() - denominator.bit_length() - 1
    exponent = bits * 30102999566 // 10**11 - 1  # the factor is log10(2)
    while True:  # from just below the true exponent, until the rounded figures fit
        shift = digits - 1 - exponent
        top, bottom = numerator * 10 ** max(shift, 0), denominator * 10 ** max(-shift, 0)
        rounded = (2 * top + bottom) // (2 * bottom)
        if rounded < 10**digits:
            return rounded, exponent
        exponent += 1


def exponent_of(number: Fraction, digits: int) -> int:
    """The power of ten of its first digit, once it is rounded to so many. For 0 that is 0."""
    return _significant(abs(number.numerator), number.denominator, digits)[1] if number else 0


def scientific(number: Fraction, digits: int) -> str:
    """With a power of ten, which any number but 0 has."""
    rounded, exponent = _significant(abs(number.numerator), number.denominator, digits)
    return f"{'-' if number < 0 else ''}{_with_point(in_full(rounded), 1)}e{exponent}"


def fixed(number: Fraction, places: int, commas: bool = False) -> str:
    """To so many places after the point, with halves rounded away from zero.

    >>> fixed(Fraction(-1, 8), 2), fixed(Fraction(-1, 800), 2), fixed(Fraction(24999, 2), 0, commas=True)
    ('-0.13', '0.00', '12,500')
    """
    rounded = (2 * abs(number.numerator) * 10**places + number.denominator) // (2 * number.denominator)
    whole, rest = divmod(rounded, 10**places)
    front = f"{whole:,}" if commas and whole < 10**15 else in_full(whole)
    sign = "-" if number < 0 and rounded else ""
    return f"{sign}{front}.{in_full(rest).zfill(places)}" if places else sign + front


def _with_point(figures: str, after: int) -> str:
    return f"{figures[:after]}.{figures[after:]}".removesuffix(".")


def grouped(numerator: int, denominator: int, digits: int) -> str:
    """Like `decimal`, but with commas, and with every whole digit of a number that has up to fifteen."""
    nearest = (2 * abs(numerator) + denominator) // (2 * denominator)
    whole_digits = len(str(nearest)) if nearest < 10**15 else 0
    text = decimal(numerator, denominator, max(digits, whole_digits))
    whole, point, rest = text.partition(".")
    return text if "e" in text or nearest < 1000 else f"{int(whole):,}{point}{rest}"


def printed(value: Any, inner: bool = False) -> str:
    """An outcome's printed form: its `str`, but the same in every run and at any length."""
    if isinstance(value, int | Fraction) and not isinstance(value, bool):
        return in_full(value)
    if isinstance(value, frozenset):
        return "{" + ", ".join(printed(item, inner=True) for item in sorted(value, key=sort_key)) + "}"
    if type(value) is tuple:
        items = ", ".join(printed(item, inner=True) for item in value)
        return f"({items},)" if len(value) == 1 else f"({items})"
    return repr(value) if inner else str(value)


def sort_key(value: Any) -> tuple[Any, ...]:
    """An order for outcomes of any types: True before False, then numbers, text, tuples and the rest."""
    if isinstance(value, bool):
        return 0, not value
    if isinstance(value, int | Fraction | float):
        return 1, value
    if isinstance(value, str):
        return 2, value
    if isinstance(value, tuple):
        return 3, [sort_key(item) for item in value]
    return 4, printed(value)


def in_order(outcomes: Collection[Any], declared: Iterable[Any]) -> list[Any]:
    """The outcomes as they are shown: the declared ones first, as declared, and then the rest, sorted."""
    first = dict.fromkeys(outcome for outcome in declared if outcome in outcomes)
    return [*first, *sorted((outcome for outcome in outcomes if outcome not in first), key=sort_key)]
