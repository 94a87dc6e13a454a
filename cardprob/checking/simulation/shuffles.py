"""Random orders, played through a problem's plain definition with no merging."""

from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import chain, islice
from typing import Any

import numpy as np

from cardprob.cards.deck import Label
from cardprob.problems.deal import Deal
from cardprob.problems.game import Game
from cardprob.problems.mix import Mix
from cardprob.problems.problem import Outcome, Undecided
from cardprob.support.errors import BadValue, TooLarge
from cardprob.support.inputs import whole

LARGEST_DECK = 10**7
LONGEST_GAME = 2 * 10**6
LONGEST_RACE = 10**4  # for one that cannot be compiled, whose definition searches a whole order at once
MOST_REJECTED = 10**6
BLOCK = 2**14  # cards drawn at a time


def seed_of(seed: int | None) -> int:
    return whole("seed", np.random.SeedSequence().entropy if seed is None else seed)


def generator(seed: int, batch: int) -> np.random.Generator:
    """A batch's own stream, so that its counts do not depend on who plays it."""
    return np.random.Generator(np.random.PCG64DXSM(np.random.SeedSequence(seed, spawn_key=(batch,))))


def check_size(problem: Any) -> None:
    for part in problem.problems if isinstance(problem, Mix) else ():
        check_size(part)
    if not isinstance(problem, Mix) and len(problem.deck) > LARGEST_DECK:
        raise TooLarge(
            f"A deck of over {LARGEST_DECK:,} cards cannot be shuffled. Try fewer, with replace=True."
        )


def never_ends(cards: int) -> BadValue:
    return BadValue(
        f"A game was still going after {cards:,} cards, and may never end. "
        "Give it draws=n to simulate it, or solve it for the chance that it never ends."
    )


def shuffles(problem: Any, random: np.random.Generator, cards: int | None) -> Iterator[Iterable[Label]]:
    """Orders of so many cards, without end. Those drawn with replacement are made only as they are read."""
    deck = np.fromiter(problem.deck, object, len(problem.deck))
    if problem.replace:
        drawn = chain.from_iterable(iter(lambda: deck[random.integers(len(deck), size=BLOCK)].tolist(), None))
        while True:
            yield islice(drawn, LONGEST_GAME if cards is None else cards)
    places = np.tile(np.arange(len(deck)), (BLOCK // (len(deck) + 1) + 1, 1))
    while True:
        yield from deck[random.permuted(places, axis=1)[:, :cards]].tolist()


def play_shuffles(problem: Any, random: np.random.Generator, trials: int) -> Counter[Outcome]:
    """Under `given`, a trial is an accepted deal."""
    if isinstance(problem, Mix):
        picks = random.multinomial(trials, [float(weight) for weight in problem.weights]).tolist()
        return sum(
            (play_shuffles(p, random, n) for p, n in zip(problem.problems, picks, strict=True)), Counter()
        )
    outcomes = (_play(problem, order) for order in shuffles(problem, random, problem.limit))
    return Counter(islice(_accepted(outcomes), trials))


def _play(problem: Any, order: Iterable[Label]) -> Outcome:
    try:
        if isinstance(problem, Game):
            return problem._score(order, whole=True)
        return problem._score(
            tuple(order if problem.limit is not None else islice(order, LONGEST_RACE)), whole=True
        )
    except Undecided:
        raise never_ends(LONGEST_GAME if isinstance(problem, Game) else LONGEST_RACE) from None


def _accepted(outcomes: Iterator[Outcome]) -> Iterator[Outcome]:
    rejected = 0
    for outcome in outcomes:
        rejected = rejected + 1 if outcome is Deal.REJECTED else 0
        if rejected == MOST_REJECTED:
            raise BadValue(f"The condition in given held for none of {MOST_REJECTED:,} deals in a row.")
        if not rejected:
            yield outcome
