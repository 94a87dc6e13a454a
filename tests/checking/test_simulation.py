import signal
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from statistics import fmean, stdev

import numpy as np
import pytest
from hypothesis import given, settings
from oracle import orders, races

import cardprob as cp
from cardprob import seq
from cardprob.checking.simulation.compiled_race import CompiledRace
from cardprob.checking.simulation.race_kernels import deal
from cardprob.games import NAMES

DIE = cp.Deck(dict.fromkeys(range(1, 7), 1))


@pytest.mark.parametrize("name", NAMES)
def test_every_built_in_is_consistent_with_its_simulation(name):
    trials = 3 * 10**6 if name == "race" else 40_000 if name == "cheat" else 12_000
    cp.assert_consistent(name, cp.simulate(name, trials, seed=1), tolerance=0.04)


@given(races())
def test_the_kernel_deals_fairly(race):
    assert not cp.verify(race, cp.simulate(race, 20_000, seed=1)).off


@settings(max_examples=40)
@given(races())
def test_the_kernel_scores_every_order_as_play_does(race):
    played = [order for order, _ in orders(race)]
    outcomes = [race.play(order) for order in played]
    assert cp.replay(race, map("".join, played)) == {o: outcomes.count(o) for o in outcomes}


def test_draws_are_unbiased():
    """Every 16-bit word once: each of three cards must come equally often, with one word rejected."""
    race = CompiledRace(
        cp.Race(cp.Deck(dict.fromkeys("abc", 1)), {c: seq(c) for c in "abc"}, 1, replace=True)
    )
    words, wins = np.arange(2**16, dtype=np.uint16), np.zeros(5, np.int64)
    deck, place = np.arange(3, dtype=np.int32), np.array([2**16, 0, 0])
    deal(words, deck, 1, True, race.moves, race.goals, race.goals[3].copy(), place, wins)
    assert wins.tolist() == [21845, 21845, 21845, 0, 0]


@pytest.mark.parametrize(
    "problem",
    [
        cp.Race(DIE, {"a": seq("66"), "b": seq("12") & seq("3")}, draws=20, replace=True),
        cp.Race(DIE * 500, {"a": seq("66"), "b": seq("1?2")}, draws=9),
        cp.Mix([cp.problem("coin", tosses=4, run=2), cp.problem("tysiac", outs=3)], [1, 3]),
    ],
    ids=repr,
)
def test_other_forms(problem):
    cp.assert_consistent(problem, cp.simulate(problem, 12_000, seed=2), tolerance=0.04)


def test_a_race_whose_automaton_explodes_is_still_simulated():
    race = cp.Race(cp.Deck({"a": 2, "b": 28}), {"x": seq("a" + "?" * 25 + "a")})
    assert not cp.verify({"x": 4 / 435, "none": 431 / 435}, cp.simulate(race, 5000, seed=1)).off


@pytest.mark.parametrize(("name", "trials"), [("race", 10**6), ("dealer", 10**4)])
def test_a_seed_gives_the_same_counts_however_spread(name, trials):
    alone = cp.simulate(name, trials, seed=5, workers=1)
    with ThreadPoolExecutor(3) as threads:
        assert cp.simulate(name, trials, seed=5, executor=threads) == alone
    assert cp.simulate(name, trials, seed=5, workers=2) == alone != cp.simulate(name, trials, seed=6)
    assert alone.trials == trials


@pytest.mark.skipif(sys.platform == "win32", reason="sends SIGINT")
@pytest.mark.parametrize("call", ["simulate('race', 10**15", "solve('race', copies=11"])
def test_ctrl_c(call):
    code = "import signal, cardprob; signal.signal(signal.SIGINT, signal.default_int_handler); "
    code += f"cardprob.{call}, progress=lambda *_: print(flush=True))"
    with subprocess.Popen(
        [sys.executable, "-c", code], stdout=subprocess.PIPE, stderr=subprocess.PIPE
    ) as run:
        run.stdout.readline()
        run.send_signal(signal.SIGINT)
        try:
            assert b"KeyboardInterrupt" in run.communicate(timeout=60)[1]
        finally:
            run.kill()


@settings(max_examples=60)
@given(races())
def test_estimates_hold_the_exact_value(race):
    exact = cp.solve(race)
    for outcome, found in cp.estimate(race, trials=3000, seed=1).items():
        assert abs(found.value - exact[outcome]) <= 5 * found.error + 1e-9


def test_the_error_of_an_estimate_is_honest():
    race = cp.Race(
        DIE, {"a": seq("123") & seq("234"), "b": seq("6?666") | seq("5555")}, draws=12, replace=True
    )
    exact, runs = cp.solve(race), [cp.estimate(race, trials=600, seed=seed) for seed in range(60)]
    for outcome in "a", "b", "none":
        scores = [(run[outcome].value - exact[outcome]) / run[outcome].error for run in runs]
        assert abs(fmean(scores)) < 0.5
        assert 0.7 < stdev(scores) < 1.3


def test_the_race_is_estimated_to_four_parts_in_a_thousand():
    exact, found = cp.solve("race"), cp.estimate("race", trials=10**5, seed=1)
    for player in "CD":
        assert abs(found[player].value - exact[player]) < 4 * found[player].error < 4 * 0.004 * exact[player]


@pytest.mark.parametrize("heads", [12, 19, 23])
def test_an_order_that_holds_very_many_plantings(heads):
    race = cp.Race(cp.Deck({"H": 1, "T": 1}), {"x": seq("H").times(heads)}, draws=23, replace=True)
    for seed in range(4):
        found = cp.estimate(race, trials=1500, seed=seed)["x"]
        assert abs(found.value - cp.solve(race)["x"]) < 4 * found.error < found.value
