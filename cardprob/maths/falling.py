"""Sums of products of falling factorials, which count the ways to draw some cards in order from a pile."""

from math import perm

import numpy as np

from .arrays import Array, distinct_rows, run_starts

ROOM = 2.0**61  # for one term, so that a part's sum fits an int64 with a bit to spare
CHUNK = 2**16  # products at a time, so that they stay in the processor's cache


def falling_sums(hands: Array, factors: Array, group: Array, piles: Array) -> tuple[Array, Array]:
    """By group and pile: the sum over the group's hands of factor * (the ways to draw that hand's cards).

    Hands and piles are rows of counts. So as to stay in int64, a group's sum may come in several rows. The
    first array has the group of each row, in order.

    >>> falling_sums(np.array([[2, 0], [1, 1]]), np.array([1, 2]), np.array([0, 0]), np.array([[3, 1]]))
    (array([0]), array([[12]]))
    """
    fullest = _falling(piles.max(axis=0)[None].astype(float), hands.max())[:, 0]
    bounds = factors * fullest[hands, np.arange(hands.shape[1])].prod(axis=1)  # only to pick a type
    groups, sums = [], []
    for kind, chosen in (np.int64, bounds < ROOM), (object, ~(bounds < ROOM)):
        terms = np.flatnonzero(chosen)
        terms = terms[np.argsort(group[terms], kind="stable")]
        if len(terms):
            part = (np.cumsum(bounds[terms]) // ROOM).astype(np.int64) if kind is np.int64 else 0
            firsts = run_starts(group[terms] + part)
            groups.append(group[terms[firsts]])
            sums.append(_part_sums(hands[terms], factors[terms].astype(kind), firsts, piles.astype(kind)))
    order = np.argsort(np.concatenate(groups), kind="stable")
    return np.concatenate(groups)[order], np.concatenate(sums)[order]


def over_one_length(ways: Array, lengths: Array, sizes: Array, scale: int) -> Array:
    """For each pile, the chance of all the rows together, times `scale`. They are in order of length.

    A row's ways are among the orders of so many cards. By Horner's rule it joins the next, while int64 lasts.
    """
    distinct, which = np.unique(sizes, return_inverse=True)

    def scaled(numbers: Array, length: int) -> Array:
        return numbers * np.array([scale // perm(size, length) for size in distinct.tolist()], object)[which]

    total, so_far, length = np.zeros(len(sizes), object), ways[0], int(lengths[0])
    for row, longer in zip(ways[1:], lengths[1:].tolist(), strict=True):
        most = int(so_far.max()) * perm(int(distinct[-1]) - length, longer - length) + int(row.max())
        if most < 2**63 or ways.dtype == object:
            for drawn in range(length, longer):
                so_far = so_far * (sizes - drawn)
            so_far = so_far + row
        else:
            total, so_far = total + scaled(so_far, length), row
        length = longer
    return total + scaled(so_far, length)


def _falling(piles: Array, most: int) -> Array:
    """By n, pile and label: count * (count - 1) * ... to n factors."""
    table = np.ones((most + 1, *piles.shape), piles.dtype)
    for n in range(most):
        table[n + 1] = table[n] * (piles - n)
    return table


def _part_sums(hands: Array, factors: Array, firsts: Array, piles: Array) -> Array:
    """Many hands agree in their low labels, and many in their high ones, so each half is worked out once."""
    cut = max(1, int(np.searchsorted(np.cumsum(sizes := np.log1p(hands.max(axis=0))), sizes.sum() / 2)) + 1)
    low, high = _Half(hands[:, :cut], piles[:, :cut]), _Half(hands[:, cut:], piles[:, cut:])
    sums = np.empty((len(firsts), len(piles)), piles.dtype)
    step = CHUNK // len(hands) + 1
    for first in range(0, len(piles), step):
        some = slice(first, first + step)
        products = low.products(some)
        products *= high.products(some)
        products *= factors
        sums[:, some] = np.add.reduceat(products, firsts, axis=1).T
    return sums


class _Half:
    """The product over some labels, for each different pile and each different hand."""

    def __init__(self, hands: Array, piles: Array) -> None:
        some_hands, self._hand_of = distinct_rows(np.zeros(len(hands), int), *hands.T)
        some_piles, self._pile_of = distinct_rows(np.zeros(len(piles), int), *piles.T.astype(np.int64))
        falling = _falling(piles[some_piles], hands.max(initial=0))
        self._table = np.ones((len(some_piles), len(some_hands)), piles.dtype)
        for label, counts in enumerate(hands[some_hands].T):
            self._table *= falling[:, :, label].T[:, counts]

    def products(self, piles: slice) -> Array:
        """By pile and hand."""
        return self._table[self._pile_of[piles]].take(self._hand_of, axis=1)
