"""Reading many logged deals at once, when each card is one character, or a rank and a suit."""

from collections.abc import Iterable
from itertools import product

import numpy as np

from cardprob.cards.card import RANKS, SUITS, Card
from cardprob.cards.deck import Deck
from cardprob.maths.arrays import Array

SEPARATORS = b" \t\r,;|\"'[]"
SIGNS = {"♣": "c", "♦": "d", "♥": "h", "♠": "s", "\ufe0f": "", "\xa0": " "}
NEWLINE, UNKNOWN, ENDLESS = ord("\n"), -1, 2**62


class BulkReader:
    """Gives up on anything unusual, for `Deck.order` to read or to refuse. Its tables come from there too."""

    def __init__(self, deck: Deck, replace: bool) -> None:
        find = deck.spelling.find
        self.singles = _singles(deck)
        self.pairs, self.real = _pairs(deck)
        self.has_suits = self.pairs.max() != UNKNOWN
        reads_ten = find("10h") or (find("10") and find("10") == find("T"))
        self.has_tens = bool(reads_ten) and not find("0")
        self.most = _most(deck.counts.values(), replace)
        self.most_real = _most([*(n for _, n in deck.playing_cards.values()), ENDLESS], replace)

    def read(self, text: str) -> tuple[Array, Array] | None:
        """The labels' numbers in one array, and the bounds of each deal in it."""
        data = self._packed(text)
        bounds = _bounds(data)
        data = data.replace(b"\n", b"")
        if (bounds % 2).any() or self.pairs[int.from_bytes(data[:2], "little")] == UNKNOWN:
            labels = self.singles[np.frombuffer(data, np.uint8)]
            return (labels, bounds) if _can_give(labels, bounds, self.most) else None
        codes, bounds = np.frombuffer(data, "<u2"), bounds // 2
        labels = self.pairs[codes]
        if _can_give(labels, bounds, self.most) and _can_give(self.real[codes], bounds, self.most_real):
            return labels, bounds
        return None

    def _packed(self, text: str) -> bytes:
        """One byte for each rank and each suit, and nothing else but the ends of lines."""
        if self.has_suits and not text.isascii():
            for sign, letter in SIGNS.items():
                text = text.replace(sign, letter)
        data = text.encode(errors="replace")
        if self.has_tens:
            data = data.replace(b"10", b"T")
        return data.translate(None, SEPARATORS) + b"\n"


def _singles(deck: Deck) -> Array:
    """The label's number for each character that is a card."""
    number = {label: i for i, label in enumerate(deck.counts)}
    singles = np.full(256, UNKNOWN)
    if all(len(str(label)) == 1 or isinstance(label, Card) for label in deck.counts):
        for code in range(33, 127):
            if found := deck.spelling.find(chr(code)):
                singles[code] = number[found[0]]
    return singles


def _pairs(deck: Deck) -> tuple[Array, Array]:
    """The label's number, and the playing card's, for each two characters that are a rank and a suit."""
    number = {label: i for i, label in enumerate(deck.counts)}
    real = {card: i for i, card in enumerate(deck.playing_cards)}
    labels, cards = np.full((2, 2**16), UNKNOWN)
    for rank, suit in product(RANKS + RANKS.lower(), SUITS + SUITS.upper()):
        if found := deck.spelling.find(rank + suit):
            code = ord(rank) | ord(suit) << 8
            labels[code], cards[code] = number[found[0]], real.get(Card(rank + suit), len(real))
    return labels, cards


def _most(counts: Iterable[int], replace: bool) -> Array:
    return np.array([ENDLESS if replace and n else n for n in counts])


def _bounds(data: bytes) -> Array:
    """Where each line that holds something starts and ends, once the ends of lines are taken out."""
    breaks = np.flatnonzero(np.frombuffer(data, np.uint8) == NEWLINE)
    bounds = np.append(0, breaks - np.arange(len(breaks)))
    return bounds[np.append(True, np.diff(bounds) > 0)]


def _can_give(numbers: Array, bounds: Array, most: Array) -> bool:
    if numbers.min(initial=0) == UNKNOWN:
        return False
    deals = len(bounds) - 1
    cells = np.repeat(np.arange(deals) * len(most), np.diff(bounds)) + numbers
    return bool((np.bincount(cells, minlength=deals * len(most)).reshape(deals, len(most)) <= most).all())
