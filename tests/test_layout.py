"""Which folder may import which, and what importing the package loads."""

import ast
import subprocess
import sys
from importlib.util import resolve_name
from pathlib import Path

import pytest

import cardprob

ROOT = Path(cardprob.__file__).parent
MAY_IMPORT = {
    "model": set(),
    "results": {"model"},
    "engines": {"model", "results"},
    "checking": {"model", "results"},
    "games": {"model", "results"},
}


def imported(path):
    package = ".".join(path.relative_to(ROOT.parent).parts[:-1])
    for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            module = resolve_name("." * node.level + (node.module or ""), package)
            yield from (f"{module}.{alias.name}" for alias in node.names)


@pytest.mark.parametrize("path", sorted(ROOT.glob("*/**/*.py")), ids=lambda path: str(path.relative_to(ROOT)))
def test_import_rules(path):
    folder = path.relative_to(ROOT).parts[0]
    inside = {
        name.partition(".")[2].partition(".")[0] for name in imported(path) if name.startswith("cardprob")
    }
    assert inside <= MAY_IMPORT[folder] | {folder}


def test_solving_the_race_loads_nothing_heavy():
    code = "import sys, cardprob; cardprob.solve('race'); print(*sys.modules)"
    loaded = subprocess.run(
        [sys.executable, "-c", code], capture_output=True, text=True, check=True
    ).stdout.split()
    assert {"numba", "sympy", "scipy", "matplotlib", "pandas"} & set(loaded) == set()
