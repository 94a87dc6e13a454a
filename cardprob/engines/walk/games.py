"""Solving a game: by its walk, by its chain, or by the best play on either."""

from collections.abc import Iterable
from copy import copy
from dataclasses import replace
from typing import Any

from cardprob.maths.lookups import Memo
from cardprob.maths.search import has_cycle
from cardprob.problems.count import Count
from cardprob.problems.game import Game
from cardprob.problems.moves import Choose
from cardprob.problems.problem import Problem
from cardprob.results.result import Ending, Result, Source, counted, gathered
from cardprob.support.errors import TooLarge
from cardprob.support.job import Job

from .carrying import Carrying
from .chains import chain_of, endless, long_run, successors_of
from .choices import BestPolicy, Valuation
from .draw_order import endings
from .levels import Level, Walk
from .rules import Rules
from .symmetry import rules_of

NAME = "draw-order"


def solve_game(game: Game, problem: Problem, job: Job) -> Result:
    """Solve `problem`, which is this game or is restated by it."""
    if game.tallies or game.limit is None:  # it may take a second pass, which must not ask `step` again
        game = copy(game)
        game.step = Memo(game.step)
    rules, source = rules_of(game, job), Source(repr(problem), NAME)
    if game.limit is None and has_cycle(successors_of(rules, job)):
        return _endless(rules, problem, source, job)
    if game.replace and game.draws and (parts := long_run(rules, game.draws, job)):
        return gathered(parts, problem.outcomes, source)
    walk = Walk(rules, job)
    levels = walk.levels()
    if not rules.has_choices:
        return counted(_shown(endings(levels, rules, job), problem), problem, source)
    walk, values = _valued(walk, levels, job)
    source = _with_policy(source, game, BestPolicy(walk, values))
    return counted(endings(values.followed(), walk.rules, job), problem, source)


def _valued(walk: Walk, levels: list[Level], job: Job) -> tuple[Walk, Valuation]:
    if walk.rules.game.tallies:  # the best option can depend on the score
        walk = Walk(rules_of(Carrying(walk.rules.game), job, checked_by=walk.rules), job)
        levels = walk.levels()
    values = Valuation(levels, walk.rules, job)
    if not (walk.rules.reorders and values.ties_matter()):
        return walk, values
    walk = Walk(Rules(walk.rules.game, job), job)
    try:
        return walk, Valuation(walk.levels(), walk.rules, job)
    except TooLarge as error:
        raise TooLarge(
            f"Symmetry cannot be used, since the order of some tied options matters. {error}"
        ) from None


def _shown(found: Iterable[Ending], problem: Problem) -> Iterable[Ending]:
    """A Count's tally is its outcome, and no card decides it."""
    return (Ending(e.outcome, None, e.weight) for e in found) if isinstance(problem, Count) else found


def _endless(rules: Rules, problem: Problem, source: Source, job: Job) -> Result:
    game = rules.game
    if game.tallies or not rules.even or (game.symmetric and rules.has_choices):
        rules = Rules(Carrying(game) if game.tallies else game, job)
    successors, start = successors_of(rules, job), rules.start[0]
    if rules.has_choices:
        from .endless_choices import EndlessPolicy

        policy = EndlessPolicy(successors, rules)
        (successors, start), source = policy.played(), _with_policy(source, game, policy)
    return gathered(
        endless(*chain_of(successors, start, rules), rules, game.tallies), problem.outcomes, source
    )


def _with_policy(source: Source, game: Game, policy: Any) -> Source:
    start, tallies = game._split(game.start)
    choices = policy.values(game._decision(start, (), tallies)) if isinstance(start, Choose) else {}
    return replace(source, choices=choices, policy=policy)
