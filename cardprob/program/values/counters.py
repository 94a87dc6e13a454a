"""A number that is only added to. At a cut it leaves the state as a gain, and so needs no bound.

That is a guess. Any other use of the number starts the run again, with the number as part of the state.
"""

import operator
from collections.abc import Callable
from fractions import Fraction
from math import lcm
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

    def __init__(self, name: Any, offset: Any, remainder: Any = 0, factor: Any = 1) -> None:
        """`remainder` is that of the whole number, by the plan's modulus. The gains count `factor` times."""
        self.name, self.offset, self.remainder, self.factor = name, offset, remainder, factor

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
        if self.name not in now.plan.factors:
            now.plan.factors[self.name] = self.factor
            if self.factor != 1:
                raise Restart
        return self.offset if self.factor == now.plan.factors[self.name] else self.refuse("")

    def operate(self, name: str, *others: Any) -> Any:
        if name in ("iadd", "isub", "imul", "imod"):
            return NotImplemented
        if name == "format":
            return Text([UNSAID])
        if others and not are_amounts(others[0]):
            next((leaf for leaf in leaves_of(others[0]) if isinstance(leaf, Tallied)), self).refuse("")
        match name, others:
            case (("add" | "radd" | "sub"), [amount]):
                return self._changed(lambda value: apply(SUMS[name], value, amount), 1)
            case "rsub", [amount]:
                return self._changed(lambda value: apply(operator.sub, amount, value), -1)
            case "neg", []:
                return self.operate("mul", -1)
            case (("mul" | "rmul"), [int(times)]):
                return self._changed(lambda value: apply(operator.mul, value, times), times)
            case "mod", [int(divisor)] if divisor > 0:
                return self._remainder_by(divisor)
        self.refuse("")

    def _changed(self, change: Callable[[Any], Any], times: int) -> "Tallied":
        offset = None if self.offset is None else change(self.offset)
        remainder = remainder_of(self.name, change(self.remainder))
        return Tallied(self.name, offset, remainder, self.factor * times)

    def _remainder_by(self, divisor: int) -> Any:
        """As for whose turn it is."""
        if (modulus := now.plan.moduli.get(self.name, 0)) and modulus % divisor == 0:
            return apply(operator.mod, self.remainder, divisor)
        now.plan.moduli[self.name] = lcm(modulus or 1, divisor)
        raise Restart

    def attribute(self, name: str) -> Any:
        self.refuse("")

    def collapsed(self) -> Any:
        self.refuse("")

    def text(self, method: str) -> Any:
        return Text([UNSAID])

    @staticmethod
    def merge(condition: Condition, then: Any, otherwise: Any) -> "Tallied | None":
        if not (type(then) is type(otherwise) is Tallied and then.is_like(otherwise)):
            return None
        offset = None if then.offset is None else if_else(condition, then.offset, otherwise.offset)
        return Tallied(
            then.name, offset, if_else(condition, then.remainder, otherwise.remainder), then.factor
        )

    def is_like(self, other: Any) -> bool:
        is_same = isinstance(other, Tallied) and (self.name, self.factor) == (other.name, other.factor)
        return is_same and (self.offset is None) == (other.offset is None)


def remainder_of(name: Any, value: Any) -> Any:
    """As much of a counter as a state keeps."""
    if name not in now.plan.moduli:
        return 0
    if any(type(leaf) is not int for leaf in leaves_of(value)):
        Tallied(name, None).refuse("")
    return apply(operator.mod, value, now.plan.moduli[name])
