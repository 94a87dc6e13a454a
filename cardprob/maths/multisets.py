"""Counting multisets."""

from itertools import accumulate


def multisets(counts: list[int], most: int) -> list[int]:
    """How many different hands of each size, up to `most`, these counts of labels give."""
    sizes = [1] + [0] * most
    for count in counts:
        # A hand takes 0 to `usable` of this label, so each new size sums a window of the old ones.
        usable = min(count, most)
        sums = [0] * (usable + 1) + list(accumulate(sizes))
        sizes = [sums[n + usable + 1] - sums[n] for n in range(most + 1)]
    return sizes
