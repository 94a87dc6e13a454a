"""What one letter's cards can do to a multiset of fragments."""

from collections import Counter
from collections.abc import Iterator
from math import perm

from cardprob.patterns.automaton import START

from .segments import Segment
from .terms import FINISHED, Fragment, LooseEnds, Multiset, Terms, TermSum


class Letter:
    """Sums of terms for one letter. `needs` and `exits` are the loose ends that later letters can tie.

    While a sum is built, a need that this letter has dealt with is held negated, so that it sorts first.
    """

    def __init__(self, segments: list[Segment], needs: LooseEnds, exits: LooseEnds, terms: Terms) -> None:
        self.segments, self.needs, self.exits, self.terms = segments, needs, exits, terms
        self._continued: dict[Multiset, TermSum] = {(): {terms.empty: 1}}
        self._onward: dict[Fragment, list[tuple[int, int]]] = {}

    def continued(self, multiset: Multiset) -> TermSum:
        """The ways to tie or keep each need, then to extend or keep each exit, before cards are chosen."""
        if multiset not in self._continued:
            rest, last = multiset[:-1], multiset[-1]
            total: TermSum = {}
            if last[0] > START:  # its need is still to be dealt with
                for others, option, ways in self._ties(rest, last):
                    self.terms.add(total, self.continued(others), option, ways)
            else:
                for option, ways in self._extensions(last):
                    self.terms.add(total, self.continued(rest), option, ways)
            self._continued[multiset] = _nonzero(total)
        return self._continued[multiset]

    def _ties(self, rest: Multiset, fragment: Fragment) -> Iterator[tuple[Multiset, int, int]]:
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
            waits = [(self.terms.option(None, (need, end)), 1)] if end in self.exits else []
            self._onward[fragment] = waits + [
                (self.terms.option(segment, (need, segment.exit)), segment.ways)
                for segment in self.segments
                if end != START and segment.entry == end and segment.exit in self.exits
            ]
        return self._onward[fragment]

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
                    option = self.terms.option(segment, (segment.entry, segment.exit))
                    self.terms.add(total, by_free[free - segment.cards], option, ways)
            by_free.append(_nonzero(total))
        return by_free


def _with(multiset: Multiset, fragment: Fragment) -> Multiset:
    """The multiset with one more fragment, unless that is a whole block."""
    return multiset if fragment == FINISHED else tuple(sorted([*multiset, fragment]))


def _nonzero(term_sum: TermSum) -> TermSum:
    return {term: ways for term, ways in term_sum.items() if ways}
