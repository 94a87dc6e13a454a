"""Outcomes such as `(won, rolls)`, in which one number has no last value."""

from collections.abc import Callable
from dataclasses import dataclass
from decimal import Decimal
from numbers import Real
from typing import Any, NoReturn

from cardprob.maths.indeterminates import Indeterminate
from cardprob.maths.tallied import Total
from cardprob.support.errors import BadType, TooLarge


@dataclass(frozen=True)
class InTuple:
    """A total, with the same other parts around it whatever its value."""

    before: tuple[Any, ...]
    total: Total
    after: tuple[Any, ...]

    def holding(self, count: Any) -> tuple[Any, ...]:
        return (*self.before, count, *self.after)

    def count_in(self, outcome: Any) -> Any:
        """None unless the outcome is such a tuple."""
        place = len(self.before)
        is_long_enough = isinstance(outcome, tuple) and len(outcome) > place
        fits = (
            is_long_enough
            and isinstance(outcome[place], Real | Decimal)
            and outcome == self.holding(outcome[place])
        )
        return outcome[place] if fits else None

    def moment(self, power: int) -> NoReturn:
        raise BadType(
            f"An outcome must be a number, not a tuple. Use map(lambda o: o[{len(self.before)}]) first."
        )

    def up_to(self, most: Any) -> NoReturn:
        self.moment(0)

    def image(self, f: Callable[[Any], Any]) -> Any:
        """What `f` makes of every such tuple: the total, the total in another tuple, or one outcome."""
        count = _Count()
        try:
            image = f(self.holding(count))
            places = [i for i, part in enumerate(image) if part is count] if isinstance(image, tuple) else []
            if image is count:
                return self.total
            found = InTuple(image[: places[0]], self.total, image[places[0] + 1 :]) if places else image
            hash((found.before, found.after) if places else found)  # which finds the count anywhere else
        except (_CountIsRead, TypeError, AttributeError):
            raise _cannot_map(len(self.before)) from None
        first, _ = next(self.total.terms()) if self.total.has_a_first_value else (0, 0)
        if f(self.holding(first)) != (found.holding(first) if places else found):  # as by isinstance
            raise _cannot_map(len(self.before))
        return found


class _CountIsRead(BaseException):
    """No `except Exception` can hide this."""


class _Count(Indeterminate):
    """Stands for the count, which a function may only keep or leave out."""

    refusal = _CountIsRead

    def __add__(self, other: Any) -> NoReturn:
        raise _CountIsRead

    __mul__ = __add__


def _cannot_map(place: int) -> TooLarge:
    return TooLarge(
        "These outcomes hold a count with no last value, which a function may only keep or leave out. "
        f"Take it out first, with map(lambda o: o[{place}]), and then ask for its mean() or its cdf(n)."
    )
