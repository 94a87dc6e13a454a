"""Users' own questions, each beside the recursion or formula that a user would write, where there is one."""

from collections import Counter
from collections.abc import Callable
from fractions import Fraction
from functools import cache, partial
from math import comb, perm
from typing import NamedTuple

import numpy as np

import cardprob as cp

DECK, RANKS = cp.Deck.standard(), "23456789TJQKA"


class Workload(NamedTuple):
    problem: Callable
    target: float  # in millions of yardstick deals
    plain_mean: Callable | None = None


def shoe(decks):
    return (DECK * decks).by(lambda card: min(("A" + RANKS).index(card.rank) + 1, 10))


def counted(hard, ace):
    return hard + 10 if ace and hard <= 11 else hard


def dealer(hands, hard, ace):
    """Each of the player's hands is a total and a stake."""
    if (hers := counted(hard, ace)) < 17:
        return "dealer", hands, hard, ace
    signs = [-1 if mine > 21 else 1 if hers > 21 else (mine > hers) - (mine < hers) for mine, _ in hands]
    return cp.End(sum(sign * stake for sign, (_, stake) in zip(signs, hands, strict=True)))


def blackjack(decks):
    """With no split. The hole card comes last, and a natural takes only the first stake, as with a peek."""

    def decide(hard, ace, up, may_double=False):
        options = {"stand": ("hole", counted(hard, ace), 1, up)}
        if counted(hard, ace) < 21:
            options["hit"] = "hit", hard, ace, up
        if may_double:
            options["double"] = "double", hard, ace, up
        return cp.Choose(options)

    def step(state, card):
        match state:
            case "deal", up, first:
                hard, ace = first + card, 1 in (first, card)
                return ("natural", up) if counted(hard, ace) == 21 else decide(hard, ace, up, may_double=True)
            case "deal", *_:
                return *state, card
            case "natural", up:
                return cp.End(0 if {up, card} == {1, 10} else Fraction(3, 2))
            case "hit", hard, ace, up:
                return cp.End(-1) if hard + card > 21 else decide(hard + card, ace or card == 1, up)
            case "double", hard, ace, up:
                return "hole", min(counted(hard + card, ace or card == 1), 22), 2, up
            case "hole", _, _, up if {up, card} == {1, 10}:
                return cp.End(-1)
            case "hole", mine, stake, up:
                return cp.End(-stake) if mine > 21 else dealer(((mine, stake),), up + card, 1 in (up, card))
            case "dealer", hands, hard, ace:
                return dealer(hands, hard + card, ace or card == 1)

    return cp.Game(shoe(decks), ("deal",), step)


def split_eights():
    """Against a six. Both hands are played best, given every card seen."""

    def finished(done, total, stake):
        done = tuple(sorted([*done, (max(min(total, 22), 16), stake)]))
        return ("second", done, 8, False) if len(done) == 1 else ("dealer", done, 6, False)

    def step(state, card):
        phase, done, hard, ace = state
        hard, ace = hard + card, ace or card == 1
        total = counted(hard, ace)
        if phase == "dealer":
            return dealer(done, hard, ace)
        if phase == "double" or total > 21:
            return finished(done, total, 2 if phase == "double" else 1)
        options = {"stand": finished(done, total, 1)}
        if total < 21:
            options["hit"] = "hit", done, hard, ace
        if phase == "second":
            options["double"] = "double", done, hard, ace
        return cp.Choose(options)

    return cp.Game(shoe(1).without([8, 8, 6]), ("second", (), 8, False), step)


def records(ranks, copies):
    def step(top, card):
        return cp.Add(card, {"records": 1}) if card > top else top

    deck = cp.Deck(dict.fromkeys(range(ranks), copies))
    return cp.Game(deck, -1, step, tallies=["records"], outcome=lambda _, t: t["records"])


def plain_records(ranks):
    """Each higher rank is as likely as another to be the next record."""

    @cache
    def chances(higher):
        found = Counter() if higher else {0: Fraction(1)}
        for fewer in range(higher):
            found.update({n + 1: p / higher for n, p in chances(fewer).items()})
        return found

    return cp.Distribution(chances(ranks)).mean()


def descents():
    return cp.Count(DECK, cp.any_of(cp.seq([RANKS[high], set(RANKS[:high])]) for high in range(1, 13)))


def plain_descents():
    """MacMahon's formula."""
    orders = {
        d: sum((-1) ** j * comb(53, j) * comb(4 + d - j, 4) ** 13 for j in range(d + 1)) for d in range(52)
    }
    return cp.Distribution(orders).mean()


def guess_the_rank():
    guess = cp.Choose({rank: rank for rank in RANKS})

    def step(mine, rank):
        return cp.Add(guess, {"right": mine == rank})

    return cp.Game(
        DECK.by("rank"), guess, step, tallies=["right"], outcome=lambda _, t: t["right"], symmetric=True
    )


def plain_guesses():
    """The mean alone, where cardprob also gives the distribution and the policy."""

    @cache
    def value(left):
        after = (
            n * value(tuple(sorted([*left[:i], n - 1, *left[i + 1 :]]))) for i, n in enumerate(left) if n
        )
        return Fraction(max(left) + sum(after), sum(left)) if any(left) else 0

    return value((4,) * 13)


def birthdays():
    def step(seen, day):
        return cp.End(True) if day in seen else seen | {day}

    days = cp.Deck({f"day {n}": 1 for n in range(365)})
    return cp.Game(days, frozenset(), step, lambda _: False, draws=23, replace=True, symmetric=True)


def plain_big_hand():
    return cp.Distribution({n: comb(1200, n) * comb(1800, 600 - n) for n in range(601)}).mean()


def plain_tosses():
    """The sequences that end in heads and in tails, by their number of doubles."""
    heads, tails = [1], [1]
    for _ in range(2999):
        pairs = list(zip([*heads, 0], [*tails, 0], [0, *heads], strict=True))
        heads, tails = [t + doubled for _, t, doubled in pairs], [h + t for h, t, _ in pairs]
    return cp.Distribution({n: h + t for n, (h, t) in enumerate(zip(heads, tails, strict=True))}).mean()


def all_in():
    def showdown(board):
        return np.sign(cp.poker_strength("Ah Kh", board) - cp.poker_strength("Qs Qd", board))

    return cp.Deal(DECK.without("Ah Kh Qs Qd"), {"board": 5}, showdown, batched=True)


def against_any_hand():
    def showdown(yours, rest):
        return np.sign(cp.poker_strength("Ah Kh 2h 7h Js", rest) - cp.poker_strength(yours, "2h 7h Js", rest))

    return cp.Deal(DECK.without("Ah Kh 2h 7h Js"), {"yours": 2, "rest": 2}, showdown, batched=True)


WORKLOADS = {
    "blackjack, 1 deck": Workload(partial(blackjack, 1), 1),
    "blackjack, 6 decks": Workload(partial(blackjack, 6), 1.5),
    "split eights": Workload(split_eights, 10),
    "records, 13 ranks": Workload(partial(records, 13, 4), 0.5, partial(plain_records, 13)),
    "records, 52 ranks": Workload(partial(records, 52, 1), 1, partial(plain_records, 52)),
    "descents": Workload(descents, 2, plain_descents),
    "guess the rank": Workload(guess_the_rank, 1, plain_guesses),
    "birthdays": Workload(birthdays, 2, lambda: 1 - Fraction(perm(365, 23), 365**23)),
    "a hand of 600": Workload(
        lambda: cp.Deal(cp.Deck({1: 1200, 0: 1800}), {"hand": 600}, sum), 0.3, plain_big_hand
    ),
    "3,000 tosses": Workload(
        lambda: cp.Count(cp.Deck({"H": 1, "T": 1}), cp.seq("HH"), draws=3000, replace=True), 0.5, plain_tosses
    ),
    "all in": Workload(all_in, 0.2),
    "against any hand": Workload(against_any_hand, 0.2),
    "all seven-card hands": Workload(lambda: cp.Deal(DECK, {"hand": 7}, cp.poker_strength, batched=True), 8),
}
