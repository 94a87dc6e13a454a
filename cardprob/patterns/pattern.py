"""Patterns: words of consecutive cards, joined by and, or and times."""

from collections.abc import Iterable
from dataclasses import dataclass
from itertools import compress
from math import inf
from operator import length_hint
from typing import Any

from cardprob.cards.deck import Deck, Order
from cardprob.cards.spelling import Position
from cardprob.support.errors import BadType, BadValue
from cardprob.support.inputs import whole
from cardprob.support.limits import MOST_DEALT, MOST_NESTING, MOST_POSITIONS, within_limit

Word = tuple[Position, ...]  # the labels that each of some consecutive cards may bear
_ONLY_WORDS = "Only words and their alternatives (seq, |, any_of) can be counted, not & or times."


class Pattern:
    """What a player waits for. Build one with `seq`, `any_of`, `all_of`, `&`, `|` and `times`.

    The class itself takes no arguments. `a | b` is `any_of(a, b)`, and `a & b` is `all_of(a, b)`.
    A pattern belongs to no deck: its cards are looked up when a problem is made with it.
    """

    depth = 1  # of the patterns within it

    def __and__(self, other: "Pattern") -> "Pattern":
        return all_of(self, other)

    def __or__(self, other: "Pattern") -> "Pattern":
        return any_of(self, other)

    def __rand__(self, other: "Pattern") -> "Pattern":
        return all_of(other, self)

    def __ror__(self, other: "Pattern") -> "Pattern":
        return any_of(other, self)

    def __bool__(self) -> bool:
        raise BadType("Join patterns with & and |, not with 'and' and 'or'.")

    def times(self, n: int) -> "Pattern":
        """This word, or any of these words, has ended at `n` positions, overlapping or not.

        Only a pattern made with `seq`, `|` and `any_of` can be counted.

        Args:
            n: How many times, from 1 up. Words that end on the same card count once.
        """
        if not _is_words(self):
            raise BadValue(_ONLY_WORDS)
        return Times(self, whole("times", n, least=1, most=MOST_DEALT))

    def words(self) -> tuple[Any, ...]:
        """The words of a pattern made with `seq` and `|` alone."""
        raise BadValue(_ONLY_WORDS)

    def read(self, deck: Deck) -> "Pattern":
        """This pattern with each position as a set of the labels of this `deck`."""
        raise NotImplementedError

    def completed(self, order: Order) -> float:
        """The number of the card that completes this pattern (once read), or infinity."""
        raise NotImplementedError


@dataclass(frozen=True)
class Seq(Pattern):
    positions: Any

    def words(self) -> tuple[Any, ...]:
        return (self.positions,)

    def read(self, deck: Deck) -> Pattern:
        return Seq(deck.spelling.word(self.positions))

    def completed(self, order: Order) -> float:
        return min(ends(self.positions, order), default=inf)


@dataclass(frozen=True)
class Joined(Pattern):
    parts: tuple[Pattern, ...]

    def __post_init__(self) -> None:
        object.__setattr__(self, "depth", 1 + max((part.depth for part in self.parts), default=0))
        within_limit("The depth to which patterns are nested", self.depth, MOST_NESTING)


@dataclass(frozen=True)
class AnyOf(Joined):
    def words(self) -> tuple[Any, ...]:
        return tuple(word for part in self.parts for word in part.words())

    def read(self, deck: Deck) -> Pattern:
        return AnyOf(tuple(part.read(deck) for part in self.parts))

    def completed(self, order: Order) -> float:
        return min((part.completed(order) for part in self.parts), default=inf)


@dataclass(frozen=True)
class AllOf(Joined):
    def read(self, deck: Deck) -> Pattern:
        return AllOf(tuple(part.read(deck) for part in self.parts))

    def completed(self, order: Order) -> float:
        return max(part.completed(order) for part in self.parts)


@dataclass(frozen=True)
class Times(Pattern):
    part: Pattern
    n: int

    def read(self, deck: Deck) -> Pattern:
        return Times(self.part.read(deck), self.n)

    def completed(self, order: Order) -> float:
        found = occurrences(self.part, order)
        return found[self.n - 1] if len(found) >= self.n else inf


def _is_words(pattern: Pattern) -> bool:
    """Whether the pattern is made with `seq` and `|` alone."""
    if isinstance(pattern, AnyOf):
        return all(map(_is_words, pattern.parts))
    return isinstance(pattern, Seq)


def ends(word: Word, order: Order) -> list[int]:
    """The numbers of the cards, from 1, on which the word ends."""
    first_fits = map(word[0].__contains__, order)  # this visits every card, so the loop is kept in C
    starts = list(compress(range(len(order) - len(word) + 1), first_fits))
    for offset, position in enumerate(word[1:], 1):
        if starts:
            starts = [start for start in starts if order[start + offset] in position]
    return [start + len(word) for start in starts]


def occurrences(pattern: Pattern, order: Order) -> list[int]:
    """The numbers of the cards on which some word of the pattern ends."""
    return sorted({end for word in pattern.words() for end in ends(word, order)})


def seq(positions: Any) -> Pattern:
    """A word: these cards have appeared one straight after another.

    Args:
        positions: A string such as "K?Q" or "Ah Kh", or a list with a position for each card. A position is
            a label, a rank, suit or colour, a set of those, or "?" for any card. A set alone is one position.

    >>> seq(["red", {"K", "Q"}]).read(Deck.standard()).completed(("2c", "7h", "Qs"))
    3
    """
    if isinstance(positions, Pattern):
        raise BadType("seq takes cards, not a pattern. Join patterns with & or |.")
    if isinstance(positions, set | frozenset) or not isinstance(positions, Iterable):
        positions = [positions]
    within_limit("The length of a word", length_hint(positions), MOST_POSITIONS)
    if isinstance(positions, str):
        empty = not positions.strip()
    else:
        positions = tuple(frozenset(p) if isinstance(p, set | list) else p for p in positions)
        empty = not positions
    if empty:
        raise BadValue("A word cannot be empty: seq needs at least one card.")
    return Seq(positions)


def any_of(*patterns: Pattern | Iterable[Pattern]) -> Pattern:
    """At least one of the patterns has appeared.

    Args:
        *patterns: The alternatives, one by one or in iterables. With none, the pattern never appears.

    >>> any_of(seq(w) for w in ["AK", "KA"]) == seq("AK") | seq("KA")
    True
    """
    return AnyOf(_parts(patterns, AnyOf))


def all_of(*patterns: Pattern | Iterable[Pattern]) -> Pattern:
    """Every one of the patterns has appeared, in any order, overlapping or not.

    Args:
        *patterns: The patterns that are all needed, one by one or in iterables. There must be at least one.

    >>> all_of(seq("234"), seq("678")) == seq("234") & seq("678")
    True
    """
    parts = _parts(patterns, AllOf)
    if not parts:
        raise BadValue("all_of needs at least one pattern.")
    return AllOf(parts)


def _parts(given: Iterable[Any], kind: type[AnyOf] | type[AllOf]) -> tuple[Pattern, ...]:
    """The given patterns, with iterables and joins of the same kind flattened."""
    parts: list[Pattern] = []
    for item in given:
        if isinstance(item, Iterable) and not isinstance(item, str):
            parts += _parts(item, kind)
        elif isinstance(item, kind):
            parts += item.parts
        else:
            parts.append(as_pattern(item))
    return tuple(parts)


def as_pattern(pattern: Any) -> Pattern:
    if isinstance(pattern, list | tuple | set) and any(isinstance(part, Pattern) for part in pattern):
        raise BadType("Join several patterns into one with any_of or all_of.")
    if not isinstance(pattern, Pattern):
        raise BadType(f"{pattern!r} is not a pattern. Write seq({pattern!r}) for consecutive cards.")
    return pattern
