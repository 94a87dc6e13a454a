"""The compiled loops that list deals into batches, and count their outcomes.

A deal is a row of labels, by their places in the deck. Within a hand they never fall.
"""

from typing import Any

from cardprob.maths.arrays import Array
from cardprob.support.compiling import kernel


@kernel
def fill(prefixes: Array, deck: Any, to_come: Array, place: Array, cards: Array, ways: Array) -> int:
    """Fill `cards` with the next deals that begin with one of the prefixes, and give how many.

    `deck` is each label's count and number, and three arrays to work in. `to_come` has, for each slot, the
    cards of its hand that follow it.
    `place` holds the prefix in hand and then the next deal, so that a later call goes on from there.
    """
    counts, numbers, left, so_far, equal = deck
    last, fixed, deal, rows = len(to_come) - 1, prefixes.shape[1], place[1:], 0
    while place[0] < len(prefixes):
        for label in range(len(left)):  # since a slice takes seconds longer to compile
            left[label] = counts[label]
        for slot in range(fixed):
            deal[slot] = prefixes[place[0], slot]
        slot, so_far[0] = 0, 1
        while True:
            follows = slot > 0 and to_come[slot - 1] > 0
            label = _next_label(
                max(deal[slot], deal[slot - 1]) if follows else deal[slot], left, to_come[slot]
            )
            if label == len(left):  # so go back a slot, and on to its next label
                deal[slot], slot = 0, slot - 1
                if slot < fixed:
                    break
                left[deal[slot]] += 1
                deal[slot] += 1
                continue
            deal[slot], equal[slot] = label, equal[slot - 1] + 1 if follows and label == deal[slot - 1] else 1
            so_far[slot + 1] = so_far[slot] * left[label]
            if equal[slot] > 1:  # which builds up a binomial
                so_far[slot + 1] //= equal[slot]
            if slot < last:
                left[label], slot = left[label] - 1, slot + 1
            elif rows == len(cards):
                return rows
            else:
                for each in range(last + 1):
                    cards[rows, each] = numbers[deal[each]]
                ways[rows], deal[slot], rows = so_far[slot + 1], label + 1, rows + 1
        place[0] += 1
    return rows


@kernel
def _next_label(label: int, left: Array, to_come: int) -> int:
    """The first from this one on that has a card left, if enough more do to finish the hand."""
    while label < len(left) and not left[label]:
        label += 1
    later, wanted = label, to_come + 1
    while later < len(left) and wanted > 0:
        later, wanted = later + 1, wanted - left[later]
    return label if wanted <= 0 else len(left)


@kernel
def count_small(values: Array, ways: Array, totals: Array) -> bool:
    """Add each row's ways to its value's total, with 0 in the middle. If one will not fit, add none."""
    middle, fits = len(totals) // 2, True
    for value in values:
        fits &= -middle <= value < middle
    if fits:
        for row in range(len(values)):
            totals[middle + values[row]] += ways[row]
    return fits
