"""Evaluating a counting graph with compiled kernels, modulo as many primes as its bound requires."""

from collections.abc import Callable, Hashable
from functools import partial
from itertools import islice, pairwise
from math import prod
from typing import Any

import numpy as np
from flint import fmpz

from cardprob.maths.arrays import Array
from cardprob.support.errors import CardprobError
from cardprob.support.job import Job
from cardprob.support.memory import release_freed_memory
from cardprob.support.spread import spread

from .graph import Graph
from .kernels import gather
from .layout import RESIDUE_BYTES, ROOT, KernelLayer, kernel_layers
from .packing import Packing
from .plain import Outputs

PRIME_BITS = 31
WIDTHS = 4, 2, 1  # primes in one pass. The wider is quicker in all, and needs more memory.
LARGE = 10**9  # cell operations in a pass


def by_residues(graph: Graph, packing: Packing, bound: int, job: Job) -> Outputs:
    layers = list(kernel_layers(graph, packing, job))
    if sum(layer.work for layer in layers) > LARGE:
        release_freed_memory()
    batches = _prime_batches(bound, _width(layers, job))
    found = _all_residues(layers, batches, job)
    primes = [prime for batch in batches for prime in batch]
    outputs = {}
    for layer in layers:
        for node, key in layer.outputs.items():
            numbers = recombine(np.hstack([batch[key] for batch in found]), primes)
            indices = layer.support.indices(node)
            outputs[key] = {packing.tallies(i): n for i, n in zip(indices, numbers, strict=True) if n}
    return outputs


def _width(layers: list[KernelLayer], job: Job) -> int:
    """The widest pass that the memory allows."""
    size = RESIDUE_BYTES * _cells_held(layers)
    job.afford(size, "Counting")
    return next((width for width in WIDTHS if width * size <= job.memory_left()), WIDTHS[-1])


def _cells_held(layers: list[KernelLayer]) -> int:
    """At one time, which is in two layers."""
    return max(map(sum, pairwise(_sizes(layers))))


def _sizes(layers: list[KernelLayer]) -> list[int]:
    """The cells of the root, and of each layer."""
    return [1] + [int(layer.support.offset[-1]) for layer in layers]


def _prime_batches(bound: int, width: int) -> list[tuple[int, ...]]:
    """Primes, so many at a time, whose product without the last, spare one exceeds twice the bound."""
    primes = (n for n in range(2**PRIME_BITS - 1, 0, -2) if fmpz(n).is_prime())
    batches: list[tuple[int, ...]] = []
    while not batches or prod(map(prod, batches)) // batches[-1][-1] <= 2 * bound:
        batches.append(tuple(islice(primes, width)))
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
        buffer = _buffer(layers, len(batches[0]))
        return [_residues(layers, primes, buffer, job, advance) for primes in batches]
    found = []
    for batch in spread(partial(_residues, layers), batches, job.executor):
        found.append(batch)
        advance(total // len(batches))
    return found


def _buffer(layers: list[KernelLayer], width: int) -> Array:
    """Layers take turns at its two ends, in every pass, since fresh pages cost as much as the arithmetic."""
    return np.empty((_cells_held(layers), width), np.int32)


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
    sizes = _sizes(layers)
    buffer = _buffer(layers, len(primes)) if buffer is None else buffer
    buffer[-1] = 1
    below, outputs = (*ROOT, buffer[-1:]), {}
    for depth, layer in enumerate(layers, 1):
        values = buffer[: sizes[depth]] if depth % 2 else buffer[-sizes[depth] :]
        here = (*layer.support, values)
        residues = _centred(layer.ways[:, None], modulus).astype(np.int32)
        ways = (residues, np.abs(residues).max(axis=1))
        fill = partial(
            _fill, (layer.edges, ways, below, here, moduli, primes), int(layer.support.cells.max())
        )
        for _ in job.on_cores(fill, layer.chunks, len(layer.chunks)) if job else map(fill, layer.chunks):
            advance(layer.work // len(layer.chunks))
        for node, key in layer.outputs.items():
            first, end = layer.support.offset[layer.support.runs[node : node + 2]]
            undo = np.array([pow(2, 32 * depth, p) for p in primes])  # each layer has divided by 2**32
            outputs[key] = values[first:end] * undo % modulus
        below = here
    return outputs


def _fill(arguments: tuple[Any, ...], widest: int, nodes: Array) -> None:
    width = len(arguments[-1])
    sums = np.zeros(widest * width + 8, np.int64)
    aligned = sums[-sums.ctypes.data % 64 // 8 :][: widest * width]  # so that no cell spans two cache lines
    gather(*arguments, aligned.reshape(-1, width), nodes)
