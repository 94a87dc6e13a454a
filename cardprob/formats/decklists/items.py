"""What the readers share: numbered lines, and the cards and headings found on them."""

import csv
import re
import unicodedata
from collections.abc import Iterable
from dataclasses import dataclass
from decimal import Decimal
from typing import Literal

from cardprob.support.errors import BadValue
from cardprob.support.files import FilePath, read_text
from cardprob.support.limits import MOST_CARDS

INVISIBLE = re.compile("[\ufeff\u200b\u200e\u200f\u2060]")  # left by web pages, and by joining files
COLOUR_CODE = re.compile(r"\x1b\[[0-9;]*m")  # left by a terminal
PADDING = "\0\x1a"  # with which old programs end a file
WHOLE = re.compile(r"\d+(\.0+)?|\d(\.\d+)?[eE]\+\d\d")  # a spreadsheet may save 20 as 20.0 or 2E+01
LONGEST_SHOWN = 80

DeckZone = Literal["main", "side", "command"]
# "certain" is a line that no one would write for a heading: "4x Name", or one that names a set.
EntryStyle = Literal["certain", "count first", "colon", "cells", "row"]
HeadingKind = Literal["main", "side", "tokens", "command", "type", "total", "comment", "blank"]


@dataclass(frozen=True)
class ListLine:
    path: FilePath
    number: int
    raw: str
    text: str  # without the spaces, quotes and empty cells that may surround it

    def refusal(self, complaint: str) -> BadValue:
        return BadValue(f"{self.path}, line {self.number}: {complaint}")

    def unreadable(self, advice: str) -> BadValue:
        return self.refusal(f"Cannot read {shown(self.text)}. {advice}")

    def count(self, text: str) -> int:
        """The whole number that `text`, a part of this line, spells."""
        number = Decimal(text) if WHOLE.fullmatch(text) else None
        if number is None or number != number.to_integral_value():
            raise self.refusal(f"A count must be a whole number, such as 4, not {shown(text)}.")
        if number > MOST_CARDS:
            raise self.refusal(f"The count is past the limit of {MOST_CARDS:,} cards.")
        return int(number)

    def cells(self, delimiter: str) -> list[str]:
        try:
            row = next(csv.reader([self.raw], delimiter=delimiter, skipinitialspace=True), [])
        except csv.Error:
            raise self.refusal("This line is too long for a decklist.") from None
        return [cell.strip() for cell in row]


@dataclass(frozen=True)
class ListEntry:
    """Some copies of a card."""

    line: ListLine
    name: str
    count: int
    style: EntryStyle = "certain"
    zone: DeckZone = "main"  # as far as the line itself says
    aside: str = ""  # what was cut from the name, and is not known to be only a printing


@dataclass(frozen=True)
class ListHeading:
    """Any line that is not a card."""

    line: ListLine
    kind: HeadingKind
    size: int | None = None  # the number of cards that it states


ListItem = ListEntry | ListHeading


def read_lines(path: FilePath) -> list[ListLine]:
    text = COLOUR_CODE.sub("", INVISIBLE.sub("", read_text(path)))
    text = unicodedata.normalize("NFC", text).replace("\xa0", " ")
    lines = []
    for number, padded in enumerate(text.split("\n"), 1):
        raw = padded.strip().strip(PADDING) if set(PADDING) & set(padded) else padded
        line = ListLine(path, number, raw, _unwrapped(raw))
        if "\0" in raw:
            raise line.unreadable("It holds a NUL character. Save the list again as plain text.")
        lines.append(line)
    return lines


def _unwrapped(raw: str) -> str:
    """The line as it was before a spreadsheet saved it as one cell of a row."""
    text = raw.strip().rstrip(",; \t")
    inside = text[1:-1]
    if text.startswith('"') and text.endswith('"') and '"' not in inside.replace('""', ""):
        return inside.replace('""', '"').strip()
    return text if text.strip(',;"') else ""


def is_comment(line: ListLine) -> bool:
    return line.text.startswith(("#", "//"))


def size_of(entries: Iterable[ListEntry]) -> int:
    return sum(entry.count for entry in entries)


def single_spaced(text: str) -> str:
    return " ".join(text.split())


def shown(text: str) -> str:
    """Quoted for a message, and cut short if it is long."""
    return repr(text if len(text) <= LONGEST_SHOWN else text[:LONGEST_SHOWN] + "...")
