"""Whole orders of one deck, which is not known beforehand: from memory, or from the lines of a log."""

from collections.abc import Iterable, Iterator, Mapping, Set
from dataclasses import dataclass
from itertools import chain, islice
from typing import Any

from cardprob.formats.text.headings import OPENING
from cardprob.formats.text.lines import is_blank
from cardprob.support.errors import BadType
from cardprob.support.extras import is_pandas
from cardprob.support.inputs import hashable

from .order_lines import logged_orders

Numbered = tuple[int, list[Any]]


@dataclass(frozen=True)
class Orders:
    """Each row is a copy of one order, with its number or its line's."""

    rows: Iterator[Numbered]
    source: str
    unit: str

    def place(self, number: int) -> str:
        return f"{self.source}, {self.unit} {number}"


def read_orders(given: Any, source: str) -> Orders:
    if is_pandas(given, "DataFrame"):  # which would iterate over its headings
        given = given.to_numpy()
    if not _is_ordered(given):
        raise BadType(f"Give the orders as an iterable, a 2-D array or a log's path, not {given!r:.60}.")
    items = iter(given)
    first = list(islice(items, 1))  # no more, since the next may be the same list shuffled again
    numbered = enumerate(chain(first, items), 1)
    if first and isinstance(first[0], str):
        return Orders(logged_orders(_lines(numbered), source, OPENING), source, "line")
    return Orders(((number, _copied(order, number)) for number, order in numbered), source, "order")


def _is_ordered(value: Any) -> bool:
    is_scalar = getattr(value, "ndim", 1) == 0
    return isinstance(value, Iterable) and not (is_scalar or isinstance(value, Mapping | Set))


def _lines(numbered: Iterable[tuple[int, Any]]) -> Iterator[tuple[int, str]]:
    for number, line in numbered:
        if not isinstance(line, str):
            raise BadType(f"Order {number} is not a line of text, as the first one is.")
        if not is_blank(line):
            yield number, line


def _copied(order: Any, number: int) -> list[Any]:
    if type(order) is not list and not _is_ordered(order):
        hint = " random.shuffle returns None: yield the list itself." if order is None else ""
        raise BadType(f"Order {number} must be a sequence of cards, not {order!r:.60}.{hint}")
    cards = order.tolist() if hasattr(order, "tolist") else list(order)
    try:
        hash(tuple(cards))
    except TypeError:
        for card in cards:
            hashable(f"Each card of order {number}", card)
    return cards
