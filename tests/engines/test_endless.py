from fractions import Fraction
from itertools import permutations

import pytest
import sympy
from hypothesis import given
from hypothesis import strategies as st

import cardprob as cp
from cardprob import End, seq
from cardprob.maths import linear

COIN = cp.Deck({"H": 1, "T": 1})
DIE = cp.Deck(dict.fromkeys(range(1, 7), 1))


def rational(value):
    return Fraction(int(value.p), int(value.q))


@given(st.lists(st.tuples(*[st.sampled_from([0, 1, 2, 3, End("x"), End("y")])] * 2), min_size=4, max_size=4))
def test_a_chain_equals_its_generating_function(table):
    def game(**options):
        return cp.Game(
            cp.Deck({0: 2, 1: 4}), 0, lambda state, card: table[state][card], replace=True, **options
        )

    result, short = cp.solve(game()), cp.solve(game(draws=6, finish=lambda _: "none"))
    z, states = sympy.Symbol("z"), [0, 1, 2, 3, End("x"), End("y")]
    moves = sympy.zeros(6)
    for state, targets in enumerate(table):
        for cards, target in enumerate(targets, 1):
            moves[state, states.index(target)] += sympy.Rational(cards, 3)
    arrivals = (sympy.eye(6) - z * moves).T.LUsolve(sympy.eye(6)[:, 0])
    assert result["none"] == 1 - rational(sum(sympy.cancel(series).subs(z, 1) for series in arrivals[4:]))
    for outcome, series in zip("xy", map(sympy.cancel, arrivals[4:]), strict=True):
        chance, first, second = (rational(series.diff(z, k).subs(z, 1)) for k in range(3))
        assert result.get(outcome, 0) == chance
        if chance:
            length = result.length(outcome)
            assert (length.mean(), length.variance()) == (
                first / chance,
                (second + first) / chance - (first / chance) ** 2,
            )
            early = short.length(outcome) if outcome in short else {}
            assert [chance * length[n] for n in range(7)] == [
                short.get(outcome, 0) * early.get(n, 0) for n in range(7)
            ]


def test_penneys_game():
    race = cp.Race(COIN, {"THH": seq("THH"), "HHH": seq("HHH")}, replace=True)
    assert dict(cp.solve(race)) == {"THH": Fraction(7, 8), "HHH": Fraction(1, 8)}
    cp.assert_consistent(race, cp.simulate(race, 10**5, seed=1))
    assert race.play("HHTHH") == "THH"


def test_one_far_length():
    wait = cp.solve(cp.Race(DIE, {"six": seq("6")}, replace=True)).length()
    assert (wait[5000], wait[0], wait[2.5]) == (Fraction(5**4999, 6**5000), 0, 0)
    assert wait.probability(range(3, 3001)) == Fraction(5, 6) ** 2 - Fraction(5, 6) ** 3000
    with pytest.raises(cp.TooLarge, match="For a tail"):
        wait.probability(range(20, 10**12))
    assert wait.given({1, 2})[1] == Fraction(6, 11)


def test_a_long_gamblers_ruin():
    def step(purse, side):
        purse += 1 if side == "H" else -1
        return End(purse > 0) if purse in (0, 5000) else purse

    result = cp.solve(cp.Game(COIN, 1200, step, replace=True))
    assert (result[True], result.length().mean()) == (Fraction(12, 50), 1200 * 3800)


def test_the_dense_core_agrees_with_elimination(monkeypatch):
    game = cp.Game(
        DIE, 1, lambda n, face: End(face) if (n := (n * 7 + face**2) % 60) == 0 else n, replace=True
    )
    answers = []
    for cheap in -1, 40, 10**6:
        monkeypatch.setattr(linear, "CHEAP", cheap)
        result = cp.solve(game)
        answers.append((dict(result), result.length().variance()))
    assert answers[0] == answers[1] == answers[2]


def test_never_ending():
    game = cp.Game(DIE, 0, lambda stuck, face: End("out") if not stuck and face > 2 else 1, replace=True)
    result = cp.solve(game)
    assert (dict(result), result.length("out").mean()) == ({"none": Fraction(1, 3), "out": Fraction(2, 3)}, 1)
    with pytest.raises(ValueError, match="never ends"):
        result.length("none")
    with pytest.raises(ValueError, match="may never end"):
        cp.simulate(game, 100, seed=1)
    with pytest.raises(ValueError, match="never ends"):
        cp.simulate(cp.Race(COIN.without("H"), {"x": seq("H")}, replace=True))


def test_states_that_never_repeat():
    with pytest.raises(cp.TooLarge, match="without end"):
        cp.solve(
            cp.Game(DIE, 0, lambda n, face: End(n) if face == 6 else n + 1, replace=True), max_memory="100MB"
        )


def test_symmetry_and_tallies():
    def step(seen, face):
        seen |= {face}
        return cp.Add(End(), {"all": 1}) if len(seen) == 3 else seen

    for counts in (1, 1, 1), (1, 2, 3):
        deck = cp.Deck(dict(zip("abc", counts, strict=True)))
        game = cp.Game(deck, frozenset(), step, replace=True, symmetric=True, tallies=["all"])
        shares, result = [Fraction(n, len(deck)) for n in counts], cp.solve(game)
        coupons = sum(1 / p for p in shares) - sum(1 / (p + q) for p, q in permutations(shares, 2)) / 2 + 1
        assert (result.length().mean(), dict(result.tally("all"))) == (coupons, {1: 1})


def test_an_endless_length_prints_plots_and_saves(tmp_path):
    result = cp.solve(cp.Race(DIE, {"double": seq("66")}, replace=True))
    result.save(tmp_path / "r.json")
    length = cp.load(tmp_path / "r.json").length("double")
    assert length == result.length("double")
    assert "The mean is 42.0000" in str(length)
    assert length.table().rows[-1][:2] == ("over 21", 1 - length.probability(range(22)))
    assert 0.98 < sum(bar.get_height() for bar in length.plot().patches) < 1
