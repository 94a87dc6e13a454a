import pickle

import pytest

import cardprob as cp

STANDARD = cp.Deck.standard()


@pytest.mark.parametrize("text", ["10h", "Th", "th", "TH", "T♥", "10♡", "T♥\ufe0f"])
def test_spellings_of_a_card(text):
    card = cp.Card(text)
    assert (card, card.rank, card.suit, card.colour) == ("Th", "T", "h", "red")
    assert pickle.loads(pickle.dumps(card)).rank == "T"


def test_standard_order():
    assert list(STANDARD)[:5] == ["2c", "2d", "2h", "2s", "3c"]
    assert list(STANDARD.by("colour").counts.items()) == [("black", 26), ("red", 26)]
    assert len(cp.Deck.standard(ranks="9TJQKA") * 2) == 48


def test_a_relabelled_deck_remembers_its_cards():
    points = STANDARD.by(lambda card: card.rank in "TJQK")
    assert points.without("Kh 10s 2c").counts == {False: 35, True: 14}
    assert points.order("K 2 th") == (True, False, True)
    with pytest.raises(ValueError, match="'Kh' is taken once, but the deck holds none"):
        points.without("Kh").without("Kh")


def test_labels_may_hold_spaces():
    deck = cp.Deck({"Lightning Bolt": 4, "Mountain": 2})
    assert deck.without("Lightning Bolt, Mountain").counts == {"Lightning Bolt": 3, "Mountain": 1}


@pytest.mark.parametrize(
    ("deck", "text", "order", "found"),
    [
        (STANDARD, "K?Q", "Kh 2c Qs", True),
        (STANDARD, "Kh", "Ks 2h", False),
        (STANDARD, "K h", "Ks 2h", True),
        (STANDARD, "AsK", "As Kd", True),
        (STANDARD, "910J", "9c Td Jh", True),
        (STANDARD, "red black", "2h 2s", True),
        (STANDARD.by("rank"), "10J", "T J", True),
        (cp.Deck({"H": 3, "T": 3}), "THH", "HTHH", True),
        (cp.Deck(dict.fromkeys(range(1, 7), 2)), "66", [6, 6], True),
        (cp.Deck(dict.fromkeys(range(1, 13), 2)), "11", [1, 1], False),
    ],
)
def test_reading_words(deck, text, order, found):
    assert (cp.Race(deck, {"p": cp.seq(text)}).play(order) == "p") == found


@pytest.mark.parametrize(
    ("attempt", "message"),
    [
        (lambda: cp.Card("1x"), "not a card"),
        (lambda: cp.Deck({"a": -1}), "count of 'a' must be at least 0"),
        (lambda: cp.Deck({"a": 1.5}), "count of 'a' must be a whole number"),
        (lambda: STANDARD.without("Ah ah"), "'Ah' is taken twice"),
        (lambda: STANDARD.by("color"), "Did you mean 'colour'"),
        (lambda: cp.Deck({"land": 1}).counts["lnad"], "Did you mean 'land'"),
        (lambda: cp.Deck({"land": 1}).by("rank"), "not a playing card"),
        (lambda: cp.seq(""), "empty"),
        (lambda: cp.seq([]), "empty"),
        (lambda: cp.seq("A") and cp.seq("K"), "& and |"),
        (lambda: cp.Race(STANDARD, {"tie": cp.seq("A")}), "cannot be called 'tie'"),
        (lambda: cp.Race(STANDARD, {"p": "AK"}), "seq"),
        (lambda: cp.Race(STANDARD, {"p": cp.seq(["rde"])}), "Did you mean 'red'"),
        (lambda: cp.Race(STANDARD.by("rank"), {"p": cp.seq("Ah")}), "Unknown label"),
        (lambda: cp.Race(STANDARD, {"p": cp.seq("A")}, draws=53), "more than the deck's 52"),
        (lambda: cp.problem("race").play("22222"), "'2' is taken 5 times"),
        (lambda: cp.solve("rcae"), "Did you mean 'race'"),
        (lambda: cp.solve("race", copys=2), "Did you mean 'copies'"),
        (lambda: cp.solve("race", engine="swep"), "Did you mean 'sweep'"),
        (lambda: cp.solve("race", max_memory="lots"), "a size such as"),
        (lambda: cp.solve("race", copies=1)["nonne"], "Did you mean 'none'"),
    ],
)
def test_bad_input(attempt, message):
    with pytest.raises(cp.CardprobError, match=message) as caught:
        attempt()
    assert isinstance(caught.value, ValueError | TypeError | KeyError)


@pytest.mark.parametrize(
    "deck",
    [
        cp.Deck.standard().without("Qh").by("rank"),
        cp.Deck.standard().without({"Qh": 1}).by("suit").by(str.upper),
        (cp.Deck.standard() * 2).without("Qh Qh").by("colour"),
        cp.Deck.standard().by(lambda card: card if card.rank == "Q" else "x").without("Qh").by(len),
        cp.Deck({"Qh": 1, "Qs": 1}).without("Qh").by("rank"),
        cp.Deck({"Qh": 1, "Qs": 1}).by("rank").without("Qh"),
    ],
)
def test_a_card_that_is_out_stays_out(deck):
    assert len(deck.without("Qs")) == len(deck) - 1
    for take in deck.without, deck.order:
        with pytest.raises(ValueError, match="holds none"):
            take("Qh")


@pytest.mark.parametrize("word", ["aces", "Kings", "queens", "jacks", "TENS", "cash", "attack", "that"])
def test_a_word_is_not_cards(word):
    for attempt in (
        lambda: cp.Race(cp.Deck.standard(), {"x": cp.seq(word)}),
        lambda: cp.Deck.standard().without(word),
        lambda: cp.Card(word),
    ):
        with pytest.raises(cp.CardprobError, match=repr(word)):
            attempt()


def test_cards_that_run_together_are_still_read():
    deck = cp.Deck.standard()
    words = [cp.seq(text).read(deck) for text in ("ahkd", "akq", "AsK", "hh", "ace")]
    assert words == [cp.seq(list(p)).read(deck) for p in (["Ah", "Kd"], "AKQ", ["As", "K"], "hh", "A")]


def test_very_many_cards_are_taken_at_once():
    assert cp.Deck({"a": 10**15}).without({"a": 10**15 - 2}) == cp.Deck({"a": 2})
