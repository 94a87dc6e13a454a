"""The best play in a graph of decisions and chance, in exact rationals. The graph may have cycles."""

from collections.abc import Collection, Mapping, Sequence
from graphlib import CycleError, TopologicalSorter
from typing import Any, NamedTuple

from flint import fmpq

from cardprob.maths.linear import Flow, Matrix, Vector
from cardprob.maths.search import leading_to
from cardprob.support.errors import BadValue

END = -1  # stands for every way of ending, where a search needs one vertex for them


class Branch(NamedTuple):
    """One option of a node."""

    reward: Any  # the mean of what it earns at once
    onward: Vector  # the chance of each next node
    can_end: bool  # whether those chances add up to less than 1

    def worth(self, values: Vector) -> Any:
        return sum([chance * values[node] for node, chance in self.onward.items()], self.reward)


Arena = Mapping[int, Sequence[Branch]]  # each node's options
Plan = dict[int, int]  # the option taken at each node


def best_plan(arena: Arena, start: int, minimisers: Collection[int] = ()) -> tuple[Plan, Vector]:
    """The best of the plans that are sure to end, and each node's value under it.

    Both leave out the nodes from which no play is sure to end. The first option wins a tie, unless play would
    then never end.
    """
    if (order := last_first(arena)) is None:
        return _Iteration(arena, start, minimisers).best()
    plan: Plan = {}
    values: Vector = {}
    for node in order:
        worths = [branch.worth(values) for branch in arena[node]]
        values[node] = min(worths) if node in minimisers else max(worths)
        plan[node] = worths.index(values[node])
    return plan, values


def last_first(arena: Arena) -> list[int] | None:
    """Each node after all that it leads to. None if there is a cycle."""
    successors = {node: set().union(*(branch.onward for branch in arena[node])) for node in arena}
    if all(node < min(targets) for node, targets in successors.items() if targets):  # numbered as they came
        return sorted(arena, reverse=True)
    try:
        return list(TopologicalSorter(successors).static_order())
    except CycleError:
        return None


def values_of(taken: Mapping[int, Branch]) -> Vector:
    """What each node earns, to the end, if it always takes this branch. Value flows against the moves."""
    backwards: Matrix = {node: {} for node in taken}
    for node, branch in taken.items():
        for target, chance in branch.onward.items():
            backwards[target][node] = chance
    return Flow(backwards).solve({node: fmpq(branch.reward) for node, branch in taken.items()})


class _Iteration:
    """Improves a plan until no option beats it. An opponent's improvements go first (Hoffman and Karp)."""

    def __init__(self, arena: Arena, start: int, minimisers: Collection[int]) -> None:
        self.arena, self.minimisers = arena, minimisers
        self.usable, self.plan = _sure_to_end(arena)
        if start not in self.plan:
            raise BadValue(
                "However it is played, this game may never end, and where there are decisions every "
                "outcome must be a number."
            )
        sides = {node in minimisers for node, branches in arena.items() if len(branches) > 1}
        if len(sides) == 2 and _can_stall(arena):
            raise BadValue(
                "The player and the opponent can between them keep play going for ever, and that has no "
                "outcome. Put a bound on the loop."
            )

    def best(self) -> tuple[Plan, Vector]:
        while True:
            values = values_of({node: self.arena[node][option] for node, option in self.plan.items()})
            firsts = {node: self._first_best(node, values) for node in self.plan}
            better = {n: o for n, o in firsts.items() if self.arena[n][o].worth(values) != values[n]}
            if not better:
                ending = self._ending_under(firsts)
                return self.plan | {node: firsts[node] for node in ending}, values
            self.plan |= {node: o for node, o in better.items() if node in self.minimisers} or better
            if len(self._ending_under(self.plan)) < len(self.plan):  # only a cycle that gains can cause this
                raise BadValue(
                    "There is no best play: the longer it goes on the better it does, without limit. "
                    "Put a bound on the loop."
                )

    def _first_best(self, node: int, values: Vector) -> int:
        best = min if node in self.minimisers else max
        return best(self.usable[node], key=lambda option: self.arena[node][option].worth(values))

    def _ending_under(self, plan: Plan) -> Plan:
        return _nearer_the_end(self.arena, {node: [option] for node, option in plan.items()})


def _sure_to_end(arena: Arena) -> tuple[dict[int, list[int]], Plan]:
    """The options after which some play is sure to end, and a plan that is."""
    usable = {node: list(range(len(branches))) for node, branches in arena.items()}
    while True:
        plan = _nearer_the_end(arena, usable)
        kept = {n: [o for o in usable[n] if arena[n][o].onward.keys() <= plan.keys()] for n in plan}
        if kept == usable:
            return usable, plan
        usable = kept


def _nearer_the_end(arena: Arena, usable: Mapping[int, list[int]]) -> Plan:
    """The nodes that can come to an end by these options, each with the first on a shortest way there."""

    def targets(node: int, option: int) -> Collection[int]:
        branch = arena[node][option]
        return [END] if branch.can_end else branch.onward

    nearer = leading_to([END], {n: [t for o in usable[n] for t in targets(n, o)] for n in usable})
    del nearer[END]
    return {n: next(o for o in usable[n] if target in targets(n, o)) for n, target in nearer.items()}


def _can_stall(arena: Arena) -> bool:
    """Is there a set of nodes that play need never leave?"""
    inside, before = set(arena), -1
    while len(inside) != before:
        before = len(inside)
        for node in sorted(inside, reverse=True):
            if not any(not branch.can_end and branch.onward.keys() <= inside for branch in arena[node]):
                inside.remove(node)
    return bool(inside)
