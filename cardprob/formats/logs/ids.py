"""The first columns of a log, which may number or name its deals."""

import re
from itertools import pairwise

from cardprob.cards.deck import Deck
from cardprob.formats.text.cells import DELIMITER, cells_of
from cardprob.formats.text.headings import ends_as_id, is_id_heading, words_of
from cardprob.support.errors import BadValue

from .headers import names_cards
from .suit_first import rank_first

NUMBER = re.compile(r'^[ "]*+(\d{1,40})(?:"?[,;\t| ]|[:.)][\t ])', re.MULTILINE)
NAME = re.compile(r'^ *+("[^"\n]*+"|[^,;\t|\n]*+)[,;\t|]', re.MULTILINE)
SPACED_NAME = re.compile(r'^ *+("[^"\n]*+"|\S++) ', re.MULTILINE)

LONG_RUN = 10  # of numbers that count up, which no cards do by chance


def id_column(header: str, deals: list[str], deck: Deck, is_first: bool) -> re.Pattern[str] | None:
    """What matches the first cell of each deal, if that is no card. If it might be either, it is refused."""
    headings = cells_of(header)
    if _heads_cards(header, deals):
        return None
    if is_first:
        is_declared = _lacks_first_heading(header, deals) or _has_id_heading(header)
    else:  # after an id, `deal` is likelier to head the cards
        is_declared = len(headings) > 1 and ends_as_id(headings[0])
        if not is_declared and len(deals) < LONG_RUN:
            return None
    numbers = [found[1] for deal in deals if (found := NUMBER.match(deal))]
    if numbers and is_declared:
        return NUMBER
    if len(numbers) == len(deals):
        has_header = len(headings) > 1 and not headings[0].isdecimal()
        return NUMBER if _are_deal_numbers(numbers, deals, has_header, deck) else None
    pattern = NAME if DELIMITER.search(deals[0]) else SPACED_NAME
    names = [found[1].strip('"') for deal in deals if (found := pattern.match(deal))]
    if len(names) == len(deals) and _are_deal_names(names, is_declared, deck):
        return pattern
    return None


def without_first_heading(header: str, deals: list[str]) -> str:
    headings = cells_of(header)
    if not headings or (len(headings) < len(cells_of(deals[0])) and not is_id_heading(headings[0])):
        return header
    pattern = NAME if DELIMITER.search(header) else SPACED_NAME
    return pattern.sub("", header, count=1)


def check_no_more_ids(header: str) -> None:
    """Between cards, the digits of an id could pass for more of them."""
    for heading in cells_of(header)[1:-1] if DELIMITER.search(header) else ():
        if ends_as_id(heading):
            raise BadValue(f"The column {heading!r} seems to hold ids. Put it first, or take it out.")


def _heads_cards(header: str, deals: list[str]) -> bool:
    """Do the headings begin as card1, card2 do, with none left out?"""
    headings = cells_of(header)
    if len(headings) < 2 or all(len(cells_of(deal)) == len(headings) + 1 for deal in deals):
        return False
    if headings[:2] == ["0", "1"]:
        return True
    return "".join(words_of(headings[0])) == "".join(words_of(headings[1])) != ""


def _has_id_heading(header: str) -> bool:
    """Words between spaces may be a title, such as `Game log`."""
    return bool(DELIMITER.search(header)) and is_id_heading(cells_of(header)[0])


def _lacks_first_heading(header: str, deals: list[str]) -> bool:
    """R's write.table quotes its headings and its row names, and gives those no heading."""
    rows = [cells_of(deal) for deal in deals]
    if not all(line.startswith('"') for line in [header, *deals]):
        return False
    is_short = all(len(row) == len(cells_of(header)) + 1 for row in rows)
    return is_short and len({row[0] for row in rows}) == len(rows)


def _are_deal_numbers(cells: list[str], deals: list[str], has_header: bool, deck: Deck) -> bool:
    steps = [b - a for a, b in pairwise(map(int, cells))]
    is_counting, is_rising = set(steps) == {1}, bool(steps) and min(steps) > 0
    from_start = int(cells[0]) <= 1
    if is_counting and has_header and from_start:
        return True
    if not all(names_cards(cell, deck) for cell in cells):
        return is_counting or (is_rising and (has_header or len(cells) >= LONG_RUN))
    if all(map(deck.spelling.find, cells)):
        if has_header:
            may_be = is_counting or (is_rising and len(cells) > 3)
        else:
            may_be = is_counting and len(cells) >= (3 if from_start else LONG_RUN)
    elif is_counting and (has_header or len(cells) >= LONG_RUN):
        return True
    else:  # numbers that are cards only if they are cut into digits
        may_be = is_counting or _stand_out(cells, deals, deck) or (is_rising and len(cells) > 3)
    if may_be:
        raise BadValue(
            "The first column could hold deal numbers or cards. Say which with a header: "
            "id,card1,card2 or card1,card2,card3."
        )
    return False


def _stand_out(cells: list[str], deals: list[str], deck: Deck) -> bool:
    """Are these long numbers, which run as ids do, beside cards that have a cell each?"""
    numbers = list(map(int, cells))
    if 2 * len(set(numbers)) <= len(numbers) and numbers != sorted(numbers):
        return False
    return all(deck.spelling.find(cell) for deal in deals for cell in cells_of(deal)[1:] if cell)


def _are_deal_names(names: list[str], is_declared: bool, deck: Deck) -> bool:
    """Are they ids such as g1 and g2? A column of misspelt cards must not pass for those."""
    if all(names_cards(name, deck) or names_cards(rank_first(name), deck) for name in names):
        return False
    if is_declared:
        return 2 * sum(names_cards(name, deck) for name in names) < len(names)
    numbers = [re.sub(r"\D", "", name)[-18:] for name in names]
    if not all(numbers) or len({re.sub(r"\d", "", name) for name in names}) > 1:
        return False
    return {b - a for a, b in pairwise(map(int, numbers))} == {1} and not names[0][0].isdigit()
