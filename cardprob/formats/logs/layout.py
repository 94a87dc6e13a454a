"""How a log is laid out, as its opening lines show: what to skip, and how its cards are written."""

import re
from dataclasses import dataclass, field

from cardprob.cards.deck import Deck
from cardprob.formats.text.headings import MOST_HEADINGS
from cardprob.formats.text.lines import at_line, is_blank, trimmed, uncommented
from cardprob.problems.problem import Dealt

from .columns import card_columns
from .headers import check_column_order, is_deal, is_header_of_digits, is_heading, names_cards
from .ids import check_no_more_ids, id_column, without_first_heading
from .suit_first import rank_first

MOST_ID_COLUMNS = 3


@dataclass
class LogLayout:
    header_line: int = 0  # the last line above the deals
    ids: list[re.Pattern[str]] = field(default_factory=list)
    columns: re.Pattern[str] | None = None  # captures the cards, if other columns are left after the ids
    is_suit_first: bool = False

    def cards(self, text: str) -> str:
        """One line or many, with nothing left but cards that a deck can read."""
        text = uncommented(text)
        for pattern in self.ids:
            text = pattern.sub("", text)
        if self.columns:
            text = self.columns.sub(r"\1", text)
        return rank_first(text) if self.is_suit_first else text


def layout_of(opening: dict[int, str], problem: Dealt, source: str) -> LogLayout:
    """The layout of a log that begins with these lines, by their numbers."""
    lines = {number: uncommented(trimmed(line)) for number, line in opening.items() if not is_blank(line)}
    header_line = _header_line(lines, problem, source)
    layout, header = LogLayout(header_line), lines.get(header_line, "")
    deals = [line for number, line in lines.items() if number > header_line]
    while deals and len(layout.ids) < MOST_ID_COLUMNS:
        with at_line(source, header_line or min(lines)):
            pattern = id_column(header, deals, problem.deck, is_first=not layout.ids)
        if pattern is None:
            break
        layout.ids.append(pattern)
        header, deals = without_first_heading(header, deals), [pattern.sub("", deal) for deal in deals]
    with at_line(source, header_line):
        layout.columns = card_columns(
            header, deals, lambda deal: is_deal(deal, problem) or is_deal(rank_first(deal), problem)
        )
        if layout.columns:
            header, *deals = [layout.columns.sub(r"\1", line) for line in [header, *deals]]
        check_no_more_ids(header)
        check_column_order(header, problem)
    layout.is_suit_first = _is_suit_first(deals, problem.deck)
    return layout


def _header_line(lines: dict[int, str], problem: Dealt, source: str) -> int:
    texts, last = list(lines.values()), 0
    for at, number in enumerate(list(lines)[:MOST_HEADINGS]):
        line, below = texts[at], texts[at + 1 :]
        with at_line(source, number):
            if is_header_of_digits(line, texts[at - 1] if at else "", below, problem):
                return number
        if _is_suit_first([line, *below], problem.deck) and names_cards(rank_first(line), problem.deck):
            break
        if not is_heading(line, problem.deck):
            break
        last = number
    return last


def _is_suit_first(deals: list[str], deck: Deck) -> bool:
    """Only if nothing reads as it stands, for to a coin HT is two tosses and not the ten of hearts."""
    if any(names_cards(deal, deck) for deal in deals):
        return False
    return any(names_cards(rank_first(deal), deck) for deal in deals)
