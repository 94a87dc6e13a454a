"""Which cards must be listed at each point of a traced trial, and which can just be counted."""

from collections import defaultdict
from collections.abc import Iterable, Set
from math import perm, prod
from typing import Any

from cardprob.program.state import Unsupported
from cardprob.program.tracing import CardSlot, Reading, Relation

from .tree import Choice, Lookup, Stretch

Block = tuple[CardSlot, ...]  # cards that are listed together, as a set


def cards_of(readings: Iterable[Reading]) -> set[CardSlot]:
    """With all the cards that any of theirs has been sorted among."""
    return {CardSlot(place, slot.hand) for own in readings for slot in own.slots for place in slot.hand}


class Planner:
    def __init__(self, trees: list[Stretch], reads_order: bool) -> None:
        """The first tree is played. A policy of the user's `reads_order`, or may."""
        stretches = [stretch for tree in trees for stretch in tree.whole()]
        self.readings = {reading for stretch in stretches for reading in stretch.readings()}
        self._sets: list[Set[CardSlot]] = [reading.slots for reading in self.readings]
        self._sets += [choice.told() for stretch in stretches for choice in stretch.choices]
        self._reads_order = reads_order

    def go_together(self, slots: Iterable[CardSlot]) -> bool:
        """Does all that has one of them have them all?"""
        return len({self._uses(slot) for slot in slots}) == 1

    def _uses(self, slot: CardSlot) -> tuple[bool, ...]:
        return tuple(slot in own for own in self._sets)

    def blocks(self, slots: Set[CardSlot], are_shown: bool = True) -> list[Block]:
        """Cards that nothing tells apart need not be listed in every order."""
        found: dict[Any, list[CardSlot]] = defaultdict(list)
        for slot in sorted(slots, key=lambda own: own.place):
            is_apart = len(slot.hand) > 1 or (are_shown and self._reads_order)
            found[slot.hand if is_apart else self._uses(slot)].append(slot)
        return list(map(tuple, found.values()))


class Phase:
    """A stretch of play, which begins with some cards listed, and some of those told."""

    def __init__(
        self, stretch: Stretch, listed: Set[CardSlot], told: Set[CardSlot], planner: Planner
    ) -> None:
        self.stretch, routing = stretch, cards_of(stretch.route.readings())
        self.blocks, listed = planner.blocks(routing - listed), listed | routing
        self.ending = stretch.ending and Settlement(stretch.ending, listed, planner)
        self.turns = [Turn(choice, listed, told, planner) for choice in stretch.choices]

    def work(self, cards: int) -> int:
        """Roughly how many numbers one row needs, with so many cards left."""
        rows, cards = dealing(self.blocks, cards)
        ending = self.ending.work(cards) if self.ending else 0
        return rows * (ending + sum(turn.work(cards) for turn in self.turns))


class Turn:
    """A decision. The player must have been told every card that has a bearing on it."""

    def __init__(self, choice: Choice, listed: Set[CardSlot], told: Set[CardSlot], planner: Planner) -> None:
        self.choice, told = choice, told | choice.told()
        facts = cards_of(reading for fact in choice.knowing.values() for reading in fact.readings())
        if not told >= listed | facts:
            raise Unsupported(
                f"{choice.where} has a decision that depends on a score of cards that are not in knowing"
            )
        if told != cards_of([Reading(None, frozenset(told))]):
            raise Unsupported(f"{choice.where} has a decision that is told only a part of a sorted hand")
        self.blocks = planner.blocks(told - listed)
        self.after = [Phase(stretch, told, told, planner) for stretch in choice.after]

    def work(self, cards: int) -> int:
        rows, cards = dealing(self.blocks, cards)
        return rows * sum(phase.work(cards) for phase in self.after)


class Settlement:
    """One score is counted over the cards that it lacks, and perhaps compared with one rival."""

    def __init__(self, lookup: Lookup, listed: Set[CardSlot], planner: Planner) -> None:
        self.lookup, readings = lookup, lookup.readings()
        self.counted: Reading | None = None
        self.rival: Reading | None = None
        for reading in sorted(
            readings, key=lambda own: (len(own.slots - listed), sorted(s.place for s in own.slots))
        ):
            unseen = reading.slots - listed - cards_of(readings - {reading})
            rivals = {
                other
                for own, _, _ in lookup.layers
                if type(own) is Relation and reading in own
                for other in own
            }
            if unseen and unseen == cards_of([Reading(None, unseen)]) and len(rivals) <= 2:
                self.counted, self.rival = reading, next(iter(rivals - {reading}), None)
        self.blocks = planner.blocks(cards_of(readings - {self.counted}) - listed, are_shown=False)

    def work(self, cards: int) -> int:
        return dealing(self.blocks, cards)[0] * (len(self.lookup.leaves) + 2)


def dealing(blocks: list[Block], cards: int) -> tuple[int, int]:
    """The ways to deal them, and the cards left."""
    dealt = sum(map(len, blocks))
    return perm(cards, dealt) // prod(perm(len(block)) for block in blocks), cards - dealt
