"""No silent waits: max_time, Ctrl-C and ulimit."""

import random
import subprocess
import sys

import pytest

import cardprob as cp
from cardprob.cli import main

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


def test_a_trial_out_of_time_names_what_grew():
    with pytest.raises(cp.TooLarge, match="tosses"):
        cp.solve(history, max_time=1)


def test_ctrl_c_in_a_trial_names_what_grew():
    reports = []

    def interrupt(*report):
        reports.append(report)
        if len(reports) == 30:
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
