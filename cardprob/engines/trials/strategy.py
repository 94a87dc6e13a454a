"""The best play of a trial, from the graph of its decisions."""

from collections import defaultdict
from functools import cached_property
from typing import Any

from flint import fmpq

from cardprob.display.table import Table
from cardprob.maths.arena import Branch, best_plan, values_of
from cardprob.maths.linear import Flow, Matrix
from cardprob.maths.rationals import to_flint
from cardprob.maths.search import crawl
from cardprob.problems.decisions import Told, TrialDecision
from cardprob.problems.problem import REJECTED, Outcome
from cardprob.support.errors import BadType, BadValue
from cardprob.support.exactness import Exact, exact

from .strategy_table import Solved, strategy_table

START = 0  # the belief before play begins, which has one option
FORGOTTEN = -1  # the memory of play that has no decision to come, or that cannot arise
NOTHING = fmpq(0)

Option = tuple[int, int]  # a belief, and an index among its options


def worth_of(outcome: Outcome) -> Exact:
    return 0 if outcome is REJECTED else exact("Under choose, which maximises its mean, an outcome", outcome)


class Decisions:
    """A trial's beliefs, and what each of their options earns and leads to."""

    def __init__(self) -> None:
        self.told = [Told((None,), frozenset(), False, {})]
        self.arena = {START: [Branch(NOTHING, {}, False)]}
        self.rejected: dict[Option, Any] = {}  # the chance of failing a `given` before the next decision

    def add(self, told: Told) -> int:
        self.arena[len(self.told)] = [Branch(NOTHING, {}, False) for _ in told.options]
        self.told.append(told)
        return len(self.told) - 1

    def lead(self, option: Option, belief: int, chance: Any) -> None:
        self.arena[option[0]][option[1]].onward[belief] = chance

    def earn(self, option: Option, amount: Any, can_end: bool = False) -> None:
        branches, index = self.arena[option[0]], option[1]
        reward, onward, could_end = branches[index]
        branches[index] = Branch(reward + amount, onward, can_end or could_end)

    def end(self, option: Option, amount: Any, rejected: Any) -> None:
        self.earn(option, amount, can_end=True)
        if rejected:
            self.rejected[option] = self.rejected.get(option, 0) + rejected


class Strategy:
    """The best play: a function from a decision to an option. It remembers a play's earlier decisions."""

    __name__ = "of best play"
    has_table = True

    def __init__(self, decisions: Decisions, description: str) -> None:
        self._told, self._arena, self._description = decisions.told, decisions.arena, description
        minimisers = {belief for belief, told in enumerate(self._told) if told.minimise}
        self._plan, self._values = best_plan(self._arena, START, minimisers)
        self._failing = self._chances_of_failing(decisions.rejected)
        self._most_options = max(map(len, self._arena.values()))
        self._following: dict[int, dict[Told, int]] = {FORGOTTEN: {}}
        self._earned: dict[int, Any] = {}  # the counter's mean so far at each belief, under this play

    def _chances_of_failing(self, rejected: dict[Option, Any]) -> dict[int, Any]:
        """A `given` merely scales the mean, as long as no decision changes its chance."""
        if not rejected:
            return {}

        def losing(belief: int, option: int) -> Branch:
            return self._arena[belief][option]._replace(reward=rejected.get((belief, option), fmpq(0)))

        failing = values_of({belief: losing(belief, option) for belief, option in self._plan.items()})
        for belief in self._plan:
            for option, branch in enumerate(self._arena[belief]):
                is_sure = branch.onward.keys() <= self._plan.keys()
                if is_sure and losing(belief, option).worth(failing) != failing[belief]:
                    raise _given_depends(self._told[belief])
        return dict(failing)

    def note_earnings(self, situations: list[tuple[int, Any, Any]], at_start: Exact) -> None:
        """Each situation has its belief, its visits, and the sum over those of what has been gained."""
        visits: dict[int, Any] = defaultdict(fmpq)
        totals: dict[int, Any] = defaultdict(fmpq)
        for belief, times, total in situations:
            visits[belief] += times
            totals[belief] += total
        self._earned = {belief: to_flint(at_start) + totals[belief] / visits[belief] for belief in visits}

    def belief_at(self, memory: int, told: Told) -> int | None:
        """A memory is the last belief and the option taken there, in one number."""
        if memory not in self._following:
            belief, option = divmod(memory, self._most_options)
            self._following[memory] = {self._told[b]: b for b in self._arena[belief][option].onward}
        return self._following[memory].get(told)

    def after(self, memory: int, told: Told, picked: int) -> int:
        belief = self.belief_at(memory, told)
        if belief is None or not self._arena[belief][picked].onward:
            return FORGOTTEN
        return belief * self._most_options + picked

    def __call__(self, decision: Any) -> Any:
        if not hasattr(decision, "knowing"):
            raise BadType("This is a trial's policy, and takes a decision that has .options and .knowing.")
        told = TrialDecision(
            tuple(decision.options), decision.knowing, getattr(decision, "minimise", False)
        ).told()
        memory_of = getattr(decision, "memory_of", None)
        belief = self.belief_at(memory_of(self), told) if memory_of else None
        return decision.options[self._plan[belief] if belief in self._plan else self._without_memory(told)]

    def _without_memory(self, told: Told) -> int:
        """After a history that the solved trial cannot have: what it does wherever it is told the same."""
        options = self._options_by_told.get(told, set())
        if len(options) != 1:
            why = "depends there on earlier decisions that did not go so" if options else "never meets that"
            raise BadValue(
                f"This policy cannot choose among {told.options} knowing {told.knowing}. "
                f"It is the best play for {self._description}, which {why}."
            )
        return min(options)

    @cached_property
    def _options_by_told(self) -> dict[Told, set[int]]:
        anywhere, on_its_way = defaultdict(set), defaultdict(set)
        for belief, option in self._plan.items():
            anywhere[self._told[belief]].add(option)
        for belief in self._arising:
            on_its_way[self._told[belief]].add(self._plan[belief])
        return anywhere | on_its_way

    @cached_property
    def _arising(self) -> Matrix:
        """The beliefs that this play can come to, and the chance of each next one."""
        onward = {belief: self._arena[belief][option].onward for belief, option in self._plan.items()}
        return {belief: onward[belief] for belief in crawl([START], onward.__getitem__)}

    def taken(self) -> dict[Option, Any]:
        """How many times, on average, each option is taken in a play."""
        visits = Flow(self._arising).solve({START: fmpq(1)})
        return {(belief, self._plan[belief]): visits[belief] for belief in self._arising}

    @cached_property
    def _table(self) -> Table:
        solved = {
            belief: Solved(
                self._told[belief],
                self._plan[belief],
                onward,
                [self._value(belief, branch) for branch in self._arena[belief]],
                1 - self._failing.get(belief, fmpq(0)),
            )
            for belief, onward in self._arising.items()
        }
        return strategy_table(solved, START, f"The best play of {self._description}")

    def _value(self, belief: int, branch: Branch) -> Any:
        is_sure = branch.onward.keys() <= self._plan.keys()
        return branch.worth(self._values) + self._earned.get(belief, 0) if is_sure else None

    def table(
        self, style: str | None = None, digits: int | None = None, *, places: int | None = None
    ) -> Table:
        """A row for each `knowing` that can arise: its chance, the best option, and each option's value."""
        return self._table.styled(style, digits, places=places)

    def __repr__(self) -> str:
        return f"the best policy for {self._description}"


def _given_depends(told: Told) -> BadValue:
    return BadValue(
        f"The chance that given holds depends on the choice among {told.options}, knowing {told.knowing}. "
        "The player could then raise the mean by making bad plays not count. Put given before the "
        "decisions, return a number for the plays that fail it, or solve for a fixed policy=."
    )
