"""The proved bounds of a graph, and the packing of its tallies into one index."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from cardprob.maths.arrays import Array
from cardprob.support.job import Job

from .graph import Graph, Layer, Tallies


def bound(graph: Graph, job: Job) -> int:
    """No output exceeds this in size: it counts every path with its ways made positive."""
    sizes, largest = np.array([1], object), 1
    for depth, layer in enumerate(graph):
        job.report("Bounding", depth, len(graph))
        sizes = _at_least(layer, sizes)
        largest = max([largest, *sizes[list(layer.outputs)]])
    return largest


def _at_least(layer: Layer, below: Array) -> Array:
    """Each node's sum of |ways| * below, or a little more.

    Where it can, it works in int64 on the leading bits, rounded up, with a shift for each node.
    """
    ways, widest = np.abs(layer.ways), int(np.diff(layer.starts).max())
    kept = 61 - int(ways.max()).bit_length() - widest.bit_length()
    if kept < 12 or ways.dtype == object or len(ways) < 4 * (len(below) + len(layer)):
        return layer.fold(np.add, below[layer.source] * ways)
    shift = np.maximum(np.fromiter(map(int.bit_length, below), np.int64, len(below)) - kept, 0)
    terms = ((below >> shift.astype(object)).astype(np.int64) + 1)[layer.source] * ways
    highest = layer.fold(np.maximum, by_edge := shift[layer.source])
    terms >>= np.minimum(np.repeat(highest, np.diff(layer.starts)) - by_edge, 63)
    return layer.fold(np.add, terms + 1).astype(object) << highest.astype(object)


def extents(graph: Graph, weights: list[int]) -> Iterator[tuple[Layer, Array, Array]]:
    """For each layer, the least and greatest weighted sum of tallies that each node can hold."""
    least = most = np.zeros(1, np.int64)
    reach = 0
    for layer in graph:
        shifts = [sum(weight * n for weight, n in zip(weights, gain, strict=True)) for gain in layer.gains]
        reach += max(map(abs, shifts), default=0)
        shift = np.array(shifts, np.int64 if reach < 2**62 else object)[layer.gain]
        least = layer.fold(np.minimum, least[layer.source] + shift)
        most = layer.fold(np.maximum, most[layer.source] + shift)
        yield layer, least, most


def _output_extremes(graph: Graph, tally: int) -> list[int]:
    """The least and the greatest value of one tally at every output."""
    weights = [0] * len(graph[0].gains[0])
    weights[tally] = 1
    values = []
    for layer, least, most in extents(graph, weights):
        for node in layer.outputs:
            values += [int(least[node]), int(most[node])]
    return values


@dataclass(frozen=True)
class Packing:
    """Tallies as the digits of one index, the first tally lowest.

    Shifts add, so only the outputs' digits have to fit: a carry on the way there does no harm.
    """

    least: Tallies
    sizes: Tallies
    strides: Tallies

    @classmethod
    def of(cls, graph: Graph) -> "Packing":
        least, sizes, strides, stride = [], [], [], 1
        for tally in range(len(graph[0].gains[0])):
            values = _output_extremes(graph, tally)
            least.append(min(values))
            sizes.append(max(values) - min(values) + 1)
            strides.append(stride)
            stride *= sizes[-1]
        return cls(tuple(least), tuple(sizes), tuple(strides))

    def index(self, tallies: Tallies) -> int:
        return sum(stride * n for stride, n in zip(self.strides, tallies, strict=True))

    def tallies(self, index: int) -> Tallies:
        index -= self.index(self.least)
        digits = zip(self.least, self.sizes, self.strides, strict=True)
        return tuple(least + index // stride % size for least, size, stride in digits)
