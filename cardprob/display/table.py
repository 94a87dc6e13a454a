"""Tables of exact values."""

import re
from abc import ABC, abstractmethod
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from copy import copy
from fractions import Fraction
from typing import Any

from cardprob.support.errors import BadType, BadValue
from cardprob.support.exactness import FirstSpellings
from cardprob.support.extras import optional
from cardprob.support.inputs import function, one_of, whole
from cardprob.support.limits import MOST_DIGITS
from cardprob.support.mutation import kinds_within

from . import markup, text
from .cells import (
    KINDS,
    STYLES,
    UNDEFINED,
    NumberFormat,
    TableCell,
    as_written,
    column_of,
    corner,
    from_sympy,
    is_number,
    kind_of,
)
from .grid import Grid
from .latex import latex
from .numbers import in_order, printed, sort_key
from .plots import heat
from .plots.axes import titled
from .plots.curves import Curve, draw_curves

FORMAT_ARGUMENTS = """

        Args:
            style: "decimal", "fraction", "percent" or "one-in".
            digits: The number of significant digits.
            places: Or else the number of digits after the point.
            caption: In place of the title: text, or a list of pieces, of which some may be `Math`.
            label: A name by which to refer to the table, such as "tab:race".
        """


def _writing(
    name: str, lay_out: Callable[[Grid], str], summary: str, undefined: TableCell = UNDEFINED
) -> Any:
    """The method for one format. They all take the same arguments."""

    def method(
        self: "Table",
        style: str | None = None,
        digits: int | None = None,
        *,
        places: int | None = None,
        caption: Any = None,
        label: str | None = None,
    ) -> str:
        return lay_out(self.styled(style, digits, places=places).as_grid(caption, label, undefined))

    method.__name__, method.__qualname__, method.__doc__ = name, f"Table.{name}", summary + FORMAT_ARGUMENTS
    return method


class Table:
    """Rows of exact values, which are rounded only as they are shown.

    Args:
        columns: The headings. The first column names the rows.
        rows: A value for each column, in each row. None leaves a cell undefined.
            A `Math` or a sympy expression is set as mathematics, here or as a heading.
        title: A line above the table.
        kinds: What some columns hold, by heading: "probability", "number", "text", or one fixed style.
            A row below may be named too, and then its kind overrules its columns'.
            By default, Fractions from 0 to 1 are taken for probabilities, which follow the table's style.
        below: Rows that sum up the others, and stand under a rule.

    >>> from fractions import Fraction
    >>> print(Table(["lands", "keep"], [(16, Fraction(2, 3)), (17, Fraction(5, 7))]).styled("percent", 3))
    lands   keep
    -----  -----
    16     66.7%
    17     71.4%
    """

    def __init__(
        self,
        columns: Iterable[Any],
        rows: Iterable[Sequence[Any]],
        title: str = "",
        kinds: Mapping[Any, str] | None = None,
        below: Iterable[Sequence[Any]] = (),
    ) -> None:
        self.columns, self.rows, self.title = tuple(columns), tuple(map(tuple, rows)), str(title)
        self.below = tuple(map(tuple, below))
        if not self.columns:
            raise BadValue("A table needs at least one column.")
        for row in self.rows + self.below:
            if len(row) != len(self.columns):
                raise BadValue(f"The table has {len(self.columns)} columns, but a row has {len(row)} cells.")
        kinds = kinds or {}
        for column, kind in kinds.items():
            one_of("column", column, [*self.columns, *(row[0] for row in self.below)])
            one_of("kind of column", kind, KINDS)
        self.kinds = [
            kinds.get(column, kind_of([row[i] for row in self.rows]) if i else "text")
            for i, column in enumerate(self.columns)
        ]
        self._kinds_below = [None if row[0] in self.columns else kinds.get(row[0]) for row in self.below]
        self._format = NumberFormat()
        self._naming = 1  # how many columns name the rows
        self._across: Any = None  # what the other headings are values of
        self._is_chart = False

    def styled(
        self, style: str | None = None, digits: int | None = None, *, places: int | None = None
    ) -> "Table":
        """A copy that shows its numbers another way. None keeps what the table has.

        Args:
            style: "decimal", "fraction", "percent" or "one-in".
            digits: The number of significant digits.
            places: Or else the number of digits after the point.
        """
        if digits is not None and places is not None:
            raise BadValue("Give digits, which are significant, or places after the point, but not both.")
        shown = self._format
        if style is not None:
            one_of("style", style, STYLES)
            shown = shown._replace(style=style)
        if digits is not None:
            shown = shown._replace(digits=whole("digits", digits, 1, MOST_DIGITS), places=None)
        if places is not None:
            shown = shown._replace(places=whole("places", places, 0, MOST_DIGITS))
        rounds = style not in (None, "fraction") or digits is not None or places is not None
        return (self._with_plain_numbers() if rounds else self)._with(_format=shown)  # noqa: SLF001

    def _with_plain_numbers(self) -> "Table":
        """A column of sympy's numbers, as a formula's `subs` gives, can then be rounded like any other."""
        columns, kinds = [list(column) for column in zip(*self.rows, strict=True)], list(self.kinds)
        for place in range(self._naming, len(columns)):
            if any(hasattr(value, "free_symbols") for value in columns[place]):
                plain = list(map(from_sympy, columns[place]))
                if all(value is None or is_number(value) for value in plain):
                    columns[place], kinds[place] = plain, kind_of(plain)
        return self._with(rows=tuple(zip(*columns, strict=True)), kinds=kinds)

    def _with(self, **changes: Any) -> "Table":
        table = copy(self)
        vars(table).update(changes)
        return table

    def as_grid(
        self, caption: Any = None, label: str | None = None, undefined: TableCell = UNDEFINED
    ) -> Grid:
        if label is not None and not (isinstance(label, str) and re.fullmatch(r"[A-Za-z0-9:._/-]+", label)):
            raise BadValue(
                f"A label has only letters, digits and : . _ / -, such as 'tab:race', not {label!r}."
            )
        title = self.title if caption is None else caption
        pieces = [
            as_written(piece)
            for piece in (title if isinstance(title, list | tuple) else [title])
            if piece != ""
        ]
        if label and not pieces:
            raise BadValue("A table needs a caption to have a label, which refers to the caption's number.")
        columns = [self._cells(place, undefined) for place in range(len(self.columns))]
        header = [as_written(column)._replace(numeric=False) for column in self.columns]
        if self._across is not None:
            header[0] = corner(header[0], as_written(self._across))
        return Grid(
            pieces,
            header,
            list(map(list, zip(*columns, strict=True))),
            [kind != "text" for kind in self.kinds],
            len(self.below),
            self._naming if self._is_chart else None,
            has_caption=bool(pieces) and (caption is not None or label is not None),
            label=label,
        )

    def _cells(self, place: int, undefined: TableCell) -> list[TableCell]:
        values = [undefined if row[place] is None and place else row[place] for row in self.rows]
        for row, kind in zip(self.below, self._kinds_below, strict=False):
            value = TableCell("") if row[place] is None else row[place]
            values += column_of([value], kind, self._format) if kind and is_number(value) else [value]
        return column_of(values, self.kinds[place], self._format)

    @classmethod
    def of(cls, results: Mapping[Any, Mapping[Any, Any]], by: Any = "", title: str = "") -> "Table":
        """A table with a row for each result, and a column for each outcome.

        Args:
            results: The results, each under the name of its row.
            by: The heading of those names.
            title: A line above the table.
        """
        if not (isinstance(results, Mapping) and all(isinstance(r, Mapping) for r in results.values())):
            raise BadType("Table.of takes a dict of results, such as {n: solve(...) for n in ...}.")
        declared = [outcome for r in results.values() for outcome in getattr(r, "declared", ())]
        spellings = FirstSpellings(declared)
        outcomes = in_order({spellings[outcome]: None for r in results.values() for outcome in r}, declared)
        rows = [(key, *(r.get(o, Fraction(0)) for o in outcomes)) for key, r in results.items()]
        return cls([by, *outcomes], rows, title)

    @classmethod
    def grid(
        cls,
        f: Callable[[Any, Any], Any],
        rows: Iterable[Any],
        columns: Iterable[Any],
        by: Any = "",
        title: str = "",
        *,
        across: Any = None,
    ) -> "Table":
        """A table of one value over two parameters. All its numbers follow the table's style.

        Args:
            f: `f(row, column)` gives a cell, or None to leave it undefined.
            rows: The values of the first parameter.
            columns: Those of the second.
            by: The name of the first.
            title: A line above the table.
            across: The name of the second.
        """
        function("f", f)
        if not (isinstance(rows, Iterable) and isinstance(columns, Iterable)):
            raise BadType("Table.grid takes a function, and then two lists or ranges of values for it.")
        headings = list(columns)
        body = [[row, *(f(row, column) for column in headings)] for row in rows]
        cells = [cell for row in body for cell in row[1:]]
        if any(isinstance(cell, Mapping) for cell in cells):
            raise BadType(
                "f must give one value for a cell, such as solve(...)[outcome] or solve(...).mean()."
            )
        table = cls([by, *headings], body, title)
        table.kinds[1:] = ["text" if kind_of(cells) == "text" else "probability"] * len(headings)
        table._across = across
        return table

    def select(self, *columns: Any) -> "Table":
        """A table of just these `columns`, by their headings, in this order."""
        if not columns:
            raise BadValue("select needs the heading of at least one column.")
        places = list(map(self._place, columns))
        (headings, kinds), rows, below = (
            tuple(tuple(row[place] for place in places) for row in part)
            for part in ([self.columns, self.kinds], self.rows, self.below)
        )
        naming = max(1, sum(place < self._naming for place in places))
        table = self._with(columns=headings, kinds=list(kinds), rows=rows, below=below, _naming=naming)
        return table if places[0] == 0 else table._with(_across=None)  # noqa: SLF001

    def pivot(self, rows: Any, columns: Any, values: Any) -> "Table":
        """A chart of one column against two others. In a notebook, each different text has its own colour.

        Args:
            rows: The heading of the column whose values name the rows, or a list of several.
            columns: The heading of the column whose values become the headings.
            values: The heading of the column that fills the cells.
        """
        down = [self._place(heading) for heading in (rows if isinstance(rows, list) else [rows])]
        across, filling = self._place(columns), self._place(values)
        cells: dict[tuple[Any, ...], dict[Any, Any]] = defaultdict(dict)
        for row in self.rows:
            key = tuple(row[place] for place in down)
            if (first := cells[key].setdefault(row[across], row[filling])) != row[filling]:
                where = " and ".join(f"{self.columns[p]} {printed(row[p])}" for p in [*down, across])
                raise BadValue(
                    f"The rows with {where} give both {first!r} and {row[filling]!r} for {values!r}. "
                    "Name a list of columns for the rows, with one that tells those apart."
                )
        headings = _arranged(dict.fromkeys(row[across] for row in self.rows))
        body = [[*key, *map(cells[key].get, headings)] for key in _arranged(cells)]
        title = ": ".join(filter(None, [self.title, f"{values}, with {columns} across"]))
        return self._with(
            columns=(*(self.columns[place] for place in down), *headings),
            rows=tuple(map(tuple, body)),
            below=(),
            title=title,
            kinds=[self.kinds[place] for place in [*down, *[filling] * len(headings)]],
            _naming=len(down),
            _across=None,
            _is_chart=self.kinds[filling] == "text",
        )

    def _place(self, heading: Any) -> int:
        one_of("column", heading, self.columns)
        return self.columns.index(heading)

    to_text = _writing("to_text", text.plain, "Aligned plain text.")
    to_latex = _writing("to_latex", latex, "LaTeX that needs booktabs, amsmath and longtable.")
    to_markdown = _writing("to_markdown", markup.markdown, "A GitHub table.")
    to_csv = _writing(
        "to_csv", markup.comma_separated, "CSV, which has no title or caption.", TableCell("", True)
    )
    to_html = _writing("to_html", markup.hypertext, "An HTML table.")

    def plot(self, ax: Any = None, *, show: str = "heat", title: str = "") -> Any:
        """Draw the numbers, and return the matplotlib Axes.

        Args:
            ax: The Axes to draw on. By default a new figure is made.
            show: "heat" for a heat map, or "lines" for a line for each column of numbers, against the rows.
            title: A line above the plot.
        """
        one_of("plot", show, ["heat", "lines"])
        if show == "lines":
            return titled(self._with_plain_numbers()._plot_lines(ax), title)  # noqa: SLF001
        shown = self.styled(digits=2) if self._format.places is None and self._format.digits == 6 else self
        values = [row[self._naming :] for row in shown.rows]
        grid = shown._with(below=(), _across=None).as_grid()  # noqa: SLF001
        return heat.heat_map(ax, values, grid, self._naming, self._across, title)

    def _plot_lines(self, ax: Any) -> Any:
        naming, rows = self._naming, self.exact_rows()[: len(self.rows)]
        numeric = [i for i in range(naming, len(self.columns)) if any(is_number(row[i]) for row in rows)]
        drawn = [i for i in numeric if self.kinds[i] != "one-in"] or numeric  # which only repeats a chance
        percent = ("percent", "probability", "share") if self._format.style == "percent" else ("percent",)
        curves = [Curve(self.columns[i], [row[i] for row in rows], self.kinds[i] in percent) for i in drawn]
        by, *names = (
            row[0] if naming == 1 else ", ".join(map(printed, row[:naming])) for row in [self.columns, *rows]
        )
        return draw_curves(ax, names, curves, by, self._across, self.title)

    def to_pandas(self) -> Any:
        """A DataFrame of the exact values, the rows below too, by the first column. "1 in N" holds N."""
        pandas = optional("pandas", "pandas")
        names = [row[0] for row in self.rows + self.below]
        index = pandas.Index(names, dtype=object, name=self.columns[0], tupleize_cols=False)
        columns = pandas.Index(self.columns[1:], dtype=object, tupleize_cols=False)
        return pandas.DataFrame([row[1:] for row in self.exact_rows()], index, columns, dtype=object)

    def exact_rows(self) -> list[list[Any]]:
        """The rows and those below, with N in place of the probability in a "1 in N" column."""

        def as_held(value: Any, kind: str) -> Any:
            if kind != "one-in":
                return value
            return 1 / Fraction(value) if value else None

        return [list(map(as_held, row, self.kinds)) for row in self.rows + self.below]

    def __repr__(self) -> str:
        return self.to_text()

    def _repr_html_(self) -> str:
        return self.to_html()


def _arranged(keys: Collection[Any]) -> list[Any]:
    """Numbers are sorted. Text keeps the order in which it came, since that may be no alphabet's."""
    has_text = any(issubclass(kind, str) for kind in kinds_within(keys))
    return list(keys) if has_text else sorted(keys, key=sort_key)


class Shown(ABC):
    """Something that shows itself as a table."""

    @abstractmethod
    def _table(self) -> Table: ...

    def table(
        self, style: str | None = None, digits: int | None = None, *, places: int | None = None
    ) -> Table:
        """A row for each outcome. `style`, `digits` and `places` are as for `Table.styled`."""
        return self._table().styled(style, digits, places=places)

    def as_text(self, table: Table) -> str:
        """The whole as text, around its table."""
        return table.to_text()

    def __repr__(self) -> str:
        return self.as_text(self._table())

    def _repr_html_(self) -> str:
        return self._table().to_html()
