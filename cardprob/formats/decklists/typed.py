"""Plain text: typed lists, and what Arena, MTGO, Magic Workstation and the deck-building sites export."""

import re
from dataclasses import replace

from cardprob.formats.text.cells import csv_cells
from cardprob.formats.text.lines import FileLine, shown, single_spaced
from cardprob.formats.text.numbers import WHOLE

from .headings import kind_of, read_heading, split_size, undecorated
from .items import EntryStyle, ListEntry, ListHeading, ListItem, count_in
from .names import split_comment, with_bare_names
from .outline import main_deck

# Each is matched against a line whose spaces are single.
BULLETS = ("- ", "* ", "• ")
FORMS: list[tuple[EntryStyle, re.Pattern[str]]] = [
    ("certain", re.compile(r"(?P<count>\d+) ?[xX×] (?P<name>.+)")),  # 4x Name
    ("certain", re.compile(r"(?P<count>\d+) ?[x×](?P<name>[A-Z].*)")),  # 4xName
    ("count first", re.compile(r"(?P<count>\d+) (?P<name>.+)")),  # 4 Name
    ("certain", re.compile(r"(?P<name>[^,].*) [xX×] ?(?P<count>\d+)")),  # Name x4
    ("colon", re.compile(r"(?P<name>[^,].*): ?(?P<count>\d+)")),  # Name: 4
    ("cells", re.compile(r"(?P<name>[^,].*\D),(?P<count>\d+)")),  # Name, with a comma,4
]
SECOND_COUNT = re.compile(r"( [x×]|: ?)\d+$")
SECOND_CARD = re.compile(r"[,;] \d+x? [^\W\d]")
THOUSANDS = re.compile(r"^\d{1,3}(,\d{3}| 000) |: ?\d{1,3},\d{3}$")
BARE_COMMA = re.compile(r",[^\s\d]")
ADD_HEADER = "Add a header that names the columns, such as 'name,count' or 'count,name,set'."


def read(lines: list[FileLine]) -> list[ListEntry]:
    return main_deck(with_bare_names([read_item(line) for line in _without_about(lines)]))


def _without_about(lines: list[FileLine]) -> list[FileLine]:
    """Leave out Arena's 'About', and the deck's name under it."""
    kept = []
    in_about = False
    for line in lines:
        if undecorated(line).casefold() == "about":
            in_about = True
        elif not (in_about and line.text.startswith("Name")):
            in_about = in_about and not line.text
            kept.append(line)
    return kept


def read_item(line: FileLine) -> ListItem:
    if heading := read_heading(line):
        return heading
    text, comment = split_comment(line.text)
    if comment and (heading := read_heading(replace(line, text=text))):
        return heading
    if text[:3].upper() == "SB:":
        return replace(_entry(line, text[3:].strip()), zone="side", style="certain")
    if "#!commander" in comment.casefold():
        return replace(_entry(line, text), zone="command", style="certain")
    return card_or_total(_entry(line, text))


def card_or_total(entry: ListEntry) -> ListItem:
    """'Total,60' and 'Sideboard,15' have the shape of a card, but state a size."""
    kind = kind_of(entry.name)
    if entry.style != "certain" and kind in ("total", "side"):
        return ListHeading(entry.line, kind, entry.count)
    return entry


def _entry(line: FileLine, text: str) -> ListEntry:
    if THOUSANDS.search(text):
        raise line.unreadable("Write a count without separators, as in '1000 Name', or else '1x 000 Name'.")
    return _from_cells(line, text) or _from_words(line, text)


def _from_cells(line: FileLine, text: str) -> ListEntry | None:
    """A row of a two-column table that has no header."""
    for delimiter in ",;\t":
        cells = csv_cells(replace(line, raw=text), delimiter)
        if len(cells) != 2 or not all(cells):
            continue
        first, second = cells
        if WHOLE.fullmatch(first) and WHOLE.fullmatch(second):
            raise line.refusal(f"{shown(text)} has two numbers. Add a header, 'name,count' or 'count,name'.")
        if WHOLE.fullmatch(first):
            return ListEntry(line, second, count_in(line, first), "cells")
        if WHOLE.fullmatch(second):
            return ListEntry(line, first, count_in(line, second), "cells")
    return None


def _from_words(line: FileLine, text: str) -> ListEntry:
    words = single_spaced(text)
    if words.startswith(BULLETS):
        words = words[2:]
    for style, form in FORMS:
        if match := form.fullmatch(words):
            entry = ListEntry(line, match["name"].strip(), count_in(line, match["count"]), style)
            _check_one_reading(entry, text)
            return entry
    word, _, size = split_size(undecorated(line))
    card = f"{size}x {word}" if word and size and not word[0].isdecimal() else "4 Lightning Bolt"
    raise line.unreadable(
        f"Write a whole count and a name, such as {shown(card)}. Put '//' before a title or a heading."
    )


def _check_one_reading(entry: ListEntry, text: str) -> None:
    line, name = entry.line, entry.name
    last_column = text.rpartition("\t")[2].strip()
    is_third_column = text.count("\t") > 1 and name.endswith(f" {last_column}")
    if is_third_column and with_bare_names([entry]) == [entry]:
        raise line.unreadable(ADD_HEADER)
    if entry.style == "cells" and BARE_COMMA.search(name):
        raise line.unreadable(ADD_HEADER)
    if entry.style != "count first":
        return
    as_one_card = shown(f"{entry.count}x {name}")
    if SECOND_CARD.search(name):
        raise line.unreadable(f"Give each card a line of its own. If this is one card, write {as_one_card}.")
    if match := SECOND_COUNT.search(name):
        by_last = shown(f"{match[0].strip(' x×:')}x {entry.count} {name[: match.start()]}")
        raise line.unreadable(f"Either number could be the count. Write {as_one_card} or {by_last}.")
