"""Cutting a logged order into words, and giving each card one spelling, with no deck to go by."""

import re
from collections.abc import Callable

from cardprob.cards.card import read_card, read_rank
from cardprob.formats.text.cells import DELIMITER
from cardprob.formats.text.lines import trimmed, uncommented
from cardprob.formats.text.numbers import whole_in

from .suit_first import RANK, SUIT, SUIT_FIRST_CARD, rank_first

AS_SPACES = str.maketrans(dict.fromkeys(",;|\"'[](){}", " "))
PIECES = [f"(?:{RANK}){SUIT}", f"{SUIT}(?:{RANK})", RANK]
JOINED = re.compile(r"(?<=\w)[-/:_.](?=\w)")
LONGEST_NUMBER = 40  # characters
SHORTEST_RUN = 5  # ranks, fewer of which may be an id or a word


class Spellings(dict[str, str]):
    """10h, TH and ♥10 are one card, and so are 7, 07 and 7.0."""

    def __missing__(self, word: str) -> str:
        self[word] = standard(word) or word.casefold()
        return self[word]


def standard(word: str) -> str | None:
    """The usual name of a card, a rank or a whole number."""
    if len(word) <= LONGEST_NUMBER and (number := whole_in(word.removeprefix("-"))) is not None:
        return str(-number if word.startswith("-") else number)
    if rank := read_rank(word):
        return "10" if rank == "T" else rank
    return read_card(rank_first(word) if SUIT_FIRST_CARD.fullmatch(word) else word)


def splitter(lines: list[str]) -> Callable[[str], list[str]]:
    """The way to cut a line that suits most of these."""

    def mostly(holds: Callable[[str], bool]) -> bool:
        return 2 * sum(map(holds, lines)) >= len(lines)

    if mostly(_has_spaced_names):
        return _cells
    for piece in PIECES:
        cut = _runs_of(re.compile(piece, re.IGNORECASE))
        if mostly(lambda line: len(cut(line)) >= len(_words(line)) + SHORTEST_RUN - 1):  # noqa: B023
            return cut
    if mostly(lambda line: len(_words(line)) == 1):
        return _parts
    return _words


def _words(line: str) -> list[str]:
    return trimmed(uncommented(line)).translate(AS_SPACES).split()


def _cells(line: str) -> list[str]:
    cells = (
        " ".join(cell.translate(AS_SPACES).split()) for cell in DELIMITER.split(trimmed(uncommented(line)))
    )
    return [cell for cell in cells if cell]


def _parts(line: str) -> list[str]:
    """A line of one word: cards joined by a mark such as -, or else one character each."""
    word = "".join(_words(line))
    return JOINED.split(word) if JOINED.search(word) else list(word)


def _has_spaced_names(line: str) -> bool:
    """As in `Ace of Spades,Two of Clubs`, where a space does not end a card."""
    spaced = [cell.split() for cell in _cells(line) if " " in cell]
    return len(spaced) > 1 and not any(2 * sum(bool(standard(w)) for w in c) > len(c) for c in spaced)


def _runs_of(piece: re.Pattern[str]) -> Callable[[str], list[str]]:
    def cut(line: str) -> list[str]:
        words: list[str] = []
        for word in _words(line):
            found = [] if word.isdecimal() else piece.findall(word)
            words += found if "".join(found) == word else [word]
        return words

    return cut
