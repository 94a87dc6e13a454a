"""The chance of each leaf of a diagram. A state is a node, with the cards left in each urn.

Three things keep the states few:

- Kinds of card that nothing below a node tells apart are pooled, so suits vanish once a flush is
  impossible.
- A swap of two ranks, or of two suits, that maps the diagram onto itself is used to sort each state. Each
  swap is proved on the diagram.
- If most kinds lead to one node, the count goes there with the card unseen. Each other kind then adds its
  own move, and subtracts the usual one.
"""

from collections.abc import Callable
from dataclasses import dataclass, replace
from fractions import Fraction
from math import perm
from typing import Any, NamedTuple

import numpy as np

from cardprob.engines.endings import check_total
from cardprob.maths.arrays import Array
from cardprob.maths.diagrams.distinct import numbered, numbered_rows
from cardprob.maths.diagrams.shapes import Shape, Urn, Variable
from cardprob.support.errors import OverBudget

from .layers import DrawLayer, draw_layers_of
from .swaps import Swap, join_alike, sort_by_swaps, swaps_of

NAME = "diagrams"
WORTH_SYMMETRY = 30_000  # moves from one layer
BATCH_BYTES = 2 * 10**7
STATE_ROOM = 20  # bytes of states, for each cell that a layer may have
BYTE_SECONDS, CELL_SECONDS, SWAP_SECONDS = 2.2e-9, 2e-8, 4e-5
UNSEEN = -1
ORIGIN = Urn([], [])  # among the cards left, the node from which a state has come


class TooManyHands(OverBudget):
    """The cards left can be too many different things."""


class Moving(NamedTuple):
    source: Array
    node: Array
    ways: Array
    drawn: Array  # the kind, or UNSEEN


@dataclass
class States:
    """A weight is over `total`, and over the ways to draw the cards that its state lacks."""

    nodes: Array
    left: dict[Urn, Array]
    weights: Array
    total: int = 1

    def take(self, rows: Any) -> "States":
        left = {urn: cards[rows] for urn, cards in self.left.items()}
        return States(self.nodes[rows], left, self.weights[rows], self.total)

    def width(self) -> int:
        """The bytes of one state, roughly."""
        return (150 if self.weights.dtype == object else 30) + sum(
            own[:1].nbytes for own in self.left.values()
        )


def chances_of(shape: Shape, report: Callable[[int, int], None]) -> list[Fraction]:
    """Of each of the shape's groups."""
    weighing = _Weighing(shape)
    states, weights = weighing.finished(0, report), [0] * shape.size
    for node, weight in zip(states.nodes.tolist(), states.weights.tolist(), strict=True):
        weights[node] += weight
    check_total(weights, states.total, NAME)
    return [Fraction(weight, states.total) for weight in weights]


def ways_from(shape: Shape, top: Variable | None) -> tuple[Array, Array, Array]:
    """If `top` is the shape's first variable, each node below it is an origin. Otherwise there is one.

    Gives pairs of an origin and a group that it can lead to, and their weights.
    """
    weighing, first = _Weighing(shape), shape.layers()[0]
    nodes = np.arange(first.size if first.variable is top else 1, dtype=np.int32)
    weighing.states = States(nodes, {ORIGIN: nodes[:, None]}, np.ones(len(nodes), np.int64))
    states = weighing.finished(first.variable is top, lambda done, total: None)
    check_total(states.weights.tolist(), states.total * len(nodes), NAME)
    return states.left[ORIGIN][:, 0], states.nodes, states.weights


class _Weighing:
    def __init__(self, shape: Shape) -> None:
        self.layers, self.store = draw_layers_of(shape), shape.variable.store
        self.swaps: list[Swap] | None = None
        self.states = States(np.zeros(1, np.int32), {}, np.ones(1, np.int64))

    def finished(self, first: int, report: Callable[[int, int], None]) -> States:
        for depth in range(first, len(self.layers)):
            report(depth, len(self.layers))
            self._step(depth, self.layers[depth])
        return self.states

    def _step(self, depth: int, draw: DrawLayer) -> None:
        """A batch of states at a time, since there are far more moves than states."""
        states, urn = self.states, draw.urn
        if urn and urn not in states.left:
            start = np.array(draw.weights, np.min_scalar_type(-sum(draw.weights) - 1))
            states.left[urn] = np.tile(start, (len(states.nodes), 1))
        if (
            self.swaps is None
            and len(states.nodes) * len(draw.weights) > WORTH_SYMMETRY
            and states.left.keys() - {ORIGIN}
        ):
            self.swaps = swaps_of(self.layers, self.store)
        size = 1 + BATCH_BYTES // (len(draw.weights) * states.width())
        usual, parts = _usual_children(draw.table), []
        for first in range(0, len(states.nodes), size):
            batch = states.take(slice(first, first + size))
            moves = self._draws(depth, draw, batch, usual) if urn else _rolls(draw, batch.nodes)
            parts.append(self._arrived(depth + 1, draw, batch, moves))
            if _bytes(parts) > STATE_ROOM * self.store.widest:
                parts = [_gathered(_together(parts))]
                if 2 * _bytes(parts) > STATE_ROOM * self.store.widest:
                    raise TooManyHands(f"tells apart over {len(parts[0].nodes):,} sets of cards left")
        states = parts[0] if len(parts) == 1 else _gathered(_together(parts))
        self.states = _gathered(_without(urn, states)) if urn and draw.is_last else states

    def _draws(self, depth: int, draw: DrawLayer, states: States, usual: Array) -> Moving:
        """If most kinds lead to one node, go there with the card unseen, which changes nothing.

        Each other kind then adds its own move, and takes away the one to the usual node.
        """
        ways = states.left[draw.urn].astype(np.int64)  # type: ignore[index]
        swaps = [swap for swap in self.swaps or () if draw.urn in swap.urns]
        self.store.spend(CELL_SECONDS * ways.size + SWAP_SECONDS * len(swaps))
        join_alike(swaps, depth, states.nodes, states.left, ways)
        children, usual = draw.table.take(states.nodes, 0), usual.take(states.nodes)
        source, drawn = np.nonzero((ways > 0) & (children != usual[:, None]))
        ways, signed, unseen = ways[source, drawn], usual[source] >= 0, np.flatnonzero(usual >= 0)
        parts = (
            Moving(source, children[source, drawn], ways, drawn),
            Moving(source[signed], usual[source[signed]], -ways[signed], drawn[signed]),
            Moving(unseen, usual[unseen], np.ones(len(unseen), np.int64), np.full(len(unseen), UNSEEN)),
        )
        return Moving(*map(np.concatenate, zip(*parts, strict=True)))

    def _arrived(self, depth: int, draw: DrawLayer, before: States, moves: Moving) -> States:
        left, urn, drawn = dict(before.left), draw.urn, moves.drawn
        if urn and draw.is_last:  # from here on, only the number of its cards matters
            left[urn], drawn = left[urn].sum(axis=1, keepdims=True), np.minimum(drawn, 0)
        left = {held: cards.take(moves.source, 0) for held, cards in left.items()}
        if urn:
            seen = np.flatnonzero(drawn != UNSEEN)
            left[urn][seen, drawn[seen]] -= 1
        total = before.total * (1 if urn else sum(draw.weights))
        states = States(moves.node, left, _multiplied(before.weights, moves), total)
        self.store.spend(3e-4 + BYTE_SECONDS * _bytes([states]) * (1 + len(draw.pools)))
        states = _gathered(_pooled(states, draw))
        swaps = [swap for swap in self.swaps or () if not (draw.is_last and urn in swap.urns)]
        if swaps and left:
            self.store.spend(
                sum(SWAP_SECONDS + 2 * CELL_SECONDS * len(states.nodes) * len(s.first) for s in swaps)
            )
            sort_by_swaps(swaps, depth, states.nodes, states.left)
            states = _gathered(_pooled(states, draw))
        return states


def _bytes(parts: list[States]) -> int:
    return sum(len(part.nodes) * part.width() for part in parts)


def _together(parts: list[States]) -> States:
    left = {urn: np.concatenate([part.left[urn] for part in parts]) for urn in parts[0].left}
    weights = [part.weights for part in parts]
    if sum(int(np.abs(own).sum()) for own in weights) >= 2**62:
        weights = [own.astype(object) for own in weights]
    return States(
        np.concatenate([part.nodes for part in parts]), left, np.concatenate(weights), parts[0].total
    )


def _usual_children(table: Array) -> Array:
    """For each node, the child that over three quarters of the kinds lead to, or -1."""
    middle = np.partition(table, table.shape[1] // 2, axis=1)[:, table.shape[1] // 2]
    return np.where(4 * (table == middle[:, None]).sum(axis=1) > 3 * table.shape[1], middle, -1)


def _rolls(draw: DrawLayer, nodes: Array) -> Moving:
    """One move for each different child."""
    keys = (np.arange(len(draw.table))[:, None] * draw.size + draw.table).ravel()
    edge, firsts = numbered(keys, len(draw.table) * draw.size)
    ways = np.zeros(len(firsts), np.int64 if sum(draw.weights) < 2**62 else object)
    np.add.at(ways, edge, np.tile(np.array(draw.weights, ways.dtype), len(draw.table)))
    parent, child = np.divmod(keys[firsts], draw.size)
    degree = np.bincount(parent)
    source = np.repeat(np.arange(len(nodes)), degree[nodes])
    offsets = np.cumsum(degree)[nodes] - np.cumsum(degree[nodes])
    taken = np.arange(len(source)) + offsets[source]
    return Moving(source, child[taken].astype(np.int32), ways[taken], np.full(len(source), UNSEEN))


def _multiplied(weights: Array, moves: Moving) -> Array:
    """In machine integers for as long as no sum of them can overflow."""
    if weights.dtype != object:
        most = int(np.abs(weights).sum()) * int(np.abs(moves.ways).max(initial=0))
        if most * int(np.bincount(moves.source).max(initial=0)) >= 2**62:
            weights = weights.astype(object)
    return weights.take(moves.source) * moves.ways


def _pooled(states: States, draw: DrawLayer) -> States:
    for urn, pools in draw.pools.items():
        cards = states.left[urn]
        places = pools.take(states.nodes, 0) + np.arange(0, cards.size, cards.shape[1])[:, None]
        states.left[urn] = np.zeros_like(cards)
        np.add.at(states.left[urn].ravel(), places.ravel(), cards.ravel())
    return states


def _gathered(states: States) -> States:
    """With equal states made one, and those whose weights cancel left out."""
    parts = [states.nodes.astype(np.int32)[:, None], *states.left.values()]
    parts = [np.ascontiguousarray(part).view(np.uint8) for part in parts]
    padding = np.zeros((len(states.nodes), -sum(part.shape[1] for part in parts) % 4), np.uint8)
    state, firsts = numbered_rows(np.hstack([*parts, padding]).view(np.int32))
    weights = np.zeros(len(firsts), states.weights.dtype)
    np.add.at(weights, state, states.weights)
    kept = weights != 0
    return replace(states.take(firsts[kept]), weights=weights[kept])


def _without(urn: Urn, states: States) -> States:
    """Deal out cards unseen until every state lacks as many, so that all weights have one denominator."""
    sizes, which = np.unique(states.left.pop(urn)[:, 0], return_inverse=True)
    fewest, whole = int(sizes[0]), sum(urn.counts)
    factors = np.array([perm(size, size - fewest) for size in sizes.tolist()], object)
    weights = states.weights if len(sizes) == 1 else states.weights * factors[which]
    return States(states.nodes, states.left, weights, states.total * perm(whole, whole - fewest))
