"""The lines of a file, without what programs leave in them, and complaints that say which line."""

import re
import unicodedata
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass

from cardprob.support.errors import BadValue, CardprobError
from cardprob.support.files import FilePath

FILE_MARKS = "\ufeff\0\x1a"  # with which programs begin and end a file
INVISIBLE = re.compile("[\ufeff\u200b\u200e\u200f\u2060]")  # left by web pages, and by joining files
COLOUR_CODE = re.compile(r"\x1b\[[0-9;]*m")  # left by a terminal
SPREADSHEET_ERROR = r"#(?:N/A|DIV/0!|[A-Z]{3,6}[!?])"  # in place of a number, and so not a comment
COMMENT = re.compile(rf"(^|\s)(?!{SPREADSHEET_ERROR})#(?![,;\t]).*", re.MULTILINE)  # but # may head a column
LONGEST_SHOWN = 80


@dataclass(frozen=True)
class FileLine:
    source: FilePath
    number: int
    raw: str
    text: str  # without the spaces, quotes and empty cells that may surround it

    @property
    def place(self) -> str:
        return place_of(self.source, self.number)

    def refusal(self, complaint: str) -> BadValue:
        return BadValue(f"{self.place}: {complaint}")

    def unreadable(self, advice: str) -> BadValue:
        return self.refusal(f"Cannot read {shown(self.text)}. {advice}")


def lines_of(text: str, source: FilePath) -> list[FileLine]:
    raws = (raw.strip().strip(FILE_MARKS) if set(FILE_MARKS) & set(raw) else raw for raw in text.split("\n"))
    return [FileLine(source, number, raw, _unwrapped(raw)) for number, raw in enumerate(raws, 1)]


def _unwrapped(raw: str) -> str:
    """The line as it was before a spreadsheet saved it as one cell of a row."""
    text = raw.strip().rstrip(",; \t")
    inside = text[1:-1]
    if text.startswith('"') and text.endswith('"') and '"' not in inside.replace('""', ""):
        return inside.replace('""', '"').strip()
    return text if text.strip(',;"') else ""


def visible(text: str) -> str:
    """As it looks on a screen."""
    return unicodedata.normalize("NFC", COLOUR_CODE.sub("", INVISIBLE.sub("", text))).replace("\xa0", " ")


def trimmed(line: str) -> str:
    return line.strip(FILE_MARKS + "\r\n")


def uncommented(text: str) -> str:
    return COMMENT.sub("", text) if "#" in text else text


def is_blank(line: str) -> bool:
    return not uncommented(trimmed(line)).strip(' \t\xa0,;"')


def single_spaced(text: str) -> str:
    return " ".join(text.split())


def shown(text: str) -> str:
    """Quoted for a message, and cut short if it is long."""
    return repr(text if len(text) <= LONGEST_SHOWN else text[:LONGEST_SHOWN] + "...")


def place_of(source: FilePath, number: int) -> str:
    return f"{source}, line {number}"


@contextmanager
def at_line(source: FilePath, number: int) -> Iterator[None]:
    """Put the place in front of any complaint about the input."""
    try:
        yield
    except CardprobError as error:
        error.args = (f"{place_of(source, number)}: {error}",)
        raise
