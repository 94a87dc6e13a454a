"""Two players with secrets: an equilibrium, from the sequence form of their graph of decisions."""

from collections import defaultdict
from collections.abc import Iterator
from fractions import Fraction
from typing import Any

from flint import fmpq

from cardprob.display.table import Table
from cardprob.maths.best_play.arena import last_first
from cardprob.maths.best_play.sequence_form import Sequences, equilibrium
from cardprob.maths.lookups import Numbering
from cardprob.maths.rationals import from_flint, in_whole_numbers
from cardprob.problems.decisions import Told, told_at
from cardprob.support.errors import BadValue
from cardprob.support.job import Job

from .best_play import cannot_choose
from .graph import NO_DECISION, START, Decisions, Option
from .policies.tables import Mixed, equilibrium_table

HISTORY_BYTES = 3000  # with its part of the linear program
LOST = -1  # the sequence of a player who has been told something that cannot arise

Pair = tuple[int, int]  # a sequence of each player's


class Equilibrium:
    """A player's *sequence* is all that they have been told and have chosen. It is all that they go by."""

    name = "equilibrium"

    def __init__(self, decisions: Decisions, job: Job) -> None:
        self._told, self._arena = decisions.told, decisions.arena
        order = _first_to_last(decisions, job)
        self._failing = decisions.chances_of_failing(dict.fromkeys(order, 0))
        self._players = Sequences(), Sequences()
        # The chances of the cards alone.
        self._chances: dict[int, dict[Pair, Any]] = defaultdict(lambda: defaultdict(fmpq))
        self._chances[START][0, 0] = fmpq(1)
        payoffs: dict[Pair, Any] = defaultdict(fmpq)
        for done, node in enumerate(order):
            job.report("Listing the histories", done, len(order))
            for option, after, chance in self._options(node):
                branch = self._arena[node][option]
                payoffs[after] += chance * branch.reward
                for target, onward in branch.onward.items():
                    self._chances[target][after] += chance * onward
        self._chances = {node: dict(chances) for node, chances in self._chances.items()}
        self._plays = equilibrium(*self._players, payoffs, job)
        self._memories: Numbering[Pair] = Numbering({(0, 0): 0})
        self._pairs = [(0, 0)]

    def _options(self, node: int) -> Iterator[tuple[int, Pair, Any]]:
        """For each history that leads to a node: each option, the sequences after it, and chance's part."""
        told = self._told[node]
        for pair, chance in self._chances[node].items():
            if told is NO_DECISION:
                yield 0, pair, chance
                continue
            side = _side(told)
            for option, sequence in enumerate(self._players[side].after(pair[side], told, len(told.options))):
                yield option, _with(pair, side, sequence), chance

    def _realised(self, pair: Pair) -> Any:
        """The chance that both players make these sequences' choices."""
        return self._plays[0].plan[pair[0]] * self._plays[1].plan[pair[1]]

    def taken(self) -> dict[Option, Any]:
        """The chance that each option is taken in a play."""
        taken: dict[Option, Any] = defaultdict(fmpq)
        for node in self._chances:
            for option, after, chance in self._options(node):
                taken[node, option] += chance * self._realised(after)
        return taken

    def _following(self, memory: int, told: Told) -> range | None:
        side = _side(told)
        return self._players[side].situations.get((self._pairs[memory][side], told))

    def after(self, memory: int, told: Told, picked: int) -> int:
        following = self._following(memory, told)
        pair = _with(self._pairs[memory], _side(told), following[picked] if following else LOST)
        if pair not in self._memories:
            self._pairs.append(pair)
        return self._memories[pair]

    def weights(self, decision: Any) -> tuple[int, ...]:
        told, memory_of = told_at(decision), getattr(decision, "memory_of", None)
        following = self._following(memory_of(self) if memory_of else 0, told)
        if following is None:
            raise cannot_choose(told, "never meets that after the same earlier decisions")
        return in_whole_numbers(self._mix(_side(told), following))

    def _mix(self, side: int, following: range) -> list[Fraction]:
        return [from_flint(self._plays[side].behaviour[sequence]) for sequence in following]

    def table(self, title: str) -> Table:
        arising: dict[tuple[int, Told], Any] = defaultdict(fmpq)
        counting = {node: 1 - self._failing.get(node, fmpq(0)) for node in self._chances}
        for node, chances in self._chances.items():
            for pair, chance in chances.items():
                share = chance * self._realised(pair) * counting[node] / counting[START]
                arising[pair[_side(self._told[node])], self._told[node]] += share
        rows = [
            Mixed(told, player.history(before), from_flint(arising[before, told]), self._mix(side, following))
            for side, player in enumerate(self._players)
            for (before, told), following in player.situations.items()
        ]
        return equilibrium_table(rows, title)


def _side(told: Told) -> int:
    return int(told.player == 2)


def _with(pair: Pair, side: int, sequence: int) -> Pair:
    return (pair[0], sequence) if side else (sequence, pair[1])


def _first_to_last(decisions: Decisions, job: Job) -> list[int]:
    """Its nodes, once it is known that there are not too many ways to come to them."""
    if (order := last_first(decisions.arena)) is None:
        raise endless_secrets()
    histories: dict[int, int] = {}
    for node in order:
        onward = (histories[target] for branch in decisions.arena[node] for target in branch.onward)
        histories[node] = len(decisions.arena[node]) + sum(onward)
    job.afford(HISTORY_BYTES * histories[START], f"Listing all {histories[START]:,} histories of two players")
    return order[::-1]


def endless_secrets() -> BadValue:
    return BadValue(
        "The two players can go on deciding without end, and each remembers all of it, so there is no end to "
        "their strategies. Put a bound on the loop."
    )
