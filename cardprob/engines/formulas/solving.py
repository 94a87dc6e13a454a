"""Which engine finds the formulas of which form of problem. Importing this module loads sympy."""

from collections import defaultdict
from typing import Any

import sympy

from cardprob.engines.races.as_game import count_game, race_game
from cardprob.engines.registry import run
from cardprob.maths.symbolic import Field
from cardprob.problems.count import Count
from cardprob.problems.deal import Deal
from cardprob.problems.game import Game
from cardprob.problems.mix import Mix
from cardprob.problems.problem import Problem
from cardprob.problems.race import Race
from cardprob.results.formulas import Formulas
from cardprob.results.laws.generating import Z
from cardprob.results.result import Result
from cardprob.support.job import Job

from .deals import formulas
from .games import game_formulas


def formulas_of(problem: Problem, job: Job) -> Formulas:
    if isinstance(problem, Mix):
        return _mixed(problem, [formulas_of(part, job) for part in problem.problems])
    if not problem.has_symbols:
        return _of_numbers(run(problem, "auto", job))
    if isinstance(problem, Deal):
        return Formulas(formulas(problem, job), problem.outcomes)
    if isinstance(problem, Count):
        counts = game_formulas(count_game(problem), job)
        return Formulas(counts, (), problem.replace)  # no card decides a count
    assert isinstance(problem, Race | Game)
    return game_formulas(race_game(problem) if isinstance(problem, Race) else problem, job)


def _of_numbers(result: Result) -> Formulas:
    def lengths() -> dict[Any, Any]:
        return {o: p * result.length(o).pgf(Z) for o, p in result.items() if result.details[o].length}

    return Formulas(
        {outcome: sympy.Rational(p) for outcome, p in result.items()}, result.declared, True, lengths
    )


def _mixed(mix: Mix, parts: list[Formulas]) -> Formulas:
    def blended(each: list[Any]) -> dict[Any, Any]:
        field = Field([*mix.weights, *(formula for own in each for formula in own.values())])
        total: dict[Any, Any] = defaultdict(int)
        for weight, own in zip(mix.weights, each, strict=True):
            for outcome, formula in own.items():
                total[outcome] += field.of(weight) * field.of(formula)
        return total

    lowest_first = all(part.lowest_first for part in parts)
    return Formulas.of(
        blended(parts), mix.outcomes, lowest_first, lambda: blended([p.by_length for p in parts])
    )
