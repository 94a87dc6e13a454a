"""Hands as sets of card numbers. Copies of one label have different numbers, in the deck's order."""

from functools import lru_cache
from math import comb

import numpy as np

from cardprob.maths.arrays import Array

from . import kernels


def all_hands(cards: int, size: int) -> Array:
    """In the order of their ranks, each with its lowest card first."""
    hands = np.zeros((1, 0), np.int16)
    for held in range(size):
        counts = [comb(top, held) for top in range(cards - (size - held - 1))]
        lower = np.concatenate([hands[:count] for count in counts])
        hands = np.column_stack([lower, np.repeat(np.arange(len(counts), dtype=np.int16), counts)])
    return hands


@lru_cache(16)
def binomials(cards: int, size: int) -> Array:
    return np.array([[comb(n, k) for k in range(size + 1)] for n in range(cards)], np.int64)


def ranks_of(hands: Array, cards: int) -> Array:
    ranks = np.empty(len(hands), np.int64)
    kernels.ranks_of(np.ascontiguousarray(hands), binomials(cards, hands.shape[1]), ranks)
    return ranks


def dealt_on(seen: Array, cards: int, size: int) -> Array:
    """Each row of cards, followed by each hand of the others in turn."""
    is_left = np.ones((len(seen), cards), bool)
    is_left[np.arange(len(seen))[:, None], seen] = False
    left = np.nonzero(is_left)[1].astype(np.int16).reshape(len(seen), -1)
    more = left[:, all_hands(left.shape[1], size)]
    return np.column_stack([np.repeat(seen, more.shape[1], axis=0), more.reshape(-1, size)])
