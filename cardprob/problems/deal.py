"""The deal: unordered hands from one shuffle."""

from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import replace
from functools import cached_property
from typing import Any

import numpy as np

from cardprob.cards.counts import Label
from cardprob.cards.deck import Deck, as_deck
from cardprob.cards.shuffling import check_size
from cardprob.maths.arrays import Array
from cardprob.support.errors import BadType, BadValue
from cardprob.support.exactness import has_symbols
from cardprob.support.inputs import declared, flag, whole
from cardprob.support.limits import MOST_DEALT, within_limit

from .batches.batched import Batched, counted, numbers_of, split
from .folds import Fold, Folded, Scoring, WholeHands
from .problem import MOST_REJECTED, REJECTED, Dealt, Outcome, Undecided, name_of, never_held

BATCH_CARDS = 2**18  # shuffled at a time


class Deal(Dealt):
    """Hands of the given sizes, dealt in turn from the top of one shuffled deck.

    Args:
        deck: The cards.
        hands: The name and the size of each hand.
        outcome: A `Fold`, or a function that gives the outcome. It takes the hands that it needs, by name.
            Each is a tuple of labels in the deck's order.
        given: A condition, written as `outcome` is. Only the deals that meet it count.
        outcomes: The order in which to show outcomes. Those listed count as 0 if they cannot happen.
        batched: Give the functions many deals at once. Each hand is then an integer array with a row for each
            deal, and they return a value for each row. A Card is its `number`.

    >>> deal = Deal(Deck({0: 5, 4: 2}), {"east": 2, "west": 2}, lambda east, west: sum(east) - sum(west))
    >>> deal.play([4, 4, 0, 0])
    8
    """

    REJECTED = REJECTED  # what `play` gives for a deal that fails `given`
    limit: int

    def __init__(
        self,
        deck: Deck,
        hands: Mapping[str, int],
        outcome: Callable[..., Outcome] | Fold,
        given: Callable[..., Any] | Fold | None = None,
        *,
        outcomes: Iterable[Outcome] = (),
        batched: bool = False,
    ) -> None:
        self.batched = flag("batched", batched)
        self.deck, self.outcome, self.given = as_deck(deck), outcome, given
        if not (isinstance(hands, Mapping) and hands and all(isinstance(name, str) for name in hands)):
            raise BadType(
                f"Give the hands as a dict of names and sizes, such as {{'hand': 5}}, not {hands!r}."
            )
        self.hands = {name: _size(name, size) for name, size in hands.items()}
        self.limit = sum(self.hands.values())
        within_limit("The number of cards in the hands", self.limit, MOST_DEALT)
        if self.limit > (cards := deck.most_cards()):
            hint = " For weights, use a Game with replace=True." if deck.symbolic else ""
            raise BadValue(f"The hands take {self.limit} cards, but the deck holds {cards}.{hint}")
        self.outcomes = declared("outcomes", outcomes)
        scorer = self._fit("outcome", outcome)
        condition = None if given is None else self._fit("given", given)
        wanted = scorer.wanted + (condition.wanted if condition else [])
        sizes = tuple(size if name in wanted else 0 for name, size in self.hands.items())
        self._scoring = Scoring(scorer, condition, sizes)

    def _fit(self, role: str, score: Any) -> WholeHands | Folded | Batched:
        names = list(self.hands)
        if self.batched and isinstance(score, Fold):
            raise BadType("A Fold takes a group of cards at a time, so it cannot go with batched=True.")
        if self.batched:
            return Batched(role, score, names, numbers_of(self.deck))
        return Folded(score, self.deck, names) if isinstance(score, Fold) else WholeHands(role, score, names)

    @cached_property
    def _places(self) -> dict[Label, int]:
        return {label: place for place, label in enumerate(self.deck.counts)}

    def functions(self) -> dict[str, Any]:
        found: dict[str, Any] = {}
        for role, score in ("outcome", self.outcome), ("given", self.given):
            if isinstance(score, Fold):
                found |= {f"{role}'s step": score.step, f"{role}'s finish": score.finish}
            else:
                found[role] = score
        return {role: user for role, user in found.items() if user is not None}

    def with_functions(self, wrap: Callable[[str, Any], Any]) -> "Deal":
        def wrapped(role: str, score: Any) -> Any:
            if isinstance(score, Fold):
                parts = {
                    part: wrapped(f"{role}'s {part}", getattr(score, part)) for part in ("step", "finish")
                }
                return replace(score, **parts)
            return None if score is None else wrap(role, score)

        outcome, given = wrapped("outcome", self.outcome), wrapped("given", self.given)
        return Deal(self.deck, self.hands, outcome, given, outcomes=self.outcomes, batched=self.batched)

    def scoring(self) -> Scoring:
        return self._scoring

    def score(self, order: Iterable[Label], whole: bool = False) -> Outcome:
        cards = tuple(order)
        if len(cards) < self.limit:
            raise Undecided(f"The hands take {self.limit} cards, but the order has {len(cards)}.")
        hands, top = [], 0
        for size in self.hands.values():
            hands.append(tuple(sorted(cards[top : top + size], key=self._places.__getitem__)))
            top += size
        return self._scoring.judge(tuple(hands))

    def judged(self, cards: Array, sizes: Sequence[int]) -> tuple[Array, Array | None]:
        """For a batch: the outcomes of the rows that meet `given`, and which rows those are if it has one."""
        outcome, given, kept = self._scoring.outcome, self._scoring.given, None
        if given:
            kept = np.flatnonzero(given.values(split(cards, sizes)))
            cards = cards[kept]
        return outcome.values(split(cards, sizes)) if len(cards) else np.zeros(0, int), kept

    def sample(self, random: "np.random.Generator", trials: int) -> Counter[Outcome]:
        if not self.batched:
            return super().sample(random, trials)
        check_size(self.deck)
        numbers, sizes = np.array(list(numbers_of(self.deck).values()), np.int64), list(self.hands.values())
        places = np.repeat(np.arange(len(numbers)), self.deck.sizes)
        counts, rejected = Counter[Outcome](), 0
        while wanted := trials - counts.total():
            rows = min(wanted + rejected, BATCH_CARDS // len(places) + 1)
            orders = random.permuted(np.tile(places, (rows, 1)), axis=1)
            cards = numbers[np.hstack([np.sort(hand) for hand in split(orders, sizes)])]
            values, _ = self.judged(cards, sizes)
            counts += counted(values[:wanted], None)
            if (rejected := 0 if len(values) else rejected + rows) >= MOST_REJECTED:
                raise never_held()
        return counts

    def advice(self) -> str:
        quicker = "" if self.batched else "batched=True, "
        return f"fewer labels (deck.by), {quicker}a Fold whose state remembers little, cardprob.simulate"

    def __repr__(self) -> str:
        cards = sum(self.deck.counts.values())
        score = self.outcome.step if isinstance(self.outcome, Fold) else self.outcome
        given = "" if self.given is None else ", with a given"
        return f"Deal({cards} cards, hands {self.hands}, by {name_of(score)}{given})"


def _size(name: str, size: Any) -> int:
    if has_symbols(size):
        raise BadType(f"The size of {name!r} must be a number: only the deck's counts can be symbols.")
    return whole(f"The size of {name!r}", size)
