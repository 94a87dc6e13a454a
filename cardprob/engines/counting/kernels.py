"""The evaluator's compiled loops. They count in int32 and int64 only, so nothing is ever rounded.

A node's indices are a sorted list of runs: run r starts at index `first[r]`, and its cells are
`offset[r] : offset[r + 1]` of the layer's values. Node t owns the runs `runs[t] : runs[t + 1]`.
A cell holds a residue for each prime of the pass, and one vector instruction serves all those *lanes*. The
loops are given the primes as a tuple, whose length is part of its type, and so are compiled for each width.

Edges of one kind have the same ways and the same shift.

In the loops t is a target node, e an edge, and r and s are runs.
"""

from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic

from cardprob.maths.arrays import Array
from cardprob.support.compiling import kernel

place = np.uintp  # an index of this type is not checked for a sign, which saves a fifth of the time


def _vectors(signature: Any) -> tuple[Any, Any]:
    """The types of a cell of values and of a cell of sums. Both intrinsics end with the primes."""
    lanes = len(signature.args[-1])
    return ir.VectorType(ir.IntType(32), lanes), ir.VectorType(ir.IntType(64), lanes)


def _cells(context: Any, builder: Any, signature: Any, arguments: Any) -> list[Any]:
    """Both intrinsics begin with three pairs (array, cell number). Give a pointer to each of those cells."""
    (narrow, wide), pointers = _vectors(signature), []
    for which, cell in [(0, wide), (2, narrow), (4, narrow)]:
        data = context.make_array(signature.args[which])(context, builder, arguments[which]).data
        pointers.append(builder.gep(builder.bitcast(data, cell.as_pointer()), [arguments[which + 1]]))
    return pointers


@intrinsic
def add_cells(
    _: Any, sums: Any, to: Any, values: Any, at: Any, ways: Any, way: Any, count: Any, primes: Any
) -> Any:
    """sums[to + i] += values[at + i] * ways[way], for i below count."""

    def build(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        sums, values, ways = _cells(context, builder, signature, arguments)
        _, wide = _vectors(signature)
        factor = builder.sext(builder.load(ways, align=4), wide)
        with cgutils.for_range(builder, arguments[6]) as loop:
            value = builder.sext(builder.load(builder.gep(values, [loop.index]), align=4), wide)
            cell = builder.gep(sums, [loop.index])
            builder.store(builder.add(builder.load(cell, align=8), builder.mul(value, factor)), cell, align=8)

    return types.void(sums, types.int64, values, types.int64, ways, types.int64, types.int64, primes), build


@intrinsic
def reduce_cells(
    _: Any, sums: Any, at: Any, values: Any, to: Any, moduli: Any, row: Any, count: Any, primes: Any
) -> Any:
    """Montgomery's reduction: values[to + i] = sums[at + i] / 2**32 modulo each prime. Clears the sums.

    `moduli[row]` holds the primes, and the next row their inverses modulo 2**32.
    """

    def build(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        sums, values, moduli = _cells(context, builder, signature, arguments)
        narrow, wide = _vectors(signature)
        primes = builder.sext(builder.load(moduli, align=4), wide)
        inverses = builder.load(builder.gep(moduli, [ir.IntType(64)(1)]), align=4)
        with cgutils.for_range(builder, arguments[6]) as loop:
            cell = builder.gep(sums, [loop.index])
            total = builder.load(cell, align=8)
            multiple = builder.sext(builder.mul(builder.trunc(total, narrow), inverses), wide)
            reduced = builder.lshr(builder.sub(total, builder.mul(multiple, primes)), wide([32] * wide.count))
            builder.store(builder.trunc(reduced, narrow), builder.gep(values, [loop.index]), align=4)
            builder.store(wide(None), cell, align=8)

    return types.void(sums, types.int64, values, types.int64, moduli, types.int64, types.int64, primes), build


@kernel
def unite(edges: Any, below: Any, node: int, stop: int, runs: Array, found: Array, spare: Array) -> int:
    """Find the runs of the nodes from `node` on, as rows (first, end) of `found`, while there is room.

    Sets `runs[t]` to the number of node t's runs. Returns the first node not done.
    """
    starts, source, kind, shifts = edges
    below_runs, below_first, below_offset = below
    base = 0
    for t in range(node, stop):
        held = 0
        for e in range(starts[t], starts[t + 1]):
            r, last, shift = below_runs[source[e]], below_runs[source[e] + 1], shifts[kind[e]]
            if base + held + last - r > len(found):
                return t
            # Merge the source's shifted runs with those held so far, lowest first, joining any that touch.
            h = merged = 0
            while h < held or r < last:
                if r == last or (h < held and found[base + h, 0] <= below_first[r] + shift):
                    first, end = found[base + h, 0], found[base + h, 1]
                    h += 1
                else:
                    first = below_first[r] + shift
                    end = first + below_offset[r + 1] - below_offset[r]
                    r += 1
                if merged and first <= spare[merged - 1, 1]:
                    spare[merged - 1, 1] = max(spare[merged - 1, 1], end)
                else:
                    spare[merged, 0], spare[merged, 1] = first, end
                    merged += 1
            held = merged
            for h in range(held):
                found[base + h, 0], found[base + h, 1] = spare[h, 0], spare[h, 1]
        runs[t] = held
        base += held
    return stop


@kernel
def gather(
    edges: Any, ways: Any, below: Any, here: Any, moduli: Array, primes: Any, sums: Array, nodes: Array
) -> None:
    """Fill in the values of some nodes, each the sum over its edges."""
    starts, source, kind, shifts = edges
    residues, loads = ways
    below_runs, below_first, below_offset, below_values = below
    runs, first, offset, values = here
    for t in nodes:
        base = offset[runs[t]]
        cells = offset[runs[t + 1]] - base
        load = 0
        for e in range(starts[t], starts[t + 1]):
            # Values are under 2**31, so while the ways sum to under 2**31 the sums stay under 2**62.
            w = np.int64(kind[e])
            load += loads[w]
            if load >= 2**31:
                for i in range(cells):
                    for lane in range(len(primes)):
                        total = sums[i, lane]  # 2**32 is a small number modulo each prime
                        sums[i, lane] = (total >> 32) * moduli[2, lane] + (total & 0xFFFFFFFF)
                load = loads[w] + 2**29
            r, shift = runs[t], shifts[kind[e]]
            for s in range(below_runs[source[e]], below_runs[source[e] + 1]):
                index, at = below_first[place(s)] + shift, below_offset[place(s)]
                while index - first[place(r)] >= offset[place(r + 1)] - offset[place(r)]:
                    r += 1  # on to the run that holds it
                to = offset[place(r)] - base + index - first[place(r)]
                add_cells(sums, to, below_values, at, residues, w, below_offset[place(s + 1)] - at, primes)
        reduce_cells(sums, 0, values, base, moduli, 0, cells, primes)
