"""What is timed, and each target in millions of yardstick deals."""

from collections.abc import Callable
from functools import partial
from itertools import permutations, product
from typing import NamedTuple

import pytest
from trials import (
    CASINO,
    DECISIONS,
    DECKLISTS,
    EIGHT_DECKS,
    FIRST_ATTEMPTS,
    HOPELESS,
    RIFFLED,
    SIMULATORS,
    TRIALS,
    TWO_PLAYERS,
    WHOLE_DECKS,
)

import cardprob as cp
from cardprob.games import NAMES

RANKS = "23456789TJQKA"


class Case(NamedTuple):
    work: Callable
    target: float | None
    repeats: int = 7
    slow: bool = False


def solving(problem, **parameters):
    return partial(cp.solve, problem, cache=False, progress=False, **parameters)


def refused(simulator):
    with pytest.raises(cp.TooLarge):
        solving(simulator)()


def penney_formulas():
    from sympy.abc import p

    coin, words = cp.Deck({"H": p, "T": 1 - p}), map("".join, product("HT", repeat=3))
    for first, second in permutations(words, 2):
        cp.closed_form(cp.Race(coin, {"a": cp.seq(first), "b": cp.seq(second)}, replace=True))


RACE = cp.problem("race")
RISING, FALLING = (cp.any_of(cp.seq(RANKS[i : i + 3][::way]) for i in range(11)) for way in (1, -1))
NEIGHBOURS = cp.any_of(cp.seq(a + b) for i, a in enumerate(RANKS) for b in RANKS[max(i - 1, 0) : i + 2])
ACE_LOW = RACE.players | {"D": RACE.players["D"] | cp.seq("A23456")}
SHUFFLES = cp.Shuffle.riffle(7) + cp.Shuffle.cut(), cp.Shuffle.shelves(200), cp.Shuffle.top_to_random(300)

CASES = {
    "race, first solve in a process": Case(solving("race"), None, repeats=1),
    "race": Case(solving("race"), 0.15),
    "race, copies=6": Case(solving("race", copies=6), None),
    "race, copies=8": Case(solving("race", copies=8), 6, repeats=1),
    "race, copies=12": Case(solving("race", copies=12), 150, repeats=1, slow=True),
    "race, with A23456 for D": Case(solving(cp.Race(RACE.deck, ACE_LOW)), 40, repeats=2),
    "no neighbours differ by 0 or 1": Case(solving(cp.Race(RACE.deck, {"some do": NEIGHBOURS})), 2),
    "three rising against three falling": Case(
        solving(cp.Race(RACE.deck, {"up": RISING, "down": FALLING})), 5
    ),
    "Count of rising runs of three": Case(solving(cp.Count(RACE.deck, RISING)), 5),
    "cupcake, players=4": Case(solving("cupcake", players=4), 25, repeats=1),
    "poker, cards=7": Case(solving("poker", cards=7), 5),
    "coin, tosses=1e6, run=20": Case(solving("coin", tosses=10**6, run=20), 15),
    **{name: Case(solving(name), 2) for name in NAMES if name != "race"},
    **{
        f"trial: {name.replace('_', ' ')}": Case(solving(trial), 10, repeats=3)
        for name, trial in TRIALS.items()
    },
    **{
        f"simulator: {name.replace('_', ' ')}": Case(solving(simulator), 15, repeats=2)
        for name, simulator in SIMULATORS.items()
    },
    **{
        f"unchanged: {name.replace('_', ' ')}": Case(solving(simulator), 20, repeats=1)
        for name, simulator in WHOLE_DECKS.items()
    },
    **{
        f"first attempt: {name.replace('_', ' ')}": Case(solving(trial), 30, repeats=1)
        for name, trial in FIRST_ATTEMPTS.items()
    },
    **{
        f"decklist: {name.replace('_', ' ')}": Case(solving(trial), 30, repeats=1)
        for name, trial in DECKLISTS.items()
    },
    **{
        f"refused: {name.replace('_', ' ')}": Case(partial(refused, simulator), 20, repeats=1)
        for name, simulator in HOPELESS.items()
    },
    **{
        f"decisions: {name.replace('_', ' ')}": Case(solving(trial), 15, repeats=1)
        for name, trial in DECISIONS.items()
    },
    "decisions: blackjack, 8 decks": Case(solving(EIGHT_DECKS), 30, repeats=1),
    **{
        f"two players: {name.replace('_', ' ')}": Case(
            solving(trial), 20 if trial.parameters else 5, repeats=1
        )
        for name, trial in TWO_PLAYERS.items()
    },
    **{
        f"casino: {game.__name__.replace('_', ' ')}": Case(solving(game), target, repeats=1)
        for game, target in CASINO.items()
    },
    **{
        f"shuffles: {measure} of {shuffle}": Case(partial(getattr(shuffle, measure), 52), 1, repeats=1)
        for shuffle in SHUFFLES
        for measure in ("distance", "separation", "places")
    },
    **{
        f"shuffles: {trial.__name__.replace('_', ' ')}": Case(solving(trial), target, repeats=1)
        for trial, target in RIFFLED.items()
    },
    "formulas for all 56 pairs of Penney's words": Case(penney_formulas, 10, repeats=1),
}
