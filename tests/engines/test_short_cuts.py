"""Short cuts that the walk takes only for large games, forced here on small ones."""

import random
from collections import Counter
from contextlib import contextmanager
from fractions import Fraction
from functools import cache
from math import comb, perm

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import cardprob as cp
from cardprob.engines.chains import long_tallies
from cardprob.engines.walk import pools, tails
from cardprob.maths.falling import falling_sums, over_one_length

SEEDS = st.integers(0, 10**6)


@contextmanager
def forced():
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(tails, "FEWEST", 0)
        patch.setattr(pools, "FIRST_EDGES", 0)
        patch.setattr(pools, "SMALL_LEVEL", 0)
        patch.setattr(pools, "WORTH_IT", 1)
        yield


def random_game(seed, decides, is_linear=True):
    """States only rise. Later ones see less of a card, and the last few have no decisions."""
    luck = random.Random(seed)
    deck = cp.Deck({label: luck.randint(1, 3) for label in range(4)})

    def target(state):
        after = state + luck.randint(1, 2)
        move = after if after < 6 else cp.End(luck.randint(-2, 2))
        return cp.Add(move, {"t": luck.choice([0, 0, 1, Fraction(-1, 2)])})

    def move(state):
        return cp.Choose({0: target(state), 1: target(state)}) if decides and state < 3 else target(state)

    moves = {(state, card): move(state) for state in range(6) for card in range(4)}
    blurs = [luck.randint(0, state // 2 + 1) for state in range(6)]
    outcome = (lambda end, t: end + 2 * t["t"]) if is_linear else (lambda end, t: end * t["t"])
    step = lambda state, card: moves[state, max(card, blurs[state])]  # noqa: E731
    return cp.Game(
        deck, 0, step, lambda state: state, draws=luck.choice([None, 4]), tallies="t", outcome=outcome
    )


def by_recursion(game):
    """The distribution of (outcome, cards drawn), where the first listed of the best options is taken."""

    @cache
    def chances(state, left, tally):
        drawn = len(game.deck) - sum(left)
        if isinstance(state, cp.Add):
            return chances(state.state, left, tally + state.amounts[0][1])
        if isinstance(state, cp.Choose):
            options = [chances(option, left, tally) for _, option in state.options]
            return max(options, key=lambda found: sum(outcome * p for (outcome, _), p in found.items()))
        if isinstance(state, cp.End) or drawn == game.limit:
            return {(game.outcome(getattr(state, "outcome", state), {"t": tally}), drawn): Fraction(1)}
        total = Counter()
        for card, n in enumerate(left):
            fewer = (*left[:card], n - 1, *left[card + 1 :])
            for ending, p in chances(game.step(state, card), fewer, tally).items() if n else ():
                total[ending] += p * Fraction(n, sum(left))
        return total

    return chances(game.start, game.deck.sizes, 0)


@given(SEEDS, st.booleans(), st.booleans())
def test_tails_pools_and_additive_tallies(seed, decides, is_linear):
    game = random_game(seed, decides, is_linear)
    with forced():
        result = cp.solve(game)
    assert {(o, n): p * q for o, p in result.items() for n, q in result.length(o).items()} == by_recursion(
        game
    )
    if decides:
        order = list(game.deck)
        random.Random(seed).shuffle(order)
        assert game.play(order, result.policy) == game.play(order, cp.solve(game).policy)


def test_a_move_that_cannot_arise_does_not_show():
    def step(top, card):
        if card == top == 0:
            raise RuntimeError("there is only one 0")
        if card == top:
            return cp.Choose({"only": cp.End("no number")})
        return max(top, card)

    with forced():
        assert cp.solve(cp.Game(cp.Deck(dict.fromkeys(range(6), 1)), -1, step, str)) == {"5": 1}
        with pytest.raises(RuntimeError):
            cp.solve(cp.Game(cp.Deck({0: 2, 1: 1}), -1, step, str))


def test_records_among_forty_cards():
    game = cp.Game(
        cp.Deck(dict.fromkeys(range(40), 1)),
        (-1, 0),
        lambda state, card: (card, state[1] + 1) if card > state[0] else state,
        finish=lambda state: state[1],
    )
    assert cp.solve(game).mean() == sum(Fraction(1, n) for n in range(1, 41))


@given(SEEDS, st.integers(1, 12))
def test_a_long_tallied_run_equals_the_walk(seed, draws):
    luck = random.Random(seed)
    moves = {
        (state, card): cp.Add(
            luck.randrange(3), {"a": luck.randint(-1, 2), "b": Fraction(luck.randint(0, 1), 3)}
        )
        for state in range(3)
        for card in "xy"
    }
    deck, start = cp.Deck({"x": 1, "y": 2}), cp.Add(0, {"a": 5})
    game = cp.Game(deck, start, lambda *at: moves[at], int, draws=draws, replace=True, tallies=["a", "b"])
    walked = cp.solve(game)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(long_tallies, "FEW_DRAWS", 0)
        patch.setattr(long_tallies, "DRAWS_A_STATE", 0.1)
        jumped = cp.solve(game)
    assert (jumped, jumped.details) == (walked, walked.details)


def test_records_counted_in_the_state():
    def step(state, card):
        return (card, state[1] + 1) if card > state[0] else state

    game = cp.Game(cp.Deck(dict.fromkeys(range(52), 1)), (-1, 0), step, lambda state: state[1])
    assert cp.solve(game).mean() == sum(Fraction(1, n) for n in range(1, 53))


def test_three_thousand_tosses():
    result = cp.solve(cp.Count(cp.Deck({"H": 1, "T": 1}), cp.seq("HH"), draws=3000, replace=True))
    assert (result.mean(), result[2999]) == (Fraction(2999, 4), Fraction(1, 2**3000))


@pytest.mark.parametrize("copies", [4, 300, 10**9])
def test_falling_sums_past_int64(copies):
    luck = np.random.default_rng(copies)
    hands, piles = luck.integers(0, 4, (40, 4)), luck.integers(copies - 1, copies + 3, (7, 4))
    factors, lengths = luck.integers(1, 999, 40), hands.sum(axis=1)
    group, ways = falling_sums(hands, factors, lengths, piles)
    scale = int(np.prod([perm(int(size), 12) for size in set(piles.sum(axis=1))], dtype=object))
    expected = [
        sum(
            Fraction(
                int(factor) * np.prod(list(map(perm, pile, hand)), dtype=object), perm(sum(pile), sum(hand))
            )
            for factor, hand in zip(factors, hands.tolist(), strict=True)
        )
        for pile in piles.tolist()
    ]
    assert [Fraction(n, scale) for n in over_one_length(ways, group, piles.sum(axis=1), scale)] == expected


@pytest.mark.parametrize("draws", [23, None])
def test_birthdays(draws):
    days = cp.Deck({f"day {n}": 1 for n in range(100)})
    step = lambda seen, day: cp.End(len(seen)) if day in seen else seen | {day}  # noqa: E731
    result = cp.solve(cp.Game(days, frozenset(), step, len, draws=draws, replace=True, symmetric=True))
    assert result[20] == Fraction(perm(100, 20) * 20, 100**21)


def test_descents():
    """With one card of each rank, these are the Eulerian numbers."""
    falls = cp.any_of(cp.seq([high, set(range(high))]) for high in range(1, 12))
    result = cp.solve(cp.Count(cp.Deck(dict.fromkeys(range(12), 1)), falls), engine="sweep")
    assert result[3] * perm(12) == sum((-1) ** i * comb(13, i) * (4 - i) ** 12 for i in range(4))


def test_a_hand_of_six_hundred():
    result = cp.solve(cp.Deal(cp.Deck({1: 1200, 0: 1800}), {"hand": 600}, sum))
    assert result[250] == Fraction(comb(1200, 250) * comb(1800, 350), comb(3000, 600))
