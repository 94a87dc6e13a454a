"""Whole games that need cuts: long loops, reshuffles, histories, counters, and decisions in odd places."""

import itertools
import random
import traceback
from collections import Counter, deque
from dataclasses import dataclass, field
from fractions import Fraction
from pathlib import Path

import first_attempts
import pytest

import cardprob as cp

OWN_DECK = [0, 1, 1, 2]


@pytest.mark.slow
@pytest.mark.parametrize(
    ("trial", "_", "outcome", "value"),
    first_attempts.ANSWERS,
    ids=lambda value: getattr(value, "__name__", ""),
)
def test_a_first_attempt(trial, _, outcome, value):
    result = cp.solve(trial)
    assert (result.mean() if outcome == "mean" else result[outcome]) == Fraction(value)


def die():
    return random.randint(1, 6)


def by_its_history():
    rolls = []
    while len(rolls) < 2 or rolls[-1] != 6 or rolls[-2] != 6:
        rolls.append(die())
    return len(rolls)


def by_a_deque():
    last = deque(maxlen=2)
    for rolls in itertools.count(1):
        last.append(die())
        if list(last) == [6, 6]:
            return rolls


def by_a_generator():
    def rolls():
        while True:
            yield die()

    return next(n for n, pair in enumerate(itertools.pairwise(rolls()), 2) if pair == (6, 6))


def by_calling_itself(run=0, rolls=0):
    if run == 2:
        return rolls
    return by_calling_itself(run + 1 if die() == 6 else 0, rolls + 1)


def by_a_dict():
    seen = {"rolls": 0, "run": 0, "sixes": 0}
    while seen["run"] < 2:
        is_six = die() == 6
        seen["rolls"] += 1
        seen["sixes"] += is_six
        seen["run"] = seen["run"] + 1 if is_six else 0
    return seen["rolls"]


@dataclass
class Table:
    rolls: int = 0
    log: list = field(default_factory=list)

    def roll(self, dice=2):
        self.rolls += 1
        self.log.append(sum(die() for _ in range(dice)))
        return self.log[-1]


def by_an_attribute():
    table = Table()
    while not (table.roll(1) == 6 and table.roll(1) == 6):
        pass
    return table.rolls


@pytest.mark.parametrize(
    "trial", [by_its_history, by_a_deque, by_a_generator, by_calling_itself, by_a_dict, by_an_attribute]
)
def test_the_wait_for_two_sixes_however_it_is_counted(trial):
    result = cp.solve(trial)
    assert (result.mean(), result.variance(), result[3]) == (42, 1650, Fraction(5, 216))


def craps():
    table = Table()
    if (point := table.roll()) in (2, 3, 7, 11, 12):
        return point in (7, 11), table.rolls
    while (roll := table.roll()) not in (7, point):
        pass
    return roll == point, table.rolls


def test_a_counter_beside_something_else():
    result = cp.solve(craps)
    assert (result[True, 1], result[False, 2], result[True, 0]) == (Fraction(2, 9), Fraction(1, 9), 0)
    assert result.map(lambda o: o[0])[True] == result.probability(lambda o: o[0]) == Fraction(244, 495)
    assert result.map(lambda o: o[1]).mean() == Fraction(557, 165)
    assert result.given(lambda o: o[0]).map(lambda o: o[1]).mean() == Fraction(9858, 3355)
    assert sum(row[1] for row in result.table().rows) == 1
    sample = cp.simulate(craps, 5000, seed=1)
    assert cp.verify(result, sample, tolerance=0.06).verdict == "consistent"
    assert cp.verify(result, {**sample, (True, 0): 1}).off == ((True, 0),)
    for reads_the_count in lambda o: o[1] > 3, lambda o: isinstance(o[1], int), str, lambda o: [o[1]][:1]:
        with pytest.raises(cp.TooLarge, match="only keep or leave out"):
            result.map(reads_the_count)


def test_format_version_4_still_opens(tmp_path):
    """The fixture is never rewritten."""
    result = cp.solve(craps)
    result.save(tmp_path / "r.json")
    for path in tmp_path / "r.json", Path(__file__).parents[2] / "data/v4/craps.json":
        assert cp.load(path).table().rows == result.table().rows


def test_of_two_numbers_that_are_returned_the_unbounded_one_is_the_counter():
    def trial():
        ones = total = 0
        has_one = False
        while (roll := die()) < 6:
            total += 1
            if roll == 1 and not has_one:
                ones += 1
                has_one = True
        return ones, total

    result = cp.solve(trial)
    assert (result.map(lambda o: o[0])[1], result.map(lambda o: o[1]).mean()) == (Fraction(1, 2), 5)


def first_of_two_players():
    rolls, me = [0, 0], 0
    while True:
        rolls[me] += 1
        if die() == 6:
            return rolls[0]
        me = 1 - me


def six_on_an_even_turn():
    turn = 0
    while True:
        turn += 1
        if die() == 6 and turn % 2 == 0:
            return turn


def at_two_coins_a_roll():
    rerolls = 0
    while (roll := die()) < 5:
        rerolls += 1
    return roll - 2 * rerolls


@pytest.mark.parametrize(
    ("trial", "mean"),
    [
        (first_of_two_players, Fraction(36, 11)),
        (six_on_an_even_turn, 12),
        (at_two_coins_a_roll, Fraction(3, 2)),
    ],
)
def test_a_counter_in_a_list_with_its_remainder_read_or_at_a_price(trial, mean):
    assert cp.solve(trial).mean() == mean


def test_the_covariance_of_a_counter_and_what_stands_beside_it():
    def trial():
        rolls = 1
        while die() < 4:
            rolls += 1
        return int(rolls % 2 == 0), rolls

    # An even count has chance 1/3 and adds 8/9 to the mean, which is 2.
    assert cp.solve(trial).covariance() == Fraction(8, 9) - Fraction(2, 3)


def test_a_list_is_searched_after_a_card_went_to_its_bottom():
    def trial():
        library = ["land", "land", "spell", "tutor", "combo"]
        random.shuffle(library)
        hand = [library.pop(0)]
        for _ in range(2):
            if library[0] == "spell":
                library.append(library.pop(0))
            hand.append(library.pop(0))
            if "tutor" in hand and "combo" in library:
                library.remove("combo")
                hand.append("combo")
                random.shuffle(library)
        return tuple(sorted(hand))

    assert cp.solve(trial, engine="draw-order") == cp.solve(trial, engine="replay")


def test_the_cards_in_an_errors_note_are_ones_that_the_deck_has():
    def trial():
        deck = ["a", "b", "c"]
        random.shuffle(deck)
        while not (deck.pop() == "c" and die() == 6):
            pass

    with pytest.raises(IndexError) as caught:
        cp.solve(trial, engine="draw-order")
    assert all(caught.value.__notes__[0].count(repr(card)) <= 1 for card in "abc")


def test_a_loop_without_bound_inside_a_sum():
    assert cp.solve(lambda: sum(craps()[0] for _ in range(3)))[3] == Fraction(244, 495) ** 3


def test_a_modules_deck_in_a_loop_without_bound():
    def trial():
        for shuffles in itertools.count(1):
            random.shuffle(OWN_DECK)
            if OWN_DECK[:2] == [2, 1]:
                return shuffles

    assert (cp.solve(trial).mean(), OWN_DECK) == (6, [0, 1, 1, 2])


def test_a_shuffled_list_that_is_read_where_it_lies():
    def secretary(n):
        ranks, best = list(range(n)), -1
        random.shuffle(ranks)
        for seen, rank in enumerate(ranks, 1):
            if rank > best and cp.choose([True, False], knowing={"seen": seen}):
                return rank == n - 1
            best = max(best, rank)
        return False

    assert cp.solve(secretary, n=10).mean() == Fraction(3349, 8400)


class Card:
    def __init__(self, rank):
        self.rank = rank


def test_cards_that_are_objects_and_a_hand_that_stays_face_down():
    def trial(make):
        deck = [make(rank) for rank in range(1, 7) for _ in range(4)]
        random.shuffle(deck)
        hers, mine = [deck.pop() for _ in range(3)], []
        while len(mine) < 4 and cp.choose([True, False], knowing={"held": len(mine), "total": total(mine)}):
            mine.append(deck.pop())
        return total(hers) < total(mine) <= 14

    def total(hand):
        return sum(getattr(card, "rank", card) for card in hand)

    assert cp.solve(trial, make=Card).mean() == cp.solve(trial, make=int).mean() > Fraction(1, 3)


class Seat:
    def __init__(self, roll):
        self.bet = cp.choose([0, 1, 2], knowing={"roll": roll})


def keeps(roll):
    return cp.choose([True, False], knowing={"roll": roll})


@pytest.mark.parametrize(
    "trial",
    [
        lambda: sum(roll if keeps(roll) else die() for roll in (die(), die())),
        lambda: sum([roll for roll in (die(), die()) if keeps(roll)], -3) ** 2,
        lambda: len({roll: keeps(roll) for roll in (die(), die())}),
        lambda: max(map(lambda roll: roll if keeps(roll) else 3, [die(), die()])),  # noqa: C417
        lambda: Seat(roll := die()).bet * (roll - die()),
        lambda: sum(v * keeps(k) for k, v in Counter([die() - 3, die() - 3]).items() for v in [k * v]),
    ],
)
def test_a_decision_inside_a_comprehension_or_a_constructor(trial):
    result = cp.solve(trial)
    assert (result.engine, result) == ("draw-order", cp.solve(trial, engine="replay"))


def test_new_labels_and_burnt_cards_across_reshuffles():
    def trial():
        pile, coins = cp.Deck({"copper": 3, "estate": 1}).shuffled(), 0
        for _ in range(2):
            pile.burn(1)
            hand = pile.hand(2)
            coins += hand.count("copper") + 2 * hand.count("silver")
            pile.shuffle_in({"silver": 1, "estate": 1} if "estate" in hand else list(hand))
        return coins, pile.hand(2)

    assert cp.solve(trial, engine="draw-order") == cp.solve(trial) == cp.solve(trial, engine="replay")


def test_an_error_in_a_late_leg_has_its_line_and_the_cards_of_every_leg():
    def trial():
        pile, aces = cp.Deck({"A": 3, "x": 2}).shuffled(), 0
        for turn in range(3):
            aces += pile.draw() == "A"
            cp.choose([turn], knowing={})
        return 1 / (3 - aces)

    with pytest.raises(ZeroDivisionError) as caught:
        cp.solve(trial)
    assert caught.value.__notes__[0].endswith("'A', '(chose 0)', 'A', '(chose 1)', 'A', '(chose 2)'.")
    assert traceback.extract_tb(caught.tb)[-1].line == "return 1 / (3 - aces)"


def test_progress_and_max_time_reach_into_the_legs():
    reports = []
    cp.solve(
        first_attempts.gloom, rounds=3, engine="draw-order", progress=lambda *report: reports.append(report)
    )
    assert reports
    with pytest.raises(cp.TooLarge, match="max_time"):
        cp.solve(first_attempts.incan, max_time=0.3)
