"""A trial's states and moves in arrays, so that a leg's many can be added at once. Equal nodes become one."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from cardprob.engines.decisions.stretches import HiddenSpace
from cardprob.engines.walk.space import Classes
from cardprob.maths.arrays import Array, enumerated
from cardprob.maths.lookups import Numbering
from cardprob.problems.moves import ENDED, PLAYING, ROLLING
from cardprob.support.job import Job

from .piles import Transfers
from .states import Finish, Growing

NODE_SECONDS = 1.2e-6
STATE_BYTES = 250


def as_bytes(rows: Array) -> list[bytes]:
    rows = np.ascontiguousarray(rows, np.int32).reshape(len(rows), -1)
    return rows.view(f"V{4 * rows.shape[1]}").ravel().tolist()


class TrialGraph(HiddenSpace):
    """The last column of the cards left holds what a policy remembers."""

    probes = 0  # since they would break up the batches of states that share a leg

    def __init__(self, job: Job) -> None:
        super().__init__(1, job)
        self.transfers = Transfers()
        self._spans = Growing(2)  # by state: its first branch, and how many it has
        self._branches = Growing(4)  # an arc, and the number of its ways
        self._ways: Numbering[int] = Numbering({1: 0})
        self._nodes: dict[Any, dict[bytes, int]] = {}
        self._billed = 0

    @property
    def piles(self) -> int:  # type: ignore[override]
        return self.transfers.slots

    def numbered(
        self, kind: int, keys: list[Any], known: dict[Any, int], about: Any, pile: int = 0
    ) -> tuple[Array, Array]:
        """The state with each key, and the places of those that are new."""
        self.job.spend(NODE_SECONDS * len(keys))
        first, before = len(self.states), len(known)
        states = np.array([known.setdefault(key, first + len(known) - before) for key in keys])
        self._add_states(kind, [about] * (len(known) - before), pile)
        numbers, places = np.unique(states, return_index=True)
        return states, places[numbers >= first]

    def end(self, finish: Finish) -> int:
        is_new = finish not in self._numbers[ENDED]
        state = self._number(ENDED, finish)
        if is_new and finish.failure:
            self.failures.append(state)
        return state

    def drawing(self, slot: int, labels: list[int], arcs: Array) -> Array:
        """A state for each row of arcs, which has one for each of these labels."""
        self._allow_labels(len(self.transfers.labels))
        known = self._nodes.setdefault((slot, *labels), {})
        states, new = self.numbered(PLAYING, as_bytes(arcs), known, None, slot)
        self._arcs[states[new]] = arcs[new, :1]  # for labels that cannot be in the pile
        self._arcs[states[new, None], labels] = arcs[new]
        return states

    def rolling(self, weights: Sequence[int], arcs: Array) -> Array:
        """A state for each row of arcs, which has one for each of these weights."""
        states, new = self.numbered(
            ROLLING, as_bytes(arcs), self._nodes.setdefault((None, *weights), {}), None
        )
        ways = np.tile([self._ways[weight] for weight in weights], len(new))
        self.set_branches(states[new], np.full(len(new), len(weights)), arcs[new].reshape(-1, 3), ways)
        return states

    def spans(self) -> Array:
        if (more := len(self.states) - self._spans.size) > 0:
            self._spans.extend(np.zeros((more, 2)))
        return self._spans.rows

    def set_branches(self, states: Array, widths: Array, arcs: Array, ways: Array | int = 0) -> None:
        first = self._branches.extend(np.column_stack([arcs, np.broadcast_to(ways, len(arcs))]))
        self.spans()[states] = np.column_stack([first + np.cumsum(widths) - widths, widths])

    def branching(self, states: Array) -> tuple[Array, Array, Array]:
        firsts, widths = self.spans()[states].T
        owner, offset = enumerated(widths)
        branches = self._branches.rows[firsts[owner] + offset]
        used, which = np.unique(branches[:, 3], return_inverse=True)
        ways = list(self._ways) if used.any() else [1]
        values = [ways[number] for number in used.tolist()]
        fits = max(values) * int(widths.max()) < 2**62
        return widths, branches[:, :3], np.array(values, np.int64 if fits else object)[which]

    def classes(self, so_far: Classes) -> Classes:
        self._allow_labels(len(self.transfers.labels))
        return self.transfers.classes(so_far)

    def first_left(self, classes: Classes) -> Array:
        return np.zeros((1, self.piles * len(classes) + 1), np.int8)

    def transferred(self, left: Array, arcs: Array, classes: Classes) -> Array:
        return self.transfers.made(left, arcs[:, 2], classes)

    def new_bytes(self) -> int:
        new, self._billed = len(self.states) - self._billed, len(self.states)
        return STATE_BYTES * new

    def room(self, classes: Classes, drawn: int, levels: int) -> list[float]:
        return [1] * levels
