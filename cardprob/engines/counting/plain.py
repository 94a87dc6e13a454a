"""Evaluating a counting graph in plain integers, which loads and compiles nothing."""

from collections import Counter
from itertools import pairwise
from typing import Any

import numpy as np

from cardprob.maths.arrays import Array, row_keys, run_starts
from cardprob.support.job import Job

from .graph import Graph, Layer, Polynomial
from .packing import Packing, extents

Outputs = dict[Any, Polynomial]  # what each output node holds, by its key
CHUNK = 2**19  # bytes of terms alive at a time, so that they stay in the processor's cache


def untallied(graph: Graph, job: Job) -> Outputs:
    """With no tallies a node is one integer, and finding a bound would cost as much as the count."""
    values = np.array([1], object)
    outputs: Outputs = {}
    for depth, layer in enumerate(graph):
        job.report("Counting", depth, len(graph))
        job.afford(len(layer.source) * (values[0].bit_length() // 7 + 60), "Counting")
        values = layer.fold(np.add, values[layer.source] * layer.ways)
        for node, key in layer.outputs.items():
            outputs[key] = {(): values[node]} if values[node] else {}
    return outputs


def field_bytes(bound: int) -> int:
    """The bytes that hold any signed integer up to this size."""
    return bound.bit_length() // 8 + 1


def packed(graph: Graph, packing: Packing, bound: int, job: Job, one: Any = 1) -> Outputs:
    """Hold each node as one integer, with a signed field for each index from its least one.

    `one` sets the type of integer: Python's, or one that is quicker at great lengths.
    """
    size = field_bytes(bound)
    values, floors = np.array([one], object), np.zeros(1, np.int64)  # a floor is a node's least index
    outputs: Outputs = {}
    for depth, (layer, least, most) in enumerate(extents(graph, list(packing.strides))):
        job.report("Counting", depth, len(graph))
        shifts = np.array([packing.index(gain) for gain in layer.gains])
        lifts = (floors[layer.source] + shifts[layer.gain] - least[layer.target]) * (8 * size)
        chunk = CHUNK // (size * int((most - least).max() + 1) + 32)
        values, floors = _gather(layer, values, lifts, chunk + 1), least
        for node, key in layer.outputs.items():
            fields = enumerate(_fields(int(values[node]), size), int(floors[node]))
            outputs[key] = {packing.tallies(index): n for index, n in fields if n}
    return outputs


def _gather(layer: Layer, below: Array, lifts: Array, chunk: int) -> Array:
    """Each node's sum of source * ways << lift. Terms with one lift are added first, and lifted once."""
    keys = row_keys(layer.target, lifts)
    order = np.argsort(keys)
    source, ways, lifts = layer.source[order], layer.ways[order], lifts[order]
    groups = np.append(run_starts(keys[order]), len(keys))  # their first edges
    firsts = np.searchsorted(groups, layer.starts)  # each node's first group
    values = np.empty(len(layer), object)
    cuts = np.searchsorted(layer.starts, np.arange(0, len(keys), chunk)).tolist()
    for node, stop in pairwise(sorted({*cuts, len(layer)})):
        edges, heads = slice(layer.starts[node], layer.starts[stop]), groups[firsts[node] : firsts[stop]]
        terms = below[source[edges]]
        np.multiply(terms, ways[edges], out=terms, where=ways[edges] != 1)
        sums = np.add.reduceat(terms, heads - edges.start)
        np.left_shift(sums, lifts[heads], out=sums, where=lifts[heads] != 0)
        values[node:stop] = np.add.reduceat(sums, firsts[node:stop] - firsts[node])
    return values


def _fields(value: int, size: int) -> list[int]:
    """The signed fields of `size` bytes that make up the value, lowest first."""
    count = value.bit_length() // (8 * size) + 2
    half = 1 << (8 * size - 1)
    bias = int.from_bytes(half.to_bytes(size, "little") * count, "little")  # makes every field positive
    data = (value + bias).to_bytes(size * count, "little")
    return [int.from_bytes(data[at : at + size], "little") - half for at in range(0, len(data), size)]


def sparse(graph: Graph, job: Job) -> Outputs:
    """Hold each node as a dict. This is the definition, and takes tallies too far apart to pack."""
    values: list[Polynomial] = [{(0,) * len(graph[0].gains[0]): 1}]
    outputs: Outputs = {}
    for depth, layer in enumerate(graph):
        job.report("Counting", depth, len(graph))
        sums: list[Counter[tuple[int, ...]]] = [Counter() for _ in range(len(layer))]
        columns = (column.tolist() for column in (layer.source, layer.target, layer.ways, layer.gain))
        for source, target, ways, gain in zip(*columns, strict=True):
            job.afford(200 * len(values[source]), "Counting")
            for tallies, n in values[source].items():
                shifted = tuple(map(sum, zip(tallies, layer.gains[gain], strict=True)))
                sums[target][shifted] += n * ways
        values = [{tallies: n for tallies, n in total.items() if n} for total in sums]
        outputs |= {key: values[node] for node, key in layer.outputs.items()}
    return outputs
