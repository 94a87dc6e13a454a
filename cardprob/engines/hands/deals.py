"""The hands engine: fold over groups of cards if the deal allows it, or else list every different deal."""

from typing import Any

from cardprob.cards.deck import Label
from cardprob.problems.deal import Deal, Folded
from cardprob.problems.problem import Outcome
from cardprob.support.errors import BadValue
from cardprob.support.job import Job

from .folding import Both, folded
from .listing import Reweigh, listed

NAME = "hands"


def count_deals(
    deal: Deal, job: Job, counts: dict[Label, int], reweigh: Reweigh = None
) -> dict[Outcome, Any]:
    """The number of deals for each outcome, among those that meet `given`."""
    outcome, given, stock = deal._outcome, deal._given, tuple(counts.items())
    if isinstance(outcome, Folded) and given is None:
        found = folded(outcome, stock, deal._sizes, job, reweigh)
    elif isinstance(outcome, Folded) and isinstance(given, Folded) and outcome.groups == given.groups:
        found = folded(Both(outcome, given), stock, deal._sizes, job, reweigh)
    else:
        found = listed(deal, stock, job, reweigh)
    found.pop(Deal.REJECTED, None)
    if not found:
        raise BadValue("The condition in given never holds: no deal meets it.")
    return found
