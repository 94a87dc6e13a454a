"""A built-in's file, copied elsewhere, is a game of one's own."""

import shutil

import pytest

from cardprob.api import built_ins
from cardprob.games import NAMES


def copy_of(name, folder):
    return f"{shutil.copy(built_ins.module(name).__file__, folder / 'copy.py')}:problem"


@pytest.mark.parametrize("name", NAMES)
def test_a_copy_gives_what_the_built_in_does(cli, tmp_path, name):
    smaller = {"race": ["copies=1"], "cupcake": ["designs=3"], "coin": ["tosses=9"]}.get(name, [])
    for table in [], *(["--table", table] for table in built_ins.module(name).TABLES):
        options = [*smaller, *table, "--format", "csv", "--style", "fraction"]
        assert cli("solve", copy_of(name, tmp_path), *options) == (0, cli("solve", name, *options)[1], "")


def test_a_copys_tables_follow_its_changes(cli, tmp_path):
    copy = copy_of("coin", tmp_path)
    file = tmp_path / "copy.py"
    file.write_text(file.read_text().replace('"T": 1', '"T": 3'))
    assert "True   1/16" in cli("solve", copy, "tosses=2", "run=2")[1]
    table = cli("solve", copy, "tosses=2", "--table", "longest", "--format=csv", "--style=fraction")[1]
    assert "\n2,1/16" in table


@pytest.mark.parametrize(
    ("name", "parameter", "message"),
    [
        ("race", "ranks=14", "ranks must be from 1 to 13"),
        ("race", "players=E", "Unknown value of players"),
        ("dealer", "hit_soft_17=no", "must be True or False"),
        ("tysiac", "outs=-1", "outs must be at least 0"),
    ],
)
def test_a_copy_checks_its_parameters(cli, tmp_path, name, parameter, message):
    for game in name, copy_of(name, tmp_path):
        status, _, err = cli("solve", game, parameter)
        assert (status, err.count("\n")) == (2, 1)
        assert message in err


def test_a_file_called_copy_does_not_hide_the_standard_library(cli, tmp_path):
    options = ["--trials", 20_000, "--seed", 1, "--workers", 2]
    assert cli("simulate", copy_of("dealer", tmp_path), *options) == cli("simulate", "dealer", *options)


def test_annotations_left_as_text_are_checked_too(cli, tmp_path):
    copy, file = copy_of("dealer", tmp_path), tmp_path / "copy.py"
    file.write_text(
        file.read_text().replace("from collections", "from __future__ import annotations\nfrom collections")
    )
    assert "must be True or False" in cli("solve", copy, "hit_soft_17=no")[2]
    assert "decks must be at least 1" in cli("solve", copy, "decks=0")[2]
