"""Checking a game's claim to be symmetric, on each move that the walk asks for."""

import random
from dataclasses import replace
from typing import Any

from cardprob.cards.deck import Label
from cardprob.problems.moves import CHOOSING, ENDED, End, Move, State
from cardprob.problems.rule import Rule
from cardprob.support.errors import BadValue

from .renaming import Names, renamed, shape

THOROUGH = 2000  # moves that are checked under every further renaming; later ones get one each


class SymmetryCheck:
    def __init__(self, rule: Rule, labels: list[Label]) -> None:
        self.rule = rule
        self.reorders = False  # whether a renaming has changed the order in which some options are listed
        self._checked = 0
        shuffler = random.Random(0)
        swap = [*reversed(labels[:2]), *labels[2:]]
        cycles = [labels[n:] + labels[:n] for n in range(1, len(labels))]
        shuffles = [shuffler.sample(labels, len(labels)) for _ in range(4)]
        self._renamings = [dict(zip(labels, image, strict=True)) for image in [swap, *cycles, *shuffles]]

    def checked_rule(self) -> Rule:
        return replace(self.rule, move=self._move, finish=self._finish)

    def _tests(self) -> list[Names]:
        """A swap and a cycle give every renaming. The others reach states that are never stored."""
        self._checked += 1
        if self._checked < THOROUGH:
            return self._renamings
        return [*self._renamings[:2], self._renamings[self._checked % len(self._renamings)]]

    def _move(self, state: State, card: Label) -> Move:
        move = self.rule.move(state, card)
        expected = shape(move, self.rule)
        for names in self._tests():
            there = renamed(state, names), names[card]
            other = self.rule.move(*there)
            alike = (other.kind, other.gain) == (move.kind, move.gain)
            if not alike or shape(other, self.rule) != renamed(expected, names):
                raise _asymmetric(f"step{(state, card)!r}", _shown(move), f"step{there!r}", _shown(other))
            self.reorders |= move.kind == CHOOSING and other.state != renamed(move.state, names)
        return move

    def _finish(self, state: State) -> Any:
        end = self.rule.finish(state)
        for there in (renamed(state, names) for names in self._tests()):
            if (other := self.rule.finish(there)) != end:
                raise _asymmetric(f"finish({state!r})", repr(end), f"finish({there!r})", repr(other))
        return end


def _shown(move: Move) -> str:
    state = repr(End(move.state) if move.kind == ENDED else move.state)
    return f"{state} and adds {move.gain}" if any(move.gain) else state


def _asymmetric(call: str, gives: str, other_call: str, other_gives: str) -> BadValue:
    return BadValue(
        f"symmetric=True is false of this game: {call} gives {gives}, but with the labels renamed, "
        f"{other_call} gives {other_gives}. A symmetric rule only compares cards for equality, keeps them in "
        "tuples and frozensets, and has outcomes that name none."
    )
