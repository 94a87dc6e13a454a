"""The chance of each end of a tail, for many piles at once.

Tails with one skeleton, such as a dealer's against each total of the player's, draw the same cards and differ
only in their ends. So they are listed and summed together, by *leaf*: a way to end that none of them splits.
"""

from collections import Counter
from collections.abc import Iterator
from functools import cache
from itertools import accumulate
from math import lcm, perm
from operator import mul
from typing import Any, NamedTuple

import numpy as np

from cardprob.maths.arrays import Array, distinct_rows, groups_of, uniques, wide_enough
from cardprob.maths.falling import falling_sums, over_one_length
from cardprob.maths.lookups import Numbering
from cardprob.problems.moves import ENDED, Gain, added

from .steps import Situations
from .tails import Tails
from .transitions import Transitions

Leaf = tuple[tuple[int, Gain], ...]  # for each shape, its end and its gain on the way


class _Terms(NamedTuple):
    hands: Array
    leaf: Array
    orders: Array  # in which each hand's cards can come, and lead to its leaf


class _Sums(NamedTuple):
    """For some shapes of one skeleton, and some piles. `ways` is by leaf and length, and then by pile."""

    shapes: Array  # in order, as within a leaf
    piles: Array
    leaves: list[Leaf]
    leaf: Array
    length: Array
    ways: Array

    def places(self, shapes: Array, piles: Array) -> tuple[Array, Array] | None:
        """Where these stand among its own. None if it lacks any."""
        firsts, which = distinct_rows(*np.concatenate([self.piles, piles]).T)
        if len(firsts) > len(self.piles) or not np.isin(shapes, self.shapes).all():
            return None
        return np.searchsorted(self.shapes, shapes), firsts[which[len(self.piles) :]]


def endings(tails: Tails, situations: Situations) -> Transitions:
    """From each situation, which is an end or is in a tail, to the states in which it ends."""
    space = tails.space
    is_end = space.kind[situations.state] == ENDED
    parts = [Transitions.certain(np.flatnonzero(is_end), situations.state[is_end])]
    unfinished = np.flatnonzero(~is_end)
    scale = _scale(tails, situations.take(unfinished))
    for rows, shape_of, pile_of, sums in _by_skeleton(tails, situations.take(unfinished)):
        sizes = sums.piles.sum(axis=1)
        by_leaf = {
            int(sums.leaf[at[0]]): over_one_length(sums.ways[at], sums.length[at], sizes, scale)
            for at in groups_of(sums.leaf)
        }
        for own in groups_of(shape_of):
            total: dict[tuple[int, Gain], Array] = {}
            for leaf, ways in by_leaf.items():
                ending, more = sums.leaves[leaf][shape_of[own[0]]], ways[pile_of[own]]
                total[ending] = total[ending] + more if ending in total else more
            for (end, gain), ways in total.items():
                source, same = unfinished[rows[own]], np.ones(len(own), int)
                part = Transitions(source, end * same, space.gains[gain] * same, ways, scale)
                parts.append(part.take(ways.astype(bool)))
    return Transitions.joined(parts, scale)


def finished(tails: Tails, situations: Situations, weights: Array, tags: Array) -> tuple[Counter, int]:
    """The weight that comes to each (tag, end, gain, cards drawn), and the scale by which it has grown."""
    scale, total = _scale(tails, situations), Counter[tuple[Any, ...]]()
    share = cache(lambda size, length: scale // perm(size, length))
    for rows, shape_of, pile_of, sums in _by_skeleton(tails, situations):
        sizes, leaves, lengths = sums.piles.sum(axis=1)[pile_of], sums.leaf.tolist(), sums.length.tolist()
        for own in groups_of(distinct_rows(shape_of, tags[rows], sizes)[1]):
            shape, tag, size = (int(column[own[0]]) for column in (shape_of, tags[rows], sizes))
            weighted = sums.ways[:, pile_of[own]].astype(object) @ weights[rows[own]]
            for leaf, length, weight in zip(leaves, lengths, weighted, strict=True):
                if weight:
                    total[tag, *sums.leaves[leaf][shape], length] += weight * share(size, length)
    return total, scale


def _scale(tails: Tails, situations: Situations) -> int:
    """A multiple of the number of orders in which each pile can give the cards of its tail."""
    shapes, sizes = tails.shapes_of(situations.state), tails.steps.pile_in_hand(situations).sum(axis=1)
    examples, _ = distinct_rows(shapes, sizes)
    longest = [tails.skeletons[tails.shapes[shape].skeleton].longest for shape in shapes[examples].tolist()]
    return lcm(*set(map(perm, sizes[examples].tolist(), longest)))


def _by_skeleton(tails: Tails, situations: Situations) -> Iterator[tuple[Array, Array, Array, _Sums]]:
    """Some of the situations, the place of each one's shape and pile, and their sums.

    Those that valued the choices are kept, since they serve again to count the best play.
    """
    shapes, cards = tails.shapes_of(situations.state), tails.steps.pile_in_hand(situations)
    for rows in groups_of(np.array([shape.skeleton for shape in tails.shapes], int)[shapes]):
        skeleton = tails.shapes[shapes[rows[0]]].skeleton
        found: Any = tails.summed.get(skeleton)
        if not (places := found and found.places(shapes[rows], cards[rows])):
            found = tails.summed[skeleton] = _summed(tails, uniques(shapes[rows]), cards[rows])
            places = found.places(shapes[rows], cards[rows])
        yield rows, places[0], places[1], found


def _summed(tails: Tails, shapes: Array, cards: Array) -> _Sums:
    piles = cards[distinct_rows(*cards.T)[0]]
    terms, leaves = _listed(tails, shapes.tolist(), piles.max(axis=0))
    lengths = terms.hands.sum(axis=1)
    firsts, group = distinct_rows(terms.leaf, lengths)
    tails.space.job.afford(60 * len(firsts) * len(piles), "Summing the ways to finish")
    group, ways = falling_sums(terms.hands, terms.orders, group, piles)
    named = firsts[group]
    return _Sums(shapes, piles, leaves, terms.leaf[named], lengths[named], ways)


def _listed(tails: Tails, roots: list[int], fullest: Array) -> tuple[_Terms, list[Leaf]]:
    """The ways to end that the fullest pile allows, for these shapes side by side.

    This is a walk of its own, on which a hand is one number with a digit for each class.
    """
    nodes, targets = _side_by_side(tails, roots)
    most = np.minimum(fullest, tails.skeletons[tails.shapes[roots[0]].skeleton].longest).astype(np.int64)
    *places, hands_in_all = accumulate((most + 1).tolist(), mul, initial=1)
    strides = wide_enough(places, hands_in_all * len(nodes))
    is_leaf, found = targets.max(axis=1) < 0, []
    node, hand, orders = np.zeros(1, int), strides[:1] * 0, np.ones(1, np.int64)
    while len(node):
        tails.space.job.afford(100 * len(node) * len(most), "Listing the ways to finish")
        found.append([column[is_leaf[node]] for column in (hand, node, orders)])
        node, hand, orders = [column[~is_leaf[node]] for column in (node, hand, orders)]
        row, drawn = np.nonzero((targets[node] >= 0) & (hand[:, None] // strides % (most + 1) < most))
        keys, which = np.unique(
            (hand[row] + strides[drawn]) * len(nodes) + targets[node[row], drawn], return_inverse=True
        )
        node, hand, before = (keys % len(nodes)).astype(int), keys // len(nodes), orders[row]
        np.add.at(orders := np.zeros(len(keys), np.int64), which, before)
    leaves = [tuple([(tails.shapes[shape].end, gain) for shape, gain in each]) for each in nodes]
    hand, leaf, orders = map(np.concatenate, zip(*found, strict=True))
    return _Terms((hand[:, None] // strides % (most + 1)).astype(np.int64), leaf, orders), leaves


def _side_by_side(tails: Tails, roots: list[int]) -> tuple[list[Leaf], Array]:
    """Each node is a shape and a gain so far for every root. Also gives the next node, by node and class."""
    gains, shapes = list(tails.space.gains), tails.shapes
    numbers: Numbering[Leaf] = Numbering({tuple([(root, gains[0]) for root in roots]): 0})
    targets: list[list[int]] = []
    while len(targets) < len(numbers):
        for node in list(numbers)[len(targets) :]:
            targets.append([-1] * len(tails.steps.classes))
            for moves in zip(*[shapes[shape].moves for shape, _ in node], strict=True):
                pairs = zip(moves, node, strict=True)
                after = [
                    (to, added(so_far, gains[gain]) if gain else so_far)
                    for (_, to, gain), (_, so_far) in pairs
                ]
                targets[-1][moves[0][0]] = numbers[tuple(after)]
    return list(numbers), np.array(targets)
