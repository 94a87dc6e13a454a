"""The chance of each outcome, for many rows of cards at once, backwards from the end of play."""

from collections.abc import Callable, Iterable
from functools import partial
from math import comb, lcm
from typing import Any, NamedTuple

import numpy as np

from cardprob.maths.arrays import Array
from cardprob.problems.problem import Outcome
from cardprob.program.state import Unsupported
from cardprob.program.tracing import CardSlot, Reading, Relation
from cardprob.support.exactness import exact_numbers

from .hands import dealt_on
from .phases import Block, Phase, Settlement, Turn
from .tree import ENDS, Failure, Lookup

MOST_ROWS = 2**20  # at a time
WORDS = 2**62

Picker = Callable[[Turn, "Rows"], Array]  # by row and option, whether it is one that a policy likes best


class Rows:
    """Deals that have come to one point of play. `taken` has each decision so far, with its option."""

    def __init__(
        self, cards: int, slots: tuple[CardSlot, ...], seen: Array, taken: tuple[Any, ...] = ()
    ) -> None:
        self.cards, self.slots, self.seen, self.taken = cards, slots, seen, taken
        self._faces: dict[Reading, Array] = {}

    def __len__(self) -> int:
        return len(self.seen)

    def take(self, rows: Any) -> "Rows":
        return Rows(self.cards, self.slots, self.seen[rows], self.taken)

    def after(self, turn: Turn, option: int) -> "Rows":
        rows = Rows(self.cards, self.slots, self.seen, (*self.taken, (turn, option)))
        rows._faces = self._faces
        return rows

    def ways_to_deal(self, block: Block) -> int:
        return comb(self.cards - len(self.slots), len(block))

    def dealt_on(self, block: Block) -> "Rows":
        return Rows(self.cards, self.slots + block, dealt_on(self.seen, self.cards, len(block)), self.taken)

    def face(self, meaning: Any) -> Array:
        if type(meaning) is Relation:
            return (self.face(meaning.first) >= self.ties(*meaning)).sum(axis=0)
        if meaning not in self._faces:
            self._faces[meaning] = meaning.table.faces_of(
                self.seen[:, list(map(self.slots.index, meaning.slots))]
            )
        return self._faces[meaning]

    def ties(self, own: Reading, rival: Reading) -> Array:
        """By row: the first face of one's own that is as high as the rival, and the first that is higher."""
        return own.table.ties_with(rival.table)[:, self.face(rival)]

    def leaves(self, lookup: Lookup) -> Array:
        """The place of each row's leaf."""
        return np.broadcast_to(lookup.at(lambda meaning, columns: columns[self.face(meaning)]), len(self))


class RowChances(NamedTuple):
    ways: dict[Outcome, Array]  # by row. Those of one row add up to the scale.
    scale: int
    has_tie: Array  # between options that are not alike, so that their order has mattered

    def over(self, scale: int) -> dict[Outcome, Array]:
        return {outcome: _wide(ways, scale) * (scale // self.scale) for outcome, ways in self.ways.items()}


def _wide(ways: Array, most: int) -> Array:
    return ways.astype(np.int64 if most < WORDS else object, copy=False)


def _certain(outcome: Outcome, rows: int) -> RowChances:
    return RowChances({outcome: np.ones(rows, np.int64)}, 1, np.zeros(rows, bool))


def _gathered(parts: list[tuple[Array, RowChances]], rows: int) -> RowChances:
    """Each part is for some of the rows."""
    scale = lcm(*(part.scale for _, part in parts))
    ways, has_tie = dict[Outcome, Array](), np.zeros(rows, bool)
    for where, part in parts:
        has_tie[where] = part.has_tie
        for outcome, own in part.over(scale).items():
            if outcome not in ways:
                ways[outcome] = np.zeros(rows, own.dtype)
            ways[outcome][where] = own
    return RowChances(ways, scale, has_tie)


def _averaged(blocks: list[Block], rows: Rows, then: Callable[[Rows], RowChances]) -> RowChances:
    """Over all the ways to deal these."""
    if not blocks:
        return then(rows)
    each, parts = rows.ways_to_deal(blocks[0]), []
    for where in np.array_split(np.arange(len(rows)), min(len(rows), 1 + len(rows) * each // MOST_ROWS)):
        dealt = _averaged(blocks[1:], rows.take(where).dealt_on(blocks[0]), then)
        scale = dealt.scale * each
        sums = {o: _wide(ways, scale).reshape(-1, each).sum(axis=1) for o, ways in dealt.ways.items()}
        has_tie: Any = dealt.has_tie.reshape(-1, each).any(axis=1)
        parts.append((where, RowChances(sums, scale, has_tie)))
    return _gathered(parts, len(rows))


def means_of(options: list[RowChances]) -> tuple[Array, int]:
    """By row and option, over a scale that is also given."""
    outcomes = list(
        dict.fromkeys(outcome for own in options for outcome, ways in own.ways.items() if ways.any())
    )
    refuse_failures(outcomes)
    worths = exact_numbers("Under choose, which goes by its mean, an outcome", outcomes)
    unit, scale = lcm(*(worth.denominator for worth in worths)), lcm(*(own.scale for own in options))
    whole = {outcome: int(worth * unit) for outcome, worth in zip(outcomes, worths, strict=True)}
    most = scale * max(map(abs, whole.values()))
    means = [
        sum(_wide(ways, most) * whole[o] for o, ways in own.ways.items() if o in whole) * (scale // own.scale)
        for own in options
    ]
    return np.column_stack(means), scale * unit


def refuse_failures(outcomes: Iterable[Outcome]) -> None:
    for outcome in outcomes:
        if type(outcome) is Failure:
            raise Unsupported(outcome.reason)


def greatest(means: Array) -> Array:
    return means == means.max(axis=1, keepdims=True)


class RowPlayer:
    """It takes the best option, unless it has a `picker`. The first listed wins a tie."""

    def __init__(self, picker: Picker | None = None, notes_ties: bool = False) -> None:
        self._picker, self._notes_ties = picker, notes_ties

    def chances(self, phase: Phase, rows: Rows) -> RowChances:
        return _averaged(phase.blocks, rows, partial(self._routed, phase))

    def _routed(self, phase: Phase, rows: Rows) -> RowChances:
        def onward(place: int, own: Rows) -> RowChances:
            if place == ENDS and phase.ending:
                return _averaged(phase.ending.blocks, own, partial(_ended, phase.ending))
            return _averaged(phase.turns[place].blocks, own, partial(self._decided, phase.turns[place]))

        route = phase.stretch.route
        if not route.layers:
            return onward(route.leaves[0], rows)
        groups = zip(route.leaves, _rows_with(rows.leaves(route), len(route.leaves)), strict=True)
        return _gathered(
            [(where, onward(place, rows.take(where))) for place, where in groups if len(where)], len(rows)
        )

    def options(self, turn: Turn, rows: Rows) -> list[RowChances]:
        return [self.chances(phase, rows.after(turn, option)) for option, phase in enumerate(turn.after)]

    def _decided(self, turn: Turn, rows: Rows) -> RowChances:
        if self._picker and not self._notes_ties:
            groups = enumerate(_rows_with(self._picker(turn, rows).argmax(axis=1), len(turn.after)))
            parts = [
                (at, self.chances(turn.after[i], rows.take(at).after(turn, i))) for i, at in groups if len(at)
            ]
            return _gathered(parts, len(rows))
        options = self.options(turn, rows)
        are_best = self._picker(turn, rows) if self._picker else greatest(means_of(options)[0])
        groups = enumerate(_rows_with(are_best.argmax(axis=1), len(options)))
        taken = _gathered([(where, _among(options[i], where)) for i, where in groups], len(rows))
        for option, is_best in zip(options, are_best.T, strict=True) if self._notes_ties else ():
            tied = np.flatnonzero(is_best & (are_best.sum(axis=1) > 1) if is_best.any() else is_best)
            own = _among(option, tied).over(taken.scale)
            taken.has_tie[tied] |= option.has_tie[tied]
            for outcome, ways in own.items():
                taken.has_tie[tied] |= ways != taken.ways[outcome][tied]
        return taken


def _rows_with(numbers: Array, count: int) -> list[Array]:
    return [np.flatnonzero(numbers == number) for number in range(count)]


def _among(chances: RowChances, rows: Array) -> RowChances:
    return RowChances(
        {outcome: ways[rows] for outcome, ways in chances.ways.items()}, chances.scale, chances.has_tie[rows]
    )


def _ended(ending: Settlement, rows: Rows) -> RowChances:
    lookup, counted = ending.lookup, ending.counted
    if not lookup.layers:
        return _certain(lookup.leaves[0], len(rows))
    unseen = tuple(counted.slots.difference(rows.slots)) if counted else ()
    ways: dict[Outcome, Array] = {}
    if counted is None or not unseen:
        _add(ways, lookup, rows.leaves(lookup), np.ones(len(rows), np.int64))
        return RowChances(ways, 1, np.zeros(len(rows), bool))
    is_quicker_to_list = len(rows) * rows.ways_to_deal(unseen) < len(counted.table.faces)
    if ending.rival and is_quicker_to_list:
        return _averaged([unseen], rows, partial(_ended, ending))
    for relation, counts in enumerate(_counts(ending, counted, rows)):
        for column in range(counts.shape[1]):
            _add(
                ways, lookup, lookup.at(partial(_column, counted, column, relation, rows)), counts[:, column]
            )
    return RowChances(ways, rows.ways_to_deal(unseen), np.zeros(len(rows), bool))


def _counts(ending: Settlement, counted: Reading, rows: Rows) -> list[Array]:
    """By row and by column of its layer. With a rival: below that, level with it and above it."""
    classes = next((columns for own, columns, _ in ending.lookup.layers if own == counted), None)
    classes = np.zeros(len(counted.table.values), np.int32) if classes is None else classes
    asked = (
        np.ascontiguousarray(rows.seen),
        np.array([slot in counted.slots for slot in rows.slots], bool),
        classes,
    )
    return (
        counted.table.counts_beside(rows.ties(counted, ending.rival), *asked)
        if ending.rival
        else [counted.table.counts(*asked)]
    )


def _column(counted: Reading, column: int, relation: int, rows: Rows, meaning: Any, columns: Array) -> Any:
    if meaning == counted:
        return column
    if type(meaning) is Relation and counted in meaning:
        return columns[relation if meaning.first == counted else 2 - relation]
    return columns[rows.face(meaning)]


def _add(ways: dict[Outcome, Array], lookup: Lookup, leaves: Any, counts: Array) -> None:
    """`leaves` is the place of each row's leaf, or of them all."""
    for place in np.flatnonzero(np.bincount(leaves)).tolist() if np.ndim(leaves) else [leaves]:
        own = counts * (leaves == place) if np.ndim(leaves) else counts
        ways[lookup.leaves[place]] = ways.get(lookup.leaves[place], 0) + own
