"""Foreseeing the cost of a plan, to choose an engine well and to refuse early."""

from collections.abc import Callable, Iterator
from math import exp, inf, log
from typing import NamedTuple

from cardprob.maths.multisets import multisets
from cardprob.maths.search import crawl
from cardprob.problems.game import Game
from cardprob.problems.moves import End, State
from cardprob.support.errors import TooLarge
from cardprob.support.job import Job

TRUSTED_FROM = 1 / 200  # of max_memory: a smaller start says too little, and costs too little to matter
HORIZON = 6  # layers for which growth is trusted to go on, with no ceiling in sight
LAYER_BYTES = 3000


class Prospect(NamedTuple):
    """Of a later layer: the share of play that reaches it, and the most times this one's size it can be."""

    share: float = 1
    ceiling: float = inf


class Forecast:
    """Projects a layered plan's size from how its layers grow."""

    def __init__(self, job: Job, layers: int | None) -> None:
        self.job, self.layers = job, layers
        self.sizes: list[int] = []
        self.held = 0
        self.next_look = max(job.max_memory * TRUSTED_FROM, 2e7)

    def check(self, done: int, size: int, ahead: Callable[[], list[Prospect]]) -> None:
        """Note a layer of `size` bytes. `ahead` is asked, now and then, what is known of later ones."""
        self.sizes.append(size + LAYER_BYTES)
        self.held += self.sizes[-1]
        if self.held < self.next_look or len(self.sizes) < 3:
            return
        self.next_look = 1.5 * self.held
        prospects = ahead()
        grown = zip(self._grown(prospects), prospects, strict=True)
        coming = [min(bytes_, self.sizes[-1] * ceiling) * share for bytes_, (share, ceiling) in grown]
        if self.layers and coming:
            coming.append(coming[-1] * (self.layers - done - len(coming)))
        self.job.afford(sum(coming) / 2, "At the rate that its states are multiplying, the count")

    def _grown(self, prospects: list[Prospect]) -> list[float]:
        """Later layers' sizes, if the logarithm of their growth keeps falling as it has lately."""
        span = min(3, (len(self.sizes) - 1) // 2)  # growth can alternate, so take it over a few layers
        first, middle, last = (log(self.sizes[-1 - span * i]) for i in (2, 1, 0))
        growth = min((last - middle) / span, last - log(self.sizes[-2]) + 0.5)
        slowing = max(0.0, (middle - first) / span - growth) / span
        growth -= slowing * (span - 1) / 2
        sizes = []
        for ahead, prospect in enumerate(prospects):
            growth -= slowing
            last += growth if ahead < HORIZON or prospect.ceiling < inf else min(growth, 0)
            sizes.append(exp(min(last, 200)))
        return sizes


def walk_seconds(game: Game) -> float:
    """The walk's estimated time: the multisets of cards drawn, times the states that each may be in."""
    counts, limit = list(game.deck.counts.values()), game.limit or 0
    sizes = multisets(counts, limit)
    if sum(sizes) > 10**9:
        return inf

    def moves(state: State) -> Iterator[State]:
        reached = (game._move(state, label)[0] for label, count in game.deck.counts.items() if count)
        return (target for target in reached if not isinstance(target, End))

    try:
        states = len(crawl([game.start], moves, most=1000))
    except TooLarge:
        states = 10**4
    situations = sum(
        min(n * (states / 3 + 1), len(counts) ** min(drawn, 40)) for drawn, n in enumerate(sizes)
    )
    return 4e-4 * limit + 3e-7 * len(counts) * situations
