"""The compiled loops over hands. A hand is a set of card numbers, and its *rank* is its place in colex order.

`choose[n, k]` is a binomial coefficient. `within` has a row for every set smaller than a hand, those of each
size from `firsts[size]` on, which counts the hands of each class that hold that set.
"""

import numpy as np

from cardprob.maths.arrays import Array
from cardprob.support.compiling import kernel


@kernel
def _rank(cards: Array, choose: Array) -> int:
    """They may be in any order."""
    rank = 0
    for card in cards:
        size = 1
        for other in cards:
            size += other < card
        rank += choose[card, size]
    return rank


@kernel
def ranks_of(hands: Array, choose: Array, ranks: Array) -> None:
    for row in range(len(hands)):
        ranks[row] = _rank(hands[row], choose)


@kernel
def orbit_sizes(hands: Array, renamings: Array, choose: Array, sizes: Array) -> None:
    """For the first of the hands that the renamings make of one another, their number. For others, -1."""
    renamed = np.empty(hands.shape[1], hands.dtype)
    for row in range(len(hands)):
        if sizes[row] == 0:
            found = 0
            for renaming in renamings:
                for place in range(len(renamed)):
                    renamed[place] = renaming[hands[row, place]]
                image = _rank(renamed, choose)
                found += sizes[image] == 0
                sizes[image] = -1
            sizes[row] = found


@kernel
def add_hands(hands: Array, classes: Array, choose: Array, firsts: Array, within: Array) -> None:
    """Count each at all its subsets."""
    ranks, sizes = np.zeros(2 ** hands.shape[1], np.int64), np.zeros(2 ** hands.shape[1], np.int64)
    for row in range(len(hands)):
        within[0, classes[row]] += 1
        subsets = 1
        for card in hands[row]:
            for i in range(subsets):
                size = sizes[i] + 1
                if size < len(firsts):
                    ranks[subsets], sizes[subsets] = ranks[i] + choose[card, size], size
                    within[firsts[size] + ranks[subsets], classes[row]] += 1
                    subsets += 1


@kernel
def count_hands(
    seen: Array,
    is_held: Array,
    size: int,
    choose: Array,
    firsts: Array,
    within: Array,
    whole: Array,
    found: Array,
) -> None:
    """For each row of cards seen, the hands of each class that have those held and none of the others.

    By inclusion and exclusion. `whole` has the class of each hand, or -1 if it is not to be counted.
    """
    width, held = seen.shape[1], is_held.sum()
    ranks, others, order = (
        np.zeros(2**width, np.int64),
        np.zeros(2**width, np.int64),
        np.zeros(width, np.int64),
    )
    for row in range(len(seen)):
        for place in range(width):
            lower = 0
            for other in range(width):
                lower += seen[row, other] < seen[row, place]
            order[lower] = place
        ranks[0], subsets, kept = 0, 1, 0
        for lower in range(width):
            place = order[lower]
            card = seen[row, place]
            kept += is_held[place]
            for i in range(subsets):
                if is_held[place]:
                    ranks[i] += choose[card, kept + others[i]]
                elif held + others[i] < size:
                    ranks[subsets], others[subsets] = (
                        ranks[i] + choose[card, kept + others[i] + 1],
                        others[i] + 1,
                    )
                    subsets += 1
        for i in range(subsets):
            sign = 1 - 2 * (others[i] & 1)
            if held + others[i] < size:
                place = firsts[held + others[i]] + ranks[i]
                for own in range(found.shape[1]):
                    found[row, own] += sign * within[place, own]
            elif whole[ranks[i]] >= 0:
                found[row, whole[ranks[i]]] += sign


@kernel
def count_below(
    seen: Array,
    is_held: Array,
    cuts: Array,
    hands: Array,
    ranks: Array,
    classes: Array,
    choose: Array,
    firsts: Array,
    within: Array,
    found: Array,
) -> None:
    """As `count_hands`, among only the first so many `hands`, which have these ranks. The cuts must rise."""
    whole, added, row = np.full(len(hands), -1, classes.dtype), 0, 0
    while row < len(cuts):
        cut, stop = cuts[row], row
        while stop < len(cuts) and cuts[stop] == cut:
            stop += 1
        add_hands(hands[added:cut], classes[added:cut], choose, firsts, within)
        for i in range(added, cut):
            whole[ranks[i]] = classes[i]
        count_hands(seen[row:stop], is_held, hands.shape[1], choose, firsts, within, whole, found[row:stop])
        added, row = cut, stop
