"""What the command line writes. The same inputs give the same bytes."""

import csv
import difflib
import io
import json
from argparse import Namespace
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any

from cardprob.display.cells import STYLES, Math
from cardprob.display.numbers import printed
from cardprob.display.table import Table
from cardprob.results.result import Result
from cardprob.results.sample import Sample
from cardprob.support.errors import BadValue
from cardprob.support.extras import optional
from cardprob.support.files import check_folder, write_file
from cardprob.support.inputs import one_of, whole
from cardprob.support.limits import MOST_DIGITS

FORMATS = {
    "text": ".txt",
    "json": ".json",
    "csv": ".csv",
    "markdown": ".md",
    "latex": ".tex",
    "html": ".html",
}
UNDATED = {"png": {"Software": None}, "pdf": {"CreationDate": None}, "svg": {"Date": None}}


class Output:
    """Checks its options as it is made, before a long solve and not after."""

    def __init__(self, options: Namespace, file: str | None) -> None:
        self.format, self.file = options.format or _format_of(file or ""), options.output
        self.style, self.label, self.columns = options.style, options.label, options.columns
        self.digits = None if options.digits is None else whole("--digits", options.digits, 1, MOST_DIGITS)
        self.places = None if options.places is None else whole("--places", options.places, 0, MOST_DIGITS)
        self.caption = (
            _with_mathematics(options.caption) if options.math and options.caption else options.caption
        )
        one_of("format", self.format, FORMATS)
        one_of("style", self.style, STYLES)
        if self.digits is not None and self.places is not None:
            raise BadValue("Give --digits or --places, not both.")
        if self.file:
            check_folder(self.file)

    def styled(self, table: Table) -> Table:
        return table.styled(self.style, self.digits, places=self.places)

    def render(self, answer: Result | Sample | Table) -> str:
        is_whole = self.columns is None and self.caption is None
        if self.format == "json" and is_whole:
            return _json(answer)
        table = self.styled(answer if isinstance(answer, Table) else answer.table())
        table = table if self.columns is None else table.select(*_headings(self.columns, table))
        if self.format == "json":
            return _json(table)
        if self.format == "text" and isinstance(answer, Result) and self.style != "fraction" and is_whole:
            return answer.as_text(table)
        return getattr(table, f"to_{self.format}")(caption=self.caption, label=self.label)

    def write(self, text: str) -> None:
        if self.file:
            write_file(self.file, text + "\n")
        else:
            print(text)


def _with_mathematics(caption: str) -> list[Any]:
    pieces = caption.split("$")
    if len(pieces) % 2 == 0:
        raise BadValue("With --math, the caption's dollar signs must come in pairs.")
    return [Math(piece) if number % 2 else piece for number, piece in enumerate(pieces)]


def _headings(text: str, table: Table) -> list[Any]:
    by_text = {printed(heading): heading for heading in table.columns}
    return [by_text.get(name.strip(), name.strip()) for name in next(csv.reader([text]))]


def _format_of(file: str) -> str:
    if file.lower().endswith((".pdf", ".png", ".svg", ".xls", ".xlsx", ".docx")):
        raise BadValue(
            f"{file} is not a kind of file that a table can be written as: {', '.join(FORMATS.values())}."
        )
    return next((name for name, ending in FORMATS.items() if file.lower().endswith(ending)), "text")


def _json(answer: Result | Sample | Table) -> str:
    if isinstance(answer, Result):
        return answer.saved_text()
    if isinstance(answer, Sample):
        return json.dumps({printed(outcome): count for outcome, count in answer.items()}, indent=1)
    rows = [[None if cell is None else printed(cell) for cell in row] for row in answer.exact_rows()]
    table = {
        "title": answer.title,
        "columns": [*map(printed, answer.columns)],
        "rows": rows[: len(answer.rows)],
    }
    return json.dumps(table | ({"below": rows[len(answer.rows) :]} if answer.below else {}), indent=1)


def difference(expected: str, text: str, file: str) -> list[str]:
    """The lines that differ, apart from line endings, blank ones at the end, and how JSON is laid out."""
    with suppress(ValueError, RecursionError):
        expected, text = (json.dumps(json.loads(both), indent=1) for both in (expected, text))
    old, new = (both.rstrip("\n").split("\n") for both in (expected, text))
    return list(difflib.unified_diff(old, new, file, "computed", lineterm=""))


class Picture:
    def __init__(self, file: str) -> None:
        self.file, self.format = file, Path(file).suffix.lower().removeprefix(".")
        one_of("ending for a plot", self.format, UNDATED)
        check_folder(file)
        self.matplotlib = optional("matplotlib", "plot")

    def draw(self, plot: Callable[[], Any]) -> None:
        self.matplotlib.use("agg")
        image, figure = io.BytesIO(), plot().figure
        with self.matplotlib.rc_context({"svg.hashsalt": "cardprob"}):
            figure.savefig(image, format=self.format, dpi=150, metadata=UNDATED[self.format])
        optional("matplotlib.pyplot", "plot").close(figure)
        write_file(self.file, image.getvalue())
