"""Tallies that can grow without bound, in a game without end. They stay out of the chain's states."""

from fractions import Fraction
from functools import cache
from operator import mul

from cardprob.display.numbers import printed
from cardprob.maths.tallied import TalliedChain, TalliedMove, Total
from cardprob.problems.moves import ENDED
from cardprob.problems.problem import NONE
from cardprob.results.details import Detail, Share, Source
from cardprob.results.distribution import Distribution
from cardprob.results.laws import Law, Listed
from cardprob.results.result import Result, gathered_laws
from cardprob.results.unbounded import law_of
from cardprob.support.exactness import Exact
from cardprob.support.job import Job

from .chains import chain_of, length_of, successors_of, with_never_ending
from .linear_outcomes import Linear, NotLinear, linear_outcome, units_of
from .states import GameSpace


def with_unbounded_tallies(space: GameSpace, source: Source, job: Job) -> Result | None:
    """None if the tallies are bounded, or the outcome is not a sum of them: they must then join the state."""
    game, successors = space.game, successors_of(space, job)
    chain, states = chain_of(successors, space.start[0], space)
    scorer = _Scorer(space, states)
    by_tally = units_of(game)
    if all(scorer.total(unit, end).is_bounded for unit in by_tally.values() for end in chain.ends):
        return None
    try:
        outcomes = [linear_outcome(game, space.states[states[end]]) for end in chain.ends]
    except NotLinear:
        return None
    shares = []
    for end, outcome in zip(chain.ends, outcomes, strict=True):
        tallies = {
            name: Distribution(law_of(scorer.total(unit, end)), name=printed(name))
            for name, unit in by_tally.items()
        }
        law = law_of(scorer.total(outcome, end)) if isinstance(outcome, Linear) else Listed({outcome: 1})
        shares.append(Share(law, chain.moment(end, 0), Detail(length_of(chain, end, None), tallies)))
    *ending, last = with_never_ending(shares, chain)
    if not isinstance(last.outcome, Law):
        last = last._replace(outcome=Listed({NONE: 1}))
    return gathered_laws([*ending, last], game.outcomes, source)


class _Scorer:
    """The game's chain, with any sum of its tallies on the moves."""

    def __init__(self, space: GameSpace, states: list[int]) -> None:
        self.space, self.states, self.gains = space, states, list(space.gains)
        self.number = {state: i for i, state in enumerate(states)}
        self._chain, self._total = cache(self._new_chain), cache(Total)

    def total(self, linear: Linear, end: int) -> Total:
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
