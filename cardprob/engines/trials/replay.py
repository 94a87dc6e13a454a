"""The plain engine: it plays every path of a trial, one by one, and merges nothing."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from fractions import Fraction
from math import comb, inf, prod
from typing import Any

from cardprob.engines.decisions.policies.policy import SolvedPolicy
from cardprob.engines.endings import check_total
from cardprob.outside.surroundings import Surroundings
from cardprob.problems.decisions import Told, TrialDecision, decided_by
from cardprob.problems.problem import Outcome
from cardprob.problems.trial import Trial
from cardprob.program.replay.exact_random import SPARE, ExactChance, Odds, weights_of
from cardprob.results.details import Source
from cardprob.results.result import Result
from cardprob.support.errors import TooLarge
from cardprob.support.exactness import Exact
from cardprob.support.job import Job

from .real_plays import check_by_simulation, meeting_condition, refuse_changes, two_results, watched

NAME = "replay"
DEEPEST = 1000  # picks in one path
PICK_BYTES = 500  # a pick holds no memory, but is charged as if it did, so that one budget bounds the time
PICK_SECONDS = 6e-6

ByHistory = dict[tuple[Any, ...], dict[Outcome, Fraction]]  # by the history of decisions


class _Path(ExactChance):
    """Follows some picks, and takes the first option at each one after those."""

    def __init__(self, picks: list[int], floats: dict[float, Exact]) -> None:
        super().__init__(floats)
        self.picks = picks
        self.odds: list[Sequence[int]] = []
        self.decisions: list[tuple[Told, int]] = []  # each with the place of its pick

    def choose(self, odds: Odds) -> int:
        if self.halted is not None:  # a bare `except:` has caught the halt, so let the play run out
            return SPARE.randrange(len(weights_of(odds)))
        if len(self.odds) == DEEPEST:
            self.halt(
                TooLarge(
                    f"A play goes past {DEEPEST:,} random picks, and this engine follows each to its end."
                )
            )
        if len(self.odds) == len(self.picks):
            self.picks.append(0)
        self.odds.append(weights_of(odds))
        return self.picks[len(self.odds) - 1]

    def decide(self, decision: TrialDecision) -> int:
        """Each option is a path of its own. One option alone takes a pick too, so that it has a place."""
        self.decisions.append((decision.told(), len(self.odds)))
        return self.choose(len(decision.options))

    def hand(self, counts: Sequence[int], cards: int) -> Sequence[int]:
        """Settle how many cards of each label it holds, a label at a time."""
        if cards == 1:
            return (self.pick_weighted(counts),)
        places: list[int] = []
        later = sum(counts)
        for place, count in enumerate(counts):
            later, wanted = later - count, cards - len(places)
            ways = [comb(count, n) * comb(later, wanted - n) for n in range(wanted + 1)]
            places += [place] * self.pick_weighted(ways)
        return places

    def chance(self) -> Fraction:
        """If every decision is made as it is here."""
        ways = prod(odds[pick] for odds, pick in zip(self.odds, self.picks, strict=True))
        options = prod(len(told.options) for told, _ in self.decisions)
        return Fraction(ways * options, prod(map(sum, self.odds)))

    def following(self) -> list[int] | None:
        """The picks of the next path, as on an odometer. None after the last."""
        for i in reversed(range(len(self.picks))):
            if self.picks[i] + 1 < len(self.odds[i]):
                return [*self.picks[:i], self.picks[i] + 1]
        return None


def every_path(function: Callable[[], Any], floats: dict[float, Exact]) -> Iterator[tuple[Any, _Path]]:
    """What the function gives on each path."""
    picks: list[int] | None = []
    while picks is not None:
        path = _Path(picks, floats)
        outcome = path.play(function)
        if len(path.odds) < len(picks):
            raise two_results()
        yield outcome, path
        picks = path.following()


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
