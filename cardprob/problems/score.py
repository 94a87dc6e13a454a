"""A score: a function of one hand, whose order it cannot see."""

from collections.abc import Callable, Iterable
from functools import partial, wraps
from typing import Any

import numpy as np

from cardprob.cards.card import Card, read_card
from cardprob.display.numbers import sort_key
from cardprob.support import inputs
from cardprob.support.errors import BadType
from cardprob.support.inputs import flag, hashable

from .batches.batched import Batched, listed

SEVERAL = (tuple, list, set, frozenset)


def score(function: Callable[[Any], Any] | None = None, /, *, batched: bool = False) -> Any:
    """Marks a function of one unordered hand, such as its pay. It then takes any number of hands or cards.

    A trial that reads its cards only by scores, and tells them to the player, can be a whole casino game.

    Args:
        function: It is given all the cards as one sorted tuple. It must depend on nothing else.
        batched: Whether it is given an array of the cards' numbers instead, with a row for each hand,
            and gives a value for each row.

    >>> @score
    ... def suits(cards):
    ...     return len({card.suit for card in cards})
    >>> suits("Ah Kh", Card("2c"))
    2
    """
    flag("batched", batched)
    if function is None:
        return partial(score, batched=batched)
    marked = Score(inputs.function("A score", function), batched)

    @wraps(function)
    def scoring(*hands: Any) -> Any:
        if batched and any(
            isinstance(hand, np.ndarray) and hand.ndim == 2 for hand in hands
        ):  # in another score
            return function(np.sort(np.concatenate(hands, axis=1), axis=1))
        return marked.of(in_order(card for hand in hands for card in cards_in(hand)))

    scoring.score, marked.scoring = marked, scoring  # type: ignore[attr-defined]
    return scoring


class Score:
    scoring: Any  # what the user calls

    def __init__(self, function: Callable[[Any], Any], batched: bool) -> None:
        self.function, self.batched = function, batched
        self.name = getattr(function, "__name__", "a score")

    def of(self, hand: tuple[Any, ...]) -> Any:
        if not self.batched:
            return hashable(f"The value of {self.name}", self.function(hand))
        (value,) = listed(self.on_batches().together([np.array([list(map(number_of, hand))], np.int64)]))
        return value

    def on_batches(self) -> Batched:
        return Batched(self.name, self.function, ["cards"], {})


def score_behind(value: Any) -> Score | None:
    found = getattr(value, "__dict__", {}).get("score") if callable(value) else None
    return found if type(found) is Score and found.scoring is value else None


def cards_in(hand: Any) -> Iterable[Any]:
    """One argument of a score: some cards, text such as "Ah Kh", or one card."""
    if isinstance(hand, str) and len(names := hand.split()) > 1 and all(map(read_card, names)):
        return map(Card, names)
    if isinstance(hand, np.ndarray):
        return np.ravel(hand).tolist()
    return hand if isinstance(hand, SEVERAL) else [hand]


def in_order(cards: Iterable[Any]) -> tuple[Any, ...]:
    return tuple(sorted(map(_as_card, cards), key=place_of))


def _as_card(label: Any) -> Any:
    """Text such as "Qh" has no rank or suit until it is a Card, which is equal to it."""
    return card if type(label) is str and (card := read_card(label)) == label else label


def place_of(card: Any) -> tuple[Any, ...]:
    """Playing cards come first, from 2c to As."""
    return (-1, card.number) if isinstance(card, Card) else sort_key(card)


def number_of(label: Any) -> int:
    """What stands for it in a batch."""
    if isinstance(label, int | np.integer) and abs(int(label)) < 2**63:
        return int(label)
    if card := read_card(label):
        return card.number
    raise BadType(
        f"With batched=True every card must be a playing card or a whole number, and {label!r} is neither. "
        "Give a joker a number for its label, such as 52."
    )
