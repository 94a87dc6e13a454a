"""Cutting the lines of a file of counts into cells.

`csv.Sniffer` goes by how evenly a character recurs, and so takes the comma of `C: 1,529` for the delimiter.
The outcomes are better evidence: the right delimiter is the one that sets them beside numbers.
"""

import re
from dataclasses import replace

from cardprob.formats.text.cells import csv_cells
from cardprob.formats.text.lines import SPREADSHEET_ERROR, FileLine
from cardprob.formats.text.numbers import is_figure

from .grid import GridRow, has_outcome_and_number
from .names import OutcomeNames

ALIGNED = "  "  # columns that are lined up with spaces, in which a name or a count may hold single ones
MARKS = ["\t", ";", "|", ",", ":", "=", ALIGNED, " "]  # that may part two cells, the likeliest first
SKIPPED = [
    re.compile(rf"(?!{SPREADSHEET_ERROR})(#|```).*"),  # a comment, or a Markdown fence
    re.compile(r"[-=:|+\s]*"),  # a rule, or nothing
    re.compile(r"sep=."),  # Excel's hint
    re.compile(r"(Name: .*, )?dtype: \w+"),  # the foot of a printed Series
]
ENCLOSED = re.compile(r'\s*(\(.*\)|"[^"]*")')  # a tuple or a quotation, at the start of a line


def likeliest_cuts(whole: list[FileLine], names: OutcomeNames) -> dict[str, list[GridRow]]:
    """The rows under the delimiter that shows the most counts, or under each of those that tie."""
    lines = [line for line in whole if not any(pattern.fullmatch(line.raw.strip()) for pattern in SKIPPED)]
    present = [mark for mark in MARKS if mark == ALIGNED or any(mark in line.raw for line in whole)]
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


def _rows(lines: list[FileLine], delimiter: str) -> list[GridRow]:
    """The rows that hold something, without the columns that never do."""
    rows = [GridRow(line.place, _cells(line, delimiter)) for line in lines]
    used = {at for row in rows for at, cell in enumerate(row.cells) if cell}
    return [
        GridRow(place, [cell for at, cell in enumerate(cells) if at in used])
        for place, cells in rows
        if any(cells)
    ]


def _cells(line: FileLine, delimiter: str) -> list[str]:
    text = line.raw.strip() if delimiter in (ALIGNED, " ") else line.raw
    if delimiter == ALIGNED:
        cells = _aligned_cells(text)
    else:
        if (found := ENCLOSED.match(text)) and found[1].startswith("("):
            text = f'"{found[1]}"{text[found.end() :]}'  # the commas of a tuple part no cells
        cells = csv_cells(replace(line, raw=text), delimiter)
    return [cell.strip().strip('"').strip() for cell in cells]


def _aligned_cells(line: str) -> list[str]:
    if ALIGNED in line:
        return re.split(r"\s{2,}", line)
    if (found := ENCLOSED.match(line)) and found.end() < len(line):
        return [found[1], line[found.end() :]]
    if line[-1:].isdigit():
        return re.split(r"\s(?=\d)", line, maxsplit=1)
    return line.split(maxsplit=1)
