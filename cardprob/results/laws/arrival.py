"""When a chain reaches one of its ends."""

from collections.abc import Iterator
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from math import inf

from cardprob.maths.chain import Chain
from cardprob.maths.rationals import ratio
from cardprob.results.memos import WithMemos
from cardprob.support.errors import TooLarge

MOST_BITS = 10**8


@dataclass(frozen=True)
class Arrival(WithMemos):
    """The card on which a chain reaches one end, given that it does so within `limit` cards, or ever."""

    chain: Chain
    end: int
    limit: int | None

    @property
    def longest(self) -> float:
        return inf if self.limit is None else self.limit

    @cached_property
    def ways(self) -> int:
        """The sequences of `limit` cards that reach the end. Each of its chances is a share of these."""
        return self.chain.weight_by(self.limit or 0, [self.end])[0]

    @cached_property
    def _chance(self) -> Fraction:
        return self.chain.moment(self.end, 0)

    def _share(self, n: int, weight: int) -> Fraction:
        if self.limit is None:
            return ratio(weight * self._chance.denominator, self.chain.cards**n * self._chance.numerator)
        if n > self.limit:
            return Fraction(0)
        return ratio(weight * self.chain.cards ** (self.limit - n), self.ways)

    def __getitem__(self, n: int) -> Fraction:
        if n > self.longest:
            return Fraction(0)
        return self._share(n, self.chain.weight_at(self._near(n), [[self.end]])[0])

    def up_to(self, n: int) -> Fraction:
        if n < 0:
            return Fraction(0)
        if n >= self.longest:
            return Fraction(1)
        return self._share(n, self.chain.weight_by(self._near(n), [self.end])[0])

    def _near(self, n: int) -> int:
        if self.limit is None and n * self.chain.cards.bit_length() * len(self.chain.moves) > MOST_BITS:
            raise TooLarge(f"Card {n:,} is too far on for an exact fraction. For a tail, take 1 - cdf(n).")
        return n

    def in_turn(self) -> Iterator[Fraction]:
        return (self._share(n, weights.get(self.end, 0)) for n, weights in enumerate(self.chain.weights()))

    def moment(self, power: int) -> Fraction:
        if self.limit is None:
            return self.chain.moment(self.end, power) / self._chance
        return ratio(self.chain.weight_by(self.limit, [self.end], power)[0], self.ways)
