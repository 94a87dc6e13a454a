"""Foreseeing the size of a sweep from its first letters, so that a hopeless one is refused in seconds."""

from math import exp, log

from cardprob.engines.forecast import TRUSTED_FROM
from cardprob.support.job import Job

from .terms import LooseEnds

TERM_SECONDS = 5e-7
TERM_BYTES = 30  # what a term of planning comes to, in the graph
CELL_BYTES = 64  # four residues, in two layers, before and after the deciding card


class Outlook:
    """Is told of the planner's work, and projects it by how many multisets each later letter could leave."""

    def __init__(
        self, ends: list[tuple[LooseEnds, LooseEnds]], states: list[list[set[int]]], cards: int, job: Job
    ) -> None:
        """For each letter, `ends` are the loose needs and exits after it, and `states` those that can be so."""
        self.ends, self.states, self.cards, self.job = ends, states, cards, job
        self.terms = self._unreported = self._at_letter = 0
        self.letter, self.width, self.share = 0, 1, 0.0
        self._next_look = max(job.max_memory * TRUSTED_FROM, 1e7) / TERM_BYTES
        self._room: list[float] = []

    def begin(self, letter: int, width: int) -> None:
        self.letter, self.width, self.share, self._at_letter = letter, width, 0.0, self.terms

    def charge(self, terms: int) -> None:
        self._unreported += terms
        if self._unreported < 2000:
            return
        self.job.spend(TERM_SECONDS * self._unreported)
        self.job.afford(200 * self._unreported, "The sweep")
        self.job.report("Planning", int(100 * (self.letter + self.share)), 100 * len(self.ends))
        self.terms, self._unreported = self.terms + self._unreported, 0
        if self.terms > self._next_look:
            self._next_look = 1.1 * self.terms
            self.job.afford(self._projected(), "The sweep")

    def _projected(self) -> float:
        """Bytes still to come. The room for multisets overstates them, so scale it by what it has meant."""
        self._room = self._room or [
            0.0,
            *(sum(map(_log_room, e, s)) for e, s in zip(self.ends, self.states, strict=True)),
        ]
        now, *later = self._room[self.letter : -1]
        power = min(log(self.width) / now, 1) if self.width > 1 and now else 0.5
        widths = [exp(min(power * room, 60)) for room in later]
        this_letter = (self.terms - self._at_letter) / max(self.share, 0.01) ** (self.share > 0)
        # A letter's work is that of the multisets it takes in, or of those it leaves.
        terms = this_letter * (1 - self.share + sum(widths) / max([self.width, *widths[:1]]))
        return max(TERM_BYTES * terms, CELL_BYTES * max([self.width, *widths]) * self.cards**2 / 24)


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
