"""Simulators as people write them, and every way in which a face-down card could go unnoticed."""

import copy
import json
import operator
import random
from collections import Counter, deque
from fractions import Fraction
from itertools import permutations
from textwrap import indent

import numpy as np
import pytest
import simulators
from hypothesis import given, reject, settings
from hypothesis import strategies as st
from programs import compiled

import cardprob as cp

OWN_DECK = [1, 2, 2, 3]
GENERATOR = np.random.default_rng(0)


@pytest.mark.parametrize(
    ("simulator", "parameters", "outcome", "value"),
    simulators.ANSWERS,
    ids=lambda x: getattr(x, "__name__", ""),
)
def test_reference_value(simulator, parameters, outcome, value):
    result = cp.solve(simulator, **parameters)
    assert (result.mean() if outcome == "mean" else result[outcome]) == Fraction(value)


@pytest.mark.parametrize(("simulator", "word"), simulators.REFUSED)
def test_reference_refusal(simulator, word):
    with pytest.raises(cp.CardprobError, match=word or "time"):
        cp.solve(simulator, max_memory="60MB")


def simulator_of(cards, body):
    """A simulator that shuffles these cards, and its chances from playing every order."""
    lines = indent(body, " ")
    trial = compiled(f"def trial():\n deck = {cards}\n random.shuffle(deck)\n{lines}\n")
    play = compiled(f"def trial(order):\n deck = {cards}\n deck = [deck[i] for i in order]\n{lines}\n")
    for function in (trial, play):
        function.__globals__.update(
            Counter=Counter, copy=copy, deque=deque, json=json, np=np, operator=operator
        )
    counts = Counter(map(play, permutations(range(len(eval(cards))))))
    return trial, {outcome: Fraction(count, counts.total()) for outcome, count in counts.items()}


TRAPS = [
    ("[1, 2, 0]", "try:\n return 6 // deck[0]\nexcept:\n return 'caught'"),
    ("['a', 'b', 1]", "try:\n return ''.join(deck[:2])\nexcept TypeError:\n return 'caught'"),
    ("[None, 1, 2]", "return deck[0] is None"),
    ("[True, 1, 2]", "return deck[0] is True"),
    ("['a', 1, 2]", "return type(deck[0]) == int"),
    ("['a', 1, 2]", "return isinstance(deck[0], int)"),
    ("['a', 1, 2]", "return hasattr(deck[0], '__len__')"),
    ("['a', 'b', 'c']", "return hasattr(set(deck[:2]), '__getitem__')"),
    ("[None, 1, 2]", "return operator.is_(deck[0], None)"),
    ("[None, 1, 2]", "from operator import is_not as differs\nreturn differs(deck[0], None)"),
    ("[None, 1, 2]", "match deck[0]:\n case None: return 0\n case _: return 1"),
    ("[(1, 2), 1, 2]", "match deck[0]:\n case (a, b): return 0\n case _: return 1"),
    ("['a', 1, 2]", "match deck[0]:\n case int(): return 0\n case _: return 1"),
    ("[(1,), (2,), (3,)]", "return sum(deck[:2], ())"),
    ("[1e16, 1.0, -1e16, 0.1]", "return repr(sum(deck[:3]))"),
    ("[1, 1.0, 0]", "return repr(max(deck[:2]))"),
    ("[1, True, 0]", "return repr(sorted(deck[:2]))"),
    ("[1, 2, 2, 3]", "return tuple(Counter(deck[:3]))"),
    ("[1, 2, 2, 3]", "return tuple(Counter(deck[:3]).values())"),
    ("[1, 2, 2, 3]", "return Counter(deck[:2]).most_common(1)[0]"),
    ("[1, 2, 2, 3]", "return tuple(dict(Counter(deck[:2])))"),
    ("[1, 2, 2, 3]", "return tuple(Counter(deck[:2]) + Counter([3]))"),
    ("[1, 2, 2, 3]", "c = Counter(deck[:2])\nreturn max(c, key=c.get)"),
    ("[1, 2, 2, 3]", "return type(Counter(deck[:2])).__name__"),
    ("[1, 2, 2, 3]", "c = Counter(deck[:3])\ncounts = c.values()\nc[9] = 5\nreturn max(counts)"),
    ("[1, 2, 2, 3]", "return Counter(Counter(deck[:3]))[2]"),
    ("[0, 8, 16, 24]", "return tuple(set(deck[:3]))"),
    ("list('abc')", "return set(deck[:2]) == {'a', 'b'}, isinstance(set(deck[:2]), set)"),
    ("list('abc')", "return {'a'} <= set(deck[:2]), frozenset(deck[:2])"),
    ("list('abc')", "seen = set(deck[:2])\nseen.add('a')\nreturn len(seen)"),
    ("list('aabc')", "seen = set(deck[:2])\nreturn len(seen) + ('a' in seen) + (deck[2] in seen)"),
    ("list('aabc')", "return len(set(Counter(deck[:3]).values())), tuple(sorted(set(deck[:3])))"),
    ("list('aabc')", "return set(deck[:2]) in [{'a'}], np.array(set(deck[:2])).shape"),
    ("list('abcdefg')", "return tuple(set(deck[:4]))"),
    ("[1, 2, 2, 3]", "return sum(deck[:2]), deck[0]"),
    ("[1, 2, 2, 3]", "return sum(deck[:2]), sum(deck[1:3])"),
    ("[1, 2, 2, 3]", "return sum(deck[:2] * 2)"),
    ("[[0], [0], [1]]", "deck[0].append(5)\nreturn len(deck[1]), deck[2][0]"),
    ("[[0]] * 2 + [[0]]", "deck[0].append(5)\nreturn len(deck[1])"),
    ("[[0]] * 2 + [[0]]", "return deck[0] is deck[1]"),
    ("list('abc')", "return ''.join(deck[:2])"),
    ("list('abc')", "return tuple(map(str.upper, deck[:2]))"),
    ("list('abc')", "return deck[0] in 'ab', 'abc'.index(deck[1])"),
    ("list('abc')", "return json.dumps(deck[:2]), f'{deck[2]:>2}'"),
    ("[1, 2, 3]", "return tuple(np.array(deck[:2]) * 2)"),
    ("[1, 2, 3]", "twin = copy.deepcopy(deck)\nreturn deck[0], twin[0], twin.pop()"),
    ("[1, 2, 3]", "queue = deque(deck)\nqueue.rotate()\nreturn queue.popleft(), deck[2]"),
    ("[1, 2, 2, 3]", "deck.remove(2)\nreturn deck[0], deck.index(3)"),
    ("[1, 2, 3, 4, 5]", "n = 0\nfor i in range(5):\n n += deck[i] > 2\nreturn n * deck[0]"),
    ("[1, 2, 3, 4, 5]", "n = 0\nfor i in range(2, 5):\n n += deck[i] > deck[i - 2]\nreturn n"),
]


@pytest.mark.parametrize(("cards", "body"), TRAPS)
def test_a_trap(cards, body):
    trial, chances = simulator_of(cards, body)
    assert dict(cp.solve(trial)) == dict(cp.solve(trial, engine="draw-order")) == chances


STATEMENTS = [
    "hand.append(deck.pop())",
    "hand += deck[:2]",
    "hand, deck = deck[:2], deck[2:] + hand",
    "deck.insert(0, deck.pop())",
    "deck.reverse()",
    "n += deck[0]",
    "n = 2 * n + deck[-1]",
    "n = 3 * n + sum(hand)",
    "n += sum(deck[:3])",
    "n += hand.count(2)",
    "n += 3 in hand",
    "n += max(deck[1:3])",
    "n += len(set(hand))",
    "n += Counter(hand)[1]",
    "n += sum(card > 1 for card in deck[:3])",
    "n += all(2 in deck[i::2] for i in range(2))",
    "hand.sort()",
    "hand = sorted(deck[:2])",
    "for card in hand: n = 2 * n + card",
    "for i in range(len(deck)): n += deck[i] == i",
    "if deck[0] > deck[1]: hand.append(deck[0])",
    "if sum(hand) > 3: return n",
    "n += random.randint(0, 1)",
    "random.shuffle(deck)",
    "random.shuffle(hand)",
    "deck += hand; hand = []; random.shuffle(deck)",
    "hand = random.sample(deck, 2)",
    "n += random.choice(deck)",
]


@settings(max_examples=100)
@given(
    st.sampled_from([[1, 2, 3, 4], [1, 2, 2, 3], [1, 1, 2, 2, 3]]),
    st.lists(st.sampled_from(STATEMENTS), min_size=2, max_size=6),
    st.sampled_from(["n", "n, tuple(hand)", "n + deck[0]", "n, sum(deck)"]),
)
def test_face_down_cards_equal_the_plain_engine(cards, statements, outcome):
    lines = [f"deck, hand, n = {cards}, [], 0", "random.shuffle(deck)", *statements, f"return {outcome}"]
    trial = compiled("def trial():\n" + indent("\n".join(lines), " "))
    trial.__globals__["Counter"] = Counter
    try:
        expected = dict(cp.solve(trial, engine="replay", max_memory="20MB"))
    except cp.TooLarge:
        reject()
    except (IndexError, ValueError) as error:
        assert not isinstance(error, cp.CardprobError), "The oracle refuses this trial."
        for engine in "auto", "draw-order":  # which may come upon another play's error first
            with pytest.raises((IndexError, ValueError)) as raised:
                cp.solve(trial, engine=engine)
            assert not isinstance(raised.value, cp.CardprobError)
        return
    assert dict(cp.solve(trial)) == dict(cp.solve(trial, engine="draw-order")) == expected


def own_deck(then=lambda card: card):
    random.shuffle(OWN_DECK)
    return then(OWN_DECK[0])


def interrupt(card):
    raise KeyboardInterrupt


def test_a_modules_deck_and_generator_are_left_as_they_were():
    before = list(OWN_DECK), GENERATOR, GENERATOR.bit_generator.state, np.random.randint
    assert cp.solve(own_deck)[2] == cp.solve(lambda: int(GENERATOR.integers(2)))[0] == Fraction(1, 2)
    with pytest.raises(ZeroDivisionError):
        cp.solve(own_deck, then=lambda card: 1 // (card - 3))
    with pytest.raises(KeyboardInterrupt):
        cp.solve(own_deck, then=interrupt)
    assert before == (OWN_DECK, GENERATOR, GENERATOR.bit_generator.state, np.random.randint)


def peeks():
    return OWN_DECK[0], own_deck()


def deals_from_it():
    random.shuffle(OWN_DECK)
    return OWN_DECK.pop()


@pytest.mark.parametrize("simulator", [peeks, deals_from_it])
def test_a_modules_deck_may_only_be_shuffled_and_then_read(simulator):
    with pytest.raises(ValueError, match="OWN_DECK"):
        cp.solve(simulator)
    assert OWN_DECK == [1, 2, 2, 3]


@pytest.mark.parametrize("engine", ["auto", "replay"])
@pytest.mark.parametrize(
    ("simulator", "chance"),
    [
        (lambda: np.random.randint(1, 7, size=2).sum() == 7, Fraction(1, 6)),
        (lambda: GENERATOR.integers(1, 6, endpoint=True) == 6, Fraction(1, 6)),
        (lambda: np.random.default_rng().choice(["a", "b"], p=[0.25, 0.75]) == "a", Fraction(1, 4)),
        (lambda: GENERATOR.choice(3, 2, replace=False, p=[0.5, 0.25, 0.25])[1] == 0, Fraction(1, 3)),
        (lambda: (GENERATOR.random(3) < 0.5).all(), Fraction(1, 8)),
        (lambda: (GENERATOR.permutation(4) == np.arange(4)).any(), Fraction(5, 8)),
        (lambda: GENERATOR.binomial(3, 0.5) == 1, Fraction(3, 8)),
    ],
)
def test_numpy(simulator, chance, engine):
    assert cp.solve(simulator, engine=engine)[True] == chance


def test_a_write_through_a_slice_of_an_array_is_never_lost():
    def trial():
        deck = GENERATOR.permutation(4)
        hand = deck[:2]
        hand[0] = 9
        return int(deck[0])

    assert dict(cp.solve(trial)) == dict(cp.solve(trial, engine="replay")) == {9: 1}
