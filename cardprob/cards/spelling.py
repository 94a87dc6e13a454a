"""Reading what a user typed against the labels of one deck."""

import re
from collections.abc import Callable, Hashable, Iterable, Mapping
from typing import Any, Protocol

from cardprob.support.errors import BadValue, Unknown, unknown

from .card import Card, pieces, plural_rank, read_card, read_rank, read_suit

Position = frozenset[Any]  # the labels that may stand at one place of a word


class Spelling:
    """The names by which a deck's labels go. `cards` gives the label of each playing card behind them."""

    def __init__(self, labels: list[Any], cards: Mapping[Card, Any]) -> None:
        self.labels = {label: label for label in labels}
        self.cards = cards
        self.printed = _unambiguous((str(label), label) for label in labels)
        self.printed |= {label: label for label in labels if isinstance(label, str)}
        self.folded = _unambiguous((_fold(str(label)), label) for label in labels)
        self.ranks = _unambiguous((card.rank, label) for card, label in cards.items())
        self._found: dict[str, tuple[Any, Card | None]] = {}
        self.held = [label for label in labels if isinstance(label, Card)]

    def label(self, name: Any) -> list[Any]:
        """The label of this name, in a list that is empty if there is none: None may be a label."""
        if isinstance(name, Hashable) and name in self.labels:
            return [self.labels[name]]
        if isinstance(name, str | int):
            for table, key in (self.printed, str(name)), (self.folded, _fold(str(name))):
                if key in table:
                    return [table[key]]
        return []

    def find(self, name: Any) -> tuple[Any, Card | None] | None:
        """As `drawn`, with None for an unknown name."""
        if not isinstance(name, str):
            return self._find(name)
        if name not in self._found and (found := self._find(name)):
            self._found[name] = found
        return self._found.get(name)

    def _find(self, name: Any) -> tuple[Any, Card | None] | None:
        for label in self.label(name):
            return label, None
        card = read_card(name)
        if card and self.cards:
            return (self.cards[card], card) if card in self.cards else None
        for aspect in (card.rank, card.suit, card.colour) if card else ():
            for label in self.label(aspect):
                return label, None
        rank = read_rank(name) if isinstance(name, str) else None
        return (self.ranks[rank], None) if rank in self.ranks else None

    def drawn(self, name: Any) -> tuple[Any, Card | None]:
        """The label of one dealt card, and the playing card if one was named in its place."""
        found = self.find(name)
        if found is None:
            raise self._unknown(name, is_one_card=True)
        return found

    def split(self, text: str) -> list[str]:
        """The names of the cards in a dealt order."""
        parts = [part.strip(" '\"[]") for part in re.split(r"[,;\t|]", text.strip())]
        return [name for part in parts if part for name in self._split(part, self.find)]

    def named(self, name: Any) -> Position:
        """The labels that a label, a rank, a suit or a colour stands for, which may be none."""
        return (
            frozenset(self.label(name))
            or self._position(str(name) if type(name) is int else name)
            or frozenset()
        )

    def _position(self, name: Any) -> Position | None:
        if found := self.label(name):
            return frozenset(found)
        if isinstance(name, set | frozenset | list | tuple | range):
            if not name:
                raise BadValue("A position cannot be an empty set.")
            return frozenset().union(*map(self.position, name))
        if name == "?":
            return frozenset(self.labels)
        text = str(name)
        wanted = {read_rank(text), read_suit(text), text.lower()}
        return frozenset(c for c in self.held if wanted & {c.rank, c.suit, c.colour}) or None

    def position(self, name: Any) -> Position:
        """The labels meant by a label, a rank, suit or colour, a set of those, or "?"."""
        found = self._position(name)
        if found is None:
            raise self._unknown(name)
        return found

    def word(self, spelled: str | Iterable[Any]) -> tuple[Position, ...]:
        if isinstance(spelled, tuple) and spelled in self.labels and not all(map(self.label, spelled)):
            spelled = [spelled]
        names = self._split(spelled, self._position) if isinstance(spelled, str) else spelled
        return tuple(map(self.position, names))

    def _split(self, text: str, read: Callable[[str], Any]) -> list[str]:
        """One name; else names between spaces; else one label a character; else ranks and cards."""
        if read(text):
            return [text]
        if (parts := text.replace(",", " ").split()) != [text]:
            return [name for part in parts for name in self._split(part, read)]
        if all(self.label(character) or character == "?" for character in text):
            return list(text)
        names = pieces(text)
        if plural_rank(text) or _is_a_word(text, names):
            return [text]
        # Blame a piece only if as many others read; otherwise it is the whole name that is misspelt.
        return names if 2 * sum(bool(read(name)) for name in names) >= len(names) else [text]

    def _unknown(self, name: Any, is_one_card: bool = False) -> Unknown:
        if isinstance(name, str) and self.cards and (rank := plural_rank(name)):
            return Unknown(
                f"{name!r} does not say how many. Write {rank!r} for one, or {rank * 2!r} for two."
            )
        if (
            isinstance(name, str)
            and _is_a_word(name, pieces(name))
            and all(map(self._position, pieces(name)))
        ):
            spaced = " ".join(pieces(name))
            return Unknown(
                f"Unknown label {name!r}. If cards are meant, put spaces between them: {spaced!r}."
            )
        aspects = [getattr(card, aspect) for aspect in ("rank", "suit", "colour") for card in self.held]
        for card in (card for card in self.held if name in (card.rank, card.suit, card.colour)):
            return Unknown(f"{name!r} is not one card of this deck. Name a card, such as {card!r}.")
        return unknown("label", name, self.labels if is_one_card else dict.fromkeys([*aspects, *self.labels]))


def _is_a_word(text: str, parts: list[str]) -> bool:
    """A word such as "jacks" or "cash" cuts into cards, but only into a jumble of ranks, suits and both."""
    sorts = {(len(part), read_suit(part) is None) for part in parts}
    return text.isalpha() and text[1:].islower() and len(sorts) > 1


def _fold(text: str) -> str:
    return (read_card(text) or read_rank(text) or read_suit(text) or text).casefold()


def _unambiguous(pairs: Iterable[tuple[str, Any]]) -> dict[Any, Any]:
    meanings: dict[str, set[Any]] = {}
    for name, label in pairs:
        meanings.setdefault(name, set()).add(label)
    return {name: labels.pop() for name, labels in meanings.items() if len(labels) == 1}


class LabelledCards(Protocol):
    """A deck, as the modules that `Deck` is built on see it."""

    labels: tuple[Any, ...]
    sizes: tuple[Any, ...]

    @property
    def counts(self) -> Mapping[Any, Any]: ...

    @property
    def playing_cards(self) -> Mapping[Card, Any]: ...

    @property
    def spelling(self) -> Spelling: ...

    @property
    def is_whole(self) -> bool: ...

    def order(self, cards: str | Iterable[Any], replace: bool = False) -> tuple[Any, ...]: ...
