"""Orders that put the scoring of a race to the test: wins, contests, ties and near misses."""

from collections import Counter
from collections.abc import Iterator
from random import Random

import numpy as np

from cardprob.cards.deck import Order
from cardprob.patterns.pattern import Word
from cardprob.problems.race import Race

from .planter import Plant, Planter, batches


def planted_orders(race: Race, cards: int, trials: int, random: np.random.Generator) -> Iterator[Order]:
    """Whole decks, so that a pattern may also fall across the last draw."""
    labels = list(race.deck.counts)
    planter = Planter(race, [[label] for label in labels], cards)
    cases = _Cases(race, planter, Random(int(random.integers(2**63))))
    for size in batches(trials, planter):
        orders, _ = planter.plant([cases.next() for _ in range(size)], random)
        yield from (tuple(labels[letter] for letter in order) for order in orders.tolist())


class _Cases:
    """Lists of words to plant: none, a win, two wins, a tie or a near miss."""

    def __init__(self, race: Race, planter: Planter, random: Random) -> None:
        self.planter, self.random, self.labels = planter, random, list(race.deck.counts)
        self.patterns = [pattern for pattern in race.players.values() if planter.mass(pattern)]

    def next(self) -> list[Plant]:
        if not self.patterns:
            return []
        frequencies = {self._nothing: 1, self._win: 2, self._contest: 1, self._tie: 1, self._near_miss: 3}
        return self.random.choice(list(Counter(frequencies).elements()))()

    def _nothing(self) -> list[Plant]:
        return []

    def _wins(self, players: int) -> list[list[Plant]]:
        wins: list[list[Plant]] = []
        for pattern in self.random.sample(self.patterns, min(players, len(self.patterns))):
            wins.append([])
            self.planter.choose(pattern, self.random, wins[-1])
            self.random.shuffle(wins[-1])
        return wins

    def _win(self) -> list[Plant]:
        return self._wins(1)[0]

    def _contest(self) -> list[Plant]:
        return [plant for win in self._wins(2) for plant in win]

    def _tie(self) -> list[Plant]:
        """Two players' wins, with a word of each made to end on the same card."""
        attempts = 100 if len(self.patterns) > 1 else 0
        for _ in range(attempts):
            first, second = self._wins(2)
            short, long = sorted([first[0].word, second[0].word], key=len)
            shared = [a & b for a, b in zip(short, long[-len(short) :], strict=True)]
            if all(shared):
                return [Plant((*long[: -len(short)], *shared)), *first[1:], *second[1:]]
        return self._contest()

    def _near_miss(self) -> list[Plant]:
        first, *rest = self._win()
        return [*(Plant(word) for word in self._spoil(first.word) if word), *rest]

    def _spoil(self, word: Word) -> list[Word]:
        """The word moved by a label or two, reversed, broken, cut short, changed or left out."""
        at, step = self.random.randrange(len(word)), self.random.choice([-2, -1, -1, 1, 1, 2])
        following = dict(zip(self.labels, self.labels[step:] + self.labels[:step], strict=True))
        moved = tuple(frozenset(map(following.get, position)) for position in word)
        other = (frozenset(self.labels) - word[at]) or word[at]
        return self.random.choice(
            [
                *[[moved]] * 4,
                [word[::-1]],
                [word[:at], word[at:]],
                [(*word[:at], other, *word[at:])],
                [word[:at] + word[at + 1 :]],
                [(*word[:at], other, *word[at + 1 :])],
                [(*word[:at], moved[at], *word[at + 1 :])],
                [],
            ]
        )
