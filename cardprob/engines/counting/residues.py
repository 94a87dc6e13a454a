"""Evaluating a counting graph with compiled kernels, modulo as many primes as its bound requires."""

from collections.abc import Callable, Hashable, Iterator
from dataclasses import dataclass
from functools import partial
from itertools import islice, pairwise
from math import prod
from typing import Any, NamedTuple

import numpy as np
from flint import fmpz

from cardprob.maths.arrays import Array, batches_of, distinct_rows, sorting
from cardprob.support.errors import CardprobError
from cardprob.support.job import Job
from cardprob.support.memory import release_freed_memory
from cardprob.support.spread import spread

from .graph import Graph, Layer
from .kernels import LANES, gather, unite
from .packing import Packing
from .plain import Outputs

PRIME_BITS = 31
CHUNK = 2 * 10**7  # cell operations in one call of a kernel: some hundredths of a second
LARGE = 10**9  # cell operations in a pass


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


def by_residues(graph: Graph, packing: Packing, bound: int, job: Job) -> Outputs:
    batches = _prime_batches(bound)
    layers = list(_kernel_layers(graph, packing, job))
    if sum(layer.work for layer in layers) > LARGE:
        release_freed_memory()
    found = _all_residues(layers, batches, job)
    primes = [prime for batch in batches for prime in batch]
    outputs = {}
    for layer in layers:
        for node, key in layer.outputs.items():
            numbers = recombine(np.hstack([batch[key] for batch in found]), primes)
            indices = _indices(layer.support, node)
            outputs[key] = {packing.tallies(i): n for i, n in zip(indices, numbers, strict=True) if n}
    return outputs


def _prime_batches(bound: int) -> list[tuple[int, ...]]:
    """Primes, LANES at a time, whose product without the last, spare one exceeds twice the bound."""
    primes = (n for n in range(2**PRIME_BITS - 1, 0, -2) if fmpz(n).is_prime())
    batches: list[tuple[int, ...]] = []
    while not batches or prod(map(prod, batches)) // batches[-1][-1] <= 2 * bound:
        batches.append(tuple(islice(primes, LANES)))
    return batches


def recombine(residues: Array, primes: list[int]) -> list[int]:
    """The signed integers that have these rows of residues, checked against the last, spare prime."""
    *primes, spare = primes
    modulus = prod(primes)
    basis = np.array([modulus // p * pow(modulus // p, -1, p) for p in primes], object)
    numbers = _centred(residues[:, :-1].astype(object) @ basis, modulus)
    if ((numbers - residues[:, -1].astype(object)) % spare).any():
        raise CardprobError("The evaluator's spare residue disagrees: a fault in cardprob or the machine.")
    return numbers.tolist()


def _centred(numbers: Array, modulus: int | Array) -> Array:
    """The residues nearest to zero."""
    return (numbers + modulus // 2) % modulus - modulus // 2


def _indices(support: Support, node: int) -> list[int]:
    indices: list[int] = []
    for run in range(support.runs[node], support.runs[node + 1]):
        first, cells = int(support.first[run]), int(support.offset[run + 1] - support.offset[run])
        indices += range(first, first + cells)
    return indices


def _kernel_layers(graph: Graph, packing: Packing, job: Job) -> Iterator[KernelLayer]:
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
        job.afford(4 * LANES * widest, "Counting")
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


def _all_residues(
    layers: list[KernelLayer], batches: list[tuple[int, ...]], job: Job
) -> list[dict[Hashable, Array]]:
    """A pass for each batch of primes, on the job's executor if it has one."""
    done, total = 0, len(batches) * sum(layer.work for layer in layers)

    def advance(work: int) -> None:
        nonlocal done
        done += work
        job.report("Counting", done, total)

    advance(0)
    if job.executor is None:
        buffer = _buffer(layers)
        return [_residues(layers, primes, buffer, job, advance) for primes in batches]
    found = []
    for batch in spread(partial(_residues, layers), batches, job.executor):
        found.append(batch)
        advance(total // len(batches))
    return found


def _buffer(layers: list[KernelLayer]) -> Array:
    """Layers take turns at its two ends, in every pass, since fresh pages cost as much as the arithmetic."""
    sizes = [1] + [int(layer.support.offset[-1]) for layer in layers]
    return np.empty((max(map(sum, pairwise(sizes))), LANES), np.int32)


def _residues(
    layers: list[KernelLayer],
    primes: tuple[int, ...],
    buffer: Array | None = None,
    job: Job | None = None,
    advance: Callable[[int], None] = lambda work: None,
) -> dict[Hashable, Array]:
    """One pass over the graph: each output's cells modulo these primes."""
    moduli = np.array(
        [primes, [pow(p, -1, 2**32) for p in primes], [2**32 % p for p in primes]], np.uint32
    ).view(np.int32)
    modulus = np.array(primes)
    sizes = [1] + [int(layer.support.offset[-1]) for layer in layers]
    buffer = _buffer(layers) if buffer is None else buffer
    buffer[-1] = 1
    below, outputs = (*ROOT, buffer[-1:]), {}
    for depth, layer in enumerate(layers, 1):
        values = buffer[: sizes[depth]] if depth % 2 else buffer[-sizes[depth] :]
        here = (*layer.support, values)
        residues = _centred(layer.ways[:, None], modulus).astype(np.int32)
        ways = (residues, np.abs(residues).max(axis=1))
        fill = partial(_fill, (layer.edges, ways, below, here, moduli), int(layer.support.cells.max()))
        for _ in job.on_cores(fill, layer.chunks, len(layer.chunks)) if job else map(fill, layer.chunks):
            advance(layer.work // len(layer.chunks))
        for node, key in layer.outputs.items():
            first, end = layer.support.offset[layer.support.runs[node : node + 2]]
            undo = np.array([pow(2, 32 * depth, p) for p in primes])  # each layer has divided by 2**32
            outputs[key] = values[first:end] * undo % modulus
        below = here
    return outputs


def _fill(arguments: tuple[Any, ...], widest: int, nodes: Array) -> None:
    sums = np.zeros((widest + 2) * LANES, np.int64)
    aligned = sums[-sums.ctypes.data % 64 // 8 :][: widest * LANES]  # so that no cell spans two cache lines
    gather(*arguments, aligned.reshape(-1, LANES), nodes)
