"""A linear program's optimum by exact pivots, for when floats cannot see all that matters."""

import random
from collections.abc import Iterable
from typing import Any

import numpy as np
from flint import fmpq

from cardprob.support.job import Job

from .factors import Column, Factors, priced
from .programs import Guess, LinearProgram, Solution, in_full

MULTIPLICATION_SECONDS = 2e-6
MOST_SECONDS = 60  # estimated, for the pivots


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


def optimum(program: LinearProgram, guess: Guess, job: Job) -> Solution:
    """The self-dual method: nudge the program until the guess is optimal, and then take the nudge back."""
    lots = (np.flatnonzero(lot).tolist() for lot in (guess.is_used, guess.is_cheapest))
    basis = _basis_from(program, program.free, *lots, range(len(program.columns)))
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
            basis = _basis_from(program, {*basis.names} ^ {first, _partner(program, basis, first, margins)})
    return Solution(in_full(vertex.multiples, len(program.columns)), in_full(vertex.prices, program.rows))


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


def _basis_from(program: LinearProgram, *lots: Iterable[int]) -> Factors:
    """With as many columns as it can take from each lot in turn."""
    basis = Factors(program.rows)
    for lot in lots:
        basis.take({name: program.columns[name] for name in lot})
    return basis
