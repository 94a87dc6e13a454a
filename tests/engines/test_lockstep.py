"""A batched function's value for a deal is what it gives for that deal alone, or it is refused."""

from fractions import Fraction

import numba
import numpy as np
import pytest

import cardprob as cp
from cardprob.problems.batches.lockstep import Lanes, in_lockstep
from cardprob.problems.batches.rules import RULES
from cardprob.problems.batches.tables import with_tables

DECK = cp.Deck.standard()
HANDS = np.sort(np.random.default_rng(1).permuted(np.tile(np.arange(52), (40, 1)), axis=1)[:, :5])
POINTS = np.arange(52) // 4 % 5


@numba.guvectorize("(int64[:], int64[:])", "(n)->()")
def spread(hand, out):
    out[0] = hand[-1] - hand[0]


@numba.njit
def first_less_least(hand):
    return hand[:, 0] - hand[:, 0].min()


@numba.njit
def first_and_last(hand):
    return hand[:, 0] + hand[:, -1]


def changed(hand):
    ranks, single = hand[:, 1:], hand[0, 0]
    ranks //= 4
    single += 1
    hand[hand > 9] = 3
    hand[:, 2] = hand[:, 0] + 1
    hand[np.arange(len(hand)), hand.argmax(axis=1)] = 7
    hand.sort()
    return hand @ np.arange(5) + single


def unpacked(hand):
    low, *_, high = hand.T
    return high - low


def looked_up(table):
    def helper(hand):
        return table[hand]

    return lambda hand: helper(hand).sum(axis=1)


BY_ROWS = [
    lambda h: h.sum(axis=1) + h.prod(-1) + h.max(1) - h.min(1) + np.ptp(h, axis=1),
    lambda h: h.mean(axis=1) + np.median(h, axis=1) + h.std(axis=1).round(2),
    lambda h: np.sort(h % 4, axis=1)[:, 2] + np.argsort(h % 4, kind="stable")[:, 0] + (h % 4).argmax(1),
    lambda h: (np.diff(h // 4) == 1).sum(1) + np.count_nonzero(np.diff(h > 20, axis=1), axis=1),
    lambda h: np.roll(h, 2, axis=1).cumsum(axis=1)[:, 1] + np.flip(h, 1)[:, 0] + h.repeat(2, axis=1)[:, 3],
    lambda h: np.bitwise_or.reduce(1 << h // 4, axis=1) + np.maximum.accumulate(h % 4, axis=1)[:, 2],
    lambda h: np.where(h[:, 0] > 5, "high", "low"),
    lambda h: np.select([h[:, 0] > 9, h[:, 1] > 9], [1, h[:, 2]], -1) + h.clip(9, 30)[:, 1],
    lambda h: np.isin(h, [1, 8, 51]).any(axis=1) | (h[:, :, None] == h[:, None]).all(axis=(1, 2)),
    lambda h: np.hstack([h, np.tile([1, 2], (len(h), 1))])[:, [0, 6]].dot([2, 3]),
    lambda h: np.stack([h[:, 0], h[:, 1] % 9], axis=-1).max(1) + np.column_stack([h[:, 4], h])[:, 0],
    lambda h: np.take(POINTS, h).sum(1) + np.take(h, 2, axis=1) + np.searchsorted([9, 20], h[:, 1]),
    lambda h: POINTS[h].sum(axis=1) + POINTS[:5].sum() + POINTS[h[:, 0]],
    lambda h: np.take_along_axis(h, h % 5, axis=1)[:, 0] + h[np.arange(len(h)), h[:, 0] % 5],
    lambda h: h[:, :4].reshape(-1, 2, 2).swapaxes(1, 2)[:, 0, 1] + h.shape[1] + divmod(h, 4)[1][:, 0],
    lambda h: np.zeros_like(h[:, 0]) + np.full_like(h, 3)[:, 0] + np.ones(len(h), int),
    lambda h: (h.astype(object) ** 30).sum(axis=1),
    lambda h: (h.astype(np.uint64) << np.uint64(62)).sum(axis=1),
    lambda h: cp.poker_category(cp.poker_strength(h[:, :2], h[:, 2:])) == "pair",
    lambda h: spread(h) if isinstance(h, np.ndarray) else None,
    looked_up(POINTS),
    unpacked,
]
ACROSS_ROWS = [
    lambda h: h[:, 0] - h.max(),
    lambda h: h[:, 0] + h.sum(axis=0)[1],
    lambda h: h[:, 0] + h.T.sum(axis=1)[1],
    lambda h: np.sort(h[:, 2]),
    lambda h: h[:, 0].cumsum(),
    lambda h: np.roll(h, 1)[:, 0],
    lambda h: h[::-1, 0],
    lambda h: h[:, 1] - h[0, 0],
    lambda h: h[:, 1] + h.flatten()[-3],
    lambda h: h.sum(axis=1) // len(h),
    lambda h: h.sum(axis=1) // h.size,
    lambda h: np.add.accumulate(h)[:, 0],
    lambda h: np.isin(h[:, 0] + 1, h),
    lambda h: h[:, 0] + len(np.unique(h // 4)),
    lambda h: h[:, 0] + max(h[:, 1]),
    lambda h: h[:, 0] * any(h[:, 0] > 40),
    lambda h: h[:, 0] if (h == 51).any() else h[:, 1],
    lambda h: h[:, 0] * (51 in h),
    lambda h: h[:, 0] - np.asarray(h).max(),
    lambda h: np.arange(len(h)),
    lambda h: first_less_least(h),
]


def alone(function):
    return [function(hand[None].copy()).tolist()[0] for hand in HANDS]


@pytest.mark.parametrize("function", [*BY_ROWS, changed])
def test_these_run_in_lockstep(function):
    lanes = Lanes(len(HANDS), RULES)
    values = in_lockstep(with_tables(function, lanes, {}), [HANDS.copy()], lanes)
    assert lanes.stopped_by is None
    assert values.tolist() == alone(function)


@pytest.mark.parametrize("function", ACROSS_ROWS)
def test_no_row_sees_another(function):
    values = in_lockstep(function, [HANDS.copy()], Lanes(len(HANDS), RULES))
    assert values is None or values.tolist() == alone(function)


@pytest.mark.parametrize("function", ACROSS_ROWS)
def test_working_across_rows_is_refused(function):
    with pytest.raises(cp.CardprobError, match="each row by itself"):
        cp.solve(cp.Deal(DECK.without("2c 2d"), {"h": 3}, function, batched=True))


def test_a_missing_axis_that_changes_only_a_few_deals():
    def deal(axis):
        def low_or_ace_flush(hand):
            ranks, flush = hand // 4, (hand % 4 == hand[:, :1] % 4).all(axis=1)
            return (ranks.max(axis=1) < 9) | (flush & (ranks == 12).any(axis=axis))

        return cp.Deal(DECK, {"hand": 5}, low_or_ace_flush, batched=True)

    assert cp.solve(deal(1))[True] == Fraction(376_992 + 4 * 495, 2_598_960)
    with pytest.raises(cp.CardprobError, match="axis=1"):
        cp.solve(deal(None))


def test_a_function_that_hides_leaving_lockstep():
    def outcome(hand):
        try:
            return np.asarray(hand)[:, 0]
        except BaseException:
            return hand[:, 0] * 0

    assert cp.solve(cp.Deal(DECK, {"hand": 1}, outcome, batched=True)).mean() == Fraction(51, 2)


def test_compiled_code_is_called_one_deal_at_a_time():
    with pytest.warns(UserWarning, match="one deal at a time"):
        assert cp.solve(cp.Deal(DECK, {"hand": 3}, first_and_last, batched=True), workers=1).mean() == 51


@pytest.mark.parametrize(
    "slip",
    [
        lambda rare: rare * 2**62 * 2,
        lambda rare: rare << 63,
        lambda rare: (rare + 1) ** 64,
        lambda rare: np.column_stack([rare * 2**62] * 2).sum(axis=1),
        lambda rare: np.column_stack([rare * 2**32] * 2) @ [2**31, 1],
        lambda rare: rare.astype(np.int8) * 100 + 100,
    ],
)
def test_an_overflow_in_one_deal_that_leaves_a_common_outcome(slip):
    def outcome(hand):
        return slip((hand == [7, 30]).all(axis=1).astype(int)) > 0

    with pytest.raises(cp.CardprobError, match="overflows"):
        cp.solve(cp.Deal(DECK, {"hand": 2}, outcome, batched=True))


def test_text_after_a_conversion():
    with pytest.raises(cp.CardprobError, match="compares one with 'A'"):
        cp.solve(cp.Deal(DECK, {"hand": 2}, lambda hand: (POINTS[hand] == "A").any(axis=1), batched=True))
