"""A game with its tallies carried in the state, for when they matter before the end."""

from typing import Any

from cardprob.cards.deck import Label
from cardprob.problems.game import Game, added
from cardprob.problems.moves import Choose, End, Gain, State


class Carrying(Game):
    """Its states are (state, tallies), and its ends are (end, tallies)."""

    def __init__(self, game: Game) -> None:
        vars(self).update(vars(game), tallies=(), _nothing=())
        self._game = game
        self.start = self.lift(game.start, game._nothing)

    def lift(self, move: Any, tallies: Gain) -> State:
        state, gain = self._game._split(move)
        tallies = added(tallies, gain)
        if isinstance(state, Choose):
            return Choose({name: self.lift(option, tallies) for name, option in state.options})
        return End((state.outcome, tallies)) if isinstance(state, End) else (state, tallies)

    def _move(self, state: State, card: Label) -> tuple[State, Gain]:
        target, gain = self._game._move(state[0], card)
        return self.lift(target, added(state[1], gain)), ()

    def _finish(self, state: State) -> Any:
        return self._game._finish(state[0]), state[1]

    def _ending(self, end: Any, tallies: Gain) -> tuple[Any, Gain]:
        return self._game._ending(*end)
