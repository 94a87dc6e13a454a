"""Reading a file of counts: a JSON object, JSON pairs, or two columns of CSV. It never guesses a column."""

import csv
import json
import re
from collections.abc import Iterable, Iterator
from decimal import Decimal
from typing import Any

from cardprob.display.numbers import printed
from cardprob.problems.problem import Outcome
from cardprob.support.errors import BadValue
from cardprob.support.files import FilePath, read_text

Row = tuple[str, list[str]]  # where it stands, and its cells
TOTALS = {"total", "totals", "sum", "grandtotal", "trials", ""}
COUNT_HEADINGS = {"count", "counts", "observed", "frequency"}


def read_counts(path: FilePath, outcomes: Iterable[Outcome]) -> dict[Outcome, int]:
    """Names are matched to outcomes by their printed form. One that matches none stays as it is."""
    text, names = read_text(path).strip("\ufeff\0\x1a"), _Names(outcomes)
    is_json = re.match(r"\s*(\{\s*[\"'}]|\[\s*[\[\]{])", text)
    counts: dict[Outcome, int] = {}
    totals = []
    for place, (name, figure) in _pairs(_json(text, path) if is_json else _csv(text, names), names, path):
        count, outcome = _count(figure, f"{path}, {place}"), names.outcome(name)
        if not names.knows(name) and _bare(name) in {*TOTALS, "seed"}:
            totals += [(place, count)] * (_bare(name) in TOTALS)
        elif outcome in counts:
            raise BadValue(f"{path}, {place}: {name!r} is listed twice.")
        else:
            counts[outcome] = count
    if not counts:
        raise BadValue(f"{path} holds no counts. Give a JSON object, or rows of an outcome and its count.")
    for place, total in totals:
        if total != sum(counts.values()):
            raise BadValue(f"{path}, {place}: the total {total} is not the sum of the counts.")
    return counts


class _Names:
    def __init__(self, outcomes: Iterable[Outcome]) -> None:
        self.printed = {printed(outcome): outcome for outcome in outcomes}
        self.bare: dict[str, list[Outcome]] = {}
        for name, outcome in self.printed.items():
            for spelling in [_bare(name), *([str(int(outcome))] if isinstance(outcome, bool) else [])]:
                self.bare.setdefault(spelling, []).append(outcome)

    def knows(self, name: str) -> bool:
        return name in self.printed or len(self.bare.get(_bare(name), ())) == 1

    def any(self, cells: list[str]) -> bool:
        return any(map(self.knows, cells))

    def outcome(self, name: str) -> Outcome:
        if name in self.printed or not self.knows(name):
            return self.printed.get(name, name)
        return self.bare[_bare(name)][0]


def _bare(name: str) -> str:
    """A name without what editors and spreadsheets change: case, spaces, quotes, brackets, a trailing .0"""
    return re.sub(r"[\s'\"\0]|\.0+\s*$", "", name).casefold().replace("[", "(").replace("]", ")")


def _json(text: str, path: FilePath) -> list[Row]:
    try:
        entries = json.loads(text, object_pairs_hook=tuple)  # keeps a repeated key, so that it can be refused
    except (ValueError, RecursionError) as error:
        raise BadValue(f"{path} is not valid JSON: {error}.") from None
    rows = []
    for i, entry in enumerate(entries, 1):
        if isinstance(entries, list) and isinstance(entry, tuple):  # a record, with an outcome and a count
            entry = [value for key, value in sorted(entry, key=lambda item: _bare(item[0]) in COUNT_HEADINGS)]
        if not (isinstance(entry, list | tuple) and len(entry) == 2):
            raise BadValue(f"{path}, entry {i}: expected an outcome and its count.")
        rows.append((f"entry {i}", [printed(_from_json(value)) for value in entry]))
    return [("", ["outcome", "count"]), *rows]


def _from_json(value: Any) -> Any:
    if isinstance(value, float) and value % 1 == 0:
        return int(value)
    return tuple(map(_from_json, value)) if isinstance(value, list) else value


def _csv(text: str, names: _Names) -> list[Row]:
    """The rows under the delimiter that shows the most outcomes."""
    lines = ["" if re.match(r"\s*#|sep=.$|[-=:|\s]*$|```", line) else line for line in text.split("\n")]
    readings = [_rows([_cells(line, mark) for line in lines]) for mark in "\t;|,:= "]
    return max(
        readings, key=lambda rows: [sum(len(c) > 1 and f(c) for _, c in rows) for f in (names.any, bool)]
    )


def _cells(line: str, delimiter: str) -> list[str]:
    line = re.sub(r"^\s*(\(.*\))", r'"\1"', line)  # a tuple, typed without quotes
    if delimiter != " ":
        return next(csv.reader([line], delimiter=delimiter, skipinitialspace=True), [])
    if "  " in line.strip():
        return re.split(r"\s{2,}", line.strip())
    return (
        re.split(r'\s(?=\d[^"]*$)', line.strip(), maxsplit=1)
        if re.search(r"\d\s*$", line)
        else line.split(None, 1)
    )


def _rows(table: list[list[str]]) -> list[Row]:
    """The rows that hold something, without the columns that never do."""
    used = {i for row in table for i, cell in enumerate(row) if cell.strip()}
    rows = ([cell.strip(' "\xa0') for i, cell in enumerate(row) if i in used] for row in table)
    return [(f"line {line}", row) for line, row in enumerate(rows, 1) if any(row)]


def _pairs(rows: list[Row], names: _Names, path: FilePath) -> Iterator[Row]:
    """Each outcome's name and its count."""
    if _lies_across(rows, names):
        yield from ((rows[1][0], list(pair)) for pair in zip(rows[0][1], rows[1][1], strict=True))
        return
    is_data = [names.knows(cells[0]) or (len(cells) > 1 and any(map(_is_figure, cells))) for _, cells in rows]
    headed = [i + 1 for i, (_, cells) in enumerate(rows) if COUNT_HEADINGS & set(map(_bare, cells))]
    titled = headed and not any(
        names.knows(cells[0]) and len(cells) > 1 and _is_figure(cells[1]) for _, cells in rows[: headed[0]]
    )
    first = headed[0] if titled else [*is_data, True].index(True)
    header, data = rows[first - 1][1] if first else [], rows[first:]
    name_at, count_at = _columns(header, [cells for _, cells in data], names)
    for place, cells in data:
        if len(cells) != max(len(header), 2) or count_at is None:
            raise BadValue(
                f"{path}, {place}: expected an outcome and its count, not {len(cells)} "
                "columns. If there are more, head the right one 'count'."
            )
        name = [cells[i] for i in name_at]
        yield place, [name[0] if len(name) == 1 else f"({', '.join(name)})", cells[count_at]]


def _lies_across(rows: list[Row], names: _Names) -> bool:
    """Is it one row of outcomes, with their counts below?"""
    if len(rows) != 2 or len(top := rows[0][1]) != len(rows[1][1]):
        return False
    outcomes = all(names.knows(name) or _bare(name) in TOTALS for name in top)
    return outcomes and (len(top) > 2 or not names.knows(rows[1][1][0]))


def _columns(header: list[str], data: list[list[str]], names: _Names) -> tuple[list[int], int | None]:
    """The columns of the outcome, several for a tuple, and the column of the count if that is clear."""
    columns = [i for i, name in enumerate(header) if name] if len(header) > 2 else [0, 1]  # less an index
    counts = [i for i in columns if i < len(header) and _bare(header[i]) in COUNT_HEADINGS]
    if len(counts) == 1:
        others = [i for i in columns if i != counts[0]]
        before = [i for i in others if i < counts[0]]
        is_tuple = any(
            names.knows(f"({','.join(cells[i] for i in before if i < len(cells))})") for cells in data
        )
        known = [i for i in others if any(i < len(cells) and names.knows(cells[i]) for cells in data)]
        return before if is_tuple else (known or others)[:1], counts[0]
    if len(columns) != 2:
        return [], None
    named = [sum(i < len(cells) and names.knows(cells[i]) for cells in data) for i in columns]
    return ([columns[1]], columns[0]) if not named[0] and named[1] == len(data) else (columns[:1], columns[1])


def _is_figure(text: str) -> bool:
    return bool(re.fullmatch(r"[-+]?\d[\d\s.,'_eE+]*", text))


def _count(text: str, place: str) -> int:
    """A whole number, perhaps with marks between its thousands. What could mean two things is refused."""
    grouped = re.fullmatch(
        r"[1-9]\d{0,2}([,'’_\s]\d{3})+(\.0{1,2})?|[1-9]\d{0,2}(\.\d{3}){2,}(,0{1,2})?", text
    )
    if grouped or re.fullmatch(r"\+?\d+([.,]0{0,2})?", text):
        return int(re.sub(r"\D", "", re.sub(r"[.,]0{1,2}$", "", text)))
    if re.fullmatch(r"\d(\.\d+)?[eE]\+?\d{1,2}", text):
        number = Decimal(text)
        if number == int(number) and number.as_tuple().exponent <= 0:  # type: ignore[operator]
            return int(number)
        raise BadValue(f"{place}: the count {text} has been rounded. Save it with all its digits.")
    raise BadValue(f"{place}: {text!r} is not a count. Write a whole number in plain digits.")
