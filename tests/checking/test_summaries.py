import random
from fractions import Fraction

import numpy as np
import pytest
from scipy.stats import binom, multinomial

import cardprob as cp
from cardprob.checking.power import false_alarms, tail
from cardprob.cli.program import main

WHEEL = cp.Distribution(dict.fromkeys(range(37), 1))
PAYS = {800: 25, 50: 109, 25: 2363, 9: 11512, 6: 11015, 4: 11229, 3: 74449, 2: 129279, 1: 214585, 0: 545434}
POKER = cp.Distribution(PAYS)


def test_a_mean_that_no_single_count_gives_away():
    report = cp.verify(WHEEL, {n: 10_000 + 23 * (n - 18) for n in range(37)})
    assert (report.verdict, report.off, report.exact) == ("inconsistent", ("mean", "cumulative"), False)
    assert "against 18" in str(report)


def test_a_spread_that_leaves_the_mean_alone():
    counts = {n: 10_000 + (0 if n == 18 else 400 if abs(n - 18) > 9 else -400) for n in range(37)}
    assert cp.verify(WHEEL, counts).off == ("cumulative",)


@pytest.mark.parametrize("scale", [Fraction(1, 10), 1, 3, 10, 30, 1000])
def test_never_a_royal_flush_is_never_consistent(scale):
    assert not cp.verify(POKER, {pay: int(n * scale) for pay, n in PAYS.items()} | {800: 0}, mean=0.01)


@pytest.mark.parametrize(("trials", "level"), [(0, 0.01), (1, 0.01), (40, 0.01), (3000, 1e-7)])
def test_what_the_outcomes_spend(trials, level):
    chances = [Fraction(1, 1000), Fraction(1, 3), Fraction(1, 3), Fraction(99, 100)]
    alarms = [(n, p) for p in chances for n in range(trials + 1) if tail(n, trials, p) <= level]
    spent = sum(binom.pmf(n, trials, float(p)) for n, p in alarms)
    assert false_alarms(chances, trials, level) == pytest.approx(spent, rel=1e-6, abs=0)


@pytest.mark.parametrize("mean", [None, 1])
def test_false_alarms_stay_under_alpha_on_skewed_payouts(mean):
    skewed, trials = cp.Distribution({0: 80, 1: 19, 500: 1}), 14
    samples = [(trials - a - b, a, b) for b in range(4) for a in range(trials + 1 - b)]
    passed = [
        s
        for s in samples
        if not cp.verify(skewed, dict(zip(skewed, s, strict=True)), alpha=0.1, mean=mean).off
    ]
    assert 0.9 <= multinomial.pmf(passed, trials, [0.8, 0.19, 0.01]).sum() < 1


@pytest.mark.parametrize(("source", "target"), [(0, 800), (800, 0), (1, 0), (0, 50)])
def test_the_error_in_the_mean_shows_in_the_trials_needed(source, target):
    needed, moved = cp.verify(POKER, {}, mean=0.01).trials_needed, 0.01 / abs(source - target)
    true = [float(p) + moved * ((pay == target) - (pay == source)) for pay, p in POKER.items()]
    for sample in np.random.default_rng(1).multinomial(needed, true, size=5):
        assert cp.verify(POKER, dict(zip(POKER, sample, strict=True)), mean=0.01).off
    assert needed < 3 * 10**7


def test_numbers_with_no_jackpot_need_no_more_trials_than_names():
    capped = POKER.map(lambda paid: min(paid, 50))
    assert cp.verify(capped, {}).trials_needed == cp.verify(capped.map(str), {}).trials_needed


def test_huge_payouts_and_huge_samples():
    assert cp.verify(cp.Distribution({0: 1, 1: 1, 10**400: 2}), {0: 10**5, 1: 10**5, 10**400: 2 * 10**5})
    assert cp.verify(POKER, {pay: n * 10**10 for pay, n in PAYS.items()})


def test_a_pooled_tail_is_capped():
    def wait():
        tosses = 1
        while random.randrange(2):
            tosses += 1
        return tosses

    report = cp.verify(wait, {n: 2 ** (20 - n) for n in range(1, 21)}, mean=0.1)
    assert report and "capped at 10" in str(report)


def test_mean_needs_every_outcome_as_a_number(tmp_path, capsys):
    with pytest.raises(cp.CardprobError, match="counts them all"):
        cp.verify(WHEEL, {0: 5}, trials=100, mean=1)
    (tmp_path / "counts.csv").write_text("bust,5\n17,3\n")
    assert main(["verify", "dealer", "--counts", str(tmp_path / "counts.csv"), "--mean", "0.1"]) == 2
    assert "all numbers" in capsys.readouterr().err
