"""Solving x = b + xP exactly, where P moves weight among states from which it can always escape."""

from collections import defaultdict
from contextlib import suppress
from graphlib import CycleError, TopologicalSorter
from heapq import heapify, heappop, heappush
from itertools import repeat
from typing import Any

from flint import fmpq, fmpq_mat

from cardprob.support.deadline import check_time, foresee

Vector = dict[int, Any]
Matrix = dict[int, Vector]  # by source, then by target
CHEAP = 100  # new entries that eliminating a state may make; what is left after that is dense
LARGEST_DENSE = 3000
ONE = fmpq(1)


class Flow:
    """Solves one strongly connected group of states at a time, in the order in which weight flows."""

    def __init__(self, moves: Matrix, one: Any = ONE) -> None:
        """The chances are flint's rationals, or else of the field that `one` is in."""
        self.moves, self.zero = moves, one - one
        self.groups = [_Group(_within(moves, group), one) for group in _groups(moves)]

    def solve(self, inflow: Vector) -> Vector:
        """The x for which x = inflow + xP: all the weight that ever arrives at each state."""
        total: Vector = defaultdict(repeat(self.zero).__next__, inflow)
        for group in self.groups:
            check_time()
            total |= group.solve({state: total[state] for state in group.states})
            for state in group.states:
                for target, p in self.moves[state].items():
                    if target not in group.states:
                        total[target] += total[state] * p
        return total


def _within(moves: Matrix, group: set[int]) -> Matrix:
    return {state: {target: p for target, p in moves[state].items() if target in group} for state in group}


def _groups(moves: Matrix) -> list[set[int]]:
    """The strongly connected groups of states, each before those that it leads to."""
    with suppress(CycleError):  # with none, each state is a group, and scipy need not be loaded
        return [{state} for state in TopologicalSorter(moves).static_order() if state in moves][::-1]
    from scipy.sparse import coo_array
    from scipy.sparse.csgraph import connected_components

    number = {state: i for i, state in enumerate(moves)}
    edges = [(i, number[to]) for state, i in number.items() for to in moves[state] if to in number]
    edges.append((0, 0))  # a loop changes no group, and spares scipy an empty graph
    sources, targets = zip(*edges, strict=True)
    size = max(len(moves), 1)
    links = coo_array(([1] * len(edges), (sources, targets)), (size, size))
    group_of = connected_components(links, connection="strong")[1].tolist()
    members: dict[int, set[int]] = defaultdict(set)
    order: TopologicalSorter[int] = TopologicalSorter(dict.fromkeys(group_of, ()))
    for state, i in number.items():
        members[group_of[i]].add(state)
    for source, target in edges:
        if group_of[source] != group_of[target]:
            order.add(group_of[target], group_of[source])
    return [members[group] for group in order.static_order()]


class _Group:
    """Eliminates the states that are cheap to, and leaves a dense core to flint."""

    def __init__(self, moves: Matrix, one: Any) -> None:
        check_time()
        self.states, self.one = set(moves), one
        self.core: dict[int, int] = {}
        self.steps: list[tuple[int, Any, Vector, Vector]] = []  # (state, visits, moves in, moves out)
        if not any(moves.values()):  # weight only passes through
            return
        sources: dict[int, set[int]] = {state: set() for state in moves}
        for state, targets in moves.items():
            for target in targets:
                sources[target].add(state)
        # Cheapest first. A cost may have grown since it was queued, so it is checked when its turn comes.
        queue = [(0, state) for state in moves]
        heapify(queue)
        while queue and (queue[0][0] <= CHEAP or len(queue) > LARGEST_DENSE or one is not ONE):
            known, state = heappop(queue)
            if (cost := len(sources[state]) * len(moves[state])) > known:
                heappush(queue, (cost, state))
            else:
                self._eliminate(state, moves, sources)
        self.core = {state: i for i, state in enumerate(moves)}
        self.matrix = fmpq_mat(len(moves), len(moves))
        for state, i in self.core.items():
            check_time()
            self.matrix[i, i] = 1
            for target, p in moves[state].items():
                self.matrix[self.core[target], i] -= p

    def _eliminate(self, state: int, moves: Matrix, sources: dict[int, set[int]]) -> None:
        """Take the state out, and send what flowed through it straight from its sources to its targets."""
        outs = moves.pop(state)
        visits = 1 / (self.one - outs.pop(state, 0))
        ins = {source: moves[source].pop(state) for source in sources.pop(state) - {state}}
        for target, onward in outs.items():
            check_time()
            sources[target].discard(state)
            sources[target].update(ins)
            for source, p in ins.items():
                moves[source][target] = moves[source].get(target, 0) + p * visits * onward
        self.steps.append((state, visits, ins, outs))

    def solve(self, inflow: Vector) -> Vector:
        for state, visits, _, outs in self.steps:
            check_time()
            for target, p in outs.items():
                inflow[target] += inflow[state] * visits * p
        total: Vector = {} if self.core or self.steps else inflow
        if self.core:
            foresee(1.5e-9 * len(self.core) ** 3)
            column = fmpq_mat(len(self.core), 1, [inflow[state] for state in self.core])
            total = dict(zip(self.core, self.matrix.solve(column).entries(), strict=True))
        for state, visits, ins, _ in reversed(self.steps):
            check_time()
            total[state] = visits * sum((total[source] * p for source, p in ins.items()), inflow[state])
        return total
