"""A strategy as a table, with a row for each thing that the player can be told."""

from collections import defaultdict
from fractions import Fraction
from itertools import permutations
from typing import Any, NamedTuple

from flint import fmpq

from cardprob.display.numbers import printed, sort_key
from cardprob.display.table import Table
from cardprob.maths.linear import Flow, Vector
from cardprob.maths.rationals import from_flint
from cardprob.maths.search import crawl
from cardprob.problems.decisions import Told

CHANCE, BEST, DECIDER = "chance", "best", "decided by"


class Solved(NamedTuple):
    """A belief that arises under the best play."""

    told: Told
    picked: int
    onward: Vector  # the chance of each next belief
    values: list[Any]  # of each option, times `counting`. None if play might then never end.
    counting: Any  # the chance of meeting every `given` from here


def strategy_table(beliefs: dict[int, Solved], start: int, title: str) -> Table:
    rows: dict[Any, list[int]] = defaultdict(list)
    for number, belief in beliefs.items():
        if number != start and belief.counting:
            rows[belief.told.facts, belief.told.minimise].append(number)
    shown = [beliefs[row[0]].told for row in rows.values()]
    names = list(dict.fromkeys(name for told in shown for name in told.knowing))
    options = list(dict.fromkeys(o for row in rows.values() for b in row for o in beliefs[b].told.options))
    deciders = [DECIDER] if any(told.minimise for told in shown) else []
    arising, cells = _Arising(beliefs, start), []
    for row in sorted(rows.values(), key=lambda row: _order(beliefs[row[0]].told, names)):
        told, values = beliefs[row[0]].told, arising.values(row)
        known = [*map(told.knowing.get, names), arising.chance(row), _best([beliefs[b] for b in row])]
        cells.append(
            [
                *known,
                *map(values.get, options),
                *("opponent" if told.minimise else "player" for _ in deciders),
            ]
        )
    columns = _distinct([*names, CHANCE, BEST, *options, *deciders])
    kinds = ["text"] * len(names) + ["probability", "text"] + ["number"] * len(options) + ["text"]
    return Table(columns, cells, title, dict(zip(columns, kinds, strict=False)))


def _distinct(headings: list[Any]) -> list[Any]:
    """A later heading gives way, so that an option called "best" is not taken for that column."""
    kept: dict[Any, None] = {}
    for heading in headings:
        while heading in kept:
            heading = f"{printed(heading)}'"
        kept[heading] = None
    return list(kept)


def _order(told: Told, names: list[Any]) -> list[Any]:
    """Short hands come before long ones."""
    values = [told.knowing.get(name) for name in names]
    keys = [(v is not None, len(v) if isinstance(v, tuple) else 0, sort_key(v)) for v in values]
    return [*keys, told.minimise]


def _best(beliefs: list[Solved]) -> Any:
    """The option that the policy takes in all these beliefs, or else words that say what it depends on."""
    taken = {(belief.told.options, belief.told.options[belief.picked]) for belief in beliefs}
    picks = sorted({pick for _, pick in taken}, key=sort_key)
    if len(picks) == 1:
        return picks[0]
    for first, second in permutations(picks) if len(picks) == 2 else ():
        if all(pick == first for options, pick in taken if first in options):
            return f"{printed(first)} if allowed, else {printed(second)}"
    cause = "the options" if len(dict(taken)) == len(taken) else "earlier decisions"
    return f"{' or '.join(map(printed, picks))}: depends on {cause}"


class _Arising:
    """How often each belief arises. Several may share a row, and a row may come more than once in a play."""

    def __init__(self, beliefs: dict[int, Solved], start: int) -> None:
        self.beliefs, self.counting = beliefs, beliefs[start].counting
        flow = Flow({number: belief.onward for number, belief in beliefs.items()})
        self.visits = flow.solve({start: fmpq(1)})
        self.stage = {number: i for i, group in enumerate(flow.groups) for number in group.states}

    def chance(self, row: list[int]) -> Fraction:
        """That it arises at least once, among the plays that count."""
        again = self._returns(row)
        firsts = sum((self.visits[b] - again.get(b, 0)) * self.beliefs[b].counting for b in row)
        return from_flint(firsts / self.counting)

    def _returns(self, row: list[int]) -> Vector:
        """The visits to each belief of a row that come after another visit to the row."""
        members, last = set(row), max(map(self.stage.__getitem__, row))
        leaving: Vector = defaultdict(fmpq)
        for number in row:
            for target, chance in self._onward(number, last).items():
                leaving[target] += self.visits[number] * chance
        between = crawl(leaving, lambda number: () if number in members else self._onward(number, last))
        if members.isdisjoint(between):
            return {}
        return Flow({n: {} if n in members else self._onward(n, last) for n in between}).solve(leaving)

    def _onward(self, number: int, last: int) -> Vector:
        """No belief of a stage after the `last` can lead back."""
        return {target: p for target, p in self.beliefs[number].onward.items() if self.stage[target] <= last}

    def values(self, row: list[int]) -> dict[Any, Fraction]:
        """Each option's mean outcome, over the visits at which it is offered."""
        totals: dict[Any, Any] = defaultdict(fmpq)
        weights: dict[Any, Any] = defaultdict(fmpq)
        for number in row:
            told, _, _, values, counting = self.beliefs[number]
            for option, value in dict(zip(told.options, values, strict=True)).items():
                if value is not None:
                    totals[option] += self.visits[number] * value
                    weights[option] += self.visits[number] * counting
        return {option: from_flint(totals[option] / weights[option]) for option in totals}
