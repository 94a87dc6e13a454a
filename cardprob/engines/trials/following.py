"""Walking a trial under a policy. Each decision is then one more step of chance."""

from collections import defaultdict
from fractions import Fraction
from functools import partial
from typing import Any

import numpy as np

from cardprob.cards.chance import CURRENT
from cardprob.engines.walk.space import Arc, narrowed
from cardprob.engines.walk.steps import Edges, Situations, Stepper, weighed
from cardprob.maths.arrays import Array, enumerated, integers
from cardprob.maths.lookups import Numbering
from cardprob.problems.decisions import Rememberer, TrialDecision
from cardprob.problems.moves import CHOOSING, Policy
from cardprob.results.laws import whole_weights

from .every_path import every_path
from .trial_space import TrialSpace

Memories = tuple[int, ...]  # one for each rememberer


class Consults(Exception):
    """The policy has consulted another, whose memory must be carried from the start."""


class Following(Stepper):
    space: TrialSpace

    def __init__(self, space: TrialSpace, policy: Policy | None) -> None:
        super().__init__(space)
        self.policy = policy
        self._rememberers: list[Rememberer] = []
        self._memories: Numbering[Memories] = Numbering({(): 0})

    def must_choose(self, situations: Situations) -> bool:
        return False

    def memories_at(self, situations: Situations) -> tuple[list[TrialDecision], list[Memories], Array, Array]:
        """The different decisions, what is remembered at each, its state, and which each situation makes."""
        memory = situations.left[:, -1]
        decisions, examples, which = self.space.decisions(
            situations.state, self.by_pile(situations.left), memory
        )
        every = list(self._memories)
        remembered = [every[number] or (0,) * len(self._rememberers) for number in memory[examples].tolist()]
        return decisions, remembered, situations.state[examples], which

    def _chance_edges(self, situations: Situations) -> list[Edges]:
        deciding = np.flatnonzero(self.space.kind[situations.state] == CHOOSING)
        decided = [self._decide(situations, deciding)] if len(deciding) else []
        return [*super()._chance_edges(situations), *decided]

    def _decide(self, situations: Situations, deciding: Array) -> Edges:
        decisions, remembered, states, which = self.memories_at(situations.take(deciding))
        picks = list(map(self._picks, decisions, remembered, states.tolist()))
        widths = np.array(list(map(len, picks)))
        option, ways, memory, arcs = zip(*(pick for each in picks for pick in each), strict=True)
        owner, offset = enumerated(widths[which])
        pick, memories = (np.cumsum(widths) - widths)[which[owner]] + offset, narrowed(np.array(memory))
        left = situations.left[deciding[owner]].astype(
            np.promote_types(situations.left.dtype, memories.dtype)
        )
        left[:, -1] = memories[pick]
        return weighed(
            self._follow(
                deciding[owner], np.array(option)[pick], integers(ways)[pick], left, np.array(arcs)[pick]
            )
        )

    def _picks(
        self, decision: TrialDecision, memories: Memories, state: int
    ) -> list[tuple[int, int, int, Arc]]:
        """A policy may be random. For each option that it may pick: its ways, the memory after, its arc."""
        assert self.policy is not None
        chances: dict[int, Fraction] = defaultdict(Fraction)
        ask = partial(decision.put_to, self.policy, partial(self._memory_of, memories))
        for picked, path in every_path(ask, self.space.explorer.program.floats):
            chances[picked] += path.chance()
        node, weights = (
            self.space.states[state].node,
            whole_weights(chances) if len(chances) > 1 else {picked: 1},
        )
        return [
            (option, ways, self._after(memories, decision, option), self.space.after(node, option))
            for option, ways in weights.items()
        ]

    def _after(self, memories: Memories, decision: TrialDecision, picked: int) -> int:
        pairs = zip(self._rememberers, memories, strict=True)
        return self._memories[
            tuple([other.after(memory, decision.told(), picked) for other, memory in pairs])
        ]

    def _memory_of(self, memories: Memories, rememberer: Any) -> int:
        if rememberer not in self._rememberers:
            self._rememberers.append(rememberer)
            CURRENT.get().halt(Consults())
        return memories[self._rememberers.index(rememberer)]
