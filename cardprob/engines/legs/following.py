"""Walking a trial under a policy. Each decision is then one more step of chance."""

from collections import defaultdict
from contextlib import nullcontext
from fractions import Fraction
from functools import partial
from typing import Any

import numpy as np

from cardprob.cards.chance import CURRENT
from cardprob.engines.walk.space import narrowed
from cardprob.engines.walk.steps import Edges, Situations, Stepper, weighed
from cardprob.maths.arrays import Array, enumerated, integers
from cardprob.maths.lookups import Numbering
from cardprob.outside.watching import watched
from cardprob.problems.decisions import Rememberer, TrialDecision, decided_by
from cardprob.problems.moves import CHOOSING
from cardprob.problems.problem import Policy
from cardprob.program.replay.paths import every_path
from cardprob.results.laws.law import whole_weights

from .trial_space import TrialSpace

Memories = tuple[int, ...]  # one for each rememberer
Pick = tuple[int, int, int]  # an option, its ways, and the memory after it


class Consults(Exception):
    """The policy has consulted another, whose memory must be carried from the start."""


class Following(Stepper):
    space: TrialSpace

    def __init__(self, space: TrialSpace, policy: Policy | None) -> None:
        super().__init__(space)
        self.policy, self.is_trusted = policy, False
        self._known: dict[tuple[TrialDecision, Memories], list[Pick]] = {}
        self._floats: dict[float, Any] = {}
        self._rememberers: list[Rememberer] = []
        self._memories: Numbering[Memories] = Numbering({(): 0})

    def must_choose(self, situations: Situations) -> bool:
        return False

    def memories_at(self, situations: Situations) -> tuple[list[TrialDecision], list[Memories], Array]:
        """The different decisions, what is remembered at each, and which each situation makes."""
        memory = situations.left[:, -1]
        decisions, examples, which = self.space.decisions(situations.state, memory)
        every = list(self._memories)
        remembered = [every[number] or (0,) * len(self._rememberers) for number in memory[examples].tolist()]
        return decisions, remembered, which

    def _chance_edges(self, situations: Situations) -> list[Edges]:
        deciding = np.flatnonzero(self.space.kind[situations.state] == CHOOSING)
        decided = [self._decide(situations, deciding)] if len(deciding) else []
        return [*super()._chance_edges(situations), *decided]

    def _decide(self, situations: Situations, deciding: Array) -> Edges:
        decisions, remembered, which = self.memories_at(situations.take(deciding))
        picks = self._all_picks(list(zip(decisions, remembered, strict=True)))
        widths = np.array(list(map(len, picks)))
        option, ways, memory = zip(*(pick for each in picks for pick in each), strict=True)
        owner, offset = enumerated(widths[which])
        pick, memories = (np.cumsum(widths) - widths)[which[owner]] + offset, narrowed(np.array(memory))
        source, taken = deciding[owner], np.array(option)[pick]
        left = situations.left[source].astype(np.promote_types(situations.left.dtype, memories.dtype))
        left[:, -1] = memories[pick]
        states, state_of = np.unique(situations.state[source], return_inverse=True)
        options, arcs, _ = self.space.branching(states)
        arcs = arcs[(np.cumsum(options) - options)[state_of] + taken]
        return weighed(self._follow(source, taken, integers(ways)[pick], left, arcs))

    def _all_picks(self, asked: list[tuple[TrialDecision, Memories]]) -> list[list[Pick]]:
        """The user's policy is a real function, so it is watched as a replayed trial is."""
        if unknown := [key for key in asked if key not in self._known]:
            with (
                nullcontext() if self.is_trusted else watched(lambda: {"the policy": self.policy}),
                decided_by(None),
            ):
                self._known.update((key, self._picks(*key)) for key in unknown)
        return list(map(self._known.__getitem__, asked))

    def _picks(self, decision: TrialDecision, memories: Memories) -> list[Pick]:
        """A policy may be random."""
        assert self.policy is not None
        chances: dict[int, Fraction] = defaultdict(Fraction)
        ask = partial(decision.put_to, self.policy, partial(self._memory_of, memories))
        for picked, path in every_path(ask, self._floats):
            chances[picked] += path.chance()
        weights = whole_weights(chances) if len(chances) > 1 else {picked: 1}
        return [(option, ways, self._after(memories, decision, option)) for option, ways in weights.items()]

    def _after(self, memories: Memories, decision: TrialDecision, picked: int) -> int:
        pairs = zip(self._rememberers, memories, strict=True)
        return self._memories[
            tuple([other.after(memory, decision.told(), picked) for other, memory in pairs])
        ]

    def _memory_of(self, memories: Memories, rememberer: Any) -> int:
        if rememberer not in self._rememberers:
            self._rememberers.append(rememberer)
            self._known.clear()
            CURRENT.get().halt(Consults())
        return memories[self._rememberers.index(rememberer)]
