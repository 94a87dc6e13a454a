"""What some steps make of a deck: every order, or just where each card lands."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from math import factorial, prod
from operator import itemgetter
from typing import Any

from cardprob.support.deadline import check_time
from cardprob.support.errors import TooLarge

from .steps import ShuffleStep

MOST_MOVED = 4 * 10**8  # cards, in listing orders
MOST_ORDERS = 10**6
MOST_FOR_PLACES = 25 * 10**10  # the number of cards cubed, times the bits of a chance


def can_list(steps: Sequence[ShuffleStep], cards: Sequence[int]) -> bool:
    possible = factorial(len(cards)) // prod(map(factorial, Counter(cards).values()))
    orders, moved = 1, 0
    for step in steps:
        moves = step.most_moves(len(cards))
        for _ in range(step.times):
            moved, orders = moved + orders * moves * len(cards), min(possible, orders * moves)
            if moved > MOST_MOVED or orders > MOST_ORDERS:
                return False
    return True


def orders_after(steps: Sequence[ShuffleStep], cards: Sequence[int]) -> dict[tuple[int, ...], int]:
    """Each with its weight."""
    orders = {tuple(cards): 1}
    for step in steps if len(cards) > 1 else ():
        moves = [(itemgetter(*move), weight) for move, weight in step.moves(len(cards)).items()]
        for _ in range(step.times):
            before, orders = orders, defaultdict(int)
            for move, weight in moves:
                check_time()
                for order, ways in zip(map(move, before), before.values(), strict=True):
                    orders[order] += weight * ways
    return orders


def bits_of(steps: Sequence[ShuffleStep], cards: int) -> int:
    """About how long an exact chance is."""
    return sum(step.times * (step.ways(cards) - 1).bit_length() for step in steps)


def check_work(work: int, most: int, cards: int) -> None:
    if work > most:
        raise TooLarge(
            f"The exact chances for {cards:,} cards are too long. Try fewer cards, or fewer shuffles."
        )


def landings_after(steps: Sequence[ShuffleStep], cards: int) -> list[list[int]]:
    """The weight of each place, for the card that starts in each place."""
    from flint import fmpz_mat

    shelves = sum(getattr(step, "shelves", 0) for step in steps)  # each of which takes a pass of its own
    check_work(cards**3 * (bits_of(steps, cards) + 300 * shelves), MOST_FOR_PLACES, cards)
    found: Any = fmpz_mat(cards, cards) ** 0
    for step in steps:
        check_time()
        found *= fmpz_mat([step.landings(cards, start) for start in range(cards)]) ** step.times
    return [list(map(int, row)) for row in found.tolist()]
