"""The entry points that give exact answers."""

from collections.abc import Mapping
from concurrent.futures import Executor
from functools import partial
from typing import Any

from cardprob.display.table import Table
from cardprob.engines.registry import check_engine, run
from cardprob.problems.deal import Deal
from cardprob.problems.problem import Problem
from cardprob.results.result import Result
from cardprob.support.errors import BadType
from cardprob.support.inputs import one_of
from cardprob.support.job import Job, Progress

from . import cache as disk
from . import catalogue
from .cache_keys import cache_key


def solve(
    problem: str | Problem,
    /,
    *,
    engine: str = "auto",
    cache: bool | str = True,
    max_memory: int | str | None = None,
    progress: Progress = None,
    workers: int | None = None,
    executor: Executor | None = None,
    **parameters: Any,
) -> Result:
    """The exact distribution of a problem's outcome. Name a built-in with its parameters, or pass a problem.

    `max_memory` is half the machine's by default; a problem past it raises `TooLarge`. `progress` shows by
    default on a terminal and in a notebook. `workers` threads, or the `executor`, share the counting.
    A problem that holds a function is cached only under a key of your own, given as `cache`.

    >>> solve("race", copies=1)["D"]
    Fraction(6839, 148262400)
    """
    stated = catalogue.problem(problem, **parameters)
    check_engine(stated, engine)
    if not isinstance(cache, bool | str):
        raise BadType(f"cache must be True, False or a key of your own as a string, not {cache!r}.")
    description = catalogue.describe(problem, parameters) if isinstance(problem, str) else None

    def key() -> str | None:
        own_key = cache if isinstance(cache, str) else None
        return None if cache is False else cache_key(description or stated, engine, own_key)

    with Job(max_memory, progress, workers, executor) as job:
        if (before := key()) and (cached := disk.fetch(before)):
            return cached
        result = run(stated, engine, job)
    result = result._described(description) if description else result
    # The two keys differ if a function keeps a memo or a counter. A policy cannot be stored.
    for known_as in filter(None, () if result._source.policy else {before, key()}):
        disk.keep(known_as, result)
    return result


def table(
    game: Any,
    name: str | None = None,
    /,
    *,
    style: str | None = None,
    digits: int | None = None,
    **options: Any,
) -> Table:
    """A built-in's named table, or its first. Takes the game's parameters and the options of `solve`.

    >>> print(table("tysiac", "outs", style="fraction").to_csv())
    outs,probability
    1,3/17
    2,45/136
    3,79/170
    4,197/340
    overall,11877/35836
    """
    if not isinstance(game, str):
        raise BadType("table takes a built-in's name. For your own results, use Result.table or Table.of.")
    tables = catalogue.module(game).TABLES
    name = next(iter(tables)) if name is None else name
    one_of(f"table of {game}", name, tables)
    solver = partial(
        solve, **{option: options.pop(option) for option in solve.__kwdefaults__ or () if option in options}
    )
    catalogue.problem(game, **options)
    return tables[name](solver, catalogue.parameters(game, options)).styled(style, digits)


def closed_form(problem: str | Deal, name: str | None = None) -> Mapping[Any, Any]:
    """A sympy formula for each outcome: of a Deal whose counts are symbols, or a built-in's own by name.

    >>> closed_form("tysiac")[True]
    1 - binomial(-outs + unseen, kitty)/binomial(unseen, kitty)
    """
    from cardprob.results.formulas import Formulas

    if isinstance(problem, str) and (own := getattr(catalogue.module(problem), "FORMULAS", None)):
        name = name or next(iter(own))
        one_of(f"closed form of {problem}", name, own)
        return Formulas(own[name]())
    if not isinstance(problem, Deal) or name is not None:
        raise BadType("closed_form takes a Deal whose counts are symbols, or 'tysiac' and a formula's name.")
    from cardprob.engines.hands.closed_form import formulas

    with Job() as job:
        return Formulas(formulas(problem, job), problem.outcomes)
