"""What every plot needs: an Axes, and text on it."""

from math import ceil
from textwrap import fill, shorten
from typing import Any

from cardprob.display.cells import TableCell, as_written
from cardprob.display.text import one_line
from cardprob.support.errors import BadType
from cardprob.support.extras import optional

LITERAL: dict[str, Any] = {"parse_math": False, "usetex": False}  # a user's text stays text
MOST_TICKS, FEW_TICKS = 26, 13  # if there are more names than the first, only so many are shown


def axes(ax: Any, height: float = 3.8, width: float = 7) -> Any:
    """The given Axes, or a new one, without the top and right of its frame."""
    if ax is None:
        pyplot = optional("matplotlib.pyplot", "plot")
        _, ax = pyplot.subplots(figsize=(width, height), layout="constrained")
    elif not hasattr(ax, "barh"):
        raise BadType(
            f"plot takes a matplotlib Axes first, not {type(ax).__name__}. A sample goes in sample=."
        )
    ax.spines[["top", "right"]].set_visible(False)
    return ax


def titled(ax: Any, title: str) -> Any:
    if title:
        ax.set_title(fill(shorten(one_line(str(title)), 220), 60), fontsize="medium", **LITERAL)
    return ax


def short(value: Any) -> str:
    text = one_line(as_written(value).text)
    return text if len(text) <= 40 else text[:39] + "…"


def write(text: Any, value: Any) -> None:
    """Give one of matplotlib's texts this value, as mathematics if it is marked so."""
    cell: TableCell = as_written(value)
    if cell.latex:
        text.set(text=f"${cell.latex}$", parse_math=True)
    else:
        text.set(text=short(cell), **LITERAL)


def name_ticks(axis: Any, names: list[TableCell], first: float = 0) -> None:
    """The names stand 1 apart, from the `first` place on."""
    places = range(0, len(names), 1 if len(names) <= MOST_TICKS else ceil(len(names) / FEW_TICKS))
    is_math = any(name.latex for name in names)
    texts = [
        f"${name.latex}$" if name.latex else short(name).replace("$", r"\$" if is_math else "$")
        for name in map(names.__getitem__, places)
    ]
    is_crowded = axis.axis_name == "x" and sum(len(text) + 1 for text in texts) > 55
    axis.set_ticks(
        [first + place for place in places], texts, parse_math=is_math, rotation=90 if is_crowded else 0
    )


def legend(ax: Any, handles: list[Any], names: list[Any], **options: Any) -> None:
    """The names go in afterwards, since matplotlib may drop one that starts with an underscore."""
    texts = ax.legend(handles, ["x"] * len(handles), frameon=False, **options).get_texts()
    for text, name in zip(texts, names, strict=True):
        write(text, name)
