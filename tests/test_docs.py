"""The examples in the manual run, and print what they show."""

import doctest
import re
from pathlib import Path

import pytest

import cardprob

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
BLOCK = re.compile(r"^```pycon\n(.*?)^```", re.MULTILINE | re.DOTALL)


def text(page):
    return page.read_text(encoding="utf-8")


@pytest.mark.parametrize(
    "page", [page for page in PAGES if BLOCK.search(text(page))], ids=lambda page: page.name
)
def test_examples(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    examples = doctest.DocTestParser().get_doctest(
        "\n".join(BLOCK.findall(text(page))), {"__name__": "__main__"}, page.name, None, 0
    )
    runner = doctest.DocTestRunner(optionflags=doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE)
    assert runner.run(examples).failed == 0


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links(page):
    targets = re.findall(r"\]\((?!https?:)([^)#\s]+\.\w+)[^)]*\)", text(page))
    assert [target for target in targets if not (page.parent / target).exists()] == []


def test_the_reference_lists_every_public_name():
    assert [name for name in cardprob.__all__ if f"`{name}" not in text(ROOT / "docs/api.md")] == []


def test_the_saved_race_with_16_copies_agrees_with_an_estimate():
    saved = cardprob.load(ROOT / "docs/race-16-copies.json")
    found = cardprob.estimate("race", trials=10**4, seed=1, copies=16)
    for player in "CD":
        assert abs(found[player].value - saved[player]) < 4 * found[player].error < saved[player] / 20
        assert f"{float(saved[player]):#.6g}" in text(ROOT / "docs/games.md")
