"""A chain whose moves add to a total, which may grow without bound."""

from collections import defaultdict, deque
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from heapq import heappop, heappush
from itertools import count, islice, takewhile
from math import comb, inf
from typing import Any

from cardprob.support.errors import TooLarge

from .rationals import from_flint, simplest, to_flint
from .search import leading_to

TalliedMove = tuple[int, Fraction, int | Fraction]  # its target, its chance, and what it adds
MOST_TERMS = 20_000  # of a total's values that are worked out, one after another


class TalliedChain:
    """Play starts in state 0, and ends in the states that have no moves."""

    def __init__(self, moves: Iterable[Iterable[TalliedMove]]) -> None:
        self.moves = tuple(map(tuple, moves))
        self.ends = [state for state, leaving in enumerate(self.moves) if not leaving]

    def __eq__(self, other: object) -> bool:
        return isinstance(other, TalliedChain) and self.moves == other.moves

    def __hash__(self) -> int:
        return len(self.moves)

    def __reduce__(self) -> tuple[Any, ...]:
        return TalliedChain, (self.moves,)

    def leading_to(self, ends: list[int]) -> dict[int, list[TalliedMove]]:
        """The part of the chain from which play can come to one of these ends."""
        targets = {state: [move[0] for move in leaving] for state, leaving in enumerate(self.moves)}
        live = leading_to(ends, targets)
        return {state: [move for move in self.moves[state] if move[0] in live] for state in sorted(live)}

    def moment(self, end: int, power: int) -> Fraction:
        """The sum, over the plays that come to this end, of their chance times their total to this power."""
        found = self._flowing[2]
        return from_flint(to_flint(0) + self._with_powers(found, power, 0)[power][end])

    def moments_from(self, start: int, power: int) -> list[dict[int, Any]]:
        """As `moment`, from any start, by power up to this one and by state, in flint's numbers."""
        return self._with_powers([], power, start)

    def _with_powers(self, found: list[dict[int, Any]], power: int, start: int) -> list[dict[int, Any]]:
        flow, moves, _ = self._flowing
        while len(found) <= power:
            # A move takes the total t to t + gain, and the binomial theorem gives its next power.
            inflow: dict[int, Any] = defaultdict(int) if found else {start: to_flint(1)}
            for lower, at in enumerate(found):
                for state, target, chance, gain in moves:
                    inflow[target] += (
                        at[state] * chance * comb(len(found), lower) * gain ** (len(found) - lower)
                    )
            found.append(flow.solve(inflow))
        return found

    @cached_property
    def _flowing(self) -> tuple[Any, list[tuple[int, int, Any, Any]], list[dict[int, Any]]]:
        """The flow, the moves that add something, and each power's sums so far, by state."""
        live = self.leading_to(self.ends)
        adding = [
            (s, t, to_flint(p), to_flint(gain))
            for s, leaving in live.items()
            for t, p, gain in leaving
            if gain
        ]
        return _flow(live), adding, []


def _flow(moves: Mapping[int, list[TalliedMove]]) -> Any:
    from .linear import Flow

    chances: dict[int, dict[int, Any]] = {state: {} for state in moves}
    for state, leaving in moves.items():
        for target, chance, _ in leaving:
            chances[state][target] = chances[state].get(target, 0) + to_flint(chance)
    return Flow(chances)


@dataclass(frozen=True)
class Total:
    """What a chain's moves add up to, plus `shift`, given that play comes to one end."""

    chain: TalliedChain
    end: int
    shift: int | Fraction = 0

    def __reduce__(self) -> tuple[Any, ...]:
        return Total, (self.chain, self.end, self.shift)

    def moment(self, power: int) -> Fraction:
        sums = (
            comb(power, k) * self.shift ** (power - k) * self.chain.moment(self.end, k)
            for k in range(power + 1)
        )
        return sum(sums) / self.chain.moment(self.end, 0)

    @cached_property
    def _live(self) -> dict[int, list[TalliedMove]]:
        return self.chain.leading_to([self.end])

    @cached_property
    def reaching(self) -> dict[int, Fraction]:
        """The chance of coming to the end, from each state that can."""
        backwards: dict[int, list[TalliedMove]] = {state: [] for state in self._live}
        for state, moves in self._live.items():
            for target, chance, _ in moves:
                backwards[target].append((state, chance, 0))
        return {state: from_flint(p) for state, p in _flow(backwards).solve({self.end: to_flint(1)}).items()}

    def up_to(self, most: Any) -> Fraction:
        """The chance that it is no more than this."""
        if self.direction > 0:
            return sum((p for _, p in takewhile(lambda term: term[0] <= most, self.terms())), Fraction(0))
        return 1 - sum((p for _, p in takewhile(lambda term: term[0] > most, self.terms())), Fraction(0))

    @cached_property
    def _floors(self) -> dict[int, dict[int, Any]]:
        """By sign: the least that the total times that sign can be in each state, if there is a least."""
        return {sign: floors for sign in (1, -1) if (floors := least_totals(self._live, sign))}

    @property
    def has_a_first_value(self) -> bool:
        return bool(self._floors)

    @property
    def is_bounded(self) -> bool:
        return len(self._floors) == 2

    @property
    def direction(self) -> int:
        """1 if its values can be listed upwards, and -1 if downwards."""
        if not self._floors:
            raise TooLarge(
                "This total can grow without bound both upwards and downwards, so the chance of one value "
                "need not be a fraction. Its mean() and variance() are exact."
            )
        return max(self._floors)

    def terms(self) -> Iterator[tuple[Any, Fraction]]:
        """Each value that it can take, in its direction, with the chance of it."""
        known, coming = self._series
        for i in count():
            if i == len(known):
                if i == MOST_TERMS:
                    raise TooLarge(
                        f"Only the first {MOST_TERMS:,} values of an unbounded total are worked out."
                    )
                known += islice(coming, 1)
            if i == len(known):
                return
            yield known[i]

    @cached_property
    def _series(self) -> tuple[list[tuple[Any, Fraction]], Iterator[tuple[Any, Fraction]]]:
        return [], self._worked_out(self.direction)

    def _worked_out(self, sign: int) -> Iterator[tuple[Any, Fraction]]:
        """Measured from each state's floor, no move takes the total down, so its values come in turn."""
        floors, whole = self._floors[sign], self.chain.moment(self.end, 0)
        moves = {
            s: [(t, p, sign * gain + floors[s] - floors[t]) for t, p, gain in self._live[s]]
            for s in self._live
        }
        level = _flow({state: [move for move in leaving if not move[2]] for state, leaving in moves.items()})
        rising = [(s, t, to_flint(p), rise) for s, leaving in moves.items() for t, p, rise in leaving if rise]
        heights, inflows = [0], {0: {0: to_flint(1)}}
        while heights:
            height = heappop(heights)
            at = level.solve(inflows.pop(height))
            for state, target, chance, rise in (move for move in rising if at[move[0]]):
                if height + rise not in inflows:
                    heappush(heights, height + rise)
                inflow = inflows.setdefault(height + rise, {})
                inflow[target] = inflow.get(target, 0) + at[state] * chance
            if at[self.end]:
                value = self.shift + sign * (floors[self.end] + height)
                yield simplest(value), from_flint(at[self.end] / to_flint(whole))


def least_totals(moves: Mapping[int, list[TalliedMove]], sign: int) -> dict[int, Any] | None:
    """By Bellman and Ford's method. None if they keep falling, as they do round a cycle that loses."""
    least: dict[int, Any] = {0: 0}
    queue, patience = deque([0]), 1000 + 20 * len(moves)
    while queue and (patience := patience - 1):
        state = queue.popleft()
        for target, _, gain in moves[state]:
            if (total := least[state] + sign * gain) < least.get(target, inf):
                least[target] = total
                queue.append(target)
    if not queue:
        return least
    never_falls = all(sign * gain >= 0 for leaving in moves.values() for _, _, gain in leaving)
    return dict.fromkeys(moves, 0) if never_falls else None
