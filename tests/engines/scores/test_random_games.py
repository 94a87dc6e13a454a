"""Random games of scores on tiny decks, against running every play."""

from itertools import combinations
from zlib import crc32

from hypothesis import assume, given, settings
from hypothesis import strategies as st

import cardprob as cp
from cardprob.engines.trials.choosing import DoesNotFit

DECKS = [
    cp.Deck.standard("AK").without("Ac Kc"),
    cp.Deck.standard("AKQ").without("Ac Kc Qc Ad Kd Qd"),
    cp.Deck.standard("A") + cp.Deck({"joker": 2}),
    2 * cp.Deck.standard("A").without("Ac"),
    cp.Deck({1: 2, 2: 3, 7: 1}),
]
SEES = {  # what a score can tell apart
    "ranks": lambda cards: [str(card)[0] for card in cards],
    "flushes": lambda cards: ([str(card)[0] for card in cards], len({str(card)[1:] for card in cards})),
    "spades": lambda cards: [(str(card)[0], str(card)[1:] == "s") for card in cards],
    "all": lambda cards: cards,
}


def noise(*facts):
    return crc32(repr(facts).encode())


@st.composite
def scores(draw):
    sees, salt, values = (
        SEES[draw(st.sampled_from(list(SEES)))],
        draw(st.integers(0, 99)),
        draw(st.integers(2, 5)),
    )
    return cp.score(lambda cards: noise(sees(cards), salt) % values)


def taken(pile, how, size):
    return pile.hand(size) if how == "hand" else pile.deal(size)


def exchange(deck, first, second, how, size, variant):
    pile = deck.shuffled()
    hand = taken(pile, how, size)
    options = [held for n in range(size + 1) for held in combinations(hand, n)]
    held = cp.choose(options[variant:], knowing={"hand": hand})
    return first(held, pile.hand(size - len(held))) - (second(hand) if variant == 1 else 0)


def showdown(deck, first, second, how, size, variant):
    pile = deck.shuffled()
    mine, up, down = taken(pile, how, size), pile.deal(variant % 2), pile.hand(size - variant % 2)
    bet = cp.choose([0, 1, 2], knowing={"mine": mine, "up": up})
    own, hers = first(mine), first(up, down)
    if not bet:
        return -1
    if hers < variant:
        return second(mine)
    return bet * ((own > hers) - (own < hers))


def rounds(deck, first, second, how, size, variant):
    pile = deck.shuffled()
    cards, staked = list(taken(pile, how, size)), 1
    pile.burn(variant % 2)
    for _ in range(2):
        if variant == 2 and second(cards) == 0:
            continue
        staked += cp.choose([0, 1], knowing={"cards": cards, "worth": second(cards)})
        cards.append(pile.draw())
    return staked * (first(cards) - 1)


def unlike_hands(deck, first, second, how, size, variant):
    pile = deck.shuffled()
    mine = taken(pile, how, size)
    bet = cp.choose([-1, 1], knowing={"mine": mine})
    own, hers = first(mine), (first if variant else second)(mine[: variant // 2], pile.hand(2))
    return bet * (3 * (own > hers) + (hers == own) - 2)


def by_position(deck, first, second, how, size, variant):
    pile = deck.shuffled()
    hand, other = taken(pile, how, size), taken(pile, how, 2)
    place = cp.choose(range(size), knowing={"hand": hand, "other": other} if variant else {"hand": hand})
    return first(hand[place], other[0]) - second(hand[-1], other[variant % 2 :])


def shared_cards(deck, first, second, how, size, variant):
    pile = deck.shuffled()
    mine, hers, board = pile.hand(1), pile.hand(1), taken(pile, how, size)
    if variant and cp.choose(["play", "fold"], knowing={"mine": mine}) == "fold":
        return 0
    return first(mine, board) - (first if variant == 1 else second)(hers, board)


def told_a_score(deck, first, second, how, size, variant):
    pile = deck.shuffled()
    hand = taken(pile, how, size)
    knowing = [{"worth": second(hand)}, {"first": hand[0]}, {}][variant]
    return cp.choose([1, -1], knowing=knowing) * (first(hand, pile.draw()) - 1)


games = st.builds(
    cp.Trial,
    st.sampled_from([exchange, showdown, unlike_hands, rounds, by_position, shared_cards, told_a_score]),
    deck=st.sampled_from(DECKS),
    first=scores(),
    second=scores(),
    how=st.sampled_from(["hand", "deal"]),
    size=st.integers(1, 3),
    variant=st.integers(0, 2),
)


def by_scores(trial, **settings):
    try:
        return cp.solve(trial, engine="scores", **settings)
    except DoesNotFit:
        return None


def can_be_played(trial):
    try:
        return cp.solve(trial, engine="replay")
    except ValueError:  # it has no options, or too few cards
        assume(False)


@settings(max_examples=80)
@given(games)
def test_the_best_play(trial):
    expected = can_be_played(trial)
    result = cp.solve(trial)
    assert result == expected
    if result.engine == "scores" and result.source.policy:
        assert cp.solve(trial, policy=result.policy, engine="replay") == expected
        assert cp.solve(trial, policy=result.policy) == expected


@settings(max_examples=40)
@given(games, st.integers(0, 99))
def test_any_policy(trial, salt):
    def policy(decision):
        return decision.options[noise(decision.options, decision.knowing, salt) % len(decision.options)]

    assume(can_be_played(trial).source.policy)
    assert cp.solve(trial, policy=policy) == cp.solve(trial, policy=policy, engine="replay")


@settings(max_examples=30)
@given(games, scores())
def test_the_best_play_of_another_pay_table(trial, other):
    assume(can_be_played(trial).source.policy)
    best = by_scores(trial)
    assume(best is not None)
    changed = cp.Trial(trial.function, **trial.parameters | {"first": other})
    assert cp.solve(changed, policy=best.policy) == cp.solve(changed, policy=best.policy, engine="replay")
