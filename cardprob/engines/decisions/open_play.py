"""The best play of a game that has a last card, read from the values of its walk."""

from collections.abc import Callable
from fractions import Fraction
from typing import Any

from cardprob.display.table import Table
from cardprob.engines.walk.levels import Walk
from cardprob.engines.walk.tails import Tails
from cardprob.maths.arrays import Array
from cardprob.problems.game import Game
from cardprob.problems.moves import CHOOSING, ENDED, Decision, Move
from cardprob.support.errors import BadType, BadValue

from .backwards import Valuation, Worths
from .policies.policy import only


class OpenPlay:
    """The first listed wins a tie."""

    name = "best play"

    def __init__(
        self, walk: Walk, tails: Tails, values: Valuation, by_name: Callable[[], Table] | None
    ) -> None:
        self._by_name = by_name  # makes the table, if the walk has renamed the cards
        self._walk, self._tails, self._known = walk, tails, [values]
        self._space = space = values.space
        self._worths = values.worths
        self._classes = {
            space.labels[label]: i for i, labels in enumerate(walk.steps.classes) for label in labels
        }
        self._answers: dict[Any, dict[Any, Fraction]] = {}

    def weights(self, decision: Decision) -> list[int]:
        if not hasattr(decision, "counts"):
            raise BadType(
                "This is a Game's policy, and takes a decision that has .options, .seen and .tallies."
            )
        values = list(self.values(decision).values())
        return only(values.index(max(values)), len(values))

    def _left(self, decision: Decision) -> Array:
        left, game = self._walk.steps.whole_deck(), self._space.game
        for card, count in () if game.replace else decision.counts().items():
            if card not in self._classes or count > game.deck.counts[card]:
                raise BadValue(f"This policy was found for a deck with too few of {card!r} for this game.")
            left[0, self._classes[card]] -= count
        return left

    def values(self, decision: Decision) -> dict[Any, Fraction]:
        """The expected outcome of each option, with the best play after it."""
        space, left, drawn = self._space, self._left(decision), decision.drawn()
        if space.limit is not None and drawn > space.limit:
            raise BadValue(f"This policy was found for a game of no more than {space.limit:,} draws.")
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

    def may_be_for(self, game: Game) -> bool:
        return game.step is self._space.game.step and game.deck == self._space.game.deck

    def plays_like(self, other: Any) -> bool:
        """Did it meet the same situations, and take the same options in them?"""
        return type(other) is OpenPlay and self.moves() == other.moves()

    def moves(self) -> list[Any]:
        values, states = self._known[0], self._space.states
        return [
            (
                list(map(states.__getitem__, level.situations.state)),
                level.situations.left.tolist(),
                best.tolist(),
            )
            for level, best in zip(values.levels, values.best, strict=True)
        ]

    def table(self, title: str) -> Table:
        from .policies.open_tables import arising  # loads flint
        from .policies.tables import best_play_table

        return self._by_name() if self._by_name else best_play_table(arising(self._known[0]), title)
