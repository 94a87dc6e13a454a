"""Time each case beside its target: python benchmarks/run.py [--quick] [WORD ...]"""

import argparse
import gc
import os
import resource
import sys
import tempfile
import time
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from importlib import import_module
from multiprocessing import get_context
from pathlib import Path
from statistics import median

from cases import CASES, solving
from trials import GAMES, TRIALS
from workloads import WORKLOADS
from yardstick import Yardstick, wall_time

import cardprob as cp
from cardprob.games import NAMES


def alone(function, *arguments):
    """Run in a new process, so that neither caches nor peak memory carry over."""
    with ProcessPoolExecutor(1, get_context("spawn")) as process:
        return process.submit(function, *arguments).result()


def timed(work):
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def measure(name):
    """The best time and the peak memory. A case that runs once pays for its own loading."""
    case = CASES[name]
    if case.repeats > 1:
        case.work()
    seconds = min(timed(case.work) for _ in range(case.repeats))
    return seconds, resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * (
        1 if sys.platform == "darwin" else 1024
    )


def first_run():
    """The whole process, with no cached result and no compiled kernel."""
    with tempfile.TemporaryDirectory() as empty:
        caches = {"CARDPROB_CACHE_DIR": empty, "NUMBA_CACHE_DIR": empty}
        return wall_time(
            [Path(sys.executable).with_name("cardprob"), "solve", "race"], env=os.environ | caches
        )


def row(*cells):
    print("| " + " | ".join(map(str, cells)) + " |", flush=True)


def header(*cells):
    print()
    row(*cells)
    print("|---" + "|---:" * (len(cells) - 1) + "|")


def figures(seconds, yardstick):
    """In seconds, and in millions of deals."""
    return f"{seconds:.3g}", f"{seconds / yardstick.seconds_a_deal() / 1e6:.3g}"


def solves(yardstick, names):
    header("work", "seconds", "million deals", "target", "peak memory")
    seconds = min(first_run() for _ in range(3))
    row("`cardprob solve race`, first run, whole process", *figures(seconds, yardstick), 2, "")
    unchanged = []
    for name in names:
        seconds, memory = alone(measure, name)
        row(name, *figures(seconds, yardstick), CASES[name].target or "", f"{memory / 1e9:.2f} GB")
        unchanged += [seconds] * name.startswith("unchanged")
    if unchanged:
        row(f"unchanged: the median of {len(unchanged)}", *figures(median(unchanged), yardstick), 1, "")


def measure_workload(name):
    problem, _, plain_mean = WORKLOADS[name]
    mean = solving(problem())().mean()
    assert plain_mean is None or plain_mean() == mean, name
    seconds = min(timed(lambda: solving(problem())()) for _ in range(3))
    return seconds, plain_mean and min(timed(plain_mean) for _ in range(3))


def workloads(yardstick, names):
    header("question", "seconds", "million deals", "target", "recursion or formula, seconds")
    for name in names:
        seconds, plain = alone(measure_workload, name)
        row(name, *figures(seconds, yardstick), WORKLOADS[name].target, f"{plain:.2g}" if plain else "")


def measure_peer(name, which):
    """After imports, and with cold caches."""
    from peers import QUESTIONS

    for game in NAMES:
        import_module(f"cardprob.games.{game}")
    gc.collect()  # or the search for garbage that the imports have earned falls on one peer and not another
    start = time.perf_counter()
    answer = QUESTIONS[name][which]()
    return time.perf_counter() - start, answer


def peers(words, quick):
    from peers import QUESTIONS

    header("milliseconds", "cardprob", "Icepool", "`functools.cache`", "Icepool / cardprob")
    for name in (name for name in QUESTIONS if any(word in name for word in words)):
        slow = name.startswith("player D")
        if not (slow and quick):
            runs = [[alone(measure_peer, name, i) for _ in range(1 if slow and i else 7)] for i in range(3)]
            assert all(answer == runs[0][0][1] for peer in runs for _, answer in peer), name
            best = [min(seconds for seconds, _ in peer) for peer in runs]
            row(name, *(f"{1000 * seconds:,.1f}" for seconds in best), f"{best[1] / best[0]:,.2f}")


def measure_pair(name):
    """In turns, so that both meet the same drift in the machine's speed."""
    pair = [solving(TRIALS[name]), lambda: solving(GAMES[name]())()]
    runs = [[timed(work) for work in pair] for _ in range(25)]
    return [min(seconds) for seconds in zip(*runs, strict=True)]


def trials_against_games():
    header("milliseconds", "as a trial", "as a Game", "trial / Game", "target")
    for name in GAMES:
        trial, game = alone(measure_pair, name)
        row(name, f"{1000 * trial:.1f}", f"{1000 * game:.1f}", f"{trial / game:.2f}", 5)


def simulations(yardstick):
    header("simulating the race", "million deals a second", "times the yardstick", "target")
    cp.simulate("race", trials=1)
    for workers in sorted({1, os.cpu_count()}):
        work = partial(cp.simulate, "race", trials=10**7, seed=1, workers=workers, progress=False)
        rate = 10**7 / min(timed(work) for _ in range(5))
        deal = yardstick.seconds_a_deal()
        row(f"workers={workers}", f"{rate / 1e6:.3g}", f"{rate * deal:.3g}", 2.5 if workers == 1 else "")
    header("`estimate`, 1e5 trials", "relative error, claimed", "relative error, found", "target")
    found, exact = cp.estimate("race", trials=10**5, seed=1, progress=False), cp.solve("race", cache=False)
    for name in "CD":
        value, error = found[name].value, found[name].error
        row(name, f"{error / value:.2%}", f"{abs(value / exact[name] - 1):.2%}", "0.4%")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("words", nargs="*", help="time only the cases whose names hold one of these")
    parser.add_argument("--quick", action="store_true", help="leave out the cases that take minutes")
    options = parser.parse_args()
    wanted = [name for name in CASES if any(word in name for word in options.words or [""])]
    with tempfile.TemporaryDirectory() as folder:
        yardstick = Yardstick(folder)
        print(f"The yardstick plays a million deals in {yardstick.seconds_a_deal() * 1e6:.3f} s.")
        solves(yardstick, [name for name in wanted if not (options.quick and CASES[name].slow)])
        workloads(
            yardstick, [name for name in WORKLOADS if any(word in name for word in options.words or [""])]
        )
        if not options.words or "trial" in options.words:
            trials_against_games()
        if not options.words:
            simulations(yardstick)
    peers(options.words or [""], options.quick)


if __name__ == "__main__":
    main()
