"""Setting variables aside while decisions are made, so that one run serves all their values.

A blackjack hand is played in the same way whatever the hole card is. So before that loop, the variables that
it does not use are swapped for stand-ins, and their values become the size of a pile, which the walk carries
with the cards left. After the loop, the trial asks for that size to get them back.
"""

import ast
from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass, field
from fractions import Fraction
from types import FunctionType
from typing import Any, NamedTuple

import numpy as np

from cardprob.cards.card import Card
from cardprob.maths.arrays import Array
from cardprob.maths.lookups import Numbering
from cardprob.problems.decisions import choose
from cardprob.problems.holders import contents
from cardprob.problems.surroundings import Surroundings, codes_within

from .liveness import SCOPES, Liveness, Variables, own_nodes
from .simplifying import FRAME, code

PLAIN = {int, bool, float, str, type(None), Card, Fraction}
SHUFFLES, DRAWS = {"shuffle", "sample", "permutation"}, {"draw", "deal", "pop"}


@dataclass(frozen=True, slots=True)
class Aside:
    """Stands for one of the values that were set aside together."""

    index: int  # among those values
    serial: int = field(compare=False)  # of their pile
    counts: tuple[int] = field(compare=False)  # that pile, in the play that made it

    def __deepcopy__(self, _: Any) -> "Aside":
        return self


class Shelf:
    """The values that a solve has set aside. Each different tuple of them has a size, from 1 up."""

    def __init__(self) -> None:
        self._sizes: dict[Any, int] = {}
        self.values: list[tuple[Any, ...]] = [()]

    def set_aside(self, naming: FunctionType, run: Any) -> None:
        """The variables are those that the function `naming` names."""
        cells = [cell for cell in naming.__closure__ or () if any(map(_is_plain, contents(cell)))]
        if not cells:
            return
        values = tuple([cell.cell_contents for cell in cells])
        size = self._sizes.setdefault(_typed(values), len(self.values))
        if size == len(self.values):
            self.values.append(values)
        serial = run.stack((size,)).serial
        for index, cell in enumerate(cells):
            cell.cell_contents = Aside(index, serial, (size,))

    def take_back(self, naming: FunctionType, size_of: Callable[[Aside], int]) -> None:
        cells = [cell for cell in naming.__closure__ or () if Aside in map(type, contents(cell))]
        if cells:
            for cell, value in zip(cells, self.values[size_of(cells[0].cell_contents)], strict=True):
                cell.cell_contents = value

    def numbered(self, sizes: Array, index: int) -> Array:
        """For piles of these sizes, numbers that are equal where their values at this index are."""
        distinct, which = np.unique(sizes, return_inverse=True)
        numbers: Numbering[Any] = Numbering()
        return np.array([numbers[_typed(self.values[size][index])] for size in distinct.tolist()])[which]


def _is_plain(value: Any) -> bool:
    return type(value) in PLAIN or (type(value) is tuple and all(map(_is_plain, value)))


def _typed(value: Any) -> Any:
    return tuple(map(_typed, value)) if type(value) is tuple else (type(value), repr(value))


def callers_of(names: set[str], surroundings: Surroundings) -> Variables:
    """These names, and those of the user's functions that seem to lead to them. A mistake costs only time."""
    found = names & surroundings.mentioned
    calls = {
        value.__name__: {name for code in codes_within(value.__code__) for name in code.co_names}
        for _, value in surroundings.reached.values()
        if found and type(value) is FunctionType and surroundings.is_users(value)
    }
    while more := {name for name, called in calls.items() if called & found} - found:
        found |= more
    return frozenset(found)


class Habits(NamedTuple):
    """What the whole trial may do, which settles how each of its functions is rewritten."""

    shuffles: bool
    deciders: Variables  # the names of the functions in which decisions may be made
    drawers: Variables  # and of those in which cards may be drawn

    @classmethod
    def of(cls, surroundings: Surroundings) -> "Habits":
        aliases = {name for name, value in surroundings.reached.values() if value is choose}
        deciders = callers_of({"choose", *aliases}, surroundings)
        drawers = callers_of(DRAWS, surroundings) if deciders else frozenset()
        return cls(not SHUFFLES.isdisjoint(surroundings.mentioned), deciders, drawers)


class Shelving:
    """Rewrites a simplified function, around each statement in which decisions may be made."""

    def __init__(
        self, function: ast.FunctionDef, own: Variables, habits: Habits, meanings: Mapping[str, Any]
    ) -> None:
        self.habits, self.meanings, self.live = habits, meanings, Liveness(function.body).before
        inner = [node for node in own_nodes(function) if isinstance(node, (*SCOPES, ast.GeneratorExp))]
        function.body = self._block(function.body, own.difference(*map(_names_in, inner)), is_in_loop=False)

    def _block(self, block: list[ast.stmt], variables: Variables, is_in_loop: bool) -> list[ast.stmt]:
        rewritten: list[ast.stmt] = []
        aside: Variables = frozenset()
        for node in block:
            if aside and not self._can_do_without(aside, node):
                rewritten.append(_shelf("take_back", aside, node))
                aside = frozenset()
            if idle := self._idle_in(node, variables, is_in_loop):
                rewritten.append(_shelf("set_aside", idle, node))
                aside = idle
            if isinstance(node, ast.While | ast.For):
                node.body = self._block(node.body, variables - aside, is_in_loop=True)
            elif isinstance(node, ast.If):
                node.body = self._block(node.body, variables - aside, is_in_loop)
                node.orelse = self._block(node.orelse, variables - aside, is_in_loop)
            rewritten.append(node)
        return [*rewritten, _shelf("take_back", aside, block[-1])] if aside else rewritten

    def _idle_in(self, node: ast.stmt, variables: Variables, is_in_loop: bool) -> Variables:
        """The variables to set aside for a loop of decisions, or for a call of a helper that makes some."""
        calls = _calls_in(node, self.habits.deciders)
        if isinstance(node, ast.While | ast.For):
            is_worth_it = bool(calls) and not node.orelse
        else:
            is_call = isinstance(node, ast.Assign | ast.AugAssign | ast.Expr) and not is_in_loop
            is_worth_it = is_call and not all(map(self._is_choose, calls))
        if not is_worth_it:
            return frozenset()
        told = {name for call in filter(self._is_choose, calls) for name in _told_in(call)}
        return (self.live[node] & variables) - _names_in(node, apart_from=told)

    def _can_do_without(self, aside: Variables, node: ast.stmt) -> bool:
        """Plays that end here need never take the values back. But a draw may open a tail, which cannot."""
        jumps = any(isinstance(part, ast.Break | ast.Continue) for part in ast.walk(node))
        return not (
            jumps or aside & _names_in(node) or _calls_in(node, self.habits.deciders | self.habits.drawers)
        )

    def _is_choose(self, call: ast.Call) -> bool:
        match call.func:
            case ast.Name(name):
                return self.meanings.get(name) is choose
            case ast.Attribute(ast.Name(module), name):
                return getattr(self.meanings.get(module), name, None) is choose
        return False


def _shelf(method: str, variables: Variables, at: ast.stmt) -> ast.stmt:
    return code(f"{FRAME}.{method}(lambda: ({', '.join(sorted(variables))},))", at)[0]


def _calls_in(node: ast.stmt, names: Variables) -> list[ast.Call]:
    calls = [part for part in ast.walk(node) if isinstance(part, ast.Call)]
    return [call for call in calls if getattr(call.func, "id", getattr(call.func, "attr", "")) in names]


def _told_in(call: ast.Call) -> list[ast.expr]:
    """The values that go straight into `knowing`, where a stand-in will do."""
    for keyword in call.keywords:
        if keyword.arg == "knowing" and isinstance(keyword.value, ast.Dict) and all(keyword.value.keys):
            return keyword.value.values
    return []


def _names_in(node: ast.AST, apart_from: Collection[ast.AST] = ()) -> Variables:
    """Also those that an import, a definition, a pattern or an `except` binds."""
    parts = [part for part in ast.walk(node) if part not in apart_from]
    return frozenset(getattr(part, role, "") for part in parts for role in ("id", "name", "asname", "rest"))
