"""Line plots of exact distributions: cumulative chances, and each outcome's deciding card."""

from collections.abc import Mapping
from fractions import Fraction
from typing import Any
from weakref import WeakKeyDictionary

from .axes import axes, legend, short, write
from .bars import Chances, height

DASHES = ["-", "--", ":", "-."]

_names: WeakKeyDictionary[Any, Any] = WeakKeyDictionary()  # of the lines drawn here, for the legend


def cumulative(ax: Any, chances: Chances, name: str, label: Any, log: bool | None) -> Any:
    """`chances` has the chance of each number or less, in order."""
    ax = axes(ax)
    places, heights = list(map(float, chances)), [height(p, bool(log)) for p in chances.values()]
    start = [] if log else [0.0]
    (line,) = ax.step(places[: len(start)] + places, start + heights, where="post", linestyle=_dashes(ax))
    ax.set(ylabel="probability of that or less", yscale="log" if log else "linear")
    ax.locator_params(axis="x", integer=all(value % 1 == 0 for value in chances))
    write(ax.xaxis.label, name)
    _names[line] = label
    _extend([line for line in ax.lines if line in _names and line.get_drawstyle() == "steps-post"])
    return with_legend(ax, {})


def _extend(lines: list[Any]) -> None:
    """A cumulative line that has come to 1 stays there, as far as the others go."""
    last = max(line.get_xdata()[-1] for line in lines)
    for line in lines:
        places, heights = line.get_data()
        if heights[-1] == 1 and places[-1] < last:
            line.set_data([*places, last], [*heights, 1])


def lengths(ax: Any, by_winner: Mapping[Any, Chances], label: Any, log: bool | None) -> Any:
    """Each line is given its own outcome, so that a rare winner shows as well as a common one."""
    ax = axes(ax)
    style = {"markersize": 3, "linestyle": _dashes(ax)}
    for winner, chances in by_winner.items():
        cards = (
            range(min(chances), max(chances) + 1) if max(chances) - min(chances) <= 400 else sorted(chances)
        )
        heights = [height(chances.get(card, Fraction(0)), bool(log)) for card in cards]
        (line,) = ax.plot(cards, heights, marker="o" if len(cards) < 80 else None, **style)
        _names[line] = short(winner) if label is None else f"{short(winner)}, {short(label)}"
    ax.set(xlabel="deciding card", ylabel="probability, given the outcome", yscale="log" if log else "linear")
    ax.locator_params(axis="x", integer=True)
    return with_legend(ax, {})


def _dashes(ax: Any) -> str:
    """Each overlay has its own, so that one line shows through another that it matches."""
    return DASHES[len({line.get_linestyle() for line in ax.lines if line in _names}) % len(DASHES)]


def with_legend(ax: Any, names: Mapping[Any, Any], **options: Any) -> Any:
    """For the lines that are named here, and those that were named earlier."""
    _names.update(names)
    if named := [line for line in ax.lines if _names.get(line) is not None]:
        legend(ax, named, [_names[line] for line in named], **options)
    return ax
