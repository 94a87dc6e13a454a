"""Running totals for comprehensions, so that `sum(roll() for _ in range(20))` need not keep every roll."""

import itertools
from collections.abc import Callable, Iterable, Iterator, Sequence
from fractions import Fraction
from typing import Any, NamedTuple


class Gathering(NamedTuple):
    """How a builtin reads its items one at a time. It keeps a list that gives the same as they all would."""

    add: Callable[[list[Any], Any], bool]  # takes in an item, and says whether the answer is now settled
    finish: Callable[[list[Any]], Any]


def _keep(kept: list[Any], item: Any) -> bool:
    kept.append(item)
    return False


def _add(kept: list[Any], item: Any) -> bool:
    kept.append(item)
    if len(kept) == 2 and {int, bool, Fraction}.issuperset(
        map(type, kept)
    ):  # `sum` has its own way with floats
        kept[:] = [sum(kept)]
    return False


def _keep_sorted(kept: list[Any], item: Any) -> bool:
    kept.append(item)
    if set(map(type, kept)) in ({int}, {str}):  # no one can tell two equal ones apart
        kept.sort()
    return False


def _keep_least(kept: list[Any], item: Any) -> bool:
    kept[:] = [min([*kept, item])]
    return False


def _keep_greatest(kept: list[Any], item: Any) -> bool:
    kept[:] = [max([*kept, item])]
    return False


def _stop_if_true(kept: list[Any], item: Any) -> bool:
    kept[:] = [bool(item)]
    return kept[0]


def _stop_if_false(kept: list[Any], item: Any) -> bool:
    kept[:] = [bool(item)]
    return not kept[0]


GATHERINGS = {
    "list": Gathering(_keep, list),
    "tuple": Gathering(_keep, tuple),
    "sorted": Gathering(_keep_sorted, sorted),
    "sum": Gathering(_add, sum),
    "min": Gathering(_keep_least, min),
    "max": Gathering(_keep_greatest, max),
    "any": Gathering(_stop_if_true, any),
    "all": Gathering(_stop_if_false, all),
}
SHORT_CIRCUITING = {"any", "all"}


class Cycle:
    """`itertools.cycle`, with its place in view."""

    __slots__ = ("items", "place")

    def __init__(self, items: Sequence[Any]) -> None:
        self.items, self.place = tuple(items), 0

    def __iter__(self) -> "Cycle":
        return self

    def __next__(self) -> Any:
        item, self.place = self.items[self.place], (self.place + 1) % len(self.items)
        return item


def cycle(items: Iterable[Any], /) -> Iterator[Any]:
    """A list could change during its first round, and so is left to the original."""
    return Cycle(items) if isinstance(items, tuple | str | range) and items else itertools.cycle(items)
