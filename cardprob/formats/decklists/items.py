"""The cards and headings that are found on the lines of a decklist."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Literal

from cardprob.formats.text.lines import FileLine, shown
from cardprob.formats.text.numbers import whole_in
from cardprob.support.limits import MOST_CARDS

DeckZone = Literal["main", "side", "command"]
# "certain" is a line that no one would write for a heading: "4x Name", or one that names a set.
EntryStyle = Literal["certain", "count first", "colon", "cells", "row"]
HeadingKind = Literal["main", "side", "tokens", "command", "type", "total", "comment", "blank"]


@dataclass(frozen=True)
class ListEntry:
    """Some copies of a card."""

    line: FileLine
    name: str
    count: int
    style: EntryStyle = "certain"
    zone: DeckZone = "main"  # as far as the line itself says
    aside: str = ""  # what was cut from the name, and is not known to be only a printing


@dataclass(frozen=True)
class ListHeading:
    """Any line that is not a card."""

    line: FileLine
    kind: HeadingKind
    size: int | None = None  # the number of cards that it states


ListItem = ListEntry | ListHeading


def count_in(line: FileLine, text: str) -> int:
    """The whole number that `text`, a part of the line, spells."""
    if (number := whole_in(text)) is None:
        raise line.refusal(f"A count must be a whole number, such as 4, not {shown(text)}.")
    if number > MOST_CARDS:
        raise line.refusal(f"The count is past the limit of {MOST_CARDS:,} cards.")
    return number


def is_comment(line: FileLine) -> bool:
    return line.text.startswith(("#", "//"))


def size_of(entries: Iterable[ListEntry]) -> int:
    return sum(entry.count for entry in entries)
