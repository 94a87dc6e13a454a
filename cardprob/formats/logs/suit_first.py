"""Cards that are written suit first, such as SA, H10 or ♠A."""

import re

SUIT = "[cdhs♣♧♦♢♥♡♠♤]\ufe0f?"
RANK = "10|[2-9TJQKA]"
SUIT_FIRST_CARD = re.compile(f"({SUIT})({RANK})", re.IGNORECASE)


def rank_first(text: str) -> str:
    """The same cards as a deck reads them.

    >>> rank_first("SA H10 ♣2")
    'AS 10H 2♣'
    """
    parts = SUIT_FIRST_CARD.split(text)  # in threes: what lies between, a suit, a rank
    parts[1::3], parts[2::3] = parts[2::3], parts[1::3]
    return "".join(parts)
