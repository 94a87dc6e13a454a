"""The hands engine: fold over groups of cards if the deal allows it, or else list every different deal."""

from math import comb, prod
from typing import Any

from cardprob.cards.counts import Label
from cardprob.engines.endings import check_total
from cardprob.problems.deal import Deal
from cardprob.problems.folds import Folded
from cardprob.problems.problem import REJECTED, Outcome
from cardprob.results.details import Source
from cardprob.results.result import Result
from cardprob.support.errors import BadValue
from cardprob.support.job import Job

from .batching import batched
from .folding import Both, folded
from .listing import Reweigh, Sizes, listed

NAME = "hands"


def solve_deal(deal: Deal, job: Job) -> Result:
    sizes = deal.scoring().sizes
    total = comb(len(deal.deck), sum(sizes)) * splits(sizes)
    found = batched(deal, job) if deal.batched else count_deals(deal, job, dict(deal.deck.counts))
    check_total(found.values(), total, NAME)
    return Result(meeting_given(found), deal.outcomes, {}, Source(repr(deal), NAME))


def count_deals(
    deal: Deal, job: Job, counts: dict[Label, int], reweigh: Reweigh = None
) -> dict[Outcome, Any]:
    """The number of deals for each outcome, and for `REJECTED`."""
    scoring, stock = deal.scoring(), tuple(counts.items())
    outcome, given = scoring.outcome, scoring.given
    if isinstance(outcome, Folded) and given is None:
        return folded(outcome, stock, scoring.sizes, job, reweigh)
    if isinstance(outcome, Folded) and isinstance(given, Folded) and outcome.groups == given.groups:
        return folded(Both(outcome, given), stock, scoring.sizes, job, reweigh)
    return listed(scoring, stock, job, reweigh)


def meeting_given(found: dict[Outcome, Any]) -> dict[Outcome, Any]:
    kept = {outcome: ways for outcome, ways in found.items() if outcome is not REJECTED and ways}
    if not kept:
        raise BadValue("The condition in given never holds: no deal meets it.")
    return kept


def splits(sizes: Sizes) -> int:
    """The ways to share just enough cards among hands of these sizes."""
    return prod(comb(sum(sizes[i:]), size) for i, size in enumerate(sizes))
