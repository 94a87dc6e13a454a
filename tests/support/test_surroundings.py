"""Machines, schedulers and libraries that are not as they usually are."""

import os
import subprocess
import sys

import pytest

from cardprob.support import memory


def run(code, **environment):
    command = [sys.executable, "-c", f"import cardprob as cp; {code}"]
    return subprocess.check_output(command, text=True, env=os.environ | environment, timeout=120)


def test_with_bars_disabled():
    assert run("print(cp.solve('coin', tosses=2, run=2, progress=True)[True])", TQDM_DISABLE="1") == "1/4\n"


def test_with_the_compiler_disabled():
    code = """from concurrent.futures import ThreadPoolExecutor as Threads
print(cp.solve('race', copies=3, cache=False, executor=Threads(1))['D'])
print(cp.simulate('race', 300, 1, run=1))"""
    assert run(code, NUMBA_DISABLE_JIT="1") == run(code)


def test_a_damaged_cache_of_kernels_is_replaced(tmp_path):
    code = "print(cp.simulate('race', 1000, seed=1))"
    right = run(code, NUMBA_CACHE_DIR=str(tmp_path))
    indexes = list(tmp_path.rglob("*.nbi"))
    for index in indexes:
        index.write_bytes(b"")
    assert run(code, NUMBA_CACHE_DIR=str(tmp_path)) == right
    assert min(index.stat().st_size for index in indexes) > 0


@pytest.mark.parametrize(
    ("membership", "file"),
    [
        ("0::/slurm/job_7/step_0", "slurm/job_7/memory.max"),
        ("0::/", "memory.max"),
        ("5:cpu:/other\n4:memory:/slurm/job_7", "memory/slurm/job_7/memory.limit_in_bytes"),
    ],
)
def test_a_schedulers_limit_on_memory(tmp_path, monkeypatch, membership, file):
    for name, text in {
        "own": membership,
        "slurm/memory.max": "max",
        "other/memory.max": "5",
        file: "1000",
    }.items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(text + "\n")
    monkeypatch.setattr(memory, "CGROUPS", tmp_path)
    monkeypatch.setattr(memory, "OWN_GROUPS", tmp_path / "own")
    assert memory.machine_memory.__wrapped__() == 1000


@pytest.mark.skipif(sys.platform == "win32", reason="has no /dev")
@pytest.mark.parametrize("stream", ["/dev/stdout", "/dev/fd/1"])
def test_writing_to_a_stream_keeps_the_file_behind_it(tmp_path, stream):
    log = tmp_path / "log"
    log.write_text("before\n")
    with log.open("a") as appended:
        command = [sys.executable, "-m", "cardprob", "solve", "tysiac", "--output", stream]
        subprocess.run(command, stdout=appended, check=True)
    assert log.read_text().startswith("before\ntysiac(")


@pytest.mark.parametrize(
    ("text", "size"), [("4GB", 4 * 10**9), ("1.5 g", 15 * 10**8), ("512 MiB", 2**29), ("900", 900)]
)
def test_sizes(text, size):
    assert memory.read_size(text) == size
