"""Reading a file of counts, as JSON or as delimited text. One that can be read in two ways is refused."""

from collections.abc import Iterable

from cardprob.problems.problem import Outcome
from cardprob.support.errors import BadValue
from cardprob.support.files import FilePath, read_text

from .columns import names_and_counts
from .delimiters import likeliest_cuts
from .figures import read_count, shortened
from .grid import CountsGrid
from .json_grid import grid_of_json, is_json
from .names import OutcomeNames, bare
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


def _counts(grid: CountsGrid, source: str, names: OutcomeNames) -> dict[Outcome, int]:
    counts: dict[Outcome, int] = {}
    totals: dict[int, str] = {}
    for place, (name, figure) in names_and_counts(grid, names):
        if bare(name).rstrip(":=") == "seed" and not names.knows(name):
            continue
        count, outcome = read_count(figure, place), names.outcome(name, place)
        if names.is_total(name):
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
