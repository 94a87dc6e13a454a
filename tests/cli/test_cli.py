import json
import os
import subprocess
import sys

import pytest

import cardprob as cp


def test_list(cli):
    status, out, _ = cli("list")
    assert status == 0
    assert "ranks=13 copies=4" in out


def test_solve(cli):
    status, out, err = cli("solve", "race", "--digits", 3, "copies=1", "--no-cache")
    assert (status, err) == (0, "")
    assert "6839/148262400" in out
    assert " 0.0000461 " in out


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("solve rcae", "Did you mean 'race'?"),
        ("slove race", "Did you mean 'solve'?"),
        ("solve race copys=2", "Did you mean 'copies'?"),
        ("solve race copies=-1", "copies must be at least 1"),
        ("solve race copies=two", "copies must be a whole number"),
        ("solve race copies", "name=value"),
        ("solve race cache=False", "Unknown parameter"),
        ("solve race --digits 0", "--digits must be"),
        ("solve", "required"),
    ],
)
def test_bad_input_is_one_message(cli, arguments, message):
    status, out, err = cli(*arguments.split())
    assert (status, out, err.count("\n")) == (2, "", 1)
    assert message in err


GAME = """
import cardprob as cp

def sized(hand=1):
    return cp.Deal(cp.Deck({"a": 1, "b": 6}), {"hand": hand}, lambda hand: "a" in hand)

problem = sized()
broken = cp.Game(cp.Deck({0: 1}), 1, lambda state, card: state / card)
"""


def test_a_game_in_a_file(cli, tmp_path):
    file = tmp_path / "my_game.py"
    file.write_text(GAME)
    assert "True   1/7" in cli("solve", f"{file}:problem")[1]
    assert "True   3/7" in cli("solve", f"{file}:sized", "hand=3")[1]
    assert "Did you mean 'problem'?" in cli("solve", f"{file}:problme")[2]
    status, _, err = cli("solve", f"{file}:broken")
    assert status == 2
    assert "ZeroDivisionError" in err
    assert "at state 1 and card 0" in err


@pytest.mark.parametrize("name", ["t.txt", "t.json", "t.csv", "t.md", "t.tex"])
@pytest.mark.parametrize("table", [[], ["--table", "seats"]])
def test_output_and_check(cli, tmp_path, name, table):
    file, command = tmp_path / name, ["solve", "cupcake", *table]
    assert cli(*command, "designs=3", "--output", file) == (0, "", "")
    file.write_bytes(b"\xef\xbb\xbf" + file.read_bytes().replace(b"\n", b"\r\n"))
    assert cli(*command, "designs=3", "--check", file) == (0, "", "")
    status, out, _ = cli(*command, "designs=4", "--check", file)
    assert status == 1
    assert "\n+" in out


def test_json_is_what_save_writes(cli, tmp_path):
    cp.solve("dealer").save(tmp_path / "r.json")
    assert cli("solve", "dealer", "--format", "json")[1] == (tmp_path / "r.json").read_text()


def test_the_same_inputs_give_the_same_bytes(tmp_path):
    for run in "12":
        command = [
            "solve",
            "cupcake",
            "designs=3",
            "--no-cache",
            "--output",
            f"{run}.json",
            "--plot",
            f"{run}.svg",
        ]
        subprocess.run(
            [sys.executable, "-m", "cardprob", *command],
            cwd=tmp_path,
            env=os.environ | {"PYTHONHASHSEED": run},
            check=True,
        )
    for ending in "json", "svg":
        assert (tmp_path / f"1.{ending}").read_bytes() == (tmp_path / f"2.{ending}").read_bytes()


def test_too_large(cli):
    status, _, err = cli("solve", "race", "copies=8", "--max-memory", "5MB")
    assert (status, err.count("\n")) == (4, 1)


def test_check_ignores_how_json_is_laid_out(cli, tmp_path):
    file = tmp_path / "r.json"
    file.write_text(json.dumps(json.loads(cli("solve", "coin", "--format", "json")[1])))
    assert (cli("solve", "coin", "--check", file)[0], cli("solve", "coin", "run=2", "--check", file)[0]) == (
        0,
        1,
    )
