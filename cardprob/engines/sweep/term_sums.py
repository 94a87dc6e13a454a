"""Many sums of terms at once, in arrays. A letter has few different terms, so each goes by a number."""

from collections.abc import Iterable
from itertools import islice
from typing import NamedTuple

import numpy as np

from cardprob.maths.arrays import (
    Array,
    enumerated,
    groups_of,
    integers,
    run_starts,
    sorting,
    uniques,
    wide_enough,
)
from cardprob.maths.lookups import Numbering

from .terms import Terms, TermSum

UNASKED, IMPOSSIBLE = -2, -1


class TermSums(NamedTuple):
    """Sum i has the terms from `starts[i]` to `starts[i + 1]`."""

    starts: Array
    term: Array
    ways: Array

    def take(self, sums: Array) -> "TermSums":
        sizes = self.starts[sums + 1] - self.starts[sums]
        owner, offset = enumerated(sizes)
        places = self.starts[sums][owner] + offset
        return TermSums(np.append(0, np.cumsum(sizes)), self.term[places], self.ways[places])

    def combined(self, owner: Array, factor: Array, owners: int) -> "TermSums":
        """Each owner's total of sum * factor, without the terms that are impossible or cancel."""
        possible = np.flatnonzero(self.term != IMPOSSIBLE)
        part, bits = (
            np.repeat(np.arange(len(owner)), np.diff(self.starts))[possible],
            int(self.term.max(initial=0)).bit_length(),
        )
        order, keys = sorting(owner[part] << bits | self.term[possible])
        most = int(abs(self.ways).max(initial=0)) * int(abs(factor).max(initial=0)) * len(owner)
        ways = (wide_enough(self.ways[possible], most) * factor[part])[order]
        firsts = run_starts(keys)
        sums = np.add.reduceat(ways, firsts) if len(firsts) else ways
        keys = keys[firsts[sums != 0]]
        starts = np.searchsorted(keys >> bits, np.arange(owners + 1))
        return TermSums(starts, (keys & (1 << bits) - 1).astype(np.int32), sums[sums != 0])

    @classmethod
    def joined(cls, parts: list["TermSums"]) -> "TermSums":
        starts, term, ways = zip(*parts, strict=True)
        sizes = np.concatenate([[0], *map(np.diff, starts)])
        return cls(np.cumsum(sizes), np.concatenate(term), np.concatenate(ways))


class TermTable:
    """Numbers one letter's terms, and remembers what each becomes with each option."""

    def __init__(self, terms: Terms) -> None:
        self.terms = terms
        self.numbers: Numbering[int] = Numbering()
        self.options: Numbering[int] = Numbering()
        self._listed: list[int] = []  # the terms, by number
        self._next = np.full((0, 0), UNASKED, np.int32)

    def of(self, term_sums: Iterable[TermSum]) -> TermSums:
        starts, term, ways = [0], list[int](), list[int]()
        for term_sum in term_sums:
            self.terms.charge(len(term_sum))
            term += map(self.numbers.__getitem__, term_sum)
            ways += term_sum.values()
            starts.append(len(ways))
        return TermSums(np.array(starts), np.array(term, np.int32), integers(ways))

    def extended(self, parts: TermSums, option: Array) -> TermSums:
        """Each part with its option, which makes some terms `IMPOSSIBLE`."""
        return parts._replace(term=self._with(np.repeat(option, np.diff(parts.starts)), parts.term))

    def _with(self, option: Array, term: Array) -> Array:
        rows, columns = self._next.shape
        if len(self.options) > rows or len(self.numbers) > columns:
            shape = max(rows, len(self.options) + 8), max(columns, 2 * len(self.numbers) + 256)
            self.terms.charge(shape[0] * shape[1] // 50)
            known, self._next = self._next, np.full(shape, UNASKED, np.int32)
            self._next[:rows, :columns] = known
        table, places = self._next.reshape(-1), option * self._next.shape[1] + term
        found = table[places]
        if len(unasked := np.flatnonzero(found == UNASKED)):
            self._ask(uniques(places[unasked]))
            found[unasked] = table[places[unasked]]
        return found

    def _ask(self, places: Array) -> None:
        option, term = np.divmod(places, self._next.shape[1])
        options, terms = list(self.options), self._listed
        terms += reversed(list(islice(reversed(self.numbers), len(self.numbers) - len(terms))))
        found = [
            self.terms.joined(map(terms.__getitem__, term[rows].tolist()), options[option[rows[0]]])
            for rows in groups_of(option)
        ]
        numbers = self.numbers
        self._next[option, term] = [
            IMPOSSIBLE if new is None else numbers[new] for each in found for new in each
        ]
