"""Drawing with replacement: the cards left never change, so play is a chain on a game's states alone."""

from collections import Counter
from math import inf

from cardprob.engines.walk.states import GameSpace
from cardprob.maths.search import crawl
from cardprob.problems.moves import CHOOSING, PLAYING

from .endless import Endless

Successors = dict[int, Counter[int]]  # for each state, the cards (or options) that lead to each other


def successors_of(space: GameSpace, most: float = inf) -> Successors:
    """Every state that can arise, from the start on. `TooLarge` if there are more than `most`."""
    successors: Successors = {}

    def expand(state: int) -> Counter[int]:
        # Each state's exact visits can have about as many digits as there are states.
        found = len(space.states)
        space.job.afford(found**2, f"Play without end, through {found:,} states and still more,")
        targets = successors[state] = Counter()
        if space.kind[state] == CHOOSING:
            targets.update(target for target, _, _ in space.options(state))
        elif space.kind[state] == PLAYING:
            for (target, _, _), count in zip(space.arcs_from(state), space.counts, strict=True):
                targets[target] += count
        return targets

    crawl([space.start[0]], expand, most)
    return successors


def chain_of(space: GameSpace, successors: Successors) -> Endless:
    """Of a game with no decisions."""
    node = {state: number for number, state in enumerate(successors)}
    moves = [Counter[tuple[int, int]]() for _ in successors]
    for leaving, (state, targets) in zip(moves, successors.items(), strict=True):
        for (target, gain, _), count in zip(
            space.arcs_from(state) if targets else (), space.counts, strict=False
        ):
            leaving[node[target], gain] += count
    return Endless(space, list(successors), moves)
