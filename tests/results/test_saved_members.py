import json
import pickle
import random
import subprocess
import sys
from enum import Enum, Flag, IntEnum, IntFlag, StrEnum
from fractions import Fraction
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

import cardprob as cp
from cardprob.results.saved.loading import loads
from cardprob.results.saved.saving import checksum

End = Enum("End", {"WIN": 1, "LOSE": object()})
Other = Enum("Other", "WIN")
Pay = IntEnum("Pay", {"LOSS": -1, "PRIZE": 5})
Suit = StrEnum("Suit", {"HEARTS": "h"})
Has = Flag("Has", "PAIR FLUSH")
Bits = IntFlag("Bits", {"EIGHT": 8})
MEMBERS = [*End, Other.WIN, *Pay, Suit.HEARTS, Has.PAIR, Has.PAIR | Has.FLUSH, Has(0), Bits(16), Bits(0)]
ATOMS = st.sampled_from([*MEMBERS, "WIN", 1, None])
FIXTURE = Path(__file__).parents[1] / "data/v4/members.json"


def result_of(outcomes):
    deck = cp.Deck({place: place + 1 for place in range(len(outcomes))})
    return cp.solve(cp.Deal(deck, {"hand": 1}, lambda hand: outcomes[hand[0]]))


def reloaded(result):
    return loads(result.saved_text(), "The text")


@given(st.lists(ATOMS | st.tuples(ATOMS, ATOMS) | st.frozensets(ATOMS, max_size=2), min_size=1, max_size=5))
def test_a_loaded_result_equals_the_real_one_and_saves_as_it_did(outcomes):
    result = result_of(outcomes)
    loaded = reloaded(result)
    assert loaded == result == pickle.loads(pickle.dumps(loaded))
    assert [loaded[outcome] for outcome in outcomes] == [result[outcome] for outcome in outcomes]
    assert list(map(bool, loaded)) == list(map(bool, result))
    assert loaded.saved_text() == result.saved_text()


def test_it_answers_to_names():
    loaded = reloaded(result_of([End.WIN, (Pay.PRIZE, 2), Suit.HEARTS]))
    assert [6 * loaded[key] for key in ("WIN", ("PRIZE", 2), (5, 2), "HEARTS", "h")] == [1, 2, 2, 3, 3]
    assert loaded.given({"WIN", "HEARTS"})["WIN"] == Fraction(1, 4)
    assert Other.WIN not in loaded


def test_members_of_one_name_are_kept_apart():
    with pytest.raises(cp.CardprobError, match="'WIN' could be"):
        reloaded(result_of([End.WIN, Other.WIN]))["WIN"]
    assert reloaded(result_of([End.WIN, "WIN"]))["WIN"] == Fraction(2, 3)
    with pytest.raises(cp.CardprobError, match="two different enums are called End"):
        result_of([End.WIN, Enum("End", "WIN").WIN]).saved_text()


def test_an_int_enum_keeps_its_mean_and_goes_by_name_if_it_is_renumbered():
    loaded, later = reloaded(result_of(list(Pay))), IntEnum("Pay", {"PRIZE": -1, "LOSS": 0, "NEW": 5})
    assert (loaded.mean(), loaded[later.PRIZE], loaded[later.NEW]) == (3, Fraction(2, 3), 0)


def test_verify_and_draw():
    loaded = reloaded(result_of(list(End)))
    for exact in True, False:
        right = cp.verify(loaded, lambda: random.choice([*End, End.LOSE]), exact=exact, tolerance=0.1)
        wrong = cp.verify(loaded, lambda: random.choice([*End]), exact=exact, tolerance=0.1)
        assert (right.verdict, wrong.verdict) == ("consistent", "inconsistent")
    won = cp.solve(lambda: loaded.draw() == End.WIN, engine="diagrams")
    assert won[True] == Fraction(1, 3)


def test_with_no_last_value():
    def game():
        rolls = 1
        while (roll := random.randrange(3)) == 2:
            rolls += 1
        return (End.WIN, rolls) if roll else End.LOSE

    loaded = reloaded(cp.solve(game))
    assert (loaded["WIN", 2], loaded[End.WIN, 2], loaded["LOSE"]) == (Fraction(1, 9), Fraction(1, 9), 0.5)
    assert loaded.probability({"LOSE", End.LOSE}) == 0.5
    mixed = reloaded(cp.solve(cp.Mix([cp.Trial(game), cp.Trial(lambda: "LOSE")], [1, 1])))
    assert (mixed["LOSE"], mixed[End.LOSE]) == (0.5, 0.25)


def test_a_policys_table_and_a_games_choices_and_tallies():
    def game():
        pay = random.choice(list(Pay))
        return int(pay) if cp.choose(list(End), knowing={"pay": pay}) == End.WIN else 0

    result = cp.solve(game)
    table, saved = result.policy.table(), reloaded(result).policy.table()
    assert (saved.columns, saved.rows, str(saved)) == (table.columns, table.rows, str(table))
    start = cp.Choose({End.WIN: cp.Add(0, {Has.PAIR: 2}), End.LOSE: cp.End(0)})
    loaded = reloaded(cp.solve(cp.Game(cp.Deck({0: 1}), start, lambda *_: cp.End(1), tallies=[Has.PAIR])))
    assert (loaded.choices[End.WIN], loaded.tally("PAIR"), loaded.tally(Has.PAIR)) == (1, {2: 1}, {2: 1})


def test_the_cache_gives_the_real_members():
    for _ in range(2):
        assert [type(o) for o in cp.solve(lambda: random.choice(list(Pay)), cache="mine")] == [Pay, Pay]


def test_only_a_file_with_members_has_version_4():
    assert [json.loads(result_of([o]).saved_text())["version"] for o in ("WIN", (1, End.WIN))] == [1, 4]


def test_check(cli, tmp_path):
    game, file = tmp_path / "game.py", tmp_path / "r.json"
    game.write_text(
        "import enum, random\nE = enum.Enum('E', 'A B')\ndef f(n=1): return random.choice([E.A] * n + [E.B])"
    )
    assert cli("solve", f"{game}:f", "n=1", "--output", file)[0] == 0
    assert [cli("solve", f"{game}:f", n, "--check", file)[0] for n in ("n=1", "n=2")] == [0, 1]


def test_the_fixture_opens_in_a_process_without_the_enums():
    assert cp.load(FIXTURE) == result_of([*MEMBERS, (End.WIN, 2)])
    code = f"import cardprob as cp; print(cp.load({str(FIXTURE)!r})['LOSE'])"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "1/39"


@pytest.mark.parametrize("change", [{"sort": "os.system"}, {"enum": 3}, {"sort": "int"}, {"name": None}])
def test_a_damaged_member(change):
    data = json.loads(result_of([End.LOSE]).saved_text())
    del data["sha256"]
    data["outcomes"][0]["outcome"]["member"] |= change
    with pytest.raises(cp.CardprobError, match="damaged"):
        loads(json.dumps(data | {"sha256": checksum(data)}), "The text")


def test_a_member_that_cannot_happen_has_no_chance():
    Ending = Enum("Ending", "WIN DRAW LOSE")
    result = cp.Distribution({Ending.WIN: 1, Ending.LOSE: 3})
    assert (result[Ending.DRAW], result.probability({Ending.WIN, Ending.DRAW})) == (0, Fraction(1, 4))
