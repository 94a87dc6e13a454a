"""Estimating a race by planting, in the manner of Karp and Luby.

A *planting* is a choice of words that completes a pattern, with a place for each. Every order that the
pattern is in holds some number of plantings, so weighting each planted order by one over that number
counts it exactly once, on average.
"""

from collections.abc import Callable
from functools import cache
from math import inf, prod, sqrt
from random import Random
from typing import NamedTuple

import numpy as np

from cardprob.checking.simulation.batches import simulate
from cardprob.checking.simulation.shuffles import check_size, generator
from cardprob.maths.arrays import Array
from cardprob.patterns.automaton import Automaton
from cardprob.patterns.goals import goals_of
from cardprob.patterns.pattern import AllOf, AnyOf, Pattern, Times, Word
from cardprob.problems.problem import NONE, TIE
from cardprob.problems.race import Race
from cardprob.results.estimates import Estimate, Estimates
from cardprob.support.job import Job

from .planter import Plant, Planter, alternatives, batches

PILOT = 500  # plantings that only decide whether to plant


class Found(NamedTuple):
    """For each order, the card that completes a pattern (or infinity), and how many plantings it holds."""

    card: Array
    plantings: Array


def estimate(race: Race, trials: int, seed: int, job: Job) -> Estimates:
    check_size(race)
    if race.limit is None:
        return _by_simulation(race, trials, seed, job)
    planter = Planter(race, Automaton(race.deck, goals_of(race.players.values())[0]).letters, race.limit)
    contenders = [name for name, pattern in race.players.items() if race.limit and planter.mass(pattern)]
    value, variance = dict.fromkeys(race.outcomes, 0.0) | {NONE: 1.0}, dict.fromkeys(race.outcomes, 0.0)
    each = max(2, trials // max(len(contenders), 1))
    for i, name in enumerate(contenders):
        random, sums, done = generator(seed, i), np.zeros((2, 3)), 0
        largest = _largest_term(race.players[name], planter, random)
        for size in batches(each, planter):
            job.report("Planting", i * each + done, each * len(contenders))
            terms = _terms(race, name, largest < 1, planter, size, random)
            sums, done = sums + np.array([terms.sum(axis=1), (terms**2).sum(axis=1)]), done + size
        means, squares = (sums / each).tolist()
        for outcome, sign, mean, square in zip((name, TIE, NONE), (1, 1, -1), means, squares, strict=True):
            value[outcome] += sign * mean
            if outcome != TIE or len(contenders) > 1:
                # One more term, of the largest size, keeps the error honest about orders seldom or never met.
                variance[outcome] += max(square - mean**2, 0) / (each - 1) + (largest / each) ** 2
    found = {outcome: Estimate(value[outcome], sqrt(variance[outcome])) for outcome in race.outcomes}
    return Estimates(found, race.outcomes, trials, seed)


def _planted(
    pattern: Pattern, planter: Planter, size: int, random: np.random.Generator
) -> tuple[Array, Array]:
    chooser = Random(int(random.integers(2**63)))
    plants: list[list[Plant]] = [[] for _ in range(size)]
    chances = np.array([planter.choose(pattern, chooser, planted) for planted in plants])
    orders, weights = planter.plant(plants, random)
    return orders, weights / chances


def _largest_term(pattern: Pattern, planter: Planter, random: np.random.Generator) -> float:
    """About the weight of an order with the fewest plantings. From 1 up, plain shuffles do better."""
    with np.errstate(all="ignore"):
        weights = [_planted(pattern, planter, size, random)[1] for size in batches(PILOT, planter)]
        largest = float(np.concatenate(weights).mean() / _fewest_plantings(pattern))
    return largest if 0 < largest < 1 else 1


def _fewest_plantings(pattern: Pattern) -> float:
    if isinstance(pattern, Times):
        return prod(range(1, pattern.n + 1), start=1.0)
    if isinstance(pattern, AnyOf):
        return min(map(_fewest_plantings, pattern.parts), default=inf)
    return prod(map(_fewest_plantings, pattern.parts)) if isinstance(pattern, AllOf) else 1


def _terms(
    race: Race, name: object, plant: bool, planter: Planter, size: int, random: np.random.Generator
) -> Array:
    """For one player, rows of each order's weight if they win, their share of a tie, and the sum."""
    orders, weights = (
        _planted(race.players[name], planter, size, random) if plant else planter.plant([[]] * size, random)
    )
    holds = cache(lambda position: planter.mask((position,))[0][orders])
    ends = cache(lambda word: _ends([holds(position) for position in word]))
    with np.errstate(over="ignore", invalid="ignore"):  # only in counts of plantings that go unused
        found = {player: _search(pattern, ends, size) for player, pattern in race.players.items()}
    first = np.min([f.card for f in found.values()], axis=0)
    winners = np.sum([f.card == first for f in found.values()], axis=0)
    weights = weights / np.maximum(found[name].plantings, 1) if plant else weights
    share = weights * ((found[name].card == first) & (first < np.inf)) / winners
    return np.array([share * (winners == 1), share * (winners > 1), share])


def _ends(holds: list[Array]) -> Array:
    """By order and card, whether a word ends there, from whether each of its positions holds there."""
    ends = holds[-1].copy()
    for back, held in enumerate(holds[-2::-1], 1):
        ends[:, :back] = False
        ends[:, back:] &= held[:, :-back]
    return ends


def _search(pattern: Pattern, ends: Callable[[Word], Array], size: int) -> Found:
    if isinstance(pattern, AllOf):
        cards, plantings = zip(*(_search(part, ends, size) for part in pattern.parts), strict=True)
        return Found(np.max(cards, axis=0), np.prod(plantings, axis=0))
    if isinstance(pattern, AnyOf):
        found = [Found(np.full(size, np.inf), np.zeros(size))]
        cards, plantings = zip(
            *found, *(_search(part, ends, size) for part in alternatives(pattern)), strict=True
        )
        return Found(np.min(cards, axis=0), np.sum(plantings, axis=0))
    part, n = (pattern.part, pattern.n) if isinstance(pattern, Times) else (pattern, 1)
    words = [ends(word) for word in dict.fromkeys(part.words())]
    if not words:
        return _search(part, ends, size)
    enough = words[0] if n == len(words) == 1 else np.cumsum(np.any(words, axis=0), axis=1) >= n
    places = np.sum(words, axis=(0, 2), dtype=float)
    card = np.where(enough.any(axis=1), enough.argmax(axis=1), np.inf)
    return Found(card, np.prod([np.maximum(places - i, 0) for i in range(n)], axis=0))


def _by_simulation(race: Race, trials: int, seed: int, job: Job) -> Estimates:
    """Play without end has no places to plant in, and somebody always wins, so plain counts do as well."""
    sample = simulate(race, trials, seed, job)
    shares = {outcome: sample[outcome] / trials for outcome in race.outcomes}
    found = {o: Estimate(p, sqrt(p * (1 - p) / trials + trials**-2)) for o, p in shares.items()}
    return Estimates(found, race.outcomes, trials, seed)
