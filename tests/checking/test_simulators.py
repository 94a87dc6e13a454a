import random
from fractions import Fraction

import pytest

import cardprob as cp
from cardprob.cli import main

COIN = {True: Fraction(1, 2), False: Fraction(1, 2)}


def wait(sides=2):
    rolls = 1
    while random.randrange(sides):
        rolls += 1
    return rolls


def bell():
    return random.gauss(0, 1) > 0


def rare_slip():
    if all(random.randrange(1000) == 0 for _ in range(3)):
        return True
    return random.random() < 0.5


def test_one_in_a_billion_shows_with_both_fractions():
    report = cp.verify(COIN, rare_slip)
    assert (report.verdict, report.exact, set(report.off)) == ("inconsistent", True, {True, False})
    assert "1/2" in str(report) and "1000000001/2000000000" in str(report)


def test_outcomes_match_as_in_a_sample():
    assert cp.verify({"full house": 1}, lambda: random.choice(["FULL_HOUSE", "full-house"]))
    assert cp.verify({Fraction(1, 10): 1}, lambda: 0.1)
    assert "Did you mean 'bust'?" in str(cp.verify({"bust": 1}, lambda: "Bust"))


def test_only_floats_are_given_slack():
    near = Fraction(1, 2) + Fraction(1, 10**13)
    assert cp.verify({0: float(near), 1: float(1 - near)}, lambda: random.randrange(2))
    assert not cp.verify({0: near, 1: 1 - near}, lambda: random.randrange(2))
    assert not cp.verify({0: 0.5 + 1e-11, 1: 0.5 - 1e-11}, lambda: random.randrange(2))


def test_results_with_no_last_value():
    assert cp.verify(wait, cp.Trial(wait, sides=3), sides=3).verdict == "consistent"
    assert {1, "mean", "variance"} <= set(cp.verify(wait, wait, sides=3).off)
    cut_short = {n: Fraction(1, 2**n) for n in range(1, 300)} | {300: Fraction(1, 2**299)}
    assert cp.verify(cut_short, wait).off == (300, "any other value")
    assert not cp.verify(wait, lambda: "never")


def test_a_simulator_that_cannot_be_solved_is_run():
    report = cp.verify(COIN, bell, tolerance=0.05)
    assert (report.verdict, report.exact, report.trials) == ("consistent", False, report.trials_needed)
    assert "gauss" in str(report)
    assert report == cp.verify(COIN, bell, tolerance=0.05)
    assert cp.verify(COIN, bell, trials=100).verdict == "inconclusive"
    assert cp.verify({True: 1}, bell, trials=100).off == (True, False)
    with pytest.raises(cp.TooLarge, match="trials=n"):
        cp.verify(COIN, bell, tolerance=1e-5)


def test_the_simulators_own_errors_are_raised():
    def overdraws():
        pile = cp.Deck({"a": 1}).shuffled()
        return len(pile.deal(2 if all(random.randrange(1000) == 0 for _ in range(3)) else 1))

    with pytest.raises(ZeroDivisionError):
        cp.verify(COIN, lambda: 1 / random.randrange(2))
    with pytest.raises(IndexError):
        cp.verify({1: 1}, overdraws)


@pytest.mark.parametrize("option", [{"alpha": 2}, {"mean": 0}, {"trials": 0}, {"relative": 3}], ids=str)
def test_bad_options_are_refused_though_it_could_be_solved(option):
    with pytest.raises(cp.CardprobError, match=next(iter(option))):
        cp.verify(COIN, rare_slip, **option)


@pytest.mark.parametrize(("name", "status"), [(":right", 0), (":wrong", 1), (":absent", 2), ("", 2)])
def test_from_a_shell(tmp_path, name, status):
    file = tmp_path / "sim.py"
    file.write_text("import random\ndef right(): return random.random() < 0.5\ndef wrong(): return True\n")
    assert main(["verify", f"{file}:right", "--simulator", f"{file}{name}"]) == status
