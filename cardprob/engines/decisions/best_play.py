"""The best play in a graph of decisions, for one player or for two who know the same."""

from collections import defaultdict
from functools import cached_property
from typing import Any

from flint import fmpq

from cardprob.display.table import Table
from cardprob.maths.best_play.arena import Branch, best_plan
from cardprob.maths.linear import Flow, Matrix
from cardprob.maths.rationals import from_flint, to_flint
from cardprob.maths.search import crawl
from cardprob.problems.decisions import Told, told_at
from cardprob.support.errors import BadValue
from cardprob.support.exactness import Exact

from .graph import NO_DECISION, START, Decisions, Option
from .policies.arising import Solved
from .policies.policy import only
from .policies.tables import best_play_table

FORGOTTEN = -1  # the memory of play that has no decision to come, or that cannot arise


class BestPlay:
    """The first option wins a tie, unless play would then never end. It remembers earlier decisions."""

    name = "best play"

    def __init__(self, decisions: Decisions) -> None:
        self._told, self._arena = decisions.told, decisions.arena
        minimisers = {node for node, told in enumerate(self._told) if told.minimise}
        self._plan, self._values = best_plan(self._arena, START, minimisers)
        self._failing = decisions.chances_of_failing(self._plan)
        self._most_options = max(map(len, self._arena.values()))
        self._following: dict[int, dict[Told, int]] = {FORGOTTEN: {}}
        self._earned: dict[int, Any] = {}  # the counter's mean so far at each node, under this play

    def note_earnings(self, situations: list[tuple[int, Any, Any]], at_start: Exact) -> None:
        """Each situation has its node, its visits, and the sum over those of what has been gained."""
        visits: dict[int, Any] = defaultdict(fmpq)
        totals: dict[int, Any] = defaultdict(fmpq)
        for node, times, total in situations:
            visits[node] += times
            totals[node] += total
        self._earned = {node: to_flint(at_start) + totals[node] / visits[node] for node in visits}

    def node_at(self, memory: int, told: Told) -> int | None:
        """A memory is the last node and the option taken there, in one number."""
        if memory not in self._following:
            node, option = divmod(memory, self._most_options)
            self._following[memory] = {self._told[n]: n for n in self._arena[node][option].onward}
        return self._following[memory].get(told)

    def after(self, memory: int, told: Told, picked: int) -> int:
        node = self.node_at(memory, told)
        if node is None or not self._arena[node][picked].onward:
            return FORGOTTEN
        return node * self._most_options + picked

    def weights(self, decision: Any) -> list[int]:
        told, memory_of = told_at(decision), getattr(decision, "memory_of", None)
        node = self.node_at(memory_of(self), told) if memory_of else None
        return only(self._plan[node] if node in self._plan else self._without_memory(told), len(told.options))

    def _without_memory(self, told: Told) -> int:
        """In a Game, or after a history that cannot arise: what it does wherever it is told the same."""
        options = self._options_by_told.get(told, set())
        if len(options) != 1:
            why = "depends there on earlier decisions that did not go so" if options else "never meets that"
            raise cannot_choose(told, why)
        return min(options)

    @cached_property
    def _options_by_told(self) -> dict[Told, set[int]]:
        anywhere, on_its_way = defaultdict(set), defaultdict(set)
        for node, option in self._plan.items():
            anywhere[self._told[node]].add(option)
        for node in self._arising:
            on_its_way[self._told[node]].add(self._plan[node])
        return anywhere | on_its_way

    @cached_property
    def _arising(self) -> Matrix:
        """The nodes that this play can come to, and the chance of each next one."""
        onward = {node: self._arena[node][option].onward for node, option in self._plan.items()}
        return {node: onward[node] for node in crawl([START], onward.__getitem__)}

    def taken(self) -> dict[Option, Any]:
        """How many times, on average, each option is taken in a play."""
        visits = Flow(self._arising).solve({START: fmpq(1)})
        return {(node, self._plan[node]): visits[node] for node in self._arising}

    def values(self, decision: Any) -> dict[Any, Any]:
        """The mean outcome of each option of a Game's after which play is sure to end."""
        branches = self._arena[self._told.index(told_at(decision))]
        values = zip(decision.options, (self._value(START, branch) for branch in branches), strict=True)
        return {option: from_flint(value) for option, value in values if value is not None}

    def _value(self, node: int, branch: Branch) -> Any:
        is_sure = branch.onward.keys() <= self._plan.keys()
        return branch.worth(self._values) + self._earned.get(node, 0) if is_sure else None

    def table(self, title: str) -> Table:
        solved = {
            node: Solved(
                None if self._told[node] is NO_DECISION else self._told[node],
                self._plan[node],
                onward,
                [self._value(node, branch) for branch in self._arena[node]],
                1 - self._failing.get(node, fmpq(0)),
            )
            for node, onward in self._arising.items()
        }
        return best_play_table(solved, title)


def cannot_choose(told: Told, why: str) -> BadValue:
    return BadValue(
        f"This policy cannot choose among {told.options} knowing {told.knowing}. "
        f"It was found for another problem, which {why}."
    )
