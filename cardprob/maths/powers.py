"""Far powers of a matrix whose entries are polynomials, by way of its characteristic polynomial."""

from collections.abc import Iterable
from typing import Any

from flint import fmpz_poly

from cardprob.support.deadline import check_time, doubling

Weighted = list[list[tuple[int, Any]]]  # by state: each target, with a polynomial for its weight


def weights_after(moves: Weighted, steps: int, groups: list[list[int]]) -> list[Any]:
    """For each group of states, the total weight of the paths of so many steps from state 0 into it."""
    recurrence = _characteristic(moves)
    half = [fmpz_poly([1])]  # x ** (steps // 2) modulo the recurrence
    for bit in doubling(f"{steps // 2:b}"):
        half = _reduced([fmpz_poly()] * int(bit) + _squared(half), recurrence)
    rows = [[fmpz_poly([int(state == 0)]) for state in range(len(moves))]]
    while len(rows) < 2 * len(half):
        rows.append(_stepped(rows[-1], moves))
    totals = []
    for group in groups:  # the last squaring is the dearest, and this way it takes one long product a term
        first = [sum(row[state] for state in group) for row in rows[steps % 2 :]]
        totals.append(_dot(half, (_dot(half, first[i:]) for i in range(len(half)))))
    return totals


def _dot(left: list[Any], right: Iterable[Any]) -> Any:
    total = fmpz_poly()
    for a, b in zip(left, right, strict=False):
        check_time()
        total = total + a * b
    return total


def _stepped(row: list[Any], moves: Weighted) -> list[Any]:
    check_time()
    following = [fmpz_poly() for _ in row]
    for weight, leaving in zip(row, moves, strict=True):
        for target, factor in leaving if weight else ():
            following[target] = following[target] + weight * factor
    return following


def _characteristic(moves: Weighted) -> list[Any]:
    """Its coefficients from the lowest, without the leading 1, by Faddeev and LeVerrier's method."""
    states = range(len(moves))
    coefficients, matrix = [fmpz_poly([1])], [[fmpz_poly() for _ in states] for _ in states]
    for k in range(1, len(moves) + 1):
        for state in states:
            matrix[state][state] = matrix[state][state] + coefficients[-1]
        matrix = [_stepped(row, moves) for row in matrix]
        coefficients.append(-sum(matrix[state][state] for state in states) // k)
    return coefficients[:0:-1]


def _squared(terms: list[Any]) -> list[Any]:
    square = [fmpz_poly() for _ in range(2 * len(terms) - 1)]
    for i, a in enumerate(terms):
        for j, b in enumerate(terms[: i + 1]):
            check_time()
            square[i + j] = square[i + j] + (a * b if i == j else 2 * (a * b))
    return square


def _reduced(terms: list[Any], recurrence: list[Any]) -> list[Any]:
    while len(terms) > len(recurrence):
        top = terms.pop()
        for i, coefficient in enumerate(recurrence, len(terms) - len(recurrence)):
            check_time()
            terms[i] = terms[i] - top * coefficient
    return terms
