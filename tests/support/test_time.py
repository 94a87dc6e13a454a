"""No silent waits: max_time, Ctrl-C and ulimit."""

import random
import subprocess
import sys
import time

import pytest

import cardprob as cp
from cardprob.cli.program import main

STANDARD = cp.Deck.standard()


def history():
    tosses = ()
    while len(tosses) < 40 or random.randint(0, 1):
        tosses += (random.randint(0, 1),)
    return hash(tosses) % 2


SLOW = {
    "sweep": (cp.problem("race", copies=8), "auto"),
    "walk": (cp.problem("race"), "draw-order"),
    "hands": (cp.Deal(STANDARD, {"hand": 5}, lambda hand: hand[0]), "auto"),
    "rooks": (cp.Matches(cp.Deck(dict.fromkeys(range(60), 50)), list(range(60)) * 50), "auto"),
    "trial": (history, "auto"),
    "replay": (history, "replay"),
}


@pytest.mark.parametrize("name", SLOW)
def test_every_engine_stops_at_max_time(name):
    problem, engine = SLOW[name]
    with pytest.raises(cp.TooLarge, match=r"within max_time, which is 0.02 s\..* Try .*a larger max_time"):
        cp.solve(problem, engine=engine, max_time=0.02, cache=False)


DIE = cp.Deck(dict.fromkeys("123456", 1))
LONG_STEPS = {
    "far terms": cp.Race(DIE, {"a": cp.seq("123456") | cp.seq("66666")}, draws=10**7, replace=True),
    "pools": cp.Game(STANDARD, (), lambda s, c: (*s, c), lambda s: 0, draws=9),
    "linear system": cp.Game(
        DIE, 1, lambda s, c: cp.End(s % 2) if s % 997 == 5 else (s * s * int(c) + s + 7) % 6007, replace=True
    ),
    "tallies": cp.Game(
        DIE,
        0,
        lambda s, c: cp.Add((s * s + int(c)) % 11, {"n": int(s == 0)}),
        lambda s: 0,
        tallies=["n"],
        draws=10_000,
        replace=True,
    ),
}


@pytest.mark.parametrize("name", LONG_STEPS)
def test_max_time_is_not_far_overrun(name):
    began = time.process_time()
    with pytest.raises(cp.TooLarge, match="within max_time"):
        cp.solve(LONG_STEPS[name], max_time=1, max_memory="20GB", cache=False)
    assert time.process_time() - began < 3


def test_max_time_ends_with_the_solve():
    result = cp.solve(cp.Race(DIE, {"a": cp.seq("66")}, replace=True), cache=False, max_time=2)
    time.sleep(2)
    assert result.length("a").mean() == 42


def test_a_trial_out_of_time_names_what_grew():
    with pytest.raises(cp.TooLarge, match="tosses"):
        cp.solve(history, max_time=1)


def test_ctrl_c_in_a_trial_names_what_grew():
    def interrupt(task, done, total):
        if done > 87:  # by which step the tosses have multiplied
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt) as caught:
        cp.solve(history, progress=interrupt)
    assert "tosses" in caught.value.__notes__[-1]


@pytest.mark.parametrize("seconds", [0, -1, float("nan"), "30", True])
def test_a_bad_max_time(seconds):
    with pytest.raises(ValueError, match="max_time must be"):
        cp.solve("race", max_time=seconds)


def test_max_time_on_the_command_line(capsys):
    assert main(["solve", "race", "copies=8", "--max-time", "0.05"]) == 4
    assert "max_time" in capsys.readouterr().err


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux holds to this limit")
def test_the_default_budget_respects_ulimit():
    program = (
        "import resource, psutil\n"
        "from cardprob.support.job import Job\n"
        "limit = psutil.Process().memory_info().vms + 10**9\n"
        "resource.setrlimit(resource.RLIMIT_AS, (limit, limit))\n"
        "print(Job().max_memory)"
    )
    assert 4e8 < int(subprocess.check_output([sys.executable, "-c", program])) <= 5e8
