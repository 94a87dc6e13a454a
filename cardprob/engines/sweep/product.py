"""The counting graph of a sweep: the product of its multisets and its registers."""

from collections.abc import Callable, Hashable
from itertools import pairwise

import numpy as np

from cardprob.engines.counting.graph import Graph, Layer, Tallies, prune, sum_parallel
from cardprob.maths.arrays import Array
from cardprob.maths.lookups import Numbering
from cardprob.support.job import Job

from .planner import Stage

CHUNK = 2**16  # edges formed at a time


def product(
    stages: list[Stage],
    transitions: list[Array],
    outputs: list[Hashable],
    gain: Callable[[int, int, int], Tallies],
    job: Job,
) -> Graph:
    """The graph whose nodes are pairs (multiset, register). Empties `stages`, to free their memory.

    `transitions[i][register, label]` is the next register at stage i, and `gain` gives a label's tallies.
    """
    graph: Graph = []
    multiset = register = np.zeros(1, np.int64)
    alive = _can_finish(stages, transitions, len(outputs), job)
    for depth, transition in enumerate(transitions):
        job.report("Joining", depth, len(transitions))
        stage = stages.pop(0)
        gains: Numbering[Tallies] = Numbering()
        label_gains = np.array([gains[gain(*label)] for label in stage.labels], np.int32)
        edges = _edges(stage, transition, alive[depth], label_gains, multiset, register, job)
        source, pair, ways, gained = edges
        if not len(source):
            return []
        reached = np.bincount(pair) > 0
        multiset, register = np.divmod(np.flatnonzero(reached), alive[depth].shape[1])
        target = (np.cumsum(reached) - 1)[pair]
        graph.append(Layer.of(source, target, ways, gained, list(gains)))
        del edges, source, pair, ways, gained, target  # before the next stage's are made
    graph[-1].outputs = {node: outputs[last] for node, last in enumerate(register.tolist())}
    prune(graph)
    return graph


def _can_finish(stages: list[Stage], transitions: list[Array], outputs: int, job: Job) -> list[Array]:
    """For each stage, by multiset and register, whether a target can lead to an output.

    Each has a last column of False, which is where a dead register's number points.
    """
    alive = [np.array([[True] * outputs + [False]])]
    for stage, transition in zip(reversed(stages[1:]), reversed(transitions[1:]), strict=True):
        distinct: Numbering[tuple[int, ...]] = Numbering()  # labels that act alike on the registers
        column = np.array([distinct[tuple(targets)] for targets in transition.T.tolist()])
        columns = np.array(list(distinct))
        edge_bytes = len(transition) // 8 + 20  # a bit for each register
        job.afford(len(alive[-1]) * columns.size + len(stage.target) * edge_bytes, "The sweep")
        by_edge = np.packbits(alive[-1][:, columns], axis=2)[stage.target, column[stage.label]]
        leads = np.diff(stage.starts) > 0
        bits = np.zeros((len(leads), by_edge.shape[1]), np.uint8)
        bits[leads] = np.bitwise_or.reduceat(by_edge, stage.starts[:-1][leads])
        alive.append(np.unpackbits(bits, axis=1, count=len(transition) + 1).view(bool))
    return alive[::-1]


def _edges(
    stage: Stage, transition: Array, alive: Array, gains: Array, multiset: Array, register: Array, job: Job
) -> list[Array]:
    """The edges out of each (multiset, register) node. Many cancel once their marks meet a register.

    An edge's target is given as a *pair*: its index in `alive`, flattened.
    """
    degree = np.diff(stage.starts)[multiset]
    ends = np.cumsum(degree)
    job.spend(2e-7 * ends[-1])
    cuts = np.searchsorted(ends, np.arange(CHUNK, ends[-1], CHUNK)).tolist()
    parts, kept, columns = [], 0, (transition % alive.shape[1]).ravel()  # DEAD is the last column
    for first, stop in pairwise([0, *cuts, len(ends)]):
        job.afford(100 * int(degree[first:stop].sum()) + 60 * kept, "The sweep")
        source = np.repeat(np.arange(first, stop, dtype=np.int32), degree[first:stop])
        # Each edge's index in the stage, counted back from the end of its source's edges.
        nodes, before = slice(first, stop), ends[first - 1] if first else 0
        edge = np.repeat(stage.starts[multiset[nodes] + 1] - ends[nodes] + before, degree[nodes])
        edge += np.arange(len(edge))
        to = columns[np.repeat(register[nodes] * transition.shape[1], degree[nodes]) + stage.label[edge]]
        pair = stage.target[edge].astype(np.int64) * alive.shape[1] + to
        useful = np.flatnonzero(alive.reshape(-1)[pair])
        source, edge, pair = source[useful], edge[useful], pair[useful]
        parts.append(sum_parallel(source, pair, stage.ways[edge], gains[stage.label[edge]]))
        kept += len(parts[-1][0])
    return [np.concatenate(column) for column in zip(*parts, strict=True)]
