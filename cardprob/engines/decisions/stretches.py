"""A stretch of a trial: the play from one decision to the next, or to an end or a tail."""

from abc import abstractmethod
from collections.abc import Callable
from contextlib import suppress
from math import lcm
from typing import NoReturn

import numpy as np

from cardprob.engines.chains.endless import never_ends
from cardprob.engines.chains.network import Network
from cardprob.engines.walk.levels import Level, Walk
from cardprob.engines.walk.space import Space
from cardprob.engines.walk.steps import Edges, Situations
from cardprob.engines.walk.tails import Tails
from cardprob.engines.walk.transitions import Transitions, across
from cardprob.maths.arrays import Array, wide_enough
from cardprob.maths.rationals import from_flint, simplest
from cardprob.problems.decisions import TrialDecision
from cardprob.problems.moves import CHOOSING

SHORT = 16  # levels, within which a stretch is not worth searching for cycles


class HiddenSpace(Space):
    """One whose player is told only part of each state. Its ends are `Finish`es, and it has one tally."""

    @abstractmethod
    def decisions(self, states: Array, *columns: Array) -> tuple[list[TrialDecision], Array, Array]:
        """The different decisions that these states make, split further by any columns.

        Also gives a row at which each is made, and which one each row makes.
        """

    @abstractmethod
    def check_length(self, steps: int) -> None:
        """Refuse play that has gone on too long without coming back to an earlier state."""

    @abstractmethod
    def keep_counter_in_states(self) -> NoReturn:
        """Start again, with no tally."""


class Fails(Exception):
    """Some way of playing makes the trial raise an exception."""


class _Long(Exception):
    """The stretch may come back round."""


class Stretches:
    def __init__(self, space: HiddenSpace, tails: Tails) -> None:
        self.space, self.tails = space, tails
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
            self.space.check_length(len(levels))
            return picked

        return self.walk.onward(start, 0, guide)

    def _round_cycles(self, levels: list[Level], network: Network) -> tuple[Transitions, Situations]:
        """A gain here is the mean of those that can come, which is all that a decision depends on."""
        endless, first, rows = network.chain(levels), levels[0], []
        chain = endless.tallied((1,))
        if endless.stuck:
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
