"""Formulas for a game whose deck has symbols. It is walked with stand-in counts, and then weighed in symbols.

Importing this module loads sympy.
"""

from collections import defaultdict
from collections.abc import Iterator
from copy import copy
from functools import partial
from typing import Any

import numpy as np

from cardprob.cards.deck import Deck
from cardprob.engines.chains.states import successors_of
from cardprob.engines.endings import miscount
from cardprob.engines.walk.carrying import carrying
from cardprob.engines.walk.levels import Level, Walk
from cardprob.engines.walk.orders import NAME
from cardprob.engines.walk.states import AsWritten, GameSpace
from cardprob.engines.walk.steps import Stepper
from cardprob.maths.linear import Flow
from cardprob.maths.lookups import Memo
from cardprob.maths.search import leading_to
from cardprob.maths.symbolic import Field, Ratio, too_large
from cardprob.problems.game import Game
from cardprob.problems.moves import ENDED
from cardprob.problems.problem import NONE, Outcome
from cardprob.results.formulas import Formulas
from cardprob.results.laws.generating import Z
from cardprob.support.errors import BadValue, TooLarge
from cardprob.support.job import Job

MOST_DRAWS = 500
LONGEST = 60  # cards, within which play must end by itself if they are not put back and there is no `draws`
MOST_STATES, MOST_EDGES = 400, 200_000

Ratios = dict[Outcome, Ratio]


def game_formulas(game: Game, job: Job) -> Formulas:
    if (game.limit or 0) > MOST_DRAWS:
        raise too_large()
    weighing = _Weighing(game, job)
    is_endless = game.replace and game.limit is None
    chances = weighing.endless if is_endless else partial(weighing.bounded, weighing.walked())
    found: dict[Outcome, Any] = chances(weighing.field.of(1))
    if is_endless and (never := 1 - sum(found.values())):
        found[NONE] = found.get(NONE, 0) + never
    if 1 - sum(found.values()):
        raise miscount(NAME)
    return Formulas.of(found, game.outcomes, game.replace, lambda: chances(weighing.field.of(Z)))


class _Weighing:
    """Each method gives the outcomes' chances, with a factor of `z` for every card drawn."""

    def __init__(self, game: Game, job: Job) -> None:
        self.game, self.field = game, Field([Z, *game.deck.sizes])
        stand_in, enough = copy(game), 1 if game.replace else game.limit or LONGEST + 1
        counts = {label: n if isinstance(n, int) else enough for label, n in game.deck.counts.items()}
        stand_in.deck, stand_in.symmetric = Deck(counts), False
        stand_in.limit = game.limit if game.replace or game.limit is not None else LONGEST + 1
        rule = stand_in.rule()
        self.space = GameSpace(
            stand_in, carrying(rule) if game.tallies and game.outcome else rule, AsWritten(), job
        )
        self.space.keeps_answers, self.steps = True, Stepper(self.space)
        self.sizes = [self.field.of(game.deck.counts[label]) for label in self.space.labels]
        self.cards = sum(self.sizes, self.field.of(0))
        if self.cards.factored(lowest_first=True).is_nonpositive:
            raise BadValue("The deck's counts must add up to more than 0.")

    def _outcome(self, end: int) -> Outcome:
        return (
            self.space.ending(end)[0]
            if self.game.outcome or not self.game.tallies
            else self.space.states[end]
        )

    def _refuse_decisions(self) -> None:
        if self.space.has_choices:
            raise BadValue(
                "The best play would depend on the symbols, so a game with Choose has no closed form."
            )

    def endless(self, z: Ratio) -> Ratios:
        space = self.space
        try:
            successors = successors_of(space, MOST_STATES)
        except TooLarge:
            raise (_unbounded_tallies() if self.game.tallies and self.game.outcome else too_large()) from None
        self._refuse_decisions()
        ends = [state for state in successors if space.kind[state] == ENDED]
        moves: dict[int, dict[int, Any]] = {state: {} for state in leading_to(ends, successors)}
        for state in moves.keys() - ends:
            for (target, _, _), size in zip(space.arcs_from(state), self.sizes, strict=True):
                moves[state][target] = moves[state].get(target, 0) + z * size / self.cards
        arriving = Flow(moves, self.field.of(1)).solve({space.start[0]: self.field.of(1)})
        found: Ratios = defaultdict(partial(self.field.of, 0))
        for end in ends:
            found[self._outcome(end)] += arriving[end]
        return dict(found)

    def walked(self) -> list[Level]:
        def guide(levels: list[Level]) -> Any:
            self._refuse_decisions()
            if sum(len(level.source) for level in levels) > MOST_EDGES:
                raise too_large() if self.game.limit is not None else _unbounded()
            if self.game.limit is None and levels[-1].drawn > LONGEST:
                raise _unbounded()
            return np.arange(len(levels[-1].situations.state))

        return Walk(self.steps).levels(guide)

    def bounded(self, levels: list[Level], z: Ratio) -> Ratios:
        """The ways are polynomials, over the number of orders of the cards drawn."""
        found: Ratios = defaultdict(partial(self.field.of, 0))
        ways, share, drawn = np.array([self.field.of(1)]), self.field.of(1), 0
        for level in levels:
            terms = ways[level.source]
            if level.drawn > drawn:
                terms = terms * np.array(list(self._weights(level)))
                share, drawn = share * z / (self.cards - (0 if self.game.replace else drawn)), level.drawn
            ways = np.zeros(len(level.situations.state), object)
            np.add.at(ways, level.target, terms)
            ended: Ratios = defaultdict(partial(self.field.of, 0))
            for place in np.flatnonzero(self.space.kind[level.situations.state] == ENDED).tolist():
                ended[self._outcome(level.situations.state[place])] += ways[place]
            for outcome, total in ended.items():
                found[outcome] += total * share
        return dict(found)

    def _weights(self, level: Level) -> Iterator[Ratio]:
        """An edge's ways say how many stand-ins of its class were left, and so how many had been drawn."""
        classes, stand_ins = self.steps.classes, self.steps.whole_deck()[0].tolist()
        sizes = [sum(self.sizes[label] for label in labels) for labels in classes]
        assert level.answer is not None
        weight = Memo(lambda drawn, left: sizes[drawn] - (stand_ins[drawn] - left))
        return map(weight, level.answer.tolist(), level.ways.tolist())


def _unbounded_tallies() -> TooLarge:
    return TooLarge(
        f"With the tallies that its outcome reads, the game has over {MOST_STATES} states: too many for a "
        "formula. If a tally has no bound, give it draws=n. To count the cards drawn, use length()."
    )


def _unbounded() -> BadValue:
    return BadValue(
        "With symbols for counts, play must end within a fixed number of cards, and this can go on past any "
        "that a formula could follow. Give it draws=n, or replace=True to make the counts weights."
    )
