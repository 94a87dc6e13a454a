"""What stands for a number that is not known yet, to find out what arithmetic a function does with it."""

from abc import ABC, abstractmethod
from fractions import Fraction
from typing import Any, ClassVar, NoReturn, Self

from cardprob.support.exactness import exact


class Indeterminate(ABC):
    """A subclass says how to add and multiply. To compare one, test it or print it raises its `refusal`."""

    refusal: ClassVar[type[BaseException]]

    @abstractmethod
    def __add__(self, other: Any) -> Self: ...

    @abstractmethod
    def __mul__(self, other: Any) -> Self: ...

    def __radd__(self, other: Any) -> Self:
        return self + other

    def __rmul__(self, other: Any) -> Self:
        return self * other

    def __neg__(self) -> Self:
        return self * -1

    def __sub__(self, other: Any) -> Self:
        return self + -other

    def __rsub__(self, other: Any) -> Self:
        return -self + other

    def __truediv__(self, other: Any) -> Self:
        return self * (1 / Fraction(exact("A divisor", other)))

    def _refuse(self, *_: Any) -> NoReturn:
        raise self.refusal

    __eq__ = __hash__ = __bool__ = __repr__ = _refuse
