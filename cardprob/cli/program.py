"""The command line: parsing, and turning errors into messages and exit statuses."""

import argparse
import io
import os
import sys
import traceback
import warnings
from collections.abc import Sequence
from pathlib import Path
from typing import Any, NoReturn

from cardprob import __version__
from cardprob.support.errors import BadValue, CardprobError, TooLarge
from cardprob.support.inputs import one_of

from . import commands
from .commands import BAD_INPUT, FINE, INTERRUPTED, TOO_LARGE


class Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        if message.startswith("unrecognized"):
            message += ". A game's parameters are written name=value"
        raise BadValue(f"{message}. See '{self.prog} --help'.")


def main(arguments: Sequence[str] | None = None) -> int:
    if isinstance(sys.stdout, io.TextIOWrapper):  # the same bytes in every locale and on every system
        sys.stdout.reconfigure(encoding="utf-8", errors="backslashreplace", newline="\n")
    try:
        options = _parse(list(sys.argv[1:] if arguments is None else arguments))
        with warnings.catch_warnings():
            warnings.showwarning = _show_warning
            status = options.command(options)
        sys.stdout.flush()
    except CardprobError as error:
        print("cardprob:", error, *getattr(error, "__notes__", ()), file=sys.stderr)
        return TOO_LARGE if isinstance(error, TooLarge) else BAD_INPUT
    except KeyboardInterrupt as interrupt:
        print("cardprob: interrupted", *getattr(interrupt, "__notes__", ()), sep="\n", file=sys.stderr)
        return INTERRUPTED
    except BrokenPipeError:  # the reader, such as head, has seen enough
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return FINE
    except Exception as error:  # from the user's own file. Python's status 1 would read as "inconsistent".
        _print_users_frames(error)
        return BAD_INPUT
    return status


def _show_warning(message: Warning | str, *_: Any, **__: Any) -> None:
    print("cardprob: warning:", message, file=sys.stderr)


def _print_users_frames(error: Exception) -> None:
    report = traceback.TracebackException.from_exception(error)
    own = [
        frame
        for frame in report.stack
        if not frame.filename.startswith((str(Path(__file__).parents[1]), "<frozen"))
    ]
    report.stack[:] = own or report.stack
    print(*report.format(), sep="", end="", file=sys.stderr)


def _parse(arguments: list[str]) -> argparse.Namespace:
    parser = Parser(prog="cardprob", description="Exact answers to card questions.")
    parser.add_argument("--version", action="version", version=f"cardprob {__version__}")
    subparsers = parser.add_subparsers(required=True, metavar="COMMAND")
    for name, (command, add_arguments) in commands.COMMANDS.items():
        subparser = subparsers.add_parser(name, help=command.__doc__, description=command.__doc__)
        subparser.set_defaults(command=command)
        add_arguments(subparser)
    if arguments and not arguments[0].startswith("-"):
        one_of("command", arguments[0], commands.COMMANDS)
        return subparsers.choices[arguments[0]].parse_intermixed_args(arguments[1:])
    return parser.parse_args(arguments or ["--help"])
