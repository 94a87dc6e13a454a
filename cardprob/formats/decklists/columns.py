"""What the header of a table says about its columns."""

from dataclasses import dataclass

from cardprob.formats.text.cells import DELIMITERS, csv_cells
from cardprob.formats.text.headings import R_COUNT_HEADINGS
from cardprob.formats.text.lines import FileLine, shown, single_spaced

from .headings import kind_of
from .items import DeckZone

# Each list is in order of preference.
NAMES = ["card name", "cardname", "name", "card", "label"]
COUNTS = ["count", "quantity", "qty", "copies", "amount"]
VAGUE_COUNTS = ["number", "#"]  # which may instead number the rows, or the cards of a set
SETS = {"set", "set code", "set name", "edition", "expansion", "printing"}
BOARDS = {"board", "section", "zone", "location", "pile", "category", "categories"}
BOARD_ZONES: dict[str, DeckZone] = {"maybe": "side", "acquire": "side", "extra": "side", "scratchpad": "side"}
FLAGS: dict[str, DeckZone] = {
    "commander": "command",
    "is commander": "command",
    "sideboard": "side",
    "sideboarded": "side",
    "is sideboard": "side",
    "maybeboard": "side",
}
YES = {"yes", "y", "true", "x", "1", "1.0"}
NO = {"no", "n", "false", "", "-", "0", "0.0"}


@dataclass(frozen=True)
class DeckColumns:
    line: FileLine
    delimiter: str
    titles: list[str]
    name: int
    counts: list[int]  # more than one must agree


def read_header(line: FileLine) -> DeckColumns | None:
    if line.text.startswith(("# ", "//")):
        return None
    for delimiter in DELIMITERS:
        if delimiter not in line.raw:
            continue
        titles = [
            single_spaced(cell.casefold().replace("_", " ")).rstrip(":.")
            for cell in csv_cells(line, delimiter)
        ]
        counts = [i for i, title in enumerate(titles) if title in COUNTS]
        counts = (
            counts
            or [titles.index(title) for title in R_COUNT_HEADINGS + VAGUE_COUNTS if title in titles][:1]
        )
        if counts and (name := _name_column(titles, counts)) is not None:
            return DeckColumns(line, delimiter, titles, name, counts)
    return None


def _name_column(titles: list[str], counts: list[int]) -> int | None:
    for title in NAMES:
        if title in titles:
            return titles.index(title)
    # R's table has its names under any title, perhaps after its row numbers.
    if titles[counts[0] :] == ["freq"] and counts[0] and titles[:-2] in ([], [""]):
        return counts[0] - 1
    # Of two columns, the one that is not the count holds the names, whatever its title: pandas gives it none.
    if len(titles) == 2 and len(counts) == 1 and titles[counts[0]] in COUNTS:
        other = 1 - counts[0]
        return None if titles[other][:1].isdecimal() else other
    return None


def zone_of_row(line: FileLine, cells: dict[str, str]) -> DeckZone:
    """Where a row's other cells, by their titles, put its card."""
    for title, cell in cells.items():
        if title in FLAGS and _is_flagged(line, title, cell.casefold()):
            return FLAGS[title]
        if title in BOARDS:
            for value in cell.casefold().split(","):
                if (zone := _zone_of_board(line, title, value.strip())) != "main":
                    return zone
    for title, cell in cells.items():
        if title not in SETS and kind_of(cell) == "side":
            raise line.refusal(
                f"{shown(cell)} under {title!r} could put this card in the sideboard. "
                "If it does, call the column 'Board'. If not, empty the cell."
            )
    return "main"


def _is_flagged(line: FileLine, title: str, value: str) -> bool:
    if value in YES | NO or title == "commander":  # which may hold the commander's name
        return value in YES
    raise line.refusal(f"The column {title!r} must say yes or no, not {shown(value)}.")


def _zone_of_board(line: FileLine, title: str, value: str) -> DeckZone:
    kind = kind_of(value)
    if kind == "tokens" and title.startswith("categor"):
        raise line.refusal(
            "The category 'Tokens' could hold cards of the deck, or tokens to leave out. "
            "For cards, write 'Token makers'. For tokens, write 'Sideboard'."
        )
    if kind in ("side", "tokens") or value == "tokens & extras":
        return "side"
    if kind == "command":
        return "command"
    if title == "board" and value and kind is None and value not in BOARD_ZONES:
        raise line.refusal(f"The board {shown(value)} is not known. Write 'main' or 'sideboard'.")
    return BOARD_ZONES.get(value, "main")
