"""Telling the titles and the header of a log from its first deals."""

import re
from collections import defaultdict
from itertools import pairwise

from cardprob.cards.card import pieces, read_card
from cardprob.cards.deck import Deck
from cardprob.formats.text.cells import DELIMITER, cells_of
from cardprob.formats.text.numbers import counts_up
from cardprob.problems.deal import Deal
from cardprob.problems.problem import Dealt
from cardprob.support.errors import BadValue, CardprobError

from .suit_first import SUIT_FIRST_CARD

ENOUGH = 10**4  # characters, by which to judge a longer line
WORD = re.compile(r'[^\s,;|"]+')
LEADING_NUMBERS = re.compile(r'([ "]*+\d++"?[,;\t ])++')
CARD_LIKE = re.compile(r"[cdhs]?[TJQKA][cdhs]?|([2-9]|10)[cdhs]?", re.IGNORECASE)
NUMBERED_NAME = re.compile(r"(\D+)(\d{1,9})")


def names_cards(text: str, deck: Deck) -> bool:
    """Is everything in it a card of the deck?"""
    return all(map(deck.spelling.find, deck.spelling.split(text[:ENOUGH])))


def is_heading(line: str, deck: Deck) -> bool:
    """A title or a header has hardly any cards, so that a damaged first deal is refused and not skipped."""
    if names_cards(line, deck):
        return False
    if (numbers := LEADING_NUMBERS.match(line)) and names_cards(line[numbers.end() :], deck):
        return False
    words, cells, find = WORD.findall(line), cells_of(line), deck.spelling.find
    known = [cell for cell in cells if find(cell)]
    if 2 * len(known) > len(cells) or sum(bool(read_card(cell)) for cell in known) > 1:
        return False
    if numbers and DELIMITER.search(line) and any(map(find, cells[1:])):
        return False
    cards = sum(bool(find(word) or CARD_LIKE.fullmatch(word)) for word in words)
    if not _are_numbered_names(words):
        cards += sum(bool(SUIT_FIRST_CARD.fullmatch(word) and word[-1].isdigit()) for word in words)
    return 2 * cards < len(words) and not _is_run_of_cards(max(words, key=len), deck)


def _is_run_of_cards(word: str, deck: Deck) -> bool:
    if len(word) <= 2 or word.lower() == "data":  # which would pass for d, a ten and two aces
        return False
    if not SUIT_FIRST_CARD.sub("", word):
        return True
    run = pieces(word[:ENOUGH])
    return 2 * sum(bool(deck.spelling.find(piece)) for piece in run) > len(run)


def _are_numbered_names(words: list[str]) -> bool:
    """Headings such as c1, c2, c3 are not clubs."""
    runs = defaultdict(list)
    for word in words:
        if found := NUMBERED_NAME.fullmatch(word):
            runs[found[1]].append(int(found[2]))
    if any(b != a + 1 for run in runs.values() for a, b in pairwise(sorted(run))):
        return False
    return len(runs) == 1 or all(min(run) <= 1 for run in runs.values())


def check_column_order(header: str, problem: Dealt) -> None:
    """Under card2,card1 either card may have come first. Only a single hand is the same both ways."""
    if isinstance(problem, Deal) and len(problem.hands) == 1:
        return
    names = [found for cell in cells_of(header) if (found := NUMBERED_NAME.fullmatch(cell))]
    for left, right in pairwise(names):
        if left[1] == right[1] and int(left[2]) > int(right[2]):
            raise BadValue(f"{left[0]} comes before {right[0]}. Put the columns in the order of dealing.")


def is_header_of_digits(line: str, above: str, below: list[str], problem: Dealt) -> bool:
    """Is it 0,1,2 as pandas heads columns without names? Where that is a deal as well, it is refused."""
    cells = cells_of(line)
    has_index = len(cells) > 1 and not cells[0]
    numbers = cells[1:] if has_index else cells
    if numbers[:1] != ["0"] or not counts_up(numbers):
        return False
    if DELIMITER.search(above) and all(cells_of(above)):  # there is a header already
        return False
    if not is_deal(line, problem):
        return True
    rows = [cells_of(row) for row in below]
    if has_index:
        return any(row[0] for row in rows)
    if len(rows) > 1 and all(len(row) == len(cells) + 1 for row in rows):  # a printed DataFrame
        return counts_up([row[0] for row in rows])
    fewest = 2 if DELIMITER.search(line) else 3  # a shorter line is too common a deal
    if len(cells) >= fewest and {len(row) for row in rows} == {len(cells)}:
        raise BadValue(
            "This may be a header that numbers the columns, or a deal. "
            "Put a header such as card1,card2 in its place, or above it."
        )
    return False


def is_deal(line: str, problem: Dealt) -> bool:
    try:
        problem.score(problem.deck.order(line, problem.replace), whole=True)
    except CardprobError:
        return False
    return True
