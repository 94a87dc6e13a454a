"""A linear program's exact optimum. Floats only guess the basis, and exact pivots mend a wrong guess."""

import random
from typing import Any, NamedTuple

import numpy as np
from flint import fmpq

from cardprob.support.job import Job

from .factors import Column, Factors, priced

TOLERANCE = 1e-9
MULTIPLICATION_SECONDS = 2e-6
MOST_SECONDS = 60  # estimated, for the pivots


class LinearProgram(NamedTuple):
    """Add up multiples of the columns to make `right`, at the least cost. It must have an optimum."""

    columns: list[Column]  # which span all the rows
    rows: int
    right: Column
    costs: Column  # by column
    free: range  # columns whose multiples may be negative. They are independent.


class _Vertex:
    """What a basis makes of one right-hand side and one list of costs."""

    def __init__(self, program: LinearProgram, basis: Factors, right: Column, costs: Column) -> None:
        self.multiples, self.prices, basic = basis.solve(right), basis.prices(costs), set(basis.names)
        # The basis is optimal if none of these is negative.
        self.margins = {
            name: self.multiples.get(name, 0)
            if name in basic
            else costs.get(name, 0) - priced(column, self.prices)
            for name, column in enumerate(program.columns)
            if name not in program.free
        }


def optimum(program: LinearProgram, job: Job) -> tuple[list[Any], list[Any]]:
    """The multiple of each column, and the price of each row.

    The self-dual method: nudge the program until the basis is optimal, and then take the nudge back.
    """
    basis = _basis_from(program, *_guess(program, job))
    nudge, entries = _nudge(program, basis), sum(map(len, program.columns))
    with job.within(MOST_SECONDS):
        while True:
            vertex = _Vertex(program, basis, program.right, program.costs)
            if not (wrong := [name for name, margin in vertex.margins.items() if margin < 0]):
                break
            job.spend(MULTIPLICATION_SECONDS * (3 * basis.work + 3 * entries))
            job.report("Mending the floats' strategies, with faults left", len(wrong), 0)
            slopes = _Vertex(program, basis, *nudge).margins
            first = max(wrong, key=lambda name: -vertex.margins[name] / slopes[name])
            size = -vertex.margins[first] / slopes[first]
            margins = {name: margin + size * slopes[name] for name, margin in vertex.margins.items()}
            basis = _basis_from(
                program, list({*basis.names} ^ {first, _partner(program, basis, first, margins)})
            )
    multiples = [vertex.multiples.get(name, fmpq(0)) for name in range(len(program.columns))]
    return multiples, list(map(vertex.prices.__getitem__, range(program.rows)))


def _partner(program: LinearProgram, basis: Factors, name: int, margins: Column) -> int:
    """The column that leaves the basis as this one enters, or the other way about."""
    basic = set(basis.names)
    if name in basic:
        prices = basis.prices({name: fmpq(1)})
        rates = {other: -priced(program.columns[other], prices) for other in margins.keys() - basic}
    else:
        rates = basis.solve(program.columns[name])
    falling = (other for other, rate in rates.items() if rate > 0 and other in margins)
    return min(falling, key=lambda other: margins[other] / rates[other])


def _nudge(program: LinearProgram, basis: Factors) -> tuple[Column, Column]:
    """A right-hand side and costs that make every margin positive. They are uneven, so that none tie."""
    generator, basic, right, costs = random.Random(0), set(basis.names), dict[int, Any](), {}
    for name, column in enumerate(program.columns):
        size = fmpq(generator.randrange(2**30, 2**31))
        if name in basic:
            right |= {row: right.get(row, 0) + size * entry for row, entry in column.items()}
        else:
            costs[name] = size
    return {row: entry for row, entry in right.items() if entry}, costs


def _basis_from(program: LinearProgram, *lots: list[int]) -> Factors:
    """With as many columns as it can take from each lot in turn."""
    basis = Factors(program.rows)
    for lot in lots:
        basis.take({name: program.columns[name] for name in lot})
    return basis


def _guess(program: LinearProgram, job: Job) -> list[list[int]]:
    """The columns that seem to be in the basis, those that may be, and the others."""
    from scipy.optimize import linprog
    from scipy.sparse import csc_array

    columns, names = program.columns, np.arange(len(program.columns))
    entries = [(float(entry), row, name) for name in names for row, entry in columns[name].items()]
    values, *places = zip(*entries, strict=True)
    is_free = np.isin(names, program.free)
    found = linprog(
        _floats(program.costs, len(columns)),
        A_eq=csc_array((values, places), (program.rows, len(columns))),
        b_eq=_floats(program.right, program.rows),
        bounds=np.column_stack([np.where(is_free, -np.inf, 0), np.full(len(names), np.inf)]),
        method="highs-ds",
        options={
            "primal_feasibility_tolerance": TOLERANCE,
            "dual_feasibility_tolerance": TOLERANCE,
            "time_limit": job.time_left(),
        },
    )
    job.check_time()
    lot = (
        np.where(found.x > TOLERANCE, 1, np.where(found.lower.marginals < TOLERANCE, 2, 3))
        if found.success
        else 3
    )
    lots = np.where(is_free, 0, lot)
    return [names[lots == number].tolist() for number in range(4)]


def _floats(column: Column, size: int) -> list[float]:
    return [float(column.get(place, 0)) for place in range(size)]
