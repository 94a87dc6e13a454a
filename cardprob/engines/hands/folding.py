"""Counting deals by a Fold: one group of cards at a time, merging the hands that leave equal states."""

from collections import defaultdict
from collections.abc import Callable, Iterable
from itertools import chain, product
from math import prod
from operator import sub
from typing import Any, NamedTuple

from cardprob.engines.forecast import Forecast, Prospect
from cardprob.maths.lookups import Numbering
from cardprob.problems.folds import Folded, Hands
from cardprob.problems.problem import REJECTED, Outcome
from cardprob.support.job import Job
from cardprob.support.mutation import can_change

from .listing import Reweigh, Sizes, Stock, afford_deals, afford_hands, deals, hands_by_size

SMALL_GROUP = 4  # labels, whose splits are not worth counting first
STATE_BYTES = 200


class Partials(NamedTuple):
    """The deals of the groups so far. A state may be slow to hash, so it goes by its number."""

    states: list[Any]
    ways: dict[Sizes, dict[int, Any]]  # to each state, by the room left in the hands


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
    partials = Partials([fold.start], {sizes: {0: 1}})
    counts, groups = dict(stock), len(fold.groups)
    later, forecast = sum(counts.values()), Forecast(job)
    for done, (group, labels) in enumerate(fold.groups.items()):
        job.report("Folding", done, groups)
        ahead = [Prospect()] * (groups - done)  # a fold never ends early
        forecast.add_layer(STATE_BYTES * sum(map(len, partials.ways.values())), ahead.copy)
        cards = tuple((label, counts[label]) for label in labels)
        later -= sum(count for _, count in cards)
        partials = _next_partials(partials, fold, group, cards, later, job, reweigh)
    found: dict[Outcome, Any] = defaultdict(int)
    for number, ways in partials.ways.popitem()[1].items():
        found[fold.finish(partials.states[number])] += ways
    return found


def _next_partials(
    partials: Partials, fold: Folded | Both, group: Any, stock: Stock, later: int, job: Job, reweigh: Reweigh
) -> Partials:
    afford_hands(stock, max(partials.ways), job)
    cards = sum(count for _, count in stock)
    job.afford(
        100 * prod(min(room, cards) + 1 for room in max(partials.ways)), "Sharing a group among the hands"
    )
    watched, numbers = can_change(partials.states), Numbering[Any]()
    shares = _sharer(stock, max(partials.ways), reweigh)
    following: dict[Sizes, dict[int, Any]] = defaultdict(lambda: defaultdict(int))
    for take, rooms in _takes(partials.ways, cards, later).items():
        if len(stock) > SMALL_GROUP:
            afford_deals(stock, take, job)
        # A state is stepped once, however many rooms it stands in.
        stepped = list(dict.fromkeys(chain.from_iterable(map(partials.ways.__getitem__, rooms))))
        states = list(map(partials.states.__getitem__, stepped))
        targets = [(partials.ways[room], following[tuple(map(sub, room, take))]) for room in rooms]
        for hands, ways in shares(take):
            job.afford(STATE_BYTES * len(states), "Holding the fold's states")
            try:
                reached = map(numbers.__getitem__, fold.steps(states, group, hands, watched))
                moves = dict(zip(stepped, reached, strict=True))
            except (TypeError, RecursionError):
                fold.steps(states, group, hands, watched=True)  # which raises an error that names the state
                raise
            for source, target in targets:
                for number, weight in source.items():
                    target[moves[number]] += weight * ways
    return Partials(list(numbers), following)


def _sharer(stock: Stock, most: Sizes, reweigh: Reweigh) -> Callable[[Sizes], Iterable[tuple[Hands, Any]]]:
    """The deals of each take. For one hand and a few cards, such as one rank's, all are listed at once."""
    cards = sum(count for _, count in stock)
    if len(most) > 1 or reweigh or cards > SMALL_GROUP:
        return lambda take: deals(stock, take, reweigh)
    by_size = hands_by_size(stock, min(most[0], cards))
    return lambda take: [((hand,), ways) for hand, ways in by_size[take[0]]]


def _takes(rooms_left: Iterable[Sizes], cards: int, later: int) -> dict[Sizes, list[Sizes]]:
    """How many of a group's cards each hand may take, and from which rooms, so as still to be filled."""
    rooms: dict[Sizes, list[Sizes]] = defaultdict(list)
    for room in rooms_left:
        for take in product(*(range(min(n, cards) + 1) for n in room)):
            if sum(room) - later <= sum(take) <= cards:
                rooms[take].append(room)
    return rooms
