"""A linear program, solved in floats, and that solution made exact."""

from typing import Any, NamedTuple

import numpy as np
from flint import fmpq

from cardprob.maths.arrays import Array
from cardprob.support.job import Job

from .factors import Column, Factors

TOLERANCE, NO_COST = 1e-9, 1e-12


class LinearProgram(NamedTuple):
    """Add up multiples of the columns to make `right`, at the least cost. It must have an optimum."""

    columns: list[Column]  # which span all the rows
    rows: int
    right: Column
    costs: Column  # by column
    free: range  # columns whose multiples may be negative. They are independent.


class Solution(NamedTuple):
    multiples: list[Any]  # of each column
    prices: list[Any]  # of each row


class Guess(NamedTuple):
    """Which parts of the optimum are not zero."""

    is_used: Array  # by column
    is_cheapest: Array  # by column: it costs just what its rows' prices add up to
    has_price: Array  # by row


def guessed(program: LinearProgram, job: Job) -> Guess:
    from scipy.optimize import linprog
    from scipy.sparse import csc_array

    columns, size = program.columns, len(program.columns)
    entries = [(_rough(entry), row, name) for name in range(size) for row, entry in columns[name].items()]
    values, *places = zip(*entries, strict=True)
    found = linprog(
        [_rough(program.costs.get(name, 0)) for name in range(size)],
        A_eq=csc_array((values, places), (program.rows, size)),
        b_eq=[_rough(program.right.get(row, 0)) for row in range(program.rows)],
        bounds=[(None if name in program.free else 0, None) for name in range(size)],
        method="highs-ds",
        options={
            "primal_feasibility_tolerance": TOLERANCE,
            "dual_feasibility_tolerance": TOLERANCE,
            "time_limit": job.time_left(),
        },
    )
    job.check_time()
    if not found.success:
        return Guess(np.zeros(size, bool), np.ones(size, bool), np.zeros(program.rows, bool))
    return Guess(found.x != 0, abs(found.lower.marginals) < NO_COST, found.eqlin.marginals != 0)


def _rough(number: Any) -> float:
    """python-flint 0.8 cannot make a float of a rational."""
    return int(number.numerator) / int(number.denominator)


def made_exact(program: LinearProgram, guess: Guess) -> Solution:
    """The optimum, if the guess is right. Each half is then one system of equations."""
    used = {name: program.columns[name] for name in np.flatnonzero(guess.is_used).tolist()}
    priced: dict[int, Column] = {row: {} for row in np.flatnonzero(guess.has_price).tolist()}
    for name in np.flatnonzero(guess.is_cheapest).tolist():
        for row in priced.keys() & program.columns[name].keys():
            priced[row][name] = program.columns[name][row]
    size = len(program.columns)
    return Solution(_solved(used, program.right, size), _solved(priced, program.costs, program.rows))


def _solved(columns: dict[int, Column], right: Column, size: int) -> list[Any]:
    """Equations beyond those that settle it are ignored."""
    factors = Factors(len(columns))
    factors.take(columns)
    return in_full(factors.solve(right), size)


def in_full(column: Column, size: int) -> list[Any]:
    return [column.get(place, fmpq(0)) for place in range(size)]
