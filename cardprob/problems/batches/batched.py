"""Scoring many deals in one call. Each hand is then an array of numbers, with a row for each deal."""

from collections import Counter
from collections.abc import Callable, Sequence
from itertools import accumulate, pairwise
from typing import Any

import numpy as np

from cardprob.cards.card import Card
from cardprob.cards.deck import Deck
from cardprob.maths.arrays import Array
from cardprob.problems.calling import by_name
from cardprob.problems.folds import Hands
from cardprob.problems.problem import Outcome
from cardprob.support.errors import BadType, BadValue, blamed, warn
from cardprob.support.inputs import hashable

from .lockstep import Lanes, in_lockstep
from .rules import RULES
from .slips import Slip, try_with_python_numbers
from .tables import with_tables

MANY_ROWS = 10_000  # in a batch, which are slow to score one at a time


def numbers_of(deck: Deck) -> dict[Any, int]:
    """What stands for each label in a batch."""
    if all(isinstance(label, Card) for label in deck.labels):
        return {card: card.number for card in deck.labels}
    for label in deck.labels:
        if not isinstance(label, int | np.integer) or abs(int(label)) >= 2**63:
            raise BadType(
                f"With batched=True the labels must all be whole numbers, or all be Cards, and {label!r} "
                "does not fit. Number them with deck.by."
            )
    return {label: int(label) for label in deck.labels}


def split(cards: Array, sizes: Sequence[int]) -> list[Array]:
    """Rows of cards, as an array for each hand."""
    return [cards[:, first:stop] for first, stop in pairwise(accumulate(sizes, initial=0))]


class Batched:
    """A function of batches, fitted to one deal. A row's value is what it gives for that row alone."""

    def __init__(
        self, role: str, score: Callable[..., Any], names: list[str], numbers: dict[Any, int]
    ) -> None:
        self.role, self.names, self.numbers = role, names, numbers
        self.call, self.wanted = by_name(role, score, names)

    def __call__(self, hands: Hands) -> Any:
        """The value of one deal."""
        (value,) = listed(
            self.values([np.array([[self.numbers[card] for card in hand]], np.int64) for hand in hands])
        )
        return value

    def values(self, hands: list[Array]) -> Array:
        try:
            return self._each_alone(hands)
        except Slip as slip:
            raise blamed(slip.refusal, f"in {self.role}").with_traceback(slip.__traceback__) from None

    def _each_alone(self, hands: list[Array]) -> Array:
        lanes = Lanes(len(hands[0]), RULES)
        values = in_lockstep(self.call, [np.broadcast_to(hand, hand.shape) for hand in hands], lanes)
        if values is None:  # those views are read-only, which saves most functions a copy
            lanes = Lanes(lanes.deals, RULES)
            values = in_lockstep(with_tables(self.call, lanes, {}), _copies(hands), lanes)
        if values is not None and not lanes.looked_across:
            return values
        # A function whose values change with its batch was not written for one row, and so is a slip.
        together = self.together(_copies(hands))
        if values is None:
            is_same = listed(together) == self._one_at_a_time(hands, lanes)
        else:
            is_same = np.array_equal(together, values) or listed(together) == listed(values)
        if not is_same:
            raise BadValue(
                f"With batched=True, {self.role} must score each row by itself, but a deal's value "
                "changed with the other rows of its batch. A sum, any, max or sort over a hand needs axis=1."
            )
        return together

    def _one_at_a_time(self, hands: list[Array], lanes: Lanes) -> list[Outcome]:
        def score(row: list[Array]) -> list[Outcome]:
            return listed(self.together(row))

        if lanes.deals > 1:
            for end in 0, -1:
                try_with_python_numbers(score, [hand[[end]] for hand in hands])
        if lanes.deals >= MANY_ROWS:
            warn(
                f"With batched=True, {self.role} is called for one deal at a time, which is slow, since it "
                f"uses {lanes.stopped_by}. For speed, see 'Batches and poker' in the manual."
            )
        return [score([hand[row : row + 1].copy() for hand in hands])[0] for row in range(lanes.deals)]

    def together(self, hands: list[Array]) -> Array:
        rows = len(hands[0])
        try:
            returned = self.call(*hands)
        except Exception as error:
            shapes = ", ".join(f"{name} {hand.shape}" for name, hand in zip(self.names, hands, strict=True))
            raise blamed(error, f"in {self.role}, on a batch of arrays with the shapes {shapes}")  # noqa: B904
        if isinstance(returned, tuple) and any(isinstance(part, np.ndarray) for part in returned):
            raise BadValue(
                f"With batched=True, {self.role} must give one value for each row, not a tuple of arrays. "
                "For pairs, return list(zip(first.tolist(), second.tolist()))."
            )
        if np.ma.is_masked(returned):
            raise BadValue(f"{self.role} gave a masked array. Use its filled(), or leave deals out by given.")
        # A list's items keep their own types, where numpy would make 1 beside "a" a string.
        values = np.fromiter(returned, object) if isinstance(returned, list) else np.asarray(returned)
        if values.shape != (rows,):
            gave = f"an array of shape {values.shape}" if values.ndim else f"the one value {returned!r}"
            raise BadValue(
                f"With batched=True, {self.role} must give one value for each row, in the shape "
                f"({rows},), but it gave {gave}. A sum, any or max over a hand needs axis=1."
            )
        return values


def _copies(hands: list[Array]) -> list[Array]:
    """Since a function may change its arrays."""
    return [hand.copy() for hand in hands]


def listed(values: Array) -> list[Outcome]:
    """As Python's values. numpy's shorter floats stay as they are, since 0.1 would not survive widening."""
    if values.dtype.kind == "f" and np.isnan(values).any():
        raise BadValue("With batched=True, a function gave nan, which is no outcome.")
    if values.dtype.kind == "O":
        return [hashable("An outcome", v.item() if isinstance(v, np.generic) else v) for v in values]
    return list(values) if values.dtype.kind == "f" and values.itemsize < 8 else values.tolist()


def counted(values: Array, ways: Array | None) -> Counter[Outcome]:
    """The total ways of each value. With no `ways`, each row has one."""
    if values.dtype.kind == "O":  # these need not have an order
        return _counted_in_turn(values.tolist(), ways)
    distinct, which = np.unique(values, return_inverse=True)
    totals = np.zeros(len(distinct), int if ways is None else ways.dtype)
    np.add.at(totals, which, 1 if ways is None else ways)
    return Counter(dict(zip(listed(distinct), totals.tolist(), strict=True)))


def _counted_in_turn(values: list[Any], ways: Array | None) -> Counter[Outcome]:
    found: Counter[Outcome] = Counter()
    try:
        if ways is None:
            found.update(values)
        else:
            for value, n in zip(values, ways.tolist(), strict=True):
                found[value] += n
    except TypeError:
        raise BadType(
            "An outcome must be hashable. Use a tuple for a list, and a frozenset for a set."
        ) from None
    return Counter(dict(zip(listed(np.fromiter(found, object)), found.values(), strict=True)))
