"""The strength of a poker hand: of one, or of a whole batch."""

from collections.abc import Iterable
from functools import cache, lru_cache
from typing import Any

import numpy as np

from cardprob.support.errors import BadType, BadValue

from .card import RANKS, SUITS, Card
from .deck import Deck
from .poker_loops import ACE_HIGH, SPAN, STRAIGHT_FLUSH, add_cards, rank_hands, rank_table

CATEGORIES = (
    *("high card", "pair", "two pair", "three of a kind", "straight"),
    *("flush", "full house", "four of a kind", "straight flush", "royal flush"),
)
ROYAL = SPAN * STRAIGHT_FLUSH + ACE_HIGH
FEW = 200  # hands, for which the compiled loops are not worth loading


def poker_strength(*hands: Any) -> Any:
    """A whole number that is higher for the better hand, and equal for a tie. For a batch, an array of them.

    Args:
        *hands: They are joined into five to seven cards, of which the best five count. Each is text, a Card,
            a card's number, a list of those, or an array of numbers with a row for each deal.

    >>> poker_strength("Ah Kh", "Qh Jh Th") > poker_strength("As Ad", "Ac Ah 2d")
    True
    """
    for hand in hands:
        if _stands_for_array(hand):
            return hand.__array_function__(poker_strength, (type(hand),), hands, {})
    batches = [_batch(hand) for hand in hands if isinstance(hand, np.ndarray) and hand.ndim > 1]
    shared = [
        n for hand in hands if not isinstance(hand, np.ndarray) or hand.ndim < 2 for n in _numbers(hand)
    ]
    size = len(shared) + sum(batch.shape[1] for batch in batches)
    if not 5 <= size <= 7:
        raise BadValue(
            f"poker_strength takes five to seven cards in all, not {size}. "
            "For many hands at once, give a numpy array with a row for each."
        )
    masks = [0]
    if add_cards(masks, [shared]) >= 0:
        raise _impossible(shared)
    if batches:
        return _strengths(masks[0], shared, batches)
    rank_hands(masks, rank_table())
    return masks[0]


def _stands_for_array(value: Any) -> bool:
    """A batched function's arrays do. They take over a call by numpy's protocol."""
    return isinstance(value, np.ndarray) and not issubclass(type(value), np.ndarray)


def _numbers(hand: Any) -> Iterable[int]:
    if isinstance(hand, str):
        return _spelt(str(hand))
    if isinstance(hand, int | np.integer) and not isinstance(hand, bool):
        return [int(hand)]
    if not isinstance(hand, Iterable):
        raise BadType(f"poker_strength takes cards, as text, Cards or their numbers, not {hand!r}.")
    return [number for card in hand for number in _numbers(card)]


@lru_cache(4096)
def _spelt(text: str) -> tuple[int, ...]:
    return tuple(Card(card).number for card in Deck.standard().order(text, replace=True))


def _batch(hand: np.ndarray) -> np.ndarray:
    if hand.ndim != 2 or hand.dtype.kind not in "iu":
        raise BadType(
            "poker_strength takes arrays of whole numbers with a row for each deal, "
            f"not one of {hand.dtype} with the shape {hand.shape}."
        )
    return hand.astype(np.int64, copy=False)


def _strengths(mask: int, shared: list[int], batches: list[np.ndarray]) -> np.ndarray:
    if len(rows := {len(batch) for batch in batches}) > 1:
        raise BadValue(f"The arrays must have as many rows as one another, not {sorted(rows)}.")
    masks = np.full(len(batches[0]), mask, np.int64)
    add, rank, table = (add_cards, rank_hands, rank_table()) if len(masks) < FEW else _compiled()
    for batch in batches:
        if (row := add(masks, batch)) >= 0:
            raise _impossible([*shared, *(int(card) for each in batches for card in each[row])])
    rank(masks, table)
    return masks


@cache
def _compiled() -> tuple[Any, Any, Any]:
    from cardprob.support.compiling import is_compiling, kernel

    table = tuple(np.array(rank_table(), np.int16)) if is_compiling() else rank_table()
    return kernel(add_cards), kernel(rank_hands), table


def _impossible(cards: list[int]) -> BadValue:
    for card in cards:
        if not 0 <= card < 52:
            return BadValue(f"{card} is not a card's number: those run from 0 for 2c to 51 for As.")
    names = [RANKS[card // 4] + SUITS[card % 4] for card in cards]
    twice = next(name for name in names if names.count(name) > 1)
    return BadValue(f"{twice} is there twice, in {' '.join(names)}. Take known cards out with deck.without.")


def poker_category(strength: Any) -> Any:
    """The name of a strength's category, from "high card" to "royal flush". For an array, an array of names.

    Args:
        strength: What `poker_strength` gave.

    >>> poker_category(poker_strength("Ah 2c 3d 4s 5h"))
    'straight'
    """
    if _stands_for_array(strength):
        return strength.__array_function__(poker_category, (type(strength),), (strength,), {})
    strengths = np.asarray(strength)
    if strengths.dtype.kind not in "iu" or ((strengths < 0) | (strengths > ROYAL)).any():
        raise BadValue(f"poker_category takes what poker_strength gives, not {strength!r}.")
    return np.array(CATEGORIES, object)[strengths.astype(int, copy=False) // SPAN + (strengths == ROYAL)]
