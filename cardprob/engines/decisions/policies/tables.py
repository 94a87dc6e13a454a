"""A policy as a table, with a row for each situation that a player can be in."""

from collections import defaultdict
from fractions import Fraction
from typing import Any, NamedTuple

from cardprob.display.numbers import printed, sort_key
from cardprob.display.table import Table
from cardprob.problems.decisions import Told

from .arising import Arising, Solved
from .rules import Rules

CHANCE, BEST, DECIDER, PLAYER = "chance", "best", "decided by", "player"
CHOSEN, TOLD_BEFORE = "earlier choices", "told before"


def best_play_table(nodes: dict[int, Solved], title: str) -> Table:
    rows: dict[Any, list[int]] = defaultdict(list)
    for number, node in nodes.items():
        if node.told and node.counting:
            rows[node.told.facts, node.told.minimise].append(number)
    shown = [nodes[row[0]].told for row in rows.values()]
    names, facts = _by_name([told.knowing for told in shown])
    options = list(
        dict.fromkeys(o for row in rows.values() for node in row for o in nodes[node].told.options)
    )
    has_opponent, arising, cells = any(told.minimise for told in shown), Arising(nodes), []
    rules = Rules(arising)
    for told, known, row in zip(shown, facts, rows.values(), strict=True):
        decider = "opponent" if told.minimise else "player"
        values = map(arising.values(row).get, options)
        cells.append([*known, arising.chance(row), rules.best(row), *values, *[decider] * has_opponent])
    cells.sort(key=lambda row: (_order(row[: len(names)]), has_opponent and row[-1] == "opponent"))
    kinds = ["text"] * len(names) + ["probability", "text"] + ["number"] * len(options) + ["text"]
    return as_table([*names, CHANCE, BEST, *options, *[DECIDER] * has_opponent], kinds, cells, title)


class Mixed(NamedTuple):
    """One situation of one of two players."""

    told: Told
    earlier: list[tuple[Told, int]]  # the player's own decisions, each with the option taken
    chance: Fraction
    mix: list[Fraction]  # the chance of each option

    def knowing(self) -> dict[Any, Any]:
        """The latest value that has been told under each name."""
        return {
            name: value for told, _ in [*self.earlier, (self.told, 0)] for name, value in told.knowing.items()
        }

    def choices(self) -> tuple[Any, ...]:
        return tuple(told.options[picked] for told, picked in self.earlier)

    def told_before(self, with_options: bool) -> str:
        def one(told: Told) -> str:
            facts = [f"{printed(name)} {printed(value)}" for name, value in told.knowing.items()]
            return ", ".join([*facts, *[f"offered {printed(told.options)}"] * with_options])

        return "; ".join(one(told) for told, _ in self.earlier)


def equilibrium_table(rows: list[Mixed], title: str) -> Table:
    """With only as much of the past as it takes to tell a player's situations apart."""
    player = object()  # a name that is not also the user's
    (_, *names), facts = _by_name([{player: row.told.player, **row.knowing()} for row in rows])
    keys = list(map(tuple, facts))

    def situations(*columns: list[Any]) -> int:
        return len(set(zip(keys, (frozenset(row.told.options) for row in rows), *columns, strict=True)))

    pasts: dict[tuple[str, ...], list[list[Any]]] = {
        (): [],
        (CHOSEN,): [[row.choices() for row in rows]],
        (TOLD_BEFORE,): [[row.told_before(False) for row in rows]],
        (CHOSEN, TOLD_BEFORE): [[row.choices() for row in rows], [row.told_before(True) for row in rows]],
    }
    headings = max(pasts, key=lambda own: situations(*pasts[own]))
    options = list(dict.fromkeys(option for row in rows for option in row.told.options))
    cells = [
        [*key, *past, row.chance, *map(_by_option(row).get, options)]
        for row, key, *past in zip(rows, keys, *pasts[headings], strict=True)
    ]
    named = [PLAYER, *names, *headings]
    cells.sort(key=lambda row: _order(row[: len(named)]))
    return as_table(
        [*named, CHANCE, *options], ["text"] * len(named) + ["probability"] * (1 + len(options)), cells, title
    )


def _by_name(knowing: list[Any]) -> tuple[list[Any], list[list[Any]]]:
    """The names, and each row's values. What was not told is None, unless rows would then look alike."""
    names = list(dict.fromkeys(name for known in knowing for name in known))
    plain, spelled = (
        [[known.get(name, absent) for name in names] for known in knowing] for absent in (None, "not told")
    )
    return names, plain if len(set(map(tuple, plain))) == len(set(map(tuple, spelled))) else spelled


def _by_option(row: Mixed) -> dict[Any, Fraction]:
    """An option may be listed twice."""
    chances: dict[Any, Fraction] = defaultdict(Fraction)
    for option, chance in zip(row.told.options, row.mix, strict=True):
        chances[option] += chance
    return chances


def as_table(headings: list[Any], kinds: list[str], cells: list[list[Any]], title: str) -> Table:
    columns = _distinct(headings)
    return Table(columns, cells, title, dict(zip(columns, kinds, strict=False)))


def _distinct(headings: list[Any]) -> list[Any]:
    """A later heading gives way, so that an option called "best" is not taken for that column."""
    kept: dict[Any, None] = {}
    for heading in headings:
        while heading in kept:
            heading = f"{printed(heading)}'"
        kept[heading] = None
    return list(kept)


def _order(values: list[Any]) -> list[Any]:
    """Short hands come before long ones."""
    return [(v is not None, len(v) if isinstance(v, tuple) else 0, sort_key(v)) for v in values]
