"""One play that can really happen and that ends in a given leaf, to show with an error."""

from collections import Counter
from collections.abc import Iterator
from typing import Any

import numpy as np

from cardprob.maths.arrays import Array
from cardprob.maths.diagrams.diagram import Diagram
from cardprob.maths.diagrams.shapes import Shape, Urn, Variable


class NoWitness(Exception):
    """Not with these cards."""


class Witness:
    """A face for each variable. One that the ending does not depend on gets its face when it is asked for."""

    def __init__(
        self, condition: Any, cards: dict[Urn, list[int]] | None = None, knows_cards: bool = True
    ) -> None:
        """The condition must have a chance of holding. `cards` are all that some urns give in this leg."""
        self.faces: dict[Variable, int] = {}
        self._cards, self._knows_cards = cards or {}, knows_cards
        self._drawn: Counter[tuple[Any, int]] = Counter()
        if type(condition) is Diagram:
            self._search(condition.shape.layers(), condition.leaves.index(True))
        self.needed = set(self.faces)

    def is_arbitrary(self, shape: Shape) -> bool:
        """Does it depend on a card for which there may be none left, once the other legs have had theirs?"""
        variables = (layer.variable for layer in shape.layers())
        return any(v.urn in self._cards and not (self._knows_cards and v in self.needed) for v in variables)

    def _search(self, layers: list[Shape], goal: int) -> None:
        """Depth first, through the nodes from which the goal could be reached with any cards."""
        hopeful = [np.arange(layers[-1].size) == goal]
        for layer in layers[:0:-1]:
            hopeful.append(hopeful[-1][layer.table].any(axis=1))
        hopeful.reverse()
        tried: set[Any] = set()
        path = [self._children(layers[0], 0, hopeful[0])]
        while (node := next(path[-1], None)) is None or len(path) < len(layers):
            layers[0].variable.store.spend(2e-5)
            depth = len(path)
            if node is None:
                path.pop()
                if not path:
                    raise NoWitness
            elif (state := (depth, node, frozenset((+self._drawn).items()))) not in tried:
                tried.add(state)
                path.append(self._children(layers[depth], node, hopeful[depth]))

    def _children(self, layer: Shape, node: int, is_hopeful: Array) -> Iterator[int]:
        """Each child, with the face that leads to it taken meanwhile."""
        variable, row = layer.variable, layer.table[node]
        if (row == row[0]).all():
            yield int(row[0])
            return
        for face in np.flatnonzero(is_hopeful[row][layer.columns]).tolist():
            if self._is_left(variable, face):
                self._take(variable, face)
                yield int(row[layer.columns[face]])
                self._drawn[variable.urn, self.faces.pop(variable)] -= variable.urn is not None

    def _is_left(self, variable: Variable, face: int) -> bool:
        counts = self._cards.get(variable.urn, variable.weights) if variable.urn else variable.weights
        return counts[face] > self._drawn[variable.urn, face]

    def _take(self, variable: Variable, face: int) -> None:
        self.faces[variable] = face
        self._drawn[variable.urn, face] += variable.urn is not None

    def group_of(self, shape: Shape) -> int:
        node = 0
        for layer in shape.layers():
            variable, row = layer.variable, layer.table[node]
            if variable not in self.faces and (row != row[0]).any():
                left = (face for face in range(len(variable.weights)) if self._is_left(variable, face))
                self._take(variable, next(left, 0))
            node = int(row[layer.columns[self.faces.get(variable, 0)]])
        return node
