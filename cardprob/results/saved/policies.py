"""What a file keeps of a policy: its table."""

from typing import Any, NoReturn

from cardprob.display.numbers import printed
from cardprob.display.table import Table
from cardprob.results.details import FoundPolicy
from cardprob.support.errors import BadValue, TooLarge
from cardprob.support.inputs import one_of

from .values import Members, can_be_saved, from_json, to_json


class SavedPolicy:
    def __init__(self, data: dict[str, Any]) -> None:
        columns, rows = list(map(from_json, data["columns"])), [map(from_json, row) for row in data["rows"]]
        kinds = dict(zip(columns, data["kinds"], strict=True))
        self._table = Table(columns, map(tuple, rows), data["title"], kinds)

    def table(
        self, style: str | None = None, digits: int | None = None, *, places: int | None = None
    ) -> Table:
        return self._table.styled(style, digits, places=places)

    def options(self, **knowing: Any) -> Table:
        return rows_told(self._table, knowing)

    def __call__(self, decision: Any) -> NoReturn:
        raise BadValue("A file keeps only a policy's table. To play by the policy, solve the trial again.")

    def __repr__(self) -> str:
        return "a saved policy, which has only its table()"


def options_title(knowing: dict[str, Any]) -> str:
    return "The options with " + ", ".join(f"{name} {printed(value)}" for name, value in knowing.items())


def rows_told(table: Table, knowing: dict[str, Any]) -> Table:
    """The rows of a policy's table in which the player is told this. Cards may be given as text."""

    def is_told(cell: Any, value: Any) -> bool:
        if isinstance(cell, tuple) and isinstance(value, str | list):
            return list(cell) == (value.split() if isinstance(value, str) else value)
        return bool(cell == value)

    rows = list(table.rows)
    for name, value in knowing.items():
        one_of("name in knowing", name, table.columns)
        rows = [row for row in rows if is_told(row[table.columns.index(name)], value)]
    if not rows:
        raise BadValue(f"The policy's table has no row for {knowing}.")
    return Table(
        table.columns, rows, options_title(knowing), dict(zip(table.columns, table.kinds, strict=True))
    )


def written(policy: FoundPolicy | None, members: Members) -> dict[str, Any] | None:
    """None if there is no one policy, as in a Mix, or if its table is too large to make."""
    if policy is None or isinstance(policy, Policies):
        return None
    try:
        table = policy.table()
    except TooLarge:
        return None
    rows = [[_cell(value, members) for value in row] for row in table.rows]
    return {
        "title": table.title,
        "columns": [_cell(heading, members) for heading in table.columns],
        "kinds": table.kinds,
        "rows": rows,
    }


def _cell(value: Any, members: Members) -> Any:
    """A value of a type that a file cannot hold is kept as it is shown."""
    return to_json(value, members) if can_be_saved(value) else printed(value)


class Policies(tuple[Any, ...]):
    """Those of a Mix, with None for a problem that has no decisions."""

    def table(self, *_: Any, **__: Any) -> NoReturn:
        raise BadValue("A Mix has a policy for each of its problems. Use r.policy[0].table() and so on.")

    __call__ = options = table
