"""What a cached result is filed under."""

import hashlib
import sys
from collections.abc import Iterable
from dataclasses import fields, is_dataclass
from fractions import Fraction
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

from cardprob.cards.card import Card
from cardprob.cards.deck import Deck
from cardprob.problems.problem import Problem

from .function_hash import function_hash

PACKAGE = Path(__file__).parents[2]


class CacheKey(NamedTuple):
    text: str
    has_code: bool  # the user's, which may read more than the key can hold


def cache_key(problem: Problem | str, engine: str, own_key: str | None) -> CacheKey | None:
    """The key of a problem, or of a built-in's full description. None if it must not be cached."""
    code: list[Any] = []
    try:
        described = [_source_hash(), engine, own_key, _data(problem, code)]
    except (OSError, RecursionError):
        return None
    if code:
        digest = None if own_key is None else function_hash(code)
        if digest is None:
            return None
        described += [digest, sys.version, _installed()]
    return CacheKey(hashlib.sha256(repr(described).encode()).hexdigest(), bool(code))


@cache
def _installed() -> list[str]:
    """The version of each library that a cached function may call, which its pickle only names."""
    from importlib.metadata import version

    return [version(library) for library in ("numpy", "scipy")]


@cache
def _source_hash() -> str:
    digest, sources = hashlib.sha256(repr(sys.version_info[:2]).encode()), sorted(PACKAGE.rglob("*.py"))
    if not sources:
        raise FileNotFoundError(PACKAGE)
    for file in sources:
        digest.update(file.relative_to(PACKAGE).as_posix().encode() + b"\0" + file.read_bytes())
    return digest.hexdigest()


def _data(value: Any, code: list[Any]) -> Any:
    """A description that is the same in every run. What is not plain data is left out, and joins `code`."""
    kind = type(value)
    if value is None or kind in (str, bytes, float, Card):
        return kind.__name__, repr(value)
    if kind in (bool, int, Fraction):
        return kind.__name__, hex(value.numerator), hex(value.denominator)
    if kind is frozenset:
        return "frozenset", sorted((_data(item, code) for item in value), key=repr)
    parts = _parts(value)
    if parts is None:
        code.append(value)
        return "code", len(code)
    return kind.__name__, [_data(part, code) for part in parts]


def _parts(value: Any) -> Iterable[Any] | None:
    if type(value) is tuple:
        return value
    if type(value) is dict:
        return value.items()
    if type(value) is Deck:
        return [dict(value.counts.items()), value.playing_cards]  # equal counts can hide different cards
    if not type(value).__module__.startswith("cardprob."):
        return None
    if isinstance(value, Problem):
        return [(name, held) for name, held in vars(value).items() if not name.startswith("_")]
    return [getattr(value, field.name) for field in fields(value)] if is_dataclass(value) else None
