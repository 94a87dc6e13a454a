"""Tables of exact values."""

from abc import ABC, abstractmethod
from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from copy import copy
from fractions import Fraction
from typing import Any, NamedTuple

from cardprob.support.errors import BadType, BadValue
from cardprob.support.exactness import FirstSpellings
from cardprob.support.extras import optional
from cardprob.support.inputs import one_of, whole
from cardprob.support.limits import MOST_DIGITS
from cardprob.support.mutation import kinds_within

from . import markup, text
from .cells import KINDS, STYLES, UNDEFINED, Cell, cell, kind_of
from .latex import latex
from .numbers import in_order, printed, sort_key


class _NumberFormat(NamedTuple):
    style: str = "decimal"
    digits: int = 6

    def changed(self, style: str | None, digits: int | None) -> "_NumberFormat":
        if style is not None:
            one_of("style", style, STYLES)
        digits = self.digits if digits is None else whole("digits", digits, least=1, most=MOST_DIGITS)
        return _NumberFormat(style or self.style, digits)


class Table:
    """Rows of exact values, which are rounded only as they are shown.

    Args:
        columns: The headings. The first column names the rows.
        rows: A value for each column, in each row. None leaves a cell undefined.
        title: A line above the table.
        kinds: What some columns hold, by heading: "probability", "number", "text", or one fixed style.
            By default, Fractions from 0 to 1 are taken for probabilities, which follow the table's style.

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
    ) -> None:
        self.columns, self.rows, self.title = tuple(columns), tuple(map(tuple, rows)), str(title)
        if not self.columns:
            raise BadValue("A table needs at least one column.")
        for row in self.rows:
            if len(row) != len(self.columns):
                raise BadValue(f"The table has {len(self.columns)} columns, but a row has {len(row)} cells.")
        kinds = kinds or {}
        for column, kind in kinds.items():
            one_of("column", column, self.columns)
            one_of("kind of column", kind, KINDS)
        self.kinds = [
            kinds.get(column, kind_of([row[i] for row in self.rows]) if i else "text")
            for i, column in enumerate(self.columns)
        ]
        self._format = _NumberFormat()
        self._coloured_from: int | None = None

    def styled(self, style: str | None = None, digits: int | None = None) -> "Table":
        """A copy that shows its numbers another way.

        Args:
            style: "decimal", "fraction", "percent" or "one-in". None keeps the table's own.
            digits: The number of significant digits. None keeps the table's own.
        """
        table = copy(self)
        table._format = self._format.changed(style, digits)  # noqa: SLF001
        return table

    def _grid(self, style: str | None, digits: int | None, undefined: str = UNDEFINED.text) -> text.Grid:
        shown = self._format.changed(style, digits)

        def as_cell(column: int, value: Any) -> Cell:
            if value is None and column > 0:
                return Cell(undefined, True)
            return cell(value, self.kinds[column], shown.style, shown.digits)

        rows = [[as_cell(column, value) for column, value in enumerate(row)] for row in self.rows]
        header = [Cell(printed(column)) for column in self.columns]
        return text.Grid(
            self.title, header, rows, [kind != "text" for kind in self.kinds], self._coloured_from
        )

    @classmethod
    def of(cls, results: Mapping[Any, Mapping[Any, Any]], by: str = "", title: str = "") -> "Table":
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
        chart = self._with([*(self.columns[place] for place in down), *headings], body, title)
        chart.kinds = [self.kinds[place] for place in [*down, *[filling] * len(headings)]]
        chart._coloured_from = len(down) if self.kinds[filling] == "text" else None  # noqa: SLF001
        return chart

    def _place(self, heading: Any) -> int:
        one_of("column", heading, self.columns)
        return self.columns.index(heading)

    def _with(self, columns: Iterable[Any], rows: Iterable[Sequence[Any]], title: str) -> "Table":
        """Other contents, shown in the same way."""
        return Table(columns, rows, title).styled(*self._format)

    def to_text(self, style: str | None = None, digits: int | None = None) -> str:
        """Aligned plain text. `style` and `digits` are as for `styled`."""
        return text.plain(self._grid(style, digits))

    def to_latex(self, style: str | None = None, digits: int | None = None) -> str:
        """LaTeX that needs booktabs, amsmath and longtable. `style` and `digits` are as for `styled`."""
        return latex(self._grid(style, digits))

    def to_markdown(self, style: str | None = None, digits: int | None = None) -> str:
        """A GitHub table. `style` and `digits` are as for `styled`."""
        return markup.markdown(self._grid(style, digits))

    def to_csv(self, style: str | None = None, digits: int | None = None) -> str:
        """CSV, with no title. `style` and `digits` are as for `styled`."""
        return markup.comma_separated(self._grid(style, digits, undefined=""))

    def to_html(self, style: str | None = None, digits: int | None = None) -> str:
        """An HTML table. `style` and `digits` are as for `styled`."""
        return markup.hypertext(self._grid(style, digits))

    def to_pandas(self) -> Any:
        """A DataFrame of the exact values, indexed by the first column. A "1 in N" column holds N."""
        pandas = optional("pandas", "pandas")
        names = [row[0] for row in self.rows]
        index = pandas.Index(names, dtype=object, name=self.columns[0], tupleize_cols=False)
        columns = pandas.Index(self.columns[1:], dtype=object, tupleize_cols=False)
        return pandas.DataFrame([row[1:] for row in self.exact_rows()], index, columns, dtype=object)

    def exact_rows(self) -> list[list[Any]]:
        """The rows, with N in place of the probability in a "1 in N" column."""

        def as_held(value: Any, kind: str) -> Any:
            if kind != "one-in":
                return value
            return 1 / Fraction(value) if value else None

        return [list(map(as_held, row, self.kinds)) for row in self.rows]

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

    def table(self, style: str | None = None, digits: int | None = None) -> Table:
        """A row for each outcome. `style` and `digits` are as for `Table.styled`."""
        return self._table().styled(style, digits)

    def as_text(self, table: Table) -> str:
        """The whole as text, around its table."""
        return table.to_text()

    def __repr__(self) -> str:
        return self.as_text(self._table())

    def _repr_html_(self) -> str:
        return self._table().to_html()
