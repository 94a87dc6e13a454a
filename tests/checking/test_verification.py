import json
import random
from collections import Counter
from fractions import Fraction
from itertools import combinations
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from scipy.stats import binom

import cardprob as cp
from cardprob.checking.power import tail

RANKS = "23456789TJQKA"


@pytest.fixture(scope="module")
def race():
    return cp.solve("race", cache=False)


@pytest.mark.parametrize(
    ("trials", "c", "d", "tie"),
    [(10**9, 152981, 157822, 22), (2 * 10**7, 2993, 3160, 0), (3 * 10**6, 470, 484, 0)],
)
def test_the_published_counts_are_consistent(race, trials, c, d, tie):
    cp.assert_consistent(race, {"C": c, "D": d, "tie": tie}, trials=trials)


def test_swapped_players_are_caught(race):
    with pytest.raises(AssertionError, match=r"'C', 'D' are off(.|\n)*too many"):
        cp.assert_consistent(race, {"D": 152981, "C": 157822, "tie": 22, "none": 10**9 - 310825})


@pytest.mark.parametrize("trials", [0, 1, 1500, 47_000, 50_000, 51_186, 51_187, 52_000, 10**5, 10**10])
def test_only_ever_none_is_never_consistent(race, trials):
    assert not cp.verify(race, {"none": trials})
    assert not cp.verify(race, {"none": trials}, trials=trials)
    assert not cp.verify(race, {"C": 0}, trials=trials)


def test_the_tysiac_miscount_is_caught():
    rng, counts, outs = random.Random(1), Counter(), None
    for _ in range(40_000):
        cards = rng.sample(list(cp.Deck.standard("9TJQKA")), 10)
        hand = [card.suit for card in cards[:7] if card.rank in "KQ"]
        married = len(set(hand)) < len(hand)
        outs = outs if married else len(hand)  # the bug: such a hand should have been skipped
        if outs == 2:
            counts[not married and any(card.rank in "KQ" and card.suit in hand for card in cards[7:])] += 1
    assert cp.verify("tysiac", counts, outs=2).verdict == "inconsistent"


@pytest.mark.parametrize(
    ("table", "rules", "verdict"),
    [
        ("first", {"aces": "one"}, "inconsistent"),
        ("first", {"aces": "one", "faces": "rank"}, "consistent"),
        ("second", {"aces": "fixed"}, "consistent"),
        ("second", {}, "inconsistent"),
    ],
)
def test_the_published_blackjack_tables(table, rules, verdict):
    rows = json.loads((Path(__file__).parents[1] / "data/blackjack_published.json").read_text())[table]
    counts = {"bust": rows.pop("bust")[0]}
    for total, alive in rows.items():
        counts |= {(int(total), held): n - [*alive, 0][held - 1] for held, n in enumerate(alive, 2)}
    exact = cp.solve("blackjack", **rules).map(lambda outcome: "bust" if outcome[1] == 1 else outcome)
    assert cp.verify(exact, counts).verdict == verdict


def test_false_alarms_stay_under_alpha():
    poker = cp.solve("poker")
    samples = np.random.default_rng(1).multinomial(10_000, [float(p) for p in poker.values()], size=400)
    assert (
        sum(bool(cp.verify(poker, dict(zip(poker, s, strict=True)), alpha=0.05).off) for s in samples) <= 20
    )
    # At 1e-6 no sample is large enough, so add up the chance of every count that raises the alarm.
    level = cp.verify(poker, {}).level
    alarms = [(n, float(p)) for p in poker.values() for n in range(10_001) if tail(n, 10_000, p) <= level]
    assert 0 < binom.pmf([n for n, _ in alarms], 10_000, [p for _, p in alarms]).sum() <= 1e-6


@pytest.mark.parametrize(
    ("p", "error"), [(0.5, 0.01), (0.001, 0.01), (0.03, 0.03), (0.999, 0.0005), (0.2, 0.15)]
)
def test_the_trials_needed_have_the_power_promised(p, error):
    report = cp.verify({"a": p, "b": 1 - Fraction(str(p))}, {}, tolerance=error)
    for trials in range(report.trials_needed, report.trials_needed + 40):
        low, high = binom.ppf(report.level, trials, p) - 1, binom.isf(report.level, trials, p)
        for q in {q for q in (p - error, p + error) if 0 <= q <= 1}:
            assert binom.cdf(low, trials, q) + binom.sf(high, trials, q) >= 0.9


def test_unknown_and_impossible_outcomes():
    assert "Did you mean 'bust'?" in str(cp.verify("dealer", {"Bust": 1}))
    assert cp.verify("dealer", {"natural": 1}).verdict == "inconsistent"


def test_samples_of_every_shape():
    outcomes = [17, 17, 20]
    shapes = (
        outcomes,
        iter(outcomes),
        np.array(outcomes),
        pd.Series(outcomes),
        pd.Series(outcomes).value_counts(),
    )
    assert {cp.verify("dealer", shape) for shape in shapes} == {cp.verify("dealer", {17: 2, 20: 1})}


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"alpha": 0}, "alpha must be between"),
        ({"trials": 1}, "trials must be at least 5"),
        ({"relative": {"nome": 0.1}}, "Did you mean 'none'"),
    ],
)
def test_bad_options(race, options, message):
    with pytest.raises(cp.CardprobError, match=message):
        cp.verify(race, {"none": 5}, **options)


def scorer(straights=8, gap=4, tie="tie"):
    d_words = [RANKS[i : i + 6] for i in range(straights)] + [
        "".join(2 * r for r in RANKS[i : i + 3]) for i in range(11)
    ]
    triples = [t for t in combinations(range(11), 3) if t[1] - t[0] >= gap <= t[2] - t[1]]

    def play(order):
        text = "".join(order)

        def end(word):
            return text.find(word) + len(word) if word in text else 99

        runs = [end(RANKS[i : i + 3]) for i in range(11)]
        c, d = min(max(runs[i] for i in triple) for triple in triples), min(map(end, d_words))
        return "C" if c < d else "D" if d < c else "none" if c == 99 else tie

    return play


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("bug", [{"straights": 7}, {"gap": 3}, {"tie": "D"}], ids=str)
def test_audit_finds_bugs(bug, seed):
    found = cp.audit("race", scorer(**bug), trials=10**4, seed=seed)
    assert found.verdict == "inconsistent"
    assert scorer(**bug)(found.counterexample) != cp.problem("race").play(found.counterexample)
    assert sorted(found.counterexample) == sorted(RANKS * 4)


def test_audit_passes_a_right_scorer():
    found = cp.audit("race", scorer(), trials=10**4, seed=1)
    assert (found.verdict, found.counterexample, found.trials) == ("consistent", None, 10**4)


def test_audit_of_a_deal():
    tysiac = cp.problem("tysiac")
    assert cp.audit(tysiac, tysiac.play, trials=200)
    assert not cp.audit(tysiac, lambda order: False, trials=200)


def test_a_long_report_shows_the_rows_that_are_off():
    counts = dict.fromkeys(range(1000), 1000) | {617: 2000, 3: 0}
    report = cp.verify(cp.Distribution(dict.fromkeys(range(1000), 1)), counts)
    assert [line.split()[0] for line in str(report).splitlines() if "too " in line] == ["3", "617"]
    assert (str(report).count("\n") < 12, len(report.table().rows)) == (True, 1000)
    strays = cp.verify(cp.Distribution(dict.fromkeys(range(1000), 1)), {f"{i}!": 100 for i in range(1000)})
    assert str(strays).count("\n") < 40


def test_audit_shows_the_cards_that_mattered():
    shown = str(cp.audit("race", scorer(straights=7), trials=10**4, seed=1)).splitlines()[1]
    assert shown.strip("· ")[2:] == "9 T J Q K A"  # the card before them matters too: it must not be an 8
    deal = cp.Deal(cp.Deck.standard(), {"hand": 5}, lambda hand: len({card.suit for card in hand}) == 1)
    assert len(str(cp.audit(deal, lambda order: False)).splitlines()[1].split()) == 5


@pytest.mark.parametrize(
    ("attempt", "message"),
    [
        (lambda: cp.verify(cp.problem("coin"), {}, policy=max), "Unknown keyword 'policy' for verify"),
        (lambda: cp.verify({1: 1}, {}, alhpa=0.1), "Did you mean 'alpha'"),
        (lambda: cp.simulate(cp.problem("coin"), sede=1), "Did you mean 'seed'"),
        (lambda: cp.solve("coin", max_memroy=1), "Unknown keyword .* Did you mean 'max_memory'"),
        (lambda: cp.solve("coin", toses=1), "Did you mean 'tosses'"),
    ],
)
def test_an_unknown_keyword_is_called_that(attempt, message):
    with pytest.raises(cp.CardprobError, match=message):
        attempt()


SLOT = {0: Fraction(89999, 100000), 5: Fraction(1, 10), 10000: Fraction(1, 100000)}


def test_counts_that_add_up_to_the_trials_test_every_outcome():
    report = cp.verify(SLOT, {0: 18_000_000, 5: 2_000_000}, trials=20_000_000)
    assert (report.off, report.untested) == ((10000,), ())
    assert "c" in cp.verify({"a": 0.45, "b": 0.45, "c": 0.1}, ["a", "b"] * 200, trials=400).off


def test_a_report_names_what_it_did_not_test():
    report = cp.verify(SLOT, {0: 17_999_800, 5: 2_000_000}, trials=20_000_000)
    assert report and report.untested == (10000,)
    assert "10000 is not in the counts, and so not tested." in str(report)
