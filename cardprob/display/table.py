"""Tables of exact values."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Mapping, Sequence
from copy import copy
from fractions import Fraction
from typing import Any

from cardprob.support.errors import BadType, BadValue
from cardprob.support.extras import optional
from cardprob.support.inputs import one_of, whole

from . import markup, text
from .cells import KINDS, STYLES, Cell, cell, kind_of
from .latex import latex
from .numbers import in_order, printed


class Table:
    """Rows of exact values, which are rounded only as they are shown. None leaves a cell undefined.

    The first column names the rows. Fractions from 0 to 1 are taken for probabilities, and follow the style.
    `kinds` overrules that by column: "probability", "number", "text", or one fixed style.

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
        self._kinds = [
            kinds.get(column, kind_of([row[i] for row in self.rows]) if i else "text")
            for i, column in enumerate(self.columns)
        ]
        self._style, self._digits = "decimal", 6

    def styled(self, style: str | None = None, digits: int | None = None) -> "Table":
        """This table as "decimal", "fraction", "percent" or "one-in", to so many significant digits."""
        table = copy(self)
        if style is not None:
            one_of("style", style, STYLES)
            table._style = style
        if digits is not None:
            table._digits = whole("digits", digits, least=1, most=1000)
        return table

    def _grid(self, style: str | None, digits: int | None, undefined: str = "-") -> text.Grid:
        table = self.styled(style, digits)
        rows = [
            [
                Cell(undefined, True)
                if value is None and i
                else cell(value, kind, table._style, table._digits)
                for i, (value, kind) in enumerate(zip(row, self._kinds, strict=True))
            ]
            for row in self.rows
        ]
        header = [Cell(printed(column)) for column in self.columns]
        return text.Grid(self.title, header, rows, [kind != "text" for kind in self._kinds])

    @classmethod
    def of(cls, results: Mapping[Any, Mapping[Any, Any]], by: str = "", title: str = "") -> "Table":
        """A row for each result, under its key, and a column for each outcome. `by` heads the keys."""
        if not (isinstance(results, Mapping) and all(isinstance(r, Mapping) for r in results.values())):
            raise BadType("Table.of takes a dict of results, such as {n: solve(...) for n in ...}.")
        declared = [outcome for r in results.values() for outcome in getattr(r, "_declared", ())]
        outcomes = in_order({outcome: None for r in results.values() for outcome in r}, declared)
        rows = [(key, *(r.get(o, Fraction(0)) for o in outcomes)) for key, r in results.items()]
        return cls([by, *outcomes], rows, title)

    def to_text(self, style: str | None = None, digits: int | None = None) -> str:
        return text.plain(self._grid(style, digits))

    def to_latex(self, style: str | None = None, digits: int | None = None) -> str:
        """Needs booktabs, amsmath and longtable."""
        return latex(self._grid(style, digits))

    def to_markdown(self, style: str | None = None, digits: int | None = None) -> str:
        return markup.markdown(self._grid(style, digits))

    def to_csv(self, style: str | None = None, digits: int | None = None) -> str:
        return markup.comma_separated(self._grid(style, digits, undefined=""))

    def to_html(self, style: str | None = None, digits: int | None = None) -> str:
        return markup.hypertext(self._grid(style, digits))

    def to_pandas(self) -> Any:
        """A DataFrame of the exact values, indexed by the first column. A "1 in N" column holds N."""
        pandas = optional("pandas", "pandas")
        names = [row[0] for row in self.rows]
        index = pandas.Index(names, dtype=object, name=self.columns[0], tupleize_cols=False)
        columns = pandas.Index(self.columns[1:], dtype=object, tupleize_cols=False)
        return pandas.DataFrame([row[1:] for row in self._exact_rows()], index, columns, dtype=object)

    def _exact_rows(self) -> list[list[Any]]:
        inverted = [kind == "one-in" for kind in self._kinds]
        return [
            [(Fraction(v) ** -1 if v else None) if i else v for v, i in zip(row, inverted, strict=True)]
            for row in self.rows
        ]

    def __repr__(self) -> str:
        return self.to_text()

    def _repr_html_(self) -> str:
        return self.to_html()


class Shown(ABC):
    """Something that shows itself as a table."""

    @abstractmethod
    def _table(self) -> Table: ...

    def table(self, style: str | None = None, digits: int | None = None) -> Table:
        """A row for each outcome. See `Table.styled` for the arguments."""
        return self._table().styled(style, digits)

    def _text(self, table: Table) -> str:
        return table.to_text()

    def __repr__(self) -> str:
        return self._text(self._table())

    def _repr_html_(self) -> str:
        return self._table().to_html()
