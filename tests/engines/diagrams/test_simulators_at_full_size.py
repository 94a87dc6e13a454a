"""Ordinary simulators with whole decks, and what is said when one is too large."""

import random
import subprocess
import sys
from collections import Counter
from fractions import Fraction
from math import perm

import plain_decks
import public_styles
import pytest
from hopeless import PACK, rising_pairs, swapped_by_hand, whole_hand

import cardprob as cp

CASES = plain_decks.ANSWERS + public_styles.ANSWERS


@pytest.mark.parametrize(
    ("simulator", "_", "outcome", "value"), CASES, ids=[case[0].__name__ for case in CASES]
)
def test_reference_value(simulator, _, outcome, value):
    result = cp.solve(simulator)
    assert result.engine == ("draw-order" if simulator is public_styles.wait_for_five_six else "diagrams")
    assert (result.mean() if outcome == "mean" else result[outcome]) == Fraction(value)


def sorted_and_printed():
    hand = sorted(random.sample(PACK, 5), key=lambda card: "23456789TJQKA".index(card[0]))
    print("Hand:", ", ".join(hand))
    return len({card[1] for card in hand}) == 1


def counted_in_a_dict():
    counts = {}
    for card in random.sample([{"rank": card[0], "suit": card[1]} for card in PACK], 5):
        if card["rank"] in counts:
            counts[card["rank"]] += 1
        else:
            counts[card["rank"]] = 1
    return sum(count == 2 for count in counts.values()) == 2


def over_a_set():
    ranks, pairs = [card[0] for card in random.sample(PACK, 5)], 0
    for rank in set(ranks):
        if ranks.count(rank) == 2:
            pairs += 1
    return pairs == 2


def dealt_by_index():
    deck = PACK[:]
    hand = [deck.pop(random.randrange(len(deck))) for _ in range(5)]
    return max(Counter(card[1] for card in hand).values()) == 5


def an_ace_each():
    random.shuffle(PACK)
    return all(any(card[0] == "A" for card in PACK[seat::4]) for seat in range(4))


def six_heads_in_text():
    return "HHHHHH" in "".join(random.choice("HT") for _ in range(100))


def birthdays_in_pairs():
    days = [random.randint(1, 365) for _ in range(23)]
    return any(days[i] == days[j] for i in range(23) for j in range(i + 1, 23))


def first_shared_birthday():
    days = []
    while (day := random.randint(1, 365)) not in days:
        days.append(day)
    return len(days) < 23


@pytest.mark.parametrize(
    ("simulator", "value"),
    [
        (sorted_and_printed, Fraction(33, 16660)),
        (counted_in_a_dict, Fraction(198, 4165)),
        (over_a_set, Fraction(198, 4165)),
        (dealt_by_index, Fraction(33, 16660)),
        (an_ace_each, Fraction(2197, 20825)),
        (birthdays_in_pairs, 1 - Fraction(perm(365, 23), 365**23)),
        (first_shared_birthday, 1 - Fraction(perm(365, 23), 365**23)),
    ],
)
def test_the_same_kinds_in_other_words(simulator, value, capsys):
    assert cp.solve(simulator, engine="diagrams")[True] == value
    assert capsys.readouterr().out == ""


def test_a_long_string_is_searched_in_pieces():
    assert cp.solve(six_heads_in_text)[True] == cp.solve("coin", tosses=100, run=6)[True]


def test_a_check_compares_fractions():
    report = cp.assert_consistent(
        {True: Fraction(198, 4165), False: Fraction(3967, 4165)}, public_styles.two_pairs
    )
    assert report.exact


@pytest.mark.parametrize(
    ("simulator", "message"),
    [
        (
            whole_hand,
            r"At line \d+, in whole_hand, `hash\(key\)`.* different values.*a total.* 52 different cards",
        ),
        (rising_pairs, r"The outcome, from `return sum.* in rising_pairs, depends on 52 draws.* fewer kinds"),
        (swapped_by_hand, r"in swapped_by_hand, `places\[j\]`.* Try random.shuffle in place of"),
    ],
)
def test_a_refusal_names_the_line_and_the_value(simulator, message, monkeypatch):
    monkeypatch.setattr("cardprob.engines.trials.choosing.SECOND_TRY", 0.2)
    monkeypatch.setattr("cardprob.engines.trials.choosing.WITH_CUTS", 0.2)
    with pytest.raises(cp.TooLarge, match=message):
        cp.solve(simulator, max_memory="100MB")


def test_work_is_limited_unless_there_is_a_max_time(monkeypatch):
    monkeypatch.setattr("cardprob.engines.trials.choosing.FIRST_TRY", 0.05)
    monkeypatch.setattr("cardprob.engines.trials.choosing.SECOND_TRY", 0.01)
    monkeypatch.setattr("cardprob.engines.trials.choosing.WITH_CUTS", 0.01)
    with pytest.raises(cp.TooLarge, match=r"in hand_value, .* or max_time=60"):
        cp.solve(plain_decks.blackjack_dealer)
    assert cp.solve(plain_decks.blackjack_dealer, max_time=600)["bust"] == Fraction(2039239971, 7190920100)


def test_ctrl_c_says_where_the_run_stood():
    def interrupt(*report):
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt) as caught:
        cp.solve(plain_decks.streak, progress=interrupt)
    assert "in streak" in caught.value.__notes__[-1]


def test_nothing_is_compiled(tmp_path):
    (tmp_path / "game.py").write_text(
        "import random, sys, cardprob\n"
        "print(cardprob.solve(lambda: len({c % 4 for c in random.sample(range(52), 5)}))[1], *sys.modules)\n"
    )
    chance, *loaded = subprocess.check_output([sys.executable, tmp_path / "game.py"], text=True).split()
    assert chance == "33/16660" and not {"numba", "scipy", "sympy"} & set(loaded)
