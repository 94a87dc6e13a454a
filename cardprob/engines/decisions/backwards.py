"""The best play where every card is seen and there is a last one: values backwards, a level at a time."""

from bisect import bisect_left
from collections.abc import Collection
from fractions import Fraction
from itertools import repeat
from math import prod
from operator import attrgetter, mul
from random import Random
from typing import Any

import numpy as np

from cardprob.engines.walk.levels import Level, later_ways, left_at
from cardprob.engines.walk.linear_outcomes import Linear, NotLinear, linear_outcome
from cardprob.engines.walk.orders import in_units
from cardprob.engines.walk.states import GameSpace
from cardprob.engines.walk.steps import Situations
from cardprob.engines.walk.tail_sums import endings
from cardprob.engines.walk.tails import Tails
from cardprob.maths.arrays import Array, run_starts, uniques
from cardprob.problems.decisions import Told, told_at
from cardprob.problems.moves import CHOOSING, Choose, Decision, Gain
from cardprob.support.exactness import Exact, exact_numbers

PRIME = 2**255 - 19


def worths_of(ends: Collection[int], space: GameSpace) -> dict[int, Exact]:
    return dict(zip(ends, _numbers([space.ending(end)[0] for end in ends]), strict=True))


def told_in(space: GameSpace, state: int) -> Told | None:
    """None if it is no decision. The tallies are told if the state holds them."""
    if space.kind[state] != CHOOSING:
        return None
    held = space.states[state]
    choice, tallies = (held, ()) if isinstance(held, Choose) else held
    return told_at(Decision(dict(choice.options), (), dict(zip(space.game.tallies, tallies, strict=False))))


def _numbers(outcomes: list[Any]) -> list[Exact]:
    return exact_numbers("Under Choose, which maximises its mean, an outcome", outcomes)


class Worths:
    """What the ends are worth, and what each tally adds to that. `NotLinear` unless it is the same at all."""

    def __init__(self, ends: Collection[int], space: GameSpace) -> None:
        self.factors: tuple[Exact, ...] = ()
        if not space.rule.start.gain:
            self.of_end = worths_of(ends, space)
            return
        outcomes = [linear_outcome(space.game, space.states[end]) for end in ends]
        nothing = [0] * len(space.game.tallies)
        sums = [o.factors if isinstance(o, Linear) else (_numbers([o])[0], *nothing) for o in outcomes]
        if len({linear[1:] for linear in sums}) > 1:
            raise NotLinear
        self.of_end, self.factors = {end: s[0] for end, s in zip(ends, sums, strict=True)}, sums[0][1:]

    def of_gain(self, gain: Gain) -> Exact:
        return sum(map(mul, self.factors, gain))


class Valuation:
    """What each situation is still to earn under the best play, as integers over a level's scale."""

    def __init__(self, levels: list[Level], space: GameSpace, tails: Tails) -> None:
        self.levels, self.later, self.space, job = levels, later_ways(levels), space, space.job
        stops = left_at(levels)
        ending = endings(
            tails, Situations.joined(map(Situations.take, [v.situations for v in levels], stops))
        )
        self.worths = Worths(uniques(ending.target).tolist(), space)
        amounts = list(map(self.worths.of_gain, space.gains))
        means, self.scale = ending.means(self.worths.of_end, amounts, sum(map(len, stops)))
        self.amounts = np.array([int(amount * self.scale) for amount in amounts], object)
        self.values = [np.zeros(len(level.situations.state), object) for level in levels]
        by_level = np.split(means, np.cumsum(list(map(len, stops))))
        for values, stopped, mean, later in zip(self.values, stops, by_level, self.later, strict=False):
            values[stopped] = mean * later
        self.best = [np.ones(len(level.source), bool) for level in levels]
        value_bytes = (self.later[0] * self.scale).bit_length() // 7 + 60
        for depth in reversed(range(1, len(levels))):
            job.report("Choosing", len(levels) - depth, len(levels))
            job.afford(len(levels[depth].source) * value_bytes, "Valuing the choices")
            self._back_up(depth)
        self._by_drawn: dict[int, dict[tuple[int, bytes], int]] = {}

    def by_edge(self, depth: int) -> Array:
        level = self.levels[depth]
        values, gaining = self.values[depth][level.target], np.flatnonzero(level.gain)
        values[gaining] += self.amounts[level.gain[gaining]] * self.later[depth]
        return values

    def _back_up(self, depth: int) -> None:
        level = self.levels[depth]
        firsts, terms, above = run_starts(level.source), self.by_edge(depth), self.values[depth - 1]
        if level.drawn > self.levels[depth - 1].drawn:
            above[level.source[firsts]] = np.add.reduceat(terms * level.ways, firsts)
            return
        above[level.source[firsts]] = np.maximum.reduceat(terms, firsts)
        tied = np.flatnonzero(terms == above[level.source])
        self.best[depth][:] = False
        self.best[depth][tied[run_starts(level.source[tied])]] = True  # the first listed

    def ties_matter(self) -> bool:
        """Do some options of equal value have different distributions?

        Each distribution is known by a mean modulo a long prime. Each end of each level is worth a random
        number there, which is multiplied by another to the power of each tally.
        """
        random, marks = Random(0), np.zeros(0, object)
        bases = [random.randrange(1, PRIME) for _ in self.worths.factors]
        powers = [prod(map(pow, bases, gain, repeat(PRIME))) for gain in in_units(list(self.space.gains))[1]]
        factors = np.array(powers or [1], object)
        for depth in reversed(range(len(self.levels))):
            level, below = self.levels[depth], marks
            states, which = np.unique(level.situations.state, return_inverse=True)
            marks = np.array([random.randrange(PRIME) * self.later[depth] for _ in states], object)[which]
            if depth + 1 < len(self.levels):
                after, best = self.levels[depth + 1], self.best[depth + 1]
                terms, firsts = (
                    below[after.target] * after.ways * factors[after.gain],
                    run_starts(after.source),
                )
                marks[after.source[firsts]] = np.add.reduceat(terms * best, firsts) % PRIME
                if after.drawn == level.drawn:
                    tied = self.by_edge(depth + 1) == self.values[depth][after.source]
                    if (terms[tied] % PRIME != marks[after.source[tied]]).any():
                        return True
        return False

    def at(self, state: int, left: Array, drawn: int) -> Fraction | None:
        if drawn not in self._by_drawn:
            self._by_drawn[drawn] = {
                (s, cards.tobytes()): value
                for level, values in zip(self.levels, self.values, strict=True)
                if level.drawn == drawn
                for s, cards, value in zip(
                    level.situations.state.tolist(), level.situations.left, values, strict=True
                )
            }
        value = self._by_drawn[drawn].get((state, left.tobytes()))
        if value is None:
            return None
        depth = bisect_left(self.levels, drawn, key=attrgetter("drawn"))
        return Fraction(value, self.scale * self.later[depth])

    def followed(self) -> list[Level]:
        """The walk with only the best options, and the situations that they reach."""
        kept, number = [], np.zeros(1, np.int64)
        for level, best in zip(self.levels, self.best, strict=True):
            edges = np.flatnonzero(best & (number[level.source] >= 0))
            if not len(edges):
                break
            reached, target = np.unique(level.target[edges], return_inverse=True)
            source, situations = number[level.source[edges]], level.situations.take(reached)
            kept.append(
                Level(
                    source, target, level.ways[edges], level.gain[edges], situations, level.drawn, level.scale
                )
            )
            number = np.full(len(level.situations.state), -1)
            number[reached] = np.arange(len(reached))
        return kept
