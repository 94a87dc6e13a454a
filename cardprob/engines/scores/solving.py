"""Solving a trial by its scores. `Unsupported` says why one does not fit."""

from functools import partial
from typing import Any, NoReturn

from cardprob.cards.chance import Chance
from cardprob.engines.decisions.policies.policy import SolvedPolicy
from cardprob.engines.trial_results import check_by_simulation
from cardprob.maths.diagrams.shapes import TooManyValues, TooWide
from cardprob.outside.seeding import seeded
from cardprob.outside.watching import watched
from cardprob.problems.decisions import decided_by
from cardprob.problems.trial import Trial
from cardprob.program.state import Unsupported
from cardprob.results.details import Source
from cardprob.results.result import Result
from cardprob.support.job import Job

from .games import ScoredGame
from .scored_play import ScoredPlay
from .showing import asking
from .tree import Tracer

NAME = "scores"


def solve_by_scores(trial: Trial, job: Job, fewest_cards: int) -> Result:
    tracer = Tracer(trial, job, fewest_cards)
    try:
        tree = tracer.tree()
    except (TooManyValues, TooWide) as error:
        raise Unsupported(
            f"the trial has a value that {error} (compare two scores just as they come)"
        ) from None
    cards, play = list(tracer.deck), getattr(trial.policy, "play", None)
    policy = None
    if trial.policy is None or not tree.choices:
        game = ScoredGame([tree], cards)
        found = game.outcomes(None, job)
        policy = SolvedPolicy(ScoredPlay(game, tracer.deck), repr(trial)) if tree.choices else None
    elif type(play) is ScoredPlay and (guide := play.guide_for(tree, tracer.deck)):
        found = ScoredGame([tree, play.game.tree], cards).outcomes(guide, job)
    else:
        game = ScoredGame([tree], cards, by_hand=True)
        with watched(lambda: {"the policy": None if play else trial.policy}), decided_by(None):
            found = _NoRandomness(None).play(
                partial(game.outcomes, partial(asking, trial.policy, cards), job)
            )
    result = Result(found, (), {}, Source(repr(trial), NAME, policy=policy))
    if not tracer.has_effects:
        with seeded(trial.roots(), 0):
            check_by_simulation(trial.following(policy or trial.policy), result)
    return result


class _NoRandomness(Chance):
    """Under which a policy is called."""

    def _refuse(self, *arguments: Any, **keywords: Any) -> NoReturn:
        raise Unsupported("the policy plays at random")

    hand = call = numpy = _refuse
