"""A table's columns as lines against its rows. Floats appear here only as positions on the page."""

from collections.abc import Sequence
from math import ceil, nan
from typing import Any, NamedTuple

from cardprob.display.cells import as_written, is_number
from cardprob.support.errors import BadValue

from .axes import axes, name_ticks, write
from .lines import DASHES, with_legend

COLOURS = 10  # in matplotlib's cycle, after which the dashes change
MOST_MARKED, LEGEND_ROWS = 40, 14
LARGEST = 10**300


class Curve(NamedTuple):
    heading: Any
    values: Sequence[Any]  # one that is no number leaves a gap
    is_percent: bool


def draw_curves(ax: Any, rows: Sequence[Any], curves: list[Curve], by: Any, across: Any, what: str) -> Any:
    """`by` names the rows, `across` the headings, and `what` the values."""
    if not curves:
        raise BadValue("There is nothing to draw: lines need a column of numbers after the first.")
    heights = [list(map(_place, curve.values)) for curve in curves]
    ax = axes(ax)
    places = _along(ax, rows)
    order = sorted(range(len(rows)), key=places.__getitem__)
    names = {}
    for curve, own in zip(curves, heights, strict=True):
        ordered, dashes = [own[i] for i in order], DASHES[len(ax.lines) // COLOURS % len(DASHES)]
        style = {"linestyle": dashes, "marker": "o", "markersize": 3, "markevery": _marked(ordered)}
        (line,) = ax.plot(sorted(places), ordered, **style)
        names[line] = as_written(curve.heading)
    if all(curve.is_percent for curve in curves):
        from matplotlib.ticker import PercentFormatter

        ax.yaxis.set_major_formatter(PercentFormatter(1))
    is_alone = len(ax.lines) == 1 and across is None
    write(ax.xaxis.label, by)
    write(ax.yaxis.label, curves[0].heading if is_alone else what)
    columns = ceil(len(ax.lines) / LEGEND_ROWS)
    with_legend(ax, names, loc="center left", bbox_to_anchor=(1, 0.5), ncols=columns)
    ax.get_legend().set_visible(not is_alone)
    if across is not None:
        ax.get_legend().set_title(" ")  # which makes room for it
        write(ax.get_legend().get_title(), across)
    return ax


def _place(value: Any) -> float:
    if not is_number(value):
        return nan
    if abs(value) > LARGEST:
        raise BadValue("A number past 1e300 is too large to draw.")
    return float(value)


def _marked(heights: list[float]) -> list[bool]:
    """On a long line, only a point between two gaps has a mark, without which it would not show."""
    gaps = [True, *(height != height for height in heights), True]
    return [len(heights) <= MOST_MARKED or (gaps[i] and gaps[i + 2]) for i in range(len(heights))]


def _along(ax: Any, rows: Sequence[Any]) -> list[float]:
    """Each row's place on the axis: its number if they all are numbers, and otherwise its turn."""
    if all(map(is_number, rows)):
        places = list(map(_place, rows))
        ax.locator_params(axis="x", integer=all(row % 1 == 0 for row in rows), min_n_ticks=1)
        return places
    name_ticks(ax.xaxis, list(map(as_written, rows)))
    return list(range(len(rows)))
