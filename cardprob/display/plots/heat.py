"""Heat maps, of a grid's numbers or of the chances of pairs."""

from typing import Any

import numpy as np

from cardprob.display.cells import TableCell, is_number
from cardprob.display.grid import Grid
from cardprob.support.errors import BadValue

from .axes import LITERAL, axes, name_ticks, short, titled, write

MOST_WRITTEN = 13  # rows or columns, past which the cells are too small for their numbers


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

    mesh = ax.pcolormesh(heights, cmap="viridis", rasterized=max(heights.shape) > MOST_WRITTEN)  # no seams
    is_percent = any(cell.numeric and cell.text.endswith("%") for row in grid.rows for cell in row[naming:])
    scale = ax.figure.colorbar(mesh, ax=ax, format=PercentFormatter(1) if is_percent else None)
    scale.outline.set_visible(False)
    ax.set_ylim(len(values), 0)
    ax.spines[:].set_visible(False)
    ax.tick_params(length=0)
    names = [row[0] if naming == 1 else TableCell(", ".join(map(short, row[:naming]))) for row in grid.rows]
    name_ticks(ax.yaxis, names, 0.5)
    name_ticks(ax.xaxis, grid.header[naming:], 0.5)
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
