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

from cardprob.cards.shuffling import check_size, generator
from cardprob.checking.simulation.batches import simulate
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
    check_size(race.deck)
    if race.limit is None:
        return _by_simulation(race, trials, seed, job)
    atoms, _ = goals_of(race.players.values())
    planter = Planter(race, Automaton(race.deck, atoms).letters, race.limit)
    contenders = [name for name, pattern in race.players.items() if race.limit and planter.mass(pattern)]
    value = dict.fromkeys(race.outcomes, 0.0) | {NONE: 1.0}
    variance = dict.fromkeys(race.outcomes, 0.0)
    each = max(2, trials // max(len(contenders), 1))
    for i, name in enumerate(contenders):
        random, sums, done = generator(seed, i), np.zeros((2, 3)), 0
        largest = _largest_term(race.players[name], planter, random)
        for size in batches(each, planter):
            job.report("Planting", i * each + done, each * len(contenders))
            terms = _terms(race, name, largest < 1, planter, size, random)
            sums += [terms.sum(axis=1), (terms**2).sum(axis=1)]
            done += size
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
    """So many orders with the pattern planted in them, and their weights."""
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
    """The fewest plantings that an order can hold if the pattern is in it."""
    if isinstance(pattern, Times):
        return prod(range(1, pattern.n + 1), start=1.0)
    if isinstance(pattern, AnyOf):
        return min(map(_fewest_plantings, pattern.parts), default=inf)
    if isinstance(pattern, AllOf):
        return prod(map(_fewest_plantings, pattern.parts))
    return 1


def _terms(
    race: Race, name: object, plant: bool, planter: Planter, size: int, random: np.random.Generator
) -> Array:
    """For one player, rows of each order's weight if they win, their share of a tie, and the sum."""
    if plant:
        orders, weights = _planted(race.players[name], planter, size, random)
    else:
        orders, weights = planter.plant([[]] * size, random)
    holds = cache(lambda position: planter.mask((position,))[0][orders])
    ends = cache(lambda word: _ends([holds(position) for position in word]))
    with np.errstate(over="ignore", invalid="ignore"):  # only in counts of plantings that go unused
        found = {player: _search(pattern, ends, size) for player, pattern in race.players.items()}
    cards = np.array([completion.card for completion in found.values()])
    first = cards.min(axis=0)
    winners = np.count_nonzero(cards == first, axis=0)
    if plant:
        weights = weights / np.maximum(found[name].plantings, 1)
    won = (found[name].card == first) & (first < np.inf)
    share = np.where(won, weights, 0) / winners
    return np.array([np.where(winners == 1, share, 0), np.where(winners > 1, share, 0), share])


def _ends(holds: list[Array]) -> Array:
    """By order and card, whether a word ends there, from whether each of its positions holds there."""
    ends = holds[-1].copy()
    for back, held in enumerate(holds[-2::-1], 1):
        ends[:, :back] = False
        ends[:, back:] &= held[:, :-back]
    return ends


def _search(pattern: Pattern, ends: Callable[[Word], Array], size: int) -> Found:
    """Look for the pattern in `size` orders, given where each word ends in them."""
    if isinstance(pattern, AllOf):
        cards, plantings = zip(*(_search(part, ends, size) for part in pattern.parts), strict=True)
        return Found(np.max(cards, axis=0), np.prod(plantings, axis=0))
    if isinstance(pattern, AnyOf):
        never = Found(np.full(size, np.inf), np.zeros(size))  # in case there are no alternatives
        found = [_search(part, ends, size) for part in alternatives(pattern)]
        cards, plantings = zip(never, *found, strict=True)
        return Found(np.min(cards, axis=0), np.sum(plantings, axis=0))
    part, n = (pattern.part, pattern.n) if isinstance(pattern, Times) else (pattern, 1)
    words = [ends(word) for word in dict.fromkeys(part.words())]
    if not words:
        return _search(part, ends, size)
    one_word_once = n == 1 and len(words) == 1  # then only its first end matters, and nothing need be counted
    enough = words[0] if one_word_once else np.cumsum(np.any(words, axis=0), axis=1) >= n
    places = np.sum(words, axis=(0, 2), dtype=float)
    card = np.where(enough.any(axis=1), enough.argmax(axis=1), np.inf)
    return Found(card, np.prod([np.maximum(places - i, 0) for i in range(n)], axis=0))


def _by_simulation(race: Race, trials: int, seed: int, job: Job) -> Estimates:
    """Play without end has no places to plant in, and somebody always wins, so plain counts do as well."""
    sample = simulate(race, trials, seed, job)
    shares = {outcome: sample[outcome] / trials for outcome in race.outcomes}
    found = {outcome: Estimate(p, sqrt(p * (1 - p) / trials + trials**-2)) for outcome, p in shares.items()}
    return Estimates(found, race.outcomes, trials, seed)
