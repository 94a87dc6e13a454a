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

Chances = Mapping[Any, Fraction]
LITERAL: dict[str, Any] = {"parse_math": False, "usetex": False}  # a user's text stays text
MOST_BARS = 70
SMALLEST = 1e-250
SAMPLE: dict[str, Any] = {"fmt": "o", "color": "black", "markersize": 3.5, "capsize": 2, "elinewidth": 1}


def axes(ax: Any, height: float = 3.8) -> Any:
    if ax is None:
        ax = optional("matplotlib.pyplot", "plot").subplots(figsize=(7, height), layout="constrained")[1]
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
    if counts is not None:  # counts read from JSON have strings for keys
        named = {printed(outcome): outcome for outcome in chances}
        counts = {o if o in chances else named.get(o, o): n for o, n in counts.items()}
    shown = {**chances, **{o: Fraction(0) for o, n in (counts or {}).items() if n and o not in chances}}
    along = all(is_exact(o) and abs(o) < 10**15 for o in shown) and len(shown) > 2
    if log is None:  # a long thin tail is better left to fade
        top = max(chances.values())
        log = top > 200 * min(chances.values()) and (not along or len(shown) <= 12 or top > Fraction(9, 10))
    ax = (_along if along else _labelled)(ax, shown, name, counts, log)
    if counts is not None:
        ax.legend(frameon=False, fontsize="small", loc="upper right", ncols=2)
    return titled(ax, title)


def _along(ax: Any, chances: Chances, name: str, counts: Mapping[Any, int] | None, log: bool) -> Any:
    ax, places = axes(ax), [float(outcome) for outcome in chances]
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
    kept = set(sorted(chances, key=lambda outcome: -chances[outcome])[:MOST_BARS])
    bars = [(_label(outcome), [outcome]) for outcome in chances if outcome in kept]
    bars += [(f"{len(chances) - len(kept):,} others", [o for o in chances if o not in kept])] * (
        len(chances) > len(kept)
    )
    values = [sum((chances[outcome] for outcome in group), Fraction(0)) for _, group in bars]
    ax, places = axes(ax, 1.5 + (0.3 if len(bars) < 20 else 0.19) * len(bars)), range(len(bars))
    heights = [_height(p, log) for p in values]
    ax.barh(places, heights, 0.7, label="exact", log=log)
    if log:
        ax.set_xlim(min(height for height in heights if height > 0) / 20, 1.5)
    if counts is not None:
        shares, errors, label = _observed([sum(counts.get(o, 0) for o in group) for _, group in bars], log)
        ax.errorbar(shares, places, xerr=errors, label=label, **SAMPLE)
    for place, p in zip(places, values, strict=True):
        ax.text(
            1.01,
            place,
            decimal(p.numerator, p.denominator, 4),
            va="center",
            fontsize="small",
            transform=ax.get_yaxis_transform(),
        )
    ax.set_yticks(places, [label for label, _ in bars], **LITERAL)
    ax.set_ylim(len(bars) - 0.4, -0.6 if counts is None else -1.3)
    ax.set_xlabel("probability")
    return ax


def lengths(ax: Any, by_winner: Mapping[Any, Chances], title: str, log: bool | None) -> Any:
    """Each line is given its own outcome, so that a rare winner shows as well as a common one."""
    ax, lines = axes(ax), []
    for chances in by_winner.values():
        cards = range(min(chances), max(chances) + 1)
        heights = [_height(chances.get(card, Fraction(0)), bool(log)) for card in cards]
        lines += ax.plot(cards, heights, marker="o" if len(cards) < 80 else None, markersize=3)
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
    return max(float(p), SMALLEST) if p else float("nan") if log else 0


def _observed(counts: list[int], log: bool) -> tuple[list[float], list[float], str]:
    trials = max(sum(counts), 1)
    shares = [_height(Fraction(count, trials), log) for count in counts]
    return shares, [2 * sqrt(p * (1 - p) / trials) for p in shares], f"{sum(counts):,} trials, ±2σ"
