"""Symmetries of a diagram: kinds that can change places without changing any outcome."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np

from cardprob.maths.arrays import Array
from cardprob.maths.diagrams.shapes import Store, Urn

from .layers import DrawLayer, family_of

MOST_SUITS = 8
SCRAMBLE = np.uint64(0x9E3779B97F4A7C15)


class Swap(NamedTuple):
    """Each of the `first` kinds changes places with its partner among the `second`."""

    urns: list[Urn]
    first: list[int]
    second: list[int]
    images: list[Array]  # where it sends the nodes above each draw, and last the leaves


def swaps_of(draws: list[DrawLayer], store: Store) -> list[Swap]:
    """Every swap is proved on the diagram."""
    families: dict[Any, dict[Urn, list[int]]] = defaultdict(dict)
    for draw in draws:
        if draw.urn:
            families[family_of(draw.urn)][draw.urn] = draw.weights
    cells, swaps = sum(draw.table.size + 500 for draw in draws), []
    for family in families.values():
        urns = list(family)
        store.spend(2e-8 * cells)
        marks = list(zip(family[urns[0]], _marks(draws, urns), strict=True))
        for first, second in _likely(marks):
            store.spend(1e-8 * cells)
            if images := _images(draws, urns, first, second):
                swaps.append(Swap(urns, first, second, images))
    return swaps


def _likely(marks: list[Any]) -> Iterator[tuple[list[int], list[int]]]:
    """Each kind with the last one like it. Then whole suits, if the deck is laid out as a grid."""
    latest: dict[Any, int] = {}
    for kind, mark in enumerate(marks):
        if mark in latest:
            yield [latest[mark]], [kind]
        latest[mark] = kind
    kinds = np.arange(len(marks))
    for suits in (
        suits for suits in range(2, min(MOST_SUITS, len(marks) // 2) + 1) if len(marks) % suits == 0
    ):
        for grid in kinds.reshape(suits, -1), kinds.reshape(-1, suits).T:
            for first, second in pairwise(grid.tolist()):
                if all(marks[a] == marks[b] for a, b in zip(first, second, strict=True)):
                    yield first, second


def _marks(draws: list[DrawLayer], urns: list[Urn]) -> list[int]:
    """A hash for each kind that no symmetry changes, so that few pairs need be tried."""
    nodes, marks = _mixed(np.arange(1, draws[-1].size + 1, dtype=np.uint64)), np.uint64(0)
    for draw in reversed(draws):
        children = nodes.take(draw.table)
        if draw.urn not in urns:
            children = _mixed(children + np.arange(children.shape[1], dtype=np.uint64))
        nodes = _mixed(children.sum(axis=1, dtype=np.uint64))
        if draw.urn in urns:
            marks = marks + (children * nodes[:, None]).sum(axis=0, dtype=np.uint64)
    return np.asarray(marks).tolist()


def _mixed(numbers: Array) -> Array:
    numbers = numbers * SCRAMBLE
    return (numbers ^ (numbers >> np.uint64(29))) * SCRAMBLE


def _images(
    draws: list[DrawLayer], urns: list[Urn], first: list[int], second: list[int]
) -> list[Array] | None:
    images = [np.zeros(1, np.int32)]
    for draw in draws:
        swapped = draw.table.take(images[-1], 0)
        if draw.urn in urns:
            swapped[:, first + second] = swapped[:, second + first]
        image = np.empty(draw.size, np.int32)
        image[draw.table] = swapped
        if not np.array_equal(image.take(draw.table), swapped):
            return None
        images.append(image)
    return images if np.array_equal(images[-1], np.arange(len(images[-1]))) else None


def sort_by_swaps(swaps: list[Swap], depth: int, nodes: Array, left: dict[Urn, Array]) -> None:
    """Bring states that are images of each other to one form, in place. A miss costs only time."""
    for swap in [*swaps, *swaps[-2::-1]]:
        held = [left[urn] for urn in swap.urns if urn in left]
        images = swap.images[depth].take(nodes)
        is_better = images < nodes
        for cards in reversed(held):
            gains = cards[:, swap.second] - cards[:, swap.first]
            gain = (
                gains[np.arange(len(gains)), (gains != 0).argmax(axis=1)]
                if len(swap.first) > 1
                else gains[:, 0]
            )
            is_better = (gain > 0) | ((gain == 0) & is_better)
        if len(rows := np.flatnonzero(is_better)):
            nodes[rows] = images[rows]
            for cards in held:
                cards[rows[:, None], swap.first + swap.second] = cards[
                    rows[:, None], swap.second + swap.first
                ]


def join_alike(swaps: list[Swap], depth: int, nodes: Array, left: dict[Urn, Array], ways: Array) -> None:
    """Where a swap leaves a state as it is, drawing a kind or its partner is one move."""
    for swap in reversed(swaps):
        is_same = (swap.images[depth].take(nodes) == nodes)[:, None]
        for cards in (left[urn] for urn in swap.urns if urn in left):
            is_same &= (cards[:, swap.first] == cards[:, swap.second]).all(axis=1, keepdims=True)
        ways[:, swap.first] += ways[:, swap.second] * is_same
        ways[:, swap.second] *= ~is_same
