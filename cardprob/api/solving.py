"""The entry points that give exact answers."""

from concurrent.futures import Executor
from contextlib import nullcontext
from typing import Any

from cardprob.cards.chance import REAL, Playing
from cardprob.display.table import Table
from cardprob.engines.registry import check_engine, run
from cardprob.problems.problem import Policy, Problem
from cardprob.problems.trial import takes
from cardprob.program.purity import memory_refused
from cardprob.results.result import Result
from cardprob.support.deadline import limited_to
from cardprob.support.errors import BadType
from cardprob.support.inputs import one_of
from cardprob.support.job import Job
from cardprob.support.memory import fewer_collections
from cardprob.support.progress import Progress

from . import built_ins
from .built_ins import Statement
from .cache import disk
from .cache.keys import cache_key
from .cache.reads import Watch

NOT_GIVEN: Any = "the best"  # as `help` shows it. None may be meant for a trial's own parameter.


def solve(
    problem: Statement,
    /,
    *,
    policy: Policy | None = NOT_GIVEN,
    engine: str = "auto",
    cache: bool | str = True,
    max_memory: int | str | None = None,
    max_time: float | None = None,
    progress: Progress = None,
    workers: int | None = None,
    executor: Executor | None = None,
    **parameters: Any,
) -> Result:
    """The exact distribution of a problem's outcome.

    Args:
        problem: A problem, a built-in's name, or a function that plays once.
        policy: A function that makes every decision. By default the best play is found.
        engine: "auto", or the name of an engine that can take the problem, such as "sweep".
        cache: False neither reads nor writes the disk cache. A problem that holds a function is cached
            only under a key of your own, given here as a string.
        max_memory: The budget, in bytes or as text such as "4GB". By default it is half the machine's.
            A problem past it raises `TooLarge`.
        max_time: The seconds after which to give up, with `TooLarge` and what to try.
            By default there is no limit, but for that on a trial's work, which this lifts.
        progress: True or False to show a bar or not, or a function to call with `(task, done, total)`.
            By default, long work shows a bar on a terminal and in a notebook.
        workers: How many cores to count on. By default, all.
        executor: A `concurrent.futures.Executor` to share the work with, such as a cluster's.
        **parameters: The parameters of a built-in or a function.

    >>> solve("race", copies=1)["D"]
    Fraction(6839, 148262400)
    """
    if policy is not NOT_GIVEN and callable(problem) and takes(problem, "policy"):
        parameters, policy = parameters | {"policy": policy}, None  # it is the function's own
    stated = built_ins.stated(problem, parameters, solve)
    if policy is not NOT_GIVEN and policy is not None:
        stated = stated.following(policy)
        problem = stated
    check_engine(stated, engine)
    if not isinstance(cache, bool | str):
        raise BadType(f"cache must be True, False or a key of your own as a string, not {cache!r}.")
    description = built_ins.describe(problem, parameters) if isinstance(problem, str) else None
    own_key = cache if isinstance(cache, str) else None

    with Job(max_memory, progress, workers, executor, max_time) as job, Playing(REAL):
        key = None if cache is False else cache_key(description or stated, engine, own_key)
        if key and (cached := disk.fetch(key.text)):
            return cached
        watch = Watch(executor) if key and key.has_code else None
        guard = nullcontext() if description else memory_refused(stated)
        with limited_to(job.max_time):
            with watch or nullcontext(), guard, fewer_collections():
                result = run(stated, engine, job)
            result = result.described(description) if description else result
            reads = watch.reads() if watch else {}
            if key and reads is not None and result.source.policy is None:  # a policy cannot be stored
                disk.keep(key.text, result, reads)
    return result


def table(
    game: Any,
    name: str | None = None,
    /,
    *,
    style: str | None = None,
    digits: int | None = None,
    places: int | None = None,
    **options: Any,
) -> Table:
    """One of a built-in's tables.

    Args:
        game: The built-in's name.
        name: The table's name. By default, the first. `cardprob list` shows them.
        style: "decimal", "fraction", "percent" or "one-in".
        digits: The number of significant digits.
        places: Or else the number of digits after the point.
        **options: The built-in's parameters, and any option of `solve`.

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
    tables = built_ins.module(game).TABLES
    name = next(iter(tables)) if name is None else name
    one_of(f"table of {game}", name, tables)
    settings = {option: options.pop(option) for option in solve.__kwdefaults__ or () if option in options}
    built_ins.stated(game, options, solve)  # checks even the parameters that the table runs through

    def solver(problem: str | Problem = game, /, **parameters: Any) -> Result:
        return solve(problem, **settings, **parameters)

    return tables[name](solver, built_ins.parameters(game, options)).styled(style, digits, places=places)


def closed_form(problem: str | Problem, name: str | None = None) -> Any:
    """A sympy formula for the chance of each outcome, with `mean()` and `length(event)` as for a result.

    Args:
        problem: A `Race`, `Count`, `Game`, `Deal` or `Mix` whose deck has symbols for its counts, or for its
            weights under `replace=True`. Or the name of a built-in that has formulas.
        name: Which of a built-in's formulas. By default, the first.

    >>> from sympy.abc import p
    >>> from cardprob import Deck, Race, seq
    >>> closed_form(Race(Deck({"H": p, "T": 1 - p}), {"a": seq("HHH"), "b": seq("HTH")}, replace=True))["a"]
    p/(-p**2 + p + 1)
    """
    from cardprob.engines.formulas.solving import formulas_of
    from cardprob.results.formulas import Formulas

    if isinstance(problem, str) and (own := getattr(built_ins.module(problem), "FORMULAS", None)):
        name = name or next(iter(own))
        one_of(f"closed form of {problem}", name, own)
        return Formulas(own[name]())
    if not isinstance(problem, Problem) or name is not None:
        raise BadType(
            "closed_form takes a Race, Count, Game, Deal or Mix whose deck has symbols, or 'tysiac' and a "
            "formula's name. A trial cannot have symbols."
        )
    with Job() as job, Playing(REAL), memory_refused(problem):
        return formulas_of(problem, job)
