"""The pattern automaton: it reads cards, and tells which atoms end on each."""

from collections.abc import Sequence

from cardprob.cards.counts import Label
from cardprob.cards.deck import Deck
from cardprob.maths.search import crawl

from .goals import Atom

START = 0


class Automaton:
    """Matches all words at once. A state has one bit for each proper prefix that the last cards match.

    A *letter* is a set of labels that no word tells apart. `letters` lists each one's labels, and `counts`
    gives its cards.
    """

    def __init__(self, deck: Deck, atoms: Sequence[Atom]) -> None:
        # Each position of each word has a bit. These masks pick bits by label, by depth and by atom ended.
        accepts = {label: 0 for label, count in deck.counts.items() if count}
        self._depths = [0] * max((len(word) for atom in atoms for word in atom), default=1)
        self._lasts = [0] * len(atoms)
        bit = 1
        for atom, words in enumerate(atoms):
            for word in words:
                for depth, position in enumerate(word):
                    for label in position & accepts.keys():
                        accepts[label] |= bit
                    self._depths[depth] |= bit
                    bit <<= 1
                self._lasts[atom] |= bit >> 1
        self._any_last = sum(self._lasts)
        letters: dict[int, list[Label]] = {}
        for label, bits in accepts.items():
            letters.setdefault(bits, []).append(label)
        self._accepts = list(letters)
        self.letters = list(letters.values())
        self.counts = [sum(deck.counts[label] for label in labels) for labels in self.letters]

    def step(self, state: int, letter: int) -> tuple[int, int]:
        """The next state, and the atoms emitted as a bit mask."""
        matched = ((state << 1) | self._depths[0]) & self._accepts[letter]
        ended = matched & self._any_last
        if not ended:
            return matched, 0
        return matched ^ ended, sum(1 << atom for atom, lasts in enumerate(self._lasts) if ended & lasts)

    def fail(self, state: int) -> int:
        """The state without its longest prefixes."""
        return next(state & ~bits for bits in reversed(self._depths) if state & bits)

    def states(self, limit: int) -> list[int]:
        """Every state that can be reached. More than `limit` raises `TooLarge`."""
        letters = range(len(self.letters))
        return list(crawl([START], lambda state: (self.step(state, letter)[0] for letter in letters), limit))
