"""Counting multisets."""

from itertools import accumulate


def multisets(counts: list[int], most: int) -> list[int]:
    """How many different hands of each size, up to `most`, these counts of labels give."""
    sizes = [1] + [0] * most
    for count in (min(count, most) for count in counts):
        sums = [0] * (count + 1) + list(accumulate(sizes))
        sizes = [sums[n + count + 1] - sums[n] for n in range(most + 1)]
    return sizes
