"""Optimal play over a walk: values backwards from the last card, then only the best options forwards."""

from fractions import Fraction
from math import lcm
from random import Random
from typing import Any

import numpy as np

from cardprob.maths.arrays import Array, run_starts
from cardprob.problems.moves import Choose, Decision, State
from cardprob.support.inputs import exact
from cardprob.support.job import Job

from .carrying import Carrying
from .draw_order import later_draws
from .levels import Level, Situations, Walk
from .rules import ENDED, Rules


def worth(rules: Rules, end: int) -> int | Fraction:
    return exact("Under Choose, which maximises its mean, an outcome", rules.ending(end, ())[0])


def lifted(decision: Decision, rules: Rules) -> Choose:
    """The decision as the game that was solved has it."""
    choice = Choose(decision.options)
    if isinstance(rules.game, Carrying):
        return rules.game.lift(choice, tuple(decision.tallies.values()))
    return choice


class Valuation:
    """The value of every situation of a walk under the best play, as integers over one scale a level."""

    def __init__(self, levels: list[Level], rules: Rules, job: Job) -> None:
        self.levels, self.later = levels, later_draws(rules, levels[-1].drawn)
        ends = {
            s
            for level in levels
            for s in np.unique(level.situations.state).tolist()
            if rules.kind[s] == ENDED
        }
        worths = {end: worth(rules, end) for end in ends}
        self.scale = lcm(*(value.denominator for value in worths.values()))
        scaled = np.zeros(len(rules.states), object)
        scaled[list(worths)] = [int(value * self.scale) for value in worths.values()]
        self.values = [scaled[level.situations.state] * self.later[level.drawn] for level in levels]
        self.best = [np.ones(len(level.source), bool) for level in levels]
        for depth in reversed(range(1, len(levels))):
            job.report("Choosing", len(levels) - depth, len(levels))
            job.afford(
                len(levels[depth].source) * (self.later[0].bit_length() // 7 + 60), "Valuing the choices"
            )
            self._back_up(depth)
        self._tables: dict[int, dict[tuple[int, bytes], int]] = {}

    def _back_up(self, depth: int) -> None:
        level = self.levels[depth]
        firsts = run_starts(level.source)
        terms, above = self.values[depth][level.target] * level.ways, self.values[depth - 1]
        if level.drawn > self.levels[depth - 1].drawn:
            above[level.source[firsts]] = np.add.reduceat(terms, firsts)
            return
        above[level.source[firsts]] = np.maximum.reduceat(terms, firsts)
        tied = np.flatnonzero(terms == above[level.source])
        self.best[depth][:] = False
        self.best[depth][tied[run_starts(level.source[tied])]] = True  # the first listed

    def ties_matter(self) -> bool:
        """Do some options of equal value have different distributions?

        Each distribution is known by its mean under random 256-bit worths of the ends, a set for each level.
        """
        random, marks = Random(0), np.zeros(0, object)
        for depth in reversed(range(len(self.levels))):
            level, below = self.levels[depth], marks
            states, which = np.unique(level.situations.state, return_inverse=True)
            marks = (
                np.array([random.getrandbits(256) for _ in states], object)[which] * self.later[level.drawn]
            )
            if depth + 1 < len(self.levels):
                after, best = self.levels[depth + 1], self.best[depth + 1]
                terms, firsts = below[after.target] * after.ways, run_starts(after.source)
                marks[after.source[firsts]] = np.add.reduceat(terms * best, firsts)
                tied = self.values[depth + 1][after.target] == self.values[depth][after.source]
                if after.drawn == level.drawn and (terms != marks[after.source])[tied].any():
                    return True
        return False

    def at(self, state: int, left: Array, drawn: int) -> Fraction | None:
        if drawn not in self._tables:
            self._tables[drawn] = {
                (s, cards.tobytes()): value
                for level, values in zip(self.levels, self.values, strict=True)
                if level.drawn == drawn
                for s, cards, value in zip(
                    level.situations.state.tolist(), level.situations.left, values, strict=True
                )
            }
        value = self._tables[drawn].get((state, left.tobytes()))
        return None if value is None else Fraction(value, self.scale * self.later[drawn])

    def followed(self) -> list[Level]:
        """The walk with only the best options, and the situations that they reach."""
        kept, number = [], np.zeros(1, np.int64)
        for level, best in zip(self.levels, self.best, strict=True):
            edges = np.flatnonzero(best & (number[level.source] >= 0))
            if not len(edges):
                break
            reached, target = np.unique(level.target[edges], return_inverse=True)
            source, situations = number[level.source[edges]], level.situations.take(reached)
            kept.append(Level(source, target, level.ways[edges], level.gain[edges], situations, level.drawn))
            number = np.full(len(level.situations.state), -1)
            number[reached] = np.arange(len(reached))
        return kept


class BestPolicy:
    """The best play: a function from a `Decision` to the name of an option. The first listed wins a tie."""

    def __init__(self, walk: Walk, values: Valuation) -> None:
        self._walk, self._known = walk, [values]
        self._classes = {
            walk.rules.labels[label]: i for i, labels in enumerate(walk.classes) for label in labels
        }
        self._answers: dict[Any, dict[Any, Fraction]] = {}

    def __call__(self, decision: Decision) -> Any:
        values = self.values(decision)
        return max(values, key=values.__getitem__)

    def values(self, decision: Decision) -> dict[Any, Fraction]:
        """The expected outcome of each option, with the best play after it."""
        left, choice = self._walk.whole_deck(), lifted(decision, self._walk.rules)
        for card in () if self._walk.rules.game.replace else decision.seen:
            left[0, self._classes[card]] -= 1
        key = choice, left.tobytes(), len(decision.seen)
        if key not in self._answers:
            self._answers[key] = {name: self._value(option, left, key[2]) for name, option in choice.options}
        return dict(self._answers[key])

    def _value(self, option: State, left: Array, drawn: int) -> Fraction:
        if isinstance(option, Choose):
            return max(self._value(inner, left, drawn) for _, inner in option.options)
        walk, rules = self._walk, self._walk.rules
        start = walk.begin(rules.enter(*rules.game._split(option)), left.copy())
        situation: Situations = start.reached
        state = int(situation.state[0])
        if rules.kind[state] == ENDED:
            return Fraction(worth(rules, state))
        while (found := self._find(state, situation.left[0], drawn)) is None:
            # Symmetry can leave a situation under two namings, of which the walk met only the other.
            self._known.append(Valuation(walk.levels(start, drawn), rules, rules.job))
        return found

    def _find(self, state: int, left: Array, drawn: int) -> Fraction | None:
        return next(
            (found for values in self._known if (found := values.at(state, left, drawn)) is not None), None
        )

    def __repr__(self) -> str:
        return f"the best policy for {self._walk.rules.game!r}"
