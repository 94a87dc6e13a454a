"""Questions that cardprob, Icepool and a plain functools.cache recursion can all state.

Each function gives a mapping from outcome to exact probability, and the run checks that the three agree.
"""

from collections import Counter
from fractions import Fraction
from functools import cache, partial
from math import comb, factorial

import icepool

import cardprob as cp

POINTS = {0: 36, 1: 4, 2: 4, 3: 4, 4: 4}
SHOE = {**dict.fromkeys(range(1, 10), 4), 10: 16}
D_RANKS = 7
D_WORDS = [tuple(range(low, low + 6)) for low in range(D_RANKS - 5)]
D_WORDS += [(r, r, r + 1, r + 1, r + 2, r + 2) for r in range(D_RANKS - 2)]
D_PREFIXES = {word[:n] for word in D_WORDS for n in range(6)}


def shares(weights):
    total = sum(weights.values())
    return {outcome: Fraction(n, total) for outcome, n in weights.items() if n}


def solved(problem, **parameters):
    return dict(cp.solve(problem, cache=False, progress=False, **parameters))


# Poker. But for the built-in, each spares itself three suits: it counts hands by their ranks alone, then
# corrects for those with a flush in one suit, times four.


def line(state, rank, held):
    run, wheel, made = state
    run = run + 1 if held else 0
    made = 2 if run >= 5 and rank == 14 else made or run >= 5 or (wheel and held > 0 and rank == 14)
    return min(run, 4), wheel or (rank == 5 and run == 4), made


def poker_step(state, rank, suited, others):
    sets, any_line, suit_line = state or ((), (0, False, 0), (0, False, 0))
    n = suited + others
    sets = tuple(sorted((*sets, n), reverse=True)[:2]) if n > 1 else sets
    return sets, line(any_line, rank, n), line(suit_line, rank, suited)


def poker_names(state):
    """The hand's category by its ranks, and its category if the one suit makes a flush."""
    sets, any_line, suit_line = state
    names = {
        (3, 3): "full house",
        (3, 2): "full house",
        (3,): "three of a kind",
        (2, 2): "two pair",
        (2,): "pair",
    }
    name = "four of a kind" if 4 in sets else "straight" if any_line[2] else names.get(sets, "high card")
    return name, ["flush", "straight flush", "royal flush"][suit_line[2]]


def poker_from(hands, cards):
    counts = Counter()
    for (name, _), n in hands(0, cards, 4).items():
        counts[name] += n
    for suited in range(5, cards + 1):
        for (name, flush), n in hands(suited, cards - suited, 3).items():
            counts[name] -= 4 * n
            counts[flush] += 4 * n
    return shares(counts)


class PokerEvaluator(icepool.MultisetEvaluator):
    def initial_state(self, order, outcomes, *sizes):
        if order != icepool.Order.Ascending:
            raise icepool.UnsupportedOrder

    def next_state(self, state, order, rank, suited, others):
        return poker_step(state, rank, suited, others)

    def final_outcome(self, state, *_):
        return poker_names(state)


def poker_icepool(cards):
    evaluator = PokerEvaluator()

    def hands(suited, others, suits):
        deals = icepool.Deck(range(2, 15)).deal(suited), icepool.Deck(range(2, 15), times=suits).deal(others)
        return evaluator.evaluate(*deals)

    return poker_from(hands, cards)


def poker_cardprob(cards):
    deck = cp.Deck({(rank, suited): 1 if suited else 3 for rank in range(2, 15) for suited in (True, False)})
    cached_step = cache(poker_step)

    def by_ranks(state, rank, hand):
        return cached_step(state, rank, 0, len(hand))

    def with_flush(state, rank, hand):
        suited = (rank, True) in hand
        if state and (others := state[0] - len(hand) + suited) >= 0 and state[1] + suited + 14 - rank >= 5:
            return others, min(state[1] + suited, 5), cached_step(state[2], rank, suited, len(hand) - suited)
        return None

    ranks = cp.Fold(start=None, step=by_ranks, finish=lambda state: poker_names(state)[0])
    flushes = cp.Fold(
        by=lambda card: card[0],
        start=(cards - 5, 0, None),
        step=with_flush,
        finish=lambda s: s and poker_names(s[2]),
    )
    chances = Counter(solved(cp.Deal(deck.by(lambda card: card[0]), {"hand": cards}, ranks)))
    for names, p in solved(cp.Deal(deck, {"hand": cards}, flushes)).items():
        chances.update({names[0]: -4 * p, names[1]: 4 * p} if names else {})
    return shares(chances)


def poker_cache(cards):
    @cache
    def hands(suited, others, suits, rank=2, state=None):
        if rank == 15:
            return {} if suited or others else {poker_names(state): 1}
        counts = Counter()
        for a in range(min(suited, 1) + 1):
            for b in range(min(others, suits) + 1):
                for names, n in hands(
                    suited - a, others - b, suits, rank + 1, poker_step(state, rank, a, b)
                ).items():
                    counts[names] += comb(suits, b) * n
        return counts

    return poker_from(hands, cards)


def points_cardprob():
    return solved(cp.Deal(cp.Deck(POINTS), {"hand": 13}, sum))


def points_icepool():
    return shares(icepool.Deck(POINTS).deal(13).sum())


def points_cache():
    @cache
    def hands(value, room):
        if not value:
            return {0: comb(POINTS[0], room)}
        counts = Counter()
        for n in range(min(room, POINTS[value]) + 1):
            for total, ways in hands(value - 1, room - n).items():
                counts[total + n * value] += comb(POINTS[value], n) * ways
        return counts

    return shares(hands(4, 13))


# Tysiac. Each suit's king and queen are one label of two cards, and label 4 is the 16 other cards.


def tysiac_step(state, suit, hand, kitty):
    outs, helped = state or (0, False)
    return (
        (outs, helped)
        if suit == 4
        else (-9 if hand == 2 or outs < 0 else outs + hand, helped or hand == kitty == 1)
    )


class TysiacEvaluator(icepool.MultisetEvaluator):
    def next_state(self, state, order, suit, counts):
        return tysiac_step(state, suit, *counts)

    def final_outcome(self, state, *_):
        return state[1] if state[0] > 0 else icepool.Reroll


def tysiac_icepool():
    return shares(TysiacEvaluator().evaluate(icepool.Deck({0: 2, 1: 2, 2: 2, 3: 2, 4: 16}).deal((7, 3))))


def tysiac_cache():
    @cache
    def deals(suit, hand, kitty, state):
        if suit == 4:
            return {state[1]: comb(16, hand) * comb(16 - hand, kitty)} if state[0] > 0 else {}
        counts = Counter()
        for h in range(min(hand, 1) + 1):
            for k in range(min(kitty, 2 - h) + 1):
                for helped, n in deals(suit + 1, hand - h, kitty - k, tysiac_step(state, suit, h, k)).items():
                    counts[helped] += comb(2, h) * comb(2 - h, k) * n
        return counts

    return shares(deals(0, 7, 3, None))


# The dealer's table. A hand is (hard total, whether it has an ace, cards held).


def dealer_end(hard, ace, held):
    total = hard + 10 * (ace and hard <= 11)
    return None if total < 17 else "bust" if total > 21 else "natural" if (total, held) == (21, 2) else total


def dealer_cardprob():
    rows = cp.table("dealer", "up", cache=False, progress=False)
    ups = [*range(2, 11), 1]
    return {
        (up, o): p
        for up, row in zip(ups, rows.rows, strict=True)
        for o, p in zip(rows.columns[1:], row[1:], strict=True)
        if p
    }


def dealer_icepool():
    """Icepool's decks do not deal in order, so the state is the cards drawn, and each draw is a die."""

    def end(hand):
        return dealer_end(sum(hand), 1 in hand, len(hand))

    def draw(hand):
        if end(hand):
            return hand
        left = icepool.Die({value: n - hand.count(value) for value, n in SHOE.items()})
        return left.map(lambda value: tuple(sorted((*hand, value))))

    def finish(up):
        hands = icepool.Die([(up,)]).map(draw, star=False, repeat=12)
        return shares(hands.map(lambda hand: str(end(hand)), star=False))

    return {(up, int(o) if o.isdigit() else o): p for up in SHOE for o, p in finish(up).items()}


def dealer_cache():
    @cache
    def finish(hand):
        if end := dealer_end(sum(hand), 1 in hand, len(hand)):
            return {end: 1}
        chances = Counter()
        for value, n in SHOE.items():
            if left := n - hand.count(value):
                for end, p in finish(tuple(sorted((*hand, value)))).items():
                    chances[end] += Fraction(left, 52 - len(hand)) * p
        return chances

    return {(up, end): p for up in SHOE for end, p in finish((up,)).items()}


# Player D alone. The state is the cards left and the longest prefix of a word that the last cards match.


@cache
def d_step(prefix, rank):
    tail = (*prefix, rank)
    return None if tail in D_WORDS else next(tail[i:] for i in range(7) if tail[i:] in D_PREFIXES)


def d_icepool():
    won = ((), ())

    def draw(left, prefix):
        if not left:
            return won
        after = {r: d_step(prefix, r) for r, n in enumerate(left) if n}
        moves = [
            won if to is None else ((*left[:r], left[r] - 1, *left[r + 1 :]), to) for r, to in after.items()
        ]
        return icepool.Die(moves, times=[left[r] for r in after])

    states = icepool.Die([((4,) * D_RANKS, ())]).map(draw, star=True, repeat=4 * D_RANKS)
    return shares(states.map(lambda left, _: "none" if left else "D", star=True))


def d_cache():
    @cache
    def misses(left, prefix):
        if not any(left):
            return 1
        return sum(
            n * misses((*left[:r], n - 1, *left[r + 1 :]), to)
            for r, n in enumerate(left)
            if n and (to := d_step(prefix, r)) is not None
        )

    none = Fraction(misses((4,) * D_RANKS, ()), factorial(4 * D_RANKS))
    return {"D": 1 - none, "none": none}


QUESTIONS = {
    **{
        f"{name}-card poker{how}": (ours, partial(poker_icepool, n), partial(poker_cache, n))
        for name, n in [("five", 5), ("seven", 7)]
        for how, ours in [
            ("", partial(poker_cardprob, n)),
            (", by the built-in", partial(solved, "poker", cards=n)),
        ]
    },
    "bridge points": (points_cardprob, points_icepool, points_cache),
    "Tysiac": (partial(solved, "tysiac"), tysiac_icepool, tysiac_cache),
    "the dealer's table": (dealer_cardprob, dealer_icepool, dealer_cache),
    "player D alone, 7 ranks of 4": (partial(solved, "race", ranks=D_RANKS, players="D"), d_icepool, d_cache),
}
