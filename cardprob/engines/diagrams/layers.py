"""A diagram as the count reads it: cards sorted into kinds, and the kinds that each node can pool."""

from collections import defaultdict
from dataclasses import dataclass, field

import numpy as np

from cardprob.maths.arrays import Array
from cardprob.maths.diagrams.distinct import numbered_rows
from cardprob.maths.diagrams.shapes import Shape, Store, Urn

MOST_COMPARED = 2 * 10**9  # bytes of work on one layer's pools, past which those above it have none
BYTE_SECONDS = 4e-10


@dataclass(eq=False)
class DrawLayer:
    """One card or one roll. `table[node, kind]` is the next node, where a die's kinds are its columns."""

    table: Array
    size: int  # of the next layer
    urn: Urn | None
    weights: list[int]  # of a die's kinds, or the cards of each kind that the urn starts with
    is_last: bool = False  # from its urn
    pools: dict[Urn, Array] = field(default_factory=dict)  # by next node: the kind that stands for each kind


def draw_layers_of(shape: Shape) -> list[DrawLayer]:
    layers = shape.layers()
    kinds = _kinds(layers)
    draws = []
    for layer in layers:
        if urn := layer.variable.urn:
            kind, examples = kinds[urn]
            table = layer.table.take(layer.columns[examples], 1)
        else:
            kind, table = layer.columns, layer.table
        draws.append(DrawLayer(table, layer.size, urn, summed_by_column(kind, list(layer.variable.weights))))
    for urn in kinds:
        own = [i for i, draw in enumerate(draws) if draw.urn is urn]
        draws[own[-1]].is_last = True
        _find_pools(draws[own[0] : own[-1] + 1], urn, shape.variable.store)
    return draws


def family_of(urn: Urn) -> tuple[int, ...]:
    """Urns that may hold the same cards have the same kinds, so that a symmetry can span them."""
    return tuple(urn.counts)


def _kinds(layers: list[Shape]) -> dict[Urn, tuple[Array, Array]]:
    """Faces are of one kind if no draw tells them apart."""
    columns, urns = defaultdict(list), {}
    for layer in layers:
        if urn := layer.variable.urn:
            urns[urn] = family_of(urn)
            columns[urns[urn]].append(layer.columns)
    kinds = {family: numbered_rows(np.array(held).T) for family, held in columns.items()}
    return {urn: kinds[family] for urn, family in urns.items()}


def summed_by_column(kind: Array, weights: list[int]) -> list[int]:
    totals = [0] * (int(kind.max()) + 1)
    for place, weight in zip(kind.tolist(), weights, strict=True):
        totals[place] += weight
    return totals


def _find_pools(draws: list[DrawLayer], urn: Urn, store: Store) -> None:
    """From the last draw upwards. Two kinds pool at a node if nothing from there on tells them apart."""
    kinds = len(draws[-1].weights)
    # Each different way of pooling has a bit for every pair of kinds that are alike.
    ways = np.packbits(np.ones((1, kinds, kinds), bool), axis=2).reshape(1, -1)
    way_of = np.zeros(draws[-1].size, np.int32)
    for draw, above in zip(draws[:0:-1], draws[-2::-1], strict=True):
        work = len(draw.table) * ways.shape[1] * (draw.table.shape[1] + 8)
        if work > MOST_COMPARED or len(draw.table) * kinds**2 > 40 * store.widest:
            return
        store.spend(1e-4 + BYTE_SECONDS * (work + 8 * len(draw.table) * kinds**2))
        alike = _common(ways, way_of.take(draw.table))
        if draw.urn is urn:
            same_child = draw.table[:, :, None] == draw.table[:, None, :]
            alike &= np.packbits(same_child, axis=2).reshape(alike.shape)
        way_of, firsts = numbered_rows(alike)
        ways = alike[firsts]
        first_alike = np.unpackbits(ways.reshape(len(ways), kinds, -1), axis=2).argmax(axis=2)
        if not (first_alike != np.arange(kinds)).any():  # and so it is at every node above
            return
        above.pools[urn] = first_alike.astype(np.int32).take(way_of, 0)


def _common(ways: Array, children: Array) -> Array:
    """What is alike for every child of each node."""
    _, columns = numbered_rows(children.T)
    alike = ways.take(children[:, columns[0]], 0)
    for column in columns[1:]:
        alike &= ways.take(children[:, column], 0)
    return alike
