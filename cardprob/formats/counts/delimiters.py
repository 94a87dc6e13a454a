"""Cutting the lines of a file of counts into cells.

`csv.Sniffer` goes by how evenly a character recurs, and so takes the comma of `C: 1,529` for the delimiter.
The outcomes are better evidence: the right delimiter is the one that sets them beside numbers.
"""

import csv
import re

from cardprob.formats.text.numbers import SPREADSHEET_ERROR, is_figure
from cardprob.support.errors import BadValue

from .grid import GridRow, has_outcome_and_number
from .names import OutcomeNames

ALIGNED = "  "  # columns that are lined up with spaces, in which a name or a count may hold single ones
DELIMITERS = ["\t", ";", "|", ",", ":", "=", ALIGNED, " "]
SKIPPED = [
    re.compile(rf"(?!{SPREADSHEET_ERROR})(#|```).*"),  # a comment, or a Markdown fence
    re.compile(r"[-=:|+\s]*"),  # a rule, or nothing
    re.compile(r"sep=."),  # Excel's hint
    re.compile(r"(Name: .*, )?dtype: \w+"),  # the foot of a printed Series
]
ENCLOSED = re.compile(r'\s*(\(.*\)|"[^"]*")')  # a tuple or a quotation, at the start of a line


def placed_lines(text: str, source: str) -> dict[str, str]:
    return {f"{source}, line {number}": line for number, line in enumerate(text.split("\n"), 1)}


def likeliest_cuts(text: str, source: str, names: OutcomeNames) -> dict[str, list[GridRow]]:
    """The rows under the delimiter that shows the most counts, or under each of those that tie."""
    lines = {
        place: line
        for place, line in placed_lines(text, source).items()
        if not any(pattern.fullmatch(line.strip()) for pattern in SKIPPED)
    }
    present = [delimiter for delimiter in DELIMITERS if delimiter == ALIGNED or delimiter in text]
    cuts = {delimiter: _rows(lines, delimiter) for delimiter in present}
    scores = {delimiter: _score(rows, names) for delimiter, rows in cuts.items()}
    return {delimiter: rows for delimiter, rows in cuts.items() if scores[delimiter] == max(scores.values())}


def _score(rows: list[GridRow], names: OutcomeNames) -> tuple[int, int, int]:
    """How many rows hold an outcome and its count. If none does, how many hold an outcome, or a number."""
    table = [row.cells for row in rows if len(row.cells) > 1]
    paired = sum(has_outcome_and_number(cells, names) for cells in table)
    if len(table) == 2 and all(map(is_figure, table[1])) and len(table[0]) == len(table[1]) > 2:
        paired = max(paired, sum(map(names.knows, table[0])))  # the counts lie below their outcomes
    if paired:
        return paired, 0, 0
    named = sum(any(map(names.knows, cells)) for cells in table)
    return 0, named, sum(any(map(is_figure, cells)) for cells in table)


def _rows(lines: dict[str, str], delimiter: str) -> list[GridRow]:
    """The rows that hold something, without the columns that never do."""
    rows = [GridRow(place, _cells(line, delimiter, place)) for place, line in lines.items()]
    used = {at for row in rows for at, cell in enumerate(row.cells) if cell}
    return [
        GridRow(place, [cell for at, cell in enumerate(cells) if at in used])
        for place, cells in rows
        if any(cells)
    ]


def _cells(line: str, delimiter: str, place: str) -> list[str]:
    if delimiter == ALIGNED:
        cells = _aligned_cells(line.strip())
    else:
        cells = _csv_cells(line.strip() if delimiter == " " else line, delimiter, place)
    return [cell.strip().strip('"').strip() for cell in cells]


def _csv_cells(line: str, delimiter: str, place: str) -> list[str]:
    if (found := ENCLOSED.match(line)) and found[1].startswith("("):
        line = f'"{found[1]}"{line[found.end() :]}'  # the commas of a tuple part no cells
    try:
        return next(csv.reader([line], delimiter=delimiter, skipinitialspace=True), [])
    except csv.Error as error:
        raise BadValue(f"{place}: {error}. Write one outcome and its count a line.") from None


def _aligned_cells(line: str) -> list[str]:
    if ALIGNED in line:
        return re.split(r"\s{2,}", line)
    if (found := ENCLOSED.match(line)) and found.end() < len(line):
        return [found[1], line[found.end() :]]
    if line[-1:].isdigit():
        return re.split(r"\s(?=\d)", line, maxsplit=1)
    return line.split(maxsplit=1)
