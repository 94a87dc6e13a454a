"""Finding which cards of an order make two scorings disagree."""

from bisect import bisect_left
from collections.abc import Callable, Collection
from random import Random

from cardprob.cards.deck import Order
from cardprob.problems.problem import Dealt

TRIES = 16
MOST_SEARCHED = 300  # cards, past which only the start of an order is picked out


def cards_that_matter(problem: Dealt, order: Order, disagree: Callable[[Order], bool]) -> Collection[int]:
    """Some positions whose cards are enough: with the others shuffled, the scorings still `disagree`."""
    random, everywhere = Random(0), range(len(order))

    def enough(kept: Collection[int]) -> bool:
        return all(disagree(_shuffled(problem, order, kept, random)) for _ in range(TRIES))

    start = range(bisect_left(everywhere, True, key=lambda cards: enough(range(cards))) or len(order))
    if len(start) > MOST_SEARCHED:
        return start
    kept = set(start)
    # While few cards are free, shuffling them shows little. So each is first tried against all the others.
    doubtful = [at for at in reversed(start) if not _is_needed(order, at, disagree, random)]
    for at in doubtful * 3:  # an unlucky shuffle can keep a card that does not matter, so it gets more turns
        if at in kept and enough(kept - {at}):
            kept.remove(at)
    return kept or start


def _is_needed(order: Order, at: int, disagree: Callable[[Order], bool], random: Random) -> bool:
    """Does swapping this card for a different one usually end the disagreement?"""
    others = [i for i, card in enumerate(order) if card != order[at]]
    if not others:
        return False
    ended = 0
    for other in random.choices(others, k=TRIES):
        swapped = list(order)
        swapped[at], swapped[other] = order[other], order[at]
        if not disagree(tuple(swapped)):
            ended += 1
    return ended >= 0.75 * TRIES


def _shuffled(problem: Dealt, order: Order, kept: Collection[int], random: Random) -> Order:
    free = [card for i, card in enumerate(order) if i not in kept]
    if problem.replace:
        free = random.choices(list(problem.deck.counts), list(problem.deck.counts.values()), k=len(free))
    else:
        random.shuffle(free)
    return tuple(card if i in kept else free.pop() for i, card in enumerate(order))
