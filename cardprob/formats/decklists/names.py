"""A card's name, apart from the set, number, finish and tags that programs write around it."""

import re
from dataclasses import replace

from cardprob.formats.text.lines import single_spaced

from .headings import kind_of
from .items import DeckZone, ListEntry, ListHeading, ListItem

SET_IN_FRONT = re.compile(r"\[(\w{2,6}([#:][^\]]*)?)?\] ?")  # [M10], [M10#146], [M10:146] or []
SET_AND_NUMBER = re.compile(
    r" [(\[](?P<set>\w{2,6})[)\]] (?P<number>(?=\S*\d)[^\s()\[\]<>{}]+)$"
)  # (M10) 146
SET_WITH_HASH = re.compile(r" \(\w{2,6} #\d+\)$")  # (Set1 #12)
SET_CODE = r"(?![1-9]\d*\b)[A-Z0-9_]{2,6}"  # M10 or 10E, but not the 12 that numbers a card
UPPER_SET = re.compile(rf" \({SET_CODE}\)$")
SET_TAG = re.compile(rf"\[{SET_CODE}\]")
LOWER_SET_ANYWHERE = re.compile(r"\([a-z0-9]{3,5}\)")
LOWER_SET = re.compile(rf" {LOWER_SET_ANYWHERE.pattern}$")
LOWER_SET_WITH_YEAR = re.compile(r" \([a-z]{1,2}\d\d\)$")  # (m21)
ARTWORK = re.compile(r" \(\d\)$")  # Magic Workstation's "Plains (1)"
FINISH = re.compile(r"\*\w+\*|\(F\)|\[[Ff]oil\]")
TAG_OPENERS = {"]": " [", ">": " <", "^": " ^"}
BARE_CODE = re.compile(rf"[(\[]({SET_CODE})[)\]]")
CODE_WITH_DIGIT = re.compile(r"(?=.*\d)\w{3}")  # M10, MH2 or 10E, which is no word
BASIC_LANDS = {"plains", "island", "swamp", "mountain", "forest", "wastes"}


def is_basic_land(name: str) -> bool:
    return name.casefold().removeprefix("snow-covered ") in BASIC_LANDS


def split_comment(text: str) -> tuple[str, str]:
    """The text before a ' #' that is outside any brackets, and the text after it."""
    depth = 0
    for i, character in enumerate(text):
        if character in "([":
            depth += 1
        elif character in ")]":
            depth = max(depth - 1, 0)
        elif character == "#" and depth == 0 and text[i - 1 : i].isspace():
            return text[:i].rstrip(), text[i:]
    return text, ""


def with_bare_names(items: list[ListItem]) -> list[ListItem]:
    """Leave only the name in each entry, and follow any tag that takes it out of the deck."""
    entries = [item for item in items if isinstance(item, ListEntry)]
    lower_sets, upper_sets = _has_lower_sets(entries), any(map(_shows_upper_sets, entries))
    return [item if isinstance(item, ListHeading) else _bare(item, lower_sets, upper_sets) for item in items]


def _shows_upper_sets(entry: ListEntry) -> bool:
    """Only the rest of the file tells the set in 'Opt [DOM]' from the colour in 'Strike [RED]'."""
    name, tags = _split_tags(single_spaced(entry.name))
    if SET_AND_NUMBER.search(name):
        return True
    codes = BARE_CODE.findall(entry.name)
    is_magic = is_basic_land(_without_set(name, lower_sets=False)) or any(map(FINISH.fullmatch, tags))
    return bool(codes) and (is_magic or any(map(CODE_WITH_DIGIT.fullmatch, codes)))


def _has_lower_sets(entries: list[ListEntry]) -> bool:
    """Only the rest of the file tells the set in 'Opt (xln)' from the colour in 'Snatch (red)'."""
    with_sets = [entry for entry in entries if LOWER_SET_ANYWHERE.search(entry.name)]
    return 2 * len(with_sets) > len(entries) and any(map(_shows_lower_sets, with_sets))


def _shows_lower_sets(entry: ListEntry) -> bool:
    name, tags = _split_tags(single_spaced(entry.name))
    if match := SET_AND_NUMBER.search(name):
        return match["set"].islower()
    if LOWER_SET_WITH_YEAR.search(name):
        return True
    return entry.style == "certain" and bool(tags and LOWER_SET.search(name))


def _bare(entry: ListEntry, lower_sets: bool, upper_sets: bool) -> ListEntry:
    written = single_spaced(entry.name)
    untagged, tags = _split_tags(written)
    name = _without_set(untagged, lower_sets) or written
    zones = [zone for zone in (entry.zone, *map(_zone_of_tag, tags)) if zone != "main"]
    codes = [] if upper_sets else BARE_CODE.findall(written.replace(name, "", 1))
    aside = " ".join([_aside(untagged, tags), *codes]).strip()
    return replace(
        entry,
        name=name,
        style=entry.style if name == written else "certain",
        zone=zones[0] if zones else "main",
        aside="" if lower_sets else aside,  # beside such sets, Archidekt writes categories
    )


def _aside(name: str, tags: list[str]) -> str:
    """What is cut from a name but may say which card it is, as in 'Snatch [red]'."""
    if match := SET_AND_NUMBER.search(name):
        # Magic's reprints in The List are numbered M10-146. Other games number the card itself so.
        return match["number"] if "-" in match["number"] and match["set"].upper() != "PLST" else ""
    if any(map(SET_TAG.fullmatch, tags)):  # MTGGoldfish's "<showcase> [M10]"
        tags = [tag for tag in tags if not tag.startswith("<")]
    if (match := SET_IN_FRONT.match(name)) and match[1] and not match[2]:
        tags = [*tags, match[0].strip()]
    unknown = [
        tag for tag in tags if tag[0] in "[<" and not (SET_TAG.fullmatch(tag) or FINISH.fullmatch(tag))
    ]
    return " ".join(tag[1:-1] for tag in unknown)


def _without_set(name: str, lower_sets: bool) -> str:
    if match := SET_IN_FRONT.match(name):
        name = ARTWORK.sub("", name[match.end() :])
    endings = [SET_AND_NUMBER, SET_WITH_HASH, UPPER_SET] + ([LOWER_SET] if lower_sets else [])
    for ending in endings:
        if match := ending.search(name):
            return name[: match.start()]
    return name


def _split_tags(text: str) -> tuple[str, list[str]]:
    """The text before its closing tags, such as '*F* [Ramp] ^Have^', and those tags."""
    tags = []
    end = len(text)
    while end > 0:
        opener = TAG_OPENERS.get(text[end - 1])
        start = text.rfind(opener or (" (" if text[end - 1] == ")" else " "), 0, end - 1)
        tag = text[start + 1 : end]
        if start < 0 or not (opener or FINISH.fullmatch(tag) or _board_in(tag)):
            break
        tags.append(tag)
        end = start
    return text[:end], tags


def _board_in(tag: str) -> DeckZone | None:
    """The board that a tag such as '(sideboard)' or '(main)' names."""
    if not (tag.startswith("(") and tag.endswith(")")):
        return None
    kind = kind_of(tag[1:-1])
    if kind == "side":
        return "side"
    return "main" if kind == "main" and "main" in tag.casefold() else None


def _zone_of_tag(tag: str) -> DeckZone:
    tag = tag.casefold()
    if tag == "*cmdr*":
        return "command"
    if not tag.startswith("["):
        return _board_in(tag) or "main"
    categories = [category.partition("{")[0] for category in tag.strip("[]").split(",")]
    if "command" in map(kind_of, categories):
        return "command"
    if "side" in map(kind_of, categories):
        return "side"
    return "side" if any(word in tag for word in ("sideboard", "maybeboard", "nodeck")) else "main"
