"""From the sweep's signed counts of sets of blocks to counts of orders."""

from collections import Counter, defaultdict
from itertools import accumulate
from math import factorial, perm

import numpy as np

from cardprob.engines.counting.evaluator import evaluate
from cardprob.engines.counting.graph import Polynomial
from cardprob.engines.endings import Ending, check_total, counted
from cardprob.patterns.automaton import Automaton
from cardprob.patterns.goals import goals_of
from cardprob.problems.count import Count
from cardprob.problems.problem import NONE, Drawn
from cardprob.problems.race import Race
from cardprob.results.details import Source
from cardprob.results.result import Result
from cardprob.support.errors import BadValue
from cardprob.support.job import Job

from .marks import CountMarks, RaceMarks
from .planner import plan
from .product import product
from .registers import register_tables

NAME = "sweep"


def _sizes(problem: Drawn, job: Job) -> tuple[int, int]:
    """The cards and the draws, if the sweep can take so many."""
    if problem.replace:
        raise BadValue("The sweep counts the orders of a deck, so it cannot take replace=True.")
    cards = len(problem.deck)
    job.spend(1e-8 * cards**2)
    job.afford(cards**2 * cards.bit_length() // 8, "The sweep")  # the factorials alone
    return cards, cards if problem.draws is None else problem.draws


def sweep_count(count: Count, job: Job) -> Result:
    """The orders with h occurrences: the sum of c(k, L, h) (n - L + k)! / (n - L)! (N - L)!"""
    cards, draws = _sizes(count, job)
    words, source = count.words, Source(repr(count), NAME)
    if not (words and draws):
        return Result({0: 1}, (), {}, source)
    stages = plan(Automaton(count.deck, [words]), draws, CountMarks(), job)
    # One register, which never changes.
    transitions = [np.zeros((1, len(stage.labels)), int) for stage in stages]

    def gain(found: int, blocks: int, covered: int) -> tuple[int, ...]:
        # For the whole deck the orders come to (N - L + k)!, so L - k can stand for both.
        return (found, covered - blocks, 0) if draws == cards else (found, covered, blocks)

    sets = evaluate(product(stages, transitions, [None], gain, job), job)[None]
    factorials = _factorials(cards)
    orders: Counter[int] = Counter()
    for (found, covered, blocks), ways in sets.items():
        if covered <= draws:
            orders[found] += ways * perm(draws - covered + blocks, blocks) * factorials[cards - covered]
    check_total(orders.values(), factorials[cards], NAME)
    return Result(orders, (), {}, source)


def _factorials(most: int) -> list[int]:
    return list(accumulate(range(1, most + 1), int.__mul__, initial=1))


def sweep_race(race: Race, job: Job) -> Result:
    cards, draws = _sizes(race, job)
    endings = [
        Ending(outcome, length, orders)
        for outcome, sets in _block_sets(race, draws, job).items()
        for length, orders in enumerate(_decided(sets, cards, draws))
    ]
    endings.append(Ending(NONE, draws, factorial(cards) - sum(ending.weight for ending in endings)))
    # "none" is what remains, so all that this can show is a count that is negative or too large.
    check_total((ending.weight for ending in endings), factorial(cards), NAME)
    return counted(endings, race.outcomes, (), Source(repr(race), NAME))


def _block_sets(race: Race, draws: int, job: Job) -> dict[object, Polynomial]:
    """For each winner, the signed ways to choose k blocks that cover L cards, by (L, k)."""
    atoms, goals = goals_of(race.players.values())
    if not (atoms and draws):
        return {}
    marks = RaceMarks(goals, len(atoms))
    stages = plan(Automaton(race.deck, atoms), draws, marks, job)
    used = [np.unique([mark for mark, _, _ in stage.labels], return_inverse=True) for stage in stages]
    transitions, winners = register_tables(
        [numbers.tolist() for numbers, _ in used], marks, race.verdict, job
    )
    if not winners:
        return {}
    transitions = [transition[:, column] for transition, (_, column) in zip(transitions, used, strict=True)]
    return evaluate(product(stages, transitions, winners, lambda _, blocks, cards: (cards, blocks), job), job)


def _decided(sets: Polynomial, cards: int, draws: int) -> list[int]:
    """The orders decided at each card n: the sum of c(k, L) (n - L + k - 1)! / (n - L)! (N - L)!

    The middle factor is (k - 1)! times a unit at L summed k times over, which gives Horner's rule.
    """
    factorials = _factorials(cards)
    by_blocks = defaultdict(list)
    for (covered, blocks), ways in sets.items():
        if covered <= draws:
            by_blocks[blocks].append((covered, ways))
    orders = [0] * (draws + 1)
    for blocks in range(max(by_blocks, default=0), 0, -1):
        for covered, ways in by_blocks[blocks]:
            orders[covered] += ways * factorials[blocks - 1] * factorials[cards - covered]
        orders = list(accumulate(orders))
    return orders
