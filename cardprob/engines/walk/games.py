"""Solving a game: by its walk, by its chain, or by the best play on either."""

from contextlib import suppress
from copy import copy
from dataclasses import replace
from functools import partial
from typing import Any, NamedTuple

from cardprob.display.table import Table
from cardprob.engines.chains.games import with_tallies_in_states, with_unbounded_tallies
from cardprob.engines.chains.long_runs import long_run
from cardprob.engines.chains.long_tallies import long_tallied_run
from cardprob.engines.chains.states import successors_of
from cardprob.engines.decisions.backwards import Valuation
from cardprob.engines.decisions.open_play import OpenPlay
from cardprob.engines.decisions.policies.fixed import (
    PolicyStepper,
    ReadsCards,
    ReadsTallies,
    reads_seen,
    with_policy_built_in,
)
from cardprob.engines.decisions.policies.policy import SolvedPolicy
from cardprob.engines.endings import Ending, counted
from cardprob.maths.lookups import Memo
from cardprob.maths.search import has_cycle
from cardprob.problems.game import Game
from cardprob.problems.moves import CHOOSING, as_policy
from cardprob.problems.rule import Rule
from cardprob.results.details import Source
from cardprob.results.result import Result, gathered
from cardprob.support.errors import TooLarge
from cardprob.support.job import Job

from .carrying import carrying
from .levels import Level, Walk
from .linear_outcomes import NotLinear
from .orders import NAME, Arrived, arrivals
from .pools import levels_with_pools
from .states import AsWritten, GameSpace, labels_in
from .steps import Stepper
from .symmetry.merging import StandardNames
from .symmetry.proving import SymmetryCheck, Unproved
from .tails import Tails

TABLE_MEMORY = 200_000_000


def solve_game(game: Game, job: Job) -> Result:
    if game.policy is not None:
        return _under_its_policy(game, job).described(repr(game))
    with suppress(Unproved):
        return _Solver(game, job).solve()
    try:
        return _without_symmetry(game, job)
    except TooLarge as error:
        raise type(error)(
            "symmetric=True could not be proved, since step does more with cards than compare them with ==, "
            f"or looks them up while it can name them. So the game was tried without it. {error}"
        ) from None


def _without_symmetry(game: Game, job: Job) -> Result:
    unmerged = copy(game)
    unmerged.symmetric = False
    return _Solver(unmerged, job).solve()


def _table_by_name(game: Game) -> Table:
    """Symmetry renames the cards as it goes, so its situations are not ones that a player would know."""
    try:
        return _without_symmetry(game, Job(TABLE_MEMORY, progress=False)).policy.table()
    except TooLarge:
        raise TooLarge(
            "A table calls each card by its own name, and this game has too many situations without "
            "symmetric=True. The policy still plays."
        ) from None


def _under_its_policy(game: Game, job: Job) -> Result:
    """It is shown as little as it has been seen to read."""
    with suppress(ReadsCards):
        with suppress(ReadsTallies):
            return solve_game(with_policy_built_in(game, with_tallies=False), job)
        return solve_game(with_policy_built_in(game, with_tallies=True), job)
    if result := _if_it_is_the_best(game, job):
        return result
    with suppress(ReadsTallies):
        return _Solver(game, job).under_policy(game.rule())
    return _Solver(game, job).under_policy(carrying(game.rule()))


def _if_it_is_the_best(game: Game, job: Job) -> Result | None:
    """The best play may be in reach only by a symmetry that other policies lack."""
    play, free = getattr(game.policy, "play", None), copy(game)
    if type(play) is not OpenPlay or not play.may_be_for(game):
        return None
    free.policy = None
    result = solve_game(free, job)
    is_same = play.plays_like(getattr(result.source.policy, "play", None))
    return result.sourced(Source(repr(game), NAME)) if is_same else None


class _Walked(NamedTuple):
    space: GameSpace
    walk: Walk
    tails: Tails
    levels: list[Level]

    @classmethod
    def of(cls, space: GameSpace) -> "_Walked":
        steps = Stepper(space)
        tails = Tails(steps)
        walk = Walk(steps, tails.among)
        return cls(space, walk, tails, levels_with_pools(walk, space))

    @property
    def has_choices(self) -> bool:
        """The space may also know of decisions that cannot arise."""
        return any(map(self.walk.steps.must_choose, (level.situations for level in self.levels)))

    def valued(self) -> Valuation:
        return Valuation(self.levels, self.space, self.tails)


class _Solver:
    def __init__(self, game: Game, job: Job) -> None:
        self.game, self.job, self.rule = game, job, game.rule()
        self.source = Source(repr(game), NAME)
        if game.tallies or game.symmetric or game.limit is None:  # these can need a move more than once
            self.rule = replace(self.rule, move=Memo(self.rule.move), finish=Memo(self.rule.finish))
        self.check = SymmetryCheck(game, self.rule) if game.symmetric else None
        self.namings: list[StandardNames] = []

    def solve(self) -> Result:
        game, job = self.game, self.job
        space = self._merged(self.check.checked_rule() if self.check else self.rule)
        if game.limit is None and has_cycle(successors_of(space)):
            return self._endless(space)
        if game.replace and game.draws and (shares := long_run(space, game.draws, job)):
            return gathered(shares, game.outcomes, self.source)
        if game.replace and game.draws and (arrived := long_tallied_run(space, game.draws, job)):
            return self._counted(space, arrived)
        walked = _Walked.of(space)
        if walked.has_choices:
            walked, values = self._valued(walked)
            by_name = partial(_table_by_name, game) if walked.space.naming.merges else None
            self._note_best(OpenPlay(walked.walk, walked.tails, values, by_name))
            walked = walked._replace(levels=values.followed())
        return self._counted(walked.space, arrivals(walked.levels, walked.space, walked.tails))

    def _counted(self, space: GameSpace, arrived: list[Arrived]) -> Result:
        endings = []
        for end, drawn, gains, weight in arrived:
            outcome, tallies = space.ending(end, gains)
            endings.append(Ending(outcome, drawn, weight, tallies))
        return counted(endings, self.game.outcomes, self.game.tallies, self.source)

    def _merged(self, rule: Rule) -> GameSpace:
        """The rule's states, merged by symmetry if the game has it."""
        if not self.game.symmetric:
            return self._unmerged(rule)
        self.namings.append(StandardNames(rule, labels_in(self.game.deck)))
        return GameSpace(self.game, rule, self.namings[-1], self.job)

    def _unmerged(self, rule: Rule) -> GameSpace:
        return GameSpace(self.game, rule, AsWritten(), self.job)

    def _scored_rule(self) -> Rule:
        """The rule whose states hold all that an outcome, and so a decision, depends on."""
        return carrying(self.rule) if self.game.tallies else self.rule

    def _valued(self, walked: _Walked) -> tuple[_Walked, Valuation]:
        try:
            values = walked.valued()
        except NotLinear:  # the best option can depend on the tallies so far
            walked = _Walked.of(self._merged(self._scored_rule()))
            values = walked.valued()
        reorders = self.check and (self.check.reorders or any(naming.reorders for naming in self.namings))
        if not (reorders and values.ties_matter()):
            return walked, values
        try:
            walked = _Walked.of(self._unmerged(self.rule if values.worths.factors else self._scored_rule()))
            return walked, walked.valued()
        except TooLarge as error:
            raise type(error)(
                f"Symmetry cannot be used, since the order of some tied options matters. {error}"
            ) from None

    def under_policy(self, rule: Rule) -> Result:
        space = self._unmerged(rule)
        if self.game.limit is None and has_cycle(successors_of(space)):
            raise reads_seen()
        tails = Tails(steps := PolicyStepper(space))
        return self._counted(space, arrivals(Walk(steps, tails.among).levels(), space, tails))

    def _endless(self, space: GameSpace) -> Result:
        game, has_choices = self.game, space.has_choices  # every state is known by now
        if game.tallies and not has_choices:
            chained = space if space.is_chain else self._unmerged(self.rule)
            if result := with_unbounded_tallies(chained, self.source):
                return result
        if game.tallies or not space.is_chain or (game.symmetric and has_choices):
            space = self._unmerged(self._scored_rule())
        if not has_choices:
            return with_tallies_in_states(space, self.source)
        from cardprob.engines.decisions.solving import graph_of, play_in  # loads flint

        self._note_best(play_in(graph_of(space, successors_of(space)), self.job))
        played = with_policy_built_in(game.following(as_policy(self.source.policy)), with_tallies=True)
        return solve_game(played, self.job).sourced(self.source)

    def _note_best(self, play: Any) -> None:
        kind, state, tallies = self.rule.start
        choices = play.values(self.game.decision(state, (), tallies)) if kind == CHOOSING else {}
        self.source = replace(self.source, choices=choices, policy=SolvedPolicy(play, repr(self.game)))
