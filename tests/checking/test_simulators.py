import random
import threading
import time
from fractions import Fraction

import numpy as np
import pandas as pd
import pytest
from scipy import stats

import cardprob as cp
from cardprob.api import verdicts
from cardprob.cli.program import main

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


def net(sign=1, sides=4):
    won = 0
    while (roll := random.randrange(sides) % 4) > 0:
        won += sign * (2 if roll == 1 else -1)
    return won


def test_results_that_run_off_both_ways():
    assert cp.verify(net, cp.Trial(net, sides=8)).verdict == "consistent"
    assert cp.verify(net, cp.Trial(net, sign=-1)).off == ("moment 3",)
    assert cp.verify({0: 0.5, 1: 0.5}, net).verdict == "inconsistent"
    assert cp.verify(net, lambda: 0).verdict == "inconsistent"


def late(bonuses, name="void"):
    """With these bonuses, every value under 1000 is as likely, and so are the first two moments."""
    if random.randrange(2):
        return name
    rolls = random.choice((0, *bonuses))
    while random.randrange(2):
        rolls += 1
    return rolls


def test_results_that_differ_only_late():
    first, second = (1000, 1004, 1005), (1001, 1002, 1006)
    assert cp.verify(late, cp.Trial(late, bonuses=second), bonuses=first).off == ("moment 3",)
    assert cp.verify(late, cp.Trial(late, bonuses=first[::-1]), bonuses=first)
    assert not cp.verify(late, cp.Trial(late, bonuses=first, name="push"), bonuses=first)


def test_results_that_are_too_large_to_compare_are_not_called_equal(monkeypatch):
    monkeypatch.setattr("cardprob.maths.symbolic.MOST_WORK", 0)
    simulator = cp.Trial(late, bonuses=(1, 2))
    assert not cp.verify(late, simulator, bonuses=(2, 1), trials=10).exact
    with pytest.raises(cp.TooLarge, match="too large to compare"):
        cp.verify(late, simulator, bonuses=(2, 1), exact=True)


def test_an_endless_length_is_compared_whole():
    length = cp.solve(cp.Race(cp.Deck({"H": 1, "T": 1}), {"a": cp.seq("H")}, replace=True)).length()
    assert cp.verify(length, wait)
    assert not cp.verify(length, cp.Trial(wait, sides=3))


@pytest.mark.parametrize("sign", [1, -1])
def test_the_loss_of_a_jackpot_shows(sign):
    slot = cp.Distribution({0: 749_999, 3: 250_000, sign * 10**6: 1})
    needed = cp.verify(slot, {}).trials_needed
    assert 15 * 10**6 < needed < 16 * 10**6
    assert cp.verify(slot, {0: 750_000, 3: 250_000}).verdict == "inconclusive"
    assert cp.verify(slot, {0: needed - needed // 4, 3: needed // 4}).off == (sign * 10**6,)


def test_only_a_hundredth_of_the_mean_makes_a_jackpot():
    def needed(prize):
        return cp.verify(cp.Distribution({0: 749_999, 3: 250_000, prize: 1}), {}).trials_needed

    assert needed(7575) < 10**6 < needed(7576)


def test_a_jackpot_in_a_pooled_tail():
    def spins():
        won = 10**6 * (random.random() < 1e-5)
        while random.randrange(2):
            won += 1
        return won

    assert cp.verify(wait, {}).trials_needed < 10**6 < 10**8 < cp.verify(spins, {}).trials_needed


RNG, COLOURS, OWN = np.random.default_rng(5), pd.Series([True, False]), stats.bernoulli(0.001)
OWN.random_state = np.random.default_rng(1)


@pytest.mark.parametrize(
    "simulator",
    [
        lambda: COLOURS.sample(1, random_state=RNG).iloc[0],
        lambda: COLOURS.sample(1, random_state=np.random.default_rng()).iloc[0],
        lambda: COLOURS.sample(1, random_state=42).iloc[0],
        lambda: COLOURS.sample(1).iloc[0],
        lambda: stats.norm.rvs(random_state=RNG) > 0,
    ],
)
def test_a_simulator_that_draws_through_a_library_is_run(simulator):
    before = RNG.bit_generator.state, np.random.get_state()[1].tolist()
    report = cp.verify(COIN, simulator, tolerance=0.2)
    assert (report.verdict, report.exact) == ("consistent", False)
    with pytest.raises(cp.CardprobError):
        cp.verify(COIN, simulator, exact=True)
    assert (RNG.bit_generator.state, np.random.get_state()[1].tolist()) == before


@pytest.mark.parametrize("rare", [OWN, stats.bernoulli(0.001)])
def test_a_librarys_rare_draw_is_not_taken_for_a_constant(rare):
    done = threading.Event()
    threading.Thread(target=done.wait).start()  # as in a notebook
    try:
        assert not cp.verify({0: 0.999, 1: 0.001}, lambda: int(rare.rvs()), trials=10).exact
    finally:
        done.set()


def test_exact(monkeypatch):
    assert not cp.assert_consistent(COIN, rare_slip, exact=False, tolerance=0.1).exact
    with pytest.raises(cp.CardprobError, match="gauss"):
        cp.verify(COIN, bell, exact=True)
    with pytest.raises(cp.CardprobError, match="a sample cannot be solved"):
        cp.verify(COIN, {True: 1}, exact=True)
    monkeypatch.setattr(verdicts, "SHORT_WORK", 0)
    report = cp.verify(COIN, rare_slip, tolerance=0.1)
    assert not report.exact and "exact=True" in str(report)
    assert cp.verify(COIN, rare_slip, exact=True).verdict == "inconsistent"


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


@pytest.mark.parametrize(
    "option", [{"alpha": 2}, {"mean": 0}, {"trials": 0}, {"relative": 3}, {"exact": "no"}], ids=str
)
def test_bad_options_are_refused_though_it_could_be_solved(option):
    with pytest.raises(cp.CardprobError, match=next(iter(option))):
        cp.verify(COIN, rare_slip, **option)


@pytest.mark.parametrize(("name", "status"), [(":right", 0), (":wrong", 1), (":absent", 2), ("", 2)])
def test_from_a_shell(tmp_path, name, status):
    file = tmp_path / "sim.py"
    file.write_text("import random\ndef right(): return random.random() < 0.5\ndef wrong(): return True\n")
    assert main(["verify", f"{file}:right", "--simulator", f"{file}{name}"]) == status


def test_a_run_does_not_advise_running(monkeypatch):
    assert "cardprob.simulate" not in cp.verify(COIN, bell, tolerance=0.1).note
    monkeypatch.setattr(verdicts, "SHORT_WORK", 0)
    assert "too large to solve in a short try. exact" in cp.verify(COIN, rare_slip, tolerance=0.1).note


def test_progress_moves_within_a_batch_and_leaves_the_counts_alone(capsys):
    def slow(pause=0.002):
        time.sleep(pause)
        return bell()

    reports = []
    sample = cp.simulate(slow, 200, 1, progress=lambda *report: reports.append(report))
    assert 0 < reports[0][1] < 100 and reports[-1] == ("Simulating", 200, 200)
    assert sample == cp.simulate(slow, 200, 1, pause=0, progress=True)
    assert " of 200" in (bar := capsys.readouterr().err) and " left" in bar


def test_max_time_is_for_solve_only():
    for expected in COIN, "coin", bell:
        with pytest.raises(cp.CardprobError, match="max_time is an option of solve only"):
            cp.verify(expected, bell, max_time=3)
    for problem in "coin", bell:
        with pytest.raises(cp.CardprobError, match=r"solve only.*trials=n"):
            cp.simulate(problem, max_time=3)
    assert cp.simulate(lambda max_time: max_time, 5, max_time=3) == {3: 5}
