"""A rule with its tallies carried in the state, for when they matter before the end."""

from dataclasses import dataclass
from typing import Any

from cardprob.cards.counts import Label
from cardprob.problems.moves import Decision, Gain, Move, State, added
from cardprob.problems.problem import Outcome
from cardprob.problems.rule import Rule


def carrying(rule: Rule) -> Rule:
    """The same rule with no tallies. Its states are (state, tallies), and its ends are (end, tallies)."""
    carrier = _Carrier(rule)
    start = _lifted(rule.start, (0,) * len(rule.start.gain))
    return Rule(start, carrier.move, carrier.options, carrier.finish, carrier.ending, carrier.deciding)


def _lifted(move: Move, tallies: Gain) -> Move:
    return Move(move.kind, (move.state, added(tallies, move.gain)))


@dataclass
class _Carrier:
    rule: Rule

    def move(self, carried: State, card: Label) -> Move:
        state, tallies = carried
        return _lifted(self.rule.move(state, card), tallies)

    def options(self, carried: State) -> dict[Any, Move]:
        state, tallies = carried
        return {name: _lifted(move, tallies) for name, move in self.rule.options(state).items()}

    def finish(self, carried: State) -> Any:
        state, tallies = carried
        return self.rule.finish(state), tallies

    def ending(self, carried: Any, _: Gain) -> tuple[Outcome, Gain]:
        return self.rule.ending(*carried)

    def deciding(self, decision: Decision) -> State:
        return self.rule.deciding(decision), tuple(decision.tallies.values())
