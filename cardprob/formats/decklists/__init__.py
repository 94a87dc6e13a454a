"""Reading decklists as people type and export them.

Each format has a module, whose `recognises` looks for the format's mark and whose `read` gives the main deck.
The formats that people also edit by hand share `typed.py` for a line, and `outline.py` for the whole.
"""

from cardprob.formats.text.lines import FileLine, lines_of, shown, visible
from cardprob.support.errors import BadValue
from cardprob.support.files import FilePath, read_text
from cardprob.support.limits import MOST_CARDS

from . import table, typed
from .exports import forge, hearthstone, mtgo, pokemon, xmage, ydk
from .items import ListEntry

MARKED_FORMATS = [mtgo, ydk, hearthstone, forge, xmage, table, pokemon]


def read_decklist(path: FilePath) -> dict[str, int]:
    """The count of each card in the main deck, in the file's order."""
    counts = _merged(_entries(_lines(path)))
    if not counts:
        raise BadValue(
            f"{path} lists no cards, outside any sideboard. Write lines such as '4 Lightning Bolt'."
        )
    return counts


def _lines(path: FilePath) -> list[FileLine]:
    lines = lines_of(visible(read_text(path)), path)
    for line in lines:
        if "\0" in line.raw:
            raise line.unreadable("It holds a NUL character. Save the list again as plain text.")
    return lines


def _entries(lines: list[FileLine]) -> list[ListEntry]:
    for reader in MARKED_FORMATS:
        if reader.recognises(lines):
            return reader.read(lines)
    return typed.read(lines)


def _merged(entries: list[ListEntry]) -> dict[str, int]:
    """Add up repeats, under the first spelling of each name."""
    firsts: dict[str, ListEntry] = {}
    counts: dict[str, int] = {}
    total = 0
    for entry in entries:
        first = firsts.setdefault(entry.name.casefold().replace("’", "'"), entry)
        if entry.aside.casefold() != first.aside.casefold():
            raise _one_card_or_two(first, entry)
        counts[first.name] = counts.get(first.name, 0) + entry.count
        total += entry.count
        if total > MOST_CARDS:
            raise entry.line.refusal(f"The deck is past the limit of {MOST_CARDS:,} cards.")
    return counts


def _one_card_or_two(first: ListEntry, entry: ListEntry) -> BadValue:
    aside = entry.aside or first.aside
    return entry.line.refusal(
        f"This could be the same card as on line {first.line.number}, or another of that name. For one card, "
        f"write {shown(entry.name)} on both lines. For two, write {shown(f'{entry.name} - {aside}')} on one."
    )
