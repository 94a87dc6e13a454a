"""Foreseeing the size of a plan from its first layers, so that a hopeless one is refused in seconds."""

from collections.abc import Callable
from math import exp, inf, log
from typing import NamedTuple

from cardprob.support.job import Job

TRUSTED_FROM = 1 / 200  # of max_memory: a smaller start says too little, and costs too little to matter
HORIZON = 6  # layers for which growth is trusted to go on, with no ceiling in sight
LAYER_BYTES = 3000
MULTIPLYING = "At the rate that its states are multiplying, the count"


class Prospect(NamedTuple):
    """What a planner knows of a later layer, in multiples of the latest one's size."""

    share: float = 1  # of play that reaches it
    ceiling: float = inf  # the most that it can be
    expected: float | None = None  # what it is likely to be. Without this, the trend so far is followed.


class Forecast:
    """Projects a layered plan's size from how its layers grow."""

    def __init__(self, job: Job, what: str = MULTIPLYING, patience: float = 1.5) -> None:
        """`what` opens a refusal. The plan may grow by the factor `patience` between two looks ahead."""
        self.job, self.what, self.patience = job, what, patience
        self.sizes: list[int] = []
        self.held = 0
        self.next_look = max(job.max_memory * TRUSTED_FROM, 2e7)

    def add_layer(self, size: int, ahead: Callable[[], list[Prospect]]) -> None:
        """Note a whole layer of `size` bytes. `ahead` is asked, now and then, what is known of later ones."""
        self.begin_layer()
        self.grow(size, ahead if len(self.sizes) >= 3 else None)  # it takes three to show a trend

    def begin_layer(self) -> None:
        self.sizes.append(LAYER_BYTES)
        self.held += LAYER_BYTES

    def grow(self, size: int, ahead: Callable[[], list[Prospect]] | None) -> None:
        """Note `size` more bytes of the latest layer, and refuse if what is to come will not fit."""
        self.sizes[-1] += size
        self.held += size
        if ahead and self.held >= self.next_look:
            self.next_look = self.patience * self.held
            self.job.afford(self._to_come(ahead()), self.what)

    def _to_come(self, prospects: list[Prospect]) -> float:
        latest = self.sizes[-1]
        if all(prospect.expected is not None for prospect in prospects):
            return latest * sum(prospect.expected or 0 for prospect in prospects)
        grown = zip(self._grown(prospects), prospects, strict=True)
        coming = sum(min(size, latest * prospect.ceiling) * prospect.share for size, prospect in grown)
        return coming / 2  # a trend is given the benefit of the doubt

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
