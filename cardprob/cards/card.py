"""Playing cards, and the ways in which people spell them."""

import re
from typing import Any, Self

from cardprob.support.errors import BadValue

RANKS = "23456789TJQKA"
SUITS = "cdhs"

_RANKS = {rank.lower(): rank for rank in RANKS} | {"10": "T"}
_RANKS |= {"ten": "T", "jack": "J", "queen": "Q", "king": "K", "ace": "A"}
_SUITS = {
    spelling: name[0]
    for name, signs in {"clubs": "♣♧", "diamonds": "♦♢", "hearts": "♥♡", "spades": "♠♤"}.items()
    for spelling in (name, name[:-1], name[0], *signs)
}
_PIECE = re.compile(r"(?:10|[2-9TJQKA])(?:[cdhs♣♧♦♢♥♡♠♤]\ufe0f?)?|\S", re.IGNORECASE)


class Card(str):
    """One playing card, equal to its two-letter name.

    Args:
        text: A rank and a suit, such as "Th", "10h", "TH" or "T♥".

    >>> Card("10♥") == Card("th") == "Th"
    True
    >>> card = Card("Qs")
    >>> card.rank, card.suit, card.colour
    ('Q', 's', 'black')
    """

    __slots__ = ()

    def __new__(cls, text: str) -> Self:
        name = _name(text)
        if name is None:
            raise BadValue(f"{text!r} is not a card. Write a rank and a suit, such as 'Th', '10h' or 'T♥'.")
        return super().__new__(cls, name)

    @property
    def rank(self) -> str:
        return self[0]

    @property
    def suit(self) -> str:
        return self[1]

    @property
    def number(self) -> int:
        """4 * rank + suit, from 0 for 2c to 51 for As. It stands for the card in a batch."""
        return 4 * RANKS.index(self[0]) + SUITS.index(self[1])

    @property
    def colour(self) -> str:
        return "red" if self[1] in "dh" else "black"


def _name(text: Any) -> str | None:
    if not isinstance(text, str):
        return None
    text = text.strip().removesuffix("\ufe0f")  # the emoji form of a suit sign
    if plural_rank(text):
        return None
    rank, suit = read_rank(text[:-1]), read_suit(text[-1:])
    return rank + suit if rank and suit else None


def plural_rank(text: str) -> str | None:
    """The rank that a word such as "aces" names. Its s does not mean spades."""
    return read_rank(text[:-1]) if len(text) > 3 and text[-1] in "sS" else None


def read_card(text: Any) -> Card | None:
    return Card(text) if _name(text) else None


def read_rank(text: str) -> str | None:
    return _RANKS.get(text.lower())


def read_suit(text: str) -> str | None:
    return _SUITS.get(text.lower().removesuffix("\ufe0f"))


def pieces(text: str) -> list[str]:
    """Cut unspaced text into cards, ranks and other single characters.

    >>> pieces("10hJ?Qs")
    ['10h', 'J', '?', 'Qs']
    """
    return _PIECE.findall(text)
