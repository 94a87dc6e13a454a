"""What the heading of a column says that it holds."""

import re
import unicodedata

from .lines import single_spaced, visible

MOST_HEADINGS = 5  # lines, with any titles, above the data
OPENING = 100  # lines, by which the layout of a long file is known

COUNT_HEADINGS = {"count", "counts", "observed", "frequency"}
R_COUNT_HEADINGS = ["n", "freq"]  # of R and dplyr. A column of something else may be called so too.
PANDAS_COUNT_HEADINGS = ["size", "0"]  # likewise

ID_WORDS = {"id", "index", "idx", "no", "nr", "num", "number", "seed", "unnamed"}
ID_HEADINGS = {"", "n", "row", "deal", "game", "trial", "shuffle", "dealid", "gameid", "handid"}

WORD = re.compile(r"[A-Z]?[a-z]+|[A-Z]+")
SPACE = re.compile(r"(?<!\d) | (?!\d)")  # one between digits keeps two numbers apart


def bare(name: str) -> str:
    """A name without what editors and spreadsheets change: case, spaces, quotes and the kind of bracket."""
    unquoted = re.sub(r"['\"\0]", "", unicodedata.normalize("NFKC", visible(name)))
    return SPACE.sub("", single_spaced(unquoted)).casefold().replace("[", "(").replace("]", ")")


def words_of(heading: str) -> list[str]:
    """Those of dealerCard, dealer_card or DEALER CARD."""
    return [word.lower() for word in WORD.findall(heading)]


def is_count_heading(heading: str) -> bool:
    return bare(heading) in (*COUNT_HEADINGS, *R_COUNT_HEADINGS, *PANDAS_COUNT_HEADINGS)


def is_id_heading(heading: str) -> bool:
    return not heading.isdecimal() and ("".join(words_of(heading)) in ID_HEADINGS or ends_as_id(heading))


def ends_as_id(heading: str) -> bool:
    """deal_id does, but card_id and no2 head cards."""
    words = words_of(heading)
    if not words or "card" in words or (heading[-1].isdigit() and words != ["unnamed"]):
        return False
    return words[-1] in ID_WORDS
