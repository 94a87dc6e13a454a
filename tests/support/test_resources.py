"""Budgets, progress, and spreading the work."""

import os
import pickle
import signal
import subprocess
import sys
from concurrent.futures import Executor, ProcessPoolExecutor
from functools import reduce
from multiprocessing import get_context

import distributed
import pytest

import cardprob as cp

DECK = "cp.Deck.standard()"
HOPELESS = {
    "a large shoe": "cp.problem('race', copies=40)",
    "every rank linked": f"cp.Race({DECK}, {{'x': cp.any_of(cp.seq(r + '?' + r) for r in '23456789TJQKA')}})",
    "an automaton that explodes": f"cp.Count({DECK} * 2, cp.seq(['red', *'?' * 40, 'black']))",
    "states that never repeat": f"cp.Game({DECK}, (), lambda seen, card: (*seen, card), len)",
    "large states": f"cp.Game({DECK}, '', lambda seen, card: seen + card * 10**5, len)",
    "a fold that remembers": f"cp.Deal({DECK}, {{'h': 13}}, cp.Fold(start=(), step=lambda s, c, h: s + h))",
    "a shoe too long to foresee": "cp.problem('race', copies=10**9)",
    "a hand too long": "cp.Deal(cp.Deck({'a': 10**8, 'b': 10**8}), {'h': 10**5}, len)",
    "a fold too long": "cp.problem('cheat', copies=10**5)",
    "an answer too long": "cp.problem('coin', tosses=10**12)",
}


@pytest.mark.skipif(sys.platform != "linux", reason="reads Linux's peak memory")
@pytest.mark.parametrize("name", HOPELESS)
def test_a_refusal_comes_before_the_memory_is_gone(name):
    code = f"""
import cardprob as cp, re
def peak():
    return int(re.search(r"VmHWM:\\s*(\\d+)", open("/proc/self/status").read())[1]) * 1024
before = peak()
try:
    cp.solve({HOPELESS[name]}, max_memory="200MB")
except cp.TooLarge as error:
    print(peak() - before, error)
"""
    used, message = subprocess.check_output([sys.executable, "-c", code], text=True).split(" ", 1)
    assert int(used) < 220e6
    assert "estimated" in message
    assert "Try" in message


def test_progress(capsys):
    tasks = []
    cp.solve(
        "race",
        copies=2,
        cache=False,
        progress=lambda task, done, total: tasks.append((task, done <= total)),
    )
    assert {("Planning", True), ("Counting", True)} <= set(tasks)
    cp.solve("race", copies=2, cache=False, progress=True)
    assert "Planning" in capsys.readouterr().err


def test_progress_shows_only_to_a_person(capsys, monkeypatch):
    monkeypatch.setattr("cardprob.support.progress.QUIET_SECONDS", 0)
    cp.simulate("coin", 100)
    assert capsys.readouterr() == ("", "")
    monkeypatch.setattr(sys.stderr, "isatty", lambda: True)
    cp.simulate("coin", 100)
    assert "Simulating" in capsys.readouterr().err


class Watched(Executor):
    def __init__(self, executor, on_second=lambda: None):
        self.executor, self.on_second, self.submitted = executor, on_second, 0

    def submit(self, *call):
        future = self.executor.submit(*call)
        self.submitted += 1
        if self.submitted == 2:
            self.on_second()
        return future


@pytest.fixture(scope="module")
def alone():
    return cp.solve("race", copies=5, cache=False, workers=1)


def test_threads_and_processes(alone):
    assert cp.solve("race", copies=5, cache=False, workers=3) == alone
    with ProcessPoolExecutor(2, get_context("spawn")) as processes:
        watched = Watched(processes)
        assert cp.solve("race", copies=5, cache=False, executor=watched).length() == alone.length()
    assert watched.submitted > 1


ON_THIS_MACHINE = {
    "host": "127.0.0.1",
    "protocol": "tcp://",  # without processes the default is inproc, which looks up the machine's address
    "dashboard_address": None,
    "scheduler_kwargs": {"dashboard_address": "127.0.0.1:0"},
}


@pytest.mark.parametrize("work", ["solve", "simulate"])
def test_a_dask_cluster_that_loses_a_worker(alone, work):
    with (
        distributed.LocalCluster(
            n_workers=2, threads_per_worker=1, processes=True, **ON_THIS_MACHINE
        ) as cluster,
        distributed.Client(cluster) as client,
    ):
        pids, killed = client.run(os.getpid), []

        def kill_a_busy_worker():
            looks = ([worker for worker, tasks in client.processing().items() if tasks] for _ in range(5000))
            busy = next(filter(None, looks))
            killed.append(busy[0])
            os.kill(pids[busy[0]], getattr(signal, "SIGKILL", signal.SIGTERM))

        executor = Watched(client.get_executor(), kill_a_busy_worker)
        if work == "solve":
            assert cp.solve("race", copies=5, cache=False, executor=executor) == alone
        else:
            assert cp.simulate("dealer", 40_000, seed=1, executor=executor) == cp.simulate(
                "dealer", 40_000, seed=1
            )
        assert killed[0] not in client.scheduler_info()["workers"]


def test_a_dask_cluster_is_sent_the_graph_once(alone):
    with distributed.Client(processes=False, n_workers=1, **ON_THIS_MACHINE) as client:
        executor, sizes = client.get_executor(), []
        submit = executor.submit
        executor.submit = lambda *call: sizes.append(len(pickle.dumps(call))) or submit(*call)
        assert cp.solve("race", copies=5, cache=False, executor=executor) == alone
    assert len(sizes) > 1 and max(sizes) < 2000


def test_states_that_level_off_are_not_refused():
    last_sixteen = cp.Game(
        cp.Deck({0: 1, 1: 1}), 1, lambda s, c: (2 * s + c) % 2**16, bool, draws=24, replace=True
    )
    assert cp.solve(last_sixteen, max_memory="400MB")[False] * 2**16 == 1


HUGE = cp.Deck({"a": 10**9, "b": 10**9})


def nested(wrap, innermost):
    return reduce(lambda inner, _: wrap(inner), range(3000), innermost)


@pytest.mark.parametrize(
    "attempt",
    [
        lambda: cp.solve("dealer", decks=10**21),
        lambda: cp.solve("tysiac", suits=10**9),
        lambda: cp.solve("coin", tosses=10**5000),
        lambda: cp.Deal(HUGE, {"hand": 10**9}, len),
        lambda: cp.Matches(HUGE, HUGE),
        lambda: cp.seq("?" * 10**6),
        lambda: list(HUGE),
        lambda: cp.simulate("race", 10**17),
        lambda: cp.simulate("race", 1, copies=10**9),
        lambda: cp.audit("coin", len, tosses=10**12),
        lambda: cp.verify("coin", {True: 10**30}),
        lambda: nested(lambda pattern: pattern & cp.seq("a") | cp.seq("b"), cp.seq("a")),
        lambda: nested(lambda mix: cp.Mix([mix]), cp.problem("coin")),
        lambda: cp.Game(HUGE, nested(lambda choice: cp.Choose({1: choice}), 0), max),
    ],
)
def test_past_a_limit(attempt):
    with pytest.raises(cp.CardprobError, match=r"limit|from 1 to|nested"):
        attempt()


def test_a_long_range_is_not_listed():
    assert cp.solve("dealer").probability(range(21, 10**18)) == cp.solve("dealer")[21]


def test_a_hopeless_sweep_is_refused_early_and_not_as_a_near_miss():
    ranks, done = "23456789TJQKA", []
    falls = [[ranks[i], ranks[i - fall]] for i in range(13) for fall in (1, 2, 3, 5, 7, 11) if fall <= i]
    descents = cp.Count(cp.Deck.standard(), cp.any_of(map(cp.seq, falls)))
    with pytest.raises(cp.TooLarge, match=r"by many times|or more"):
        cp.solve(descents, max_memory="12GB", progress=lambda task, n, total: done.append(n / total))
    assert max(done) < 1 / 2
