"""Making a counting graph smaller, by merging the nodes that have one future and dropping those with none."""

from collections.abc import Hashable
from typing import NamedTuple

import numpy as np

from cardprob.maths.arrays import Array, batches_of, distinct_rows, enumerated, row_keys, run_starts, sorting
from cardprob.support.job import Job
from cardprob.support.memory import release_freed_memory

from .graph import Graph, Layer, Tallies

BATCH, LARGE = 2**16, 10**8  # edges
DROPPED = -1


class Wiring(NamedTuple):
    """Edges, sorted by source."""

    source: Array
    target: Array
    ways: Array
    gain: Array

    def take(self, which: Array | slice) -> "Wiring":
        """By a mask, or a slice."""
        if not isinstance(which, slice) and which.all():
            return self
        return Wiring(*(column[which] for column in self))

    @classmethod
    def joined(cls, parts: list["Wiring"]) -> "Wiring":
        return parts[0] if len(parts) == 1 else cls(*map(np.concatenate, zip(*parts, strict=True)))

    def summed(self) -> "Wiring":
        """With the edges that differ only in their ways added up. They may have come in any order."""
        if not len(self.source):
            return self
        order, keys = sorting(row_keys(self.source - self.source.min(), self.target, self.gain))
        firsts = run_starts(keys)
        kept, ways = order[firsts], np.add.reduceat(self.ways[order], firsts)
        return Wiring(self.source[kept], self.target[kept], ways, self.gain[kept])


class Draft(NamedTuple):
    """A layer that is still to be merged."""

    edges: Wiring
    gains: list[Tallies]
    outputs: dict[int, Hashable]  # no two of which have one key


def merged(drafts: list[Draft], job: Job) -> Graph:
    """Works backwards from the last layer. Empties `drafts`, so that the edges are not held twice."""
    if sum(len(draft.edges.source) for draft in drafts) > LARGE:
        release_freed_memory()
    graph: Graph = []
    number, _ = _futures(drafts[-1].edges.take(slice(0)), _nodes(drafts[-1]), drafts[-1].outputs)
    while drafts:
        edges, gains, outputs = drafts.pop()
        job.report("Merging", len(graph), len(graph) + len(drafts) + 1)
        job.afford(60 * len(edges.source), "Counting")
        outputs = {int(number[node]): key for node, key in outputs.items()}
        edges = _retargeted(edges, number, job)
        number, is_first = _futures(edges, _nodes(drafts[-1]), drafts[-1].outputs) if drafts else _ROOT
        source, target, ways, gain = edges.take(is_first[edges.source])
        graph.append(Layer.of(number[source], target, ways, gain, gains, outputs))
    return graph[::-1]


_ROOT = np.zeros(1, np.int32), np.ones(1, bool)


def _nodes(draft: Draft) -> int:
    return int(draft.edges.target.max()) + 1


def _retargeted(edges: Wiring, number: Array, job: Job) -> Wiring:
    """Edges may then cancel, but a node must keep at least one."""

    def retargeted(sources: slice) -> Wiring:
        part = edges.take(slice(starts[sources.start], starts[sources.stop]))
        part = part._replace(target=number[part.target])
        return part.take(part.target != DROPPED).summed()

    if (number == np.arange(len(number))).all() or not len(edges.source):
        return edges
    starts = np.append(run_starts(edges.source), len(edges.source))
    batches = batches_of(np.diff(starts), BATCH)
    edges = Wiring.joined(list(job.on_cores(retargeted, batches, len(batches))))
    counts, is_reached = edges.ways != 0, np.zeros(len(number), bool)
    is_reached[edges.target[counts]] = True
    return edges.take(counts | ~is_reached[edges.target])


def _futures(edges: Wiring, nodes: int, outputs: dict[int, Hashable]) -> tuple[Array, Array]:
    """Each source's new number, which those with equal edges share; and whether it is the first to get it."""
    sizes, own = np.bincount(edges.source, minlength=nodes), np.arange(nodes)
    first = _first_alike(edges, sizes)
    is_output = np.zeros(nodes, bool)
    is_output[list(outputs)] = True
    first = np.where(is_output | is_output[first], own, first)
    is_first = (first == own) & ((sizes > 0) | is_output)
    return np.where(is_first[first], np.cumsum(is_first)[first] - 1, DROPPED).astype(np.int32), is_first


def _first_alike(edges: Wiring, sizes: Array) -> Array:
    """A hash suggests an earlier source with the same edges, which is then checked edge by edge."""
    starts, hashes = np.cumsum(sizes) - sizes, np.zeros(len(sizes), np.int64)
    low_ways = edges.ways if edges.ways.dtype == np.int64 else (edges.ways % 2**61).astype(np.int64)
    mixed = (edges.target * np.int64(2654435761) + edges.gain) * np.int64(6364136223846793005) + low_ways
    mixed *= mixed >> 29
    hashes[sizes > 0] = np.add.reduceat(mixed, starts[sizes > 0]) >> 24 & 2**31 - 1
    examples, which = distinct_rows(hashes, sizes)
    first = examples[which]
    later = np.flatnonzero(first != np.arange(len(first)))
    owner, offset = enumerated(sizes[later])
    own, others = starts[later][owner] + offset, starts[first[later]][owner] + offset
    differs = np.any([column[own] != column[others] for column in edges[1:]], axis=0)
    first[later[owner[differs]]] = later[owner[differs]]
    return first
