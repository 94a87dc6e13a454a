"""Counting deals by a Fold: one group of cards at a time, merging the hands that leave equal states."""

from collections import defaultdict
from itertools import product
from math import prod
from operator import sub
from typing import Any

from cardprob.engines.forecast import Forecast, Prospect
from cardprob.problems.problem import REJECTED, Outcome
from cardprob.problems.scoring import Folded, Hands
from cardprob.support.job import Job
from cardprob.support.mutation import can_change

from .listing import Reweigh, Sizes, Stock, afford_deals, afford_hands, deals

Partials = dict[Sizes, dict[Any, Any]]  # the ways to each state, by the room left in the hands
SMALL_GROUP = 4  # labels, whose splits are not worth counting first
STATE_BYTES = 200


class Both:
    """The outcome's fold and the condition's, side by side."""

    def __init__(self, outcome: Folded, given: Folded) -> None:
        self.outcome, self.given = outcome, given
        self.groups, self.start = outcome.groups, (outcome.start, given.start)

    def steps(self, states: list[Any], group: Any, hands: Hands, watched: bool) -> list[Any]:
        scores, conditions = map(list, zip(*states, strict=True))
        return list(
            zip(
                self.outcome.steps(scores, group, hands, watched),
                self.given.steps(conditions, group, hands, watched),
                strict=True,
            )
        )

    def finish(self, state: Any) -> Any:
        return self.outcome.finish(state[0]) if self.given.finish(state[1]) else REJECTED


def folded(fold: Folded | Both, stock: Stock, sizes: Sizes, job: Job, reweigh: Reweigh) -> dict[Outcome, Any]:
    partials: Partials = {sizes: {fold.start: 1}}
    counts, groups = dict(stock), len(fold.groups)
    later, forecast = sum(counts.values()), Forecast(job)
    for done, (group, labels) in enumerate(fold.groups.items()):
        job.report("Folding", done, groups)
        ahead = [Prospect()] * (groups - done)  # a fold never ends early
        forecast.add_layer(STATE_BYTES * sum(map(len, partials.values())), ahead.copy)
        cards = tuple((label, counts[label]) for label in labels)
        later -= sum(count for _, count in cards)
        partials = _next_partials(partials, fold, group, cards, later, job, reweigh)
    found: dict[Outcome, Any] = defaultdict(int)
    for state, ways in partials.popitem()[1].items():
        found[fold.finish(state)] += ways
    return found


def _next_partials(
    partials: Partials, fold: Folded | Both, group: Any, stock: Stock, later: int, job: Job, reweigh: Reweigh
) -> Partials:
    afford_hands(stock, max(partials), job)
    cards = sum(count for _, count in stock)
    job.afford(100 * prod(min(room, cards) + 1 for room in max(partials)), "Sharing a group among the hands")
    watched = can_change(set().union(*partials.values()))
    following: Partials = defaultdict(lambda: defaultdict(int))
    for take, rooms in _takes(partials, cards, later).items():
        if len(stock) > SMALL_GROUP:
            afford_deals(stock, take, job)
        # A state is stepped once, however many rooms it stands in.
        shared = len(rooms) > 1
        states = list(
            {state: None for room in rooms for state in partials[room]} if shared else partials[rooms[0]]
        )
        targets = [following[tuple(map(sub, room, take))] for room in rooms]
        for hands, ways in deals(stock, take, reweigh):
            job.afford(STATE_BYTES * len(states), "Holding the fold's states")
            reached = fold.steps(states, group, hands, watched)
            moves = dict(zip(states, reached, strict=True)) if shared else None
            for room, target in zip(rooms, targets, strict=True):
                ends = map(moves.__getitem__, partials[room]) if moves else reached
                for state, weight in zip(ends, partials[room].values(), strict=True):
                    target[state] += weight * ways
    return following


def _takes(partials: Partials, cards: int, later: int) -> dict[Sizes, list[Sizes]]:
    """How many of a group's cards each hand may take, and from which rooms, so as still to be filled."""
    rooms: dict[Sizes, list[Sizes]] = defaultdict(list)
    for room in partials:
        for take in product(*(range(min(n, cards) + 1) for n in room)):
            if sum(room) - later <= sum(take) <= cards:
                rooms[take].append(room)
    return rooms
