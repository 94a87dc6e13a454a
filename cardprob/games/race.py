"""Who completes a pattern first: C, with three separate runs, or D, with a straight or rising pairs?"""

from collections.abc import Callable
from itertools import combinations, pairwise
from typing import Annotated, Any, Literal

from annotated_types import Ge, Interval

import cardprob as cp

RANKS = "23456789TJQKA"


def problem(
    ranks: Annotated[int, Interval(ge=1, le=13)] = 13,
    copies: Annotated[int, Ge(1)] = 4,
    run: Annotated[int, Ge(1)] = 3,
    runs: Annotated[int, Interval(ge=1, le=1000)] = 3,
    straight: Annotated[int, Ge(1)] = 6,
    pairs: Annotated[int, Ge(1)] = 3,
    players: Literal["CD", "DC", "C", "D"] = "CD",
) -> cp.Race:
    names = RANKS[:ranks]
    patterns = {
        "C": separate_runs(names, run, runs),
        "D": rising(names, straight) | rising(names, pairs, each=2),
    }
    if copies % 4:
        deck = cp.Deck(dict.fromkeys(names, copies))
    else:  # whole packs keep their suits, so that a logged deal which shows one card twice is refused
        deck = cp.Deck.standard(names).by("rank") * (copies // 4)
    return cp.Race(deck, {player: patterns[player] for player in players})


def rising(ranks: str, length: int, each: int = 1) -> cp.Pattern:
    """Any `length` consecutive ranks in order, `each` cards of each."""
    lows = range(len(ranks) - length + 1)
    return cp.any_of(
        cp.seq([rank for rank in ranks[low : low + length] for _ in range(each)]) for low in lows
    )


def separate_runs(ranks: str, length: int, runs: int) -> cp.Pattern:
    """So many rising runs, in any order, with at least one unused rank between any two."""
    return cp.any_of(
        cp.all_of(cp.seq(list(ranks[low : low + length])) for low in lows)
        for lows in combinations(range(len(ranks) - length + 1), runs)
        if all(high - low > length for low, high in pairwise(lows))
    )


def outcomes(solve: Callable[..., cp.Result], parameters: dict[str, Any]) -> cp.Table:
    result = solve(**parameters)
    wins = result.probability(set(parameters["players"]))
    rows = [
        (o, p, p, p / wins if o in ("C", "D") else None, None if o == "none" else result.length(o).mean())
        for o, p in result.items()
    ]
    columns = ["outcome", "probability", "deals", "share of wins", "mean deciding card"]
    kinds = {"deals": "one-in", "share of wins": "percent", "mean deciding card": "number"}
    return cp.Table(columns, rows, "Who has the advantage?", kinds)


def length(solve: Callable[..., cp.Result], parameters: dict[str, Any]) -> cp.Table:
    result = solve(**parameters)
    lengths = {outcome: result.length(outcome) for outcome in result if outcome != "none"}
    cards = sorted({card for given in lengths.values() for card in given})
    rows = [(card, *(result[o] * given[card] for o, given in lengths.items())) for card in cards]
    return cp.Table(["deciding card", *lengths], rows, "The chance of each outcome on each card")


def patterns(solve: Callable[..., cp.Result], parameters: dict[str, Any]) -> cp.Table:
    parameters = parameters | {"players": "CD"}
    race = problem(**parameters)
    (c, d), ranks = race.players.values(), RANKS[: parameters["ranks"]]
    kinds = {
        "straight": rising(ranks, parameters["straight"]),
        "pairs": rising(ranks, parameters["pairs"], each=2),
    }
    alone = {
        name: solve(cp.Race(race.deck, {name: p}))[name]
        for name, p in {"C": c, "D": d, "both": c & d}.items()
    }
    split = solve(cp.Race(race.deck, {"C": c, **kinds}))
    straights = split.given(set(kinds))["straight"] if split.probability(set(kinds)) else None
    rows = [
        ("C alone", alone["C"]),
        ("D alone", alone["D"]),
        ("straights' share of D's wins", straights),
        ("both anywhere in the deck", alone["both"]),
    ]
    return cp.Table(["event", "probability"], rows, "The patterns apart")


TABLES = {"outcomes": outcomes, "length": length, "patterns": patterns}
