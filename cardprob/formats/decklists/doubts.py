"""Lines such as '24 Lands' or 'Burn: 8', which look like a card but may be a heading, title or footer."""

import re
from collections.abc import Iterator

from cardprob.formats.text.lines import shown
from cardprob.support.errors import BadValue

from .headings import kind_of
from .items import ListEntry, ListHeading, ListItem, size_of
from .names import is_basic_land
from .sections import CardRun

SIZE = re.compile(r"(cards|total)\b", re.IGNORECASE)  # as in "45 cards (min 45)"
YEARS = range(1990, 2100)
MOST_COPIES = 4  # of a card, in most games
USUAL_DECK = 60
LARGEST_DECK = 250  # in any format that people play


def settled(items: list[ListItem]) -> list[ListItem]:
    """Turn the entries that are plainly headings into headings, and refuse those that could be either."""
    entries = {i: item for i, item in enumerate(items) if isinstance(item, ListEntry) and item.zone == "main"}
    types = {i: entry for i, entry in entries.items() if kind_of(entry.name) == "type"}
    summed = {i: entry for i, entry in types.items() if _sums_up(entry, _blocks_under(items, i))}
    stated = {item.size for item in items if isinstance(item, ListHeading) and item.kind in ("main", "total")}
    as_cards = size_of(_before_sideboard(items))
    if as_cards in stated:
        return items
    if as_cards - size_of(summed.values()) not in stated:
        _check_titles(items, entries)
        _check_own_headings(items, entries, has_headings=bool(summed))
        if not _are_headings(items, types, summed):
            _check_are_cards(items, types, summed)
            return items
    return [
        ListHeading(item.line, "type", summed[i].count) if i in summed else item
        for i, item in enumerate(items)
    ]


def check_footer(entries: list[ListEntry], runs: list[CardRun]) -> None:
    """Refuse closing lines that may describe the deck, such as '9 influence spent' or 'Price: 120'."""
    for run in reversed(runs):  # a footer may have blank lines of its own
        closing = [entry for entry in run.entries if entry.zone == "main"]
        entries = entries[: -len(closing)]
        _check_closing(entries, closing, is_set_apart=run.heading.kind in ("blank", "comment", "total"))
        if any(map(_is_named, closing)):
            return


def _check_closing(above: list[ListEntry], closing: list[ListEntry], is_set_apart: bool) -> None:
    """A card may be set apart, or change the list's form, or be its first phrase. Two raise the doubt."""
    size, styles = size_of([*above, *closing]), {entry.style for entry in above}
    has_only_names = all(map(_is_named, above))
    for entry in closing:
        if styles and entry.style not in ("certain", "row") and not _is_basic_land(entry):
            is_apart = entry is closing[0] and is_set_apart
            is_phrase = has_only_names and _is_phrase(entry)
            is_size = SIZE.match(entry.name) and (entry.name[0].islower() or 2 * entry.count == size)
            if is_size or is_apart + is_phrase + (entry.style not in styles) > 1:
                raise _heading_or_card(entry, "a footer")
        styles.add(entry.style)
        has_only_names &= _is_named(entry)


def _is_phrase(entry: ListEntry) -> bool:
    """A type of card, as in '56 other', is how people fill up a deck."""
    is_filler = kind_of(entry.name) == "type" and " " not in entry.name and entry.style != "colon"
    return not _is_named(entry) and not is_filler


def _is_named(entry: ListEntry) -> bool:
    """Whether it is written as programs write a card, and not as they write a figure about the deck."""
    return not entry.name[0].islower() and entry.style != "colon"


def _heading_or_card(entry: ListEntry, other: str = "a heading") -> BadValue:
    kept = entry.line.text if other in ("a title", "a footer") else entry.name
    return entry.line.refusal(
        f"{shown(entry.line.text)} could be a card or {other}. For a card, write "
        f"{shown(f'{entry.count}x {entry.name}')}. For {other}, write {shown(f'// {kept}')}."
    )


def _before_sideboard(items: list[ListItem]) -> Iterator[ListEntry]:
    for item in items:
        if isinstance(item, ListHeading) and item.kind == "side":
            return
        if isinstance(item, ListEntry) and item.zone == "main":
            yield item


def _blocks_under(items: list[ListItem], index: int) -> list[list[ListEntry]]:
    """The cards from here to the next heading or type of card, split at blank lines and comments."""
    blocks: list[list[ListEntry]] = [[]]
    for i in range(index + 1, len(items)):
        item = items[i]
        if isinstance(item, ListHeading):
            if item.kind not in ("blank", "comment", "total"):
                break
            blocks.append([])
        elif kind_of(item.name) == "type":
            break
        elif item.zone == "main":
            blocks[-1].append(item)
    return [block for block in blocks if block]


def _sums_up(entry: ListEntry, blocks: list[list[ListEntry]]) -> bool:
    total = 0
    for block in blocks:
        total += size_of(block)
        if total == entry.count:
            return True
    return False


def _is_basic_land(entry: ListEntry) -> bool:
    return is_basic_land(entry.name)


def _looks_like_heading(items: list[ListItem], index: int, entry: ListEntry) -> bool:
    """Whether something other than its number sets a type of card above the lines under it."""
    cards = [card for block in _blocks_under(items, index) for card in block]
    if "land" in entry.name.casefold() and any(map(_is_basic_land, cards)):
        return True
    return entry.style == "colon" and bool(cards) and cards[0].style != "colon"


def _are_headings(items: list[ListItem], types: dict[int, ListEntry], summed: dict[int, ListEntry]) -> bool:
    """Every type must be the sum of the cards under it. One such sum alone may be chance."""
    if len(summed) < len(types):
        return False
    if any(_looks_like_heading(items, i, entry) for i, entry in types.items()):
        return True
    # "20 lands, 20 ramp, 10 spells, 10 draw" adds up too, but has no line that is a few copies of one card.
    cards = [card for i in types for block in _blocks_under(items, i) for card in block]
    return len(types) > 1 and any(card.count <= MOST_COPIES for card in cards)


def _check_are_cards(
    items: list[ListItem], types: dict[int, ListEntry], summed: dict[int, ListEntry]
) -> None:
    doubtful = {i: entry for i, entry in types.items() if entry.style != "certain"}
    for i, entry in doubtful.items():
        if i not in summed and _looks_like_heading(items, i, entry):
            under = sum(map(size_of, _blocks_under(items, i)))
            raise _heading_or_card(entry, f"a heading over {under} cards")
    for i, entry in doubtful.items():
        if i in summed:
            raise _heading_or_card(entry)


def _check_own_headings(items: list[ListItem], entries: dict[int, ListEntry], has_headings: bool) -> None:
    """Refuse a name of the writer's own, such as 'Burn: 8', that stands over cards as a heading would."""
    for i, entry in entries.items():
        if entry.style in ("certain", "row") or kind_of(entry.name) == "type" or _is_basic_land(entry):
            continue
        opens_block = i - 1 not in entries
        if entry.style == "colon" and (cards := _run_under(items, i, until_colon=True)):
            stands_out = opens_block or has_headings or entry.count > MOST_COPIES
            if (stands_out and size_of(cards) == entry.count) or (opens_block and len(cards) > 1):
                raise _heading_or_card(entry)
        elif opens_block and entry.count > MOST_COPIES:
            cards = _run_under(items, i, until_colon=False)
            is_one_of_several = has_headings or len(cards) + 1 < len(entries)
            if len(cards) > 1 and size_of(cards) == entry.count and is_one_of_several:
                raise _heading_or_card(entry)


def _run_under(items: list[ListItem], index: int, until_colon: bool) -> list[ListEntry]:
    """The first unbroken run of cards after this one."""
    cards: list[ListEntry] = []
    for i in range(index + 1, len(items)):
        item = items[i]
        if isinstance(item, ListHeading):
            if cards or item.kind != "blank":
                break
        elif kind_of(item.name) == "type" or (until_colon and item.style == "colon"):
            break
        else:
            cards.append(item)
    return cards


def _check_titles(items: list[ListItem], entries: dict[int, ListEntry]) -> None:
    """Refuse '2024 Worlds', '60 Card Burn', and an '8 Rack' that stands alone above a whole deck."""
    large = [entry for entry in entries.values() if entry.count > LARGEST_DECK]
    if len(entries) > len(large) and all(entry.count in YEARS for entry in large):
        for entry in large:
            if entry.style not in ("certain", "row"):
                raise _heading_or_card(entry, "a title")
    index = min(entries, default=None)
    if index is None or entries[index].style != "count first" or _is_basic_land(entries[index]):
        return
    first = entries[index]
    names_size = first.count > MOST_COPIES and first.name.casefold().startswith(("card ", "cards "))
    rest = [entry for entry in _before_sideboard(items) if entry is not first]
    stands_alone = index + 1 not in entries and index + 3 in entries and first.count > 1
    if names_size or (stands_alone and size_of(rest) == USUAL_DECK and kind_of(first.name) != "type"):
        raise _heading_or_card(first, "a title")
