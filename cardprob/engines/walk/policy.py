"""The best play of a game that has a last card, read from the values of its walk."""

from fractions import Fraction
from typing import Any, NoReturn

from cardprob.maths.arrays import Array
from cardprob.problems.moves import CHOOSING, ENDED, Decision, Move
from cardprob.support.errors import BadValue

from .choices import Valuation, Worths
from .levels import Walk
from .tails import Tails


class GamePolicy:
    """A game's best play: a function from a `Decision` to the name of an option."""

    __name__ = "of best play"

    def table(self) -> NoReturn:
        raise BadValue(
            "A Game's player sees every card, so its policy has no table. Write the game as a trial, and "
            "name what the table should show in choose(options, knowing={...})."
        )


class BestPolicy(GamePolicy):
    """The first listed wins a tie."""

    def __init__(self, walk: Walk, tails: Tails, values: Valuation) -> None:
        self._walk, self._tails, self._known = walk, tails, [values]
        self._space = space = values.space
        self._worths = values.worths
        self._classes = {
            space.labels[label]: i for i, labels in enumerate(walk.steps.classes) for label in labels
        }
        self._answers: dict[Any, dict[Any, Fraction]] = {}

    def __call__(self, decision: Decision) -> Any:
        values = self.values(decision)
        return max(values, key=values.__getitem__)

    def values(self, decision: Decision) -> dict[Any, Fraction]:
        """The expected outcome of each option, with the best play after it."""
        space, left, drawn = self._space, self._walk.steps.whole_deck(), len(decision.seen)
        if not space.game.replace:
            for card in decision.seen:
                left[0, self._classes[card]] -= 1
        choice = space.rule.deciding(decision)
        key = choice, left.tobytes(), drawn
        if key not in self._answers:
            options = space.rule.options(choice)
            self._answers[key] = {name: self._value(move, left, drawn) for name, move in options.items()}
        earned = self._worths.of_gain(tuple(decision.tallies.values()))
        return {name: earned + value for name, value in self._answers[key].items()}

    def _value(self, move: Move, left: Array, drawn: int) -> Fraction:
        return self._worths.of_gain(move.gain) + self._value_after(move, left, drawn)

    def _value_after(self, move: Move, left: Array, drawn: int) -> Fraction:
        walk, space = self._walk, self._space
        if move.kind == CHOOSING:
            return max(self._value(inner, left, drawn) for inner in space.rule.options(move.state).values())
        start = walk.steps.begin(space.enter(move), left.copy())
        state, cards = int(start.reached.state[0]), start.reached.left[0]
        if move.kind == ENDED:
            return Fraction(Worths([state], space).of_end[state])
        while (found := self._find(state, cards, drawn)) is None:
            # Symmetry can leave a situation under two namings, of which the walk met only the other.
            self._known.append(Valuation(walk.onward(start, drawn), space, self._tails))
        return found

    def _find(self, state: int, left: Array, drawn: int) -> Fraction | None:
        for valuation in self._known:
            if (found := valuation.at(state, left, drawn)) is not None:
                return found
        return None

    def __repr__(self) -> str:
        return f"the best policy for {self._space.game!r}"
