"""Tables as LaTeX that needs only booktabs, amsmath and longtable, and that fits the page.

Nothing is scaled. A wide table gets smaller type, then its long cells go on to further lines, and at last
its columns are shared among several tables. A fraction is broken only if it is too long for a line by itself.
"""

import re
from itertools import zip_longest
from typing import NamedTuple

from .cells import TableCell
from .grid import Grid
from .latex_text import escaped, letter_points, math_points, points
from .text import in_pieces, one_line

PAGE = 340  # points: just under the article class's line, which is as narrow as any in one column
NARROWEST = 110  # points, below which a cell is not broken
LONGEST_UNBROKEN = 38  # lines, past which the table may break across pages
TALLEST_FRACTION = 24  # lines, past which it could not be kept on one page


class Size(NamedTuple):
    command: str
    scale: float
    padding: int  # points on each side of a cell

    def fits(self, widths: list[float]) -> bool:
        return self.scale * sum(widths) + 2 * self.padding * len(widths) <= PAGE


SIZES = [
    Size("", 1, 6),
    Size(r"\small", 0.93, 4),
    Size(r"\footnotesize", 0.86, 4),
    Size(r"\scriptsize", 0.8, 3),
]


def _width(cell: TableCell) -> float:
    if cell.latex is not None:
        return math_points(cell.latex)
    if not cell.numeric:
        return points(cell.text)
    widest = max(map(points, cell.text.split("/")))  # a fraction is stacked
    power_of_ten = 16 if "e" in cell.text else 0
    return widest + (3 if "/" in cell.text else 0) + power_of_ten


def _number(text: str) -> str:
    if fraction := re.fullmatch(r"(-?)(\d+)/(\d+)", text):
        return r"${}\dfrac{{{}}}{{{}}}$".format(*fraction.groups())
    text = re.sub(r"^-(?=\d)|[<>]", r"$\g<0>$", text.replace("%", r"\%"))
    return "--" if text == "-" else re.sub(r"e\+?(-?)0*(\d+)", r"${}\\times10^{\1\2}$", text)


def _set(cell: TableCell) -> str:
    if cell.latex is not None:
        is_tall = re.search(r"\\(frac|binom|sum|prod)", cell.latex)
        return "$" + (r"\displaystyle " if is_tall else "") + one_line(cell.latex) + "$"
    return _number(cell.text) if cell.numeric else escaped(cell.text)


def _lines(cell: TableCell, room: float) -> list[str]:
    """The cell as LaTeX, in lines of at most `room` points."""
    if _width(cell) <= room or cell.latex is not None:
        return [_set(cell)]
    if not cell.numeric:
        return [escaped(line) for line in _wrapped(cell.text, room)]
    digits = int(room / 5) - 5
    if cell.long_fraction and len(cell.text) <= (TALLEST_FRACTION - 2) * digits:
        parts = (r"\\".join(in_pieces(part, digits)) for part in cell.long_fraction)
        return [
            r"$\dfrac"
            + "".join(rf"{{\begin{{array}}{{@{{}}l@{{}}}}{part}\end{{array}}}}" for part in parts)
            + "$"
        ]
    return [_number(chunk) for chunk in re.findall(rf"/?[^/e]{{1,{digits}}}(?:e-?\d+)?%?", cell.text)]


def _wrapped(text: str, room: float) -> list[str]:
    """Break between words, and within a word only if it is too long for a line."""
    most_letters = max(1, int(room / max(map(letter_points, text))))
    lines = [""]
    for word in one_line(text).split():
        pieces = [word] if points(word) <= room else re.findall(f".{{1,{most_letters}}}", word)
        for piece in pieces:
            if lines[-1] and points(f"{lines[-1]} {piece}") > room:
                lines.append("")
            lines[-1] = f"{lines[-1]} {piece}".lstrip()
    return lines


class _Column:
    """Its widths: `whole` breaks no cell, `wanted` only the heading, and `least` long values too."""

    def __init__(self, cells: tuple[TableCell, ...], right: bool) -> None:
        self.cells = cells
        head, *values = cells
        self.align = "r" if right else "l"
        self.whole = max(map(_width, cells))
        # A heading may break between its words, so that the values set the width.
        words = [_width(head)] if head.latex else map(points, head.text.split())
        self.wanted = max([*words, min(_width(head), 50), *map(_width, values)])
        unbroken = [_width(cell) for cell in cells if cell.latex or cell.long_fraction]
        self.least = max([min(self.wanted, NARROWEST), *unbroken])


def latex(grid: Grid) -> str:
    columns = list(map(_Column, zip(grid.header, *grid.rows, strict=True), grid.right))
    wanted = [column.wanted for column in columns]
    # The smallest type is worth it only if it saves breaking cells.
    size = next((size for size in SIZES if size.fits(wanted)), SIZES[-2])
    parts = [_Part(group, size, grid) for group in _shared_out(columns, grid.naming, size)]
    opening = rf"\begingroup{size.command}\setlength{{\tabcolsep}}{{{size.padding}pt}}"
    title = "".join(f"${piece.latex}$" if piece.latex else escaped(piece.text) for piece in grid.title)
    if not grid.has_caption:
        tables = "\n\\par\\medskip\n".join(part.set(part.height > LONGEST_UNBROKEN) for part in parts)
        return "\n".join([*([f"% {one_line(title)}"] if title else []), opening, tables, r"\endgroup"])
    caption = rf"\caption{{{title}}}" + (rf"\label{{{grid.label}}}" if grid.label else "")
    if sum(part.height for part in parts) > LONGEST_UNBROKEN:  # too long for a float
        first, *others = parts
        return "\n".join(
            [opening, first.set(True, caption), *(part.set(True) for part in others), r"\endgroup"]
        )
    tables = "\n\\par\\medskip\n".join(part.set(False) for part in parts)
    lines = [r"\begin{table}[htbp]", r"\centering", caption, r"\medskip", opening, tables, r"\endgroup"]
    return "\n".join([*lines, r"\end{table}"])


def _shared_out(columns: list[_Column], naming: int, size: Size) -> list[list[_Column]]:
    """The columns in groups that fit the page. Each repeats those that name the rows, if there is room."""
    widest = max(column.least for column in columns)
    while naming > 1 and not size.fits([*(column.least for column in columns[:naming]), widest]):
        naming -= 1
    groups = [columns[:naming]]
    for column in columns[naming:]:
        widths = [member.least for member in [*groups[-1], column]]
        if len(groups[-1]) > naming and not size.fits(widths):
            groups.append(columns[:naming])
        groups[-1].append(column)
    return groups


def _rooms(columns: list[_Column], size: Size) -> list[float]:
    """Each column's width, with the widest cut down until they fit."""
    whole = [column.whole for column in columns]
    if size.fits(whole):
        return whole
    cut = ([min(column.wanted, most) for column in columns] for most in range(2 * PAGE, 0, -1))
    return next(filter(size.fits, cut))


class _Part:
    """Some of the columns, as one table."""

    def __init__(self, columns: list[_Column], size: Size, grid: Grid) -> None:
        self.rooms, self.scale = _rooms(columns, size), size.scale
        header, *rows = (
            _row(row, self.rooms) for row in zip(*(column.cells for column in columns), strict=True)
        )
        self.layout = "".join(column.align for column in columns)
        self.head, self.body = [r"\toprule", *header, r"\midrule"], _body(rows[: grid.first_below])
        if grid.below:
            self.body += [r"\midrule", *_body(rows[grid.first_below :])]
        self.height = sum(line.count(r"\\") + _is_tall(line) or 1 for line in self.head + self.body)

    def set(self, is_long: bool, caption: str = "") -> str:
        if not is_long:
            opening = rf"\noindent\begin{{tabular}}{{{self.layout}}}"
            return "\n".join([opening, *self.head, *self.body, r"\bottomrule", r"\end{tabular}"])
        # A killed row sets the widths, which longtable would otherwise learn only on a second run.
        sizing = " & ".join(rf"\hspace*{{{room * self.scale:.1f}pt}}" for room in self.rooms) + r" \kill"
        first = [caption + r" \\", *self.head, r"\endfirsthead"] if caption else []
        heads = [rf"\begin{{longtable}}{{{self.layout}}}", sizing, *first, *self.head]
        return "\n".join([*heads, r"\endhead", r"\bottomrule", r"\endfoot", *self.body, r"\end{longtable}"])


def _is_tall(line: str) -> bool:
    return r"\dfrac" in line or r"\displaystyle" in line


def _body(rows: list[list[str]]) -> list[str]:
    """The rows' lines, with space between the rows if any is taller than a line."""
    has_bars = any(_is_tall(line) for row in rows for line in row)
    space = [r"\addlinespace[2.2ex]"] if has_bars else [r"\addlinespace"]
    is_spaced = has_bars or any(len(row) > 1 for row in rows)
    lines: list[str] = []
    for row in rows:
        lines += [*space, *row] if is_spaced and lines else row
    return [r"\addlinespace[0.7ex]", *lines, r"\addlinespace[0.7ex]"] if has_bars else lines


def _row(row: tuple[TableCell, ...], rooms: list[float]) -> list[str]:
    lines = zip_longest(*map(_lines, row, rooms), fillvalue="")
    # A bracket that opens a line would be read as an option of booktabs' rules.
    return [re.sub(r"^\(", "{(}", " & ".join(line)) + r" \\" for line in lines]
