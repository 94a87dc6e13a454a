"""Builtins and library functions, written in the Python that the interpreter takes, for it to interpret.

Each pulls items, calls functions and raises in just the order that the real one does.
"""

import bisect
import functools
import heapq
import itertools
import math
import operator
import statistics
import sys
from collections import Counter, OrderedDict, defaultdict, deque
from collections.abc import Iterator
from typing import Any

from cardprob.program.state import refuse

MENDS_ROUNDING = sys.version_info >= (3, 12)  # `sum` does, for floats

Items = Iterator[Any]


class Absent:
    """An argument that was not given."""


def any_(items: Any, /) -> bool:
    for item in items:  # noqa: SIM110
        if item:
            return True
    return False


def all_(items: Any, /) -> bool:
    for item in items:  # noqa: SIM110
        if not item:
            return False
    return True


def sum_(items: Any, total: Any) -> Any:
    for item in items:
        if MENDS_ROUNDING and type(item) is float:
            refuse("a sum of both floats and other objects")
        total = total + item
    return total


def next_(items: Any, default: Any = Absent, /) -> Any:
    for item in items:
        return item
    if default is Absent:
        raise StopIteration
    return default


def extreme(name: str, items: Any, key: Any, default: Any) -> Any:
    has_any = False
    for item in items:
        worth = item if key is None else key(item)
        if not has_any:
            best, best_worth, has_any = item, worth, True
        elif worth > best_worth if name == "max" else worth < best_worth:
            best, best_worth = item, worth
    if has_any:
        return best
    if default is Absent:
        raise ValueError(f"{name}() arg is an empty sequence")
    return default


def extreme_of(name: str, items: Any, /, *others: Any, key: Any = None, default: Any = Absent) -> Any:
    return extreme(name, (items, *others) if others else items, key, default)


def summed(items: Any, /, start: Any = 0) -> Any:
    if type(start) is str:
        raise TypeError("sum() can't sum strings [use ''.join(seq) instead]")
    total = start
    for item in items:
        if MENDS_ROUNDING and type(item) is float and item * 1024 % 1:
            refuse("a cut inside a sum of floats")
        total = total + item
    return total


def gathered(items: Any, /) -> list[Any]:
    made = []
    for item in items:
        made.append(item)
    return made


def after_gathering(function: Any, items: Any, /, **keywords: Any) -> Any:
    return function(gathered(items) if iter(items) is items else items, **keywords)


def initialised(made: Any, /, *arguments: Any, **keywords: Any) -> Any:
    if type(made).__init__(made, *arguments, **keywords) is not None:
        refuse("an __init__ that returns something")
    return made


def enumerate_(iterable: Any, start: Any = 0) -> Items:
    number = operator.index(start)
    for item in iterable:
        yield number, item
        number += 1


def zip_(*iterables: Any, strict: bool = False) -> Items:
    if not iterables:
        return
    others = [iter(items) for items in iterables[1:]]
    for first in iterables[0]:
        row = [first]
        for items in others:
            for item in items:
                row.append(item)
                break
            else:
                if strict:
                    raise ValueError(f"zip() argument {len(row) + 1} is shorter than the one before")
                return
        yield tuple(row)
    for items in others if strict else ():
        for _ in items:
            raise ValueError("zip() has an argument that is longer than the first")


def map_(function: Any, items: Any, /, *others: Any) -> Items:
    if others:
        return (function(*row) for row in zip(items, *others))  # noqa: B905
    return (function(item) for item in items)


def filter_(function: Any, items: Any, /) -> Items:
    return (item for item in items if (item if function is None else function(item)))


def filterfalse(function: Any, items: Any, /) -> Items:
    for item in items:
        if not (item if function is None else function(item)):
            yield item


def chain(*iterables: Any) -> Items:
    for items in iterables:
        yield from items


def from_iterable(iterables: Any, /) -> Items:
    for items in iterables:
        yield from items


def count(start: Any = 0, step: Any = 1) -> Items:
    while True:
        yield start
        start = start + step


def repeat(object: Any, times: Any = Absent) -> Items:
    if times is Absent:
        while True:
            yield object
    for _ in range(times):
        yield object


def cycle(items: Any, /) -> Items:
    saved = []
    for item in items:
        saved.append(item)
        yield item
    while saved:
        yield from saved


def islice(items: Any, /, *bounds: Any) -> Items:
    start, stop, step = (0, bounds[0], 1) if len(bounds) == 1 else (*bounds, 1)[:3]
    start, step, place = start or 0, 1 if step is None else step, 0
    if start < 0 or step < 1 or (stop is not None and stop < 0):
        raise ValueError("The bounds of islice() must be None, or whole numbers from 0 up")
    if stop is not None and max(start, stop) == 0:
        return
    for item in items:
        if place >= start and (place - start) % step == 0:
            yield item
        place += 1  # noqa: SIM113
        if stop is not None and place >= max(start, stop):
            return


def accumulate(iterable: Any, func: Any = None, *, initial: Any = None) -> Items:
    total, has_begun = initial, initial is not None
    if has_begun:
        yield total
    for item in iterable:
        total = (total + item if func is None else func(total, item)) if has_begun else item
        has_begun = True
        yield total


def takewhile(predicate: Any, items: Any, /) -> Items:
    for item in items:
        if not predicate(item):
            return
        yield item


def dropwhile(predicate: Any, items: Any, /) -> Items:
    is_dropping = True
    for item in items:
        if not (is_dropping and predicate(item)):
            is_dropping = False
            yield item


def pairwise(items: Any, /) -> Items:
    has_begun, earlier = False, None
    for item in items:
        if has_begun:
            yield earlier, item
        has_begun, earlier = True, item


def compress(data: Any, selectors: Any) -> Items:
    for item, is_wanted in zip(data, selectors):  # noqa: B905
        if is_wanted:
            yield item


def starmap(function: Any, items: Any, /) -> Items:
    for arguments in items:
        yield function(*arguments)


def zip_longest(*iterables: Any, fillvalue: Any = None) -> Items:
    sources = [iter(items) for items in iterables]
    while True:
        row, has_any = [], False
        for items in sources:
            for item in items:
                row.append(item)
                has_any = True
                break
            else:
                row.append(fillvalue)
        if not has_any:
            return
        yield tuple(row)


def reduce(function: Any, items: Any, initial: Any = Absent, /) -> Any:
    value, has_begun = initial, initial is not Absent
    for item in items:
        value, has_begun = function(value, item) if has_begun else item, True
    if not has_begun:
        raise TypeError("reduce() of empty iterable with no initial value")
    return value


def prod(items: Any, /, *, start: Any = 1) -> Any:
    for item in items:
        start = start * item
    return start


def partial(function: Any, /, *first: Any, **named: Any) -> Any:
    return lambda *arguments, **keywords: function(*first, *arguments, **{**named, **keywords})


def itemgetter(key: Any, /, *others: Any) -> Any:
    return lambda owner: tuple([owner[each] for each in (key, *others)]) if others else owner[key]


def attrgetter(path: str, /, *others: str) -> Any:
    def get(owner: Any, names: str) -> Any:
        for name in names.split("."):
            owner = getattr(owner, name)
        return owner

    return lambda owner: tuple([get(owner, each) for each in (path, *others)]) if others else get(owner, path)


def methodcaller(name: str, /, *arguments: Any, **keywords: Any) -> Any:
    return lambda owner: getattr(owner, name)(*arguments, **keywords)


def nlargest(n: int, iterable: Any, key: Any = None) -> list[Any]:
    return sorted(iterable, key=key, reverse=True)[:n] if n > 0 else []


def nsmallest(n: int, iterable: Any, key: Any = None) -> list[Any]:
    return sorted(iterable, key=key)[:n] if n > 0 else []


def median(data: Any) -> Any:
    ranked = sorted(data)
    if not ranked:
        return statistics.median_low([])  # for its error
    half = len(ranked) // 2
    return ranked[half] if len(ranked) % 2 else (ranked[half - 1] + ranked[half]) / 2


def insort(items: list[Any], item: Any, /) -> None:
    items.insert(bisect.bisect_right(items, item), item)


def getattr_or(owner: Any, name: str, default: Any) -> Any:
    try:
        return getattr(owner, name)
    except AttributeError:
        return default


def hasattr_(owner: Any, name: str, /) -> bool:
    try:
        getattr(owner, name)
    except AttributeError:
        return False
    return True


def fromkeys(kind: Any, keys: Any, value: Any = None, /) -> Any:
    made = kind()
    for key in keys:
        made[key] = value
    return made


class ObjectMethods:
    """The ways in which Python falls back on an object's other methods."""

    def search(self: Any, wanted: Any) -> bool:
        for item in self:  # noqa: SIM110
            if item in (wanted,):
                return True
        return False

    def each_next(self: Any) -> Items:
        while True:
            try:
                item = self.__next__()
            except StopIteration:
                return
            yield item

    def each_item(self: Any) -> Items:
        for place in itertools.count():
            try:
                item = self[place]
            except IndexError:
                return
            yield item


class NamedTupleMethods:
    def _replace(self: Any, /, **changes: Any) -> Any:
        values = [changes.pop(name, value) for name, value in zip(self._fields, self, strict=True)]
        if changes:
            raise ValueError(f"Got unexpected field names: {list(changes)!r}")
        return type(self)(*values)

    def _asdict(self: Any) -> Any:
        return dict(zip(self._fields, self, strict=True))


class DequeMethods:
    def extendleft(self: Any, items: Any, /) -> None:
        for item in list(items) if items is self else items:
            self.appendleft(item)

    def rotate(self: Any, steps: int = 1, /) -> None:
        for _ in range(abs(steps) if self else 0):
            if steps > 0:
                self.appendleft(self.pop())
            else:
                self.append(self.popleft())


class DictMethods:
    def update(self: Any, other: Any = (), /, **named: Any) -> None:
        if hasattr(other, "keys"):
            for key in other.keys():  # noqa: SIM118
                self[key] = other[key]
        else:
            for key, value in other:
                self[key] = value
        for key, value in named.items():
            self[key] = value

    def pop(self: Any, key: Any, default: Any = Absent, /) -> Any:
        if key not in self:
            if default is Absent:
                raise KeyError(key)
            return default
        value = self[key]
        del self[key]
        return value

    def setdefault(self: Any, key: Any, default: Any = None, /) -> Any:
        if key not in self:
            self[key] = default
        return self[key]

    def __eq__(self: Any, other: Any) -> bool:
        if type(self) is type(other) is Counter:
            return all(self[key] == other[key] for key in self) and all(
                self[key] == other[key] for key in other
            )
        return len(self) == len(other) and all(
            key in other and other[key] in (own,) for key, own in self.items()
        )

    def __ne__(self: Any, other: Any) -> bool:
        return not self == other


class PlainDictMethods(DictMethods):
    def __or__(self: Any, other: Any) -> Any:
        if type(other) is not dict:
            return NotImplemented
        return {**self, **other}

    def __ior__(self: Any, other: Any) -> Any:
        self.update(other)
        return self


class CounterMethods(DictMethods):
    def update(self: Any, other: Any = None, /, **named: Any) -> None:
        for more in other, named:
            if isinstance(more, dict):
                for key, count in more.items():
                    self[key] = count + self[key] if key in self else count
            elif more is not None:
                for key in more:
                    self[key] += 1

    def subtract(self: Any, other: Any, /) -> None:
        if isinstance(other, dict):
            for key, count in other.items():
                self[key] -= count
        else:
            for key in other:
                self[key] -= 1

    def total(self: Any) -> Any:
        return sum(self.values())

    def most_common(self: Any, n: Any = None) -> list[Any]:
        ranked = sorted(self.items(), key=lambda item: item[1], reverse=True)
        return ranked if n is None else ranked[: max(n, 0)]

    def elements(self: Any) -> Items:
        return (key for key, count in self.items() for _ in range(count))

    def __add__(self: Any, other: Any) -> Any:
        return combined(self, other, lambda mine, theirs: mine + theirs)

    def __sub__(self: Any, other: Any) -> Any:
        return combined(self, other, lambda mine, theirs: mine - theirs)

    def __or__(self: Any, other: Any) -> Any:
        return combined(self, other, max)

    def __and__(self: Any, other: Any) -> Any:
        return combined(self, other, lambda mine, theirs: min(theirs, mine))

    def __iadd__(self: Any, other: Any) -> Any:
        for key, count in other.items():
            self[key] += count
        return only_positive(self)

    def __isub__(self: Any, other: Any) -> Any:
        for key, count in other.items():
            self[key] -= count
        return only_positive(self)

    def __le__(self: Any, other: Any) -> Any:
        if not isinstance(other, Counter):
            return NotImplemented
        return all(self[key] <= other[key] for key in self) and all(self[key] <= other[key] for key in other)

    def __ge__(self: Any, other: Any) -> Any:
        return other <= self if isinstance(other, Counter) else NotImplemented


def combined(first: Any, second: Any, combine: Any) -> Any:
    if not isinstance(second, Counter):
        return NotImplemented
    made: Any = Counter()
    for counts in first, second:
        for key in counts:
            if (count := combine(first[key], second[key])) > 0:
                made[key] = count
    return made


def only_positive(counts: Any) -> Any:
    for key in list(counts):
        if not counts[key] > 0:
            del counts[key]
    return counts


def with_tokens(pile: Any, tokens: Any, mixed_in: Any) -> Any:
    """The end of `deck.shuffled(shuffle)`. Play can be cut here, so that the walk counts the tokens."""
    tokens.shuffle_in(mixed_in)
    return pile


FUNCTIONS = {
    enumerate: enumerate_, zip: zip_, map: map_, filter: filter_, hasattr: hasattr_,
    functools.reduce: reduce, functools.partial: partial, math.prod: prod,
    heapq.nlargest: nlargest, heapq.nsmallest: nsmallest, bisect.insort: insort, statistics.median: median,
    operator.itemgetter: itemgetter, operator.attrgetter: attrgetter, operator.methodcaller: methodcaller,
    itertools.chain: chain, itertools.chain.from_iterable: from_iterable, itertools.count: count,
    itertools.repeat: repeat, itertools.cycle: cycle, itertools.islice: islice,
    itertools.accumulate: accumulate, itertools.takewhile: takewhile, itertools.dropwhile: dropwhile,
    itertools.pairwise: pairwise, itertools.compress: compress, itertools.starmap: starmap,
    itertools.filterfalse: filterfalse, itertools.zip_longest: zip_longest,
}  # fmt: skip
ITERATED = {  # the arguments that a lazy function opens at once
    enumerate_: slice(1), zip_: slice(None), islice: slice(1), accumulate: slice(1), cycle: slice(1),
    pairwise: slice(1), compress: slice(2), zip_longest: slice(None), from_iterable: slice(1),
    takewhile: slice(1, 2), dropwhile: slice(1, 2), filterfalse: slice(1, 2), starmap: slice(1, 2),
}  # fmt: skip
METHODS = {
    object: ObjectMethods, tuple: NamedTupleMethods, deque: DequeMethods,
    dict: PlainDictMethods, defaultdict: DictMethods, OrderedDict: DictMethods, Counter: CounterMethods,
}  # fmt: skip
