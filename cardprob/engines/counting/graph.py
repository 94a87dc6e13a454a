"""The counting graph, which every planner builds and one evaluator counts.

A node holds an integer for each value of a few tallies. An edge adds its source, times its ways, to its
target in the next layer, with the tallies shifted by its gain. The graph starts from one node that holds 1.
"""

from collections.abc import Hashable
from dataclasses import dataclass

import numpy as np

from cardprob.maths.arrays import Array, sorting

Tallies = tuple[int, ...]
Polynomial = dict[Tallies, int]  # what a node holds: the ways to each value of the tallies


@dataclass
class Layer:
    """The edges into one layer of nodes, sorted by target. Every node has at least one."""

    starts: Array  # the edges into node t are starts[t] : starts[t + 1]
    source: Array
    ways: Array  # int64, or Python integers where those would overflow
    gain: Array  # an index into `gains`
    gains: list[Tallies]
    outputs: dict[int, Hashable]  # the nodes to read, and their keys

    @classmethod
    def of(
        cls,
        source: Array,
        target: Array,
        ways: Array,
        gain: Array,
        gains: list[Tallies],
        outputs: dict[int, Hashable],
    ) -> "Layer":
        """The layer of these edges, which may come in any order."""
        order, _ = sorting(target)
        starts = np.concatenate([[0], np.cumsum(np.bincount(target))])
        source, gain = source.astype(np.int32, copy=False), gain.astype(np.int32, copy=False)
        return cls(starts, source[order], ways[order], gain[order], gains, outputs)

    def __len__(self) -> int:
        return len(self.starts) - 1

    @property
    def target(self) -> Array:
        return np.repeat(np.arange(len(self)), np.diff(self.starts))

    def fold(self, operation: np.ufunc, by_edge: Array) -> Array:
        """Combine a value for each edge into a value for each node."""
        return operation.reduceat(by_edge, self.starts[:-1]) if len(self) else by_edge


Graph = list[Layer]
