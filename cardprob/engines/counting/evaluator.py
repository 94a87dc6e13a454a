"""The evaluator of counting graphs: it picks plain integers or compiled residues by estimated cost."""

import sys
from itertools import pairwise

import numpy as np

from cardprob.support.job import Job

from .graph import Graph
from .packing import Packing, bound, extents
from .plain import Values, packed, sparse, untallied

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
        if saving <= 0 or self.loaded or saving > LOADING_SECONDS:
            return saving > 0
        habitual = self.forgone > PATIENCE_SECONDS and job.max_memory > 4 * LOADING_BYTES
        self.forgone += saving
        return habitual


_kernels = _Kernels()


def evaluate(graph: Graph, job: Job) -> Values:
    """The polynomial at each output of the graph, by its key."""
    if not any(layer.outputs for layer in graph):
        return {}
    if not graph[0].gains[0]:
        return untallied(graph, job)
    job.afford(100 * max(len(layer.source) for layer in graph), "Counting")
    packing, largest = Packing.of(graph), bound(graph, job)
    spans = [most - least + 1 for _, least, most in extents(graph, list(packing.strides))]
    if spans[-1].dtype == object:
        return sparse(graph, job)
    size = largest.bit_length() // 8 + 1
    layers, edges = len(graph), sum(len(layer.source) for layer in graph)
    cells = sum(np.diff(layer.starts) @ span.astype(float) for layer, span in zip(graph, spans, strict=True))
    held = size * max(map(sum, pairwise([0, *(span.sum(dtype=float) for span in spans)])))
    plain_seconds = 1e-4 * layers + 2e-7 * edges + 4e-10 * size * cells
    compiled_seconds = 5e-4 * layers + (1e-4 * layers + 2e-8 * edges + 1e-10 * cells) * (size / 14 + 1)
    job.spend(min(plain_seconds, compiled_seconds))
    # An executor is given the residues, which are independent, unless it could not win back its delay.
    shared = job.executor is not None and plain_seconds > 0.01
    if shared or held > job.max_memory / 2 or _kernels.repay(plain_seconds - compiled_seconds, job):
        job.afford(0 if _kernels.loaded else LOADING_BYTES, "Loading the compiled evaluator")
        from .residues import by_residues

        return by_residues(graph, packing, largest, job)
    if size * cells < 1000 * edges or plain_seconds < 0.02:
        return packed(graph, packing, largest, job)
    from flint import fmpz

    return packed(graph, packing, largest, job, one=fmpz(1))
