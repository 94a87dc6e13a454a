"""Which engines take which form of problem."""

from collections.abc import Callable
from itertools import chain
from typing import Any

from cardprob.engines.hands.deals import solve_deal
from cardprob.engines.sweep.orders import sweep_count, sweep_race
from cardprob.engines.walk.games import solve_game
from cardprob.problems.count import Count
from cardprob.problems.deal import Deal
from cardprob.problems.game import Game
from cardprob.problems.matches import Matches
from cardprob.problems.mix import Mix
from cardprob.problems.problem import Problem
from cardprob.problems.race import Race
from cardprob.problems.trial import Trial
from cardprob.results.details import Source
from cardprob.results.result import Result, gathered_laws
from cardprob.results.saved.policies import Policies
from cardprob.support.errors import BadType, BadValue, OutOfTime, OutOfWork, OverBudget, TooLarge
from cardprob.support.inputs import one_of
from cardprob.support.job import Job

from .matches import solve_matches
from .races.choosing import solve_count, solve_race, walk_count, walk_race
from .trials.choosing import solve_by_diagrams, solve_by_scores, solve_trial, solve_turn_by_turn
from .trials.replay import solve_by_every_path

Engine = Callable[[Any, Job], Result]

# A form's first engine is the one that runs unless another is named.
FORMS: dict[type[Problem], dict[str, Engine]] = {
    Race: {"auto": solve_race, "sweep": sweep_race, "draw-order": walk_race},
    Count: {"auto": solve_count, "sweep": sweep_count, "draw-order": walk_count},
    Game: {"draw-order": solve_game},
    Deal: {"hands": solve_deal},
    Matches: {"rooks": solve_matches},
    Trial: {
        "auto": solve_trial,
        "scores": solve_by_scores,
        "diagrams": solve_by_diagrams,
        "draw-order": solve_turn_by_turn,
        "replay": solve_by_every_path,
    },
}
BUDGET_TO_RAISE: dict[type, str] = {
    OutOfTime: "a larger max_time",
    OutOfWork: "max_time=60 to let it go on for a minute",
}


def check_engine(problem: Problem, name: str) -> None:
    """Refuse an engine that cannot take every part of the problem."""
    one_of("engine", name, dict.fromkeys(chain(["auto"], *FORMS.values())))
    for part in problem.parts():
        able = dict.fromkeys(["auto", *_engines(part)])
        if name not in able:
            choices = " or ".join(map(repr, able))
            raise BadValue(f"The {name} engine cannot take a {type(part).__name__}. Use {choices}.")


def _engines(problem: Problem) -> dict[str, Engine]:
    for form, engines in FORMS.items():
        if isinstance(problem, form):
            return engines
    raise BadType(f"No engine takes a {type(problem).__name__}: it has no line in the registry of forms.")


def run(problem: Problem, name: str, job: Job) -> Result:
    """Solve with the named engine, or with "auto"."""
    if isinstance(problem, Mix):
        return _mixed(problem, [run(part, name, job) for part in problem.problems])
    engines = _engines(problem)
    engine = next(iter(engines.values())) if name == "auto" else engines[name]
    try:
        return engine(problem, job)
    except TooLarge as error:
        more = f", or {BUDGET_TO_RAISE.get(type(error), 'a larger max_memory')}"
        is_past_any_budget = error.advice and not isinstance(error, OverBudget)
        refusal = f"{error} Try {error.advice or problem.advice()}{'' if is_past_any_budget else more}."
    raise TooLarge(refusal)  # outside the handler, so that the traceback does not keep the plan alive


def _mixed(mix: Mix, results: list[Result]) -> Result:
    weighted = zip(mix.weights, results, strict=True)
    shares = [
        share._replace(weight=weight * share.weight)
        for weight, result in weighted
        for share in result.shares()
    ]
    engines = ", ".join(dict.fromkeys(result.engine for result in results))
    policies = Policies(result.source.policy for result in results)
    return gathered_laws(
        shares, mix.outcomes, Source(repr(mix), engines, policy=policies if any(policies) else None)
    )
