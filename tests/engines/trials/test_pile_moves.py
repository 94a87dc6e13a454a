"""A pile's moves, against the same moves on a list in every order."""

from collections import Counter
from fractions import Fraction
from itertools import permutations

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import cardprob as cp

LABELS = st.sampled_from("abcd")
CARDS = st.lists(LABELS, max_size=2)
MOVES = st.one_of(
    st.tuples(st.sampled_from(["peek", "deal", "burn"]), st.integers(0, 3)),
    st.tuples(st.sampled_from(["put_on_top", "put_on_bottom", "shuffle_in"]), CARDS),
    st.tuples(st.sampled_from(["remove", "remove", "count", "in", "scry"]), LABELS),
)


def on_a_pile(deck, moves):
    pile, seen = deck.shuffled(), []
    for name, argument in moves:
        try:
            if name == "in":
                seen.append(argument in pile)
            elif name == "scry":
                if pile.peek() == argument:
                    pile.put_on_bottom(pile.draw())
            else:
                seen.append(getattr(pile, name)(argument))
        except ValueError:
            seen.append("error")
    return *seen, len(pile), pile.deal(min(2, len(pile)))


def on_a_list(cards, name, argument):
    """What is seen, the cards afterwards, and whether they are then shuffled."""
    needed = 1 if name == "scry" else argument if type(argument) is int else 0
    if needed > len(cards) or (name == "remove" and argument not in cards):
        return ("error",), cards, False
    match name:
        case "peek" | "deal":
            return (tuple(cards[:argument]),), cards[argument:] if name == "deal" else cards, False
        case "burn":
            return (None,), cards[argument:], False
        case "put_on_top":
            return (None,), argument + cards, False
        case "put_on_bottom" | "shuffle_in":
            return (None,), cards + argument, name == "shuffle_in"
        case "remove":
            return (None,), cards[: cards.index(argument)] + cards[cards.index(argument) + 1 :], True
        case "scry":
            return (), cards[1:] + cards[:1] if cards[0] == argument else cards, False
    return (cards.count(argument) if name == "count" else argument in cards,), cards, False


def by_every_order(deck, moves):
    def shuffles(seen, cards, chance):
        orders = set(permutations(cards))
        return {(seen, order): chance / len(orders) for order in orders}

    states = shuffles((), list(deck), Fraction(1))
    for move in moves:
        after = Counter()
        for (seen, order), chance in states.items():
            more, cards, is_shuffled = on_a_list(list(order), *move)
            after.update(
                shuffles(seen + more, cards, chance) if is_shuffled else {(seen + more, tuple(cards)): chance}
            )
        states = after
    outcomes = Counter()
    for (seen, order), chance in states.items():
        outcomes[*seen, len(order), order[:2]] += chance
    return dict(outcomes)


@settings(max_examples=40)
@given(st.lists(st.sampled_from("abc"), min_size=1, max_size=4), st.lists(MOVES, min_size=1, max_size=3))
def test_every_engine_moves_cards_as_a_list_does(cards, moves):
    deck = cp.Deck(Counter(cards))
    expected = by_every_order(deck, moves)
    for engine in "diagrams", "draw-order", "replay":
        result = cp.solve(on_a_pile, deck=deck, moves=moves, engine=engine)
        assert dict(result) == expected
        assert (result.engine == "replay") == (engine == "replay")
    assert set(cp.simulate(on_a_pile, 50, seed=0, deck=deck, moves=moves)) <= set(expected)
    assert on_a_pile(deck, moves) in expected


def test_simulation_agrees_with_the_exact_chances():
    deck = cp.Deck({"a": 3, "b": 2, "c": 1})
    moves = [("scry", "a"), ("peek", 2), ("put_on_bottom", ["c"]), ("deal", 1), ("remove", "b")]
    counts = cp.simulate(on_a_pile, 20_000, seed=1, deck=deck, moves=moves)
    assert (
        cp.verify(cp.Distribution(by_every_order(deck, moves)), counts, tolerance=0.03).verdict
        == "consistent"
    )


@pytest.mark.parametrize(("is_told", "value"), [(True, Fraction(1, 3)), (False, 0)])
@pytest.mark.parametrize("engine", ["auto", "replay"])
def test_a_card_that_is_peeked_at_is_known_only_if_the_player_is_told(is_told, value, engine):
    def bet():
        pile = cp.Deck({"win": 1, "lose": 2}).shuffled()
        top = pile.peek()
        if cp.choose(["pass", "bet"], knowing={"top": top} if is_told else {}) == "pass":
            return 0
        return 1 if pile.draw() == "win" else -1

    assert cp.solve(bet, engine=engine).mean() == value


@pytest.mark.parametrize(
    ("move", "kind", "message"),
    [
        (lambda pile: pile.remove("Splinter twin"), ValueError, "Did you mean 'Splinter Twin'"),
        (lambda pile: pile.remove("Opt"), ValueError, "no 'Opt' left"),
        (lambda pile: pile.remove(["Island"]), TypeError, "one label at a time"),
        (lambda pile: pile.count({"Island"}), TypeError, "one label at a time"),
        (lambda pile: pile.count(("Island", "Opt")), TypeError, "not for a tuple"),
        (lambda pile: "island" in pile, KeyError, "Did you mean 'Island'"),
        (lambda pile: pile.put_on_top(None), KeyError, "Unknown label None"),
        (lambda pile: pile.peek(5), IndexError, "fewer than 5"),
        (lambda pile: pile.peek(-1), ValueError, "cards to peek at"),
        (lambda pile: pile.peek("Island"), TypeError, "cards to peek at"),
        (lambda pile: pile.put_on_top({"Island", "Opt"}), TypeError, "as a list, not a set"),
        (lambda pile: pile.put_on_bottom({"Island": 2}), TypeError, "as a list, not a dict"),
        (lambda pile: pile.put_on_top(["Opt", ["Island"]]), TypeError, "label"),
        (lambda pile: pile.put_on_bottom("Iland"), KeyError, "Did you mean 'Island'"),
    ],
)
def test_a_bad_move_says_why_and_leaves_the_pile_as_it_was(move, kind, message):
    def trial(catching):
        pile = cp.Deck({"Island": 2, "Splinter Twin": 0, "Opt": 0}).shuffled()
        pile.put_on_top("Splinter Twin")
        pile.put_on_bottom(["Forest"])
        try:
            move(pile)
        except catching:
            return pile.deal(len(pile))

    left = ("Splinter Twin", "Island", "Island", "Forest")
    assert trial(kind) == left
    assert dict(cp.solve(trial, catching=kind)) == {left: 1}
    for call in trial, lambda catching: cp.solve(trial, catching=catching):
        with pytest.raises(kind, match=message) as caught:
            call(ZeroDivisionError)
        assert isinstance(caught.value, cp.CardprobError)


def test_playing_cards_are_sought_as_they_are_spelt():
    def trial():
        pile = cp.Deck.standard("TA").shuffled()
        pile.remove("10h")
        return "Th" in pile, pile.count("A♠"), pile.count("2c")

    assert dict(cp.solve(trial)) == {trial(): 1} == {(False, 1, 0): 1}
    with pytest.raises(ValueError, match="knows 'Ah' only as 'A'"):
        cp.Deck.standard().by("rank").shuffled().count("Ah")
