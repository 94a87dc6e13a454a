"""Pokémon TCG Live, TCG Online and Limitless: 'Pokémon: 12', over lines such as '4 Pikachu ex SVI 63'.

A label keeps its set and number, since two Pokémon with one name may be different cards.
"""

import re
from itertools import pairwise

from cardprob.formats.decklists.headings import kind_of, split_size, undecorated
from cardprob.formats.decklists.items import ListEntry, ListHeading, ListItem, count_in, is_comment, size_of
from cardprob.formats.decklists.names import with_bare_names
from cardprob.formats.decklists.outline import main_deck
from cardprob.formats.decklists.typed import read_item
from cardprob.formats.text.lines import FileLine, single_spaced

FIRST_WORDS = {"pokémon", "pokemon", "trainer", "trainers", "trainer cards", "energy"}
CARD = re.compile(r"(\* )?\d+x? ")
SET_AND_NUMBER = re.compile(r" [A-Z][\w-]{1,9} [A-Z]{0,4}\d+[a-z]?( PH)?$")
BANNER = "***"  # TCG Online's first and last lines


def recognises(lines: list[FileLine]) -> bool:
    filled = [line for line in lines if line.text]
    has_heading = any(_is_known_heading(line) and _is_card(below) for line, below in pairwise(filled))
    return has_heading and any(
        _is_card(line) and SET_AND_NUMBER.search(single_spaced(line.text)) for line in filled
    )


def read(lines: list[FileLine]) -> list[ListEntry]:
    filled = [line for line in lines if line.text and not line.text.startswith(BANNER)]
    items = with_bare_names(
        [_item(line, below) for line, below in zip(filled, [*filled[1:], None], strict=True)]
    )
    return main_deck([_in_cards(items, i) for i in range(len(items))])


def _is_card(line: FileLine) -> bool:
    return bool(CARD.match(single_spaced(line.text)))


def _is_known_heading(line: FileLine) -> bool:
    word, _, size = split_size(undecorated(line))
    return bool(size) and word.casefold() in FIRST_WORDS


def _item(line: FileLine, below: FileLine | None) -> ListItem:
    """The game translates its headings, so they are known by their shape and place."""
    word, separator, size = split_size(undecorated(line))
    is_remark = is_comment(line) and not _is_known_heading(line)
    if _is_card(line) or is_remark or not (separator and size) or kind_of(word) not in (None, "type"):
        return read_item(line)
    is_total = below is None and kind_of(word) is None
    return ListHeading(line, "total" if is_total else "type", count_in(line, size))


def _in_cards(items: list[ListItem], index: int) -> ListItem:
    """TCG Live's headings count lines, and the others' count cards. Restate the first kind as the second."""
    heading = items[index]
    if not isinstance(heading, ListHeading) or heading.kind != "type":
        return heading
    entries = []
    for i in range(index + 1, len(items)):
        item = items[i]
        if isinstance(item, ListEntry):
            entries.append(item)
        elif item.kind != "comment":
            break
    return ListHeading(heading.line, "type", size_of(entries)) if heading.size == len(entries) else heading
