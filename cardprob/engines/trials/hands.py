"""Readers that are blind to order, such as `sum` and `sorted`. They ask only which cards a hand holds."""

from collections import Counter, defaultdict
from collections.abc import Callable, Collection
from fractions import Fraction
from functools import partial
from typing import Any, NoReturn

import numpy as np

from cardprob.cards.card import Card
from cardprob.cards.chance import CURRENT, Halt
from cardprob.support.mutation import kinds_within

from .stand_ins import USES, FaceDownArray, face_down, is_stand_in, parts_of

# In each, equal values are alike, and all are ordered.
WHOLE_OR_TEXT = ({int}, {np.int64}, {str}, {Card}, {bool})


def _can_be_added(cards: list[Any]) -> bool:
    return {int, bool, Fraction, np.int64}.issuperset(map(type, cards))


def _can_be_sorted(cards: list[Any]) -> bool:
    if cards and all(type(card) is tuple and len(card) == len(cards[0]) for card in cards):
        return all(_can_be_sorted(list(column)) for column in zip(*cards, strict=True))
    return set(map(type, cards)) in WHOLE_OR_TEXT


def _can_be_compared(cards: list[Any]) -> bool:
    """By the library's own `==`, and not by a method that could do anything."""
    return all(kind.__module__ in ("builtins", "numpy", Card.__module__) for kind in kinds_within(cards))


def _order_matters(*_: Any, **__: Any) -> NoReturn:
    run: Any = CURRENT.get()
    run.shuffles.order_matters()
    raise Halt


class _Unordered:
    """A hand's set, or the keys or counts of its Counter. Their order would show which card came first."""

    def __init__(self, items: Collection[Any]) -> None:
        self._items = items  # not a copy, since a view follows later changes to its Counter

    def __len__(self) -> int:
        return len(self._items)

    def __bool__(self) -> bool:
        return bool(self._items)

    def __contains__(self, item: Any) -> bool:
        return item in self._items

    def __getattribute__(self, name: str) -> Any:
        return object.__getattribute__(self, name) if name == "_items" else _order_matters()


for _name in {*USES, "__repr__"} - {"__len__", "__bool__", "__contains__", "__setattr__"}:
    setattr(_Unordered, _name, _order_matters)


class _HandCounter(Counter[Any]):
    def keys(self) -> Any:
        return _Unordered(dict.keys(self))

    def values(self) -> Any:
        return _Unordered(dict.values(self))

    def items(self) -> Any:
        return _Unordered(dict.items(self))

    def total(self) -> int:
        return sum(dict.values(self))

    __iter__ = __reversed__ = __repr__ = __reduce__ = copy = popitem = most_common = elements = _order_matters


READERS: dict[Any, Callable[[list[Any]], bool]] = {
    sum: _can_be_added,
    sorted: _can_be_sorted,
    min: _can_be_sorted,
    max: _can_be_sorted,
    set: _can_be_sorted,
    frozenset: _can_be_sorted,
    Counter: _can_be_sorted,
}


def for_hands(function: Any, shuffles: Any) -> Any:
    """A builtin, or a version of it that can read face-down cards as a hand."""
    owner = getattr(function, "__self__", None)
    if type(owner) in (list, tuple) and function.__name__ == "count":
        return partial(_counted, shuffles, owner)
    if type(owner) is list and function.__name__ == "sort":
        return partial(_sorted_in_place, shuffles, owner)
    return partial(_read, shuffles, function) if function in READERS else function


def _read(shuffles: Any, reader: Any, /, *arguments: Any, **keywords: Any) -> Any:
    is_plain_call = len(arguments) == 1 and keywords.keys() <= ({"reverse"} if reader is sorted else set())
    if is_plain_call and reader is Counter and type(arguments[0]) is _HandCounter:
        _order_matters()  # it would copy the counts, and not count the keys
    hand = _as_hand(shuffles, arguments[0], READERS[reader]) if is_plain_call else None
    if hand is None:
        return reader(*arguments, **keywords)
    if reader in (set, frozenset):
        return _Unordered(set(hand))
    return _HandCounter(sorted(hand)) if reader is Counter else reader(hand, **keywords)


def _counted(shuffles: Any, items: Any, card: Any, /) -> int:
    hand = _as_hand(shuffles, items, _can_be_compared) if _can_be_compared([card]) else None
    return (items if hand is None else hand).count(card)


def _sorted_in_place(shuffles: Any, items: list[Any], /, **keywords: Any) -> None:
    if keywords.keys() <= {"reverse"} and (hand := _as_hand(shuffles, items, _can_be_sorted)) is not None:
        items[:] = hand
    items.sort(**keywords)


def contains(shuffles: Any, card: Any, items: Any) -> bool:
    if shuffles.lots and type(items) in (list, tuple) and any(map(is_stand_in, items)):
        real = [item for item in items if not is_stand_in(item)]
        if _can_be_compared([card, *real]) and card not in real:
            hand = _as_hand(shuffles, items, _can_be_compared)
            return card in (items if hand is None else hand)
    return card in items


def _as_hand(shuffles: Any, items: Any, is_blind: Callable[[list[Any]], bool]) -> list[Any] | None:
    """The real cards in some order. None if none is face down, or if the reader could tell the order."""
    if type(items) is _HandCounter:
        items = items.keys()
    if type(items) is _Unordered:
        held = list(object.__getattribute__(items, "_items"))
        return held if is_blind(held) else None
    if type(items) is FaceDownArray:
        items, _ = parts_of(items)
    if (
        type(items) not in (list, tuple)
        or not shuffles.program.counts_hands
        or not any(map(is_stand_in, items))
    ):
        return None
    cards, unseen = shuffles.with_hands_shown(items)
    by_lot = defaultdict(list)
    for serial, position in unseen:
        by_lot[serial].append(position)
    possible = [card for serial in by_lot for card in shuffles.lots[serial].cards]
    if len(set(unseen)) < len(unseen) or not is_blind(cards + possible):
        return None
    for serial, positions in by_lot.items():
        if len(positions) == 1:  # turned over, it can be used in any way
            shuffles.used(face_down(serial, positions[0]))
    return cards + [card for lot in by_lot.items() for card in shuffles.count_together(*lot)]
