"""Numbers as programs and spreadsheets write them."""

import re
from decimal import Decimal
from fractions import Fraction

from cardprob.support.errors import BadValue
from cardprob.support.limits import MOST_DIGITS, MOST_TRIALS

from .lines import shown

EXPONENT = r"[eE][-+]?\d{1,3}"
DECIMAL = re.compile(rf"[-+]?(\d+(\.\d*)?|\.\d+)({EXPONENT})?")
RATIO = re.compile(r"[-+]?\d+/[1-9]\d*")
SCIENTIFIC = re.compile(rf"\d([.,]\d+)?{EXPONENT}")
WHOLE = re.compile(r"\d+(\.0*)?|\d(\.\d+)?[eE]\+\d\d")  # a spreadsheet may save 20 as 20.0 or 2E+01

MARK = r"[,'’_\s]"  # between thousands
GROUPED = [
    re.compile(rf"(?P<digits>[1-9]\d{{0,2}}({MARK}\d{{3}})+)(\.0+)?"),  # 1,529.00
    re.compile(r"(?P<digits>[1-9]\d{0,2}(\s\d{3})+),00?"),  # 1 529,00
    re.compile(r"(?P<digits>[1-9]\d{0,2}(\.\d{3})+),00?"),  # 1.529,00
    re.compile(r"(?P<digits>[1-9]\d{0,2}(\.\d{3}){2,})"),  # 1.529.000
    re.compile(r"(?P<digits>[1-9]\d?(,\d\d)+,\d{3})"),  # 15,29,000
]
PLAIN = re.compile(r"\+?(?P<digits>\d+)([.,]0*)?")
POINT_OR_MARK = re.compile(r"\+?[1-9]\d{0,2}[.,]\d{3}")  # 152.000 is 152 to some and 152000 to others
ROUNDING_DIGITS = 6  # to which C, C++ and awk round by default


def number_in(text: str) -> Fraction | None:
    """The value of a decimal or a ratio, such as 1.2, 1e+05 or 6/5."""
    if len(text) <= MOST_DIGITS and (DECIMAL.fullmatch(text) or RATIO.fullmatch(text)):
        return Fraction(text)
    return None


def whole_in(text: str) -> int | None:
    """The value of a small whole number, such as a count of cards or a card's own number."""
    number = Decimal(text) if WHOLE.fullmatch(text) else None
    return int(number) if number is not None and number == number.to_integral_value() else None


def grouped_number(text: str) -> int | None:
    """The value of a whole number with marks between its thousands."""
    if len(text) > MOST_DIGITS:
        return None
    for pattern in GROUPED:
        if found := pattern.fullmatch(text):
            return int(re.sub(r"\D", "", found["digits"]))
    return None


def is_figure(text: str) -> bool:
    """Is it a number of any kind, whether or not it would do as a count?"""
    return number_in(text.replace(",", ".")) is not None or grouped_number(text) is not None


def counts_up(cells: list[str]) -> bool:
    """Is it 0, 1, 2, ... or 1, 2, 3, ..., as pandas and R number their rows?"""
    return any(cells == [str(start + i) for i in range(len(cells))] for start in (0, 1))


def read_count(text: str, place: str) -> int:
    """A whole number. What could mean two things, or may have lost digits, is refused."""
    count = _whole_number(text, place) if len(text) <= MOST_DIGITS else None
    if count is None:
        raise BadValue(f"{place}: {shown(text)} is not a count. Write a whole number in plain digits.")
    if count > MOST_TRIALS:
        raise BadValue(f"{place}: the count is past the limit of {MOST_TRIALS:,}. Test fewer trials.")
    return count


def _whole_number(text: str, place: str) -> int | None:
    if (number := grouped_number(text)) is not None:
        return number
    if (found := PLAIN.fullmatch(text)) and not POINT_OR_MARK.fullmatch(text):
        return int(found["digits"])
    if not SCIENTIFIC.fullmatch(text):
        return None
    value = Decimal(text.replace(",", "."))
    if value != int(value):
        return None
    if not _is_exact(text, int(value)):
        raise BadValue(f"{place}: the count {text} has been rounded. Save it with all its digits.")
    return int(value)


def _is_exact(text: str, number: int) -> bool:
    """Does scientific notation show every digit, or leave out only zeros?"""
    mantissa = re.sub(r"\D", "", text.lower().partition("e")[0])
    if len(mantissa) >= len(str(number)):
        return True
    # A spreadsheet writes E, and a fixed format pads with zeros. R does neither, and only to save space.
    if "E" in text or mantissa.endswith("0") or len(mantissa) >= ROUNDING_DIGITS:
        return False
    return len(mantissa) == 1 or len(text) <= len(str(number))
