"""A table over one or two of a game's parameters, as --grid asks for."""

from argparse import Namespace
from typing import Any

from cardprob.api.solving import solve
from cardprob.display.numbers import printed
from cardprob.display.table import Table
from cardprob.results.result import Result
from cardprob.support.errors import BadValue

from .arguments import read_game, read_value


def grid_table(options: Namespace, settings: dict[str, Any]) -> Table:
    if options.table:
        raise BadValue("Give --grid or --table, not both.")
    if len(options.grid) not in ((2,) if options.cell else (1, 2)):
        raise BadValue("Give --grid once, for a row of outcomes each, or twice. --cell needs it twice.")
    (down, rows), *others = map(_axis, options.grid)

    def solved(*pairs: str) -> Result:
        game = read_game(options.game, [*options.parameters, *pairs])
        return solve(game.problem, **settings, **game.parameters)

    if not others:
        return Table.of({read_value(row): solved(f"{down}={row}") for row in rows}, by=down)
    ((across, columns),) = others

    def cell(row: str, column: str) -> Any:
        result = solved(f"{down}={row}", f"{across}={column}")
        return result.mean() if options.cell is None else result[_outcome(options.cell, result)]

    what = "The mean" if options.cell is None else f"The chance of {options.cell}"
    return Table.grid(cell, rows, columns, by=down, title=what, across=across)


def _axis(text: str) -> tuple[str, list[str]]:
    name, _, values = text.partition("=")
    if not values:
        raise BadValue(f"Write --grid as name=1,2,3, not {text!r}.")
    return name, [value.strip() for value in values.split(",")]


def _outcome(text: str, result: Result) -> Any:
    return {printed(outcome): outcome for outcome in result.law.known()}.get(text, read_value(text))
