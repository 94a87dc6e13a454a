"""Reading many logged deals at once, when each card is one character, or a rank and a suit."""

import numpy as np

from cardprob.cards.card import RANKS, SUITS, Card
from cardprob.cards.deck import Deck
from cardprob.maths.arrays import Array

SEPARATORS = b" \t\r,;|\"'[]"
SIGNS = {"♣": "c", "♦": "d", "♥": "h", "♠": "s", "\ufe0f": "", "\xa0": " "}
NEWLINE, UNKNOWN = ord("\n"), -1


class BulkReader:
    """Gives up on anything unusual, for `Deck.order` to read or to refuse. Its tables come from there too."""

    def __init__(self, deck: Deck, replace: bool) -> None:
        number = {label: i for i, label in enumerate(deck.counts)}
        real = {card: i for i, card in enumerate(deck.playing_cards)}
        find = deck.spelling.find
        self.singles, self.pairs, self.real = np.full(256, UNKNOWN), *np.full((2, 2**16), UNKNOWN)
        if all(len(str(label)) == 1 or isinstance(label, Card) for label in deck.counts):
            for code in range(33, 127):
                if found := find(chr(code)):
                    self.singles[code] = number[found[0]]
        for name in (rank + suit for rank in RANKS + RANKS.lower() for suit in SUITS + SUITS.upper()):
            if found := find(name):
                code = ord(name[0]) | ord(name[1]) << 8
                self.pairs[code], self.real[code] = number[found[0]], real.get(Card(name), len(real))
        self.tens = bool(find("10h") or (find("10") and find("10") == find("T"))) and not find("0")
        self.has_signs = self.pairs.max() >= 0
        endless = 2**62
        self.most = np.array([endless if replace and n else n for n in deck.counts.values()])
        self.most_real = np.array(
            [endless if replace and n else n for _, n in deck.playing_cards.values()] + [endless]
        )

    def read(self, text: str) -> tuple[Array, Array] | None:
        """The labels' numbers in one array, and the bounds of each deal in it."""
        for sign, letter in SIGNS.items() if self.has_signs and not text.isascii() else ():
            text = text.replace(sign, letter)
        data = text.encode(errors="replace")
        data = (data.replace(b"10", b"T") if self.tens else data).translate(None, SEPARATORS) + b"\n"
        breaks = np.flatnonzero(np.frombuffer(data, np.uint8) == NEWLINE)
        bounds = np.append(0, breaks - np.arange(len(breaks)))
        bounds = bounds[np.append(True, np.diff(bounds) > 0)]
        data = data.replace(b"\n", b"")
        if not (bounds % 2).any() and self.pairs[int.from_bytes(data[:2], "little")] != UNKNOWN:
            codes, bounds = np.frombuffer(data, "<u2"), bounds // 2
            labels = self.pairs[codes]
            sound = _can_give(labels, bounds, self.most) and _can_give(
                self.real[codes], bounds, self.most_real
            )
        else:
            labels = self.singles[np.frombuffer(data, np.uint8)]
            sound = _can_give(labels, bounds, self.most)
        return (labels, bounds) if sound else None


def _can_give(numbers: Array, bounds: Array, most: Array) -> bool:
    if numbers.min(initial=0) == UNKNOWN:
        return False
    deals = len(bounds) - 1
    cells = np.repeat(np.arange(deals) * len(most), np.diff(bounds)) + numbers
    return bool((np.bincount(cells, minlength=deals * len(most)).reshape(deals, len(most)) <= most).all())
