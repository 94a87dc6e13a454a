"""Tables as aligned plain text."""

import unicodedata
from collections.abc import Mapping
from fractions import Fraction
from itertools import chain, zip_longest
from typing import Any

from cardprob.maths.rationals import in_full

from .cells import TableCell
from .grid import Grid
from .numbers import printed

PAGE = 120  # characters
WIDEST_NUMBER = 100  # past which a number goes on to the next line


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


def in_pieces(text: str, most: int) -> list[str]:
    return [text[at : at + most] for at in range(0, len(text) or 1, most)]


def _lines(cell: TableCell) -> list[str]:
    """A long fraction stands over a bar, and any number that is longer still goes on to further lines."""
    if not cell.numeric:
        return [one_line(cell.text)]
    if not cell.long_fraction:
        return in_pieces(cell.text, WIDEST_NUMBER)
    top, bottom = (in_pieces(part, WIDEST_NUMBER) for part in cell.long_fraction)
    return [*top, "-" * max(map(len, top + bottom)), *bottom]


def _laid_out(grid: Grid) -> list[str]:
    blocks = [_block(list(map(_lines, row))) for row in [grid.header, *grid.rows]]
    widths = [max(map(width, column)) for column in zip(*chain(*blocks), strict=True)]
    rule, gap = ["-" * n for n in widths], [[""] * len(widths)] * any(len(block) > 1 for block in blocks)
    lines = blocks[0]
    for number, block in enumerate(blocks[1:]):
        lines += [rule] if number in (0, grid.first_below) else gap
        lines += block
    return [
        "  ".join(aligned(line, widths, grid.right)).rstrip()
        for line in (lines if grid.rows else [*lines, rule])
    ]


def _block(cells: list[list[str]]) -> list[list[str]]:
    """The lines of one row. Beside a fraction, a cell stands level with its bar."""
    middle = 1 if any(len(cell) == 3 for cell in cells) else 0
    lowered = [[""] * middle + cell if len(cell) == 1 else cell for cell in cells]
    return [list(line) for line in zip_longest(*lowered, fillvalue="")]


def _shared_out(grid: Grid) -> list[Grid]:
    """Long fractions are not broken to fit the page. Their columns go to further tables instead."""
    if not any(cell.long_fraction for row in grid.rows for cell in row):
        return [grid]
    rooms = [
        2 + max(width(line) for cell in column for line in _lines(cell))
        for column in zip(grid.header, *grid.rows, strict=True)
    ]
    naming = range(grid.naming)
    groups = [list(naming)]
    for place in range(grid.naming, len(rooms)):
        if len(groups[-1]) > grid.naming and sum(rooms[p] for p in [*groups[-1], place]) > PAGE:
            groups.append(list(naming))
        groups[-1].append(place)
    return list(map(grid.columns, groups))


def plain(grid: Grid) -> str:
    title = [one_line("".join(piece.text for piece in grid.title))] if grid.title else []
    return "\n\n".join([*title, *("\n".join(_laid_out(part)) for part in _shared_out(grid))])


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
