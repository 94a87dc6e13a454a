"""Tables as aligned plain text."""

import unicodedata
from collections.abc import Mapping
from fractions import Fraction
from itertools import zip_longest
from typing import Any, NamedTuple

from cardprob.maths.rationals import in_full

from .cells import Cell
from .numbers import printed

WIDEST_NUMBER = 60  # characters, past which a number goes on to the next line


class Grid(NamedTuple):
    """A table once its numbers are text."""

    title: str
    header: list[Cell]
    rows: list[list[Cell]]
    right: list[bool]  # which columns hold numbers
    coloured_from: int | None = None  # the first column of a chart's own cells


def one_line(text: str) -> str:
    """Text without line breaks and other control characters."""
    return "".join(" " if unicodedata.category(c) in ("Cc", "Cs", "Zl", "Zp") else c for c in text)


def width(text: str) -> int:
    """The columns that the text takes in a terminal."""
    return len(text) if text.isascii() else sum(map(_character_width, text))


def _character_width(character: str) -> int:
    if unicodedata.combining(character):
        return 0
    return 2 if unicodedata.east_asian_width(character) in ("W", "F") else 1


def aligned(cells: list[str], widths: list[int], right: list[bool]) -> list[str]:
    return [_padded(text, room, to_right) for text, room, to_right in zip(cells, widths, right, strict=True)]


def _padded(text: str, room: int, right: bool = False) -> str:
    padding = " " * (room - width(text))
    return padding + text if right else text + padding


def _lines(cell: Cell, room: int) -> list[str]:
    """A long number goes on to further lines, and its denominator starts a new one."""
    if not cell.numeric or len(cell.text) <= room:
        return [one_line(cell.text)]
    top, slash, bottom = cell.text.partition("/")
    return [part[at : at + room] for part in (top, slash + bottom) for at in range(0, len(part), room)]


def plain(grid: Grid) -> str:
    room = max(20, min(WIDEST_NUMBER, 120 // max(1, sum(grid.right))))
    rows: list[list[str]] = []
    for row in [grid.header, *grid.rows]:
        cells = [_lines(cell, room) for cell in row]
        rows += [list(line) for line in zip_longest(*cells, fillvalue="")]
    widths = [max(map(width, column)) for column in zip(*rows, strict=True)]
    rows.insert(1, ["-" * n for n in widths])
    lines = ["  ".join(aligned(row, widths, grid.right)).rstrip() for row in rows]
    if grid.title:
        lines = [one_line(grid.title), "", *lines]
    return "\n".join(lines)


def briefly(fraction: Fraction) -> str:
    """A fraction in full, or described if it is too long to read."""
    text = in_full(fraction)
    return text if len(text) <= 1000 else f"{len(text) - 1:,} digits, which the style 'fraction' shows"


def exact_values(probabilities: Mapping[Any, Fraction]) -> str:
    names = [one_line(printed(outcome)) for outcome in probabilities]
    room = max(map(width, names))
    values = map(briefly, probabilities.values())
    lines = [f"{_padded(name, room)}  {value}" for name, value in zip(names, values, strict=True)]
    return "\n".join(["Exactly:", *lines])
