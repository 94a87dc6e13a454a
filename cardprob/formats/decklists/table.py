"""CSV with a header that names its columns, as spreadsheets, MTGO and the deck-building sites save it."""

import csv
from collections.abc import Iterator
from itertools import pairwise

from cardprob.formats.text.cells import csv_cells
from cardprob.formats.text.lines import FileLine, shown
from cardprob.formats.text.numbers import WHOLE
from cardprob.support.errors import BadValue

from .columns import NAMES, SETS, VAGUE_COUNTS, DeckColumns, read_header, zone_of_row
from .headings import kind_of, read_heading
from .items import ListEntry, ListHeading, ListItem, count_in, is_comment
from .names import split_comment, with_bare_names
from .outline import main_deck
from .typed import card_or_total, read_item


def recognises(lines: list[FileLine]) -> bool:
    return any(map(read_header, lines))


def read(lines: list[FileLine]) -> list[ListEntry]:
    headers = {i: columns for i, line in enumerate(lines) if (columns := read_header(line))}
    items = [_above_header(line) for line in lines[: min(headers)]]
    for start, end in pairwise([*headers, len(lines)]):
        items += _table(headers[start], lines[start + 1 : end])
    return main_deck(with_bare_names(items))


def _above_header(line: FileLine) -> ListItem:
    """A title is skipped, unless it reads as a card."""
    try:
        item = read_item(line)
    except BadValue:
        return ListHeading(line, "comment")
    if isinstance(item, ListEntry):
        raise line.refusal(
            f"{shown(line.text)} could be a card or a title. "
            "Move a card below the header, or put '//' before a title."
        )
    return item


def _table(columns: DeckColumns, lines: list[FileLine]) -> list[ListItem]:
    rows = list(_rows(columns.delimiter, lines))
    ignored = {columns.titles[columns.name]} | _sideboard_counts(columns, rows)
    items = [_item(columns, line, cells, ignored) for line, cells in rows]
    _check_count_column(columns, [item.count for item in items if isinstance(item, ListEntry)])
    return items


def _rows(delimiter: str, lines: list[FileLine]) -> Iterator[tuple[FileLine, list[str]]]:
    """Each row's first line, and its cells. A quoted cell may run over several lines."""
    texts = [line.raw + "\n" for line in lines]
    reader = csv.reader(texts, delimiter=delimiter, skipinitialspace=True)
    start = 0
    try:
        for row in reader:
            if reader.line_num > start + 1:  # a quote left open would swallow the rows below
                next(csv.reader(texts[start : reader.line_num], reader.dialect, strict=True))
            yield lines[start], [cell.strip() for cell in row]
            start = reader.line_num
    except csv.Error:
        raise lines[start].unreadable("Close the quote that opens on this line.") from None


def _sideboard_counts(columns: DeckColumns, rows: list[tuple[FileLine, list[str]]]) -> set[str]:
    """The title 'sideboard', if that column counts further copies and is not a yes or a no."""
    if "sideboard" not in columns.titles:
        return set()
    index = columns.titles.index("sideboard")
    values = [(line, cells[index]) for line, cells in rows if index < len(cells)]
    numbers = {count_in(line, value) for line, value in values if WHOLE.fullmatch(value)}
    if max(numbers, default=0) == 1:
        raise columns.line.refusal(
            "A 1 under 'Sideboard' could mean yes, or one more copy. "
            "Call the column 'Sideboarded' for the first, or 'Sideboard count' for the second."
        )
    return {"sideboard"} if any(numbers) else set()


def _item(columns: DeckColumns, line: FileLine, cells: list[str], ignored: set[str]) -> ListItem:
    cells = cells + [""] * (len(columns.titles) - len(cells))
    name, count = cells[columns.name], split_comment(cells[columns.counts[0]])[0]
    is_remark = is_comment(line) and not (WHOLE.fullmatch(count) and line.text[1:2].isalnum())
    if is_remark or not WHOLE.fullmatch(count):
        return _other_line(columns, line, count)
    if not name:
        return _unnamed(line, cells, count)
    _check_row(columns, line, cells)
    others = {title: cell for title, cell in zip(columns.titles, cells, strict=False) if title not in ignored}
    return card_or_total(ListEntry(line, name, count_in(line, count), "row", zone_of_row(line, others)))


def _other_line(columns: DeckColumns, line: FileLine, count: str) -> ListItem:
    """A heading, a total or a typed card among the rows."""
    if heading := read_heading(line):
        return heading
    cells = [cell for cell in csv_cells(line, columns.delimiter) if cell]
    is_typed = columns.delimiter not in line.text.replace(", ", " ")
    if is_typed or kind_of(cells[0]) == "total":
        return read_item(line)
    raise line.unreadable(f"Its count must be a whole number, such as 4, not {shown(count)}.")


def _unnamed(line: FileLine, cells: list[str], count: str) -> ListHeading:
    """A count with no name is the sum of its column, unless the row describes a card."""
    words = [cell for cell in cells if any(character.isalpha() for character in cell)]
    if any(kind_of(word.rstrip(":")) != "total" for word in words):
        raise line.unreadable("Give the card a name.")
    return ListHeading(line, "total", count_in(line, count))


def _check_row(columns: DeckColumns, line: FileLine, cells: list[str]) -> None:
    counts = {count_in(line, cells[i]) for i in columns.counts if WHOLE.fullmatch(cells[i])}
    if len(counts) > 1:
        raise line.unreadable("Two columns give different counts. Rename the one that is not the deck's.")
    follows_row_number = columns.titles[: columns.name] == [""] and columns.titles[1] not in NAMES
    if follows_row_number and cells[0] and not cells[0].isdecimal():
        raise line.unreadable(
            "Either of its first two cells could be the card. Call the right column 'name'."
        )
    # A count to the right of the name shows that the name is whole, unless the extra cell is a count's end.
    extra = [cell for cell in cells[len(columns.titles) :] if cell]
    if extra and (columns.name > columns.counts[0] or extra[0].isdecimal()):
        raise line.unreadable(
            f"It has more cells than the header. Put quotes around a name that holds {columns.delimiter!r}, "
            "or give each column a title."
        )


def _check_count_column(columns: DeckColumns, counts: list[int]) -> None:
    title = columns.titles[columns.counts[0]]
    if title not in VAGUE_COUNTS:
        return
    numbers_rows = len(counts) > 2 and counts == list(range(1, len(counts) + 1))
    if numbers_rows or (title == "number" and SETS & set(columns.titles)):
        raise columns.line.refusal(
            f"The column {title!r} could count the cards or only number them. "
            "If it counts them, call it 'count'. If not, add a column 'count'."
        )
