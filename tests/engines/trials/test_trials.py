import functools
import itertools
import math
import random
from collections import Counter
from dataclasses import dataclass, field
from fractions import Fraction
from random import choices, getrandbits, randint
from random import random as unit

import pytest
from board_games import ANSWERS, dealer, five_heads
from hypothesis import given
from hypothesis import strategies as st
from oracle import brute, decks
from programs import compiled

import cardprob as cp

ENGINES = pytest.mark.parametrize("engine", ["auto", "draw-order", "replay"])
SMALL = cp.Deck({1: 2, 2: 2, 3: 1})
OWN, SYSTEM = random.Random(1), random.SystemRandom()


def chances(**weights):
    return cp.Distribution(weights)


@pytest.mark.parametrize(("trial", "outcome", "value"), ANSWERS, ids=lambda x: getattr(x, "__name__", ""))
def test_reference_value(trial, outcome, value):
    result = cp.solve(trial)
    assert (result.mean() if outcome == "mean" else result[outcome]) == Fraction(value)


def test_other_parameters():
    built_in = cp.solve("dealer", up="A", decks=6).map(lambda o: {"bust": 22, "natural": 21}.get(o, o))
    assert cp.solve(dealer, up=1, decks=6) == built_in
    assert cp.solve(five_heads, tosses=600)[True] == cp.solve("coin", tosses=600)[True]


@given(
    decks(6),
    st.lists(st.tuples(st.sampled_from(["draw", "deal", "hand", "burn"]), st.integers(0, 3)), max_size=4),
)
def test_a_pile_equals_every_order(deck, acts):
    def with_a_pile():
        pile, seen = deck.shuffled(), ()
        for act, n in acts:
            if len(pile) >= max(n, 1):
                seen += (pile.draw() if act == "draw" else getattr(pile, act)(n),)
        return seen, len(pile)

    def with_an_order(order):
        seen = ()
        for act, n in acts:
            if len(order) >= max(n, 1):
                seen += (
                    {
                        "draw": order[0],
                        "deal": tuple(order[:n]),
                        "hand": tuple(sorted(order[:n])),
                        "burn": None,
                    }[act],
                )
                order = order[1 if act == "draw" else n :]
        return seen, len(order)

    expected = brute(cp.Matches(deck, []), with_an_order)
    assert dict(cp.solve(with_a_pile)) == dict(cp.solve(with_a_pile, engine="replay")) == expected


@ENGINES
def test_burnt_cards_stay_out_of_a_reshuffle(engine):
    def trial():
        pile = cp.Deck({"a": 1, "b": 3}).shuffled()
        pile.burn(3)
        pile.shuffle_in({"curse": 1})
        return pile.draw()

    assert cp.solve(trial, engine=engine) == chances(a=1, b=3, curse=4)


@ENGINES
@pytest.mark.parametrize(
    ("trial", "weights"),
    [
        (lambda: random.choice("aab"), {"a": 2, "b": 1}),
        (lambda: randint(2, 3), {2: 1, 3: 1}),
        (lambda: OWN.randrange(1, 8, 3), {1: 1, 4: 1, 7: 1}),
        (lambda: getrandbits(2), dict.fromkeys(range(4), 1)),
        (lambda: SYSTEM.random() < 0.25, {True: 1, False: 3}),
        (lambda: random.Random(42).choice("ab"), {"a": 1, "b": 1}),
        (lambda: (random.seed(1), randint(0, 1))[1], {0: 1, 1: 1}),
        (lambda: __import__("random").random() >= 1 / 3, {True: 2, False: 1}),
        (lambda draw=unit: draw() < Fraction(1, 7), {True: 1, False: 6}),
        (lambda: choices("abcd", [0.1, 0.2, 0, 0.7])[0], {"a": 1, "b": 2, "d": 7}),
        (
            lambda: "".join(random.choices("ab", cum_weights=[1, 3], k=2)),
            {"aa": 1, "ab": 2, "ba": 2, "bb": 4},
        ),
        (lambda: "".join(random.sample("ab", 2, counts=[2, 1])), {"aa": 1, "ab": 1, "ba": 1}),
        (lambda: (cards := [0, 1, 1], random.shuffle(cards))[0].index(0), {0: 1, 1: 1, 2: 1}),
        (lambda: int(unit() * 3) + 1, {1: 1, 2: 1, 3: 1}),
        (lambda: round(2 * unit()), {0: 1, 1: 2, 2: 1}),
        (lambda: int(unit() * 3 - 2), {-1: 1, 0: 2}),
        (lambda: math.ceil(1 - 2 * unit()), {0: 1, 1: 1}),
        (lambda: 0.2 < random.uniform(0.1, 0.6) <= 0.5, {True: 3, False: 2}),
        (lambda: "a" if (u := unit()) < 0.5 else "b" if u < 0.8 else "c", {"a": 5, "b": 3, "c": 2}),
    ],
)
def test_the_random_module(trial, weights, engine):
    assert cp.solve(trial, engine=engine) == cp.Distribution(weights)


def test_a_rigged_generator_is_left_alone():
    class Rigged(random.Random):
        def random(self):
            return 0.25

    assert dict(cp.solve(lambda: (Rigged().random(), Rigged().choices("abcd")[0]))) == {(0.25, "b"): 1}


def die():
    return randint(1, 6)


def logged(function):
    @functools.wraps(function)
    def wrapper(*arguments, **keywords):
        return function(*arguments, **keywords)

    return wrapper


@dataclass
class Player:
    total: int = 0
    held: dict = field(default_factory=dict)

    def turn(self, rolls):
        for _ in range(rolls):
            self.total += die()


class Doubler(Player):
    def turn(self, rolls):
        super().turn(rolls)

    def __call__(self):
        self.turn(10)
        return self.total


def in_a_helper():
    def ten():
        total = 0
        for _ in range(10):
            total = total + die()
        return total

    return 0 + ten()


def in_a_method():
    player = Doubler()
    player.turn(rolls=10)
    return player.total


def in_turns():
    scores = {"a": 0, "b": 0}
    for turn, name in enumerate(itertools.cycle("ab")):
        scores[name] += die()
        if turn == 9:
            return sum(scores.values())
    return None


def by_recursion(left=10, total=0):
    return by_recursion(left - 1, total + die()) if left else total


@pytest.mark.parametrize(
    "trial",
    [
        in_a_helper,
        in_a_method,
        in_turns,
        by_recursion,
        logged(in_a_helper),
        functools.partial(by_recursion, 10),
        lambda: Doubler()(),
        lambda: sum(die() for _ in range(10)),
        lambda: sum([random.choice(range(1, 7)) for _ in range(5) for _ in "ab"]),
    ],
)
def test_sixty_million_paths_merge(trial):
    result = cp.solve(trial, max_memory="100MB")
    assert (result[10], result[11], result.mean()) == (Fraction(1, 6**10), Fraction(10, 6**10), 35)


def half_evaluated():
    return 3 * in_two() - in_two()


def in_two():
    total = 0
    for _ in range(2):
        total = total + randint(0, 1)
    return total


def types_matter():
    value = random.choice([1, 1.0, True, 0.0, -0.0, "1", (1,), (True,)])
    randint(0, 1)
    return repr(value)


def aliases_matter():
    mine = [0]
    yours = mine if randint(0, 1) else [0]
    mine[0] += randint(0, 1)
    return yours[0]


def order_matters():
    seen = dict.fromkeys(random.sample("abc", 2)), set(random.sample([0, 8, 16], 2))
    randint(0, 1)
    return tuple(map(tuple, seen))


def a_list_grows_under_its_loop():
    queue, total = [1], 0
    for item in queue:
        total = total + item
        if len(queue) < 4 and randint(0, 1):
            queue.append(len(queue))
    return total


def closures_share_or_not():
    def counter():
        n = 0

        def bump():
            nonlocal n
            n += randint(0, 1)
            return n

        return bump

    first = counter()
    second = first if randint(0, 1) else counter()
    first()
    return second()


def a_generator():
    def rolls():
        last = 0
        while True:
            last = (last + die()) % 3
            yield last

    source = rolls()
    first = next(source)
    randint(0, 1)
    return first * next(source)


def a_class_made_inside():
    class Score:
        points = 0

    for _ in range(3):
        Score.points += randint(0, 1)
    return Score.points


def a_bare_except():
    total = 0
    for _ in range(2):
        while True:
            try:
                total += 6 // randint(0 if total else 1, 2) if total > 6 else randint(1, 2)
                break
            except:  # noqa: E722
                continue
    return total


def a_context():
    import contextlib

    pile, seen = SMALL.shuffled(), 0
    with contextlib.suppress(IndexError):
        while True:
            seen = seen * 2 + pile.draw()
    return seen


def a_counter_that_is_a_list():
    hand = ()
    for _ in range(2):
        hand += (randint(0, 1),)
    return hand


def a_counter_in_floats(step=0.1):
    total = 0
    for _ in range(4):
        total += step * randint(0, 1)
    return total


def a_counter_that_is_reset():
    total = 0
    for _ in range(3):
        total += randint(0, 1)
        if randint(0, 1):
            total = 0
    return total


def cards_that_are_objects():
    cards = [Player(1), Player(2)]
    pile = cp.Deck({0: 1, 1: 1}).shuffled()
    cards[pile.draw()].total += 5
    return cards[pile.draw()].total, Counter(card.total for card in cards)[1]


@pytest.mark.filterwarnings("ignore:The float")
@pytest.mark.parametrize(
    "trial",
    [
        half_evaluated,
        types_matter,
        aliases_matter,
        order_matters,
        a_list_grows_under_its_loop,
        closures_share_or_not,
        a_generator,
        a_class_made_inside,
        a_bare_except,
        a_context,
        a_counter_that_is_a_list,
        a_counter_in_floats,
        functools.partial(a_counter_in_floats, 1.5),
        a_counter_that_is_reset,
        cards_that_are_objects,
    ],
)
def test_merging_is_not_fooled(trial):
    plain = cp.solve(trial, engine="replay")
    assert len(plain) > 1
    assert cp.solve(trial) == cp.solve(trial, engine="draw-order") == plain


def test_source_that_has_been_edited_is_not_believed():
    import linecache

    source = "def trial():\n    roll = random.randint(1, 6)\n    return roll < 3\n"
    trial = compiled(source)
    name = trial.__code__.co_filename
    linecache.cache[name] = 0, None, source.replace("<", ">").splitlines(keepends=True), name
    assert cp.solve(trial)[True] == Fraction(1, 3)


def test_labels_that_nothing_tells_apart_merge():
    def first_ace():
        pile, cards = cp.Deck.standard().shuffled(), 1
        while pile.draw().rank != "A":
            cards += 1
        return cards

    assert cp.solve(first_ace, max_memory="100MB").mean() == Fraction(53, 5)


def test_a_trial_may_solve_other_problems():
    def trial():
        return cp.solve(lambda sides: randint(1, sides), sides=randint(1, 2)).mean()

    assert cp.solve(trial) == cp.Distribution({1: 1, Fraction(3, 2): 1})


@ENGINES
def test_a_hand_does_not_show_the_order_in_which_labels_joined(engine):
    def whole_pile():
        pile = cp.Deck({"b": 1, "a": 1}).shuffled()
        pile.shuffle_in(random.choice([["x", "y"], ["y", "x"]]))
        return pile.hand(4)

    assert dict(cp.solve(whole_pile, engine=engine)) == {("b", "a", "x", "y"): 1}


def test_sorted_dice_merge_as_they_are_rolled():
    def median():
        return sorted(randint(1, 3) for _ in range(15))[7]

    low = sum(math.comb(15, ones) * 2 ** (15 - ones) for ones in range(8, 16))
    assert cp.solve(median, max_memory="200MB")[1] == Fraction(low, 3**15)


def test_dice_that_each_round_forgets_are_not_taken_for_growth():
    def rounds_won():
        won = 0
        for _ in range(4):
            dice = [randint(1, 8) for _ in range(4)]
            won = len(set(dice)) == 4
        return won

    assert cp.solve(rounds_won, max_memory="1GB")[True] == Fraction(8 * 7 * 6 * 5, 8**4)
