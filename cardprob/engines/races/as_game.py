"""Pattern problems restated as games on their automaton, for the engines that read cards in order."""

from functools import cache
from typing import Any

from cardprob.cards.deck import Deck
from cardprob.patterns.automaton import START, Automaton
from cardprob.patterns.goals import WON, Goal, after, goals_of
from cardprob.problems.count import Count
from cardprob.problems.game import Game
from cardprob.problems.moves import Add, End
from cardprob.problems.problem import NONE
from cardprob.problems.race import Race


def count_game(count: Count) -> Game:
    """The state is the automaton's, and the count is a tally."""
    automaton = Automaton(count.deck, [count.words])

    def step(state: int, letter: int) -> Any:
        matched, emitted = automaton.step(state, letter)
        return Add(matched, {"count": emitted})

    def outcome(_: None, tallies: dict[str, int]) -> int:
        return tallies["count"]

    deck = _letters(automaton)
    return Game(
        deck, START, step, draws=count.draws, replace=count.replace, tallies=["count"], outcome=outcome
    )


def race_game(race: Race) -> Game:
    """The state is the automaton's, and what each player still needs."""
    atoms, start = goals_of(race.players.values())
    automaton = Automaton(race.deck, atoms)

    @cache
    def advance(goals: tuple[Goal, ...], emitted: int) -> tuple[Goal, ...]:
        return tuple(after(goal, emitted) for goal in goals)

    def step(state: tuple[int, tuple[Goal, ...]], letter: int) -> Any:
        matched, emitted = automaton.step(state[0], letter)
        goals = advance(state[1], emitted) if emitted else state[1]
        return End(race.verdict([goal == WON for goal in goals])) if WON in goals else (matched, goals)

    return Game(
        _letters(automaton),
        (START, start),
        step,
        lambda _: NONE,
        draws=race.draws,
        replace=race.replace,
        outcomes=race.outcomes,
    )


def _letters(automaton: Automaton) -> Deck:
    return Deck(dict(enumerate(automaton.counts or [0])))
