"""Plots of exact distributions. Floats appear here only as positions on the page."""

from collections.abc import Mapping
from fractions import Fraction
from itertools import pairwise
from math import sqrt
from textwrap import fill, shorten
from typing import Any

from cardprob.support.errors import BadType
from cardprob.support.extras import optional

from .cells import is_exact
from .numbers import decimal, printed
from .text import one_line

Chances = Mapping[Any, Fraction]  # by outcome
LITERAL: dict[str, Any] = {"parse_math": False, "usetex": False}  # a user's text stays text
MOST_BARS = 70
SMALLEST = 1e-250  # a smaller chance is drawn at this height, so that a log axis can show it
SAMPLE: dict[str, Any] = {"fmt": "o", "color": "black", "markersize": 3.5, "capsize": 2, "elinewidth": 1}


def axes(ax: Any, height: float = 3.8) -> Any:
    """The given Axes, or a new one, without the top and right of its frame."""
    if ax is None:
        pyplot = optional("matplotlib.pyplot", "plot")
        _, ax = pyplot.subplots(figsize=(7, height), layout="constrained")
    elif not hasattr(ax, "barh"):
        raise BadType(
            f"plot takes a matplotlib Axes first, not {type(ax).__name__}. A sample goes in sample=."
        )
    ax.spines[["top", "right"]].set_visible(False)
    return ax


def outcomes(
    ax: Any, chances: Chances, name: str, title: str, counts: Mapping[Any, int] | None, log: bool | None
) -> Any:
    """Numbers go along an axis. Other outcomes, and a few numbers, get a labelled bar each."""
    shown = dict(chances)
    if counts is not None:
        counts = _by_outcome(counts, chances)
        shown |= {outcome: Fraction(0) for outcome, n in counts.items() if n and outcome not in chances}
    along = len(shown) > 2 and all(is_exact(outcome) and abs(outcome) < 10**15 for outcome in shown)
    if log is None:
        top = max(chances.values())
        long_tail = along and len(shown) > 12 and top <= Fraction(9, 10)  # better left to fade
        log = top > 200 * min(chances.values()) and not long_tail
    draw = _along if along else _labelled
    ax = draw(ax, shown, name, counts, log)
    if counts is not None:
        ax.legend(frameon=False, fontsize="small", loc="upper right", ncols=2)
    return titled(ax, title)


def _by_outcome(counts: Mapping[Any, int], chances: Chances) -> dict[Any, int]:
    """Counts read from JSON have strings for keys: put back the outcomes that those name."""
    named = {printed(outcome): outcome for outcome in chances}
    return {key if key in chances else named.get(key, key): n for key, n in counts.items()}


def _along(ax: Any, chances: Chances, name: str, counts: Mapping[Any, int] | None, log: bool) -> Any:
    ax = axes(ax)
    places = [float(outcome) for outcome in chances]
    gap = min(b - a for a, b in pairwise(sorted(places)))
    heights = [_height(p, log) for p in chances.values()]
    if max(places) - min(places) < 300 * gap:
        ax.bar(places, heights, 0.85 * gap, label="exact", log=log)
    else:  # bars would be thinner than a pixel
        ax.vlines(places, 0, heights, label="exact")
        ax.set_yscale("log" if log else "linear")
    if counts is not None:
        shares, errors, label = _observed([counts.get(outcome, 0) for outcome in chances], log)
        ax.errorbar(places, shares, yerr=errors, label=label, **SAMPLE)
        ax.margins(y=0.15)
    if all(isinstance(outcome, int) for outcome in chances):
        ax.locator_params(axis="x", integer=True)
    ax.set_xlabel(one_line(name), **LITERAL)
    ax.set_ylabel("probability")
    return ax


def _labelled(ax: Any, chances: Chances, name: str, counts: Mapping[Any, int] | None, log: bool) -> Any:
    bars = _bars(chances)
    values = [sum((chances[outcome] for outcome in group), Fraction(0)) for _, group in bars]
    inches_each = 0.3 if len(bars) < 20 else 0.19
    ax = axes(ax, 1.5 + inches_each * len(bars))
    places = range(len(bars))
    heights = [_height(p, log) for p in values]
    ax.barh(places, heights, 0.7, label="exact", log=log)
    if log:
        ax.set_xlim(min(height for height in heights if height > 0) / 20, 1.5)
    if counts is not None:
        totals = [sum(counts.get(outcome, 0) for outcome in group) for _, group in bars]
        shares, errors, label = _observed(totals, log)
        ax.errorbar(shares, places, xerr=errors, label=label, **SAMPLE)
    for place, p in zip(places, values, strict=True):
        text = decimal(p.numerator, p.denominator, 4)
        ax.text(1.01, place, text, va="center", fontsize="small", transform=ax.get_yaxis_transform())
    ax.set_yticks(places, [label for label, _ in bars], **LITERAL)
    ax.set_ylim(len(bars) - 0.4, -0.6 if counts is None else -1.3)
    ax.set_xlabel("probability")
    return ax


def _bars(chances: Chances) -> list[tuple[str, list[Any]]]:
    """Each bar's label and outcomes. Past MOST_BARS, the least likely share one bar."""
    kept = set(sorted(chances, key=lambda outcome: -chances[outcome])[:MOST_BARS])
    bars = [(_label(outcome), [outcome]) for outcome in chances if outcome in kept]
    if others := [outcome for outcome in chances if outcome not in kept]:
        bars.append((f"{len(others):,} others", others))
    return bars


def lengths(ax: Any, by_winner: Mapping[Any, Chances], title: str, log: bool | None) -> Any:
    """Each line is given its own outcome, so that a rare winner shows as well as a common one."""
    ax = axes(ax)
    lines = []
    for chances in by_winner.values():
        cards = range(min(chances), max(chances) + 1)
        heights = [_height(chances.get(card, Fraction(0)), bool(log)) for card in cards]
        lines += ax.plot(cards, heights, marker="o" if len(cards) < 80 else None, markersize=3)
    # The labels go in afterwards, since matplotlib may drop one that starts with an underscore.
    legend = ax.legend(lines, ["x"] * len(lines), frameon=False)
    for text, winner in zip(legend.get_texts(), by_winner, strict=True):
        text.set(text=_label(winner), **LITERAL)
    ax.set(xlabel="deciding card", ylabel="probability, given the outcome", yscale="log" if log else "linear")
    ax.locator_params(axis="x", integer=True)
    return titled(ax, title)


def titled(ax: Any, title: str) -> Any:
    ax.set_title(fill(shorten(one_line(title), 220), 60), fontsize="medium", **LITERAL)
    return ax


def _label(outcome: Any) -> str:
    text = one_line(printed(outcome))
    return text if len(text) <= 40 else text[:39] + "…"


def _height(p: Fraction, log: bool) -> float:
    if p:
        return max(float(p), SMALLEST)
    return float("nan") if log else 0


def _observed(counts: list[int], log: bool) -> tuple[list[float], list[float], str]:
    """A sample's shares, two standard errors of each, and its label for the legend."""
    trials = max(sum(counts), 1)
    shares = [_height(Fraction(count, trials), log) for count in counts]
    return shares, [2 * sqrt(p * (1 - p) / trials) for p in shares], f"{sum(counts):,} trials, ±2σ"
