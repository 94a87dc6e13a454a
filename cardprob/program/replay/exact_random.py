"""The `random` module with perfect randomness: every call comes down to picks among a few options."""

from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import pairwise, repeat
from math import comb, perm
from typing import Any, NoReturn

import numpy as np

from cardprob.cards.chance import METHODS, Chance, Unwatched, numpy_generator, seeded_twice
from cardprob.maths.rationals import in_whole_numbers
from cardprob.outside.interception import unseen
from cardprob.support.errors import TooLarge
from cardprob.support.exactness import Exact, exact
from cardprob.support.limits import MOST_OPTIONS

from .exact_numpy import ExactNumpy
from .uniform import Span, Uniform, refuse_continuous

Odds = int | tuple[int, ...]  # so many equal options, or a whole weight for each


class ExactChance(Chance, ABC):
    """A chance whose picks an engine makes."""

    is_exact = True

    def __init__(self, floats: dict[float, Exact]) -> None:
        """`floats` is shared by the runs of one solve, so that each float is read, and warned of, once."""
        super().__init__(_ExactRandom(self))
        self._floats = floats
        self._seeds: list[Any] = []

    def seed(self, kind: str, seed: Any) -> None:
        if seed is not None:
            if (used := (kind, np.asarray(seed).tolist())) in self._seeds:
                self.halt(seeded_twice())
            self._seeds.append(used)

    @abstractmethod
    def choose(self, odds: Odds) -> int:
        """The index of one of at least two options."""

    def pick(self, options: int) -> int:
        self.check_options(options)
        return self.choose(options) if options > 1 else 0

    def pick_weighted(self, weights: Sequence[Exact]) -> int:
        possible = [i for i, weight in enumerate(weights) if weight]
        if len(possible) == 1:
            return possible[0]
        return possible[self.choose(in_whole_numbers([weights[i] for i in possible]))]

    def arranged(self, places: Sequence[int]) -> Sequence[int]:
        left, order = Counter(places), []
        for _ in places:
            order.append(list(left)[self.pick_weighted(list(left.values()))])
            left[order[-1]] -= 1
        return order

    def check_options(self, options: int) -> None:
        if options > MOST_OPTIONS:
            self.halt(TooLarge(f"One random call has more than {MOST_OPTIONS:,} values, which is the limit."))

    def binomial(self, n: int, p: Any) -> int:
        self.check_options(n**2)
        p = self.exact(p)
        return self.pick_weighted([comb(n, k) * p**k * (1 - p) ** (n - k) for k in range(n + 1)])

    def numpy(self, is_legacy: bool) -> Any:
        return ExactNumpy(self, numpy_generator(SPARE, is_legacy))

    def exact(self, number: Any) -> Exact:
        if type(number) is not float:
            return exact("A number", number)
        if number not in self._floats:
            self._floats[number] = exact("A number", number)
        return self._floats[number]


def weights_of(odds: Odds) -> Sequence[int]:
    return [1] * odds if isinstance(odds, int) else odds


class _ExactRandom:
    """The standard library's own methods wherever they only need a whole number below some bound."""

    randrange, randint, choice = METHODS["randrange"], METHODS["randint"], METHODS["choice"]

    def __init__(self, chance: ExactChance) -> None:
        self._chance, self._randbelow = chance, chance.pick

    def getrandbits(self, k: int, /) -> int:
        if k < 0:
            raise ValueError("number of bits must be non-negative")
        return self._chance.pick(2 ** min(k, 64))

    def randbytes(self, n: int) -> bytes:
        return self.getrandbits(8 * n).to_bytes(n, "little")

    def random(self) -> Uniform:
        return Uniform(Span())

    def uniform(self, a: Any, b: Any) -> Any:
        low, high = self._chance.exact(a), self._chance.exact(b)
        return Uniform(Span(), low, high - low) if high != low else float(a)

    def choices(
        self, population: Any, weights: Any = None, *, cum_weights: Any = None, k: int = 1
    ) -> list[Any]:
        weights = list(weights) if isinstance(weights, Iterable) else weights
        SPARE.choices(population, weights, cum_weights=cum_weights, k=min(k, 1))  # for its errors
        if weights is None and cum_weights is None:
            return [population[self._chance.pick(len(population))] for _ in range(k)]
        shares = [self._chance.exact(weight) for weight in (weights if cum_weights is None else cum_weights)]
        if cum_weights is not None:
            shares = [high - low for low, high in pairwise([0, *shares])]
        if min(shares) < 0:
            raise ValueError("Weights cannot be negative")
        return [population[self._chance.pick_weighted(shares)] for _ in range(k)]

    def sample(self, population: Any, k: int, *, counts: Any = None) -> list[Any]:
        counts = None if counts is None else list(counts)
        SPARE.sample(population, k, counts=counts)  # for its errors
        self._chance.check_options(sum(counts or [len(population)]))
        items = [
            item for item, count in zip(population, counts or repeat(1), strict=False) for _ in range(count)
        ]
        return self.sample_in_full(items, k)

    def sample_in_full(self, items: Sequence[Any], k: int) -> list[Any]:
        """The very same object twice is one option."""
        distinct, counts = {id(item): item for item in items}, Counter(map(id, items))
        left, cards = [counts[key] for key in distinct], list(distinct.values())
        if perm(len(cards), min(k, len(cards), 20)) > 10 * MOST_OPTIONS:
            self._chance.halt(TooLarge("A shuffle has too many orders to play one by one."))
        taken = []
        for _ in range(k):
            taken.append(self._chance.pick_weighted(left))
            left[taken[-1]] -= 1
        return [cards[i] for i in taken]

    def shuffle(self, x: Any) -> None:
        if isinstance(x, np.ndarray):
            self._chance.numpy(is_legacy=False).shuffle(x)
        else:
            for i, item in enumerate(self.sample_in_full(list(x), len(x))):
                x[i] = item

    def binomialvariate(self, n: int = 1, p: Any = 0.5) -> int:
        SPARE.binomialvariate(n, p)  # for its errors
        return self._chance.binomial(n, p)

    def __getattr__(self, name: str) -> NoReturn:
        if name in ("getstate", "setstate"):
            self._chance.halt(unseen(f"random.{name}"))
        refuse_continuous(f"calls random.{name}")


SPARE = Unwatched(0)  # for random numbers that do not matter
