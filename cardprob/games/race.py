"""Who completes a pattern first: C, with three separate runs, or D, with a straight or rising pairs?"""

from itertools import combinations, pairwise

from cardprob.cards.card import RANKS
from cardprob.cards.deck import Deck
from cardprob.display.table import Table
from cardprob.patterns.pattern import Pattern, all_of, any_of, seq
from cardprob.problems.race import Race
from cardprob.support.inputs import one_of, whole

from . import Parameters, Solve


def problem(
    ranks: int = 13,
    copies: int = 4,
    run: int = 3,
    runs: int = 3,
    straight: int = 6,
    pairs: int = 3,
    players: str = "CD",
) -> Race:
    names = RANKS[: whole("ranks", ranks, 1, len(RANKS))]
    copies = whole("copies", copies, 1)
    one_of("players", players, ["CD", "DC", "C", "D"])
    patterns = {
        "C": separate_runs(names, whole("run", run, 1), whole("runs", runs, 1)),
        "D": rising(names, whole("straight", straight, 1)) | rising(names, whole("pairs", pairs, 1), each=2),
    }
    # Whole packs keep their suits, so that a logged deal which shows one card twice is refused.
    deck = (
        Deck(dict.fromkeys(names, copies)) if copies % 4 else Deck.standard(names).by("rank") * (copies // 4)
    )
    return Race(deck, {player: patterns[player] for player in players})


def rising(ranks: str, length: int, each: int = 1) -> Pattern:
    """Any `length` consecutive ranks in order, `each` cards of each."""
    lows = range(len(ranks) - length + 1)
    return any_of(seq([rank for rank in ranks[low : low + length] for _ in range(each)]) for low in lows)


def separate_runs(ranks: str, length: int, runs: int) -> Pattern:
    """So many rising runs, in any order, with at least one unused rank between any two."""
    return any_of(
        all_of(seq(list(ranks[low : low + length])) for low in lows)
        for lows in combinations(range(len(ranks) - length + 1), runs)
        if all(high - low > length for low, high in pairwise(lows))
    )


def outcomes(solve: Solve, parameters: Parameters) -> Table:
    result = solve("race", **parameters)
    wins = result.probability(set(parameters["players"]))
    rows = [
        (o, p, p, p / wins if o in ("C", "D") else None, None if o == "none" else result.length(o).mean())
        for o, p in result.items()
    ]
    columns = ["outcome", "probability", "deals", "share of wins", "mean deciding card"]
    kinds = {"deals": "one-in", "share of wins": "percent", "mean deciding card": "number"}
    return Table(columns, rows, "Who has the advantage?", kinds)


def length(solve: Solve, parameters: Parameters) -> Table:
    result = solve("race", **parameters)
    lengths = {outcome: result.length(outcome) for outcome in result if outcome != "none"}
    cards = sorted({card for given in lengths.values() for card in given})
    rows = [(card, *(result[o] * given[card] for o, given in lengths.items())) for card in cards]
    return Table(["deciding card", *lengths], rows, "The chance of each outcome on each card")


def patterns(solve: Solve, parameters: Parameters) -> Table:
    parameters = parameters | {"players": "CD"}
    race = problem(**parameters)
    (c, d), ranks = race.players.values(), RANKS[: parameters["ranks"]]
    kinds = {
        "straight": rising(ranks, parameters["straight"]),
        "pairs": rising(ranks, parameters["pairs"], each=2),
    }
    alone = {
        name: solve(Race(race.deck, {name: p}))[name] for name, p in {"C": c, "D": d, "both": c & d}.items()
    }
    split = solve(Race(race.deck, {"C": c, **kinds}))
    rows = [
        ("C alone", alone["C"]),
        ("D alone", alone["D"]),
        (
            "straights' share of D's wins",
            split.given(set(kinds))["straight"] if split.probability(set(kinds)) else None,
        ),
        ("both anywhere in the deck", alone["both"]),
    ]
    return Table(["event", "probability"], rows, "The patterns apart")


TABLES = {"outcomes": outcomes, "length": length, "patterns": patterns}
