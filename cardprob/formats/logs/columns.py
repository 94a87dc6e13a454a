"""Columns of a log, such as `player` or `winner`, that stand beside numbered cards and are not cards."""

import re
from collections.abc import Callable

from cardprob.cards.card import read_card
from cardprob.formats.text.cells import DELIMITER, DELIMITERS, cells_of
from cardprob.formats.text.headings import is_id_heading, words_of
from cardprob.support.errors import BadValue

from .ids import check_no_more_ids
from .suit_first import rank_first

CARD_WORDS = {"card", "upcard", "holecard", "draw", "hole", "flop", "river", "burn", "starter"}
NUMBERED_CARDS = CARD_WORDS | {"c", "v", "x"}  # R heads its columns V1 or X1
LABELS = {"player", "seat", "table", "round", "winner", "result", "outcome", "score", "total", "bet"}
RANK_LETTERS = set("TJQKA")


def card_columns(header: str, deals: list[str], is_deal: Callable[[str], bool]) -> re.Pattern[str] | None:
    """What matches a line and captures its cards, if it has other columns. One in doubt is refused."""
    headings, rows = cells_of(header), [cells_of(deal) for deal in deals]
    is_delimited = bool(DELIMITER.search(header))
    if not _has_numbered_cards(headings):
        return None
    if not is_delimited and all(len(row) != len(headings) for row in rows):  # a title
        return None
    cards = [at for at in range(len(headings)) if _holds_cards(headings, rows, at)]
    others = [at for at in range(len(headings)) if at not in cards]
    if not others:
        return None
    for at in others:
        is_label = _is_label(headings[at]) or is_id_heading(headings[at])
        if cards[0] < at < cards[-1] or (at < cards[0] and not is_label):
            check_no_more_ids(header)
            raise _card_or_not(headings[at])
    pattern = _capturing(cards[0], len(cards), is_delimited)
    if any(not is_deal(pattern.sub(r"\1", deal)) and is_deal(deal) for deal in deals):
        raise _card_or_not(headings[others[0]])
    return pattern


def _card_or_not(heading: str) -> BadValue:
    return BadValue(
        f"The column {heading!r} may or may not hold cards. If it does, head it "
        f"{heading + '_card'!r}. If not, take it out, or put it first and head it 'id'."
    )


def _is_label(heading: str) -> bool:
    return not LABELS.isdisjoint(words_of(heading)[-1:])


def _has_numbered_cards(headings: list[str]) -> bool:
    numbered = sum(h[-1:].isdigit() and not NUMBERED_CARDS.isdisjoint(words_of(h)[-1:]) for h in headings)
    return numbered > 1 or (numbered == 1 and len(headings) == 2)


def _holds_cards(headings: list[str], rows: list[list[str]], at: int) -> bool:
    """Does its heading say so, or do its values? Those of a `winner` may repeat a card."""
    heading, words = headings[at], words_of(headings[at])
    if not words or words[-1] in CARD_WORDS or words == ["cards"]:
        return True
    if words == ["turn"] and ["river"] in map(words_of, headings):
        return True
    if _is_label(heading) and words[-1] != "player":
        return False
    if heading[-1].isdigit() and not _is_label(heading):
        return True
    return _are_playing_cards([row[at] for row in rows if at < len(row) and row[at]])


def _are_playing_cards(cells: list[str]) -> bool:
    """Numbers alone, or letters alone, could be anything. Suits, or a mixture of ranks, could not."""
    if all(read_card(word) or read_card(rank_first(word)) for cell in cells for word in cell.split()):
        return bool(cells)
    letters = [cell.upper() for cell in cells if not cell.isdecimal()]
    return 0 < len(letters) < len(cells) and RANK_LETTERS.issuperset(letters)


def _capturing(skipped: int, kept: int, is_delimited: bool) -> re.Pattern[str]:
    marks = DELIMITERS if is_delimited else r" \t"
    gap = f"[{marks}]" if is_delimited else f"[{marks}]++"
    cell = rf'(?:"[^"\n]*+"|[^{marks}\n])*+(?:{gap}|$)'
    return re.compile(rf"^ *+(?:{cell}){{{skipped}}}((?:{cell}){{{kept}}}).*", re.MULTILINE)
