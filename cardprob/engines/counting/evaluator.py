"""The evaluator of counting graphs: it picks plain integers or compiled residues by estimated cost.

One pass in Python integers, with every coefficient made positive, gives a proved *bound* on every output.
For the built-in race that is 92 bits, where 52! has 226. Then one of two paths runs, whichever is estimated
to be quicker:

- *Plain.* Each node is one long integer with a signed field for each index. This has nothing to load or
  compile, so it is the quicker for a single 52-card race.
- *Compiled.* Loops compiled by numba, the *kernels*, count modulo primes of 31 bits. A node holds runs of
  consecutive indices, and each index has a residue for each prime of a *pass*, so that one vector
  instruction works on all. A pass has four primes, or two or one if memory is short. Sums are reduced only
  when they must be, by Montgomery's method. Each pass over the graph uses new primes, until their product
  exceeds twice the bound, with one prime to spare. The Chinese remainder theorem gives the signed integers,
  and the solve raises if the spare residue disagrees. The loops wait mostly on memory, so nodes that share
  their sources are filled one after another.

Loading the kernels takes longer than they save on one 52-card race. But a process that keeps solving is
likely to win that time back. So the evaluator adds up what the kernels would have saved, and loads them at
about the third solve of that size.
"""

import sys
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from cardprob.maths.arrays import Array
from cardprob.support.job import Job

from .graph import Graph
from .packing import Packing, bound, extents
from .plain import Outputs, field_bytes, packed, sparse, untallied

LOADING_BYTES = 10**8
LOADING_SECONDS = 1.0  # between loading numba's cached kernels and compiling them
PATIENCE_SECONDS = 0.1  # a process that has lost this much for want of the kernels is likely to go on solving


class _Kernels:
    """Whether loading numba is worth it."""

    forgone = 0.0  # estimated seconds that the kernels would have saved this process

    @property
    def loaded(self) -> bool:
        return f"{__package__}.kernels" in sys.modules

    def repay(self, saving: float, job: Job) -> bool:
        """Whether to use the kernels to save so many seconds. Small savings add up until they count."""
        if saving <= 0:
            return False
        if self.loaded or saving > LOADING_SECONDS:
            return True
        habitual = self.forgone > PATIENCE_SECONDS and job.max_memory > 4 * LOADING_BYTES
        self.forgone += saving
        return habitual


_kernels = _Kernels()


class _Cost(NamedTuple):
    plain_seconds: float
    compiled_seconds: float
    plain_bytes: float  # held at once, in two layers
    long_nodes: bool  # whether flint's integers would beat Python's


def _cost(graph: Graph, spans: list[Array], size: int) -> _Cost:
    """Estimate both paths, from how many indices each node spans and the bytes that each index takes."""
    layers, edges = len(graph), sum(len(layer.source) for layer in graph)
    cells = sum(np.diff(layer.starts) @ span.astype(float) for layer, span in zip(graph, spans, strict=True))
    widths = [span.sum(dtype=float) for span in spans]
    passes = size / 14 + 1  # one pass of residues finds about 14 bytes
    return _Cost(
        plain_seconds=1e-4 * layers + 2e-7 * edges + 4e-10 * size * cells,
        compiled_seconds=5e-4 * layers + (1e-4 * layers + 2e-8 * edges + 1e-10 * cells) * passes,
        plain_bytes=size * max(map(sum, pairwise([0, *widths]))),
        long_nodes=size * cells >= 1000 * edges,
    )


def evaluate(graph: Graph, job: Job) -> Outputs:
    """The polynomial at each output of the graph, by its key. May empty `graph`."""
    if not any(layer.outputs for layer in graph):
        return {}
    if not graph[0].gains[0]:
        return untallied(graph, job)
    job.afford(100 * max(len(layer.source) for layer in graph), "Counting")
    packing, largest = Packing.of(graph), bound(graph, job)
    spans = [most - least + 1 for _, least, most in extents(graph, list(packing.strides))]
    if spans[-1].dtype == object:  # the indices overflow int64
        return sparse(graph, job)
    cost = _cost(graph, spans, field_bytes(largest))
    job.spend(min(cost.plain_seconds, cost.compiled_seconds))
    # An executor is given the residues, which are independent, unless it could not win back its delay.
    shared = job.executor is not None and cost.plain_seconds > 0.01
    too_big = cost.plain_bytes > job.max_memory / 2
    if shared or too_big or _kernels.repay(cost.plain_seconds - cost.compiled_seconds, job):
        job.afford(0 if _kernels.loaded else LOADING_BYTES, "Loading the compiled evaluator")
        from cardprob.support.compiling import is_compiling

        from .residues import by_residues

        if is_compiling():
            return by_residues(graph, packing, largest, job)
        job.afford(cost.plain_bytes, "Counting without numba's compiler")
    if cost.long_nodes and cost.plain_seconds >= 0.02:
        from flint import fmpz

        return packed(graph, packing, largest, job, one=fmpz(1))
    return packed(graph, packing, largest, job)
