"""Play with replacement, as a chain: far terms come from its recurrence, and endless sums from its flow."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from itertools import accumulate, islice
from typing import Any

from .rationals import from_flint
from .search import leading_to

Moves = tuple[tuple[tuple[int, int], ...], ...]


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
        factors = [(1,), (-1, 1), (1, -3, 2)][power]
        return from_flint(sum(factor * self._summed(k)[end] for k, factor in enumerate(factors)))

    def _summed(self, k: int) -> dict[int, Any]:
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
        return Flow({s: {t: fmpq(n, self.cards) for t, n in self.moves[s]} for s in live}), [{0: fmpq(1)}]

    def __reduce__(self) -> tuple[Any, ...]:
        return Chain, (self.moves, self.cards)

    @cached_property
    def _recurrence(self) -> Any:
        """The polynomial that every state's weights obey."""
        from flint import fmpz_mat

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
        sums = [
            list(accumulate((n**power * w for n, w in enumerate(weights)), lambda s, w: s * self.cards + w))
            for weights in self._sequences(([end] for end in ends), recurrence.degree())
        ]
        return _far_terms(recurrence, draws, sums)

    def _sequences(self, groups: Iterable[list[int]], terms: int) -> list[list[int]]:
        head = list(islice(self.weights(), terms))
        return [[sum(weights.get(state, 0) for state in group) for weights in head] for group in groups]


def _far_terms(recurrence: Any, n: int, sequences: list[list[int]]) -> list[int]:
    """Term n of each sequence: x**n modulo the recurrence says how to combine its first terms."""
    from flint import fmpz_poly

    if not sequences:
        return []
    power = fmpz_poly([1])
    for bit in bin(n)[2:]:
        power = (power * power).left_shift(int(bit)) % recurrence
    factors = power.coeffs()
    return [
        int(sum(factor * term for factor, term in zip(factors, terms, strict=False))) for terms in sequences
    ]
