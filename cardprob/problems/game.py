"""The game: any rule that reads cards in order."""

from collections.abc import Callable, Iterable
from copy import copy
from itertools import islice
from typing import Any

from cardprob.cards.counts import Label
from cardprob.cards.deck import Deck
from cardprob.support.errors import BadValue, blamed
from cardprob.support.inputs import declared, flag, function, hashable, one_of
from cardprob.support.mutation import can_change, unchanging

from .moves import (
    CHOOSING,
    ENDED,
    Add,
    Choose,
    Decision,
    Gain,
    Move,
    NoPolicy,
    State,
    added,
    as_policy,
    decode,
    states_in,
)
from .problem import NONE, Drawn, Outcome, Policy, name_of, under
from .rule import Rule

NO_CARD = object()


class Game(Drawn):
    """Any rule that reads cards in order.

    Args:
        deck: The cards.
        start: The first state, which is any hashable value, or a `Choose`.
        step: `step(state, card)` gives the next state, an `End`, an `Add` or a `Choose`.
            It must depend on nothing else, and change nothing.
        finish: `finish(state)` gives the outcome if the cards or the draws run out.
        draws: Stop after this many cards. By default the whole deck may be turned.
        replace: Put each card back before the next is drawn. With no `draws`, play goes on until it ends.
        tallies: The names of scores that `Add` adds to. They never affect a move.
        outcome: `outcome(end, tallies)` gives the outcome. `end` is what `End` or `finish` gave,
            or None, and `tallies` is a dict of the final scores. By default the outcome is `end`.
        symmetric: Declares that the rule only compares cards for equality, which makes solving far quicker.
        outcomes: The order in which to show outcomes. Those listed count as 0 if they cannot happen.

    >>> from cardprob import End
    >>> def step(total, value):
    ...     total += value
    ...     return End("bust") if total > 21 else End(total) if total >= 17 else total
    >>> Game(Deck({5: 4, 9: 4}), start=0, step=step).play([9, 5, 5])
    19
    """

    may_decide = True
    longest_play = 2 * 10**6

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
        self.outcomes = declared("outcomes", outcomes)
        if self.limit is None and replace:
            self.outcomes += (NONE,)
        self.symmetric = flag("symmetric", symmetric)
        self.policy: Policy | None = None
        self._start_can_change = can_change(states_in(start))
        if symmetric:
            _refuse_ambiguous(deck)

    def play(self, order: str | Iterable[Label], policy: Policy | None = None) -> Outcome:
        """The outcome of one shuffled deck, by the plain definition.

        Args:
            order: The cards from the top, as labels or as a string. If they do not end the game,
                the cards have run out.
            policy: For a game with `Choose`, a function that names the option to take at each decision.
        """
        game = self if policy is None else self.following(policy)
        return game.score(self.deck.order(order, self.replace))

    def following(self, policy: Policy) -> "Game":
        game = copy(self)
        game.policy = as_policy(policy)
        return game

    def advice(self) -> str:
        smaller = (
            "fewer cards or labels (deck.by), fewer draws, symmetric=True, tallies for scores, "
            "a state that remembers less, cardprob.simulate"
        )
        if self.limit is None:
            return f"draws=n or a cap, if the state or a tally can grow without bound; or else {smaller}"
        return smaller

    def functions(self) -> dict[str, Any]:
        named = {"step": self.step, "finish": self.finish, "outcome": self.outcome, "policy": self.policy}
        return {role: user for role, user in named.items() if user is not None}

    def with_functions(self, wrap: Callable[[str, Any], Any]) -> "Game":
        game = copy(self)
        vars(game).update({role: wrap(role, user) for role, user in self.functions().items()})
        return game

    def rule(self) -> Rule:
        start = decode(self.start, self.tallies)
        return Rule(start, self._move, self._moves_of, self._finish, self._ending, _choice_at)

    def decision(self, choice: Choose, seen: Iterable[Label], tallies: Gain) -> Decision:
        """What a policy is shown."""
        return Decision(dict(choice.options), tuple(seen), dict(zip(self.tallies, tallies, strict=True)))

    def score(self, order: Iterable[Label], whole: bool = False) -> Outcome:
        if self._start_can_change:  # a change to it would be carried into the next play
            return unchanging(self._played, self.start, order, whole)
        return self._played(self.start, order, whole)

    def _played(self, start: State, order: Iterable[Label], whole: bool) -> Outcome:
        cards = iter(order) if self.limit is None else islice(order, self.limit)
        seen: list[Label] = []
        kind, state, tallies = decode(start, self.tallies)
        while kind != ENDED:
            if kind == CHOOSING:
                kind, state, gain = self.chosen(self.decision(state, seen, tallies))
            elif (card := next(cards, NO_CARD)) is NO_CARD:
                return self._ran_out(state, tallies, len(seen), whole)
            else:
                kind, state, gain = self._move(state, card)
                seen.append(card)
            tallies = added(tallies, gain)
        return self._outcome(state, tallies)

    def _ran_out(self, state: State, tallies: Gain, drawn: int, whole: bool) -> Outcome:
        can_stop_anywhere = self.finish or self.outcome or self.limit is None
        if whole or not can_stop_anywhere:
            self._require_all(drawn)
        return NONE if self.limit is None else self._outcome(self._finish(state), tallies)

    def chosen(self, decision: Any) -> Move:
        """The move that the policy makes."""
        return decode(decision.options[self.option_taken(decision)], self.tallies)

    def option_taken(self, decision: Any) -> Any:
        if self.policy is None:
            raise NoPolicy(
                "This game has a decision to make. Pass policy=solve(game).policy, or one of your own."
            )
        name = self.policy(decision)
        one_of("option", name, decision.options)
        return name

    def _moves_of(self, choice: Choose) -> dict[Any, Move]:
        return {name: decode(option, self.tallies) for name, option in choice.options}

    def _move(self, state: State, card: Label) -> Move:
        try:
            return decode(hashable("A state", self.step(state, card)), self.tallies)
        except Exception as error:
            raise blamed(error, f"in step, at state {state!r} and card {card!r}")  # noqa: B904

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
            return hashable("An outcome", decode(end, ()).state)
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
        return f"Game({self._cards()}, step={name_of(self.step)}{self._options()}){under(self.policy)}"


def _choice_at(decision: Decision) -> Choose:
    return Choose(decision.options)


def _refuse_ambiguous(deck: Deck) -> None:
    for label in deck.counts:
        if label is None or hasattr(label, "__float__"):
            raise BadValue(
                f"symmetric=True renames labels wherever they stand in a state, so {label!r} cannot be one: "
                "it could not be told from a count. Use strings, for instance with deck.by(str)."
            )
