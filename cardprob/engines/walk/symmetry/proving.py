"""Proving a game's claim to be symmetric, for each move that the walk asks for."""

from dataclasses import replace
from typing import Any

from cardprob.cards.counts import Label
from cardprob.engines.walk.states import labels_in
from cardprob.maths.search import crawl
from cardprob.problems.game import Game
from cardprob.problems.moves import CHOOSING, ENDED, End, Move, State, decode
from cardprob.problems.rule import Rule
from cardprob.support.errors import BadValue

from .masks import Masks
from .renaming import Names, renamed, shape, standard_names

MOST_IN_FULL = 200_000  # moves that may be checked one by one, where masks prove nothing
MOST_SHIFTS = 64


class Unproved(Exception):
    """The claim has been neither proved nor found false, so the game must be solved without it."""


class SymmetryCheck:
    """Each move is proved under masks, or else is checked under every naming of its labels."""

    def __init__(self, game: Game, rule: Rule) -> None:
        self.game, self.rule, self.labels = game, rule, labels_in(game.deck)
        self.reorders = False  # whether a renaming can change the order in which some options are listed
        self._masks = Masks(game.functions(), game.start, self.labels)
        self._proved: set[tuple[Any, ...]] = set()
        self._in_full: set[tuple[Any, ...]] = set()
        labels = self.labels
        swap = [*reversed(labels[:2]), *labels[2:]]
        shifts = [labels[n:] + labels[:n] for n in range(1, min(len(labels), MOST_SHIFTS))]
        self._renamings = [dict(zip(labels, image, strict=True)) for image in [swap, *shifts]]
        self._generators = self._renamings[:2]  # a swap and a cycle, which between them give every renaming

    def checked_rule(self) -> Rule:
        return replace(self.rule, move=self._move, finish=self._finish)

    def _move(self, state: State, card: Label) -> Move:
        self._prove((state, card))
        return self.rule.move(state, card)

    def _finish(self, state: State) -> Any:
        self._prove((state,))
        return self.rule.finish(state)

    def _prove(self, call: tuple[Any, ...]) -> None:
        """`call` is the arguments of `step`, or those of `finish`. A proof holds for all their renamings."""
        pattern = renamed(call, standard_names(call, self.labels))
        if pattern in self._proved or call in self._in_full:
            return
        for names in self._renamings:  # this finds most false claims, and can show why
            self._compare(call, names)
        if not self._holds_masked(call):
            self._check_in_full(call)
        self._proved.add(pattern)

    def _answer(self, call: tuple[Any, ...]) -> Move:
        return self.rule.move(*call) if len(call) == 2 else Move(ENDED, self.rule.finish(*call))

    def _compare(self, call: tuple[Any, ...], names: Names) -> tuple[Any, ...]:
        """Refuse unless renaming the call renames its answer. Gives the renamed call."""
        other_call = renamed(call, names)
        move, other = self._answer(call), self._answer(other_call)
        if not self._same(move, names, other):
            raise _asymmetric(call, move, other_call, other)
        return other_call

    def _same(self, move: Move, names: Names, other: Move) -> bool:
        if (move.kind, move.gain) != (other.kind, other.gain):
            return False
        self.reorders |= move.kind == CHOOSING and renamed(move.state, names) != other.state
        return renamed(shape(move, self.rule), names) == shape(other, self.rule)

    def _holds_masked(self, call: tuple[Any, ...]) -> bool:
        function = self.game.step if len(call) == 2 else self.game.finish
        if function is None:
            return True
        found = self._masks.answer(function, *call)
        if found is None:
            return False
        returned, unmasking = found
        move = decode(returned, self.game.tallies)
        if len(call) == 1:
            return move.state == self._answer(call).state
        # Any real labels in the answer, such as the names of a guess's options, must all be treated alike.
        alike = all(self._same(move, names, move) for names in self._generators)
        return alike and self._same(move, unmasking, self._answer(call))

    def _check_in_full(self, call: tuple[Any, ...]) -> None:
        def renamings_of(here: tuple[Any, ...]) -> list[tuple[Any, ...]]:
            self._in_full.add(here)
            if len(self._in_full) > MOST_IN_FULL:
                raise Unproved
            return [self._compare(here, names) for names in self._generators]

        crawl([call], renamings_of)


def _shown(call: tuple[Any, ...], move: Move) -> str:
    if len(call) == 1:
        return f"finish({call[0]!r}) gives {move.state!r}"
    state = End(move.state) if move.kind == ENDED else move.state
    return f"step{call!r} gives {state!r}" + (f" and adds {move.gain}" if any(move.gain) else "")


def _asymmetric(call: tuple[Any, ...], move: Move, other_call: tuple[Any, ...], other: Move) -> BadValue:
    return BadValue(
        f"symmetric=True is false of this game: {_shown(call, move)}, but with the labels renamed, "
        f"{_shown(other_call, other)}. A symmetric rule only compares cards for equality, keeps them in "
        "tuples and frozensets, names any options for cards by the cards themselves, "
        "and has outcomes that name none. Any value in a state that equals a label counts as a card."
    )
