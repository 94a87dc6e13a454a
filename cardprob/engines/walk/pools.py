"""Pools: labels that no future of a state tells apart, though earlier states did.

Once the highest card so far is a nine, all the lower ones are alike. So their counts are added up in one
column of the cards left, and situations that differ only in which of them are gone become equal.
"""

from collections import defaultdict, deque
from functools import lru_cache

import numpy as np

from cardprob.maths.arrays import Array, distinct_rows
from cardprob.problems.moves import CHOOSING, PLAYING
from cardprob.support.deadline import check_time
from cardprob.support.errors import OutOfTime, OverBudget

from .levels import Level, Walk
from .space import Arc, Classes
from .states import GameSpace
from .steps import ToldApart

FIRST_EDGES, SMALL_LEVEL = 4000, 500  # of the walk and of its last level, before there is any search
FIRST_SEARCH = 4000  # moves. Later, a search may make one for each ten edges, or twenty of the next level's.
LAST_SEARCH = 300_000  # before a refusal
WORTH_IT = 0.7  # of a level's situations, if no more are left once they are pooled


def levels_with_pools(walk: Walk, space: GameSpace) -> list[Level]:
    """The walk, which starts again with pools if they turn out to help."""
    if space.replace or space.naming.merges:
        return walk.levels()
    search = _Search(space, walk)
    try:
        return walk.levels(search.guide)
    except OutOfTime:
        raise
    except OverBudget:
        if space.pools or search.pools or not search.found(LAST_SEARCH):
            raise
    space.pools = search.pools
    return walk.levels()


class Pools:
    def __init__(self, apart: dict[int, int], labels: int) -> None:
        """`apart` has, for each state, a bit for each pair of labels that it or a later state tells apart."""
        masks = {
            mask: number for number, mask in enumerate(dict.fromkeys([2**labels**2 - 1, *apart.values()]))
        }
        self._pattern = np.zeros(max(apart) + 2, int)  # by state. The last is for any state that came later.
        self._pattern[list(apart)] = [masks[mask] for mask in apart.values()]
        self._firsts = np.array([_first_alike(mask, labels) for mask in masks])  # by pattern and label
        self._classes: Classes = []
        self._columns = self._firsts

    def pooled(self, states: Array, left: Array, classes: Classes) -> Array:
        if classes != self._classes:
            self._classes, self._columns = classes, np.array([_columns(row, classes) for row in self._firsts])
        columns = self._columns[self._pattern[np.minimum(states, len(self._pattern) - 1)]]
        pooled = np.zeros(left.size, np.int64)
        np.add.at(
            pooled,
            (columns + np.arange(0, left.size, len(classes))[:, None]).ravel(),
            left.ravel().astype(np.int64),
        )
        return pooled.reshape(left.shape).astype(left.dtype)


def _first_alike(mask: int, labels: int) -> Array:
    bits = np.unpackbits(
        np.frombuffer(mask.to_bytes(labels**2 // 8 + 1, "little"), np.uint8), bitorder="little"
    )
    return (bits[: labels**2].reshape(labels, labels) & ~np.eye(labels, dtype=bool)).argmin(axis=1)


def _columns(firsts: Array, classes: Classes) -> list[int]:
    """The column that each class's cards go to. A class that spans two pools keeps its own."""
    columns: dict[int, int] = {}
    pools = [set(firsts[labels].tolist()) for labels in classes]
    return [columns.setdefault(min(pool), i) if len(pool) == 1 else i for i, pool in enumerate(pools)]


class _Search:
    """Asks for every move of every state, whatever the cards left, so it waits until the walk is large."""

    def __init__(self, space: GameSpace, walk: Walk) -> None:
        self.space, self.steps = space, walk.steps
        self.pools: Pools | None = None
        self._edges_wanted = FIRST_EDGES

    def guide(self, levels: list[Level]) -> Array:
        states, left = levels[-1].situations
        coming = int(np.count_nonzero(left[self.space.kind[states] == PLAYING])) // 2
        edges = sum(len(level.source) for level in levels) + coming
        edges = edges if len(levels[-1].source) >= SMALL_LEVEL else 0
        if edges >= self._edges_wanted and not self.space.pools:
            self._edges_wanted = 3 * edges
            if pools := self.found(max(edges // 10, FIRST_SEARCH)):
                kept, _ = distinct_rows(states, *pools.pooled(states, left.astype(int), self.steps.classes).T)
                if len(kept) <= WORTH_IT * len(states):
                    self.space.pools = pools
                    raise ToldApart
        return np.arange(len(states))

    def found(self, most_moves: int) -> Pools | None:
        if self.pools is None and (graph := self._graph(most_moves)):
            self.pools = Pools(_spread_back(*graph), len(self.space.labels))
        return self.pools

    def _graph(self, most_moves: int) -> tuple[dict[int, int], dict[int, set[int]]] | None:
        """The pairs that each state tells apart, and its predecessors. None if there are too many states."""
        space, labels = self.space, list(range(len(self.space.labels)))
        apart: dict[int, int] = {}
        predecessors: dict[int, set[int]] = defaultdict(set)
        queue = deque([(space.start[0], 0)])  # each state with the cards drawn, the fewest first
        while queue:
            space.job.check_time()
            state, drawn = queue.popleft()
            if state in apart:
                continue
            draws = space.kind[state] == PLAYING and drawn != space.limit
            arcs = space.arcs_if_sound(state, labels) if draws else []
            apart[state] = _pairs_apart(arcs)
            targets = {arc[0] for arc in arcs if arc}
            queue.extend((target, drawn + 1) for target in targets)
            if space.kind[state] == CHOOSING:
                targets = self._options(state)
                queue.extendleft((target, drawn) for target in targets)
            for target in targets:
                predecessors[target].add(state)
            if (most_moves := most_moves - len(arcs)) < 0:
                return None
        return apart, predecessors

    def _options(self, state: int) -> set[int]:
        try:
            return {target for target, _, _ in self.space.options(state)}
        except Exception:  # if the decision does arise, the walk will raise this
            return set()


def _pairs_apart(arcs: list[Arc | None]) -> int:
    """A move that fails is like no other."""
    firsts: dict[Arc, int] = {}
    return _mask_of(
        tuple([firsts.setdefault(arc, label) if arc else label for label, arc in enumerate(arcs)])
    )


@lru_cache(1024)
def _mask_of(keys: tuple[int, ...]) -> int:
    alike: dict[int, int] = defaultdict(int)
    for label, key in enumerate(keys):
        alike[key] |= 1 << label
    return sum((alike[key] ^ (2 ** len(keys) - 1)) << label * len(keys) for label, key in enumerate(keys))


def _spread_back(apart: dict[int, int], predecessors: dict[int, set[int]]) -> dict[int, int]:
    changed = dict.fromkeys(apart)  # a stack that holds each state once
    while changed:
        check_time()
        state, _ = changed.popitem()
        for earlier in predecessors[state]:
            if apart[state] & ~apart[earlier]:
                apart[earlier] |= apart[state]
                changed[earlier] = None
    return apart
