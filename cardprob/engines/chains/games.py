"""The result of a game without end. Tallies that can grow without bound stay out of its states."""

from collections.abc import Mapping, Sequence
from typing import Any

from cardprob.display.numbers import printed
from cardprob.engines.endings import check_total
from cardprob.engines.walk.linear_outcomes import Linear, NotLinear, linear_outcome, units_of
from cardprob.engines.walk.orders import NAME
from cardprob.engines.walk.states import GameSpace
from cardprob.maths.chain import Chain
from cardprob.maths.tallied import Total
from cardprob.problems.problem import NONE
from cardprob.results.details import LENGTH, Detail, Share, Source
from cardprob.results.distribution import Distribution
from cardprob.results.laws.arrival import Arrival
from cardprob.results.laws.law import Law, Listed
from cardprob.results.laws.unbounded import law_of
from cardprob.results.laws.unlisted import Unlisted
from cardprob.results.result import Result, gathered, gathered_laws

from .endless import Endless
from .states import chain_of, successors_of


def with_tallies_in_states(space: GameSpace, source: Source) -> Result:
    endless = chain_of(space, successors_of(space))
    endings = [space.ending(endless.states[end]) for end in endless.ends]
    names = space.game.tallies
    ends = [
        (outcome, {name: {n: 1} for name, n in zip(names, values, strict=True)})
        for outcome, values in endings
    ]
    return gathered(_shares(endless, space, ends, NONE), space.game.outcomes, source)


def with_unbounded_tallies(space: GameSpace, source: Source) -> Result | None:
    """None if the tallies are bounded, or the outcome is not a sum of them: they must then join the state."""
    game, endless, units = space.game, chain_of(space, successors_of(space)), units_of(space.game)

    def total(linear: Linear, end: int) -> Total:
        return endless.total(end, linear.factors[1:], linear.factors[0])

    def law(outcome: Any, end: int) -> Law:
        return law_of(total(outcome, end)) if isinstance(outcome, Linear) else Listed({outcome: 1})

    if all(total(unit, end).is_bounded for unit in units.values() for end in endless.ends):
        return None
    try:
        outcomes = {end: linear_outcome(game, space.states[endless.states[end]]) for end in endless.ends}
    except NotLinear:
        return None
    ends = [
        (law(outcome, end), {name: law(unit, end) for name, unit in units.items()})
        for end, outcome in outcomes.items()
    ]
    return gathered_laws(_shares(endless, space, ends, Listed({NONE: 1})), game.outcomes, source)


def _shares(
    endless: Endless, space: GameSpace, ends: Sequence[tuple[Any, Mapping[Any, Any]]], never: Any
) -> list[Share]:
    """Each end has its outcome, and each tally's weights. Play that does not end has the outcome `never`."""
    chain, shares = endless.by_cards(sum(space.counts)), []
    for end, (outcome, weights) in zip(endless.ends, ends, strict=True):
        tallies = {name: Distribution(own, name=printed(name)) for name, own in weights.items()}
        shares.append(Share(outcome, chain.moment(end, 0), Detail(length_of(chain, end, None), tallies)))
    if endless.stuck:
        shares.append(Share(never, 1 - sum(share.weight for share in shares), Detail()))
    check_total((share.weight for share in shares), 1, NAME)
    return shares


def length_of(chain: Chain, end: int, limit: int | None) -> Distribution:
    return Distribution(Unlisted([(1, Arrival(chain, end, limit))]), name=LENGTH)
