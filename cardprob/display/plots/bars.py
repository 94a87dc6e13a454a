"""Bar plots of exact distributions. Floats appear here only as positions on the page."""

from collections.abc import Mapping
from fractions import Fraction
from itertools import pairwise
from math import ceil, sqrt
from typing import Any, NamedTuple
from weakref import WeakKeyDictionary

from cardprob.display.cells import NumberFormat, column_of, is_number
from cardprob.display.numbers import printed

from .axes import LITERAL, axes, legend, short, write

Chances = Mapping[Any, Fraction]  # by outcome
MOST_BARS, FEW_BARS, LEGEND_COLUMNS = 70, 12, 4
SMALLEST = 1e-250  # a smaller chance is drawn at this height, so that a log axis can show it
SAMPLE: dict[str, Any] = {"fmt": "o", "color": "black", "markersize": 3.5, "capsize": 2, "elinewidth": 1}


class Series(NamedTuple):
    """One distribution on a plot."""

    chances: Chances
    label: Any
    counts: Mapping[Any, int] | None = None  # of a sample
    log: bool | None = None

    @property
    def outcomes(self) -> list[Any]:
        return [*self.chances, *(outcome for outcome, n in (self.counts or {}).items() if n)]


_series_of: WeakKeyDictionary[Any, list[Series]] = WeakKeyDictionary()  # by each artist that draws them


def outcomes(ax: Any, new: Series, name: str) -> Any:
    """Numbers go along an axis. Other outcomes, and a few numbers, get a labelled bar each.

    Any bars that are on the Axes already are drawn again, so that the new ones stand beside them.
    """
    if new.counts is not None:
        new = new._replace(counts=_by_outcome(new.counts, new.chances))
    series = [*(_taken_off(axes(ax)) if ax is not None else []), new]
    shown = list(dict.fromkeys(outcome for each in series for outcome in each.outcomes))
    along = _go_along(shown)
    log = next((each.log for each in reversed(series) if each.log is not None), None)
    if log is None:
        log = any(_hides_some(each.chances, along and len(shown) > FEW_BARS) for each in series)
    bars = [] if along else _bars(shown, series)
    ax = axes(ax) if along else axes(ax, 1.5 + (0.3 if len(bars) < 20 else 0.19) * len(bars))
    others = set(ax.get_children())
    handles = _along(ax, shown, series, name, log) if along else _labelled(ax, bars, series, log)
    if len(handles) > 1 or new.label is not None:
        drawn, names = map(list, zip(*handles, strict=True))
        legend(ax, drawn, names, fontsize="small", loc="upper right", ncols=LEGEND_COLUMNS)
        if along:
            ax.margins(y=0.05 + 0.1 * ceil(len(handles) / LEGEND_COLUMNS))  # room for it above the bars
    _series_of.update(dict.fromkeys(set(ax.get_children()) - others, series))
    return ax


def _go_along(shown: list[Any]) -> bool:
    """A few numbers that lie far apart would be specks on an axis."""
    if len(shown) <= 2 or not all(is_number(outcome) and abs(outcome) < 10**15 for outcome in shown):
        return False
    places = sorted(map(float, shown))
    return len(shown) > FEW_BARS or places[-1] - places[0] < 60 * min(b - a for a, b in pairwise(places))


def _taken_off(ax: Any) -> list[Series]:
    """Remove what an earlier call drew, and give its series."""
    drawn = {artist for artist in ax.get_children() if artist in _series_of}
    for artist in drawn:
        artist.remove()
    ax.containers[:] = [each for each in ax.containers if drawn.isdisjoint(each.get_children())]
    return _series_of[drawn.pop()] if drawn else []


def _hides_some(chances: Chances, is_long: bool) -> bool:
    """Would rare outcomes vanish on a linear scale? A long tail is better left to fade."""
    top = max(chances.values())
    return top > 200 * min(chances.values()) and not (is_long and top <= Fraction(9, 10))


def _by_outcome(counts: Mapping[Any, int], chances: Chances) -> dict[Any, int]:
    """Counts read from JSON have strings for keys: put back the outcomes that those name."""
    named = {printed(outcome): outcome for outcome in chances}
    return {key if key in chances else named.get(key, key): n for key, n in counts.items()}


def _name(series: list[Series], number: int) -> Any:
    label = series[number].label
    return label if label is not None else "exact" if len(series) == 1 else f"distribution {number + 1}"


def _along(ax: Any, shown: list[Any], series: list[Series], name: str, log: bool) -> list[tuple[Any, Any]]:
    places, handles = sorted(map(float, shown)), []
    gap = min(b - a for a, b in pairwise(places))
    width, is_dense = 0.85 * gap / len(series), (places[-1] - places[0]) * len(series) >= 300 * gap
    ax.set_yscale("log" if log else "linear")
    for number, (chances, _, counts, _) in enumerate(series):
        own, shift = sorted(chances, key=float), 0 if is_dense else (number - (len(series) - 1) / 2) * width
        at, heights = [float(o) + shift for o in own], [height(chances[o], log) for o in own]
        if not is_dense:
            drawn = ax.bar(at, heights, width, color=f"C{number}")
        elif len(series) == 1:  # bars would be thinner than a pixel
            drawn = ax.vlines(at, 0, heights)
        else:
            (drawn,) = ax.plot(at, heights, ".", color=f"C{number}", markersize=3)
        handles.append((drawn, _name(series, number)))
        if counts is not None:
            shares, errors, label = _observed([counts.get(outcome, 0) for outcome in shown], log)
            handles.append(
                (ax.errorbar([float(o) + shift for o in shown], shares, yerr=errors, **SAMPLE), label)
            )
    ax.locator_params(axis="x", integer=all(outcome % 1 == 0 for outcome in shown))
    write(ax.xaxis.label, name)
    ax.set_ylabel("probability")
    return handles


def _labelled(
    ax: Any, bars: list[tuple[str, list[Any]]], series: list[Series], log: bool
) -> list[tuple[Any, Any]]:
    thickness, handles, least = 0.75 / len(series), [], 1.0
    ax.set_xscale("log" if log else "linear")
    for number, (chances, _, counts, _) in enumerate(series):
        values = [Fraction(sum(chances.get(outcome, 0) for outcome in group)) for _, group in bars]
        places = [bar + (number - (len(series) - 1) / 2) * thickness for bar in range(len(bars))]
        heights = [height(p, log) for p in values]
        least = min(least, *(each for each in heights if each > 0))
        handles.append((ax.barh(places, heights, thickness, color=f"C{number}"), _name(series, number)))
        if counts is not None:
            totals = [sum(counts.get(outcome, 0) for outcome in group) for _, group in bars]
            shares, errors, label = _observed(totals, log)
            handles.append((ax.errorbar(shares, places, xerr=errors, **SAMPLE), label))
        for bar, cell in enumerate(
            column_of(values, "decimal", NumberFormat(digits=4)) if len(series) == 1 else []
        ):
            ax.text(1.01, bar, cell.text, va="center", fontsize="small", transform=ax.get_yaxis_transform())
    if log:
        ax.set_xlim(least / 20, 1.5)
    ax.set_yticks(range(len(bars)), [label for label, _ in bars], **LITERAL)
    ax.set_ylim(len(bars) - 0.4, -1.3 if len(handles) > 1 or series[0].label is not None else -0.6)
    ax.set_xlabel("probability")
    return handles


def _bars(shown: list[Any], series: list[Series]) -> list[tuple[str, list[Any]]]:
    """Each bar's label and outcomes. Past MOST_BARS, the least likely share one bar."""
    kept = set(sorted(shown, key=lambda o: -max(each.chances.get(o, 0) for each in series))[:MOST_BARS])
    bars = [(short(outcome), [outcome]) for outcome in shown if outcome in kept]
    if others := [outcome for outcome in shown if outcome not in kept]:
        bars.append((f"{len(others):,} others", others))
    return bars


def height(p: Fraction, log: bool) -> float:
    if p:
        return max(float(p), SMALLEST)
    return float("nan") if log else 0


def _observed(counts: list[int], log: bool) -> tuple[list[float], list[float], str]:
    """A sample's shares, two standard errors of each, and its label for the legend."""
    trials = max(sum(counts), 1)
    shares = [height(Fraction(count, trials), log) for count in counts]
    return shares, [2 * sqrt(p * (1 - p) / trials) for p in shares], f"{sum(counts):,} trials, ±2σ"
