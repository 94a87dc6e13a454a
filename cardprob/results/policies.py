"""What a file keeps of a trial's best play: its table."""

from contextlib import suppress
from typing import Any, NoReturn

from cardprob.display.numbers import printed
from cardprob.display.table import Table
from cardprob.support.errors import BadType, BadValue

from .values import from_json, to_json


class SavedPolicy:
    has_table = True

    def __init__(self, data: dict[str, Any]) -> None:
        columns, rows = list(map(from_json, data["columns"])), [map(from_json, row) for row in data["rows"]]
        kinds = dict(zip(columns, data["kinds"], strict=True))
        self._table = Table(columns, map(tuple, rows), data["title"], kinds)

    def table(
        self, style: str | None = None, digits: int | None = None, *, places: int | None = None
    ) -> Table:
        return self._table.styled(style, digits, places=places)

    def __call__(self, decision: Any) -> NoReturn:
        raise BadValue("A file keeps only a policy's table. To play by the policy, solve the trial again.")

    def __repr__(self) -> str:
        return "a saved policy, which has only its table()"


def written(policy: Any) -> dict[str, Any] | None:
    """None for a policy that has no table, such as a Game's."""
    if not getattr(policy, "has_table", False):
        return None
    table = policy.table()
    rows = [list(map(_cell, row)) for row in table.rows]
    return {
        "title": table.title,
        "columns": list(map(_cell, table.columns)),
        "kinds": table.kinds,
        "rows": rows,
    }


def _cell(value: Any) -> Any:
    """A value of a type that a file cannot hold is kept as it is shown."""
    with suppress(BadType):
        return to_json(value)
    return printed(value)
