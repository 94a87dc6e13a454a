"""The game: any rule that reads cards in order."""

from collections.abc import Callable, Iterable
from copy import copy
from typing import Any

from cardprob.cards.deck import Deck, Label
from cardprob.support.errors import BadValue, blamed, unknown
from cardprob.support.inputs import declared, flag, function, hashable, one_of

from .moves import Add, Choose, Decision, End, Gain, NoPolicy, Policy, State
from .problem import NONE, Drawn, Outcome, name_of


class Game(Drawn):
    """`step(state, card)` gives the next state, an `End`, an `Add` or a `Choose`. States must be hashable.

    `finish(state)` gives the outcome when the cards or draws run out. `tallies` names counters that never
    affect a move, and `outcome(end, tallies)` scores them. `symmetric=True` declares that the rule only
    compares cards for equality. `outcomes` lists outcomes in the order in which to show them.

    >>> def step(total, value):
    ...     total += value
    ...     return End("bust") if total > 21 else End(total) if total >= 17 else total
    >>> Game(Deck({5: 4, 9: 4}), start=0, step=step).play([9, 5, 5])
    19
    """

    def __init__(
        self,
        deck: Deck,
        start: State,
        step: Callable[[State, Label], Any],
        finish: Callable[[State], Outcome] | None = None,
        *,
        draws: int | None = None,
        replace: bool = False,
        tallies: Iterable[Any] = (),
        outcome: Callable[[Any, dict[Any, Any]], Outcome] | None = None,
        symmetric: bool = False,
        outcomes: Iterable[Outcome] = (),
    ) -> None:
        super().__init__(deck, draws, replace)
        self.start = hashable("The start", start)
        self.step = function("step", step)
        self.finish = None if finish is None else function("finish", finish)
        self.outcome = None if outcome is None else function("outcome", outcome)
        self.tallies = declared("tallies", tallies)
        self.outcomes = declared("outcomes", outcomes) + (NONE,) * (self.limit is None)
        self.symmetric = flag("symmetric", symmetric)
        self._nothing = (0,) * len(self.tallies)
        self._policy: Policy | None = None
        if symmetric:
            _refuse_ambiguous(deck)

    def play(self, order: str | Iterable[Label], policy: Policy | None = None) -> Outcome:
        """The outcome of a whole order. If a shorter one has not ended the game, the cards have run out.

        A game with `Choose` needs a `policy`, which names the option to take at each `Decision`.
        """
        return self._following(policy)._score(self.deck.order(order, self.replace))

    def _following(self, policy: Policy | None) -> "Game":
        game = copy(self)
        game._policy = self._policy if policy is None else function("policy", policy)
        return game

    def _score(self, order: Iterable[Label], whole: bool = False) -> Outcome:
        cards, limit, seen = iter(order), self.limit, list[Label]()
        state, tallies = self._split(self.start)
        while not isinstance(state, End):
            if isinstance(state, Choose):
                state, gain = self._choose(self._decision(state, seen, tallies))
            elif len(seen) == limit or (card := next(cards, cards)) is cards:
                self._ran_out(len(seen), whole or not (self.finish or self.outcome or limit is None))
                return NONE if limit is None else self._outcome(self._finish(state), tallies)
            else:
                state, gain = self._move(state, card)
                seen.append(card)
            tallies = added(tallies, gain)
        return self._outcome(state.outcome, tallies)

    def _decision(self, choice: Choose, seen: Iterable[Label], tallies: Gain) -> Decision:
        return Decision(dict(choice.options), tuple(seen), dict(zip(self.tallies, tallies, strict=True)))

    def _choose(self, decision: Decision) -> tuple[State, Gain]:
        if self._policy is None:
            raise NoPolicy(
                "This game has a decision to make. Pass policy=solve(game).policy, or one of your own."
            )
        name = self._policy(decision)
        one_of("option", name, decision.options)
        return self._split(decision.options[name])

    def _move(self, state: State, card: Label) -> tuple[State, Gain]:
        try:
            return self._split(hashable("A state", self.step(state, card)))
        except Exception as error:
            raise blamed(error, f"in step, at state {state!r} and card {card!r}")  # noqa: B904

    def _split(self, move: Any) -> tuple[State, Gain]:
        """A move's state or End, and what it adds to the tallies."""
        gain = self._nothing
        while isinstance(move, Add):
            amounts = dict(move.amounts)
            for name in amounts.keys() - self.tallies:
                raise unknown("tally", name, self.tallies)
            move, gain = move.state, added(gain, tuple(amounts.get(name, 0) for name in self.tallies))
        return move, gain

    def _finish(self, state: State) -> Any:
        if self.finish is None and self.outcome is None:
            raise BadValue(
                f"The cards ran out in state {state!r}, and the game has no finish. "
                "Pass finish=f to give the outcome f(state), or return End(...) sooner."
            )
        try:
            end = self.finish(state) if self.finish else None
            if isinstance(end, Add | Choose):
                raise BadValue("finish gives an outcome, and cannot Add or Choose. Do that in step.")
            return hashable("An outcome", end.outcome if isinstance(end, End) else end)
        except Exception as error:
            raise blamed(error, f"in finish, at state {state!r}")  # noqa: B904

    def _outcome(self, end: Any, values: Gain) -> Outcome:
        if self.outcome is None:
            return end
        tallies = dict(zip(self.tallies, values, strict=True))
        try:
            return hashable("An outcome", self.outcome(end, tallies))
        except Exception as error:
            raise blamed(error, f"in outcome, at end {end!r} and tallies {tallies!r}")  # noqa: B904

    def _ending(self, end: Any, tallies: Gain) -> tuple[Outcome, Gain]:
        return self._outcome(end, tallies), tallies

    def __repr__(self) -> str:
        return f"Game({len(self.deck)} cards, step={name_of(self.step)}{self._options()})"


def added(tallies: Gain, gain: Gain) -> Gain:
    return tuple(a + b for a, b in zip(tallies, gain, strict=True)) if any(gain) else tallies


def _refuse_ambiguous(deck: Deck) -> None:
    for label in deck.counts:
        if label is None or hasattr(label, "__float__"):
            raise BadValue(
                f"symmetric=True renames labels wherever they stand in a state, so {label!r} cannot be one: "
                "it could not be told from a count. Use strings, for instance with deck.by(str)."
            )
