"""What one letter's cards can do to a multiset of fragments."""

from collections import Counter
from collections.abc import Iterator
from math import perm

from cardprob.patterns.automaton import START

from .segments import Segment
from .terms import FINISHED, Fragment, LooseEnds, Multiset, Terms, TermSum


class Letter:
    """Tables of terms for one letter. `needs` and `exits` are the loose ends that later letters can tie.

    While a table is built, a need that this letter has dealt with is held negated, so that it sorts first.
    """

    def __init__(self, segments: list[Segment], needs: LooseEnds, exits: LooseEnds, terms: Terms) -> None:
        self.segments, self.needs, self.exits, self.terms = segments, needs, exits, terms
        self._tables: dict[Multiset, TermSum] = {(): {terms.empty: 1}}
        self._onward: dict[Fragment, list[tuple[int, int]]] = {}

    def continued(self, multiset: Multiset) -> TermSum:
        """The ways to tie or keep each need, then to extend or keep each exit, before cards are chosen."""
        if multiset not in self._tables:
            rest, last = multiset[:-1], multiset[-1]
            total: TermSum = {}
            if last[0] > START:
                for others, option, ways in self._ties(rest, last):
                    self.terms.add(total, self.continued(others), option, ways)
            else:
                for option, ways in self._extensions(last):
                    self.terms.add(total, self.continued(rest), option, ways)
            self._tables[multiset] = _nonzero(total)
        return self._tables[multiset]

    def _ties(self, rest: Multiset, fragment: Fragment) -> Iterator[tuple[Multiset, int, int]]:
        """The need waits, or takes a segment whose entry is START, loose, or another fragment's exit."""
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
                if other[1] == segment.entry != START:
                    at = rest.index(other)
                    yield _with(rest[:at] + rest[at + 1 :], (other[0], end)), option, segment.ways * equal

    def _extensions(self, fragment: Fragment) -> list[tuple[int, int]]:
        """The exit waits, or takes a segment that closes the block or leaves it open."""
        if fragment not in self._onward:
            need, end = -fragment[0], fragment[1]
            waits = [(self.terms.option(None, (need, end)), 1)] if end in self.exits else []
            self._onward[fragment] = waits + [
                (self.terms.option(segment, (need, segment.exit)), segment.ways)
                for segment in self.segments
                if segment.entry == end != START and segment.exit in self.exits
            ]
        return self._onward[fragment]

    def begun(self, cards: int) -> list[TermSum]:
        """For each number of free cards, the ways to make them fillers and new fragments.

        The lowest free card is a filler or lies in a new segment, which keeps the set unordered.
        """
        new = [s for s in self.segments if s.entry in self.needs and s.exit in self.exits]
        tables = [{self.terms.empty: 1}]
        for free in range(1, cards + 1):
            total = dict(tables[-1])
            for segment in new:
                if segment.cards <= free:
                    ways = segment.ways * segment.cards * perm(free - 1, segment.cards - 1)
                    option = self.terms.option(segment, (segment.entry, segment.exit))
                    self.terms.add(total, tables[free - segment.cards], option, ways)
            tables.append(_nonzero(total))
        return tables


def _with(multiset: Multiset, fragment: Fragment) -> Multiset:
    return multiset if fragment == FINISHED else tuple(sorted([*multiset, fragment]))


def _nonzero(table: TermSum) -> TermSum:
    return {term: ways for term, ways in table.items() if ways}
