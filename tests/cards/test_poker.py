from collections import Counter
from itertools import chain, combinations

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import cardprob as cp

CARDS = list(cp.Deck.standard())
NAMES = {
    (1, 1, 1, 1, 1): (0, "high card"),
    (2, 1, 1, 1): (1, "pair"),
    (2, 2, 1): (2, "two pair"),
    (3, 1, 1): (3, "three of a kind"),
    (3, 2): (6, "full house"),
    (4, 1): (7, "four of a kind"),
}


def plain(cards):
    """The category's order and name, and then the ranks that break a tie."""
    counts = Counter(card // 4 for card in cards)
    ranks = sorted(counts, key=lambda rank: (counts[rank], rank), reverse=True)
    ranks = [3, 2, 1, 0, -1] if ranks == [12, 3, 2, 1, 0] else ranks
    is_straight = len(ranks) == 5 and ranks[0] - ranks[4] == 4
    is_flush = len({card % 4 for card in cards}) == 1
    if is_straight and is_flush:
        return 8, "royal flush" if ranks[0] == 12 else "straight flush", ranks
    usual = NAMES[tuple(sorted(counts.values(), reverse=True))]
    return *((5, "flush") if is_flush else (4, "straight") if is_straight else usual), ranks


def test_every_hand_of_five():
    hands = np.fromiter(chain.from_iterable(combinations(range(52), 5)), int).reshape(-1, 5)
    strengths = cp.poker_strength(hands)
    # The plain definition reads only the ranks and whether the suits agree, so one hand stands for its like.
    likeness = 2 * (hands // 4 @ 13 ** np.arange(5)) + (hands % 4 == hands[:, :1] % 4).all(axis=1)
    _, examples, which = np.unique(likeness, return_index=True, return_inverse=True)
    assert (strengths == strengths[examples][which]).all()
    ranked = sorted(hands[examples].tolist(), key=lambda hand: plain(hand)[::2])
    one_by_one = [cp.poker_strength(hand) for hand in ranked]
    assert one_by_one == sorted(set(strengths.tolist())) and len(ranked) == 7462
    assert list(map(cp.poker_category, one_by_one)) == [plain(hand)[1] for hand in ranked]


@given(
    st.sampled_from([range(52), range(24), range(0, 52, 2), [*range(12), *range(44, 52)]]),
    st.randoms(),
    st.integers(6, 7),
)
def test_more_cards_count_as_their_best_five(deck, luck, size):
    hands = [luck.sample(deck, size) for _ in range(10)]
    best = [max(map(cp.poker_strength, combinations(hand, 5))) for hand in hands]
    assert [cp.poker_strength([CARDS[n] for n in hand]) for hand in hands] == best
    batch = np.array(hands * 30, np.uint8)
    assert cp.poker_strength(batch[:, :2], batch[:, 2:]).tolist() == best * 30


def test_spellings():
    assert [card.number for card in CARDS] == list(range(52))
    royal = cp.poker_strength("AhKh", cp.Card("Qh"), ["J♥", "10h"])
    assert type(royal) is int and royal == cp.poker_strength("Ah Kh", np.array([42, 38, 34]))
    assert cp.poker_category(cp.poker_strength("Ah Kh", np.array([[42, 38, 34], [0, 1, 7]]))).tolist() == [
        "royal flush",
        "pair",
    ]


@pytest.mark.parametrize(
    ("hands", "message"),
    [
        (["Ah Kh Qh Jh", "Ah"], "Ah is there twice"),
        (["Ah Ah Qh Jh 2c"], "Ah is there twice"),
        (["Ah Kh", np.array([[0, 1, 2], [3, 4, 50]] * 200)], "Ah is there twice, in Ah Kh 2s 3c Ah"),
        ([np.array([[0, 1, 2, 3, 3]])], "2s is there twice"),
        ([np.array([[0, 1, 2, 3, 52]] * 300)], "52 is not a card's number"),
        ([[0, 1, 2, 3, -1]], "-1 is not"),
        (["Ah Kh"], "five to seven cards in all, not 2"),
        ([np.zeros((3, 5))], "whole numbers"),
        ([np.array([[0, 1]]), np.array([[2, 3, 4]] * 2)], "as many rows"),
        (["Ah Kh Qh Jh Zz"], "Zz"),
        ([None], "takes cards"),
    ],
)
def test_refusals(hands, message):
    with pytest.raises(cp.CardprobError, match=message):
        cp.poker_strength(*hands)


def test_a_category_needs_a_strength():
    for wrong in -1, 10**6, "Ah Kh", 1.5:
        with pytest.raises(cp.CardprobError):
            cp.poker_category(wrong)
