"""Races and counts, which both the sweep and the walk can take."""

from collections.abc import Callable
from functools import partial
from math import inf

from cardprob.engines.sweep.orders import sweep_count, sweep_race
from cardprob.engines.walk.games import solve_game
from cardprob.engines.walk.states import labels_in
from cardprob.maths.multisets import multisets
from cardprob.maths.search import crawl
from cardprob.problems.count import Count
from cardprob.problems.game import Game
from cardprob.problems.moves import PLAYING, State
from cardprob.problems.race import Race
from cardprob.results.details import Source
from cardprob.results.result import Result
from cardprob.support.errors import TooLarge
from cardprob.support.job import Job

from .as_game import count_game, race_game

SWEEP_SECONDS = 0.005  # the least that a sweep costs
HOPELESS_SECONDS = 3600
MOST_FORESEEN = 10**5  # draws, past which even an estimate of the walk takes too long


def walk_race(race: Race, job: Job) -> Result:
    return solve_game(race_game(race), job).described(repr(race))


def walk_count(count: Count, job: Job) -> Result:
    """A Count's tally is its outcome, and no card decides it."""
    result = solve_game(count_game(count), job)
    return Result(result.law, (), {}, Source(repr(count), result.engine))


def solve_race(race: Race, job: Job) -> Result:
    return _swept(partial(sweep_race, race, job), race_game(race), job) or walk_race(race, job)


def solve_count(count: Count, job: Job) -> Result:
    return _swept(partial(sweep_count, count, job), count_game(count), job) or walk_count(count, job)


def _swept(sweep: Callable[[], Result], game: Game, job: Job) -> Result | None:
    """The sweep's result, or None if walking the game is better.

    The walk's cost can be foreseen, the sweep's only as it plans. So the sweep goes first, and gives way
    once it has cost what the walk would.
    """
    if game.replace:
        return None
    seconds = _walk_seconds(game)
    try:
        job.allowance = seconds - SWEEP_SECONDS
        return sweep()
    except TooLarge:
        if seconds > HOPELESS_SECONDS and job.allowance >= 0:
            raise
        return None
    finally:
        job.allowance = inf


def _walk_seconds(game: Game) -> float:
    """The walk's estimated time: the multisets of cards drawn, times the states that each may be in."""
    counts, limit, rule = list(game.deck.counts.values()), game.limit or 0, game.rule()
    if limit > MOST_FORESEEN:
        return inf
    sizes = multisets(counts, limit)
    if sum(sizes) > 10**9:
        return inf

    def successors(state: State) -> list[State]:
        moves = [rule.move(state, label) for label in labels_in(game.deck)]
        return [move.state for move in moves if move.kind == PLAYING]

    try:
        states = len(crawl([rule.start.state], successors, most=1000))
    except TooLarge:
        states = 10**4
    situations = sum(
        min(n * (states / 3 + 1), len(counts) ** min(drawn, 40)) for drawn, n in enumerate(sizes)
    )
    return 4e-4 * limit + 3e-7 * len(counts) * situations
