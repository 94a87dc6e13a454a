"""What each command takes and does. Each returns its exit status."""

import functools
from argparse import ArgumentParser, BooleanOptionalAction, Namespace
from collections.abc import Callable
from typing import Any

from cardprob.api import built_ins
from cardprob.api.cache import disk as cache
from cardprob.api.checks import replay, simulate
from cardprob.api.solving import solve
from cardprob.api.verdicts import verify, verify_shuffle
from cardprob.checking.report import Verdict
from cardprob.display.cells import STYLES
from cardprob.display.table import Table
from cardprob.games import NAMES
from cardprob.problems.moves import NoPolicy
from cardprob.results.result import Result
from cardprob.results.sample import Sample
from cardprob.support.errors import BadValue
from cardprob.support.files import read_text
from cardprob.support.inputs import one_of

from .arguments import BuiltIn, OwnGame, number, read_game, read_simulator
from .grids import grid_plot, grid_table
from .output import FORMATS, Output, Picture, difference

FINE, DIFFERS, BAD_INPUT, INCONCLUSIVE, TOO_LARGE, INTERRUPTED = 0, 1, 2, 3, 4, 130


def _game_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("game", help="a name from 'cardprob list', or your own as my_game.py:problem")
    parser.add_argument(
        "parameters", nargs="*", default=[], metavar="name=value", help="the game's parameters"
    )


def _output_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("--format", metavar="F", help=f"{', '.join(FORMATS)} (by the file's ending, or text)")
    parser.add_argument("--style", default="decimal", metavar="S", help=f"{', '.join(STYLES)} (decimal)")
    parser.add_argument("--digits", type=int, metavar="N", help="significant digits (6)")
    parser.add_argument("--places", type=int, metavar="N", help="or else digits after the point")
    parser.add_argument("--columns", metavar="A,B", help="only these columns, in this order")
    parser.add_argument("--caption", metavar="TEXT", help="in place of the title; in LaTeX, it makes a float")
    parser.add_argument("--label", metavar="NAME", help="by which to refer to the table, such as tab:race")
    parser.add_argument("--math", action="store_true", help="take $...$ in the caption for mathematics")
    parser.add_argument("--output", metavar="FILE", help="write to FILE")
    parser.add_argument("--workers", type=int, metavar="N", help="how many cores to use")


def list_command(_: Namespace) -> int:
    """Show the built-in games."""
    for name in NAMES:
        defaults = " ".join(f"{key}={value}" for key, value in built_ins.parameters(name, {}).items())
        tables = ", ".join(built_ins.module(name).TABLES)
        print(name, built_ins.question(name), defaults, f"tables: {tables}", sep="\n    ")
    return FINE


def _solve_arguments(parser: ArgumentParser) -> None:
    _game_arguments(parser)
    _output_arguments(parser)
    parser.add_argument("--table", metavar="NAME", help="one of a built-in's tables, from 'cardprob list'")
    parser.add_argument(
        "--grid",
        action="append",
        default=[],
        metavar="NAME=1,2,3",
        help="a row for each value; again, a column",
    )
    parser.add_argument(
        "--cell", metavar="OUTCOME|mean", help="what fills a grid: the chance of one outcome, or the mean"
    )
    parser.add_argument("--check", metavar="FILE", help="compare with FILE, and exit 1 if it differs")
    parser.add_argument("--plot", metavar="FILE", help="draw the outcomes, as .png, .pdf or .svg")
    parser.add_argument("--no-cache", action="store_true", help="neither read nor write the cache")
    parser.add_argument("--max-memory", metavar="SIZE", help="the budget, such as 4GB (half the machine's)")
    parser.add_argument(
        "--max-time", type=float, metavar="SECONDS", help="when to give up on a solve (never)"
    )


def solve_command(options: Namespace) -> int:
    """Solve a game exactly."""
    if options.check and options.output:
        raise BadValue("Give --output or --check, not both.")
    output = Output(options, options.check or options.output)
    settings = {name: getattr(options, name) for name in ("max_memory", "max_time", "workers")}
    settings["cache"] = not options.no_cache
    expected = read_text(options.check) if options.check else None
    picture = Picture(options.plot) if options.plot else None
    if options.grid or options.cell:
        grid = grid_table(options, settings)
        text = output.render(grid)
        draw: Callable[[], Any] = functools.partial(output.styled(grid).plot, show=grid_plot(options))
    else:
        game = read_game(options.game, options.parameters)
        answer = functools.cache(lambda: solve(game.problem, **settings, **game.parameters))
        text = output.render(_table(game, options.table, settings, answer) if options.table else answer())
        draw = functools.partial(_plot, answer, options.table)
    if picture:
        picture.draw(draw)
    if expected is None:
        output.write(text)
    elif lines := difference(expected, text, options.check):
        print(*lines, sep="\n")
        return DIFFERS
    return FINE


def _plot(answer: Callable[[], Result], table: str | None) -> Any:
    return answer().plot(show="length" if table == "length" else None)


TABLES: dict[str, Callable[[Result], Table]] = {  # that any game may have
    "length": lambda result: result.length().table(),
    "payouts": lambda result: result.payouts(),
    "policy": lambda result: result.policy.table(),
}


def _table(
    game: BuiltIn | OwnGame, name: str, settings: dict[str, Any], answer: Callable[[], Result]
) -> Table:
    one_of("table", name, dict.fromkeys([*game.tables, *TABLES]))
    return game.table(name, **settings) if name in game.tables else TABLES[name](answer())


def _simulate_arguments(parser: ArgumentParser) -> None:
    _game_arguments(parser)
    parser.add_argument("--trials", type=number, default=10**5, metavar="N", help="how many deals (1e5)")
    parser.add_argument("--seed", type=int, metavar="N", help="repeat a run")
    _output_arguments(parser)


def simulate_command(options: Namespace) -> int:
    """Play random shuffles of a game."""
    output = Output(options, options.output)
    game = read_game(options.game, options.parameters)
    problem, given = game.problem, game.parameters
    sample = _playing(simulate, problem, options.trials, options.seed, workers=options.workers, **given)
    output.write(output.render(sample))
    return FINE


def _playing(work: Callable[..., Sample], problem: Any, *arguments: Any, **options: Any) -> Sample:
    """A command line has no way to give a policy, so a game with decisions is played at its best."""
    try:
        return work(problem, *arguments, **options)
    except NoPolicy:
        return work(problem, *arguments, policy=solve(problem).policy, **options)


def _alpha_argument(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--alpha", type=float, default=1e-6, metavar="A", help="the chance of a false alarm (1e-6)"
    )


def _verify_arguments(parser: ArgumentParser) -> None:
    _game_arguments(parser)
    parser.add_argument("--simulator", metavar="FILE.py:NAME", help="a function that plays once")
    parser.add_argument(
        "--exact", action=BooleanOptionalAction, help="solve the simulator, or only run it (try, then run)"
    )
    parser.add_argument("--counts", metavar="FILE", help="outcomes and their counts, as JSON or CSV")
    parser.add_argument("--shuffles", metavar="FILE", help="a log with one deal a line")
    _alpha_argument(parser)
    parser.add_argument(
        "--tolerance", type=float, default=0.01, metavar="T", help="the error to catch (0.01)"
    )
    parser.add_argument("--mean", type=float, metavar="E", help="an error in the mean to catch as well")
    parser.add_argument(
        "--trials",
        type=number,
        metavar="N",
        help="the total, if the counts list only some outcomes; or the plays of a simulator that is run",
    )


def verify_command(options: Namespace) -> int:
    """Test a simulator, or its counts or shuffles, against the exact answer."""
    if [options.counts, options.shuffles, options.simulator].count(None) != 2:
        raise BadValue("Give either --counts FILE or --shuffles FILE, or else --simulator FILE.py:NAME.")
    if options.shuffles and options.trials is not None:
        raise BadValue("--trials goes with --counts or --simulator: a log's trials are its lines.")
    game = read_game(options.game, options.parameters)
    problem, given = game.problem, game.parameters
    sample = options.counts
    if options.shuffles is not None:
        sample = _playing(replay, problem, options.shuffles, **given)
    elif options.simulator is not None:
        sample = read_simulator(options.simulator)
    settings = {name: getattr(options, name) for name in ("alpha", "tolerance", "mean", "trials", "exact")}
    return _reported(verify(problem, sample, **settings, **given))


def _shuffle_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("file", help="a log with one whole shuffled deck a line")
    _alpha_argument(parser)
    parser.add_argument(
        "--relative", type=float, default=0.25, metavar="R", help="the share of a chance to catch (0.25)"
    )


def verify_shuffle_command(options: Namespace) -> int:
    """Test whether logged shuffles are fair."""
    return _reported(verify_shuffle(options.file, alpha=options.alpha, relative=options.relative))


def _reported(report: Verdict) -> int:
    print(report)
    return {"consistent": FINE, "inconsistent": DIFFERS, "inconclusive": INCONCLUSIVE}[report.verdict]


def _cache_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("action", help="info or clear")


def cache_command(options: Namespace) -> int:
    """Show or empty the cache of results."""
    one_of("action", options.action, ["info", "clear"])
    if options.action == "clear":
        cache.clear()
    print(cache.info())
    return FINE


COMMANDS = {
    "list": (list_command, lambda parser: None),
    "solve": (solve_command, _solve_arguments),
    "simulate": (simulate_command, _simulate_arguments),
    "verify": (verify_command, _verify_arguments),
    "verify-shuffle": (verify_shuffle_command, _shuffle_arguments),
    "cache": (cache_command, _cache_arguments),
}
