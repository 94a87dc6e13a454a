"""Hands that differ only in their suits are played once, if every score is seen to treat them alike."""

from collections import Counter
from collections.abc import Iterable
from itertools import pairwise, permutations
from typing import Any

import numpy as np

from cardprob.cards.card import SUITS, read_card
from cardprob.maths.arrays import Array
from cardprob.maths.search import crawl

from . import kernels
from .hands import all_hands, binomials
from .phases import Block
from .tabulating import ScoreTable
from .tree import Stretch

Renaming = tuple[int, ...]  # the card that each becomes


def renamings_of(cards: list[Any], tables: Iterable[ScoreTable]) -> Array:
    """All those of the suits that leave every hand's score as it is."""
    group: list[Renaming] = [tuple(range(len(cards)))]
    for suits in permutations(range(len(SUITS))):
        renaming = _renaming(cards, suits)
        if renaming and renaming not in group and all(_is_blind_to(own, renaming) for own in tables):
            group = _generated([*group, renaming])
    return np.array(group, np.int16)


def _renaming(cards: list[Any], suits: tuple[int, ...]) -> Renaming | None:
    """None if the deck would not be the same. A number from 0 to 51 is tried as a card's."""
    copies, places = Counter[Any](), {}
    for place, label in enumerate(cards):
        number = (
            label if type(label) is int and 0 <= label < 52 else getattr(read_card(label), "number", None)
        )
        name = (label, None) if number is None else divmod(number, len(SUITS))
        copies[name] += 1
        places[*name, copies[name]] = place
    images = [places.get((rank, suit if suit is None else suits[suit], copy)) for rank, suit, copy in places]
    return None if None in images else tuple(images)  # type: ignore[arg-type]


def _is_blind_to(table: ScoreTable, renaming: Renaming) -> bool:
    return np.array_equal(table.faces_of(np.array(renaming, np.int16)[table.hands]), table.faces)


def _generated(renamings: list[Renaming]) -> list[Renaming]:
    return list(crawl(renamings, lambda first: [tuple(map(first.__getitem__, then)) for then in renamings]))


def ignores_order(tree: Stretch, block: Block) -> bool:
    """Is it the same game, whichever of these cards lies where? Only its options may change places."""
    return all(tree.key({first: second, second: first}) == tree.key({}) for first, second in pairwise(block))


def first_hands(cards: int, size: int, renamings: Array) -> tuple[Array, Array]:
    """One of each lot that the renamings make of one another, and how many it stands for."""
    hands = all_hands(cards, size)
    sizes = np.zeros(len(hands), np.int64)
    kernels.orbit_sizes(hands, renamings, binomials(cards, size), sizes)
    return hands[sizes > 0], sizes[sizes > 0]
