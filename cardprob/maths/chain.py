"""Play with replacement, as a chain: far terms come from its recurrence, and endless sums from its flow."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from itertools import accumulate, islice
from operator import mul
from typing import Any

from cardprob.support.deadline import check_time, doubling, foresee

from .rationals import from_flint
from .search import leading_to

Moves = tuple[tuple[tuple[int, int], ...], ...]  # by state: (target, cards) pairs


@dataclass(frozen=True)
class Chain:
    """Play starts in state 0. `moves[state]` holds (target, cards) pairs, and none where play has ended.

    The *weight* of a state after n draws is the number of the cards**n sequences that arrive there just then.
    """

    moves: Moves
    cards: int

    def weights(self) -> Iterator[dict[int, int]]:
        """The weights after 0, 1, 2, ... draws."""
        weights = {0: 1}
        while True:
            yield weights
            check_time()
            following: dict[int, int] = {}
            for state, weight in weights.items():
                for target, cards in self.moves[state]:
                    following[target] = following.get(target, 0) + weight * cards
            weights = following

    @cached_property
    def ends(self) -> list[int]:
        return [state for state, moves in enumerate(self.moves) if not moves]

    def moment(self, end: int, power: int) -> Fraction:
        """In play without end, the sum over n of n**power times the chance of reaching `end` at card n."""
        # Summing the chances over time k + 1 times weights card n by C(n + k, k).
        # These factors combine those weights into 1, n and n**2.
        factors = {0: [1], 1: [-1, 1], 2: [1, -3, 2]}[power]
        return from_flint(sum(factor * self._summed(k)[end] for k, factor in enumerate(factors)))

    def _summed(self, k: int) -> dict[int, Any]:
        """Each state's chance, summed over time k + 1 times."""
        flow, sums = self._flow
        while len(sums) <= k + 1:
            sums.append(flow.solve(sums[-1]))
        return sums[k + 1]

    @cached_property
    def _flow(self) -> tuple[Any, list[dict[int, Any]]]:
        """The flow among the states that can still end, and what it has been asked so far."""
        from flint import fmpq

        from .linear import Flow

        live = leading_to(self.ends, {state: dict(moves) for state, moves in enumerate(self.moves)})
        chances = {
            state: {target: fmpq(cards, self.cards) for target, cards in self.moves[state]} for state in live
        }
        return Flow(chances), [{0: fmpq(1)}]

    def __reduce__(self) -> tuple[Any, ...]:
        """Pickle without the cached properties, which hold flint's objects."""
        return Chain, (self.moves, self.cards)

    @cached_property
    def _recurrence(self) -> Any:
        """The polynomial that every state's weights obey."""
        from flint import fmpz_mat

        foresee(5e-11 * len(self.moves) ** 4)
        matrix = fmpz_mat(len(self.moves), len(self.moves))
        for state, moves in enumerate(self.moves):
            for target, cards in moves:
                matrix[state, target] = cards
        return matrix.minpoly()

    def weight_at(self, draws: int, groups: Iterable[list[int]]) -> list[int]:
        """The weight of each group of states after so many draws."""
        if draws <= 4 * len(self.moves):
            weights = next(islice(self.weights(), draws, None))
            return [sum(weights.get(state, 0) for state in group) for group in groups]
        return _far_terms(self._recurrence, draws, self._sequences(groups, self._recurrence.degree()))

    def weight_by(self, draws: int, ends: Iterable[int], power: int = 0) -> list[int]:
        """For each end, the sum of n**power over the sequences of `draws` cards that reach it at a card n."""
        from flint import fmpz_poly

        # A factor n repeats the recurrence's roots once more, and the running sum adds the root `cards`.
        recurrence = self._recurrence ** (power + 1) * fmpz_poly([-self.cards, 1])
        sequences = self._sequences(([end] for end in ends), recurrence.degree())
        sums = [self._running_sums(weights, power) for weights in sequences]
        return _far_terms(recurrence, draws, sums)

    def _running_sums(self, weights: list[int], power: int) -> list[int]:
        """The sums of n**power * weights[n] so far. Each draw multiplies the ended sequences by `cards`."""
        terms = (n**power * weight for n, weight in enumerate(weights))
        return list(accumulate(terms, lambda total, term: total * self.cards + term))

    def _sequences(self, groups: Iterable[list[int]], terms: int) -> list[list[int]]:
        """Each group's weights after 0, 1, 2, ... draws, to so many terms."""
        head = list(islice(self.weights(), terms))
        return [[sum(weights.get(state, 0) for state in group) for weights in head] for group in groups]


def _far_terms(recurrence: Any, n: int, sequences: list[list[int]]) -> list[int]:
    """Term n of each sequence: x**n modulo the recurrence says how to combine its first terms."""
    from flint import fmpz_poly

    if not sequences:
        return []
    power = fmpz_poly([1])
    for bit in doubling(f"{n:b}"):  # square, and multiply by x where the bit is 1
        power = (power * power).left_shift(int(bit)) % recurrence
    factors = power.coeffs()
    found = []
    for terms in sequences:
        check_time()
        found.append(int(sum(map(mul, factors, terms))))
    return found
