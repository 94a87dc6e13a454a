"""Small programs, each solved by the interpreter and by playing every path in CPython."""

import itertools
import linecache
import textwrap
from unittest.mock import patch

import cardprob as cp

SERIALS = itertools.count()
HEADER = """
import bisect, copy, dataclasses, functools, heapq, itertools, math, operator, random, statistics
from collections import Counter, OrderedDict, defaultdict, deque, namedtuple
from dataclasses import dataclass, field
from enum import Enum, IntEnum
from fractions import Fraction
from typing import NamedTuple
import numpy as np
import cardprob as cp

def d(sides=3):
    return random.randrange(sides)

def some(log=None):
    '''A list whose items and length are both random.'''
    return [x for x in (d(), d(2), 2) if x != 1 or d(2)]

def noting(log, items):
    for item in items:
        log.append(("pull", item))
        yield item

def logged(log, function):
    def call(*arguments):
        log.append(("call", *arguments))
        return function(*arguments)
    return call

def flat(value):
    '''Hashable, with every type and order in view.'''
    if isinstance(value, dict):
        return "dict", *[(flat(key), flat(held)) for key, held in value.items()]
    if isinstance(value, (set, frozenset)):
        return "set", *sorted(map(flat, value))
    if isinstance(value, np.ndarray):
        return "array", flat(value.tolist()), value.dtype.name
    if isinstance(value, (list, tuple, deque)):
        return type(value).__name__, *map(flat, value)
    return repr(value)
"""


def compiled(body, setting="", rewrite=str):
    """A trial with this body, whose source is kept where a notebook keeps a cell's."""
    *statements, last = textwrap.dedent(body).strip().splitlines()
    if not last.startswith((" ", "return")):
        last = f"return {last}"
    play = textwrap.indent("\n".join(["log = []", *statements, last]), "    ")
    functions = f"def play():\n{play}\n\ndef trial():\n    return flat(play())\n"
    source = f"{HEADER}\n{textwrap.dedent(setting)}\n{functions}"
    source = rewrite(source)
    name, scope = f"<snippet {next(SERIALS)}>", {"__name__": "snippet"}
    linecache.cache[name] = len(source), None, source.splitlines(keepends=True), name
    exec(compile(source, name, "exec"), scope)
    return scope["trial"]


def unchecked():
    """The last check's real plays would supply an exception that the interpreter had missed."""
    return patch("cardprob.engines.trials.interpreting.check_by_simulation")


def answer(trial, engine):
    """The chances, or the class of the trial's own error."""
    try:
        with unchecked():
            return dict(cp.solve(trial, engine=engine))
    except Exception as error:
        if isinstance(error, cp.CardprobError) and not isinstance(error, LookupError):
            raise
        return type(error)


def cases(text):
    """Programs with blank lines between them."""
    return [block for block in textwrap.dedent(text).strip().split("\n\n") if block]


def lines(text):
    """Programs of one line each, with `;;` for a line break."""
    return [line.strip().replace(";; ", "\n") for line in text.strip().splitlines() if line.strip()]


def assert_faithful(body, setting=""):
    trial = compiled(body, setting)
    assert answer(trial, "diagrams") == answer(trial, "replay")
