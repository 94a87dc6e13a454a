"""The cells of a table, as the text that every format starts from."""

from collections.abc import Callable
from dataclasses import dataclass
from fractions import Fraction
from typing import Any, NamedTuple

from cardprob.maths.rationals import in_full
from cardprob.support.errors import BadType
from cardprob.support.exactness import is_float

from .numbers import exponent_of, fixed, printed, scientific

STYLES = ("decimal", "fraction", "percent", "one-in")
KINDS = ("probability", "share", "number", "text", "rough", "plain", *STYLES)
FOLLOWED = {
    "probability": STYLES,
    "share": ("fraction", "percent"),
    "number": ("fraction",),
}  # of the table's styles
SMALLEST_PLAIN, LARGEST_PLAIN = -9, 14  # exponents, past which a number is set with a power of ten
MOST_NINES = 9  # past which a chance that is all but certain is written as a bound
LONG_FRACTION = 30  # characters, past which it is set over a bar


@dataclass(frozen=True)
class Math:
    r"""A cell, a heading or a piece of a caption that is LaTeX mathematics. All other text is escaped.

    Args:
        latex: What would stand between dollar signs.

    >>> from cardprob import Table
    >>> print(Table([Math("n"), Math(r"p_{\max}")], [(1, "50%")]).to_markdown())
    | $n$ | $p_{\max}$ |
    | --- | ---------- |
    | 1   | 50%        |
    """

    latex: str

    def __post_init__(self) -> None:
        if not isinstance(self.latex, str) or self.latex.startswith("$") or not self.latex.strip():
            raise BadType(
                f"Math takes LaTeX with no dollar signs round it, such as 'p^2', not {self.latex!r}."
            )

    def __str__(self) -> str:
        return self.latex


class TableCell(NamedTuple):
    text: str
    numeric: bool = False  # written by this module, so it holds no user's text
    latex: str | None = None  # if it is mathematics

    @property
    def long_fraction(self) -> tuple[str, str] | None:
        top, slash, bottom = self.text.partition("/")
        return (top, bottom) if self.numeric and slash and len(self.text) > LONG_FRACTION else None


UNDEFINED = TableCell("-", True)


class NumberFormat(NamedTuple):
    style: str = "decimal"
    digits: int = 6
    places: int | None = None  # after the point, which overrule the digits
    smallest_plain: int = SMALLEST_PLAIN


def is_exact(value: Any) -> bool:
    return isinstance(value, int | Fraction) and not isinstance(value, bool)


def is_number(value: Any) -> bool:
    return is_exact(value) or is_float(value)


def from_sympy(value: Any) -> Any:
    """One of sympy's plain numbers as a Fraction. Any other value is left as it is."""
    is_plain = hasattr(value, "free_symbols") and (value.is_Rational or value.is_Float)
    return Fraction(str(value)) if is_plain else value


def corner(down: TableCell, across: TableCell) -> TableCell:
    """The heading that names a grid's rows and its columns."""
    latex = rf"{down.latex} \,\backslash\, {across.latex}" if down.latex and across.latex else None
    return TableCell(f"{down.text} \\ {across.text}".strip(), latex=latex)


def kind_of(values: list[Any]) -> str:
    """Fractions from 0 to 1 are taken for probabilities. A note such as "n/a" is passed over."""
    present = [value for value in values if value is not None]
    numbers = [value for value in present if is_number(value)]
    fractions = [number for number in numbers if isinstance(number, Fraction)]
    if not fractions and (not numbers or len(numbers) < len(present)):
        return "text"
    in_range = fractions and all(0 <= number <= 1 and not is_float(number) for number in numbers)
    return "probability" if in_range else "number"


def as_written(value: Any) -> TableCell:
    """A heading, or a value that is not rounded."""
    if isinstance(value, TableCell):
        return value
    if isinstance(value, Math):
        return TableCell(value.latex, latex=value.latex)
    if hasattr(value, "free_symbols"):
        import sympy

        return TableCell(str(value), latex=sympy.latex(value))
    return TableCell(printed(value), numeric=is_number(value))


def column_of(values: list[Any], kind: str, shown: NumberFormat) -> list[TableCell]:
    """One column. Its numbers are rounded, each by itself, unless they are all whole."""
    if kind in ("text", "plain"):
        return list(map(as_written, values))
    style = shown.style if shown.style in FOLLOWED.get(kind, ()) else "number" if kind in FOLLOWED else kind
    write = _writer([value for value in values if is_number(value)], style, shown)
    return [write(value) if is_number(value) else as_written(value) for value in values]


def _writer(values: list[Any], style: str, shown: NumberFormat) -> Callable[[Any], TableCell]:
    if style == "rough":  # an error or a tail, of which two digits are all that matter
        shown = NumberFormat(digits=2, smallest_plain=-4)
    numbers = [_scaled(_as_fraction(value), style) for value in values]
    is_whole = all(number.denominator == 1 for number in numbers) and (
        style == "number" or shown.places is None
    )

    def write(value: Any) -> str:
        if style == "fraction" and is_exact(value):
            return _whole(value) if is_whole else in_full(value)
        number = _as_fraction(value)
        if style == "one-in" and number <= 0:
            return _rounded(number, "number", shown) if number else "0"
        scaled = _scaled(number, style)
        in_whole = is_whole and (style != "one-in" or scaled < 10**15)
        figures = _whole(scaled) if in_whole else _rounded(number, style, shown)
        return {"percent": "{}%", "one-in": "1 in {}"}.get(style, "{}").format(figures)

    return lambda value: TableCell(write(value), True)


def _as_fraction(value: Any) -> Fraction:
    return Fraction(value if is_exact(value) else str(value))


def _scaled(number: Fraction, style: str) -> Fraction:
    return 100 * number if style == "percent" else 1 / number if style == "one-in" and number else number


def _whole(number: Any) -> str:
    return f"{int(number):,}" if abs(number) < 10**15 else in_full(int(number))


def _rounded(value: Fraction, style: str, shown: NumberFormat) -> str:
    number, commas = _scaled(value, style), style in ("number", "one-in")
    if shown.places is not None:
        return fixed(number, shown.places, commas)
    if value == 0 or (value == 1 and style != "number"):
        return _whole(number)
    exponent = exponent_of(number, shown.digits)
    if not shown.smallest_plain <= exponent <= LARGEST_PLAIN:
        return scientific(number, shown.digits)
    places, certain = max(0, shown.digits - 1 - exponent), _scaled(Fraction(1), style)
    if 0 < value < 1 and fixed(number, places) == fixed(certain, places):
        return _short_of(certain, number, places)
    return fixed(number, places, commas)


def _short_of(certain: Fraction, number: Fraction, places: int) -> str:
    """With enough further places to tell it from certainty, or as a bound if those are too many."""
    most = max(places + 1, MOST_NINES - exponent_of(certain, 1))
    for more in range(places + 1, most + 1):
        if (text := fixed(number, more)) != fixed(certain, more):
            return text
    step = Fraction(1, 10**most)
    return f">{fixed(certain - step, most)}" if number < certain else f"<{fixed(certain + step, most)}"
