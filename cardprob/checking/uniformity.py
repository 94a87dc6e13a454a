"""Testing a shuffle: is each card as likely in each place, and straight after each other card?"""

from collections import Counter
from collections.abc import Iterator
from fractions import Fraction
from itertools import chain, islice, product, repeat
from typing import Any

import numpy as np

from cardprob.display.numbers import printed
from cardprob.formats.logs.orders import Numbered, Orders
from cardprob.formats.text.headings import OPENING
from cardprob.maths.arrays import Array
from cardprob.support.errors import BadValue
from cardprob.support.job import Job
from cardprob.support.limits import within_limit

from . import power
from .report import OutcomeTest, Report

MOST_CELLS = 10**6
CHUNK = 2**16  # cards that are counted at once
SEED = 0x5EED_CA2D  # not one that the shuffles themselves are likely to have come from


def verify_shuffle(orders: Orders, alpha: float, relative: Fraction, job: Job) -> Report:
    """Each of m counts gets exact binomial tails at alpha / 2m."""
    opening = list(islice(orders.rows, OPENING))
    if not opening:
        raise BadValue(f"{orders.source} holds no orders.")
    cells = _Cells(_commonest_deck(opening), orders)
    rows: Iterator[Numbered] = chain(opening, orders.rows)
    while chunk := list(islice(rows, CHUNK // cells.size + 1)):
        cells.add(chunk)
        job.report("Counting", cells.trials, 0)
    return _report(cells.counted(), cells.trials, alpha, relative)


def _commonest_deck(opening: list[Numbered]) -> dict[Any, int]:
    """By vote, so that a damaged first order is the one to be blamed."""
    decks = Counter(frozenset(Counter(order).items()) for _, order in opening)
    deck = dict(decks.most_common(1)[0][0])
    return {card: deck[card] for card in sorted(deck, key=lambda card: (len(printed(card)), printed(card)))}


class _Cells:
    """Each order adds 0 or 1 to each count, so that the counts are binomial even where labels repeat."""

    def __init__(self, deck: dict[Any, int], orders: Orders) -> None:
        self.deck, self.orders, self.size, self.trials = deck, orders, sum(deck.values()), 0
        if len(deck) < 2:
            raise BadValue(f"{orders.source}: an order needs at least two different cards, to be shuffled.")
        within_limit("The number of labels times the number of places", len(deck) * self.size, MOST_CELLS)
        self.numbers = {card: i for i, card in enumerate(deck)}
        self.copies = np.array(list(deck.values()))
        self.places = np.zeros((len(deck), self.size), np.int64)
        self.followers = np.zeros((len(deck), len(deck) + 1), np.int64)  # the last column is for no card
        self.random = np.random.default_rng(SEED)

    def add(self, chunk: list[Numbered]) -> None:
        cards, labels = self._encoded(chunk), len(self.deck)
        by_label = cards.argsort(axis=1, kind="stable")
        is_wrong = np.take_along_axis(cards, by_label, 1) != np.repeat(np.arange(labels), self.copies)
        if is_wrong.any():
            raise self._refusal(*chunk[is_wrong.any(axis=1).argmax()])
        np.add.at(self.places, (cards, np.arange(self.size)), 1)
        # The cards after two copies of a label are not independent, so one random copy is followed.
        copy = self.copies.cumsum() - 1 - self.random.integers(self.copies, size=(len(cards), labels))
        padded = np.pad(cards, ((0, 0), (0, 1)), constant_values=labels)
        after = np.take_along_axis(padded, np.take_along_axis(by_label, copy, 1) + 1, 1)
        np.add.at(self.followers, (np.arange(labels), after), 1)
        self.trials += len(cards)

    def _encoded(self, chunk: list[Numbered]) -> Array:
        """The labels' numbers, with -1 for an unknown card and throughout an order of the wrong length."""
        orders = (order if len(order) == self.size else repeat(self, self.size) for _, order in chunk)
        numbers = map(self.numbers.get, chain.from_iterable(orders), repeat(-1))
        return np.fromiter(numbers, np.int16).reshape(len(chunk), self.size)

    def _refusal(self, number: int, order: list[Any]) -> BadValue:
        held, deck = Counter(order), Counter(self.deck)
        faults = [
            f"{verb} {', '.join(map(printed, list(cards)[:5]))}{', ...' * (len(cards) > 5)}"
            for verb, cards in (("lacks", deck - held), ("has an extra", held - deck))
            if cards
        ]
        return BadValue(
            f"{self.orders.place(number)}: this is not a rearrangement of the other orders. "
            f"It {', and '.join(faults)}."
        )

    def counted(self) -> list[tuple[str, Fraction, int]]:
        """Each cell that can happen: its name, its chance and its count."""
        names, copies = list(map(printed, self.deck)), self.copies.tolist()
        chance = {n: Fraction(n, self.size) for each in copies for n in (each, each - 1)}
        cells = [
            (f"{names[card]} in place {at + 1}", chance[copies[card]], count)
            for card, row in enumerate(self.places.tolist())
            for at, count in enumerate(row)
        ]
        return cells + [
            (f"{names[b]} after {names[a]}", chance[others], int(self.followers[a, b]))
            for a, b in product(range(len(names)), repeat=2)
            if (others := copies[b] - (a == b))
        ]


def _report(cells: list[tuple[str, Fraction, int]], trials: int, alpha: float, relative: Fraction) -> Report:
    level, chances = alpha / (2 * len(cells)), list({p for _, p, _ in cells})
    needed = power.trials_to_catch([(p, p * relative) for p in chances], level)
    reveals = dict(zip(chances, power.detectable(chances, trials, level), strict=True))
    tails = {(p, n): power.tail(n, trials, p) for p, n in {cell[1:] for cell in cells}}
    checks = tuple(OutcomeTest(name, p, n, tails[p, n], reveals[p]) for name, p, n in cells)
    return Report(checks, trials, needed, alpha, level, subject="event", most_rows=8)
