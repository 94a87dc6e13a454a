"""A score of every hand, and how many hands of each value can still be dealt."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from contextlib import suppress
from functools import cached_property, partial
from itertools import accumulate, pairwise
from math import comb
from threading import Lock
from typing import Any

import numpy as np

from cardprob.cards.deck import Deck
from cardprob.maths.arrays import Array, distinct_rows
from cardprob.maths.lookups import Numbering
from cardprob.problems.batches.batched import listed
from cardprob.problems.score import Score, in_order, number_of
from cardprob.program.state import Unsupported
from cardprob.support.errors import TooLarge
from cardprob.support.job import Job

from . import kernels
from .hands import all_hands, binomials, ranks_of

MOST_HANDS, MOST_CARDS = 30_000_000, 1000
MOST_COUNTS = 10**8  # of the hands of one class that hold one set
BATCH = 2**15


class ScoreTable:
    """`faces` has the place among `values` of each hand's score. The `others` are in every hand."""

    def __init__(self, score: Score, deck: Deck, size: int, others: tuple[Any, ...], job: Job) -> None:
        self.cards, self.size = len(deck), size
        if self.cards > MOST_CARDS or comb(self.cards, size) > MOST_HANDS:
            raise Unsupported(
                f"{score.name} has over {MOST_HANDS:,} hands, or the deck over {MOST_CARDS:,} cards"
            )
        job.afford(comb(self.cards, size) * (40 + 6 * size), f"Scoring every hand of {size} cards")
        values, faces = _tabulated(score, list(deck), self.hands, others, job)
        order = _strict_order(values)
        self.values = [values[i] for i in order or range(len(values))]
        self.faces = (np.argsort(order)[faces] if order else faces).astype(np.int32)
        self._totals: dict[Any, tuple[Array, Array]] = {}
        self._ties: dict[ScoreTable, Array | None] = {}

    def __getstate__(self) -> dict[str, Any]:
        kept = {name: vars(self)[name] for name in ("cards", "size", "values", "faces")}
        return kept | {"_totals": {}, "_ties": {}}

    def ties_with(self, rival: "ScoreTable") -> Array | None:
        """For each of the rival's values, the first face here that is as high, and the first that is higher.

        None unless the values of both have one order.
        """
        if rival not in self._ties:
            self._ties[rival] = None
            both = list(dict.fromkeys(self.values + rival.values))
            if _rises(self.values) and _strict_order(both):
                sides = [
                    [find(self.values, own) for own in rival.values] for find in (bisect_left, bisect_right)
                ]
                self._ties[rival] = np.array(sides, np.int32)
        return self._ties[rival]

    def faces_of(self, hands: Array) -> Array:
        return self.faces[ranks_of(hands, self.cards)]

    @cached_property
    def hands(self) -> Array:
        return all_hands(self.cards, self.size)

    def _nothing_yet(self, seen: Array, classes: Array) -> tuple[Array, Array, Array]:
        """The kernels' `choose`, `firsts` and `within`."""
        sets = (comb(self.cards, size) for size in range(min(seen.shape[1] + 1, self.size)))
        *firsts, rows = accumulate(sets, initial=0)
        if rows * (int(classes.max()) + 1) > MOST_COUNTS:
            raise Unsupported("the trial tells too many values of a score apart")
        return (
            binomials(self.cards, self.size),
            np.array(firsts),
            np.zeros((rows, classes.max() + 1), np.int32),
        )

    def counts(self, seen: Array, is_held: Array, classes: Array) -> Array:
        """By row and class: the hands that have the cards held, and none of the others that have been seen.

        `classes` has the class of each value.
        """
        with _COUNTING:
            if (key := (seen.shape[1], classes.tobytes())) not in self._totals:
                whole, tables = classes[self.faces], self._nothing_yet(seen, classes)
                kernels.add_hands(self.hands, whole, *tables)
                self._totals[key] = *tables, whole  # type: ignore[assignment]
        found = np.zeros((len(seen), classes.max() + 1), np.int32)
        kernels.count_hands(seen, is_held, self.size, *self._totals[key], found)
        return found

    @cached_property
    def _rising(self) -> tuple[Array, Array, Array]:
        """The hands from the lowest score up, their ranks, and how many lie below each value."""
        ranks = np.argsort(self.faces, kind="stable")
        return self.hands[ranks], ranks, np.cumsum([0, *np.bincount(self.faces)])

    def counts_beside(self, ties: Array, seen: Array, is_held: Array, classes: Array) -> list[Array]:
        """As `counts`, for the hands that score less than each row's rival, the same, and more."""
        hands, ranks, below = self._rising
        order = np.argsort(wanted := ties.ravel(), kind="stable")
        by_cut = np.zeros((len(order), classes.max() + 1), np.int32)
        asked = seen[order % len(seen)], is_held, below[wanted[order]]
        tables = self._nothing_yet(seen, classes)
        kernels.count_below(*asked, hands, ranks, classes[self.faces[ranks]], *tables, by_cut)
        found = np.empty_like(by_cut)
        found[order] = by_cut
        less, no_more = np.split(found, 2)
        return [less, no_more - less, self.counts(seen, is_held, classes) - no_more]


_COUNTING = Lock()


def _strict_order(values: list[Any]) -> list[int] | None:
    with suppress(TypeError):
        order = sorted(range(len(values)), key=values.__getitem__)
        return order if _rises([values[place] for place in order]) else None
    return None


def _rises(values: list[Any]) -> bool:
    with suppress(TypeError):
        return all(low < high for low, high in pairwise(values))
    return False


def _tabulated(
    score: Score, cards: list[Any], hands: Array, others: tuple[Any, ...], job: Job
) -> tuple[list[Any], Array]:
    """Its different values, and which each hand has. Hands of the same labels are scored once."""
    labels = list(in_order(dict.fromkeys([*cards, *others])))
    numbers = np.array(list(map(labels.index, [*cards, *others])), np.int16)
    hands = np.column_stack([numbers[hands], np.tile(numbers[len(cards) :], (len(hands), 1))])
    hands.sort(axis=1)
    examples, which = (
        distinct_rows(*hands.T) if hands.size and len(labels) < len(cards) else (slice(None),) * 2
    )
    values, faces = Numbering[tuple[Any, type]](), list[Array]()
    for own, places in _scored(score, labels, hands[examples], job):
        faces.append(np.array([values[value, type(value)] for value in own], np.int32)[places])
    return [value for value, _ in values], np.concatenate(faces)[which]


def _scored(score: Score, labels: list[Any], hands: Array, job: Job) -> Iterator[tuple[list[Any], Any]]:
    """For each batch: some values, and which of them each hand has."""
    batches = np.array_split(hands, 1 + len(hands) // BATCH)
    try:
        if score.batched:
            numbers = np.array(list(map(number_of, labels)), np.int64)
            found = job.on_cores(partial(_by_batch, score.on_batches(), numbers), batches, len(batches))
        else:
            found = map(partial(_by_hand, score, np.fromiter(labels, object)), batches)
        for done, part in enumerate(found):
            job.report(f"Scoring every hand by {score.name}", done, len(batches))
            yield part
    except TooLarge:
        raise
    except Exception as error:  # the trial may never give it such a hand
        raise Unsupported(
            f"{score.name} cannot score every hand of {hands.shape[1]} cards ({error!r})"
        ) from error


def _by_hand(score: Score, labels: Array, hands: Array) -> tuple[list[Any], Any]:
    return list(map(score.function, map(tuple, labels[hands].tolist()))), slice(None)


def _by_batch(batched: Any, numbers: Array, hands: Array) -> tuple[list[Any], Any]:
    values = batched.values([numbers[hands]])
    distinct, places = (
        (values, slice(None)) if values.dtype.kind == "O" else np.unique(values, return_inverse=True)
    )
    return listed(distinct), places
