from collections import defaultdict

import pytest

import cardprob as cp

DECK = cp.Deck.standard()


def test_decks_add_and_subtract():
    jokers = cp.Deck({"joker": 2})
    assert DECK + DECK == DECK * 2 == sum([DECK, DECK])
    assert (len(DECK + jokers), (DECK + jokers - jokers).counts["joker"]) == (54, 0)
    assert (DECK.by("rank") + DECK.by("rank")).without("Ah Ah").counts["A"] == 6
    assert len(DECK - cp.Deck.standard("2345678")) == 24
    for wrong in (lambda: DECK - DECK * 2, lambda: DECK - jokers, lambda: DECK + "Ah", lambda: DECK - "Ah"):
        with pytest.raises(cp.CardprobError):
            wrong()


def test_by_a_dict():
    points = {"A": 11, **{n: n for n in range(2, 11)}, **dict.fromkeys("JQK", 10)}
    assert DECK.by(points).counts[10] == 16 and DECK.by("rank").by(points) == DECK.by(points)
    assert dict(cp.Deck.standard("9TA").by(points).counts) == {9: 4, 10: 4, 11: 4}
    assert dict(DECK.by({"red": 1, "clubs": 0, "s": 0}).counts) == {0: 26, 1: 26}
    assert dict(DECK.by(defaultdict(int, {"Qs": 13, "hearts": 1})).counts) == {0: 38, 1: 13, 13: 1}
    assert dict(cp.Deck({"a": 1, "b": 2}).by({"a": 0, "b": 0}).counts) == {0: 3}


def test_a_dict_must_cover_each_label_once():
    with pytest.raises(cp.CardprobError, match="no entry for '2c'"):
        DECK.by({"A": 1})
    with pytest.raises(cp.CardprobError, match=r"both 'A' and 'red' for 'A[dh]'"):
        DECK.by({"A": 1, "red": 2, "black": 1})


@pytest.mark.parametrize("name", ["Th", "10h", "th", cp.Card("Th")])
def test_a_card_that_is_added_is_a_card_however_it_is_spelt(name):
    extra = cp.Deck({name: 2})
    for deck in DECK + extra, extra + DECK, DECK.without("Th") + extra + cp.Deck({"Th": 1}):
        assert (len(deck.labels), cp.solve(cp.Count(deck, cp.seq("T"))).mean()) == (52, 6)
    assert cp.solve(cp.Count(cp.Deck.standard("JQ") + extra, cp.seq("h"))).mean() == 4


def test_a_card_cannot_be_added_to_its_own_rank():
    for other in DECK, cp.Deck({"Ah": 1}):
        with pytest.raises(cp.CardprobError, match="Add the decks first"):
            DECK.by("rank") + other


def test_a_default_does_not_hide_a_misspelling():
    assert dict(cp.Deck.standard("9A").by(defaultdict(int, {"A": 1, "K": 2, "Qs": 3})).counts) == {0: 4, 1: 4}
    for deck, name in (DECK, "haerts"), (DECK.by("rank"), "h"):
        with pytest.raises(cp.CardprobError, match="names no card"):
            deck.by(defaultdict(int, {name: 1}))
