"""What is the best five-card poker hand among the cards dealt?"""

from collections.abc import Callable
from functools import cache
from math import comb
from typing import Annotated, Any

from annotated_types import Interval

import cardprob as cp

RANKS, SUITS = "23456789TJQKA", "cdhs"
CATEGORIES = (
    "royal flush",
    "straight flush",
    "four of a kind",
    "full house",
    "flush",
    "straight",
    "three of a kind",
    "two pair",
    "pair",
    "high card",
)
Line = tuple[int, bool, str]  # the run that ends at this rank, whether 2345 awaits an ace, the straight made
Sets = tuple[int, ...]  # the two largest sets of one rank
Ranks = tuple[int, Sets, Line]  # first, the cards to come
SETS = {
    (3, 3): "full house",
    (3, 2): "full house",
    (3,): "three of a kind",
    (2, 2): "two pair",
    (2,): "pair",
    (): "high card",
}
NO_LINE = (0, False, "")


class Flushes(frozenset[tuple[int, int, Line]]):
    """Each suit that can still make five: its place in `suits`, its number of cards, and their line.

    The suits' names are no part of its equality. One suit is as good as another, so those states may merge.
    """

    suits: str


Holding = tuple[Ranks, Flushes]  # with no card to come, the state is the category instead


def problem(cards: Annotated[int, Interval(ge=5, le=7)] = 5) -> cp.Deal:
    start = ((cards, (), NO_LINE), flushes_of(tuple((0, NO_LINE, suit) for suit in SUITS)))
    best = cp.Fold(by="rank", start=start, step=step, finish=str)
    return cp.Deal(cp.Deck.standard(), {"hand": cards}, outcome=best, outcomes=CATEGORIES)


def step(state: Holding | str, rank: str, hand: tuple[cp.Card, ...]) -> Holding | str:
    """Ranks come from 2 up. The state forgets all that the cards to come cannot make count."""
    if isinstance(state, str):
        return state
    ranks, special, reach = with_rank(state[0], rank, len(hand))
    flushes = state[1]
    if flushes:
        flushes, is_flush = with_suits(flushes, flushes.suits, special, among(flushes.suits, hand), reach)
        if is_flush:  # seven cards with a flush have no room for anything else
            ranks = (ranks[0], (), NO_LINE)
    return (ranks, flushes) if ranks[0] else category(ranks, flushes)


@cache
def with_rank(ranks: Ranks, rank: str, cards: int) -> tuple[Ranks, str, int]:
    """Also gives the rank if it is special, and the *reach*: how many more ranks the hand can hold."""
    to_come, sets, line = ranks
    reach = min(to_come - cards, RANKS[::-1].index(rank))
    line = extended(line, rank, cards > 0, reach)
    sets = tuple(sorted([*sets, cards], reverse=True)[:2]) if cards > 1 else sets
    sets, line = ((), (0, False, "straight")) if line[2] else (sets, line)
    return shared((to_come - cards, sets, line)), rank if rank in "5A" else "", reach


@cache
def with_suits(flushes: Flushes, suits: str, rank: str, held: str, reach: int) -> tuple[Flushes, bool]:
    """Also gives whether a suit now has five."""
    kept = []
    for place, cards, line in flushes:
        is_held = suits[place] in held
        if cards + is_held + reach >= 5:
            kept.append((min(cards + is_held, 5), extended(line, rank, is_held, reach), suits[place]))
    return flushes_of(tuple(sorted(kept))), len(kept) == 1 and kept[0][0] == 5


@cache
def flushes_of(suits: tuple[tuple[int, Line, str], ...]) -> Flushes:
    flushes = Flushes((place, cards, line) for place, (cards, line, _) in enumerate(suits))
    flushes.suits = "".join(suit for _, _, suit in suits)
    return flushes


@cache
def shared(part: Any) -> Any:
    """One object for all equal parts of states, which then compare at a glance."""
    return part


@cache
def among(suits: str, hand: tuple[cp.Card, ...]) -> str:
    return "".join(card.suit for card in hand if card.suit in suits)


@cache
def extended(line: Line, rank: str, held: bool, reach: int) -> Line:
    run, wheel, made = line
    run = run + 1 if held else 0
    if run >= 5 or (wheel and held and rank == "A"):
        made = "royal" if run >= 5 and rank == "A" else "straight"
    wheel = (wheel or (rank == "5" and run == 4)) and reach > 0 and not made
    return (min(run, 4) if run + reach >= 5 else 0), wheel, made


@cache
def category(ranks: Ranks, flushes: Flushes) -> str:
    _, sets, (_, _, straight) = ranks
    for _, _, (_, _, made) in flushes:
        return f"{made} flush".strip()
    return straight or ("four of a kind" if 4 in sets else SETS[sets])


def hands(solve: Callable[..., cp.Result], parameters: dict[str, Any]) -> cp.Table:
    cards = parameters["cards"]
    rows = [(name, int(p * comb(52, cards)), p) for name, p in solve(**parameters).items()]
    return cp.Table(["hand", "count", "probability"], rows, f"The best five of {cards} cards")


TABLES = {"hands": hands}
