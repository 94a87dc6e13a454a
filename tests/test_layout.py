"""Which folder may import which, what the names mean, and what importing the package loads."""

import ast
import inspect
import re
import subprocess
import sys
from collections import Counter
from graphlib import TopologicalSorter
from importlib.util import resolve_name
from pathlib import Path

import pytest

import cardprob

ROOT = Path(cardprob.__file__).parent
SOURCES = {".".join(path.relative_to(ROOT.parent).with_suffix("").parts): path for path in ROOT.rglob("*.py")}
# A folder imports only from rows below its own. The built-ins are loaded by name, and import as users do.
# `Deck.read` is built on the decklists' readers, and the other readers are built on decks and problems.
ROWS = [
    {"cli"},
    {"api"},
    {"games"},
    {"engines", "checking"},
    {"results", "program", "formats"},
    {"problems"},
    {"display", "patterns", "outside"},
    {"cards", "maths"},
    {"formats.decklists"},
    {"formats.text"},
    {"support"},
]
MOST_FILES = 15  # in one folder
ROW_OF = {folder: row for row, folders in enumerate(ROWS) for folder in folders}


def tree(module):
    return ast.parse(SOURCES[module].read_text(encoding="utf-8"))


def imported(module):
    """The package's modules that this one imports, at its top or inside a function."""
    for node in ast.walk(tree(module)):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names if alias.name.startswith("cardprob"))
        elif isinstance(node, ast.ImportFrom):
            base = resolve_name("." * node.level + (node.module or ""), module.rpartition(".")[0])
            for name in (f"{base}.{alias.name}" for alias in node.names if base.startswith("cardprob")):
                yield name if name in SOURCES else base


def folder(module):
    _, top, *inner = module.split(".")
    return own if inner and (own := f"{top}.{inner[0]}") in ROW_OF else top


def modules_in(folders):
    return sorted(module for module in SOURCES if folder(module) in folders)


def test_nothing_lies_loose():
    assert {folder(module) for module in SOURCES} == {*ROW_OF, "__init__", "__main__"}


def test_no_folder_is_a_heap():
    files = Counter(path.parent for path in SOURCES.values() if path.stem != "__init__")
    assert [folder.name for folder, count in files.items() if count > MOST_FILES] == []


@pytest.mark.parametrize("module", modules_in(ROW_OF.keys() - {"games"}))
def test_a_folder_imports_only_from_below(module):
    here = folder(module)
    others = {folder(name) for name in imported(module) if name != "cardprob"} - {here}
    assert [other for other in others if ROW_OF[other] <= ROW_OF[here]] == []
    assert here == "cli" or "cardprob" not in imported(module)


@pytest.mark.parametrize("module", modules_in({"games"}))
def test_a_built_in_uses_only_public_names(module):
    assert set(imported(module)) <= {"cardprob"}
    assert set(re.findall(r"\bcp\.(\w+)", SOURCES[module].read_text())) <= set(cardprob.__all__)


def test_no_modules_import_each_other():
    order = TopologicalSorter({module: set(imported(module)) for module in SOURCES}).static_order()
    assert set(order) >= SOURCES.keys()


def test_each_class_and_type_has_one_meaning():
    names = Counter()
    for module in modules_in(ROW_OF.keys() - {"games"}):
        for node in tree(module).body:
            if isinstance(node, ast.ClassDef):
                names[node.name] += 1
            elif isinstance(node, ast.Assign) and isinstance(node.targets[0], ast.Name):
                names[node.targets[0].id] += 1
    assert [name for name, n in names.items() if n > 1 and re.match("[A-Z][a-z]", name)] == []


def public_callables():
    """The public names, and the methods that the reference lists."""
    reference = (ROOT.parent / "docs/api.md").read_text(encoding="utf-8")
    for name in cardprob.__all__:
        public = getattr(cardprob, name)
        if not (isinstance(public, type) and issubclass(public, Exception)):
            yield pytest.param(public, id=name)
        for method in sorted(set(re.findall(r"`\.(\w+)", reference))) if isinstance(public, type) else ():
            if inspect.isroutine(member := getattr(public, method, None)) and not hasattr(str, method):
                yield pytest.param(member, id=f"{name}.{method}")


@pytest.mark.parametrize("public", list(public_callables()))
def test_a_docstring_explains_each_argument(public):
    text = inspect.getdoc(public).partition(">>>")[0]
    arguments = inspect.signature(public).parameters.keys() - {"self"}
    assert [name for name in arguments if not re.search(rf"(?m)^ +\**{name}:|`{name}\b", text)] == []


def test_solving_the_race_loads_nothing_heavy():
    code = "import sys, cardprob; cardprob.solve('race'); print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert {"numba", "sympy", "scipy", "matplotlib", "pandas"} & set(loaded) == set()
