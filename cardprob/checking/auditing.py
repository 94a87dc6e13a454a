"""Comparing a user's scoring function with `play`, deal by deal."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import islice
from random import Random
from typing import Any

import numpy as np

from cardprob.cards.deck import Order
from cardprob.checking.planting.planter import Plant, Planter, batches
from cardprob.checking.simulation.shuffles import check_size, generator, shuffles
from cardprob.display.numbers import printed
from cardprob.patterns.pattern import Word
from cardprob.problems.deal import Deal
from cardprob.problems.mix import Mix
from cardprob.problems.problem import Outcome, Undecided
from cardprob.problems.race import Race
from cardprob.support.errors import BadValue, blamed
from cardprob.support.job import Job

ENDLESS_CARDS = 200  # the length of the orders for play without end


@dataclass(frozen=True)
class Audit:
    """`counterexample` is the first order on which the two differ, or None. True if there is none."""

    trials: int
    counterexample: Order | None = None
    expected: Outcome = None
    got: Outcome = None

    @property
    def verdict(self) -> str:
        if self.counterexample is not None:
            return "inconsistent"
        return "consistent" if self.trials else "inconclusive"

    def __bool__(self) -> bool:
        return self.verdict == "consistent"

    def __repr__(self) -> str:
        if self.counterexample is None:
            return f"{self.verdict}: the function agreed with play on all {self.trials:,} orders."
        cards = " ".join(map(printed, self.counterexample))
        return f"inconsistent: play gives {self.expected!r}, and the function {self.got!r}, on\n{cards}"


def audit(problem: Any, my_play: Callable[[Order], Outcome], trials: int, seed: int, job: Job) -> Audit:
    if isinstance(problem, Mix):
        raise BadValue("An order does not say which problem of a Mix was picked. Audit each of its problems.")
    check_size(problem)
    compared = 0
    for done, order in enumerate(islice(_orders(problem, trials, generator(seed, 0)), trials)):
        job.report("Auditing", done, trials)
        try:
            expected = problem._score(order, whole=True)
        except Undecided:
            continue
        if expected is Deal.REJECTED:
            continue
        try:
            got, compared = my_play(order), compared + 1
        except Exception as error:
            raise blamed(error, f"in the audited function, at the order {order!r}")  # noqa: B904
        if got != expected:
            return Audit(compared, order, expected, got)
    return Audit(compared)


def _orders(problem: Any, trials: int, random: np.random.Generator) -> Iterator[Order]:
    cards = len(problem.deck)
    if problem.replace:
        cards = ENDLESS_CARDS if problem.limit is None else problem.limit
    if isinstance(problem, Race) and cards:
        return _planted(problem, cards, trials, random)
    return map(tuple, shuffles(problem, random, cards))


def _planted(race: Race, cards: int, trials: int, random: np.random.Generator) -> Iterator[Order]:
    """Whole decks, so that a pattern may also fall across the last draw."""
    labels = list(race.deck.counts)
    planter = Planter(race, [[label] for label in labels], cards)
    cases = _Cases(race, planter, Random(int(random.integers(2**63))))
    for size in batches(trials, planter):
        orders, _ = planter.plant([cases.next() for _ in range(size)], random)
        yield from (tuple(labels[kind] for kind in order) for order in orders.tolist())


class _Cases:
    """Lists of words to plant: none, a win, two wins, a tie or a near miss."""

    def __init__(self, race: Race, planter: Planter, random: Random) -> None:
        self.planter, self.random, self.labels = planter, random, list(race.deck.counts)
        self.patterns = [pattern for pattern in race.players.values() if planter.mass(pattern)]

    def next(self) -> list[Plant]:
        kinds: list[Callable[[], list[Plant]]] = [
            list,
            self._win,
            self._win,
            self._contest,
            self._tie,
            *[self._near_miss] * 3,
        ]
        return self.random.choice(kinds)() if self.patterns else []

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
        for _ in range(100 if len(self.patterns) > 1 else 0):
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
