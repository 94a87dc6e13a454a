"""A table over one or two of a game's parameters, as --grid asks for."""

from argparse import Namespace
from enum import Enum
from fractions import Fraction
from typing import Any

from cardprob.api.solving import solve
from cardprob.display.numbers import printed
from cardprob.display.table import Table
from cardprob.results.result import Result
from cardprob.support.errors import BadType, BadValue

from .arguments import read_game, read_value

MEAN = "mean"


def grid_table(options: Namespace, settings: dict[str, Any]) -> Table:
    if options.table:
        raise BadValue("Give --grid or --table, not both.")
    if len(options.grid) not in (1, 2):
        raise BadValue("Give --grid once, for a row for each value, or twice. --cell needs it too.")
    (down, rows), *others = map(_axis, options.grid)
    wanted = MEAN if options.cell is None else options.cell

    def solved(*pairs: str) -> Result:
        game = read_game(options.game, [*options.parameters, *pairs])
        return solve(game.problem, **settings, **game.parameters)

    def cell(*pairs: str) -> Fraction:
        result = solved(*pairs)
        return _mean(result, " ".join(pairs)) if wanted == MEAN else result[_outcome(wanted, result)]

    what = MEAN if wanted == MEAN else f"chance of {wanted}"
    if others:
        ((across, columns),) = others
        return Table.grid(
            lambda row, column: cell(f"{down}={row}", f"{across}={column}"),
            rows,
            columns,
            by=down,
            title=f"The {what}",
            across=across,
        )
    if options.cell is None:
        return Table.of({read_value(row): solved(f"{down}={row}") for row in rows}, by=down)
    body = [(read_value(row), cell(f"{down}={row}")) for row in rows]
    return Table([down, what], body, kinds={what: "probability"})  # so that a return can be a percentage


def grid_plot(options: Namespace) -> str:
    """A single column is a line."""
    return "lines" if len(options.grid) == 1 and options.cell is not None else "heat"


def _mean(result: Result, where: str) -> Fraction:
    if result.law.knows(MEAN):
        raise BadValue(
            f"With {where}, one outcome is called {MEAN}, so the {MEAN} could be read in two ways. "
            f"For that outcome's chance, write --cell \"'{MEAN}'\"."
        )
    try:
        return result.mean()
    except BadType:
        raise BadType(
            f"With {where}, the outcomes are not all numbers, so they have no mean. "
            "For the chance of one, name it with --cell OUTCOME."
        ) from None


def _axis(text: str) -> tuple[str, list[str]]:
    name, _, values = text.partition("=")
    if not values:
        raise BadValue(f"Write --grid as name=1,2,3, not {text!r}.")
    return name, [value.strip() for value in values.split(",")]


def _outcome(text: str, result: Result) -> Any:
    """As it is printed, or by its name if it is a member of an enum."""
    known = result.law.known()
    names = {outcome.name: outcome for outcome in known if isinstance(outcome, Enum)}
    return (names | {printed(outcome): outcome for outcome in known}).get(text, read_value(text))
