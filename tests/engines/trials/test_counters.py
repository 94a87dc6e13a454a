"""Loops without bound, and counters that have no last value."""

import random
from fractions import Fraction
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

import cardprob as cp

COIN = cp.Deck({"H": 1, "T": 1})


def until_six(cost=1):
    spent = cost
    while random.randint(1, 6) < 6:
        spent += cost
    return spent


def heads_before_hth(**options):
    def step(last, side):
        return cp.Add(cp.End("seen") if last + side == "HTH" else (last + side)[-2:], {"heads": side == "H"})

    return cp.Game(COIN, "", step, replace=True, tallies=["heads"], **options)


@pytest.mark.parametrize("cost", [1, -3, Fraction(2, 3), 0.5])
def test_a_geometric_wait(cost):
    result = cp.solve(until_six, cost=cost)
    assert (result.mean(), result.variance()) == (6 * cost, 30 * cost**2)
    assert (result[3 * cost], result[0], result[cost / 7]) == (Fraction(25, 216), 0, 0)
    assert result.given({cost, 2 * cost})[cost] == Fraction(6, 11)


def test_ranges_and_what_cannot_be_asked():
    result = cp.solve(until_six)
    assert result.probability(range(11)) == 1 - Fraction(5, 6) ** 10
    assert result.probability(range(2, 5, 2)) == result[2] + result[4]
    for attempt in dict, lambda r: r.map(abs), lambda r: r.probability(lambda n: n > 3):
        with pytest.raises(cp.TooLarge, match="no last value"):
            attempt(result)


def test_a_total_that_goes_both_ways():
    def walk():
        place = 0
        while random.randint(1, 3) > 1:
            place += random.choice([-1, 1])
        return place

    result = cp.solve(walk)
    assert (result.mean(), result.variance()) == (0, 2)
    assert "mean is 0" in str(result)
    with pytest.raises(cp.TooLarge, match="need not be a fraction"):
        result[0]


def test_a_counter_beside_other_outcomes_and_a_condition():
    def trial():
        rolls = 0
        while True:
            face = random.randint(1, 6)
            rolls += 1
            cp.given(face != 3)
            if face == 1:
                return "lost"
            if face == 6:
                return rolls + 10

    result = cp.solve(trial)
    assert (result["lost"], result[11], result[12]) == (Fraction(1, 2), Fraction(1, 4), Fraction(1, 8))


def test_a_loop_over_piles():
    def trial():
        pile, turns = cp.Deck({"a": 1, "b": 2}).shuffled(), 0
        while len(pile):
            turns += 1
            if pile.draw() == "a" and len(pile):
                pile.shuffle_in("a")
        return turns

    assert cp.solve(trial).mean() == Fraction(3, 2) + 2 + 1


def test_a_games_tally_without_end():
    heads = cp.solve(heads_before_hth()).tally("heads")
    assert (heads.mean(), heads[1], heads[2]) == (5, 0, Fraction(1, 4))
    paid = cp.solve(heads_before_hth(outcome=lambda _, tallies: 10 - 2 * tallies["heads"]))
    assert (paid.mean(), paid[6], paid.length().mean(), paid.tally("heads")) == (0, heads[2], 10, heads)


MOVES = st.tuples(st.integers(0, 3), st.sampled_from([0, 0, 1, 2, Fraction(1, 2)]))


@given(st.lists(st.tuples(MOVES, MOVES), min_size=3, max_size=3))
def test_each_chance_equals_that_of_a_capped_game(table):
    """State 3 is the end. The game that stops past 3 points has finitely many states."""

    def move(state, card):
        return (3, 1) if card == 2 else table[state][card]

    def trial():
        state, points = 0, 0
        while state < 3:
            state, gain = move(state, random.randrange(3))
            points += gain
        return points

    def tallied(state, card):
        state, gain = move(state, card)
        return cp.Add(cp.End() if state == 3 else state, {"points": gain})

    def capped(held, card):
        state, gain = move(held[0], card)
        points = held[1] + gain
        return cp.End(points) if state == 3 or points > 3 else (state, points)

    three = cp.Deck(dict.fromkeys(range(3), 1))
    expected, played = cp.solve(cp.Game(three, (0, 0), capped, replace=True)), cp.solve(trial)
    tally = cp.solve(cp.Game(three, 0, tallied, replace=True, tallies=["points"])).tally("points")
    for points in (Fraction(n, 2) for n in range(7)):
        assert played[points] == tally[points] == expected[points]
    assert (played.mean(), played.variance()) == (tally.mean(), tally.variance())


def test_it_is_verified_mixed_printed_and_plotted(cli, tmp_path):
    result, sample = cp.solve(until_six), cp.simulate(until_six, 20_000, seed=1)
    assert cp.verify(until_six, sample, tolerance=0.03).verdict == "consistent"
    assert cp.verify(result, {**sample, 0: 1}).off == (0,)
    (tmp_path / "counts.csv").write_text(sample.table().to_csv())
    assert cp.verify(result, tmp_path / "counts.csv", tolerance=0.03).verdict == "consistent"
    mix = cp.solve(cp.Mix([until_six, lambda: random.randint(0, 1)]))
    assert (mix.mean(), mix[0], mix[1]) == (Fraction(13, 4), Fraction(1, 4), Fraction(1, 3))
    assert result.table().rows[-1][:2] == ("any other", Fraction(5, 6) ** 20)
    assert "mean is 6, and the variance 30" in result._repr_html_()
    assert 0.99 < sum(bar.get_height() for bar in result.plot(sample=None).patches) < 1


def test_it_is_saved(tmp_path):
    for result in cp.solve(until_six, cost=Fraction(2, 3)), cp.solve(heads_before_hth()):
        result.save(tmp_path / "r.json")
        loaded = cp.load(tmp_path / "r.json")
        assert (loaded, str(loaded)) == (result, str(result))
    assert loaded.tally("heads") == result.tally("heads")


def test_format_version_2_still_opens():
    """These files are never rewritten."""
    mixed, paid = (cp.load(Path(__file__).parents[2] / f"data/v2/{name}.json") for name in ("mixed", "paid"))
    assert (mixed["stay"], mixed[Fraction(4, 3)]) == (Fraction(1, 2), Fraction(5, 72))
    assert (paid.mean(), paid[6], paid.length().mean(), paid.tally("heads").mean()) == (
        0,
        Fraction(1, 4),
        10,
        5,
    )


def test_a_counter_may_be_written_out():
    def total_before_six():
        total = 0
        while random.randint(1, 6) < 6:
            total = total + random.randint(1, 3)
            total = 2 + total - 1
        return total

    result = cp.solve(total_before_six)
    assert (result.mean(), result[0], result[2]) == (15, Fraction(1, 6), Fraction(5, 108))


def test_a_variable_that_is_doubled_or_negated_is_no_counter():
    def doubles():
        total = 1
        for _ in range(3):
            total = total + total + random.randint(0, 1)
        return total

    def negates():
        total = 1
        for _ in range(2):
            total = random.randint(0, 1) - total
        return total

    assert dict(cp.solve(doubles)) == dict.fromkeys(range(8, 16), Fraction(1, 8))
    assert dict(cp.solve(negates)) == {0: Fraction(1, 4), 1: Fraction(1, 2), 2: Fraction(1, 4)}


def test_two_unbounded_counts_are_refused_with_the_form_that_works():
    with pytest.raises(cp.TooLarge, match=r"spent in until_six.*One count may go unbounded"):
        cp.solve(lambda: until_six() + until_six())
