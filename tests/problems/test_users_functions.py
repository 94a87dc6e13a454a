"""A function that breaks the rules gets the right answer or a refusal."""

import functools
import itertools
import random
from collections import Counter, defaultdict
from dataclasses import dataclass
from enum import Enum
from fractions import Fraction

import numpy as np
import pytest
from oracle import brute

import cardprob as cp
from cardprob.engines.walk.symmetry import proving

RANKS = cp.Deck.standard().by("rank")
SMALL = cp.Deck({1: 2, 2: 2, 3: 2})
SIGNS = cp.Deck({1: 3, -1: 3})


def after_three(judge, deck=RANKS, **options):
    def step(seen, rank):
        return (*seen, rank) if len(seen) < 2 else cp.End(judge((*seen, rank)))

    return cp.Game(deck, (), step, **options)


WANTED = {("A", "K", "Q")}


@pytest.mark.parametrize(
    "judge",
    [
        lambda hand: hand == ("A", "K", "Q"),
        lambda hand: hand in WANTED,
        lambda hand: hand in {tuple("A7Q")},
        lambda hand: hand in {tuple(map(str, (7, 2, 5)))},
        lambda hand: "".join(hand) == "AKQ",
        lambda hand: f"{hand}" == "('A', '9', 'Q')",
        lambda hand: set(hand) == {"A", "7", "Q"},
        lambda hand: {frozenset("A7Q"): True}.get(frozenset(hand), False),
        functools.cache(lambda hand: hand == ("A", "7", "Q")),
    ],
)
def test_a_symmetry_that_fails_for_one_hand_is_refused(judge):
    with pytest.raises(ValueError, match="symmetric=True is false"):
        cp.solve(after_three(judge, symmetric=True))


def test_labels_that_are_compared_by_identity():
    rank = Enum("Rank", list("abcdefgh"))
    game = after_three(
        lambda hand: hand[0] is rank.a and hand[1] is rank.f and hand[2] is rank.c,
        cp.Deck(dict.fromkeys(rank, 2)),
        symmetric=True,
    )
    with pytest.raises(ValueError, match="symmetric=True is false"):
        cp.solve(game)


@pytest.mark.parametrize(
    "judge",
    [
        lambda hand: len(set(hand)),
        lambda hand: max(Counter(hand).values()),
        lambda hand: sum(rank in hand for rank in RANKS.counts),
        lambda hand: sorted(hand)[0] == sorted(hand)[2],
    ],
)
@pytest.mark.parametrize("most_in_full", [0, 10**4])
def test_a_true_symmetry_is_proved_or_checked_or_done_without(judge, most_in_full, monkeypatch):
    monkeypatch.setattr(proving, "MOST_IN_FULL", most_in_full)
    assert cp.solve(after_three(judge, symmetric=True)) == cp.solve(after_three(judge))


def test_masks_prove_what_is_too_large_to_check_in_full():
    days = cp.Deck({f"day {n}": 1 for n in range(60)})

    def step(seen, day):
        return cp.End(len(seen)) if day in seen else seen | {day}

    result = cp.solve(
        cp.Game(days, frozenset(), step, len, draws=9, replace=True, symmetric=True), max_memory="99MB"
    )
    assert result[2] == Fraction(59, 60) * Fraction(2, 60)


def test_a_symmetry_that_cannot_be_proved_says_so(monkeypatch):
    monkeypatch.setattr(proving, "MOST_IN_FULL", 100)
    game = cp.Game(RANKS, (), lambda seen, rank: (*seen, rank.upper()), len, draws=12, symmetric=True)
    with pytest.raises(cp.TooLarge, match="could not be proved"):
        cp.solve(game, max_memory="20MB")


class Hand:
    total = 0


@dataclass(unsafe_hash=True, slots=True)
class Slotted:
    total: int = 0


def add_in_place(hand, card):
    hand.total += card
    return cp.End(hand.total) if abs(hand.total) >= 2 else hand


@pytest.mark.parametrize("kind", [Hand, Slotted])
@pytest.mark.parametrize("deck", [SMALL, SIGNS])
def test_a_state_changed_in_place(kind, deck):
    late = cp.Game(deck, None, lambda held, card: (add_in_place(held[0] if held else kind(), card),), len)
    fold = cp.Fold(
        start=kind(), step=lambda state, label, hand: (add_in_place(state, len(hand)), state)[1], finish=id
    )
    for attempt in (
        lambda: cp.solve(cp.Game(deck, kind(), add_in_place, id)),
        lambda: cp.solve(cp.Game(deck, kind(), add_in_place, replace=True)),
        lambda: cp.simulate(cp.Game(deck, kind(), add_in_place, id), 50, seed=1),
        lambda: cp.solve(cp.Game(cp.Deck({1: 3}), late.start, late.step, len)),
        lambda: cp.solve(cp.Deal(deck, {"hand": 2}, fold)),
    ):
        with pytest.raises(ValueError, match="in place"):
            attempt()


def test_objects_that_are_never_changed_are_fine():
    class Total:
        def __init__(self, n):
            self.n = n

        @functools.cached_property
        def high(self):
            return self.n >= 4

    game = cp.Game(
        SMALL, Total(0), lambda total, card: cp.End(total.n) if total.high else Total(total.n + card)
    )
    assert dict(cp.solve(game)) == brute(game)


def remembering():
    """Steps that keep what has happened somewhere other than the state."""
    seen, ticks, drawn = [], itertools.count(), 0

    def in_a_list(n, card):
        seen.append(card)
        return cp.End(seen[-3:] == [3, 1, 2]) if n == 2 else n + 1

    def in_a_closure(state, card):
        nonlocal drawn
        drawn += 1
        return cp.End(card) if drawn == 5 else state

    def in_a_default(state, card, last=[None]):  # noqa: B006
        previous, last[0] = last[0], card
        return cp.End(1) if previous == card else state

    class Player:
        total = 0

        def step(self, n, card):
            self.total = self.total + card if n else card
            return cp.End(self.total) if n else 1

    yield from (in_a_list, in_a_closure, in_a_default, Player().step)
    yield lambda state, card: cp.End(card) if next(ticks) % 7 == 6 else state
    yield lambda state, card: cp.End(random.random() < 0.5)


@pytest.mark.parametrize("step", list(remembering()))
def test_a_step_with_a_memory(step):
    with pytest.raises(ValueError, match="must depend on its arguments alone"):
        cp.solve(cp.Game(SMALL, 0, step, finish=str))


def test_an_outcome_with_a_memory():
    best = [0]

    def record(hand):
        best[0] = max(best[0], sum(hand))
        return sum(hand) == best[0]

    with pytest.raises(ValueError, match="It changes best"):
        cp.solve(cp.Deal(SMALL, {"hand": 2}, record))


def test_a_memo_is_right_and_is_mentioned():
    memo = {}
    deal = cp.Deal(SMALL, {"hand": 2}, lambda hand: memo.setdefault(hand, sum(hand)))
    with pytest.warns(UserWarning, match="change memo"):
        assert cp.solve(deal).mean() == 4


def yields(state, card):
    yield cp.End(card)


@pytest.mark.parametrize(
    "step", [yields, lambda state, card: yields(state, card), lambda state, card: (1, (c for c in [card]))]
)
def test_a_generator(step):
    with pytest.raises(cp.CardprobError, match="generator"):
        cp.solve(cp.Game(SMALL, 0, step, finish=bool))


def passed_on(function):
    return lambda *hands: function(*hands)


@pytest.mark.parametrize(
    ("outcome", "sizes"),
    [
        (lambda *hands: tuple(map(len, hands)), (1, 3, 2)),
        (lambda first, *rest: (len(first), len(rest)), (1, 2)),
        (lambda south, *rest: (len(south), *map(len, rest)), (3, 1, 2)),
        (lambda *rest, north: (len(north), *map(len, rest)), (1, 3, 2)),
        (passed_on(lambda north, south, west: (len(south),)), (3,)),
    ],
)
def test_hands_and_star_args(outcome, sizes):
    assert list(cp.solve(cp.Deal(SMALL, {"north": 1, "south": 3, "west": 2}, outcome))) == [sizes]


@pytest.mark.parametrize(
    ("outcome", "message"),
    [
        (lambda south, other, *rest: 0, "'other', which is not the name of a hand"),
        (passed_on(lambda south, north: 0), "functools.wraps"),
        (cp.Fold(start=0, step=lambda state, north, south: 0), "a state, a group and the hands"),
    ],
)
def test_hands_that_could_be_confused(outcome, message):
    with pytest.raises(TypeError, match=message):
        cp.Deal(SMALL, {"north": 1, "south": 3}, outcome)


def test_a_decorator_that_passes_on_only_positions():
    def sizes(south, north):
        return len(south), len(north)

    deal = cp.Deal(SMALL, {"north": 1, "south": 3}, functools.wraps(sizes)(passed_on(sizes)))
    assert list(cp.solve(deal)) == [(3, 1)]


@pytest.mark.parametrize("source", [random, random.Random(1), np.random, np.random.default_rng(1)])
def test_a_rare_random_tie_break(source):
    deal = cp.Deal(RANKS, {"hand": 4}, lambda hand: hand == ("A",) * 4 and bool(source.random() < 0.5))
    with pytest.raises(ValueError, match="draw random numbers"):
        cp.solve(deal)


@pytest.mark.filterwarnings("error")
def test_reading_is_no_change():
    class Rules:
        points = defaultdict(int, {3: 5})  # noqa: RUF012

        @functools.cached_property
        def bonus(self):
            return 1

        def score(self, hand):
            return self.points[hand[0]] + self.bonus

    assert cp.solve(cp.Deal(SMALL, {"hand": 1}, Rules().score)).mean() == Fraction(8, 3)


def test_a_symmetric_rule_may_mention_its_deck(monkeypatch):
    monkeypatch.setattr(proving, "MOST_IN_FULL", 0)

    def step(seen, card):
        return cp.End(len(seen)) if card in seen or len(seen) == len(shoe.counts) else seen | {card}

    shoe = cp.Deck.standard() * 2
    assert cp.solve(cp.Game(shoe, frozenset(), step, len, draws=9, symmetric=True))[1] == Fraction(1, 103)
