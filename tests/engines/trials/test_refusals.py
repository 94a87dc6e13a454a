"""Each way in which a trial can have no exact answer is a clear error, and leaves nothing behind."""

import datetime
import heapq
import itertools
import os
import random
import threading
import time
import traceback
from collections import defaultdict
from fractions import Fraction
from random import randint
from random import random as unit
from time import perf_counter

import numpy as np
import pytest
from programs import compiled

import cardprob as cp

ENGINES = pytest.mark.parametrize("engine", ["auto", "draw-order", "replay"])
SMALL = cp.Deck({1: 2, 2: 2, 3: 1})
PILE, NUMPY, TICKS, SEEN, GAMES = SMALL.shuffled(), np.random.default_rng(1), itertools.count(), [], 0


def remembers():
    SEEN.append(randint(1, 6))
    return max(SEEN)


def counts_games():
    global GAMES
    GAMES += 1
    return randint(0, 1)


def changes_and_puts_back():
    SEEN.append(randint(0, 1))
    try:
        return randint(0, 1) + SEEN[-1]
    finally:
        SEEN.clear()


def hides_its_error():
    try:
        return random.gauss(0, 1) > 0
    except:  # noqa: E722
        return False


@ENGINES
@pytest.mark.parametrize(
    ("trial", "message"),
    [
        (lambda: random.gauss(0, 1) > 1, "random.gauss, and continuous"),
        (hides_its_error, "random.gauss"),
        (lambda: unit(), "continuous"),
        (lambda: unit() < unit(), "two random"),
        (lambda: unit() ** 2 < 0.5, "continuous"),
        (lambda: random.getrandbits(64), "more than 1,000,000 values"),
        (lambda: SMALL.shuffled().deal(6), "fewer than 6 cards"),
        (lambda: SMALL.shuffled().burn(6), "fewer than 6 cards"),
        (lambda: [p.draw() for p in [SMALL.shuffled()] * 6][0], "pile is empty"),  # noqa: RUF015
        (lambda: PILE.draw(), "shuffled outside the trial"),
        (lambda: list(SMALL.shuffled()), "face down"),
        (lambda: cp.given(randint(1, 6) > 6), "given never holds"),
        (lambda: cp.given(n for n in range(2)), "any"),
        (lambda: [randint(0, 1)], "must be hashable"),
        (lambda: (randint(0, 1), object()), "two different plays|never equal"),
        (lambda: cp.problem("coin"), "gave a problem"),
        (lambda: randint(0, 1) + time.time_ns() % 2, "time.time_ns"),
        (lambda: randint(1, 1000) == 1 and perf_counter() > 0, "time.perf_counter"),
        (lambda: datetime.date.today().day, "the clock"),
        (lambda: os.urandom(1)[0], "os.urandom"),
        (lambda: randint(1, 1000) == 1 and np.random.normal() < 0.5, "normal"),
        (lambda: NUMPY.poisson(2), "poisson"),
        (lambda: next(TICKS) % 2, "TICKS"),
        (remembers, "changes SEEN"),
        (counts_games, "changes GAMES"),
        (lambda hand=[]: hand.append(randint(0, 1)), "outlives"),
    ],
)
def test_a_clear_error(trial, message, engine):
    with pytest.raises(cp.CardprobError, match=message):
        cp.solve(trial, engine=engine)
    assert (SEEN, GAMES, len(PILE)) == ([], 0, 5)


def test_a_change_that_is_put_back_is_harmless():
    assert cp.solve(changes_and_puts_back) == cp.Distribution({0: 1, 1: 2, 2: 1})


def stuck(escape=False):
    if escape and randint(1, 3) == 1:
        return "out"
    while randint(1, 6) < 7:
        pass
    return "never"


def spins():
    n = randint(1, 2)
    while n:
        n = 3 - n


def test_a_trial_that_never_ends(monkeypatch):
    monkeypatch.setattr("cardprob.engines.trials.choosing.SECOND_TRY", 0.1)
    monkeypatch.setattr("cardprob.cards.chance.LONGEST_PLAY", 5000)
    with pytest.raises(ValueError, match="never ends:"):
        cp.solve(stuck)
    with pytest.raises(ValueError, match="never ends with probability 2/3"):
        cp.solve(stuck, escape=True)
    with pytest.raises(ValueError, match=r"never ends.*in spins"):
        cp.solve(spins)
    with pytest.raises(ValueError, match="may never end"):
        cp.simulate(stuck, 1)


def keeps_every_toss():
    tosses = []
    for _ in range(100):
        tosses.append(random.choice("HT"))
    return "HHHHHH" in "".join(tosses)


def compares_its_count():
    rolls = 1
    while randint(1, 6) < 6:
        rolls += 1
    return rolls > 3


def heaps_a_deck():
    cards, heap = list(range(52)), []
    random.shuffle(cards)
    heapq.heappush(heap, cards[0])
    return heap[0]


def multiplies():
    mine = hers = 1
    for _ in range(60):
        mine, hers = (3 * mine + randint(0, 2)) % 307, (5 * hers + randint(0, 2)) % 311
    return mine == hers


@pytest.mark.parametrize(
    ("trial", "message"),
    [
        (keeps_every_toss, r"in keeps_every_toss, `for _ in range\(100\)` keeps tosses.*Try keeping only"),
        (multiplies, r"multiplying are: (hers|mine) in multiplies"),
        (compares_its_count, "keeps growing is rolls in compares_its_count"),
        (heaps_a_deck, r"too many orders.*since line \d+, in heaps_a_deck, has a call of heappush"),
        (compiled("def trial():\n while random.randint(0, 1): pass", readable=False), "no source"),
    ],
)
def test_a_refusal_for_size_names_the_cause(trial, message):
    with pytest.raises(cp.TooLarge, match=message):
        cp.solve(trial, max_memory="60MB", engine="draw-order")


def divides():
    pile, total = cp.Deck({"A": 3, "x": 1, "y": 1}).shuffled(), 0
    for _ in range(5):
        total += pile.draw() != "A"
    return 1 / (total + randint(1, 3) - 4)


@pytest.mark.parametrize("work", [cp.solve, lambda f: cp.solve(f, engine="replay"), cp.simulate])
def test_the_users_exception_keeps_its_type_and_line_and_gains_its_cards(work):
    with pytest.raises(ZeroDivisionError) as caught:
        work(divides)
    *cards, roll = caught.value.__notes__[0].partition(": ")[2].split(", ")
    assert (sorted(cards), roll) == (["'A'", "'A'", "'A'", "'x'", "'y'"], "2.")
    frame = traceback.extract_tb(caught.tb)[-1]
    assert (frame.name, frame.line) == ("divides", "return 1 / (total + randint(1, 3) - 4)")


def test_an_error_that_cannot_arise_is_not_raised():
    def trial():
        pile, aces = cp.Deck({"A": 2, "x": 3}).shuffled(), 0
        while len(pile):
            aces = aces + (pile.draw() == "A")
            assert_at_most_two = [0, 1, 2][aces]
        return assert_at_most_two

    assert dict(cp.solve(trial)) == {2: 1}


def everything_replaceable():
    return [dict(vars(owner)) for owner in (random, random.Random, random.SystemRandom, time)], unit, randint


def test_nothing_is_left_replaced_and_no_luck_is_used():
    before, luck = everything_replaceable(), random.getstate()
    cp.solve(lambda: unit() < 0.5 and randint(1, 2))
    cp.simulate(lambda: unit() < 0.5, 10)
    with pytest.raises(ValueError, match="time"):
        cp.solve(lambda: time.time())
    assert (everything_replaceable(), random.getstate()) == (before, luck)


def test_other_threads_keep_their_own_randomness():
    before, seen = everything_replaceable(), {}

    def elsewhere():
        seen["real"] = type(unit()), random.Random(1).randint(1, 10**9)
        seen["solved"] = cp.solve(lambda: unit() < 0.25)[True] * 4

    def meanwhile(*_):
        if not seen:
            thread = threading.Thread(target=elsewhere)
            thread.start()
            thread.join()

    assert cp.solve(lambda: randint(0, 1) + (unit() < 0.5), progress=meanwhile).mean() == 1
    assert seen == {"real": (float, random.Random(1).randint(1, 10**9)), "solved": 1}
    assert everything_replaceable() == before


SEEN_FACES = defaultdict(int)


def test_a_dict_that_grows_when_it_is_read_is_refused_if_that_shows():
    result = cp.solve(lambda: SEEN_FACES[randint(1, 6)] + randint(0, 1))
    assert (result.engine, result.mean(), SEEN_FACES) == ("diagrams", Fraction(1, 2), {})
    with pytest.raises(cp.CardprobError, match="defaultdict, which grows"):
        cp.solve(lambda: SEEN_FACES[randint(1, 6)] + randint(0, len(SEEN_FACES)))


@ENGINES
@pytest.mark.parametrize(
    "make",
    [
        "random.seed(seed) or random",
        "random.Random(seed)",
        "np.random.default_rng(seed)",
        "np.random.seed(seed) or np.random",
    ],
)
@pytest.mark.parametrize("readable", [True, False])
def test_a_seed_that_is_used_twice_is_refused(make, readable, engine):
    source = f"""
import numpy as np
def trial():
    seed, rolls = random.randrange(3), []
    for _ in range(2):
        rolls.append(({make}).choice([1, 2]))
    return rolls[0] == rolls[1]
"""
    with pytest.raises(cp.CardprobError, match="one seed twice"):
        cp.solve(compiled(source, readable), engine=engine)
