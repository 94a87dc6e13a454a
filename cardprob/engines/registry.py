"""Which engine takes which problem."""

from math import inf

from cardprob.engines.walk.as_game import as_game
from cardprob.problems.count import Count
from cardprob.problems.deal import Deal
from cardprob.problems.game import Game
from cardprob.problems.matches import Matches
from cardprob.problems.mix import Mix
from cardprob.problems.problem import Problem
from cardprob.problems.race import Race
from cardprob.results.result import Result, Share, Source, gathered
from cardprob.support.errors import BadValue, TooLarge
from cardprob.support.inputs import one_of
from cardprob.support.job import Job

from . import matches as rooks
from .forecast import walk_seconds
from .hands import deals as hands
from .sweep import orders as sweep
from .walk import games

SWEEP_SECONDS = 0.005  # the least that a sweep costs
HOPELESS_SECONDS = 3600
ENGINES: dict[type, tuple[str, ...]] = {
    Race: (sweep.NAME, games.NAME),
    Count: (sweep.NAME, games.NAME),
    Game: (games.NAME,),
    Deal: (hands.NAME,),
    Matches: (rooks.NAME,),
}
WAYS_ON: dict[type, str] = {
    Race: "cardprob.estimate, fewer draws, fewer labels or cards",
    Count: "cardprob.simulate, fewer draws, fewer labels or cards",
    Game: "fewer cards or labels (deck.by), fewer draws, symmetric=True, tallies for scores, "
    "a state that remembers less, cardprob.simulate",
    Matches: "calls that do not overlap, cardprob.simulate",
    Deal: "fewer labels (deck.by), a Fold whose state remembers little, cardprob.simulate",
}


def check_engine(problem: Problem, engine: str) -> None:
    one_of("engine", engine, dict.fromkeys(["auto", *(name for names in ENGINES.values() for name in names)]))
    if isinstance(problem, Mix):
        for part in problem.problems:
            check_engine(part, engine)
    elif engine not in (able := ("auto", *ENGINES[_form(problem)])):
        choices = " or ".join(map(repr, able))
        raise BadValue(f"The {engine} engine cannot take a {_form(problem).__name__}. Use {choices}.")
    elif engine == sweep.NAME and problem.replace:
        raise BadValue("The sweep counts the orders of a deck, so it cannot take replace=True.")


def _form(problem: Problem) -> type:
    return next(form for form in ENGINES if isinstance(problem, form))


def run(problem: Problem, engine: str, job: Job) -> Result:
    """Solve with the named engine, or with "auto"."""
    if isinstance(problem, Mix):
        return _mix(problem, engine, job)
    try:
        if isinstance(problem, Deal):
            return _deal(problem, job)
        if isinstance(problem, Matches):
            return _matches(problem, job)
        if isinstance(problem, Race | Count):
            return _patterns(problem, engine, job)
        assert isinstance(problem, Game)
        return games.solve_game(problem, problem, job)
    except TooLarge as error:
        ways_on = WAYS_ON[_form(problem)]
        if isinstance(problem, Game) and problem.limit is None:
            ways_on = "draws=n or a cap, if the state or a tally can grow without bound; or else " + ways_on
        refusal = f"{error} Try {ways_on}, or a larger max_memory."
    raise TooLarge(refusal)  # outside the handler, so that the traceback does not keep the plan alive


def _mix(mix: Mix, engine: str, job: Job) -> Result:
    results = [run(part, engine, job) for part in mix.problems]
    weighted = zip(mix.weights, results, strict=True)
    parts = [Share(outcome, w * p, r._details[outcome]) for w, r in weighted for outcome, p in r.items()]
    engines, policies = dict.fromkeys(r.engine for r in results), tuple(r._source.policy for r in results)
    source = Source(repr(mix), ", ".join(engines), policy=policies if any(policies) else None)
    return gathered(parts, mix.outcomes, source)


def _deal(deal: Deal, job: Job) -> Result:
    len(deal.deck)  # refuses symbols
    found = hands.count_deals(deal, job, dict(deal.deck.counts))
    return Result(found, deal.outcomes, {}, Source(repr(deal), hands.NAME))


def _matches(matches: Matches, job: Job) -> Result:
    orders = dict(enumerate(rooks.count_matches(matches, job)))
    return Result(orders, (), {}, Source(repr(matches), rooks.NAME))


def _patterns(problem: Race | Count, engine: str, job: Job) -> Result:
    if engine == sweep.NAME:
        return sweep.sweep(problem, job)
    game = as_game(problem)
    if engine == "auto" and not problem.replace:
        # The walk's cost can be foreseen, the sweep's only as it plans. So the sweep goes first,
        # and gives way once it has cost what the walk would.
        walk = walk_seconds(game)
        try:
            job.allowance = walk - SWEEP_SECONDS
            return sweep.sweep(problem, job)
        except TooLarge:
            if walk > HOPELESS_SECONDS and job.allowance >= 0:
                raise
        finally:
            job.allowance = inf
    return games.solve_game(game, problem, job)
