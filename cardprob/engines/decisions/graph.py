"""A graph of decisions: what each is told, and what each of its options earns and leads to."""

from typing import Any

from flint import fmpq

from cardprob.maths.best_play.arena import Branch, Plan, values_of
from cardprob.problems.decisions import Told
from cardprob.problems.problem import REJECTED, Outcome
from cardprob.support.errors import BadValue
from cardprob.support.exactness import Exact, exact

START = 0  # the node before play begins
NOTHING = fmpq(0)
NO_DECISION = Told((None,), frozenset(), {})  # at a node where play only goes on

Option = tuple[int, int]  # a node, and an index among its options


def worth_of(outcome: Outcome) -> Exact:
    return 0 if outcome is REJECTED else exact("Under choose, which goes by its mean, an outcome", outcome)


class Decisions:
    def __init__(self) -> None:
        self.told = [NO_DECISION]
        self.arena = {START: [Branch(NOTHING, {}, False)]}
        self.rejected: dict[Option, Any] = {}  # the chance of failing a `given` before the next decision

    def add(self, told: Told) -> int:
        self.arena[len(self.told)] = [Branch(NOTHING, {}, False) for _ in told.options]
        self.told.append(told)
        return len(self.told) - 1

    def lead(self, option: Option, node: int, chance: Any) -> None:
        self.arena[option[0]][option[1]].onward[node] = chance

    def earn(self, option: Option, amount: Any, can_end: bool = False) -> None:
        branches, index = self.arena[option[0]], option[1]
        reward, onward, could_end = branches[index]
        branches[index] = Branch(reward + amount, onward, can_end or could_end)

    def end(self, option: Option, amount: Any, rejected: Any = 0) -> None:
        self.earn(option, amount, can_end=True)
        if rejected:
            self.rejected[option] = self.rejected.get(option, 0) + rejected

    def has_secrets(self) -> bool:
        """Do its decisions name their players? Either all or none must."""
        named = {told.player is not None: told for told in self.told if told is not NO_DECISION}
        if len(named) == 2:
            other = "has minimise=True" if any(told.minimise for told in self.told) else "names no player"
            raise BadValue(
                f"One decision of the trial has player={named[True].player}, and another {other}. "
                "Give every choose its player, 1 or 2. Player 2 is the one who wants a low outcome."
            )
        return True in named

    def chances_of_failing(self, plan: Plan) -> dict[int, Any]:
        """From each node. A `given` merely scales the mean, as long as no decision changes its chance."""
        if not self.rejected:
            return {}

        def losing(node: int, option: int) -> Branch:
            return self.arena[node][option]._replace(reward=self.rejected.get((node, option), NOTHING))

        failing = values_of({node: losing(node, option) for node, option in plan.items()})
        for node in plan:
            for option, branch in enumerate(self.arena[node]):
                is_sure = branch.onward.keys() <= plan.keys()
                if is_sure and losing(node, option).worth(failing) != failing[node]:
                    raise _given_depends(self.told[node])
        return dict(failing)


def _given_depends(told: Told) -> BadValue:
    return BadValue(
        f"The chance that given holds depends on the choice among {told.options}, knowing {told.knowing}. "
        "The player could then gain by making bad plays not count. Put given before the "
        "decisions, return a number for the plays that fail it, or solve for a fixed policy=."
    )
