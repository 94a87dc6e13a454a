"""Sorting, and the least and the greatest."""

from bisect import bisect_left
from decimal import Decimal
from enum import Enum
from fractions import Fraction
from functools import partial, reduce
from itertools import pairwise
from math import prod
from operator import itemgetter
from typing import Any

import numpy as np

from cardprob.maths.diagrams.diagram import NOTHING, Diagram, apply, if_else, key_of, leaves_of
from cardprob.program.cells import MISSING, has_leaf, replaced
from cardprob.program.flow import fail_if, purely, spread, when
from cardprob.program.library.copies import expanded, thawed
from cardprob.program.library.models import model_of
from cardprob.program.state import needs_order, now, refuse
from cardprob.program.values.base import Copy, Entry, is_plain
from cardprob.program.values.continuous import Continuous, are_interchangeable
from cardprob.program.values.iterators import Pulled
from cardprob.program.values.lists.forms import FEW_CARDS, ListForm, Unsettled
from cardprob.program.values.lists.lists import List
from cardprob.program.values.lists.rows import Row, solid
from cardprob.program.values.lists.shuffled import shuffled
from cardprob.program.values.operations import binary, call, collapsed, entries, jumbled, truth

from . import prelude

MOST_COMPARED = 420  # keys, each with every other, by the user's own method
FEW_HANDS = 40_000  # steps, up to which a sorted hand is built as one value
MANY_ITEMS = 20
SMALL_TUPLE = 600  # values


def _is_simple(key: Any) -> bool:
    """If two such keys can be compared at all, their order is total."""
    if isinstance(key, tuple):
        parts = key.items if type(key) is Copy else key
        return (key.kind is list if type(key) is Copy else type(key) is tuple or is_plain(key)) and all(
            map(_is_simple, parts)
        )
    is_ordered = isinstance(key, int | float | str | Fraction | Decimal | Enum | np.generic) or key is None
    return is_ordered and is_plain(key) and key == key


def _ranks(keys: list[Any]) -> dict[Any, int]:
    """A number for each thing that a key can be. The keys must be in a strict weak order."""
    distinct = {key_of(leaf): leaf for key in keys for leaf in leaves_of(key)}
    if len(keys) < 2:
        return dict.fromkeys(distinct, 0)
    if not all(map(_is_simple, distinct.values())):
        return dict(
            zip(distinct, _ranks_by_method([expanded(leaf) for leaf in distinct.values()]), strict=True)
        )
    try:
        order = sorted(((thawed(leaf), key) for key, leaf in distinct.items()), key=itemgetter(0))
        for real, _ in order:  # a key may meet its like
            min(real, real)
    except TypeError:
        refuse("a sort of things that cannot all be compared")
    ranks = {order[0][1]: 0}
    for (earlier, before), (later, key) in pairwise(order):
        ranks[key] = ranks[before] + bool(earlier < later)
    return ranks


def _ranks_by_method(keys: list[Any]) -> list[int]:
    if len(keys) > MOST_COMPARED:
        refuse("a sort of very many different objects")
    with purely("a comparison"):
        is_less = [[truth(binary("lt", first, second)) for first in keys] for second in keys]
    if any(type(answer) is Diagram for row in is_less for answer in row):
        refuse("a sort of objects whose fields are random")
    ranks = list(map(sum, is_less))
    if is_less != [[first < second for first in ranks] for second in ranks]:
        refuse("a sort of things that are not in one order")
    return ranks


def _compact(value: Any) -> Any:
    """A short tuple as one value, so that equal ones merge."""
    row = value.entries() if type(value) is Row else []
    is_short = prod(len(leaves_of(part)) for _, part in row) <= SMALL_TUPLE
    are_plain = all(present is True and is_plain(part) for present, part in row)
    return collapsed(value) if row and is_short and are_plain else value


def _key_of_item(key: Any, value: Any) -> Any:
    own = value if key is None else call(key, [value])
    return own if type(own) is Continuous and key is not None else collapsed(own)


def _ranked(items: Any, key: Any, sign: int) -> tuple[list[Entry], Any]:
    """The entries, and for each a diagram of its rank and its item. No diagrams, if the sort is a shuffle."""
    cheaper = jumbled(items) if key is None else None
    row = [(present, _compact(value)) for present, value in (entries(items) if cheaper is None else cheaper)]
    keys = [when(present, _key_of_item, key, value) for present, value in row]
    row = [entry for entry, own in zip(row, keys, strict=True) if own is not NOTHING]
    keys = [own for own in keys if own is not NOTHING]
    if any(type(own) is Continuous for own in keys):
        return row, None if are_interchangeable(keys) else refuse("a sort by values of random()")
    ranks = _ranks(keys)
    has_ties = len(set(ranks.values())) < len(ranks) or not all(
        value is own for (_, value), own in zip(row, keys, strict=True)
    )
    if cheaper is not None and has_ties:
        return _ranked(Row(entries(items)), key, sign)
    ranked = [
        apply(lambda leaf, held: (sign * ranks[key_of(leaf)], held), own, value)
        for (_, value), own in zip(row, keys, strict=True)
    ]
    return row, ranked


class _Sorter:
    """It works on whole numbers: an item's rank, times the number of items, plus the item's own number."""

    def __init__(self, row: list[Entry], ranked: list[Any]) -> None:
        self.items = list({key_of(held): held for value in ranked for _, held in leaves_of(value)}.values())
        numbers, self.size = {key_of(held): i for i, held in enumerate(self.items)}, len(self.items)
        codes = [
            apply(lambda both: both[0] * self.size + numbers[key_of(both[1])], value) for value in ranked
        ]
        self.codes = [if_else(present, code, None) for (present, _), code in zip(row, codes, strict=True)]

    def entries(self) -> list[Entry]:
        return [(apply(_is_there, place), apply(self._item, place)) for place in self._places()]

    def _places(self) -> list[Any]:
        """One diagram of the whole hand while that is small. After that, an insertion network."""
        if Diagram not in map(type, self.codes):
            return sorted(filter(_is_there, self.codes), key=self._rank)
        if len(self.codes) > FEW_CARDS and self.size > MANY_ITEMS:
            now.hints["leaving the hand unsorted"] = None
        hand: Any = ()
        coming = self.codes[::-1]
        while coming and len(leaves_of(hand)) * len(leaves_of(coming[-1])) <= FEW_HANDS:
            hand = apply(self._inserted, hand, coming.pop())
        places = [apply(partial(_at, i), hand) for i in range(max(map(len, leaves_of(hand))))]
        for new in reversed(coming):
            least = [apply(self._least, here, new) for here in [*places, None]]
            places = [least[0], *map(partial(apply, self._greatest), places, least[1:])]
            places = places[:-1] if places[-1] is None else places
        return places

    def _rank(self, code: int) -> int:
        return code // self.size

    def _item(self, code: int | None) -> Any:
        return NOTHING if code is None else self.items[code % self.size]

    def _inserted(self, hand: tuple[int, ...], new: int | None) -> tuple[int, ...]:
        if new is None:
            return hand
        place = bisect_left(hand, (self._rank(new) + 1) * self.size)
        return (*hand[:place], new, *hand[place:])

    def _least(self, here: int | None, new: int | None) -> int | None:
        """An empty place comes after all items. Of two of one rank, the earlier stays first."""
        return new if here is None or (new is not None and new // self.size < here // self.size) else here

    def _greatest(self, earlier: int | None, least: int | None) -> int | None:
        return (
            earlier
            if earlier is None or (least is not None and least // self.size < earlier // self.size)
            else least
        )


def _is_there(code: int | None) -> bool:
    return code is not None


def _at(place: int, hand: tuple[Any, ...]) -> Any:
    return hand[place] if place < len(hand) else None


def sorted_form(items: Any, key: Any = None, reverse: Any = False) -> ListForm:
    if type(reverse) not in (bool, int):
        refuse("a sort whose direction is random")
    row, ranked = _ranked(items, key, -1 if reverse else 1)
    return shuffled(row) if ranked is None else Unsettled(row, lambda: _Sorter(row, ranked).entries())


@model_of(sorted)
def sorted_(items: Any, /, *, key: Any = None, reverse: Any = False) -> List:
    return List(sorted_form(items, key, reverse))


def sort(items: List, /, *, key: Any = None, reverse: Any = False) -> None:
    copy = items if key is None else Row(items.entries())
    items.is_being_sorted = key is not None
    try:
        form = sorted_form(copy, key, reverse)
    finally:
        items.is_being_sorted = False
    items.replace(form)


def _extreme(choose: Any, first: Any, /, *others: Any, key: Any = None, default: Any = prelude.Absent) -> Any:
    if others and default is not prelude.Absent:
        refuse("a default beside several arguments")
    if others:
        first = Row(solid([first, *others]))
    is_lazy = any(isinstance(leaf, Pulled) for leaf in leaves_of(first))
    if key is not None or (is_lazy and (choose, now.activation.statement) in now.plan.in_order):
        return call(prelude.extreme, [choose.__name__, first, key, default])
    return spread(first, lambda items: _without_key(choose, items, default))


def _without_key(choose: Any, items: Any, default: Any) -> Any:
    cheaper = jumbled(items)
    row = entries(items) if cheaper is None else cheaper
    kinds = {type(leaf) for _, value in row for leaf in leaves_of(value)}
    if not (len(kinds) == 1 and kinds <= {int, bool, str, Fraction, np.int64}):
        if isinstance(items, Pulled):  # since comparing may fail, or have effects, between two pulls
            needs_order((choose, now.activation.statement))
        return call(
            prelude.extreme, [choose.__name__, Row(row if cheaper is None else entries(items)), None, default]
        )

    def better(best: Any, new: Any) -> Any:
        return new if best is MISSING else best if new is MISSING else choose(best, new)

    best = reduce(partial(apply, better), (if_else(present, value, MISSING) for present, value in row))
    if default is prelude.Absent:
        fail_if(has_leaf(best, MISSING), ValueError(f"{choose.__name__}() arg is an empty sequence"))
    return replaced(best, MISSING, NOTHING if default is prelude.Absent else default)


model_of(min)(partial(_extreme, min))
model_of(max)(partial(_extreme, max))
