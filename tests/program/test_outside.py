"""What outlives a play, libraries that are not interpreted, and errors."""

import argparse
import functools
import itertools
import random
import secrets
import time
import traceback
from collections import Counter, namedtuple
from fractions import Fraction

import numpy as np
import pandas as pd
import pytest
from scipy import stats

import cardprob as cp

THIRD = Fraction(1, 3)
DECK, ARRAY, LOG, SCORES = [1, 2, 3], np.array([1, 2, 3]), [], {"me": 5}
ARGUMENTS, TICKS = argparse.Namespace(lives=0), itertools.count()
PAYS = pd.DataFrame({"pays": [0, 5, 9]}, index=["a", "b", "c"])
HELD = pd.Series([1, 2, 3])
games = 0


class Table:
    shoe = None


def solved(trial, **parameters):
    return dict(cp.solve(trial, engine="diagrams", **parameters))


def own_deck():
    random.shuffle(DECK)
    return DECK[0] == 1


def own_array():
    np.random.shuffle(ARRAY)
    return bool(ARRAY[0] == 1)


def new_global():
    global need
    need = random.randint(1, 3)
    return need == 1


def new_attributes():
    Table.bonus, Table.shoe, ARGUMENTS.lives = 0, [1, 2, 3], random.randint(1, 3)
    if ARGUMENTS.lives == 2:
        Table.bonus = Table.shoe.pop()
    return Table.bonus == 3


def refilled():
    LOG.clear()
    LOG.extend(random.sample(range(3), 2))
    SCORES["me"] = 0
    SCORES["me"] += LOG[1]
    return SCORES["me"] == 1


@functools.cache
def full_deck():
    return [1, 2, 3]


def cached_deck():
    deck = full_deck()
    random.shuffle(deck)
    return deck[0] == 1


@pytest.mark.parametrize("trial", [own_deck, own_array, new_global, new_attributes, refilled, cached_deck])
def test_what_each_play_sets_afresh_is_harmless_and_untouched(trial):
    assert solved(trial)[True] == THIRD
    assert (DECK, ARRAY.tolist(), LOG, SCORES, ARGUMENTS.lives) == ([1, 2, 3], [1, 2, 3], [], {"me": 5}, 0)
    assert "need" not in globals() and not hasattr(Table, "bonus") and full_deck() == [1, 2, 3]


def counts_games():
    global games
    games += 1
    return games % 2


def peeks_first():
    top = DECK[0]
    random.shuffle(DECK)
    return top


def keeps_a_card():
    random.shuffle(DECK)
    return DECK.pop()


def sometimes_sets():
    if random.randint(0, 1):
        SCORES["me"] = 0
    return SCORES["me"]


def marks_the_array():
    np.random.shuffle(ARRAY)
    ARRAY[0] = 9


def changes_a_librarys_array():
    HELD.values[0] = random.randint(1, 2)


def twice_the_same():
    seed = random.randrange(5)
    return random.Random(seed).random() < 0.5, random.Random(seed).random() < 0.5


def tied_for_the_lead():
    first, second = (random.randint(1, 2), 0), (random.randint(1, 2), 0)
    return random.choice([first, second]) is first


@pytest.mark.parametrize(
    ("trial", "cause"),
    [
        (counts_games, "a change to games, which outlives it"),
        (peeks_first, "a change to DECK"),
        (keeps_a_card, "a change to DECK"),
        (sometimes_sets, "a change to SCORES"),
        (marks_the_array, "a change to ARRAY"),
        (changes_a_librarys_array, "a change to something that a cache, a library"),
        (lambda: next(TICKS), "TICKS"),
        (lambda: HELD.pop(0), "pop, which changes its argument"),
        (lambda: bool(stats.bernoulli.rvs(1e-9)), "rvs, which draws random numbers of its own"),
        (lambda: int(HELD.sample(1).iloc[0]), "draws random numbers of its own"),
        (lambda: secrets.token_bytes(4) == b"", "draws random numbers of its own"),
        (lambda: time.time() < 0, "uses time"),
        (lambda: random.random() < random.random(), "the value of random"),
        (lambda: HELD.map(lambda n: n).sum(), "a library that is given a function"),
        (twice_the_same, "one seed twice"),
        (tied_for_the_lead, "`is` on two equal"),
    ],
)
def test_it_is_refused_by_name(trial, cause):
    state = np.random.get_state()[1].tolist(), np.random.get_state()[2]
    with pytest.raises(cp.CardprobError, match=cause):
        solved(trial)
    assert (DECK, ARRAY.tolist(), SCORES, games, HELD.tolist()) == (
        [1, 2, 3],
        [1, 2, 3],
        {"me": 5},
        0,
        [1, 2, 3],
    )
    assert state == (np.random.get_state()[1].tolist(), np.random.get_state()[2])


def test_a_librarys_own_luck_is_refused_however_rare():
    with pytest.raises(ValueError, match=r"line \d+, in <lambda>, has a call of rvs.* use cardprob.simulate"):
        cp.solve(lambda: bool(stats.bernoulli.rvs(1e-9)))


def test_a_library_sees_only_real_values():
    assert solved(lambda: int(PAYS.loc[random.choice("abc"), "pays"])) == {0: THIRD, 5: THIRD, 9: THIRD}
    jokers = solved(lambda: int(pd.Series(random.sample([None, None, 1], 2), dtype=object).isna().sum()))
    assert jokers == {1: 2 * THIRD, 2: THIRD}
    assert solved(lambda: secrets.choice("HT"))["H"] == Fraction(1, 2)
    assert solved(lambda: isinstance(random.uniform(1, 2), float)) == {True: 1}


def test_a_sort_by_random_keys_is_a_shuffle():
    orders = solved(lambda: "".join(sorted("aab", key=lambda card: random.random())))
    assert orders == dict.fromkeys(["aab", "aba", "baa"], THIRD)


def test_a_numba_function_is_interpreted():
    numba = pytest.importorskip("numba")
    roll = numba.njit(lambda: random.randint(1, 3))
    assert solved(lambda: roll() == 1)[True] == THIRD
    assert not roll.signatures


def test_a_decklist_is_read_inside(tmp_path):
    (path := tmp_path / "deck.txt").write_text("1 Island\n2 Opt\n")

    def by_hand():
        with open(path) as file:
            cards = [name for line in file for count, name in [line.split()] for _ in range(int(count))]
        return random.choice(cards)

    assert solved(by_hand) == solved(lambda: cp.Deck.read(path).shuffled().draw())
    assert solved(by_hand) == {"Island": THIRD, "Opt": 2 * THIRD}


Playing = namedtuple("Playing", "rank suit")


def name_of(hand):
    names = {1: "high card", 2: "pair", 3: "three"}
    return names[max(sum(card.rank == other.rank for other in hand) for card in hand)]


def forgets_four_of_a_kind():
    return name_of(random.sample([Playing(rank, suit) for rank in range(13) for suit in "shdc"], 5))


def test_a_rare_error_comes_from_its_own_line_with_its_cards():
    with pytest.raises(KeyError, match="4") as caught:
        cp.solve(forgets_four_of_a_kind)
    outer, inner = traceback.extract_tb(caught.value.__traceback__)[-2:]
    assert (outer.name, inner.name) == ("forgets_four_of_a_kind", "name_of") and "names[max" in inner.line
    hand = eval(caught.value.__notes__[0].split(": ")[1].rstrip("."))
    assert len(set(hand)) == 5 and max(Counter(card.rank for card in hand).values()) == 4


def test_an_error_in_an_impossible_play_is_none():
    def five_alike():
        return 1 // (5 - random.sample([0] * 4 + [1] * 4, 5).count(0))

    assert solved(five_alike) == {0: Fraction(13, 14), 1: Fraction(1, 14)}


def test_an_errors_message_is_that_of_the_play():
    def checks():
        hand = random.sample("abc", 2)
        if hand[0] > hand[1] > "a":
            raise ValueError(f"{hand} is out of order")

    with pytest.raises(ValueError, match=r"^\['c', 'b'\] is out of order"):
        solved(checks)


def test_a_library_that_draws_through_random_goes_on_to_the_walk(tmp_path, monkeypatch):
    (installed := tmp_path / "site-packages").mkdir()
    (installed / "dice_box.py").write_text("import random\ndef roll():\n    return random.randint(1, 6)\n")
    monkeypatch.syspath_prepend(installed)
    import dice_box

    assert cp.solve(lambda: dice_box.roll() + dice_box.roll())[7] == Fraction(1, 6)
