"""Finding the polynomial that a user's function works out, by handing it a stand-in for its argument."""

from collections.abc import Callable
from fractions import Fraction
from typing import Any

from cardprob.maths.indeterminates import Indeterminate
from cardprob.maths.rationals import from_flint, to_flint
from cardprob.support.errors import TooLarge
from cardprob.support.exactness import exact

HIGHEST_POWER = 50


class _NotPolynomial(BaseException):
    """No `except Exception` can hide this."""


class _Polynomial(Indeterminate):
    """Stands for the outcome, to find out whether a function only adds it and multiplies it."""

    refusal = _NotPolynomial

    def __init__(self, terms: Any) -> None:
        self.terms = terms

    def __add__(self, other: Any) -> "_Polynomial":
        return _Polynomial(self.terms + _terms_of(other))

    def __mul__(self, other: Any) -> "_Polynomial":
        return _Polynomial(self.terms * _terms_of(other))

    def __pow__(self, power: Any) -> "_Polynomial":
        if type(power) is not int or not 0 <= power * self.terms.degree() <= HIGHEST_POWER:
            raise _NotPolynomial
        return _Polynomial(self.terms**power)


def _terms_of(value: Any) -> Any:
    return value.terms if isinstance(value, _Polynomial) else to_flint(exact("A number", value))


def factors_of(f: Callable[[Any], Any]) -> list[Fraction]:
    """Of each power, from the lowest."""
    from flint import fmpq_poly

    try:
        return list(map(from_flint, (fmpq_poly() + _terms_of(f(_Polynomial(fmpq_poly([0, 1]))))).coeffs()))
    except (_NotPolynomial, Exception):
        raise TooLarge(
            "This distribution has no last value, so expect takes only a polynomial, such as lambda n: n**3. "
            "For the chance of an event use cdf or probability, and for a power such as z**n use pgf(z)."
        ) from None
