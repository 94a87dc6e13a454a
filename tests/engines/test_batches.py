from concurrent.futures import ProcessPoolExecutor
from fractions import Fraction
from multiprocessing import get_context

import numpy as np
import pytest
from hypothesis import assume, given
from hypothesis import strategies as st

import cardprob as cp
from cardprob.engines.hands import batching

DECK = cp.Deck.standard()
VALUES = [  # each as a function of one row of numbers
    lambda row: sum(row) % 3,
    lambda row: sum(row) > 4,
    lambda row: row[0] * 10**6 - row[-1],
    lambda row: sum(row) / 4,
    lambda row: f"top {row[-1]}",
    lambda row: tuple(row),
]


@given(
    st.dictionaries(st.integers(-2, 9), st.integers(0, 4), min_size=1, max_size=5),
    st.tuples(st.integers(1, 4), st.integers(0, 3), st.integers(0, 2)),
    st.sampled_from(VALUES),
    st.booleans(),
    st.sampled_from([1, 10**9]),
)
def test_batches_equal_the_plain_deal(counts, sizes, value, has_given, few):
    deck, hands = cp.Deck(counts), dict(zip("abc", sizes, strict=True))
    assume(sum(sizes) <= len(deck) and (not has_given or any(n and label % 2 for label, n in counts.items())))
    plain = cp.Deal(
        deck, hands, lambda a, b: value(a + b), (lambda a: any(n % 2 for n in a)) if has_given else None
    )

    def outcome(a, b):
        values = [value(row) for row in np.hstack([a, b]).tolist()]
        return values if isinstance(values[0], tuple) else np.array(values)

    batched = cp.Deal(
        deck, hands, outcome, (lambda a: (a % 2).any(axis=1)) if has_given else None, batched=True
    )
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(batching, "FEW_DEALS", few)
        patch.setattr(batching, "BATCH_CARDS", 20)
        result, expected = cp.solve(batched), cp.solve(plain)
    assert list(map(repr, result.items())) == list(map(repr, expected.items()))
    assert batched.play(list(deck)) == plain.play(list(deck))
    assert set(cp.simulate(batched, 50, seed=1)) <= set(expected)


def showdown(board):
    return np.sign(cp.poker_strength("Ah Kh", board) - cp.poker_strength("Qs Qd", board))


ALL_IN = cp.Deal(DECK.without("Ah Kh Qs Qd"), {"board": 5}, showdown, batched=True)


def test_ace_king_against_queens():
    """The counts are OMPEval's."""
    result = cp.solve(ALL_IN)
    assert (result[1], result[0]) == (Fraction(787966, 1712304), Fraction(6732, 1712304))
    assert ALL_IN.play("As 2c 7d 8s 3h") == 1
    assert cp.verify(result, cp.simulate(ALL_IN, 200_000, seed=1))
    assert cp.solve(ALL_IN, workers=1) == result


def test_an_executor():
    deal = cp.Deal(DECK, {"hand": 3}, lambda hand: hand.max(axis=1) // 4, batched=True)
    with ProcessPoolExecutor(1, get_context("spawn")) as pool:
        assert cp.solve(deal, executor=pool) == cp.solve(deal)


def test_ways_past_int64_and_a_hand_of_nearly_every_card():
    big = cp.Deck({0: 300, 1: 200, 2: 100})
    assert cp.solve(cp.Deal(big, {"hand": 210}, lambda hand: hand.sum(axis=1), batched=True)).mean() == 140
    deck = cp.Deck(dict.fromkeys(range(40), 1))
    assert cp.solve(cp.Deal(deck, {"hand": 36}, lambda hand: hand.sum(axis=1), batched=True)).mean() == 702


@pytest.mark.parametrize(
    ("outcome", "message"),
    [
        (lambda hand: hand.sum(), "one value for each row"),
        (lambda hand: hand, "an array of shape"),
        (lambda hand: hand.sum(axis=0), "one value for each row"),
        (lambda hand: None, "the one value None"),
        (lambda hand: hand[:, 0] - hand[:, 0].max(), "each row by itself"),
        (lambda hand: np.full(len(hand), np.nan), "nan"),
        (lambda hand: hand.tolist(), "hashable"),
        (lambda hand: (hand[:, 0], hand[:, 1]), "For pairs"),
        (lambda hand: np.ma.masked_less(hand[:, 0], 9), "masked"),
        (lambda hand: ((hand // 4 == 11).sum(axis=1) >= 2) & (hand // 4 == 12).any(), "each row by itself"),
        (lambda hand: (hand == cp.Card("As")).any(axis=1), "compares one with 'As'"),
        (lambda hand: np.isin(hand, ["As", "Ks"]).any(axis=1), "compares one with 'As'"),
        (lambda hand: (hand * 10**9).prod(axis=1), "overflows"),
    ],
)
@pytest.mark.parametrize("size", [2, 3])
def test_a_function_of_the_wrong_shape(outcome, message, size):
    for work in cp.solve, cp.simulate:
        with pytest.raises(cp.CardprobError, match=message):
            work(cp.Deal(DECK, {"hand": size}, outcome, batched=True))


def test_refusals():
    with pytest.raises(cp.CardprobError, match="whole numbers"):
        cp.Deal(DECK.by("rank"), {"hand": 2}, len, batched=True)
    with pytest.raises(cp.CardprobError, match="Fold"):
        cp.Deal(DECK, {"hand": 2}, cp.Fold(start=0, step=lambda n, card, hand: n), batched=True)
    with pytest.raises(cp.CardprobError, match="never holds"):
        cp.solve(
            cp.Deal(DECK, {"hand": 3}, lambda hand: hand[:, 0], lambda hand: hand[:, 0] > 99, batched=True)
        )
    with pytest.raises(cp.TooLarge):
        cp.solve(cp.Deal(DECK, {"hand": 13}, lambda hand: hand[:, 0], batched=True))


@pytest.mark.parametrize("size", [2, 4])
def test_a_function_may_change_its_arrays(size):
    def lowest_rank(hand):
        hand //= 4
        return hand[:, 0]

    plain = cp.Deal(DECK.by(lambda card: card.number // 4), {"hand": size}, min)
    assert cp.solve(cp.Deal(DECK, {"hand": size}, lowest_rank, batched=True)) == cp.solve(plain)
