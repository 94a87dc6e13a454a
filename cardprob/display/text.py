"""Tables as aligned plain text."""

import unicodedata
from collections.abc import Mapping
from fractions import Fraction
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


def one_line(text: str) -> str:
    """Text without line breaks and other control characters."""
    return "".join(" " if unicodedata.category(c) in ("Cc", "Cs", "Zl", "Zp") else c for c in text)


def width(text: str) -> int:
    if text.isascii():
        return len(text)
    return sum(0 if unicodedata.combining(c) else 1 + (unicodedata.east_asian_width(c) in "WF") for c in text)


def aligned(cells: list[str], widths: list[int], right: list[bool]) -> list[str]:
    padding = [" " * (room - width(text)) for text, room in zip(cells, widths, strict=True)]
    return [pad + text if r else text + pad for text, pad, r in zip(cells, padding, right, strict=True)]


def _lines(cell: Cell, room: int) -> list[str]:
    if not cell.numeric or len(cell.text) <= room:
        return [one_line(cell.text)]
    top, slash, bottom = cell.text.partition("/")
    return [part[at : at + room] for part in (top, slash + bottom) for at in range(0, len(part), room)]


def plain(grid: Grid) -> str:
    room = max(20, min(WIDEST_NUMBER, 120 // max(1, sum(grid.right))))
    rows = []
    for row in [grid.header, *grid.rows]:
        cells = [_lines(cell, room) for cell in row]
        rows += [[c[i] if i < len(c) else "" for c in cells] for i in range(max(map(len, cells)))]
    widths = [max(map(width, column)) for column in zip(*rows, strict=True)]
    rows.insert(1, ["-" * n for n in widths])
    lines = ["  ".join(aligned(row, widths, grid.right)).rstrip() for row in rows]
    return "\n".join([one_line(grid.title), ""] * bool(grid.title) + lines)


def briefly(fraction: Fraction) -> str:
    """A fraction in full, or described if it is too long to read."""
    text = in_full(fraction)
    return text if len(text) <= 1000 else f"{len(text) - 1:,} digits, which the style 'fraction' shows"


def exact_values(probabilities: Mapping[Any, Fraction]) -> str:
    names = [one_line(printed(outcome)) for outcome in probabilities]
    widths, rows = [max(map(width, names)), 0], zip(names, map(briefly, probabilities.values()), strict=True)
    return "\n".join(["Exactly:", *("  ".join(aligned([*row], widths, [False, False])) for row in rows)])
