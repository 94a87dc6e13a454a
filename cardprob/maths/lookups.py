"""Dicts that fill themselves in."""

from collections.abc import Callable, Hashable
from typing import Any, TypeVar

Key = TypeVar("Key", bound=Hashable)


class Numbering(dict[Key, int]):
    """Gives each new key the next number."""

    def __missing__(self, key: Key) -> int:
        self[key] = len(self)
        return self[key]


class Memo(dict[tuple[Any, ...], Any]):
    """As functools.cache, but it can be sent to another process."""

    def __init__(self, function: Callable[..., Any]) -> None:
        self.function = function

    def __missing__(self, arguments: tuple[Any, ...]) -> Any:
        self[arguments] = self.function(*arguments)
        return self[arguments]

    def __call__(self, *arguments: Any) -> Any:
        return self[arguments]
