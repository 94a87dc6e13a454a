"""Tallies that can grow without bound, in a game without end. They stay out of the chain's states."""

from dataclasses import dataclass
from fractions import Fraction
from functools import cache
from itertools import zip_longest
from operator import mul
from typing import Any, NoReturn

from cardprob.display.numbers import printed
from cardprob.maths.tallied import TalliedChain, TalliedMove, Total
from cardprob.problems.game import Game
from cardprob.problems.moves import ENDED
from cardprob.problems.problem import NONE
from cardprob.results.details import Detail, Share, Source
from cardprob.results.distribution import Distribution
from cardprob.results.laws import Law, Listed
from cardprob.results.result import Result, gathered_laws
from cardprob.results.unbounded import law_of
from cardprob.support.exactness import Exact, exact
from cardprob.support.inputs import hashable
from cardprob.support.job import Job

from .chains import chain_of, length_of, successors_of, with_never_ending
from .states import GameSpace


class _NotLinear(BaseException):
    """The outcome does more with a tally than scale it and add it up."""


@dataclass(frozen=True, eq=False)
class _Linear:
    """Stands for the tallies in `outcome`: a constant, and then so many times each tally."""

    factors: tuple[Exact, ...]

    def __add__(self, other: Any) -> "_Linear":
        more = other.factors if isinstance(other, _Linear) else [_constant(other)]
        return _Linear(tuple(a + b for a, b in zip_longest(self.factors, more, fillvalue=0)))

    def __mul__(self, other: Any) -> "_Linear":
        return _Linear(tuple(factor * _constant(other) for factor in self.factors))

    __radd__, __rmul__ = __add__, __mul__

    def __neg__(self) -> "_Linear":
        return self * -1

    def __sub__(self, other: Any) -> "_Linear":
        return self + -other

    def __rsub__(self, other: Any) -> "_Linear":
        return -self + other

    def __truediv__(self, other: Any) -> "_Linear":
        return self * (1 / Fraction(_constant(other)))

    def _refuse(self, *_: Any) -> NoReturn:
        raise _NotLinear

    __eq__ = __hash__ = __bool__ = __repr__ = _refuse


def _constant(value: Any) -> Exact:
    return exact("A factor", value)


def with_unbounded_tallies(space: GameSpace, source: Source, job: Job) -> Result | None:
    """None if the tallies are bounded, or the outcome is not a sum of them: they must then join the state."""
    game, successors = space.game, successors_of(space, job)
    chain, states = chain_of(successors, space.start[0], space)
    scorer = _Scorer(space, states)
    by_tally = {name: scorer.unit(i) for i, name in enumerate(game.tallies)}
    if all(scorer.total(unit, end).is_bounded for unit in by_tally.values() for end in chain.ends):
        return None
    outcomes = [_outcome(game, space.states[states[end]], by_tally) for end in chain.ends]
    if any(outcome is _NotLinear for outcome in outcomes):
        return None
    shares = []
    for end, outcome in zip(chain.ends, outcomes, strict=True):
        tallies = {
            name: Distribution(law_of(scorer.total(unit, end)), name=printed(name))
            for name, unit in by_tally.items()
        }
        law = law_of(scorer.total(outcome, end)) if isinstance(outcome, _Linear) else Listed({outcome: 1})
        shares.append(Share(law, chain.moment(end, 0), Detail(length_of(chain, end, None), tallies)))
    *ending, last = with_never_ending(shares, chain)
    if not isinstance(last.outcome, Law):
        last = last._replace(outcome=Listed({NONE: 1}))
    return gathered_laws([*ending, last], game.outcomes, source)


def _outcome(game: Game, end: Any, tallies: dict[Any, _Linear]) -> Any:
    if game.outcome is None:
        return end
    try:
        outcome = game.outcome(end, dict(tallies))
        return outcome if isinstance(outcome, _Linear) else hashable("An outcome", outcome)
    except (_NotLinear, Exception):
        return _NotLinear


class _Scorer:
    """The game's chain, with any sum of its tallies on the moves."""

    def __init__(self, space: GameSpace, states: list[int]) -> None:
        self.space, self.states, self.gains = space, states, list(space.gains)
        self.number = {state: i for i, state in enumerate(states)}
        self._chain, self._total = cache(self._new_chain), cache(Total)

    def unit(self, tally: int) -> _Linear:
        return _Linear(tuple(int(i == tally + 1) for i in range(len(self.gains[0]) + 1)))

    def total(self, linear: _Linear, end: int) -> Total:
        constant, *factors = linear.factors
        at_start = sum(map(mul, factors, self.gains[self.space.start[1]]))
        return self._total(self._chain(tuple(factors)), end, constant + at_start)

    def _new_chain(self, factors: tuple[Exact, ...]) -> TalliedChain:
        amounts, cards = [sum(map(mul, factors, gain)) for gain in self.gains], sum(self.space.counts)

        def moves(state: int) -> list[TalliedMove]:
            if self.space.kind[state] == ENDED:
                return []
            arcs = zip(self.space.arcs_from(state), self.space.counts, strict=True)
            return [(self.number[target], Fraction(n, cards), amounts[gain]) for (target, gain, _), n in arcs]

        return TalliedChain(map(moves, self.states))
