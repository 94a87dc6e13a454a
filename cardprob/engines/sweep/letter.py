"""What one letter's cards can do to a multiset of fragments.

A *segment* is a longest stretch of a block within one letter. It has an entry state, an exit state, a
number of cards and a mark. Equal segments are summed first, so that opposite signs cancel early.

Once some letters are done, the part of a block that they supply may be in pieces. Each piece is a
*fragment*, known by two states: its *need*, which the card before it must leave, and its *exit*, which its
own last card leaves. An end that is `START` is finished. Any other is *loose*, until a segment of a later
letter *ties* it. Between letters the sweep keeps only the multiset of unfinished fragments. A letter with c
cards is done in two *stages*.

1. *Continue.* Take each fragment in turn. Equal fragments hold different cards, so there is no dividing by
   their orders.
   - A loose need waits, if a later letter can tie it, or takes a segment that exits in that state. The
     segment's entry is `START`, or stays loose for a later letter, or joins the exit of another fragment,
     in as many ways as there are such fragments. It never joins the same fragment, which would make a ring.
   - Then a loose exit waits, or takes a segment that closes the block or leaves it open.
   - If these segments use u cards, the cards are chosen in c! / (c - u)! ways.
2. *Begin.* Think of the f cards still free as numbered. The lowest is a filler, or lies somewhere in a new
   segment of j cards, in j (f - 1)! / (f - j)! ways. Repeat until none is free. Always placing the lowest
   card counts each set of blocks exactly once.

The number of blocks, k, grows whenever a segment's entry is `START`. A multiset is dropped when its loose
ends outnumber the cards that can tie them. Loose ends that the later letters treat alike are one state. The
choices for a multiset are built from the stored choices for the one with a fragment fewer, for many
multisets at once (`term_sums.py`). After the last letter only the empty multiset is left, and it holds
c(k, L).
"""

from collections import Counter, defaultdict
from collections.abc import Iterator
from itertools import count
from math import perm

import numpy as np

from cardprob.maths.arrays import Array, batches_of, integers
from cardprob.patterns.automaton import START
from cardprob.support.job import Job

from .segments import Segment
from .term_sums import TermSums, TermTable
from .terms import FINISHED, Fragment, LooseEnds, Multiset, Terms, TermSum

BATCH_TERMS = 2**17

Part = tuple[Multiset, int, int]  # what is left of a multiset, an option for one fragment, and its ways
Unsummed = dict[Multiset, tuple[int, list[Part]]]  # each with its depth


class Letter:
    """Sums of terms for one letter. `needs` and `exits` are the loose ends that later letters can tie.

    While a sum is built, a need that this letter has dealt with is held negated, so that it sorts first.
    """

    def __init__(
        self, segments: list[Segment], needs: LooseEnds, exits: LooseEnds, terms: Terms, job: Job
    ) -> None:
        self.segments, self.needs, self.exits, self.terms = segments, needs, exits, terms
        self.table, self.job = TermTable(terms), job
        self._sums = self.table.of([{terms.empty: 1}])
        self._summed: dict[Multiset, int] = {(): 0}  # the place of each among those sums
        self._onward: dict[Fragment, list[tuple[int, int]]] = {}

    def continued(self, multisets: list[Multiset]) -> TermSums:
        """The ways to tie or keep each need, then to extend or keep each exit, before cards are chosen."""
        unsummed: Unsummed = {}
        for multiset in multisets:
            self._depth(multiset, unsummed)
        by_depth: dict[int, dict[Multiset, list[Part]]] = defaultdict(dict)
        for multiset, (depth, parts) in unsummed.items():
            by_depth[depth][multiset] = parts
        for depth in sorted(by_depth):
            self._sum(by_depth[depth])
        return self._sums.take(np.array([self._summed[multiset] for multiset in multisets]))

    def _depth(self, multiset: Multiset, unsummed: Unsummed) -> int:
        """The rounds of summing that it needs. Notes it, and any of its parts that need one."""
        if multiset in self._summed:
            return 0
        if multiset not in unsummed:
            parts = self._parts(multiset)
            self.terms.charge(10 * len(parts))
            depths = [self._depth(others, unsummed) for others, _, _ in parts]
            unsummed[multiset] = 1 + max(depths, default=0), parts
        return unsummed[multiset][0]

    def _parts(self, multiset: Multiset) -> list[Part]:
        rest, last = multiset[:-1], multiset[-1]
        if last[0] > START:  # its need is still to be dealt with
            return list(self._ties(rest, last))
        return [(rest, option, ways) for option, ways in self._extensions(last)]

    def _sum(self, parts: dict[Multiset, list[Part]]) -> None:
        """Sum some multisets together, all of whose parts have been summed."""
        flat = [part for each in parts.values() for part in each]
        owner = np.repeat(np.arange(len(parts)), list(map(len, parts.values())))
        smaller = np.array([self._summed[others] for others, _, _ in flat], int)
        option = np.array([self.table.options[option] for _, option, _ in flat], int)
        factor = integers([ways for _, _, ways in flat])
        sizes = np.bincount(owner, self._sums.starts[smaller + 1] - self._sums.starts[smaller], len(parts))

        def extended(owners: slice) -> tuple[TermSums, Array, Array, int]:
            self.terms.charge(int(sizes[owners].sum()))
            own = slice(*np.searchsorted(owner, [owners.start, owners.stop]))
            sums = self.table.extended(self._sums.take(smaller[own]), option[own])
            return sums, owner[own] - owners.start, factor[own], owners.stop - owners.start

        batches = batches_of(sizes.astype(int), BATCH_TERMS)
        found = self.job.on_cores(
            lambda batch: TermSums.combined(*batch), map(extended, batches), len(batches)
        )
        self._sums = TermSums.joined([self._sums, *found])
        self._summed.update(zip(parts, count(len(self._summed))))

    def _ties(self, rest: Multiset, fragment: Fragment) -> Iterator[Part]:
        """The need waits, or takes a segment whose entry is START, loose, or another fragment's exit.

        Yields the multiset that is left, the option and its ways.
        """
        need, end = fragment
        if need in self.needs:
            yield _with(rest, (-need, end)), 0, 1
        for segment in self.segments:
            if segment.exit != need:
                continue
            option = self.terms.option(segment)
            if segment.entry in self.needs:
                yield _with(rest, (-segment.entry, end)), option, segment.ways
            for other, equal in Counter(rest).items():
                if other[1] == segment.entry and segment.entry != START:
                    at = rest.index(other)
                    joined = (other[0], end)
                    yield _with(rest[:at] + rest[at + 1 :], joined), option, segment.ways * equal

    def _extensions(self, fragment: Fragment) -> list[tuple[int, int]]:
        """The exit waits, or takes a segment that closes the block or leaves it open: (option, ways)."""
        if fragment not in self._onward:
            need, end = -fragment[0], fragment[1]
            waits = [(self._option(None, need, end), 1)] if end in self.exits else []
            self._onward[fragment] = waits + [
                (self._option(segment, need, segment.exit), segment.ways)
                for segment in self.segments
                if end != START and segment.entry == end and segment.exit in self.exits
            ]
        return self._onward[fragment]

    def _option(self, segment: Segment | None, need: int, end: int) -> int:
        return self.terms.option(segment, (self.needs.alike[need], self.exits.alike[end]))

    def begun(self, cards: int) -> list[TermSum]:
        """For each number of free cards, the ways to make them fillers and new fragments.

        The lowest free card is a filler or lies in a new segment, which keeps the set unordered.
        """
        new = [s for s in self.segments if s.entry in self.needs and s.exit in self.exits]
        by_free = [{self.terms.empty: 1}]
        for free in range(1, cards + 1):
            total = dict(by_free[-1])
            for segment in new:
                if segment.cards <= free:
                    ways = segment.ways * segment.cards * perm(free - 1, segment.cards - 1)
                    option = self._option(segment, segment.entry, segment.exit)
                    before = by_free[free - segment.cards]
                    self.terms.charge(len(before) + 10)
                    for term, n in zip(self.terms.joined(before, option), before.values(), strict=True):
                        if term is not None:
                            total[term] = total.get(term, 0) + n * ways
            by_free.append({term: ways for term, ways in total.items() if ways})
        return by_free


def _with(multiset: Multiset, fragment: Fragment) -> Multiset:
    """The multiset with one more fragment, unless that is a whole block."""
    return multiset if fragment == FINISHED else tuple(sorted([*multiset, fragment]))
