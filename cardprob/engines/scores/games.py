"""A traced trial as a whole: its first hands, each played on every core, and the sum of them all."""

from collections import Counter
from fractions import Fraction
from functools import partial
from itertools import permutations
from math import comb, factorial
from typing import Any

import numpy as np

from cardprob.maths.arrays import Array, distinct_rows
from cardprob.problems.problem import Outcome
from cardprob.program.state import Unsupported
from cardprob.support.job import Job
from cardprob.support.spread import spread

from .phases import Block, Phase, Planner
from .playing import RowPlayer, Rows, refuse_failures
from .symmetry import first_hands, ignores_order, renamings_of
from .tabulating import MOST_HANDS
from .tree import Stretch, slots_in

PIECE = 2 * 10**7  # numbers, that a core holds at a time
MOST_WORK = 5 * 10**9


class ScoredGame:
    def __init__(self, trees: list[Stretch], cards: list[Any], by_hand: bool = False) -> None:
        """The first tree is played, by the best play of the last, or `by_hand`: by the user's policy."""
        self.tree, self.cards, self._by_hand = trees[0], cards, by_hand
        self.planner = planner = Planner(trees, reads_order=by_hand)
        blocks = _first_blocks(Phase(self.tree, set(), set(), planner))
        self.first, self.renamings = blocks[0] if blocks else (), np.arange(len(cards), dtype=np.int16)[None]
        unsorted = tuple(slot for block in blocks for slot in block if len(slot.hand) == 1)
        if (
            not by_hand
            and self.first[:1] == unsorted[:1]
            and all(ignores_order(own, unsorted) for own in trees)
        ):
            self.first = unsorted
        if comb(len(cards), len(self.first)) > MOST_HANDS:
            raise Unsupported(f"the trial has over {MOST_HANDS:,} first hands")
        if self.first and not by_hand and self._suits_may_be_alike(trees):
            self.renamings = renamings_of(cards, {reading.table for reading in planner.readings})
        self.phase = Phase(self.tree, set(self.first), set(), planner)

    def _suits_may_be_alike(self, trees: list[Stretch]) -> bool:
        """The order of a sorted hand goes by suit, among other things."""
        hands = {slot.hand for own in self.planner.readings for slot in own.slots} - {self.first[0].hand}
        slots = ([self.first[0]._replace(place=place, hand=hand) for place in hand] for hand in hands)
        return all(map(self.planner.go_together, slots)) and all(
            ignores_order(own, self.first) for own in trees
        )

    def has_rows_for_many(self) -> bool:
        """Can one hand show how to play those like it? Not if an option names a card by its position."""
        choices = (choice for stretch in self.tree.whole() for choice in stretch.choices)
        return (
            not self.first
            or self.planner.go_together(self.first)
            or all(any(slots_in(own.options)) for own in choices)
        )

    def first_hands(self) -> tuple[Array, Array]:
        return first_hands(len(self.cards), len(self.first), self.renamings)

    def rows(self, hands: Array) -> Rows:
        return Rows(len(self.cards), self.first, hands)

    def work(self, hands: int) -> int:
        return hands * self.phase.work(len(self.cards) - len(self.first))

    def outcomes(self, picker: Any, job: Job) -> Counter[Outcome]:
        """A tie goes to the first option, and which is first can differ among hands that are alike."""
        hands, weights = self.first_hands()
        stands_for_orders = len(self.first) > 1 and len(self.first[0].hand) == 1
        stands_for_more = len(self.renamings) > 1 or stands_for_orders
        notes_ties = stands_for_more and not self.planner.go_together(self.first)
        found, tied = self._played(RowPlayer(picker, notes_ties), hands, weights, job)
        if len(tied):
            images = np.sort(self.renamings[:, tied].reshape(-1, tied.shape[1]), axis=1)
            images, orders = images[distinct_rows(*images.T)[0]], 1
            if stands_for_orders:
                orders = factorial(len(self.first))
                images = images[:, list(permutations(range(len(self.first))))].reshape(-1, len(self.first))
            more, _ = self._played(RowPlayer(picker), images, np.ones(len(images), np.int64), job)
            found.update({outcome: weight / orders for outcome, weight in more.items()})
        refuse_failures(found)
        return found

    def _played(
        self, player: RowPlayer, hands: Array, weights: Array, job: Job
    ) -> tuple[Counter[Outcome], Array]:
        """The weight of each outcome, but for the hands with a tie, which are also given."""
        work = self.work(len(hands)) // (10 if self._by_hand else 1)  # since only one option is played
        if work > MOST_WORK * (1 if job.is_default else 100):
            raise Unsupported(f"the trial has too many deals to list, with some {work:.0e} counts")
        job.afford(16 * job.cores * min(work, max(PIECE, self.work(1))), "Playing every hand")
        wanted = 1 + work // PIECE if work < PIECE // 10 else job.cores * (1 + work // (PIECE * job.cores))
        pieces = np.array_split(np.arange(len(hands)), min(len(hands), wanted * (20 if self._by_hand else 1)))
        threads = None if self._by_hand or len(pieces) == 1 else job.threads
        found, tied = Counter[Outcome](), []
        played = spread(partial(self._piece, player, hands, weights), pieces, threads, ahead=job.cores + 1)
        for done, (own, with_ties) in enumerate(played):
            job.report("Playing every hand", done, len(pieces))
            found.update(own)
            tied.append(with_ties)
        return found, np.concatenate(tied)

    def _piece(
        self, player: RowPlayer, hands: Array, weights: Array, where: Array
    ) -> tuple[dict[Outcome, Fraction], Array]:
        ways, scale, has_tie = player.chances(self.phase, self.rows(hands[where]))
        kept = (weights[where] * ~has_tie).astype(np.int64 if scale * int(weights.sum()) < 2**62 else object)
        totals = {outcome: int(kept @ own.astype(kept.dtype)) for outcome, own in ways.items()}
        found = {outcome: Fraction(total, scale) for outcome, total in totals.items() if total}
        return found, hands[where][has_tie]


def _first_blocks(phase: Phase) -> list[Block]:
    """Those that every play begins by listing."""
    if phase.stretch.route.layers:
        return phase.blocks
    return phase.ending.blocks if phase.ending else phase.turns[0].blocks
