"""Reading a file of counts, as JSON or as delimited text. One that can be read in two ways is refused."""

from collections.abc import Iterable

from cardprob.problems.problem import Outcome
from cardprob.support.errors import BadValue
from cardprob.support.files import FilePath, read_text

from .columns import names_and_counts
from .delimiters import likeliest_cuts
from .figures import read_count, shortened
from .grid import CountsGrid, GridRow
from .json_grid import grid_of_json, is_json
from .names import TOTALS, OutcomeNames, bare, is_missing_name, missing_values
from .text_grid import grid_of_rows


def read_counts(path: FilePath, outcomes: Iterable[Outcome]) -> dict[Outcome, int]:
    """The count of each outcome. A name that matches no outcome stays as it is."""
    text, source, names = read_text(path).strip("\ufeff\0\x1a"), str(path), OutcomeNames(outcomes)
    if is_json(text):
        return _counts(grid_of_json(text, source), source, names)
    return _counts_in_text(text, source, names)


def _counts_in_text(text: str, source: str, names: OutcomeNames) -> dict[Outcome, int]:
    readings, errors = [], []
    for delimiter, rows in likeliest_cuts(text, source, names).items():
        try:
            readings.append(_counts(grid_of_rows(rows, delimiter, names), source, names))
        except BadValue as error:
            errors.append(error)
    if not readings:
        raise errors[0]
    if any(reading != readings[0] for reading in readings):
        raise BadValue(f"{source} can be cut into columns in two ways. Save it as CSV, under outcome,count.")
    return readings[0]


def _with_blanks_named(rows: list[GridRow], names: OutcomeNames) -> list[GridRow]:
    """A row without a name counts missing values, unless it is the total."""
    blanks = [row for row in rows if not bare(row.cells[0]) and names.is_total(row.cells[0])]
    if not blanks:
        return rows
    named = [row for row in rows if bare(row.cells[0]) not in TOTALS | {"seed"} or names.knows(row.cells[0])]
    lists_none = any(None in names.meanings(row.cells[0]) for row in named)
    if lists_none or len(blanks) > 1:  # the check of the totals has the last word
        return rows
    place, (_, figure) = blank = blanks[0]
    total = sum(read_count(row.cells[1], row.place) for row in named)
    if blank is rows[-1] and read_count(figure, place) == total:
        if names.has_none:
            raise BadValue(f"{place}: this row could count None, or be the total. Name it 'None' or 'total'.")
        return rows
    if not names.has_none and read_count(figure, place):
        raise BadValue(
            f"{place}: this row has no name, so it counts missing values or is a total. Give missing values "
            "their outcomes. Name a total 'total', or pass it as trials if it is not the sum of the counts."
        )
    return [GridRow(place, ["NaN", figure]) if row is blank else row for row in rows]


def _counts(grid: CountsGrid, source: str, names: OutcomeNames) -> dict[Outcome, int]:
    counts: dict[Outcome, int] = {}
    totals: dict[int, str] = {}
    for place, (name, figure) in _with_blanks_named(names_and_counts(grid, names), names):
        if bare(name).rstrip(":=") == "seed" and not names.knows(name):
            continue
        count, outcome = read_count(figure, place), names.outcome(name, place)
        if is_missing_name(name) and not names.knows(name):
            if count:
                raise missing_values(place)
        elif names.is_total(name):
            totals[count] = place
        elif outcome in counts:
            raise BadValue(f"{place}: {shortened(name)} is listed twice. Add its counts together.")
        else:
            counts[outcome] = count
    if not counts:
        raise BadValue(f"{source} holds no counts. Give a JSON object, or rows of an outcome and its count.")
    for total, place in totals.items():
        if total != sum(counts.values()):
            raise BadValue(
                f"{place}: the total {total} is not the sum of the counts. "
                "If only some outcomes are listed, take it out and pass it as trials."
            )
    return counts
