"""A trial that is run has real generators, which the seed reaches and which are then put back."""

import random
import threading
from concurrent.futures import ThreadPoolExecutor
from functools import cache

import numpy as np
import pandas as pd
import pytest
from numpy.random import default_rng, seed
from scipy import stats

import cardprob as cp
from cardprob.checking.simulation import batches


class Loaded(random.Random):
    def random(self):
        return super().random() ** 2


OWN, LOADED, RNG, LEGACY = random.Random(1), Loaded(1), default_rng(1), np.random.RandomState(1)
BITS, CARDS, FROZEN = np.random.Philox(1), pd.Series(range(9)), stats.randint(0, 9)
FROZEN.random_state = default_rng(2)


@cache
def made_once():
    return default_rng()


DRAWS = {
    "random": lambda: random.seed(1) or random.randrange(9),
    "own": lambda: OWN.seed(1) or OWN.randrange(9),
    "loaded": lambda: int(9 * LOADED.random()),
    "global": lambda: seed(1) or np.random.randint(9),
    "legacy": lambda: LEGACY.seed(1) or round(LEGACY.normal()),
    "held": lambda: CARDS.sample(1, random_state=RNG).iloc[0],
    "made": lambda: stats.randint.rvs(0, 9, random_state=default_rng(1)),
    "made once": lambda: made_once().integers(9),
    "made legacy": lambda: np.random.RandomState(1).randint(9),
    "made bits": lambda: np.random.Generator(np.random.PCG64(1)).integers(9),
    "held bits": lambda: np.random.Generator(BITS).integers(9),
    "spawned": lambda: RNG.spawn(1)[0].integers(9),
    "pandas": lambda: CARDS.sample(1).iloc[0],
    "pandas' seed": lambda: CARDS.sample(1, random_state=1).iloc[0],
    "scipy": lambda: round(stats.norm.rvs() + np.random.normal()),
    "frozen": lambda: FROZEN.rvs(),
}


def states():
    legacy = [kept.get_state(legacy=False) for kept in (np.random, LEGACY)]
    bits = [kept.state for kept in (RNG.bit_generator, FROZEN.random_state.bit_generator, BITS)]
    return [kept.getstate() for kept in (random, OWN, LOADED)], repr([legacy, bits]), dict(vars(np.random))


@pytest.mark.parametrize("name", DRAWS)
def test_only_the_seed_of_simulate_counts_and_no_luck_is_used(name):
    LEGACY.normal()  # which keeps a spare number
    before, sample = states(), cp.simulate(DRAWS[name], 100, seed=1)
    assert len(sample) > 2
    assert cp.simulate(DRAWS[name], 100, seed=1) == sample != cp.simulate(DRAWS[name], 100, seed=2)
    assert states() == before


def test_a_seed_repeats_however_the_work_is_spread(monkeypatch):
    monkeypatch.setattr(batches, "PLAIN_CARDS", 320)
    norm, rng, loaded = stats.norm, default_rng(), stats.randint(0, 9)

    def play():
        return str([norm.rvs(), np.random.normal(), rng.random(), loaded.rvs(), default_rng().random()])

    alone = cp.simulate(play, 50, seed=1)
    with ThreadPoolExecutor(3) as threads:
        assert cp.simulate(play, 50, seed=1, executor=threads) == alone
    assert cp.simulate(play, 50, seed=1, workers=2) == alone
    assert len(alone) == 50


def test_an_error_leaves_the_generators_as_they_were():
    before = states()
    with pytest.raises(ZeroDivisionError):
        cp.simulate(lambda: 1 / int(RNG.integers(2) * np.random.randint(2)), 100)
    assert states() == before


def test_a_thread_that_plays_no_trial_keeps_its_seeds():
    def bystander():
        return random.Random(1).random(), default_rng(1).random(), np.random.RandomState(1).rand()

    def play():
        thread = threading.Thread(target=lambda: seen.append(bystander()))
        thread.start()
        thread.join()

    seen = []
    cp.simulate(play, 1)
    assert seen == [bystander()]
