"""Rows of cells under their headings, as every format of counts is first read."""

from dataclasses import dataclass
from typing import NamedTuple

from cardprob.formats.text.headings import bare
from cardprob.formats.text.numbers import is_figure

from .names import OutcomeNames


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
