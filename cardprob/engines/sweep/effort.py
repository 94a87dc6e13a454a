"""The work that the sweep's planner has done, and how the letters still to come compare with it."""

from functools import cached_property
from math import exp, log

from cardprob.engines.forecast import Forecast, Prospect
from cardprob.support.job import Job

from .terms import LooseEnds

TERM_SECONDS = 5e-7
TERM_BYTES = 30  # what a term of planning comes to, in the graph
CELL_BYTES = 64  # four residues, in two layers, before and after the deciding card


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

    def begin(self, letter: int, multisets: int) -> None:
        self.letter, self.multisets, self.share = letter, multisets, 0.0
        self.forecast.begin_layer()

    def charge(self, terms: int) -> None:
        self._unreported += terms
        if self._unreported < 2000:
            return
        terms, self._unreported = self._unreported, 0
        self.job.spend(TERM_SECONDS * terms)
        self.job.afford(200 * terms, "The sweep")
        self.job.report("Planning", int(100 * (self.letter + self.share)), 100 * len(self.ends))
        self.forecast.grow(TERM_BYTES * terms, self._prospects)

    def _prospects(self) -> list[Prospect]:
        """The rest of this letter, and each later one, whose work follows the multisets that it meets."""
        widths = self._widths()
        self.job.afford(CELL_BYTES * max([self.multisets, *widths]) * self.cards**2 / 24, "The sweep")
        done = max(self.share, 0.01) if self.share else 1
        later = [width / max(self.multisets, widths[0]) for width in widths]
        return [Prospect(expected=work / done) for work in [1 - self.share, *later]]

    def _widths(self) -> list[float]:
        """The multisets that each letter will leave: the room for them, scaled by what it has meant."""
        now, *later = self._rooms[self.letter : -1]
        power = min(log(self.multisets) / now, 1) if self.multisets > 1 and now else 0.5
        return [exp(min(power * room, 60)) for room in later]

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
