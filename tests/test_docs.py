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


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_to_sections(page):
    def anchors(target):
        headings = re.findall(r"(?m)^#+ (.*)", text(page.parent / (target or page.name)))
        return {re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings}

    links = re.findall(r"\]\((?!https?:)([^)#]*)#([^)]+)\)", text(page))
    assert [link for link in links if link[1] not in anchors(link[0])] == []


@pytest.mark.parametrize("name", ["method.md", "contributing.md"])
def test_the_code_that_a_page_names_exists(name):
    paths = [
        path.as_posix() + "/" * path.is_dir()
        for part in ("cardprob", "tests", "benchmarks")
        for path in (ROOT / part).rglob("*")
    ]
    named = set(re.findall(r"`([\w/]+(?:\.py|/))`", text(ROOT / "docs" / name))) - {"cardprob/"}
    assert [own for own in named if not any(path.endswith(f"/{own}") for path in paths)] == []
