"""What the problem forms share."""

from abc import ABC, abstractmethod
from collections.abc import Iterable
from typing import Any

from cardprob.cards.deck import Deck, Label, Order, as_deck
from cardprob.support.errors import BadValue
from cardprob.support.inputs import flag, whole

Outcome = Any
NONE, TIE = "none", "tie"


class Undecided(BadValue):
    """An order ends before play does."""


class Problem(ABC):
    """A question about a shuffled deck. `play` is its plain definition."""

    outcomes: tuple[Outcome, ...] = ()  # those known beforehand, which count as 0 if they cannot happen
    tallies: tuple[Any, ...] = ()
    replace: bool = False

    @abstractmethod
    def play(self, order: str | Iterable[Label]) -> Outcome:
        """The outcome of one shuffled deck, given as labels or as a string."""


class Drawn(Problem):
    """A problem whose cards are turned one at a time."""

    def __init__(self, deck: Deck, draws: int | None, replace: bool) -> None:
        self.deck = as_deck(deck)
        self.replace = flag("replace", replace)
        self.draws = None if draws is None else whole("draws", draws)
        if not len(deck) and replace:
            raise BadValue("An empty deck cannot be drawn with replace=True.")
        if not replace and (self.draws or 0) > len(deck):
            raise BadValue(f"draws={draws} is more than the deck's {len(deck)} cards. Is replace=True meant?")

    @property
    def limit(self) -> int | None:
        """The most cards that are turned, or None for play without end."""
        return len(self.deck) if self.draws is None and not self.replace else self.draws

    @abstractmethod
    def _score(self, order: Order, whole: bool = False) -> Outcome:
        """`play` for an order known to be sound. With `whole`, one that stops undecided is an error."""

    def _ran_out(self, drawn: int, whole: bool) -> None:
        if whole and drawn != self.limit:
            raise Undecided(f"The deal stops after {drawn} cards, before the outcome is known.")

    def _options(self) -> str:
        return ("" if self.draws is None else f", draws={self.draws}") + ", replace=True" * self.replace


def name_of(function: Any) -> str:
    """A function's name, which unlike its repr is the same in every run."""
    return getattr(function, "__name__", type(function).__name__)
