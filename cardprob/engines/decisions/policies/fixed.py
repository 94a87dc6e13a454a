"""A game whose decisions a fixed policy makes: restated as a game with none, or else walked."""

from contextlib import suppress
from typing import Any, NoReturn

import numpy as np

from cardprob.engines.walk.states import GameSpace
from cardprob.engines.walk.steps import Edges, Situations, Stepper
from cardprob.maths.arrays import Array
from cardprob.problems.game import Game
from cardprob.problems.moves import CHOOSING, ENDED, Add, Choose, End, Gain, Move, State, added
from cardprob.support.errors import BadValue


class ReadsTallies(BaseException):
    """The policy has read the tallies, so they must join the state. No `except Exception` can hide this."""


class ReadsCards(BaseException):
    """The policy goes by the cards that have been drawn, which only the walk knows."""


class _ReadsSeen(BaseException):
    """The policy has read the cards so far, which a state does not hold."""


class _Shown:
    """A `Decision` that notices what the policy reads."""

    def __init__(
        self, choice: Choose, tallies: dict[Any, Any] | None, drawn: int | None = None, counts: Any = None
    ) -> None:
        self.options, self._tallies, self._drawn, self._counts = dict(choice.options), tallies, drawn, counts

    def drawn(self) -> int:
        if self._drawn is None:
            raise ReadsCards
        return self._drawn

    def counts(self) -> Any:
        self.drawn()
        return self.seen if self._counts is None else self._counts

    @property
    def tallies(self) -> dict[Any, Any]:
        if self._tallies is None:
            raise ReadsTallies
        return self._tallies

    @property
    def seen(self) -> NoReturn:
        raise _ReadsSeen


class _Restated:
    """A state here is the game's own, and the tallies so far or else None."""

    def __init__(self, game: Game) -> None:
        self.game, self.rule = game, game.rule()

    def step(self, state: State, card: Any) -> Any:
        return self.decided(self.rule.move(state[0], card), state[1])

    def finish(self, state: State) -> Any:
        return self.rule.finish(state[0])

    def decided(self, move: Move, before: Gain | None) -> Any:
        """Where a move leads, once the policy has made any decisions on the way."""
        kind, state, gain = move
        while kind == CHOOSING:
            kind, state, more = self._chosen(state, None if before is None else added(before, gain))
            gain = added(gain, more)
        target = End(state) if kind == ENDED else (state, None if before is None else added(before, gain))
        return Add(target, dict(zip(self.game.tallies, gain, strict=True))) if any(gain) else target

    def _chosen(self, choice: Choose, tallies: Gain | None) -> Move:
        named = None if tallies is None else dict(zip(self.game.tallies, tallies, strict=True))
        with suppress(_ReadsSeen):
            return self.game.chosen(_Shown(choice, named))
        raise reads_seen()


def reads_seen() -> BadValue:
    return BadValue(
        "This policy reads decision.seen, and the cards seen are no part of a state. "
        "Keep what it needs in the states of the options, or simulate it."
    )


def with_policy_built_in(game: Game, with_tallies: bool) -> Game:
    """It is never symmetric, since a policy need not be."""
    restated = _Restated(game)
    start = restated.decided(restated.rule.start, (0,) * len(game.tallies) if with_tallies else None)
    settings = {name: getattr(game, name) for name in ("draws", "replace", "tallies", "outcome", "outcomes")}
    return Game(game.deck, start, restated.step, restated.finish, **settings)


class PolicyStepper(Stepper):
    """Keeps every label apart, so that the cards left say which have been drawn."""

    space: GameSpace

    def __init__(self, space: GameSpace) -> None:
        super().__init__(space)
        self.classes = [[label] for label in range(len(space.labels))]

    def by_choice(self, situations: Situations, drawn: int = 0) -> Edges:
        edges, picks = super().by_choice(situations), np.zeros(len(situations.state), int)
        for row in np.flatnonzero(self.space.kind[situations.state] == CHOOSING):
            self.job.check_time()
            picks[row] = self._pick(self.space.states[situations.state[row]], situations.left[row], drawn)
        kept = np.flatnonzero(edges.answer == picks[edges.source])
        source, answer, ways, gain, reached, _ = edges
        return Edges(source[kept], answer[kept], ways[kept], gain[kept], reached.take(kept))

    def _pick(self, held: Any, left: Array, drawn: int) -> int:
        """A state holds the tallies too, if the policy reads them."""
        space, game = self.space, self.space.game
        choice, values = (held, None if game.tallies else ()) if isinstance(held, Choose) else held
        tallies = None if values is None else dict(zip(game.tallies, values, strict=True))
        gone = {label: n for label, n in zip(space.labels, (space.counts - left).tolist(), strict=True) if n}
        with suppress(_ReadsSeen):
            name = game.option_taken(_Shown(choice, tallies, drawn, None if game.replace else gone))
            return list(dict(choice.options)).index(name)
        raise reads_seen()
