"""Reading a file of counts, as JSON or as delimited text. One that can be read in two ways is refused."""

from collections.abc import Iterable

from cardprob.formats.text.headings import bare
from cardprob.formats.text.lines import FILE_MARKS, FileLine, lines_of, shown
from cardprob.formats.text.numbers import is_figure, read_count
from cardprob.formats.text.titles import largest_number
from cardprob.problems.problem import Outcome
from cardprob.support.errors import BadValue
from cardprob.support.files import FilePath, read_text

from .columns import names_and_counts
from .delimiters import likeliest_cuts
from .grid import CountsGrid, GridRow
from .json_grid import grid_of_json, is_json
from .names import TOTALS, OutcomeNames, is_missing_name, missing_values
from .text_grid import grid_of_rows


def read_counts(path: FilePath, outcomes: Iterable[Outcome], trials: int | None = None) -> dict[Outcome, int]:
    """The count of each outcome. A name that matches no outcome stays as it is.

    `trials` is the caller's total. Without it, a file that may list only some of its trials is refused.
    """
    text, source, names = read_text(path).strip(FILE_MARKS), str(path), OutcomeNames(outcomes)
    if is_json(text):
        return _counts(grid_of_json(text, source), source, names, trials)
    lines = lines_of(text, source)
    grid, counts = _counts_in_text(lines, source, names, trials)
    if trials is None and not names.are_all_in(counts):
        _check_titles(lines, grid, sum(counts.values()))
    return counts


def _counts_in_text(
    lines: list[FileLine], source: str, names: OutcomeNames, trials: int | None
) -> tuple[CountsGrid, dict[Outcome, int]]:
    readings, errors = [], []
    for delimiter, rows in likeliest_cuts(lines, names).items():
        try:
            grid = grid_of_rows(rows, delimiter, names)
            readings.append((grid, _counts(grid, source, names, trials)))
        except BadValue as error:
            errors.append(error)
    if not readings:
        raise errors[0]
    if any(counts != readings[0][1] for _, counts in readings):
        raise BadValue(f"{source} can be cut into columns in two ways. Save it as CSV, under outcome,count.")
    return readings[0]


def _check_titles(lines: list[FileLine], grid: CountsGrid, total: int) -> None:
    """An outcome that is not listed counts as 0, which is wrong if there were more trials than counts."""
    used = {grid.names_place, *(row.place for row in grid.rows)}
    for line in lines:
        if line.place not in used and (stated := largest_number(line.raw)) > total:
            raise line.refusal(
                f"{shown(line.raw.strip())} may give the number of trials, but the counts come to "
                f"{total}. If only some outcomes are listed, pass trials={stated}. If not, take the line out."
            )


def _without_title(rows: list[GridRow], names: OutcomeNames, trials: int | None) -> list[GridRow]:
    """'Hands dealt: 1000' has the shape of a count, but is no outcome, and is as large as all the rest."""
    unknown = [row for row in rows if not names.knows(row.cells[0])]
    counted = sum(read_count(row.cells[1], row.place) for row in rows if names.knows(row.cells[0]))
    if len(unknown) != 1 or not counted:
        return rows
    place, (name, figure) = unknown[0]
    count = read_count(figure, place)
    if count < counted or is_figure(name) or names.is_total(name) or is_missing_name(name):
        return rows
    if trials is None:
        raise BadValue(
            f"{place}: {shown(name)} is not an outcome, and may be the number of trials. If it is, pass "
            f"trials={count}. If it is an outcome of the simulator's, add a row 'total' with the sum."
        )
    return [row for row in rows if row is not unknown[0] or count != trials]


def _is_seed(name: str, names: OutcomeNames) -> bool:
    return bare(name).rstrip(":=") == "seed" and not names.knows(name)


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


def _counts(grid: CountsGrid, source: str, names: OutcomeNames, trials: int | None) -> dict[Outcome, int]:
    counts: dict[Outcome, int] = {}
    totals: dict[int, str] = {}
    rows = _with_blanks_named(names_and_counts(grid, names), names)
    rows = [row for row in rows if not _is_seed(row.cells[0], names)]
    for place, (name, figure) in _without_title(rows, names, trials):
        count, outcome = read_count(figure, place), names.outcome(name, place)
        if is_missing_name(name) and not names.knows(name):
            if count:
                raise missing_values(place)
        elif names.is_total(name):
            totals[count] = place
        elif outcome in counts:
            raise BadValue(f"{place}: {shown(name)} is listed twice. Add its counts together.")
        else:
            counts[outcome] = count
    if not counts:
        raise BadValue(f"{source} holds no counts. Give a JSON object, or rows of an outcome and its count.")
    for total, place in totals.items():
        if total not in (sum(counts.values()), trials):
            raise BadValue(
                f"{place}: the total {total} is not the sum of the counts. "
                f"If only some outcomes are listed, pass trials={total}."
            )
    return counts
