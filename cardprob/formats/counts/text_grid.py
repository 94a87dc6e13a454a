"""Telling the titles, the header and the counts apart among rows of cells."""

from itertools import dropwhile

from cardprob.formats.text.headings import bare, is_count_heading
from cardprob.formats.text.numbers import counts_up, is_figure
from cardprob.support.errors import BadValue

from .grid import CountsGrid, GridRow, has_outcome_and_number
from .names import OutcomeNames


def grid_of_rows(rows: list[GridRow], delimiter: str, names: OutcomeNames) -> CountsGrid:
    if across := _lying_across(rows, names):
        return across
    start = _first_count(rows, names)
    if delimiter in ",;\t" and start == 0 and _has_numbered_columns(rows, names):
        start = 1
    header, rows = rows[start - 1].cells if start else [], rows[start:]
    if len(header) == 1 and rows and _is_title(rows[0], names):  # pandas prints its index's name below
        rows = rows[1:]
    headings = _headings(header, rows, delimiter, names)
    for place, cells in rows:
        if len(cells) != len(headings):
            raise BadValue(
                f"{place}: expected an outcome and its count in {len(headings)} columns, not {len(cells)}. "
                "If there are more, give each a heading, and head the right one 'count'."
            )
    return CountsGrid(headings, rows)


def _is_title(row: GridRow, names: OutcomeNames) -> bool:
    return not any(row.cells[1:]) and not names.knows(row.cells[0]) and not is_figure(row.cells[0])


def _lying_across(rows: list[GridRow], names: OutcomeNames) -> CountsGrid | None:
    """One row of outcomes with their counts below, stood upright."""
    rows = list(dropwhile(lambda row: _is_title(row, names), rows))
    if len(rows) != 2 or len(rows[0].cells) != len(rows[1].cells):
        return None
    top, bottom = rows[0].cells, rows[1].cells
    is_labelled = is_count_heading(bottom[0]) and not is_figure(bottom[0]) and not names.knows(bottom[0])
    if is_labelled or (not top[0] and len(top) > 2):  # the rows have headings, or an index
        top, bottom = top[1:], bottom[1:]
    if is_labelled or len(top) > 2:
        is_across = names.knows_all(top) or 2 * sum(map(names.knows, top)) > len(top)
    else:
        is_across = names.knows_all(top) and names.knows(top[0])
        is_across = is_across and is_figure(bottom[0]) and not names.knows(bottom[0])
    pairs = [GridRow(rows[1].place, list(pair)) for pair in zip(top, bottom, strict=True)]
    return CountsGrid(["outcome", "count"], pairs, rows[0].place) if is_across else None


def _first_count(rows: list[GridRow], names: OutcomeNames) -> int:
    """The number of rows above the counts. Above a plain header, even a row with a number is a title."""
    for at, (_, cells) in enumerate(rows):
        if _is_header(cells, names):
            return at + 1
        if has_outcome_and_number(cells, names):
            break
    for at, (_, cells) in enumerate(rows):
        if _is_pandas_header(cells, names):
            return at + 1
        if names.knows(cells[0]) or (len(cells) > 1 and any(map(is_figure, cells))):
            return at
    return len(rows)


def _is_header(cells: list[str], names: OutcomeNames) -> bool:
    """Does it head a column of counts? `0,count` does, where pandas has numbered the other."""
    if not any(is_count_heading(cell) and cell != "0" and not names.knows(cell) for cell in cells):
        return False
    return not any(map(is_figure, cells)) or (is_count_heading(cells[-1]) and not is_figure(cells[-1]))


def _is_pandas_header(cells: list[str], names: OutcomeNames) -> bool:
    """pandas heads a column without a name by its number: `,0` or `total,0` or `,0,1`."""
    if cells[0] == "" and cells[1:2] == ["0"] and counts_up(cells[1:]):
        return True
    if len(cells) < 2 or cells[-1] != "0":
        return False
    return not any(names.knows(cell) or is_figure(cell) for cell in cells[:-1])


def _has_numbered_columns(rows: list[GridRow], names: OutcomeNames) -> bool:
    """Is a first row of `0,1` a header? It is if the outcome 0 comes again, and otherwise it may be."""
    if len(rows) < 2 or rows[0].cells != ["0", "1"]:
        return False
    if any(names.meanings(row.cells[0]) == names.meanings("0") != [] for row in rows[1:]):
        return True
    raise BadValue(
        f"{rows[0].place}: this may be a header, or the outcome 0 with a count of 1. "
        "Put the header outcome,count in its place, or above it."
    )


def _headings(header: list[str], rows: list[GridRow], delimiter: str, names: OutcomeNames) -> list[str]:
    if len(header) < 2:
        return ["", ""]  # a lone heading may belong to either column
    if not _has_row_names(header, rows):
        return header
    if delimiter in (",", " ") and bare(header[-1]) != "freq" and _may_be_thousands(rows, names):
        return header
    return ["", *header]


def _has_row_names(header: list[str], rows: list[GridRow]) -> bool:
    """R and printed DataFrames number their rows, and give that column no heading."""
    if not all(len(cells) == len(header) + 1 and cells[0].isdecimal() for _, cells in rows):
        return False
    return counts_up([row.cells[0] for row in rows]) or any(map(is_count_heading, header))


def _may_be_thousands(rows: list[GridRow], names: OutcomeNames) -> bool:
    """Is `1,16,666` the outcome 1, with a count that has been cut in two?"""
    if names.knows_all(row.cells[1] for row in rows):
        return False
    return all(cells[-2].isdecimal() and len(cells[-1]) == 3 for _, cells in rows)
