"""A real decklist gives what it would if its owner had relabelled it."""

from fractions import Fraction
from functools import cache
from math import comb

import deck_builders as db
import pytest

import cardprob as cp

KINDS = ("land", "Oracle", "Consult", "tutor", "other")


def kind_of(card):
    return (
        "land"
        if card in db.COMMANDER_LANDS
        else "tutor"
        if card in db.TUTORS
        else card
        if card in KINDS
        else "other"
    )


def by_recursion(turns):
    """The mean of `ninety_nine_cards`, over counts of the five kinds."""
    deck = [sum(kind_of(card) == kind for card in db.COMMANDER) for kind in KINDS]

    def moved(counts, kind, more):
        return (*counts[:kind], counts[kind] + more, *counts[kind + 1 :])

    @cache
    def draw(turn, lands, hand, library):
        return sum(
            Fraction(count, sum(library)) * play(turn, lands, moved(hand, kind, 1), moved(library, kind, -1))
            for kind, count in enumerate(library)
            if count and turn <= turns
        )

    def play(turn, lands, hand, library):
        if turn > 0 and hand[0]:
            hand, lands = moved(hand, 0, -1), lands + 1
        if lands >= 3 and hand[1] and hand[2]:
            return turn
        wanted = 2 if hand[1] else 1
        if hand[3] and lands >= 2 and library[wanted]:
            hand, library = moved(moved(hand, 3, -1), wanted, 1), moved(library, wanted, -1)
        return draw(turn + 1, lands, hand, library)

    return draw(-6, 0, (0,) * 5, tuple(deck))


def test_ninety_nine_cards_against_a_recursion():
    assert len(db.COMMANDER) == 99
    assert cp.solve(db.ninety_nine_cards, turns=4).mean() == by_recursion(4)


def relabelled(deck, *kept):
    """Each group of names as its first, and all other cards as one."""
    return deck.by(lambda card: next((min(group) for group in kept if card in group), "other"))


ALONE = [{name} for name in ("Splinter Twin", "Deceiver Exarch", "Demonic Tutor", "Opt")]


@pytest.mark.slow
@pytest.mark.parametrize(
    ("trial", "options", "deck"),
    [
        (db.sixty_cards, {"turns": 3}, relabelled(db.TWIN, db.LANDS, *ALONE)),
        (db.cantrips_in_a_loop, {"turns": 2}, relabelled(db.TWIN, db.LANDS, db.CANTRIPS, ALONE[0])),
        (db.hand_as_counts, {}, relabelled(db.TWIN, db.LANDS, *ALONE[:3])),
        (db.best_mulligans, {}, relabelled(db.COMMANDER, db.COMMANDER_LANDS, db.TUTORS)),
        (db.one_scry, {}, relabelled(db.TWIN, db.LANDS)),
        (db.fetch_lands, {}, relabelled(db.TWIN, *({land} for land in db.LANDS))),
        (db.prizes, {}, relabelled(db.TWIN, db.LANDS, *ALONE[:3])),
    ],
    ids=lambda value: getattr(value, "__name__", ""),
)
def test_names_need_no_relabelling(trial, options, deck):
    assert dict(cp.solve(trial, **options)) == dict(cp.solve(trial, deck=deck, **options))


def test_a_sorted_hand_that_nobody_has_seen_is_still_sorted_after_a_cut():
    def trial():
        hand = sorted(cp.Deck({1: 2, 2: 2, 3: 2}).shuffled().deal(3))
        cp.choose([0], knowing={})
        return sum(hand) * 0 + hand[0]

    assert cp.solve(trial)[1] == 1 - Fraction(comb(4, 3), comb(6, 3))
