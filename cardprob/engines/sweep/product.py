"""The counting graph of a sweep: the product of its multisets and its registers."""

from collections.abc import Callable, Hashable
from functools import partial

import numpy as np

from cardprob.engines.counting.graph import Graph, Tallies
from cardprob.engines.counting.merging import Draft, Wiring, merged
from cardprob.maths.arrays import Array, batches_of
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
    drafts: list[Draft] = []
    multiset = register = np.zeros(1, np.int64)
    alive = _can_finish(stages, transitions, len(outputs), job)
    for depth, transition in enumerate(transitions):
        job.report("Joining", depth, len(transitions))
        stage = stages.pop(0)
        gains: Numbering[Tallies] = Numbering()
        label_gains = np.array([gains[gain(*label)] for label in stage.labels], np.int32)
        edges = _edges(stage, transition, alive[depth], label_gains, multiset, register, job)
        if not len(edges.source):
            return []
        reached = np.bincount(edges.target) > 0
        multiset, register = np.divmod(np.flatnonzero(reached), alive[depth].shape[1])
        number = np.cumsum(reached, dtype=np.int32) - 1
        drafts.append(Draft(edges._replace(target=number[edges.target]), list(gains), {}))
    drafts[-1].outputs.update((node, outputs[last]) for node, last in enumerate(register.tolist()))
    return merged(drafts, job)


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
) -> Wiring:
    """The edges out of each (multiset, register) node. Many cancel once their marks meet a register.

    An edge's target is given as a *pair*: its index in `alive`, flattened.
    """
    degree = np.diff(stage.starts)[multiset]
    job.spend(2e-7 * degree.sum())
    columns = (transition % alive.shape[1]).ravel()  # DEAD is the last column

    def out_of(nodes: slice) -> Wiring:
        job.afford(100 * int(degree[nodes].sum()), "The sweep")
        each = partial(np.repeat, repeats=degree[nodes])
        source = each(np.arange(nodes.start, nodes.stop, dtype=np.int32))
        # Each edge's index in the stage, counted back from the end of its source's edges.
        edge = each(stage.starts[multiset[nodes] + 1] - np.cumsum(degree[nodes])) + np.arange(len(source))
        to = columns[each(register[nodes] * transition.shape[1]) + stage.label[edge]]
        pair = stage.target[edge].astype(np.int64) * alive.shape[1] + to
        useful = np.flatnonzero(alive.reshape(-1)[pair])
        edge = edge[useful]
        part = Wiring(source[useful], pair[useful], stage.ways[edge], gains[stage.label[edge]]).summed()
        return part.take(part.ways != 0)

    batches, parts, kept = batches_of(degree, CHUNK), [], 0
    for part in job.on_cores(out_of, batches, len(batches)):
        parts.append(part)
        kept += len(part.source)
        job.afford(60 * kept, "The sweep")
    return Wiring.joined(parts)
