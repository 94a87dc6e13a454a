"""A stretch of a trial: the play from one decision to the next, or to an end or a tail."""

from collections.abc import Callable
from contextlib import suppress
from math import lcm

import numpy as np

from cardprob.engines.walk.levels import Level, Walk
from cardprob.engines.walk.network import Network
from cardprob.engines.walk.steps import Edges, Situations
from cardprob.engines.walk.tails import Tails
from cardprob.engines.walk.transitions import Transitions, across
from cardprob.maths.arrays import Array, wide_enough
from cardprob.maths.rationals import from_flint, simplest
from cardprob.problems.moves import CHOOSING

from .growth import check_length
from .guards import Fails, never_ends

SHORT = 16  # levels, within which a stretch is not worth searching for cycles


class _Long(Exception):
    """The stretch may come back round."""


class Stretches:
    def __init__(self, tails: Tails) -> None:
        self.space, self.tails = tails.space, tails
        self.walk = Walk(tails.steps, self._stops)

    def _stops(self, situations: Situations, drawn: int) -> Array:
        return (self.space.kind[situations.state] == CHOOSING) | self.tails.among(situations, drawn)

    def along(self, start: Edges) -> tuple[Transitions, Situations]:
        """From each of these edges, by its own number, to the situations at which play next stops."""
        start = start._replace(source=np.arange(len(start.source)))
        with suppress(_Long):
            return across(self._levels(start, _while_short), self.space)
        network = Network(self.space)
        levels = self._levels(start, network.first_visits)
        if network.has_cycle(levels):
            return self._round_cycles(levels, network)
        return across(self.walk.onward(start, 0) if network.has_repeats(levels) else levels, self.space)

    def _levels(self, start: Edges, pick: Callable[[list[Level]], Array]) -> list[Level]:
        def guide(levels: list[Level]) -> Array:
            states, picked = levels[-1].situations.state, pick(levels)
            if self.space.failures and np.isin(states, self.space.failures).any():
                raise Fails
            check_length(self.space, len(levels))
            return picked

        return self.walk.onward(start, 0, guide)

    def _round_cycles(self, levels: list[Level], network: Network) -> tuple[Transitions, Situations]:
        """A gain here is the mean of those that can come, which is all that a decision depends on."""
        chain, first, rows = network.chain(levels), levels[0], []
        if not chain.is_sure_to_end:
            raise never_ends(" in some plays")
        for start in network.by_level[0].tolist():
            chances, totals = chain.moments_from(start, 1)
            for stop, end in enumerate(chain.ends):
                if chances[end]:
                    mean = simplest(from_flint(totals[end] / chances[end]))
                    rows.append((start, stop, self.space.gains[mean,], from_flint(chances[end])))
        source, target, gain, exact = zip(*rows, strict=True)
        scale = lcm(*(chance.denominator for chance in exact))
        ways = wide_enough([int(chance * scale) for chance in exact], scale)
        entering = Transitions(first.source, network.by_level[0][first.target], first.gain, first.ways, 1)
        leaving = Transitions(np.array(source), np.array(target), np.array(gain), ways, scale)
        return entering.then(leaving, self.space), network.situations(levels).take(np.array(chain.ends))


def _while_short(levels: list[Level]) -> Array:
    if len(levels) >= SHORT:
        raise _Long
    return np.arange(len(levels[-1].situations.state))
