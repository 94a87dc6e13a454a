"""The work that the sweep's planner has done, and how the letters still to come compare with it."""

from functools import cached_property
from itertools import pairwise
from math import exp, log

from cardprob.engines.forecast import Forecast, Prospect
from cardprob.support.job import Job

from .terms import LooseEnds

TERM_SECONDS = 2e-7
TERM_BYTES = 30  # what a term of planning comes to, in the graph
CELL_BYTES = 16  # one residue, in the narrowest pass, in two layers, before and after the deciding card
OVERSHOOT = 4  # by which a forecast from part of a letter can be out. One who sets a budget is allowed that.


class Effort:
    """Reports to the job and to a forecast, in which each letter is a layer."""

    def __init__(
        self, ends: list[tuple[LooseEnds, LooseEnds]], states: list[list[set[int]]], cards: int, job: Job
    ) -> None:
        """`ends` are the loose needs and exits after each letter, and `states` those that can be loose."""
        self.ends, self.states, self.cards, self.job = ends, states, cards, job
        self.forecast = Forecast(job, "The sweep", patience=1.1)
        self.letter, self.multisets = 0, 1
        self.share = 0.0  # of this letter's multisets that are done
        self._unreported = 0
        self._met: list[int] = []  # the multisets that each letter has taken in

    def begin(self, letter: int, multisets: int) -> None:
        self.letter, self.multisets, self.share = letter, multisets, 0.0
        self._met.append(max(multisets, 1))
        self.forecast.begin_layer()

    def charge(self, terms: int, each: int = 200) -> None:
        """For terms that are about to be made, and take so many bytes each meanwhile."""
        self._unreported += terms
        if self._unreported < 2000:
            return
        terms, self._unreported = self._unreported, 0
        self.job.spend(TERM_SECONDS * terms)
        self.job.afford(each * terms, "The sweep")
        self.job.report("Planning", int(100 * (self.letter + self.share)), 100 * len(self.ends))
        self.forecast.grow(TERM_BYTES * terms, self._prospects)

    def _prospects(self) -> list[Prospect]:
        """The rest of this letter, and each later one, whose work follows the multisets that it meets."""
        widths = self._widths()
        self.job.afford(CELL_BYTES * max([self.multisets, *widths]) * self.cards**2 / 24, "The sweep")
        done = max(self.share, 0.01) if self.share else 1
        # At first, a letter's work is mostly in the multisets that it leaves, not those that it takes in.
        here = self._met[-1] if self._growth() > 1 else max([self.multisets, *widths[:1]])
        later = [width / here for width in widths]
        doubt = 1 if self.job.is_default else OVERSHOOT
        return [Prospect(expected=work / done / doubt) for work in [1 - self.share, *later]]

    def _widths(self) -> list[float]:
        """The multisets that each letter will leave.

        While the room for them grows, so do they, as they have been. Otherwise they take the share of the
        room that they have so far.
        """
        rooms, growth = self._rooms[self.letter : -1], log(self._growth())
        size, widths = log(self._met[-1]), []
        power = min(size / rooms[0], 1) if size and rooms[0] else 0.5
        for before, room in pairwise(rooms):
            size = min(size + growth, room) if growth and room > before else power * room
            power = size / room if room else power
            widths.append(exp(min(size, 60)))
        return widths

    def _growth(self) -> float:
        """The factor by which the multisets have grown at each of the last three letters, or 1."""
        if len(self._met) < 4:
            return 1
        return max(1, min(after / before for before, after in pairwise(self._met[-4:])))

    @cached_property
    def _rooms(self) -> list[float]:
        """The logarithm of the most multisets that there can be, before each letter and after the last."""
        return [0.0, *(sum(map(_log_room, *pair)) for pair in zip(self.ends, self.states, strict=True))]


def _log_room(loose: LooseEnds, states: set[int]) -> float:
    """The logarithm of the number of multisets of these states that later letters have cards to tie."""
    total = 0.0
    states = {state for state in states if state in loose.letters}
    for letters in {loose.letters[state] for state in states}:
        cards = min(sum(loose.counts[letter] for letter in letters), 1000)
        ways = [1] + [0] * cards
        for size in (loose.cards[state] for state in states if loose.letters[state] == letters):
            for n in range(size, cards + 1):
                ways[n] += ways[n - size]
        total += log(sum(ways))
    return total
