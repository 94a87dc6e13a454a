"""Heat maps, of a grid's numbers or of the chances of pairs."""

from math import ceil
from typing import Any

import numpy as np

from cardprob.support.errors import BadValue

from .axes import LITERAL, axes, short, titled, write
from .cells import TableCell, is_number
from .grid import Grid

MOST_WRITTEN = 13  # rows or columns, past which the cells are too small for their numbers
MOST_TICKS = 26


def heat_map(ax: Any, values: list[tuple[Any, ...]], grid: Grid, naming: int, across: Any, title: str) -> Any:
    """The first `naming` columns of the grid name its rows, and `values` has the numbers of the rest."""
    cells = [value for row in values for value in row if value is not None]
    if not cells or not all(map(is_number, cells)):
        raise BadValue(
            "A heat map needs a number, or None, in every cell after the first column. Use select."
        )
    heights = np.array([[np.nan if value is None else float(value) for value in row] for row in values])
    ax = axes(ax, height=4.6, width=5.8)
    from matplotlib.ticker import PercentFormatter

    mesh = ax.pcolormesh(heights, cmap="viridis")
    is_percent = any(cell.numeric and cell.text.endswith("%") for row in grid.rows for cell in row[naming:])
    scale = ax.figure.colorbar(mesh, ax=ax, format=PercentFormatter(1) if is_percent else None)
    scale.outline.set_visible(False)
    ax.set_ylim(len(values), 0)
    ax.spines[:].set_visible(False)
    ax.tick_params(length=0)
    names = [row[0] if naming == 1 else TableCell(", ".join(map(short, row[:naming]))) for row in grid.rows]
    _ticks(ax.yaxis, names)
    _ticks(ax.xaxis, grid.header[naming:])
    write(ax.yaxis.label, grid.header[0] if naming == 1 else ", ".join(map(short, grid.header[:naming])))
    if across is not None:
        write(ax.xaxis.label, across)
    if max(heights.shape) <= MOST_WRITTEN:
        style = {"ha": "center", "va": "center", "size": _size(grid), **LITERAL}
        for row, column in np.argwhere(~np.isnan(heights)).tolist():
            colour = "black" if mesh.norm(heights[row, column]) > 0.55 else "white"
            ax.text(column + 0.5, row + 0.5, grid.rows[row][naming + column].text, color=colour, **style)
    return titled(ax, title)


def _size(grid: Grid) -> float:
    """In points, so that the longest number fits its cell."""
    return min(9, 440 / len(grid.header) / max(len(cell.text) for row in grid.rows for cell in row[1:]))


def _ticks(axis: Any, names: list[TableCell]) -> None:
    places = range(0, len(names), ceil(len(names) / MOST_TICKS))
    is_math = any(name.latex for name in names)
    texts = [f"${name.latex}$" if name.latex else short(name) for name in map(names.__getitem__, places)]
    is_crowded = axis.axis_name == "x" and sum(len(text) + 1 for text in texts) > 55
    axis.set_ticks(
        [place + 0.5 for place in places], texts, parse_math=is_math, rotation=90 if is_crowded else 0
    )
