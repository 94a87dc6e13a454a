"""Solving with a sparse matrix of rationals, whose columns are picked from those on offer."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from heapq import heapify, heappop, heappush
from typing import Any, NamedTuple

from cardprob.support.deadline import check_time

Column = dict[int, Any]  # without its zeros


class Pivot(NamedTuple):
    row: int
    name: int  # of the column
    value: Any
    below: Column  # the multiples of its row that are taken from the rows still to come
    above: Column  # its column's entries in the rows of earlier pivots


class Factors:
    """Gaussian elimination, with the shortest column first, so that little fills in."""

    def __init__(self, size: int) -> None:
        """It takes no more than `size` columns."""
        self.size, self.work = size, 0  # in multiplications
        self._pivots: list[Pivot] = []

    @property
    def names(self) -> list[int]:
        return [pivot.name for pivot in self._pivots]

    def take(self, offered: Mapping[int, Column]) -> None:
        """As many of these columns, by name, as are independent of each other and of those that it has."""
        if len(self._pivots) == self.size:
            return
        taken = {pivot.row for pivot in self._pivots}
        columns = {name: self._eliminated(column) for name, column in offered.items()}
        above = {
            name: {row: own.pop(row) for row in taken.intersection(own)} for name, own in columns.items()
        }
        holders: dict[int, set[int]] = defaultdict(set)
        for name, column in columns.items():
            for row in column:
                holders[row].add(name)
        queue = [(len(column), name) for name, column in columns.items()]
        heapify(queue)
        while queue:
            length, name = heappop(queue)
            if length and length == len(columns.get(name, ())):  # or else it has been queued again
                for other in self._pivot_on(name, columns, above, holders):
                    heappush(queue, (len(columns[other]), other))

    def _pivot_on(
        self, name: int, columns: dict[int, Column], above: dict[int, Column], holders: dict[int, set[int]]
    ) -> Iterable[int]:
        """Gives the columns that have changed."""
        check_time()
        column = columns.pop(name)
        for row in column:
            holders[row].discard(name)
        row = min(column, key=lambda own: len(holders[own]))
        value = column.pop(row)
        below = {other: entry / value for other, entry in column.items()}
        self._pivots.append(Pivot(row, name, value, below, above[name]))
        for other in (changed := holders.pop(row)):
            above[other][row] = entry = columns[other].pop(row)
            self._subtract(columns[other], entry, below)
            for own in below:
                (holders[own].add if own in columns[other] else holders[own].discard)(other)
        return changed

    def _subtract(self, column: Column, factor: Any, other: Column) -> None:
        self.work += len(other)
        for row, entry in other.items():
            if value := column.get(row, 0) - factor * entry:
                column[row] = value
            else:
                del column[row]

    def _eliminated(self, column: Column) -> Column:
        check_time()
        column = dict(column)
        for pivot in self._pivots:
            if pivot.below and pivot.row in column:
                self._subtract(column, column[pivot.row], pivot.below)
        return column

    def solve(self, right: Column) -> Column:
        """The multiple of each column, by name, in the sum that makes this one."""
        rest, multiples = self._eliminated(right), {}
        for pivot in reversed(self._pivots):
            if pivot.row in rest:
                multiples[pivot.name] = multiple = rest[pivot.row] / pivot.value
                self._subtract(rest, multiple, pivot.above)
        return multiples

    def prices(self, costs: Column) -> Column:
        """The price of each row at which every column, by name, has just its cost."""
        prices: Column = {}
        for pivot in self._pivots:
            prices[pivot.row] = (costs.get(pivot.name, 0) - priced(pivot.above, prices)) / pivot.value
        for pivot in reversed(self._pivots):
            prices[pivot.row] -= priced(pivot.below, prices)
        return prices


def priced(column: Column, prices: Column) -> Any:
    return sum([entry * price for row, entry in column.items() if (price := prices[row])])
