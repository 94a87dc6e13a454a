"""Symmetric games: situations that differ only in the names of their labels merge."""

import random
from collections import defaultdict
from typing import Any

import numpy as np

from cardprob.cards.deck import Label
from cardprob.maths.arrays import Array
from cardprob.maths.lookups import Memo, Numbering
from cardprob.problems.game import Game
from cardprob.problems.moves import Add, Choose, End, Gain, State
from cardprob.support.errors import BadValue
from cardprob.support.job import Job

from .rules import Rules

Names = dict[Label, Label]
THOROUGH = 2000  # moves that are checked under every further renaming; later ones get one each


class SymmetricRules(Rules):
    """States are kept under a standard naming of the labels. A move's third number is its renaming."""

    fields = 3

    def _prepare(self) -> None:
        self._orders: Numbering[tuple[int, ...]] = Numbering()
        self._blocks: dict[int, list[int]] = {}
        self._move, self._finish = Memo(self.game._move), Memo(self.game._finish)
        self._standard = Memo(self._standardise)
        self._checked = 0
        labels, shuffler = self.labels, random.Random(0)
        images = [labels[1::-1] + labels[2:], *(labels[n:] + labels[:n] for n in range(1, len(labels)))]
        images += [shuffler.sample(labels, len(labels)) for _ in range(4)]
        self._renamings = [dict(zip(labels, image, strict=True)) for image in images]

    def enter(self, state: State, gain: Gain) -> tuple[int, ...]:
        number, order = self._standard(state)
        return number, self.gains[gain], order

    def _standardise(self, state: State) -> tuple[int, int]:
        """Name the labels by where they stand. Also find the blocks of labels that the state treats alike."""
        places: dict[Label, list[tuple[int, ...]]] = defaultdict(list)
        _find(_unordered(state), dict.fromkeys(self.labels), (), places)
        signatures = [sorted(places[label]) for label in self.labels]
        order = sorted(range(len(self.labels)), key=signatures.__getitem__)
        standard = renamed(
            state, {self.labels[old]: new for old, new in zip(order, self.labels, strict=True)}
        )
        number = self._number(standard)
        if number not in self._blocks:
            shape = _unordered(standard)
            blocks = self._blocks[number] = [0] * len(order)
            for i in range(1, len(order)):
                a, b = self.labels[i - 1 : i + 1]
                alike = signatures[order[i - 1]] == signatures[order[i]]
                alike = alike and renamed(shape, {a: b, b: a}) == shape
                self.reorders |= alike and renamed(standard, {a: b, b: a}) != standard
                blocks[i] = blocks[i - 1] + (not alike)
        return number, self._orders[tuple(order)]

    def renamed(self, left: Array, moves: Array) -> Array:
        if not left.size:
            return left
        left = np.take_along_axis(left, np.array(list(self._orders), np.int32)[moves[:, 2]], axis=1)
        states, which = np.unique(moves[:, 0], return_inverse=True)
        floors = (np.array([self._blocks[state] for state in states.tolist()]) * (max(self.counts) + 1))[
            which
        ]
        return (np.sort(left + floors, axis=1) - floors).astype(left.dtype)  # sorted within each block

    def _tests(self) -> list[Names]:
        """A swap and a cycle give every renaming. The others reach states that are never stored."""
        n = self._checked = self._checked + 1
        return (
            self._renamings
            if n < THOROUGH
            else [*self._renamings[:2], self._renamings[n % len(self._renamings)]]
        )

    def _ask(self, state: int, label: int) -> tuple[int, ...]:
        self.job.afford(0, "Holding the game's states")
        here = self.states[state], self.labels[label]
        target, gain = self._move(*here)
        for names in self._tests():
            there = renamed(here[0], names), names[here[1]]
            other, other_gain = self._move(*there)
            if (_unordered(other), other_gain) != (renamed(_unordered(target), names), gain):
                raise _asymmetric(f"step{here!r}", self._move(*here), f"step{there!r}", self._move(*there))
            self.reorders |= isinstance(other, Choose) and other != renamed(target, names)
        return self.enter(target, gain)

    def finish(self, state: int) -> int:
        here = self.states[state]
        for there in (renamed(here, names) for names in self._tests()):
            if self._finish(there) != self._finish(here):
                ends = [(self._finish(s), ()) for s in (here, there)]
                raise _asymmetric(f"finish({here!r})", ends[0], f"finish({there!r})", ends[1])
        return self._number(End(self._finish(here)))


def _asymmetric(call: str, move: tuple[State, Gain], other_call: str, other: tuple[State, Gain]) -> BadValue:
    first, second = (f"{state!r}" + f" and adds {gain}" * any(gain) for state, gain in (move, other))
    return BadValue(
        f"symmetric=True is false of this game: {call} gives {first}, but with the labels renamed, "
        f"{other_call} gives {second}. A symmetric rule only compares cards for equality, keeps them in "
        "tuples and frozensets, and has outcomes that name none."
    )


def renamed(value: Any, names: Names) -> Any:
    """The value with its labels renamed, wherever they stand in tuples and frozensets."""
    if value in names:
        return names[value]
    if isinstance(value, tuple | frozenset):
        return getattr(value, "_make", type(value))([renamed(item, names) for item in value])
    if isinstance(value, Choose):
        return Choose(dict(renamed(value.options, names)))
    return Add(renamed(value.state, names), dict(value.amounts)) if isinstance(value, Add) else value


def _unordered(move: Any) -> Any:
    """The move in tuples and frozensets. The order of options is left out, since it only settles ties."""
    if isinstance(move, Choose):
        return Choose, frozenset((name, _unordered(option)) for name, option in move.options)
    return (Add, _unordered(move.state), End(move.amounts)) if isinstance(move, Add) else move


def _find(
    value: Any, blanks: Names, path: tuple[int, ...], places: dict[Label, list[tuple[int, ...]]]
) -> None:
    """Note the path to each label. A member of a set has no index, so it goes by its shape."""
    if value in blanks:
        places[value].append(path)
    elif isinstance(value, tuple):
        for i, item in enumerate(value):
            _find(item, blanks, (*path, i), places)
    elif isinstance(value, frozenset):
        for item in value:
            _find(item, blanks, (*path, hash(renamed(item, blanks))), places)


class _Checked(SymmetricRules):
    """For a game whose moves have passed the test under other rules."""

    def _tests(self) -> list[Names]:
        return []


def rules_of(game: Game, job: Job, checked_by: Rules | None = None) -> Rules:
    if not game.symmetric:
        return Rules(game, job)
    if checked_by is None:
        return SymmetricRules(game, job)
    rules = _Checked(game, job)
    rules.reorders |= checked_by.reorders
    return rules
