"""A table once its values are text, which is what each format lays out."""

from typing import NamedTuple

from .cells import TableCell


class Grid(NamedTuple):
    title: list[TableCell]  # in pieces, some of which may be mathematics
    header: list[TableCell]
    rows: list[list[TableCell]]
    right: list[bool]  # which columns hold numbers
    below: int = 0  # how many of the last rows sum up the others
    coloured_from: int | None = None  # the first column of a chart's own cells
    has_caption: bool = False  # whether the title was given for this occasion
    label: str | None = None

    def columns(self, places: list[int]) -> "Grid":
        header, *rows = ([row[place] for place in places] for row in [self.header, *self.rows])
        return self._replace(header=header, rows=rows, right=[self.right[place] for place in places])

    @property
    def naming(self) -> int:
        """How many columns say which row is which: the text that comes before the first number."""
        return self.coloured_from or (self.right.index(True) if any(self.right) else 0) or 1

    @property
    def first_below(self) -> int:
        return len(self.rows) - self.below
