"""A number that is only added to. At a cut it leaves the state as a gain, and so needs no bound.

That is a guess. Any other use of the number starts the run again, with the number as part of the state.
"""

import operator
from fractions import Fraction
from typing import Any, NoReturn

import numpy as np

from cardprob.maths.diagrams.diagram import Condition, apply, if_else, leaves_of
from cardprob.program.state import Restart, now, restart_with

from .base import Value
from .text import UNSAID, Text

SUMS = {"add": operator.add, "radd": operator.add, "sub": operator.sub}


def are_amounts(value: Any) -> bool:
    """Is it sure to add up exactly? Halves and quarters do, even as floats."""
    return all(
        type(leaf) in (int, bool, Fraction, np.int64, np.bool_)
        or (type(leaf) is float and abs(leaf) < 2**30 and (leaf * 1024) % 1 == 0)
        for leaf in leaves_of(value)
    )


class Tallied(Value):
    """All the gains of the earlier legs, plus `offset`. That is None if it seems never to be read."""

    is_a_guess = True

    def __init__(self, name: Any, offset: Any) -> None:
        self.name, self.offset = name, offset

    @property
    def kind(self) -> Any:
        return self.refuse("")

    def refuse(self, what: str) -> NoReturn:
        if now.plan.counter == self.name:
            now.plan.counter = None
        restart_with(now.plan.not_counters, self.name)

    def returned(self) -> Any:
        """Its offset, for the trial's outcome. Only one number can be the counter."""
        if self.offset is None and now.plan.counter is None:
            now.plan.counter = self.name
            raise Restart
        if self.offset is None:
            now.plan.rivals.append(self.name)
            self.refuse("")
        return self.offset

    def operate(self, name: str, *others: Any) -> Any:
        if name in ("iadd", "isub"):
            return NotImplemented
        if name == "format":
            return Text([UNSAID])
        if name not in SUMS:
            self.refuse("")
        if not are_amounts(others[0]):
            next((leaf for leaf in leaves_of(others[0]) if isinstance(leaf, Tallied)), self).refuse("")
        return Tallied(self.name, None if self.offset is None else apply(SUMS[name], self.offset, *others))

    def attribute(self, name: str) -> Any:
        self.refuse("")

    def collapsed(self) -> Any:
        self.refuse("")

    def text(self, method: str) -> Any:
        return Text([UNSAID])

    @staticmethod
    def merge(condition: Condition, then: Any, otherwise: Any) -> "Tallied | None":
        if not (type(then) is type(otherwise) is Tallied and then.name == otherwise.name):
            return None
        if then.offset is None or otherwise.offset is None:
            return Tallied(then.name, None) if then.offset is otherwise.offset else None
        return Tallied(then.name, if_else(condition, then.offset, otherwise.offset))
