"""Matching the names that a simulator gives its outcomes to the outcomes themselves."""

import re
from collections import defaultdict
from collections.abc import Callable, Container, Iterable
from fractions import Fraction
from functools import cached_property

from cardprob.display.numbers import decimal, printed
from cardprob.formats.text.headings import bare
from cardprob.formats.text.lines import shown
from cardprob.formats.text.numbers import grouped_number, number_in
from cardprob.problems.problem import Outcome
from cardprob.support.errors import BadValue

from .rounding import RoundedNames, margin_of

TOTALS = {"total", "totals", "sum", "grandtotal", "all", "trials", ""}
MISSING = {"nan", "na", "<na>", "n/a", "#n/a", "nat", "null"}
CONSTANTS = {"true": "1", "false": "0", "null": "none"}
FLOAT_DIGITS = 15  # as many as R and spreadsheets write

LETTER = r"[^\W\d_]"
JOINER = re.compile(rf"(?<={LETTER})[-.](?={LETTER})|(?<={LETTER})_|_(?={LETTER})")
ACCOUNTING = re.compile(r"\(([\d.]+)\)|([\d.]+)-")  # a spreadsheet's negative numbers
PUNCTUATION = re.compile(r"([(),{}])")
NUMPY_SCALAR = re.compile(r"np\.\w{1,12}\(([^()]*)\)")  # np.int64(12)
ENUM_CLASS = re.compile(rf"<?{LETTER}\w*(\.|::)(?P<member>{LETTER}\w*)(: [^>]*>)?")  # <Hand.PAIR: 2>


def is_missing_name(name: str) -> bool:
    return bare(name) in MISSING


def missing_values(place: str) -> BadValue:
    return BadValue(
        f"{place}: some values are missing (NaN, NA or empty), and None is not an outcome there. "
        "Give those trials their outcomes, or take them out if they are not trials."
    )


def _parts(name: str) -> list[str]:
    """The items of a tuple and the marks between them, or else the whole name."""
    return PUNCTUATION.split(bare(NUMPY_SCALAR.sub(r"\1", name)))


def _loose(name: str) -> str:
    """As `bare`, with numbers by their value and words run together, inside tuples too."""
    return "".join(map(_loose_part, _parts(name)))


def _loose_part(part: str) -> str:
    number = number_in(part.replace("\u2212", "-"))
    return CONSTANTS.get(part, JOINER.sub("", part)) if number is None else _figures(number)


def _figures(number: Fraction) -> str:
    if number.denominator == 1:
        return printed(number)
    return decimal(number.numerator, number.denominator, FLOAT_DIGITS)


def _member(name: str) -> str:
    """As `_loose`, without an enum's class."""
    found = ENUM_CLASS.fullmatch(name)
    return _loose(found["member"] if found else name)


def _as_float(name: str) -> str:
    """The nearest float, which is all that a program without fractions can write."""
    number = number_in(name)
    return repr(float(number)) if number and number % 1 and abs(number) < 2**53 else name


SPELLINGS: list[Callable[[str], str]] = [str, bare, _as_float, _loose, _member]  # the strictest first


class OutcomeNames:
    """The outcomes by their printed forms, and by looser spellings for a name that is none of those."""

    def __init__(self, outcomes: Iterable[Outcome]) -> None:
        self._printed = [(printed(outcome), outcome) for outcome in outcomes]
        self._tables: dict[Callable[[str], str], dict[str, list[Outcome]]] = {}
        self._meanings: dict[str, list[Outcome]] = {}

    def knows(self, name: str) -> bool:
        return bool(self.meanings(name))

    def is_total(self, name: str) -> bool:
        return bare(name) in TOTALS and not self.knows(name)

    def knows_all(self, cells: Iterable[str]) -> bool:
        """Does each cell name an outcome, but for a total?"""
        return all(self.knows(cell) or self.is_total(cell) for cell in cells)

    def are_all_in(self, listed: Container[Outcome]) -> bool:
        return all(outcome in listed for _, outcome in self._printed)

    def outcome(self, name: str, place: str) -> Outcome:
        """The outcome of this name. One that matches none stays as it is, for the report to show."""
        meanings = self.meanings(name)
        if len(meanings) > 1:
            raise BadValue(
                f"{place}: {shown(name)} could be {meanings[0]!r} or {meanings[1]!r}. "
                "Write it as the outcome prints, or pass a dict keyed by the outcomes."
            )
        return meanings[0] if meanings else name

    def meanings(self, name: str) -> list[Outcome]:
        if name not in self._meanings:
            self._meanings[name] = (
                self._spelled(name) or self._with_marks(name) or self._with_none(name) or self._rounded(name)
            )
        return self._meanings[name]

    @cached_property
    def has_none(self) -> bool:
        return any(outcome is None for _, outcome in self._printed)

    def _with_none(self, name: str) -> list[Outcome]:
        """pandas and R write None as NaN or NA. The word 'none' is another outcome."""
        parts = _parts(name)
        if MISSING.isdisjoint(parts):
            return []
        found = self._spelled("".join("None" if part in MISSING else part for part in parts))
        return [o for o in found if o is None or (isinstance(o, tuple) and None in o)]

    def _rounded(self, name: str) -> list[Outcome]:
        with_point = name.replace(",", ".")
        parts = _parts(with_point if number_in(with_point) is not None else name)
        return self._rounded_names.meanings(parts) if any(map(margin_of, parts)) else []

    @cached_property
    def _rounded_names(self) -> RoundedNames:
        return RoundedNames((_parts(name), outcome) for name, outcome in self._printed)

    def _spelled(self, name: str) -> list[Outcome]:
        for spelling in SPELLINGS:
            if found := self._table(spelling).get(spelling(name)):
                return found
        return []

    def _with_marks(self, name: str) -> list[Outcome]:
        """A number as a spreadsheet marks it. 1,250 may have a decimal comma, or one between thousands."""
        if negative := ACCOUNTING.fullmatch(name):
            return self._spelled("-" + (negative[1] or negative[2]))
        found = []
        if "," in name and number_in(name.replace(",", ".")) is not None:
            found += self._spelled(name.replace(",", "."))
        if (number := grouped_number(name)) is not None:
            found += self._spelled(str(number))
        return found

    def _table(self, spelling: Callable[[str], str]) -> dict[str, list[Outcome]]:
        if spelling not in self._tables:
            table = self._tables[spelling] = defaultdict(list)
            for name, outcome in self._printed:
                table[spelling(name)].append(outcome)
        return self._tables[spelling]
