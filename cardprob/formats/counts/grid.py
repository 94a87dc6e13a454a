"""Rows of cells under their headings, as every format of counts is first read."""

from dataclasses import dataclass
from typing import NamedTuple

from cardprob.formats.text.numbers import is_figure

from .names import OutcomeNames, bare

COUNT_HEADINGS = {"count", "counts", "observed", "frequency"}
# What R, dplyr and pandas head their counts. A column of outcomes or of shares may be called so too.
LIKELY_COUNT_HEADINGS = {"freq", "n", "size", "0"}


class GridRow(NamedTuple):
    place: str  # the file and the line, for a message
    cells: list[str]


@dataclass
class CountsGrid:
    """Each row has one cell for each heading. A column without a heading has an empty one."""

    headings: list[str]
    rows: list[GridRow]
    names_place: str = ""  # of the row of outcomes, if they lay across the file

    def heading(self, at: int) -> str:
        return bare(self.headings[at])

    def column(self, at: int) -> list[str]:
        return [row.cells[at] for row in self.rows]


def has_outcome_and_number(cells: list[str], names: OutcomeNames) -> bool:
    """In two different cells, since an outcome may be a number itself."""
    known = {at for at, cell in enumerate(cells) if names.knows(cell)}
    figures = {at for at, cell in enumerate(cells) if is_figure(cell)}
    return bool(known and figures) and len(known | figures) > 1


def is_count_heading(cell: str) -> bool:
    return bare(cell) in COUNT_HEADINGS or bare(cell) in LIKELY_COUNT_HEADINGS
