"""Bridge deals in Portable Bridge Notation: [Deal "N:AKQ2.543.876.JT9 ..."]."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator

from cardprob.cards.card import RANKS
from cardprob.formats.text.lines import at_line, place_of, shown
from cardprob.problems.deal import Deal
from cardprob.problems.problem import Dealt
from cardprob.support.errors import BadValue

SEATS = ["north", "east", "south", "west"]
SEAT_NAMES = {name: seat for seat in SEATS for name in (seat, seat[0])}
SUITS = "shdc"
PACK = {rank + suit for rank in RANKS for suit in SUITS}
SAME_AGAIN = "#"  # as a tag's value

SIGN_OF_PBN = re.compile(r'%\s*PBN|\[\s*[A-Za-z]\w*\s+"')
QUOTED = r'"(?:\\.|[^"\\])*+"?'
QUOTED_OR_COMMENT = re.compile(QUOTED + r"|\{[^}]*\}?|;.*")
DEAL_TAG = re.compile(r'\[\s*Deal\b\s*("(?P<deal>[^"]*)"\s*\])?', re.IGNORECASE)
EXAMPLE = "Write a seat and four hands, such as N:AKQ2.543.876.JT9 - - -."


def is_pbn(opening: Iterable[str]) -> bool:
    return any(SIGN_OF_PBN.match(line.lstrip("\ufeff \t")) for line in opening)


def pbn_orders(
    problem: Dealt, lines: Iterable[tuple[int, str]], source: str
) -> Iterator[tuple[int, list[str]]]:
    """For each deal in some numbered lines, that number and an order that gives each hand its cards."""
    if not isinstance(problem, Deal):
        raise BadValue(
            f"{source} is PBN, whose hands are sorted, and a {type(problem).__name__} needs the order of "
            "the cards. Log one shuffle a line, or state the problem as a Deal."
        )
    previous = ""
    for number, line in _without_comments(lines, source):
        for tag in DEAL_TAG.finditer(line):
            deal = previous if tag["deal"] == SAME_AGAIN else tag["deal"] or ""
            with at_line(source, number):
                order = _dealt(problem, _hands(deal))
            yield number, order
            previous = deal


def _without_comments(lines: Iterable[tuple[int, str]], source: str) -> Iterator[tuple[int, str]]:
    opened = 0  # the line of a { that is still open
    for number, line in lines:
        if line.startswith("%") and not opened:
            continue
        text = "{" + line if opened else line
        pieces = QUOTED_OR_COMMENT.findall(text)
        if not (pieces and pieces[-1].startswith("{") and not pieces[-1].endswith("}")):
            opened = 0
        elif not opened or len(pieces) > 1:
            opened = number
        yield number, QUOTED_OR_COMMENT.sub(_if_quoted, text)
    if opened:
        raise BadValue(f"{place_of(source, opened)}: this comment never ends. Close it with }}.")


def _if_quoted(found: re.Match[str]) -> str:
    """A tag's value, without any bracket that could pass for the start of another tag."""
    return found[0].replace("[", "") if found[0].startswith('"') else " "


def _hands(deal: str) -> dict[str, list[str]]:
    """The cards of each seat that is known, clockwise from north."""
    first, _, rest = deal.partition(":")
    seat, written = SEAT_NAMES.get(first.strip().lower()), rest.split()
    if seat is None or len(written) != len(SEATS):
        raise BadValue(f"{shown(deal)} is not a deal. {EXAMPLE}")
    start = SEATS.index(seat)
    hands = {SEATS[(start + i) % 4]: _cards(hand) for i, hand in enumerate(written) if hand != "-"}
    held = Counter(card for hand in hands.values() for card in hand)
    for card, times in held.items():
        if times > 1:
            raise BadValue(f"{card!r} is dealt {times} times. Correct the deal, or take it out.")
    left = sorted(PACK - held.keys())
    if len(hands) == 3 and len(left) == 13:  # the fourth hand is known after all
        return {seat: hands.get(seat, left) for seat in SEATS}
    return {seat: hands[seat] for seat in SEATS if seat in hands}


def _cards(hand: str) -> list[str]:
    holdings = hand.upper().replace("10", "T").split(".")
    if len(holdings) != len(SUITS) or not set("".join(holdings)) <= set(RANKS):
        raise BadValue(f"{shown(hand)} is not a hand. {EXAMPLE}")
    return [rank + suit for suit, ranks in zip(SUITS, holdings, strict=True) for rank in ranks]


def _dealt(problem: Deal, hands: dict[str, list[str]]) -> list[str]:
    """An order that gives each hand its own seat's cards, or else those of the next seat that is free."""
    seats = {name: SEAT_NAMES.get(name.lower()) for name in problem.hands}
    free = (seat for seat in hands if seat not in seats.values())
    order = []
    for name, size in problem.hands.items():
        seat = seats[name] or next(free, None)
        if seat is None or seat not in hands:
            raise BadValue(f"This deal has no cards for the hand {name!r}. Fill them in, or take it out.")
        if len(hands[seat]) != size:
            raise BadValue(
                f"{seat.title()} holds {len(hands[seat])} cards, but the hand {name!r} takes {size}. "
                "PBN sorts its hands, so only whole ones can be used: give each hand one seat's cards."
            )
        order += hands[seat]
    return order
