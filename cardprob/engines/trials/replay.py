"""The plain engine: it plays every path of a trial, one by one, and merges nothing."""

from collections import defaultdict
from dataclasses import replace
from fractions import Fraction
from math import inf
from typing import Any

from cardprob.engines.decisions.policies.policy import SolvedPolicy
from cardprob.engines.endings import check_total
from cardprob.engines.trial_results import check_by_simulation, meeting_condition
from cardprob.outside.surroundings import Surroundings
from cardprob.outside.watching import refuse_changes, two_results, watched
from cardprob.problems.decisions import decided_by
from cardprob.problems.problem import Outcome
from cardprob.problems.trial import Trial
from cardprob.program.replay.paths import every_path
from cardprob.results.details import Source
from cardprob.results.result import Result
from cardprob.support.job import Job

NAME = "replay"
PICK_BYTES = 500  # a pick holds no memory, but is charged as if it did, so that one budget bounds the time
PICK_SECONDS = 6e-6

ByHistory = dict[tuple[Any, ...], dict[Outcome, Fraction]]  # by the history of decisions


def _chances(trial: Trial, job: Job, surroundings: Surroundings, patience: float) -> ByHistory:
    chances: ByHistory = defaultdict(lambda: defaultdict(Fraction))
    work, share = 0, 0.0
    for paths, (outcome, path) in enumerate(every_path(trial.once, {}), 1):
        refuse_changes(surroundings, quickly=True)
        history = tuple([(told, path.picks[place]) for told, place in path.decisions])
        chances[history][outcome] += (chance := path.chance())
        picks = len(path.odds) + 5  # starting a play costs about five
        work, share = work + picks, share + float(chance)
        if PICK_SECONDS * work > patience:
            job.expect(PICK_SECONDS * work * (1 - share) / max(share, 1e-30))
        job.spend(PICK_SECONDS * picks)
        job.afford(PICK_BYTES * work, "Playing every path")
        job.report("Replaying", paths, 0)
    return chances


def solve_by_every_path(trial: Trial, job: Job, patience: float = inf) -> Result:
    """After `patience` estimated seconds it gives up, if the share done shows that it cannot finish."""
    with watched(trial.roots) as surroundings, decided_by(None):
        tables = [(held, len(held)) for _, held in surroundings.reached.values() if type(held) is defaultdict]
        chances = _chances(trial, job, surroundings, patience)
        has_grown = any(len(table) > size for table, size in tables)  # as a defaultdict does when it is read
        if has_grown and _chances(trial, job, surroundings, patience) != chances:
            raise two_results()
        if not any(chances):
            check_total(chances[()].values(), 1, NAME)
            result = Result(meeting_condition(chances[()]), (), {}, Source(repr(trial), NAME))
            check_by_simulation(trial, result)
            return result
    from cardprob.engines.decisions.histories import tree_of  # loads flint
    from cardprob.engines.decisions.solving import play_in

    policy = SolvedPolicy(play_in(tree_of(chances), job), repr(trial))
    played = solve_by_every_path(trial.following(policy), job)
    return Result(played.law, (), {}, replace(played.source, description=repr(trial), policy=policy))
