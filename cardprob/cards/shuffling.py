"""Random orders of a deck, from seeded streams."""

from collections.abc import Iterable, Iterator
from itertools import chain, islice, repeat

import numpy as np

from cardprob.support.inputs import whole
from cardprob.support.limits import MOST_LISTED, within_limit

from .counts import Label
from .deck import Deck

BLOCK = 2**14  # cards drawn at a time


def seed_of(seed: int | None) -> int:
    return whole("seed", np.random.SeedSequence().entropy if seed is None else seed)


def generator(seed: int, batch: int) -> "np.random.Generator":
    """A batch's own stream, so that its counts do not depend on who plays it."""
    return np.random.Generator(np.random.PCG64DXSM(np.random.SeedSequence(seed, spawn_key=(batch,))))


def check_size(deck: Deck) -> None:
    within_limit("The number of cards to shuffle", len(deck), MOST_LISTED)


def shuffles(
    deck: Deck, random: "np.random.Generator", cards: int, replace: bool
) -> Iterator[Iterable[Label]]:
    """Orders of so many cards, without end. Those drawn with replacement are made only as they are read."""
    if replace:
        labels, bounds = np.fromiter(deck.labels, object), np.cumsum(deck.sizes)
        picks = (
            np.searchsorted(bounds, random.integers(len(deck), size=BLOCK), "right") for _ in repeat(None)
        )
        drawn = chain.from_iterable(labels[block].tolist() for block in picks)
        while True:
            yield islice(drawn, cards)
    check_size(deck)
    labels = np.fromiter(deck, object, len(deck))
    places = np.tile(np.arange(len(labels)), (BLOCK // (len(labels) + 1) + 1, 1))
    while True:
        yield from labels[random.permuted(places, axis=1)[:, :cards]].tolist()
