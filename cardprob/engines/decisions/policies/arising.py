"""How often each node of a graph of decisions arises under the best play."""

from collections import defaultdict
from fractions import Fraction
from typing import Any, NamedTuple

from flint import fmpq

from cardprob.engines.decisions.graph import START
from cardprob.maths.linear import Flow, Vector
from cardprob.maths.rationals import from_flint
from cardprob.maths.search import crawl


class Solved(NamedTuple):
    """A node that arises under the best play."""

    told: Any  # None where there is no decision
    picked: int
    onward: Vector  # the chance of each next node
    values: list[Any]  # of each option, times `counting`. None if play might then never end.
    counting: Any  # the chance of meeting every `given` from here
    drawn: int | None = None  # the cards so far, if the player has seen them all


class Arising:
    """Several nodes may share a row, and a row may come more than once in a play."""

    def __init__(self, nodes: dict[int, Solved]) -> None:
        self.nodes, self.counting = nodes, nodes[START].counting
        flow = Flow({number: node.onward for number, node in nodes.items()})
        self.visits = flow.solve({START: fmpq(1)})
        self.stage = {number: i for i, group in enumerate(flow.groups) for number in group.states}

    def chance(self, row: list[int]) -> Fraction:
        """That it arises at least once, among the plays that count."""
        again = self._returns(row)
        firsts = sum((self.visits[b] - again.get(b, 0)) * self.nodes[b].counting for b in row)
        return from_flint(firsts / self.counting)

    def _returns(self, row: list[int]) -> Vector:
        """The visits to each node of a row that come after another visit to the row."""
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
        """No node of a stage after the `last` can lead back."""
        return {target: p for target, p in self.nodes[number].onward.items() if self.stage[target] <= last}

    def values(self, row: list[int]) -> dict[Any, Fraction]:
        """Each option's mean outcome, over the visits at which it is offered."""
        totals: dict[Any, Any] = defaultdict(fmpq)
        weights: dict[Any, Any] = defaultdict(fmpq)
        for number in row:
            told, _, _, values, counting, _ = self.nodes[number]
            for option, value in dict(zip(told.options, values, strict=True)).items():
                if value is not None:
                    totals[option] += self.visits[number] * value
                    weights[option] += self.visits[number] * counting
        return {option: from_flint(totals[option] / weights[option]) for option in totals}
