"""Scoring hands: by a function of whole hands, or by a Fold."""

from collections.abc import Callable
from dataclasses import dataclass
from itertools import repeat
from typing import Any

from cardprob.cards.counts import Label
from cardprob.cards.deck import Deck, Order
from cardprob.cards.relabelling import By, relabelling
from cardprob.support.errors import BadType, blamed
from cardprob.support.inputs import function, hashable
from cardprob.support.mutation import LAZY, can_change, unchanging

from .calling import by_name
from .moves import Add, Choose, End
from .problem import REJECTED, Outcome

Hands = tuple[Order, ...]


MOVES = (End, Add, Choose)
NOT_VALUES = {*MOVES, *LAZY}


@dataclass(frozen=True, kw_only=True)
class Fold:
    """Scores hands a group of cards at a time, so that hands which leave equal states merge.

    Args:
        start: The first state: any hashable value.
        step: `step(state, group, **hands)` gives the next state. It sees each group in the deck's order,
            with the cards of that group in each hand, often none.
        finish: `finish(state)` gives the score after the last group. By default the score is the state.
        by: What makes a group: "rank", "suit", "colour", a function of a label, or a dict.
            By default each label is a group.

    >>> from cardprob import Deal
    >>> pairs = Fold(by="rank", start=0, step=lambda n, rank, hand: n + len(hand) // 2)
    >>> Deal(Deck.standard(), {"hand": 4}, outcome=pairs).play("Ah 2c As 2d")
    2
    """

    start: Any
    step: Callable[..., Any]
    finish: Callable[[Any], Outcome] | None = None
    by: By | None = None

    def __post_init__(self) -> None:
        hashable("The start", self.start)
        function("step", self.step)
        if self.finish is not None:
            function("finish", self.finish)


class WholeHands:
    """A function of whole hands, fitted to one deal."""

    def __init__(self, role: str, score: Callable[..., Any], names: list[str]) -> None:
        self.role, self.names = role, names
        self.call, self.wanted = by_name(role, score, names)

    def __call__(self, hands: Hands) -> Any:
        try:
            return _value("An outcome", self.call(*hands))
        except Exception as error:
            raise blamed(error, f"in {self.role}, at {_named(self.names, hands)}")  # noqa: B904


class Folded:
    """A Fold, fitted to one deal."""

    def __init__(self, fold: Fold, deck: Deck, names: list[str]) -> None:
        self.fold, self.names, self.start = fold, names, fold.start
        self.call, self.wanted = by_name("step", fold.step, names, leading=2)
        self._watched = can_change([fold.start])
        self.groups: dict[Any, list[Label]] = {}
        group_of = relabelling(fold.by or (lambda label: label), deck)
        for label in deck.counts:
            group = hashable("A group", group_of(label))
            self.groups.setdefault(group, []).append(label)

    def step(self, state: Any, group: Any, hands: Hands) -> Any:
        try:
            return _value("A state", self.call(state, group, *hands))
        except Exception as error:
            place = f"in step, at state {state!r}, group {group!r} and {_named(self.names, hands)}"
            raise blamed(error, place)  # noqa: B904

    def steps(self, states: list[Any], group: Any, hands: Hands, watched: bool) -> list[Any]:
        """`step` for each state, which is `watched` if it could be changed in place.

        This is the inner loop, so it is left to the caller to find out whether those reached are hashable.
        """
        if watched:
            return [unchanging(self.step, state, group, hands) for state in states]
        try:
            reached = list(map(self.call, states, repeat(group), *map(repeat, hands)))
            if len(reached) == len(states) and NOT_VALUES.isdisjoint(map(type, reached)):
                return reached
        except Exception:
            pass
        return [self.step(state, group, hands) for state in states]

    def finish(self, state: Any) -> Any:
        try:
            return _value("An outcome", self.fold.finish(state)) if self.fold.finish else state
        except Exception as error:
            raise blamed(error, f"in finish, at state {state!r}")  # noqa: B904

    def __call__(self, hands: Hands) -> Any:
        return (
            unchanging(self._folded, self.start, hands) if self._watched else self._folded(self.start, hands)
        )

    def _folded(self, state: Any, hands: Hands) -> Any:
        for group, labels in self.groups.items():
            shares = [tuple([card for card in hand if card in labels]) for hand in hands]
            state = self.step(state, group, tuple(shares))
        return self.finish(state)


@dataclass(frozen=True)
class Scoring:
    """A deal as an engine sees it."""

    outcome: Any  # a WholeHands, a Folded or a Batched
    given: Any  # the same, or None
    sizes: tuple[int, ...]  # 0 for a hand that nothing looks at, which need not be dealt to be counted

    def judge(self, hands: Hands) -> Outcome:
        return self.outcome(hands) if self.given is None or self.given(hands) else REJECTED


def _named(names: list[str], hands: Hands) -> str:
    return ", ".join(f"{name}={hand!r}" for name, hand in zip(names, hands, strict=True))


def _value(name: str, value: Any) -> Any:
    if isinstance(value, MOVES):
        raise BadType("End, Add and Choose belong to a Game. In a Deal, return the plain value.")
    return hashable(name, value)
