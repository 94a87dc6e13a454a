"""The cells of a table, as the text that every format starts from."""

from fractions import Fraction
from typing import Any, NamedTuple

from cardprob.maths.rationals import in_full
from cardprob.support.exactness import is_float

from .numbers import decimal, grouped, printed

STYLES = ("decimal", "fraction", "percent", "one-in")
KINDS = ("probability", "number", "text", "rough", *STYLES)


class Cell(NamedTuple):
    text: str
    numeric: bool = False  # written by this module, so it holds no user's text


UNDEFINED = Cell("-", True)


def kind_of(values: list[Any]) -> str:
    """Fractions from 0 to 1 are taken for probabilities. A note such as "n/a" is passed over."""
    present = [value for value in values if value is not None]
    numbers = [value for value in present if is_exact(value)]
    fractions = [number for number in numbers if isinstance(number, Fraction)]
    if not fractions and (not numbers or len(numbers) < len(present)):
        return "text"
    in_range = len(fractions) == len(numbers) and all(0 <= fraction <= 1 for fraction in fractions)
    return "probability" if in_range else "number"


def is_exact(value: Any) -> bool:
    return isinstance(value, int | Fraction) and not isinstance(value, bool)


def cell(value: Any, kind: str, style: str, digits: int) -> Cell:
    """A probability follows the table's style. A number follows it only as far as "fraction"."""
    if isinstance(value, Cell):
        return value
    if kind == "text" or not is_exact(value):
        return Cell(printed(value), numeric=is_exact(value) or is_float(value))
    if kind == "number":
        return Cell(_number(value, style, digits), numeric=True)
    return Cell(_styled(value, style if kind == "probability" else kind, digits), numeric=True)


def _number(value: int | Fraction, style: str, digits: int) -> str:
    top, bottom = value.numerator, value.denominator
    if bottom == 1 and abs(top) < 10**15:
        return f"{top:,}"
    if bottom == 1 or style == "fraction":
        return in_full(value)
    return grouped(top, bottom, digits)


def _styled(value: int | Fraction, style: str, digits: int) -> str:
    top, bottom = value.numerator, value.denominator
    match style:
        case "percent":
            return _whole_or_decimal(100 * top, bottom, digits) + "%"
        case "one-in" if top == 1 and bottom < 10**15:
            return f"1 in {bottom:,}"
        case "one-in" if top > 0:
            return f"1 in {grouped(bottom, top, digits)}"
        case "rough":  # an error or a tail, of which two digits are all that matter
            return _whole_or_decimal(top, bottom, 2)
        case "fraction":
            return in_full(value)
    return _whole_or_decimal(top, bottom, digits)


def _whole_or_decimal(top: int, bottom: int, digits: int) -> str:
    return in_full(top) if bottom == 1 else decimal(top, bottom, digits)
