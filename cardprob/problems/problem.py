"""The interface between a problem and those who solve, simulate or check it."""

from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from contextvars import ContextVar
from enum import Enum
from itertools import islice
from math import inf
from typing import Any

import numpy as np

from cardprob.cards.counts import Label
from cardprob.cards.deck import Deck, Order, as_deck
from cardprob.cards.shuffling import shuffles
from cardprob.support.errors import BadValue
from cardprob.support.inputs import flag, whole
from cardprob.support.limits import MOST_LISTED, within_limit

Outcome = Any
Policy = Callable[[Any], Any]  # from a game's decision, or a trial's, to an option
NONE, TIE = "none", "tie"
MOST_REJECTED = 10**6


class Rejected(Enum):
    """What play gives in place of an outcome when a condition fails."""

    REJECTED = "rejected"

    def __repr__(self) -> str:
        return "Deal.REJECTED"


REJECTED = Rejected.REJECTED


class Undecided(BadValue):
    """An order ends before play does."""


class Problem(ABC):
    """A question whose answer is the distribution of an outcome."""

    outcomes: tuple[Outcome, ...] = ()  # those known beforehand, which count as 0 if they cannot happen
    limit: int | None = None  # the most cards that one play takes, or None if that is not known
    may_decide = False  # whether play can come to a decision, and so takes a policy

    @abstractmethod
    def play(self, order: Any) -> Outcome:
        """The plain definition: the outcome of one play."""

    @abstractmethod
    def sample(self, random: "np.random.Generator", trials: int) -> Counter[Outcome]:
        """The outcomes of so many random plays. A play that fails a condition is not a trial."""

    @property
    def has_symbols(self) -> bool:
        """If so, only `closed_form` can take it."""
        return False

    def advice(self) -> str:
        """What to try if the problem is too large to solve."""
        return "cardprob.simulate"

    def following(self, policy: Policy) -> "Problem":
        """This problem with its decisions made by the policy."""
        raise BadValue(f"A {type(self).__name__} has no decisions, so it takes no policy.")

    def as_dealt(self, use: str) -> "Dealt":
        """This problem, for a `use` that needs one order of one deck to settle the outcome."""
        raise BadValue(
            f"An order of cards does not settle a {type(self).__name__}, so {use} cannot take one. "
            "State the game as a Deal, a Game or a Race."
        )

    def functions(self) -> dict[str, Any]:
        """The user's functions, by role. Each must depend on nothing but its arguments."""
        return {}

    def with_functions(self, wrap: Callable[[str, Any], Any]) -> "Problem":
        """This problem with each of those functions replaced by `wrap(role, function)`."""
        return self

    def parts(self) -> Iterator["Problem"]:
        """The problems that an engine must solve for this one."""
        yield self


class Dealt(Problem):
    """A problem that one order of one deck settles. `score` is its plain definition."""

    deck: Deck
    replace = False
    longest_play = 10**4  # cards, after which a simulation gives up on play without end

    @abstractmethod
    def score(self, order: Iterable[Label], whole: bool = False) -> Outcome:
        """The outcome of an order that the deck can give. With `whole`, a short one is `Undecided`."""

    def play(self, order: str | Iterable[Label]) -> Outcome:
        """The outcome of one shuffled deck, by the plain definition.

        Args:
            order: The cards from the top, as labels or as a string such as "2c 7d 7h".
                It may stop once the outcome is known.
        """
        return self.score(self.deck.order(order, self.replace))

    def as_dealt(self, use: str) -> "Dealt":
        return self

    @property
    def has_symbols(self) -> bool:
        return self.deck.symbolic

    def sample(self, random: "np.random.Generator", trials: int) -> Counter[Outcome]:
        cards = self.longest_play if self.limit is None else min(self.limit, MOST_LISTED)
        outcomes = (
            self.score(order, whole=True) for order in shuffles(self.deck, random, cards, self.replace)
        )
        try:
            return Counter(islice(accepted(outcomes), trials))
        except Undecided:
            within_limit("The number of cards in one simulated play", self.limit or 0, MOST_LISTED)
            raise never_ends(cards) from None


class Drawn(Dealt):
    """A problem whose cards are turned one at a time, up to a `limit`, or without end if that is None."""

    def __init__(self, deck: Deck, draws: int | None, replace: bool) -> None:
        self.deck = as_deck(deck)
        self.replace = flag("replace", replace)
        self.draws = None if draws is None else whole("draws", draws)
        self.deck = self.deck.in_whole_numbers() if replace else self.deck
        cards = inf if replace and self.deck.symbolic else self.deck.most_cards()
        if replace and not cards:
            raise BadValue("An empty deck cannot be drawn with replace=True.")
        if not replace and self.draws is not None and self.draws > cards:
            raise BadValue(f"draws={draws} is more than the deck's {cards} cards. Is replace=True meant?")
        runs_out = self.draws is None and not replace and cards != inf
        self.limit = int(cards) if runs_out else self.draws

    def _turned(self, order: Iterable[Label]) -> Order:
        """The cards of an order that are turned."""
        return tuple(order)[: self.limit]

    def _require_all(self, drawn: int) -> None:
        if drawn != self.limit:
            raise Undecided(f"The deal stops after {drawn} cards, before the outcome is known.")

    def _cards(self) -> str:
        return f"{sum(self.deck.sizes)} cards"

    def _options(self) -> str:
        draws = "" if self.draws is None else f", draws={self.draws}"
        return f"{draws}, replace=True" if self.replace else draws


# Called after each accepted play, so that progress need not wait for the end of a batch.
ON_PLAY: ContextVar[Callable[[], None] | None] = ContextVar("on_play", default=None)


def accepted(outcomes: Iterable[Outcome]) -> Iterator[Outcome]:
    """The outcomes of the plays that meet their condition."""
    rejected, on_play = 0, ON_PLAY.get()
    for outcome in outcomes:
        if outcome is not REJECTED:
            rejected = 0
            if on_play:
                on_play()
            yield outcome
        elif (rejected := rejected + 1) == MOST_REJECTED:
            raise never_held()


def never_held() -> BadValue:
    return BadValue(f"The condition in given held for none of {MOST_REJECTED:,} deals in a row.")


def never_ends(cards: int) -> BadValue:
    return BadValue(
        f"A game was still going after {cards:,} cards, and may never end. "
        "Give it draws=n to simulate it, or solve it for the chance that it never ends."
    )


def name_of(function: Any) -> str:
    """A function's name, which unlike its repr is the same in every run."""
    return getattr(function, "__name__", type(function).__name__)


def under(policy: Policy | None) -> str:
    """What a problem's description says of its fixed policy, if it has one."""
    return "" if policy is None else f", under the policy {name_of(policy)}"
