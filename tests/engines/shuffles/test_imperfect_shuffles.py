import random
from collections import Counter
from fractions import Fraction
from math import factorial

import pytest
from by_hand import changes_one_by_one, orders_after, reds_in_the_top_half, shuffle_of, top_card_lands
from hypothesis import given, settings
from hypothesis import strategies as st

import cardprob as cp
from cardprob import Shuffle

CUT = ("cut", 1)
steps = st.one_of(
    st.just(CUT),
    st.tuples(st.just("riffle"), st.integers(0, 3)),
    st.tuples(st.just("shelves"), st.integers(1, 2)),
    st.tuples(st.just("top_to_random"), st.integers(0, 6)),
)
sequences = st.lists(steps, min_size=1, max_size=4)


def check_against_playing_it_out(sequence, cards):
    shuffle, orders, fair = (
        shuffle_of(sequence),
        orders_after(sequence, range(cards)),
        Fraction(1, factorial(cards)),
    )
    assert shuffle.distance(cards) == sum(p - fair for p in orders.values() if p > fair)
    assert shuffle.separation(cards) == (1 - min(orders.values()) / fair if len(orders) * fair == 1 else 1)
    for start, law in shuffle.places(cards).items():
        assert law == cp.Distribution(orders).map(lambda order, start=start: order.index(start - 1) + 1)


@pytest.mark.parametrize(
    ("sequence", "cards"),
    [
        ([("riffle", 3)], 6),
        ([("riffle", 2)], 7),
        ([("riffle", 2), CUT], 7),
        ([("riffle", 3), CUT], 6),
        ([CUT, ("riffle", 2)], 7),
        ([CUT, ("riffle", 1), CUT, ("riffle", 2), CUT], 6),
        ([("riffle", 1), CUT, ("riffle", 1)], 6),
        ([("shelves", 2)], 7),
        ([("shelves", 4)], 5),
        ([("shelves", 2), ("shelves", 1)], 6),
        ([("top_to_random", 9)], 6),
        ([("top_to_random", 4)], 7),
    ],
    ids=str,
)
def test_each_formula(sequence, cards):
    check_against_playing_it_out(sequence, cards)


@settings(max_examples=60)
@given(sequences, st.integers(1, 5))
def test_any_sequence(sequence, cards):
    check_against_playing_it_out(sequence, cards)


def test_published_figures():
    def rounded(shuffles, measure="distance"):
        return [round(float(getattr(shuffle, measure)(52)), 3) for shuffle in shuffles]

    assert rounded(map(Shuffle.riffle, range(5, 11))) == [0.924, 0.614, 0.334, 0.167, 0.085, 0.043]
    assert rounded(map(Shuffle.riffle, range(10, 13)), "separation") == [0.732, 0.479, 0.278]
    assert rounded(map(Shuffle.shelves, [15, 20, 50, 100])) == [0.943, 0.720, 0.159, 0.041]
    places = Shuffle.riffle(3).places(52)
    assert sum(max(law[place] for law in places.values()) for place in places) == Fraction(
        30658090750301648018627899530993429611659316073, 11417981541647679048466287755595961091061972992
    )


def whole_order(deck, shuffle):
    return deck.shuffled(shuffle).deal(len(deck))


decks = st.lists(st.integers(0, 3), min_size=1, max_size=5).filter(lambda sizes: 0 < sum(sizes) <= 5)
decks = decks.map(lambda sizes: cp.Deck(dict(zip("abcde", sizes, strict=False))))
riffles = st.sampled_from([[("riffle", 1)], [("riffle", 2)], [("riffle", 3)], [CUT, ("riffle", 1)]])


@settings(max_examples=60)
@given(decks, riffles | sequences, st.sampled_from(["auto", "replay", "draw-order"]))
def test_a_pile(deck, sequence, engine):
    result = cp.solve(whole_order, deck=deck, shuffle=shuffle_of(sequence), engine=engine)
    assert result == cp.Distribution(orders_after(sequence, list(deck)))
    assert engine == "replay" or result.engine != "replay"


def peeking(pile):
    pile.put_on_bottom([pile.draw()])
    return pile.peek(2), len(pile), pile.hand(2), pile.deal(len(pile))


def searching(pile):
    top, left = pile.draw(), pile.count("a")
    if "b" in pile:
        pile.remove("b")
    return top, left, pile.draw()


def shuffling_in(pile):
    pile.shuffle_in([pile.draw(), "new"])
    return pile.deal(2)


def guessing(pile):
    right, last = 0, None
    while len(pile):
        guess = cp.choose("abc", knowing={"last": last})
        last = pile.draw()
        right += guess == last
    return right


@pytest.mark.parametrize("play", [peeking, searching, shuffling_in, guessing])
@pytest.mark.parametrize("sequence", [[("riffle", 2)], [("shelves", 1), ("top_to_random", 1)]], ids=str)
@pytest.mark.parametrize("engine", ["auto", "draw-order"])
def test_every_move_of_a_pile(play, sequence, engine):
    deck, shuffle = cp.Deck({"a": 2, "b": 1, "c": 1}), shuffle_of(sequence)
    orders = cp.Distribution(orders_after(sequence, list(deck)))

    def stacked():
        pile = deck.shuffled()
        pile.burn(4)
        pile.put_on_top(list(orders.draw()))
        return play(pile)

    result = cp.solve(lambda: play(deck.shuffled(shuffle)), engine=engine)
    assert result.engine != "replay"
    assert result == cp.solve(stacked, engine="replay")


@pytest.mark.parametrize("step", [("riffle", 2), CUT, ("shelves", 2), ("top_to_random", 3)], ids=str)
def test_the_physical_shuffle(step):
    deck = cp.Deck(dict.fromkeys("abcd", 1))
    sample = cp.simulate(whole_order, deck=deck, shuffle=shuffle_of([step]), trials=20_000, seed=1, workers=1)
    assert cp.Distribution(sample).distance(orders_after([step], "abcd")) < 0.02


def test_whole_decks():
    assert cp.solve(top_card_lands) == Shuffle.riffle(7).places(52)[1]
    places = Shuffle.riffle(4).places(52)
    mean = sum(places[start].cdf(26) for start in range(1, 27))
    assert cp.solve(reds_in_the_top_half, times=4).mean() == mean
    changes = Counter()
    for order, p in orders_after([("riffle", 3)], "rrrrbbbb").items():
        changes[sum(map(str.__ne__, order, order[1:]))] += p
    assert cp.solve(changes_one_by_one, times=3, half=4) == cp.Distribution(changes)


def test_five_riffles_are_caught():
    random.seed(1)
    deck = cp.Deck.standard()
    assert (
        cp.verify_shuffle(whole_order(deck, Shuffle.riffle(5)) for _ in range(10_000)).verdict
        == "inconsistent"
    )


@pytest.mark.parametrize(
    ("ask", "error", "message"),
    [
        (lambda: Shuffle.riffle(-1), ValueError, "number of riffles"),
        (lambda: Shuffle.riffle(2.5), TypeError, "number of riffles"),
        (lambda: Shuffle.shelves(0), ValueError, "number of shelves"),
        (lambda: Shuffle.riffle(10**9), cp.TooLarge, "limit of 1,000"),
        (lambda: Shuffle.top_to_random(10**9), cp.TooLarge, "limit of 10,000"),
        (lambda: Shuffle(7), TypeError, r"Shuffle.riffle\(7\)"),
        (lambda: Shuffle.cut().places(0), ValueError, "number of cards"),
        (lambda: Shuffle.cut().distance(10**6), cp.TooLarge, "number of cards"),
        (lambda: Shuffle.cut().distance(cp.Deck.standard()), TypeError, "not a deck"),
        (lambda: Shuffle.riffle(1000).distance(1000), cp.TooLarge, "fewer cards"),
        (lambda: Shuffle.riffle(50).places(1000), cp.TooLarge, "fewer cards"),
        (lambda: (Shuffle.riffle(3) + Shuffle.shelves(10)).distance(52), cp.TooLarge, "No formula is known"),
        (lambda: cp.Deck.standard().shuffled(7), TypeError, "takes a Shuffle"),
        (
            lambda: cp.solve(lambda: cp.Deck.standard().shuffled("riffle").draw()),
            TypeError,
            "takes a Shuffle",
        ),
        (
            lambda: cp.solve(whole_order, deck=cp.Deck.standard(), shuffle=Shuffle.riffle(7)),
            cp.TooLarge,
            "two blocks",
        ),
    ],
)
def test_bad_input(ask, error, message):
    with pytest.raises(error, match=message):
        ask()


def test_a_chain_of_calls_is_a_sum():
    assert Shuffle.riffle(3).cut().riffle(times=2) == Shuffle.riffle(3) + Shuffle.cut() + Shuffle.riffle(2)
    deck = cp.Deck({"a": 1, "b": 2})
    assert cp.solve(lambda: deck.shuffled(Shuffle.cut().riffle(0)).draw())["a"] == Fraction(1, 3)


def test_a_shuffle_that_may_be_a_perfect_one():
    def top():
        return cp.Deck({"a": 2, "b": 2}).shuffled(random.choice([Shuffle.riffle(1), None])).draw()

    assert cp.solve(top, engine="diagrams") == cp.solve(top, engine="replay")


def test_every_order_of_seven_cards():
    result = cp.solve(whole_order, deck=cp.Deck(dict.fromkeys(range(7), 1)), shuffle=None)
    assert set(result.values()) == {Fraction(1, 5040)}
