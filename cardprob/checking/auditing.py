"""Comparing a user's scoring function with `play`, deal by deal."""

from collections.abc import Callable, Collection, Iterator
from dataclasses import dataclass, field
from functools import partial
from itertools import islice

import numpy as np

from cardprob.cards.deck import Order
from cardprob.cards.shuffling import check_size, generator, shuffles
from cardprob.checking.planting.cases import planted_orders
from cardprob.display.numbers import printed
from cardprob.problems.problem import REJECTED, Dealt, Outcome, Undecided
from cardprob.problems.race import Race
from cardprob.support.errors import blamed
from cardprob.support.exactness import stands_for
from cardprob.support.job import Job
from cardprob.support.limits import MOST_LISTED, within_limit

from .culprits import cards_that_matter

ENDLESS_CARDS = 200  # the length of the orders for play without end


@dataclass(frozen=True)
class Audit:
    """`counterexample` is the first order on which the two differ, or None. True if there is none."""

    trials: int
    counterexample: Order | None = None
    expected: Outcome = None
    got: Outcome = None
    culprits: Collection[int] = field(default=(), compare=False)  # the positions of the cards that mattered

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
        start = self.counterexample[: max(self.culprits, default=-1) + 1]
        cards = " ".join(printed(card) if i in self.culprits else "·" for i, card in enumerate(start))
        return (
            f"inconsistent: play gives {self.expected!r}, and the function {self.got!r}, on an order that "
            f"starts\n{cards}\nThese cards cause it. The whole order is in .counterexample."
        )


def audit(problem: Dealt, my_play: Callable[[Order], Outcome], trials: int, seed: int, job: Job) -> Audit:
    check_size(problem.deck)
    compared = 0
    for done, order in enumerate(islice(_orders(problem, trials, generator(seed, 0)), trials)):
        job.report("Auditing", done, trials)
        try:
            expected = problem.score(order, whole=True)
        except Undecided:
            continue
        if expected is REJECTED:
            continue
        try:
            got, compared = my_play(order), compared + 1
        except Exception as error:
            raise blamed(error, f"in the audited function, at the order {order!r}")  # noqa: B904
        if got != expected and stands_for(got) != stands_for(expected):
            disagree = partial(_disagree, problem, my_play)
            return Audit(compared, order, expected, got, cards_that_matter(problem, order, disagree))
    return Audit(compared)


def _disagree(problem: Dealt, my_play: Callable[[Order], Outcome], order: Order) -> bool:
    try:
        expected = problem.score(order, whole=True)
        return expected is not REJECTED and stands_for(my_play(order)) != stands_for(expected)
    except Exception:  # another fault, which is not the one to explain
        return False


def _orders(problem: Dealt, trials: int, random: np.random.Generator) -> Iterator[Order]:
    cards = len(problem.deck)
    if problem.replace:
        cards = ENDLESS_CARDS if problem.limit is None else problem.limit
    within_limit("The number of cards in an audited order", cards, MOST_LISTED)
    if isinstance(problem, Race) and cards:
        return planted_orders(problem, cards, trials, random)
    return map(tuple, shuffles(problem.deck, random, cards, problem.replace))
