"""What every engine does with a trial's chances: apply its `given`, and check them against real plays."""

from collections import Counter
from collections.abc import Mapping
from itertools import islice
from math import log
from typing import Any

from cardprob.problems.problem import REJECTED, Outcome
from cardprob.problems.trial import Trial
from cardprob.results.result import Result
from cardprob.support.errors import BadValue, CardprobError

PLAYS = 30  # in a last check
FALSE_ALARM = 1e-12


def meeting_condition(weights: Mapping[Outcome, Any]) -> dict[Outcome, Any]:
    kept = {outcome: weight for outcome, weight in weights.items() if outcome is not REJECTED}
    if not kept:
        raise never_holds()
    return kept


def never_holds() -> BadValue:
    return BadValue("The condition in given never holds: no play of the trial meets it.")


def check_by_simulation(trial: Trial, result: Result) -> None:
    """Play the untouched function with real random numbers, and refuse if they belie the result."""
    counts = Counter(islice(trial.plays(seed=0), PLAYS))
    counts.pop(REJECTED, None)
    plays = counts.total()
    for outcome, count in counts.items():
        chance = float(result[outcome]) if outcome in result else 0
        # By Chernoff's bound, so high a count has a chance of at most exp(-plays * divergence).
        if chance == 0 or plays * _excess(count / plays, chance) > -log(FALSE_ALARM / plays):
            raise CardprobError(
                f"Random plays of the trial gave {outcome!r} {count} times in {plays}, but its exact chance "
                f"came out as {chance:.3g}. Either it depends on something that cardprob cannot see, or its "
                "outcomes are objects that never equal one another."
            )


def _excess(share: float, chance: float) -> float:
    """The divergence of a share from a chance that it exceeds, or else 0."""
    if share <= chance:
        return 0
    rest = (1 - share) * log((1 - share) / (1 - chance)) if share < 1 else 0
    return share * log(share / chance) + rest
