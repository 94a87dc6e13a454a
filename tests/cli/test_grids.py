import json

import pytest

GAMES = """
import random

def total(sides=6, dice=1):
    return sum(random.randint(1, sides) for _ in range(dice))

def mood(sides=2, word="kind"):
    return word if random.randint(1, sides) == 3 else 1
"""


@pytest.fixture
def solve(cli, tmp_path):
    (file := tmp_path / "games.py").write_text(GAMES)
    return lambda name, *arguments: cli("solve", f"{file}:{name}", *arguments)


def test_means_against_one_parameter(solve, tmp_path):
    command = "total", "--grid", "sides=4,6", "--cell", "mean"
    assert solve(*command, "--format", "csv", "--places", 1) == (0, "sides,mean\n4,2.5\n6,3.5\n", "")
    assert json.loads(solve(*command, "--format", "json")[1])["rows"] == [["4", "5/2"], ["6", "7/2"]]
    assert solve(*command, "--plot", tmp_path / "p.svg")[0] == 0
    assert "QuadMesh" not in (tmp_path / "p.svg").read_text()


def test_means_against_two(solve):
    command = "total", "--grid", "sides=4,6", "--grid", "dice=1,2", "--format", "csv", "--style", "fraction"
    assert (
        solve(*command, "--cell", "mean")
        == solve(*command)
        == (0, "sides \\ dice,1,2\n4,5/2,5\n6,7/2,7\n", "")
    )


def test_one_chance_against_one_parameter(solve):
    command = "mood", "word=mean", "--grid", "sides=3,4", "--format", "csv", "--style", "fraction"
    assert solve(*command, "--cell", "'mean'")[1] == "sides,chance of 'mean'\n3,1/3\n4,1/4\n"


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("mood --grid sides=2,3 --cell mean", "With sides=3, the outcomes are not all numbers"),
        ("mood word=mean --grid sides=2,3 --cell mean", "two ways"),
        ("total --cell mean", "--cell needs it"),
        ("total --grid sides=2 --cell mean --table length", "not both"),
    ],
)
def test_refusals(solve, arguments, message):
    status, out, err = solve(*arguments.split())
    assert (status, out) == (2, "") and message in err
