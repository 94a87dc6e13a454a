"""Calling a real function once for every way that its random numbers can fall."""

from collections.abc import Callable, Iterator, Sequence
from fractions import Fraction
from math import comb, prod
from typing import Any

from cardprob.outside.watching import two_results
from cardprob.problems.decisions import Told, TrialDecision
from cardprob.support.errors import TooLarge
from cardprob.support.exactness import Exact

from .exact_random import SPARE, ExactChance, Odds, weights_of

DEEPEST = 1000  # picks in one path


class _Path(ExactChance):
    """Follows some picks, and takes the first option at each one after those."""

    def __init__(self, picks: list[int], floats: dict[float, Exact]) -> None:
        super().__init__(floats)
        self.picks = picks
        self.odds: list[Sequence[int]] = []
        self.decisions: list[tuple[Told, int]] = []  # each with the place of its pick

    def choose(self, odds: Odds) -> int:
        if self.halted is not None:  # a bare `except:` has caught the halt, so let the play run out
            return SPARE.randrange(len(weights_of(odds)))
        if len(self.odds) == DEEPEST:
            self.halt(
                TooLarge(
                    f"A play goes past {DEEPEST:,} random picks, and this engine follows each to its end."
                )
            )
        if len(self.odds) == len(self.picks):
            self.picks.append(0)
        self.odds.append(weights_of(odds))
        return self.picks[len(self.odds) - 1]

    def decide(self, decision: TrialDecision) -> int:
        """Each option is a path of its own. One option alone takes a pick too, so that it has a place."""
        self.decisions.append((decision.told(), len(self.odds)))
        return self.choose(len(decision.options))

    def hand(self, counts: Sequence[int], cards: int) -> Sequence[int]:
        """Settle how many cards of each label it holds, a label at a time."""
        if cards == 1:
            return (self.pick_weighted(counts),)
        places: list[int] = []
        later = sum(counts)
        for place, count in enumerate(counts):
            later, wanted = later - count, cards - len(places)
            ways = [comb(count, n) * comb(later, wanted - n) for n in range(wanted + 1)]
            places += [place] * self.pick_weighted(ways)
        return places

    def chance(self) -> Fraction:
        """If every decision is made as it is here."""
        ways = prod(odds[pick] for odds, pick in zip(self.odds, self.picks, strict=True))
        options = prod(len(told.options) for told, _ in self.decisions)
        return Fraction(ways * options, prod(map(sum, self.odds)))

    def following(self) -> list[int] | None:
        """The picks of the next path, as on an odometer. None after the last."""
        for i in reversed(range(len(self.picks))):
            if self.picks[i] + 1 < len(self.odds[i]):
                return [*self.picks[:i], self.picks[i] + 1]
        return None


def every_path(function: Callable[[], Any], floats: dict[float, Exact]) -> Iterator[tuple[Any, _Path]]:
    """What the function gives on each path."""
    picks: list[int] | None = []
    while picks is not None:
        path = _Path(picks, floats)
        outcome = path.play(function)
        if len(path.odds) < len(picks):
            raise two_results()
        yield outcome, path
        picks = path.following()
