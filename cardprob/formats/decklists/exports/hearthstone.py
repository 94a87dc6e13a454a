"""Hearthstone's export: comments such as '# 2x (1) Arcane Missiles', and then a deck code."""

import re

from cardprob.formats.decklists.items import ListEntry, count_in, is_comment
from cardprob.formats.text.lines import FileLine, single_spaced

CARD = re.compile(r"# ?(?P<count>\d+) ?[x×] \(\d+\) (?P<name>.+)")
LIKE_A_CARD = re.compile(r"# ?\d+ ?[x×(]")
DECK_CODE = re.compile(r"AAE[A-Za-z0-9+/]{5,}={0,2}")


def recognises(lines: list[FileLine]) -> bool:
    if any(DECK_CODE.fullmatch(line.text) for line in lines):
        return True
    return any(map(_card, lines)) and all(is_comment(line) for line in lines if line.text)


def read(lines: list[FileLine]) -> list[ListEntry]:
    codes = [line for line in lines if DECK_CODE.fullmatch(line.text)]
    if len(codes) > 1:
        raise codes[1].refusal("This is the code of a second deck. Give each deck a file of its own.")
    entries = [entry for line in lines if line not in codes and (entry := _entry(line))]
    if not entries:
        raise codes[0].refusal(
            "A Hearthstone deck code names no cards. Copy the deck from the game, "
            "with its lines such as '# 2x (1) Arcane Missiles'."
        )
    return [entry for entry in entries if not _is_sideboard(entry.line, entries[0].line)]


def _card(line: FileLine) -> re.Match[str] | None:
    return CARD.fullmatch(single_spaced(line.text))


def _entry(line: FileLine) -> ListEntry | None:
    if match := _card(line):
        return ListEntry(line, match["name"], count_in(line, match["count"]))
    if line.text and (not is_comment(line) or LIKE_A_CARD.match(single_spaced(line.text))):
        raise line.unreadable("Write a card as '# 2x (1) Arcane Missiles', and put '#' before anything else.")
    return None


def _is_sideboard(line: FileLine, first: FileLine) -> bool:
    """The cards held by another, such as E.T.C., are indented under it."""
    depth = _indent(line) - _indent(first)
    if depth == 1:
        raise line.refusal(
            "This card could be in the deck or in a sideboard. "
            "Line it up with the deck's first card, or indent it by two spaces."
        )
    return depth > 1


def _indent(line: FileLine) -> int:
    after_hash = line.text[1:].expandtabs(4)
    return max(len(after_hash) - len(after_hash.lstrip()), 1)
