"""A game whose decisions a fixed policy makes, restated as a game with none."""

from contextlib import suppress
from typing import Any, NoReturn

from cardprob.problems.game import Game
from cardprob.problems.moves import CHOOSING, ENDED, Add, Choose, End, Gain, Move, State, added
from cardprob.support.errors import BadValue


class ReadsTallies(BaseException):
    """The policy has read the tallies, so they must join the state. No `except Exception` can hide this."""


class _ReadsSeen(BaseException):
    """The policy has read the cards so far, which a state does not hold."""


class _Shown:
    """A `Decision` that notices what the policy reads."""

    def __init__(self, choice: Choose, tallies: dict[Any, Any] | None) -> None:
        self.options, self._tallies = dict(choice.options), tallies

    @property
    def tallies(self) -> dict[Any, Any]:
        if self._tallies is None:
            raise ReadsTallies
        return self._tallies

    @property
    def seen(self) -> NoReturn:
        raise _ReadsSeen


class _Obeying:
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
        raise BadValue(
            "This policy reads decision.seen, as a Game's best policy does, and the cards seen are no part "
            "of a state. Keep what it needs in the states of the options, or simulate it."
        )


def obeying(game: Game, with_tallies: bool) -> Game:
    """It is never symmetric, since a policy need not be."""
    obeyed = _Obeying(game)
    start = obeyed.decided(obeyed.rule.start, (0,) * len(game.tallies) if with_tallies else None)
    settings = {name: getattr(game, name) for name in ("draws", "replace", "tallies", "outcome", "outcomes")}
    return Game(game.deck, start, obeyed.step, obeyed.finish, **settings)
