"""Planting: choosing words that would complete a pattern, placing them, and shuffling around them."""

from collections.abc import Iterable, Sequence
from functools import cache
from math import prod
from random import Random
from typing import Any, NamedTuple

import numpy as np

from cardprob.cards.counts import Label
from cardprob.maths.arrays import Array
from cardprob.patterns.pattern import AllOf, AnyOf, Pattern, Seq, Times, Word
from cardprob.problems.race import Race


class Plant(NamedTuple):
    """A word to plant. Equal plants of a group, made by `times`, must go to different places."""

    word: Word
    group: int = 0


def can_be_won(race: Race) -> bool:
    planter = Planter(race, [[label] for label in race.deck.counts], 10**6)
    return any(planter.mass(pattern) for pattern in race.players.values())


class Planter:
    """Plants in orders of `cards` cards. `letters` lists the labels that stand for one another."""

    def __init__(self, race: Race, letters: list[list[Label]], cards: int) -> None:
        self.letters, self.cards, self.replace = letters, cards, race.replace
        self.counts = np.array([sum(race.deck.counts[label] for label in labels) for labels in letters])
        self.shares = self.counts / max(self.counts.sum(), 1)
        self.mask = cache(self._mask)
        self._masses: dict[int, float] = {}
        self._options: dict[int, tuple[list[Pattern], list[float]]] = {}

    def _mask(self, word: Word) -> Array:
        """By position and letter, whether the letter may stand there."""
        return np.array([[labels[0] in position for labels in self.letters] for position in word], bool)

    def mass(self, pattern: Pattern) -> float:
        """Roughly how many plantings of the pattern a shuffle holds; 0 only if it is impossible."""
        if id(pattern) not in self._masses:
            factors = self._factors(pattern)
            # Clamped, so that neither underflow nor overflow hides a possible pattern.
            self._masses[id(pattern)] = min(max(prod(factors), 1e-200), 1e200) if all(factors) else 0
        return self._masses[id(pattern)]

    def _factors(self, pattern: Pattern) -> list[float]:
        match pattern:
            case Seq(word):
                places = max(self.cards - len(word) + 1, 0)
                return [places, *(self.mask(word) @ self.shares).tolist()]
            case AllOf(parts):
                return [self.mass(part) for part in parts]
            case Times(_, n) if n > self.cards:
                return [0]
            case Times(part, n):
                return [self.mass(part)] * n
        _, masses = self._choices(pattern)
        return [sum(masses)]

    def _choices(self, pattern: Any) -> tuple[list[Pattern], list[float]]:
        """The alternatives of an `AnyOf`, and their masses."""
        if id(pattern) not in self._options:
            parts = alternatives(pattern)
            self._options[id(pattern)] = parts, [self.mass(part) for part in parts]
        return self._options[id(pattern)]

    def choose(self, pattern: Pattern, random: Random, plants: list[Plant], group: int = 0) -> float:
        """Add words that together complete the pattern to `plants`, and give the chance of that choice."""
        match pattern:
            case Seq(word):
                plants.append(Plant(word, group))
                return 1
            case AllOf(parts):
                return prod([self.choose(part, random, plants) for part in parts])
            case Times(part, n):
                group = len(plants) + 1
                return prod([self.choose(part, random, plants, group) for _ in range(n)])
        options, masses = self._choices(pattern)
        (i,) = random.choices(range(len(options)), masses)
        return masses[i] / sum(masses) * self.choose(options[i], random, plants, group)

    def plant(self, plants: Sequence[Sequence[Plant]], random: np.random.Generator) -> tuple[Array, Array]:
        """An order of letters for each list of plants, and its weight.

        The weight is the order's chance under a fair shuffle, over the chance of making it with the plants in
        these places. It is 0 if the plants did not fit.
        """
        allowed = np.ones((len(plants), self.cards, len(self.letters)), bool)
        weights = np.ones(len(plants))
        places = np.full((len(plants), max(map(len, plants))), -1)
        for slot in range(places.shape[1]):
            for (word, twins), rows in _alike(plants, slot).items():
                taken = places[rows][:, list(twins)]
                start, weight = self._place(self.mask(word), allowed, np.array(rows), taken, random)
                places[rows, slot] = start
                weights[rows] *= weight
        orders, chance = self._fill(allowed, random)
        return orders, weights * chance

    def _place(
        self, mask: Array, allowed: Array, rows: Array, taken: Array, random: np.random.Generator
    ) -> Any:
        """Put one word in these rows, at a place picked by its chance given the words already there.

        Narrows `allowed`, and avoids the `taken` places. Gives each row's place and its factor of the weight.
        """
        starts = self.cards - len(mask) + 1
        if starts < 1:
            return -1, 0
        # By row and card: the share of the deck that may stand there and suits each position, then in all.
        likely = allowed[rows].reshape(-1, len(self.letters)) @ np.vstack([mask * self.shares, self.shares]).T
        likely = likely.reshape(len(rows), self.cards, -1)
        fits = np.ones((len(rows), starts))
        for i, share in enumerate(mask @ self.shares):
            window = likely[:, i : i + starts]
            fits *= window[:, :, i] / (window[:, :, -1] * share + 1e-300)
        np.put_along_axis(fits, taken, 0, axis=1)
        total = fits.sum(axis=1)
        start = _pick(np.where(total[:, None] > 0, fits, 1), random)
        covered = start[:, None] + np.arange(len(mask))
        no_room = total == 0
        allowed[rows[:, None], covered] &= mask | no_room[:, None, None]
        return start, total / np.maximum(fits[np.arange(len(rows)), start], 1e-300)

    def _fill(self, allowed: Array, random: np.random.Generator) -> tuple[Array, Array]:
        """Draw the constrained cards first, then shuffle the rest. Also give the chance that they fit."""
        rows, free = np.arange(len(allowed)), allowed.all(axis=2)
        positions = np.argsort(free, axis=1, kind="stable")
        constrained = int((~free).sum(axis=1).max())
        left, chance = np.tile(self.counts, (len(rows), 1)), np.ones(len(rows))
        orders = np.empty(free.shape, np.int64)
        for position in positions.T[:constrained]:
            fitting = left * allowed[rows, position]
            chance *= fitting.sum(axis=1) / left.sum(axis=1)
            letter = _pick(np.where(chance[:, None] > 0, fitting, left), random)
            orders[rows, position] = letter
            if not self.replace:
                left[rows, letter] -= 1
        rest = self._draw(left, self.cards - constrained, random)
        np.put_along_axis(orders, positions[:, constrained:], rest, axis=1)
        return orders, chance

    def _draw(self, left: Array, cards: int, random: np.random.Generator) -> Array:
        """So many cards for each row, drawn fairly from its counts of the letters left."""
        letters = np.tile(np.arange(len(self.letters)), len(left))
        decks = np.repeat(letters, left.ravel()).reshape(len(left), -1)
        if self.replace:
            return random.choice(decks[0], (len(left), cards))
        return random.permuted(decks, axis=1)[:, :cards]


def _alike(plants: Sequence[Sequence[Plant]], slot: int) -> dict[tuple[Word, tuple[int, ...]], list[int]]:
    """Rows to plant together, by the word in this slot and the earlier slots that it must avoid."""
    alike: dict[tuple[Word, tuple[int, ...]], list[int]] = {}
    for row, planted in enumerate(plants):
        if slot < len(planted):
            plant = planted[slot]
            twins = tuple(i for i in range(slot) if planted[i] == plant) if plant.group else ()
            alike.setdefault((plant.word, twins), []).append(row)
    return alike


def alternatives(pattern: AnyOf) -> list[Pattern]:
    return list(dict.fromkeys(pattern.parts))


def _pick(weights: Array, random: np.random.Generator) -> Array:
    """A column for each row, in proportion to the weights."""
    sums = np.cumsum(weights, axis=1)
    return (sums > random.random(len(sums))[:, None] * sums[:, -1:]).argmax(axis=1)


def batches(trials: int, planter: Planter) -> Iterable[int]:
    """Sizes that keep the arrays of one batch to a few megabytes."""
    size = max(1, 2**22 // (planter.cards * len(planter.letters) + 8 * int(planter.counts.sum())))
    return (min(size, trials - first) for first in range(0, trials, size))
