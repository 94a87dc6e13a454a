"""From a leg's diagram to moves of the walk. Its nodes draw or roll, and its leaves are states or ends."""

from math import gcd
from typing import Any

import numpy as np

from cardprob.engines.diagrams.layers import summed_by_column
from cardprob.engines.diagrams.weighing import ways_from
from cardprob.maths.arrays import Array, distinct_rows, groups_of
from cardprob.maths.diagrams.shapes import Shape, Urn, Variable
from cardprob.maths.lookups import Numbering
from cardprob.problems.moves import ENDED
from cardprob.program.cuts.catalogue import Catalogue
from cardprob.program.state import Unsupported, now, restart_with
from cardprob.program.values.lists.placeholders import class_of

from .graph import TrialGraph
from .piles import KEPT

DIE_SECONDS = 6e-5

Sources = tuple[int | None, ...]  # for each pile of a state, the slot that it has in the leg


class LegGraph:
    """A target is a state, a gain, and the number of the state's `Sources`."""

    def __init__(self, graph: TrialGraph, inherited: list[Urn], catalogue: Catalogue) -> None:
        self.graph, self._inherited = graph, len(inherited)
        self._slots: Numbering[Urn] = Numbering({urn: slot for slot, urn in enumerate(inherited)})
        self.faces: dict[Urn, list[Any]] = {
            urn: [catalogue.number(class_of(face)) for face in urn.faces] for urn in inherited
        }
        self._sources: Numbering[Sources] = Numbering({(): 0})

    def sources(self, carried: list[tuple[Urn, list[int]] | None]) -> int:
        """Each urn comes with the number of each of its faces."""
        for urn, faces in filter(None, carried):
            if self.faces.setdefault(urn, faces) != faces:
                raise Unsupported("the trial has a deck whose cards differ from play to play")
        return self._sources[tuple(pile and self._slots[pile[0]] for pile in carried)]

    def entries(self, shape: Shape, targets: Array, top: Variable | None) -> Array:
        """The arc from each state that the leg starts from. Each of the shape's groups has a target."""
        layers = shape.layers()
        has_top = bool(layers) and layers[0].variable is top
        below = layers[has_top:]
        if below and not self._slots:
            targets = self._as_dice(shape, targets, top)
        else:
            for layer in below:
                if layer.variable.urn:
                    self._slots[layer.variable.urn]
            for layer in reversed(below):
                targets = self._nodes(layer, targets)
        nodes = (
            layers[0].table[0][layers[0].columns]
            if has_top
            else np.zeros(len(top.weights) if top else 1, int)
        )
        return self._entering(targets)[nodes]

    def _as_dice(self, shape: Shape, targets: Array, top: Variable | None) -> Array:
        """If no card outlives the leg, all its draws and rolls count as one roll."""
        origins, groups, ways = ways_from(shape, top)
        now.store.spend(DIE_SECONDS * (int(origins.max()) + 1))
        dice = []
        for own in groups_of(origins):
            own = own[np.argsort(groups[own])]
            weights = ways[own].tolist()
            unit, arcs = gcd(*weights), targets[groups[own]] * [1, 1, 0]
            die = self.graph.rolling([weight // unit for weight in weights], arcs[None])[0]
            dice.append((die, 0, 0))
        return np.array(dice)

    def _nodes(self, layer: Shape, below: Array) -> Array:
        """The target that each of the layer's nodes is. One that ignores its draw is skipped."""
        now.store.work_on(3 * layer.table.size)
        children, urn = below[layer.table], layer.variable.urn
        targets = children[:, 0].copy()
        active = np.flatnonzero((children != children[:, :1]).any(axis=(1, 2)))
        if not len(active):
            return targets
        children = children[active]
        needs = self._needs(children[:, :, 2], None if urn is None else self._slots[urn])
        pairs = (
            np.repeat(needs, children.shape[1]),
            children[:, :, 2].ravel() * (self.graph.kind[children[:, :, 0].ravel()] != ENDED),
        )
        examples, which = distinct_rows(*pairs, self.graph.kind[children[:, :, 0].ravel()] == ENDED)
        every = list(self._sources)
        transfers = [
            KEPT if self.graph.kind[state] == ENDED else self._transfer(every[own], every[wanted])
            for own, wanted, state in zip(
                *(column[examples].tolist() for column in (*pairs, children[:, :, 0].ravel())), strict=True
            )
        ]
        children[:, :, 2] = np.array(transfers)[which].reshape(children.shape[:2])
        if urn is None:
            states = self.graph.rolling(
                summed_by_column(layer.columns, list(layer.variable.weights)), children
            )
        else:
            column_of = self._column_of(urn, layer.columns.tolist())
            states = self.graph.drawing(
                self._slots[urn], list(column_of), children[:, list(column_of.values())]
            )
        targets[active] = np.column_stack([states, np.zeros_like(states), needs])
        return targets

    def _needs(self, sources: Array, drawn_from: int | None) -> Array:
        """Each node's own `Sources`: the piles that it or a later state draws from stay where they are."""
        every = list(self._sources)
        examples, which = distinct_rows(*np.sort(sources, axis=1).T)
        numbers = []
        for row in sources[examples].tolist():
            slots = {drawn_from}.union(*(every[number] for number in set(row))) - {None}
            numbers.append(self._sources[_in_place(slots)])
        return np.array(numbers)[which]

    def _transfer(self, own: Sources, wanted: Sources) -> int:
        """A pile is emptied as soon as it is not needed, so that its cards no longer tell plays apart."""
        return KEPT if own == wanted else self.graph.transfers.number(tuple((slot, ()) for slot in wanted))

    def _labels(self, urn: Urn) -> list[int]:
        if urn not in self.faces:  # its cards are gone by the end of the leg, so any names will do
            self.faces[urn] = [("face", place) for place in range(len(urn.faces))]
        return [self.graph.transfers.labels[face] for face in self.faces[urn]]

    def _column_of(self, urn: Urn, columns: list[int]) -> dict[int, int]:
        column_of: dict[int, int] = {}
        for label, column, face in zip(self._labels(urn), columns, urn.faces, strict=True):
            if column_of.setdefault(label, column) != column:
                if getattr(face, "kind", None) in now.plan.distinct or not hasattr(face, "fields"):
                    raise Unsupported("the trial tells equal cards apart")
                restart_with(now.plan.distinct, face.kind)
        return dict(sorted(column_of.items()))

    def _entering(self, targets: Array) -> Array:
        """The leg's own urns are filled as it begins."""
        urns, every, at_start = list(self._slots), list(self._sources), tuple(range(self._inherited))

        def source(slot: int | None) -> Any:
            if slot is None or slot < self._inherited:
                return slot, ()
            return None, tuple(zip(self._labels(urns[slot]), urns[slot].counts, strict=True))

        used, which = np.unique(targets[:, 2], return_inverse=True)
        transfers = [
            KEPT
            if every[number] == at_start
            else self.graph.transfers.number(tuple(map(source, every[number])))
            for number in used.tolist()
        ]
        return np.column_stack([targets[:, :2], np.array(transfers)[which]])


def _in_place(slots: set[Any]) -> Sources:
    return tuple(slot if slot in slots else None for slot in range(max(slots, default=-1) + 1))
