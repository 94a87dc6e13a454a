"""The deal: unordered hands from one shuffle."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from enum import Enum
from functools import cached_property
from itertools import repeat
from types import GeneratorType
from typing import Any

from cardprob.cards.deck import Deck, Label, Order, as_deck, relabelling
from cardprob.support.errors import BadType, BadValue, blamed
from cardprob.support.inputs import declared, function, hashable, whole

from .calling import by_name
from .moves import Add, Choose, End
from .problem import Outcome, Problem, Undecided, name_of

Hands = tuple[Order, ...]
NOT_VALUES = {End, Add, Choose, GeneratorType}


class Rejected(Enum):
    REJECTED = "rejected"

    def __repr__(self) -> str:
        return "Deal.REJECTED"


@dataclass(frozen=True, kw_only=True)
class Fold:
    """Scores hands a group of cards at a time, so that hands which leave equal states merge.

    `step(state, group, **hands)` sees each group in the deck's order, with the cards of that group in each
    hand, often none. `by` is "rank", "suit", "colour" or a function; without it each label is a group.

    >>> pairs = Fold(by="rank", start=0, step=lambda n, rank, hand: n + len(hand) // 2)
    >>> Deal(Deck.standard(), {"hand": 4}, outcome=pairs).play("Ah 2c As 2d")
    2
    """

    start: Any
    step: Callable[..., Any]
    finish: Callable[[Any], Outcome] | None = None
    by: str | Callable[[Label], Any] | None = None

    def __post_init__(self) -> None:
        hashable("The start", self.start)
        function("step", self.step)
        if self.finish is not None:
            function("finish", self.finish)


class Listed:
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
        self.groups: dict[Any, list[Label]] = {}
        for label in deck.counts:
            group = label if fold.by is None else hashable("A group", relabelling(fold.by)(label))
            self.groups.setdefault(group, []).append(label)

    def step(self, state: Any, group: Any, hands: Hands) -> Any:
        try:
            return _value("A state", self.call(state, group, *hands))
        except Exception as error:
            place = f"in step, at state {state!r}, group {group!r} and {_named(self.names, hands)}"
            raise blamed(error, place)  # noqa: B904

    def steps(self, states: list[Any], group: Any, hands: Hands) -> list[Any]:
        """`step` for each state. This is the inner loop, so its checks wait until something goes wrong."""
        try:
            reached = list(map(self.call, states, repeat(group), *map(repeat, hands)))
            if len(reached) == len(states) and NOT_VALUES.isdisjoint(map(type, set(reached))):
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
        state = self.start
        for group, labels in self.groups.items():
            state = self.step(
                state, group, tuple([tuple([c for c in hand if c in labels]) for hand in hands])
            )
        return self.finish(state)


class Deal(Problem):
    """Hands of the given sizes. Each arrives by its name, as a tuple of labels in the deck's order.

    `outcome` and `given` are each a function of the hands or a `Fold`. Only deals that meet `given` count.
    `outcomes` lists outcomes in the order in which to show them.

    >>> deal = Deal(Deck({0: 5, 4: 2}), {"east": 2, "west": 2}, lambda east, west: sum(east) - sum(west))
    >>> deal.play([4, 4, 0, 0])
    8
    """

    REJECTED = Rejected.REJECTED  # what `play` gives for a deal that fails `given`

    def __init__(
        self,
        deck: Deck,
        hands: Mapping[str, int],
        outcome: Callable[..., Outcome] | Fold,
        given: Callable[..., Any] | Fold | None = None,
        *,
        outcomes: Iterable[Outcome] = (),
    ) -> None:
        self.deck, self.outcome, self.given = as_deck(deck), outcome, given
        if not (isinstance(hands, Mapping) and hands and all(isinstance(name, str) for name in hands)):
            raise BadType(
                f"Give the hands as a dict of names and sizes, such as {{'hand': 5}}, not {hands!r}."
            )
        self.hands = {name: _size(name, size) for name, size in hands.items()}
        self.limit = sum(self.hands.values())
        if not deck.symbolic and self.limit > len(deck):
            raise BadValue(f"The hands take {self.limit} cards, but the deck holds {len(deck)}.")
        self.outcomes = declared("outcomes", outcomes)
        self._outcome = self._fit("outcome", outcome)
        self._given = None if given is None else self._fit("given", given)
        # A hand that nothing looks at need not be dealt to be counted.
        wanted = self._outcome.wanted + (self._given.wanted if self._given else [])
        self._sizes = tuple(size if name in wanted else 0 for name, size in self.hands.items())

    def _fit(self, role: str, score: Any) -> Listed | Folded:
        names = list(self.hands)
        return Folded(score, self.deck, names) if isinstance(score, Fold) else Listed(role, score, names)

    @cached_property
    def _places(self) -> dict[Label, int]:
        return {label: place for place, label in enumerate(self.deck.counts)}

    def play(self, order: str | Iterable[Label]) -> Outcome:
        """Deal each hand in turn from the top of the order."""
        return self._score(self.deck.order(order))

    def _score(self, order: Order, whole: bool = False) -> Outcome:
        if len(order) < self.limit:
            raise Undecided(f"The hands take {self.limit} cards, but the order has {len(order)}.")
        hands, top = [], 0
        for size in self.hands.values():
            hands.append(tuple(sorted(order[top : top + size], key=self._places.__getitem__)))
            top += size
        return self._judge(tuple(hands))

    def _judge(self, hands: Hands) -> Outcome:
        return self._outcome(hands) if self._given is None or self._given(hands) else self.REJECTED

    def __repr__(self) -> str:
        cards = sum(self.deck.counts.values())
        score = self.outcome.step if isinstance(self.outcome, Fold) else self.outcome
        given = "" if self.given is None else ", with a given"
        return f"Deal({cards} cards, hands {self.hands}, by {name_of(score)}{given})"


def _size(name: str, size: Any) -> int:
    if getattr(size, "free_symbols", None):
        raise BadType(f"The size of {name!r} must be a number: only the deck's counts can be symbols.")
    return whole(f"The size of {name!r}", size)


def _named(names: list[str], hands: Hands) -> str:
    return ", ".join(f"{name}={hand!r}" for name, hand in zip(names, hands, strict=True))


def _value(name: str, value: Any) -> Any:
    if isinstance(value, (End, Add, Choose)):
        raise BadType("End, Add and Choose belong to a Game. In a Deal, return the plain value.")
    if isinstance(value, GeneratorType):
        raise BadType("The function gave a generator. Is any(...), all(...) or sum(...) missing?")
    return hashable(name, value)
