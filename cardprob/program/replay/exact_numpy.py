"""numpy's random numbers with perfect randomness. A Generator and `np.random` differ only in some names."""

import math
from collections.abc import Callable, Sequence
from typing import Any, NoReturn, Protocol

import numpy as np

from cardprob.outside.interception import unseen
from cardprob.support.exactness import Exact

from .uniform import Span, Uniform, refuse_continuous


class ExactPicks(Protocol):
    """The chance of one replayed play."""

    generator: Any

    def pick(self, options: int) -> int: ...

    def pick_weighted(self, weights: Sequence[Exact]) -> int: ...

    def binomial(self, n: int, p: Any) -> int: ...

    def exact(self, number: Any) -> Exact: ...

    def halt(self, reason: Any) -> NoReturn: ...


class ExactNumpy:
    """Each call is first made for real, for numpy's own errors, and for the shape and type to give."""

    def __init__(self, chance: ExactPicks, real: Any) -> None:
        self._chance, self._real = chance, real

    def randint(self, low: Any, high: Any = None, size: Any = None, dtype: Any = int) -> Any:
        return self._between(self._real.randint(low, high, size, dtype), low, high, 0)

    def integers(
        self, low: Any, high: Any = None, size: Any = None, dtype: Any = np.int64, endpoint: bool = False
    ) -> Any:
        return self._between(self._real.integers(low, high, size, dtype, endpoint), low, high, int(endpoint))

    def _between(self, like: Any, low: Any, high: Any, extra: int) -> Any:
        if np.ndim(low) or np.ndim(high):
            self._refuse("arrays of bounds")
        low, high = (0, int(low)) if high is None else (int(low), int(high))
        return _shaped(like, lambda: low + self._chance.pick(high + extra - low))

    def binomial(self, n: Any, p: Any, size: Any = None) -> Any:
        like = self._real.binomial(n, p, size)
        if np.ndim(n) or np.ndim(p):
            self._refuse("arrays of chances")
        return _shaped(like, lambda: self._chance.binomial(int(n), p))

    def random(self, size: Any = None) -> Any:
        return Uniform(Span()) if size is None else Uniforms(np.empty(size).shape)

    random_sample = random

    def rand(self, *shape: int) -> Any:
        return self.random(shape or None)

    def uniform(self, low: Any = 0, high: Any = 1, size: Any = None) -> Any:
        return (
            self._chance.generator.uniform(low, high)
            if size is None
            else refuse_continuous("calls uniform for an array")
        )

    def choice(self, a: Any, size: Any = None, replace: bool = True, p: Any = None) -> Any:
        like = self._real.choice(a, size, replace, p)
        items = np.arange(a) if np.ndim(a) == 0 else np.asarray(a)
        if items.ndim > 1:
            self._refuse("a choice of rows")
        if not replace and p is None and np.ndim(like) == 1 and size is not None:
            return self._shuffled(items, len(like))
        weights = [1] * len(items) if p is None else list(map(self._chance.exact, np.asarray(p).tolist()))

        def one() -> Any:
            taken = (
                self._chance.pick(len(items))
                if replace and p is None
                else self._chance.pick_weighted(weights)
            )
            if not replace:
                weights[taken] = 0
            return items[taken]

        return one() if size is None and items.dtype == object else _shaped(like, one)

    def permutation(self, x: Any, axis: int = 0) -> Any:
        items = np.arange(x) if np.ndim(x) == 0 else np.array(x)
        if items.ndim > 1 or axis:
            return items.take(self._order(items.shape[axis]), axis)
        return self._shuffled(items, len(items))

    def _order(self, size: int) -> list[int]:
        return self._chance.generator.sample_in_full(range(size), size)

    def _shuffled(self, items: Any, size: int) -> Any:
        alike: dict[Any, int] = {}  # equal items are one option
        places = [
            alike.setdefault(id(item) if items.dtype == object else item.tobytes(), i)
            for i, item in enumerate(items)
        ]
        return items[self._chance.generator.sample(places, size)]

    def shuffle(self, x: Any, axis: int = 0) -> None:
        if isinstance(x, np.ndarray):
            x[...] = self.permutation(x, axis)
        else:
            self._chance.generator.shuffle(x)

    def _refuse(self, what: str) -> NoReturn:
        self._chance.halt(unseen(f"numpy's generator with {what}"))

    def __getattr__(self, name: str) -> NoReturn:
        self._chance.halt(unseen(f"numpy's {name}"))


def _shaped(like: Any, one: Callable[[], Any]) -> Any:
    if not isinstance(like, np.ndarray):
        return type(like)(one())
    array = np.empty(like.size, like.dtype)
    for i in range(like.size):
        array[i] = one()
    return array.reshape(like.shape)


class Uniforms:
    """An array of `random()` values, which can be compared with a number."""

    __array_ufunc__ = None

    def __init__(self, shape: tuple[int, ...]) -> None:
        self.shape, self.values = shape, [Uniform(Span()) for _ in range(math.prod(shape))]

    def __lt__(self, other: Any) -> Any:
        return np.array([value < other for value in self.values], bool).reshape(self.shape)

    def __gt__(self, other: Any) -> Any:
        return np.array([value > other for value in self.values], bool).reshape(self.shape)

    __le__, __ge__ = __lt__, __gt__

    def __len__(self) -> int:
        return self.shape[0]

    def __getitem__(self, index: Any) -> Any:
        return (
            self.values[index] if len(self.shape) == 1 and not isinstance(index, slice) else self._as_values()
        )

    def _as_values(self, *_: Any, **__: Any) -> NoReturn:
        refuse_continuous("uses the values of an array from random()")

    __array__ = __add__ = __mul__ = __rmul__ = __sub__ = __eq__ = _as_values
