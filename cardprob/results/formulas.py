"""Closed forms, by outcome. Importing this module loads sympy."""

from collections.abc import Callable, Iterable, Mapping
from functools import cached_property, partial
from typing import Any, NoReturn

import sympy

from cardprob.display.table import Shown, Table
from cardprob.maths.symbolic import Field, Ratio, too_large
from cardprob.problems.problem import NONE, Outcome
from cardprob.support.errors import BadType, BadValue, TooLarge
from cardprob.support.exactness import exact_numbers
from cardprob.support.inputs import whole

from .laws.generating import Z, refuse_divergence, variable, whole_powers
from .outcomes import ByOutcome

FURTHEST = 300  # the length whose own chance can be asked for

Lengths = Callable[[], Mapping[Outcome, Any]]  # for each outcome, its chance with a factor of Z for each card


class Formulas(Shown, ByOutcome[Any]):
    """A sympy expression for each outcome's probability."""

    zero = sympy.Integer(0)

    def __init__(
        self,
        values: Mapping[Outcome, Any],
        outcomes: Iterable[Outcome] = (),
        lowest_first: bool = False,
        lengths: Lengths = dict,
    ) -> None:
        """`lowest_first` suits weights, as in 1 - p, and not counts, as in n - 1."""
        super().__init__(values, outcomes)
        self.lowest_first, self._lengths = lowest_first, lengths

    @classmethod
    def of(
        cls,
        chances: Mapping[Outcome, Ratio],
        outcomes: Iterable[Outcome],
        lowest_first: bool,
        lengths: Lengths,
    ) -> "Formulas":
        def factored(ratios: Mapping[Outcome, Ratio]) -> dict[Outcome, Any]:
            return {outcome: ratio.factored(lowest_first) for outcome, ratio in ratios.items() if ratio}

        return cls(factored(chances), outcomes, lowest_first, lambda: factored(lengths()))

    @cached_property
    def by_length(self) -> Mapping[Outcome, Any]:
        return self._lengths()

    def __getstate__(self) -> dict[str, Any]:
        """The lengths are found now, since the game's functions may not pickle."""
        try:
            lengths: Lengths = partial(dict, self.by_length)
        except TooLarge:
            lengths = _too_large
        return vars(self) | {"_lengths": lengths}

    def _sum(self, terms: Iterable[tuple[Any, Outcome]]) -> Ratio:
        """Of each factor times its outcome's formula."""
        pairs = [(factor, self[outcome]) for factor, outcome in terms]
        field = Field(part for pair in pairs for part in pair)
        return sum((field.of(factor) * field.of(formula) for factor, formula in pairs), field.of(0))

    def _numbers(self) -> list[Any]:
        try:
            return exact_numbers("An outcome", self)
        except BadType as error:
            raise BadType(f"{error} For the mean number of cards, use length().mean().") from None

    def probability(self, event: Any) -> Any:
        """The chance of an `event`: an outcome, a set of outcomes, or a predicate."""
        return self._chance(self.members(event))

    def _chance(self, outcomes: set[Outcome]) -> Any:
        return self._sum((1, outcome) for outcome in outcomes).factored(self.lowest_first)

    def given(self, event: Any) -> "Formulas":
        """The formulas once an `event` is known to hold: an outcome, a set of them, or a predicate."""
        outcomes = self._possible(event)
        chance = self._chance(outcomes)

        def divided(formulas: Mapping[Outcome, Any]) -> dict[Outcome, Ratio]:
            field = Field([chance, *formulas.values()])
            return {o: field.of(formulas[o]) / field.of(chance) for o in outcomes if o in formulas}

        return Formulas.of(divided(self), self.known(), self.lowest_first, lambda: divided(self.by_length))

    def _possible(self, event: Any) -> set[Outcome]:
        if not (outcomes := self.members(event)):
            raise BadValue(f"{event!r} cannot happen, so nothing follows from it.")
        return outcomes

    def mean(self) -> Any:
        """The expected outcome. The outcomes must be numbers."""
        return self._sum(zip(self._numbers(), self, strict=True)).factored(self.lowest_first)

    def variance(self) -> Any:
        """The mean square of the outcome's distance from its mean."""
        mean = self.mean()
        squares = [(n - mean) ** 2 for n in self._numbers()]
        return self._sum(zip(squares, self, strict=True)).factored(self.lowest_first)

    def pgf(self, z: Any) -> Any:
        """The mean of `z` to the power of the outcome."""
        powers = [sympy.S(variable(z)) ** n for n in whole_powers(self)]
        if sympy.zoo in powers:
            raise BadValue("The generating function has no value at 0, since an outcome is negative.")
        return self._sum(zip(powers, self, strict=True)).factored(self.lowest_first)

    def length(self, event: Any = ...) -> "LengthFormulas":
        """The deciding card, or the number of cards drawn.

        Args:
            event: Count only the play that ends in this outcome, set of outcomes or predicate.
        """
        outcomes = list(self if event is ... else self._possible(event))
        if missing := [outcome for outcome in outcomes if outcome not in self.by_length]:
            if missing == [NONE] and self.by_length:
                raise BadValue(
                    "Play that never ends has no length. Name an outcome that ends it: length(outcome)."
                )
            raise BadValue("Only a Race or a Game that ends has a deciding card.")
        field = Field([Z, *map(self.by_length.__getitem__, outcomes)])
        total = sum((field.of(self.by_length[outcome]) for outcome in outcomes), field.of(0))
        return LengthFormulas(total / total.at(Z, 1), self.lowest_first)

    def _table(self) -> Table:
        return Table(["outcome", "probability"], self.items())

    def __repr__(self) -> str:
        return repr(self._values)


def _too_large() -> NoReturn:
    raise too_large()


def _length_of(generating: Any, lowest_first: bool) -> "LengthFormulas":
    return LengthFormulas(Field([Z, generating]).of(generating), lowest_first)


class LengthFormulas:
    """The number of cards that play takes, as its generating function."""

    def __init__(self, generating: Ratio, lowest_first: bool) -> None:
        self._generating, self._lowest_first = generating, lowest_first

    def pgf(self, z: Any) -> Any:
        """The sum over n of the chance of n cards, times `z` to the power n."""
        formula = self._generating.factored(self._lowest_first)
        refuse_divergence(formula, variable(z))
        formula = formula.subs(Z, variable(z))
        return Field([formula]).of(formula).factored(self._lowest_first)

    def mean(self) -> Any:
        return self._generating.derivative(Z).at(Z, 1).factored(self._lowest_first)

    def variance(self) -> Any:
        slope = self._generating.derivative(Z)
        mean = slope.at(Z, 1)
        return (slope.derivative(Z).at(Z, 1) + mean - mean * mean).factored(self._lowest_first)

    def __getitem__(self, n: int) -> Any:
        """The chance of just so many cards."""
        return self._coefficient(self._generating, n)

    def cdf(self, n: int) -> Any:
        """The chance of so many cards or fewer."""
        return self._coefficient(self._generating / (1 - self._generating.field.of(Z)), n)

    def _coefficient(self, rest: Ratio, n: int) -> Any:
        for _ in range(whole("A length", n, 0, FURTHEST)):
            rest = (rest - rest.at(Z, 0)) / Z
        return rest.at(Z, 0).factored(self._lowest_first)

    def __reduce__(self) -> tuple[Any, ...]:
        return _length_of, (self._generating.factored(self._lowest_first), self._lowest_first)

    def _variable(self) -> Any:
        """z, unless the deck has a symbol of that name."""
        taken = {str(atom) for atom in self._generating.field.atoms}
        return sympy.Symbol(next((name for name in "zts" if name not in taken), "zeta"))

    def __repr__(self) -> str:
        return f"a length with the generating function {self.pgf(self._variable())}"

    def _repr_latex_(self) -> str:
        z = self._variable()
        return rf"$\displaystyle G({sympy.latex(z)}) = {sympy.latex(self.pgf(z))}$"
