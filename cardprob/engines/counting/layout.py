"""Laying out a counting graph for the kernels: which indices each node holds, and the order of the work."""

from collections.abc import Hashable, Iterator
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from cardprob.maths.arrays import Array, batches_of, distinct_rows, sorting
from cardprob.support.job import Job

from .graph import Graph, Layer
from .kernels import unite
from .packing import Packing

RESIDUE_BYTES = 4
CHUNK = 2 * 10**7  # cell operations in one call of a kernel: some hundredths of a second


class Support(NamedTuple):
    """Which indices each node of a layer holds; `kernels` explains the fields."""

    runs: Array
    first: Array
    offset: Array

    @classmethod
    def of(cls, counts: Array, first: Array, lengths: Array) -> "Support":
        """From each node's number of runs, and each run's first index and length."""
        columns = np.append(0, np.cumsum(counts)), first, np.append(0, np.cumsum(lengths))
        kind = np.int32 if max(abs(first).max(), columns[2][-1]) < 2**31 else np.int64
        return cls(*(column.astype(kind) for column in columns))

    @property
    def cells(self) -> Array:
        return np.diff(self.offset[self.runs]).astype(np.int64)

    def indices(self, node: int) -> list[int]:
        indices: list[int] = []
        for run in range(self.runs[node], self.runs[node + 1]):
            first, cells = int(self.first[run]), int(self.offset[run + 1] - self.offset[run])
            indices += range(first, first + cells)
        return indices


ROOT = Support.of(np.array([1]), np.array([0]), np.array([1]))


@dataclass
class KernelLayer:
    """A layer as the kernels take it."""

    edges: tuple[Array, Array, Array, Array]
    ways: Array  # of each kind of edge
    support: Support
    chunks: list[Array]  # the nodes for each call of a kernel
    work: int  # cell operations in one pass
    outputs: dict[int, Hashable]


def kernel_layers(graph: Graph, packing: Packing, job: Job) -> Iterator[KernelLayer]:
    """Empties `graph`, so that the ways are not held twice."""
    below, widest, depths = ROOT, 0, len(graph)
    for depth in range(depths):
        job.report("Laying out", depth, depths)
        layer = graph.pop(0)
        examples, kind = _kinds(layer)
        shifts = np.array([packing.index(gain) for gain in layer.gains], np.int64)[layer.gain[examples]]
        edges = (layer.starts, layer.source, kind.astype(np.int32), shifts)
        work = layer.fold(np.add, below.cells[layer.source] + 8)
        support = _support(edges, below, _chunks(work), job)
        widest = max(widest, int(below.offset[-1]) + int(support.offset[-1]))
        job.afford(RESIDUE_BYTES * widest, "Counting")
        # Nodes with one last source share most others, which are then still in the processor's cache.
        order, _ = sorting(layer.fold(np.maximum, layer.source))
        chunks = [order[chunk] for chunk in _chunks(work[order])]
        yield KernelLayer(edges, layer.ways[examples], support, chunks, int(work.sum()), layer.outputs)
        below = support


def _kinds(layer: Layer) -> tuple[Array, Array]:
    """An edge of each kind, and the kind of each edge."""
    if layer.ways.dtype == object:
        return distinct_rows(np.unique(layer.ways, return_inverse=True)[1], layer.gain)
    return distinct_rows(layer.ways - layer.ways.min(), layer.gain)


def _chunks(work: Array) -> list[slice]:
    """Ranges of nodes with about equal work."""
    return batches_of(work, max(CHUNK // 20, min(CHUNK, work.sum() // 16)))


def _support(edges: Any, below: Support, chunks: list[slice], job: Job) -> Support:
    """The indices that a layer's nodes hold: the union of their sources', each shifted by its edge."""
    counts = np.zeros(chunks[-1].stop, np.int64)

    def runs_of(chunk: slice) -> Array:
        node, stop = chunk.start, chunk.stop
        room, parts = 2**14, []
        while node < stop:
            job.afford(48 * room, "Counting")
            found, spare = np.empty((2, room, 2), np.int64)
            done = unite(edges, tuple(below), node, stop, counts, found, spare)
            parts.append(found[: counts[node:done].sum()].copy())
            node, room = done, 2 * room
        return np.concatenate(parts)

    parts = list(job.on_cores(runs_of, chunks, len(chunks)))
    job.afford(3 * sum(part.nbytes for part in parts), "Counting")
    first, end = np.concatenate(parts).T
    return Support.of(counts, first, end - first)
