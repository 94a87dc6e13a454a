"""Beliefs: the situations that a player cannot tell apart at a decision, each with its weight.

All the beliefs of one round of decisions are run on together, to the next. There they are split by what the
player is told, and those that are equal once scaled merge. The outcome is a graph of decisions and chance.
"""

from collections import Counter
from itertools import count, pairwise
from typing import Any, NamedTuple

import numpy as np
from flint import fmpq

from cardprob.engines.chains.network import numbered
from cardprob.engines.forecast import Forecast, Prospect
from cardprob.engines.walk.steps import Edges, Situations, Stepper
from cardprob.engines.walk.tail_sums import endings
from cardprob.engines.walk.tails import Tails
from cardprob.engines.walk.transitions import Transitions
from cardprob.maths.arrays import Array, distinct_rows, enumerated, run_starts, uniques, wide_enough
from cardprob.maths.lookups import Numbering
from cardprob.maths.rationals import common_multiple, to_flint
from cardprob.problems.decisions import Told
from cardprob.problems.moves import CHOOSING, ENDED
from cardprob.problems.problem import REJECTED, Outcome
from cardprob.support.errors import TooLarge

from .equilibrium import endless_secrets
from .graph import Decisions, Option, worth_of
from .stretches import HiddenSpace, Stretches

ROW_BYTES = 300
ROUNDS_AHEAD = 3  # for which the beliefs are taken to go on multiplying
# Once the same situations have come round again, so many more rounds, or beliefs, may go by without a repeat.
MOST_ROUNDS, MOST_BELIEFS = 150, 50_000


class _Round(NamedTuple):
    """Some options of some beliefs, and the situations in which each may be taken."""

    options: list[Option]
    held: Transitions  # from each option to edges of `taking`, with the belief's weights for ways
    totals: Array  # of each option's weights
    taking: Edges


class _Finishing(NamedTuple):
    """The play of one round that meets no further decision."""

    options: list[Option]
    rows: Transitions
    stops: Situations
    denominators: list[int]  # over which each option's ways are chances


class Beliefs:
    def __init__(self, space: HiddenSpace, tails: Tails) -> None:
        self.space, self.tails = space, tails
        self.steps: Stepper = tails.steps
        self.stretches, self.graph = Stretches(space, tails), Decisions()
        self._situations: Numbering[bytes] = Numbering()
        self._told: Numbering[Told] = Numbering()
        self._beliefs: dict[tuple[Any, ...], int] = {}
        self._finishing: list[_Finishing] = []
        self.has_gains = self._has_fixed_outcomes = False
        self._rounds_met: set[bytes] = set()
        self._came_round: tuple[int, int] | None = None  # the round, and the beliefs by then

    def explored(self) -> "Beliefs":
        only, forecast = np.zeros(1, int), Forecast(self.space.job)
        start = self.steps.begin(self.space.start, self.steps.whole_deck())
        current: _Round | None = _Round([(0, 0)], Transitions.certain(only, only), only + 1, start)
        for depth in count(1):
            if current is None:
                break
            self.space.job.report("Deciding", depth, 0)
            self.space.check_length(depth)
            size = ROW_BYTES * len(current.held.source)
            current = self._next(current, depth)
            forecast.add_layer(size + self.space.new_bytes(), lambda: [Prospect()] * ROUNDS_AHEAD)
        self._finish()
        return self

    def _next(self, current: _Round, depth: int) -> _Round | None:
        stretch, stops = self.stretches.along(current.taking)
        reached = current.held.then(stretch, self.space)
        denominators = [total * stretch.scale for total in current.totals.tolist()]
        self._earn(current.options, reached, denominators)
        kinds = self.space.kind[stops.state]
        self._check_ends(stops.state[kinds == ENDED], is_after_deciding=depth > 1)
        finishing, others = _among(reached, kinds != CHOOSING), stops.take(np.flatnonzero(kinds != CHOOSING))
        self._finishing.append(_Finishing(current.options, finishing, others, denominators))
        if not (kinds == CHOOSING).any():
            return None
        deciding, situations = (
            _among(reached, kinds == CHOOSING),
            stops.take(np.flatnonzero(kinds == CHOOSING)),
        )
        return self._split(current.options, deciding, situations, denominators, depth)

    def _earn(self, options: list[Option], rows: Transitions, denominators: list[int]) -> None:
        """The counter only adds to the outcome, so each gain is earned as it comes."""
        if rows.gain.any():
            self.has_gains = True
            amounts = np.array([amount for (amount,) in self.space.gains], object)
            earned = rows.totals(amounts[rows.gain], len(options))
            for option, total, denominator in zip(options, earned, denominators, strict=True):
                self.graph.earn(option, to_flint(total) / denominator)

    def _check_ends(self, ends: Array, is_after_deciding: bool) -> None:
        """If some outcomes ignore the counter, what it holds so far bears on a decision, so it is state."""
        for finish in (self.space.states[end] for end in uniques(ends).tolist()):
            self._has_fixed_outcomes |= is_after_deciding and not finish.counts
            if not finish.counts or finish.around:
                worth_of(finish.scored(0))
        if self.has_gains and self._has_fixed_outcomes:
            self.space.keep_counter_in_states()

    def _split(
        self,
        options: list[Option],
        rows: Transitions,
        situations: Situations,
        denominators: list[int],
        depth: int,
    ) -> _Round | None:
        """Split each option's situations by what the player is told there. Gives the new beliefs' round."""
        numbers = numbered(situations, self._situations)
        self._refuse_if_endless(numbers, depth)
        told = self._told_at(situations)
        example, place = distinct_rows(told, numbers)  # an order that no round or level affects
        rows = rows._replace(target=place[rows.target], gain=np.zeros_like(rows.gain)).merged()
        situations, numbers, told = situations.take(example), numbers[example], told[example]
        firsts = run_starts(rows.source * len(self._told) + told[rows.target])
        lengths, masses = np.diff(firsts, append=len(rows.source)), np.add.reduceat(rows.ways, firsts)
        weights = rows.ways // np.repeat(np.gcd.reduceat(rows.ways, firsts), lengths)
        beliefs, is_new = self._numbered(numbers[rows.target], weights, firsts, told[rows.target[firsts]])
        for option, belief, mass in zip(rows.source[firsts].tolist(), beliefs, masses.tolist(), strict=True):
            self.graph.lead(options[option], belief, fmpq(mass, denominators[option]))
        if not is_new.any():
            return None
        kept = np.repeat(is_new, lengths)
        new = np.array(beliefs)[is_new].tolist()
        return self._round(new, lengths[is_new], rows.target[kept], weights[kept], situations)

    def _told_at(self, situations: Situations) -> Array:
        decisions, _, which = self.space.decisions(situations.state)
        return np.array([self._told[decision.told()] for decision in decisions])[which]

    def _numbered(
        self, situations: Array, weights: Array, firsts: Array, told: Array
    ) -> tuple[list[int], Array]:
        """The number of the belief that each run of rows makes, and whether it is new."""
        every_told, situation, weight = list(self._told), situations.tolist(), weights.tolist()
        beliefs, is_new = [], []
        for (first, stop), shown in zip(
            pairwise([*firsts.tolist(), len(weight)]), told.tolist(), strict=True
        ):
            key = (*situation[first:stop], *weight[first:stop])
            is_new.append(key not in self._beliefs)
            if is_new[-1]:
                self._beliefs[key] = self.graph.add(every_told[shown])
            beliefs.append(self._beliefs[key])
        return beliefs, np.array(is_new)

    def _round(
        self, beliefs: list[int], lengths: Array, at: Array, weights: Array, situations: Situations
    ) -> _Round:
        """Every option of these beliefs, whose situations and weights lie end to end."""
        used, at = np.unique(at, return_inverse=True)
        taking = self.steps.by_choice(situations.take(used))
        widths = np.array([len(self.graph.arena[belief]) for belief in beliefs])
        owner = np.repeat(np.arange(len(beliefs)), lengths)
        row, option = enumerated(widths[owner])
        source, edge = (
            (np.cumsum(widths) - widths)[owner[row]] + option,
            run_starts(taking.source)[at[row]] + option,
        )
        totals = np.add.reduceat(weights, np.cumsum(lengths) - lengths)
        most = int(totals.max())
        held = Transitions(source, edge, np.zeros_like(source), wide_enough(weights, most)[row], most)
        options = [
            (b, option) for b, width in zip(beliefs, widths.tolist(), strict=True) for option in range(width)
        ]
        return _Round(options, held, np.repeat(totals, widths), taking)

    def _refuse_if_endless(self, situations: Array, depth: int) -> None:
        met = uniques(situations).tobytes()
        if self._came_round is None and met in self._rounds_met:  # which proves that play can go on for ever
            if self.graph.has_secrets():
                raise endless_secrets()
            self._came_round = depth, len(self._beliefs)
        self._rounds_met.add(met)
        rounds, beliefs = self._came_round or (depth, len(self._beliefs))
        if depth > rounds + MOST_ROUNDS or len(self._beliefs) > beliefs + MOST_BELIEFS:
            raise TooLarge(
                "Decisions can go on without end, and the player's beliefs do not repeat: after "
                f"{depth:,} decisions, the odds of what is hidden from them are still taking new values. "
                "Put a bound on the loop, or add what is hidden to knowing."
            )

    def _finish(self) -> None:
        """Earn the outcomes. The tails of all rounds are summed together."""
        ending = endings(self.tails, Situations.joined(finishing.stops for finishing in self._finishing))
        sizes = [len(finishing.stops.state) for finishing in self._finishing]
        self._ending, self.has_gains = ending, self.has_gains or bool(ending.gain.any())
        self._check_ends(ending.target[ending.source >= sizes[0]], is_after_deciding=True)
        means, rejections, scale = self._at_the_end(ending, sum(sizes))
        for (options, rows, _, denominators), first in zip(
            self._finishing, np.cumsum([0, *sizes]), strict=False
        ):
            earned = rows.totals(means[first + rows.target], len(options))
            rejected = (
                rows.totals(rejections[first + rows.target], len(options)) if rejections.any() else None
            )
            for option in uniques(rows.source).tolist():
                over = denominators[option] * scale
                lost = 0 if rejected is None else rejected[option]
                self.graph.end(options[option], fmpq(earned[option], over), fmpq(lost, over))

    def outcomes(self, taken: dict[Option, Any]) -> dict[Outcome, int]:
        """The weight of each, if each option is taken so many times on average, and nothing `has_gains`."""
        shares = [
            [
                taken.get(option, 0) / fmpq(over)
                for option, over in zip(part.options, part.denominators, strict=True)
            ]
            for part in self._finishing
        ]
        scale = common_multiple({int(share.q) for part in shares for share in part})
        at_stops = []
        for (_, rows, stops, _), part in zip(self._finishing, shares, strict=True):
            weights = np.array([int((share * scale).p) for share in part], object)
            rows = rows.take(weights.astype(bool)[rows.source])
            at_stops.append(rows.reversed().totals(weights[rows.source], len(stops.state)))
        at_stop = np.concatenate(at_stops)
        ending = self._ending.take(at_stop.astype(bool)[self._ending.source])
        at_ends = ending.reversed().totals(at_stop[ending.source], len(self.space.states))
        found: Counter[Outcome] = Counter()
        for end in np.flatnonzero(at_ends).tolist():
            found[self.space.states[end].scored(0)] += at_ends[end]
        return found

    def _at_the_end(self, ending: Transitions, stops: int) -> tuple[Array, Array, int]:
        """From each stop: the mean outcome, and the chance of failing a `given`, as integers over a scale."""
        finishes = {end: self.space.states[end] for end in uniques(ending.target).tolist()}
        worths = {end: 0 if finish.counts else worth_of(finish.outcome) for end, finish in finishes.items()}
        means, scale = ending.means(worths, [amount for (amount,) in self.space.gains], stops)
        rejected = [end for end, finish in finishes.items() if finish.outcome is REJECTED]
        failing = ending.take(np.isin(ending.target, rejected))
        return means, failing.totals(np.array(scale // ending.scale, object), stops), scale


def _among(rows: Transitions, targets: Array) -> Transitions:
    """The rows that lead to the marked targets, which are numbered afresh."""
    kept = rows.take(targets[rows.target])
    return kept._replace(target=(np.cumsum(targets) - 1)[kept.target])
