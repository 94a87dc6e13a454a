"""Diagrams and their count, against every order of small decks."""

from collections import Counter
from fractions import Fraction
from functools import reduce
from itertools import pairwise, permutations, product
from operator import add
from unittest.mock import patch

import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st

from cardprob.engines.diagrams import weighing
from cardprob.engines.diagrams.witness import Witness
from cardprob.maths.diagrams import distinct
from cardprob.maths.diagrams.diagram import Diagram, apply, if_else
from cardprob.maths.diagrams.shapes import TOP, Store, Urn, Variable, extended

# Each takes the cards of two decks. Some have symmetries of ranks or of suits, and some nearly do.
QUESTIONS = [
    lambda a, b, k: reduce(plus, (apply(lambda x, y: x == y, x, y) for x, y in zip(a, b, strict=False)), 0),
    lambda a, b, k: reduce(plus, (apply(lambda x, y: x % 2 == y % 2, x, y) for x, y in pairwise(a)), 0),
    lambda a, b, k: apply(lambda x, y, z: (x // 2 == y // 2, x % 2 == z % 2, x == k), a[0], a[1], a[-1]),
    lambda a, b, k: reduce(plus, (apply(lambda x, i=i: x == i, x) for i, x in enumerate(a)), 0),
    lambda a, b, k: if_else(apply(lambda x: x > k, a[0]), apply(max, a[1], b[0]), a[-1]),
    lambda a, b, k: apply(lambda *cards: hash((k, *cards)) % 3, *a, b[0]),
]


def plus(first, second):
    return apply(add, first, second)


def cards_of(store, counts, cards, is_a_die):
    urn = None if is_a_die else Urn(list(range(len(counts))), counts)
    return [
        Diagram(extended(TOP, Variable(store, counts, urn)), list(range(len(counts)))) for _ in range(cards)
    ]


def deals(counts, cards, is_a_die):
    deck = [face for face, count in enumerate(counts) for _ in range(count)]
    return Counter(product(deck, repeat=cards) if is_a_die else permutations(deck, cards))


@settings(max_examples=150)
@given(
    st.sampled_from([[1] * 4, [1] * 6, [2, 2, 2], [1, 1, 2, 2], [3, 1], [1, 2, 1, 1, 1]]),
    st.integers(2, 4),
    st.booleans(),
    st.sampled_from(QUESTIONS),
    st.integers(0, 3),
    st.booleans(),
)
def test_the_count_equals_every_order(counts, cards, with_dice, question, k, is_hurried):
    store = Store(10**9, lambda seconds: None)
    value = question(cards_of(store, counts, cards, False), cards_of(store, counts, 2, with_dice), k)
    ways = Counter()
    for (a, many), (b, more) in product(
        deals(counts, cards, False).items(), deals(counts, 2, with_dice).items()
    ):
        ways[question(a, b, k)] += many * more
    if type(value) is not Diagram:
        assert set(ways) == {value}
        return
    # A hurried count looks for symmetries at once, and takes one state at a time.
    with patch.multiple(weighing, WORTH_SYMMETRY=0, BATCH_BYTES=1) if is_hurried else patch.dict({}):
        chances = dict(zip(value.leaves, weighing.chances_of(value.shape, lambda *report: None), strict=True))
    assert +Counter(chances) == {outcome: Fraction(n, ways.total()) for outcome, n in ways.items()}
    rarest = min(ways, key=ways.get)
    play = Witness(apply(lambda leaf: leaf == rarest, value))
    assert value.leaves[play.group_of(value.shape)] == rarest
    dealt = Counter((variable.urn, face) for variable, face in play.faces.items() if variable.urn)
    assert all(times <= counts[face] for (_, face), times in dealt.items())


@given(st.integers(0, 10**6), st.sampled_from([5, 300, 2**40]), st.integers(1, 4))
def test_rows_are_numbered_as_they_first_appear(seed, bound, width):
    rows = np.random.default_rng(seed).integers(bound, size=(150, width)).repeat(3, axis=0)
    np.random.default_rng(seed).shuffle(rows)
    for found, keys in [
        (distinct.numbered_rows(rows), map(tuple, rows.tolist())),
        (distinct.numbered(rows[:, 0], bound), rows[:, 0].tolist()),
    ]:
        assert tuple(part.tolist() for part in found) == distinct.numbered_in_turn(keys)


def test_rows_whose_hashes_collide_are_told_apart(monkeypatch):
    monkeypatch.setattr(distinct, "_multipliers", lambda count: np.ones(count, np.int64))
    assert distinct.numbered_rows(np.array([[0, 1], [1, 0]] * 200))[0].tolist() == [0, 1] * 200
