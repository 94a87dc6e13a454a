"""The counting graph, which every planner builds and one evaluator counts.

A node holds an integer for each value of a few tallies. An edge adds its source, times its ways, to its
target in the next layer, with the tallies shifted by its gain. The graph starts from one node that holds 1.
"""

from collections.abc import Hashable
from dataclasses import dataclass, field
from itertools import pairwise

import numpy as np

from cardprob.maths.arrays import Array, row_keys, run_starts
from cardprob.maths.lookups import Numbering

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
    outputs: dict[int, Hashable] = field(default_factory=dict)  # the nodes to read, and their keys

    @classmethod
    def of(cls, source: Array, target: Array, ways: Array, gain: Array, gains: list[Tallies]) -> "Layer":
        """The layer of these edges, which may come in any order."""
        order = np.argsort(target.astype(np.min_scalar_type(target.max(initial=0))), kind="stable")
        starts = np.concatenate([[0], np.cumsum(np.bincount(target))])
        return cls(starts, source[order].astype(np.int32), ways[order], gain[order].astype(np.int32), gains)

    def __len__(self) -> int:
        return len(self.starts) - 1

    @property
    def target(self) -> Array:
        return np.repeat(np.arange(len(self)), np.diff(self.starts))

    def fold(self, operation: np.ufunc, by_edge: Array) -> Array:
        """Combine a value for each edge into a value for each node."""
        return operation.reduceat(by_edge, self.starts[:-1]) if len(self) else by_edge


Graph = list[Layer]


def sum_parallel(source: Array, target: Array, ways: Array, gain: Array) -> tuple[Array, Array, Array, Array]:
    """Add up edges that differ only in their ways, and drop those that cancel."""
    if not len(source):
        return source, target, ways, gain
    keys = row_keys(target, gain, source)
    order = np.argsort(keys)
    firsts = run_starts(keys[order])
    total = np.add.reduceat(ways[order], firsts)
    kept = order[firsts[total != 0]]
    return source[kept], target[kept], total[total != 0], gain[kept]


def prune(graph: Graph) -> None:
    """Drop the nodes from which no output can be reached."""
    needed = np.zeros(len(graph[-1]), bool)
    for depth in reversed(range(len(graph))):
        layer = graph[depth]
        needed[list(layer.outputs)] = True
        number = np.cumsum(needed, dtype=np.int32) - 1
        if depth + 1 < len(graph):
            graph[depth + 1].source = number[graph[depth + 1].source]
        sizes = np.diff(layer.starts)
        kept = np.repeat(needed, sizes)
        layer.starts = np.concatenate([[0], np.cumsum(sizes[needed])])
        layer.source, layer.ways, layer.gain = layer.source[kept], layer.ways[kept], layer.gain[kept]
        layer.outputs = {int(number[node]): key for node, key in layer.outputs.items()}
        needed = np.zeros(len(graph[depth - 1]) if depth else 1, bool)
        needed[layer.source] = True


def merge_futures(graph: Graph) -> None:
    """Merge the nodes whose edges out are equal, backwards from the last layer."""
    for after, layer in pairwise(reversed(graph)):
        source, target, ways, gain = sum_parallel(after.source, after.target, after.ways, after.gain)
        merged = _number_futures(layer, source, target, ways, gain)
        _, representatives = np.unique(merged, return_index=True)
        kept = np.isin(source, representatives)
        _rewire(after, merged[source[kept]], target[kept], ways[kept], gain[kept])
        _rewire(layer, layer.source, merged[layer.target], layer.ways, layer.gain)
        layer.outputs = {int(merged[node]): key for node, key in layer.outputs.items()}


def _number_futures(layer: Layer, source: Array, target: Array, ways: Array, gain: Array) -> Array:
    """A number for each node, given the edges out. Nodes share one if their edges and output keys agree."""
    _, way = np.unique(ways, return_inverse=True)  # Python integers cannot be compared as bytes
    order = np.argsort(source, kind="stable")
    edges = np.column_stack([target, gain, way])[order]
    bounds = np.searchsorted(source[order], np.arange(len(layer) + 1)).tolist()
    futures: Numbering[Hashable] = Numbering()
    edges_out = (edges[first:stop].tobytes() for first, stop in pairwise(bounds))
    return np.array([futures[out, layer.outputs.get(node)] for node, out in enumerate(edges_out)])


def _rewire(layer: Layer, source: Array, target: Array, ways: Array, gain: Array) -> None:
    new = Layer.of(source, target, ways, gain, layer.gains)
    layer.starts, layer.source, layer.ways, layer.gain = new.starts, new.source, new.ways, new.gain
